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
	return compose(said, changes(refusal.Diff).Start(4000), markdown(refusal.Quote, 500).Quoted())
}

// Notice is a message other than a card. cardURL may be empty.
func Notice(notice gate.Notice, cardURL string) Message {
	said := lines(notice.Lines...).Start(maxMessage - 1500)
	if cardURL != "" {
		said = append(said, richtext.Of(richtext.Line, richtext.Link("Open the card", cardURL))...)
	}
	room := maxMessage - said.Weight()
	diff := changes(notice.Diff).Start(min(room, 4000) * 2 / 3)
	return compose(said, diff, markdown(notice.Quote, room-diff.Weight()).Quoted())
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
	doc = slices.Concat(heading(title), doc)
	if doc[1].Kind == richtext.Prose {
		doc[1].Kind = richtext.Line
	}
	return doc
}

// markdown lays out the start of a text, and parses little more than that.
func markdown(source string, limit int) richtext.Doc {
	if source == "" || limit <= 0 {
		return nil
	}
	return richtext.Markdown(source[:min(len(source), 16*limit)]).Start(limit)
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
