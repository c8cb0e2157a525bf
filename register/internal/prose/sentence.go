// Package prose finds the blocks and sentences of Markdown, and tells an
// author's own words from code and addresses. It knows nothing of entries.
package prose

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Span is a range of bytes.
type Span struct{ Start, End int }

// Of returns the span's part of s.
func (p Span) Of(s string) string { return s[p.Start:p.End] }

// Has reports whether the byte at lies in the span.
func (p Span) Has(at int) bool { return p.Start <= at && at < p.End }

// Hidden stands in a masked text for each byte that is not prose.
const Hidden = '\x01'

var notProse = pattern.Lazy(`(?s)<!--.*?-->|\]\([^\s()]*\)|https?://[^\s<>]*[^\s<>.,;:!?)*_]`)

// maskInline hides code spans, escapes, comments and addresses in one paragraph.
func maskInline(b []byte) {
	unclosed := map[int]bool{}
	for i := 0; i < len(b); i++ {
		switch {
		case b[i] == '\\' && i+1 < len(b) && strings.IndexByte("`*_", b[i+1]) >= 0:
			hide(b[i : i+2])
		case b[i] == '`':
			n := runLength(b, i)
			end := -1
			if !unclosed[n] {
				end = closingTicks(b, i+n, n)
			}
			if end < 0 {
				unclosed[n] = true
				i += n - 1
				continue
			}
			hide(b[i:end])
			i = end - 1
		}
	}
	if !bytes.Contains(b, []byte("<!--")) && !bytes.Contains(b, []byte("](")) && !bytes.Contains(b, []byte("://")) {
		return // most prose; the expression is slow to find nothing
	}
	for _, m := range notProse().FindAllIndex(b, -1) {
		hide(b[m[0]:m[1]])
	}
}

func closingTicks(b []byte, from, n int) int {
	for i := from; i < len(b); i++ {
		if b[i] == '`' {
			run := runLength(b, i)
			if run == n {
				return i + n
			}
			i += run
		}
	}
	return -1
}

func runLength(b []byte, at int) int {
	n := 1
	for at+n < len(b) && b[at+n] == b[at] {
		n++
	}
	return n
}

func hide(b []byte) {
	for i := range b {
		b[i] = Hidden
	}
}

// MaskLine is Mask for text that is known to be part of one paragraph.
func MaskLine(s string) string {
	b := []byte(s)
	maskInline(b)
	return string(b)
}

var abbreviation = pattern.Lazy(`(?i)(?:^|[^\pL.])(?:e\.g|i\.e|vs|cf|approx|incl|esp|resp|viz|fig|mr|ms|mrs|dr|a\.k\.a|u\.s)$`)

// Stops reports whether masked text ends as a sentence does, closing marks aside.
func Stops(masked string) bool {
	s := strings.TrimRight(masked, closers)
	last, size := utf8.DecodeLastRuneInString(s)
	if last == '.' {
		return !abbreviation().MatchString(s[max(0, len(s)-10) : len(s)-size])
	}
	return strings.ContainsRune("!?。！？", last)
}

const closers = `*_~)]"'”’`

// Sentences finds the sentences of one masked paragraph. None ends inside
// parentheses or emphasis, so each is good Markdown on its own.
func Sentences(masked string) []Span {
	depth := enclosure(masked)
	var spans []Span
	start, word := -1, 0
	for i, r := range masked {
		switch {
		case unicode.IsSpace(r):
			if start >= 0 && depth[i] == 0 && word < i && Stops(masked[word:i]) && !continues(masked[word:i], masked[i:]) {
				spans, start = append(spans, Span{start, i}), -1
			}
			word = i + utf8.RuneLen(r)
		case start < 0:
			start = i
		case r == '。' && depth[i] == 0:
			spans, start = append(spans, Span{start, i + len("。")}), -1
		}
	}
	if start >= 0 {
		spans = append(spans, Span{start, len(strings.TrimRightFunc(masked, unicode.IsSpace))})
	}
	return spans
}

// FirstSentence returns the sentence that opens a text, without its wrapping.
// If the text does not open with a paragraph, it returns its first block.
func FirstSentence(text string) string {
	blocks := Blocks(text)
	if len(blocks) == 0 {
		return ""
	} else if blocks[0].Kind != Paragraph {
		return blocks[0].Of(text)
	}
	paragraph := unwrap(blocks[0].Of(text))
	if sentences := Sentences(MaskLine(paragraph)); len(sentences) > 0 {
		return sentences[0].Of(paragraph)
	}
	return ""
}

// unwrap joins wrapped lines. A break before a typed bullet was meant, and stays.
func unwrap(paragraph string) string {
	var out strings.Builder
	for i, line := range strings.Split(paragraph, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case i == 0:
		case strings.HasPrefix(line, "•") || strings.HasSuffix(out.String(), `\`):
			out.WriteByte('\n')
		case breaksWord(out.String(), line):
		default:
			out.WriteByte(' ')
		}
		out.WriteString(line)
	}
	return out.String()
}

// breaksWord reports whether a line was wrapped after a hyphen within a word,
// which "pre- and post-" is not.
func breaksWord(above, below string) bool {
	stem, hyphen := strings.CutSuffix(above, "-")
	word, _, _ := strings.Cut(below, " ")
	return hyphen && stem != "" && word != "" && isWordByte(stem[len(stem)-1]) && isWordByte(word[0]) && word != "and" && word != "or" && word != "to"
}

// continues reports whether a sentence goes on after a word that only looks
// like its last, as in `etc. and` or `(why?) we`.
func continues(word, rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(rest, " \n"))
	unsure := word == "etc." || strings.HasSuffix(word, "...") || strings.ContainsAny(word[len(word)-1:], `)"'`)
	return unsure && unicode.IsLower(next)
}

// enclosure counts, for each byte, the matched parentheses and emphasis around it.
func enclosure(masked string) []int32 {
	b := []byte(masked)
	depth := make([]int32, len(b)+1)
	open := map[string][]int{}
	shut := func(key string, at int) bool {
		stack := open[key]
		if len(stack) == 0 {
			return false
		}
		depth[stack[len(stack)-1]]++
		depth[at]--
		open[key] = stack[:len(stack)-1]
		return true
	}
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '(':
			open["("] = append(open["("], i)
		case ')':
			shut("(", i)
		case '*', '_':
			n := runLength(b, i)
			key := masked[i : i+n]
			closed := i > 0 && b[i-1] > ' ' && shut(key, i)
			if !closed && i+n < len(b) && b[i+n] != ' ' && b[i+n] != '\n' && (i == 0 || !isWordByte(b[i-1])) {
				open[key] = append(open[key], i)
			}
			i += n - 1
		}
	}
	for i := 1; i < len(depth); i++ {
		depth[i] += depth[i-1]
	}
	return depth
}

func isWordByte(c byte) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// Words measures a text. Scripts that use no spaces are measured by length.
func Words(s string) int { return max(len(strings.Fields(s)), len(s)/16) }

// Capitalize raises the first letter, unless the first word may be a name in code.
func Capitalize(s string) string {
	word, _, _ := strings.Cut(s, " ")
	word = strings.TrimRight(word, ".,:;")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return s
	}
	r, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(r)) + s[size:]
}
