package reconcile_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

func TestACardWhoseAnswerWasLostIsFoundAndNotPostedAgain(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.channel.once("PostCard", answerLost)
		b.must(b.Accept(t.Context(), raise(author, "Title")))
		settle()
		same(t, "cards", len(b.channel.cards()), 2)
	})
}

func TestANoticeWhoseAnswerWasLostIsFoundAndNotPostedAgain(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.channel.once("PostNotice", answerLost)
		b.act(author, gate.Object)
		settle()
		same(t, "replies", len(b.channel.replies()), 1)
	})
}

func TestACardIsUpdatedBeforeTheNoticeThatTellsOfIt(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		// Holding up the chat loop lets the card's change and its notice meet in one pass.
		b.channel.once("PostCard", func(_ context.Context, effect func() error) error {
			b.act(approver, gate.Approve)
			time.Sleep(10 * time.Second)
			return effect()
		})
		b.must(b.Accept(t.Context(), raise(author, "Title")))
		settle()
		same(t, "the card, as the notice was posted", b.channel.replies()[0].under, gate.CardWaiting)
	})
}

func TestANoticeThatFailsHoldsBackTheLaterOnesOfItsThread(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.channel.once("PostNotice", callLost)
		b.act(author, gate.Object)
		b.act(approver, gate.Object)
		settle()
		var first []string
		for _, reply := range b.channel.replies() {
			first = append(first, strings.Fields(reply.notice.Lines[0].String())[0])
		}
		same(t, "who objected", first, list("author", "approver"))
	})
}

func TestACardIsRightAfterALostUpdateAndAChangeBack(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		before := b.channel.cards()[0].card
		b.channel.once("UpdateCard", func(ctx context.Context, effect func() error) error {
			b.act(author, gate.Resolve)
			time.Sleep(10 * time.Second)
			return answerLost(ctx, effect)
		})
		b.act(author, gate.Object)
		settle()
		same(t, "the card", b.channel.cards()[0].card.Revision(), before.Revision())
	})
}

func TestTheSweepRemovesASecondCardAndReplacesADeletedOne(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		card := b.channel.cards()[0]
		_, err := b.channel.PostCard(t.Context(), card.card, card.revision)
		b.must(err)
		time.Sleep(31 * time.Minute)
		same(t, "cards", b.channel.cards(), list(card))

		b.must(b.channel.DeleteCard(t.Context(), card.id))
		time.Sleep(31 * time.Minute)
		same(t, "cards", len(b.channel.cards()), 1)
	})
}

func TestANewLeaderWaitsForANoticeThatTheLastOneWasPosting(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		var arrive func() error
		b.channel.once("PostNotice", func(_ context.Context, effect func() error) error {
			arrive = effect
			b.store.leader.Resign()
			return errTimeout
		})
		b.act(author, gate.Object)
		settle()
		b.stop()
		time.AfterFunc(5*time.Second, func() { _ = arrive() })
		b.start()
		same(t, "replies", len(b.channel.replies()), 1)
	})
}
