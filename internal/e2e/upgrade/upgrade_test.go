// Package upgrade starts the bot on what the first release stored, which
// testdata/format-1/README.md describes.
package upgrade

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
	"github.com/rfcgate/rfcgate/register"
)

func TestMain(m *testing.M) { rig.Main(m) }

func id(n int) string { return register.RFCNumber(n).String() }

// The pull requests that the tests name.
const awaitedByHold, promotedByHand, loneADR, takenOver, undone = 1, 7, 8, 18, 19

// storedDraft is the ADR that the release would write from the draft that it
// stored for RFC-0016. The layout counts too: the bot knows its own work on a
// rebased branch by writing it again.
const storedDraft = `## ADR-0006 — Proposal 16 {#adr-0006}
**Status:** Accepted · **Date:** 2026-12-25
<!-- id: adr-0006 | status: accepted -->

**Abstract.** On “Proposal 16”, option (a): **JSON.**

**Context.** From the proposal: Clients parse our pages. We will return data. Rule 16 applies to every service.

**Decision.** Option (a): **JSON.** Every client reads it.

Proposed as RFC-0016 and approved by approver and approver2 on 2026-12-25 ([discussion](http://127.0.0.1:37945/slack/archives/C0DESIGN001/p1798203767540575)).

**Alternatives.**

- Option (b), not chosen: **XML.** One partner asks for it.
`

// upgraded is a bot that has caught up with what the release left undone.
type upgraded struct {
	*rig.Rig
	// cards and pulls are as the release left them.
	cards []rig.Card
	pulls []fakegithub.Pull
	// messages is how many the release had posted.
	messages int
}

func upgrade(t *testing.T, database string) upgraded {
	r := restore(t, database)
	u := upgraded{r, r.Cards(), r.Repo.Pulls(), len(r.Slack.State().Messages)}
	r.Start()
	r.Closed(undone)
	r.Status(r.Pull("Promote "+id(16)).Number, "success")
	r.Status(r.Pull("Raise "+id(21)).Number, "success")
	r.Card(id(21), "open", "Index the products")
	r.Reply(u.released(id(18)), "It costs too much.")
	r.Settle()
	return u
}

// released returns an entry's card with the buttons that the release posted.
func (u upgraded) released(entry string) rig.Card {
	return u.cards[slices.IndexFunc(u.cards, func(c rig.Card) bool { return strings.HasPrefix(c.Words(), entry) })]
}

func TestAnUpgradeDoesOnlyWhatWasLeftUndone(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		u := upgrade(t, database)
		if added := u.Slack.State().Messages[u.messages:]; len(added) != 2 {
			t.Errorf("%d messages were posted, want the unsent card and the unsent notice", len(added))
		}
		cards := u.Cards()
		for i, was := range u.cards {
			if is := cards[i]; is.TS != was.TS || is.State != was.State {
				t.Errorf("the %s card of %s is now the %s card of %s", was.State, was.RFC, is.State, is.RFC)
			}
		}

		pulls := u.Repo.Pulls()
		if added := pulls[len(u.pulls):]; len(added) != 2 {
			t.Errorf("%d pull requests were opened, want those of RFC-0016 and RFC-0021", len(added))
		}
		for i, was := range u.pulls {
			is := pulls[i]
			if was.Number == undone {
				continue
			}
			if is.Head != was.Head || is.State != was.State || is.Statuses[rig.Check] != was.Statuses[rig.Check] || len(is.Comments) != len(was.Comments) {
				t.Errorf("a pull request changed from\n%+v\nto\n%+v", was, is)
			}
			for _, call := range u.WritesSince(0) {
				if call.Service == sandbox.GitHub && strings.HasSuffix(call.Path, fmt.Sprint("/pulls/", was.Number)) {
					t.Errorf("pull request %d was described again", was.Number)
				}
			}
		}
	})
}

