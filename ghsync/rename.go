package ghsync

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/review"
)

// followRenames returns a branch's change as git would merge it, if the base has
// since renamed into the register's files something that the branch changes.
// Otherwise it returns nil.
func (r *Repository) followRenames(ctx context.Context, head gate.SHA, known *inspection) (*gate.Change, error) {
	if suspect, err := r.mayFollowRename(ctx, known); !suspect || err != nil {
		return nil, err
	}
	before, err := r.load(ctx, known.mergeBase)
	if err != nil || !slices.ContainsFunc(r.base.files.Changed(before.files), func(name string) bool { return r.base.holds(name) && !before.holds(name) }) {
		return nil, err
	}
	since, err := r.compare(ctx, known.mergeBase, r.base.sha)
	if err != nil {
		return nil, err
	}
	after, err := r.load(ctx, head)
	if err != nil {
		return nil, err
	}
	changed := slices.Concat(known.paths, after.files.Changed(before.files))
	moves := r.base.renamesInto(since)
	// GitHub lists at most 300 files, and may pair files that are alike otherwise than
	// the merge will. So a new file of the same name is taken for the same file.
	for _, from := range changed {
		for to := range r.base.files.Content {
			if moves[from] == "" && path.Base(from) == path.Base(to) && !before.holds(to) {
				moves[from] = to
			}
		}
	}
	change := &gate.Change{MergeBase: known.mergeBase, Before: r.base.files, After: r.base.files, Elsewhere: true, Renamed: true}
	change.Before.Content, change.After.Content = maps.Clone(r.base.files.Content), maps.Clone(r.base.files.Content)
	if !known.allPaths {
		changed = slices.AppendSeq(changed, maps.Keys(moves))
	}
	followed := false
	for _, from := range slices.Compact(slices.Sorted(slices.Values(changed))) {
		to, moved, err := r.destination(ctx, from, moves)
		if err != nil {
			return nil, err
		}
		if !moved && !before.holds(from) && !after.holds(from) {
			continue
		}
		if err := before.copyFile(ctx, from, change.Before.Content, to); err != nil {
			return nil, err
		}
		if err := after.copyFile(ctx, from, change.After.Content, to); err != nil {
			return nil, err
		}
		followed = followed || moved && !slices.Equal(change.Before.Content[to], change.After.Content[to])
	}
	if !followed {
		return nil, nil
	}
	return change, nil
}

// mayFollowRename reports whether a branch changes a document that the base no
// longer has, or adds one to such a folder. It spares most branches any call.
func (r *Repository) mayFollowRename(ctx context.Context, known *inspection) (bool, error) {
	if known.mergeBase == r.base.sha || !known.allPaths {
		return known.mergeBase != r.base.sha, nil
	}
	names := map[string]bool{}
	for name := range r.base.files.Content {
		names[path.Base(name)] = true
	}
	for _, name := range known.paths {
		if r.base.holds(name) || !review.IsDocument(name) && !names[path.Base(name)] {
			continue
		}
		if slices.Contains(known.added, name) {
			name = path.Dir(name)
		}
		if id, err := r.base.commit.ID(ctx, name); id == "" || err != nil {
			return true, err
		}
	}
	return false, nil
}

// destination returns where a merge puts a path: where the base has moved it, or its whole folder.
func (r *Repository) destination(ctx context.Context, name string, moves map[string]string) (to string, moved bool, _ error) {
	if id, err := r.base.commit.ID(ctx, name); id != "" || err != nil {
		return name, false, err
	}
	if to, moved = moves[name]; moved {
		return to, true, nil
	}
	for _, from := range slices.Sorted(maps.Keys(moves)) {
		if to = path.Join(path.Dir(moves[from]), path.Base(name)); path.Dir(from) == path.Dir(name) && review.InLedgerFolder(r.base.files, to) {
			if id, err := r.base.commit.ID(ctx, path.Dir(name)); id == "" || err != nil {
				return to, true, err
			}
		}
	}
	return name, false, nil
}

// renamesInto returns the new path of each file that was renamed to one of this version's.
func (v *version) renamesInto(since comparison) map[string]string {
	moves := map[string]string{}
	for _, file := range since.Files {
		if file.Previous != "" && v.holds(file.Name) {
			moves[file.Previous] = file.Name
		}
	}
	return moves
}

// copyFile puts this version's file at another path of a set, or takes that path
// out if there is no such file.
func (v *version) copyFile(ctx context.Context, from string, into map[string][]byte, to string) (err error) {
	delete(into, to)
	if v.holds(from) {
		into[to] = v.files.Content[from]
		return nil
	}
	id, err := v.commit.ID(ctx, from)
	if id != "" && err == nil {
		into[to], err = review.ReadOther(v.commit.FS(ctx, nil), from, review.BlobID(id))
	}
	return err
}
