package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// chatLoop makes the channel show what the database holds: cards, then notices.
type chatLoop struct {
	*Register
	leader       Leader
	pacer        *pacer
	leadingSince time.Time
	swept        time.Time // when the last sweep ended
	identity     Identity  // loaded by the first pass
	otherBotSeen time.Time // the time of the newest Sighting that was reported
	// summaries spare a pass from building the cards that have not changed.
	summaries map[gate.Key]cardSummary

	// The rest is loaded by each pass.
	rules    gate.Policy
	memory   gate.Memory
	common   string // a fingerprint of what all cards depend on, besides their records
	records  []gate.Record
	postings map[gate.Key]Posting
}

// cardSummary is what a pass needs to know of a card. It holds while the record's
// version and chatLoop.common stay the same.
type cardSummary struct {
	version          int64
	common, revision string
	live             bool
	moved            time.Time
}

// clockSkew allows for the difference between this machine's clock and Slack's.
const clockSkew = 5 * time.Minute

func newChatLoop(r *Register, leader Leader) *chatLoop {
	return &chatLoop{Register: r, leader: leader, leadingSince: time.Now(), pacer: newPacer(r.settings.Poll, r.log), summaries: map[gate.Key]cardSummary{}}
}

// pass returns when the next one is due. It stops between writes once ctx ends;
// a write that is under way runs on until writes ends.
func (c *chatLoop) pass(ctx, writes context.Context) (time.Time, error) {
	c.pacer.begin()
	// The outbox is read before the records, so the cards that this pass posts are
	// at least as new as the notices that it then sends.
	outbox, err := c.leader.Outbox(ctx, c.id)
	if err != nil {
		return time.Time{}, err
	}
	if err := c.load(ctx); err != nil {
		return time.Time{}, err
	}
	defer func() { c.records, c.postings = nil, nil }()

	if _, adopted := c.postings[adoptedKey]; !adopted && c.memory.BaseSeen {
		if done, _, err := c.pacer.attempt("adopt", func() error { return c.adopt(ctx, outbox) }); !done {
			return c.retryAt(), err
		}
		return time.Now(), nil
	}
	if err := c.syncCards(ctx, writes); err != nil {
		return time.Time{}, err
	}
	if err := c.send(ctx, writes, outbox); err != nil {
		return time.Time{}, err
	}
	if time.Since(c.swept) < c.settings.Sweep {
		return soonest(c.swept.Add(c.settings.Sweep), c.pacer.retry), nil
	}
	done, _, err := c.pacer.attempt("sweep", func() error { return c.sweep(ctx) })
	if done {
		return time.Now(), nil
	}
	return c.retryAt(), err
}

func (c *chatLoop) load(ctx context.Context) (err error) {
	if c.identity.ID == "" {
		if c.identity, err = c.store.Identity(ctx); err != nil {
			return err
		}
	}
	// Memory is read before the records, which are then no older than it.
	if c.memory, err = c.store.Memory(ctx, c.id); err != nil {
		return err
	}
	if c.records, err = c.store.Records(ctx, c.id); err != nil {
		return err
	}
	if !c.memory.BaseSeen {
		c.records = nil // no card is posted until the git loop has seen the base
	}
	slices.SortStableFunc(c.records, func(a, b gate.Record) int { return cmp.Compare(a.Number, b.Number) })
	postings, err := c.leader.Postings(ctx, c.id)
	c.postings = make(map[gate.Key]Posting, len(postings))
	for _, posting := range postings {
		c.postings[posting.Key] = posting
	}
	c.rules = c.policy(ctx)
	c.common = fingerprint.JSON(c.memory.Repo) + c.memory.Path
	return err
}

// shown reports whether a record has, or should have, a card.
func (c *chatLoop) shown(record gate.Record) bool {
	return record.Showable() && (record.HasCard || c.postings[record.Key].Message != "")
}

func (c *chatLoop) summary(record gate.Record) cardSummary {
	summary := c.summaries[record.Key]
	if summary.version != record.Version || summary.common != c.common {
		card := record.Card(c.rules, c.memory)
		summary = cardSummary{version: record.Version, common: c.common, revision: card.Revision(), live: card.Live(), moved: card.Moved}
		c.summaries[record.Key] = summary
	}
	return summary
}

