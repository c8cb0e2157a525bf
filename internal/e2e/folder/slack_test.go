package folder

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
	"github.com/rfcgate/rfcgate/register"
)

func TestEveryCommandTakesAnyID(t *testing.T) {
	r := withStatus(t, "")
	r.propose("xxxx-broker", adr("Use a broker", "proposed"))
	r.Card("xxxx-broker", "open", "Proposal: Use a broker")
	for command, words := range map[string]string{
		"show 1": "ADR-0001: Use git", "show adr-1": "ADR-0001: Use git", "show 0001-use-git.md": "ADR-0001: Use git",
		"show XXXX-broker": "Use a broker", "approve docs/decisions/xxxx-broker.md": "Nothing is recorded yet",
		"show 9": "There is no", "show nothing": "the name of its file",
		"list": "xxxx-broker", "list all": "ADR-0001", "search broker": "xxxx-broker", "history xxxx-broker": "Use a broker",
	} {
		told := len(r.Slack.State().Ephemeral)
		r.Command(rig.Member, command)
		r.Eventually("an answer to "+command, func() bool { return len(r.Slack.State().Ephemeral) > told })
		r.Contains(command+": "+rig.Words(r.Slack.State().Ephemeral[told]), words)
	}
}

func TestRaisingFollowsTheTemplate(t *testing.T) {
	r := withoutStatus(t, "")
	r.Push("", map[string]string{"0000-template.md": "- Start Date: (today)\n\n# Summary\n\nIn brief.\n\n# Drawbacks\n\nWhy not?\n"})
	r.Settle()
	card := r.Raise(rig.Author, "Use a broker", "Orders are lost.", "")
	pull := r.Pull("Use a broker")
	r.Contains(r.Diff(pull.Number), "text/0000-use-a-broker.md", "+# Summary\n+\n+Orders are lost.", "+# Drawbacks")
	r.Status(pull.Number, "failure")
	r.Act(rig.Author, card.RFC, "revise", rig.Values{"proposal": "Some orders are lost."})
	r.Click(rig.Approver, r.Card(card.RFC, "open", "Some orders"), "approve")
	r.Land("RFC-0002")
	r.holds("", "0002-use-a-broker", "Some orders are lost.", "Approved")
	r.Card("RFC-0002", "promoted")
	r.ends("0001-hooks", "0002-use-a-broker")
}

func TestTheApprovalsFormShowsWhatItAddsAndSupersedesByTheFoldersID(t *testing.T) {
	r := withoutStatus(t, "")
	pull := r.propose("0000-broker", rfc)
	r.Act(rig.Approver, "0000-broker", "approve_with_notes", nil)
	r.Lacks(rig.Text(r.Form(rig.Approver, "What the approval writes", "Approved ("+today()).Blocks), "the ADR")
	r.Submit(rig.Approver, rig.Values{"notes": "Start with orders.", "supersedes": "RFC-0001"})
	r.finish(pull)
	r.holds("", "0002-broker", "Start with orders.", "Supersedes [RFC-0001]")
	r.holds("", "0001-hooks", "0002-broker.md")
	r.Card("RFC-0002", "promoted")
	r.ends()
}

func TestAFolderIsAdoptedWhileTheBotRuns(t *testing.T) {
	t.Parallel()
	r := team{rig.New(t, rig.Options{Files: map[string]string{
		decisions + "/0001-use-git.md": adr("Use git", "accepted"), decisions + "/0002-cache.md": adr("Use a cache", "proposed"),
	}}), t, decisions}
	r.Settle()
	r.Push("adopt", map[string]string{register.LayoutFile: layoutOf(decisions)})
	pull := r.OpenPull("adopt")
	r.Status(pull, "failure")
	r.Click(rig.Approver, r.Card("", "open", "Change: "+register.LayoutFile, "proposals: "+decisions, "taken as it stands"), "confirm")
	r.finish(pull)
	r.Card("", "promoted", "Merged.")
	r.Act(rig.Approver, "ADR-0002", "approve", nil)
	r.Land("ADR-0002")
	r.holds("", "0002-cache", "accepted")
	r.ends("0001-use-git", "0002-cache")
}

