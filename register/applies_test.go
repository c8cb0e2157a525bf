package register_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/register"
)

func TestAppliesToIsRead(t *testing.T) {
	for body, want := range map[string]string{
		"**Applies to.** `billing/**`, `a b/`, billing":                  "billing/**|a b/|billing",
		"**Applies to:** billing/** and **/*.{go,ts}; Data platform.":    "billing/**|**/*.{go,ts}|Data platform",
		"**Applies to.** Everything under `billing/`.":                   "billing/",
		"**Applies to.**\n- billing/\\*\\*\n- [web](../web)\n\nSee a/b.": "billing/**|web",
		"### Applies to\n\n```\napi/\ngo.mod\n```\n\n### Next\n\nc/d":    "api/|go.mod",
		"**Applies to.** `a`\n**Context.** `b`":                          "a",
		"**Applies to.** None.":                                          "",
		"> **Applies to.** `a`\n\n```\n**Applies to.** `b`\n```":         "",
		"**Resolution.** —\n\n**Applies to.** `a`":                       "",
	} {
		rfc, err := register.ParseRFC("## RFC-0001 — T\n**Status:** Open\n\n" + body)
		if got := strings.Join(rfc.AppliesTo(), "|"); err != nil || got != want {
			t.Errorf("%q: got %q, %v", body, got, err)
		}
	}
}

