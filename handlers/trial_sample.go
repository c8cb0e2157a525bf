package handlers

import (
	"slices"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
)

const sampleTitle = "A trial by rfcgate doctor"

const sampleRFC = "## RFC-9999 — " + sampleTitle + `
**Status:** Open

**Proposal.** This is no proposal, and it is deleted in a moment.

**Options.**
- (a) **Ignore it.** **Recommended.**
- (b) **Delete it,** if it stays.

**Resolution.**`

const sampleMarkdown = "**Bold**, *italic*, ~~struck~~, `code` and [a link](https://example.com).\n\n" +
	"- A list\n  1. within a list\n\n> A quotation\n\n```\ncode\n```"

func sampleSubject() screen.Subject {
	return screen.Subject{Register: trialRegister, Origin: "rfcgate doctor", Card: gate.Card{
		Key: trialRegister, Number: 9999, Title: sampleTitle, Text: sampleRFC, State: gate.CardOpen,
		Acts:     []gate.Kind{gate.Approve, gate.Withdraw, gate.Revise, gate.Settle, gate.Hold, gate.Object, gate.Park},
		OneClick: true, Choice: gate.Args{Options: []string{"a"}},
		Confirms: []gate.CardConfirm{{Line: message.Line{{Text: "A sample change."}}, Diff: message.Diff{Before: "Old words.", After: "New words."}}},
	}}
}

// sampleCard is drawn as any card is, and has every kind of block and element but
// a group's mention, which would notify its members.
func sampleCard(self webapi.Self, channel string, updated bool) screen.Message {
	subject := sampleSubject()
	subject.Status = []message.Line{{{Text: "A sample. Its buttons record nothing."}}}
	if updated {
		subject.Status = append(subject.Status, message.Line{{Text: "It has been updated."}})
	}
	card := screen.Card(subject)
	mentions := richtext.Of(richtext.Prose, richtext.Run{User: self.UserID}, richtext.Text(" in "), richtext.Run{Channel: channel})
	card.Blocks = slices.Concat(card.Blocks, mentions.Blocks(), richtext.Markdown(sampleMarkdown).Blocks())
	return card
}

// sampleReply has the plainer blocks of an answer, and the fields of two forms:
// only a person's click can open a form, but a message may hold its fields.
func sampleReply() screen.Message {
	reply := screen.Say("A sample reply. Its fields record nothing.")
	reply.Blocks = append(reply.Blocks, webapi.Plainer(richtext.Markdown(sampleMarkdown).Blocks())...)
	for _, kind := range []gate.Kind{gate.Settle, gate.Park} {
		form := screen.Form{Ticket: screen.Ticket{Kind: kind}, Subject: sampleSubject()}
		reply.Blocks = append(reply.Blocks, form.View().Blocks.BlockSet...)
	}
	return reply
}
