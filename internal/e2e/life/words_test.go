package life

import (
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// What a person types in Slack reads the same on the card, in the approval
// form and in the ADR.
func TestWordsReachTheADRAsTheyWereTyped(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		proposal, options string
		shown, written    []string // in Slack, and in the ADR if it differs
		blocks, unseen    []string
	}{
		"sentences like the register's own": {
			proposal: "Return JSON. Status: one of paid or refunded. Anything above is rejected with a 413.\n\nUpdate: never return card numbers.",
			shown:    []string{"Return JSON. Status: one of paid or refunded. Anything above is rejected with a 413.", "Update: never return card numbers."},
		},
		"text around the options": {
			proposal: "Pick a logger.",
			options:  "Both are free.\n(a) Use zap. It must never log passwords. **Recommended.**\n(b) Use slog.\n- or wait a year\n\n| Way | Cost |\n|-|-|\n| zap | modest |\n\nNeither rotates files.",
			shown:    []string{"Both are free.", "It must never log passwords.", "or wait a year", "modest", "Neither rotates files."},
		},
		"code and a list in an option": {
			proposal: "Retry failed calls.",
			options:  "- (a) Retry. **Recommended.**\n  ```\n  retry(3)\n  ```\n- (b) Queue.\n  - on disk",
			shown:    []string{"\nretry(3)", "\non disk"},
			written:  []string{"```\n", "retry(3)\n", "  - on disk"},
			blocks:   []string{"rich_text_preformatted", "rich_text_list"},
		},
		"a fence as in Slack": {
			proposal: "Set ```retries = 3\nwait = 2``` everywhere.",
			shown:    []string{"retries = 3\nwait = 2", "everywhere."},
			blocks:   []string{"rich_text_preformatted"},
			unseen:   []string{"```"},
		},
		"what the register escapes": {
			proposal: "Return a List<String>.\n\n## Options\n\nThere are none.",
			shown:    []string{"List<String>", "Options"},
			written:  []string{"String>", "There are none."},
			unseen:   []string{`\`},
		},
		"links": {
			proposal: "Follow [design](docs/design.md) and <https://example.com|the plan>.",
			shown:    []string{"design", "the plan"},
			written:  []string{"[design](docs/design.md)", "[the plan](https://example.com)"},
			blocks:   []string{`/docs/design.md"`, `"https://example.com"`},
			unseen:   []string{"](", "|the plan"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, 0, "")
			card := r.Raise(author, "A title", c.proposal, c.options)
			r.Act(approver, first, "approve_with_notes", nil)
			form := r.Form(approver, "The ADR as it will be written", "Decision")
			for _, blocks := range [][]byte{card.Blocks, form.Blocks} {
				r.Contains(rig.Text(blocks), c.shown...)
				r.Contains(string(blocks), c.blocks...)
				r.Lacks(rig.Text(blocks), c.unseen...)
			}
			r.Submit(approver, nil)
			r.Land("Promote " + first)
			if c.written == nil {
				c.written = c.shown
			}
			r.Contains(r.File(rig.ADRFile), c.written...)
		})
	}
}

func TestAProposalFullOfEscapesIsRevisedAsItWasTyped(t *testing.T) {
	r := start(t, 0, "")
	typed := "## Options\n\n" + strings.Repeat("List<String> ", 229) + "end." // just under a field's 3,000 characters
	r.Raise(author, "Lists", typed, "")
	r.Act(author, first, "revise", nil)
	r.Form(author, typed)
}

func TestARaisedMessageReadsAsItDid(t *testing.T) {
	r := start(t, 0, "")
	ts, err := r.Slack.Say(fakeslack.Say{User: member, Text: "Two things\n# of workers is 4\n> too few\nI agree"})
	r.Must(err)
	_, err = r.Slack.Shortcut(t.Context(), fakeslack.Shortcut{User: author, TS: ts})
	r.Must(err)
	r.Submit(author, rig.Values{"title": "Workers"})
	card := r.Card(first, "open", "Two things\n# of workers is 4", "I agree")
	if quoted := marked(card.Blocks); quoted != "too few" {
		t.Errorf("the card quotes %q", quoted)
	}
}

