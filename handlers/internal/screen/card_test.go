package screen_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

func open(body string) screen.Subject {
	return screen.Subject{Card: gate.Card{Key: "k", Number: 1, Title: "T", State: gate.CardOpen, Acts: []gate.Kind{gate.Approve, gate.Withdraw},
		Text: "## RFC-0001 — T\n**Status:** Open\n\n" + body, Status: []message.Line{message.Say("Open.")}}}
}

func approvalForm(t *testing.T, s screen.Subject) string {
	t.Helper()
	return string(encode(t, screen.Form{Ticket: screen.Ticket{Kind: gate.Approve}, Subject: s}.View()))
}

func wants(t *testing.T, what, shown string, words ...string) {
	t.Helper()
	rest := shown
	for _, word := range words {
		var found bool
		if _, rest, found = strings.Cut(rest, word); !found {
			t.Fatalf("%s lacks %q, or has it out of order: %s", what, word, shown)
		}
	}
}

func TestACardShowsEachBlockOrSaysThatItIsCut(t *testing.T) {
	t.Parallel()
	shapes := []string{"%s.", "- %s", "1. %s", "> %s", "```\n%s\n```", "```%s\nx```", "| a |\n|-|\n| %s |", "### %s", "<!-- %s -->", "[x]: %s", "[a](%s)", "**%s.** b"}
	openings := []string{"**Context.** ", "**Options.**\n", "- (a) ", "- (b) ", "(b) ", "- (d) **Recommended.** ", "**Settled (approver, 2026-03-02).** ", "**Open questions.** ", "**Resolution.** ", "", ""}
	whole := 0
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		body, words := "**Proposal.** P.", []string(nil)
		for i := range random.IntN(12) {
			word := func(kind string) string {
				words = append(words, fmt.Sprint(kind, i, "w"))
				return words[len(words)-1]
			}
			body += "\n\n" + openings[random.IntN(len(openings))] + strings.Repeat("Some filler. ", random.IntN(1+int(seed%5)*20)) + word("Prose") +
				".\n\n" + fmt.Sprintf(shapes[random.IntN(len(shapes))], word("Block"))
		}
		s := open(body)
		s.State = states[random.IntN(len(states))]
		card, full := string(encode(t, screen.Card(s).Blocks)), string(encode(t, screen.Full(s, 0)))
		cut := strings.Contains(card, "Read in full has the rest")
		if !cut {
			whole++
		}
		for _, word := range words {
			if !strings.Contains(card, word) && !cut || !strings.Contains(full, word) {
				t.Fatalf("seed %d: %s is hidden in\n%s\n%s", seed, word, body, card)
			}
		}
	}
	if whole < 50 || whole > 350 {
		t.Errorf("%d of 400 cards were whole", whole)
	}
}

func TestOptionsKeepTheirShapeAndTheTextAroundThem(t *testing.T) {
	s := open("**Proposal.** P.\n\n**Options.** All need a migration.\n\n- (a) Retry.\n  ```\n  retry(3)\n  ```\n- an aside\n- (b) Queue.\n  - on disk\n\nNeither covers refunds.")
	for what, shown := range map[string]string{"the card": string(encode(t, screen.Card(s))), "the form": approvalForm(t, s)} {
		wants(t, what, shown, "All need a migration.", "(a) ", "rich_text_preformatted", `"retry(3)"`, "an aside", "(b) ", "rich_text_list", `"on disk"`, "Neither covers refunds.")
	}
}

func TestALongCardKeepsEveryOptionAndNamesWhatItLeavesOut(t *testing.T) {
	long := strings.Repeat("A sentence of some length. ", 200)
	s := open("**Proposal.** " + long + "\n\n**Risks.** " + long + "\n\n**Options.**\n- (a) " + long + "**Recommended.**\n- (b) Do nothing.")
	s.OneClick = true
	wants(t, "the card", string(encode(t, screen.Card(s))), "(a) ", "Preferred", "Do nothing.", "Cut short, without Risks.", `"action_id":"read"`,
		"covers the text that the card leaves out")
}

func TestRelativeLinksStartFromTheEntrysFile(t *testing.T) {
	s := open("**Proposal.** See [design](docs/design.md).")
	s.RootURL, s.FileURL = "https://git.example/blob/main/", "https://git.example/blob/main/rfc/RFC.md"
	wants(t, "the card", string(encode(t, screen.Card(s))), `"url":"https://git.example/blob/main/rfc/docs/design.md"`)
}

func TestConfirmShowsSomeOfEachPartAndAllOfItAClickAway(t *testing.T) {
	s := open("**Proposal.** P.")
	s.Confirms = []gate.CardConfirm{{
		Ref: gate.Ref{Key: "k", Where: 4}, Line: message.Say("Pull request #4 promotes it."),
		Quote: "**Decision.** Use a queue.\n\n" + strings.Repeat("Context of some length. ", 600) + "The very end.",
		Facts: []string{"Promoted by approver2"}, Warnings: []string{"ADR-0009 is missing"}, SinceRuled: message.Diff{Before: "ten", After: "twenty"},
	}}
	wants(t, "the card", string(encode(t, screen.Card(s))), "promotes it", "Use a queue.", "Promoted by approver2", "ADR-0009 is missing", "twenty",
		"Cut short", `"action_id":"read"`, `"action_id":"confirm"`, "only part of it", "Request changes")
	wants(t, "the whole", string(encode(t, screen.Full(s, 0))), "Use a queue.", "The very end.", "Promoted by approver2", "ADR-0009 is missing", "twenty")

	s.Confirms = []gate.CardConfirm{{Line: message.Say("Recorded by hand."), Quote: "Short."}}
	if card := string(encode(t, screen.Card(s))); strings.Contains(card, "Cut short") || strings.Contains(card, "Request changes") {
		t.Errorf("a short change on the base: %s", card)
	}
}

