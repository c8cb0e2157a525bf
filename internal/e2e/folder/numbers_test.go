package folder

import (
	"fmt"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func TestThreeProposalsMergedInAnyOrderGetThreeNumbers(t *testing.T) {
	t.Parallel()
	methods := []string{fakegithub.MergeCommit, "squash", "rebase"}
	for i, order := range [][]int{{1, 2, 3}, {1, 3, 2}, {2, 1, 3}, {2, 3, 1}, {3, 1, 2}, {3, 2, 1}} {
		t.Run(fmt.Sprint(order), func(t *testing.T) {
			r := withoutStatus(t, "")
			var cards []rig.Card
			for _, stem := range []string{"0000-a", "0000-b", "0000-c"} {
				r.propose(stem, rfc) // alike but for their names
				cards = append(cards, r.Offering(stem, "approve"))
			}
			for _, card := range cards {
				r.Click(rig.Approver, card, "approve")
			}
			for _, pull := range order {
				r.Status(pull, "success")
				_, err := r.Repo.Merge(pull, methods[i%len(methods)])
				r.Must(err)
			}
			for _, id := range []string{"RFC-0002", "RFC-0003", "RFC-0004"} {
				r.Card(id, "promoted")
			}
			r.ends("0001-hooks", "0002-a", "0003-b", "0004-c")
		})
	}
}

func TestANumberThatTheBaseTakesIsReplacedOnTheAuthorsBranch(t *testing.T) {
	r := withStatus(t, "")
	pull := r.propose("xxxx-broker", adr("Use a broker", "proposed"))
	r.Act(rig.Approver, "xxxx-broker", "approve", nil)
	r.holds("xxxx-broker", "0002-broker")
	r.Push("", map[string]string{decisions + "/0002-cache.md": adr("Use a cache", "proposed")})
	r.holds("xxxx-broker", "0003-broker", "accepted")
	r.finish(pull)
	r.Card("ADR-0003", "promoted", "Use a broker")
	r.ends("0001-use-git", "0002-cache", "0003-broker")
}

func TestAProposalCanTakeItsPullRequestsNumber(t *testing.T) {
	r := withoutStatus(t, "numbering: pull_request")
	for _, branch := range []string{"one", "two"} {
		r.Push(branch, map[string]string{"main.go": "package main\n"})
		r.Must(r.Repo.ClosePull(r.OpenPull(branch)))
	}
	pull := r.propose("0000-broker", rfc)
	r.Act(rig.Approver, "0000-broker", "approve", nil)
	r.finish(pull)
	r.ends("0001-hooks", "0003-broker")
}

func TestTwoProposalsInOnePullRequestAreRuledOnApart(t *testing.T) {
	r := withoutStatus(t, "")
	r.Push("both", map[string]string{"text/0000-a.md": rfc, "text/0000-b.md": rfc + "\nAnd log it.\n", "text/b.png": "\x89PNG"})
	pull := r.OpenPull("both")
	a, b := r.Offering("0000-a", "approve"), r.Offering("0000-b", "approve")
	r.Click(rig.Approver, a, "approve")
	r.holds("both", "0002-a")
	r.Status(pull, "failure", "0000-b")
	r.Click(rig.Approver, b, "approve")
	r.holds("both", "0003-b")
	r.Act(rig.Approver, "0000-a", "undo", nil)
	r.holds("both", "0000-a")
	r.Status(pull, "failure", "0000-a")
	r.Click(rig.Approver, r.Card("0000-a", "open"), "approve")
	r.finish(pull)
	r.ends()
	if got := r.stems(); len(got) != 4 || got[1][:4] == "0000" || got[0][:4] == "0000" {
		t.Errorf("the folder holds %q", got)
	}
}

func TestTwoAuthorsWhoChoseOneNumberEndWithTwo(t *testing.T) {
	r := withStatus(t, "")
	first, second := r.propose("0002-a", adr("Use a cache", "proposed")), r.propose("0002-b", adr("Use a broker", "proposed"))
	for _, title := range []string{"Use a cache", "Use a broker"} {
		r.Click(rig.Approver, r.Card("ADR-0002", "open", title), "approve")
	}
	r.holds("0002-a", "0002-a", "accepted")
	r.holds("0002-b", "0003-b", "accepted")
	r.finish(second)
	r.finish(first)
	r.ends("0001-use-git", "0002-a", "0003-b")
}
