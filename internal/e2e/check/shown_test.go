package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func TestRequestChangesReachesTheAuthorAndBlocksConfirm(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("agent", promotion(3, 2))
	card := s.asking("Follow rule 3.")
	s.Click(rig.Approver, card, "request_changes")
	s.Submit(rig.Approver, rig.Values{"reason": "Name the limit."})
	s.Reply(card, "Name the limit.")
	s.comment(pull, "approver", "Name the limit.")

	s.Click(rig.Approver2, s.asking("Name the limit."), "confirm")
	s.Told(rig.Approver2, "Resolve it first")

	s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Follow rule 3, up to 10 MB.")
	s.Click(rig.Approver, s.asking("up to 10 MB"), "resolve")
	s.CardWhere("without the objection", func(c rig.Card) bool { return c.TS == card.TS && !c.Offers("resolve") })
	s.confirm(pull, "up to 10 MB")
	s.merge(pull, fakegithub.Squash)
	s.Card("RFC-0003", "promoted")
}

func TestRequestChangesWorksOnAnADRWithNoRFC(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	files := s.files("")
	files[rig.ADRFile] = withLoneADR(files[rig.ADRFile], 2)
	pull := s.offer("agent", files)
	s.Click(rig.Approver, s.asking("ADR-0002"), "request_changes")
	s.Submit(rig.Approver, rig.Values{"reason": "Say why."})
	s.comment(pull, "Say why.")
	s.Click(rig.Approver, s.asking("Say why."), "resolve")
	s.CardWhere("without the objection", func(c rig.Card) bool { return c.Offers("confirm") && !c.Offers("resolve") })
	s.confirm(pull)
}

func TestImprovingTheADROnTheBotsBranchTakesOneMessageAndOneClick(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.approve("RFC-0003")
	card := s.Card("RFC-0003", "waiting")
	s.Settle()
	before := len(s.Thread(card))

	s.Edit(pull.Branch, rig.ADRFile, "Rule 3 applies", "Rule 3 sometimes applies")
	s.Status(pull.Number, "failure", "Confirm")
	s.Reply(card, "sometimes")
	s.Settle()
	said := s.Thread(card)[before:]
	if len(said) != 1 || !slices.Contains(rig.Actions(said[0].Blocks), "confirm") {
		t.Fatalf("want one message with Confirm, got %d:\n%s", len(said), s.said())
	}
	s.Lacks(rig.Words(said[0]), "lapsed")

	s.Click(rig.Approver, rig.Card{Message: said[0]}, "confirm")
	s.Status(pull.Number, "success", "Confirmed by approver")
	s.Merge(pull.Number)
	s.Card("RFC-0003", "promoted")
	s.Contains(s.File(rig.ADRFile), "Rule 3 sometimes applies")
	s.rests(1)
}

func TestConfirmShowsTheRulingsLineAndWhatItPointsAt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		from, to string
		shown    []string
	}{
		"another approver": {"maintainer)", "approver2): option (b)", []string{"approver2", "option (b)", "ADR-0002: Decision on 3", "⚠️"}},
		"a missing ADR":    {"Promoted → ADR-0002", "Promoted → ADR-0002, ADR-0009", []string{"⚠️", "ADR-0009"}},
		"another's ADR":    {"Promoted → ADR-0002", "Promoted → ADR-0002, ADR-0001", []string{"ADR-0001: Decision on 1", "⚠️", "which records RFC-0001"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{})
			s.offer("agent", replaced(t, edited(t, s.files(""), promotion(3, 2)), rig.RFCFile, c.from, c.to))
			s.asking(c.shown...)
		})
	}
}

func TestALongADRIsConfirmedDecisionFirstAndThenByItsDiff(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	long := "**Context.** " + strings.Repeat("A sentence of some length. ", 800) + "It ends on Monday.\n\n**Decision.**"
	files := edited(t, s.files(""), promotion(3, 2))
	pull := s.offer("agent", replaced(t, files, rig.ADRFile, "**Decision.** Follow rule 3.", long+" Follow rule 3."))
	s.confirm(pull, "Follow rule 3.", "Cut short")

	s.Edit("agent", rig.ADRFile, "on Monday", "on Friday")
	s.confirm(pull, "Follow rule 3.", "Changed since the last ruling", "Monday. Friday.")
}
