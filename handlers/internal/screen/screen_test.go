package screen_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func encode[T any](t testing.TB, value T) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func blocksOf(t testing.TB, m screen.Message) []blockkit.Object {
	t.Helper()
	blocks, err := blockkit.Parse(encode(t, m.Blocks))
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

// check holds every screen to Slack's caps, and to pinging nobody.
func check(t *testing.T, g gallery) {
	t.Helper()
	for name, m := range g.Messages {
		blocks := blocksOf(t, m)
		if problems := blockkit.CheckMessage(blocks); len(problems) > 0 {
			t.Errorf("%s: %.500v", name, problems)
		}
		if size, text := blockkit.TextSize(blocks), richtext.Length(m.Text); size > 11_000 || text > 4000 || text == 0 {
			t.Errorf("%s: %d characters in blocks, %d in text", name, size, text)
		}
		if pings := blockkit.Pings(blockkit.Text{Text: m.Text, LinkNames: true}, blocks, nil); len(pings) > 0 {
			t.Errorf("%s pings %v", name, pings)
		}
	}
	checkViews(t, "modal", g.Modals)
	checkViews(t, "home", g.Homes)
}

func checkViews[T any](t *testing.T, kind string, views map[string]T) {
	t.Helper()
	for name, view := range views {
		var object blockkit.Object
		encoded := encode(t, view)
		if err := json.Unmarshal(encoded, &object); err != nil {
			t.Fatal(err)
		}
		if problems := blockkit.CheckView(object, kind); len(problems) > 0 || len(encoded) > 250_000 {
			t.Errorf("%s, of %d bytes: %.500v", name, len(encoded), problems)
		}
	}
}

func TestUsersTextStaysTextWithinTheCaps(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text string
		n    int
	}{
		"plain":        {"x", 1},
		"rich":         {rich, 3},
		"crowded":      {rich, 120},
		"20 KB":        {strings.Repeat(rich+"\n\n", 80), 4},
		"one word":     {strings.Repeat("w", 20_000), 4},
		"escapes":      {strings.Repeat("&<>", 7000), 4},
		"emoji":        {strings.Repeat("😀", 6000), 4},
		"no spaces":    {strings.Repeat("在庫の予約。", 1200), 4},
		"styled":       {strings.Repeat("*a* **b** `c`\n\n", 1000), 4},
		"links":        {strings.Repeat("[a](https://example.com/"+strings.Repeat("&", 1900)+") ", 10), 4},
		"pings":        {strings.Repeat("<!here>@here ", 1500), 4},
		"only a rule":  {"a\n\n***", 1},
		"empty things": {"a\n\n-\n\n>\n\n```\n```\n\n[]()\n\n| |\n|-|\n| |", 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, draw(subject(t, c.text, c.n)))
		})
	}
}

func TestTheCardOfALoneADR(t *testing.T) {
	g := draw(screen.Subject{Card: gate.Card{Key: "k", Title: "Use one queue", ADRs: []register.ADRNumber{7},
		Status: []message.Line{{{Text: "Open."}}}, Confirms: []gate.CardConfirm{{Line: message.Line{{Text: "It needs a ruling."}}, Quote: "One queue."}}}})
	check(t, g)
	if card := string(encode(t, g.Messages["card open"])); !strings.Contains(card, "ADR-0007: Use one queue") || !strings.Contains(card, `"confirm"`) {
		t.Error(card)
	}
}

func TestEveryRealRFCRenders(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(testenv.Corpus(t), "*", "docs", "arch-decisions", "RFC.md"))
	count := 0
	for _, file := range files {
		loaded, err := register.Load(os.DirFS(filepath.Join(file, "..", "..", "..")), "", "")
		if err != nil {
			t.Fatal(err)
		}
		contents, err := register.Parse(loaded)
		if err != nil {
			t.Fatal(err)
		}
		for _, rfc := range contents.RFCs {
			count++
			g := draw(screen.Subject{Card: gate.Card{Number: rfc.Number, Title: rfc.Title, Text: rfc.Text, Acts: acts, Status: []message.Line{{{Text: "Open."}}}}})
			check(t, g)
			if card := g.Messages["card open"]; blockkit.TextSize(blocksOf(t, card)) > 3000 || strings.Contains(string(encode(t, card)), "**") {
				t.Errorf("%s of %s is long, or shows Markdown: %s", rfc.Number, file, encode(t, card))
			}
		}
	}
	if count < 16 {
		t.Errorf("only %d RFCs were read", count)
	}
}

