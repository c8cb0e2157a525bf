package richtext

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	mdparser "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// maxIndent is the deepest list level that still leaves room on a phone.
const maxIndent = 4

var parser = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Linkify),
	goldmark.WithParserOptions(mdparser.WithInlineParsers(util.Prioritized(slackLinkParser{}, 250))), // ahead of autolinks
).Parser()

// Place is where a text lives on the web, which its relative links start from:
// the address of the repository's root, ending in a slash, and that of its file.
// Card is the address of the message about it.
type Place struct{ Root, File, Card string }

// Markdown lays out a text whose place is not known.
func Markdown(source string) Doc { return Place{}.Markdown(source) }

// Markdown lays out a user's text. It hides nothing but an entry's id comment and
// the name of a fence's language: HTML is shown as typed, and a link says where it
// leads. Text that would be slow to parse is shown as typed too.
func (p Place) Markdown(source string) Doc {
	source = strings.ToValidUTF8(strings.ReplaceAll(source, "\r\n", "\n"), "\uFFFD")
	if !quickToParse(source) {
		return Of(Prose, Text(strings.ReplaceAll(source, `\<`, "<")))
	}
	r := reader{source: []byte(withOwnFenceLines(source)), place: p}
	r.blocks(parser.Parse(text.NewReader(r.source)), Paragraph{Indent: -1})
	return r.doc
}

// quickToParse rules out the shapes on which goldmark takes quadratic time: deep
// nesting, wide tables, and masses of brackets, emphasis marks or definitions.
func quickToParse(source string) bool {
	var brackets, marks int // in the paragraph so far
	for line := range strings.Lines(source) {
		if strings.TrimSpace(line) == "" {
			brackets, marks = 0, 0
			continue
		}
		words := strings.TrimLeft(line, " \t>-+*.)0123456789")
		opening := line[:len(line)-len(words)]
		depth := strings.Count(opening, " ") + strings.Count(opening, ">") + 4*strings.Count(opening, "\t")
		brackets += strings.Count(line, "[") + strings.Count(line, "<") - strings.Count(line, `\<`)
		marks += strings.Count(line, "*") + strings.Count(line, "_") + strings.Count(line, "~") + strings.Count(line, "`")
		if depth > 120 || strings.Count(line, "|") > 60 || brackets > 400 || marks > 3000 {
			return false
		}
	}
	return len(source) <= 256<<10 && strings.Count(source, "]:") <= 500 && strings.Count(source, fence) <= 2000
}

type reader struct {
	source  []byte
	place   Place
	doc     Doc
	wrapped bool // the paragraph being read was wrapped to a width
}

// blocks adds a node's children. in is the kind and indent of the container.
func (r *reader) blocks(parent ast.Node, in Paragraph) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		r.block(node, in)
	}
}

func (r *reader) block(node ast.Node, in Paragraph) {
	switch node := node.(type) {
	case *ast.Heading:
		r.add(in, r.inlines(node, Style{Bold: true}))
	case *ast.Paragraph, *ast.TextBlock:
		r.add(in, r.paragraph(node))
	case *ast.ThematicBreak:
		r.add(in, []Run{Text("———")})
	case *ast.LinkReferenceDefinition:
		r.add(in, []Run{Text(r.lines(node))})
	case *ast.Blockquote:
		first := len(r.doc)
		in.Kind = Quote
		r.blocks(node, in)
		copy(r.doc[first:], r.doc[first:].Quoted())
	case *ast.List:
		r.list(node, min(in.Indent+1, maxIndent))
	case *ast.FencedCodeBlock:
		code := r.lines(node)
		if node.Info != nil && !isLanguage(string(node.Info.Value(r.source))) {
			code = strings.TrimSuffix(string(node.Info.Value(r.source))+"\n"+code, "\n")
		}
		r.add(Paragraph{Kind: Code}, []Run{Text(code)})
	case *ast.CodeBlock:
		r.add(Paragraph{Kind: Code}, []Run{Text(r.lines(node))})
	case *ast.HTMLBlock:
		html := r.lines(node)
		if node.HasClosure() {
			html += "\n" + strings.TrimSpace(string(node.ClosureLine.Value(r.source)))
		}
		if !idComment().MatchString(html) || !belowTitle(node) {
			r.add(in, []Run{Text(html)})
		}
	case *extast.Table:
		r.table(node, min(in.Indent+1, maxIndent))
	}
}

