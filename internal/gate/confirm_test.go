package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

func (w *world) promotion(by string) register.Promote {
	return register.Promote{Number: 1, ADR: 1, Stamp: register.Stamp{By: by, At: w.now}, Draft: register.Draft{Title: "Topic 1", Decision: "Never log tokens."}}
}

func mapAuthor(p *gate.Policy) { p.People = map[string]gate.UserID{"author": author.ID} }

func TestARequestForChangesReachesTheAuthorAndHoldsThePullRequest(t *testing.T) {
	w := newWorld(t, 1, mapAuthor)
	pull := w.propose("author", w.promotion("approver"))
	if _, err := w.accept(gate.Request{Kind: gate.Object, By: approver, Ref: w.card(1).Confirms[0].Ref, Args: gate.Args{Text: "Say which tokens."}}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	w.wantSaid("approver requested changes to RFC-0001 in pull request #1. It is your turn, @author.")
	wantCard(t, w.card(1), gate.CardOpen, "It is author's turn.", author)
	if comment := fmt.Sprint(w.comments[pull.Number]); !strings.Contains(comment, "approver wrote: Say which tokens.") || strings.Count(comment, "requested changes") != 1 {
		t.Errorf("the comment is %s", comment)
	}
	w.wantRefused(approver2, gate.Confirm, w.card(1).Confirms[0].Ref, gate.Args{}, "Resolve it first")

	w.amend(pull, adrFile, "Never log tokens.", "Never log API tokens.")
	w.wantSaid("@approver: does this answer you?")
	wantCard(t, w.card(1), gate.CardOpen, "It is approver's turn.", approver)
	if !strings.HasSuffix(pull.Status.Reason, "approver must press Confirm in Slack.") {
		t.Errorf("after the push, the check is %+v", pull.Status)
	}
	if diff := w.card(1).Confirms[0].SinceRuled; !strings.Contains(diff.Before, "Never log tokens.") || !strings.Contains(diff.After, "API tokens") {
		t.Errorf("since the request: %+v", diff)
	}
	w.confirm(approver, 1)
	w.land()
	wantCard(t, w.card(1), gate.CardPromoted, "approver confirmed it")
}

func TestARequestForChangesBlocksARewordedADRAndEndsWithItsPullRequest(t *testing.T) {
	w := newWorld(t, 1, mapAuthor)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.land()
	pull := w.open("author", "reword", w.commit(replaced(w.base(), adrFile, "Version 0.", "Version 1.")), w.head)
	w.pass()
	ref := w.card(1).Confirms[0].Ref
	w.confirm(approver2, 1)
	if _, err := w.accept(gate.Request{Kind: gate.Object, By: approver, Ref: ref, Args: because}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	if wantCard(t, w.card(1), gate.CardPromoted, "It is author's turn.", author); pull.Status.Verdict == gate.Success {
		t.Errorf("the check is %+v", pull.Status)
	}
	pull.State = gate.PullClosed
	w.pass()
	if objections := w.card(1).Objections; len(objections) > 0 {
		t.Errorf("still open: %+v", objections)
	}
}

func TestConfirmWarnsOfARulingInAnotherName(t *testing.T) {
	for name, warned := range map[string]bool{"approver": false, "approver2": true} {
		w := newWorld(t, 1, nil)
		w.propose("coder", w.promotion(name))
		if shown := fmt.Sprint(w.card(1).Confirms[0].Warnings); !strings.Contains(shown, "line names "+name+".") {
			t.Errorf("beforehand: %s", shown)
		}
		w.confirm(approver, 1)
		if status := fmt.Sprint(w.card(1).Status); strings.Contains(status, "but it was confirmed by approver") != warned {
			t.Errorf("in the name of %s: %s", name, status)
		}
	}
}

func TestAQuorumConfirmsItsOwnLineInAnyOrder(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.Quorum = 2 })
	w.propose("coder", w.promotion("approver and approver2"))
	for _, who := range []gate.Person{approver2, approver} {
		w.confirm(who, 1)
		if said := fmt.Sprint(w.card(1), w.notices); strings.Contains(said, "but it was confirmed by") {
			t.Errorf("after %s: %s", who.Name, said)
		}
	}
}

