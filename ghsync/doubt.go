package ghsync

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// GitHub's reads trail its writes, and it promises no bound. So a read that
// contradicts what is known is believed on evidence, where GitHub offers any.
const (
	usualLag = 3 * time.Second
	// longLag is how long such a read must stand where there is no evidence.
	longLag = 10 * time.Minute
	// leastSightings keeps two lagging reads, with a long wait between, from passing for the truth.
	leastSightings = 5
)

var errLagging error = &reconcile.Failure{Cause: "GitHub's answers have not caught up with a recent change.", RetryAfter: time.Second}

// doubts holds the answers that only a lagging read or a rare event explains.
type doubts map[string]doubt

type doubt struct {
	since     time.Time
	sightings int
}

// stands notes one more sighting of an answer, and reports whether it has stood for a span.
func (d doubts) stands(answer string, span time.Duration) bool {
	seen, ok := d[answer]
	if !ok {
		seen.since = time.Now()
	}
	seen.sightings++
	d[answer] = seen
	return time.Since(seen.since) >= span && seen.sightings >= leastSightings
}

// confirmLoss returns nil once it is believed that the base no longer holds a
// commit. now compares that commit with the base as read, and arrived is when it
// reached the base, if that is known.
//
// A lagging read shows an ancestor of the commit, so time alone never makes an
// ancestor believed.
func (r *Repository) confirmLoss(ctx context.Context, commit gate.SHA, now comparison, arrived time.Time) error {
	if forced, err := r.forcedOff(ctx, r.baseName(), commit); forced || err != nil {
		return err
	}
	long := r.doubts.stands("the base lacks "+string(commit), longLag)
	switch behind := now.Status == "behind"; {
	case behind && long:
		return &reconcile.Failure{
			Cause: fmt.Sprintf("GitHub shows %s without its commit %.7s, and lists no force-push.", r.baseName(), commit),
			Fix:   "If the branch was reset on purpose, push any commit to it.",
		}
	case !behind && (long || !arrived.IsZero() && time.Since(arrived) > longLag):
		return nil
	}
	return errLagging
}

// forcedOff reports whether one of a branch's latest force-pushes took a commit off it.
func (r *Repository) forcedOff(ctx context.Context, branch string, commit gate.SHA) (bool, error) {
	query := url.Values{"ref": {headsPrefix + branch}, "activity_type": {"force_push"}, "per_page": {"3"}}
	var pushes []struct{ Before, After gate.SHA }
	_, err := r.session.Get(ctx, r.session.Path("/activity?"+query.Encode()), &pushes)
	if status := api.Status(err); err != nil && status != http.StatusForbidden && status != http.StatusNotFound {
		return false, r.session.Explain(err, "list force-pushes", api.ReadContents)
	}
	for _, push := range pushes {
		before, err := r.compare(ctx, commit, push.Before)
		if err != nil {
			return false, err
		}
		if !before.descends() {
			continue
		}
		if after, err := r.compare(ctx, commit, push.After); err != nil || !after.descends() {
			return err == nil, err
		}
	}
	return false, nil
}

// isOtherThan reports whether what is known of a repository's base says nothing of this one.
func (r *Repository) isOtherThan(known gate.Repo) bool {
	return known.ID != 0 && (known.ID != r.info.ID || known.Base != r.baseName())
}
