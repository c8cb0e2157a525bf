package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

var billing, billing2, security = person("billing-lead"), person("billing-lead2"), person("security-lead")

func withAreas(p *gate.Policy) {
	p.Areas = []gate.Area{
		{Name: "billing", Paths: []string{"billing/**"}, Approvers: []gate.UserID{billing.ID, billing2.ID}, Quorum: 1},
		{Name: "security", Paths: []string{"auth/**"}, Approvers: []gate.UserID{security.ID}, Quorum: 1},
	}
}

// areaWorld has an open RFC for each "Applies to", which may be empty.
func areaWorld(t *testing.T, tune func(*gate.Policy), applies ...string) *world {
	text := "# Proposals\n"
	for i, patterns := range slices.Backward(applies) {
		if patterns != "" {
			patterns = "**Applies to.** " + patterns + "\n\n"
		}
		text += "\n" + strings.Replace(entry(i+1), "**Proposal.**", patterns+"**Proposal.**", 1)
	}
	base := register.Files{Register: rfcFile, Ledger: adrFile, Content: map[string][]byte{rfcFile: []byte(text), adrFile: []byte("# Decisions\n")}}
	return worldOf(t, base, func(p *gate.Policy) {
		if withAreas(p); tune != nil {
			tune(p)
		}
	})
}

// byHand opens a pull request with these files, and runs a pass.
func (w *world) byHand(files register.Files) *gate.Pull {
	pull := w.open("author", fmt.Sprint("hand-", len(w.pulls)), w.commit(files), w.head)
	w.pass()
	return pull
}

// asked returns the Confirm that a pull request waits for.
func (w *world) asked(pull *gate.Pull) gate.Ref {
	w.Helper()
	for _, r := range w.records {
		for _, c := range r.Card(w.policy, w.memory).Confirms {
			if c.Ref.Where == pull.Number {
				return c.Ref
			}
		}
	}
	w.Fatalf("nothing waits for Confirm; the check is %+v", pull.Status)
	return gate.Ref{}
}

func (w *world) do(by gate.Person, kind gate.Kind, ref gate.Ref, args gate.Args) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: kind, By: by, Ref: ref, Args: args}); err != nil {
		w.Fatalf("%s by %s: %v", kind, by.Name, err)
	}
	w.pass()
}

// wantConfirmedBy wants a pull request to need each of these people, and no more.
func (w *world) wantConfirmedBy(pull *gate.Pull, people ...gate.Person) {
	w.Helper()
	for _, who := range people {
		if pull.Status.Verdict == gate.Success {
			w.Fatalf("it is green without %s: %s", who.Name, pull.Status.Reason)
		}
		w.do(who, gate.Confirm, w.asked(pull), gate.Args{})
	}
	w.wantCheck(pull, gate.Success, "Confirmed by")
}

func TestAPromotionNeedsEachAreaThatItTouches(t *testing.T) {
	w := areaWorld(t, func(p *gate.Policy) { p.RemindAfter = day }, "`billing/tax.go`, security")
	wantCard(t, w.card(1), gate.CardOpen, "billing waiting, security waiting", billing, billing2, security)
	w.wantRefused(approver, gate.Approve, w.card(1).Ref, gate.Args{}, "the approvers of billing and security")
	w.wantRefused(member, gate.Park, w.card(1).Ref, because, "Only an approver")
	w.act(billing, gate.Approve, 1, gate.Args{})
	w.wantHeard("billing-lead approved RFC-0001. So far: billing ✓, security waiting. Waiting for @security-lead.")
	w.act(billing2, gate.Approve, 1, gate.Args{})
	wantCard(t, w.card(1), gate.CardOpen, "billing ✓, security waiting", security)
	w.wantOpenPulls(0)
	w.heard()
	w.sleep(2 * day)
	w.wantSaid("@security-lead / RFC-0001 Topic 1: billing ✓, security waiting.")

	w.act(security, gate.Approve, 1, gate.Args{})
	w.land()
	wantCard(t, w.card(1), gate.CardPromoted, "Promoted to ADR-0001")
}

func TestWhoIsNeeded(t *testing.T) {
	for patterns, want := range map[string][]gate.Person{
		"":                    {approver, approver2},
		"`web/**`":            {approver, approver2},
		"`billing-old/`":      {approver, approver2},
		"`web/`, `auth/a.go`": {security},
		"Billing":             {billing, billing2},
		"`*.go`":              {billing, billing2, security},
		"`web/[a`":            {billing, billing2, security},
	} {
		t.Run(patterns, func(t *testing.T) { wantCard(t, areaWorld(t, nil, patterns).card(1), gate.CardOpen, "Open", want...) })
	}
}

