package ghsync

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/review"
)

// patience is how many Reads in a row one pull request may fail. After that it is
// reported as unfit, so that it holds up no other.
const patience = 3

// inspection is what a pull request's head changes since its merge base. It holds
// until the base takes in one of its commits.
type inspection struct {
	mergeBase            gate.SHA // empty until it is compared
	commits              []gate.SHA
	paths, added         []string
	allCommits, allPaths bool

	settled bool // own needs no more reading
	vetted  bool // the base was read again after it
	// own is the change at the branch's own paths. change is that too, unless the base has renamed them.
	own, change *gate.Change
	followedOn  gate.SHA // the base that change is for
	failures    int
}

// inspectAll makes r.changes hold these heads' changes, and no others.
func (r *Repository) inspectAll(ctx context.Context, heads []gate.SHA) error {
	r.changes = retain(r.changes, heads)
	return r.inspectEach(ctx, r.changes)
}

func (r *Repository) inspectEach(ctx context.Context, byHead map[gate.SHA]*inspection) error {
	return each(slices.Collect(maps.Keys(byHead)), func(head gate.SHA) error {
		known := byHead[head]
		err := r.inspect(ctx, head, known)
		failure, ok := errors.AsType[*reconcile.Failure](err)
		if !ok || failure.RetryAfter > 0 || failure.Fix != "" {
			return err
		}
		if known.failures++; known.failures < patience {
			return err
		}
		if known.change == nil || known.change.Unreadable == "" {
			known.change = &gate.Change{Unreadable: strings.TrimSuffix(failure.Cause, ".")}
		}
		return nil
	})
}

func (r *Repository) inspect(ctx context.Context, head gate.SHA, known *inspection) error {
	if known.followedOn == r.base.sha {
		return nil
	}
	if err := r.inspectOwn(ctx, head, known); err != nil {
		return err
	}
	change := known.own
	if known.mergeBase != "" && r.base.flaw(r.base) == "" && (change == nil || change.Unreadable == "") {
		followed, err := r.followRenames(ctx, head, known)
		if err != nil {
			return err
		}
		change = cmp.Or(followed, change)
	}
	known.change, known.followedOn = change, r.base.sha
	return nil
}

func (r *Repository) inspectOwn(ctx context.Context, head gate.SHA, known *inspection) error {
	if known.settled {
		return nil
	}
	if known.mergeBase == "" {
		if head == r.base.sha {
			known.own = nil
			return nil
		}
		found, err := r.compare(ctx, r.base.sha, head)
		if err != nil {
			return err
		}
		if found.MergeBase.SHA == "" {
			return &reconcile.Failure{Cause: "GitHub finds no history that a pull request shares with the base."}
		}
		known.mergeBase, known.own, known.vetted = found.MergeBase.SHA, nil, false
		known.commits, known.allCommits = found.commits()
		known.paths, known.allPaths = found.paths()
		known.added = found.added()
	}
	if known.allPaths && !slices.ContainsFunc(known.paths, r.base.dependsOn) {
		known.own = nil
		return nil // not settled, since a later base may keep its ledger elsewhere
	}
	before, err := r.load(ctx, known.mergeBase)
	if err != nil {
		return err
	}
	after, err := r.load(ctx, head)
	if err != nil {
		return err
	}
	if known.allPaths && before.leavesFlawed(after, known.paths) {
		known.settled, known.own = true, nil
		return nil
	}
	if before.refusal != nil && after.refusal == nil {
		// The repair says where the ledger is, so what it held before can be read after all.
		root := before.commit.FS(ctx, after.commit)
		layout := *after.layout
		layout.Ledger = after.files.Ledger
		files, err := layout.Load(root)
		if err == nil {
			files, err = review.WithOtherFiles(root, files)
		}
		if err != nil {
			return err
		}
		before = &version{commit: before.commit, files: files, refusal: before.refusal}
	}
	early, err := writesAhead(ctx, before, after, r.base.files.Ledger)
	if err != nil {
		return err
	}
	known.settled, known.own = true, before.changeTo(after)
	if early {
		known.own = &gate.Change{Before: before.files, Unreadable: "The base has moved its ledger to " + r.base.files.Ledger + ". Merge the base in, or rebase"}
	}
	if known.own != nil {
		known.own.MergeBase = known.mergeBase
		known.own.Elsewhere = !known.allPaths || slices.ContainsFunc(known.paths, func(name string) bool {
			return !before.holds(name) && !after.holds(name)
		})
	}
	return nil
}

// writesAhead reports whether a branch changes files that are a ledger only once it is merged.
func writesAhead(ctx context.Context, before, after *version, ledger string) (bool, error) {
	if ledger == "" || before.files.Ledger == ledger || after.files.Ledger == ledger {
		return false, nil
	}
	was, err := before.commit.ID(ctx, ledger)
	if err != nil {
		return false, err
	}
	is, err := after.commit.ID(ctx, ledger)
	return was != is, err
}

// foresee notes the change of a commit that the bot has just built, which then need not be read back.
func (r *Repository) foresee(head gate.SHA, commit gate.Commit) {
	if r.base == nil || r.base.sha != commit.Parent {
		return
	}
	after := r.base.files
	after.Content = maps.Clone(after.Content)
	for _, file := range commit.Files {
		if after.Content[file.Path] = file.Content; file.Deleted {
			delete(after.Content, file.Path)
		}
	}
	r.changes[head] = &inspection{
		mergeBase: commit.Parent, commits: []gate.SHA{head}, allCommits: true, allPaths: true,
		settled: true, vetted: true, own: &gate.Change{MergeBase: commit.Parent, Before: r.base.files, After: after},
	}
}
