package faults

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

var withReviews = setup{webhooks: true, register: "github_reviews: true\n    people: {approver: " + fakeslack.ApproverID + "}"}

// reviewed opens a pull request that wants a ruling, approves it, and pushes other files to it.
func (w *world) reviewed() (pull int) {
	w.forgePromotion("by-hand", "RFC-0001")
	pull = w.OpenPull("by-hand")
	w.settle()
	w.Must(w.Repo.Review(pull, rig.Approver, fakegithub.Approved))
	w.Push("by-hand", map[string]string{"main.go": "package main\n"})
	return pull
}

func (w *world) confirmedOnce(pull int) {
	w.expect("confirmations", len(where(w.events(), func(e gate.Event) bool { return e.Kind == gate.Confirm })), 1)
	w.expect("replies", len(where(w.Thread(w.cardOf("RFC-0001")), func(m fakeslack.Message) bool { return strings.Contains(rig.Words(m), "Made on GitHub") })), 1)
	w.expect("private messages", len(w.Slack.State().Ephemeral), 0)
	w.expect("green pull requests", len(where(w.openPulls(), green)), 1)
	comments := w.Repo.Pulls()[pull-1].Comments
	if w.expect("comments", len(comments), 1); len(comments) > 0 {
		w.Contains(comments[0].Body, "Ruling: approver confirmed it on GitHub.")
	}
}

func TestAReviewCountsOnceThroughLostAndRepeatedWebhooks(t *testing.T) {
	inWorld(t, withReviews, func(w *world) {
		pull := w.reviewed()
		w.settle() // no webhook has come
		w.confirmedOnce(pull)
		for range 2 {
			for _, d := range w.GitHub.Deliveries() {
				w.deliver(d)
			}
			w.restart()
		}
		w.settle()
		w.confirmedOnce(pull)
	})
}

// objected is reviewed for a review that requests changes, of a pull request that only revises.
func (w *world) objected() (pull int) {
	w.reword("by-hand", w.entry("", "RFC-0001"), "The opposite, take1.")
	pull = w.OpenPull("by-hand")
	w.settle()
	w.Must(w.Repo.Review(pull, rig.Approver, fakegithub.ChangesRequested))
	return pull
}

// The rules would refuse a second confirmation, but only its token stops a second objection.
func (w *world) objectedOnce(int) {
	w.expect("events", len(w.events()), 1)
	w.shows("RFC-0001", "open", "Blocked by approver's objection")
}

func TestADismissalIsSeenThoughThePullRequestDoesNotChange(t *testing.T) {
	inWorld(t, withReviews, func(w *world) {
		pull := w.objected()
		w.settle()
		w.objectedOnce(pull)
		w.restart() // so that no sweep is due
		w.pass(poll + 10*time.Second)
		w.Must(w.Repo.DismissReview(pull, w.Repo.Pulls()[pull-1].Reviews[0].ID, rig.Approver))
		w.pass(poll)
		w.shows("RFC-0001", "open", "an approver's turn")
	})
}

func TestAReviewCountsOnceThroughAMishapAtAnyCall(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]reviewStory{
		"approve": {(*world).reviewed, (*world).confirmedOnce},
		"object":  {(*world).objected, (*world).objectedOnce},
	} {
		for i, target := range s.tell(t, nil) {
			for j, m := range mishaps {
				if inSpread := target.name == "Append" || target.write && (i+j)%len(mishaps) == 0; !inSpread && !*fullMatrix {
					continue
				}
				t.Run(fmt.Sprint(name, "/", target.id(), "/", m.name), func(t *testing.T) {
					t.Parallel()
					s.tell(t, func(c call) mishap {
						if c.name != target.name || c.nth != target.nth {
							return mishap{}
						}
						return m.mishap
					})
				})
			}
		}
	}
}

type reviewStory struct {
	review func(*world) (pull int)
	check  func(_ *world, pull int)
}

// tell returns the calls that the bot made after the review.
func (s reviewStory) tell(t *testing.T, plan func(call) mishap) (calls []call) {
	runWorld(t, withReviews, func(w *world) {
		pull := s.review(w)
		began := time.Now()
		w.disturb(plan)
		w.settle()
		calls = w.callsSince(began, anyCall)
		s.check(w, pull)
	})
	return calls
}
