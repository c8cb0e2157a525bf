package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// quoted returns Markdown as a quotation, in which nothing can open a section.
func quoted(text string) string {
	if text == "" {
		return ""
	}
	marker := ">"
	if strings.Contains("\n"+text, "\n\t") {
		marker = "  >" // four columns with its space, so that a tab indents as far as it did
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = marker + enclose(" ", line, "")
	}
	return strings.Join(lines, "\n")
}

// embedded returns an RFC's Markdown to stand within one part of an ADR: as it
// is, up to the first block that would read as a section of the ADR's own, and
// quoted from there on.
func embedded(text string) string {
	lines := markdown.Lines(text)
	blocks, _ := markdown.Blocks(text, 0, maxEntrySize)
	i := 0
	for _, b := range blocks {
		opens := b.Level > 0 || b.Kind == markdown.Rule || b.Unclosed
		for ; i < len(lines) && lines[i].Start <= b.End; i++ {
			_, section := sectionOpenedBy(text, lines, i)
			opens = opens || section
		}
		if opens {
			return joinSome("\n\n", markdown.TrimBlankEnd(text[:b.Start]), quoted(text[b.Start:]))
		}
	}
	return text
}
