package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rfcgate/rfcgate/register"
)

// ProposalFile says where a proposal has a file of its own, and holds as much of
// the layout as it takes to read that file alone. It is zero for an entry of RFC.md.
type ProposalFile struct {
	Path string `json:"path"`
	// ID is what the folder calls it: ADR-0019, RFC-0068, or its stem.
	ID string `json:"id"`
	// Prefix opens the id of a numbered file there.
	Prefix   string                    `json:"prefix"`
	Folder   string                    `json:"folder"`
	Ledger   string                    `json:"ledger"`
	Statuses map[string]register.State `json:"statuses,omitempty"`
	// Unruled makes the file open, whatever its status says, until it records a
	// ruling. It is set off the base, and there while its ruling is still to be written.
	Unruled bool `json:"unruled,omitempty"`
}

// fileOf returns the file of one of a layout's entries.
func fileOf(contents *register.Register, entry register.RFC, unruled bool) ProposalFile {
	if entry.Path == "" {
		return ProposalFile{}
	}
	layout := contents.Files()
	return ProposalFile{Path: entry.Path, ID: entry.ID(), Prefix: contents.Naming().Prefix,
		Folder: layout.Register, Ledger: layout.Ledger, Statuses: layout.Statuses, Unruled: unruled}
}

func (f ProposalFile) exists() bool { return f.Path != "" }

// numbered returns the id that the file would have under a number.
func (f ProposalFile) numbered(n register.RFCNumber) string {
	return fmt.Sprintf("%s-%04d", f.Prefix, int(n))
}

// IsRecord reports whether the accepted file is itself the decision, so no ADR is written.
func (f ProposalFile) IsRecord() bool { return f.exists() && f.Ledger == f.Folder }

// alone returns a register that holds one entry, or none if text is empty.
func (f ProposalFile) alone(text string) register.Files {
	files := register.Files{Register: "RFC.md", Ledger: "ADR.md"}
	if f.exists() {
		files = register.Files{Register: f.Folder, Ledger: f.Ledger, Folder: true, Statuses: f.Statuses}
	}
	if text == "" {
		return files
	}
	return f.with(files, text)
}

// with returns the files with an entry's text in its file, or as the whole of RFC.md.
func (f ProposalFile) with(files register.Files, text string) register.Files {
	path := files.Register
	if f.exists() {
		path = f.Path
	}
	files.Content = maps.Collect(maps.All(files.Content))
	files.Content[path] = []byte(text + "\n")
	return f.marked(files)
}

// marked tells package register that the file is still to be ruled on.
func (f ProposalFile) marked(files register.Files) register.Files {
	if f.Unruled && !slices.Contains(files.Unmerged, f.Path) {
		files.Unmerged = append(slices.Clip(files.Unmerged), f.Path)
	}
	return files
}

// parse reads one version of an entry. Every stored text is read here.
func (f ProposalFile) parse(text string) (entry register.RFC, ok bool) {
	if text == "" {
		return register.RFC{}, false
	}
	if !f.exists() {
		entry, err := register.ParseRFC(text)
		return entry, err == nil
	}
	contents, err := register.Parse(f.alone(text))
	if err != nil || len(contents.RFCs) == 0 {
		return register.RFC{}, false
	}
	return f.asRead(contents.RFCs[0]), true
}

func (f ProposalFile) asRead(entry register.RFC) register.RFC {
	if f.Unruled && entry.Resolution() == "" {
		entry.State = register.Open
	}
	return entry
}

// asADR reads a proposal's file as the record that it is once accepted.
func (f ProposalFile) asADR(text string) (register.ADR, bool) {
	asLedger, err := register.Parse(register.Files{Register: "RFC.md", Ledger: f.Folder, Content: map[string][]byte{f.Path: []byte(text + "\n")}})
	if err != nil || len(asLedger.ADRs) == 0 {
		return register.ADR{}, false
	}
	return asLedger.ADRs[0], true
}

// saysUnaccepted completes "The file …" if its own status is neither open nor
// accepted. An approval would overwrite that, and the digest does not cover it.
func (f ProposalFile) saysUnaccepted(text string) string {
	f.Unruled = false
	entry, _ := f.parse(text)
	switch entry.State {
	case register.Withdrawn, register.Parked:
		return "has a status that means " + string(entry.State)
	case register.Unknown:
		return "has a status that the bot does not know"
	case register.Promoted:
		if adr, ok := f.asADR(text); ok && (adr.Force().Deprecated || adr.Force().Superseded) {
			return "has the status of a decision that is no longer in force"
		}
	case register.Open:
	}
	return ""
}

// findEntry finds an entry by its path, if it has one, and else by its number.
func findEntry(contents *register.Register, path string, number register.RFCNumber) (register.RFC, bool) {
	if path == "" && number != 0 {
		return contents.RFC(number)
	}
	if i := slices.IndexFunc(contents.RFCs, func(entry register.RFC) bool { return entry.Path == path }); i >= 0 && path != "" {
		return contents.RFCs[i], true
	}
	return register.RFC{}, false
}

// addedFile returns the proposal whose file an edit has started or renamed.
func addedFile(before register.Files, after *register.Register) (register.RFC, error) {
	for _, entry := range after.RFCs {
		if _, existed := before.Content[entry.Path]; !existed {
			return entry, nil
		}
	}
	return register.RFC{}, errors.New("the proposal's file would not be read as one")
}

// adrOf returns the ADR that an entry was promoted to, if it is another file or entry.
func adrOf(contents *register.Register, entry register.RFC) (register.ADR, bool) {
	for _, id := range entry.ADRIDs() {
		if found := contents.FindADR(id); len(found) > 0 {
			return found[0], true
		}
	}
	return register.ADR{}, false
}
