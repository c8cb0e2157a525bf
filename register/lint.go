package register

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/options"
)

// The rules whose findings come from comparing entries. docs/lint.md lists all rules.
const (
	ruleDuplicateNumber   = "duplicate-number"
	ruleOrder             = "order"
	ruleIDComment         = "id-comment"
	ruleMissingTitle      = "missing-title"
	ruleOptionLetters     = "option-letters"
	ruleMisplacedPatterns = "misplaced-patterns"
	ruleMissingPointer    = "missing-pointer"
	ruleMissingADR        = "missing-adr"
	ruleMissingReason     = "missing-reason"
	ruleUndecidedADR      = "undecided-adr"
	ruleOneSidedSupersede = "one-sided-supersession"
	ruleOneSidedAmend     = "one-sided-amendment"
	ruleMissingThread     = "missing-thread"
	ruleMissingRFC        = "missing-rfc"
	ruleDeletedEntry      = "deleted-entry"
	ruleRewrittenDecision = "rewritten-decision"
)

const orRunFix = ", or run rfcgate lint --fix"

// linter gathers findings.
type linter struct {
	*Register
	found []Finding
}

func (l *linter) report(e *entry, at int, rule string, severity Severity, message, fix string) {
	l.found = append(l.found, Finding{e.doc.path, e.lineAt(at), rule, severity, message, fix, e.id()})
}

// sorted puts the register's findings first, and the rest by path and line.
func (l *linter) sorted() []Finding {
	place := func(f Finding) string {
		if f.Path == l.files.Register {
			return ""
		}
		return f.Path
	}
	slices.SortStableFunc(l.found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a.Line, b.Line))
	})
	return l.found
}

// Lint returns all that is wrong with the files, the register's findings first
// and each file's by line.
func (r *Register) Lint() []Finding {
	l := linter{Register: r, found: slices.Clone(r.findings)}
	rfcs, adrs := mapSlice(r.RFCs, RFC.parsed), slices.DeleteFunc(mapSlice(r.ADRs, ADR.parsed), (*entry).isRecordFile)
	l.checkNumbers(rfcs, int(r.NextRFC()))
	l.checkNumbers(adrs, int(r.NextADR()))
	l.checkOrder(r.rfcDoc)
	l.checkOrder(r.adrDoc)
	for _, e := range slices.Concat(rfcs, adrs) {
		l.checkHeading(e)
	}
	ledger := r.ledgerIndex()
	for _, rfc := range r.RFCs {
		l.checkRuling(rfc, ledger)
		l.checkLettering(rfc)
		l.checkApplies(rfc.parsed())
	}
	for _, adr := range r.ADRs {
		l.checkDecided(adr)
		l.checkLinks(adr, ledger)
	}
	l.checkThreads()
	return l.sorted()
}

func (l *linter) checkNumbers(entries []*entry, next int) {
	first := make(map[int]*entry, len(entries))
	for _, e := range entries {
		if !e.hasNumber() {
			continue
		}
		other, taken := first[e.number]
		if !taken {
			first[e.number] = e
			continue
		}
		free, f := e.kind.id(next), duplicate(other, e, next)
		f.Fix += ": rfcgate renumber " + e.id() + " " + free
		if e.file != nil && path.Dir(e.doc.path) != path.Dir(other.doc.path) {
			f.Severity = Warning // MADR lets each category count for itself
		}
		l.found = append(l.found, f)
		next++
	}
}

func duplicate(first, second *entry, next int) Finding {
	where := fmt.Sprintf("on line %d", first.line)
	if first.file != nil {
		where = "in " + first.doc.path
	}
	return Finding{second.doc.path, second.line, ruleDuplicateNumber, Error, first.id() + " is already defined " + where,
		"give one of them the next free number, " + first.kind.id(next), first.id()}
}

func (l *linter) checkOrder(d *document) {
	if d == nil {
		return
	}
	entries, fix := d.entries, "put the newest first"
	if d.movable() {
		fix += orRunFix
	}
	if ascending(entries) {
		l.report(entries[0], 0, ruleOrder, Error, "the entries run oldest first", fix)
		return
	}
	for i := 1; i < len(entries); i++ {
		if above, e := entries[i-1], entries[i]; above.number < e.number {
			l.report(e, 0, ruleOrder, Error, fmt.Sprintf("%s stands below %s", e.id(), above.id()), fix)
		}
	}
}

// ascending reports whether a whole file is upside down, which is one fault and not many.
func ascending(entries []*entry) bool {
	return len(entries) > 2 && entries[0].number < entries[len(entries)-1].number &&
		slices.IsSortedFunc(entries, func(a, b *entry) int { return a.number - b.number })
}

func (l *linter) checkHeading(e *entry) {
	if e.title == "" {
		l.report(e, 0, ruleMissingTitle, Warning, e.id()+" has no title", "write one in its heading")
	}
	if digits, wrong := e.wrongCommentID(); wrong {
		l.report(e, digits.start, ruleIDComment, Error,
			fmt.Sprintf("the comment of %s gives the number %s", e.id(), digits.of(e.text)), "make it the heading's number"+orRunFix)
	}
}

