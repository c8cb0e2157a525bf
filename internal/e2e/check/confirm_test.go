package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/register"
)

func TestOneClickConfirmsAPromotionByHand(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: noReport})
	s.Repo.SetRules(fakegithub.Rules{RequiredChecks: required})
	pull := s.propose("agent", promotion(3, 2))
	card := s.asking("promotes RFC-0003 to ADR-0002", "Decision on 3", "Follow rule 3.")
	s.Eventually("the status to link to the card", func() bool {
		return strings.Contains(s.Status(pull, "failure", "Confirm").TargetURL, strings.ReplaceAll(card.TS, ".", ""))
	})
	if _, err := s.Repo.MergeByRules(pull, fakegithub.Squash); err == nil {
		t.Fatal("it merged without a ruling")
	}
	s.confirm(pull)
	s.Card("RFC-0003", "waiting", "approver confirmed")

	s.Push("agent", map[string]string{"main.go": "package main\n"})
	s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Follow\nrule 3.")
	s.Status(pull, "success", "Confirmed by approver")

	s.Edit("agent", rig.ADRFile, "rule 3.", "rule 3 on Mondays.")
	s.Status(pull, "failure", "Confirm")
	s.Reply(card, "lapsed", "Mondays")
	s.Edit("agent", rig.ADRFile, " on Mondays", "")
	s.Status(pull, "failure", "Confirm")
	s.CardWhere("that shows the first text", func(c rig.Card) bool { return c.TS == card.TS && !strings.Contains(c.Words(), "Mondays") })

	s.confirm(pull)
	s.merge(pull, fakegithub.Squash)
	if s.Card("RFC-0003", "promoted", "ADR-0002", "approver confirmed").Offers("confirm") {
		t.Error("the card still asks")
	}
	s.rests(1)
	if comments := s.pull(pull).Comments; len(comments) > 0 {
		t.Errorf("a status would have done: %v", comments)
	}
}

func TestEveryShapeOfDecisionTakesOneClick(t *testing.T) {
	t.Parallel()
	base := history(t, 5)
	superseding := promotion(3, 2)
	superseding.Supersedes = []register.ADRNumber{1}
	merged := edited(t, base, promotion(3, 2))
	merged[rig.RFCFile] = strings.ReplaceAll(edited(t, merged, promotion(4, 3))[rig.RFCFile], "ADR-0003", "ADR-0002")
	split := replaced(t, edited(t, base, promotion(3, 2)), rig.RFCFile, "ADR-0002", "ADR-0002, ADR-0003")
	split[rig.ADRFile] = withLoneADR(split[rig.ADRFile], 3)

	for name, c := range map[string]struct {
		files map[string]string
		shows []string
		ends  map[string]string // each card's state, by its RFC
	}{
		"a withdrawal": {edited(t, base, register.Withdraw{Number: 3, Stamp: earlier, Reason: "Too costly."}),
			[]string{"withdraws RFC-0003", "Too costly."}, map[string]string{"RFC-0003": "withdrawn"}},
		"a parking": {edited(t, base, register.Park{Number: 3, Stamp: earlier, Reason: "After the launch."}),
			[]string{"parks RFC-0003", "After the launch."}, map[string]string{"RFC-0003": "parked"}},
		"two RFCs in one ADR": {merged,
			[]string{"promotes RFC-0003 and RFC-0004 to ADR-0002"}, map[string]string{"RFC-0003": "promoted", "RFC-0004": "promoted"}},
		"one RFC in two ADRs": {split,
			[]string{"to ADR-0002 and ADR-0003", "Follow rule 3.", "runs on UTC"}, map[string]string{"RFC-0003": "promoted"}},
		"an ADR with no RFC": {map[string]string{rig.ADRFile: withLoneADR(base[rig.ADRFile], 2)},
			[]string{"adds ADR-0002", "runs on UTC"}, map[string]string{"": "promoted"}},
		"a reworded ADR": {replaced(t, base, rig.ADRFile, "Follow rule 1.", "Follow rule 1 strictly."),
			[]string{"rewords ADR-0001", "strictly"}, map[string]string{"RFC-0001": "promoted"}},
		"a superseding ADR": {edited(t, base, superseding),
			[]string{"promotes RFC-0003", "ADR-0001 superseded"}, map[string]string{"RFC-0003": "promoted"}},
		"a raise with its promotion": {edited(t, base, raising(6, "Cache prices"), promotion(6, 2)),
			[]string{"promotes RFC-0006", "Cache prices"}, map[string]string{"RFC-0006": "promoted"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Files: base})
			pull := s.offer("agent", c.files)
			s.Status(pull, "failure", "Confirm")
			s.confirm(pull, c.shows...)
			s.merge(pull, fakegithub.Squash)
			for id, state := range c.ends {
				if s.Card(id, state, "approver confirmed it").Offers("confirm") {
					t.Errorf("the card of %q still asks", id)
				}
			}
			s.Lacks(s.said(), "by hand", "without a standing ruling")
		})
	}
}

