package register_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rfcgate/rfcgate/register"
)

const earlierADR = "## ADR-0001 — Earlier\n**Status:** Accepted · **Date:** 2026-11-05\n\n"

// ledgerStyles has a ledger in each style that an ADR is written in.
var ledgerStyles = []struct{ name, ledger, file, text string }{
	{"bold leads", "ADR.md", "ADR.md", earlierADR + "**Abstract.** A.\n\n**Context.** B.\n\n**Decision.** C.\n"},
	{"Abstract and Rationale", "ADR.md", "ADR.md", earlierADR + "**Abstract.** A.\n\n**Rationale.** B.\n"},
	{"headings", "ADR.md", "ADR.md", earlierADR + "### Context\n\nA.\n\n### Decision\n\nB.\n"},
	{"Nygard", "doc/adr", "doc/adr/0001-earlier.md", "# 1. Earlier\n\nDate: 2026-11-05\n\n## Status\n\nAccepted\n\n## Context\n\nA.\n\n## Decision\n\nB.\n"},
	{"MADR", "docs/decisions", "docs/decisions/0001-earlier.md", "---\nstatus: accepted\n---\n# Earlier\n\n## Context and Problem Statement\n\nA.\n\n## Decision Outcome\n\nB.\n"},
}

func inStyle(style int, rfcs string) register.Files {
	s := ledgerStyles[style]
	return register.Files{Register: "RFC.md", Ledger: s.ledger, Content: map[string][]byte{"RFC.md": []byte(rfcs), s.file: []byte(s.text)}}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

// promoted promotes an RFC and returns its ADR, which must be the only new
// entry, accepted, linked to nothing, and of no more lint errors.
func promoted(t failer, files register.Files, n register.RFCNumber, c register.Choice) register.ADR {
	t.Helper()
	before, err := register.Parse(files)
	if err != nil {
		t.Fatalf("%v", err)
	}
	rfc, _ := before.RFC(n)
	draft, err := rfc.Draft(c)
	if err != nil {
		t.Fatalf("%v", err)
	}
	after, _ := register.Parse(applied(t, files, register.Promote{Number: n, ADR: before.NextADR(), Stamp: approver, Options: c.Options, Draft: draft}))
	adr, _ := after.ADR(before.NextADR())
	if len(after.ADRs) != len(before.ADRs)+1 || after.NextADR() != adr.Number+1 || adr.Status != "accepted" || adr.Date != "2026-12-02" ||
		len(slices.Concat(adr.Supersedes, adr.SupersededBy, adr.Amends, adr.AmendedBy)) > 0 || len(lintErrors(after)) > len(lintErrors(before)) {
		t.Fatalf("text was taken for structure: %v\n%s", lintErrors(after), adr.Text)
	}
	if last := adr.Text[strings.LastIndex(adr.Text, "Proposed as RFC"):]; !strings.HasPrefix(last, "Proposed as "+n.String()+" and approved") {
		t.Fatalf("the origin reads %q", last)
	}
	return adr
}

var quoteMarks = regexp.MustCompile(`(?m)^(?: *>)+`)

// flowed returns text without its wrapping and the markers of quotations.
func flowed(text string) string {
	return strings.Join(strings.Fields(quoteMarks.ReplaceAllString(text, "")), " ")
}

func TestAnADRInEachStyleOfLedger(t *testing.T) {
	eachArchive(t, "adr", func(t *testing.T, in map[string]string) string {
		var out strings.Builder
		for style, s := range ledgerStyles {
			choice := register.Choice{Options: strings.Fields(in["choose"]), Title: in["title"], Decision: in["decision"], Notes: in["notes"], ADR: in["supplied"]}
			fmt.Fprintf(&out, "======== %s\n%s\n", s.name, promoted(t, inStyle(style, in["rfc"]), 12, choice).Text)
		}
		return out.String()
	})
}

// generatedRFC returns an RFC's body, and its sentences, each of which is unique.
func generatedRFC(t *rapid.T) (body string, sentences []string) {
	one := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	sentence := func() string {
		s := fmt.Sprintf(one("sentence", "Never return card %d.", "Anything above %d is rejected.", "Status: one of paid or %d.", "Update: cap it at %d.", "Parked cars pay %d.",
			"Raised at gate %d.", "We prefer JSON %d.", "Roll back at point %d hours after.", "Cost: %d nodes (see below).", "Open questions: who owns %d?", "Why: `a.b` took %d ms.",
			"It is slower than (a) by %d.", "Next steps: ship %d.", "Proposed as RFC-%04d once.", "Supersedes: ADR-%04d.", "在庫を%d分予約する。", "Thoughts on %d?"), len(sentences)+100)
		sentences = append(sentences, s)
		return s
	}
	text := func() string {
		text := sentence()
		for range rapid.IntRange(0, 3).Draw(t, "more") {
			text += fmt.Sprintf(one("block", " %s", " %s", "\n%s", "\n\n%s", "\n- %s\n", "\n\n```\n%s\n```\nEnd.", "\n\n> %s\n", "\n\n| x |\n|---|\n| %s |\n", "\n\n### Details\n\n%s", "\n\n**%s**\n"), sentence())
		}
		return strings.TrimSpace(text)
	}
	for range rapid.IntRange(1, 6).Draw(t, "sections") {
		lead := one("lead", "", "**Proposal.** ", "**Motivation.** ", "### Context\n\n", "**Decision.** ", "**Consequences.** ", "**Work plan.** ", "**Open questions.** ",
			"**Settled (Approver, 2026-12-01).** ", "**Settled (Approver, 2026-12-01).** Chose option (a). ", "**Options.** ", "**Options.** ", "**Options (revised).** ")
		if body += lead + text(); strings.HasPrefix(lead, "**Options") {
			gap := one("gap", " ", "\n", "\n- ", "\n\n")
			for _, letter := range one("letters", "ab", "abc", "abb", "ac", "") {
				body += fmt.Sprintf("%s(%c) %s%s", gap, letter, text(), one("mark", "", "", " **Recommended.**"))
			}
		}
		body += "\n\n"
	}
	return body, sentences
}

func TestEverySentenceOfAnRFCIsInItsADRAndItsPassages(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		body, sentences := generatedRFC(t)
		files := inStyle(rapid.IntRange(0, len(ledgerStyles)-1).Draw(t, "style"), "## RFC-0012 — Carts\n**Status:** Open\n\n**Reviewed and approved by x.** Held.\n\n"+body+"**Resolution.** Logged.\n")
		rfc := reread(t, files).RFCs[0]
		choice := register.Choice{Decision: rapid.SampledFrom([]string{"", "So be it."}).Draw(t, "wording")}
		if all := rfc.Options(); len(all) > 0 {
			choice.Options = []string{rapid.SampledFrom(all).Draw(t, "option").Letter}
		}
		// The escape of a colon, which keeps a line from being a field, does not show.
		adr := strings.ReplaceAll(promoted(t, files, 12, choice).Text, `\:`, ":")
		var passages string
		for _, p := range rfc.Passages() {
			passages += "\n" + p.Lead + ".\n" + p.Text
		}
		for _, s := range sentences {
			if !strings.Contains(adr, s) {
				t.Fatalf("%q of\n%s\nis missing from\n%s", s, body, adr)
			}
			if !strings.Contains(lettersIn(passages), lettersIn(s)) {
				t.Fatalf("%q of\n%s\nis missing from the passages:%s", s, body, passages)
			}
		}
		if strings.Contains(adr, "Held.") || strings.Contains(adr, "Logged.") {
			t.Fatalf("the hold or the Resolution is in\n%s", adr)
		}
	})
}

