package register

import (
	"errors"
	"slices"
	"strings"
)

// Register is a register and its ledger, parsed. It is safe for concurrent use.
type Register struct {
	RFCs []RFC // in file order; for a folder, newest first
	// ADRs are in the same order. Where accepted proposals are their own records, each
	// promoted RFC is here too, with its number, id and path.
	ADRs []ADR

	files    Files
	rfcDoc   *document
	adrDoc   *document // nil when the ledger is a folder
	lostADRs []lostEntry
	// proposals and ledger are nil unless they are folders. They are one where an
	// accepted proposal is its own record, and rfcDoc is then empty.
	proposals, ledger *folder
	findings          []Finding // what the parser noticed
}

// Parse reads the files. A missing file is empty. It returns a [*FileError]
// when a file as a whole cannot be read; a fault in one entry is a [Finding].
func Parse(files Files) (*Register, error) { return reparse(files.clone(), &Register{}) }

// reparse is Parse, but reuses the files of an earlier parse that have not changed.
func reparse(files Files, earlier *Register) (*Register, error) {
	r := &Register{files: files}
	var err error
	switch {
	case files.Folder:
		r.proposals = readFolder(files, files.Register, earlier.proposals)
		r.rfcDoc = &document{path: files.Register, kind: kindRFC, lost: r.proposals.lost, findings: r.proposals.allFindings()}
		r.RFCs = mapSlice(r.proposals.entries, newProposal)
	case earlier.rfcDoc.holds(files.Content[files.Register]):
		r.rfcDoc, r.RFCs = earlier.rfcDoc, earlier.RFCs
	default:
		if r.rfcDoc, err = parseDocument(files.Register, files.Content[files.Register], kindRFC); err != nil {
			return nil, err
		}
		r.RFCs = readEntries(r.rfcDoc, newRFC)
	}
	r.findings = slices.Clone(r.rfcDoc.findings)
	switch {
	case files.Folder && files.Ledger == files.Register:
		r.ledger, r.lostADRs = r.proposals, r.proposals.lost
		for _, e := range r.ledger.entries {
			if e.file.state == Promoted {
				r.ADRs = append(r.ADRs, newADR(e))
			}
		}
		return r, nil
	case files.ledgerIsFolder():
		r.ledger = readFolder(files, files.Ledger, earlier.ledger)
		r.ADRs = append(r.ADRs, mapSlice(r.ledger.entries, newADR)...)
		r.findings, r.lostADRs = append(r.findings, r.ledger.allFindings()...), r.ledger.lost
		return r, nil
	case earlier.adrDoc.holds(files.Content[files.Ledger]):
		r.adrDoc, r.ADRs = earlier.adrDoc, earlier.ADRs
	default:
		if r.adrDoc, err = parseDocument(files.Ledger, files.Content[files.Ledger], kindADR); err != nil {
			return nil, err
		}
		r.ADRs = readEntries(r.adrDoc, newADR)
	}
	r.findings, r.lostADRs = append(r.findings, r.adrDoc.findings...), r.adrDoc.lost
	return r, nil
}

func (d *document) holds(content []byte) bool { return d != nil && d.raw == string(content) }

func readEntries[T any](d *document, read func(*entry) T) []T {
	all := slices.Grow([]T(nil), len(d.entries))
	for _, e := range d.entries {
		all = append(all, read(e))
	}
	return all
}

// RFC returns the first entry with a number.
func (r *Register) RFC(n RFCNumber) (RFC, bool) {
	for i := range r.RFCs {
		if r.RFCs[i].Number == n && (n != 0 || r.RFCs[i].parsed().hasNumber()) {
			return r.RFCs[i], true
		}
	}
	return RFC{}, false
}

// ADR returns the first entry with a number.
func (r *Register) ADR(n ADRNumber) (ADR, bool) {
	for i := range r.ADRs {
		if r.ADRs[i].Number == n && (n != 0 || r.ADRs[i].parsed().hasNumber()) {
			return r.ADRs[i], true
		}
	}
	return ADR{}, false
}

// NextRFC returns the number above the highest that is taken.
func (r *Register) NextRFC() RFCNumber {
	var highest RFCNumber
	for i := range r.RFCs {
		highest = max(highest, r.RFCs[i].Number)
	}
	if r.rfcDoc != nil {
		for _, e := range r.rfcDoc.lost {
			highest = max(highest, RFCNumber(e.number))
		}
	}
	return highest + 1
}

// NextADR returns the number above the highest that the ledger has or the
// register points at.
func (r *Register) NextADR() ADRNumber {
	if r.ledger != nil && r.ledger == r.proposals {
		return ADRNumber(r.NextRFC())
	}
	var highest ADRNumber
	for i := range r.ADRs {
		highest = max(highest, r.ADRs[i].Number)
	}
	for i := range r.RFCs {
		for _, n := range r.RFCs[i].ADRs {
			highest = max(highest, n)
		}
	}
	for _, e := range r.lostADRs {
		highest = max(highest, ADRNumber(e.number))
	}
	return highest + 1
}

// Uses says which optional fields a form should offer.
type Uses struct {
	Serves, Thread bool
	Memory         bool // the repository keeps thread files and facts under memory/
}

// Uses reports the optional fields that the repository has a use for.
func (r *Register) Uses() Uses {
	for name := range r.files.Content {
		if name == visionPath || name == continuityPath || strings.HasPrefix(name, threadsDir+"/") {
			return Uses{true, true, true}
		}
	}
	var uses Uses
	for _, e := range r.rfcDoc.models() {
		_, serves := e.field("serves")
		_, thread := e.field("thread")
		uses.Serves, uses.Thread = uses.Serves || serves, uses.Thread || thread
	}
	return uses
}

// ParseRFC reads one entry on its own: the inverse of [RFC.Text].
func ParseRFC(text string) (RFC, error) {
	d, err := parseDocument("", []byte(text), kindRFC)
	if err != nil {
		return RFC{}, err
	}
	if len(d.entries) != 1 {
		return RFC{}, errors.New("the text is not exactly one RFC, opening with \"## RFC-0001 — Title\"")
	}
	return newRFC(d.entries[0]), nil
}

// parseADR reads one entry of either kind of ledger: the inverse of
// [ADR.Text]. Its number is 0 if only its file's name gave it.
func parseADR(text string) (ADR, error) {
	d, err := parseDocument("", []byte(text), kindADR)
	if err == nil && len(d.entries) == 1 && d.entries[0].level == 2 && strings.TrimSpace(d.text[:d.preambleEnd()]) == "" {
		return newADR(d.entries[0]), nil
	}
	e, err := parseFile("", []byte(text), fileHead{filePlace: filePlace{kind: kindADR}})
	if err != nil {
		return ADR{}, err
	}
	if e.level != 1 && e.title == "" && len(e.fields) == 0 {
		return ADR{}, errors.New("the text is not exactly one ADR, opening with \"## ADR-0001 — Title\" or \"# Title\"")
	}
	e.checkFile()
	return newADR(e), nil
}