func (l *linter) checkLettering(rfc RFC) {
	if rfc.State != Open && rfc.State != Parked || !strings.Contains(rfc.Text, "a)") && !strings.Contains(rfc.Text, "b)") {
		return
	}
	// Reading the whole text is costly, and needless where the Options section is in order.
	if _, rest, found := strings.Cut(rfc.Text, "\n**Options.**"); found {
		if section, _, _ := strings.Cut(rest, "\n"+resolutionLead); options.Read(strings.TrimSpace(section)).Slip == "" {
			return
		}
	}
	if slip := rfc.draftSource().LetteringSlip(); slip != "" {
		e := rfc.parsed()
		s, _ := e.layout().find(0, roleOptions)
		l.report(e, s.start, ruleOptionLetters, Warning, "in "+e.id()+", "+strings.ToLower(slip[:1])+strings.TrimSuffix(slip[1:], "."), "letter the options (a), (b), (c) in order")
	}
}

// wrongCommentID finds a number in the id comment that is not the entry's.
func (e *entry) wrongCommentID() (digits span, wrong bool) {
	id, _ := e.pair("id")
	n, digits, ok := e.kind.idAt(id.value)
	return digits.shift(id.valueAt.start), ok && n != e.number
}

// fieldAt returns where a field stands in an entry's text, or else its heading.
func (e *entry) fieldAt(names ...string) int {
	f, ok := e.field(names...)
	if !ok {
		f, _ = e.pair(names...)
	}
	return f.label.start
}

func (l *linter) checkRuling(rfc RFC, ledger ledgerIndex) {
	e := rfc.parsed()
	at := e.fieldAt("status", "state")
	switch {
	case e.file != nil: // other tools and habits have made its rulings
	case rfc.State == Promoted && len(rfc.ADRIDs()) == 0:
		l.report(e, at, ruleMissingPointer, Error, e.id()+" is promoted, but names no ADR", "write Promoted → ADR-NNNN in its status line")
	case rfc.State == Withdrawn && !rfc.givesReason():
		l.report(e, at, ruleMissingReason, Error, e.id()+" is withdrawn, but gives no reason", "write Withdrawn (date, name): reason in its Resolution")
	}
	for _, n := range rfc.ADRs {
		l.checkPointer(e, at, n, ledger)
	}
}

func (l *linter) checkPointer(e *entry, at int, n ADRNumber, ledger ledgerIndex) {
	if _, proposed := l.RFC(RFCNumber(n)); proposed && e.isRecordFile() {
		return
	}
	if _, ok := ledger[n]; !ok {
		l.report(e, at, ruleMissingADR, Warning, fmt.Sprintf("%s points at %s, which %s does not have", e.id(), n, l.files.Ledger),
			"add "+n.String()+" to the ledger, or correct the pointer")
	}
}

// givesReason reports whether a withdrawn RFC says more than that it was
// withdrawn, when and by whom: in its status, its Resolution, or a paragraph
// that opens with the word.
func (r RFC) givesReason() bool {
	e := r.parsed()
	status, _ := e.field("status", "state")
	if saysMore(status.value) {
		return true
	}
	if ruling := r.Ruling(); ruling != "" {
		_, rest, _ := strings.Cut(r.Resolution(), ruling)
		return saysMore(ruling + "\n" + rest)
	}
	return saysMore(r.Resolution()) || slices.ContainsFunc(r.Sections(), func(s Section) bool {
		return hasPrefixFold(s.Lead, "withdraw") && saysMore(s.Body)
	})
}

// undecidedStatuses are the first words of statuses that record no decision.
var undecidedStatuses = []string{"proposed", "draft", "open", "pending", "on", "in", "under", "wip", "parked", "deferred", "undecided"}

// decidedStatuses are those of a decision, whether it still holds or not.
var decidedStatuses = []string{"accepted", "superseded", "deprecated", "amended", "rejected", "approved", "adopted", "implemented", "withdrawn", "obsolete", "retired"}

func (l *linter) checkDecided(adr ADR) {
	e := adr.parsed()
	status, found := e.field("status", "state")
	value, _, _ := strings.Cut(strings.Trim(status.value, `"'`), "\n")
	switch {
	case slices.Contains(undecidedStatuses, adr.Status):
		l.report(e, status.label.start, ruleUndecidedADR, Warning, fmt.Sprintf("%s is %q, but a ledger holds only decisions", e.id(), value),
			"accept it, or raise it as an RFC")
	// Folders are shared with other tools, which have statuses of their own.
	case found && e.file == nil && !slices.Contains(decidedStatuses, adr.Status):
		l.report(e, status.label.start, ruleUnknownStatus, Error, fmt.Sprintf("%s has the unknown status %q", e.id(), value),
			"write Accepted, Superseded by ADR-NNNN or Deprecated")
	}
}
