package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// The states of a review.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Commented        = "COMMENTED"
	Dismissed        = "DISMISSED"
)

// Review is a review of a pull request.
type Review struct {
	ID     int64  `json:"id"`
	By     string `json:"user"`
	State  string `json:"state"`
	Body   string `json:"body"`
	Commit string `json:"commit"` // any that the repository has; the head if it is submitted empty

	at        time.Time
	dismissal dismissal
}

// dismissal is the event that tells how a review was dismissed.
type dismissal struct {
	id               int64
	by, was, message string
	push             string // the commit that made the review stale, if one did
	at               time.Time
}

// Review reviews a pull request's head as a user.
func (r *Repo) Review(number int, login, verdict string) error {
	_, err := r.SubmitReview(number, Review{By: login, State: verdict})
	return err
}

// SubmitReview submits a review, and returns its id. Only a comment needs a body:
// on GitHub's page, the others can do with comments on lines.
func (r *Repo) SubmitReview(number int, v Review) (id int64, err error) {
	err = r.actOn(number, func(p *pull) error {
		v.Commit = cmp.Or(v.Commit, p.head.ID)
		_, unknown := r.git.Commit(v.Commit)
		switch {
		case v.By == "":
			return unprocessable("a review needs a user")
		case !slices.Contains([]string{Approved, ChangesRequested, Commented}, v.State):
			return unprocessable("%q is not one of %s, %s and %s", v.State, Approved, ChangesRequested, Commented)
		case v.By == p.user && v.State == Approved:
			return unprocessable("Can not approve your own pull request")
		case v.By == p.user && v.State == ChangesRequested:
			return unprocessable("Can not request changes on your own pull request")
		case unknown != nil:
			return unprocessable("The commitOID is not part of the pull request")
		case v.State == Commented || v.Body != "":
			if err := checkComment(v.Body); err != nil {
				return err
			}
		}
		id = r.server.nextID()
		v.ID, v.at = id, r.server.now()
		p.reviews = append(p.reviews, v)
		p.reviewers = slices.DeleteFunc(slices.Clone(p.reviewers), func(asked string) bool { return asked == v.By })
		r.touch(p, "", v.By)
		r.emitReview(p, v, "submitted", v.By)
		return nil
	})
	return id, err
}

// DismissReview dismisses a review as a user.
func (r *Repo) DismissReview(number int, id int64, login string) error {
	return r.actOn(number, func(p *pull) error {
		i := slices.IndexFunc(p.reviews, func(v Review) bool { return v.ID == id })
		switch {
		case i < 0:
			return refuse(http.StatusNotFound, "pull request %d has no review %d", number, id)
		case !p.open():
			return unprocessable("pull request %d is closed", number)
		case p.reviews[i].State != Approved && p.reviews[i].State != ChangesRequested:
			return unprocessable("Can not dismiss a %s pull request review", strings.ToLower(p.reviews[i].State))
		}
		// Nothing says that this changes the pull request's updated_at, so here it does not.
		r.dismiss(p, i, dismissal{by: cmp.Or(login, Maintainer), message: "Dismissed."})
		return nil
	})
}

func (r *Repo) dismiss(p *pull, i int, d dismissal) {
	p.reviews = slices.Clone(p.reviews)
	d.id, d.was, d.at = r.server.nextID(), p.reviews[i].State, r.server.now()
	p.reviews[i].State, p.reviews[i].dismissal = Dismissed, d
	r.emitReview(p, p.reviews[i], "dismissed", d.by)
}

// tally counts each reviewer's last verdict.
func (p *pull) tally() (approvals, objections int) {
	last := map[string]string{}
	for _, review := range p.reviews {
		if review.State != Commented {
			last[review.By] = review.State
		}
	}
	for _, state := range last {
		switch state {
		case Approved:
			approvals++
		case ChangesRequested:
			objections++
		}
	}
	return approvals, objections
}

// dismissStale dismisses the approvals after a push, if a rule says so.
func (r *Repo) dismissStale(p *pull, push *git.Commit, by string) {
	for i, review := range p.reviews {
		if review.State == Approved && r.rulesFor(p.base).DismissStale {
			r.dismiss(p, i, dismissal{by: by, push: push.ID})
		}
	}
}

// carryApprovals moves approvals to a new head that leaves the diff as it was, as users report of GitHub.
func (r *Repo) carryApprovals(p *pull, was *git.Commit) {
	diff := func(head *git.Commit) string {
		text, _ := r.git.Diff(git.MergeBase(r.branches[p.base], head).Files(), head.Tree) // both exist
		return text
	}
	for i, review := range p.reviews {
		if review.State == Approved && review.Commit == was.ID && diff(was) == diff(p.head) {
			p.reviews = slices.Clone(p.reviews)
			p.reviews[i].Commit = p.head.ID
		}
	}
}

// listEvents gives only the dismissals among a pull request's events.
func listEvents(req *request, p *pull) (any, error) {
	dismissed := slices.DeleteFunc(slices.Clone(p.reviews), func(v Review) bool { return v.State != Dismissed })
	slices.SortFunc(dismissed, func(a, b Review) int { return cmp.Compare(a.dismissal.id, b.dismissal.id) })
	return each(paged(req, dismissed), func(v Review) object {
		d := v.dismissal
		about := object{"state": strings.ToLower(d.was), "review_id": v.ID, "dismissal_message": orNull(d.message)}
		if d.push != "" {
			about["dismissal_commit_id"] = d.push
		}
		return object{
			"id": d.id, "node_id": nodeID("RDE", d.id), "url": req.repo.apiURL(fmt.Sprint("/issues/events/", d.id)), "event": "review_dismissed",
			"actor": req.server.userJSON(d.by), "created_at": d.at, "dismissed_review": about,
			"commit_id": nil, "commit_url": nil, "performed_via_github_app": nil,
		}
	}), nil
}
