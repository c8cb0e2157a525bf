package richtext

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	mdparser "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// SourceBlock is a stretch of Markdown as it is written: lines of code, or else
// one paragraph with its wrapping undone, or one line of anything else.
type SourceBlock struct {
	Text string
	Code bool
}

var blockParser = mdparser.NewParser(mdparser.WithBlockParsers(mdparser.DefaultBlockParsers()...))

// SourceBlocks divides a text for comparison. It drops only whitespace outside
// code, and the marks of a quotation or a list that repeat on later lines.
func SourceBlocks(source string) []SourceBlock {
	source = strings.ToValidUTF8(strings.ReplaceAll(source, "\r\n", "\n"), "\uFFFD")
	if !quickToParse(source) {
		return []SourceBlock{{Text: source, Code: true}}
	}
	var blocks []SourceBlock
	done := 0
	others := func(end int) {
		for line := range strings.Lines(source[min(done, end):end]) {
			blocks = append(blocks, SourceBlock{Text: line})
		}
	}
	_ = ast.Walk(blockParser.Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		code := node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock
		if !entering || !code && node.Kind() != ast.KindParagraph && node.Kind() != ast.KindTextBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		at := node.Lines().Sliced(0, node.Lines().Len())
		lines := make([]string, len(at))
		for i, line := range at {
			if lines[i] = strings.TrimSuffix(source[line.Start:line.Stop], "\n"); !code {
				lines[i] = strings.TrimSpace(lines[i])
			}
		}
		start := max(done, strings.LastIndexByte(source[:at[0].Start], '\n')+1)
		others(start)
		opening, joint := source[start:at[0].Start], " "
		if code {
			joint = "\n"
		}
		if strings.TrimSpace(opening) == "" {
			opening = ""
		}
		blocks = append(blocks, SourceBlock{opening + strings.Join(lines, joint), code})
		done = at[len(at)-1].Stop
		return ast.WalkSkipChildren, nil
	})
	others(len(source))
	return blocks
}
