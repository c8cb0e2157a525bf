package check

import (
	"maps"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

const newProposal = "text/0000-carts.md"

// proposalText has this status, or none if that is empty.
func proposalText(status, title, summary string) string {
	text := "# " + title + "\n\n## Summary\n\n" + summary + "\n"
	if status != "" {
		return "---\nstatus: " + status + "\n---\n" + text
	}
	return text
}

// inFolder runs the bot on a folder whose open proposals have this status, and opens a
// pull request that adds one, with any other files.
func inFolder(t *testing.T, settings, status string, others map[string]string) (s shop, pull int) {
	t.Helper()
	first := proposalText(strings.Replace(status, "proposed", "accepted", 1), "First", "It is decided.")
	s = shop{rig.New(t, rig.Options{Files: map[string]string{"text/0001-first.md": first}, Register: withReviews + "proposals: text\n" + settings}), t}
	files := map[string]string{newProposal: proposalText(status, "Keep carts in Redis", "A deploy empties them.")}
	maps.Copy(files, others)
	pull = s.offer("carts", files)
	s.comment(pull, "Keep carts in Redis", "Turn: approver.")
	return s, pull
}

// recorded waits until the bot's commit has numbered the proposal, and returns its text.
func (s shop) recorded(pull int) string {
	s.t.Helper()
	s.Eventually("the ruling on the author's branch", func() bool { return s.FileAt("carts", "text/0002-carts.md") != "" })
	s.Status(pull, "success", "approved")
	return s.FileAt("carts", "text/0002-carts.md")
}

func TestOneReviewAndOneMergeFinishAProposalFile(t *testing.T) {
	for _, status := range []string{"", "proposed"} {
		t.Run("status "+status, func(t *testing.T) {
			t.Parallel()
			s, pull := inFolder(t, "", status, map[string]string{"text/carts/flow.png": "\x89PNG"})
			s.Repo.SetRules(fakegithub.Rules{Reviews: 1, DismissStale: true, RequiredChecks: []string{rig.Check}})
			s.review(pull, fakegithub.Review{By: rig.Approver, State: fakegithub.Approved, Body: "LGTM"})
			text := s.recorded(pull)
			s.Contains(text, "Approved (", "approver)")
			s.Lacks(text, "LGTM")
			log, err := s.Repo.Log("carts")
			s.Must(err)
			s.Contains(log[0].Message, "approved", "on GitHub", "by a review on GitHub, "+s.pull(pull).URL)

			// The bot's commit has dismissed the review. The ruling stands, and GitHub wants another.
			s.Settle()
			head := s.pull(pull).Head
			if state := s.pull(pull).Reviews[0].State; state != fakegithub.Dismissed {
				t.Fatalf("after the bot's commit the review is %s", state)
			}
			s.approveOnGitHub(pull, rig.Approver)
			s.Settle()
			if s.pull(pull).Head != head || len(s.audited()) != 1 || len(s.Slack.State().Ephemeral) > 0 {
				t.Errorf("the second review was not taken for the same ruling: %v", s.audited())
			}
			s.merge(pull, fakegithub.Squash)
			s.CardWhere("that is promoted by a review", func(c rig.Card) bool {
				return c.State == "promoted" && strings.Contains(c.Words(), "a review on GitHub")
			})
		})
	}
}

func TestADismissalTakesTheRulingOffTheAuthorsBranch(t *testing.T) {
	t.Parallel()
	s, pull := inFolder(t, "quorum: 2", "", nil)
	id := s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "pending", "1 more")
	s.Click(rig.Approver2, s.CardWhere("with one approval", func(c rig.Card) bool { return strings.Contains(c.Words(), "1 of 2") }), "approve")
	s.recorded(pull)
	s.Must(s.Repo.DismissReview(pull, id, rig.Approver))
	s.Status(pull, "pending", "1 more")
	s.Lacks(s.FileAt("carts", newProposal)+s.FileAt("carts", "text/0002-carts.md"), "Approved")
}

func TestAProposalThatMergesRightAfterItsReviewIsStillApproved(t *testing.T) {
	t.Parallel()
	s, pull := inFolder(t, "", "proposed", nil)
	s.Stop()
	s.approveOnGitHub(pull, rig.Approver)
	s.Merge(pull)
	s.Start()
	s.Contains(s.green("Keep carts in Redis").Body, "approver approved", "on GitHub")
}

func TestAReviewApprovesNoProposalFileThatIsInDoubt(t *testing.T) {
	options := proposalText("proposed", "Keep carts in Redis", "Pick one.\n\n## Options\n\n- (a) Redis.\n- (b) A table.")
	for name, c := range map[string]struct {
		files map[string]string
		why   string
	}{
		"with code":    {map[string]string{"main.go": "package main\n"}, "with nothing beside it"},
		"with another": {map[string]string{"text/0000-queue.md": proposalText("proposed", "Drop the queue", "Nobody uses it.")}, "with nothing beside it"},
		"with options": {map[string]string{newProposal: options}, "cannot choose among the options"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, pull := inFolder(t, "", "proposed", c.files)
			s.approveOnGitHub(pull, rig.Approver)
			s.Told(rig.Approver, notCounted, c.why)
			s.nothingCounted(1)
		})
	}
	t.Run("reworded since", func(t *testing.T) {
		t.Parallel()
		s, pull := inFolder(t, "", "proposed", nil)
		s.Stop()
		seen := s.pull(pull).Head
		s.Edit("carts", newProposal, "A deploy empties them.", "And log every card number.")
		s.Start()
		s.CardWhere("with the new text", func(c rig.Card) bool { return strings.Contains(c.Words(), "card number") })
		s.review(pull, fakegithub.Review{By: rig.Approver, State: fakegithub.Approved, Commit: seen})
		s.Told(rig.Approver, notCounted, "The text has changed")
		s.nothingCounted(1)
	})
}

func TestAPullRequestsOwnLayoutDoesNotChangeWhatItsReviewMeans(t *testing.T) {
	t.Parallel()
	layout := func(folder string) string { return "registers:\n  - proposals: " + folder + "\n" }
	files := map[string]string{register.LayoutFile: layout("text"), "text/0001-first.md": proposalText("", "First", "It is decided.")}
	s := shop{rig.New(t, rig.Options{Files: files, Register: withReviews}), t}
	pull := s.offer("carts", map[string]string{register.LayoutFile: layout("elsewhere"), newProposal: proposalText("", "Keep carts in Redis", "A deploy empties them.")})
	s.asking(register.LayoutFile)
	s.approveOnGitHub(pull, rig.Approver)
	s.comment(pull, "Ruling: approver confirmed")
	s.Status(pull, "failure", "It adds", "must rule on its card")
	if acts := s.audited(); len(acts) != 1 || acts[0].Act != "confirm" {
		t.Errorf("want only the layout confirmed, got %v", acts)
	}
}