func (c *chatLoop) syncCards(ctx, writes context.Context) error {
	for _, record := range c.records {
		posting := c.postings[record.Key]
		if !c.shown(record) || posting.Link != "" && posting.Revision == c.summary(record).revision {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		_, failure, err := c.pacer.attempt("card "+string(record.Key), func() error { return c.syncCard(writes, record) })
		if failure != nil {
			err = c.reportCardFailure(writes, record, failure)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reportCardFailure tells the last person who acted, in private, that the card
// cannot be posted until someone fixes the cause. The notice's id is the same each
// time, so the outbox takes it once; a later pass sends it.
func (c *chatLoop) reportCardFailure(ctx context.Context, record gate.Record, failure *Failure) error {
	notice, due := record.Unshown(faultOf(failure))
	if !due {
		return nil
	}
	return c.leader.Commit(ctx, c.id, Findings{Notices: []gate.Notice{notice}})
}

// syncCard brings one card up to date, posting it if it is not there.
func (c *chatLoop) syncCard(ctx context.Context, record gate.Record) (err error) {
	posting := c.postings[record.Key]
	posting.Key = record.Key
	if posting.Message == "" && !posting.Tried.IsZero() {
		if posting, err = c.readBack(ctx, posting); err != nil {
			return err
		}
	}
	card, revision := record.Card(c.rules, c.memory), c.summary(record).revision
	if posting.Message != "" && posting.Revision != revision {
		if posting, err = c.update(ctx, posting, card, revision); err != nil {
			return err
		}
	}
	if posting.Message == "" {
		if posting, err = c.post(ctx, posting, card, revision); err != nil {
			return err
		}
	}
	posting.Revision = revision
	if err := c.savePosting(ctx, posting); err != nil || posting.Link != "" {
		return err
	}
	if posting.Link, err = c.channel.Permalink(ctx, posting.Message); errors.Is(err, ErrGone) {
		return cmp.Or(c.savePosting(ctx, Posting{Key: record.Key}), ErrMoved)
	} else if err != nil {
		return err
	}
	defer c.wakeGit.send() // pull requests and statuses link to the card
	return c.savePosting(ctx, posting)
}

// update returns a posting with no message if the card turns out to be gone.
func (c *chatLoop) update(ctx context.Context, posting Posting, card gate.Card, revision string) (Posting, error) {
	if posting.Revision == "" {
		c.sweepSoon() // an update that had no clear answer may yet arrive, after this one
	}
	// Until the update is known to have worked, the card could show either.
	posting.Revision = ""
	if err := c.savePosting(ctx, posting); err != nil {
		return posting, err
	}
	err := c.channel.UpdateCard(ctx, posting.Message, card, withWriter(revision, c.identity))
	if errors.Is(err, ErrGone) {
		return Posting{Key: posting.Key}, nil
	}
	if err == nil {
		c.log.Info("card updated", "key", posting.Key, rfcAttr(card.Number), "state", card.State)
	}
	return posting, err
}

// post stores the attempt first, so that after a lost answer the card is searched for.
func (c *chatLoop) post(ctx context.Context, posting Posting, card gate.Card, revision string) (_ Posting, err error) {
	if posting.Tried.IsZero() {
		posting.Tried = time.Now().UTC()
	}
	if err := c.savePosting(ctx, posting); err != nil {
		return posting, err
	}
	if posting.Message, err = c.channel.PostCard(ctx, card, withWriter(revision, c.identity)); err == nil {
		c.log.Info("card posted", "key", posting.Key, rfcAttr(card.Number), "state", card.State, "message", posting.Message)
	}
	return posting, err
}

// readBack looks for a card whose posting had no clear answer.
func (c *chatLoop) readBack(ctx context.Context, posting Posting) (Posting, error) {
	found, err := c.findCards(ctx, posting.Tried.Add(-clockSkew))
	for _, card := range found {
		if card.Key == posting.Key {
			posting.Message, posting.Revision = card.ID, card.Revision
		}
	}
	if err == nil && posting.Message == "" {
		c.sweepSoon() // it is about to be posted again, and the first may yet arrive
	}
	return posting, err
}

func (c *chatLoop) savePosting(ctx context.Context, posting Posting) error {
	if posting == c.postings[posting.Key] {
		return nil
	}
	if err := c.leader.SavePosting(ctx, c.id, posting); err != nil {
		return err
	}
	c.postings[posting.Key] = posting
	return nil
}

// retryAt is when to go on with work that had to wait.
func (c *chatLoop) retryAt() time.Time {
	return soonest(time.Now().Add(c.settings.Sweep), c.pacer.retry)
}
