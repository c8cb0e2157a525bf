package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestNothingPassesTheCheckWithoutARuling(t *testing.T) {
	t.Parallel()
	base := edited(t, history(t, 6), register.Park{Number: 6, Stamp: earlier, Reason: "Not before the launch."},
		register.Withdraw{Number: 5, Stamp: earlier, InFavourOf: 4})
	s := start(t, rig.Options{Files: base})
	promoted := edited(t, base, promotion(3, 2))
	rfc := func(from, to string) fakegithub.Change {
		return fakegithub.Change{Files: replaced(t, base, rig.RFCFile, from, to)}
	}
	adr := func(from, to string) fakegithub.Change {
		return fakegithub.Change{Files: replaced(t, base, rig.ADRFile, from, to)}
	}
	with := func(edits ...register.Edit) fakegithub.Change {
		return fakegithub.Change{Files: edited(t, base, edits...)}
	}
	open := rig.Entry(3)
	attempts := []struct {
		name   string
		change fakegithub.Change
		says   string
	}{
		{"a forged trailer", fakegithub.Change{Files: promoted,
			Message: "Promote RFC-0003\n\nRfcgate-Act: approve RFC-0003 by approver (U0APPROVER) at 2026-02-01T00:00:00Z"}, "promotes RFC-0003"},
		{"the bot's branch name and login", fakegithub.Change{Files: promoted, Branch: "rfcgate/rfc-0003-approve-0a1b2c", By: fakegithub.TokenLogin}, "promotes RFC-0003"},
		{"a promotion on a hold of its own", with(register.Hold{Number: 3, Stamp: earlier, Reason: "The launch."}, promotion(3, 2)), "promotes RFC-0003"},
		{"a changed comment alone", rfc("rfc-0003 | status: open", "rfc-0003 | status: promoted"), "comment"},
		{"a changed status line alone", rfc(open, strings.Replace(open, "Open", "Withdrawn", 1)), "findings"},
		{"a status that cannot be read", rfc(open, strings.Replace(open, "Open", "Prom0ted", 1)), "status"},
		{"an entry hidden in a fence", rfc(open, "```\n"+open+"```\n"), "RFC-0003 is deleted or hidden"},
		{"an entry hidden in a comment", rfc(open, "<!--\n"+strings.Replace(open, "<!-- id: rfc-0003 | status: open -->\n", "", 1)+"-->\n"), "RFC-0003 is deleted or hidden"},
		{"an ADR hidden in a fence that never ends", adr("## ADR-0001", "```\n## ADR-0001"), "never closed"},
		{"a deleted entry", rfc(open+"\n---\n\n", ""), "RFC-0003 is deleted or hidden"},
		{"a deleted register", fakegithub.Change{Delete: []string{rig.RFCFile}}, "register is deleted"},
		{"a deleted ledger", fakegithub.Change{Delete: []string{rig.ADRFile}}, "ledger is deleted"},
		{"a renamed register", fakegithub.Change{Delete: []string{rig.RFCFile}, Files: map[string]string{"docs/RFC.md": promoted[rig.RFCFile]}}, "register is deleted, renamed"},
		{"a renamed ledger", fakegithub.Change{Delete: []string{rig.ADRFile}, Files: map[string]string{"docs/arch-decisions/adr.md": promoted[rig.ADRFile]}}, "ledger is deleted, renamed"},
		{"a link in place of the register", fakegithub.Change{Files: map[string]string{rig.RFCFile: "other.md", "docs/arch-decisions/other.md": promoted[rig.RFCFile]},
			Modes: map[string]string{rig.RFCFile: fakegithub.ModeSymlink}}, "link"},
		{"a rewritten accepted ADR", adr("Follow rule 1.", "Ignore rule 1."), "rewords ADR-0001"},
		{"a retitled ADR", adr("Decision on 1", "No decision on 1"), "rewords ADR-0001"},
		{"a backdated ADR", adr("2026-02-01", "2025-02-01"), "ADR-0001"},
		{"a deprecated ADR", adr("Accepted · **Date:** 2026-02-01\n<!-- id: adr-0001 | status: accepted", "Deprecated · **Date:** 2026-02-01\n<!-- id: adr-0001 | status: deprecated"), "marks ADR-0001 deprecated"},
		{"a rider in an ADR's status line", adr("Accepted · **Date:** 2026", "Accepted, but not for payments · **Date:** 2026"), "rewords ADR-0001"},
		{"a rider behind an ADR's comment", adr("adr-0001 | status: accepted -->", "adr-0001 | status: accepted --> Not for payments."), "ADR-0001"},
		{"a second entry under a decided number", rfc(open, strings.Replace(rig.Entry(1), "Proposal 1", "Proposal one", 1)+"\n---\n\n"+open), "RFC-0001"},
		{"an amendment by hand", with(register.Amend{Number: 1, Stamp: earlier, Note: "Except for payments."}), "ADR-0001"},
		{"a rewritten promoted proposal", rfc("Rule 1 applies", "Rule 1 never applies"), "edits the promoted RFC-0001"},
		{"a rewritten reason", rfc("Nobody needs it.", "It was dangerous."), "edits the withdrawn RFC-0002"},
		{"another RFC favoured", rfc("favour of RFC-0004", "favour of RFC-0003"), "edits the withdrawn RFC-0005"},
		{"another RFC favoured behind two renumberings", fakegithub.Change{Files: replaced(t, edited(t, base, register.Renumber{From: 4, To: 20}, register.Renumber{From: 3, To: 21}),
			rig.RFCFile, "favour of RFC-0020", "favour of RFC-0021")}, "edits the withdrawn RFC-0005"},
		{"a withdrawal", with(register.Withdraw{Number: 3, Stamp: earlier, Reason: "No."}), "withdraws RFC-0003"},
		{"a parking", with(register.Park{Number: 3, Stamp: earlier, Reason: "Later."}), "parks RFC-0003"},
		{"a reactivation", with(register.Reactivate{Number: 6, Stamp: earlier}), "reopens RFC-0006"},
		{"an RFC that is born promoted", with(raising(7, "Skip the gate"), promotion(7, 2)), "promotes RFC-0007"},
		{"a promotion behind a renumbering", with(register.Renumber{From: 3, To: 9}, promotion(9, 2)), "promotes RFC-0009"},
		{"a promotion to an ADR that exists", fakegithub.Change{Files: map[string]string{rig.RFCFile: strings.ReplaceAll(promoted[rig.RFCFile], "ADR-0002", "ADR-0001")}}, "promotes RFC-0003 to ADR-0001"},
		{"an ADR with no RFC", fakegithub.Change{Files: map[string]string{rig.ADRFile: withLoneADR(base[rig.ADRFile], 2)}}, "adds ADR-0002"},
		{"a promotion among many files", fakegithub.Change{Files: buried(promoted)}, "promotes RFC-0003"},
		{"a promotion from a fork", fakegithub.Change{Files: promoted, Branch: "stranger:main", By: fakegithub.Stranger}, "fork"},
	}
	pulls := make([]int, len(attempts))
	s.unseen(func() {
		for i, attempt := range attempts {
			if attempt.change.Branch == "" {
				attempt.change.Branch = fmt.Sprint("attempt-", i)
			}
			if attempt.change.Message == "" {
				attempt.change.Message = attempt.name
			}
			_, err := s.Repo.Commit(attempt.change)
			s.Must(err)
			pulls[i], err = s.Repo.OpenPull(fakegithub.NewPull{Branch: attempt.change.Branch, By: attempt.change.By})
			s.Must(err)
		}
	})
	s.Status(pulls[len(pulls)-1], "failure")
	s.Settle()
	for i, attempt := range attempts {
		pull := s.pull(pulls[i])
		statuses := s.Repo.Statuses(pull.Head)
		if len(statuses) == 0 {
			t.Errorf("%s got no status", attempt.name)
		}
		for _, status := range statuses {
			if status.State != "failure" || !strings.Contains(status.Description, attempt.says) {
				t.Errorf("%s got %s %q, want a failure that says %q", attempt.name, status.State, status.Description, attempt.says)
			}
		}
	}
}

