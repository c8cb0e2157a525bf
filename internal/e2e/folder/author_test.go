package folder

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// authored is an open proposal in a person's pull request, in either layout.
type authored struct {
	team
	id, branch, path string
	pull             int
}

// text is what the proposal's file holds on its branch, whatever it is called there.
func (a authored) text() string {
	return a.FileAt(a.branch, a.path) + a.FileAt(a.branch, decisions+"/0002-broker.md")
}

func (a authored) says(words string, want bool) {
	a.t.Helper()
	a.Eventually("the branch to gain or lose "+words, func() bool { return strings.Contains(a.text(), words) == want })
}

func (a authored) reword(from, to string) {
	a.t.Helper()
	if a.FileAt(a.branch, a.path) == "" {
		a.path = decisions + "/0002-broker.md"
	}
	a.Edit(a.branch, a.path, from, to)
}

// promoted merges, and checks that the one pull request finished the decision.
func (a authored) promoted(words ...string) {
	a.t.Helper()
	a.says("("+today(), true)
	a.finish(a.pull)
	a.CardWhere("that is promoted", func(c rig.Card) bool { return c.State == "promoted" })
	a.Contains(a.File(rig.RFCFile)+a.File(decisions+"/0002-broker.md"), words...)
	a.ends()
	if n := len(a.Repo.Pulls()); n != 1 {
		a.t.Errorf("there are %d pull requests, want the author's alone", n)
	}
}

func eachLayout(t *testing.T, settings string, test func(authored)) {
	t.Parallel()
	run := func(a authored, text string) {
		a.Repo.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, NoForcePush: true})
		a.Push(a.branch, map[string]string{a.path: text})
		a.pull = a.OpenPull(a.branch)
		test(a)
	}
	t.Run("folder", func(t *testing.T) {
		run(authored{team: withStatus(t, settings), id: "xxxx-broker", branch: "idea", path: decisions + "/xxxx-broker.md"}, adr("Use a broker", "proposed"))
	})
	t.Run("RFC.md", func(t *testing.T) {
		t.Parallel()
		r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: "pull_requests: {author_branch: true}\n" + settings})
		text := strings.Replace(rig.OpenRFCs(2)[rig.RFCFile], "Rule 2 applies to every service.", "Retry three times.", 1)
		run(authored{team: team{Rig: r, t: t}, id: "RFC-0002", branch: "idea", path: rig.RFCFile}, text)
	})
}

func TestUndoTakesTheBotsLinesBack(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		written := a.text()
		a.Act(rig.Approver, a.id, "approve", nil)
		a.says("approver", true)
		a.Act(rig.Approver, a.id, "undo", nil)
		a.says("approver", false)
		if a.FileAt(a.branch, a.path) != written || a.FileAt(a.branch, rig.ADRFile) != "" {
			a.t.Errorf("the branch is not as its author left it:\n%s", a.Diff(a.pull))
		}
		a.Card(a.id, "open")
		a.Act(rig.Approver2, a.id, "approve", nil)
		a.promoted("approver2")
	})
}

func TestAnApprovalLapsesWhenTheAuthorRewords(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		a.Act(rig.Approver, a.id, "approve", nil)
		a.says("approver", true)
		a.reword("three times", "for ever")
		a.says("approver", false)
		a.Contains(a.FileAt(a.branch, a.path), "for ever")
		a.Click(rig.Approver2, a.Card(a.id, "open", "for ever"), "approve")
		a.promoted("for ever", "approver2")
	})
}

func TestASettlementAndAHoldReachTheAuthorAtOnce(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		a.Act(rig.Approver, a.id, "settle", rig.Values{"notes": "Count each retry."})
		a.says("Count each retry.", true)
		a.Click(rig.Approver, a.Card(a.id, "open", "Count each retry."), "hold")
		a.Submit(rig.Approver, rig.Values{"reason": "the new cluster ships"})
		a.says("the new cluster ships", true)
		a.Card(a.id, "held")
		a.reword("three times", "twice")
		a.Click(rig.Approver, a.Card(a.id, "held", "Changed since it was approved", "twice"), "approve_with_notes")
		a.Submit(rig.Approver, nil)
		a.promoted("Count each retry.", "twice")
	})
}

func TestNothingIsWrittenUntilTheQuorumIsMet(t *testing.T) {
	eachLayout(t, "quorum: 2", func(a authored) {
		head := a.Repo.Head(a.branch)
		a.Act(rig.Approver, a.id, "approve", nil)
		card := a.Offering(a.id, "undo")
		if a.Settle(); a.Repo.Head(a.branch) != head {
			a.t.Error("one approval of two moved the branch")
		}
		a.Click(rig.Approver2, card, "approve")
		a.promoted("approver2")
	})
}

func TestAPushThatRacesTheBotsLosesNothing(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		card := a.Offering(a.id, "approve")
		var race sync.Once
		a.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
			if call.Method == http.MethodPost && strings.HasSuffix(call.Path, "/git/commits") {
				race.Do(func() {
					if _, err := a.Repo.Commit(fakegithub.Change{Branch: a.branch, Files: map[string]string{"retry.go": "package shop\n"}}); err != nil {
						a.t.Error(err)
					}
				})
			}
			return fakegithub.Fault{}
		})
		a.Click(rig.Approver, card, "approve")
		a.promoted("approver")
		a.Contains(a.File("retry.go"), "package shop")
	})
}

