package ghsync

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// baseHead returns the base's head; empty if the repository has no commit.
func (r *Repository) baseHead(ctx context.Context) (gate.SHA, error) {
	found, err := r.basePoll.Get(ctx, r.session, r.refURL(r.baseName()))
	switch api.Status(err) {
	case http.StatusConflict:
		return "", nil
	case http.StatusNotFound:
		missing := &reconcile.Failure{
			Cause: fmt.Sprintf("%s has no branch %s.", r.session.Repo(), r.baseName()),
			Fix:   "Create it, or name another as the register's base.",
		}
		if r.settings.Base == "" {
			missing.Fix = "" // the default branch exists, so this read lags or a renaming is under way
		}
		return "", missing
	}
	return found.Object.SHA, r.session.Explain(err, "show the base branch", api.ReadContents)
}

// advance moves r.base to head, and returns the commits since watch.Head.
func (r *Repository) advance(ctx context.Context, watch gate.Watch, head gate.SHA) (comparison, error) {
	believed := watch.Head
	since, err := r.compare(ctx, believed, head)
	if err != nil {
		return comparison{}, err
	}
	if !since.descends() && !r.isOtherThan(watch.Repo) {
		if err := r.confirmLoss(ctx, believed, since, time.Time{}); err != nil {
			return comparison{}, err
		}
	}
	if r.base != nil && r.base.sha == head {
		return since, nil
	}
	moved := since
	if r.base != nil && r.base.sha != believed {
		if moved, err = r.compare(ctx, r.base.sha, head); err != nil {
			return comparison{}, err
		}
	}
	return since, r.rebase(ctx, head, moved)
}

// rebase takes head as the base, and forgets what its move from the last outdates.
func (r *Repository) rebase(ctx context.Context, head gate.SHA, moved comparison) error {
	base, err := r.loadBy(ctx, head, nil)
	if err != nil {
		return err
	}
	if r.base != nil && (r.base.files.Ledger != base.files.Ledger || !reflect.DeepEqual(r.base.layout, base.layout)) {
		clear(r.changes)
	}
	r.base, r.trials = base, nil
	// A pull request's merge base moves only when the base takes in one of its commits.
	arrived, all := moved.commits()
	maps.DeleteFunc(r.changes, func(_ gate.SHA, known *inspection) bool {
		return !moved.descends() || !all || !known.allCommits ||
			slices.ContainsFunc(known.commits, func(sha gate.SHA) bool { return slices.Contains(arrived, sha) })
	})
	return nil
}

// baseFault says why the base's files cannot be loaded, if they cannot. Pull
// requests are read all the same, so that they get their statuses.
func (r *Repository) baseFault() gate.Fault {
	flaw := r.base.flaw(r.base)
	if flaw == "" {
		return gate.Fault{}
	}
	return gate.Fault{
		Cause: fmt.Sprintf("The register cannot be read on %s: %s.", r.baseName(), flaw),
		Fix:   "Fix that, or point the register's dir, proposals and ledger settings at plain files.",
	}
}
