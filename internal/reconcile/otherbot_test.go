package reconcile_test

import (
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

const otherBot = "another bot, with a different database"

func TestTwoBotsInOneChannelEachNameTheOther(t *testing.T) {
	withBot(t, func(t *testing.T, first *bot) {
		second := newBot(t, &shop{repo: first.repo, channel: first.channel})
		second.start()
		same(t, "warnings of the newcomer, at its start", second.log.count(otherBot), 1)
		second.act(author, gate.Object) // which reaches only the card
		time.Sleep(31 * time.Minute)
		same(t, "the first has warned by its next sweep", first.log.count(otherBot) > 0, true)
	})
}

func TestABotInAnotherChannelIsKnownByItsPullRequests(t *testing.T) {
	withBot(t, func(t *testing.T, first *bot) {
		second := newBot(t, &shop{repo: first.repo, channel: &channel{}})
		second.start()
		second.act(approver, gate.Approve)
		time.Sleep(2 * time.Minute)
		same(t, "warnings", first.log.count(otherBot), 1)
		seen, err := first.store.OtherBot(t.Context(), first.ID())
		first.must(err)
		same(t, "it is stored for doctor", seen.At.IsZero(), false)
	})
}

func TestABotAloneWarnsOfNoOther(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.repo.once("OpenPull", answerLost)
		b.act(approver, gate.Approve)
		b.repo.openUnrelated("rfcgate/fix-a-typo")
		settle()
		b.stop()
		b.start()
		time.Sleep(31 * time.Minute)
		same(t, "warnings", b.log.count(otherBot), 0)
	})
}

func TestTheCardsOfALostDatabaseAreMentionedOnce(t *testing.T) {
	withBot(t, func(t *testing.T, lost *bot) {
		lost.stop()
		b := newBot(t, lost.shop)
		b.start()
		b.stop()
		b.start()
		time.Sleep(31 * time.Minute)
		same(t, "warnings", b.log.count(otherBot), 1)
		same(t, "cards", len(b.channel.cards()), 1)
	})
}
