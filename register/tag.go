package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// harmlessTag matches autolinks, and a line break: neither can hide anything.
var harmlessTag = pattern.Lazy(`^<([A-Za-z][A-Za-z0-9+.-]{1,31}:[^\s<>\\` + "`" + `]*|[\w.+-]+@[\w.-]+|br ?/?)>`)

// tagOffsets returns where HTML could open in one paragraph, outside code,
// whether it is escaped already or not.
func tagOffsets(paragraph string) []int {
	if !strings.Contains(paragraph, "<") {
		return nil
	}
	var offsets []int
	code := markdown.CodeSpans(paragraph)
	for at := 0; at+1 < len(paragraph); at++ {
		if len(code) > 0 && at == code[0][0] {
			at, code = code[0][1]-1, code[1:]
			continue
		}
		next := paragraph[at+1]
		opens := 'a' <= next|0x20 && next|0x20 <= 'z' || next == '/' || next == '!' || next == '?'
		if paragraph[at] == '<' && opens && !harmlessTag().MatchString(paragraph[at:]) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}
