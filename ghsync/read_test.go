package ghsync

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func TestAnIdlePollGetsOnly304s(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		w.remote.SetRules(fakegithub.Rules{Reviews: 1})
		own, _ := w.propose()
		merged, open := w.open("merged", files{adrPath: "# Decisions\n"}), w.open("open", files{rfcPath: "theirs\n"})
		must(w.remote.Merge(int(merged), ""))
		watch := gate.Watch{Own: []gate.PullNumber{own}, Pulls: []gate.PullNumber{merged, open, 99}, Awaited: []gate.PullNumber{merged, open, 98}, Branches: []string{"rfcgate/rfc-0002"}}
		for range 3 { // GitHub works out mergeability only once it is asked
			watch.Head = w.read(watch).Head
		}
		idle := w.spend(func() { equal(t, "pull requests", len(w.read(watch).Pulls), 3) })
		equal(t, "counted calls", idle.reads+idle.writes, 0)
	})
}

func TestReadReportsTheBase(t *testing.T) {
	w := newWorld(t, setup{})
	first := w.read(gate.Watch{})
	equal(t, "head", string(first.Head), w.remote.Head(""))
	equal(t, "register", string(first.Files.Content[rfcPath]), firstText)
	equal(t, "files", len(first.Files.Content), 2)
	equal(t, "link", strings.HasSuffix(first.Repo.ViewURL, "/example/shop/blob/main/"), true)

	large := strings.Repeat("A line of a very long register.\n", 40_000)
	must(w.remote.Commit(fakegithub.Change{Files: files{rfcPath: large}, By: "author"}))
	next := w.read(gate.Watch{Head: first.Head})
	equal(t, "a register over 1 MB is whole", string(next.Files.Content[rfcPath]) == large, true)
	equal(t, "authors", fmt.Sprint(next.Authors), "[author]")
}

func TestRenamingsAreFollowed(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		w.open("feature", files{"a": "a"})
		watch := gate.Watch{Head: w.read(gate.Watch{}).Head}
		ok(t, w.remote.RenameBranch("main", "release/2026"))
		w.remote.Rename("example/store")
		got := w.read(watch)
		equal(t, "repository", got.Repo.Name+" "+got.Repo.Base, "example/store release/2026")
		equal(t, "pull requests", len(got.Pulls), 1)
		number, _ := w.propose()
		equal(t, "base of a new pull request", w.pull(number).Base, "release/2026")
	})
}

// An App reaches the new owner through another installation, and finds it by the old name.
func TestATransferIsFollowed(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		before := w.read(gate.Watch{})
		w.remote.Rename("elsewhere/shop")
		for range 2 {
			got := w.read(gate.Watch{Head: before.Head, Repo: before.Repo})
			equal(t, "repository", fmt.Sprint(got.Repo.Name, got.Repo.ID), fmt.Sprint("elsewhere/shop", before.Repo.ID))
			w.restart()
		}
		number, head := w.propose()
		equal(t, "the branch's pull request", w.read(gate.Watch{Branches: []string{ownBranch}}).Pulls[0].Number, number)
		ok(t, w.repo.SetBranch(t.Context(), ownBranch, head, w.commit("second\n")))
	})
}

func TestWatchedPullsAreReportedInAnyState(t *testing.T) {
	w := newWorld(t, setup{})
	closed, moved, unwatched := w.open("a", files{"a": "a"}), w.open("b", files{"b": "b"}), w.open("c", files{"c": "c"})
	fork := w.open("member:"+ownBranch, files{rfcPath: "fork\n"})
	own, head := w.propose()
	ok(t, errors.Join(w.remote.ClosePull(int(closed)), w.remote.ClosePull(int(unwatched)), w.remote.ClosePull(int(own)),
		w.remote.EditPull(int(moved), fakegithub.PullEdit{Base: new("a")})))
	got := w.read(gate.Watch{Pulls: []gate.PullNumber{closed, moved, 99}, Branches: []string{ownBranch, "rfcgate/rfc-000"}})
	var states []string
	for _, p := range got.Pulls {
		states = append(states, fmt.Sprint(p.Number, " ", p.State, " ", p.Fork))
	}
	equal(t, "pull requests", strings.Join(states, ", "), fmt.Sprintf("%v closed false, %v closed false, %v open true, %v closed false", closed, moved, fork, own))
	equal(t, "branches", fmt.Sprint(got.Branches), fmt.Sprint(map[string]gate.SHA{ownBranch: head}))
}

