package register

import (
	"slices"

	"github.com/rfcgate/rfcgate/register/internal/options"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// Advice is what an approver should know before an RFC's ADR is copied from it.
type Advice struct {
	NeedsTitle     bool   // the marked option lost, so the RFC's title may name the loser
	InvitesWording bool   // no marked option won, so a title and a one-line decision would help
	Long           bool   // it is over 400 words, where an ADR written for it reads better
	OpenQuestions  string // Markdown
	LeftOut        string // the Markdown logged under Resolution, which the ADR does not copy
	LetteringSlip  string // a sentence on an option's letter that is repeated, skipped or missing
}

const longRFCWords = 400

// Advice returns the advice for an approval of the options with these letters.
// With none, it is what can be said before the choice.
func (r RFC) Advice(letters []string) Advice {
	source := r.draftSource()
	if r.parsed().isRecordFile() { // no ADR is copied from it
		return Advice{LetteringSlip: source.LetteringSlip()}
	}
	won := source.MarkedWon(mapSlice(letters, optionLetter))
	words := 0
	for _, p := range source.Passages() {
		words += prose.Words(p.Text)
	}
	return Advice{
		NeedsTitle:     !won && len(letters) > 0 && slices.ContainsFunc(source.Options, func(o options.Option) bool { return o.Preferred }),
		InvitesWording: !won,
		Long:           words > longRFCWords,
		OpenQuestions:  source.OpenQuestions(),
		LeftOut:        r.loggedRounds(),
		LetteringSlip:  source.LetteringSlip(),
	}
}

// loggedRounds returns the Resolution's own text, without a footer of the file's
// that stands below the last entry.
func (r RFC) loggedRounds() string {
	e := r.parsed()
	s, found := e.layout().find(0, roleResolution)
	if !found {
		return ""
	}
	if s.end = e.footerStart(s); isBlankResolution(s.body(e.text)) {
		return ""
	}
	return s.body(e.text)
}