func TestACardIsCalm(t *testing.T) {
	for _, c := range []struct {
		state gate.CardState
		acts  []gate.Kind
		want  []string
	}{
		{gate.CardOpen, []gate.Kind{gate.Approve, gate.Withdraw, gate.Revise, gate.Object, gate.Settle, gate.Hold, gate.Park}, []string{"Approve", "Withdraw", "Revise", "Object", "overflow"}},
		{gate.CardHeld, []gate.Kind{gate.Approve, gate.Withdraw, gate.Park}, []string{"Promote now", "Withdraw", "overflow"}},
		{gate.CardWaiting, []gate.Kind{gate.Undo, gate.Revise, gate.Object}, []string{"Undo", "Revise", "Object", "Read in full"}},
		{gate.CardParked, []gate.Kind{gate.Reactivate, gate.Withdraw}, []string{"Reactivate", "Withdraw", "Read in full"}},
		{gate.CardPromoted, []gate.Kind{gate.Amend}, []string{"Read in full", "Amend"}},
		{gate.CardDropped, nil, []string{"Read in full"}},
	} {
		s := subject(t, "x", 0)
		s.State, s.Acts, s.Text = c.state, c.acts, open("**Proposal.** P.").Text
		var got []string
		for _, control := range blockkit.Controls(blocksOf(t, screen.Card(s))) {
			got = append(got, cmp.Or(control.Element.Obj("text").Str("text"), control.Element.Str("type")))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", c.state, got)
		}
	}
}

func TestAParkedCardQuotesTheReasonAlone(t *testing.T) {
	s := subject(t, "x", 0)
	s.State, s.Text = gate.CardParked, "## RFC-0012 — T\n**Status:** Parked\n\n**Proposal.** P.\n\n**Resolution.** Parked (2026-03-02, approver): until 2026-04-01, not before the freeze"
	if card := string(encode(t, screen.Card(s))); !strings.Contains(card, `"text":"not before the freeze"`) {
		t.Error(card)
	}
}

func TestTheConfirmationNamesTheOption(t *testing.T) {
	s := subject(t, "forward", 2)
	s.Choice = gate.Args{Options: []string{"b"}, Supersedes: []register.ADRNumber{3}}
	s.Objections, s.SinceHold = nil, message.Diff{}
	got := blockkit.Controls(blocksOf(t, screen.Card(s)))[0].Element.Obj("confirm").Obj("text").Str("text")
	if !strings.Contains(got, "option (b) Way forward") || !strings.Contains(got, "supersedes ADR-0003") {
		t.Error(got)
	}
}

func TestSlacksMarkupIsDecodedOnce(t *testing.T) {
	if got := screen.Typed("a &amp;lt; <@U1|member> in <#C1|ops> <!here> <https://example.com/?a=1&amp;b=2>"); got != "a &lt; @member in #ops @here https://example.com/?a=1&b=2" {
		t.Error(got)
	}
	names := map[string]string{"U1": "member"}
	if got := screen.Markdown("<@U1> <@U2> &lt;@U1&gt;", func(id string) string { return names[id] }); got != "@member @U2 <@U1>" {
		t.Error(got)
	}
}

func TestAMessageBecomesMarkdownThatReadsAsItDid(t *testing.T) {
	for message, want := range map[string]string{
		"*Do <https://example.com|this>* ~not~\n• `*a*`\n    ◦ b\nDone":     "**Do [this](https://example.com)** ~~not~~\n\n- `*a*`\n    - b\n\nDone",
		"Two things\n# of workers is 4\n&gt; too few\n&gt; by far\nI agree": "Two things  \n\\# of workers is 4\n\n> too few  \n> by far\n\nI agree",
		"Run ```a &amp;&amp; <http://b.example|b.example>\n  *c*``` then":   "Run\n\n```\na && b.example\n  *c*\n```\n\nthen",
		"Total\n---\n    2*3*4 in C:\\*":                                    "Total  \n\\---  \n2\\*3\\*4 in C:\\\\\\*",
		"&gt;&gt;&gt;a\n\nb":                                                "> a\n>\n> b",
		"Steps\n2. b\n3. c":                                                 "Steps\n\n2. b\n3. c",
	} {
		if got := screen.Markdown(message, nil); got != want {
			t.Errorf("%q:\n got %q\nwant %q", message, got, want)
		}
	}
}

