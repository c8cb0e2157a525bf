package gate_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

func withReviews(p *gate.Policy) {
	p.GitHubReviews, p.Report, p.People = true, gate.ReportEverywhere, map[string]gate.UserID{}
	for _, who := range []gate.Person{author, member, approver, approver2, billing, security} {
		p.People[who.Name] = who.ID
	}
}

// approveAt submits an approving review of a commit, and runs a pass.
func (w *world) approveAt(pull *gate.Pull, commit gate.SHA, by gate.Person) {
	pull.Reviews = append(pull.Reviews, gate.PullReview{ID: int64(100*int(pull.Number) + len(pull.Reviews)), Login: by.Name,
		Verdict: gate.ReviewApproves, Commit: commit, Change: w.change(pull.Change.MergeBase, commit)})
	seen := gate.World{Policy: w.policy, Memory: w.memory, Records: w.records, Snapshot: w.snapshot()}
	for _, v := range seen.NewReviews() {
		requests, why := seen.Requests(v, by)
		partly := false
		for _, req := range requests {
			if _, err := w.accept(req); err != nil {
				why = cmp.Or(why, err.Error())
			} else {
				partly = true
			}
		}
		w.judged = append(w.judged, gate.JudgedReview{Review: v.Ref, Uncounted: gate.Uncounted{By: by, Why: why}, Partly: partly})
	}
	w.pass()
}

func (w *world) wantNoRuling(title, why string) {
	w.Helper()
	if card := w.titled(title); len(w.record(card.Key).Acts) > 0 {
		w.Errorf("the review was taken for a ruling: %s", card.Status)
	}
	w.wantSaid(why)
}

func (w *world) wantReport(pull *gate.Pull, says string) {
	w.Helper()
	if said := fmt.Sprint(w.reports[pull.Number]); !strings.Contains(said, says) {
		w.Errorf("the report does not say %q: %s", says, said)
	}
}

func TestTheReportDoesNotInviteAMergeDuringTheWait(t *testing.T) {
	eachFolder(t, func(p *gate.Policy) { withReviews(p); p.Wait = time.Hour }, func(w folderWorld) {
		pull := w.offer("0000-hooks", "Hooks")
		w.approveAt(pull, pull.Head, approver)
		w.wantReport(pull, "Turn: nobody. It waits for the waiting period")
		w.sleep(2 * time.Hour)
		w.wantReport(pull, "Turn: author. The ruling is complete")
	})
}

func TestTheReportOnARevisionDoesNotCallItApproved(t *testing.T) {
	w := newWorld(t, 1, withReviews)
	pull := w.byHand(replaced(w.base(), rfcFile, "Version 0", "Version 1"))
	w.act(approver, gate.Approve, 1, gate.Args{})
	w.wantReport(pull, "on the text without that")
	w.wantReport(pull, "merging this first would lapse that")
}

func TestAReviewDoesNotAcceptAFileThatSaysOtherwise(t *testing.T) {
	for _, status := range []string{"rejected", "deferred", "deprecated", "superseded by ADR-0001", "simmering"} {
		t.Run(status, func(t *testing.T) {
			w := newFolderWorld(t, "proposed", withReviews)
			w.open = status
			pull := w.offer("0000-hooks", "Hooks")
			w.wantCheck(pull, gate.Failure, "must rule on its card")
			if says := fmt.Sprint(w.titled("Hooks").Status); !strings.Contains(says, "a ruling replaces it") {
				t.Errorf("the card does not warn of the status: %s", says)
			}
			first := pull.Head
			w.approveAt(pull, first, approver)
			w.wantNoRuling("Hooks", "a review can only accept")

			// The digest is the same under either status.
			w.amend(pull, w.dir+"/0000-hooks.md", status, "accepted")
			w.approveAt(pull, first, approver2)
			w.wantNoRuling("Hooks", "a review can only accept")
			w.approveAt(pull, pull.Head, approver2)
			w.wantFiles(pull.Change.After, "0001-first", "0002-hooks")
		})
	}
}

