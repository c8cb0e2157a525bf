package options

import (
	"fmt"
	"slices"

	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// slip describes the first fault in the lettering, or returns "". heads are
// the marks that were taken to open options.
func (s section) slip(heads []mark) string {
	next := byte('a' + len(heads))
	// Closing remarks name the letters again, and wrapping may bring one to the start of a line.
	remarks := false
	for _, m := range s.marks {
		switch {
		case slices.ContainsFunc(heads, func(h mark) bool { return h.token == m.token }):
		case m.letter < next && m.place < opensItem && s.isSubject(m.token):
		case m.place < opensSentence:
			remarks = remarks || len(heads) > 0 && m.Start > heads[len(heads)-1].Start && m.block != heads[len(heads)-1].block || m.place == midSentence
		case m.letter > next && (m.letter-next < 3 || m.place >= opensLine && m.letter != 'i'):
			return fmt.Sprintf("The options have (%c) but no (%c), so (%[1]c) cannot be chosen.", m.letter, next)
		case m.letter == next:
			return fmt.Sprintf("Option (%c) is out of order, so it cannot be chosen.", m.letter)
		case m.letter < next && (m.place == opensItem || !remarks):
			return fmt.Sprintf("Two options have the letter (%c), so only one of them can be chosen.", m.letter)
		}
	}
	slip := ""
	prose.Walk(s.blocks, func(list prose.Block) {
		lettered := func(item prose.Block) bool {
			return slices.ContainsFunc(heads, func(h mark) bool { return h.place == opensItem && h.outer == item.Start })
		}
		if list.Kind == prose.List && slices.ContainsFunc(list.Children, lettered) &&
			slices.ContainsFunc(list.Children, func(item prose.Block) bool { return !lettered(item) }) {
			slip = "An item in the list of options has no letter, so it cannot be chosen."
		}
	})
	return slip
}
