package text

import (
	"flag"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can name another
	m.Run()
}

func saying(words string) gate.Description {
	lines := []message.Line{{{Text: words}}}
	return gate.Description{Summary: words, Title: words, What: lines, Why: words, Who: lines, Trailers: []gate.Trailer{{Name: "Ruled-by", Value: words}}}
}

func TestOrdinaryTitlesAreKeptExactly(t *testing.T) {
	for _, title := range []string{
		"R&D plan", `A \| B`, "Fix STATUS codes", "在庫の予約", `Use $HOME and \1`, "C# {#or} F#", "Mail ops@example.com", "See #12", "Spell {id} out",
	} {
		if got := (Style{}).Title(saying(title)); got != title {
			t.Errorf("title = %q, want %q", got, title)
		}
	}
}

func TestMessageAndBody(t *testing.T) {
	about := gate.Description{
		Summary: "Promote RFC-0012 to ADR-0007: Carts", Act: gate.Approve, Number: 12, Title: "Carts",
		What: []message.Line{{{Text: "Promotes "}, {Text: "RFC-0012", URL: "https://example.com/a (b)"}}},
		Why:  "Fast.\n\n```go\nopen", Who: []message.Line{{{Text: "Approved by *approver*."}}},
		CardURL: "https://example.com/card", Trailers: []gate.Trailer{{Name: "Ruled by", Value: "approver"}},
	}
	style := Style{Pattern: "docs({id}): {act} {title}", Trailers: []string{"Signed-off-by: Bot <bot@example.com>"}}
	for got, want := range map[string]string{
		style.Message(about): "docs(RFC-0012): approve Carts\n\n- Promotes RFC-0012\n- Approved by *approver*.\n\n" +
			"Discussed at https://example.com/card\n\nRuled-by: approver\nSigned-off-by: Bot <bot@example.com>\n",
		Body(about): "## What\n\n- Promotes [RFC-0012](https://example.com/a%20%28b%29)\n\n## Why\n\n> Fast.\n>\n> ```go\n> open\n\n" +
			"## Who\n\n- Approved by \\*approver\\*.\n\nDiscussed on [the card in Slack](https://example.com/card).\n\n" + upkeep + "\n",
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

// What GitHub acts on, written apart from the patterns that defuse it.
var (
	obeyed = regexp.MustCompile(`(?i)\b(close[sd]?|fix(e[sd])?|resolve[sd]?):?\s+((\w+/\w+)?#\d|gh-\d|https://)` +
		`|(^|[^\w/])@[a-z]|\[(skip ci|ci skip|no ci|skip actions|actions skip)\]|skip-checks:`)
	hiding  = regexp.MustCompile(`<!--|<details|&#\d+;`)
	trailer = regexp.MustCompile(`(?m)^[\w-]+: `)
)

func inEveryPart(lines []message.Line) gate.Comment {
	rfc := gate.ReportedRFC{Heading: lines[0], Lines: lines}
	return gate.Comment{Findings: lines, Report: []gate.ReportedRFC{rfc, rfc, rfc}, Uncounted: lines, InForce: lines, Proposed: lines}
}

func TestUsersTextStaysText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"fixes", "Closed:", "resolve", " ", " ", "\n", "\r", "\n\n", "#1", "o/r#1", "GH-1", "https://github.com/o/r/issues/1",
		"@", "@member", "@org/team", "[skip ci]", "[", "no ci", "]", "skip-checks: true", "Co-authored-by: a", "<!--", "<details>", "&#64;", "`", "(", "a",
	})
	rapid.Check(t, func(t *rapid.T) {
		about := saying("Raise " + strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), ""))
		message, body, comment := Style{}.Message(about), Body(about), strings.TrimPrefix(Comment("c", inEveryPart(about.What)), Marker("c"))
		for _, written := range []string{message, body, comment} {
			if found := obeyed.FindString(written); found != "" {
				t.Fatalf("%q is live in %q", found, written)
			}
		}
		if found := hiding.FindString(body + comment); found != "" {
			t.Fatalf("%q is live in %q", found, body+comment)
		}
		if found := trailer.FindAllString(message, -1); len(found) != 1 {
			t.Fatalf("trailers %q in %q", found, message)
		}
	})
}

func TestLongTextsFit(t *testing.T) {
	about := saying(strings.Repeat("@a<b", 20_000))
	for range 6 {
		about.What = append(about.What, about.What...)
	}
	about.Who = about.What
	for _, c := range []struct {
		text  string
		limit int
	}{{Style{}.Title(about), 256}, {Body(about), 65_536}, {Comment("c", gate.Comment{Findings: about.What}), 65_536}, {Comment("c", inEveryPart(about.What)), 65_536}} {
		if n := utf8.RuneCountInString(c.text); n > c.limit {
			t.Errorf("%d characters, where %d fit", n, c.limit)
		}
	}
}
