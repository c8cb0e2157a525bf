package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestAnRFCInAPullRequestIsShownAndKeepsItsCard(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("agent", raising(6, "Cache prices"))
	card := s.Card("RFC-0006", "open", "Cache prices", "lives in", fmt.Sprint("#", pull))
	s.Edit("agent", rig.RFCFile, "We should try", "We must try")
	s.Reply(card, "was changed in", "must")
	s.apply("agent", register.Renumber{From: 6, To: 8})
	s.Card("RFC-0008", "open", "We must try")

	s.Act(rig.Approver, "RFC-0008", "approve", nil)
	s.Card("RFC-0008", "waiting", "waits for that merge")
	s.rests(1)
	s.merge(pull, fakegithub.Squash)
	s.Land("Promote RFC-0008")
	if s.Card("RFC-0008", "promoted").TS != card.TS || len(s.cardsOf("RFC-0006")) > 0 {
		t.Error("the RFC did not keep its one card")
	}
}

func TestClosingAPullRequestCancelsRulingsOnIt(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	raise, promote := s.propose("raise", raising(6, "Cache prices")), s.propose("promote", promotion(3, 2))
	s.Act(rig.Approver, "RFC-0006", "approve", nil)
	s.Card("RFC-0006", "waiting")
	s.confirm(promote)
	s.Must(s.Repo.ClosePull(raise))
	s.Must(s.Repo.ClosePull(promote))
	s.Reply(s.Card("RFC-0006", "dropped", "closed without merging"), "cancelled")
	s.Card("RFC-0003", "open", "cancelled")
	s.Status(promote, "failure")

	s.Must(s.Repo.ReopenPull(raise))
	s.Must(s.Repo.ReopenPull(promote))
	s.Card("RFC-0006", "open", "lives in")
	s.Status(promote, "failure", "Confirm")
	s.rests(2)
}

func TestARevisionInAPullRequestIsShownBeforeItsMerge(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Edit("agent", rig.RFCFile, "Rule 3 applies", "Rule 3 seldom applies")
	pull := s.OpenPull("agent")
	card := s.Card("RFC-0003", "open", "proposes a revision")
	s.Lacks(card.Words(), "seldom")
	s.Reply(card, "not merged yet", "seldom")
	s.Merge(pull)
	s.Lacks(s.Card("RFC-0003", "open", "seldom").Words(), "proposes a revision")
}

func TestDraftsWaitAndForksStayOutOfSlack(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Settle()
	before := s.said()
	changes := replaced(t, edited(t, s.files(""), raising(6, "Cache prices"), promotion(3, 2)), rig.RFCFile, "Rule 5 applies", "Rule 5 seldom applies")
	s.Push("draft", changes)
	draft, err := s.Repo.OpenPull(fakegithub.NewPull{Branch: "draft", Draft: true})
	s.Must(err)
	s.Status(draft, "failure", "ready for review")
	s.Status(s.propose("stranger:raise", raising(7, "Buy my product")), "success")
	s.Status(s.propose("stranger:promote", promotion(4, 3)), "failure", "fork")
	s.Settle()
	if after := s.said(); after != before {
		t.Errorf("Slack was told:\n%s", after)
	}

	s.Must(s.Repo.SetDraft(draft, false))
	s.Card("RFC-0006", "open")
	s.Card("RFC-0005", "open", "proposes a revision")
	s.confirm(draft)
}

func TestTwoPullRequestsThatClaimOneNumberAreBothTold(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: noReport})
	first, second := s.propose("first", promotion(3, 2)), s.propose("second", promotion(5, 2))
	s.comment(first, "ADR-0002 is also claimed", fmt.Sprint("/pull/", second), "ADR-0003")
	told := s.comment(second, "ADR-0002 is also claimed", fmt.Sprint("/pull/", first), "ADR-0003")
	s.confirm(first)
	s.confirm(second)
	s.Merge(first)
	s.Status(second, "failure", "rfcgate renumber ADR-0002 ADR-0003")
	s.comment(second, "ADR-0002 is taken", "`rfcgate renumber ADR-0002 ADR-0003`")
	s.Card("RFC-0005", "waiting", "ADR-0002 is taken")

	// The ruling is about the text, so it outlasts a renumbering and a rebase.
	_, err := s.Repo.Commit(fakegithub.Change{Branch: "second", From: "main", Files: edited(t, s.files(""), promotion(5, 3))})
	s.Must(err)
	s.Status(second, "success", "Confirmed by approver", "ADR-0003")
	if s.comment(second, "no findings").ID != told.ID {
		t.Error("the comment was not edited in place")
	}
	s.Merge(second)
	s.Card("RFC-0005", "promoted", "ADR-0003", "approver confirmed")
	s.contents()
}

// adrFile is one file of a ledger that is a folder.
func adrFile(n int, title string) map[string]string {
	return map[string]string{fmt.Sprintf("doc/adr/%04d-%s.md", n, strings.ToLower(title)): fmt.Sprintf(
		"# %d. %s\n\nDate: 2026-01-05\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use %[2]s.\n", n, title)}
}