func TestAnyTextIsCopiedOrSuppliedAsText(t *testing.T) {
	checkProperty(t, func(t *rapid.T) {
		text := func(label string) string { return awkwardText.Draw(t, label) }
		typed := register.Wording{Title: text("title") + "t", Proposal: text("proposal") + "p", Options: "(a) x" + text("a") + "\n(b) " + text("b")}
		files := applied(t, inStyle(rapid.IntRange(0, len(ledgerStyles)-1).Draw(t, "style"), ""), register.Raise{Number: 1, At: approver.At, Wording: typed})
		choice := register.Choice{Options: []string{"a"}, Decision: text("wording"), Notes: text("notes")}
		if len(reread(t, files).RFCs[0].Options()) == 0 {
			choice.Options = nil
		}
		has := func(adr register.ADR, texts ...string) {
			written := lettersIn(strings.ReplaceAll(adr.Text, "Decision Outcome", "Decision")) // MADR's name for it
			for line := range strings.Lines(plainLabel.ReplaceAllString(strings.Join(texts, "\n"), "\n")) {
				if !strings.Contains(written, lettersIn(line)) {
					t.Fatalf("%q is missing from\n%s", line, adr.Text)
				}
			}
		}
		has(promoted(t, files, 1, choice), typed.Proposal, typed.Options, choice.Decision, choice.Notes)
		supplied := text("supplied") + "\n\ns"
		choice.Decision, choice.ADR = "", "# Title\n\n"+supplied
		has(promoted(t, files, 1, choice), supplied, choice.Notes)
	})
}

