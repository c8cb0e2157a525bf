package ghsync

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// MergePull merges a pull request whose head is still head, or puts it in the
// merge queue. Finding that head merged already is success.
func (r *Repository) MergePull(ctx context.Context, number gate.PullNumber, head gate.SHA) error {
	if err := r.identify(ctx); err != nil {
		return err
	}
	rules, err := r.rulesFor(ctx, r.baseName())
	if err != nil {
		return err
	}
	if rules.has("merge_queue") {
		return r.enqueue(ctx, number, head)
	}
	owner, name := r.session.Names()
	for _, method := range r.mergeMethods(rules) {
		_, _, err := r.session.PullRequests.Merge(ctx, owner, name, int(number), "", &github.PullRequestOptions{SHA: string(head), MergeMethod: method})
		switch status := api.Status(err); {
		case status != http.StatusMethodNotAllowed && status != http.StatusConflict:
			return r.session.Explain(err, "merge pull request "+number.String(), api.WriteContents)
		// Classic branch protection shows itself only in these refusals.
		case api.Says(err, "merge queue"):
			return r.enqueue(ctx, number, head)
		case api.Says(err, "not authorized"):
			return &reconcile.Failure{Cause: "The bot may not merge into " + r.baseName() + ".", Fix: "Let it push there, or empty auto_merge.", Narrow: true}
		case !api.Says(err, "not allowed", "merge commits", "be rebased"):
			return r.whyNotMerged(ctx, err, number, head)
		}
	}
	return &reconcile.Failure{
		Cause:  "The repository's settings and rules leave the bot no way to merge.",
		Fix:    "Allow squash merging, or empty auto_merge.",
		Narrow: true,
	}
}

// mergeMethods puts squashing first: it keeps a ruling one commit, and GitHub signs it.
func (r *Repository) mergeMethods(rules rules) []string {
	var methods []string
	for _, method := range []struct {
		name    string
		allowed *bool
	}{{"squash", r.info.AllowSquash}, {"merge", r.info.AllowMerge}, {"rebase", r.info.AllowRebase}} {
		if (method.allowed == nil || *method.allowed) && rules.allowMethod(method.name) {
			methods = append(methods, method.name)
		}
	}
	return methods
}

// whyNotMerged reads the pull request after a refusal. It returns nil if an earlier
// attempt merged this head, and ErrMoved if the next Read will explain the refusal.
func (r *Repository) whyNotMerged(ctx context.Context, refusal error, number gate.PullNumber, head gate.SHA) error {
	p, err := r.fetchPull(ctx, number)
	switch {
	case err != nil || p.merged() && p.Head.SHA == head:
		return err
	case r.settings.BypassReviews && p.MergeState == "blocked" && api.Says(refusal, "approving review", "code owner review"):
		return errNoBypass
	case p.State != "open" || p.Head.SHA != head || readiness(p) != gate.Ready,
		api.Says(refusal, "was modified", "not mergeable", "in progress", "expected"):
		return reconcile.ErrMoved
	}
	// GitHub calls it clean, though a rule about the merge itself stands in the way.
	err = r.session.Explain(refusal, "merge pull request "+number.String(), api.WriteContents)
	if failure, ok := errors.AsType[*reconcile.Failure](err); ok {
		failure.Fix = "Merge it by hand, or change the rule that stops the bot."
	}
	return err
}

// enqueue joins the merge queue with this head alone. Arming auto-merge instead
// would outlast a push.
func (r *Repository) enqueue(ctx context.Context, number gate.PullNumber, head gate.SHA) error {
	p, err := r.fetchPull(ctx, number)
	if err != nil {
		return err
	}
	err = api.Mutate(ctx, r.session, "enqueuePullRequest", struct {
		Pull string   `json:"pullRequestId"`
		Head gate.SHA `json:"expectedHeadOid"`
	}{p.NodeID, head})
	switch {
	case api.Says(err, "already in the queue", "already queued"):
		return nil
	case api.Status(err) == http.StatusUnprocessableEntity:
		r.queueRefused(p)
		return r.whyNotMerged(ctx, err, number, head)
	}
	return r.session.Explain(err, "queue pull request "+number.String(), api.WriteContents)
}
