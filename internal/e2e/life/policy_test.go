package life

import (
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

const group = "approvers: [" + fakeslack.GroupID + "]\n"

func TestAQuorumCountsEachPersonOnce(t *testing.T) {
	// Both are approvers twice over: by name, and through the group.
	r := start(t, 1, "quorum: 2\napprovers: ["+approverID+", approver2@example.com, "+fakeslack.GroupID+"]")
	stale := r.Card(first, "open")
	r.Click(approver, stale, "approve")
	r.Card(first, "open", "1 of 2 approvals")
	r.Act(approver, first, "approve", nil)
	r.Told(approver, "each person counts once")
	wantNoPull(t, r)

	r.Click(approver2, stale, "approve")
	r.Land("Promote")
	r.Card(first, "promoted")
	r.Contains(r.File(rig.ADRFile), "approver and approver2")
}

func TestAnApproverWhoLeavesNoLongerCounts(t *testing.T) {
	r := start(t, 2, group+"quorum: 2")
	r.Act(approver, second, "approve", nil)
	r.Act(approver2, second, "approve", nil)
	r.Land("Promote")
	r.Act(approver, first, "approve", nil)
	r.Card(first, "open", "1 of 2")

	r.Must(r.Slack.SetGroup(approver2, member))
	r.Card(first, "open", "approver is no longer an approver")
	r.Act(approver2, first, "approve", nil)
	r.Card(first, "open", "approver2 approved it", "1 of 2")
	r.Act(approver, first, "approve", nil)
	r.Told(approver, "Only an approver")
	r.Card(second, "promoted")
}

func TestGuestsBotsAndOutsidersNeverRule(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: group, Stopped: true})
	strangers := []string{"guest", "bot", "outsider"}
	r.Must(r.Slack.SetGroup(append(strangers, approver)...))
	r.Start()
	for _, user := range strangers {
		r.Act(user, first, "approve", nil)
		r.Told(user, "cannot approve RFC-0001")
	}
	for _, action := range []string{"approve", "settle", "park", "withdraw", "hold"} {
		r.Act(member, first, action, nil)
		r.Told(member, "Only an approver", action+" RFC-0001")
	}
	wantNoPull(t, r)
	promote(r, first)
}

func TestSelfApprovalOffRefusesEveryKindOfAuthor(t *testing.T) {
	r := start(t, 1, "self_approval: false\npeople: {Coder: "+approverID+"}")
	r.Card(first, "open")
	_, err := r.Repo.Commit(fakegithub.Change{By: "coder", Message: "Raise", Files: rig.OpenRFCs(2)})
	r.Must(err)
	r.Card(second, "open", mention(approverID))
	r.Raise(approver, "Mine", "My own.", "")
	r.Act(approver, first, "revise", rig.Values{"proposal": "Mine now."})
	r.Card(first, "open", "Mine now.")

	for _, id := range []string{first, second, third} {
		r.Act(approver, id, "approve", nil)
		r.Told(approver, "You are an author of "+id, "self-approval is off")
	}
	r.Act(approver, second, "hold", nil)
	r.Eventually("the hold to be refused", func() bool {
		return count(r.Slack.State().Ephemeral, saying("You are an author of "+second)) == 2
	})
	r.Act(approver2, second, "approve", nil)
	r.Land("Promote " + second)
	wantPing(t, r.Reply(r.Card(second, "promoted"), "merged", "promoted to ADR-0001"), approverID)
}

func TestAPromotionFollowsItsWait(t *testing.T) {
	r := start(t, 1, "wait: 1s")
	promote(r, first)
}

func TestNothingIsPromotedDuringTheWait(t *testing.T) {
	r := start(t, 1, "wait: 2d")
	r.Act(approver, first, "approve", nil)
	if card := r.Card(first, "waiting", "waiting period"); !card.Offers("undo") || !card.Offers("object") {
		t.Errorf("the card offers %v", rig.Actions(card.Blocks))
	}
	wantNoPull(t, r)
}

func TestRemindersAreGatheredIntoOneMessage(t *testing.T) {
	r := start(t, 3, "remind_after: 1s")
	r.Act(approver, third, "hold", rig.Values{"reason": "It ships."})
	r.Land(third)
	r.Card(third, "held")
	r.Act(approver, second, "approve", nil)
	r.Pull("Promote")
	reminder := r.Notice("2 RFCs are waiting", "Proposal 1: it waits for a ruling", "Proposal 2: pull request #2 is not merged")
	wantPing(t, reminder, approver2ID)
}

func TestNotifyMentionsAGroupOnNewCardsOnly(t *testing.T) {
	r := start(t, 1, `notify: "@`+fakeslack.GroupHandle+`"`)
	if old := r.Card(first, "open"); len(old.Pings) > 0 {
		t.Errorf("an RFC from before the bot notifies %v", old.Pings)
	}
	wantPing(t, r.Raise(author, "Drop IE", "We drop IE.", "").Message, fakeslack.GroupID)
}

func TestTheADRNamesTheApproverAndLinksToTheDiscussion(t *testing.T) {
	r := start(t, 11, "")
	link := func(card rig.Card) string { return "/p" + strings.ReplaceAll(card.TS, ".", "") }
	r.Card(second, "open")
	r.Settle()
	card := promote(r, second)
	r.Contains(r.File(rig.ADRFile), "approver", link(card))

	// The oldest has no card until somebody acts on it.
	r.Command(approver, "show 1")
	r.Click(approver, rig.Card{Message: r.Told(approver, "Proposal 1")}, "approve")
	r.Land("Promote " + first)
	r.Contains(r.File(rig.ADRFile), link(r.Card(first, "promoted")))
}
