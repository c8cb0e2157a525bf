package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// The methods in this file answer from the database alone, on any replica, so
// that answering a person never waits on GitHub.

// Accept judges a request and records the act. It returns nil once the act is
// durable, or if its token is recorded already. The error is a *gate.Refusal if
// the rules refuse it; any other means that the database could not take it.
func (r *Register) Accept(ctx context.Context, req gate.Request) error {
	r.accepting.Add(1)
	defer r.accepting.Add(-1)
	policy := r.policy(ctx)
	// The request is judged again whenever another act, or a pass, changed the RFC's
	// record between reading it and appending to it.
	for {
		err := r.decideAndAppend(ctx, policy, req)
		if err == nil {
			return nil
		}
		// A request that is delivered twice is stale, or refused, the second time,
		// and a commit that reports a failure may have taken effect.
		recorded, lookErr := r.store.Appended(ctx, r.id, req.Token)
		refusal, refused := errors.AsType[*gate.Refusal](err)
		switch {
		case recorded:
			return nil
		case !refused && !errors.Is(err, ErrStale):
			return err
		case lookErr != nil:
			return lookErr
		case refused:
			r.log.Info("act refused", "key", req.Ref.Key, "act", req.Kind, "by", req.By.ID)
			return refusal
		}
	}
}

func (r *Register) decideAndAppend(ctx context.Context, policy gate.Policy, req gate.Request) error {
	record, err := r.subject(ctx, req)
	if err != nil {
		return err
	}
	var rest gate.Elsewhere
	if req.Refers() {
		if rest.Base, err = r.store.Files(ctx, r.id); err != nil {
			return err
		}
		if rest.Records, err = r.store.Records(ctx, r.id); err != nil {
			return err
		}
	}
	_, err = r.record(ctx, policy, record, rest, req)
	return err
}

// record is the one way into the log, for a click and for a review.
func (r *Register) record(ctx context.Context, policy gate.Policy, record gate.Record, rest gate.Elsewhere, req gate.Request) (gate.Event, error) {
	act, err := gate.Decide(policy, record, rest, req, time.Now().UTC())
	if err != nil {
		return act, err
	}
	refund, err := r.settings.Cap.spend(req)
	if err != nil {
		return act, err
	}
	if act.Seq, err = r.store.Append(ctx, r.id, record.Version, req.Token, act); err != nil {
		refund()
		return act, err
	}
	r.log.Info("act recorded", "key", act.Key, rfcAttr(act.Args.Number), "seq", act.Seq, "act", act.Kind, "by", act.By.ID)
	return act, nil
}

// subject returns the record that a request is about; a raise has none yet.
func (r *Register) subject(ctx context.Context, req gate.Request) (gate.Record, error) {
	if req.Kind.StartsRecord() {
		return gate.Record{}, nil
	}
	return r.store.Record(ctx, r.id, req.Ref.Key)
}

// Allows judges a request without its Args, and records nothing: whether to open a form.
func (r *Register) Allows(ctx context.Context, req gate.Request) error {
	record, err := r.subject(ctx, req)
	if err != nil {
		return err
	}
	return gate.Allows(r.policy(ctx), record, req)
}

// Preview returns the Markdown of the ADR that an approval would write. The
// error may be a *gate.Refusal.
func (r *Register) Preview(ctx context.Context, req gate.Request) (string, error) {
	record, err := r.subject(ctx, req)
	if err != nil {
		return "", err
	}
	base, err := r.store.Files(ctx, r.id)
	if err != nil {
		return "", err
	}
	return gate.Preview(r.policy(ctx), record, base, req, time.Now().UTC())
}

// Listing is a card, and where it is posted.
type Listing struct {
	gate.Card
	Link string // empty if it is not posted
}

// Card returns one RFC's card, posted or not, and whether there is such an RFC.
func (r *Register) Card(ctx context.Context, key gate.Key) (Listing, bool, error) {
	record, err := r.store.Record(ctx, r.id, key)
	if err != nil || !record.Showable() {
		return Listing{}, false, err
	}
	memory, err := r.store.Memory(ctx, r.id)
	if err != nil {
		return Listing{}, false, err
	}
	return Listing{record.Card(r.policy(ctx), memory), record.Link}, true, nil
}

// Cards returns every card, posted or not, highest number first. Of two with one
// number, a dropped one comes last.
func (r *Register) Cards(ctx context.Context) ([]Listing, error) {
	records, err := r.store.Records(ctx, r.id)
	if err != nil {
		return nil, err
	}
	memory, err := r.store.Memory(ctx, r.id)
	if err != nil {
		return nil, err
	}
	policy := r.policy(ctx)
	var live, dropped []Listing
	for _, record := range records {
		if !record.Showable() {
			continue
		}
		if listing := (Listing{record.Card(policy, memory), record.Link}); listing.State == gate.CardDropped {
			dropped = append(dropped, listing)
		} else {
			live = append(live, listing)
		}
	}
	listings := slices.Concat(live, dropped)
	slices.SortStableFunc(listings, func(a, b Listing) int { return cmp.Compare(b.Number, a.Number) })
	return listings, nil
}

// Contents returns the base as last seen; it is empty before the first pass.
func (r *Register) Contents(ctx context.Context) (*register.Register, error) {
	files, err := r.store.Files(ctx, r.id)
	if err != nil {
		return nil, err
	}
	return register.Parse(files)
}

// EditURL opens the register in the host's editor. It is empty before the first pass.
func (r *Register) EditURL(ctx context.Context) (string, error) {
	memory, err := r.store.Memory(ctx, r.id)
	return memory.EditURL(), err
}

// ViewURL shows a file of the base once a path is added. It is empty before the first pass.
func (r *Register) ViewURL(ctx context.Context) (string, error) {
	memory, err := r.store.Memory(ctx, r.id)
	return memory.Repo.ViewURL, err
}

// History tells what was done to an RFC through the bot, oldest first.
func (r *Register) History(ctx context.Context, key gate.Key) ([]gate.Moment, error) {
	events, err := r.store.History(ctx, r.id, key)
	if err != nil {
		return nil, err
	}
	memory, err := r.store.Memory(ctx, r.id)
	return gate.History(memory, events), err
}

// Wake asks the leader for a pass.
func (r *Register) Wake(ctx context.Context) error { return r.store.Wake(ctx, r.id) }
