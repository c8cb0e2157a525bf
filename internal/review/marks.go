package review

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// A mark stands for all that a ruling on an entry is about, whatever the numbers:
// it names other entries by their titles, so that a ruling outlasts a renumbering.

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

// MarkSet holds the marks of every entry in one version of the files.
type MarkSet map[string]bool

// MarksIn returns the marks of every entry.
func MarksIn(contents *register.Register) MarkSet {
	there := MarkSet{}
	for _, entry := range contents.RFCs {
		there[rfcMark(contents, entry)] = true
	}
	for _, adr := range contents.ADRs {
		there[adrMark(contents, adr)] = true
	}
	return there
}

// HasAll reports whether the files hold every entry that the marks stand for.
func (there MarkSet) HasAll(marks []string) bool {
	return !slices.ContainsFunc(marks, func(mark string) bool { return !there[mark] })
}

// FilesHave is HasAll for files that are not parsed yet.
func FilesHave(files register.Files, marks []string) bool {
	contents, err := register.Parse(files)
	return err == nil && MarksIn(contents).HasAll(marks)
}

var entryID = regexp.MustCompile(`(?i)\b(ADR|RFC)[- ]?\d+`)

// withTitles puts each entry's title in place of its id.
func withTitles(contents *register.Register, text string) string {
	return entryID.ReplaceAllStringFunc(text, func(id string) string {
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
	htmlComment = regexp.MustCompile(`<!--.*?-->`)
	inlineLink  = regexp.MustCompile(`\[[^\]]*\]\([^)]*\)`)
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
		if line = htmlComment.ReplaceAllString(line, ""); strings.Trim(line, "-= ") != "" {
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
			line = entryID.ReplaceAllString(inlineLink.ReplaceAllString(line, ""), "")
			letters = append(letters, slices.DeleteFunc([]rune(line), func(r rune) bool { return !unicode.IsDigit(r) })...)
		}
	}
	return string(letters)
}

// HoldMark stands for an RFC's hold, and the text that is held.
func HoldMark(entry register.RFC) string {
	return fingerprint.Of("hold", string(entry.Digest()), message.Squeeze(entry.Hold()))
}
