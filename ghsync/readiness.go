package ghsync

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// checks is everyone's statuses and check runs on one commit.
type checks struct {
	statuses api.List[commitStatus]
	runs     api.List[checkRun]
	// Fine-grained tokens cannot see check runs, and asking again would not be a 304.
	statusesDenied, runsDenied bool

	read             bool
	failing, running bool
}

type checkRun struct {
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
}

// refreshChecks reads again the checks that explained a wait last time.
func (r *Repository) refreshChecks(ctx context.Context) error {
	return each(slices.Collect(maps.Keys(r.checks)), func(head gate.SHA) error { return r.readChecks(ctx, head, r.checks[head]) })
}

func (r *Repository) readChecks(ctx context.Context, head gate.SHA, c *checks) error {
	var statuses []commitStatus
	var runs []checkRun
	var group errgroup.Group
	group.Go(func() (err error) {
		statuses, err = ifAllowed(ctx, r.session, &c.statuses, r.statusesURL(head), &c.statusesDenied)
		return err
	})
	group.Go(func() (err error) {
		runs, err = ifAllowed(ctx, r.session, &c.runs, r.session.Path("/commits/"+string(head)+"/check-runs"), &c.runsDenied)
		return err
	})
	if err := group.Wait(); err != nil {
		return r.session.Explain(err, "show a commit's checks", api.ReadStatuses)
	}
	c.read, c.failing, c.running = true, false, false
	for _, s := range slices.DeleteFunc(statuses, r.isOwn) {
		c.running = c.running || s.State == "pending"
		c.failing = c.failing || s.State == "failure" || s.State == "error"
	}
	for _, run := range runs {
		done := run.Status == "completed"
		c.running = c.running || !done
		c.failing = c.failing || done && !slices.Contains([]string{"success", "neutral", "skipped"}, run.Conclusion)
	}
	return nil
}

// ifAllowed reads a list that the bot can do without.
func ifAllowed[T any](ctx context.Context, session *api.Session, list *api.List[T], url string, denied *bool) ([]T, error) {
	if *denied {
		return nil, nil
	}
	items, err := list.Get(ctx, session, url)
	switch api.Status(err) {
	case http.StatusForbidden:
		*denied = true
		return nil, nil
	case http.StatusNotFound, http.StatusUnprocessableEntity: // a commit that is not to be seen yet
		return nil, nil
	}
	return items, err
}

// reportReadiness says what each of the bot's open pull requests waits for.
func (r *Repository) reportReadiness(ctx context.Context, own []gate.PullNumber, found map[gate.PullNumber]pull, snapshot *gate.Snapshot) error {
	var waiting []*gate.Pull
	var heads []gate.SHA
	for i := range snapshot.Pulls {
		p := &snapshot.Pulls[i]
		if p.State != gate.PullOpen || !slices.Contains(own, p.Number) || found[p.Number].Head.SHA != p.Head {
			continue
		}
		if slices.ContainsFunc(snapshot.Queue, func(t gate.QueueCommit) bool { return t.Pull == p.Number }) {
			p.Readiness = gate.Queued
		} else if p.Readiness = readiness(found[p.Number]); p.Readiness == gate.NeedsReview || p.Readiness == gate.ChecksRunning {
			waiting, heads = append(waiting, p), append(heads, p.Head)
		}
	}
	r.checks = retain(r.checks, heads)
	err := each(slices.Collect(maps.Keys(r.checks)), func(head gate.SHA) error {
		if r.checks[head].read {
			return nil
		}
		return r.readChecks(ctx, head, r.checks[head])
	})
	for _, p := range waiting {
		switch c := r.checks[p.Head]; {
		case c.failing || p.Status.Verdict == gate.Failure:
			p.Readiness = gate.ChecksFailing
		case c.running || r.settings.Check && p.Status.Verdict != gate.Success:
			p.Readiness = gate.ChecksRunning
		}
	}
	return err
}

// readiness is as much as a pull request's own record tells. It does not say
// whether a review or a check blocks, nor whether a check runs or has failed.
func readiness(p pull) gate.Readiness {
	switch {
	case p.MergeState == "dirty":
		return gate.Conflicted
	case p.MergeState == "behind":
		return gate.Behind
	case p.MergeState == "blocked" || p.Draft:
		return gate.NeedsReview
	case p.MergeState == "unstable":
		return gate.ChecksRunning
	case p.MergeState == "clean" || p.MergeState == "has_hooks":
		return gate.Ready
	}
	return gate.ReadinessUnknown
}
