package ghsync

import (
	"context"
	"net/http"
	"slices"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/ghsync/internal/text"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// pullFields are those that a write sets.
type pullFields struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
	Head  string `json:"head,omitempty"`
	Base  string `json:"base,omitempty"`
	State string `json:"state,omitempty"`
	Draft bool   `json:"draft,omitempty"`
}

// writtenPull is GitHub's answer to a write.
type writtenPull struct {
	pull
	Labels []struct{ Name string } `json:"labels"`
	People []account               `json:"requested_reviewers"`
	Teams  []struct{ Slug string } `json:"requested_teams"`
}

// writePull keeps the answer, which later reads may lag behind.
func (r *Repository) writePull(ctx context.Context, method, url string, fields pullFields) (writtenPull, error) {
	p, err := api.Send[writtenPull](ctx, r.session, method, url, fields)
	if err == nil {
		r.pulls.newest(p.pull)
	}
	return p, err
}

func (r *Repository) createPull(ctx context.Context, branch string, about gate.Description, draft bool) (writtenPull, error) {
	return r.writePull(ctx, http.MethodPost, r.session.Path("/pulls"), pullFields{
		Title: r.style.Title(about), Body: text.Body(about), Head: branch, Base: r.baseName(), Draft: draft,
	})
}

// OpenPull opens the branch's pull request, or finds the one that is open. Labels,
// people and teams to review cost a write each.
func (r *Repository) OpenPull(ctx context.Context, branch string, about gate.Description) (gate.PullNumber, error) {
	defer r.session.Release()
	if err := r.identify(ctx); err != nil {
		return 0, err
	}
	opened, err := r.createPull(ctx, branch, about, false)
	if api.Status(err) == http.StatusUnprocessableEntity {
		number, listErr := r.findOpenPull(ctx, branch)
		if listErr != nil {
			return 0, listErr
		}
		if number != 0 {
			return number, r.DescribePull(ctx, number, about)
		}
	}
	if err != nil {
		return 0, r.session.ExplainWrite(err, "open a pull request", api.WritePulls)
	}
	return opened.Number, r.addLabelsAndReviewers(ctx, opened)
}

// findOpenPull returns zero if the branch has no open pull request into the base.
func (r *Repository) findOpenPull(ctx context.Context, branch string) (gate.PullNumber, error) {
	open, err := api.All[pull](ctx, r.session, r.branchPullsURL(branch, "open"))
	if i := slices.IndexFunc(open, func(p pull) bool { return !r.fromFork(p) && p.Base.Branch == r.baseName() }); i >= 0 {
		return open[i].Number, nil
	}
	return 0, r.session.Explain(err, "list pull requests", api.ReadPulls)
}

// DescribePull sets a pull request's title and body, and adds the labels and
// reviewers that an interrupted OpenPull left out.
func (r *Repository) DescribePull(ctx context.Context, number gate.PullNumber, about gate.Description) error {
	defer r.session.Release()
	edited, err := r.writePull(ctx, http.MethodPatch, r.pullURL(number), pullFields{Title: r.style.Title(about), Body: text.Body(about)})
	if err != nil {
		return r.session.Explain(err, "edit pull request "+number.String(), api.WritePulls)
	}
	if edited.State != "open" {
		return nil
	}
	return r.addLabelsAndReviewers(ctx, edited)
}

// ClosePull succeeds too if the pull request is closed or merged already.
func (r *Repository) ClosePull(ctx context.Context, number gate.PullNumber) error {
	_, err := r.writePull(ctx, http.MethodPatch, r.pullURL(number), pullFields{State: "closed"})
	if api.Status(err) == http.StatusUnprocessableEntity {
		if p, readErr := r.fetchPull(ctx, number); readErr == nil && p.State == "closed" {
			return nil
		}
	}
	return r.session.Explain(err, "close pull request "+number.String(), api.WritePulls)
}

func (r *Repository) fetchPull(ctx context.Context, number gate.PullNumber) (pull, error) {
	var p pull
	_, err := r.session.Get(ctx, r.pullURL(number), &p)
	return p, r.session.Explain(err, "show a pull request", api.ReadPulls)
}
