package register

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// Digest is the fingerprint of the text that a ruling is made on: 32
// hexadecimal digits.
type Digest string

// Digest covers the title and everything above the Resolution, except the
// number, the status line, the id comment and the hold paragraph. Wrapping
// does not count, nor does whitespace outside code, so long as words stay apart.
func (r RFC) Digest() Digest { return r.parsed().digest() }

// Digest covers the title, the first word of the status, and the body, except
// the number of the RFC that it came from, which renumbering may change. It
// takes whitespace as [RFC.Digest] does.
func (a ADR) Digest() Digest { return a.parsed().digest() }

func (e *entry) digest() Digest {
	e.hashOnce.Do(func() {
		read := e
		if e.isProposalFile() {
			read = &entry{kind: kindRFC, text: e.ruledText()}
			e.hashed = read.hash(&layout{lines: markdown.Lines(read.text)})
			return
		} else if e.file != nil {
			read = e.asFirstRead()
		}
		e.hashed = read.hash(read.layout())
	})
	return e.hashed
}

func (e *entry) hash(l *layout) Digest {
	var c canonical
	c.prose(e.title)
	c.boundary()
	skipped, end := l.hold, len(e.text)
	if e.kind == kindADR {
		c.prose(e.adrStatus())
		c.boundary()
		skipped, c.origin = e.lateStatus(), e.origin()
	} else if s, ok := l.find(0, roleResolution); ok {
		end = s.start
	}
	c.lines(e.text, slices.DeleteFunc(slices.Clone(l.lines), func(line markdown.Line) bool {
		return line.End <= e.headEnd || line.Start >= end || skipped.start <= line.Start && line.Start < skipped.end
	}), e.headEnd)
	sum := sha256.Sum256(c.text)
	return Digest(hex.EncodeToString(sum[:16]))
}

// canonical builds the bytes that are hashed. No file holds a NUL, so it can
// separate the parts.
type canonical struct {
	text   []byte
	inWord bool // the last character was part of a word
	origin int  // the number of an RFC whose mentions do not count, or 0
}

// lines adds some lines of a text, without what they hold before an offset.
func (c *canonical) lines(text string, lines []markdown.Line, from int) {
	var paragraph []string
	for _, line := range lines {
		if !line.IsProse() || line.First {
			c.prose(strings.Join(paragraph, " "))
			paragraph = paragraph[:0]
		}
		start := max(line.Start, from)
		switch {
		case line.IsCode():
			c.code(text[max(line.Content, start):line.End])
		case line.IsProse() && !line.First:
			// The markers of a quote repeat on each line, and so depend on wrapping.
			paragraph = append(paragraph, strings.TrimSpace(text[max(line.Content, start):line.End]))
		default:
			paragraph = append(paragraph, strings.TrimSpace(text[start:line.End]))
		}
	}
	c.prose(strings.Join(paragraph, " "))
}

func (c *canonical) withoutOrigin(text string) string {
	if c.origin == 0 {
		return text
	}
	mentions := renumbering{kindRFC, c.origin, 0}.in(text, span{0, len(text)})
	for i := range mentions {
		mentions[i].text = "\x00"
	}
	return spliceText(text, mentions...)
}

func (c *canonical) boundary() { c.text, c.inWord = append(c.text, 0), false }

func (c *canonical) code(text string) {
	c.boundary()
	c.text = append(c.text, c.withoutOrigin(text)...)
	c.boundary()
}

func (c *canonical) prose(paragraph string) {
	at := 0
	for _, code := range markdown.CodeSpans(paragraph) {
		c.words(paragraph[at:code[0]])
		c.code(paragraph[code[0]:code[1]])
		at = code[1]
	}
	c.words(paragraph[at:])
}

// words keeps a space only where it separates two words. Scripts that are
// written without spaces may be wrapped anywhere.
func (c *canonical) words(text string) {
	apart := true
	for _, r := range c.withoutOrigin(text) {
		if unicode.IsSpace(r) {
			apart = true
			continue
		}
		word := (unicode.IsLetter(r) || unicode.IsDigit(r)) && (r < 0x0e00 || r != 'ー' && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
		if apart && word && c.inWord {
			c.text = append(c.text, ' ')
		}
		c.text, c.inWord, apart = append(c.text, string(r)...), word, false
	}
}
