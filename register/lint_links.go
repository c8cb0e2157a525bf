package register

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// ledgerIndex holds the ADR of each number, and nil where that cannot be read
// or two share the number.
type ledgerIndex map[ADRNumber]*ADR

func (r *Register) ledgerIndex() ledgerIndex {
	index := make(ledgerIndex, len(r.ADRs))
	for _, e := range r.lostADRs {
		index[ADRNumber(e.number)] = nil
	}
	for i, a := range r.ADRs {
		if a.Number == 0 && !a.parsed().hasNumber() {
			continue
		}
		if _, shared := index[a.Number]; shared {
			index[a.Number] = nil
		} else {
			index[a.Number] = &r.ADRs[i]
		}
	}
	return index
}

// linkRule is one direction of a link between ADRs, and the backlink that the other must have.
type linkRule struct {
	field, backField string
	from, back       func(ADR) []ADRNumber
	rule             string
	severity         Severity
}

func (a ADR) supersedes() []ADRNumber   { return a.Supersedes }
func (a ADR) supersededBy() []ADRNumber { return a.SupersededBy }
func (a ADR) amends() []ADRNumber       { return a.Amends }
func (a ADR) amendedBy() []ADRNumber    { return a.AmendedBy }

var linkRules = []linkRule{
	{"supersedes", "superseded by", ADR.supersedes, ADR.supersededBy, ruleOneSidedSupersede, Error},
	{"superseded by", "supersedes", ADR.supersededBy, ADR.supersedes, ruleOneSidedSupersede, Error},
	{"amends", "amended by", ADR.amends, ADR.amendedBy, ruleOneSidedAmend, Warning},
	{"amended by", "amends", ADR.amendedBy, ADR.amends, ruleOneSidedAmend, Warning},
}

// lacksBacklink reports whether a link lacks its other side. MADR records a
// supersession in the old ADR's front matter alone, so that needs none.
func (link linkRule) lacksBacklink(from ADR, to *ADR) bool {
	if status, _ := from.parsed().field("status"); link.field == "superseded by" && (status.form == inMatter || from.parsed().isRecordFile()) || from.Number == 0 && !from.parsed().hasNumber() {
		return false
	}
	return to != nil && !slices.Contains(link.back(*to), from.Number)
}

func (l *linter) checkLinks(adr ADR, ledger ledgerIndex) {
	e := adr.parsed()
	for _, link := range linkRules {
		for _, n := range link.from(adr) {
			at := e.fieldAt(link.field, "status", "state")
			l.checkPointer(e, at, n, ledger)
			if !link.lacksBacklink(adr, ledger[n]) {
				continue
			}
			severity, fix := link.severity, fmt.Sprintf("add %q to %s", link.backField+" "+e.id(), n)
			if link.fixable(adr, *ledger[n]) {
				fix += orRunFix
			}
			if slices.Contains(undecidedStatuses, adr.Status) {
				severity = Warning // an undecided ADR has replaced nothing yet
			}
			if link.field == "superseded by" && e.file != nil {
				severity = Warning // many tools mark only the old file
			}
			l.report(e, at, link.rule, severity, fmt.Sprintf("%s says %q, but %s does not say so", e.id(), link.field+" "+n.String(), n), fix)
		}
	}
	if adr.Status == "superseded" && len(adr.SupersededBy)+len(adr.named.SupersededBy) == 0 {
		l.report(e, e.fieldAt("status", "state"), ruleMissingPointer, Warning, e.id()+" is superseded, but does not say by what", "write Superseded by ADR-NNNN")
	}
}

// checkThreads follows the pointers between the register and the thread files,
// both ways. A thread may also live on as a fact in continuity.md.
func (l *linter) checkThreads() {
	ids := map[string]bool{}
	know := func(id string) { ids[strings.TrimPrefix(strings.ToLower(id), "thread-")] = true }
	numbers := make(map[int]bool, len(l.RFCs))
	for _, rfc := range l.RFCs {
		numbers[int(rfc.Number)] = true
	}
	for name, content := range l.files.Content {
		if path.Dir(name) == threadsDir {
			know(strings.TrimSuffix(path.Base(name), ".md"))
			l.checkThreadFile(name, string(content), numbers)
		} else if name != continuityPath {
			continue
		}
		for _, m := range footerID().FindAllSubmatch(content, -1) {
			know(string(m[1]))
		}
	}
	for _, rfc := range l.RFCs {
		id := strings.TrimPrefix(strings.ToLower(rfc.Thread), "thread-")
		// An address, such as that of a discussion, names no thread file.
		if e := rfc.parsed(); id != "" && !ids[id] && !strings.ContainsAny(id, "/#:") {
			l.report(e, e.fieldAt("thread"), ruleMissingThread, Warning,
				fmt.Sprintf("%s names the thread %s, which has no file", e.id(), rfc.Thread),
				fmt.Sprintf("add %s/thread-%s.md, or write none", threadsDir, id))
		}
	}
}

func (l *linter) checkThreadFile(name, text string, numbers map[int]bool) {
	line, counted := 1, 0
	for _, p := range threadPointers(text) {
		if !numbers[int(p.to)] {
			line, counted = line+strings.Count(text[counted:p.ruling.start], "\n"), p.ruling.start
			l.found = append(l.found, Finding{name, line, ruleMissingRFC, Warning,
				fmt.Sprintf("the thread points at %s, which %s does not have", p.to, l.files.Register), "correct the pointer, or raise the RFC", ""})
		}
	}
}

// rulingFormula matches what a withdrawal says even when it gives no reason.
var rulingFormula = pattern.Lazy(`(?i)withdrawn[*_.]*(\s*\([^()]*\d{4}[^():;]*\))?|\b(on )?\d{4}-\d\d-\d\d\b|\b(tbd|todo|none|n/a)\b`)

func saysMore(text string) bool {
	return strings.ContainsFunc(rulingFormula().ReplaceAllString(text, ""), func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r)
	})
}
