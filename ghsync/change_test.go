package ghsync

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func summary(change *gate.Change) string {
	switch {
	case change == nil:
		return "nothing"
	case change.Unreadable != "":
		return change.Unreadable
	case change.Elsewhere:
		return strings.Join(change.After.Changed(change.Before), " ") + " and more"
	}
	return strings.Join(change.After.Changed(change.Before), " ")
}

func TestAChangeIsMeasuredFromTheMergeBase(t *testing.T) {
	crowd := files{rfcPath: "last of many\n"}
	for n := range maxCompared {
		crowd[fmt.Sprint("a/", n)] = ""
	}
	for name, c := range map[string]struct {
		change fakegithub.Change
		want   string
	}{
		"code":                {fakegithub.Change{Files: files{"main.go": "x", "docs/other.md": "x"}}, "nothing"},
		"register":            {fakegithub.Change{Files: files{rfcPath: "x"}}, rfcPath},
		"both":                {fakegithub.Change{Files: files{adrPath: "x", "main.go": "x"}}, adrPath + " and more"},
		"thread file":         {fakegithub.Change{Files: files{"memory/open-threads/a.md": "x"}}, "memory/open-threads/a.md"},
		"other memory":        {fakegithub.Change{Files: files{"memory/notes.md": "x"}}, "nothing"},
		"deleted":             {fakegithub.Change{Delete: []string{rfcPath}}, rfcPath},
		"renamed":             {fakegithub.Change{Delete: []string{rfcPath}, Files: files{"RFC.md": firstText}}, rfcPath + " and more"},
		"past the listed 300": {fakegithub.Change{Files: crowd}, rfcPath + " and more"},
		"link":                {fakegithub.Change{Files: files{adrPath: "RFC.md"}, Modes: files{adrPath: fakegithub.ModeSymlink}}, adrPath + " is a symbolic link"},
		"large file storage":  {fakegithub.Change{Files: files{rfcPath: "version https://git-lfs.github.com/spec/v1\n"}}, rfcPath + " is kept in Git LFS"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{})
			c.change.Branch = "feature"
			must(w.remote.Commit(c.change))
			must(w.remote.OpenPull(fakegithub.NewPull{Branch: "feature"}))
			w.push("", files{rfcPath: "the base moved on\n", adrPath: "and on\n"})
			equal(t, "change", summary(w.read(gate.Watch{}).Pulls[0].Change), c.want)
		})
	}
}

func TestAFirstLedgerInAPullRequestIsSeen(t *testing.T) {
	w := newWorld(t, setup{empty: true})
	w.push("", files{rfcPath: firstText})
	w.open("feature", files{"docs/adr/0001-x.md": "# 1. X\n"})
	equal(t, "change", summary(w.read(gate.Watch{}).Pulls[0].Change), "docs/adr/0001-x.md")
}

func TestAChangeIsKeptUntilItsMergeBaseMoves(t *testing.T) {
	w := newWorld(t, setup{})
	lower := w.open("lower", files{adrPath: "lower\n"})
	ok(t, w.remote.SetBranch("upper", "lower"))
	w.open("upper", files{rfcPath: "upper\n"})
	first := w.read(gate.Watch{})
	equal(t, "change", summary(first.Pulls[1].Change), adrPath+" "+rfcPath)

	w.push("", files{"main.go": "x"})
	second := w.read(gate.Watch{Head: first.Head})
	equal(t, "the same pointer", second.Pulls[1].Change, first.Pulls[1].Change)

	must(w.remote.Merge(int(lower), ""))
	equal(t, "change", summary(w.read(gate.Watch{Head: second.Head}).Pulls[0].Change), rfcPath)
}

func TestTheBotsOwnCommitIsNotReadBack(t *testing.T) {
	w := newWorld(t, setup{})
	w.read(gate.Watch{})
	w.propose()
	w.disturb("/compare/", fakegithub.Fault{Status: http.StatusInternalServerError})
	foreseen := w.read(gate.Watch{}).Pulls[0].Change
	w.calm()
	w.restart()
	equal(t, "change", fmt.Sprint(*foreseen), fmt.Sprint(*w.read(gate.Watch{}).Pulls[0].Change))
}

func TestOnePullRequestHoldsUpNoOther(t *testing.T) {
	w := newWorld(t, setup{})
	w.open("broken", files{adrPath: "x"})
	w.open("sound", files{rfcPath: "x"})
	w.disturb("..."+w.remote.Head("broken"), fakegithub.Fault{Status: http.StatusInternalServerError})
	for range patience - 1 {
		_, err := w.repo.Read(t.Context(), gate.Watch{})
		failure(t, err, "500")
	}
	got := w.read(gate.Watch{})
	equal(t, "the broken one", summary(got.Pulls[0].Change), "GitHub failed to compare two commits (HTTP 500)")
	equal(t, "the sound one", summary(got.Pulls[1].Change), rfcPath)
	w.calm()
	equal(t, "the broken one, later", summary(w.read(gate.Watch{}).Pulls[0].Change), adrPath)
}

