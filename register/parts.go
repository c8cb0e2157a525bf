package register

import (
	"cmp"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// adrPart is what a section of an ADR is for, whatever a ledger calls it.
type adrPart int

const (
	partNone adrPart = iota
	partAbstract
	partContext
	partDecision
	partRationale
	partAlternatives
	partConsequences
	partCount
)

func partNamed(name string) adrPart {
	name = strings.ToLower(name)
	switch cmp.Or(partLabels()[name], name) {
	case "abstract", "summary":
		return partAbstract
	case "context", "context and problem statement", "background", "problem", "motivation":
		return partContext
	case "decision", "decision outcome":
		return partDecision
	case "rationale", "reasoning":
		return partRationale
	case "alternatives", "alternatives considered", "considered alternatives", "considered options", "options considered":
		return partAlternatives
	case "consequences", "implications":
		return partConsequences
	}
	return partNone
}

// partLeads holds the lead-in or heading of each part that a ledger uses.
type partLeads [partCount]string

var (
	fiveParts = partLeads{partAbstract: "**Abstract.**", partContext: "**Context.**", partDecision: "**Decision.**", partAlternatives: "**Alternatives.**", partConsequences: "**Consequences.**"}
	// The layouts of adr-tools and of MADR.
	nygardParts = partLeads{partContext: "## Context", partDecision: "## Decision", partConsequences: "## Consequences"}
	madrParts   = partLeads{partContext: "## Context and Problem Statement", partAlternatives: "## Considered Options", partDecision: "## Decision Outcome", partConsequences: "### Consequences"}
)

// parts reads the leads of an ADR, all headings or all bold as the first is.
func (e *entry) parts() (leads partLeads) {
	lines := markdown.Lines(e.text)
	var form byte
	for _, l := range lines {
		if l.Start < e.headEnd || l.Nested {
			continue
		}
		line := plainSpaces(strings.TrimRight(e.text[l.Start:l.End], markdown.Spaces))
		name := strings.Trim(line, "#: ")
		if e.file != nil && l.Kind == markdown.Heading {
			line, _, _ = strings.Cut(line, " <!--")
			name = plainLabel(line)
		}
		if l.Kind != markdown.Heading {
			var length int
			name, length = leadIn(line, l.First)
			line = line[:length]
		}
		if part := partNamed(name); part != partNone && !l.IsCode() && leads[part] == "" && cmp.Or(form, line[0]) == line[0] {
			leads[part], form = line, line[0]
		}
	}
	return leads
}

// learnParts follows the newest ADR that shows where a decision goes. A part
// that it left out keeps the name that recent ones give it.
func learnParts(models []*entry, otherwise partLeads) partLeads {
	const recent = 10
	for i, e := range models {
		leads := e.parts()
		main := cmp.Or(leads[partDecision], leads[partAbstract])
		if main == "" {
			continue
		}
		if leads[partRationale] != "" {
			return leads
		}
		for _, older := range models[i+1 : min(i+recent, len(models))] {
			theirs := older.parts()
			for _, part := range []adrPart{partContext, partAlternatives, partConsequences} {
				if strings.HasPrefix(theirs[part], main[:1]) {
					leads[part] = cmp.Or(leads[part], theirs[part])
				}
			}
		}
		return leads
	}
	return otherwise
}

func (l partLeads) isMADR() bool {
	return strings.HasSuffix(strings.ToLower(l[partDecision]), "outcome")
}

// leadLike returns a heading or a bold lead-in for a name, written as the ledger
// writes that of its Decision.
func (l partLeads) leadLike(name string) string {
	main := cmp.Or(l[partDecision], l[partAbstract])
	start := skipRunes(main, 0, "#*_ ")
	return main[:start] + name + main[len(strings.TrimRight(main, "*_.:")):]
}
