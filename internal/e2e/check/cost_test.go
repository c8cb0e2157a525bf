package check

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

// crowd opens pull requests that leave the register alone, numbered from 1.
func (s shop) crowd(n int) {
	s.t.Helper()
	for i := range n {
		s.offer(fmt.Sprint("work-", i+1), map[string]string{"main.go": fmt.Sprint(i)})
	}
}

// budget sets the bot's writes a minute, from its next start.
func (s shop) budget(writes int) {
	s.t.Helper()
	s.Patient = true // a bot whose budget is spent only polls
	settings, err := os.ReadFile(s.Config)
	s.Must(err)
	s.Must(os.WriteFile(s.Config, []byte(strings.Replace(string(settings), "writes_per_minute: 0", fmt.Sprint("writes_per_minute: ", writes), 1)), 0o600))
}

// cost returns the requests, other than those answered 304, that something leads to.
func (s shop) cost(do func()) []fakegithub.Call {
	s.t.Helper()
	s.GitHub.TakeCalls()
	do()
	s.Settle()
	return slices.DeleteFunc(s.GitHub.TakeCalls(), func(call fakegithub.Call) bool {
		return call.Status == http.StatusNotModified || call.Status == 0 // still under way
	})
}

func TestThreeHundredPullRequestsCostOnlyWhatChanges(t *testing.T) {
	t.Parallel()
	const crowd = 300
	s := start(t, rig.Options{Stopped: true, Register: withReviews})
	s.crowd(crowd)
	s.Start()
	s.Status(crowd, "success")
	s.approve("RFC-0003")
	agents := s.propose("agent", promotion(4, 3))
	s.approveOnGitHub(agents, rig.Approver)
	s.comment(agents, "Ruling: approver")
	s.Settle()
	if slices.ContainsFunc(s.Repo.Pulls(), func(p fakegithub.Pull) bool {
		return p.Statuses[rig.Check] != "success" || len(p.Comments) > 0 && p.Number != agents
	}) {
		t.Error("want every pull request green, and only the report for a comment")
	}

	if idle := s.cost(func() {}); len(idle) > 0 {
		t.Errorf("idle polls cost %v", idle)
	}
	var head string
	push := s.cost(func() {
		head = s.Push("work-150", map[string]string{"main.go": "changed"})
		s.Status(150, "success")
	})
	// One page of the list, and a comparison, a reading of statuses and a status for the new commit.
	if others := slices.DeleteFunc(slices.Clone(push), func(call fakegithub.Call) bool { return strings.Contains(call.Path, head) }); len(push) > 4 || len(others) > 1 {
		t.Errorf("a push to one cost %v", push)
	}
	move := s.cost(func() {
		s.Edit("", rig.RFCFile, "Rule 5 applies", "Rule 5 mostly applies")
		s.Card("RFC-0005", "open", "mostly")
	})
	if len(move) > 15 || slices.ContainsFunc(move, fakegithub.Call.Write) {
		t.Errorf("a move of the base cost %v", move)
	}
	t.Logf("a push cost %d requests, and a move of the base %d", len(push), len(move))
}

