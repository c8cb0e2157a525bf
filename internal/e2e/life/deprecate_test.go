package life

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

// withLoneADR has an open RFC, and a decision that no RFC points at.
func withLoneADR(t *testing.T, settings string) *rig.Rig {
	t.Parallel()
	files := rig.OpenRFCs(1)
	files[rig.ADRFile] = "# Decisions\n\n## ADR-0001 — Carts last a month\n**Status:** Accepted · **Date:** 2026-01-06\n\n**Decision.** Keep a cart for 30 days.\n"
	r := rig.New(t, rig.Options{Files: files, Register: settings})
	r.Card(first, "open")
	return r
}

func TestAnADRWithNoRFCIsAmendedAndHasAHistory(t *testing.T) {
	r := withLoneADR(t, "")
	r.Command(member, "list all")
	r.Lacks(rig.Words(r.Told(member, "All RFCs")), "ADR-0001")

	r.Command(approver, "show ADR-1")
	shown := rig.Card{Message: r.Told(approver, "Keep a cart for 30 days.")}
	r.Click(approver, shown, "amend")
	r.Form(approver, "Keep a cart for 30 days.")
	r.Submit(approver, rig.Values{"notes": "Guests' carts too."})
	r.Land("Amend ADR-0001: Carts last a month")
	r.Contains(r.File(rig.ADRFile), "approver):", "Guests' carts too.")
	r.CardWhere("the ADR's card", func(c rig.Card) bool { return c.State == "promoted" })

	r.Command(member, "history ADR-1")
	r.Told(member, "approver amended ADR-0001.", "landed")
	r.Click(approver, shown, "history")
	r.Told(approver, "approver amended ADR-0001.")
}

func TestAQuorumDeprecatesFromTheListOfDecisions(t *testing.T) {
	r := withLoneADR(t, "quorum: 2")
	r.Command(approver, "decisions")
	list := r.Told(approver, "Decisions in force")
	r.Click(approver, rig.Card{Message: list}, rig.Actions(list.Blocks)[0])
	r.Click(approver, rig.Card{Message: r.Told(approver, "Keep a cart for 30 days.")}, "deprecate")
	r.Form(approver, "Keep a cart for 30 days.")
	r.Submit(approver, rig.Values{"reason": "We keep no carts."})

	card := r.CardWhere("the ADR's card", func(c rig.Card) bool { return c.Offers("deprecate") })
	r.Contains(card.Words(), "approver asks to deprecate ADR-0001: 1 of 2 approvals.", "We keep no carts.")
	r.Contains(home(t, r, approver2)["Waiting for you"], "ADR-0001")
	wantNoPull(t, r)
	r.Click(approver2, card, "deprecate")
	r.Form(approver2, "We keep no carts.")
	r.Submit(approver2, nil)
	r.Land("Deprecate ADR-0001")
	r.Contains(r.File(rig.ADRFile), "**Status:** Deprecated", "approver and approver2): We keep no carts.")
	r.Reply(card, "ADR-0001 is deprecated")
	r.Command(member, "decisions")
	r.Told(member, "Decisions in force: none")
}

func TestADeprecationFormShowsAnADRThatChangedMeanwhile(t *testing.T) {
	r := start(t, 1, "")
	promote(r, first)
	r.Click(approver, r.Offering(first, "deprecate"), "deprecate")
	r.Form(approver, "Rule 1 applies to every service.")
	r.Edit("main", rig.ADRFile, "every service", "no service")
	r.Settle()
	reason := rig.Values{"reason": "It is obsolete."}
	if refused := r.TrySubmit(approver, reason); len(refused) == 0 {
		t.Fatal("the ruling was taken on text that its maker had not seen")
	}
	r.Form(approver, "Rule 1 applies to no service.")
	r.Submit(approver, reason)
	r.Land("Deprecate ADR-0001")
	r.Card(first, "promoted", "Not in force: ADR-0001 is deprecated.")
}
