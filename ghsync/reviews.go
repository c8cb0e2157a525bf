package ghsync

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// reviewLag is how long a pull request's reviews and events may trail a change to it.
const reviewLag = 30 * time.Second

// pullReview is GitHub's record of a review.
type pullReview struct {
	ID        int64     `json:"id"`
	User      account   `json:"user"`
	State     string    `json:"state"`
	Body      string    `json:"body"`
	URL       string    `json:"html_url"`
	Commit    gate.SHA  `json:"commit_id"`
	Submitted time.Time `json:"submitted_at"`
}

// pullEvent is a line of a pull request's timeline. Only dismissals are read.
type pullEvent struct {
	Actor     account `json:"actor"`
	Dismissed struct {
		Review int64  `json:"review_id"`
		State  string `json:"state"` // before the dismissal
		// Push is set if a push made the review stale.
		Push gate.SHA `json:"dismissal_commit_id"`
	} `json:"dismissed_review"`
}

var verdicts = map[string]gate.ReviewVerdict{
	"APPROVED": gate.ReviewApproves, "CHANGES_REQUESTED": gate.ReviewObjects, "DISMISSED": gate.ReviewDismissed,
}

// reviewMemory is what is remembered of one pull request's reviews.
type reviewMemory struct {
	list    api.List[pullReview]
	reviews []pullReview // those with a verdict, in the order of their submission
	events  optionalList[pullEvent]
	// updated is the pull request's time when the list was read. The list is read
	// again until trustAt, lest it lagged, or changed within the same second.
	updated, trustAt time.Time
	// unexplained is since when each dismissal has been missing from the events.
	unexplained map[int64]time.Time
}

