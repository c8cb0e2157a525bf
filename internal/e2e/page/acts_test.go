package page

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

func TestARevisionThatIsOvertakenKeepsWhatWasTyped(t *testing.T) {
	p, _ := visit(t, rig.Author, rig.Options{})
	p.choose(card(carts, "open"), "revise")
	p.do("replace", field("proposal"), "30 days", "14 days")

	p.become(rig.Member)
	p.choose(card(carts, "open"), "revise")
	p.do("replace", field("proposal"), "all servers", "both regions")
	p.submit(nil)
	p.see(reply+" s", "all servers")
	p.see(reply+" b", "both regions")
	p.merge("both regions")
	p.miss(card(carts, "open"), "#1")

	p.become(rig.Author)
	p.try(nil)
	p.see(form, "Changed while this form was open", "both regions")
	p.do("replace", field("proposal"), "all servers", "both regions")
	p.submit(nil)
	p.merge("14 days")
	p.read(rig.RFCFile, "both regions", "14 days")
}

func TestSettlingLeavesTheRFCOpenAndHoldingDefersItsPromotion(t *testing.T) {
	p, _ := visit(t, rig.Approver, rig.Options{})
	p.choose(card(search, "open"), "settle")
	p.submit(rig.Values{"notes": "Typos must be forgiven."})
	p.see(card(search, "waiting"))
	p.merge("**Settled (approver, ", "Typos must be forgiven.")
	p.see(card(search, "open"))

	p.choose(card(carts, "open"), "hold")
	p.submit(rig.Values{"reason": "the new cluster ships"})
	p.merge("the new cluster ships")
	p.see(card(carts, "held"))
	p.edit("30 days", "7 days")
	p.press(".editor [value=branch]")
	p.press("[data-action=commit]")
	p.see(card(carts, "held")+" s", "30")
	p.press(card(carts, "held")+" button", "Promote now")
	p.confirm(carts)
	p.merge("Promoted → ADR-0002")
	p.see(card(carts, "promoted"))
}

func TestAnObjectionBlocksUntilResolvedAndARulingCanBeUndone(t *testing.T) {
	p, _ := visit(t, rig.Member, rig.Options{})
	p.choose(card(carts, "open"), "approve")
	p.confirm()
	p.see(private, "Only visible to you", "approver")
	p.choose(card(carts, "open"), "object")
	p.submit(rig.Values{"reason": "A failover loses carts."})

	p.become(rig.Approver)
	p.miss(private)
	p.see(card(carts, "open"), "A failover loses carts.")
	p.choose(card(carts, "open"), "approve_with_notes")
	p.see(private, "object")
	p.choose(card(carts, "open"), "resolve")
	p.miss(card(carts, "open"), "A failover loses carts.")
	p.choose(card(carts, "open"), "approve")
	p.confirm()
	p.see(added, "Promoted → ADR-0002")

	p.choose(card(carts, "waiting"), "undo")
	p.confirm("takes back")
	p.see(".pull[data-state=closed]")
	p.see(card(carts, "open"))
}

func TestAnRFCIsParkedReactivatedAndFoldedIntoAnother(t *testing.T) {
	p, _ := visit(t, rig.Approver, rig.Options{})
	p.choose(card(search, "open"), "park")
	p.submit(rig.Values{"reason": "Not before the sale.", "until": "2099-03-01"})
	p.merge("Parked", "2099-03-01")
	p.choose(card(search, "parked"), "reactivate")
	p.merge("**Status:** Open")

	p.choose(card(search, "open"), "withdraw")
	p.try(nil)
	p.see(form+" [data-block=reason] .error", "required")
	p.try(rig.Values{"reason": "One store will do.", "in_favour_of": "99"})
	p.see(form+" [data-block=in_favour_of] .error", "RFC-0099")
	p.submit(rig.Values{"in_favour_of": "4"})
	p.merge("One store will do.", carts)
	p.see(card(search, "withdrawn"))
}

func TestAnADRIsPreviewedAndRewordedSupersedesAnotherAndIsAmended(t *testing.T) {
	p, _ := visit(t, rig.Approver, rig.Options{})
	const preview = form + " .rich_text-block"
	p.choose(card(search, "open"), "approve")
	p.press(field("option") + " [value=b]")
	p.see(preview, "Chosen: (b)")
	p.fill(rig.Values{"title": "Search with OpenSearch", "decision": "We run one small cluster.", "supersedes": "1"})
	p.press(form+" button", "Refresh the preview")
	p.see(preview, "Search with OpenSearch", "We run one small cluster.")
	p.submit(nil)
	p.merge("## ADR-0002 — Search with OpenSearch", "Superseded by")

	p.choose(card(search, "promoted"), "amend")
	p.submit(rig.Values{"notes": "It has three nodes now."})
	p.merge("It has three nodes now.")
	p.read(rig.ADRFile, "We run one small cluster.", "It has three nodes now.")
}

func TestCommandsHomeAndTheShortcutFindAndRaiseRFCs(t *testing.T) {
	p, _ := visit(t, rig.Approver, rig.Options{})
	p.choose(card(carts, "open"), "read")
	p.see(form, "busiest database")
	p.press(form+" button", "Close")
	for _, c := range []struct{ line, answer string }{
		{"/rfc help", "/rfc raise"},
		{"/rfc lsit", "Did you mean"},
		{"/rfc list all", "Split checkout into its own service"},
		{"/rfc search invoices", "ADR-0001"},
		{"/rfc show #3", "There is nothing new to run"},
	} {
		p.say(c.line)
		p.see(private+":last-child", c.answer)
	}

	p.say("Refunds should go back to the card that paid.")
	p.press("[data-action=shortcut]")
	p.see(field("proposal"), "Refunds should go back")
	p.submit(rig.Values{"title": "Refund to the same card"})
	p.see(card("RFC-0005", "open"))
	p.see(added, "/archives/")
	p.say("/rfc history 5")
	p.see(private, "approver raised")

	p.press("[data-tab=home]")
	p.see(".home", "Waiting for you", "Refund to the same card")
	p.press(".home a", carts)
	p.press(card(carts, "open")+" a", "Read on GitHub")
	p.do("atTop", file+" h4", carts)
}
