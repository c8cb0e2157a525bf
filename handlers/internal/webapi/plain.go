package webapi

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
)

// Slack's caps on a message.
const maxSection, maxBlocks = 3000, 50

// Plainer returns the blocks with sections in place of rich text, which every
// way into Slack takes. No text is lost. A line goes as mrkdwn, for its links and
// mentions, unless mrkdwn could take some of its own characters for formatting.
func Plainer(blocks []slack.Block) []slack.Block {
	if all := plainer(blocks, true); len(all) <= maxBlocks {
		return all
	}
	return plainer(blocks, false) // each change between the two kinds took a block
}

func plainer(blocks []slack.Block, mayFormat bool) (all []slack.Block) {
	for _, block := range blocks {
		if block.BlockType() != slack.MBTRichText {
			all = append(all, block)
			continue
		}
		var root node
		encoded, _ := json.Marshal(block) // our own blocks, so neither step can fail
		_ = json.Unmarshal(encoded, &root)
		var last *slack.TextBlockObject
		for _, l := range root.lines() {
			kind, text := slack.PlainTextType, l.plain
			if mayFormat && !l.literal && richtext.Length(l.mrkdwn) <= maxSection {
				kind, text = slack.MarkdownType, l.mrkdwn
			}
			if last != nil && (last.Type == kind || text == "") && richtext.Length(last.Text+text) < maxSection {
				last.Text += "\n" + text
				continue
			}
			for rest := []rune(text); len(rest) > 0; {
				n := min(len(rest), maxSection)
				if richtext.Length(string(rest[:n])) > maxSection { // some characters count twice
					n = maxSection / 2
				}
				last, rest = slack.NewTextBlockObject(kind, string(rest[:n]), false, kind == slack.MarkdownType), rest[n:]
				all = append(all, slack.NewSectionBlock(last, nil, nil))
			}
		}
	}
	return all
}

// node is any part of a rich_text block, as JSON has it.
type node struct {
	Type     string          `json:"type"`
	Elements []node          `json:"elements"`
	Text     string          `json:"text"`
	URL      string          `json:"url"`
	User     string          `json:"user_id"`
	Group    string          `json:"usergroup_id"`
	Channel  string          `json:"channel_id"`
	Indent   int             `json:"indent"`
	Style    json.RawMessage `json:"style"` // a list's is a word, and a text's an object
}

// line is one line, spelled both ways.
type line struct {
	mrkdwn, plain string
	literal       bool // it has characters that mrkdwn would read
}

func (n node) lines() (all []line) {
	for _, element := range n.Elements {
		switch slack.RichTextElementType(element.Type) {
		case slack.RTEList:
			for i, item := range element.Elements {
				marker := "• "
				if string(element.Style) == `"ordered"` {
					marker = fmt.Sprintf("%d. ", i+1)
				}
				all = append(all, item.spell(strings.Repeat("\u2003", element.Indent)+marker, "")...)
			}
		case slack.RTEQuote:
			all = append(all, element.spell("> ", "> ")...)
		default:
			all = append(all, element.spell("", "")...)
		}
	}
	return all
}

// spell returns a paragraph's lines. The first opens with first, and the others with later.
func (n node) spell(first, later string) []line {
	all := []line{{mrkdwn: first, plain: first}}
	for _, run := range n.Elements {
		for i, text := range strings.Split(run.Text, "\n") {
			if i > 0 {
				all = append(all, line{mrkdwn: later, plain: later})
			}
			l := &all[len(all)-1]
			mrkdwn, plain := run.styled(text)
			l.mrkdwn, l.plain = l.mrkdwn+mrkdwn, l.plain+plain
			l.literal = l.literal || n.Type == string(slack.RTEPreformatted) || strings.ContainsAny(text, "*_~`<>&")
		}
	}
	return all
}

func (n node) styled(text string) (mrkdwn, plain string) {
	words := strings.TrimSpace(text)
	switch {
	case n.User != "":
		return "<@" + n.User + ">", "@" + n.User
	case n.Group != "":
		return "<!subteam^" + n.Group + ">", "@" + n.Group
	case n.Channel != "":
		return "<#" + n.Channel + ">", "#" + n.Channel
	case words == "":
		return text, text
	}
	var style slack.RichTextSectionTextStyle
	_ = json.Unmarshal(n.Style, &style) // without one, it stays empty
	mrkdwn, plain = words, words
	if n.URL != "" {
		mrkdwn, plain = "<"+strings.ReplaceAll(n.URL, "&", "&amp;")+"|"+words+">", words+" ("+n.URL+")"
	}
	if style.Code {
		mrkdwn, plain = "`"+mrkdwn+"`", "`"+plain+"`"
	}
	if style.Bold {
		mrkdwn, plain = "*"+mrkdwn+"*", "*"+plain+"*"
	}
	if style.Strike { // in words, since mrkdwn strikes nothing out in the middle of a word
		mrkdwn, plain = "[struck out: "+mrkdwn+"]", "[struck out: "+plain+"]"
	}
	before, after, _ := strings.Cut(text, words)
	return before + mrkdwn + after, before + plain + after
}
