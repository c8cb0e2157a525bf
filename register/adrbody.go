package register

import (
	"cmp"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// adrText is the body of a new ADR, as Markdown that [inert] has escaped.
type adrText struct {
	abstract, context, decision, proposal, alternatives, consequences, appliesTo string

	supplied, notes string // a whole body in place of those, and the notes that follow it
	origin          string // the sentence that points back to the RFC
	firstFormat     bool   // see Draft.isFirstFormat
}

const (
	originOpening   = "Proposed as "
	proposalApplies = "The proposal below applies as far as it fits this decision."
)

// isFirstFormat reports whether a draft has only the fields of the first
// release. Such drafts are stored with rulings, and the bot compares an open
// pull request with what it would write now, so their layout must never change.
func (d Draft) isFirstFormat() bool { return d.Abstract == "" && d.Proposal == "" && d.Supplied == "" }

func (ed *editor) adrText(r RFC, p Promote) adrText {
	safe := func(text string) string { return ed.verbatim("ADR's text", text, inADR) }
	d := p.Draft
	title := safe(cmp.Or(d.Title, r.Title))
	decided := cmp.Or(safe(d.Decision), title)
	t := adrText{
		abstract: cmp.Or(safe(d.Abstract), title), context: safe(d.Context), proposal: safe(d.Proposal), alternatives: safe(d.Alternatives), consequences: safe(d.Consequences),
		appliesTo: safe(d.AppliesTo), supplied: ed.readable("ADR", d.Supplied), notes: ed.markdown("notes", d.Notes, inADR), firstFormat: d.isFirstFormat(),
	}
	if t.firstFormat {
		t.abstract, t.decision = firstFormatAbstract(decided, title), joinSome("\n\n", decided, safe(d.Notes), safe(d.Settled))
	} else if t.decision = joinSome("\n\n", decided, safe(d.Settled), t.notes); t.proposal != "" {
		t.decision += "\n\n" + proposalApplies
	}
	t.origin = originOpening + r.ID() + " and approved" + enclose(" by ", ed.name(p.Stamp), "") + " on " + ed.day(p.Stamp.At) +
		enclose(" ([discussion](", ed.url(p.Link), "))") + "."
	return t
}

// firstFormatAbstract is the decision's first sentence. If that is no more than
// an option's name, the title says what it was an answer to.
func firstFormatAbstract(decided, title string) string {
	const mostWords = 5 // "Option (a):" and three more
	sentence := prose.FirstSentence(decided)
	if sentence == "" || !opensWithProse(decided) || strings.HasSuffix(sentence, ":") {
		return title
	}
	if rest, isOption := strings.CutPrefix(sentence, "Option ("); isOption && prose.Words(sentence) <= mostWords && opensWithProse(title) {
		return "On “" + strings.TrimRight(title, ".") + "”, option (" + rest
	}
	return sentence
}

// write returns an ADR's body. A part with no text is left out, as is an
// Abstract that the ledger lacks. Any other that it lacks keeps its label, under
// the Rationale or else as a section. The origin comes last, because the last
// "Proposed as" of an ADR is the one that is read.
func (l partLeads) write(d decision) string {
	t := d.text
	switch {
	case t.supplied != "":
		return l.writeSupplied(t)
	case l.isMADR():
		return l.writeMADR(d)
	}
	var rationale []string
	section := func(lead, name, text string) string {
		if lead != "" || l[partRationale] == "" {
			return adrSection(cmp.Or(lead, l.leadLike(name)), text)
		}
		if !t.firstFormat || name != "Context" {
			text = enclose("*"+name+".*", runOn(text), "")
		}
		rationale = append(rationale, text)
		return ""
	}
	last := t.origin
	if t.firstFormat {
		if last = ""; l[partRationale] == "" {
			t.decision += "\n\n" + t.origin
		}
		if l[partDecision] == "" {
			t.abstract, t.decision = t.decision, ""
		}
	}
	context, decided := section(l[partContext], "Context", t.context), section(l[partDecision], "Decision", t.decision)
	proposal := section("", "Proposal", t.proposal)
	alternatives, consequences := section(l[partAlternatives], "Alternatives", t.alternatives), section(l[partConsequences], "Consequences", t.consequences)
	reasons := enclose(l[partRationale]+"\n\n", inert(joinSome("\n\n", rationale...), inADR), "")
	if t.firstFormat {
		reasons = adrSection(l[partRationale], joinSome("\n\n", append(rationale, t.origin)...))
	}
	return joinSome("\n\n", adrSection(l[partAbstract], t.abstract), context, decided, proposal, reasons, alternatives, consequences, adrSection(l.leadLike(appliesLabel), t.appliesTo), last)
}

// writeMADR lists the options' titles before the decision, and quotes them in full after it.
func (l partLeads) writeMADR(d decision) string {
	t := d.text
	var options []string
	for _, option := range d.from.Options() {
		if !t.firstFormat {
			option.Title = "(" + option.Letter + ") " + option.Title
		}
		options = append(options, "* "+option.Title)
	}
	considered, weighed := strings.Join(options, "\n"), t.alternatives
	if considered == "" {
		considered, weighed = weighed, ""
	}
	consequences := l.leadLike("Consequences")
	if consequences[0] == '#' {
		consequences = "#" + consequences
	}
	return joinSome("\n\n",
		adrSection(cmp.Or(l[partContext], l.leadLike("Context and Problem Statement")), t.context),
		adrSection(cmp.Or(l[partAlternatives], l.leadLike("Considered Options")), considered),
		adrSection(l[partDecision], t.decision),
		adrSection(cmp.Or(l[partConsequences], consequences), t.consequences),
		adrSection(l.leadLike("Proposal"), t.proposal),
		adrSection(l.leadLike("Pros and Cons of the Options"), weighed),
		adrSection(l.leadLike(appliesLabel), t.appliesTo),
		adrSection(l.leadLike("More Information"), t.origin))
}

// adrSection returns a section, or "" without a lead or a text. It escapes the
// text again, since joining pieces can change how they read: a list takes in what
// is indented below it.
func adrSection(lead, text string) string {
	switch text = inert(text, inADR); {
	case lead == "", text == "":
		return ""
	case lead[0] == '#':
		return lead + "\n\n" + text
	}
	return lead + runOn(text)
}
