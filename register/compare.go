package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = maxFileSize

// Files returns the files that were parsed. Do not change them.
func (r *Register) Files() Files { return r.files }

// Unwrapped returns a key that two Markdown texts share when they differ only in
// wrapping and in whitespace outside code, which is how digests read a text.
func Unwrapped(text string) string {
	var c canonical
	c.lines(text, markdown.Lines(text), 0)
	return string(c.text)
}

// Outline is an RFC's text in the parts that are compared separately.
type Outline struct {
	// Status is the value in the status line.
	Status string
	// Above is all before the Resolution's text, except the Serves and Thread
	// fields, the id comment and a plain "**Resolution.**".
	Above string
	// Resolution is "" where it holds only a placeholder.
	Resolution string
	// Below is what follows under a heading of the file's own, such as an appendix.
	Below string
}

// Outline takes the text apart.
func (r RFC) Outline() Outline {
	e := r.parsed()
	status, _ := e.field("status", "state")
	o, end := Outline{Status: status.value}, len(e.text)
	if s, found := e.layout().find(0, roleResolution); found {
		footer := len(e.text)
		if e.file == nil {
			footer = e.footerStart(s)
		}
		end, o.Below = s.leadEnd, e.text[footer:]
		if body := textAfterLead(e.text[end:footer]); !isBlankResolution(body) {
			o.Resolution = body
		}
	}
	above := []byte(e.text[:end])
	blank := func(s span) { copy(above[s.start:s.end], strings.Repeat(" ", s.end-s.start)) }
	blank(e.commentAt)
	for _, f := range e.fields {
		if (f.name == "serves" || f.name == "thread") && f.valueAt.end <= end {
			blank(e.withSeparator(f))
		}
	}
	o.Above = strings.TrimSuffix(withoutEmptied(e.text, string(above)), resolutionLead)
	return o
}

// withSeparator returns where a field lies, with the marks that part it from
// the field before it, or else from the one after it.
func (e *entry) withSeparator(f headField) span {
	const marks = fieldSeparators + headSpaces + `\`
	line := markdown.LineStart(e.text, f.label.start)
	if before := e.text[line:f.label.start]; strings.Trim(before, marks+"-*+") != "" {
		return span{line + len(strings.TrimRight(before, marks)), f.valueAt.end}
	}
	return span{line, skipRunes(e.text, f.valueAt.end, marks)}
}

// withoutEmptied drops the indentation that blanking has added to the lines of a
// text, and the lines that it has emptied. Either could turn prose into code.
func withoutEmptied(text, blanked string) string {
	var b strings.Builder
	at := 0
	for line := range strings.Lines(blanked) {
		touched := line != text[at:at+len(line)]
		if at += len(line); touched {
			line = strings.TrimLeft(line, " \n")
		}
		b.WriteString(line)
	}
	return b.String()
}