func TestARulingOutlastsAForcePushThatDropsIt(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		theirs := a.Repo.Head(a.branch)
		a.Act(rig.Approver, a.id, "approve", nil)
		a.says("approver", true)
		_, err := a.Repo.Commit(fakegithub.Change{Branch: a.branch, From: theirs, Files: map[string]string{"retry.go": "package shop\n"}})
		a.Must(err)
		a.promoted("approver")
	})
}

func TestABranchThatRefusesTheBotIsExplained(t *testing.T) {
	r := withoutStatus(t, "")
	r.Patient = true
	r.Repo.SetRules(fakegithub.Rules{Branches: "0000-broker", PullRequest: true})
	pull := r.propose("0000-broker", rfc)
	r.Act(rig.Approver, "0000-broker", "approve", nil)
	r.Eventually("the fix to be named", func() bool { return strings.Contains(r.Dump(), "Let the bot push to that branch") })
	r.Repo.SetRules()
	r.holds("0000-broker", "0002-broker")
	r.finish(pull)
	r.ends("0001-hooks", "0002-broker")
}

func TestAForkGetsItsCardWhenAnApproverAsks(t *testing.T) {
	r := withoutStatus(t, "")
	head := r.Push("stranger:idea", map[string]string{"text/0000-broker.md": rfc})
	pull := r.OpenPull("stranger:idea")
	r.Status(pull, "failure", "/rfc review 1")
	r.Command(rig.Member, "review 1")
	r.Told(rig.Member, "approver")
	r.Command(rig.Approver, "review 7")
	r.Told(rig.Approver, "#7", "not an open pull request")
	r.Command(rig.Approver, "review it")
	r.Told(rig.Approver, "Give the number of a pull request")
	if len(r.Cards()) > 0 {
		t.Fatal("a fork got a card unasked")
	}
	r.Command(rig.Approver, "review #1")
	r.Act(rig.Approver, "0000-broker", "approve", nil)
	r.finish(pull)
	r.Land("RFC-0002")
	r.Card("RFC-0002", "promoted")
	r.ends("0001-hooks", "0002-broker")
	if r.Repo.Head("stranger:idea") != head {
		t.Error("the fork's branch moved")
	}
}

func TestWithoutAuthorBranchTheBotsPullRequestFollowsTheMerge(t *testing.T) {
	r := withStatus(t, "pull_requests: {author_branch: false}")
	pull := r.propose("xxxx-broker", adr("Use a broker", "proposed"))
	head := r.Repo.Head("xxxx-broker")
	r.Act(rig.Approver, "xxxx-broker", "approve", nil)
	r.Card("xxxx-broker", "waiting")
	r.finish(pull)
	r.Land("ADR-0002")
	r.Card("ADR-0002", "promoted")
	r.ends("0001-use-git", "0002-broker")
	if r.Repo.Head("xxxx-broker") != head {
		t.Error("the author's branch moved")
	}
}

func TestARejectedFileWithNoStatusStaysRed(t *testing.T) {
	r := withoutStatus(t, "")
	pull := r.propose("0000-broker", rfc)
	head := r.Repo.Head("0000-broker")
	r.Status(pull, "failure", "needs a ruling")
	r.Act(rig.Approver, "0000-broker", "withdraw", rig.Values{"reason": "A table will do."})
	r.Status(pull, "failure", "A table will do.")
	r.Must(r.Repo.ClosePull(pull))
	r.Card("0000-broker", "withdrawn", "A table will do.")
	r.ends("0001-hooks")
	if r.Repo.Head("0000-broker") != head {
		t.Error("the author's branch moved")
	}
}

func TestARevisionInSlackGoesToTheAuthorsBranchAndAnObjectionDoesNot(t *testing.T) {
	eachLayout(t, "", func(a authored) {
		a.Act(rig.Member, a.id, "object", rig.Values{"reason": "Say which orders."})
		a.Card(a.id, "open", "Say which orders.")
		a.Act(rig.Author, a.id, "revise", rig.Values{"proposal": "Paid orders are lost."})
		a.says("Paid orders are lost.", true)
		a.Lacks(a.text(), "Say which orders.")
		a.Settle()
		a.Act(rig.Member, a.id, "resolve", nil)
		a.Settle()
		a.Act(rig.Approver, a.id, "approve", nil)
		a.promoted("Paid orders are lost.")
	})
}

func TestARejectionIsMergedWhereFilesHaveAStatus(t *testing.T) {
	r := withStatus(t, "")
	pull := r.propose("xxxx-broker", adr("Use a broker", "proposed"))
	r.Act(rig.Approver, "xxxx-broker", "withdraw", rig.Values{"reason": "Git will do.", "in_favour_of": "ADR-0001"})
	r.holds("xxxx-broker", "xxxx-broker", "rejected", "Git will do.", "ADR-0001")
	r.finish(pull)
	r.Card("xxxx-broker", "withdrawn")
	r.ends("0001-use-git", "xxxx-broker")
}
