package richtext

import (
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Blocks returns the document as one block, or as none if it is empty.
func (d Doc) Blocks() []slack.Block {
	var elements []slack.RichTextElement
	for len(d) > 0 {
		n := 1
		for n < len(d) && together(d[n-1], d[n]) {
			n++
		}
		if element := d[:n].element(len(elements) > 0); element != nil {
			elements = append(elements, element)
		}
		d = d[n:]
	}
	if len(elements) == 0 {
		return nil
	}
	return []slack.Block{slack.NewRichTextBlock("", elements...)}
}

// together reports whether two paragraphs belong in one of Slack's elements.
func together(a, b Paragraph) bool {
	switch a.Kind {
	case Prose, Line:
		return b.Kind == Prose || b.Kind == Line
	case Bullet:
		return b.Kind == Bullet && a.Indent == b.Indent && a.Quoted == b.Quoted
	case Numbered:
		return b.Kind == Numbered && a.Indent == b.Indent && b.Number == a.Number+1
	}
	return a.Kind == Quote && b.Kind == Quote
}

// element spells paragraphs that belong together. Slack leaves no gap between
// elements, so prose that follows one opens with a blank line.
func (d Doc) element(follows bool) slack.RichTextElement {
	first := d[0]
	if first.Kind == Bullet || (first.Kind == Numbered && first.Number == 1) {
		return d.list()
	}
	var runs []Run
	for i, p := range d {
		if p.Kind == Numbered {
			p = p.spelled()
		}
		if i > 0 && p.Kind == Line || i == 0 && follows && p.Kind == Prose {
			runs = append(runs, Text("\n"))
		} else if i > 0 {
			runs = append(runs, Text("\n\n"))
		}
		runs = append(runs, p.Runs...)
	}
	parts := elements(runs)
	switch {
	case len(parts) == 0:
		return nil
	case first.Kind == Quote:
		return &slack.RichTextQuote{Type: slack.RTEQuote, Elements: parts}
	case first.Kind == Code:
		return &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: parts, Border: first.border()}
	}
	return slack.NewRichTextSection(parts...)
}

// list is slack.RichTextList without the offset, which Slack's own types lack.
type list struct {
	Type     slack.RichTextElementType     `json:"type"`
	Style    slack.RichTextListElementType `json:"style"`
	Indent   int                           `json:"indent"`
	Border   int                           `json:"border,omitempty"`
	Elements []slack.RichTextElement       `json:"elements"`
}

func (l list) RichTextElementType() slack.RichTextElementType { return l.Type }

func (d Doc) list() slack.RichTextElement {
	l := list{Type: slack.RTEList, Style: slack.RTEListBullet, Indent: d[0].Indent, Border: d[0].border()}
	if d[0].Kind == Numbered {
		l.Style = slack.RTEListOrdered
	}
	for _, item := range d {
		if parts := elements(item.Runs); len(parts) > 0 {
			l.Elements = append(l.Elements, slack.NewRichTextSection(parts...))
		}
	}
	if len(l.Elements) == 0 {
		return nil
	}
	return l
}

// border is Slack's flag for the bar of a quotation beside a list or code.
func (p Paragraph) border() int {
	if p.Quoted {
		return 1
	}
	return 0
}

// spelled writes a numbered item's number into its text. Slack's lists always
// count from one, so it is for a list that starts later or is interrupted.
func (p Paragraph) spelled() Paragraph {
	number := strings.Repeat("\u2003", p.Indent) + strconv.Itoa(p.Number) + ". "
	return Paragraph{Kind: Line, Runs: append([]Run{Text(number)}, p.Runs...)}
}

func elements(runs []Run) []slack.RichTextSectionElement {
	var parts []slack.RichTextSectionElement
	for _, run := range runs {
		var style *slack.RichTextSectionTextStyle
		if s := run.Style; s != (Style{}) {
			style = &slack.RichTextSectionTextStyle{Bold: s.Bold, Italic: s.Italic, Strike: s.Strike, Code: s.Code}
		}
		switch {
		case run.User != "":
			parts = append(parts, slack.NewRichTextSectionUserElement(run.User, nil))
		case run.Group != "":
			parts = append(parts, slack.NewRichTextSectionUserGroupElement(run.Group))
		case run.Channel != "":
			parts = append(parts, slack.NewRichTextSectionChannelElement(run.Channel, nil))
		case run.Text == "":
		case run.URL != "":
			parts = append(parts, slack.NewRichTextSectionLinkElement(inURL.Replace(run.URL), defuse(run.Text), style))
		default:
			parts = append(parts, slack.NewRichTextSectionTextElement(defuse(run.Text), style))
		}
	}
	return parts
}

var (
	control  = pattern.Lazy(`<(!(?:channel|here|everyone|group|subteam)|@[UW])`)
	bareName = pattern.Lazy(`(^|\W)@(\w)`)
	inURL    = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", " ", "%20")
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
)

// defuse breaks Slack's mention syntax with an invisible character. Rich text
// should not need that, but Slack does not promise so.
func defuse(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return control().ReplaceAllString(text, "<\u2060$1")
}

// Mrkdwn spells the document for a notification or a context line, in at most
// limit characters. Styles are dropped; links and mentions are kept.
func (d Doc) Mrkdwn(limit int) string {
	var b strings.Builder
	for _, run := range d.Runs() {
		text := escape(run.Text)
		switch {
		case run.User != "":
			text = "<@" + escape(run.User) + ">"
		case run.Group != "":
			text = "<!subteam^" + escape(run.Group) + ">"
		case run.Channel != "":
			text = "<#" + escape(run.Channel) + ">"
		case run.URL != "":
			text = "<" + entities.Replace(inURL.Replace(run.URL)) + "|" + text + ">"
		}
		if Length(text) >= limit {
			// An escape makes at most five characters of one.
			return b.String() + escape(prefix(run.Text, (limit-1)/5)) + "…"
		}
		limit -= Length(text)
		b.WriteString(text)
	}
	return b.String()
}

// escape also breaks bare names such as @here, which some calls turn into pings.
func escape(text string) string {
	return bareName().ReplaceAllString(entities.Replace(text), "$1@\u2060$2")
}