// reportReviews gives the snapshot's pull requests their reviews. Those of a pull
// request that no act depends on are read only when it changes, which a dismissal may not show as.
func (r *Repository) reportReviews(ctx context.Context, watch gate.Watch, found map[gate.PullNumber]pull, snapshot *gate.Snapshot) error {
	var pulls []*gate.Pull
	var numbers []gate.PullNumber
	for i := range snapshot.Pulls {
		p := &snapshot.Pulls[i]
		rulable := p.Change != nil || p.State == gate.PullMerged
		if r.settings.GitHubReviews && rulable || p.OnlyReview {
			pulls, numbers = append(pulls, p), append(numbers, p.Number)
		}
	}
	r.reviews = retain(r.reviews, numbers)
	err := each(pulls, func(p *gate.Pull) error {
		known, updated := r.reviews[p.Number], found[p.Number].Updated
		if !known.updated.Equal(updated) {
			known.updated, known.trustAt = updated, time.Time{}
		}
		watched := r.sweeping || p.OnlyReview || slices.Contains(watch.Awaited, p.Number) || slices.Contains(watch.Reviewed, p.Number)
		if watched || known.trustAt.IsZero() || time.Now().Before(known.trustAt) {
			if err := r.readReviews(ctx, p.Number, known); err != nil {
				return err
			}
		}
		p.OnlyReview = p.OnlyReview && !known.changesRequested()
		if r.settings.GitHubReviews {
			return r.describeReviews(ctx, p, known)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.inspectReviewed(ctx, watch, pulls)
}

func (r *Repository) readReviews(ctx context.Context, number gate.PullNumber, known *reviewMemory) error {
	reviews, err := known.list.Get(ctx, r.session, r.pullURL(number)+"/reviews")
	if api.Status(err) == http.StatusNotFound {
		return errLagging // of a pull request that has just been opened
	} else if err != nil {
		return r.session.Explain(err, "list reviews", api.ReadPulls)
	}
	known.reviews = slices.DeleteFunc(reviews, func(v pullReview) bool { return verdicts[v.State] == "" })
	// A review has its id, and its place in the list, from when it was begun.
	slices.SortStableFunc(known.reviews, func(a, b pullReview) int { return a.Submitted.Compare(b.Submitted) })
	if known.trustAt.IsZero() {
		known.trustAt = time.Now().Add(reviewLag)
	}
	return nil
}

// changesRequested reports whether anyone's last review asks for changes.
func (m *reviewMemory) changesRequested() bool {
	objects := map[string]bool{}
	for _, v := range m.reviews {
		objects[v.User.Login] = verdicts[v.State] == gate.ReviewObjects
	}
	return slices.ContainsFunc(m.reviews, func(v pullReview) bool { return objects[v.User.Login] })
}

// describeReviews leaves out the reviews of bots, and of people whom the settings do not name.
func (r *Repository) describeReviews(ctx context.Context, p *gate.Pull, known *reviewMemory) error {
	for _, v := range known.reviews {
		if v.User.Type != "User" || r.settings.People[strings.ToLower(v.User.Login)] == "" {
			continue
		}
		review := gate.PullReview{ID: v.ID, Login: v.User.Login, Verdict: verdicts[v.State], Body: v.Body, URL: v.URL, Commit: v.Commit}
		if review.Verdict == gate.ReviewDismissed {
			if err := r.explainDismissal(ctx, p.Number, known, &review); err != nil {
				return err
			}
		}
		p.Reviews = append(p.Reviews, review)
	}
	return nil
}

// explainDismissal gives back its verdict to a review that a push dismissed. A
// dismissal that the events never explain is taken for a person's.
func (r *Repository) explainDismissal(ctx context.Context, number gate.PullNumber, known *reviewMemory, review *gate.PullReview) error {
	find := func() int {
		return slices.IndexFunc(known.events.items, func(e pullEvent) bool { return e.Dismissed.Review == review.ID })
	}
	if known.unexplained == nil {
		known.unexplained = map[int64]time.Time{}
	}
	since := cmp.Or(known.unexplained[review.ID], time.Now())
	known.unexplained[review.ID] = since
	if find() < 0 {
		if err := known.events.read(ctx, r.session, r.session.Path(fmt.Sprintf("/issues/%d/events", number))); err != nil {
			return r.session.Explain(err, "list a pull request's events", api.ReadPulls)
		}
	}
	switch i := find(); {
	case i >= 0 && known.events.items[i].Dismissed.Push != "":
		review.Verdict = cmp.Or(verdicts[strings.ToUpper(known.events.items[i].Dismissed.State)], gate.ReviewDismissed)
	case i >= 0:
		review.DismissedBy = known.events.items[i].Actor.Login
	case !known.events.denied && time.Since(since) < reviewLag:
		review.Verdict = gate.ReviewUnsure
	}
	return nil
}

// inspectReviewed reads what each open pull request did at the commits of its new approvals.
func (r *Repository) inspectReviewed(ctx context.Context, watch gate.Watch, pulls []*gate.Pull) error {
	isNew := func(p *gate.Pull, i int) bool {
		v := p.Reviews[i]
		later := slices.ContainsFunc(p.Reviews[i+1:], func(other gate.PullReview) bool { return other.Login == v.Login })
		return p.State == gate.PullOpen && !p.Draft && v.Verdict == gate.ReviewApproves && v.Commit != "" && !later &&
			!slices.Contains(watch.Judged, v.ID) && !slices.Contains(watch.Own, p.Number)
	}
	var commits []gate.SHA
	for _, p := range pulls {
		for i, v := range p.Reviews {
			if isNew(p, i) && v.Commit != p.Head {
				commits = append(commits, v.Commit)
			}
		}
	}
	r.reviewed = retain(r.reviewed, commits)
	if err := r.inspectEach(ctx, r.reviewed); err != nil {
		return err
	}
	for _, p := range pulls {
		var reviews []gate.PullReview
		for i, v := range p.Reviews {
			switch then := r.reviewed[v.Commit]; {
			case !isNew(p, i):
			case v.Commit == p.Head:
				v.Change = p.Change
			case slices.Contains(then.commits, p.Head):
				continue // the pull request's own record trails the push that was reviewed
			default:
				v.Change = then.change
			}
			reviews = append(reviews, v)
		}
		p.Reviews = reviews
	}
	return nil
}