func TestAReviewDoesNotLiftAHold(t *testing.T) {
	eachFolder(t, withReviews, func(w folderWorld) {
		pull := w.offer("0000-hooks", "Hooks")
		w.rule(approver, gate.Hold, "Hooks", gate.Args{Text: "the migration ships"})
		w.approveAt(pull, pull.Head, approver)
		w.wantNoRuling("Hooks", "does not lift a hold")
		w.wantReport(pull, "Ruling: approver approved it, and held the promotion.")
	})
}

func TestAReviewApprovesEachNewFileThatNeedsARuling(t *testing.T) {
	w := newFolderWorld(t, "proposed", withReviews)
	files := with(w.base(), w.dir+"/0000-later.md", []byte(w.text("Later")))
	w.open = "accepted"
	files = with(with(files, w.dir+"/0000-hooks.md", []byte(w.text("Hooks"))), w.dir+"/0000-queue.md", []byte(w.text("Queue")))
	pull := w.world.open("author", "three", w.commit(replaced(files, w.dir+"/0001-first.md", "is decided", "was decided")), w.head)
	pull.Paths = []string{"main.go"}
	w.pass()
	w.approveAt(pull, pull.Head, approver)
	w.wantFiles(pull.Change.After, "0000-later", "0001-first", "0002-hooks", "0003-queue")
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
	w.wantSettled("Queue", gate.CardPromoted)
	w.wantSettled("Later", gate.CardOpen)
}

func TestTheReportSaysWhoIsMissingAndDropsAReasonThatAPushOutdates(t *testing.T) {
	w := areaWorld(t, withReviews)
	pull := w.propose("author", register.Raise{Number: 1, At: w.now, Wording: register.Wording{Title: "Refunds", Proposal: "At once.", AppliesTo: "billing"}})
	w.approveAt(pull, pull.Head, billing)
	w.wantReport(pull, "Turn: approver. It waits for more approvers: billing waiting.")
	w.wantReport(pull, "needs no ruling")
	w.amend(pull, rfcFile, "At once", "Soon")
	if left := w.reports[pull.Number].Uncounted; len(left) > 0 {
		t.Errorf("after a push the report still says %s", left)
	}
}

func TestACardDoesNotCallABlockedRulingReadyToMerge(t *testing.T) {
	w := newFolderWorld(t, "proposed", nil)
	w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.rule(member, gate.Object, "Hooks", gate.Args{Text: "Too soon."})
	if says := fmt.Sprint(w.titled("Hooks").Status); strings.Contains(says, "finishes the decision") {
		t.Errorf("the card says %s", says)
	}
}

func TestAnAreasApproverCanInviteAFork(t *testing.T) {
	w := newFolderWorld(t, "", withAreas)
	pull := w.world.open("author", "fork", w.commit(with(w.base(), w.dir+"/0000-hooks.md", []byte(w.text("Hooks")))), w.head)
	pull.Fork = true
	w.pass()
	if _, err := w.accept(gate.Request{Kind: gate.Invite, By: billing, Ref: gate.Ref{Where: pull.Number}}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	w.wantSaid("Look for its card")
	w.wantRefused(billing, gate.Approve, w.titled("Hooks").Ref, gate.Args{}, "not one of the register's")
}

func TestAReviewCountsForTheFilesOfItsMakersArea(t *testing.T) {
	w := newFolderWorld(t, "", func(p *gate.Policy) { withAreas(p); withReviews(p) })
	files := with(w.base(), w.dir+"/0000-hooks.md", []byte(w.text("Hooks")))
	pull := w.byHand(with(files, w.dir+"/0000-refunds.md", []byte(w.text("Refunds")+"\n## Applies to\n\nbilling\n")))
	w.approveAt(pull, pull.Head, approver)
	w.wantSaid("counted for a part of it")
	w.wantFiles(pull.Change.After, "0000-refunds", "0001-first", "0002-hooks")
	w.approveAt(pull, pull.Head, billing)
	w.land()
	w.wantFiles(w.base(), "0001-first", "0002-hooks", "0003-refunds")
}
