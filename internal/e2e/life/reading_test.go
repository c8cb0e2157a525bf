package life

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

const formatted = "Use **one** queue, as [the guide](https://example.com/guide) says. @here\n\n" +
	"| Store | Cost |\n|---|---|\n| Redis | low |\n\n```go\nqueue.Push(job)\n```\n\n- outer\n  - inner"

func TestMarkdownIsFormattedOnTheFirstPostAndOnEachUpdate(t *testing.T) {
	r := start(t, 0, "")
	check := func(card rig.Card) {
		t.Helper()
		r.Contains(card.Words(), "the guide", "Redis", "queue.Push(job)", "inner")
		r.Lacks(card.Words(), "**", "```", "](", "|---", "- outer")
		r.Contains(strings.ReplaceAll(string(card.Blocks), " ", ""), "rich_text_preformatted", `"indent":1`, `"url":"https://example.com/guide"`, `"bold":true`)
		if slices.Contains(card.Pings, "here") {
			t.Error("a proposal notified the channel")
		}
	}
	check(r.Raise(author, "One queue", formatted, ""))
	r.Act(member, first, "revise", rig.Values{"proposal": strings.Replace(formatted, "low", "modest", 1)})
	check(r.Card(first, "open", "modest"))
	r.Act(approver, first, "approve", nil)
	check(r.Card(first, "waiting"))
}

func TestALongProposalHasAShortCardAndIsOneClickAway(t *testing.T) {
	var long strings.Builder
	for i := 0; long.Len() < 20_000; i++ {
		fmt.Fprintf(&long, "Paragraph %d says a little more about the matter.\n\n", i)
	}
	r := startWith(t, registerOf(strings.Replace(rig.Entry(1), "Rule 1 applies to every service.", long.String()+"The very end.", 1)), "")
	if words := r.Card(first, "open").Words(); len(words) > 2600 {
		t.Errorf("the card has %d characters", len(words))
	}
	r.Act(member, first, "read", nil)
	r.Form(member, "Paragraph 0 ", "Paragraph 200 ", "The very end.")
}

func TestADiffIsWordByWordAndIgnoresRewrapping(t *testing.T) {
	r := start(t, 1, "")
	card := r.Card(first, "open")
	r.Edit("", rig.RFCFile, "applies to every", "applies\nto every")
	r.Settle()
	r.Edit("", rig.RFCFile, "Rule 1 applies\nto every service", "Rule 1\napplies to each\nservice")
	r.Contains(marked(r.Reply(card, "was changed on main").Blocks), "Rule 1 applies to [-every-] {+each+} service.")
	if replies := r.Thread(card); len(replies) != 1 {
		t.Errorf("there are %d replies", len(replies))
	}
}

func TestThirtyRevisionsInADayFloodNobody(t *testing.T) {
	r := start(t, 1, "")
	r.Act(approver, first, "hold", rig.Values{"reason": "It ships."})
	r.Land(first)
	card := r.Card(first, "held")
	r.Act(member, first, "object", rig.Values{"reason": "Too vague."})
	r.Reply(card, "member objected")
	for i := range 30 {
		text := fmt.Sprintf("Rule 1 applies in version %d.", i)
		r.Command(author, "revise 1")
		r.Submit(author, rig.Values{"proposal": text})
	}
	r.Eventually("thirty diffs in the thread", func() bool { return count(r.Thread(card), saying("author revised")) == 30 })

	loud := count(r.Slack.State().Messages, func(m fakeslack.Message) bool { return m.Broadcast || m.ThreadTS == "" && m.TS != card.TS })
	if loud != 1 {
		t.Errorf("%d messages reached the channel", loud)
	}
	for _, id := range []string{approverID, memberID} {
		if n := count(r.Thread(card), func(m fakeslack.Message) bool { return pings(m, id) }); n != 1 {
			t.Errorf("%s was notified %d times", id, n)
		}
	}
}

func TestEachStateOffersWhatFits(t *testing.T) {
	r := start(t, 1, "")
	why := rig.Values{"reason": "Because."}
	const undecided = "approve withdraw revise object read approve_with_notes settle hold park"
	check := func(state, want string) {
		t.Helper()
		card := r.Card(first, state)
		if got := strings.Join(rig.Actions(card.Blocks), " "); got != want {
			t.Errorf("a card that is %s offers %q, want %q", state, got, want)
		}
		if blocks := string(card.Blocks); strings.Count(blocks, `"button"`) > 4 || strings.Count(blocks, `"overflow"`) > 1 {
			t.Errorf("a card that is %s is crowded: %s", state, blocks)
		}
	}
	check("open", undecided)
	for _, step := range []struct {
		action        string
		values        rig.Values
		state, offers string
	}{
		{"park", why, "parked", "reactivate withdraw revise read"},
		{"reactivate", nil, "open", undecided},
		{"hold", why, "held", undecided},
		{"approve", nil, "promoted", "read amend deprecate"},
	} {
		r.Act(approver, first, step.action, step.values)
		if card := r.Card(first, "waiting"); !strings.Contains(strings.Join(rig.Actions(card.Blocks)[:2], " "), "undo") {
			t.Errorf("after %s, the card offers %v", step.action, rig.Actions(card.Blocks))
		}
		r.Land(first)
		check(step.state, step.offers)
	}
	if forms := r.Slack.State().Forms; len(forms) > 0 {
		t.Errorf("a form is still open: %s", rig.Text(forms[0].Blocks))
	}
	labelled := func(m fakeslack.Message) bool { return m.Metadata.EventPayload.Str("state") != "" }
	if n := count(r.Slack.State().Messages, labelled); n != 1 {
		t.Errorf("%d messages have a state", n)
	}
}
