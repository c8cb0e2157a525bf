package review

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// Read parses files that follow a known version, which may be nil. It also fails if
// an entry's own file can no longer be read, as that entry would seem deleted.
func Read(files register.Files, known *register.Register) (*register.Register, error) {
	contents, err := register.Parse(files)
	if err != nil || known == nil {
		return contents, err
	}
	if lost := spoiled(known, contents); len(lost) > 0 {
		return nil, &register.FileError{Path: lost[0].Path, Line: lost[0].Line, Message: lost[0].Message + "; " + lost[0].Fix}
	}
	return contents, nil
}

// spoiled says why each file that held an entry, and is still there, cannot be read.
func spoiled(known, now *register.Register) []register.Finding {
	suspects, read := entryPaths(known), entryPaths(now)
	maps.DeleteFunc(suspects, func(name string, _ bool) bool { return read[name] || now.Files().Content[name] == nil })
	if len(suspects) == 0 {
		return nil
	}
	return slices.DeleteFunc(now.Lint(), func(f register.Finding) bool { return f.Rule != "unreadable-file" || !suspects[f.Path] })
}

func entryPaths(contents *register.Register) map[string]bool {
	paths := map[string]bool{}
	for _, entry := range contents.RFCs {
		paths[entry.Path] = true
	}
	for _, adr := range contents.ADRs {
		paths[adr.Path] = true
	}
	return paths
}

// Repair reviews a change to files that cannot be read. Nobody can rule on it, so
// it passes only if it keeps every entry that they hold, as they or known have it.
// known is the last version that could be read, and is empty if there was none.
func Repair(broken, head register.Files, known *register.Register) *Review {
	if !touchesGuarded(broken, head) {
		return &Review{}
	}
	after, err := Read(head, known)
	if err != nil {
		return Unreadable("The base's files cannot be read, and this does not repair them: " + err.Error())
	}
	// Each broken file is checked here. The rest is compared as usual.
	var faults []string
	before := head
	before.Content = map[string][]byte{}
	maps.Copy(before.Content, broken.Content)
	for _, name := range []string{head.Register, head.Ledger} {
		if _, seen := broken.Content[name]; !seen && head.Content[name] != nil {
			// A link, or a file that is too large: only what was known can be compared.
			if before.Content[name] = known.Files().Content[name]; before.Content[name] == nil {
				before.Content[name] = head.Content[name]
			}
		}
	}
	contents, err := register.Parse(before)
	if err == nil {
		for _, file := range spoiled(known, contents) {
			before.Content[file.Path] = known.Files().Content[file.Path]
		}
		contents, err = register.Parse(before)
	}
	for range 2 {
		if unfit, ok := errors.AsType[*register.FileError](err); ok {
			faults = append(faults, repairFaults(string(before.Content[unfit.Path]), entriesIn(after, unfit.Path), entriesIn(known, unfit.Path), string(head.Content[unfit.Path]))...)
			before.Content[unfit.Path] = head.Content[unfit.Path]
			contents, err = register.Parse(before)
		}
	}
	if err != nil {
		return Unreadable(err.Error())
	}
	r := Compare(contents, after)
	for _, g := range r.Groups {
		faults = append(faults, "It "+g.Summary()+repairAlone)
	}
	// What is raised or revised is shown once the base can be read.
	return &Review{Faults: append(faults, r.Faults...)}
}

const repairAlone = ", which is more than a repair. Leave that to a later pull request."

// plainEntry is an RFC or an ADR, as a repair sees it.
type plainEntry struct {
	id, text string
	open     bool
}

func entriesIn(contents *register.Register, name string) []plainEntry {
	var entries []plainEntry
	if name == contents.Files().Register {
		for _, entry := range contents.RFCs {
			entries = append(entries, plainEntry{entry.ID(), entry.Text, entry.State == register.Open && saysUndecided(entry.Outline().Status)})
		}
	}
	for _, adr := range contents.ADRs {
		if adr.Path == name {
			entries = append(entries, plainEntry{id: adr.ID(), text: adr.Text})
		}
	}
	return entries
}

var (
	entryHeading = pattern.Lazy(`(?im)^ {0,3}##[^\pL\d\n#]*(?:adr|rfc)[^\pL\d\n]{0,2}\d.*`)
	conflictHunk = pattern.Lazy(`(?ms)^<{7}[^\n]*\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7}[^\n]*`)
	// repairable matches what a repair may add or remove: markers, fences, closers,
	// rules, indentation and wrapping.
	repairable = pattern.Lazy("(?m)^[<=>|]{7}.*|```+|~~~+|<!--|-->|</\\w+>|^-{3,}$|^[> \t]+|\\s")
	openStatus = pattern.Lazy(`(?i)status\W*open\b`)
)

