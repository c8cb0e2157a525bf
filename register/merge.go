package register

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rfcgate/rfcgate/register/internal/diff3"
)

// Conflict is something that a person must settle after a merge.
type Conflict struct {
	Entry   string // "RFC-0012", "ADR-0003" or ""
	Message string // what happened, and what to do
}

// MergeFile merges two versions of a register or a single-file ledger, entry by
// entry. Where both changed the same lines, merged holds git's markers. Two
// different entries with one number are a conflict too, but both are kept, ours
// first and unmarked, so that [Renumber] can be applied to the result. It fails
// when a version cannot be read.
func MergeFile(ancestor, ours, theirs []byte) (merged []byte, conflicts []Conflict, err error) {
	return mergeDocuments("", kindOf(ours, theirs, ancestor), ancestor, ours, theirs)
}

// kindOf tells a register from a ledger by the first entry that it finds.
func kindOf(versions ...[]byte) entryKind {
	var readable entryKind
	for _, content := range versions {
		var first *entry
		for _, kind := range []entryKind{kindRFC, kindADR} {
			d, err := parseDocument("", content, kind)
			if err != nil {
				continue
			}
			if len(content) > 0 {
				readable = cmp.Or(readable, kind)
			}
			if len(d.entries) > 0 && (first == nil || d.entries[0].line < first.line) {
				first = d.entries[0]
			}
		}
		if first != nil {
			return first.kind
		}
	}
	return cmp.Or(readable, kindRFC)
}

// Merge merges two versions of a set of files: the register and the ledger as
// [MergeFile] does, and other files by lines. It never changes its arguments.
func Merge(ancestor, ours, theirs Files) (Files, []Conflict, error) {
	ancestor, ours, theirs = ancestor.clone(), ours.clone(), theirs.clone()
	merged := ours.clone()
	merged.Register = pick(ancestor.Register, ours.Register, theirs.Register)
	merged.Ledger = pick(ancestor.Ledger, ours.Ledger, theirs.Ledger)
	var conflicts []Conflict
	for _, name := range theirs.Changed(ancestor) {
		found, err := merged.mergeIn(name, ancestor, theirs)
		if err != nil {
			return Files{}, nil, err
		}
		conflicts = append(conflicts, found...)
	}
	if merged.ledgerIsFolder() {
		conflicts = append(conflicts, folderClashes(merged, ours, theirs)...)
	}
	return merged, append(conflicts, renamedTwice(ancestor, ours, theirs)...), nil
}

// renamedTwice finds the proposals whose files they renamed, and we renamed otherwise
// or deleted. File by file that is no conflict, and leaves the proposal there twice.
func renamedTwice(ancestor, ours, theirs Files) (conflicts []Conflict) {
	goneTwice := func(name string) bool { return ours.Content[name] == nil && theirs.Content[name] == nil }
	if !ancestor.Folder || !slices.ContainsFunc(theirs.Changed(ancestor), goneTwice) {
		return nil
	}
	before, errBefore := Parse(ancestor)
	after, errAfter := Parse(theirs)
	if errBefore != nil || errAfter != nil {
		return nil
	}
	for _, pair := range PairRFCs(before.RFCs, after.RFCs) {
		if pair.Before < 0 || pair.After < 0 {
			continue
		}
		if was, now := before.RFCs[pair.Before], after.RFCs[pair.After]; goneTwice(was.Path) && ours.Content[now.Path] == nil {
			conflicts = append(conflicts, Conflict{now.ID(), was.Path + " was renamed on one side, and renamed or deleted on the other; keep one name"})
		}
	}
	return conflicts
}

// pick returns the side that changed, and ours if both did.
func pick[T comparable](ancestor, ours, theirs T) T {
	if ours == ancestor {
		return theirs
	}
	return ours
}

// mergeIn takes their change of one file into f.
func (f Files) mergeIn(name string, ancestor, theirs Files) (conflicts []Conflict, err error) {
	was, existed := ancestor.Content[name]
	our, weHave := f.Content[name]
	their, theyHave := theirs.Content[name]
	untouched := weHave == existed && bytes.Equal(our, was)
	switch {
	case !theyHave && (untouched || !weHave):
		delete(f.Content, name)
	case untouched || weHave && theyHave && bytes.Equal(our, their):
		f.Content[name] = their
	case !weHave || !theyHave:
		f.Content[name] = slices.Concat(our, their)
		conflicts = []Conflict{{Message: name + " was deleted on one side and changed on the other; keep it or delete it"}}
	case name == f.Register:
		f.Content[name], conflicts, err = mergeDocuments(name, kindRFC, was, our, their)
	case name == f.Ledger:
		f.Content[name], conflicts, err = mergeDocuments(name, kindADR, was, our, their)
	default:
		text, clean := diff3.Merge(string(was), string(our), string(their))
		if f.Content[name] = []byte(text); !clean {
			conflicts = []Conflict{{Message: "both sides changed the same lines of " + name + chooseBetweenMarkers}}
		}
	}
	return conflicts, err
}

// folderClashes finds the numbers that more ADR files have now than on either side.
func folderClashes(merged, ours, theirs Files) []Conflict {
	now, our, their := merged.adrFiles(), ours.adrFiles(), theirs.adrFiles()
	var conflicts []Conflict
	for _, n := range slices.Sorted(maps.Keys(now)) {
		if names := now[n]; len(names) > max(len(our[n]), len(their[n]), 1) {
			slices.Sort(names)
			id := kindADR.id(n)
			conflicts = append(conflicts, Conflict{id, fmt.Sprintf("%s and %s both take the number %s; give one of them a free number with rfcgate renumber", names[0], names[1], id)})
		}
	}
	return conflicts
}

// adrFiles returns the paths in the ledger's folder, by number.
func (f Files) adrFiles() map[int][]string {
	byNumber := map[int][]string{}
	for _, file := range f.filesIn(f.Ledger) {
		if file.number > 0 {
			byNumber[file.number] = append(byNumber[file.number], file.path)
		}
	}
	return byNumber
}
