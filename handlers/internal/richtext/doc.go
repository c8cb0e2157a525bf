// Package richtext turns Markdown into Slack's rich text. Slack does not parse
// the words in rich text, so nothing that a user wrote can ping anyone. The
// package knows nothing of RFCs.
package richtext

import (
	"net/url"
	"strings"
)

// Doc is text laid out as paragraphs.
type Doc []Paragraph

// Kind says how a paragraph is set.
type Kind int

// The kinds of paragraph.
const (
	Prose Kind = iota
	Line       // prose that follows the paragraph above without a gap
	Bullet
	Numbered
	Quote
	Code
)

// Paragraph is one paragraph, list item or block of code.
type Paragraph struct {
	Kind   Kind
	Indent int  // of a list item
	Number int  // of a Numbered item
	Quoted bool // a list item or code stands within a quotation
	Runs   []Run
}

// Style is how a run is set.
type Style struct{ Bold, Italic, Strike, Code bool }

// Run is text in one style. At most one of URL, User, Group and Channel is set.
type Run struct {
	Text    string
	Style   Style
	URL     string
	User    string // the id of a person to mention
	Group   string // the id of a user group to mention
	Channel string // the id of a channel to name
}

// Text is a run with no style.
func Text(text string) Run { return Run{Text: text} }

// Bold is a run in bold.
func Bold(text string) Run { return Run{Text: text, Style: Style{Bold: true}} }

// Italic is a run in italics.
func Italic(text string) Run { return Run{Text: text, Style: Style{Italic: true}} }

// Link is a run that leads to target, or mere text if that is no web address.
func Link(text, target string) Run {
	if Host(target) == "" {
		return Text(text)
	}
	return Run{Text: text, URL: target}
}

// Host returns the host of a web address that is fit to link to, or "".
func Host(target string) string {
	u, err := url.Parse(target)
	if err != nil || len(target) > 2000 || (u.Scheme != "http" && u.Scheme != "https") {
		return ""
	}
	return u.Hostname()
}

// Of is a document of one paragraph.
func Of(kind Kind, runs ...Run) Doc { return Doc{{Kind: kind, Runs: runs}} }

// Quoted sets the document as a quotation.
func (d Doc) Quoted() Doc {
	quoted := make(Doc, len(d))
	for i, p := range d {
		if p.Kind == Prose || p.Kind == Line {
			p.Kind = Quote
		}
		p.Quoted = true
		quoted[i] = p
	}
	return quoted
}

// Runs returns the whole document as the runs of one paragraph.
func (d Doc) Runs() []Run {
	var runs []Run
	for i, p := range d {
		if i > 0 {
			runs = append(runs, Text(" "))
		}
		runs = append(runs, p.Runs...)
	}
	return runs
}

// String returns the words alone, a paragraph to a line.
func (d Doc) String() string {
	var b strings.Builder
	for i, p := range d {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, run := range p.Runs {
			b.WriteString(run.Text)
		}
	}
	return b.String()
}