func TestNoMarkdownShowsRawInListsHistoryRefusalsOrMenus(t *testing.T) {
	const typed = "Use **the** `index`"
	s := subject(t, "Plain.", 1)
	s.Title, s.Objections[0].Args.Text = "Expose `for_each`", typed
	for name, shown := range map[string][]byte{
		"list":    encode(t, screen.List("All", []screen.Subject{s})),
		"search":  encode(t, screen.Search([]screen.Found{{Hit: query.Hit{ID: "RFC-0001", Title: s.Title}}})),
		"history": encode(t, screen.History(s, []gate.Moment{{Quote: typed}}, time.UTC)),
		"refusal": encode(t, screen.Refusal(&gate.Refusal{Reason: "No.", Quote: typed})),
		"card":    encode(t, screen.Card(s).Blocks[1:]), // a header cannot be styled, and keeps the title as it is
		"form":    encode(t, screen.Form{Ticket: screen.Ticket{Kind: gate.Park}, Subject: s}.View()),
		"full":    encode(t, screen.Full(s, 0)),
	} {
		if text := string(shown); strings.Contains(text, "`") || strings.Contains(text, "**") || !strings.Contains(text, `"code":true`) {
			t.Errorf("%s: %s", name, text)
		}
	}
	s.Title = "A lone ` and 2 * 3 * 4"
	if list := screen.List("All", []screen.Subject{s}); !strings.Contains(list.Text, s.Title) {
		t.Error(list.Text)
	}
}

// The checks of caps and of types see only what the gallery draws.
func TestTheGalleryHasEveryScreen(t *testing.T) {
	drawn, err := os.ReadFile("gallery_test.go")
	if err != nil {
		t.Fatal(err)
	}
	draws := regexp.MustCompile(`(?m)^func (?:\(\w+ \w+\) )?([A-Z]\w*)\(.*\) (?:Message|slack\.\w+ViewRequest) \{`)
	files, _ := filepath.Glob("*.go")
	found := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range draws.FindAllStringSubmatch(string(source), -1) {
			if found++; !strings.Contains(string(drawn), "."+match[1]+"(") {
				t.Errorf("the gallery does not draw %s of %s", match[1], file)
			}
		}
	}
	if found == 0 {
		t.Error("no screen was found")
	}
}

// TestAgainstSlacksOwnTypes has TypeScript judge every screen as a literal of
// the type that Slack publishes. One bad block shows that it is judging.
func TestAgainstSlacksOwnTypes(t *testing.T) {
	t.Parallel()
	tools, node := testenv.Setting(t, "RFCGATE_SLACK_TYPES"), testenv.Program(t, "node")
	var source strings.Builder
	fmt.Fprintf(&source, "import type {KnownBlock, ModalView, HomeView} from %q;\n", filepath.Join(tools, "node_modules", "@slack", "types"))
	source.WriteString("// @ts-expect-error\nconst bad: KnownBlock[] = [{\"type\": \"divider\", \"stray\": 1}];\n")
	declare := func(name, kind string, value []byte) {
		fmt.Fprintf(&source, "{ const screen: %s = %s; } // %s\n", kind, value, name)
	}
	for _, n := range []int{2, 12} { // options are boxes, or a menu
		s := subject(t, rich, n)
		s.Notify, s.Authors = "S0ARCHITECT", []gate.Person{{ID: "U1"}}
		s.Status = []message.Line{{{Text: "author", User: "U1"}}}
		g := draw(s)
		for name, m := range g.Messages {
			declare(name, "KnownBlock[]", encode(t, m.Blocks))
		}
		for name, view := range g.Modals {
			declare(name, "ModalView", encode(t, view))
		}
		for name, view := range g.Homes {
			declare(name, "HomeView", encode(t, view))
		}
	}
	tsc := exec.CommandContext(t.Context(), node, filepath.Join(tools, "node_modules", "typescript", "bin", "tsc"),
		"--noEmit", "--strict", "--skipLibCheck", "--lib", "es2020", "screens.ts")
	tsc.Dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(tsc.Dir, "screens.ts"), []byte(source.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := tsc.CombinedOutput(); err != nil {
		t.Errorf("%v\n%.4000s", err, out)
	}
}
