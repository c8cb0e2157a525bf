// Package markdown asks goldmark's block parser where the blocks of a text
// are, and answers in byte offsets. It knows nothing of RFCs or ADRs. Every
// text given to it has LF line ends.
package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// MaxDepth is how deep lists and quotes may nest.
const MaxDepth = 64

// Kind is the kind of a block or a line.
type Kind uint8

// The kinds. Container is a list or a quote; as the kind of a line it means
// that the line holds only markers, or nothing.
const (
	Container Kind = iota
	Paragraph
	Heading    // written with #
	Underlined // a paragraph that the line below makes a heading
	Rule
	Fence
	Indented
	HTML
)

// Block is a top-level block.
type Block struct {
	Kind       Kind
	Unclosed   bool // a fence or an HTML block that would swallow whatever followed
	Level      int  // of a heading
	Start, End int  // whole lines, without the last line end or blank lines
}

// Blocks returns the top-level blocks of src from an offset on. deep is the
// offset at which nesting first passes MaxDepth, or -1. A block of more than
// limit bytes may be reported as running to the end of src.
//
// It parses a window at a time and starts again at the window's last block,
// so the syntax tree stays small however long the text is.
func Blocks(src string, from, limit int) (blocks []Block, deep int) {
	const window = 128 << 10
	var buffer []byte
	for size := window; ; {
		end := LineEnd(src, min(from+size, len(src)))
		buffer = append(append(buffer[:0], src[from:end]...), '\n')
		root, deep := parse(outlineParser, buffer)
		if deep >= 0 {
			return nil, from + deep
		}
		had := len(blocks)
		if found := root.ChildCount(); had+found > cap(blocks) {
			// Allocate for the rest of the text at the blocks per byte seen so far, up to about its own size.
			blocks = slices.Grow(blocks, found+min((len(src)-end)/len(buffer)*found*9/8, len(src)/64))
		}
		for node := root.FirstChild(); node != nil; node = node.NextSibling() {
			block := describe(node, buffer)
			block.Start += from
			blocks = append(blocks, block)
		}
		found := len(blocks) - had
		switch {
		case end == len(src) || found == 1 && size > 2*limit:
			return closeBlocks(src, blocks), -1
		case found == 0:
			from = end
		case found == 1:
			blocks, size = blocks[:had], size*2
		default:
			last := len(blocks) - 1
			blocks, from, size = blocks[:last], blocks[last].Start, window
		}
	}
}

func closeBlocks(src string, blocks []Block) []Block {
	next := len(src)
	for i := len(blocks) - 1; i >= 0; i-- {
		start := blocks[i].Start
		blocks[i].End = start + len(TrimBlankEnd(src[start:next]))
		next = start
	}
	return blocks
}

func describe(node ast.Node, src []byte) Block {
	block, at := Block{}, node.Pos()
	switch node := node.(type) {
	case *ast.Paragraph, *ast.TextBlock:
		block.Kind, at = Paragraph, node.Lines().At(0).Start
	case *ast.Heading:
		block.Kind, block.Level = Heading, node.Level
		if lines := node.Lines(); lines.Len() > 0 && !afterHashes(src, lines.At(0).Start) {
			block.Kind, at = Underlined, lines.At(0).Start
		}
	case *ast.ThematicBreak:
		block.Kind = Rule
	case *ast.CodeBlock:
		block.Kind = Indented
		if node.Lines().Len() > 0 {
			at = node.Lines().At(0).Start
		}
	case *ast.FencedCodeBlock:
		block.Kind, block.Unclosed = Fence, reachesEnd(node, src)
	case *ast.HTMLBlock:
		block.Kind, block.Unclosed = HTML, htmlUnclosed(node, src)
	}
	block.Start = bytes.LastIndexByte(src[:min(max(at, 0), len(src)-1)], '\n') + 1
	return block
}

func afterHashes(src []byte, at int) bool {
	return bytes.HasSuffix(bytes.TrimRight(src[:at], " \t"), []byte("#"))
}

// reachesEnd reports whether a fence's content runs to the end of src, which
// leaves no line to close it.
func reachesEnd(node ast.Node, src []byte) bool {
	if lines := node.Lines(); lines.Len() > 0 {
		return lines.At(lines.Len()-1).Stop >= len(src)
	}
	rest := src[min(node.Pos(), len(src)):]
	return bytes.IndexByte(rest, '\n') == len(rest)-1
}

// htmlUnclosed reports whether the last block would hide a heading added after it.
func htmlUnclosed(node *ast.HTMLBlock, src []byte) bool {
	if node.NextSibling() != nil || node.HasClosure() || node.Parent().Kind() != ast.KindDocument {
		return false
	}
	root, _ := parse(outlineParser, append(bytes.Clone(src[node.Lines().At(0).Start:]), "\n# x\n"...))
	return root.ChildCount() == 1
}

// LineStart returns the start of the line that holds an offset.
func LineStart(src string, at int) int { return strings.LastIndexByte(src[:at], '\n') + 1 }

// LineEnd returns the offset of the next line end, or the length of src.
func LineEnd(src string, at int) int {
	if i := strings.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(src)
}

// Spaces are the characters that a blank line may hold.
const Spaces = " \t\u00a0"

// TrimBlankEnd drops the blank lines and the line end at the end of src.
func TrimBlankEnd(src string) string {
	end := len(strings.TrimRight(src, Spaces+"\r\n"))
	if end == 0 {
		return ""
	}
	return src[:LineEnd(src, end)]
}

// TrimBlank drops blank lines at both ends, and keeps the indentation of the
// first line that is left.
func TrimBlank(src string) string {
	src = TrimBlankEnd(src)
	return src[LineStart(src, len(src)-len(strings.TrimLeft(src, Spaces+"\n"))):]
}
