package richtext

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// sketch spells a document with its kinds and styles, a paragraph to a line.
func sketch(d Doc) string {
	var lines []string
	for _, p := range d {
		line := map[Kind]string{Bullet: "• ", Numbered: fmt.Sprint(p.Number, "# "), Quote: "> ", Code: "code: "}[p.Kind]
		if p.Kind == Bullet || p.Kind == Numbered {
			line = strings.Repeat("  ", p.Indent) + line
		}
		for _, run := range p.Runs {
			tag := map[Style]string{{Bold: true}: "b", {Italic: true}: "i", {Strike: true}: "s", {Code: true}: "c"}[run.Style] + run.URL
			if tag != "" {
				run.Text = tag + "{" + run.Text + "}"
			}
			line += run.Text
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestMarkdown(t *testing.T) {
	const long = "A line that is long enough for an editor to have cut and"
	for source, want := range map[string]string{
		"a *b* **c** ~~d~~ `e*`":                  "a i{b} b{c} s{d} c{e*}",
		"typed\r\nline":                           "typed\nline",
		long + "\nwrapped.\nMore.":                long + " wrapped. More.",
		long + ".\nTyped.":                        long + ".\nTyped.",
		"### Head":                                "b{Head}",
		`\## R&amp;D \<!-- $HOME \1`:              `## R&D <!-- $HOME \1`,
		"- a\n  - b\n- [x] c":                     "• a\n  • b\n• ☑ c",
		"1. a\n2. b":                              "1# a\n2# b",
		"> q":                                     "> q",
		"```\n*x*\n\ny\n":                         "code: *x*\n\ny",
		"[bank.example](https://evil.example/x)":  "https://evil.example/x{bank.example} (evil.example)",
		"[a](javascript:alert(1)) [b](../ADR.md)": "a (javascript:alert(1)) b (../ADR.md)",
		"see https://example.com/a":               "see https://example.com/a{https://example.com/a}",
		"## T\nOpen\n<!-- id: rfc-1 -->\n\n<!-- id: words -->": "b{T}\nOpen\n<!-- id: words -->",
		"[1]: never 'log it'":             "[1]: never 'log it'",
		"[a](https://x.example 'only b')": "https://x.example{a} (x.example) “only b”",
		"| a |\n|-|\n| b | c |":           "i{a}\n• b{b}\nc",
		"- ```\n  a\n  ```\n\n  b":        "code: a\nb",
		strings.Repeat(`L\<S> `, 500):     strings.TrimSpace(strings.Repeat("L<S> ", 500)),

		// As in Slack.
		"2*3*4 and 2**8 to 2**16":                                   "2*3*4 and 2**8 to 2**16",
		"src/*/a/*/b, pkg/__init__.py":                              "src/*/a/*/b, pkg/__init__.py",
		"a\n*b* (*c*) **d***e*":                                     "a\ni{b} (i{c}) b{d}i{e}",
		`<https://x.example/p|the plan>, \<https://x.example|this>`: "https://x.example/p{the plan} (x.example), https://x.example{this} (x.example)",
		"`<https://x.example|a>`":                                   "c{<https://x.example|a>}",
		"```x := 1```":                                              "code: x := 1",
		"a ```b``` c":                                               "a c{b} c",
		"```x := 1\n  y := 2```\nafter":                             "code: x := 1\n  y := 2\nafter",
		"```make\ntest\n```":                                        "code: make\ntest",
		"```\na\nb``` after":                                        "code: a\nb\nafter",
		"Run: ```a\nb``` or ```e\nd```":                             "Run:\ncode: a\nb\nor\ncode: e\nd",
		"```a\nb```\n\nafter\n```\n\n**Options.**":                  "code: a\nb\nafter\nb{Options.}",
		"```md\nend with ```\n```":                                  "code: end with ```",
		"````\n```a\nb```\n````":                                    "code: ```a\nb```",
		"```go\na\n```\n\n```\nb\n```":                              "code: a\ncode: b",
		"| Way | Cost |\n|-|-|\n| Redis | low |":                    "i{Way · Cost}\n• b{Redis}\ni{Cost: }low",
	} {
		if got := sketch(Markdown(source)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestRelativeLinksLeadWhereTheyDoOnGitHub(t *testing.T) {
	const root = "https://git.example/o/r/blob/main/"
	for target, want := range map[string]string{
		"docs/design.md":          root + "rfc/docs/design.md{a}",
		"../design.md#why":        root + "design.md#why{a}",
		"/design.md":              root + "design.md{a}",
		"#rfc-0002":               root + "rfc/RFC.md#rfc-0002{a}",
		"//evil.example/x":        "https://evil.example/x{a} (evil.example)",
		"https://chat.example/p1": "https://chat.example/p1{a}",
		"mailto:a@b.c":            "a (mailto:a@b.c)",
	} {
		if got := sketch(Place{root, root + "rfc/RFC.md", "https://chat.example/p1"}.Markdown("[a](" + target + ")")); got != want {
			t.Errorf("%s: %s", target, got)
		}
	}
}

func TestSlacksLinksAreRespelledOutsideCode(t *testing.T) {
	const code = " `<https://x.example|a>`\n\n```\n<https://x.example|b>\n```"
	if got := WithMarkdownLinks("See <https://x.example/a_(b)|the [plan]>" + code); got != `See [the \[plan\]](https://x.example/a_%28b%29)`+code {
		t.Error(got)
	}
}

func TestAListOrCodeInAQuotationKeepsItsBar(t *testing.T) {
	blocks, err := json.Marshal(Markdown("> - a\n>\n> ```\n> b\n> ```\n\n- c").Blocks())
	if err != nil || strings.Count(string(blocks), `"border":1`) != 2 || strings.Count(string(blocks), "rich_text_list") != 2 {
		t.Errorf("%s: %v", blocks, err)
	}
}

func TestEveryWordIsShown(t *testing.T) {
	pieces := []string{" ", "\n", "\n\n", "\n- ", "\n  - ", "\n1. ", "\n> ", "\n    ", "```", "\n```", "```\n", "\n~~~", "`", "**", "~~", "\n### ",
		"\n\n| a |\n|-|\n| ", " | ", "[", "](", ")", ` "`, "\n\n[x]: ", "<!-- ", " -->", "<b ", ">", "<https://x.example|", "![", "\n---\n"}
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var source string
		var words []string
		for i := range random.IntN(25) {
			if source += pieces[random.IntN(len(pieces))]; random.IntN(3) > 0 {
				words = append(words, fmt.Sprintf("w%dw", i))
				source += words[len(words)-1]
			}
		}
		shown := sketch(Markdown(source))
		for _, word := range words {
			if !strings.Contains(shown, word) {
				t.Fatalf("seed %d: %s of %q is not in %q", seed, word, source, shown)
			}
		}
	}
}

func TestStartEndsWithASentence(t *testing.T) {
	doc := Markdown("The first sentence is here, and it is long enough. The second, e.g. this one, runs on and on and on.")
	if got := doc.Start(100).String(); got != "The first sentence is here, and it is long enough. …" {
		t.Error(got)
	}
	if got := doc.Start(1000).String(); got != doc.String() {
		t.Error(got)
	}
}

func TestCuttingLosesNothingAndKeepsToTheLimit(t *testing.T) {
	pieces := []string{"word ", "End. ", "\n\n", "\n- ", "\n1. ", "\n> ", "\n```\n", "**", "`", "😀", "在庫。", "<!here>", "&", "\n| a | b |\n|-|-|\n|",
		"[a](https://example.com/" + strings.Repeat("x", 1900) + ")", strings.Repeat("y", 2500)}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var source strings.Builder
		for range random.IntN(80) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		doc, limit := Markdown(source.String()), 3000+random.IntN(500)
		var joined string
		for _, page := range doc.Pages(limit) {
			if joined += page.String(); page.Weight() > limit || !utf8.ValidString(page.String()) {
				t.Fatalf("seed %d: a page weighs %d of %d, or cuts a letter", seed, page.Weight(), limit)
			}
		}
		if strings.ReplaceAll(joined, "\n", "") != strings.ReplaceAll(doc.String(), "\n", "") {
			t.Fatalf("seed %d: the pages differ from the whole", seed)
		}
		if got := Length(doc.Mrkdwn(300)); got > 300 {
			t.Fatalf("seed %d: mrkdwn of %d characters", seed, got)
		}
	}
}