func TestReadExplainsWhatIsMissing(t *testing.T) {
	for name, c := range map[string]struct {
		setup setup
		harm  func(*world)
		says  string
	}{
		"hidden":        {harm: func(w *world) { w.remote.Configure(fakegithub.Settings{Hidden: true}) }, says: "no repository example/shop"},
		"not installed": {setup{app: true}, func(w *world) { w.remote.Configure(fakegithub.Settings{Hidden: true}) }, "not installed"},
		"revoked":       {harm: func(w *world) { w.hub.SetRevoked(true) }, says: "GITHUB_TOKEN"},
		"permission":    {harm: func(w *world) { w.hub.SetPermission("pull_requests", "") }, says: "Pull requests"},
		"base":          {setup{register: func(r *config.Register) { r.Base = "trunk" }}, func(*world) {}, "no branch trunk"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.setup)
			c.harm(w)
			_, err := w.repo.Read(t.Context(), gate.Watch{})
			equal(t, "names a fix", failure(t, err, c.says).Fix != "", true)
		})
	}
}

func TestAnEmptyRepository(t *testing.T) {
	w := newWorld(t, setup{empty: true})
	got := w.read(gate.Watch{Branches: []string{ownBranch}})
	equal(t, "head", got.Head, "")
	equal(t, "register's path", got.Files.Register, rfcPath)
	_, err := w.repo.Commit(t.Context(), w.edit("x"), about)
	failure(t, err, "Push a first commit")
	head := w.push("", files{"README.md": "Hello\n"})
	equal(t, "head", w.read(gate.Watch{}).Head, head)
	w.propose()
}

func TestStatusesAreRememberedUntilASweep(t *testing.T) {
	w := newWorld(t, setup{})
	w.open("feature", files{"a": "a"})
	head := w.read(gate.Watch{}).Pulls[0].Head
	red := gate.Status{Verdict: gate.Failure, Reason: "Needs a ruling.", URL: "https://example.com/card"}
	ok(t, w.repo.SetStatus(t.Context(), head, red))
	equal(t, "reads", w.spend(func() { equal(t, "status", w.read(gate.Watch{}).Pulls[0].Status, red) }).reads, 0)
	w.restart()
	equal(t, "status after a restart", w.read(gate.Watch{}).Pulls[0].Status, red)

	ok(t, w.remote.SetStatus("feature", fakegithub.CommitStatus{Context: "RFC-Gate", State: "success"}))
	equal(t, "a person's status", w.read(gate.Watch{Thorough: true}).Pulls[0].Status, gate.Status{Verdict: gate.Success})

	w.disturb("POST", fakegithub.Fault{Status: http.StatusBadGateway})
	failure(t, w.repo.SetStatus(t.Context(), head, red), "502")
	equal(t, "after a failed write", w.read(gate.Watch{}).Pulls[0].Status.Verdict, gate.Success)
}

func TestReadiness(t *testing.T) {
	review := fakegithub.Rules{Reviews: 1}
	for name, c := range map[string]struct {
		rules fakegithub.Rules
		then  func(*world)
		want  gate.Readiness
	}{
		"ready":               {then: func(*world) {}, want: gate.Ready},
		"conflict":            {then: func(w *world) { w.push("", files{rfcPath: "# RFCs\n\nTheirs.\n"}) }, want: gate.Conflicted},
		"behind":              {fakegithub.Rules{UpToDate: true, RequiredChecks: []string{checkName}}, func(w *world) { w.push("", files{"a": "a"}) }, gate.Behind},
		"review":              {review, func(*world) {}, gate.NeedsReview},
		"running":             {review, func(w *world) { _ = w.remote.SetCheck(ownBranch, "ci", "") }, gate.ChecksRunning},
		"failing":             {then: func(w *world) { _ = w.remote.SetCheck(ownBranch, "ci", "failure") }, want: gate.ChecksFailing},
		"unreported":          {fakegithub.Rules{RequiredChecks: []string{"ci"}}, func(*world) {}, gate.ChecksRunning},
		"restricted":          {fakegithub.Rules{NoUpdate: true, Bypass: true}, func(*world) {}, gate.Restricted},
		"queue":               {fakegithub.Rules{MergeQueue: true}, func(*world) {}, gate.Ready},
		"queue reads blocked": {fakegithub.Rules{MergeQueue: true}, func(w *world) { w.remote.Configure(fakegithub.Settings{QueueReadsBlocked: true}) }, gate.MayQueue},
		"unseen checks": {then: func(w *world) {
			w.hub.SetPermission("checks", "")
			_ = w.remote.SetCheck(ownBranch, "ci", "failure")
		}, want: gate.ChecksRunning},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{})
			w.remote.SetRules(c.rules)
			number, head := w.propose()
			ok(t, w.repo.SetStatus(t.Context(), head, gate.Status{Verdict: gate.Success}))
			c.then(w)
			watch := gate.Watch{Own: []gate.PullNumber{number}}
			w.read(watch)
			equal(t, "readiness", w.read(watch).Pulls[0].Readiness, c.want)
			equal(t, "counted reads when idle", w.spend(func() { w.read(watch) }).reads, 0)
		})
	}
}

