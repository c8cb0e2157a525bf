package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

var required = []string{rig.Check}

func TestAConflictIsRepairedUnderEveryRule(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		method string
		rules  fakegithub.Rules
		pulls  int
	}{
		"merge commits":   {fakegithub.MergeCommit, fakegithub.Rules{RequiredChecks: required}, 2},
		"linear history":  {fakegithub.Rebase, fakegithub.Rules{Branches: fakegithub.AllBranches, LinearHistory: true}, 2},
		"signed commits":  {fakegithub.MergeCommit, fakegithub.Rules{Branches: fakegithub.AllBranches, SignedCommits: true}, 2},
		"no force-pushes": {fakegithub.Squash, fakegithub.Rules{Branches: fakegithub.AllBranches, NoForcePush: true, NoDeletion: true}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Sandbox: sandbox.Options{App: c.rules.SignedCommits}})
			s.Repo.SetRules(c.rules)
			first, second := s.approve("RFC-0003"), s.approve("RFC-0004")
			s.merge(first.Number, c.method)
			repaired := s.green("Promote RFC-0004 to ADR-0003")
			if repaired.Head == second.Head || repaired.Commits != 1 {
				t.Errorf("the repair is %d commits up to %s; it was at %s", repaired.Commits, repaired.Head, second.Head)
			}
			s.merge(repaired.Number, c.method)
			s.Card("RFC-0004", "promoted", "ADR-0003")
			s.rests(c.pulls)
			if slices.ContainsFunc(s.Repo.Pulls(), func(p fakegithub.Pull) bool { return p.State == "open" }) || len(s.contents().ADRs) != 3 {
				t.Error("want three ADRs, and no pull request left open")
			}
			s.Lacks(s.said(), "cancelled", "by hand")
		})
	}
}

func TestOnlyANeedMakesTheBotPush(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required})
	pull := s.approve("RFC-0003")
	s.Edit("", rig.RFCFile, "Rule 5 applies", "Rule 5 mostly applies")
	s.Card("RFC-0005", "open", "mostly")
	s.Settle()
	if statuses := s.Repo.Statuses(pull.Branch); s.Repo.Head(pull.Branch) != pull.Head || len(statuses) != 1 {
		t.Errorf("a harmless move of the base led to a push, or to the statuses %v", statuses)
	}

	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required, UpToDate: true})
	s.Eventually("a push", func() bool { return s.Repo.Head(pull.Branch) != pull.Head })
	s.merge(s.green("RFC-0003").Number, fakegithub.Squash)
}

func TestANumberThatTheBaseTakesIsReplacedAndAnnounced(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	card := s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
	raise := s.green("Raise RFC-0006")
	pull := s.approve("RFC-0006")
	if pull.Number != raise.Number || pull.Commits != 1 {
		t.Errorf("the approval is in #%d, of %d commits; want it in #%d, of one", pull.Number, pull.Commits, raise.Number)
	}
	s.apply("", raising(6, "Someone was faster"), promotion(3, 2))
	s.Reply(card, "RFC-0006 was taken", "RFC-0007")
	s.Reply(card, "ADR-0002 was taken", "ADR-0003")
	s.Merge(s.green("Promote RFC-0007 to ADR-0003").Number)
	if statuses := s.Repo.Statuses(pull.Head); statuses[len(statuses)-1].State != "failure" {
		t.Errorf("the commit with the old numbers was left with %v", statuses)
	}
	if s.Card("RFC-0007", "promoted", "Cache prices").TS != card.TS {
		t.Error("the RFC did not keep its card")
	}
	s.contents()
}

func TestClosingOrDeletingCancels(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	closed, deleted := s.approve("RFC-0003"), s.approve("RFC-0004")
	s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
	raise := s.green("Raise RFC-0006")
	s.Must(s.Repo.ClosePull(closed.Number))
	s.Must(s.Repo.DeleteBranch(deleted.Branch))
	s.Must(s.Repo.ClosePull(raise.Number))
	s.Card("RFC-0003", "open", "cancelled", "closed")
	s.Card("RFC-0004", "open", "cancelled", "closed")
	s.Card("RFC-0006", "dropped", "closed")
	s.rests(3)
	// Or it could be reopened and merged before the bot looks again.
	s.Status(closed.Number, "failure")

	s.Contains(s.approve("RFC-0005").Title, "ADR-0002")
	if card := s.Raise(rig.Author, "Cache stock", "Stock is slow.", ""); card.RFC != "RFC-0007" {
		t.Errorf("the next RFC is %s; RFC-0006 was shown already", card.RFC)
	}
}

