package query

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/scope"
	"github.com/rfcgate/rfcgate/register"
)

// Reason says why a decision bears on a path.
type Reason string

// The reasons, the stronger first.
const (
	Applies  Reason = "applies_to" // its "Applies to" covers the path
	Mentions Reason = "mention"    // its text names the path, or a folder above it
)

// Governing is a row of for. File is the ADR's path within the repository.
type Governing struct {
	ADR
	Match   Reason `json:"match"`
	Pattern string `json:"pattern"` // as the decision writes it
}

// Why gives the reason in words.
func (g Governing) Why() string {
	if g.Match == Mentions {
		return "mentions " + g.Pattern
	}
	return "applies to " + g.Pattern
}

// For returns the decisions in force whose "Applies to" covers any of the paths, and
// then those whose text names one. Paths are from the repository's root. One that ends
// in a slash is a folder, and within lists the files below such folders, if known.
func For(r *register.Register, paths []string, within ...string) []Governing {
	ledger, asked := NewLedger(r), scope.NewPaths(slices.Concat(paths, within)...)
	folders := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !strings.HasSuffix(name, "/") })
	names := newMentions(paths)
	applying, mentioning := []Governing{}, []Governing(nil)
	for _, adr := range ledger.InForce() {
		patterns := adr.AppliesTo()
		i := slices.IndexFunc(patterns, func(pattern string) bool { return asked.Covered(pattern) || liesIn(folders, pattern) })
		if i >= 0 {
			applying = append(applying, Governing{ledger.ListADR(adr, adr.Path), Applies, patterns[i]})
		} else if named := names.longestIn(adr.Text); named != "" {
			mentioning = append(mentioning, Governing{ledger.ListADR(adr, adr.Path), Mentions, named})
		}
	}
	depth := func(g Governing) int { return strings.Count(strings.Trim(g.Pattern, "/*"), "/") }
	slices.SortStableFunc(mentioning, func(a, b Governing) int { return cmp.Compare(depth(b), depth(a)) })
	return append(applying, mentioning...)
}

// liesIn reports whether a pattern or a path lies below one of the folders.
func liesIn(folders []string, pattern string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return scope.Covers(scope.Quote(folder), pattern) })
}

// mentions finds the places where a text names some paths.
type mentions struct {
	paths, folders []string
	set            scope.Paths
	clues          []string // a text that names a path holds its first or its last part
}

func newMentions(paths []string) mentions {
	m := mentions{set: scope.NewPaths(paths...)}
	for _, given := range paths {
		name := strings.TrimPrefix(path.Clean("/"+given), "/")
		if name == "" {
			continue
		}
		if strings.HasSuffix(given, "/") {
			m.folders = append(m.folders, name)
		}
		first, _, _ := strings.Cut(name, "/")
		m.paths, m.clues = append(m.paths, name), append(m.clues, first, path.Base(name))
	}
	m.clues = slices.Compact(slices.Sorted(slices.Values(m.clues)))
	return m
}

// wordEnds are the characters that end a path within prose or Markdown.
const wordEnds = " \t\n`\"'()<>,;:|#=“”‘’—\u00a0（）「」、。"

// longestIn returns the longest word of a text that names one of the paths, or "".
func (m mentions) longestIn(text string) (longest string) {
	for _, clue := range m.clues {
		for rest := text; ; {
			at := strings.Index(rest, clue)
			if at < 0 {
				break
			}
			before, after := strings.TrimRightFunc(rest[:at], inPath), strings.TrimLeftFunc(rest[at+len(clue):], inPath)
			word := rest[len(before) : len(rest)-len(after)]
			inCode := strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
			if !inCode {
				word = strings.TrimSuffix(strings.TrimLeft(strings.TrimRight(word, ".!?]"), "[*"), "**")
			}
			if len(word) > len(longest) && m.namedBy(word, inCode) {
				longest = word
			}
			rest = after
		}
	}
	return longest
}

func inPath(r rune) bool { return 'a' <= r && r <= 'z' || !strings.ContainsRune(wordEnds, r) }

// namedBy reports whether a word is one of the paths, a folder above it, its
// end, or a link to it. A plain word such as "billing" counts only as code.
func (m mentions) namedBy(word string, inCode bool) bool {
	if !inCode && !strings.ContainsAny(word, "/.") {
		return false
	}
	isURL := strings.HasPrefix(word, "//")
	for strings.HasPrefix(word, "../") {
		word = word[len("../"):]
	}
	if !isURL && (m.set.Covered(word) || liesIn(m.folders, word)) {
		return true
	}
	return slices.ContainsFunc(m.paths, func(name string) bool {
		return isURL && strings.Contains(name, "/") && strings.HasSuffix(word, "/"+name) || path.Ext(word) != "" && strings.HasSuffix(name, "/"+word)
	})
}

// UnmatchedPatterns warns of each pattern that covers none of a repository's files, in
// the decisions in force and the undecided RFCs. A plain word may be an area's
// name, which only the bot knows. files is called only if there are patterns.
func UnmatchedPatterns(r *register.Register, files func() ([]string, error)) (findings []register.Finding, err error) {
	var all *scope.Paths
	covered := map[string]bool{}
	check := func(id, file string, line int, text string, patterns []string) {
		for _, pattern := range patterns {
			if !strings.ContainsAny(pattern, "/.*?[{") || covered[pattern] || err != nil {
				continue
			}
			if all == nil {
				var names []string
				names, err = files()
				all = new(scope.NewPaths(names...))
			}
			if covered[pattern] = all.Covered(pattern); !covered[pattern] {
				label := max(strings.Index(text, "pplies"), 0)
				at := label + max(strings.Index(text[label:], pattern), 0)
				findings = append(findings, register.Finding{
					Path: file, Line: line + strings.Count(text[:at], "\n"), Rule: "unmatched-pattern", Severity: register.Warning, Entry: id,
					Message: fmt.Sprintf("%s applies to %s, which matches no file", id, pattern), Fix: "give a path from the repository's root, unless the files are yet to be written",
				})
			}
		}
	}
	for _, rfc := range r.RFCs {
		if rfc.State == register.Open || rfc.State == register.Parked {
			check(rfc.ID(), cmp.Or(rfc.Path, r.Files().Register), rfc.Line, rfc.Text, rfc.AppliesTo())
		}
	}
	for _, adr := range NewLedger(r).InForce() {
		check(adr.ID(), adr.Path, adr.Line, adr.Text, adr.AppliesTo())
	}
	return findings, err
}