func TestAPullRequestCannotChangeTheLayoutThatJudgesIt(t *testing.T) {
	r := withStatus(t, "")
	r.Push("sly", map[string]string{
		register.LayoutFile:           layoutOf(decisions) + "    statuses: {accepted: open}\n",
		decisions + "/xxxx-broker.md": adr("Use a broker", "accepted"),
	})
	pull := r.OpenPull("sly")
	r.Act(rig.Approver, "", "confirm", nil)
	r.Status(pull, "failure", "xxxx-broker", "needs a ruling")
}

func TestEachAuthorOfOnePushKeepsTheirOwnFile(t *testing.T) {
	r := withStatus(t, "")
	r.Settle()
	for login, stem := range map[string]string{"first": "0002-cache", "second": "0003-broker"} {
		_, err := r.Repo.Commit(fakegithub.Change{Branch: "batch", By: login, Files: map[string]string{decisions + "/" + stem + ".md": adr(stem[5:], "proposed")}})
		r.Must(err)
	}
	r.Must(r.Repo.SetBranch("main", "batch"))
	r.Lacks(r.Card("ADR-0002", "open", "first").Words(), "second")
	r.Lacks(r.Card("ADR-0003", "open", "second").Words(), "first")
}

func TestAPromotionWritesAnADRWhereALedgerIsNamed(t *testing.T) {
	r := withoutStatus(t, "ledger: docs/adr")
	pull := r.propose("0000-broker", rfc)
	r.Act(rig.Approver, "0000-broker", "approve", nil)
	r.finish(pull)
	r.Card("RFC-0002", "promoted", "ADR-0001")
	r.Contains(r.Diff(pull), "docs/adr/0001-")
	r.ends("0001-hooks", "0002-broker")
}

func TestAFolderIsMovedInTwoSteps(t *testing.T) {
	r := withStatus(t, "")
	r.Settle()
	r.Push("copy", map[string]string{register.LayoutFile: layoutOf("adr"), "adr/0001-use-git.md": adr("Use git", "accepted")})
	pull := r.OpenPull("copy")
	r.Act(rig.Approver, "", "confirm", nil)
	r.finish(pull)
	r.Settle()
	_, err := r.Repo.Commit(fakegithub.Change{Branch: "delete", Delete: []string{decisions + "/0001-use-git.md"}})
	r.Must(err)
	r.finish(r.OpenPull("delete"))
	r.folder = "adr"
	pull = r.propose("xxxx-broker", adr("Use a broker", "accepted"))
	r.Act(rig.Approver, "xxxx-broker", "approve", nil)
	r.finish(pull)
	r.ends("0001-use-git", "0002-broker")
}

func TestAFileOnTheBaseIsRuledOnInTheBotsPullRequest(t *testing.T) {
	r := withStatus(t, "")
	r.finish(r.propose("xxxx-broker", adr("Use a broker", "proposed")))
	r.Settle()
	r.Act(rig.Approver, "xxxx-broker", "park", rig.Values{"reason": "After the sale."})
	r.Land("Park")
	r.holds("", "xxxx-broker", "deferred")
	r.Act(rig.Approver, "xxxx-broker", "reactivate", nil)
	r.Land("Reactivate")
	r.Click(rig.Approver, r.Card("xxxx-broker", "open"), "approve")
	r.Land("ADR-0002")
	r.Act(rig.Approver, "ADR-0002", "amend", rig.Values{"notes": "Retries back off."})
	r.Land("Amend")
	r.holds("", "0002-broker", "accepted", "Retries back off.")
	r.ends("0001-use-git", "0002-broker")
}

func TestTwoDecisionsWithOneNumberAreListedAndEachOpens(t *testing.T) {
	r := withStatus(t, "")
	r.Push("", map[string]string{decisions + "/0001-use-mail.md": adr("Use mail", "accepted")})
	r.Settle()
	r.Command(rig.Member, "decisions")
	list := r.Told(rig.Member, "Decisions in force", "Use git", "Use mail")
	blocks, err := blockkit.Parse(list.Blocks)
	r.Must(err)
	picks := blockkit.Controls(blocks)[0].Element.Options()
	for i, file := range []string{"0001-use-git.md", "0001-use-mail.md"} {
		r.Click(rig.Member, rig.Card{Message: list}, picks[i].Str("value"))
		r.Told(rig.Member, file, "Retry three times.")
	}
}
