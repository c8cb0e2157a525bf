package life

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

func TestAHoldPromptsWhenItsPullRequestsMergeAndShowsWhatChanged(t *testing.T) {
	r := start(t, 1, "")
	var work []int
	for _, branch := range []string{"api", "web"} {
		r.Push(branch, map[string]string{branch + ".go": "package shop\n"})
		work = append(work, r.OpenPull(branch))
	}
	r.Act(approver, first, "hold", rig.Values{"reason": fmt.Sprintf("#%d and #%d ship.", work[0], work[1])})
	r.Card(first, "waiting")
	r.Land(first)
	card := r.Card(first, "held", "Approved by approver", "Promote now", "#1 and #2 ship.")
	r.Contains(undated(r.File(rig.RFCFile)), "**Status:** Open", "**Reviewed and approved by approver on DATE.**")

	r.Edit("", rig.RFCFile, "Rule 1", "Rule one")
	wantPing(t, r.Reply(card, "one"), approverID)
	r.Edit("", rig.RFCFile, "every service", "batch jobs")
	card = r.Card(first, "held", "Changed since it was approved", "batch jobs")
	r.Contains(marked(card.Blocks), "[-1-] {+one+}", "[-every service.-] {+batch jobs.+}")

	r.Merge(work[0])
	r.Reply(card, "#1, which has merged", "Not merged yet: #2")
	r.Merge(work[1])
	wantPing(t, r.Reply(card, "#2, which has merged", "Promote it now?"), approverID)

	promote(r, first)
	r.Contains(r.File(rig.ADRFile), "Rule one applies to batch jobs.")
	r.Lacks(r.File(rig.ADRFile), "Reviewed and approved")
	wantClean(t, r)
}

func TestAHoldWrittenByHandIsUnconfirmed(t *testing.T) {
	r := start(t, 1, "")
	r.Card(first, "open")
	r.Edit("", rig.RFCFile, "**Proposal.**", "**Reviewed and approved by approver on 2026-01-06.** Held until the API ships.\n\n**Proposal.**")
	card := r.Card(first, "held", "unconfirmed", "until the API ships")
	r.Click(member, card, "confirm")
	r.Told(member, "Only an approver")
	r.Act(approver2, first, "confirm", nil)
	r.Lacks(r.Card(first, "held", "Approved by approver2").Words(), "unconfirmed")
}

func TestAnObjectionTakesAPromotionOutOfItsPullRequest(t *testing.T) {
	r := start(t, 1, "")
	r.Act(approver, first, "approve", nil)
	promotion := r.Pull("Promote")
	r.Act(member, first, "object", rig.Values{"reason": "Wait."})
	r.Closed(promotion.Number)
	card := r.Card(first, "open", "member's objection", "approver approved it", "the author's turn")
	wantPing(t, r.Reply(card, "your approval waits"), approverID)
	r.Act(member, first, "resolve", nil)
	r.Land("Promote")
	r.Card(first, "promoted")
}

func TestAHoldOutlastsParking(t *testing.T) {
	r := start(t, 1, "")
	for _, step := range []struct {
		action, state string
		values        rig.Values
	}{{"hold", "held", rig.Values{"reason": "It ships."}}, {"park", "parked", rig.Values{"reason": "Later."}}} {
		r.Act(approver, first, step.action, step.values)
		r.Land(first)
		r.Card(first, step.state)
	}
	r.Act(approver, first, "reactivate", nil)
	r.Land(first)
	r.Lacks(r.Card(first, "held", "Approved by approver", "It ships.").Words(), "unconfirmed")
}

func TestThePreviewIsTheADRThatIsWritten(t *testing.T) {
	r := startWith(t, registerOf(carts), "")
	r.Act(approver, first, "approve", nil)
	if errors := r.TrySubmit(approver, nil); errors["option"] == "" {
		t.Errorf("an approval with no option came back with %q", errors)
	}
	typed := rig.Values{"option": "a", "title": "Carts live in Redis", "decision": "One key for each cart.", "notes": "Review it in May."}
	_, err := r.Slack.Click(t.Context(), fakeslack.Click{User: approver, TS: fakeslack.OnForm, Action: "preview", Values: typed})
	r.Must(err)
	form := r.Form(approver, "written\nCarts live in Redis")
	_, preview, _ := strings.Cut(rig.Text(form.Blocks), "The ADR as it will be written")
	r.Submit(approver, typed)
	r.Land("Promote")
	for _, text := range []string{preview, r.File(rig.ADRFile)} {
		r.Contains(text, "Carts live in Redis", "One key for each cart.", "Review it in May.", "A table in the orders database", "approver")
	}
	r.Contains(r.File(rig.RFCFile), "RFC-0001 — Keep carts in Redis")
}

func TestUndoTakesBackEveryKindOfRuling(t *testing.T) {
	r := start(t, 1, "")
	before := r.File(rig.RFCFile)
	why := rig.Values{"reason": "Because."}
	for action, values := range map[string]rig.Values{"approve": nil, "withdraw": why, "park": why, "hold": why, "settle": {"notes": "So."}} {
		r.Act(approver, first, action, values)
		ruling := r.Pull(first)
		r.Click(approver, r.Card(first, "waiting"), "undo")
		r.Closed(ruling.Number)
		r.Card(first, "open", "approver took back")
	}
	if r.File(rig.RFCFile) != before {
		t.Error("the register changed")
	}
	r.Act(approver, first, "approve", nil)
	waiting := r.Card(first, "waiting")
	r.Click(member, waiting, "undo")
	r.Told(member, "Only an approver")
	r.Land("Promote RFC-0001 to ADR-0001")
	r.Card(first, "promoted")
	r.Click(approver, waiting, "undo")
	r.Told(approver, "nothing to undo")
}