func TestAReopenedPullRequestIsAPersons(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	promote := s.approve("RFC-0003")
	s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
	raise := s.green("Raise RFC-0006")
	s.Must(s.Repo.ClosePull(promote.Number))
	s.Must(s.Repo.ClosePull(raise.Number))
	s.Card("RFC-0003", "open", "cancelled")
	s.Card("RFC-0006", "dropped")

	s.Must(s.Repo.ReopenPull(promote.Number))
	s.Must(s.Repo.ReopenPull(raise.Number))
	s.Status(promote.Number, "failure", "Confirm")
	s.Card("RFC-0006", "open", "lives in")
	s.confirm(promote.Number)
	s.Merge(promote.Number)
	s.Merge(raise.Number)
	s.Card("RFC-0003", "promoted")
	s.rests(2)
	s.Lacks(s.Card("RFC-0006", "open").Words(), "lives in", "cancelled")
	if n := len(s.cardsOf("RFC-0006")); n != 1 {
		t.Errorf("RFC-0006 has %d cards", n)
	}
}

func TestAPullRequestAimedElsewhereCancels(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	s.Must(s.Repo.SetBranch("release", "main"))
	s.Must(s.Repo.EditPull(pull.Number, fakegithub.PullEdit{Base: new("release")}))
	s.Lacks(s.Card("RFC-0003", "open", "cancelled", "release").Words(), "closed")
	s.rests(1)
}

func TestAPersonsCommitMakesThePullRequestTheirs(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	s.Push(pull.Branch, map[string]string{"main.go": "package main\n"})
	s.Reply(s.Card("RFC-0003", "waiting"), "theirs now")
	s.Status(pull.Number, "success", "Confirmed by approver")

	theirs := s.Edit(pull.Branch, rig.ADRFile, "Rule 3 applies", "Rule 3 sometimes applies")
	s.Status(pull.Number, "failure", "Confirm")
	s.confirm(pull.Number, "sometimes")
	s.Merge(pull.Number)
	s.Card("RFC-0003", "promoted")
	s.rests(1)
	if s.Repo.Head(pull.Branch) != theirs {
		t.Error("the bot wrote to their branch")
	}
}

func TestARepairNeverOverwritesAPersonsCommit(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	s.justBefore("POST", "/graphql", func() {
		if _, err := s.Repo.Commit(fakegithub.Change{Branch: pull.Branch, Files: map[string]string{"main.go": "mine"}}); err != nil {
			t.Error(err)
		}
	})
	s.apply("", promotion(4, 2))
	s.Reply(s.Card("RFC-0003", "waiting"), "theirs now")
	s.Status(pull.Number, "failure", "renumber")
	s.rests(1)
	s.Contains(s.FileAt(pull.Branch, "main.go"), "mine")
}

func TestARaiseThatAPersonTakesOverKeepsItsCard(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	card := s.Raise(rig.Author, "Cache prices", "Prices are slow.", "")
	pull := s.green("Raise RFC-0006")
	s.Edit(pull.Branch, rig.RFCFile, "Prices are slow.", "Prices are very slow.")
	s.Card("RFC-0006", "open", "very slow", "lives in")
	s.Status(pull.Number, "success")
	s.Merge(pull.Number)
	s.Merge(s.approve("RFC-0006").Number)
	if s.Card("RFC-0006", "promoted").TS != card.TS {
		t.Error("the RFC did not keep its card")
	}
}

func TestAForcePushedBaseIsNotBroughtBack(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	before := s.Repo.Head("")
	s.Merge(s.approve("RFC-0003").Number)
	s.Push("", map[string]string{"secret.env": "purge me"})
	s.Card("RFC-0003", "promoted")
	s.Settle()
	pull := s.approve("RFC-0005")

	s.Must(s.Repo.SetBranch("main", before))
	s.Card("RFC-0003", "open")
	s.Eventually("a repair", func() bool { return s.Repo.Head(pull.Branch) != pull.Head })
	if statuses := s.Repo.Statuses(pull.Head); statuses[len(statuses)-1].State != "failure" {
		t.Errorf("the commit on the lost history was left with %v", statuses)
	}
	s.Merge(s.green("RFC-0005").Number)
	s.Card("RFC-0005", "promoted")
	s.rests(2)
	if entry, _ := s.contents().RFC(3); entry.State != register.Open || s.File("secret.env") != "" {
		t.Error("the merge brought back what was force-pushed away")
	}
}

