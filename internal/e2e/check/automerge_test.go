package check

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestAutoMergeTakesTheListedActsOnceChecksPass(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [raise]"})
	s.Repo.Configure(fakegithub.Settings{AutoMerge: true, NoSquash: true})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: []string{rig.Check, "ci"}, LinearHistory: true})
	promote := s.approve("RFC-0003")
	s.Must(s.Repo.SetCheck(promote.Branch, "ci", "success"))
	s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
	raise := s.green("Raise RFC-0006")
	s.Settle()
	if now := s.pull(raise.Number); now.State != "open" || now.AutoMerge {
		t.Fatalf("before its checks passed, the raise is %s, with auto-merge %t", now.State, now.AutoMerge)
	}
	s.Must(s.Repo.SetCheck(raise.Branch, "ci", "success"))
	s.PullWhere("that the bot merged", func(p fakegithub.Pull) bool { return p.Number == raise.Number && p.MergedBy == fakegithub.TokenLogin })
	s.rests(2)
	if s.pull(promote.Number).State != "open" {
		t.Error("an approval was merged, though auto_merge does not list it")
	}
}

func TestAutoMergeTakesOnlyTheHeadThatItJudged(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]"})
	s.justBefore("PUT", "/merge", func() {
		if _, err := s.Repo.Commit(fakegithub.Change{Branch: s.Repo.Pulls()[0].Branch, Files: map[string]string{"main.go": "slipped in"}}); err != nil {
			t.Error(err)
		}
	})
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	s.Reply(s.Card("RFC-0003", "waiting"), "theirs now")
	s.rests(1)
	if s.pull(1).State != "open" {
		t.Error("the bot merged a person's commit")
	}
}

func TestWebhooksAloneCarryRepairsAndMerges(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]", Sandbox: sandbox.Options{Webhooks: true, App: true, Poll: time.Hour}})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: []string{rig.Check, "ci"}, Reviews: 1})
	first, second := s.approve("RFC-0003"), s.approve("RFC-0004")
	for _, number := range []int{first.Number, second.Number} {
		pull := s.PullWhere("that is mergeable", func(p fakegithub.Pull) bool { return p.Number == number && p.Mergeable })
		s.Must(s.Repo.SetCheck(pull.Branch, "ci", "success"))
		s.Must(s.Repo.Review(number, "member", fakegithub.Approved))
		s.PullWhere("that the bot merged", func(p fakegithub.Pull) bool { return p.Number == number && p.MergedBy == fakegithub.AppLogin })
	}
	s.Card("RFC-0004", "promoted")

	agents := s.propose("agent", promotion(5, 4))
	s.confirm(agents)
	s.Edit("agent", rig.ADRFile, "Follow rule 5.", "Break rule 5.")
	s.Status(agents, "failure")
}

// trial waits until the check has a state on a pull request's commit in the merge queue.
func (s shop) trial(number int, state string) (head string) {
	s.t.Helper()
	s.Eventually("the queue's commit to get "+state, func() bool {
		if queued := s.pull(number).QueueHead; queued != "" {
			head = queued
		}
		statuses := s.Repo.Statuses(head)
		return head != "" && len(statuses) > 0 && statuses[len(statuses)-1].State == state
	})
	return head
}

func TestAMergeQueueIsJoinedAndJudged(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]"})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required, MergeQueue: true})
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	s.Act(rig.Approver, "RFC-0004", "approve", nil)
	s.Card("RFC-0003", "promoted", "approver approved")
	s.Card("RFC-0004", "promoted", "approver approved")

	code := s.offer("code", map[string]string{"main.go": "package main\n"})
	s.Status(code, "success")
	agents := s.propose("agent", promotion(5, 4))
	s.confirm(agents)
	s.Must(s.Repo.Enqueue(code))
	s.Must(s.Repo.Enqueue(agents))
	s.Card("RFC-0005", "promoted", "approver confirmed")
	s.rests(4)
	s.contents()
}

