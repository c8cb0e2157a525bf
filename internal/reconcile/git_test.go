package reconcile_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

func TestAnApprovalLeadsToOnePullRequestWhateverIsLost(t *testing.T) {
	for _, method := range list("Read", "Commit", "SetBranch", "OpenPull", "SetStatus") {
		for name, m := range map[string]mishap{"call": callLost, "answer": answerLost} {
			t.Run(method+" "+name, func(t *testing.T) {
				withBot(t, func(t *testing.T, b *bot) {
					b.repo.once(method, m)
					b.act(approver, gate.Approve)
					settle()
					same(t, "pull requests", b.repo.summary(), list("open success"))
					same(t, "branches", len(b.repo.branches), 1)
				})
			})
		}
	}
}

func TestALeaderReplacedInMidPushWritesNoMoreAndItsSuccessorFinishes(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.repo.once("SetBranch", func(_ context.Context, effect func() error) error {
			b.store.leader.Resign()
			time.Sleep(time.Second)
			return effect()
		})
		b.act(approver, gate.Approve)
		b.repo.openUnrelated("typo")
		settle()
		b.repo.openUnrelated("later")
		time.Sleep(5 * time.Minute)
		pulls := b.repo.summary()
		same(t, "pull requests", len(pulls), 2)
		same(t, "the later one has no status", pulls[1], "open ")

		b.stop()
		b.start()
		same(t, "pull requests", b.repo.summary(), list("open success", "open success", "open success"))
		same(t, "branches", len(b.repo.branches), 3)
	})
}

func TestAWriteUnderWayIsFinishedAtAStop(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.repo.once("Commit", func(_ context.Context, effect func() error) error {
			time.Sleep(2 * time.Second)
			return effect()
		})
		b.act(approver, gate.Approve)
		time.Sleep(time.Second)
		b.stop()
		same(t, "pull requests", len(b.repo.summary()), 1)
	})
}

func TestAnUndoAfterThePlanStopsTheMerge(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBot(t, newShop())
		b.start()
		b.act(approver, gate.Approve)
		settle()
		b.stop()
		b.settings.Policy.AutoMerge = list(gate.Approve)
		b.repo.once("Read", func(_ context.Context, effect func() error) error {
			b.act(approver, gate.Undo) // the pass has read the records
			return effect()
		})
		b.start()
		same(t, "pull requests", b.repo.summary(), list("closed"))
	})
}

func TestNoCallIsMadeWhileTheServiceAsksForAPause(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.repo.once("Commit", func(context.Context, func() error) error {
			return &reconcile.Failure{Cause: "Too many calls.", RetryAfter: 10 * time.Minute}
		})
		b.act(approver, gate.Approve)
		settle()
		b.repo.openUnrelated("typo")
		b.must(b.Wake(t.Context()))
		time.Sleep(9 * time.Minute)
		same(t, "during the pause", b.repo.summary(), list("open "))
		settle()
		same(t, "after it", b.repo.summary(), list("open success", "open success"))
	})
}

func TestAnActDoesNotWaitForItsRegistersTurn(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.stop()
		b.repo.always("AwaitTurn", func(ctx context.Context, _ func() error) error {
			<-ctx.Done()
			return ctx.Err()
		})
		b.repo.openUnrelated("typo")
		b.start()
		same(t, "pull requests before the act", b.repo.summary(), list("open "))
		b.act(approver, gate.Approve)
		time.Sleep(time.Second)
		same(t, "pull requests", b.repo.summary(), list("open success", "open success"))
	})
}

func TestOnePlanMergesOnePullRequestAtMost(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.act(approver, gate.Approve)
		b.must(b.Accept(t.Context(), raise(author, "Title")))
		settle()
		b.stop()
		b.settings.Policy.AutoMerge = list(gate.Approve, gate.Raise)
		var calls []string
		for _, method := range list("Read", "MergePull") {
			b.repo.always(method, func(_ context.Context, effect func() error) error {
				calls = append(calls, method)
				return effect()
			})
		}
		b.start()
		b.stop()
		same(t, "the first calls", calls[:3], list("Read", "MergePull", "Read"))
	})
}

func TestAnotherRepositoryUnderTheSameNameIsLeftAlone(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.stop()
		b.repo.id++
		b.start()
		b.act(approver, gate.Approve)
		settle()
		same(t, "branches", len(b.repo.branches), 0)
		same(t, "warnings", b.log.count("no longer the repository"), 1)
	})
}
