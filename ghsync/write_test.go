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
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func TestARulingCostsFourWrites(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		base := w.read(gate.Watch{}).Head
		equal(t, "cost", w.spend(func() {
			head := must(w.repo.Commit(t.Context(), gate.Commit{Parent: base, Files: []gate.File{
				{Path: rfcPath, Content: []byte("在庫\r\n")}, {Path: adrPath, Content: []byte("b")}, {Path: "memory/open-threads/a.md", Content: []byte("c")},
			}}, about))
			ok(t, w.repo.SetBranch(t.Context(), ownBranch, "", head))
			must(w.repo.OpenPull(t.Context(), ownBranch, about))
		}), cost{writes: 4})
		commit := must(w.remote.Log(ownBranch))[0]
		equal(t, "paths", fmt.Sprint(commit.Paths), fmt.Sprint([]string{adrPath, rfcPath, "memory/open-threads/a.md"}))
		equal(t, "register", must(w.remote.File(ownBranch, rfcPath)), "在庫\r\n")
		equal(t, "signed", commit.Verified, s.app)
		equal(t, "title", w.pull(1).Title, about.Summary)
	})
}

func TestACommitKeepsStrayBytesAndModes(t *testing.T) {
	w := newWorld(t, setup{})
	must(w.remote.Commit(fakegithub.Change{Files: files{rfcPath: "x"}, Modes: files{rfcPath: fakegithub.ModeExecutable}}))
	equal(t, "content", must(w.remote.File(string(w.commit("caf\xe9\n")), rfcPath)), "caf\xe9\n")
	equal(t, "paths that the same text changes", len(must(w.remote.Log(string(w.commit("x"))))[0].Paths), 0)

	must(w.remote.Commit(fakegithub.Change{Files: files{"memory": "elsewhere"}, Modes: files{"memory": fakegithub.ModeSymlink}}))
	_, err := w.repo.Commit(t.Context(), gate.Commit{Parent: w.read(gate.Watch{}).Head, Files: []gate.File{{Path: "memory/open-threads/a.md"}}}, about)
	failure(t, err, "memory is a symbolic link")
}

func TestSetBranchNeverOverwritesAPersonsWork(t *testing.T) {
	w := newWorld(t, setup{})
	_, first := w.propose()
	second := w.commit("second\n")
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, first, second))
	theirs := w.push(ownBranch, files{"a": "a"})
	for _, move := range [][2]gate.SHA{{second, first}, {"", first}, {second, ""}} {
		equal(t, fmt.Sprint("error of ", move), w.repo.SetBranch(t.Context(), ownBranch, move[0], move[1]), reconcile.ErrMoved)
	}
	equal(t, "head", w.remote.Head(ownBranch), string(theirs))
	failure(t, w.repo.SetBranch(t.Context(), "main", gate.SHA(w.remote.Head("")), first), "never moves the base")
}

func TestSetBranchUnderRules(t *testing.T) {
	w := newWorld(t, setup{})
	_, first := w.propose()
	w.remote.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, NoForcePush: true, NoDeletion: true, NoCreation: true})
	second := w.commit("second\n")
	equal(t, "rewriting", w.repo.SetBranch(t.Context(), ownBranch, first, second), reconcile.ErrNoForce)
	equal(t, "deleting", w.repo.SetBranch(t.Context(), ownBranch, first, ""), reconcile.ErrNoForce)
	failure(t, w.repo.SetBranch(t.Context(), "rfcgate/rfc-0002", "", second), "Change that rule")
}

func TestEveryWriteCanBeRepeatedAfterItsAnswerIsLost(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		s.register = func(r *config.Register) {
			r.PullRequests.Labels, r.PullRequests.Reviewers = []string{"rfc"}, []string{"approver", "example/architects"}
		}
		w := newWorld(t, s)
		w.remote.AddLabels("rfc")
		w.hub.SetPermission("members", "read")
		ctx, first, second := t.Context(), w.commit("first\n"), w.commit("second\n")
		open := func() error { _, err := w.repo.OpenPull(ctx, ownBranch, about); return err }
		for _, step := range []struct {
			lost string
			do   func() error
		}{
			{"/git/refs", func() error { return w.repo.SetBranch(ctx, ownBranch, "", first) }},
			{"POST /repos/example/shop/pulls", open},
			{"/graphql", func() error { return w.repo.SetBranch(ctx, ownBranch, first, second) }},
			{"POST /repos/example/shop/issues", func() error { return w.repo.WriteComment(ctx, 1, gate.Comment{Findings: about.What}) }},
			{"PUT", func() error { return w.repo.MergePull(ctx, 1, second) }},
			{"PATCH", func() error { return w.repo.ClosePull(ctx, 1) }},
			{"/graphql", func() error { return w.repo.SetBranch(ctx, ownBranch, second, "") }},
		} {
			w.disturb(step.lost, fakegithub.Fault{Status: http.StatusBadGateway, Acts: true})
			equal(t, "fix", failure(t, step.do(), "502").Fix, "")
			w.calm()
			w.restart()
			ok(t, step.do())
		}
		pulls := w.remote.Pulls()
		equal(t, "pull requests", len(pulls), 1)
		p := pulls[0]
		equal(t, "the end", fmt.Sprint(p.State, len(p.Comments), p.Labels, p.Reviewers, w.remote.Branches()), "merged1 [rfc] [approver example/architects] [main]")
		equal(t, "register", must(w.remote.File("", rfcPath)), "second\n")
	})
}

