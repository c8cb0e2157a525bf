package ghsync

import (
	"context"
	"errors"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/ghsync/internal/gitfs"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// Read returns the repository as it is now. While nothing changes, that takes one
// round trip of conditional requests. What a failed Read learned is kept for the next.
func (r *Repository) Read(ctx context.Context, watch gate.Watch) (gate.Snapshot, error) {
	r.session.Release()
	if r.base == nil {
		r.stored = gitfs.Holding(watch.Files.Content)
		defer func() { r.stored = nil }()
	}
	if watch.Thorough && !r.sweeping {
		r.sweeping = true
		r.statuses.doubtAll()
		clear(r.pulls.absent)
		clear(r.checks)
		r.baseRules.denied = false
	}
	snapshot, err := r.read(ctx, watch)
	if errors.Is(err, errLagging) {
		// Most often a merge fell between two requests, and a second look agrees with itself.
		snapshot, err = r.read(ctx, watch)
	}
	if err == nil {
		clear(r.doubts)
		r.sweeping = false
		r.noteIdle(watch, snapshot)
	}
	return snapshot, err
}

func (r *Repository) read(ctx context.Context, watch gate.Watch) (gate.Snapshot, error) {
	seen, err := r.survey(ctx, watch)
	if err != nil {
		return gate.Snapshot{}, err
	}
	since, err := r.advance(ctx, watch, seen.head)
	if err != nil {
		return gate.Snapshot{}, err
	}
	snapshot := gate.Snapshot{
		Repo: r.describe(), Head: r.base.sha, Files: r.base.files, Unreadable: r.baseFault(), Private: r.info.Private,
		Branches: map[string]gate.SHA{},
	}
	if err := r.reportAuthors(ctx, watch, since, &snapshot); err != nil {
		return gate.Snapshot{}, err
	}
	snapshot.Absent = r.absent(ctx, watch.Sought)
	for _, branch := range watch.Branches {
		if head := seen.branches[branch]; head != "" {
			snapshot.Branches[branch] = head
		}
	}
	if err := r.reportPulls(ctx, watch, seen, &snapshot); err != nil {
		return gate.Snapshot{}, err
	}
	if err := r.vet(ctx, snapshot.Pulls); err != nil {
		return gate.Snapshot{}, err
	}
	return snapshot, nil
}

// vet returns errLagging if news of a pull request may be only news of the base,
// which was read a moment earlier: a branch that took in a newer base seems to
// make that base's changes, and one whose base was renamed seems to aim elsewhere.
func (r *Repository) vet(ctx context.Context, pulls []gate.Pull) error {
	var changed, astray bool
	for _, p := range pulls {
		astray = astray || p.State == gate.PullClosed && p.OtherBase != ""
		changed = changed || p.Change != nil && !r.changes[p.Head].vetted
	}
	if astray {
		if info, err := r.fetchInfo(ctx); err != nil {
			return err
		} else if info.DefaultBranch != r.info.DefaultBranch {
			return errLagging
		}
	}
	if !changed && !astray {
		return nil
	}
	head, err := r.baseHead(ctx)
	if err != nil {
		return err
	}
	for _, known := range r.changes {
		known.vetted = known.change != nil // a newer base outdates those that it explains
	}
	if head != r.base.sha {
		return errLagging
	}
	return nil
}

// sighting is the answers to the requests that every Read makes.
type sighting struct {
	info     repoInfo
	head     gate.SHA
	open     []pull
	ofOurs   []pull // of Watch.Branches
	branches map[string]gate.SHA
	queue    map[string]gate.SHA
}

// survey looks at the repository under the names that it had last time, and
// again if those turn out to have changed.
func (r *Repository) survey(ctx context.Context, watch gate.Watch) (sighting, error) {
	if r.info.ID == 0 {
		if err := r.identify(ctx); err != nil {
			return sighting{}, err
		}
		return r.look(ctx, watch, false)
	}
	before := r.describe()
	seen, err := r.look(ctx, watch, true)
	if seen.info.ID != 0 {
		r.adopt(seen.info)
	}
	if r.describe() != before {
		return r.look(ctx, watch, true)
	}
	return seen, err
}

func (r *Repository) look(ctx context.Context, watch gate.Watch, withInfo bool) (sighting, error) {
	var seen sighting
	var infoErr error
	var group errgroup.Group
	if withInfo {
		group.Go(func() error { seen.info, infoErr = r.fetchInfo(ctx); return nil })
	}
	group.Go(func() (err error) { seen.head, err = r.baseHead(ctx); return err })
	group.Go(func() (err error) { seen.open, err = r.openPulls(ctx); return err })
	group.Go(func() (err error) { seen.ofOurs, err = r.branchPulls(ctx, watch.Branches); return err })
	group.Go(func() (err error) { seen.branches, err = r.branchHeads(ctx, watch); return err })
	group.Go(func() error { return r.refreshLookups(ctx, watch) })
	group.Go(func() error { return r.refreshChecks(ctx) })
	if r.pulls.anyOpen {
		group.Go(func() (err error) { seen.queue, err = r.queueHeads(ctx); return err })
	}
	err := group.Wait()
	if infoErr != nil {
		return sighting{}, infoErr // it explains the others' errors
	}
	return seen, err
}

// reportPulls fills in the snapshot's pull requests and trials.
func (r *Repository) reportPulls(ctx context.Context, watch gate.Watch, seen sighting, snapshot *gate.Snapshot) error {
	found, err := r.gather(ctx, watch, seen)
	if err != nil {
		return err
	}
	var heads []gate.SHA
	for _, number := range slices.Sorted(maps.Keys(found)) {
		p, err := r.report(ctx, found[number], seen.branches)
		if err != nil {
			return err
		}
		if p.State == gate.PullOpen {
			heads = append(heads, p.Head)
		}
		snapshot.Pulls = append(snapshot.Pulls, p)
	}
	r.pulls.remember(found)
	if r.pulls.anyOpen = len(heads) > 0; r.pulls.anyOpen && seen.queue == nil {
		if seen.queue, err = r.queueHeads(ctx); err != nil {
			return err
		}
	}
	if snapshot.Queue, err = r.reportTrials(ctx, seen.queue, snapshot.Pulls); err != nil {
		return err
	}
	if err := r.inspectAll(ctx, heads); err != nil {
		return err
	}
	for _, trial := range snapshot.Queue {
		heads = append(heads, trial.Head)
	}
	statuses, err := r.readStatuses(ctx, heads)
	if err != nil {
		return err
	}
	for i, trial := range snapshot.Queue {
		snapshot.Queue[i].Status = statuses[trial.Head]
	}
	for i, p := range snapshot.Pulls {
		if p.State == gate.PullOpen {
			known := r.changes[p.Head]
			snapshot.Pulls[i].Change, snapshot.Pulls[i].Status = known.change, statuses[p.Head]
			snapshot.Pulls[i].Paths, snapshot.Pulls[i].MorePaths = known.paths, !known.allPaths
		}
	}
	if err := r.reportReadiness(ctx, watch, found, snapshot); err != nil {
		return err
	}
	return r.reportReviews(ctx, watch, found, snapshot)
}

// width is how many of one list's items are read at once.
const width = 24

// each calls do for every item, several at once, and starts no more after an error.
func each[T any](items []T, do func(T) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(width)
	for _, item := range items {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

// retain makes a map hold exactly these keys, with a zero value for each new one.
func retain[K comparable, V any](old map[K]*V, keys []K) map[K]*V {
	kept := make(map[K]*V, len(keys))
	for _, key := range keys {
		if kept[key] = old[key]; kept[key] == nil {
			kept[key] = new(V)
		}
	}
	return kept
}
