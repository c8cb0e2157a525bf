package review

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// A mark stands for all that a ruling on an entry is about, whatever the numbers:
// it names other entries by their titles, so that a ruling outlasts a renumbering.
// Marks are stored, so their rule is fixed. Exact marks cover what it leaves out,
// such as a ruling in other words, or the digits of a field.

func rfcMark(contents *register.Register, entry register.RFC) string {
	parts := []string{"rfc", string(entry.Digest()), string(entry.State), message.Squeeze(withTitles(contents, entry.Ruling()))}
	for _, n := range entry.ADRs {
		adr, _ := contents.ADR(n)
		parts = append(parts, string(adr.Digest()))
	}
	return fingerprint.Of(parts...)
}

func adrMark(contents *register.Register, adr register.ADR) string {
	parts := []string{"adr", string(adr.Digest()), adr.Date, headWords(adr)}
	for _, numbers := range links(adr) {
		parts = append(parts, "")
		for _, n := range numbers {
			linked, _ := contents.ADR(n)
			parts = append(parts, linked.Title)
		}
	}
	return fingerprint.Of(parts...)
}

// rfcExactMarks returns an RFC's exact mark, and then those that it had before
// each of the notes at the end of its Resolution.
func rfcExactMarks(contents *register.Register, entry register.RFC) []string {
	o := outline(entry)
	above := register.Unwrapped(withoutNumbers(o.Above))
	var marks []string
	for resolution := range withoutNotes(withTitles(contents, o.Resolution)) {
		marks = append(marks, fingerprint.Of("exact rfc", above, register.Unwrapped(withoutNumbers(resolution))))
	}
	return marks
}

func adrExactMark(contents *register.Register, adr register.ADR) string {
	head, _, _ := strings.Cut(adr.Text, adr.Body())
	return fingerprint.Of("exact adr", register.Unwrapped(withoutNumbers(adr.Text)), register.Unwrapped(withoutNumbers(withTitles(contents, head))))
}

// exactMarks returns, for each entry that needs the ruling, its exact mark and then its earlier ones.
func (g Group) exactMarks() [][]string {
	var all [][]string
	for _, rfc := range g.RFCs {
		if rfc.NeedsRuling {
			all = append(all, rfcExactMarks(g.after.Register, rfc.After))
		}
	}
	for _, adr := range g.ADRs {
		all = append(all, []string{adrExactMark(g.after.Register, adr.After)})
	}
	return all
}

// Exact returns the exact marks of the group's entries, sorted.
func (g Group) Exact() []string {
	var marks []string
	for _, of := range g.exactMarks() {
		marks = append(marks, of[0])
	}
	slices.Sort(marks)
	return marks
}

// Matches reports whether the entries are still those that had these exact marks,
// but for harmless changes. The first release stored none, and so all match that.
func (g Group) Matches(exact []string) bool {
	return len(exact) == 0 || !slices.ContainsFunc(g.exactMarks(), func(marks []string) bool {
		return !slices.ContainsFunc(marks, func(mark string) bool { return slices.Contains(exact, mark) })
	})
}

// absent opens a mark which says that the mark after it is not in the files.
const absent = "no "

// MarkSet holds the marks of every entry in one version of the files.
type MarkSet map[string]bool

// MarksIn returns the marks of every entry.
func MarksIn(contents *register.Register) MarkSet {
	there := MarkSet{}
	for _, entry := range contents.RFCs {
		there[rfcMark(contents, entry)] = true
		for _, mark := range rfcExactMarks(contents, entry) {
			there[mark] = true
		}
	}
	for _, adr := range contents.ADRs {
		there[adrMark(contents, adr)], there[adrExactMark(contents, adr)] = true, true
	}
	for _, text := range looseTexts(contents) {
		there[text.mark] = true
	}
	return there
}

// HasAll reports whether the files hold every entry that the marks stand for.
func (there MarkSet) HasAll(marks []string) bool {
	return !slices.ContainsFunc(marks, func(mark string) bool {
		mark, gone := strings.CutPrefix(mark, absent)
		return there[mark] == gone
	})
}

// FilesHave is HasAll for files that are not parsed yet.
func FilesHave(files register.Files, marks []string) bool {
	contents, err := register.Parse(files)
	return err == nil && MarksIn(contents).HasAll(marks)
}

var entryID = pattern.Lazy(`(?i)\b(ADR|RFC)[- ]?\d+`)

// withTitles puts each entry's title in place of its id.
func withTitles(contents *register.Register, text string) string {
	return entryID().ReplaceAllStringFunc(text, func(id string) string {
		if n, ok := register.ParseRFCNumber(id); ok {
			if entry, found := contents.RFC(n); found {
				return "RFC " + entry.Title
			}
		} else if n, ok := register.ParseADRNumber(id); ok {
			if adr, found := contents.ADR(n); found {
				return "ADR " + adr.Title
			}
		}
		return id
	})
}

var (
	htmlComment = pattern.Lazy(`<!--.*?-->`)
	inlineLink  = pattern.Lazy(`\[[^\]]*\]\([^)]*\)`)
)

// headLines returns what an ADR shows besides its headings and its body.
func headLines(adr register.ADR) []string {
	body := map[string]bool{}
	for line := range strings.Lines(adr.Body()) {
		body[strings.TrimSpace(line)] = true
	}
	var lines []string
	for line := range strings.Lines(adr.Text) {
		if line = strings.TrimSpace(line); body[line] || strings.HasPrefix(line, "#") {
			continue
		}
		if line = htmlComment().ReplaceAllString(line, ""); strings.Trim(line, "-= ") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// headWords returns the letters of an ADR's status and other fields, which its
// digest leaves out: "Accepted, but not for payments" is another decision. The
// status line's figures count too, but for those that a renumbering would change.
func headWords(adr register.ADR) string {
	var letters []rune
	for _, line := range headLines(adr) {
		letters = append(letters, slices.DeleteFunc([]rune(line), func(r rune) bool { return !unicode.IsLetter(r) })...)
		if strings.Contains(strings.ToLower(line), adr.Status) {
			line = entryID().ReplaceAllString(inlineLink().ReplaceAllString(line, ""), "")
			letters = append(letters, slices.DeleteFunc([]rune(line), func(r rune) bool { return !unicode.IsDigit(r) })...)
		}
	}
	return string(letters)
}

// HoldMark stands for an RFC's hold, and the text that is held.
func HoldMark(entry register.RFC) string {
	return fingerprint.Of("hold", string(entry.Digest()), message.Squeeze(entry.Hold()))
}
