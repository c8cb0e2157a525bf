// Package screen draws what people see in Slack: cards, notices, forms and
// lists, each within Slack's caps. It reads back what its buttons and forms
// carry. It makes no call and holds no rule.
package screen

import (
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/handlers/internal/worddiff"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Slack's caps, in characters.
const (
	maxHeader  = 150
	maxLabel   = 75
	maxConfirm = 300
	maxInput   = 3000
	maxTitle   = 24
	maxMenu    = 5 // options
)

// maxMessage is the weight that all of a message's blocks may have. Slack
// documents no such cap, but has been seen to refuse 11,300 characters.
const maxMessage = 9000

// Message is what to post. Text stands in for the blocks in notifications.
type Message struct {
	Text   string        `json:"text"`
	Blocks []slack.Block `json:"blocks"`
}

// Say is a message of plain words.
func Say(words string) Message { return compose(prose(words)) }

// Recorded says that an act was recorded, and in which channel its card is.
func Recorded(channel string) Message {
	return compose(richtext.Of(richtext.Prose,
		richtext.Text("Recorded. Its card in "), richtext.Run{Channel: channel}, richtext.Text(" will show it in a moment.")))
}

// FieldError fits words to stand beside a form's field.
func FieldError(words string) string { return richtext.Clip(strings.TrimSpace(words), 1000) }

// Refusal tells a person why their act changed nothing.
func Refusal(refusal *gate.Refusal) Message {
	said := prose(refusal.Reason).Start(2000)
	return compose(said, fit(changes(refusal.Diff), 4000, restOnCard), fit(richtext.Markdown(refusal.Quote).Quoted(), 1000, restOnCard))
}

// Notice is a message other than a card. cardURL may be empty.
func Notice(in reconcile.RegisterID, notice gate.Notice, cardURL string) Message {
	said := lines(notice.Lines...).Start(maxMessage - 2500)
	if cardURL != "" {
		said = append(said, richtext.Of(richtext.Line, richtext.Link("Open the card", cardURL))...)
	}
	room := maxMessage - said.Weight()
	diff, quote := changes(notice.Diff), richtext.Markdown(notice.Quote).Quoted()
	if notice.Confirm.Key == "" {
		diff = fit(diff, min(room*2/3, 4000), restOnGitHub)
		return compose(said, diff, fit(quote, room-diff.Weight(), "It is too long for one message."))
	}
	var cut cutter
	at := Address{in, notice.Confirm}
	m := compose(said, cut.share([]richtext.Doc{diff, quote}, room*2/3))
	m.Blocks = append(append(m.Blocks, cut.notice(at.blockID("cut"))...), confirmButtons(at, "", said.String()))
	return m
}

func compose(said richtext.Doc, more ...richtext.Doc) Message {
	return Message{Text: said.Mrkdwn(3000), Blocks: blocks(append([]richtext.Doc{said}, more...)...)}
}

func blocks(docs ...richtext.Doc) []slack.Block {
	var all []slack.Block
	for _, doc := range docs {
		all = append(all, doc.Blocks()...)
	}
	return all
}

func prose(words string) richtext.Doc { return richtext.Of(richtext.Prose, richtext.Text(words)) }

// titleRuns sets what a title has between backticks as code. Nothing else in a
// title is taken for Markdown.
func titleRuns(title richtext.Run) []richtext.Run {
	pieces := strings.Split(title.Text, "`")
	if len(pieces)%2 == 0 || strings.Contains(title.Text, "``") {
		return []richtext.Run{title}
	}
	all := make([]richtext.Run, len(pieces))
	for i, piece := range pieces {
		all[i] = richtext.Run{Text: piece, Style: title.Style}
		all[i].Style.Code = i%2 == 1
	}
	return all
}

func heading(title string) richtext.Doc {
	return richtext.Of(richtext.Prose, titleRuns(richtext.Bold(title))...)
}

// titled puts a bold line above a document, unless that is empty.
func titled(title string, doc richtext.Doc) richtext.Doc {
	if len(doc) == 0 {
		return nil
	}
	return below(heading(title), doc)
}

// below sets a document under a label, without a gap.
func below(label, doc richtext.Doc) richtext.Doc {
	doc = slices.Concat(label, doc)
	if n := len(label); n > 0 && len(doc) > n && doc[n].Kind == richtext.Prose {
		doc[n].Kind = richtext.Line
	}
	return doc
}

// excerpt is the start of a text as one line, for a list.
func excerpt(source string, limit int) []richtext.Run {
	return richtext.Markdown(source).Start(limit).Runs()
}

func runs(line message.Line) []richtext.Run {
	all := make([]richtext.Run, len(line))
	for i, span := range line {
		all[i] = richtext.Link(span.Text, span.URL)
		all[i].User = string(span.User)
	}
	return all
}

func lines(all ...message.Line) richtext.Doc {
	var doc richtext.Doc
	for _, line := range all {
		if len(line) > 0 {
			doc = append(doc, richtext.Of(richtext.Line, runs(line)...)...)
		}
	}
	return doc
}

func changes(diff message.Diff) richtext.Doc { return worddiff.Show(diff.Before, diff.After) }

// plain is text that Slack shows as it stands, shortened to limit.
func plain(text string, limit int) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, richtext.Clip(text, limit), false, false)
}

func header(text string) slack.Block { return slack.NewHeaderBlock(plain(text, maxHeader)) }

// aside is a line in small print.
func aside(runs ...richtext.Run) slack.Block {
	text := richtext.Of(richtext.Prose, runs...).Mrkdwn(700)
	return slack.NewContextBlock("", slack.NewTextBlockObject(slack.MarkdownType, text, false, true))
}

func button(action, value, label string) *slack.ButtonBlockElement {
	return slack.NewButtonBlockElement(action, value, plain(label, maxLabel))
}

func option(value, label string) *slack.OptionBlockObject {
	return slack.NewOptionBlockObject(value, plain(label, maxLabel), nil)
}

func modal(title string, blocks []slack.Block) slack.ModalViewRequest {
	return slack.ModalViewRequest{
		Type:   slack.VTModal,
		Title:  plain(title, maxTitle),
		Close:  plain("Close", maxTitle),
		Blocks: slack.Blocks{BlockSet: blocks},
	}
}
