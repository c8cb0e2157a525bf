package screen

import (
	"slices"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// covered lays out all that a confirmation covers, in parts that each get a share
// of the room.
func (s Subject) covered(c gate.CardConfirm) []richtext.Doc {
	var facts, warnings richtext.Doc
	for _, fact := range c.Facts {
		facts = append(facts, richtext.Of(richtext.Bullet, richtext.Text(fact))...)
	}
	for _, words := range c.Warnings {
		warnings = append(warnings, warning(words)...)
	}
	return []richtext.Doc{
		richtext.Of(richtext.Prose, runs(c.Line)...), s.markdown(c.Quote).Quoted(), facts, warnings,
		titled("Changed in the files", changes(c.Diff)), titled("Changed since the last ruling", changes(c.SinceRuled)),
	}
}

func warning(words string) richtext.Doc {
	return richtext.Of(richtext.Line, richtext.Text("⚠️ "+words))
}

// confirmBlocks draws the nth change that waits for a confirmation.
func (s Subject) confirmBlocks(n string, c gate.CardConfirm, limit int) []slack.Block {
	var cut cutter
	shown := cut.share(s.covered(c), limit)
	question := c.Line.String()
	if cut.cut {
		question = "The card shows only part of it; Read in full has the rest. " + question
	}
	return slices.Concat([]slack.Block{slack.NewDividerBlock()}, shown.Blocks(), cut.notice(s.address().blockID("cut"+n)),
		[]slack.Block{confirmButtons(Address{s.Register, c.Ref}, n, question)})
}

func confirmButtons(at Address, n, question string) slack.Block {
	buttons := []slack.BlockElement{button(string(gate.Confirm), "", "Confirm").WithStyle(slack.StylePrimary).
		WithConfirm(confirmation("Confirm this change?", question, "Confirm"))}
	if at.Ref.Where != 0 {
		buttons = append(buttons, button(ActionRequestChanges, "", "Request changes"))
	}
	return slack.NewActionBlock(at.blockID("confirm"+n), buttons...)
}
