package ghsync

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// numbering returns an author's head, and the bot's commit on it, which renames their file.
func numbering(w *world) (theirs, ours gate.SHA) {
	w.open("idea", files{"text/0000-idea.md": "# Idea\n"})
	theirs = w.push("idea", files{"notes.txt": "More.\n"})
	w.read(gate.Watch{})
	return theirs, must(w.repo.Commit(w.t.Context(), gate.Commit{Parent: theirs, Files: []gate.File{
		{Path: "text/0000-idea.md", Deleted: true}, {Path: "text/0002-idea.md", Content: []byte("# Idea\n")},
	}}, about))
}

func TestACommitOnTheAuthorsBranchRenamesAFileWithoutForce(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := proposalsWorld(t, s)
		w.remote.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, NoForcePush: true})
		theirs, ours := numbering(w)
		for range 2 { // as after a lost answer
			ok(t, w.repo.AddToBranch(t.Context(), "idea", theirs, ours))
		}
		equal(t, "files", strings.Join(slices.Sorted(maps.Keys(must(w.remote.Files("idea"))))[1:], " "),
			"notes.txt rfcs/0001-other.md text/0001-one.md text/0002-idea.md")
		equal(t, "changed", changedBy(w.read(gate.Watch{}).Pulls[0]), "text/0002-idea.md")
	})
}

func TestThePushOfAnAuthorWinsTheRace(t *testing.T) {
	for name, push := range map[string]func(*world){
		"a new commit":     func(w *world) { w.push("idea", files{"notes.txt": "Yet more.\n"}) },
		"a commit dropped": func(w *world) { ok(t, w.remote.SetBranch("idea", must(w.remote.Log("idea"))[1].SHA)) },
		"branch deleted":   func(w *world) { ok(t, w.remote.DeleteBranch("idea")) },
	} {
		w := proposalsWorld(t, setup{})
		theirs, ours := numbering(w)
		push(w)
		pushed := w.remote.Head("idea")
		equal(t, name+": moved", errors.Is(w.repo.AddToBranch(t.Context(), "idea", theirs, ours), reconcile.ErrMoved), true)
		equal(t, name+": head", w.remote.Head("idea"), pushed)
	}
}

func TestAddingNeverDropsACommit(t *testing.T) {
	w := proposalsWorld(t, setup{})
	_, ours := numbering(w)
	newer := w.push("idea", files{"notes.txt": "Yet more.\n"})
	failure(t, w.repo.AddToBranch(t.Context(), "idea", newer, ours), "refused to add a commit")
	equal(t, "head", w.remote.Head("idea"), string(newer))
}

func TestALastingRefusalToAddNamesItsFix(t *testing.T) {
	w := proposalsWorld(t, setup{})
	theirs, ours := numbering(w)
	add := func() error { return w.repo.AddToBranch(t.Context(), "idea", theirs, ours) }
	w.remote.SetRules(fakegithub.Rules{Branches: "idea", PullRequest: true})
	equal(t, "the fix, while a read may lag", failure(t, add(), "refused").Fix, "")
	w.repo.branches.refusals["adding to idea"] = doubt{time.Now().Add(-usualLag), leastSightings}
	equal(t, "only this is held up", failure(t, add(), "Let the bot push to that branch. Or set pull_requests.author_branch").Narrow, true)
}
