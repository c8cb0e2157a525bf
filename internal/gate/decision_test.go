package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// ledgerWorld has one decision, which applies to billing and says "Round up."
type ledgerWorld struct {
	*world
	path string // of the file that holds it
}

func eachLayout(t *testing.T, tune func(*gate.Policy), test func(ledgerWorld)) {
	const (
		inLedger = "# Decisions\n\n## ADR-0001 — Tax\n**Status:** Accepted · **Date:** 2026-01-06\n\n**Applies to.** billing\n\n**Decision.** Round up.\n"
		promoted = "# Proposals\n\n## RFC-0001 — Tax\n**Status:** Promoted → ADR-0001 · **Raised:** 2026-01-05\n\n**Proposal.** Round.\n\n**Resolution.** Promoted to ADR-0001.\n"
		inFile   = "# 1. Tax\n\nDate: 2026-01-06\n\n## Status\n\nAccepted\n\n## Applies to\n\nbilling\n\n## Decision\n\nRound up.\n"
		inMatter = "---\nstatus: accepted\napplies-to: billing\n---\n# Tax\n\nRound up.\n"
		noStatus = "# Tax\n\n## Applies to\n\nbilling\n\n## Summary\n\nRound up.\n"
	)
	for name, c := range map[string]struct{ register, ledger, rfcs, path, text string }{
		"an RFC's ADR":         {rfcFile, adrFile, promoted, adrFile, inLedger},
		"a lone ADR":           {rfcFile, adrFile, "# Proposals\n", adrFile, inLedger},
		"an RFC's file":        {rfcFile, "adr", promoted, "adr/0001-tax.md", inFile},
		"a lone file":          {rfcFile, "adr", "# Proposals\n", "adr/0001-tax.md", inFile},
		"a dated file":         {rfcFile, "adr", "# Proposals\n", "adr/20260106-tax.md", inMatter},
		"beside proposals":     {"text", "adr", "", "adr/0001-tax.md", inFile},
		"its own record":       {"adr", "adr", "", "adr/0001-tax.md", inMatter},
		"dated, and its own":   {"adr", "adr", "", "adr/20260106-tax.md", inMatter},
		"its own, no statuses": {"text", "text", "", "text/0001-tax.md", noStatus},
	} {
		t.Run(name, func(t *testing.T) {
			files := with(register.Files{Register: c.register, Ledger: c.ledger, Folder: c.rfcs == "", Content: map[string][]byte{}}, c.path, []byte(c.text))
			if c.rfcs != "" {
				files = with(files, rfcFile, []byte(c.rfcs))
			}
			test(ledgerWorld{worldOf(t, files, tune), c.path})
		})
	}
}

func (w ledgerWorld) card() gate.Card { return w.titled("Tax") }

// ref is what a form for the act would carry now.
func (w ledgerWorld) ref(kind gate.Kind) gate.Ref {
	ref, _ := w.card().RefFor(kind, gate.Ref{})
	return ref
}

func (w ledgerWorld) deprecate(by gate.Person, reason string) {
	w.Helper()
	w.do(by, gate.Deprecate, w.ref(gate.Deprecate), gate.Args{Text: reason})
}

func (w ledgerWorld) wantInForce(want bool, says ...string) {
	w.Helper()
	contents, err := register.Parse(w.base())
	if err != nil {
		w.Fatal(err)
	}
	text := w.file(w.path)
	lacks := func(words string) bool { return !strings.Contains(text, words) }
	if got := len(query.NewLedger(contents).InForce()) > 0; got != want || slices.ContainsFunc(says, lacks) {
		w.Errorf("in force: %t; want %t and %q in:\n%s", got, want, says, text)
	}
	if card := w.card(); card.Standing.Ended == want || slices.Contains(card.Acts, gate.Deprecate) != want || len(w.records) != 1 {
		w.Errorf("of %d records, the card says %s and offers %s", len(w.records), card.Status, card.Acts)
	}
}

func TestDeprecateEndsADecisionOnEveryLayout(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		if w.wantInForce(true); w.records[0].HasCard {
			w.Error("an old decision has a card before anyone acts on it")
		}
		w.wantRefused(member, gate.Deprecate, w.ref(gate.Deprecate), because, "Only an approver")
		w.wantRefused(approver, gate.Deprecate, w.ref(gate.Deprecate), gate.Args{}, "Say why")
		seen, id := w.ref(gate.Deprecate), w.card().Decisions[0].ID
		w.deprecate(approver, "Tax is outsourced.")
		if want := "Deprecate " + id + ": Tax"; w.described.Summary != want || w.card().State != gate.CardWaiting {
			w.Errorf("the pull request is %q, want %q; the card says %s", w.described.Summary, want, w.card().Status)
		}
		w.wantRefused(approver2, gate.Deprecate, seen, because, "first")
		w.heard()
		w.land()
		w.wantHeard("Pull request #1 merged: " + id + " is deprecated.")
		w.wantSettled("Tax", gate.CardPromoted)
		w.wantInForce(false, "Deprecated (2026-03-01, approver): Tax is outsourced.", "Round up.")
		w.wantRefused(approver, gate.Deprecate, seen, because, "not in force")
	})
}

