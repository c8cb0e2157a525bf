package ghsync

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// delay hides all later changes from the reads whose path holds a phrase, until catchUp.
func (w *world) delay(phrase string) {
	w.remote.SetDelay(time.Hour, func(call fakegithub.Call) bool { return strings.Contains(call.Path, phrase) })
}

func (w *world) catchUp() { w.remote.SetDelay(0, nil) }

// pass ages all that the bot remembers of lagging reads.
func (w *world) pass(elapsed time.Duration) {
	for _, held := range []doubts{w.repo.doubts, w.repo.branches.refusals} {
		for answer, d := range held {
			d.since = d.since.Add(-elapsed)
			held[answer] = d
		}
	}
	for branch, last := range w.repo.branches.moves {
		last.at = last.at.Add(-elapsed)
		w.repo.branches.moves[branch] = last
	}
}

// doubted reads for a long time, and requires that no snapshot comes of it.
func (w *world) doubted(watch gate.Watch, span time.Duration) (last error) {
	w.t.Helper()
	for range 10 {
		var snapshot gate.Snapshot
		if snapshot, last = w.repo.Read(w.t.Context(), watch); last == nil {
			w.t.Fatalf("believed the base %.7s, with %+v", snapshot.Head, snapshot.Pulls)
		}
		w.pass(span / 10)
	}
	return last
}

func TestAMergeIsNeverReportedAsClosedHoweverLongTheBaseLags(t *testing.T) {
	for _, method := range []string{"merge", "squash", "rebase"} {
		t.Run(method, func(t *testing.T) {
			w := newWorld(t, setup{})
			root := w.remote.Head("")
			w.push("", files{"a": "a"})
			ok(t, w.remote.SetBranch("main", root)) // an earlier force-push explains nothing
			number, _ := w.propose()
			watch := gate.Watch{Head: w.read(gate.Watch{}).Head, Own: []gate.PullNumber{number}}
			w.delay("/git/ref/")
			must(w.remote.Merge(int(number), method))
			failure(t, w.doubted(watch, 24*time.Hour), "push any commit")
			w.catchUp()
			w.push("", files{rfcPath: "edited since\n"})
			got := w.read(watch).Pulls[0]
			equal(t, "state", got.State, gate.PullMerged)
			equal(t, "result", string(got.Result.Content[rfcPath]), "# RFCs\n\nOurs.\n")
		})
	}
}

func TestAMergeCommitThatGitHubDoesNotKnowYetIsWaitedFor(t *testing.T) {
	w := newWorld(t, setup{})
	number, _ := w.propose()
	watch := gate.Watch{Head: w.read(gate.Watch{}).Head, Own: []gate.PullNumber{number}}
	w.delay("/git/ref/")
	w.disturb(must(w.remote.Merge(int(number), fakegithub.Squash)), fakegithub.Fault{Status: http.StatusNotFound})
	failure(t, w.doubted(watch, 5*time.Minute), "caught up")
}

func TestALaggingReadNeverTurnsTheBaseBack(t *testing.T) {
	w := newWorld(t, setup{})
	head := w.push("", files{rfcPath: "newer\n"})
	watch := gate.Watch{Head: w.read(gate.Watch{}).Head}
	w.disturb("GET", fakegithub.Fault{Stale: true})
	equal(t, "a fix at first", failure(t, w.doubted(watch, time.Minute), "caught up").Fix, "")
	_ = w.doubted(watch, 24*time.Hour)
	w.calm()
	equal(t, "head", w.read(watch).Head, head)
}

func TestAForcePushIsBelievedOnceGitHubListsIt(t *testing.T) {
	w := newWorld(t, setup{})
	root := w.remote.Head("")
	number := w.open("feature", files{rfcPath: "merged\n"})
	must(w.remote.Merge(int(number), fakegithub.Squash))
	watch := gate.Watch{Head: w.read(gate.Watch{}).Head, Pulls: []gate.PullNumber{number}}
	w.push("", files{"unseen": "by the bot"})
	w.delay("/activity")
	ok(t, w.remote.SetBranch("main", root))
	_ = w.doubted(watch, time.Minute)
	w.catchUp()
	got := w.read(watch)
	equal(t, "register", string(got.Files.Content[rfcPath]), firstText)
	equal(t, "a merge that was pushed away", got.Pulls[0].Dropped, true)
}

