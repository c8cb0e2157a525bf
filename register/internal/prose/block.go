package prose

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// Kind is what a block is.
type Kind int

// The kinds of block.
const (
	Paragraph Kind = iota
	List
	Item
	Heading
	Code
	Verbatim // a table, a quotation or HTML
	Rule
)

// Block is a piece of a text's structure.
type Block struct {
	Span
	Kind     Kind
	Children []Block
}

var (
	blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	tableRule   = pattern.Lazy(`(?m)^[ \t]*\|?[ :]*-+[ :]*\|[-| :]*$`)
)

// Blocks returns the structure of a text with LF line ends.
func Blocks(s string) []Block {
	// Text cut from the middle of a line can nest deeper than its file did.
	if _, deep := markdown.Blocks(s, 0, len(s)); deep >= 0 {
		return []Block{{Span: Span{0, len(s)}, Kind: Verbatim}}
	}
	return children(blockParser.Parse(text.NewReader([]byte(s))), s, Span{0, len(s)})
}

func children(parent ast.Node, s string, within Span) []Block {
	var blocks []Block
	from := within.Start
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		b := Block{Span: Span{min(max(from, startOf(n)), within.End), within.End}}
		if next := n.NextSibling(); next != nil {
			b.End = min(max(b.Start, startOf(next)), within.End)
		}
		b.End = b.Start + len(strings.TrimRight(b.Of(s), " \t\n"))
		from = b.End
		switch n.Kind() {
		case ast.KindParagraph, ast.KindTextBlock:
			if strings.Contains(b.Of(s), "|") && tableRule().MatchString(b.Of(s)) {
				b.Kind = Verbatim
			}
		case ast.KindList:
			b.Kind, b.Children = List, children(n, s, b.Span)
		case ast.KindListItem:
			b.Kind, b.Children = Item, children(n, s, b.Span)
		case ast.KindHeading:
			b.Kind = Heading
		case ast.KindFencedCodeBlock, ast.KindCodeBlock:
			b.Kind = Code
		case ast.KindThematicBreak:
			b.Kind = Rule
		default:
			b.Kind = Verbatim
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func startOf(n ast.Node) int {
	switch n.Kind() {
	case ast.KindParagraph, ast.KindTextBlock:
		if n.Lines().Len() > 0 {
			return n.Lines().At(0).Start
		}
	case ast.KindHeading:
		if n.Lines().Len() > 0 { // an underlined heading's position is its underline
			return min(n.Pos(), n.Lines().At(0).Start)
		}
	}
	return n.Pos()
}

// Mask returns a text of the same length in which all that is not the author's
// own prose is Hidden: code, tables, quotations, comments and addresses.
func Mask(s string, blocks []Block) string {
	b := []byte(s)
	Walk(blocks, func(block Block) {
		switch block.Kind {
		case Paragraph, Heading:
			maskInline(b[block.Start:block.End])
		case Code, Verbatim:
			hide(b[block.Start:block.End])
		}
	})
	return string(b)
}

// Walk visits blocks in the order of the text, parents first.
func Walk(blocks []Block, visit func(Block)) {
	for _, b := range blocks {
		visit(b)
		Walk(b.Children, visit)
	}
}

// Column counts the bytes between the start of a line and at.
func Column(s string, at int) int { return at - strings.LastIndexByte(s[:at], '\n') - 1 }

// Dedent takes up to n spaces from the start of each line but the first.
func Dedent(s string, n int) string {
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines); i++ {
		spaces := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
		lines[i] = lines[i][min(n, spaces):]
	}
	return strings.Join(lines, "\n")
}