func TestThreeHundredPullRequests(t *testing.T) {
	w := newWorld(t, setup{})
	for n := range 300 {
		w.open(fmt.Sprint("feature-", n), files{"main.go": fmt.Sprint(n)})
	}
	w.hub.SetLimits(fakegithub.DotCom())
	var watch gate.Watch
	poll := func() {
		got := w.read(watch)
		equal(t, "pull requests", len(got.Pulls), 300)
		watch.Head = got.Head
	}
	cold, idle := w.spend(poll), w.spend(poll)
	w.push("feature-150", files{rfcPath: "x"})
	pushed := w.spend(poll)
	w.push("", files{"other.go": "x"})
	moved := w.spend(poll)
	t.Logf("first %+v, idle %+v, a push to one %+v, a push to the base %+v", cold, idle, pushed, moved)
	if cold.reads > 620 || idle.reads > 0 || idle.free > 7 || pushed.reads > 12 || moved.reads > 8 {
		t.Error("the cost is too high")
	}
}

func TestADiffThatGitHubGivesUpOnStopsNothing(t *testing.T) {
	for _, status := range []int{http.StatusUnprocessableEntity, http.StatusInternalServerError} {
		w := newWorld(t, setup{})
		watch := gate.Watch{Head: w.read(gate.Watch{}).Head}
		w.open("code", files{"main.go": "x"})
		w.open("ledger", files{adrPath: "x"})
		head := w.push("", files{"vendor.go": "x"})
		w.hub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
			if strings.Contains(call.Path, "/compare/") && !strings.Contains(call.Query, "page=2") {
				return fakegithub.Fault{Status: status, Message: "Server Error: Sorry, this diff is taking too long to generate."}
			}
			return fakegithub.Fault{}
		})
		got := w.read(watch)
		equal(t, "the base", got.Head, head)
		equal(t, "the change to code", got.Pulls[0].Change, nil)
		equal(t, "the change to the ledger", summary(got.Pulls[1].Change), adrPath+" and more")
	}
}

func TestOneFailedComparisonHidesNothing(t *testing.T) {
	w := newWorld(t, setup{})
	w.open("ledger", files{adrPath: "x"})
	w.hub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if !strings.Contains(call.Path, "/compare/") {
			return fakegithub.Fault{}
		}
		w.calm()
		return fakegithub.Fault{Status: http.StatusBadGateway}
	})
	equal(t, "change", summary(w.read(gate.Watch{}).Pulls[0].Change), adrPath)
}

func TestAHugeBranchIsNotBlamedForALedgerThatMoved(t *testing.T) {
	w := newWorld(t, setup{empty: true})
	w.push("", files{rfcPath: firstText})
	many := files{}
	for n := range maxCompared {
		many[fmt.Sprint("assets/", n)] = "x"
	}
	w.open("huge", many)
	w.push("", files{"doc/adr/0001-x.md": "# 1. X\n"})
	equal(t, "change", w.read(gate.Watch{}).Pulls[0].Change, nil)
}

func TestPullRequestsAreReadWhileTheBaseIsUnfit(t *testing.T) {
	w := newWorld(t, setup{})
	must(w.remote.Commit(fakegithub.Change{Files: files{rfcPath: "ADR.md"}, Modes: files{rfcPath: fakegithub.ModeSymlink}}))
	w.open("code", files{"main.go": "x"})
	got := w.read(gate.Watch{})
	equal(t, "the cause", strings.Contains(got.Unreadable.Cause, "RFC.md is a symbolic link"), true)
	equal(t, "names a fix", got.Unreadable.Fix != "", true)
	equal(t, "change", got.Pulls[0].Change, nil)
}

func TestTheBotReadsFilesAsLargeAsTheCommandsDo(t *testing.T) {
	w := newWorld(t, setup{})
	w.push("", files{rfcPath: strings.Repeat("x", 17<<20)})
	equal(t, "size", len(w.read(gate.Watch{}).Files.Content[rfcPath]), 17<<20)
}

func TestALinkInALedgersFolderIsGuardedByItsID(t *testing.T) {
	const link = "doc/adr/0002-shared.md"
	w := newWorld(t, setup{empty: true})
	must(w.remote.Commit(fakegithub.Change{Files: files{"doc/adr/0001-x.md": "# 1. X\n", link: "../a.md"}, Modes: files{link: fakegithub.ModeSymlink}}))
	must(w.remote.Commit(fakegithub.Change{Branch: "aimed", Files: files{link: "../b.md"}, Modes: files{link: fakegithub.ModeSymlink}}))
	must(w.remote.OpenPull(fakegithub.NewPull{Branch: "aimed"}))
	got := w.read(gate.Watch{})
	equal(t, "the base's fault", got.Unreadable, gate.Fault{})
	equal(t, "change", summary(got.Pulls[0].Change), link)
}