func TestAForcePushThatGitHubNeverListsIsBelievedAfterAnotherPush(t *testing.T) {
	w := newWorld(t, setup{})
	root := w.remote.Head("")
	watch := gate.Watch{Head: w.push("", files{"a": "a"})}
	w.disturb("/activity", fakegithub.Fault{Status: http.StatusNotFound})
	ok(t, w.remote.SetBranch("main", root))
	failure(t, w.doubted(watch, time.Hour), "push any commit")
	head := w.push("", files{"b": "b"})
	equal(t, "head", w.read(watch).Head, head)
}

func TestTheBotsOwnWritesOutweighALaggingRead(t *testing.T) {
	w := newWorld(t, setup{})
	w.delay("")
	first, second := w.commit("first\n"), w.commit("second\n")
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, "", first))
	number := must(w.repo.OpenPull(t.Context(), ownBranch, about))
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, first, second))
	w.pass(5 * time.Minute)
	watch := gate.Watch{Own: []gate.PullNumber{number}}
	got := w.read(watch).Pulls[0]
	equal(t, "pull request", fmt.Sprint(got.State, got.Head), fmt.Sprint(gate.PullOpen, second))

	w.restart()
	failure(t, w.doubted(watch, 5*time.Minute), "caught up")
}

func TestAPullRequestThatHasEndedDoesNotReadAsOpenAgain(t *testing.T) {
	w := newWorld(t, setup{})
	merged := w.open("feature", files{"a": "a"})
	closed, _ := w.propose()
	w.remote.SetDelay(time.Hour, func(call fakegithub.Call) bool { return strings.HasSuffix(call.Path, "/pulls") })
	w.elapsed.Add(int64(time.Second))
	must(w.remote.Merge(int(merged), fakegithub.Squash))
	equal(t, "state", w.read(gate.Watch{Own: []gate.PullNumber{merged}}).Pulls[0].State, gate.PullMerged)
	ok(t, w.repo.ClosePull(t.Context(), closed))
	equal(t, "pull requests in a lagging list", len(w.read(gate.Watch{}).Pulls), 0)

	w.catchUp()
	ok(t, w.remote.ReopenPull(int(closed)))
	equal(t, "state once it is reopened", w.read(gate.Watch{}).Pulls[0].State, gate.PullOpen)
}

func TestAnotherBaseIsBelievedAtOnce(t *testing.T) {
	w := newWorld(t, setup{})
	ok(t, w.remote.SetBranch("release", "main"))
	w.push("", files{"a": "a"})
	known := w.read(gate.Watch{})
	w.config.Registers[0].Base = "release"
	w.restart()
	equal(t, "head", string(w.read(gate.Watch{Head: known.Head, Repo: known.Repo}).Head), w.remote.Head("release"))
}

func TestABranchThatIsForcedBackIsNotTakenForLag(t *testing.T) {
	w := newWorld(t, setup{})
	number, first := w.propose()
	ok(t, w.repo.SetBranch(t.Context(), ownBranch, first, w.commit("second\n")))
	ok(t, w.remote.SetBranch(ownBranch, string(first)))
	w.pass(5 * time.Second)
	equal(t, "head", w.read(gate.Watch{Own: []gate.PullNumber{number}}).Pulls[0].Head, first)
}

func TestTheOneCommentIsNotDoubledOrLeftStaleWhileItsListLags(t *testing.T) {
	w := newWorld(t, setup{})
	w.delay("/comments")
	number := w.open("feature", files{"a": "a"})
	say := func(words string) {
		t.Helper()
		ok(t, w.repo.WriteComment(t.Context(), number, gate.Comment{Findings: []message.Line{message.Say(words)}}))
		if comments := w.pull(number).Comments; len(comments) != 1 || !strings.Contains(comments[0].Body, words) {
			t.Fatalf("after %q: %+v", words, comments)
		}
	}
	say("first")
	say("second")
	w.catchUp()
	w.delay("/comments")
	say("third")
	say("second")
	w.remote.DeleteComment(w.pull(number).Comments[0].ID)
	say("fourth")
}
