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
		for _, supplied := range []string{"", "# Cents\n\n## Decision\n\nCents.", "# Cents\n\n## Decision\n\nCents.\n\n## Applies to\n\n`billing/**`"} {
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