func TestReviewersAreAskedOnce(t *testing.T) {
	w := newWorld(t, setup{register: func(r *config.Register) { r.PullRequests.Reviewers = []string{fakegithub.TokenLogin, "approver"} }})
	number, _ := w.propose()
	equal(t, "reviewers", fmt.Sprint(w.pull(number).Reviewers), "[approver]")
	ok(t, w.remote.Review(int(number), "approver", fakegithub.Approved))
	ok(t, w.repo.DescribePull(t.Context(), number, gate.Description{Summary: "Another title"}))
	equal(t, "afterwards", fmt.Sprint(w.pull(number).Title, w.pull(number).Reviewers), "Another title[]")
}

func TestARefusedLabelOrReviewerCostsNoOther(t *testing.T) {
	w := newWorld(t, setup{app: true, register: func(r *config.Register) {
		r.PullRequests.Labels = []string{"new", "rfc"}
		r.PullRequests.Reviewers = []string{"example/architects", fakegithub.Stranger, "approver"}
	}})
	w.remote.AddLabels("rfc")
	log := w.logged()
	number, _ := w.propose()
	ok(t, w.repo.DescribePull(t.Context(), number, about))
	equal(t, "labels and reviewers", fmt.Sprint(w.pull(number).Labels, w.pull(number).Reviewers), "[rfc] [approver]")
	for _, fix := range []string{"Create the label new", "read access to Members", "Give stranger access"} {
		equal(t, "warnings that say "+fix, strings.Count(log.String(), fix), 1)
	}
}

func TestAnyLastingRefusalOfARewriteLeadsToAFreshBranch(t *testing.T) {
	for name, c := range map[string]struct {
		fault fakegithub.Fault
		after time.Duration
	}{
		"in GraphQL":    {after: 5 * time.Second},
		"forbidden":     {fakegithub.Fault{Status: http.StatusForbidden, Message: "Not for this token"}, 5 * time.Second},
		"no GraphQL":    {fakegithub.Fault{Status: http.StatusNotFound}, 5 * time.Second},
		"server errors": {fakegithub.Fault{Status: http.StatusBadGateway}, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{app: true})
			log := w.logged()
			_, first := w.propose()
			second := w.commit("second\n")
			w.remote.Configure(fakegithub.Settings{RefusesForce: true})
			w.disturb("/graphql", c.fault)
			move := func() error { return w.repo.SetBranch(t.Context(), ownBranch, first, second) }
			for range leastSightings {
				failure(t, move(), "GitHub")
			}
			w.pass(c.after)
			equal(t, "error", move(), reconcile.ErrNoForce)
			equal(t, "the next time", move(), reconcile.ErrNoForce)
			equal(t, "warnings", strings.Count(log.String(), "fresh pull request"), 1)
		})
	}
}

func TestABranchIsDeletedWhereForceIsRefused(t *testing.T) {
	w := newWorld(t, setup{app: true})
	w.remote.Configure(fakegithub.Settings{RefusesForce: true})
	_, head := w.propose()
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, head, ""))
	equal(t, "branches", fmt.Sprint(w.remote.Branches()), "[main]")
}

func TestUsersTextClosesNothing(t *testing.T) {
	w := newWorld(t, setup{})
	other := w.open("other", files{"a": "a"})
	words := fmt.Sprintf("Fixes %v, closes example/shop%v", other, other)
	said := gate.Description{Summary: words, What: []message.Line{{{Text: words}}}, Why: words, Trailers: []gate.Trailer{{Name: "Ruled-by", Value: words}}}
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, "", must(w.repo.Commit(t.Context(), w.edit("x"), said))))
	must(w.remote.Merge(int(must(w.repo.OpenPull(t.Context(), ownBranch, said))), ""))
	equal(t, "the other pull request", w.pull(other).State, "open")
}