func TestConfirmLeadsWhereAPullRequestWaitsForIt(t *testing.T) {
	s := open("**Proposal.** P.")
	s.OneClick, s.Confirms = true, []gate.CardConfirm{{Ref: gate.Ref{Key: "k", Where: 4}, Line: message.Say("Pull request #4 promotes it.")}}
	card := string(encode(t, screen.Card(s)))
	wants(t, "the card", card, "does not confirm the pull request", `"action_id":"confirm"`, `"primary"`)
	if strings.Count(card, `"primary"`) != 1 {
		t.Errorf("two buttons lead: %s", card)
	}
}

func TestTheRevisionFormNamesTheSectionsThatItCannotChange(t *testing.T) {
	form := func(body string) string {
		return string(encode(t, screen.Form{Ticket: screen.Ticket{Kind: gate.Revise}, Subject: open(body)}.View()))
	}
	const body = "**Proposal.** A `List\\<T>`.\n\n**Options.**\n- (a) A."
	wants(t, "the form", form("**Motivation.** M.\n\n"+body+"\n\n**Consequences.** C."), "leaves Motivation and Consequences unchanged")
	if shown := form(body); strings.Contains(shown, "unchanged") {
		t.Error(shown)
	}
}

func TestALongDiffSaysThatItIsCut(t *testing.T) {
	diff := message.Diff{After: strings.Repeat("A new sentence. ", 2000)}
	wants(t, "the notice", string(encode(t, screen.Notice("r", gate.Notice{Diff: diff}, ""))), "Cut short. GitHub has the rest.")
	wants(t, "the refusal", string(encode(t, screen.Refusal(&gate.Refusal{Reason: "No.", Diff: diff}))), "Cut short. Read in full")
}

// A select keeps its pick, and Slack may not report the same pick again.
func TestNoControlOfACardKeepsAPick(t *testing.T) {
	for _, control := range blockkit.Controls(blocksOf(t, screen.Card(subject(t, "x", 7)))) {
		if kind := control.Element.Str("type"); !slices.Contains([]string{"button", "overflow"}, kind) {
			t.Errorf("%s is a %s", control.Element.Str("action_id"), kind)
		}
	}
}

func TestTheApprovalFormSaysWhatToKnowFirst(t *testing.T) {
	const options, preview = "\n\n**Options.**\n- (a) A.\n- (b) B. **Recommended.**", "The ADR as it will be written"
	plain := approvalForm(t, open("**Proposal.** P."+options))
	wants(t, "a plain form", plain, `"initial_options":[{"text":{"type":"plain_text","text":"(b) B"`, preview, `"block_id":"notes"`, `"block_id":"title"`, `"block_id":"decision"`)
	if strings.Contains(plain, "⚠️") || strings.Contains(plain, "--adr-file") {
		t.Errorf("a plain form warns: %s", plain)
	}
	for body, words := range map[string][]string{
		"**Proposal.** P.\n\n**Options.**\n- (a) A.\n- (b) B.":          {`"block_id":"title"`, `"block_id":"decision"`},
		"**Proposal.** P.\n\n**Open questions.** Who pays?" + options:   {`"initial_options"`, "open questions", "Who pays?"},
		"**Proposal.** P." + options + "\n- (b) C.":                     {"⚠️", "(b)"},
		"**Proposal.** P." + options + "\n\n**Resolution.** Round one.": {"logged under Resolution", "Round one."},
		"**Proposal.** " + strings.Repeat("word ", 401):                 {"promote RFC-0001 --adr-file"},
	} {
		wants(t, "the form", approvalForm(t, open(body)), append(words, preview)...)
	}
}

func TestOneClickApprovesNothingThatItsDialogCutsOff(t *testing.T) {
	s := open("**Proposal.** " + strings.Repeat("It goes on and on.\n\n", 300))
	s.Title, s.OneClick = strings.Repeat("A long title. ", 20), true
	oneClick := 0
	for words := range 100 {
		s.Choice.Decision = strings.Repeat("word ", words) + "END"
		approve := blockkit.Controls(blocksOf(t, screen.Card(s)))[1].Element // after Read in full
		if dialog := approve.Obj("confirm").Obj("text").Str("text"); approve.Str("value") != "" {
			wants(t, "the dialog", dialog, "A long title", "END", "That covers the text that the card leaves out.")
			oneClick++
		} else if dialog != "" {
			t.Errorf("a dialog stands before the form: %s", dialog)
		}
	}
	if oneClick < 20 {
		t.Errorf("only %d wordings take one click", oneClick)
	}
}

func TestARepeatedLetterLeavesTheFormsValid(t *testing.T) {
	s := open("**Proposal.** One store.\n\n**Options.**\n- (a) Redis.\n- (b) PostgreSQL.\n- (b) SQLite.\n")
	for _, kind := range []gate.Kind{gate.Approve, gate.Settle} {
		checkViews(t, "modal", map[string]any{string(kind): screen.Form{Ticket: screen.Ticket{Kind: kind}, Subject: s}.View()})
	}
}

func TestAListOffersEachPickOnce(t *testing.T) {
	twin := screen.Decision{ADR: query.ADR{ID: "ADR-0001", Title: "Use git"}, Pick: "r:adr-0001:0"}
	check(t, gallery{Messages: map[string]screen.Message{"twins": screen.Decisions("Decisions", []screen.Decision{twin, twin}, "")}})
}