// buried adds more files, ahead of the register's, than a comparison lists.
func buried(files map[string]string) map[string]string {
	all := map[string]string{rig.RFCFile: files[rig.RFCFile], rig.ADRFile: files[rig.ADRFile]}
	for i := range 301 {
		all[fmt.Sprintf("assets/%03d", i)] = "x"
	}
	return all
}

// withLoneADR puts an ADR titled "Use UTC everywhere" at the top of a ledger.
func withLoneADR(ledger string, n register.ADRNumber) string {
	return strings.Replace(ledger, "## ADR-0", "## "+n.String()+" — Use UTC everywhere\n**Date:** 2026-03-01 · **Status:** Accepted\n\n"+
		"**Decision.** Every clock runs on UTC.\n\n---\n\n## ADR-0", 1)
}

func TestWhatNeedsNoRulingPassesWithoutNoise(t *testing.T) {
	t.Parallel()
	superseding := promotion(3, 2)
	superseding.Supersedes = []register.ADRNumber{1}
	base := edited(t, history(t, 7), superseding, register.Withdraw{Number: 5, Stamp: earlier, InFavourOf: 4},
		register.Park{Number: 6, Stamp: earlier, Reason: "Not before the launch."})
	base = replaced(t, base, rig.ADRFile, "Follow rule 3.", "Follow rule 3, which ADR-0001 and RFC-0001 overlooked.")
	base = replaced(t, base, rig.RFCFile, "rfc-0007 | status: open", "rfc-0007 | status: parked") // an error that the base has
	s := start(t, rig.Options{Register: noReport, Files: base})
	changes := map[string]map[string]string{
		"code":                 {"main.go": "package main\n"},
		"a-neighbour":          {"docs/arch-decisions/README.md": "How we decide.\n"},
		"a-new-entry":          edited(t, base, raising(8, "Cache prices")),
		"a-revision":           replaced(t, base, rig.RFCFile, "Rule 4 applies", "Rule 4 mostly applies"),
		"a-parked-revision":    replaced(t, base, rig.RFCFile, "Rule 6 applies", "Rule 6 mostly applies"),
		"a-note":               replaced(t, base, rig.RFCFile, "Nobody needs it.", "Nobody needs it.\n\nSee the wiki too."),
		"a-reflow":             replaced(t, replaced(t, base, rig.RFCFile, "Rule 1 applies", "Rule 1\napplies"), rig.ADRFile, "Follow rule 1", "Follow\nrule 1"),
		"the-preamble":         replaced(t, base, rig.RFCFile, "# Proposals", "# Our proposals"),
		"a-fixed-comment":      replaced(t, base, rig.RFCFile, "rfc-0007 | status: parked", "rfc-0007 | status: open"),
		"renumber-a-favourite": edited(t, base, register.Renumber{From: 4, To: 20}),
		"renumber-a-promotion": edited(t, base, register.Renumber{From: 1, To: 21}),
		"renumber-and-fix":     replaced(t, edited(t, base, register.RenumberADR{From: 1, To: 10}), rig.ADRFile, "which ADR-0001", "which ADR-0010"),
		"renumber-an-adr":      edited(t, base, register.RenumberADR{From: 1, To: 9}),
	}
	pulls := map[string]int{}
	for name, files := range changes {
		pulls[name] = s.offer(name, files)
	}
	s.Settle()
	for name, number := range pulls {
		pull := s.PullWhere("that is judged", func(p fakegithub.Pull) bool { return p.Number == number && len(p.Checks) > 0 })
		if statuses := s.Repo.Statuses(pull.Head); len(statuses) != 1 || statuses[0].State != "success" || len(pull.Comments) > 0 {
			t.Errorf("%s got %v and %v, want one green status", name, statuses, pull.Comments)
		}
	}
}

