package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// titleHazards returns the offsets in a title that a heading would read as markup:
// an HTML tag, closing hashes, or an anchor.
func titleHazards(title string) []int {
	hazards := tagOffsets(title)
	if bare := strings.TrimRight(title, "#"); bare != title {
		if before := strings.TrimRight(bare, `\`); before == "" || strings.TrimRight(before, markdown.Spaces) != before {
			hazards = append(hazards, len(bare))
		}
	} else if strings.HasSuffix(title, "}") {
		if m := headingAnchor().FindStringIndex(title); m != nil {
			hazards = append(hazards, m[0])
		}
	}
	return hazards
}

// escapeTitle writes a one-line title so that unescapeTitle gives it back
// exactly. Backslashes before a hazard are doubled to keep that so.
func escapeTitle(title string) string {
	var splices []splice
	for _, at := range titleHazards(title) {
		splices = append(splices, insertAt(at, strings.Repeat(`\`, markdown.Backslashes(title, at)+1)))
	}
	return spliceText(title, splices...)
}

func unescapeTitle(title string) string {
	if !strings.Contains(title, `\`) {
		return title
	}
	var splices []splice
	for _, at := range titleHazards(title) {
		if n := markdown.Backslashes(title, at); n%2 == 1 {
			splices = append(splices, splice{span{at - n/2 - 1, at}, ""})
		}
	}
	return spliceText(title, splices...)
}
