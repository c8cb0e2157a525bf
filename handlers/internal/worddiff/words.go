package worddiff

import (
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/pattern"
)

// word is a unit of comparison. Scripts that use no spaces have one to a letter.
// A span of code is within one word, and a line of code is one.
type word struct {
	text   string
	code   bool // it is a whole line
	spaced bool // a space follows
	ends   bool // it is the last of a paragraph
}

func words(source string) []word {
	var all []word
	for _, block := range richtext.SourceBlocks(source) {
		if block.Code {
			all = append(all, lines(block.Text)...)
		} else {
			all = append(all, prose(block.Text)...)
		}
		if len(all) > 0 {
			all[len(all)-1].ends = true
		}
	}
	return all
}

func lines(text string) []word {
	var all []word
	for line := range strings.SplitSeq(text, "\n") {
		all = append(all, word{text: line, code: true, spaced: true})
	}
	return all
}

func prose(text string) []word {
	var all []word
	start, codeEnd := 0, 0
	unclosed := map[string]bool{} // runs of backticks that do not come again
	for i, r := range text + " " {
		switch {
		case i < codeEnd:
		case r == '`' && (i == 0 || text[i-1] != '\\'):
			ticks := text[i : len(text)-len(strings.TrimLeft(text[i:], "`"))]
			if codeEnd = i + len(ticks); !unclosed[ticks] {
				length := spanLength(text[codeEnd:], ticks)
				codeEnd, unclosed[ticks] = codeEnd+length, length == 0
			}
		case unicode.IsSpace(r):
			if i > start {
				all = append(all, word{text: text[start:i], spaced: true})
			}
			start = i + len(string(r))
		case i > start && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			all = append(all, word{text: text[start:i]})
			start = i
		}
	}
	return all
}

// spanLength measures text up to the end of the next run of just these backticks, or is 0.
func spanLength(text, ticks string) int {
	for rest := text; strings.Contains(rest, "`"); {
		run := rest[strings.IndexByte(rest, '`'):]
		if rest = strings.TrimLeft(run, "`"); len(run)-len(rest) == len(ticks) {
			return len(text) - len(rest)
		}
	}
	return 0
}

var (
	noise   = pattern.Lazy(`^\*\*|\*\*([.,:;]?)$|\\([<#*:])`)
	unseen  = pattern.Lazy(`^\s+|\s+$|\s{2,}|[^\S ]`)
	visible = strings.NewReplacer(" ", "·", "\t", "→", "\r", "␍", "\f", "␌")
)

// shown drops the stars of bold and the register's escapes from prose. With exact,
// which is for a change that would otherwise read the same on both sides, it drops
// nothing, and draws whitespace.
func (w word) shown(exact bool) string {
	switch {
	case w.text == "":
		return "¶"
	case exact:
		return unseen().ReplaceAllStringFunc(w.text, visible.Replace)
	case w.code || strings.Contains(w.text, "`") || strings.Trim(w.text, "*") == "":
		return w.text
	}
	return noise().ReplaceAllString(w.text, "$1$2")
}