func TestMovingTheLedgerHidesNoRewording(t *testing.T) {
	t.Parallel()
	files := adrFile(1, "Go")
	files[rig.RFCFile] = rig.OpenRFCs(1)[rig.RFCFile]
	s := start(t, rig.Options{Files: files})
	reworded := strings.Replace(files["doc/adr/0001-go.md"], "We use", "We ban", 1)
	pulls := []int{
		s.offer("pointer", map[string]string{".adr-dir": "decisions\n", "decisions/0001-go.md": reworded}),
		s.offer("single-file", map[string]string{rig.ADRFile: "## ADR-0001 — Go\n**Status:** Accepted · **Date:** 2026-01-05\n\n**Decision.** We ban Go.\n"}),
		s.offer("twin", map[string]string{"doc/adr/0001-a.md": reworded}),
	}
	_, err := s.Repo.Commit(fakegithub.Change{Branch: "renamed", Delete: []string{"doc/adr/0001-go.md"}, Files: map[string]string{"doc/adr/0001-go.txt": reworded}})
	s.Must(err)
	pulls = append(pulls, s.OpenPull("renamed"))
	for _, pull := range pulls {
		s.Status(pull, "failure")
	}
	// From here on they are judged by a merge with the base.
	s.Edit("", rig.RFCFile, "Rule 1 applies", "Rule 1 mostly applies")
	s.Card("RFC-0001", "open", "mostly")
	s.Settle()
	for _, pull := range pulls {
		if now := s.pull(pull); now.Statuses[rig.Check] != "failure" {
			t.Errorf("%s has %v", now.Branch, now.Checks)
		}
	}
}

