package review_test

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

var layouts = []string{"single", "nygard", "madr"}

// placed is an entry's text, and the file that holds it.
type placed struct{ path, text string }

func decidedEntries(files tree) []placed {
	contents := files.parse()
	var entries []placed
	for _, entry := range contents.RFCs {
		if entry.State == register.Promoted || entry.State == register.Withdrawn {
			text, _, _ := strings.Cut(entry.Text, "\n\n## Appendix")
			entries = append(entries, placed{"RFC.md", text})
		}
	}
	for _, adr := range contents.ADRs {
		entries = append(entries, placed{adr.Path, adr.Text})
	}
	return entries
}

// free matches what may change in an RFC: its own number, Serves, Thread and the id
// comment. Another number for an ADR is a renumbering only if its pointers follow.
var free = regexp.MustCompile(`^## RFC-\d+| · \*\*Serves.*|<!-- id: rfc.*`)

func TestOneChangedCharacterInADecisionIsNeverGreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("aeNz0179.,:*-#>()[`é")
	for _, name := range layouts {
		base := layout(name)
		files, contents := base.load(), base.parse()
		for _, entry := range decidedEntries(base) {
			exempt := free.FindAllStringIndex(entry.text, -1)
			for at, old := range entry.text {
				if slices.ContainsFunc(exempt, func(span []int) bool { return span[0] <= at && at <= span[1] }) {
					continue
				}
				// Each character is replaced, dropped, or has another put before it.
				other, rest := string(alphabet[random.IntN(len(alphabet))]), entry.text[at+len(string(old)):]
				if kind := random.IntN(3); kind == 0 && !unicode.IsSpace(old) {
					other = ""
				} else if kind == 1 {
					other += string(old)
				}
				changed := entry.text[:at] + other + rest
				head := files
				head.Content = maps.Clone(files.Content)
				head.Content[entry.path] = []byte(strings.Replace(base[entry.path], entry.text, changed, 1))
				if changed != entry.text && outcome(review.Merged(files, contents, files, head)) == "green" {
					t.Errorf("%s is green with %q for %q after %q", entry.path, other, old, entry.text[max(0, at-30):at])
				}
			}
		}
	}
}

// rewrappable matches two words of running text.
var rewrappable = regexp.MustCompile(`[a-z] [a-z]`)

func TestHarmlessEditsAreNeverRed(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		base := layout(layouts[seed%3])
		files := maps.Clone(base)
		apply := func(edit register.Edit) {
			before := files.load()
			after := must(register.Apply(before, edit))
			for _, path := range after.Changed(before) {
				if delete(files, path); after.Content[path] != nil {
					files[path] = string(after.Content[path])
				}
			}
		}
		for range 1 + random.IntN(5) {
			contents, entries := files.parse(), decidedEntries(files)
			entry := entries[random.IntN(len(entries))]
			rewrite := func(text string) { files[entry.path] = strings.Replace(files[entry.path], entry.text, text, 1) }
			switch move := random.IntN(7); {
			case move <= 1:
				lines := strings.Split(entry.text, "\n")
				i := random.IntN(len(lines))
				isText := strings.HasSuffix(lines[i], ".") && !strings.HasPrefix(lines[i], ">")
				if gaps := rewrappable.FindAllStringIndex(lines[i], -1); isText && len(gaps) > 0 {
					at := gaps[random.IntN(len(gaps))][0] + 1
					lines[i] = lines[i][:at] + []string{"\n", "  "}[move] + lines[i][at+1:]
				}
				rewrite(strings.Join(lines, "\n"))
			case move == 2 && entry.path == "RFC.md":
				rewrite(entry.text + "\n\nIt has run for 3 weeks.")
			case move == 3:
				apply(register.Raise{Number: contents.NextRFC(), At: time.Unix(1e9, 0), Wording: register.Wording{Title: "Idea " + contents.NextRFC().String(), Proposal: "Try it."}})
			case move == 4:
				apply(register.RenumberADR{From: contents.ADRs[random.IntN(len(contents.ADRs))].Number, To: contents.NextADR()})
			case move == 5 && entry.path == "RFC.md" && !strings.Contains(entry.text, "Never log"): // that one would take the appendix along
				apply(register.Renumber{From: must(register.ParseRFC(entry.text)).Number, To: contents.NextRFC()})
			default:
				files["RFC.md"] = strings.Replace(files["RFC.md"], "# Proposals\n", "# Proposals\n\nRead this first.\n", 1)
			}
		}
		if seed%5 == 0 {
			files["RFC.md"] = strings.ReplaceAll(files["RFC.md"], "\n", "\r\n")
		}
		if got := outcome(compare(base, files)); got != "green" {
			t.Fatalf("seed %d: %s\n%v", seed, got, files)
		}
	}
}