var idComment = pattern.Lazy(`^<!-- id: [^<>\n]*-->$`)

// belowTitle reports whether at most a status line parts a block from an entry's heading.
func belowTitle(node ast.Node) bool {
	above := node.PreviousSibling()
	if above != nil && above.Kind() == ast.KindParagraph {
		above = above.PreviousSibling()
	}
	heading, ok := above.(*ast.Heading)
	return ok && heading.Level <= 2
}

// paragraph keeps the line ends that a person typed, and undoes an editor's
// wrapping, which shows as a long line that stops in mid-sentence.
func (r *reader) paragraph(node ast.Node) []Run {
	const narrowest, widest = 50, 200
	r.wrapped = false
	for i := range node.Lines().Len() - 1 {
		at := node.Lines().At(i)
		line := strings.TrimRight(string(at.Value(r.source)), " \n*_)`")
		if len(line) >= narrowest && len(line) <= widest && !strings.ContainsAny(line[len(line)-1:], ".!?:") {
			r.wrapped = true
		}
	}
	return r.inlines(node, Style{})
}

func (r *reader) add(p Paragraph, runs []Run) {
	p.Runs = runs
	if strings.TrimSpace(Doc{p}.String()) != "" {
		r.doc = append(r.doc, p)
	}
}

func (r *reader) lines(node ast.Node) string {
	return strings.TrimRight(string(node.Lines().Value(r.source)), "\n")
}

func (r *reader) list(list *ast.List, indent int) {
	item := Paragraph{Kind: Bullet, Indent: indent}
	if list.IsOrdered() {
		item.Kind, item.Number = Numbered, list.Start
	}
	first := len(r.doc)
	for node := list.FirstChild(); node != nil; node = node.NextSibling() {
		start := len(r.doc)
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			switch {
			case len(r.doc) == start:
				r.block(child, item)
			case len(r.doc) == start+1 && r.doc[start].Kind == item.Kind && child.Kind() == ast.KindParagraph:
				// A list item holds one paragraph in Slack, so later ones join it.
				joined := &r.doc[start]
				joined.Runs = append(append(joined.Runs, Text("\n")), r.paragraph(child)...)
			default:
				r.block(child, Paragraph{Indent: indent})
			}
		}
		item.Number++
	}
	if items := r.doc[first:]; len(items) > list.ChildCount() {
		for i, p := range items {
			if p.Kind == Numbered && p.Indent == indent {
				items[i] = p.spelled()
			}
		}
	}
}

// table gives each row a bullet, with every cell after the first under its
// column's name. Forms cannot hold Slack's tables, and phones have no room.
func (r *reader) table(table *extast.Table, indent int) {
	var names []string
	for cell := table.FirstChild().FirstChild(); cell != nil; cell = cell.NextSibling() {
		names = append(names, Of(Prose, r.inlines(cell, Style{})...).String())
	}
	r.add(Paragraph{}, []Run{Italic(strings.Join(names, " · "))})
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		cell := row.FirstChild()
		runs := r.inlines(cell, Style{Bold: true})
		for _, name := range names[1:] {
			if cell = cell.NextSibling(); cell == nil {
				break
			}
			value := r.inlines(cell, Style{})
			if len(value) > 0 && len(runs) > 0 {
				runs = append(runs, Text("\n"))
			}
			if len(value) > 0 && name != "" {
				runs = append(runs, Italic(Clip(name, 60)+": "))
			}
			runs = append(runs, value...)
		}
		if more := r.surplus(row); more != "" {
			runs = append(runs, Text("\n"+more))
		}
		r.add(Paragraph{Kind: Bullet, Indent: indent}, runs)
	}
}

// surplus returns a row's cells beyond the last column, which Markdown drops.
func (r *reader) surplus(row ast.Node) string {
	last := row.LastChild().Lines()
	if last.Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(r.source[last.At(0).Stop:], []byte("\n"))
	return strings.Trim(string(rest), "| \t")
}
