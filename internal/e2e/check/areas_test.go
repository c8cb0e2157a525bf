package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// The register's approver is approver. Billing's is member, and security's is approver2.
const twoAreas = "approvers: " + fakeslack.ApproverID + "\n" + withReviews + `areas:
  - {name: billing, paths: "billing/**", approvers: member@example.com}
  - {name: security, paths: "auth/**", approvers: "@architects"}
`

func areasRig(t *testing.T, applies string) *rig.Rig {
	t.Parallel()
	files := rig.OpenRFCs(1)
	files["billing/tax.go"] = "package billing\n"
	files[rig.RFCFile] = strings.Replace(files[rig.RFCFile], "**Proposal.**", "**Applies to.** "+applies+"\n\n**Proposal.**", 1)
	r := rig.New(t, rig.Options{Files: files, Register: twoAreas, Stopped: true})
	r.Must(r.Slack.SetGroup(rig.Approver2))
	r.Start()
	return r
}

func TestTwoAreasPromoteByAnyMixOfClicksAndReviews(t *testing.T) {
	for _, ways := range []string{"click click", "click review", "review click", "review review"} {
		t.Run(ways, func(t *testing.T) {
			r := areasRig(t, "`billing/tax.go`, security")
			s := shop{Rig: r, t: t}
			rule := func(way, user string, pull int) {
				if way == "review" {
					s.approveOnGitHub(pull, user)
				} else {
					r.Click(user, r.Offering("RFC-0001", "confirm"), "confirm")
				}
			}
			r.ByHand("agent", "promote", "1", "--by", "agent")
			pull := r.OpenPull("agent")
			r.Status(pull, "failure", "billing waiting, security waiting")
			first, second, _ := strings.Cut(ways, " ")
			rule(first, rig.Approver, pull)
			r.Told(rig.Approver, "the approvers of billing and security")

			rule(first, rig.Member, pull)
			r.Status(pull, "pending", "billing ✓, security waiting")
			r.Card("RFC-0001", "open", "billing ✓, security waiting", fakeslack.Approver2ID)
			rule(second, rig.Member, pull)
			r.Settle()
			r.Status(pull, "pending", "billing ✓, security waiting")

			rule(second, rig.Approver2, pull)
			r.Status(pull, "success", "member and approver2")
			r.Merge(pull)
			r.Card("RFC-0001", "promoted")
		})
	}
}

func TestHomeAndTheCardSayWhichAreaIsMissing(t *testing.T) {
	r := areasRig(t, "`billing/*.go`, security, paymnts, `billing/old/**`")
	r.Card("RFC-0001", "open", "It applies to paymnts and billing/old/**, which are no area")
	r.Act(rig.Member, "RFC-0001", "approve", nil)
	r.Card("RFC-0001", "open", "billing ✓, security waiting")
	for user, waiting := range map[string]string{rig.Approver2: "billing ✓, security waiting", rig.Member: "Nothing waits", rig.Approver: "Nothing waits"} {
		_, err := r.Slack.OpenHome(t.Context(), user)
		r.Must(err)
		r.Eventually(user+"'s Home says "+waiting, func() bool {
			return slices.ContainsFunc(r.Slack.State().Homes, func(home fakeslack.View) bool {
				return home.User == user && strings.Contains(rig.Text(home.Blocks), waiting)
			})
		})
	}
	r.Push("main", map[string]string{"billing/old/tax.go": "package old\n"})
	r.Card("RFC-0001", "open", "It applies to paymnts, which is no area")
	r.Act(rig.Approver2, "RFC-0001", "approve", nil)
	r.Land("Promote")
	r.Contains(r.File(rig.ADRFile), "member and approver2")
}

func TestDoctorTriesEachAreasApprovers(t *testing.T) {
	r := areasRig(t, "billing")
	r.Must(r.Slack.SetGroup("guest"))
	output, status := r.Run("doctor", "--config", r.Config)
	if r.Contains(output, "Approvers of billing", "1 can rule: member", "Approvers of security", "Nobody can rule"); status == 0 {
		t.Errorf("doctor passed:\n%s", output)
	}
}
