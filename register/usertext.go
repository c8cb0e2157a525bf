package register

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// The methods here take in the text of an edit. On a fault they note the
// editor's refusal and return "", so that a caller need not check each one.

func (ed *editor) refuse(err error) string {
	if ed.refusal == nil {
		ed.refusal = err
	}
	return ""
}

var anyLineEnd = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// clean returns text with LF line ends and no blank lines around it.
func (ed *editor) clean(what, text string) string {
	switch {
	case len(text) > maxEntrySize:
		return ed.refuse(fmt.Errorf("the %s is larger than the limit of %d MB; move long material to a file of its own", what, maxEntrySize>>20))
	case !utf8.ValidString(text), strings.Contains(text, "\x00"):
		return ed.refuse(fmt.Errorf("the %s is not UTF-8 text; save it as UTF-8", what))
	}
	text = markdown.TrimBlank(anyLineEnd.Replace(strings.ReplaceAll(text, byteOrderMark, "")))
	return strings.TrimRight(text, markdown.Spaces)
}

// readable is clean for Markdown, which must not nest too deep to parse.
func (ed *editor) readable(what, text string) string {
	text = ed.clean(what, text)
	if _, deep := markdown.Blocks(text, 0, maxEntrySize); deep >= 0 {
		return ed.refuse(fmt.Errorf("lists or quotes in the %s nest more than %d deep; flatten them", what, markdown.MaxDepth))
	}
	return text
}

// markdown returns what a person typed, safe to put in an entry.
func (ed *editor) markdown(what, text string, place textPlace) string {
	return ed.verbatim(what, withOwnFenceLines(ed.readable(what, text)), place)
}

// verbatim is markdown for text that is copied from a file, whose fences stay as they are.
func (ed *editor) verbatim(what, text string, place textPlace) string {
	text = ed.readable(what, text)
	if trimmed := strings.TrimLeft(text, markdown.Spaces); trimmed != text && opensWithProse(text) {
		text = trimmed // as it will be after a lead-in
	}
	return inert(text, place)
}

var lineBreaks = pattern.Lazy(`[ \t]*\n\s*`)

// line returns text on one line, not yet escaped.
func (ed *editor) line(what, text string) string {
	return strings.TrimSpace(lineBreaks().ReplaceAllString(ed.clean(what, text), " "))
}

func (ed *editor) title(text string) string {
	title := plainSpaces(ed.line("title", text))
	if title == "" {
		return ed.refuse(errors.New("the title is empty; give one"))
	}
	return title
}

func withoutTags(line string) string {
	return spliceText(line, tagEscapes(line, span{0, len(line)})...)
}

var labelColons = strings.NewReplacer(`\:`, `\:`, ":", `\:`, `\：`, `\：`, "：", `\：`)

// fieldValue returns text that stays one value of a status line.
func (ed *editor) fieldValue(what, text string) string {
	value := withoutTags(strings.ReplaceAll(ed.line(what, text), "<!--", "&lt;!--"))
	// A stray backtick or bracket would change how the rest of the line reads.
	if strings.Count(value, "`")%2 == 1 {
		value = strings.ReplaceAll(value, "`", "&#96;")
	}
	if strings.Contains(withoutRemarks(value+"."), ")") && strings.Count(value, "(") != strings.Count(value, ")") || !strings.HasSuffix(withoutRemarks(value+"."), ".") {
		value = strings.NewReplacer("(", "&#40;", ")", "&#41;").Replace(value)
	}
	if len(readFields(value, span{0, len(value)})) > 0 {
		value = labelColons.Replace(value) // all of them, since escaping one can make the next read as a label
	}
	return value
}

var validID = pattern.Lazy(`^[\pL\pN][\pL\pN_.-]*$`)

const longestID = 200

// id checks the id of a thread or a fact, which may be empty.
func (ed *editor) id(what, id string) string {
	if id = strings.Trim(id, "` "); id != "" && (!validID().MatchString(id) || len(id) > longestID || isNothing(id)) {
		return ed.refuse(fmt.Errorf("%q cannot be the id of a %s; use letters, digits and dashes, such as cart-store", id, what))
	}
	return id
}

// url returns a web address, which may be empty, with nothing in it that
// Markdown or a status line would read.
func (ed *editor) url(address string) string {
	if address = strings.TrimSpace(address); address == "" {
		return ""
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return ed.refuse(fmt.Errorf("%q is not a web address; give one that opens with https://", address))
	}
	var b strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("<>()|;*`\\\"", c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func (ed *editor) day(at time.Time) string {
	if at.IsZero() {
		return ed.refuse(errors.New("the edit has no date; give the time at which it was made"))
	}
	return at.Format(time.DateOnly)
}

var nameMarks = strings.NewReplacer(`\`, `\\`, "*", `\*`, "`", "\\`", "<", `\<`, "](", `]\(`)

func (ed *editor) name(s Stamp) string { return nameMarks.Replace(ed.line("name", s.By)) }

// stamped returns "(date, Name)".
func (ed *editor) stamped(s Stamp) string {
	return "(" + joinSome(", ", ed.day(s.At), ed.name(s)) + ")"
}

// joinSome joins the parts that are not empty.
func joinSome(separator string, parts ...string) string {
	var some []string
	for _, part := range parts {
		if part != "" {
			some = append(some, part)
		}
	}
	return strings.Join(some, separator)
}

var tableRule = pattern.Lazy(`^[ \t|:-]*-[ \t|:-]*$`)

// opensWithProse reports whether inert Markdown can follow other words on their line.
func opensWithProse(text string) bool {
	lines := markdown.Lines(text)
	if !lines[0].IsProse() || lines[0].Nested {
		return false
	}
	return len(lines) == 1 || !tableRule().MatchString(text[lines[1].Start:lines[1].End])
}

// runOn returns inert Markdown with the gap that it needs after a lead-in.
func runOn(text string) string {
	switch {
	case text == "":
		return ""
	case opensWithProse(text):
		return " " + strings.TrimLeft(text, markdown.Spaces)
	}
	return "\n\n" + text
}
