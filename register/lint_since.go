package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// LintSince returns what was done to base that the rules forbid: an entry
// deleted, or the text of a decision rewritten. A renumbering, a change of
// status and a dated amendment are neither.
func (r *Register) LintSince(base *Register) []Finding {
	if base == nil {
		return nil
	}
	l := linter{Register: r}
	rfcs, adrs := PairRFCs(base.RFCs, r.RFCs), PairADRs(base.ADRs, r.ADRs)
	if r.proposals != nil && r.ledger == r.proposals {
		adrs = nil // they are among the RFCs
	}
	moved := renumbered{}
	moved.add(rfcs, mapSlice(base.RFCs, RFC.parsed), mapSlice(r.RFCs, RFC.parsed))
	moved.add(adrs, mapSlice(base.ADRs, ADR.parsed), mapSlice(r.ADRs, ADR.parsed))
	for _, p := range rfcs {
		switch {
		case p.Before < 0:
		case p.After < 0:
			l.reportDeleted(base.RFCs[p.Before].parsed(), r.rfcDoc, "restore it; to end a proposal, withdraw it")
		default:
			l.checkRFCSince(base.RFCs[p.Before], r.RFCs[p.After], moved)
		}
	}
	for _, p := range adrs {
		switch {
		case p.Before < 0:
		case p.After >= 0:
			l.checkADRSince(base.ADRs[p.Before], r.ADRs[p.After], moved)
		case whyLost(r.lostADRs, int(base.ADRs[p.Before].Number)) == nil:
			l.reportDeleted(base.ADRs[p.Before].parsed(), r.adrDoc, "restore it; to end a decision, supersede or deprecate it")
		}
	}
	return l.sorted()
}

// reportDeleted points at where the entry would stand in the file as it is now.
func (l *linter) reportDeleted(e *entry, now *document, fix string) {
	name, line := e.doc.path, 1
	if now != nil && e.file == nil && len(now.entries) > 0 {
		i, _ := slices.BinarySearchFunc(now.entries, e.number, func(other *entry, n int) int { return n - other.number })
		name, line = now.path, now.entries[min(i, len(now.entries)-1)].line
	}
	l.found = append(l.found, Finding{name, line, ruleDeletedEntry, Error, fmt.Sprintf("%s (%s) was deleted", e.id(), e.title), fix, e.id()})
}

func (l *linter) checkRFCSince(before, after RFC, moved renumbered) {
	decided := before.State == Promoted || before.State == Withdrawn
	if !decided || before.Text == after.Text {
		return
	}
	if (RFC{Path: before.Path, Text: moved.mask(before.Text)}).Digest() != (RFC{Path: after.Path, Text: moved.mask(after.Text)}).Digest() {
		l.report(after.parsed(), 0, ruleRewrittenDecision, Error, fmt.Sprintf("the proposal of %s was changed after it was %s", after.ID(), before.State),
			"restore its text, and add a note to its Resolution or raise a new RFC")
	} else if before.State == after.State && !strings.Contains(squeezed(moved.mask(after.Resolution())), squeezed(moved.mask(stampedRuling().FindString(before.Ruling())))) {
		l.report(after.parsed(), after.parsed().resolutionAt().start, ruleRewrittenDecision, Error, fmt.Sprintf("the ruling on %s was changed", after.ID()),
			"restore it, and add a note below it")
	}
}

// stampedRuling matches who ruled, when, and the first sentence of what they
// said. People keep a log of progress after that.
var stampedRuling = pattern.Lazy(`\(\d{4}-\d\d-\d\d[^()]*\)(:[^.;]*)?`)

func (l *linter) checkADRSince(before, after ADR, moved renumbered) {
	if before.Text == after.Text || slices.Contains(undecidedStatuses, before.Status) || before.Digest() == after.Digest() {
		return
	}
	if !onlyAmended(moved.mask(before.Title+"\x00"+before.Body()), moved.mask(after.Title+"\x00"+after.Body())) {
		l.report(after.parsed(), 0, ruleRewrittenDecision, Error, fmt.Sprintf("the text of %s was changed after it was decided", after.ID()),
			"restore its text, and add an Amended (date, name): note at its end or supersede it")
	}
}

// amendment matches the opening of a dated note on a decision.
var amendment = pattern.Lazy(`(?i)^[#>*_ -]*(amended|amendment|deprecated)`)

// onlyAmended reports whether a text still stands, with nothing after it but amendments.
func onlyAmended(before, after string) bool {
	rest, kept := strings.CutPrefix(squeezed(after), squeezed(before))
	return kept && (rest == "" || amendment().MatchString(rest))
}

// squeezed returns text without the characters that rewrapping it may change.
func squeezed(text string) string {
	var c canonical
	for line := range strings.Lines(text) {
		c.words(strings.TrimLeft(line, "> \t"))
	}
	return string(c.text)
}

// renumbered holds the old and the new ids of entries whose numbers changed.
type renumbered map[string]bool

func (moved renumbered) add(pairs []Pair, before, after []*entry) {
	for _, p := range pairs {
		if p.Before >= 0 && p.After >= 0 && before[p.Before].number != after[p.After].number {
			moved[before[p.Before].id()], moved[after[p.After].id()] = true, true
		}
	}
}

// mask gives those ids one number, since a pointer that follows a renumbering is no change of text.
func (moved renumbered) mask(text string) string {
	var splices []splice
	for _, kind := range []entryKind{kindRFC, kindADR} {
		for _, m := range kind.mentions(text) {
			if moved[kind.id(m.number)] {
				splices = append(splices, splice{m.digits, "0001"})
			}
		}
	}
	return spliceText(text, splices...)
}