func TestADeprecationNeedsTheQuorumOfItsAreas(t *testing.T) {
	eachLayout(t, func(p *gate.Policy) { withAreas(p); p.Areas[0].Quorum = 2 }, func(w ledgerWorld) {
		seen := w.ref(gate.Deprecate)
		w.wantRefused(security, gate.Deprecate, seen, because, "Only an approver")
		w.wantRefused(approver, gate.Deprecate, seen, because, "the approvers of billing")
		w.deprecate(billing, "Tax is outsourced.")
		w.wantSaid("So far: billing waiting (1 of 2). Waiting for @billing-lead2.")
		w.wantRefused(billing, gate.Deprecate, w.ref(gate.Deprecate), because, "each person counts once")
		w.wantRefused(billing2, gate.Undo, w.card().Ref, gate.Args{}, "only they can take it back")
		if w.wantOpenPulls(0); !slices.Equal(w.card().Turn, []gate.UserID{billing2.ID}) {
			w.Errorf("it waits for %v", w.card().Turn)
		}
		w.do(billing2, gate.Deprecate, seen, gate.Args{})
		w.land()
		w.wantInForce(false, "billing-lead and billing-lead2): Tax is outsourced.")
	})
}

func TestADeprecationCanBeUndoneAndLapsesWithItsText(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		w.deprecate(approver, "No.")
		w.do(approver, gate.Undo, w.card().Ref, gate.Args{})
		w.wantOpenPulls(0)

		w.deprecate(approver, "No.")
		seen := w.ref(gate.Deprecate)
		w.push("coder", replaced(w.base(), w.path, "billing", "security"))
		w.pass()
		w.wantSaid("@approver's deprecation lapsed")
		w.wantOpenPulls(0)
		w.wantRefused(approver, gate.Deprecate, seen, because, "has changed since you looked")
		w.wantInForce(true)
	})
}

func TestAMergeThatBeatsTheUndoOfADeprecationIsReported(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		w.deprecate(approver, "No.")
		w.merge(w.pulls[0])
		w.do(approver, gate.Undo, w.card().Ref, gate.Args{})
		w.wantSaid("without a standing ruling: the deprecation in it had already lapsed or been taken back")
	})
}

func TestAnAmendmentAndADeprecationLandTogether(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		w.do(approver, gate.Amend, w.ref(gate.Amend), gate.Args{Text: "To the cent."})
		w.land()
		w.wantSettled("Tax", gate.CardPromoted)
		w.wantInForce(true, "To the cent.")

		w.do(approver, gate.Amend, w.ref(gate.Amend), gate.Args{Text: "Not in Japan."})
		w.deprecate(approver2, "Nowhere now.")
		w.land()
		w.wantSettled("Tax", gate.CardPromoted)
		w.wantInForce(false, "Not in Japan.", "Nowhere now.")
		if slices.ContainsFunc(w.events, func(e gate.Event) bool { return e.Kind.Ends() && e.Kind != gate.Landed }) {
			w.Errorf("not all landed: %+v", gate.History(w.memory, w.events))
		}
	})
}

func TestADeprecationThatAPersonRewordsNeedsConfirm(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		w.deprecate(approver, "Outsourced.")
		w.amend(w.pulls[0], w.path, "Outsourced.", "Never mattered.")
		w.wantConfirmedBy(w.pulls[0], approver2)
		w.land()
		w.wantSettled("Tax", gate.CardPromoted)
		w.wantInForce(false, "Never mattered.")
	})
}

func TestADecisionKeepsItsAreaOnEveryLayout(t *testing.T) {
	eachLayout(t, withAreas, func(w ledgerWorld) {
		pull := w.byHand(replaced(w.base(), w.path, "billing", "web/"))
		w.wantRefused(approver, gate.Confirm, w.asked(pull), gate.Args{}, "the approvers of billing")
		w.wantConfirmedBy(pull, billing)
		w.amend(pull, w.path, "web/", "auth/")
		w.wantSaid("@billing-lead's confirmation lapsed")
		w.wantConfirmedBy(pull, security, billing)
	})
}

func TestOfferingActsOnADecisionUpdatesNoPostedCard(t *testing.T) {
	eachLayout(t, nil, func(w ledgerWorld) {
		r := w.records[0]
		r.Where = 1 // a lone ADR's card was posted only for a pull request
		now := r.Card(w.policy, w.memory)
		if r.Decisions = nil; r.Card(w.policy, w.memory).Revision() != now.Revision() {
			w.Errorf("offering %s changed the revision", now.Acts)
		}
	})
}