var (
	decidedStatus = regexp.MustCompile(`(\*\*Status:\*\* |status: )(?:Promoted → ADR-\d+|Withdrawn|promoted|withdrawn)`)
	plainLabel    = regexp.MustCompile(`\*\*(?:Proposal|Motivation|Why|Options)\.\*\*`)
)

// Each real RFC is opened again, and promoted with each of its options, into
// its own ledger and one of each style.
func TestEveryLineOfTheRealRFCsIsInTheirADRs(t *testing.T) {
	count := 0
	for _, repo := range []string{"mercury-composable", "mercury-go"} {
		files := realFiles(t, repo)
		files.Content = maps.Clone(files.Content)
		files.Content[files.Register] = decidedStatus.ReplaceAll(files.Content[files.Register], []byte("${1}Open"))
		for _, rfc := range registerFrom(t, files).RFCs {
			count++
			ruledOn, _, _ := strings.Cut(rfc.Body(), "**Resolution.**")
			ledgers := []register.Files{files}
			for style := range ledgerStyles {
				ledgers = append(ledgers, inStyle(style, rfc.Text+"\n"))
			}
			for _, o := range rfc.Options() {
				for _, in := range ledgers {
					adr := flowed(strings.ReplaceAll(promoted(t, in, rfc.Number, register.Choice{Options: []string{o.Letter}}).Text, `\<`, "<"))
					for line := range strings.Lines(plainLabel.ReplaceAllString(ruledOn, "")) {
						if !strings.Contains(adr, flowed(line)) {
							t.Errorf("%s %s (%s) in %s lacks %q", repo, rfc.Number, o.Letter, in.Ledger, line)
						}
					}
					if strings.Count(adr, "Chosen: (") != 1 || !strings.Contains(adr, flowed("Chosen: ("+o.Letter+") "+o.Text)) {
						t.Errorf("%s %s does not choose (%s) alone", repo, rfc.Number, o.Letter)
					}
				}
			}
		}
	}
	if count != 16 {
		t.Errorf("read %d RFCs", count)
	}
}

func TestSectionsThatPresumeAnOptionFollowIt(t *testing.T) {
	rfc := rfcWithBody(t, "**Decision.** Run Redis.\n\n**Options.** (a) Redis. **Recommended.** (b) A table.\n\n**Consequences.** One more service.\n\n"+
		"**Settled (A, 2026-12-01).** Chose option (a). Unlike (b), it is fast.\n\n**Settled (A, 2026-12-02).** Carts expire.")
	won, _ := rfc.Draft(register.Choice{Options: []string{"a"}})
	if won.Decision != "Chosen: (a) Redis.\n\nRun Redis." || won.Consequences != "One more service." || strings.Count(won.Settled, "Settled") != 2 || won.Proposal != "" {
		t.Errorf("(a) gives %s", printDraft(won))
	}
	lost, _ := rfc.Draft(register.Choice{Options: []string{"b"}})
	if lost.Decision != "Chosen: (b) A table." || lost.Consequences != "" || lost.Settled != "> **Settled (A, 2026-12-02).** Carts expire." ||
		lost.Proposal != "> **Decision.** Run Redis.\n>\n> **Consequences.** One more service.\n>\n> **Settled (A, 2026-12-01).** Chose option (a). Unlike (b), it is fast." {
		t.Errorf("(b) gives %s", printDraft(lost))
	}
}

