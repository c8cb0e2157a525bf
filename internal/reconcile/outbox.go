package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// send posts the outbox, keeping each card's thread in order: a notice that fails
// holds back the later ones of its thread.
func (c *chatLoop) send(ctx, writes context.Context, outbox []QueuedNotice) error {
	stuck := map[gate.Key]bool{}
	for _, queued := range outbox {
		if err := ctx.Err(); err != nil {
			return err
		}
		key := queued.Notice.Key
		thread, ready := c.thread(queued.Notice)
		if !ready || stuck[key] && key != "" {
			continue
		}
		done, _, err := c.pacer.attempt("notice "+queued.Notice.ID, func() error { return c.deliver(writes, thread, queued) })
		if err != nil {
			return err
		}
		stuck[key] = !done
	}
	return nil
}

// thread says where a notice goes, and whether its card is there yet.
func (c *chatLoop) thread(notice gate.Notice) (_ MessageID, ready bool) {
	if notice.Key == "" || notice.To != "" {
		return "", true
	}
	message := c.postings[notice.Key].Message
	return message, message != ""
}

// deliver posts one notice, unless an earlier attempt turns out to have worked.
func (c *chatLoop) deliver(ctx context.Context, thread MessageID, queued QueuedNotice) error {
	notice := queued.Notice
	// A private notice cannot be read back; it is better told twice than never.
	if !queued.Tried.IsZero() && notice.To == "" {
		found, err := c.channel.FindNotice(ctx, thread, notice.ID, queued.Tried.Add(-clockSkew))
		if err != nil && !errors.Is(err, ErrGone) {
			return err
		}
		if found {
			return c.leader.MarkSent(ctx, c.id, notice.ID)
		}
		if wait := c.mayStillArrive(queued); wait > 0 {
			return &Failure{Cause: "A notice that the last leader was posting may yet arrive.", RetryAfter: wait, Narrow: true}
		}
	}
	if queued.Tried.IsZero() {
		if err := c.leader.MarkTried(ctx, c.id, notice.ID, time.Now().UTC()); err != nil {
			return err
		}
	}
	err := c.channel.PostNotice(ctx, thread, notice)
	if errors.Is(err, ErrGone) && thread != "" {
		return c.repostCard(ctx, notice.Key)
	}
	if err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	return c.leader.MarkSent(ctx, c.id, notice.ID)
}

// mayStillArrive says how much longer Slack may carry out an earlier leader's post
// of a notice. That is worth waiting for: the sweep removes a second card, but
// nothing removes a second notice.
func (c *chatLoop) mayStillArrive(queued QueuedNotice) time.Duration {
	if queued.Tried.After(c.leadingSince) {
		return 0
	}
	return time.Until(c.leadingSince.Add(min(10*c.settings.Poll, 15*time.Second)))
}

// repostCard posts a card again after its thread turned out to be gone. The
// notice follows in a later pass.
func (c *chatLoop) repostCard(ctx context.Context, key gate.Key) error {
	i := slices.IndexFunc(c.records, func(r gate.Record) bool { return r.Key == key })
	if err := c.markUnsure(ctx, key); err != nil || i < 0 {
		return cmp.Or(err, ErrMoved)
	}
	if err := c.syncCard(ctx, c.records[i]); err != nil {
		return err
	}
	return ErrMoved
}
