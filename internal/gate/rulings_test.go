package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

func TestARewriteLapsesAnUnmergedSettlementOrHold(t *testing.T) {
	for kind, noun := range map[gate.Kind]string{gate.Settle: "settlement", gate.Hold: "hold"} {
		w := newWorld(t, 1, nil)
		w.act(author, gate.Revise, 1, version(1, 1))
		w.act(approver, kind, 1, because)
		w.heard()
		w.act(author, gate.Revise, 1, version(1, 2))
		w.wantSaid("@approver's " + noun + " lapsed: the proposal changed")
		w.land()
		if text := w.file(rfcFile); strings.Contains(text, "approver") || !strings.Contains(text, "Version 2.") {
			t.Errorf("after a %s and a rewrite:\n%s", noun, text)
		}
	}
}

func TestAHoldThatMergesOntoOtherWordsIsReported(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Hold, 1, because)
	pull := w.pulls[0]
	w.merge(pull)
	pull.Result = with(w.base(), rfcFile, []byte(strings.Replace(w.file(rfcFile), "Version 0.", "Version 1.", 1)))
	w.push("coder", pull.Result)
	w.pass()
	w.wantSaid("without a standing ruling")
	wantCard(t, w.card(1), gate.CardHeld, "Held, unconfirmed.")
}

func TestTwoApproversHoldsBothStand(t *testing.T) {
	w := newWorld(t, 1, nil)
	awaited := w.open("coder", "work", w.commit(w.base()), w.head)
	awaited.Change = nil
	hold := func(by gate.Person, reason string) {
		w.act(by, gate.Hold, 1, gate.Args{Text: reason})
		w.merge(w.pulls[len(w.pulls)-1])
		w.pass()
	}
	hold(approver, "the audit")
	hold(approver, "until #1 merges")
	hold(approver2, "the load test")
	if text := w.file(rfcFile); strings.Contains(text, "audit") || !strings.Contains(text, "1 merges") || !strings.Contains(text, "the load test") {
		t.Fatalf("want each approver's last hold:\n%s", text)
	}
	wantCard(t, w.card(1), gate.CardHeld, "Approved by approver and approver2")
	awaited.State = gate.PullMerged
	w.pass()
	w.wantSaid("@approver @approver2, your hold on RFC-0001 names #1")
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.land()
	if text := w.file(rfcFile); strings.Count(text, "Promotion was held") != 2 {
		t.Errorf("once promoted:\n%s", text)
	}
}

func TestAnActThatChangesNoFileGetsATrueAnswer(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Hold, 1, because)
	w.land()
	w.wantRefused(approver, gate.Hold, w.card(1).Ref, because, "has this very hold already")

	w.act(author, gate.Revise, 1, version(1, 1))
	w.act(author, gate.Revise, 1, version(1, 0))
	w.wantSaid("it leaves the files as they are")
	w.wantOpenPulls(0)
}

func TestTwoRFCsCannotBeWithdrawnInFavourOfEachOther(t *testing.T) {
	w := newWorld(t, 2, nil)
	before := slices.Clone(w.records)
	w.act(approver, gate.Withdraw, 1, gate.Args{InFavourOf: 2})
	request := gate.Request{Kind: gate.Withdraw, By: approver2, Ref: w.card(2).Ref, Args: gate.Args{InFavourOf: 1}}
	w.wantRefused(request.By, request.Kind, request.Ref, request.Args, "approver withdrew RFC-0001 in favour of RFC-0002")

	// Two clicks at one moment each miss the other.
	act, err := gate.Decide(w.policy, *w.record(request.Ref.Key), gate.Elsewhere{Base: w.stored, Records: before}, request, w.now)
	if err != nil {
		t.Fatal(err)
	}
	w.append(act)
	w.pass()
	w.wantSaid("@approver2's withdrawal is cancelled: RFC-0001 was withdrawn first.")
	w.wantOpenPulls(1)
}