func TestAdvice(t *testing.T) {
	const marked = "**Options.** (a) Redis. **Recommended.** (b) A table."
	for _, c := range []struct {
		body, letters string
		want          register.Advice
	}{
		{marked, "a", register.Advice{}},
		{marked, "a b", register.Advice{}},
		{marked, "b", register.Advice{NeedsTitle: true, InvitesWording: true}},
		{marked, "", register.Advice{InvitesWording: true}},
		{"**Options.** (a) Redis. (b) A table.", "b", register.Advice{InvitesWording: true}},
		{marked + "\n\n**Open questions.** Who is paged?", "a", register.Advice{OpenQuestions: "Who is paged?"}},
		{marked + "\n\n**Resolution.** Round 1: no cluster.", "a", register.Advice{LeftOut: "Round 1: no cluster."}},
		{marked + "\n\n**Resolution.** —\n\n## Appendix\n\nTerms.", "a", register.Advice{}},
		{strings.Repeat("word ", 400) + "\n\n" + marked, "a", register.Advice{Long: true}},
	} {
		if got := rfcWithBody(t, c.body).Advice(strings.Fields(c.letters)); got != c.want {
			t.Errorf("%.80q with %q: got %+v", c.body, c.letters, got)
		}
	}
}

func TestASuppliedADRThatCannotBeReadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                      "the ADR is empty",
		"# Only a title\n":         "has only a title",
		"caf\xe9":                  "not UTF-8",
		strings.Repeat(">", 99):    "nest more than 64 deep",
		strings.Repeat("x", 2<<20): "larger than the limit of 1 MB",
	} {
		if _, err := rfcWithBody(t, "Move carts.").Draft(register.Choice{ADR: text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

// Each of these was once cut or reworded on its way into the ADR.
func TestSentencesThatLookLikeNotesOrPointersAreKept(t *testing.T) {
	for _, text := range []string{
		"Cap uploads at 10 MB. Anything above is rejected with a 413.",
		"Rollback point 2 hours after deploy",
		"Return JSON. Status: one of paid or refunded. Never return card numbers.",
		"Return JSON. Update: only by PUT. Never return card numbers.",
		"Bill by the hour. Parked cars pay half. Raised at dawn, the gate stays open.",
		"Use zap. We prefer JSON output. It must never log passwords.",
	} {
		for place, c := range map[string]struct {
			wording register.Wording
			settled string
		}{
			"proposal": {wording: register.Wording{Proposal: text, Options: "(a) Yes. (b) No."}},
			"option":   {wording: register.Wording{Proposal: "Do it.", Options: "(a) " + text + "\n(b) No."}},
			"settled":  {register.Wording{Proposal: "Do it.", Options: "(a) Yes. (b) No."}, text},
		} {
			c.wording.Title = "T"
			files, _ := raisedWith(t, c.wording)
			if c.settled != "" {
				files = applied(t, files, register.Settle{Number: 1, Stamp: approver, Notes: c.settled})
			}
			adr := promoted(t, files, 1, register.Choice{Options: []string{"a"}}).Text
			_, decided, _ := strings.Cut(adr, "**Decision.**")
			if decided, _, _ = strings.Cut(decided, "**Alternatives.**"); !strings.Contains(decided, text) {
				t.Errorf("as the %s, %q is missing from\n%s", place, text, adr)
			}
		}
	}
}
