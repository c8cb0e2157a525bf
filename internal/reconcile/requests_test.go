package reconcile_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if refusal, ok := errors.AsType[*gate.Refusal](err); !ok || !strings.Contains(refusal.Reason, words) {
		t.Errorf("got %v, want a refusal that says %q", err, words)
	}
}

func raise(by gate.Person, title string) gate.Request {
	req := gate.Request{Kind: gate.Raise, By: by, Token: rand.Text()}
	req.Args.Wording.Title, req.Args.Wording.Proposal = title, "A proposal."
	return req
}

func TestOfTwoRulingsInOneInstantTheFirstWins(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.store.once("Append", func(_ context.Context, effect func() error) error {
			b.act(approver2, gate.Withdraw) // after the approval was judged
			return effect()
		})
		refused(t, b.Accept(t.Context(), b.request(approver, gate.Approve)), "approver2 withdrew")
		same(t, "events", b.events(), list(gate.Withdraw))
	})
}

func TestAnActThatLostARaceIsJudgedAgainAndMayStillStand(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.store.once("Append", func(_ context.Context, effect func() error) error {
			b.act(approver2, gate.Object)
			return effect()
		})
		b.act(approver, gate.Object)
		same(t, "events", b.events(), list(gate.Object, gate.Object))
	})
}

func TestARequestDeliveredTwiceIsRecordedOnceAndNeverRefused(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		for _, req := range list(raise(author, "Title"), b.request(approver, gate.Approve)) {
			b.must(b.Accept(t.Context(), req))
			settle()
			b.must(b.Accept(t.Context(), req))
		}
		same(t, "events", b.events(), list(gate.Raise, gate.Approve))
	})
}

func TestAPersonIsToldTheTruthAfterAnUnclearCommit(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.store.once("Append", callLost)
		same[error](t, "the answer", b.Accept(t.Context(), b.request(approver, gate.Approve)), errTimeout)
		b.store.once("Append", answerLost)
		b.act(approver, gate.Approve)
		same(t, "events", b.events(), list(gate.Approve))
	})
}

func TestOnePersonCannotFloodTheRegisters(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		other := newShop()
		b := newBot(t, newShop(), other)
		b.start()
		b.store.leader.Resign() // no pass is needed
		for range 5 {           // what is not recorded does not count
			refused(t, b.Accept(t.Context(), raise(approver, "")), "title")
		}
		for range 100 {
			req := raise(approver, "Title")
			b.must(other.Accept(t.Context(), req))
			b.must(other.Accept(t.Context(), req)) // a second delivery is neither counted nor refused
		}
		refused(t, b.Accept(t.Context(), raise(approver, "Title")), "a great deal")
		b.must(b.Accept(t.Context(), raise(author, "Title")))
		b.act(approver, gate.Approve)
		refused(t, b.Accept(t.Context(), b.request(approver, gate.Undo)), "a great deal")
		time.Sleep(time.Minute)
		b.act(approver, gate.Undo)
	})
}

func TestPassesWaitForTheActsBeingRecordedButNotForLong(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		var reads atomic.Int32
		b.repo.always("Read", func(_ context.Context, effect func() error) error {
			reads.Add(1)
			return effect()
		})
		b.store.once("Append", func(_ context.Context, effect func() error) error {
			for range 4 {
				b.must(b.Wake(t.Context()))
				time.Sleep(100 * time.Millisecond)
			}
			same(t, "passes at first", reads.Load(), 0)
			time.Sleep(time.Second)
			same(t, "passes for four wake-ups, while the act is stuck", reads.Load(), 1)
			return effect()
		})
		b.act(approver, gate.Approve)
		time.Sleep(10 * time.Millisecond)
		same(t, "pull requests, just after it is recorded", b.repo.summary(), list("open success"))
	})
}
