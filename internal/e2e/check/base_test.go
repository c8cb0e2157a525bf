package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

const tokensADR = "# 2. Tokens\n\nDate: 2026-01-05\n\n## Status\n\nAccepted\n\n## Context\n\nLogs are read by many.\n\n## Decision\n\nNever log tokens.\n"

func (s shop) commit(change fakegithub.Change) {
	s.t.Helper()
	_, err := s.Repo.Commit(change)
	s.Must(err)
}

func TestARenameOnTheBaseIsFollowed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ from, to, other string }{
		"the ledger's folder moves": {"doc/adr/0002-tokens.md", "docs/decisions/0002-tokens.md", ""},
		"a file moves into it":      {"drafts/tokens.md", "doc/adr/0002-tokens.md", "doc/adr/0001-go.md"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := rig.OpenRFCs(1)
			if files[c.from] = tokensADR; c.other != "" {
				files[c.other] = adrFile(1, "Go")[c.other]
			}
			s := start(t, rig.Options{Files: files})
			reworded := s.offer("reworded", map[string]string{c.from: strings.Replace(tokensADR, "Never", "Always", 1)})
			rewrapped := s.offer("rewrapped", map[string]string{c.from: strings.Replace(tokensADR, "Never ", "Never\n", 1)})
			s.Status(rewrapped, "success")
			s.commit(fakegithub.Change{Delete: []string{c.from}, Files: map[string]string{c.to: tokensADR}})
			s.Settle()
			s.Status(reworded, "failure", "rewords ADR-0002")
			s.Status(rewrapped, "success", "Nothing in it needs")
			s.confirm(reworded, "Always")
		})
	}
}

func TestAFileThatIsNotReadNeedsARulingOnItsBytes(t *testing.T) {
	t.Parallel()
	files := adrFile(1, "Go")
	files[rig.RFCFile] = rig.OpenRFCs(1)[rig.RFCFile]
	s := start(t, rig.Options{Files: files})
	s.Status(s.offer("index", map[string]string{"doc/adr/README.md": "- [1. Go](0001-go.md)\n"}), "success")
	pull := s.offer("kafka", map[string]string{"doc/adr/billing/kafka.pdf": "We use Kafka."})
	s.Status(pull, "failure", "adds doc/adr/billing/kafka.pdf")
	s.Lacks(s.asking("kafka.pdf").Text, "Merged.")
	s.confirm(pull, "kafka.pdf")
	s.Push("kafka", map[string]string{"doc/adr/billing/kafka.pdf": "We ban Kafka."})
	s.Status(pull, "failure", "Confirm")
	s.confirm(pull, "kafka.pdf")
	s.Merge(pull)
	s.CardWhere("that says so", func(c rig.Card) bool { return strings.Contains(c.Text, "Merged.") })
}

func TestAConfirmationLapsesWithTextThatNoDigestCovers(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	files := replaced(t, edited(t, s.files(""), promotion(3, 2)), rig.ADRFile, "<!-- id: adr-0002", "**Expires:** 2027\n<!-- id: adr-0002")
	pull := s.offer("agent", files)
	s.confirm(pull, "2027")
	s.Edit("agent", rig.ADRFile, "2027", "2037")
	s.Status(pull, "failure", "Confirm")
	s.confirm(pull, "2037")
}

func TestABrokenBaseStopsOnlyWhatTouchesIt(t *testing.T) {
	t.Parallel()
	good := history(t, 3)
	folder := adrFile(1, "Go")
	for name, c := range map[string]struct{ harm, repair fakegithub.Change }{
		"conflict markers": {
			fakegithub.Change{Files: replaced(t, good, rig.RFCFile, "# Proposals", "<<<<<<< a\n# Proposals\n=======\n# Ideas\n>>>>>>> b")},
			fakegithub.Change{Files: good}},
		"a link": {
			fakegithub.Change{Files: map[string]string{rig.ADRFile: "../ADR.md"}, Modes: map[string]string{rig.ADRFile: fakegithub.ModeSymlink}},
			fakegithub.Change{Files: good, Modes: map[string]string{rig.ADRFile: "100644"}}},
		"an absolute path": {
			fakegithub.Change{Delete: []string{rig.ADRFile}, Files: map[string]string{".adr-dir": "/shop/doc/adr\n", "doc/adr/0001-go.md": folder["doc/adr/0001-go.md"]}},
			fakegithub.Change{Files: map[string]string{".adr-dir": "doc/adr\n"}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Files: good, Stopped: true})
			s.commit(c.harm)
			s.Start()
			code := s.offer("code", map[string]string{"main.go": "package main\n"})
			memory := s.offer("memory", map[string]string{"memory/continuity.md": "- Prices are in cents.\n"})
			s.Edit("rewording", rig.RFCFile, "Rule 1 applies", "Rule 1 never applies")
			rewording := s.OpenPull("rewording")
			c.repair.Branch = "repair"
			s.commit(c.repair)
			repair := s.OpenPull("repair")
			for _, pull := range []int{code, memory, repair} {
				s.Status(pull, "success")
			}
			s.Status(rewording, "failure")
			s.Merge(repair)
			s.Card("RFC-0003", "open")
			s.Settle()
			s.Status(memory, "success")
			s.Status(rewording, "failure")
		})
	}
}

func TestARepairMayNotDropWhatCameWithTheConflict(t *testing.T) {
	t.Parallel()
	good := history(t, 3)
	s := start(t, rig.Options{Files: good})
	s.Edit("", rig.RFCFile, "## RFC-0003", "<<<<<<< a\n"+rig.Entry(5)+"=======\n"+rig.Entry(4)+">>>>>>> b\n\n## RFC-0003")
	keeping := func(entries string) map[string]string {
		return replaced(t, good, rig.RFCFile, "## RFC-0003", entries+"\n## RFC-0003")
	}
	s.Status(s.offer("drops", keeping(rig.Entry(4))), "failure", "RFC-0005 is deleted")
	s.Status(s.offer("keeps", keeping(rig.Entry(5)+"\n"+rig.Entry(4))), "success")
}

// The red status says to press Confirm, so that must work wherever it is said.
func TestConfirmAnswersEveryKindOfChange(t *testing.T) {
	t.Parallel()
	base := replaced(t, history(t, 5), rig.RFCFile, "Open · **Raised:** 2026-01-05\n<!-- id: rfc-0005 | status: open -->", "In review")
	s := start(t, rig.Options{Files: base})
	for i, c := range []struct{ path, from, to, shown string }{
		{rig.RFCFile, "In review", "Accepted", "RFC-0005"},
		{rig.RFCFile, "Open ·", "Open → Done ·", "RFC-0004"},
		{rig.RFCFile, "Nobody needs it.", "Nobody needs it yet.", "RFC-0002"},
		{rig.ADRFile, "## ADR-0001", "## ADR-NNNN — Kafka\n\nWe use Kafka.\n\n## ADR-0001", "Kafka"},
	} {
		pull := s.offer(fmt.Sprint("change-", i), replaced(t, base, c.path, c.from, c.to))
		s.Status(pull, "failure", "Confirm")
		s.confirm(pull, c.shown)
	}
}
