package richtext

import (
	"bufio"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// inlines returns a node's text, with neighbours of one style joined.
func (r *reader) inlines(parent ast.Node, style Style) []Run {
	var runs []Run
	var words strings.Builder // of the last run
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		for _, run := range r.inline(node, style) {
			if run.Text == "" {
				continue
			}
			if last := len(runs) - 1; last < 0 || runs[last].Style != run.Style || runs[last].URL != run.URL {
				runs = append(runs, run)
				words.Reset()
			}
			words.WriteString(run.Text)
			runs[len(runs)-1].Text = words.String()
		}
	}
	return runs
}

func (r *reader) inline(node ast.Node, style Style) []Run {
	var text string
	switch node := node.(type) {
	case *ast.Text:
		text = r.text(node, style)
	case *ast.String:
		text = string(node.Value)
	case *ast.RawHTML:
		if text = string(node.Segments.Value(r.source)); text == "<br>" || text == "<br/>" {
			text = "\n"
		}
	case *extast.TaskCheckBox:
		if text = "☐ "; node.IsChecked {
			text = "☑ "
		}
	case *ast.AutoLink:
		run := Link(string(node.Label(r.source)), string(node.URL(r.source)))
		run.Style = style
		return []Run{run}
	case *ast.Link:
		return r.link(r.inlines(node, style), unescape(node.Destination), unescape(node.Title))
	case *slackLink:
		return r.link([]Run{{Text: node.label, Style: style}}, node.address, "")
	case *ast.Image:
		return r.link(append([]Run{Text("Image: ")}, r.inlines(node, style)...), unescape(node.Destination), unescape(node.Title))
	case *ast.CodeSpan:
		style.Code = true
	case *extast.Strikethrough:
		style.Strike = true
	case *ast.Emphasis:
		if marks := r.marksInWord(node); marks != "" {
			return slices.Concat([]Run{{Text: marks, Style: style}}, r.inlines(node, style), []Run{{Text: marks, Style: style}})
		}
		style.Bold = style.Bold || node.Level == 2
		style.Italic = style.Italic || node.Level == 1
	}
	if node.HasChildren() {
		return r.inlines(node, style)
	}
	return []Run{{Text: text, Style: style}}
}

// marksInWord returns the marks of an emphasis that opens within a word, a sum or a
// path, as in 2*3*4 or src/*/tests/*/data. Slack shows those as typed, and without
// them the text would say something else.
func (r *reader) marksInWord(node *ast.Emphasis) string {
	before, ok := node.PreviousSibling().(*ast.Text)
	if !ok || before.SoftLineBreak() || before.HardLineBreak() || before.Segment.Len() == 0 {
		return ""
	}
	at := before.Segment.Stop
	if c := r.source[at-1]; c != '/' && !util.IsAlphaNumeric(c) {
		return ""
	}
	return strings.Repeat(string(r.source[at]), node.Level)
}

// text undoes the file's wrapping, and its escapes outside code.
func (r *reader) text(node *ast.Text, style Style) string {
	raw := node.Segment.Value(r.source)
	switch {
	case style.Code:
		return strings.ReplaceAll(string(raw), "\n", " ")
	case node.HardLineBreak(), node.SoftLineBreak() && !r.wrapped:
		return unescape(raw) + "\n"
	case node.SoftLineBreak():
		return unescape(raw) + " "
	}
	return unescape(raw)
}

// unescape resolves backslashes and entities in one pass, as only goldmark's
// HTML writer does.
func unescape(raw []byte) string {
	if !strings.ContainsAny(string(raw), `\&`) {
		return string(raw)
	}
	var out strings.Builder
	w := bufio.NewWriterSize(&out, 64)
	mdhtml.DefaultWriter.Write(w, raw)
	_ = w.Flush() // a strings.Builder never fails
	return html.UnescapeString(out.String())
}

// link says after the label where it leads, so that no label can disguise its
// target: the host, or the whole target if Slack cannot link to it. A link within
// the repository, or to the card, needs neither.
func (r *reader) link(label []Run, target, title string) []Run {
	text := Of(Prose, label...).String()
	address, within := r.place.resolve(target)
	var runs []Run
	switch host := Host(address); {
	case text == "" || text == target:
		runs = []Run{Link(target, address)}
	case target == "":
		runs = label
	case host == "":
		runs = slices.Concat(label, []Run{Text(" (" + target + ")")})
	case within || address == r.place.Card:
		runs = []Run{{Text: text, Style: label[0].Style, URL: address}}
	default:
		runs = []Run{{Text: text, Style: label[0].Style, URL: address}, Text(" (" + host + ")")}
	}
	if title != "" {
		runs = append(runs, Text(" “"+title+"”"))
	}
	return runs
}

// resolve reads a target as GitHub does, where a leading slash is the repository's root.
func (p Place) resolve(target string) (address string, within bool) {
	from, relative := p.File, target
	if strings.HasPrefix(target, "/") && !strings.HasPrefix(target, "//") {
		from, relative = p.Root, "."+target
	}
	base, err := url.Parse(from)
	if err != nil || from == "" {
		return target, false
	}
	ref, err := url.Parse(relative)
	if err != nil || ref.IsAbs() {
		return target, false
	}
	address = base.ResolveReference(ref).String()
	return address, strings.HasPrefix(address, p.Root)
}
