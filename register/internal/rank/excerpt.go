package rank

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

const excerptWords, excerptRunes = 24, 200

// cutLink matches the end of a link whose start an excerpt leaves out.
var cutLink = pattern.Lazy(`\]\([^\s()]*\)`)

// Excerpt returns a line of plain text, from a few words before an offset in Markdown.
func Excerpt(markdown string, at int) string {
	start := wordsBack(markdown, at, excerptWords/4)
	words, more := make([]string, 0, excerptWords), false
	for word := range strings.FieldsSeq(markdown[start:]) {
		if more = len(words) == excerptWords; more {
			break
		}
		if strings.Trim(word, "#>") != "" {
			words = append(words, word)
		}
	}
	excerpt := strings.Join(words, " ")
	if strings.ContainsAny(excerpt, "*_`[]<\\&~") {
		excerpt = prose.Plain(excerpt)
	}
	if strings.Contains(excerpt, "](") {
		excerpt = cutLink().ReplaceAllString(excerpt, "")
	}
	if utf8.RuneCountInString(excerpt) > excerptRunes {
		excerpt, more = string([]rune(excerpt)[:excerptRunes]), true
		if space := strings.LastIndexByte(excerpt, ' '); space > len(excerpt)/2 {
			excerpt = excerpt[:space]
		}
	}
	if strings.TrimLeft(markdown[:start], "#> \t\n") != "" {
		excerpt = "…" + excerpt
	}
	if more {
		excerpt += "…"
	}
	return excerpt
}

// wordsBack returns the start of the word that stands some words before an offset,
// or a nearer place if those are long.
func wordsBack(text string, at, words int) int {
	for runes, apart := 0, false; at > 0 && runes < excerptRunes/3; runes++ {
		r, size := utf8.DecodeLastRuneInString(text[:at])
		space := unicode.IsSpace(r)
		if space && !apart {
			if words--; words < 0 {
				break
			}
		}
		at, apart = at-size, space
	}
	return at
}