func TestACleanMergeThatWouldBreakAPointerIsStopped(t *testing.T) {
	t.Parallel()
	files := adrFile(1, "Go")
	files[rig.RFCFile] = rig.OpenRFCs(1)[rig.RFCFile]
	s := start(t, rig.Options{Files: files})
	s.Act(rig.Approver, "RFC-0001", "approve_with_notes", rig.Values{"supersedes": "ADR-0001"})
	pull := s.green("Promote RFC-0001")
	s.unseen(func() {
		_, err := s.Repo.Commit(fakegithub.Change{Files: adrFile(9, "Go"), Delete: []string{"doc/adr/0001-go.md"}})
		s.Must(err)
	})
	s.Status(pull.Number, "failure", "Do not merge")
	s.Card("RFC-0001", "waiting", "cannot be written", "ADR-0001")
}

func TestTheBotsCommitsMakeItNoAuthor(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	s.unseen(func() {
		s.merge(pull.Number, fakegithub.Squash)
		s.Edit("", rig.RFCFile, "Rule 5 applies", "Rule 5 mostly applies")
	})
	s.Reply(s.Card("RFC-0005", "open"), "changed on main by maintainer.")
}

func TestRenamingsAreFollowed(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	own := s.approve("RFC-0003")
	agents := s.propose("agent", register.Park{Number: 5, Stamp: earlier, Reason: "Later."})
	s.confirm(agents)
	s.justBefore("GET", fmt.Sprint("/pulls/", own.Number), func() {
		if err := s.Repo.RenameBranch("main", "trunk"); err != nil {
			t.Error(err)
		}
	})
	linked := func(part string) {
		s.CardWhere("that links to "+part, func(c rig.Card) bool { return c.RFC == "RFC-0003" && strings.Contains(string(c.Blocks), part) })
	}
	linked("/trunk/")
	s.Repo.Rename("example/store")
	linked("example/store/")
	s.Merge(own.Number)
	s.Merge(agents)
	s.Card("RFC-0003", "promoted", "approver approved")
	s.Card("RFC-0005", "parked", "approver confirmed")
	s.Merge(s.approve("RFC-0004").Number)
	s.Card("RFC-0004", "promoted")
	s.rests(3)
	s.Lacks(s.said(), "cancelled", "by hand")
}

func TestSettingsMeetARepositorysOwnRules(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: `pull_requests:
  labels: [design]
  reviewers: [maintainer, example/architects]
  branch_prefix: docs/gate-
  title: "docs({act}): {id} {title}"
  trailers: ["Signed-off-by: Bot <bot@example.com>"]`})
	s.Repo.AddLabels("design")
	s.GitHub.SetPermission("members", "read")
	s.Repo.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, MessagePattern: regexp.MustCompile(`(?s)^docs\(\w+\): .*\nSigned-off-by: `)})
	s.Act(rig.Approver, "RFC-0003", "approve", nil)
	pull := s.green("docs(approve): RFC-0003 Proposal 3")
	if !strings.HasPrefix(pull.Branch, "docs/gate-rfc-0003") || !slices.Equal(pull.Labels, []string{"design"}) || len(pull.Reviewers) != 2 {
		t.Errorf("it is on %s, labelled %q, for %q", pull.Branch, pull.Labels, pull.Reviewers)
	}
	s.Contains(pull.Body, "ADR-0002", "Rule 3 applies", "approver approved RFC-0003", "card in Slack")
	s.merge(pull.Number, fakegithub.Rebase)
	s.Card("RFC-0003", "promoted")
}

func TestTheCardSaysWhatTheMergeWaitsFor(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: []string{rig.Check, "ci"}, Reviews: 1})
	pull := s.approve("RFC-0003")
	s.Must(s.Repo.SetCheck(pull.Branch, "ci", ""))
	s.Card("RFC-0003", "waiting", "waits for its checks")
	s.Must(s.Repo.SetCheck(pull.Branch, "ci", "failure"))
	s.Card("RFC-0003", "waiting", "failing")
	s.Must(s.Repo.SetCheck(pull.Branch, "ci", "success"))
	s.Card("RFC-0003", "waiting", "waits for a review")
	s.apply("", promotion(5, 7))
	s.Card("RFC-0003", "waiting", "conflict")
}