func TestAfterAnOutageStatusesGoFirstAndWithinTheLimit(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.crowd(1)
	s.Edit("revision", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies")
	revision := s.OpenPull("revision")
	s.Status(revision, "success")

	s.Must(s.SetFault(sandbox.GitHub, http.StatusBadGateway))
	s.Act(rig.Approver, "RFC-0005", "approve", nil)
	s.Card("RFC-0005", "waiting")
	s.Stop()
	for i := range 8 {
		s.offer(fmt.Sprint("late-", i), map[string]string{"main.go": fmt.Sprint("late ", i)})
	}
	withdrawal := s.propose("agent", register.Withdraw{Number: 4, Stamp: earlier, Reason: "No."})
	s.apply("", promotion(3, 2))
	const limit = 6
	s.budget(limit)
	s.GitHub.SetLimits(fakegithub.Limits{WritesPerMinute: limit})
	s.Must(s.SetFault(sandbox.GitHub, 0))
	s.GitHub.TakeCalls()
	s.Start()

	writes := func() []fakegithub.Call {
		return slices.DeleteFunc(s.GitHub.Calls(), func(call fakegithub.Call) bool { return !call.Write() || call.Status == 0 })
	}
	s.Eventually("the budget to be spent", func() bool { return len(writes()) >= limit })
	s.asking("withdraws RFC-0004")
	for i, call := range writes() {
		want := ""
		if i < 2 { // the green that is no longer true, then the red that is missing
			want = s.pull([]int{revision, withdrawal}[i]).Head
		}
		if call.Status != http.StatusCreated || !strings.Contains(call.Path, "/statuses/"+want) {
			t.Errorf("write %d is %s %s, answered %d", i, call.Method, call.Path, call.Status)
		}
	}
}

func TestRepairsLeaveHalfTheBudgetToNewActs(t *testing.T) {
	t.Parallel()
	const budget = 32
	s := start(t, rig.Options{Files: rig.OpenRFCs(1)})
	s.approveAll(8)
	s.unseen(func() {
		s.budget(budget)
		s.Merge(1)
		s.GitHub.TakeCalls()
	})
	repaired := func() int {
		return len(slices.DeleteFunc(s.Repo.Pulls(), func(p fakegithub.Pull) bool {
			return p.State != "open" || !p.Mergeable || p.Statuses[rig.Check] != "success"
		}))
	}
	s.Eventually("four repairs", func() bool { return repaired() >= 4 })
	s.Settle()
	if writes := slices.DeleteFunc(s.GitHub.Calls(), func(call fakegithub.Call) bool { return !call.Write() }); len(writes) > budget/2 {
		t.Errorf("%d repairs took %d of %d writes", repaired(), len(writes), budget)
	}
	s.approve("RFC-0001")
}

func TestTheBotStaysAwayWhileGitHubLimitsIt(t *testing.T) {
	t.Parallel()
	const pause = 2 * time.Second
	s := start(t, rig.Options{})
	var limited atomic.Pointer[time.Time]
	s.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if call.Write() && limited.CompareAndSwap(nil, new(time.Now())) {
			return fakegithub.Fault{Status: http.StatusForbidden, RetryAfter: pause}
		}
		if since := limited.Load(); since != nil && time.Since(*since) < pause {
			t.Errorf("%s %s came before Retry-After had passed", call.Method, call.Path)
		}
		return fakegithub.Fault{}
	})
	s.approve("RFC-0003")

	s.Settle()
	s.GitHub.TakeCalls()
	s.GitHub.Exhaust(time.Now().Add(pause))
	s.approve("RFC-0004")
	refused := slices.DeleteFunc(s.GitHub.Calls(), func(call fakegithub.Call) bool {
		return call.Status != http.StatusForbidden && call.Status != http.StatusTooManyRequests
	})
	// The requests of one look are under way together.
	if len(refused) > 8 {
		t.Errorf("the bot asked %d times while its hourly limit was spent", len(refused))
	}
	s.rests(2)
}

// large is history with 500 more decisions, in a register and a ledger of over 1 MB each.
func large(t testing.TB) map[string]string {
	prose := strings.Repeat("Every order is kept for seven years, and can be found by its number.\n", 32)
	var rfcs, adrs strings.Builder
	for n := 505; n > 5; n-- {
		fmt.Fprintf(&rfcs, "## RFC-%04d — Old %[1]d\n**Status:** Promoted → ADR-%04[1]d · **Raised:** 2026-01-05\n\n**Proposal.** %[2]s\n---\n\n", n, prose)
		fmt.Fprintf(&adrs, "## ADR-%04d — Old %[1]d\n**Status:** Accepted · **Date:** 2026-01-06\n\n**Decision.** %[2]s\n---\n\n", n, prose)
	}
	files := replaced(t, history(t, 5), rig.RFCFile, "## RFC-0005", rfcs.String()+"## RFC-0005")
	return replaced(t, files, rig.ADRFile, "## ADR-0001", adrs.String()+"## ADR-0001")
}

func TestFilesOverOneMegabyteWork(t *testing.T) {
	t.Parallel()
	files := large(t)
	s := start(t, rig.Options{Files: files})
	agents := s.propose("agent", register.Withdraw{Number: 5, Stamp: earlier, Reason: "No."})
	s.confirm(agents)
	s.Merge(s.approve("RFC-0003").Number)
	s.Card("RFC-0003", "promoted")
	s.Merge(agents)
	s.Card("RFC-0005", "withdrawn", "approver confirmed")
	for _, path := range []string{rig.RFCFile, rig.ADRFile} {
		old := files[path][strings.Index(files[path], "-0505 —"):strings.Index(files[path], "-0006 —")]
		if len(old) < 1<<20 || !strings.Contains(s.File(path), old) {
			t.Errorf("the %d bytes of old entries in %s are too few, or changed", len(old), path)
		}
	}
}

func TestRefusedStatusesAreRetriedOneAtATime(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Stopped: true})
	const pulls = 12
	for n := range pulls {
		s.offer(fmt.Sprint("feature-", n), map[string]string{"main.go": fmt.Sprint(n)})
	}
	s.GitHub.SetPermission("statuses", "read")
	s.Start()
	s.Notice("refused to post a status")
	s.Eventually("some more attempts", func() bool { return s.posts("/statuses/") >= 4 })
	if n := s.posts("/statuses/" + s.pull(pulls).Head); n > 0 {
		t.Errorf("the last pull request was tried %d times, though the first is refused", n)
	}
	s.GitHub.SetPermission("statuses", "write")
	s.Status(pulls, "success")
}