func TestAppliesToIsReadInAnADRsFile(t *testing.T) {
	for _, text := range []string{
		"# 1. T\n\n## Status\n\nAccepted\n\n**Applies to.** `a/**`, b\n\n## Decision\n\nSee c/d.",
		"# 1. T\n\n## Decision\n\nIt applies.\n\n## Applies To\n\n- a/**\n- b\n\nAmended (2026-01-05, Approver): c/d too.",
		"# T\n\n- Status: accepted\n- Applies to: a/**, b\n\n## Decision",
		"# T\n\n| Status | Applies to |\n|---|---|\n| Accepted | `a/**`, b |\n\n## Decision",
		"---\napplies-to: a/**, b\n---\n# T",
		"---\napplies-to: 'a/**, b'\n---\n# T",
		"---\napplies_to: [\"a/**\", b] # c/d\n---\n# T",
		"---\napplies-to:\n- 'a/**'\n- b\nstatus: accepted\n---\n# T",
		"+++\napplies-to = [\n  \"a/**\",\n  \"b\",\n]\n+++\n# T",
	} {
		for _, text := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			r := registerFrom(t, register.Files{Register: "RFC.md", Ledger: "adr", Content: map[string][]byte{"adr/0001-t.md": []byte(text)}})
			if got := r.ADRs[0].AppliesTo(); !slices.Equal(got, []string{"a/**", "b"}) {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
}

func TestAppliesToOfAProposalFileIsRuledOnAndRevisedInPlace(t *testing.T) {
	for text, want := range map[string]string{
		"---\nstatus: proposed\napplies-to:\n  - a/\n---\n# T\n\n## Summary\n\nX.\n":   "applies-to: [\"b/**\"]\n---",
		"---\nstatus: proposed\n---\n# T\n\n## Applies to\n\na/\n\n## Summary\n\nX.\n": "## Applies to\n\n`b/**`\n\n## Summary",
		"---\nstatus: proposed\n---\n# T\n\nX.\n":                                      "X.\n\n## Applies to\n\n`b/**`",
	} {
		files := register.Files{Register: "rfcs", Ledger: "ADR.md", Folder: true, Content: map[string][]byte{"rfcs/0001-t.md": []byte(text)}}
		before := registerFrom(t, files).RFCs[0]
		files, r := edited(t, files, register.Revise{Number: 1, Wording: register.Wording{Title: "T", Proposal: "X.", AppliesTo: "b/**"}})
		rfc := r.RFCs[0]
		if !strings.Contains(rfc.Text, want) || rfc.Digest() == before.Digest() || rfc.Wording().Proposal != "X." {
			t.Errorf("got %q", rfc.Text)
		}
		draft, _ := rfc.Draft(register.Choice{})
		if _, r = edited(t, files, register.Promote{Number: 1, ADR: 1, Stamp: byApprover, Draft: draft}); !slices.Equal(r.ADRs[0].AppliesTo(), []string{"b/**"}) {
			t.Errorf("its ADR is %q", r.ADRs[0].Text)
		}
	}
}

func edited(t *testing.T, files register.Files, edit register.Edit) (register.Files, *register.Register) {
	t.Helper()
	files, err := register.Apply(files, edit)
	if err != nil {
		t.Fatal(err)
	}
	r, err := register.Parse(files)
	if err != nil {
		t.Fatal(err)
	}
	return files, r
}

func TestAppliesToIsWrittenRevisedAndPassedOn(t *testing.T) {
	at, want := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC), []string{"billing/**", "**/*.{go,ts}", "my docs"}
	for _, ledger := range []string{"ADR.md", "doc/adr", "docs/decisions"} {
		wording := register.Wording{Title: "Cents", Proposal: "Store cents.", AppliesTo: register.JoinPatterns(want)}
		files, r := edited(t, register.Files{Register: "RFC.md", Ledger: ledger}, register.Raise{Number: 1, Wording: wording, At: at})
		rfc := r.RFCs[0]
		if rfc.Wording() != wording || !slices.Equal(rfc.AppliesTo(), want) {
			t.Fatalf("raised as %q", rfc.Text)
		}
		for typed, patterns := range map[string][]string{"": want, wording.AppliesTo: want, "web api/": {"web", "api/"}, register.NoPatterns: nil} {
			_, r := edited(t, files, register.Revise{Number: 1, Wording: register.Wording{Title: "Cents", Proposal: "Store cents.", AppliesTo: typed}})
			if got := r.RFCs[0]; !slices.Equal(got.AppliesTo(), patterns) || (got.Digest() == rfc.Digest()) != slices.Equal(patterns, want) {
				t.Errorf("revised with %q to %q", typed, got.Text)
			}
		}
		for _, supplied := range []string{"", "# Cents\n\n**Decision.** Cents.\n\n**Applies to.** `billing/**`", "# Cents\n\n## Decision\n\nCents.", "# Cents\n\n## Decision\n\nCents.\n\n## Applies to\n\n`billing/**`"} {
			draft, _ := rfc.Draft(register.Choice{ADR: supplied})
			_, r := edited(t, files, register.Promote{Number: 1, ADR: 1, Stamp: register.Stamp{At: at}, Draft: draft})
			if adr := r.ADRs[0]; !slices.Equal(adr.AppliesTo(), want) || strings.Count(adr.Text, "billing/**") != 1 || strings.Contains(adr.Text, "> ") {
				t.Errorf("%s has %q", ledger, adr.Text)
			}
		}
	}
}

func TestANewProposalKeepsThePatternsThatStoodWithinTheOld(t *testing.T) {
	text := "## RFC-0001 — T\n**Status:** Open\n\n**Proposal.** Old.\n\n**Applies to.** `a/`\n\n**Resolution.** —\n"
	files := register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: map[string][]byte{"RFC.md": []byte(text)}}
	for proposal, want := range map[string]string{"New.": "a/", "New.\n\n**Applies to.** `b/`": "b/"} {
		_, r := edited(t, files, register.Revise{Number: 1, Wording: register.Wording{Title: "T", Proposal: proposal, AppliesTo: "a/"}})
		if got := r.RFCs[0]; !slices.Equal(got.AppliesTo(), []string{want}) {
			t.Errorf("got %q", got.Text)
		}
	}
	if _, err := register.Apply(files, register.Revise{Number: 1, Wording: register.Wording{Title: "T", Proposal: "New.", AppliesTo: "../a"}}); err == nil {
		t.Error("a path outside the repository was taken")
	}
}
