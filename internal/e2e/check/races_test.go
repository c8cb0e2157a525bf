package check

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

// justBefore runs something once, ahead of the bot's next request whose path ends so.
func (s shop) justBefore(method, suffix string, do func()) {
	var once sync.Once
	s.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if call.Method == method && strings.HasSuffix(call.Path, suffix) {
			once.Do(do)
		}
		return fakegithub.Fault{}
	})
}

func TestARaiseMergesAsItsApprovalIsPushed(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]fakegithub.Settings{"the branch stays": {}, "the branch is deleted": {DeleteBranchOnMerge: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{})
			s.Repo.Configure(settings)
			s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
			raise := s.green("Raise RFC-0006")
			s.justBefore("POST", "/graphql", func() {
				if _, err := s.Repo.Merge(raise.Number, fakegithub.Squash); err != nil {
					t.Error(err)
				}
			})
			promote := s.approve("RFC-0006")
			if promote.Number == raise.Number || promote.Branch == raise.Branch {
				t.Fatalf("the approval is in #%d on %s, as the raise was", promote.Number, promote.Branch)
			}
			s.Card("RFC-0006", "waiting", fmt.Sprint("#", promote.Number))
			s.Merge(promote.Number)
			s.Card("RFC-0006", "promoted")
			s.rests(2)
			s.contents()
		})
	}
}

func TestARevertedPromotionIsNotMadeAgain(t *testing.T) {
	t.Parallel()
	for _, seen := range []bool{true, false} {
		t.Run(fmt.Sprint("the merge was seen: ", seen), func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{})
			pull := s.approve("RFC-0003")
			if !seen {
				s.Stop()
			}
			merge := s.merge(pull.Number, fakegithub.Squash)
			if seen {
				s.Card("RFC-0003", "promoted")
			}
			_, err := s.Repo.Revert(merge)
			s.Must(err)
			if !seen {
				s.Start()
			}
			s.Card("RFC-0003", "open", "reopens RFC-0003")
			s.rests(1)
			s.Lacks(s.Card("RFC-0003", "open").Words(), "approved it")

			s.Merge(s.approve("RFC-0003").Number)
			// A number that the bot saw on the base stays taken.
			if s.Card("RFC-0003", "promoted", map[bool]string{true: "ADR-0003", false: "ADR-0002"}[seen]).Offers("confirm") {
				t.Error("a fresh approval still asks to be confirmed")
			}
		})
	}
}

func TestParkSquashReactivate(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Act(rig.Approver, "RFC-0003", "park", rig.Values{"reason": "Not yet."})
	s.merge(s.green("Park RFC-0003").Number, fakegithub.Squash)
	s.Card("RFC-0003", "parked")
	s.Act(rig.Approver, "RFC-0003", "reactivate", nil)
	s.merge(s.green("Reactivate RFC-0003").Number, fakegithub.Squash)
	if s.Card("RFC-0003", "open").Offers("confirm") {
		t.Error("the reactivation is taken for a change by hand")
	}
	s.rests(2)
	if entry, _ := s.contents().RFC(3); entry.State != register.Open {
		t.Errorf("RFC-0003 is %s", entry.State)
	}
}

func TestAProposalRewrittenUnderItsPromotionLapsesIt(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Files: replaced(t, history(t, 5), rig.RFCFile, "Rule 3 applies to every service.", "First.\n\nRule 3 applies.\n\nLast.")})
	pull := s.approve("RFC-0003")
	s.unseen(func() {
		s.Edit("", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies")
		if !s.pull(pull.Number).Mergeable {
			t.Fatal("git sees a conflict, so this tests nothing")
		}
	})
	s.Closed(pull.Number)
	s.Status(pull.Number, "failure", "Do not merge")
	s.Reply(s.Card("RFC-0003", "open", "lapsed"), "lapsed", "never")
	s.rests(1)
}

func TestAMergeInTheGapIsReported(t *testing.T) {
	t.Parallel()
	gaps := map[string]func(s shop, rewrite, merge func()){
		"before the bot looks": func(s shop, rewrite, merge func()) { s.unseen(func() { rewrite(); merge() }) },
		"before the red status": func(s shop, rewrite, merge func()) {
			s.justBefore("POST", "/statuses/"+s.pull(1).Head, merge)
			rewrite()
		},
	}
	for name, gap := range gaps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Files: replaced(t, history(t, 5), rig.RFCFile, "Rule 3 applies to every service.", "First.\n\nRule 3 applies.\n\nLast.")})
			pull := s.approve("RFC-0003")
			s.Settle()
			gap(s, func() { s.Edit("", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies") }, func() {
				if _, err := s.Repo.Merge(pull.Number, fakegithub.Squash); err != nil {
					t.Error(err)
				}
			})
			card := s.Card("RFC-0003", "promoted", "merged without a standing ruling")
			s.Reply(card, "merged without a standing ruling")
			s.Click(rig.Approver, s.asking("RFC-0003"), "confirm")
			s.Lacks(s.Card("RFC-0003", "promoted", "approver confirmed").Words(), "without a standing ruling")
			s.rests(1)
		})
	}
}

