package ghsync

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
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
	// layout is what it was loaded by; nil if no layout file says one that can be used.
	layout *register.Layout
	unfit  []gitfs.Unfit
	// refusal is why register.Load gave up, if it did.
	refusal error
	// asked holds the paths that were looked for, and above the folders that lead to them.
	asked, above map[string]bool
}

// load reads a commit by the base's layout, so that a pull request cannot choose which
// files it is judged on. It is safe for concurrent use.
func (r *Repository) load(ctx context.Context, sha gate.SHA) (*version, error) {
	if r.base.sha == sha {
		return r.base, nil
	}
	return r.loadBy(ctx, sha, r.base.layout)
}

// givenLayout is as much of the layout as the settings write out.
func (r *Repository) givenLayout() register.Layout {
	return register.Layout{Dir: r.settings.NamedDir(), Proposals: r.settings.Proposals, Ledger: r.settings.Ledger}
}

// loadBy fetches only the objects that the base does not share. With no layout, it
// goes by the commit's own. A layout file that cannot be used is a refusal either way.
func (r *Repository) loadBy(ctx context.Context, sha gate.SHA, layout *register.Layout) (*version, error) {
	like := r.stored
	if r.base != nil {
		like = r.base.commit
	}
	v := &version{sha: sha, commit: r.objects.Commit(r.session, string(sha)), asked: map[string]bool{}, above: map[string]bool{}}
	root := v.commit.FS(ctx, like)
	own, err := layoutIn(root, r.givenLayout())
	if v.refusal = err; err == nil {
		v.layout = cmp.Or(layout, &own)
		v.files, v.refusal = v.layout.Load(root)
	}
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

func layoutIn(root *gitfs.FS, given register.Layout) (register.Layout, error) {
	content, err := root.ReadFile(register.LayoutFile)
	switch {
	case len(root.Unfit) > 0:
		return register.Layout{}, root.Unfit[0]
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return register.Layout{}, err
	}
	return given.Complete(content)
}

func (v *version) holds(name string) bool {
	_, found := v.files.Content[name]
	return found
}

var usualRecord = pattern.Lazy(`(?i)(^|/)(\.adr-dir|(adr|rfc)\.md|(adrs?|[^/]*decisions)/.*)$`)

// mayBeRecord reports whether a path is guarded while the files cannot be loaded.
// Without a layout, a document in any folder may be a proposal.
func (v *version) mayBeRecord(name string) bool {
	if name == register.LayoutFile || usualRecord().MatchString(name) {
		return true
	}
	if v.layout == nil {
		return review.IsDocument(name) && path.Dir(name) != "."
	}
	return within(name, v.layout.Proposals)
}

// leavesFlawed reports whether a later version has this one's flaw, and the same
// register and ledger. paths are all that differ between the two.
func (v *version) leavesFlawed(later *version, paths []string) bool {
	flaw := v.flaw(v)
	return flaw != "" && flaw == later.flaw(later) && !slices.ContainsFunc(paths, func(name string) bool {
		if v.refusal != nil {
			return v.mayBeRecord(name)
		}
		return name == ".adr-dir" || name == register.LayoutFile || hides(name, v.files) || within(name, v.files.Register) || within(name, v.files.Ledger)
	})
}

// dependsOn reports whether a change to a path could change what is loaded.
func (v *version) dependsOn(name string) bool {
	if v.refusal != nil && v.mayBeRecord(name) || v.above[name] || v.asked[path.Dir(name)] {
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
