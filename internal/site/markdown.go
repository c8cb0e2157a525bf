package site

import (
	"bytes"
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	mdhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"

	"github.com/rfcgate/rfcgate/register"
)

// reader turns entries' Markdown into trees of harmless HTML.
type reader struct {
	markdown    goldmark.Markdown
	files       register.Files
	definitions map[string]parser.Context // of links, by file
}

func newReader(files register.Files) *reader {
	markdown := goldmark.New(
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewFootnote(extension.WithFootnoteBacklinkHTML("back"))),
		goldmark.WithRendererOptions(mdhtml.WithUnsafe())) // sanitize sees all that it writes
	return &reader{markdown, files, map[string]parser.Context{}}
}

func (r *reader) read(e *entry) {
	e.tree = r.parse(e.file, e.markdown)
	e.outline()
	for i, f := range e.Fields {
		e.Fields[i].tree = r.parse(e.file, f.markdown)
		e.text += words(e.Fields[i].tree) + "\n"
	}
}

func (r *reader) parse(file, markdown string) *html.Node {
	source := []byte(markdown)
	doc := r.markdown.Parser().Parse(text.NewReader(source), parser.WithContext(partOfFile{parser.NewContext(), r, file}))
	labelsToHeadings(doc, source)
	var out bytes.Buffer
	_ = r.markdown.Renderer().Render(&out, source, doc) // a buffer takes every write
	tree, err := sanitize(&out)
	if err != nil { // nested too deeply
		return element("div", element("pre", textNode(markdown)))
	}
	return tree
}

// partOfFile lets an entry use a link that is defined elsewhere in its file.
type partOfFile struct {
	parser.Context
	reader *reader
	file   string
}

func (p partOfFile) Reference(label string) (parser.Reference, bool) {
	if own, ok := p.Context.Reference(label); ok {
		return own, true
	}
	whole, known := p.reader.definitions[p.file]
	if !known {
		whole = parser.NewContext()
		p.reader.definitions[p.file] = whole
		if content := p.reader.files.Content[p.file]; bytes.Contains(content, []byte("]:")) {
			parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...)).
				Parse(text.NewReader(content), parser.WithContext(whole))
		}
	}
	return whole.Reference(label)
}

// sectionLabels are the words that open a section of RFC.md or ADR.md, in bold.
var sectionLabels = []string{"abstract", "alternatives", "alternatives considered", "applies to", "consequences", "context", "decision",
	"motivation", "open questions", "options", "proposal", "rationale", "resolution", "summary"}

// labelsToHeadings makes a heading of each "**Context.**" that opens a paragraph,
// unless the text has headings for its sections.
func labelsToHeadings(doc ast.Node, source []byte) {
	var labelled []ast.Node
	for block := doc.FirstChild(); block != nil; block = block.NextSibling() {
		if heading, ok := block.(*ast.Heading); ok && heading.Level <= 2 {
			return
		}
		bold, ok := block.FirstChild().(*ast.Emphasis)
		if !ok || block.Kind() != ast.KindParagraph || bold.Level != 2 {
			continue
		}
		var words []byte
		for child := bold.FirstChild(); child != nil; child = child.NextSibling() {
			part, ok := child.(*ast.Text)
			if !ok {
				words = nil
				break
			}
			words = append(words, part.Value(source)...)
		}
		label := bytes.TrimRight(words, ".:")
		if len(label) < len(words) && slices.Contains(sectionLabels, strings.ToLower(string(label))) {
			bold.RemoveChildren(bold)
			bold.AppendChild(bold, ast.NewString(label))
			labelled = append(labelled, block)
		}
	}
	for _, paragraph := range labelled {
		bold, heading := paragraph.FirstChild(), ast.NewHeading(2)
		heading.AppendChild(heading, bold.FirstChild())
		doc.InsertBefore(doc, paragraph, heading)
		if paragraph.RemoveChild(paragraph, bold); !paragraph.HasChildren() {
			doc.RemoveChild(doc, paragraph)
		}
	}
}

// titleHTML shows a title as it was typed, but for its code.
func titleHTML(title string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(title), "`")
	if len(parts)%2 == 0 {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}