func TestAnUndoInAnOutageWarnsOfTheGreenPullRequest(t *testing.T) {
	w := newWorld(t, 2, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.propose("coder", register.Park{Number: 2, Stamp: w.stamp(), Reason: "Later."})
	w.confirm(approver, 2)
	w.down = true
	for n := register.RFCNumber(1); n <= 2; n++ {
		w.act(approver, gate.Undo, n, gate.Args{})
		if status := fmt.Sprint(w.card(n).Status); !strings.Contains(status, fmt.Sprintf("Do not merge pull request #%d", int(n))) {
			t.Errorf("in the outage, %s says %s", n, status)
		}
	}
	w.down = false
	w.pass()
	if status := fmt.Sprint(w.card(1).Status, w.card(2).Status); strings.Contains(status, "Do not merge") {
		t.Errorf("afterwards, the cards say %s", status)
	}
}

func TestAnUnknownAuthorIsNamedWhereSelfApprovalIsOff(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.SelfApproval = false })
	wantCard(t, w.card(1), gate.CardOpen, "the author is unknown", approver, approver2)
	w.edit("Version 0.", "Version 1.")
	wantCard(t, w.card(1), gate.CardOpen, "the author coder is unknown", approver, approver2)
}

func TestSomeoneWhoseRevisionWasCancelledIsNoAuthor(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.SelfApproval = false })
	w.act(approver, gate.Revise, 1, version(1, 1))
	w.pulls[0].State = gate.PullClosed
	w.pass()
	w.act(approver2, gate.Revise, 1, version(1, 2))
	w.land()
	w.wantRefused(approver2, gate.Approve, w.card(1).Ref, gate.Args{}, "self-approval is off")
	w.act(approver, gate.Approve, 1, gate.Args{})
}

func TestAnApprovalWaitsOutATypoInTheStatusLine(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.edit("Open ·", "Opne ·")
	w.wantOpenPulls(0)
	wantCard(t, w.card(1), gate.CardOpen, "approver's approval waits until then", approver, approver2)
	w.edit("Opne ·", "Open ·")
	w.land()
	wantCard(t, w.card(1), gate.CardPromoted, "ADR-0001")
}

