package register

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Deprecate ends a decision that nothing replaces. The ADR stays, with the reason.
type Deprecate struct {
	ADR    ADRNumber
	Path   string // names an ADR's file, whatever its number
	Stamp  Stamp
	Reason string
}

// AmendADR adds a dated note to an ADR alone. [Amend] notes its RFC too.
type AmendADR struct {
	ADR   ADRNumber
	Path  string // names an ADR's file, whatever its number
	Stamp Stamp
	Note  string
}

func (d Deprecate) apply(ed *editor) error {
	adr, err := ed.adrToRuleOn(d.ADR, d.Path)
	if err != nil {
		return err
	}
	switch force := adr.Force(); {
	case force.Deprecated:
		return fmt.Errorf("%s is already deprecated", adr.ID())
	case force.Superseded:
		return fmt.Errorf("%s is already superseded%s; name the ADR that holds now", adr.ID(), enclose(" by ", strings.Join(adr.Links().SupersededBy, ", "), ""))
	case !force.Accepted:
		return fmt.Errorf("%s is %s, and only an accepted decision can be deprecated", adr.ID(), adr.Phrase)
	case strings.TrimSpace(d.Reason) == "":
		return errors.New("a deprecation needs a reason; give one")
	}
	record := ed.record("Deprecated", d.Stamp, "", ed.markdown("reason", d.Reason, inProposal))
	ed.rewrite(adr.entry, append(adr.entry.deprecated(), adr.entry.noted(record))...)
	ed.expectADR(adr, func(got ADR) bool { return got.Status == "deprecated" && strings.Contains(got.Text, record) })
	return nil
}

func (a AmendADR) apply(ed *editor) error {
	adr, err := ed.adrToRuleOn(a.ADR, a.Path)
	if err != nil {
		return err
	}
	if strings.TrimSpace(a.Note) == "" {
		return errors.New("an amendment needs a note; say what changed")
	}
	ed.rewrite(adr.entry, adr.entry.noted(ed.record("Amended", a.Stamp, "", ed.markdown("note", a.Note, inProposal))))
	ed.expectADR(adr, func(got ADR) bool { return got.Status == adr.Status })
	return nil
}

// adrToRuleOn returns the ADR that an edit names, which must exist and have no defect.
func (ed *editor) adrToRuleOn(n ADRNumber, path string) (ADR, error) {
	if path == "" || ed.ledger == nil {
		adr, found, err := ed.adrNumbered(n)
		if err == nil && !found {
			err = fmt.Errorf("%s has no %s; check the number", ed.files.Ledger, n)
		}
		return adr, err
	}
	i := slices.IndexFunc(ed.ADRs, func(a ADR) bool { return a.Path == path })
	if i < 0 {
		return ADR{}, fmt.Errorf("%s is no decision of %s that can be read; check the path, or run rfcgate lint", path, ed.files.Ledger)
	}
	return ed.ADRs[i], ed.ADRs[i].entry.checkEditable()
}

// noted adds a ruling's record at a decision's end. A proposal keeps those in its Resolution.
func (e *entry) noted(record string) splice {
	if e.isProposalFile() {
		return e.resolved(record)
	}
	return insertAt(len(e.text), "\n\n"+record)
}

// deprecated changes a decision's status. Its links and remarks stay.
func (e *entry) deprecated() []splice {
	word := languageOf([]*entry{e})[statusDeprecated]
	f, stated := e.field("status", "state")
	said, _ := e.status()
	switch {
	case !stated:
		return e.withNewFields(nil, namedValue{"Status", word})
	case said.state != Unknown && strings.Contains(said.phrase, "superseded") || e.file == nil && said.phrase == "amended":
		return append(e.repeatStatus("deprecated"), insertAt(f.valueAt.start+said.at.start, capitalizedLike(word, said.at.of(f.value))+", was "))
	case e.file != nil:
		return e.withStatus(word, "", "")
	}
	return append(e.repeatStatus("deprecated"), splice{said.at.shift(f.valueAt.start), capitalizedLike(word, said.at.of(f.value))})
}