func TestEachDecisionInAPullRequestNeedsItsOwnClick(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: noReport})
	pull := s.propose("agent", promotion(3, 2), register.Withdraw{Number: 4, Stamp: earlier, Reason: "Too costly."})
	s.comment(pull, "promotes RFC-0003", "withdraws RFC-0004", "Open the card")
	s.Click(rig.Approver, s.asking("promotes RFC-0003"), "confirm")
	s.Status(pull, "failure", "It withdraws RFC-0004")
	s.Settle()
	s.Lacks(s.comment(pull, "withdraws RFC-0004").Body, "promotes")
	s.confirm(pull, "withdraws RFC-0004")
	s.comment(pull, "no findings")
}

func TestConfirmObeysTheQuorumAndSelfApproval(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "quorum: 2\nself_approval: false\npeople: {lead: " + fakeslack.ApproverID + "}"})
	s.apply("leads", promotion(4, 3))
	_, err := s.Repo.OpenPull(fakegithub.NewPull{Branch: "leads", By: "lead"})
	s.Must(err)
	s.Click(rig.Approver, s.asking("promotes RFC-0004"), "confirm")
	s.Told(rig.Approver, "self-approval")

	pull := s.propose("agent", promotion(3, 2))
	s.Click(rig.Approver, s.asking("promotes RFC-0003"), "confirm")
	s.Status(pull, "pending", "1 more approver")
	s.Click(rig.Approver2, s.asking("promotes RFC-0003", "1 more"), "confirm")
	s.Status(pull, "success", "approver and approver2")
}

func TestAConfirmationFallsToAnObjectionAnUndoOrAChangeOnTheBase(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Files: replaced(t, history(t, 5), rig.RFCFile, "Rule 3 applies to every service.", "First.\n\nRule 3 applies.\n\nLast.")})
	pull := s.propose("agent", promotion(3, 2))
	s.confirm(pull)
	s.Act(rig.Member, "RFC-0003", "object", rig.Values{"reason": "It breaks checkout."})
	s.Status(pull, "pending", "objection")
	s.Act(rig.Member, "RFC-0003", "resolve", nil)
	s.Status(pull, "success")

	s.Card("RFC-0003", "waiting")
	s.Act(rig.Approver, "RFC-0003", "undo", nil)
	s.Status(pull, "failure", "Confirm")

	card := s.confirm(pull)
	s.Edit("", rig.RFCFile, "Rule 3 applies", "Rule 3 never applies")
	s.Status(pull, "failure", "Confirm")
	s.Reply(card, "lapsed")
}

func TestAMergeWithoutTheRulingCanStillBeConfirmed(t *testing.T) {
	t.Parallel()
	base := history(t, 5)
	for name, c := range map[string]struct {
		files map[string]string
		id    string
	}{
		"a promotion":        {edited(t, base, promotion(3, 2)), "RFC-0003"},
		"a reworded ADR":     {replaced(t, base, rig.ADRFile, "Follow rule 1.", "Follow rule 1 strictly."), "RFC-0001"},
		"an ADR with no RFC": {map[string]string{rig.ADRFile: withLoneADR(base[rig.ADRFile], 2)}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Files: base})
			pull := s.offer("agent", c.files)
			s.asking(fmt.Sprint("#", pull))
			s.Merge(pull)
			s.Card(c.id, "promoted", "merged without a standing ruling")
			s.Click(rig.Approver, s.asking("Recorded by hand"), "confirm")
			if s.Card(c.id, "promoted", "approver confirmed it").Offers("confirm") {
				t.Error("the card still asks")
			}
		})
	}
}

func TestAChangeSlippedInAfterConfirmAndMergedIsReported(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("agent", promotion(3, 2))
	s.confirm(pull)
	s.unseen(func() {
		s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Break rule 3.")
		s.Merge(pull)
	})
	s.Card("RFC-0003", "promoted", "merged without a standing ruling", "Break rule 3.")
}

func TestAConfirmedPullRequestReplacesAnEarlierOne(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	promote := s.propose("promote", promotion(3, 2))
	s.confirm(promote)
	withdraw := s.propose("withdraw", register.Withdraw{Number: 3, Stamp: earlier, Reason: "Too costly."})
	s.confirm(withdraw)
	s.Status(promote, "failure", "Confirm")
}
