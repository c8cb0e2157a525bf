package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// takeReviews records the acts that new reviews ask for, and adds them to the world.
// Each has a token made of its review's id, so a pass that is cut short repeats none.
// The error is ErrStale if a click came in since the world was read.
func (g *gitLoop) takeReviews(ctx context.Context, world *gate.World) error {
	for _, review := range world.NewReviews() {
		who, err := g.channel.Person(ctx, review.By)
		if err != nil {
			g.log.Warn("a review waits until Slack says who its maker is", "pull", int(review.Ref.Pull), "error", err)
			continue
		}
		requests, why := world.Requests(review, who)
		partly := false
		for _, req := range requests {
			err := g.takeRequest(ctx, world, req)
			if refusal, refused := errors.AsType[*gate.Refusal](err); refused {
				g.log.Info("act refused", "key", req.Ref.Key, "act", req.Kind, "by", req.By.ID)
				why = cmp.Or(why, refusal.Reason)
			} else if err != nil {
				return err
			}
			partly = partly || err == nil
		}
		world.Judged = append(world.Judged, gate.JudgedReview{Review: review.Ref, Uncounted: gate.Uncounted{By: who, Why: why}, Partly: partly})
	}
	return nil
}

// takeRequest adds the act to the world's record, and does not read that again: a
// click that came meanwhile would be judged on a snapshot older than itself.
func (g *gitLoop) takeRequest(ctx context.Context, world *gate.World, req gate.Request) error {
	if recorded, err := g.store.Appended(ctx, g.id, req.Token); recorded || err != nil {
		return err
	}
	act, err := g.record(ctx, world.Policy, world.Subject(req.Ref.Key), gate.Elsewhere{}, req)
	if err != nil {
		return err
	}
	r := &world.Records[slices.IndexFunc(world.Records, func(r gate.Record) bool { return r.Key == act.Key })]
	r.Acts, r.Version = append(slices.Clip(r.Acts), act), r.Version+1
	return nil
}