func TestARevisionOfMarkupALinkOrIndentationIsMarked(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, before, after, want string }{
		{"struck out", "Keep logs for ever.", "Keep logs ~~for ever~~.", "{+~~for ever~~.+}"},
		{"a link's target", "See [it](a.md).", "See [it](b.md).", "{+[it](b.md).+}"},
		{"indentation", "```\nif a:\n  go()\n  stop()\n```", "```\nif a:\n  go()\nstop()\n```", "{+stop()+}"},
		{"a fence's first line", "```retries = 1\nwait = 2```", "```retries = 9\nwait = 2```", "{+retries = 9+}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := start(t, 0, "")
			card := r.Raise(author, "A title", c.before, "")
			r.Act(author, first, "revise", rig.Values{"proposal": c.after})
			r.Contains(marked(r.Reply(card, "author revised").Blocks), c.want)
		})
	}
}

func TestALetteringSlipWarnsTheAuthorAndAsksTheApprover(t *testing.T) {
	r := start(t, 0, "")
	card := r.Raise(author, "A store", "Pick one.", "(a) Redis. **Recommended.**\n(b) A table.\n(b) A file.")
	r.Contains(card.Words(), "A file.", "⚠️", "Revise the RFC")
	r.Act(approver, first, "approve", nil)
	r.Form(approver, "A file.", "⚠️")
	wantNoPromotion(r)

	r.Act(author, first, "revise", rig.Values{"options": "(a) Redis. **Recommended.**\n(b) A table.\n(c) A file."})
	r.Lacks(r.Card(first, "open", "(c) A file.").Words(), "⚠️")
}

func wantNoPromotion(r *rig.Rig) {
	r.Settle()
	for _, pull := range r.Repo.Pulls() {
		r.Lacks(pull.Title, "Promote")
	}
}

func TestApprovingAnotherOptionThanTheSettledOneNamesItAlone(t *testing.T) {
	r := startWith(t, registerOf(carts), "")
	r.Act(approver, first, "settle", rig.Values{"notes": "For now.", "option": "a"})
	r.Land(first)
	r.Act(approver, first, "approve", rig.Values{"option": "b"})
	r.Land("Promote " + first)
	_, decision, _ := strings.Cut(r.File(rig.ADRFile), "**Decision.**")
	decision, _, _ = strings.Cut(decision, "**Proposal.**")
	r.Contains(decision, "(b)")
	r.Lacks(decision, "(a)")
}

func TestTheFormOpensOnTheMarkedOptionAndWantsATitleIfThatLoses(t *testing.T) {
	marked := strings.Replace(carts, "We run it already.", "We run it already. **Recommended.**", 1)
	r := startWith(t, registerOf(strings.Replace(marked, "Pending.", "Round one: keep them a week.", 1)), "")
	r.Act(approver, first, "approve", nil)
	r.Form(approver, "open questions", "How long does a cart live?", "logged under Resolution", "Round one: keep them a week.", "Chosen: (a)")
	if errors := r.TrySubmit(approver, rig.Values{"option": "b"}); !strings.Contains(errors["title"], "preferred option lost") {
		t.Fatalf("the form came back with %q", errors)
	}
	r.Submit(approver, rig.Values{"option": "b", "title": "Keep carts in a table"})
	r.Land("Promote " + first)
	r.Contains(r.File(rig.ADRFile), "ADR-0001 — Keep carts in a table")
}

func TestThePreviewNamesNoNumberThatAnotherPromotionHolds(t *testing.T) {
	r := start(t, 2, "")
	r.Act(approver, first, "approve", nil)
	r.Pull("ADR-0001")
	r.Act(approver, second, "approve_with_notes", nil)
	r.Lacks(rig.Text(r.Form(approver, "Rule 2 applies").Blocks), "ADR-0001")
}

func TestADecidedRFCNoLongerSaysThatItIsHeld(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		action, state string
		values        rig.Values
	}{{"approve", "promoted", nil}, {"withdraw", "withdrawn", rig.Values{"reason": "Not needed."}}} {
		t.Run(c.state, func(t *testing.T) {
			r := start(t, 1, "")
			r.Act(approver, first, "hold", rig.Values{"reason": "It ships."})
			r.Land(first)
			r.Card(first, "held")
			r.Act(approver, first, c.action, c.values)
			r.Land(first)
			r.Lacks(r.Card(first, c.state).Words(), "is held")
			r.Act(member, first, "read", nil)
			r.Lacks(rig.Text(r.Form(member, "Rule 1 applies").Blocks)+r.File(rig.RFCFile), "is held")
		})
	}
}

func TestTheSameItemOfTheMenuWorksEveryTime(t *testing.T) {
	r := start(t, 1, "")
	card := r.Card(first, "open")
	for range 3 {
		r.Click(approver, card, "park")
		r.Form(approver, "Ask again on")
		_, err := r.Slack.Cancel(t.Context(), approver)
		r.Must(err)
	}
}