func TestAConfirmationLapsesWithOneWordAndTheCardShowsWhich(t *testing.T) {
	w := newWorld(t, 1, nil)
	pull := w.propose("coder", w.promotion("approver"))
	w.confirm(approver, 1)
	w.amend(pull, adrFile, "Never", "Rarely")
	w.amend(pull, adrFile, "Rarely", "Always")
	if pull.Status.Verdict != gate.Failure {
		t.Fatalf("the check is %+v", pull.Status)
	}
	if diff := w.card(1).Confirms[0].SinceRuled; !strings.Contains(diff.Before, "Never") || !strings.Contains(diff.After, "Always") {
		t.Errorf("since the confirmation: %+v", diff)
	}
}

func TestImprovingTheADROnTheBotsBranchIsOneQuietMessage(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.heard()
	w.amend(w.pulls[0], adrFile, "Version 0.", "Version 0, in better words.")
	if len(w.notices) != 1 || w.notices[0].Broadcast || !strings.Contains(w.notices[0].Diff.After, "better words") {
		t.Fatalf("the notices are %+v", w.notices)
	}
	if _, err := w.accept(gate.Request{Kind: gate.Confirm, By: approver, Ref: w.notices[0].Confirm}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	w.land()
	wantCard(t, w.card(1), gate.CardPromoted, "ADR-0001")
}

func TestARequestForChangesOnTheBotsBranchIsNotTheBotsTurn(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(author, gate.Revise, 1, gate.Args{Wording: register.Wording{Title: "Tokens", Proposal: "Version 1."}})
	w.land()
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.amend(w.pulls[1], adrFile, "Version 1.", "Version 1, in better words.")
	if _, err := w.accept(gate.Request{Kind: gate.Object, By: approver, Ref: w.card(1).Confirms[0].Ref, Args: because}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	wantCard(t, w.card(1), gate.CardOpen, "It is author's turn.", author)
}

func TestConfirmWarnsThatItLeavesOutARevisionOnTheCard(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.propose("coder", w.promotion("approver"))
	warned := func() bool { return strings.Contains(fmt.Sprint(w.card(1).Confirms[0].Warnings), "have not merged") }
	if warned() {
		t.Error("it warns with no revision")
	}
	w.act(author, gate.Revise, 1, gate.Args{Wording: register.Wording{Title: "Tokens", Proposal: "Version 1."}})
	if !warned() {
		t.Errorf("the warnings are %q", w.card(1).Confirms[0].Warnings)
	}
}

func TestAParkingAsTheFirstReleaseWroteItIsStillTheBots(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.act(approver, gate.Park, 1, gate.Args{Text: "No time.", Until: "2999-01-01"})
	w.amend(w.pulls[0], rfcFile, "2999-01-01. No time.", "2999-01-01, No time.")
	if status := w.pulls[0].Status; status.Verdict != gate.Success || !strings.Contains(status.Reason, "approver parked") {
		t.Fatalf("the check is %+v", status)
	}
	w.land()
	wantCard(t, w.card(1), gate.CardParked, "approver parked it")
}

func TestAPromotionByHandNeedsTheQuorum(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.Quorum = 2 })
	pull := w.propose("coder", w.promotion("approver"))
	w.confirm(approver, 1)
	w.wantRefused(approver, gate.Confirm, w.card(1).Confirms[0].Ref, gate.Args{}, "each person counts once")
	if pull.Status.Verdict != gate.Pending {
		t.Errorf("with one of two, the check is %+v", pull.Status)
	}
	w.confirm(approver2, 1)
	w.land()
}

func TestTheAdviceAfterAnUnruledMergeWorks(t *testing.T) {
	w := newWorld(t, 1, nil)
	w.merge(w.propose("coder", w.promotion("approver")))
	w.pass()
	w.wantSaid("correct it in a new pull request: an entry can be reworded, reopened or superseded")
	w.open("coder", "reopen", w.commit(replaced(w.base(), rfcFile, "Promoted → ADR-0001", "Open")), w.head)
	w.pass()
	for _, confirm := range w.card(1).Confirms {
		if confirm.Ref.Where != 0 {
			if _, err := w.accept(gate.Request{Kind: gate.Confirm, By: approver, Ref: confirm.Ref}); err != nil {
				t.Fatal(err)
			}
		}
	}
	w.pass()
	w.land()
	if card := w.card(1); card.State != gate.CardOpen || len(card.Confirms) > 0 {
		t.Errorf("the card is %s, and asks %+v", card.State, card.Confirms)
	}
}
