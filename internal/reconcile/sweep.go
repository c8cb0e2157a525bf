package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// adoptedKey is the key of a posting that has no card. Its presence records that
// adopt has run, which it does once for each database.
const adoptedKey gate.Key = ""

// adopt finds the cards that were posted before this database existed. They
// carry other keys, so they are known by their RFC's number; the newest wins.
func (c *chatLoop) adopt(ctx context.Context, outbox []QueuedNotice) error {
	found, err := c.findCards(ctx, time.Time{})
	if err != nil {
		return err
	}
	for _, record := range c.records {
		for _, card := range slices.Backward(found) {
			if record.OwnsCard(card.Key, card.RFC) {
				if err := c.savePosting(ctx, Posting{Key: record.Key, Message: card.ID, Revision: card.Revision}); err != nil {
					return err
				}
				found = slices.DeleteFunc(found, func(other FoundCard) bool { return other.ID == card.ID })
				break
			}
		}
	}
	// A channel that has cards has had the bot's first message too.
	if len(c.postings) > 0 && slices.ContainsFunc(outbox, func(l QueuedNotice) bool { return l.Notice.ID == gate.Greeting }) {
		if err := c.leader.MarkSent(ctx, c.id, gate.Greeting); err != nil {
			return err
		}
	}
	c.swept = time.Now()
	return c.savePosting(ctx, Posting{Key: adoptedKey, Tried: time.Now().UTC()})
}

// sweep compares the channel with the postings. It removes a second copy of a
// card, and has a live one that is missing or out of date written again.
func (c *chatLoop) sweep(ctx context.Context) error {
	var live []Posting
	for _, record := range c.records {
		if posting := c.postings[record.Key]; posting.Message != "" && c.inSweep(record) {
			live = append(live, posting)
		}
	}
	if len(live) > 0 {
		since := slices.MinFunc(live, func(a, b Posting) int { return a.Tried.Compare(b.Tried) }).Tried
		if !since.IsZero() {
			since = since.Add(-clockSkew)
		}
		found, err := c.findCards(ctx, since)
		if err != nil {
			return err
		}
		if err := c.repairCards(ctx, live, found); err != nil {
			return err
		}
	}
	c.swept = time.Now()
	return nil
}

// inSweep reports whether the sweep looks at a card. One that has only just
// closed could still be doubled, or set back, by a write that arrives late.
func (c *chatLoop) inSweep(record gate.Record) bool {
	summary := c.summary(record)
	return summary.live || time.Since(summary.moved) < 2*c.settings.Sweep
}

// repairCards marks the live postings that differ from what was found, and deletes
// a second copy of a card, but only if the first was found too.
func (c *chatLoop) repairCards(ctx context.Context, live []Posting, found []FoundCard) error {
	indexOf := func(posting Posting) int {
		return slices.IndexFunc(found, func(card FoundCard) bool { return card.ID == posting.Message })
	}
	for _, posting := range live {
		if i := indexOf(posting); i < 0 || found[i].Revision != posting.Revision {
			if err := c.markUnsure(ctx, posting.Key); err != nil {
				return err
			}
		}
	}
	for _, card := range found {
		if posting := c.postings[card.Key]; posting.Message != card.ID && indexOf(posting) >= 0 {
			c.log.Warn("removing a second copy of a card", "key", card.Key, "message", card.ID)
			if err := c.channel.DeleteCard(ctx, card.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// markUnsure forgets a card's revision, so that the next pass updates it. Slack's
// answer to that tells whether it is gone; a history that lacks it may only lag.
func (c *chatLoop) markUnsure(ctx context.Context, key gate.Key) error {
	posting := c.postings[key]
	posting.Revision = ""
	return c.savePosting(ctx, posting)
}

// sweepSoon makes the next sweep due within a minute, for a write that may yet
// arrive late. It does so by backdating the last one.
func (c *chatLoop) sweepSoon() {
	c.swept = soonest(c.swept, time.Now().Add(min(10*c.settings.Poll, time.Minute)-c.settings.Sweep))
}