func TestPullRequestsOfTheReleaseLand(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		u := upgrade(t, database)
		u.Merge(takenOver)
		u.Card(id(15), "promoted")
		for _, c := range []struct {
			rfc   int
			state string
		}{{2, "open"}, {8, "withdrawn"}, {9, "open"}, {10, "held"}, {11, "parked"}, {12, "open"}, {20, "open"},
			{1, "promoted"}, {6, "promoted"}, {16, "promoted"}, {21, "open"}} {
			u.Land(id(c.rfc))
			u.Card(id(c.rfc), c.state)
		}
		u.Contains(u.File(rig.RFCFile), "The service is gone.", "Thirty days.", "The API ships.", "No time.",
			"Rule 12 applies to batch jobs.", "A deploy empties every cart.", "Search is slow.")
		u.Contains(u.File(rig.ADRFile), "Batch jobs are exempt.", "ADR-0004 — Return JSON", "Review it in May.", "ADR-0005 — Proposal 15", storedDraft)

		u.wantWhole(t, "RFC-0007 approve", "RFC-0013 object", "RFC-0014 confirm", "RFC-0018 object")
	})
}

func TestButtonsOfTheReleaseWork(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		u := upgrade(t, database)
		click := func(user, entry, action string) { u.Click(user, u.released(entry), action) }
		gone := func(entry, action string) {
			u.CardWhere("of "+entry+" without "+action, func(c rig.Card) bool { return c.RFC == entry && !c.Offers(action) })
		}

		click(rig.Approver, id(4), "confirm")
		gone(id(4), "confirm")
		click(rig.Member, id(13), "resolve")
		gone(id(13), "resolve")
		withdrawal := u.Pull("Withdraw " + id(8))
		click(rig.Approver, id(8), "undo")
		u.Closed(withdrawal.Number)
		click(rig.Approver, id(5), "withdraw")
		u.Submit(rig.Approver, rig.Values{"reason": "For good."})
		u.Land("Withdraw " + id(5))
		u.Merge(awaitedByHold)
		u.Reply(u.released(id(3)), "#1")

		click(rig.Approver2, id(14), "confirm")
		u.Status(promotedByHand, "success")
		click(rig.Approver, "ADR-0003", "confirm")
		u.Status(loneADR, "pending")
		click(rig.Approver2, "ADR-0003", "confirm")
		u.Status(loneADR, "success")
		u.Merge(promotedByHand)
		u.Card(id(14), "promoted")

		// The second approval of a quorum lands the draft that the first one stored.
		click(rig.Approver2, id(7), "approve")
		u.Land("Promote " + id(7))
		u.Card(id(7), "promoted")
		u.Contains(u.File(rig.ADRFile), "Option (b): **XML.** One partner asks for it.", "Only for the partner.",
			"From the proposal: Clients parse our pages. We will return data. Rule 7 applies", "approver and approver2")
		if told := u.Slack.State().Ephemeral; len(told) > 0 {
			t.Errorf("a click was refused: %s", rig.Words(told[0]))
		}
		u.wantWhole(t, "RFC-0001 amend", "RFC-0002 reactivate", "RFC-0006 approve", "RFC-0006 approve", "RFC-0009 settle", "RFC-0010 hold",
			"RFC-0011 park", "RFC-0012 revise", "RFC-0015 approve", "RFC-0015 approve", "RFC-0016 approve", "RFC-0016 approve",
			"RFC-0018 object", "RFC-0020 raise", "RFC-0021 raise", "confirm", "confirm")
	})
}

// wantWhole expects a clean register, no second card, no act that lapsed, and
// just these acts still waiting.
func (u upgraded) wantWhole(t *testing.T, waiting ...string) {
	t.Helper()
	u.Settle()
	if output, status := u.OnBase("lint"); status != 0 {
		t.Errorf("lint says: %s", output)
	}
	if cards := len(u.Cards()); cards != len(u.cards)+1 {
		t.Errorf("there are %d cards, want the release's %d and RFC-0021's", cards, len(u.cards))
	}
	output, _ := u.Run("audit", "--config", u.Config)
	var acts []struct{ RFC, Act, Outcome, Reason string }
	u.Must(json.Unmarshal([]byte(output), &acts))
	var got []string
	for _, act := range acts {
		switch act.Outcome {
		case "":
			got = append(got, strings.TrimSpace(act.RFC+" "+act.Act))
		case "lapsed", "superseded":
			t.Errorf("%+v", act)
		}
	}
	if slices.Sort(got); !slices.Equal(got, waiting) {
		t.Errorf("these acts wait: %q, want %q", got, waiting)
	}
}
