package register

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// patternToken matches, in order: a comment or a fence, quoted text, a link's text, a
// separator, and a word. Commas within braces belong to a glob.
var patternToken = pattern.Lazy("(?s:<!--.*?-->)|(?m:^[ \t]*(?:```|~~~)\\w*$)|``(.+?)``|`([^`\n]+)`|\"([^\"\n]+)\"|'([^'\n]+)'|\\[`?([^\\]`\n]+)`?\\]\\([^)\n]*\\)" +
	`|([,;\n、，]|(?m:^[ \t]*(?:[-*+]|\d+\.)[ \t]))|((?:\{[^\s}]*\}|[^\s\x{a0},;、，` + "`" + `])+)`)

var markdownEscape = pattern.Lazy(`\\([[:punct:]])`)

// splitPatterns reads a list of patterns. In a file they may stand within a
// sentence, whose other words are left out. In what was typed, every word counts.
func splitPatterns(text string, typed bool) []string {
	if all, plain := onlyCode(text); plain {
		return withoutRepeats(all)
	}
	var all, words []string
	found := false // the item so far has something that is surely a pattern
	endItem := func() {
		if item := strings.Join(words, " "); !found && !isNothing(item) {
			all = append(all, item)
		}
		words, found = nil, false
	}
	for _, m := range patternToken().FindAllStringSubmatch(text, -1) {
		quoted, word := strings.TrimSpace(strings.Join(m[1:6], "")), bareWord(m[7])
		switch {
		case quoted != "":
			all, found = append(all, quoted), true
		case m[6] != "", word == "and", word == "or", word == "&":
			endItem()
		case word == "", word != "." && strings.Trim(word, dashRunes) == "", strings.EqualFold(word, "n/a"):
		case m[7] == "." && found && !typed:
		case typed || strings.ContainsAny(word, "/*") || strings.Contains(word, ".") && len(word) > len("e.g"):
			all, found = append(all, word), true
		default:
			words = append(words, word)
		}
	}
	endItem()
	return withoutRepeats(all)
}

// onlyCode reads the usual list, which codeList writes, without the cost of an expression.
func onlyCode(text string) (patterns []string, ok bool) {
	for item := range strings.SplitSeq(text, ", ") {
		code := strings.Trim(item, "`")
		if code == "" || "`"+code+"`" != item || strings.ContainsAny(code, "` \t\n") {
			return nil, false
		}
		patterns = append(patterns, code)
	}
	return patterns, true
}

// bareWord takes escapes, and a sentence's punctuation, off a word.
func bareWord(word string) string {
	if word == "." {
		return word
	}
	word = strings.TrimRight(markdownEscape().ReplaceAllString(word, "$1"), ".:。")
	if strings.Count(word, "(") != strings.Count(word, ")") || strings.HasPrefix(word, "(") && strings.HasSuffix(word, ")") {
		word = strings.Trim(word, "()")
	}
	return word
}

func withoutRepeats(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// JoinPatterns writes patterns as [Wording.AppliesTo] holds them.
func JoinPatterns(patterns []string) string {
	return strings.Join(mapSlice(patterns, func(p string) string {
		if isNothing(p) || !slices.Equal(splitPatterns(p, true), []string{p}) {
			return inCode(p)
		}
		return p
	}), ", ")
}

func inCode(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