func TestMergePullFindsAnAllowedMethod(t *testing.T) {
	for name, c := range map[string]struct {
		settings fakegithub.Settings
		rules    fakegithub.Rules
		parents  int
	}{
		"any":             {parents: 1},
		"no squash":       {settings: fakegithub.Settings{NoSquash: true}, parents: 2},
		"ruleset":         {rules: fakegithub.Rules{MergeMethods: []string{"merge"}}, parents: 2},
		"classic, linear": {fakegithub.Settings{NoSquash: true}, fakegithub.Rules{Classic: true, LinearHistory: true}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{})
			w.remote.Configure(c.settings)
			w.remote.SetRules(c.rules)
			number, head := w.propose()
			ok(t, w.repo.MergePull(t.Context(), number, head))
			equal(t, "state", w.pull(number).State, "merged")
			equal(t, "parents", len(must(w.remote.Log(""))[0].Parents), c.parents)
		})
	}
}

func TestMergePullWaitsWhenItMust(t *testing.T) {
	w := newWorld(t, setup{})
	number, head := w.propose()
	theirs := w.push(ownBranch, files{"a": "a"})
	equal(t, "with a stale head", w.repo.MergePull(t.Context(), number, head), reconcile.ErrMoved)
	w.remote.SetRules(fakegithub.Rules{MergeQueue: true})
	equal(t, "with a stale head, queueing", w.repo.MergePull(t.Context(), number, head), reconcile.ErrMoved)
	w.remote.SetRules(fakegithub.Rules{Reviews: 1})
	equal(t, "without a review", w.repo.MergePull(t.Context(), number, theirs), reconcile.ErrMoved)
	equal(t, "state", w.pull(number).State, "open")
}

func TestAMergeQueuesTrialIsReported(t *testing.T) {
	for _, classic := range []bool{false, true} {
		w := newWorld(t, setup{app: true})
		w.remote.SetRules(fakegithub.Rules{MergeQueue: true, Classic: classic, RequiredChecks: []string{checkName}})
		number, head := w.propose()
		green := gate.Status{Verdict: gate.Success}
		ok(t, w.repo.SetStatus(t.Context(), head, green))
		ok(t, errors.Join(w.repo.MergePull(t.Context(), number, head), w.repo.MergePull(t.Context(), number, head)))
		watch := gate.Watch{Own: []gate.PullNumber{number}}
		got := w.read(watch)
		equal(t, "readiness", got.Pulls[0].Readiness, gate.Queued)
		trial := got.Queue[0]
		equal(t, "trial", fmt.Sprintf("%v %s %s", trial.Pull, trial.Head, summary(trial.Change)), fmt.Sprintf("%v %s %s", number, w.pull(number).QueueHead, rfcPath))
		ok(t, w.repo.SetStatus(t.Context(), trial.Head, green))
		equal(t, "state", w.read(watch).Pulls[0].State, gate.PullMerged)
	}
}

func TestTheOneCommentIsEditedInPlace(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		number := w.open("feature", files{"a": "a"})
		set := func(lines ...message.Line) int {
			return w.spend(func() { ok(t, w.repo.WriteComment(t.Context(), number, gate.Comment{Findings: lines})) }).writes
		}
		w.read(gate.Watch{})
		equal(t, "writes with nothing to say", set(), 0)
		finding := message.Line{{Text: "RFC-0007 is taken."}}
		set(finding)
		equal(t, "writes to say it again", set(finding), 0)

		copied := w.pull(number).Comments[0]
		w.remote.DeleteComment(copied.ID)
		ok(t, w.remote.AddComment(int(number), "member", copied.Body))
		set(finding)
		set()
		comments := w.pull(number).Comments
		equal(t, "comments", len(comments), 2)
		equal(t, "a person's copy", comments[0].Body, copied.Body)
		equal(t, "says that all is well", strings.Contains(comments[1].Body, "no findings"), true)
	})
}

// BenchmarkRuling counts the round trips from a pass's first read to its pull
// request, while the bot's earlier ones wait for review.
func BenchmarkRuling(b *testing.B) {
	const roundTrip = 100 * time.Millisecond
	w := newWorld(b, setup{app: true})
	w.remote.SetRules(fakegithub.Rules{Reviews: 1})
	var watch gate.Watch
	for b.Loop() {
		b.StopTimer()
		w.calm()
		w.read(watch)
		w.read(watch)
		w.disturb("", fakegithub.Fault{Delay: roundTrip})
		b.StartTimer()
		watch.Head = w.read(watch).Head
		branch := fmt.Sprint("rfcgate/rfc-", len(watch.Own))
		ok(b, w.repo.SetBranch(b.Context(), branch, "", w.commit(branch)))
		watch.Own = append(watch.Own, must(w.repo.OpenPull(b.Context(), branch, about)))
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(roundTrip), "round-trips/op")
}

func TestABranchInThePrefixsWayIsNamed(t *testing.T) {
	w := newWorld(t, setup{})
	w.push("rfcgate", files{"a": "a"})
	failure(t, w.repo.SetBranch(t.Context(), ownBranch, "", w.commit("x")), "delete the branch rfcgate.")
}
