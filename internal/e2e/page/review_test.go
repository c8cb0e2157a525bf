package page

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
)

func TestAPullRequestIsReviewedAndShowsTheReport(t *testing.T) {
	p, r := visit(t, rig.Member, rig.Options{Register: sandbox.ReviewSettings})
	r.ByHand("withdraw", "withdraw", search, "--reason", "Search is fast enough.", "--by", "approver")
	r.OpenPull("withdraw")
	const report = "details.box"
	p.see(report, search, "Turn: approver.")
	p.do("fill", "[data-action=review-text]", "Not during the sale, @here.")
	p.press("[data-action=review-object]")
	p.see(report, "Objection: member, on GitHub: Not during the sale", "Turn: author.")
	p.see(card(search, "open"), "Not during the sale")

	p.press("[data-action=dismiss]")
	p.become(rig.Approver)
	p.press("[data-action=review-approve]")
	p.see(report, "Ruling: approver confirmed it on GitHub.")
	p.see(card(search, "waiting"), "a review on GitHub")
	p.merge()
	p.see(card(search, "withdrawn"))
}
