package ghsync

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/ghsync/internal/gitfs"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// version is the register's files at one commit.
type version struct {
	sha    gate.SHA
	commit *gitfs.Commit
	files  register.Files
	unfit  []gitfs.Unfit
	// refusal is why register.Load gave up, if it did.
	refusal error
	// asked holds the paths that were looked for, and above the folders that lead to them.
	asked, above map[string]bool
}

// load fetches only the objects that the base does not share. It is safe for concurrent use.
func (r *Repository) load(ctx context.Context, sha gate.SHA) (*version, error) {
	like := r.stored
	if r.base != nil {
		if r.base.sha == sha {
			return r.base, nil
		}
		like = r.base.commit
	}
	v := &version{sha: sha, commit: r.objects.Commit(r.session, string(sha)), asked: map[string]bool{}, above: map[string]bool{}}
	root := v.commit.FS(ctx, like)
	v.files, v.refusal = register.Load(root, r.settings.Dir, r.settings.Ledger)
	if v.refusal == nil {
		// A link among the other files is guarded by its id, and is no flaw.
		v.files, v.refusal = review.WithOtherFiles(v.commit.FS(ctx, like), v.files)
	}
	if failure, ok := errors.AsType[*reconcile.Failure](v.refusal); ok {
		return nil, failure
	}
	if errors.Is(v.refusal, context.Canceled) {
		return nil, context.Canceled
	}
	v.unfit = root.Unfit
	for _, name := range root.Asked {
		v.asked[name] = true
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			v.above[dir] = true
		}
	}
	return v, nil
}

func (v *version) holds(name string) bool {
	_, found := v.files.Content[name]
	return found
}

// mayBeRecord matches the paths that are guarded while it is unknown where the ledger is.
var mayBeRecord = pattern.Lazy(`(?i)(^|/)(\.adr-dir|(adr|rfc)\.md|(adrs?|[^/]*decisions)/.*)$`)

// leavesFlawed reports whether a later version has this one's flaw, and the same
// register and ledger. paths are all that differ between the two.
func (v *version) leavesFlawed(later *version, paths []string) bool {
	flaw := v.flaw(v)
	return flaw != "" && flaw == later.flaw(later) && !slices.ContainsFunc(paths, func(name string) bool {
		if v.refusal != nil {
			return mayBeRecord().MatchString(name)
		}
		return name == ".adr-dir" || hides(name, v.files) || within(name, v.files.Ledger)
	})
}

// dependsOn reports whether a change to a path could change what is loaded.
func (v *version) dependsOn(name string) bool {
	if v.refusal != nil && mayBeRecord().MatchString(name) || v.above[name] || v.asked[path.Dir(name)] {
		return true
	}
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if v.asked[name] {
			return true
		}
	}
	return false
}

// flaw says why this version cannot be trusted to show the register and the ledger,
// at its own paths or at those of an earlier version. It is empty if it can.
func (v *version) flaw(earlier *version) string {
	if v.refusal != nil {
		return v.refusal.Error()
	}
	for _, unfit := range v.unfit {
		// A link in a ledger's folder is guarded by its id, unless it takes the place of a file.
		wasFile := earlier.holds(unfit.Path) && !slices.ContainsFunc(earlier.unfit, func(u gitfs.Unfit) bool { return u.Path == unfit.Path })
		if wasFile && review.Guarded(earlier.files, unfit.Path) || hides(unfit.Path, v.files) || hides(unfit.Path, earlier.files) {
			return unfit.Error()
		}
	}
	return ""
}

func hides(name string, files register.Files) bool {
	return within(files.Register, name) || within(files.Ledger, name)
}

func within(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// changeTo returns what leads to a later version; nil if their files are the same.
func (v *version) changeTo(later *version) *gate.Change {
	if flaw := later.flaw(v); flaw != "" {
		if v.refusal == nil && slices.Equal(v.unfit, later.unfit) && flaw == v.flaw(v) && review.SameFiles(v.files, later.files) {
			return nil
		}
		return &gate.Change{Before: v.files, Unreadable: flaw}
	}
	if v.flaw(v) != "" {
		return &gate.Change{Before: v.files, After: later.files, Repairs: true}
	}
	if later.files.Ledger == v.files.Ledger && len(later.files.Changed(v.files)) == 0 {
		return nil
	}
	return &gate.Change{Before: v.files, After: later.files}
}