func TestABlockedPullRequestTriesTheQueueAgainOnlyOnceItChanges(t *testing.T) {
	w := newWorld(t, setup{})
	w.remote.Configure(fakegithub.Settings{QueueReadsBlocked: true})
	w.remote.SetRules(fakegithub.Rules{MergeQueue: true, Reviews: 1, Bypass: true})
	number, head := w.propose()
	ok(t, w.repo.SetStatus(t.Context(), head, gate.Status{Verdict: gate.Success}))
	readiness := func() gate.Readiness { return w.read(gate.Watch{Own: []gate.PullNumber{number}}).Pulls[0].Readiness }
	readiness()
	for range queueTries {
		equal(t, "readiness", readiness(), gate.MayQueue)
		equal(t, "error", w.repo.MergePull(t.Context(), number, head), reconcile.ErrMoved)
	}
	equal(t, "after the refusals", readiness(), gate.NeedsReview)
	w.elapsed.Add(int64(time.Second))
	ok(t, w.remote.Review(int(number), "member", fakegithub.Approved))
	equal(t, "after a review", readiness(), gate.MayQueue)
	ok(t, w.repo.MergePull(t.Context(), number, head))
	equal(t, "state", w.pull(number).State, "merged")
}

func TestAPinnedCheckThatGitHubDoesNotCountIsLoggedOnce(t *testing.T) {
	for counted, want := range map[bool]string{true: "ready 0", false: "review 1"} {
		w := newWorld(t, setup{app: true})
		log := w.logged()
		w.remote.Configure(fakegithub.Settings{PinNeedsCheckRun: !counted})
		w.remote.SetRules(fakegithub.Rules{RequiredChecks: []string{checkName}, ChecksFromApp: true})
		number, head := w.propose()
		ok(t, w.repo.SetStatus(t.Context(), head, gate.Status{Verdict: gate.Success}))
		var readiness gate.Readiness
		for range 4 {
			readiness = w.read(gate.Watch{Own: []gate.PullNumber{number}}).Pulls[0].Readiness
			if c := w.repo.checks[head]; c != nil {
				c.unexplained = c.unexplained.Add(-longLag)
			}
		}
		equal(t, "readiness and warnings", fmt.Sprint(readiness, " ", strings.Count(log.String(), "from any source")), want)
	}
}

func TestAnAwaitedPullRequestsConflictIsReported(t *testing.T) {
	w := newWorld(t, setup{})
	awaited := w.open("theirs", files{rfcPath: "# RFCs\n\nTheirs.\n"})
	watch := gate.Watch{Awaited: []gate.PullNumber{awaited}}
	readiness := func() gate.Readiness {
		w.read(watch) // GitHub works it out only once it is asked
		return w.read(watch).Pulls[0].Readiness
	}
	equal(t, "at first", readiness(), gate.Ready)
	w.push("", files{rfcPath: "# RFCs\n\nOthers'.\n"})
	equal(t, "after a push to the base", readiness(), gate.Conflicted)
	equal(t, "counted reads when idle", w.spend(func() { w.read(watch) }).reads, 0)

	ok(t, w.remote.ClosePull(int(awaited)))
	w.read(watch)
	w.read(watch)
	equal(t, "calls once it is closed", w.spend(func() { w.read(watch) }), w.spend(func() { w.read(gate.Watch{}) }))
}

func TestAnAuthorIsFoundBehindMoreCommitsThanAComparisonLists(t *testing.T) {
	w := newWorld(t, setup{})
	head := w.read(gate.Watch{}).Head
	must(w.remote.Commit(fakegithub.Change{Files: files{rfcPath: "# Proposals\n"}, By: "author"}))
	for n := range 255 {
		must(w.remote.Commit(fakegithub.Change{Files: files{"main.go": fmt.Sprint(n)}, By: "member"}))
	}
	equal(t, "authors", fmt.Sprint(w.read(gate.Watch{Head: head}).Authors), "[author]")
}