func TestAnUndoStopsAPullRequestInTheQueue(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: []string{rig.Check, "ci"}, MergeQueue: true})
	pull := s.approve("RFC-0003")
	s.Must(s.Repo.SetCheck(pull.Branch, "ci", "success"))
	s.Must(s.Repo.Enqueue(pull.Number))
	head := s.trial(pull.Number, "success")
	s.Card("RFC-0003", "waiting", "merge queue")
	s.Act(rig.Approver, "RFC-0003", "undo", nil)
	s.Closed(pull.Number)
	if statuses := s.Repo.Statuses(head); statuses[len(statuses)-1].State != "failure" {
		t.Errorf("the queue's commit was left with %v", statuses)
	}
}

func TestARevisionCannotFollowAPromotionThroughTheQueue(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Files: replaced(t, history(t, 5), rig.RFCFile, "Rule 3 applies to every service.", "First.\n\nRule 3 applies.\n\nLast.")})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required, MergeQueue: true})
	promote := s.approve("RFC-0003").Number
	s.Edit("revision", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies")
	revision := s.OpenPull("revision")
	s.Status(revision, "success")
	s.unseen(func() {
		s.Must(s.Repo.Enqueue(promote))
		s.Must(s.Repo.Enqueue(revision))
	})
	s.Card("RFC-0003", "promoted")
	s.Status(revision, "failure")
	if entry, _ := s.contents().RFC(3); entry.State != register.Promoted || s.pull(revision).State != "open" {
		t.Error("want the promotion merged, and the revision left open")
	}
}

// posts counts the POST requests so far whose path holds some text.
func (s shop) posts(part string) (n int) {
	for _, call := range s.GitHub.Calls() {
		if call.Method == http.MethodPost && strings.Contains(call.Path, part) {
			n++
		}
	}
	return n
}

func TestWhatFailsInTheQueueIsNotQueuedAgain(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]"})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: []string{rig.Check, "ci"}, MergeQueue: true})
	first := s.approve("RFC-0003")
	s.Must(s.Repo.SetCheck(first.Branch, "ci", "success"))
	head := s.trial(first.Number, "success")
	s.Card("RFC-0003", "waiting", "is in the merge queue")

	// This one conflicts with the first, so the queue drops it without a trial.
	s.Must(s.Repo.SetCheck(s.approve("RFC-0004").Branch, "ci", "success"))
	s.Eventually("the second to be queued", func() bool { return s.posts("/graphql") >= 2 })
	s.Settle()
	s.Must(s.Repo.SetCheck(head, "ci", "failure"))
	s.CardWhere("that is out of the queue", func(c rig.Card) bool {
		return c.RFC == "RFC-0003" && !strings.Contains(c.Words(), "is in the merge queue")
	})
	s.Settle()
	if n := s.posts("/graphql"); n != 2 {
		t.Errorf("two pull requests were queued %d times", n)
	}
}

func TestARefusedMergeIsToldAndHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]"})
	s.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if strings.HasSuffix(call.Path, "/pulls/1/merge") {
			return fakegithub.Fault{Status: 405, Message: "Repository rule violations found\n\nCommit message must match a given regex pattern."}
		}
		return fakegithub.Fault{}
	})
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	s.Card("RFC-0003", "waiting", "refused to merge pull request #1", "must match", "by hand")
	s.Act(rig.Approver, "RFC-0004", "approve", nil)
	s.Card("RFC-0004", "promoted")
}

func TestAMergeQueueIsJoinedThoughGitHubCallsThePullRequestBlocked(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]"})
	s.Repo.Configure(fakegithub.Settings{QueueReadsBlocked: true})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required, MergeQueue: true})
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	s.Card("RFC-0003", "promoted", "approver approved")
}

func TestABlockedMergeIsExplainedAndNeverBypassed(t *testing.T) {
	t.Parallel()
	for words, rules := range map[string]fakegithub.Rules{
		"restricts updates of the base": {NoUpdate: true, Bypass: true},
		"waits for a review":            {Reviews: 1, Bypass: true},
		"who may push":                  {NoUpdate: true, Classic: true},
	} {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Register: "auto_merge: [approve]"})
			s.Repo.SetRules(rules)
			pull := s.approve("RFC-0003")
			s.Card("RFC-0003", "waiting", words)
			s.Settle()
			if state := s.pull(pull.Number).State; state != "open" {
				t.Errorf("the pull request is %s", state)
			}
		})
	}
}