func TestAPersonCountsOnceInEachOfTheirAreas(t *testing.T) {
	w := areaWorld(t, func(p *gate.Policy) {
		p.Areas[0].Quorum, p.Areas[1].Approvers = 2, []gate.UserID{billing.ID}
	}, "billing, security")
	w.act(billing, gate.Approve, 1, gate.Args{})
	w.wantRefused(billing, gate.Approve, w.card(1).Ref, gate.Args{}, "each person counts once")
	wantCard(t, w.card(1), gate.CardOpen, "billing waiting (1 of 2), security ✓", billing2)
	w.act(billing2, gate.Approve, 1, gate.Args{})
	w.land()
}

func TestOtherRulingsTakeOneApproverOfTheRegisterOrOfItsAreas(t *testing.T) {
	w := areaWorld(t, nil, "billing")
	w.wantRefused(security, gate.Park, w.card(1).Ref, because, "Only an approver")
	w.act(billing, gate.Park, 1, because)
	w.land()
	w.act(approver, gate.Reactivate, 1, gate.Args{})
	w.land()
	pull := w.propose("author", register.Withdraw{Number: 1, Stamp: w.stamp(), Reason: "No."})
	w.wantRefused(security, gate.Confirm, w.asked(pull), gate.Args{}, "Only an approver")
	w.wantConfirmedBy(pull, billing2)
}

func TestAChangeOfAreasLapsesTheApprovals(t *testing.T) {
	for name, change := range map[string][2]string{
		"another area": {"auth/a.go", "web/a.go"},
		"only a space": {"web/ auth", "web/auth"},
	} {
		t.Run(name, func(t *testing.T) {
			w := areaWorld(t, nil, "billing, web/ auth/a.go")
			w.act(billing, gate.Approve, 1, gate.Args{})
			w.edit(change[0], change[1])
			w.wantSaid("@billing-lead's approval lapsed")
			w.wantOpenPulls(0)
		})
	}
	for name, text := range map[string]string{
		"front matter": "---\nstatus: proposed\napplies-to: [billing, security]\n---\n# Tax\n\nRound up.\n",
		"a field":      "# Tax\n\n- Status: proposed\n- Applies to: billing, security\n\n## Summary\n\nRound up.\n",
		"a section":    "# Tax\n\n## Summary\n\nRound up.\n\n## Applies to\n\nbilling, security\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newFolderWorld(t, "proposed", withAreas)
			pull := w.byHand(with(w.base(), w.dir+"/0002-tax.md", []byte(text)))
			w.rule(billing, gate.Approve, "Tax", gate.Args{})
			seen := w.titled("Tax").Ref
			wantCard(t, w.titled("Tax"), gate.CardOpen, "billing ✓, security waiting", security)
			w.amend(pull, w.dir+"/0002-tax.md", ", security", "")
			w.wantSaid("@billing-lead's approval lapsed")
			w.wantRefused(billing, gate.Approve, seen, gate.Args{}, "has changed since you looked")
		})
	}
}

func TestConfirmNeedsEachAreaToo(t *testing.T) {
	w := areaWorld(t, nil, "billing, security")
	files, err := register.Apply(replaced(w.base(), rfcFile, "billing, security", "billing"), w.promotion("approver"))
	if err != nil {
		t.Fatal(err)
	}
	pull := w.byHand(files) // it drops an area as it promotes
	w.wantCheck(pull, gate.Failure, "Areas: billing waiting, security waiting. It promotes")
	w.wantRefused(approver, gate.Confirm, w.asked(pull), gate.Args{}, "the approvers of billing and security")
	w.confirm(billing, 1)
	w.wantCheck(pull, gate.Pending, "billing ✓, security waiting")
	wantCard(t, w.card(1), gate.CardOpen, "billing ✓, security waiting", security)
	w.wantConfirmedBy(pull, security)
}

// decidedWorld has ADR-0001 of billing, ADR-0002 of no area, and the open RFC-0003 of security.
func decidedWorld(t *testing.T) *world {
	w := areaWorld(t, nil, "billing", "", "security")
	for i, by := range []gate.Person{billing, approver} {
		w.act(by, gate.Approve, register.RFCNumber(i+1), gate.Args{})
		w.land()
	}
	return w
}

func TestAChangeToADecisionCountsTheAreasThatItHasOnTheBase(t *testing.T) {
	const rival = "\n## ADR-0003 — Rival\n**Status:** Accepted · **Date:** 2026-03-01 · **Amends:** ADR-0001\n\n**Applies to.** security\n\n**Decision.** No.\n"
	for name, c := range map[string]struct {
		from, to string
		want     []gate.Person
	}{
		"its area is dropped":    {"**Applies to.** billing", "", []gate.Person{billing}},
		"it is moved":            {"**Applies to.** billing", "**Applies to.** security", []gate.Person{security, billing}},
		"it is claimed":          {"**Decision.**", "**Applies to.** security\n\n**Decision.**", []gate.Person{security, approver}},
		"another says it amends": {"# Decisions\n", "# Decisions\n" + rival, []gate.Person{security, billing}},
	} {
		t.Run(name, func(t *testing.T) {
			w := decidedWorld(t)
			files := replaced(w.base(), adrFile, c.from, c.to)
			if text := w.file(adrFile); name == "it is claimed" {
				at := strings.Index(text, "## ADR-0002")
				files = with(files, adrFile, []byte(text[:at]+strings.Replace(text[at:], c.from, c.to, 1)))
			}
			w.wantConfirmedBy(w.byHand(files), c.want...)
		})
	}
}

