package ghsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// noCommit stands for a branch that does not exist.
const noCommit gate.SHA = "0000000000000000000000000000000000000000"

// SetBranch moves a branch, provided that it is at from. An empty from creates it,
// and an empty to deletes it. The error is ErrNoForce for a deletion too, if the
// repository's rules forbid that.
func (r *Repository) SetBranch(ctx context.Context, branch string, from, to gate.SHA) error {
	if err := r.identify(ctx); err != nil {
		return err
	}
	if branch == r.baseName() {
		return &reconcile.Failure{Cause: "The bot never moves the base branch.", Fix: "Choose another pull_requests.branch_prefix.", Narrow: true}
	}
	var err error
	switch from {
	case to:
		return r.expectHead(ctx, branch, to)
	case "":
		owner, name := r.session.Names()
		_, _, err = r.session.Git.CreateRef(ctx, owner, name, &github.Reference{
			Ref: new(headsPrefix + branch), Object: &github.GitObject{SHA: new(string(to))},
		})
	default:
		err = r.swapRef(ctx, branch, from, to, true)
		if to == "" && api.Status(err)/100 == 4 {
			err = r.swapRef(ctx, branch, from, to, false) // it may be force alone that is refused
		}
		if err == nil {
			delete(r.branches.refusals, kindOfMove(to))
		}
	}
	if err != nil {
		if err = r.whyNotMoved(ctx, err, branch, from, to); err != nil {
			r.session.Release()
			return err
		}
	}
	r.branches.moved(branch, from, to)
	return nil
}

// AddToBranch moves a person's branch on from its head to a child of that. Naming the
// head matters even without force: the author may have pushed the branch back.
func (r *Repository) AddToBranch(ctx context.Context, branch string, from, to gate.SHA) error {
	if err := r.identify(ctx); err != nil {
		return err
	}
	if branch == r.baseName() {
		return &reconcile.Failure{Cause: "The bot never moves the base branch.", Narrow: true}
	}
	defer r.session.Release()
	refusal, attempt := r.swapRef(ctx, branch, from, to, false), "adding to "+branch
	err := r.session.Explain(refusal, "add a commit to the branch "+branch, api.WriteContents)
	failure, failed := errors.AsType[*reconcile.Failure](err)
	if !failed || !failure.Narrow { // an outage or a limit says nothing of the branch
		delete(r.branches.refusals, attempt)
		return err
	}
	switch head, err := r.branchHead(ctx, branch); {
	case err != nil:
		return err
	case head != from:
		if delete(r.branches.refusals, attempt); head == to {
			return nil
		}
		return reconcile.ErrMoved
	}
	// A read that lags hides the author's push, so a refusal must last before it is blamed on the rules.
	if failure.Fix == "" && r.branches.refusals.stands(attempt, usualLag) {
		failure.Fix = "Let the bot push to that branch."
	}
	if failure.Fix != "" {
		failure.Fix += " Or set pull_requests.author_branch to false, so that the bot's own pull request follows the merge."
	}
	return failure
}

func (r *Repository) expectHead(ctx context.Context, branch string, want gate.SHA) error {
	head, err := r.branchHead(ctx, branch)
	if err == nil && head != want {
		return reconcile.ErrMoved
	}
	return err
}

// swapRef uses GraphQL, because REST cannot name the head that it expects.
func (r *Repository) swapRef(ctx context.Context, branch string, from, to gate.SHA, force bool) error {
	type update struct {
		Name   string   `json:"name"`
		Before gate.SHA `json:"beforeOid"`
		After  gate.SHA `json:"afterOid"`
		Force  bool     `json:"force"`
	}
	return api.Mutate(ctx, r.session, "updateRefs", struct {
		Repository string   `json:"repositoryId"`
		Updates    []update `json:"refUpdates"`
	}{r.info.NodeID, []update{{headsPrefix + branch, from, cmp.Or(to, noCommit), force}}})
}

// whyNotMoved reads the branch after a refusal, whose wording cannot be relied on.
// It returns nil if the branch is where it should be.
func (r *Repository) whyNotMoved(ctx context.Context, refusal error, branch string, from, to gate.SHA) error {
	failure := r.session.Explain(refusal, "write the branch "+branch, api.WriteContents)
	status := api.Status(refusal)
	outage := status >= http.StatusInternalServerError
	if status == 0 || status == http.StatusUnauthorized || outage && (from == "" || !r.branches.refusals.stands(kindOfMove(to), longLag)) {
		return failure
	}
	head, err := r.branchHead(ctx, branch)
	switch {
	case err != nil:
		return err
	case head == to:
		return nil
	case head != from:
		return reconcile.ErrMoved
	case from == "":
		return cmp.Or(r.inTheWay(ctx, branch), failure)
	}
	rules, err := r.rulesFor(ctx, branch)
	forbidden := err == nil && (rules.has("update") || to != "" && rules.has("non_fast_forward") || to == "" && rules.has("deletion"))
	// Other causes cannot be seen: classic protection, a changed workflow that an App
	// may not cross, or a credential that may not force. Any refusal that lasts will do.
	if !forbidden && !r.branches.refusals.stands(kindOfMove(to), usualLag) {
		return failure
	}
	if to == "" {
		r.warnOnce("GitHub does not let the bot delete its branches, so they stay.", failure)
	} else {
		r.warnOnce("GitHub does not let the bot rewrite a branch, so it opens a fresh pull request instead.", failure)
	}
	return reconcile.ErrNoForce
}

func kindOfMove(to gate.SHA) string {
	if to == "" {
		return "deletion"
	}
	return "rewrite"
}

// inTheWay fails if a branch bears the name of one of this branch's folders, which git forbids.
func (r *Repository) inTheWay(ctx context.Context, branch string) error {
	for folder := path.Dir(branch); folder != "."; folder = path.Dir(folder) {
		if head, err := r.branchHead(ctx, folder); err == nil && head != "" {
			return &reconcile.Failure{
				Cause:  fmt.Sprintf("Git cannot hold a branch %s beside the branch %s.", branch, folder),
				Fix:    fmt.Sprintf("Rename or delete the branch %s.", folder),
				Narrow: true,
			}
		}
	}
	return nil
}