// repairFaults compares the entries of a repaired file with the broken file's text.
func repairFaults(broken string, repaired, known []plainEntry, repairedText string) []string {
	// After a wrong encoding, only ASCII can be compared.
	recoded := !utf8.ValidString(broken) || strings.Contains(broken, "â€") || strings.Contains(broken, "\x00")
	plain := func(text string) string {
		return strings.Map(func(r rune) rune {
			if r == 0 || recoded && r >= utf8.RuneSelf || r == '\ufeff' {
				return -1
			}
			return r
		}, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	}
	broken = plain(fromUTF16(broken))
	idOf := func(text string) string { return pointersIn(text + " ADR-0")[0].id }
	titleOf := func(text string) string {
		heading, _, _ := strings.Cut(plain(text), "\n")
		return repairable().ReplaceAllString(withoutNumbers(heading), "")
	}
	titles := map[string][]string{} // by id
	for _, heading := range entryHeading().FindAllString(broken, -1) {
		if id := idOf(heading); !slices.Contains(titles[id], titleOf(heading)) {
			titles[id] = append(titles[id], titleOf(heading))
		}
	}
	clash := slices.ContainsFunc(slices.Collect(maps.Values(titles)), func(of []string) bool { return len(of) > 1 })
	keyOf := func(text string) string {
		if clash { // the repair has to renumber
			text = withoutNumbers(text)
		}
		return repairable().ReplaceAllString(text, "")
	}

	// A repair may keep either side of a conflict, or both.
	allowed, decided := map[string]bool{}, map[string]bool{}
	var wholes []string
	for _, side := range []string{"$1", "$2", "$1$2"} {
		text := conflictHunk().ReplaceAllString(broken, side)
		wholes = append(wholes, keyOf(entryHeading().ReplaceAllString(text, "\x00$0")+"\x00"))
		for part := range strings.SplitSeq(entryHeading().ReplaceAllString(text, "\x00$0"), "\x00") {
			allowed[keyOf(part)] = true
			decided[titleOf(part)] = decided[titleOf(part)] || !openStatus().MatchString(part)
		}
	}
	for _, e := range known {
		allowed[keyOf(plain(e.text))] = true
	}

	var faults []string
	kept := map[string]bool{}
	for _, e := range repaired {
		kept[e.id], kept[titleOf(e.text)] = true, true
		// An entry that quotes another's heading spans several parts.
		spanning := keyOf(entryHeading().ReplaceAllString(plain(e.text), "\x00$0") + "\x00")
		if !allowed[keyOf(plain(e.text))] && (!e.open || decided[titleOf(e.text)]) &&
			(strings.Count(spanning, "\x00") < 3 || !slices.ContainsFunc(wholes, func(whole string) bool { return strings.Contains(whole, spanning) })) {
			faults = append(faults, "It changes "+e.id+repairAlone)
		}
	}
	preamble := repairedText
	if len(repaired) > 0 {
		heading, _, _ := strings.Cut(repaired[0].text, "\n")
		preamble, _, _ = strings.Cut(repairedText, heading)
	}
	for _, sample := range entryHeading().FindAllString(plain(preamble), -1) {
		kept[titleOf(sample)] = true
	}
	for _, id := range slices.Sorted(maps.Keys(titles)) {
		// Two titles under one number are two entries, unless it was taken before.
		one := len(titles[id]) == 1 || slices.ContainsFunc(known, func(e plainEntry) bool { return e.id == id })
		if slices.ContainsFunc(titles[id], func(title string) bool { return !kept[title] }) && (!one || !kept[id]) {
			faults = append(faults, id+" is deleted or hidden by this repair. Keep every entry, and renumber one of two that clash.")
		}
	}
	for _, e := range known {
		if titles[e.id] == nil && !kept[e.id] && !kept[titleOf(e.text)] {
			faults = append(faults, e.id+" was lost when the file broke. Put it back.")
		}
	}
	return faults
}

// fromUTF16 keeps the ASCII of a text that opens with UTF-16's byte-order mark.
func fromUTF16(text string) string {
	low := 0
	switch {
	case strings.HasPrefix(text, "\xfe\xff"):
		low = 1
	case !strings.HasPrefix(text, "\xff\xfe"):
		return text
	}
	var b strings.Builder
	for i := 2; i+1 < len(text); i += 2 {
		if text[i+1-low] == 0 && text[i+low] < utf8.RuneSelf {
			b.WriteByte(text[i+low])
		}
	}
	return b.String()
}