func TestAGreenRevisionTurnsRedWhenThePromotionMerges(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Edit("revision", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies")
	revision := s.OpenPull("revision")
	s.Status(revision, "success")
	s.Merge(s.approve("RFC-0003").Number)
	s.Status(revision, "failure", "RFC-0003")
}

func TestEditsBesideTheProposalLeaveTheADRAlone(t *testing.T) {
	t.Parallel()
	entry := strings.Replace(rig.Entry(3), "2026-01-05", "2026-01-05 · **Serves:** checkout", 1)
	s := start(t, rig.Options{Files: replaced(t, history(t, 5), rig.RFCFile, rig.Entry(3), entry)})
	pull := s.approve("RFC-0003")
	approved := s.FileAt(pull.Branch, rig.ADRFile)
	s.Edit("", rig.RFCFile, entry, strings.NewReplacer("checkout", "payments", "open -->", "open | owner: ops -->", "Pending.", "Pending. Ops agree.").Replace(entry))
	s.Merge(s.green("Promote RFC-0003").Number)
	s.Card("RFC-0003", "promoted")
	if got := s.File(rig.ADRFile); got != approved {
		t.Errorf("the ledger is\n%s\nwant\n%s", got, approved)
	}
	s.Contains(s.File(rig.RFCFile), "payments", "owner: ops", "Ops agree.")
	s.rests(1)
}

func TestAnAgentsPromotionBesideTheBotsYieldsOneADR(t *testing.T) {
	t.Parallel()
	both := func(t *testing.T) (s shop, own, agents int) {
		t.Helper()
		s = start(t, rig.Options{})
		own = s.approve("RFC-0003").Number
		agents = s.propose("agent", promotion(3, 2))
		s.Status(agents, "failure", "promotes RFC-0003")
		return s, own, agents
	}
	t.Run("the agent's is confirmed", func(t *testing.T) {
		t.Parallel()
		s, own, agents := both(t)
		s.confirm(agents)
		s.Closed(own)
		s.Status(own, "failure")
		s.Merge(agents)
		s.Card("RFC-0003", "promoted")
		s.rests(2)
		if adrs := s.contents().ADRs; len(adrs) != 2 || adrs[0].Title != "Decision on 3" {
			t.Errorf("the ledger holds %v", adrs)
		}
		for _, comment := range s.pull(agents).Comments {
			s.Lacks(comment.Body, "renumber")
		}
	})
	t.Run("the bot's merges", func(t *testing.T) {
		t.Parallel()
		s, own, agents := both(t)
		s.Merge(own)
		s.Status(agents, "failure", "RFC-0003 is already promoted")
		if s.Card("RFC-0003", "promoted").Offers("confirm") {
			t.Error("a second promotion is on offer")
		}
	})
}

func TestUpdateBranchLeavesAPullRequestTheBots(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	s.unseen(func() {
		s.Edit("", rig.RFCFile, "Rule 5 applies", "Rule 5 mostly applies")
		s.Must(s.Repo.UpdateBranch(pull.Number))
		// The next look reads the base as it was before the push, and the branch as it is after the button.
		var reads atomic.Int32
		s.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
			return fakegithub.Fault{Stale: strings.HasSuffix(call.Path, "/git/ref/heads/main") && reads.Add(1) == 1}
		})
	})
	s.Status(pull.Number, "success")
	s.Lacks(s.said(), "theirs")

	s.apply("", promotion(4, 2))
	s.merge(s.green("Promote RFC-0003 to ADR-0003").Number, fakegithub.Rebase)
	s.Card("RFC-0003", "promoted")
	s.Lacks(s.said(), "theirs")
	s.rests(1)
}

func TestAnOldBranchDeletesNothing(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Push("old-code", map[string]string{"main.go": "package main\n"})
	s.Edit("old-revision", rig.RFCFile, "Rule 5 applies", "Rule 5 mostly applies")
	s.apply("", raising(6, "Cache prices"), promotion(3, 2))
	s.Card("RFC-0006", "open")
	s.Status(s.OpenPull("old-code"), "success")
	s.Status(s.OpenPull("old-revision"), "success")
}

func TestAFarNumberInAPullRequestMovesNoOther(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Status(s.propose("far", raising(999999, "Think big"), promotion(4, 999999)), "failure")
	s.Status(s.propose("near", raising(6, "Think small")), "success")
	s.Status(s.propose("stranger:near", raising(7, "Think elsewhere"), promotion(5, 2)), "failure")
	if card := s.Raise(rig.Author, "Cache prices", "Prices are slow.", ""); card.RFC != "RFC-0007" {
		t.Errorf("the next RFC is %s, want RFC-0007", card.RFC)
	}
	s.Contains(s.approve("RFC-0003").Title, "ADR-0002")
}

func TestALaggingReadLapsesNothing(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Edit("", rig.RFCFile, "Rule 3 applies", "Rule 3 mostly applies")
	s.Card("RFC-0003", "open", "mostly")
	pull := s.approve("RFC-0003")
	var reads atomic.Int32
	s.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		return fakegithub.Fault{Stale: strings.HasSuffix(call.Path, "/git/ref/heads/main") && reads.Add(1) <= 2}
	})
	s.Eventually("the lag to pass", func() bool { return reads.Load() > 3 })
	s.Repo.SetLag(2)
	s.Merge(pull.Number)
	s.Card("RFC-0003", "promoted", "approver approved")
	s.rests(1)
	s.Lacks(s.said(), "lapsed", "by hand")
}