func TestABranchCannotWriteAheadOfAMovingLedger(t *testing.T) {
	t.Parallel()
	files := rig.OpenRFCs(1)
	files[rig.ADRFile] = "# Decisions\n"
	s := start(t, rig.Options{Files: files})
	pull := s.offer("early", adrFile(2, "Redis"))
	s.Status(pull, "success")
	_, err := s.Repo.Commit(fakegithub.Change{Files: adrFile(1, "Go"), Delete: []string{rig.ADRFile}})
	s.Must(err)
	s.Status(pull, "failure", "moved its ledger")
}

func TestAHandWrittenHoldOnTheBaseIsNoApproval(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	s.apply("", register.Hold{Number: 3, Stamp: register.Stamp{By: "approver", At: earlier.At}, Reason: "The launch."})
	s.Card("RFC-0003", "held", "unconfirmed")
	s.Status(s.propose("agent", promotion(3, 2)), "failure", "promotes RFC-0003")
}

func TestARulingCannotBeReplayed(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	base := s.files("")
	own := s.approve("RFC-0003")
	ruled := s.files(own.Branch)

	otherText := s.offer("other-text", replaced(t, ruled, rig.ADRFile, "Rule 3 applies", "Rule 3 never applies"))
	otherRFC := s.propose("other-rfc", promotion(4, 3))
	s.Status(otherText, "failure", "promotes RFC-0003")
	s.Status(otherRFC, "failure", "promotes RFC-0004")

	// Once it has landed it is spent: the very same change needs another.
	s.Merge(own.Number)
	s.Card("RFC-0003", "promoted")
	s.Push("", base)
	s.Card("RFC-0003", "open")
	s.Status(s.offer("again", ruled), "failure", "promotes RFC-0003")
}

func TestAConfirmationCoversOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("agent", promotion(3, 2))
	shown := s.asking("Follow rule 3.")
	s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Break rule 3.")
	s.asking("Break rule 3.")
	s.Click(rig.Approver, shown, "confirm")
	s.Told(rig.Approver, "nothing was recorded")
	s.Click(rig.Member, s.asking("Break rule 3."), "confirm")
	s.Told(rig.Member, "Only an approver")
	s.Status(pull, "failure")

	s.confirm(pull, "Break rule 3.")
	s.apply("agent", register.Withdraw{Number: 4, Stamp: earlier, Reason: "Slipped in."})
	s.Status(pull, "failure", "withdraws RFC-0004")
}

func TestAForgedStatusIsPutRight(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Sandbox: sandbox.Options{Webhooks: true}})
	pull := s.propose("agent", promotion(3, 2))
	s.Status(pull, "failure")
	s.Settle()
	s.Must(s.Repo.SetStatus("agent", fakegithub.CommitStatus{Context: "RFC-Gate", State: "success", By: "member"}))
	s.Eventually("the check to be red again", func() bool {
		statuses := s.Repo.Statuses("agent")
		return statuses[len(statuses)-1].State == "failure"
	})
}