func TestSupersedingOrAmendingNeedsTheOtherDecisionsApprovers(t *testing.T) {
	for tally, c := range map[string]struct {
		args  gate.Args
		needs []gate.Person
	}{
		"billing waiting, security ✓":      {gate.Args{Supersedes: []register.ADRNumber{1}}, []gate.Person{billing, billing2}},
		"security ✓, the register waiting": {gate.Args{Amends: []register.ADRNumber{2}}, []gate.Person{approver, approver2}},
	} {
		w := decidedWorld(t)
		if _, err := w.accept(gate.Request{Kind: gate.Approve, By: security, Ref: w.card(3).Ref, Args: c.args}); err != nil {
			t.Fatal(err)
		}
		wantCard(t, w.card(3), gate.CardOpen, tally, c.needs...) // before any pass
		w.pass()
		w.wantOpenPulls(0)
		w.act(c.needs[0], gate.Approve, 3, w.card(3).Choice)
		w.land()
	}
}

func TestAProposalThatIsItsOwnRecordCannotEndAnotherAreasDecisionAlone(t *testing.T) {
	decided := func() folderWorld {
		w := newFolderWorld(t, "proposed", withAreas)
		w.byHand(with(w.base(), w.dir+"/0002-tax.md", []byte("---\nstatus: proposed\napplies-to: billing\n---\n# Tax\n\nRound up.\n")))
		w.rule(billing, gate.Approve, "Tax", gate.Args{})
		w.land()
		return w
	}
	w := decided()
	w.byHand(with(w.base(), w.dir+"/0003-rival.md", []byte("---\nstatus: proposed\napplies-to: security\nsupersedes: ADR-0002\n---\n# Rival\n\nRound down.\n")))
	w.rule(security, gate.Approve, "Rival", gate.Args{})
	wantCard(t, w.titled("Rival"), gate.CardOpen, "billing waiting, security ✓", billing, billing2)

	for from, to := range map[string]string{"status: accepted": "status: rejected", "applies-to: billing\n": ""} {
		w = decided()
		pull := w.byHand(replaced(w.base(), w.dir+"/0002-tax.md", from, to))
		w.wantRefused(approver, gate.Confirm, w.asked(pull), gate.Args{}, "the approvers of billing")
		w.wantConfirmedBy(pull, billing)
	}
}

func TestAFailedLookUpNeitherLosesAnApprovalNorLendsOne(t *testing.T) {
	w := areaWorld(t, nil, "billing, security", "billing, security")
	w.act(billing, gate.Approve, 1, gate.Args{})
	w.act(security, gate.Approve, 1, gate.Args{})
	w.act(billing, gate.Approve, 2, gate.Args{})
	w.policy.Areas[1].Approvers, w.policy.Areas[1].Unsure = nil, true
	w.pass()
	wantCard(t, w.card(2), gate.CardOpen, "billing ✓, security waiting")
	w.wantRefused(security, gate.Approve, w.card(2).Ref, gate.Args{}, "could not be looked up")
	w.land()
	wantCard(t, w.card(1), gate.CardPromoted, "Promoted")
}

func TestAnApproverWhoMovesToAnotherAreaNoLongerCounts(t *testing.T) {
	w := areaWorld(t, nil, "billing")
	w.act(billing, gate.Park, 1, because)
	w.policy.Areas[0].Approvers, w.policy.Areas[1].Approvers = []gate.UserID{billing2.ID}, []gate.UserID{billing.ID}
	w.pass()
	w.wantSaid("no longer an approver of its areas")
	w.wantOpenPulls(0)
}

func TestACardWarnsOfAnAreaThatCannotReachItsQuorum(t *testing.T) {
	for name, c := range map[string]struct {
		tune func(*gate.Policy)
		want string
	}{
		"enough":        {func(p *gate.Policy) { p.Areas[0].Quorum = 2 }, ""},
		"a small group": {func(p *gate.Policy) { p.Areas[0].Quorum = 3 }, "The quorum of billing is 3, and 2 can approve"},
		"no such group": {func(p *gate.Policy) { p.Areas[0].Approvers = nil }, "The quorum of billing is 1, and 0 can approve"},
		"Slack is down": {func(p *gate.Policy) { p.Areas[0].Approvers, p.Areas[0].Unsure = nil, true }, ""},
	} {
		says := fmt.Sprint(areaWorld(t, c.tune, "billing").card(1).Status)
		if !strings.Contains(says, c.want) || c.want == "" && strings.Contains(says, "The quorum") {
			t.Errorf("%s: the card says %s", name, says)
		}
	}
}