func TestAClashThatGitCannotSeeIsCaught(t *testing.T) {
	t.Parallel()
	files := adrFile(1, "Go")
	files[rig.RFCFile] = rig.OpenRFCs(1)[rig.RFCFile]
	s := start(t, rig.Options{Files: files})
	own := s.approve("RFC-0001")
	first, second := s.offer("first", adrFile(2, "Redis")), s.offer("second", adrFile(2, "Kafka"))
	s.comment(own.Number, "ADR-0002 is also claimed", "the bot renumbers")
	s.confirm(first)
	s.confirm(second)
	s.Merge(first)
	s.Status(second, "failure", "rfcgate renumber ADR-0002 ADR-0004") // the bot's has ADR-0003 by now
	s.Land("Promote RFC-0001 to ADR-0003")
	if output, status := s.OnBase("lint"); status != 0 {
		t.Error(output)
	}
}

func TestTwoRaisesOfOneNumberKeepTheirOwnCards(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	first, second := s.propose("first", raising(6, "Cache prices")), s.propose("second", raising(6, "Cache stock"))
	s.comment(first, "RFC-0006 is also claimed", "RFC-0007")
	s.comment(second, "RFC-0006 is also claimed", "RFC-0007")
	prices, stock := s.Card("RFC-0006", "open", "try: Cache prices"), s.Card("RFC-0006", "open", "try: Cache stock")
	s.Merge(second)
	s.Status(first, "failure", "rfcgate renumber RFC-0006 RFC-0007")
	_, err := s.Repo.Commit(fakegithub.Change{Branch: "first", From: "main", Files: edited(t, s.files(""), raising(7, "Cache prices"))})
	s.Must(err)
	s.Status(first, "success")
	s.Merge(first)
	s.rests(2)
	if s.Card("RFC-0007", "open").TS != prices.TS || s.Card("RFC-0006", "open").TS != stock.TS {
		t.Error("the cards were mixed up")
	}
}

func TestFindingsGoInOneCommentThatIsEditedInPlace(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	base := s.files("")
	deleted := replaced(t, base, rig.RFCFile, rig.Entry(4)+"\n---\n\n", "")
	pull := s.offer("agent", replaced(t, deleted, rig.RFCFile, "rfc-0003 | status: open", "rfc-0003 | status: parked"))
	s.Status(pull, "failure", "2 findings")
	s.comment(pull, "RFC-0004 is deleted", "RFC.md:")
	s.unseen(func() { s.Push("agent", replaced(t, base, rig.RFCFile, "# Proposals", "# Our proposals")) })
	s.Status(pull, "success")
	s.comment(pull, "no findings")
}

func TestAnEmergencyMergeIsAccountedForAfterwards(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required})
	s.unseen(func() {
		bypassed := s.propose("bypassed", promotion(3, 2))
		if _, err := s.Repo.MergeByRules(bypassed, fakegithub.Squash); err == nil {
			t.Fatal("it merged with no status")
		}
		s.Merge(bypassed)
		vouched := s.offer("vouched", map[string]string{"main.go": "package main\n"})
		s.Must(s.Repo.SetStatus("vouched", fakegithub.CommitStatus{Context: rig.Check, State: "success"}))
		s.merge(vouched, fakegithub.Squash)
	})
	s.Click(rig.Approver, s.asking("Recorded by hand", "promotes RFC-0003"), "confirm")
	s.Card("RFC-0003", "promoted", "approver confirmed")
}

func TestTheCheckCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "check: false\nauto_merge: [approve]"})
	s.propose("first", raising(6, "Cache prices"))
	s.propose("second", raising(6, "Cache stock"))
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	s.Card("RFC-0003", "promoted")
	s.rests(3)
	if slices.ContainsFunc(s.Repo.Pulls(), func(p fakegithub.Pull) bool { return len(p.Checks)+len(p.Comments) > 0 }) {
		t.Error("a status or a comment was posted")
	}
}

func TestAPushToTheBaseIsRecordedByHandWithoutAlarm(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	clone := t.TempDir()
	git := func(args ...string) {
		t.Helper()
		cmd := exec.Command("git", append([]string{"-C", clone, "-c", "user.name=maintainer", "-c", "user.email=maintainer@example.com"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+filepath.Join(clone, "none"), "GIT_CONFIG_NOSYSTEM=1")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, output)
		}
	}
	git("clone", s.Git, ".")
	if output, status := s.Run("promote", "RFC-0003", "--by", "maintainer", "-C", clone); status != 0 {
		t.Fatal(output)
	}
	git("commit", "-am", "Promote RFC-0003")
	git("push")

	card := s.Card("RFC-0003", "promoted", "Recorded by hand", "ADR-0002")
	s.Click(rig.Approver, card, "confirm")
	if s.Card("RFC-0003", "promoted", "approver confirmed").Offers("confirm") {
		t.Error("the card still asks")
	}
	s.rests(0)
	for _, m := range s.Thread(card) {
		if m.Broadcast {
			t.Errorf("the channel was alarmed: %s", rig.Words(m))
		}
	}
	if old := slices.Concat(s.cardsOf("RFC-0001"), s.cardsOf("RFC-0002")); len(old) > 0 {
		t.Errorf("history from before the bot got %d cards", len(old))
	}
}
