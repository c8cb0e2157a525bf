package ghsync

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// checks is everyone's statuses and check runs on one commit.
type checks struct {
	statuses optionalList[commitStatus]
	runs     optionalList[checkRun]

	read             bool
	failing, running bool
	names            []string

	// queueRefusals counts those since the pull request was last updated, at refusedAt.
	queueRefusals int
	refusedAt     time.Time
	// unexplained is since when the pull request has been blocked for no reason that shows.
	unexplained time.Time
}

// queueTries is how often the merge queue is tried while a blocked pull request does not change.
const queueTries = 3

type checkRun struct {
	Name       string `json:"name"`
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
}

func (r *Repository) checkRunsURL(head gate.SHA) string {
	return r.session.Path("/commits/" + string(head) + "/check-runs")
}

// refreshChecks reads again the checks and rules that explained a wait last time.
func (r *Repository) refreshChecks(ctx context.Context) error {
	return r.readWaits(ctx, slices.Collect(maps.Keys(r.checks)))
}

// readWaits reads the checks on some commits, and with them the base's rules.
func (r *Repository) readWaits(ctx context.Context, heads []gate.SHA) error {
	if len(heads) == 0 {
		return nil
	}
	var group errgroup.Group
	group.Go(func() error {
		return r.session.Explain(r.baseRules.read(ctx, r.session, r.rulesURL(r.baseName())), "list a branch's rules", api.ReadMetadata)
	})
	group.Go(func() error {
		return each(heads, func(head gate.SHA) error { return r.readChecks(ctx, head, r.checks[head]) })
	})
	return group.Wait()
}

func (r *Repository) readChecks(ctx context.Context, head gate.SHA, c *checks) error {
	var group errgroup.Group
	group.Go(func() error { return c.statuses.read(ctx, r.session, r.statusesURL(head)) })
	group.Go(func() error {
		return c.runs.read(ctx, r.session, r.checkRunsURL(head))
	})
	if err := group.Wait(); err != nil {
		return r.session.Explain(err, "show a commit's checks", api.ReadStatuses)
	}
	c.read, c.failing, c.running, c.names = true, false, false, []string{r.check}
	for _, s := range c.statuses.items {
		if r.isOwn(s) {
			continue
		}
		c.names = append(c.names, s.Context)
		c.running = c.running || s.State == "pending"
		c.failing = c.failing || s.State == "failure" || s.State == "error"
	}
	for _, run := range c.runs.items {
		c.names = append(c.names, run.Name)
		done := run.Status == "completed"
		c.running = c.running || !done
		c.failing = c.failing || done && !slices.Contains([]string{"success", "neutral", "skipped"}, run.Conclusion)
	}
	return nil
}

// optionalList is a list that the bot can do without. Fine-grained tokens cannot see
// check runs, and some plans have no rules.
type optionalList[T any] struct {
	list   api.List[T]
	items  []T
	denied bool // asking again would not be a 304
}

func (l *optionalList[T]) read(ctx context.Context, session *api.Session, url string) (err error) {
	if l.denied {
		return nil
	}
	l.items, err = l.list.Get(ctx, session, url)
	switch api.Status(err) {
	case http.StatusForbidden:
		l.denied = true
	case http.StatusNotFound, http.StatusUnprocessableEntity: // a commit that is not to be seen yet
	default:
		return err
	}
	return nil
}

// reportReadiness says what each of the bot's open pull requests waits for, and
// which of the awaited ones have a conflict.
func (r *Repository) reportReadiness(ctx context.Context, watch gate.Watch, found map[gate.PullNumber]pull, snapshot *gate.Snapshot) error {
	var waiting []*gate.Pull
	var heads []gate.SHA
	for i := range snapshot.Pulls {
		p := &snapshot.Pulls[i]
		if p.State != gate.PullOpen || found[p.Number].Head.SHA != p.Head {
			continue
		}
		if !slices.Contains(watch.Own, p.Number) {
			if slices.Contains(watch.Awaited, p.Number) {
				p.Readiness = readiness(found[p.Number])
			}
			continue
		}
		if slices.ContainsFunc(snapshot.Queue, func(t gate.QueueCommit) bool { return t.Pull == p.Number }) {
			p.Readiness = gate.Queued
		} else if p.Readiness = readiness(found[p.Number]); p.Readiness == gate.NeedsReview || p.Readiness == gate.ChecksRunning {
			waiting, heads = append(waiting, p), append(heads, p.Head)
		}
	}
	r.checks = retain(r.checks, heads)
	unread := slices.DeleteFunc(slices.Collect(maps.Keys(r.checks)), func(head gate.SHA) bool { return r.checks[head].read })
	if err := r.readWaits(ctx, unread); err != nil {
		return err
	}
	for _, p := range waiting {
		p.Readiness = r.explainWait(*p, found[p.Number].Updated)
		p.OnlyReview = r.onlyReview(*p)
	}
	return nil
}

// explainWait refines a pull request's readiness by its checks and the base's rules.
// A blocked one is never Ready: the bot might be let past a required review.
func (r *Repository) explainWait(p gate.Pull, updated time.Time) gate.Readiness {
	c, onBase := r.checks[p.Head], rules(r.baseRules.items)
	required := onBase.requiredChecks()
	unreported := !c.runs.denied && slices.ContainsFunc(required, func(check requiredCheck) bool { return !containsFold(c.names, check.Context) })
	switch {
	case c.failing || p.Status.Verdict == gate.Failure:
		c.queueRefusals = 0
		return gate.ChecksFailing
	case c.running || unreported || r.settings.Check && p.Status.Verdict != gate.Success:
		c.queueRefusals = 0
		return gate.ChecksRunning
	case p.Readiness != gate.NeedsReview || p.Draft:
		return p.Readiness
	case onBase.has("update"):
		return gate.Restricted
	case onBase.has("merge_queue") && (c.queueRefusals < queueTries || !c.refusedAt.Equal(updated)):
		return gate.MayQueue
	}
	pinned := slices.ContainsFunc(required, func(check requiredCheck) bool { return strings.EqualFold(check.Context, r.check) && check.App > 0 })
	if c.unexplained.IsZero() {
		c.unexplained = time.Now()
	}
	if pinned && !onBase.requireReviews() && time.Since(c.unexplained) > longLag {
		r.warnOnce(fmt.Sprintf("Pull requests are blocked though their checks pass. If GitHub still expects %s on them, "+
			"let the rule take that status from any source.", r.check), nil)
	}
	return gate.NeedsReview
}

// queueRefused notes that the merge queue would not take a pull request as it is.
func (r *Repository) queueRefused(p pull) {
	if c := r.checks[p.Head.SHA]; c != nil {
		if !c.refusedAt.Equal(p.Updated) {
			c.queueRefusals, c.refusedAt = 0, p.Updated
		}
		c.queueRefusals++
	}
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