func TestAnApprovalThatCanNoLongerBeWrittenNamesOneThingToDo(t *testing.T) {
	w := newWorld(t, 3, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.land()
	for n := register.RFCNumber(2); n <= 3; n++ {
		w.act(approver, gate.Approve, n, gate.Args{Supersedes: []register.ADRNumber{1}})
	}
	w.merge(w.pulls[1])
	w.pass()
	w.sleep(day)
	const step = "Undo the approval in Slack, then rule again."
	if status, card := w.pulls[2].Status, fmt.Sprint(w.card(3).Status); status.Verdict != gate.Failure ||
		!strings.Contains(status.Reason, step) || !strings.Contains(card, step) || strings.Contains(card, "the bot is fixing") {
		t.Fatalf("the check is %+v, and the card says %s", status, card)
	}
	w.act(approver, gate.Undo, 3, gate.Args{})
	w.act(approver, gate.Approve, 3, gate.Args{Supersedes: []register.ADRNumber{2}})
	w.land()
}

func TestADeletedADRIsReportedAndKeepsItsNumber(t *testing.T) {
	w := newWorld(t, 2, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.land()
	rest, _, _ := strings.Cut(w.file(rfcFile), "## RFC-0001")
	w.push("coder", with(with(w.base(), rfcFile, []byte(rest)), adrFile, []byte("# Decisions\n")))
	w.pass()
	w.wantSaid("!RFC-0001 and ADR-0001 (“Topic 1”) were deleted from main in example/shop by coder.")
	w.act(approver, gate.Approve, 2, gate.Args{})
	wantCard(t, w.card(2), gate.CardWaiting, "It will be ADR-0002.")
}

func TestAPullRequestThatLostItsNumberSaysSoOnTheCard(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.propose("coder", register.Raise{Number: 2, Wording: version(2, 0).Wording, At: w.now})
	w.act(approver, gate.Approve, 2, gate.Args{})
	key := w.card(2).Key
	w.edit("## RFC-0001", strings.Replace(entry(2), "Topic 2", "Another", 1)+"\n## RFC-0001")
	wantCard(t, w.record(key).Card(w.policy, w.memory), gate.CardWaiting, "RFC-0002 is taken on the base")
}

func TestAStateThatWasPushedToTheBaseWaitsForTheApprovers(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.edit("Open ·", "Withdrawn ·")
	wantCard(t, w.card(1), gate.CardWithdrawn, "Withdrawn.", approver, approver2)
	w.confirm(approver, 1)
	wantCard(t, w.card(1), gate.CardWithdrawn, "approver confirmed it")
}

func TestTheTurnPassesFromWhoeverMovedLast(t *testing.T) {
	w := newWorld(t, 2, nil)
	w.act(author, gate.Revise, 1, version(1, 1))
	w.act(member, gate.Object, 1, because)
	w.act(member, gate.Revise, 1, version(1, 2))
	wantCard(t, w.card(1), gate.CardOpen, "It is author's turn.", author)
	w.land()
	wantCard(t, w.card(1), gate.CardOpen, "It is author's turn.", author)
	w.act(author, gate.Revise, 1, version(1, 3))
	wantCard(t, w.card(1), gate.CardOpen, "It is member's turn.", member)

	w.act(author, gate.Revise, 2, version(2, 1))
	w.act(author, gate.Object, 2, because)
	wantCard(t, w.card(2), gate.CardOpen, "It is author's turn.", author)
}

func TestACardOffersJustWhatDecideAllows(t *testing.T) {
	kinds := []gate.Kind{gate.Approve, gate.Withdraw, gate.Park, gate.Settle, gate.Hold}
	for _, first := range kinds {
		w := newWorld(t, 1, nil)
		w.act(approver, first, 1, because)
		for range 2 { // before the merge, and after
			card := w.card(1)
			for _, kind := range append(kinds, gate.Object, gate.Revise, gate.Reactivate, gate.Amend) {
				err := gate.Allows(w.policy, *w.record(card.Key), gate.Request{Kind: kind, By: approver2, Ref: card.Ref})
				if slices.Contains(card.Acts, kind) != (err == nil) {
					t.Errorf("after %s, the card offers %v, and %s gets %v", first, card.Acts, kind, err)
				}
			}
			if len(w.openPulls()) > 0 {
				w.land()
			}
		}
	}
}

func TestAnAmendmentDoesNotClaimToEditAMissingADR(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.edit("Open ·", "Promoted → ADR-0009 ·")
	w.confirm(approver, 1)
	w.act(approver, gate.Amend, 1, because)
	if what := fmt.Sprint(w.described.What); !strings.Contains(what, "The ledger has no ADR of it") {
		t.Error(what)
	}
}

func TestARulingOnOtherWordsThanWereShownIsRefused(t *testing.T) {
	w := newWorld(t, 1, nil)
	seen := w.card(1).Ref
	w.edit("Version 0.", "Version 1.")
	w.wantRefused(approver, gate.Approve, seen, gate.Args{}, "has changed since you looked")
	w.wantRefused(member, gate.Approve, w.card(1).Ref, gate.Args{}, "Only an approver")
}

func TestAPromotionLandsOnlyWithTheADRThatWasApproved(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	pull := w.pulls[0]
	pull.Change = &gate.Change{Before: pull.Change.Before, After: replaced(pull.Change.After, adrFile, "Version 0.", "Version 9.")}
	w.merge(pull)
	w.pass()
	w.wantSaid("the ADR was no longer the one that was approved")
}

func TestARevisionThatTheMergeLeftOutHasNotLanded(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(author, gate.Revise, 1, version(1, 1))
	pull := w.pulls[0]
	pull.Change = &gate.Change{Before: pull.Change.Before, After: pull.Change.Before}
	w.merge(pull)
	w.pass()
	w.wantSaid("@author's revision lapsed: pull request #1 merged, and left RFC-0001 as it was")
}
