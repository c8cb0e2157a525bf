package webapi

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// spelled returns each section's kind and text, once Slack would take them all.
func spelled(t *testing.T, doc richtext.Doc) (all []string) {
	t.Helper()
	blocks := Plainer(doc.Blocks())
	encoded, _ := json.Marshal(blocks)
	parsed, _ := blockkit.Parse(encoded)
	if problems, pings := blockkit.CheckMessage(parsed), blockkit.Pings(blockkit.Text{}, parsed, nil); len(problems)+len(pings) > 0 {
		t.Errorf("refused for %q, or pings %q", problems, pings)
	}
	for _, block := range blocks {
		text := block.(*slack.SectionBlock).Text
		all = append(all, text.Type+" "+text.Text)
	}
	return all
}

func TestPlainer(t *testing.T) {
	for markdown, want := range map[string]string{
		"**Use** [Redis](https://example.com/?a&b), ~~not SQL~~ @here": "mrkdwn *Use* <https://example.com/?a&amp;b|Redis> (example.com), [struck out: not SQL] @here",
		"1. one\n2. two\n\n> said":                                     "mrkdwn 1. one\n2. two\n> said",
		"Fine.\n\n`__init__` is [here](https://example.com)":           "mrkdwn Fine.\n|plain_text `__init__` is here (https://example.com) (example.com)",
		"```\nif a:\n    b\n```":                                       "plain_text if a:\n    b",
	} {
		if got := strings.Join(spelled(t, richtext.Markdown(markdown)), "|"); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", markdown, got, want)
		}
	}
}

func TestPlainerKeepsWithinTheCaps(t *testing.T) {
	for _, text := range []string{strings.Repeat("ø", 7000), strings.Repeat("🛒ø", 3000), strings.Repeat("ø\nø_\n", 200)} {
		got := strings.Join(spelled(t, richtext.Of(richtext.Prose, richtext.Text(text))), "")
		if strings.Count(got, "ø") != strings.Count(text, "ø") {
			t.Errorf("text is lost from %.20q", text)
		}
	}
}
