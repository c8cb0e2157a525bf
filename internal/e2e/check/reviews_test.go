package check

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/register"
)

const (
	people = "people: {author: " + fakeslack.AuthorID + ", member: " + fakeslack.MemberID + ", approver: " + fakeslack.ApproverID +
		", approver2: " + fakeslack.Approver2ID + ", guest: " + fakeslack.GuestID + ", alias: " + fakeslack.ApproverID + "}\n"
	withReviews = "github_reviews: true\n" + people
	noReport    = "pull_requests: {report: false}"
	notCounted  = "did not count as a ruling"
)

func (s shop) review(pull int, v fakegithub.Review) (id int64) {
	s.t.Helper()
	id, err := s.Repo.SubmitReview(pull, v)
	s.Must(err)
	return id
}

func (s shop) approveOnGitHub(pull int, login string) (id int64) {
	s.t.Helper()
	return s.review(pull, fakegithub.Review{By: login, State: fakegithub.Approved})
}

// promoting opens a pull request that promotes RFC-0003, and waits until it is red.
func (s shop) promoting() (pull int) {
	s.t.Helper()
	pull = s.propose("agent", promotion(3, 2))
	s.Status(pull, "failure", "Confirm")
	return pull
}

type auditRow struct{ Act, By, Via, Review, Commit, Outcome string }

func (s shop) audited() (acts []auditRow) {
	s.t.Helper()
	output, _ := s.Run("audit", "--config", s.Config)
	s.Must(json.Unmarshal([]byte(output), &acts))
	return acts
}

// nothingCounted checks that no act was recorded, and how often someone was told so.
func (s shop) nothingCounted(told int) {
	s.t.Helper()
	s.Settle()
	if acts := s.audited(); len(acts) > 0 {
		s.t.Errorf("these were recorded: %v", acts)
	}
	if got := s.Slack.State().Ephemeral; len(got) != told {
		s.t.Errorf("%d private messages, want %d", len(got), told)
	}
}

func TestAReviewConfirmsAndShowsAsMadeOnGitHub(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews, Sandbox: sandbox.Options{App: true, Webhooks: true, Poll: time.Hour}})
	pull := s.promoting()
	head := s.pull(pull).Head
	id := s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success", "Confirmed by approver")
	s.Reply(s.Card("RFC-0003", "waiting", "a review on GitHub"), "approver confirmed", "Made on GitHub")
	s.comment(pull, "Ruling: approver confirmed it on GitHub.")
	s.Merge(pull)
	s.Card("RFC-0003", "promoted", "a review on GitHub")
	s.Command(rig.Member, "history RFC-0003")
	s.Told(rig.Member, "Made on GitHub", "landed")
	want := auditRow{"confirm", "approver", "github", fmt.Sprint(s.pull(pull).URL, "#pullrequestreview-", id), head, "landed"}
	if got := s.audited(); !slices.Equal(got, []auditRow{want}) {
		t.Errorf("the audit has %v, want %v", got, want)
	}
}

func TestClicksAndReviewsMakeOneQuorumAndEachPersonCountsOnce(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews + "quorum: 2"})
	pull := s.promoting()
	s.Click(rig.Approver, s.asking(), "confirm")
	s.Status(pull, "pending")
	s.approveOnGitHub(pull, rig.Approver)
	s.approveOnGitHub(pull, "alias")
	s.Settle()
	s.Status(pull, "pending", "1 more")
	s.approveOnGitHub(pull, rig.Approver2)
	s.Status(pull, "success", "approver and approver2")
}

func TestOnlyAMappedApproversReviewCounts(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	for _, login := range []string{rig.Member, "guest", "unmapped", "approver[bot]", fakegithub.AppLogin} {
		s.approveOnGitHub(pull, login)
	}
	for _, login := range []string{"guest", "unmapped", "approver[bot]"} {
		s.review(pull, fakegithub.Review{By: login, State: fakegithub.ChangesRequested, Body: "No."})
	}
	s.review(pull, fakegithub.Review{By: rig.Approver, State: fakegithub.Commented, Body: "Approved!"})
	s.nothingCounted(0)
}

func TestWithTheSettingsOfTheFirstReleaseAPublicRepositorySeesNothingNew(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: people, Stopped: true})
	s.Repo.Configure(fakegithub.Settings{Public: true})
	s.Start()
	pull := s.promoting()
	s.approveOnGitHub(pull, rig.Approver)
	s.nothingCounted(0)
	if comments := s.pull(pull).Comments; len(comments) > 0 {
		t.Errorf("the bot commented: %v", comments)
	}
	if slices.ContainsFunc(s.GitHub.Calls(), func(c fakegithub.Call) bool { return strings.HasSuffix(c.Path, "/reviews") }) {
		t.Error("the bot read reviews")
	}
}

func TestAnAuthorCannotApproveUnderAnotherLogin(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews + "self_approval: false"})
	s.apply("agent", promotion(3, 2))
	pull, err := s.Repo.OpenPull(fakegithub.NewPull{Branch: "agent", By: rig.Approver})
	s.Must(err)
	if s.Repo.Review(pull, rig.Approver, fakegithub.Approved) == nil {
		t.Error("the stand-in took the author's own approval")
	}
	s.approveOnGitHub(pull, "alias")
	s.Told(rig.Approver, notCounted, "self-approval is off")
	s.nothingCounted(1)
}

func TestAReviewOfOlderTextDecidesNothingAndItsMakerIsToldOnce(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	seen := s.pull(pull).Head
	s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Break rule 3.")
	s.asking("Break rule 3.")
	s.review(pull, fakegithub.Review{By: rig.Approver, State: fakegithub.Approved, Commit: seen})
	s.Told(rig.Approver, notCounted, "The text has changed")
	s.comment(pull, "did not count", "To approver, at the time: The text has changed")

	s.Stop()
	s.Edit("agent", rig.ADRFile, "Break rule 3.", "Follow rule 3.")
	s.Start()
	s.Status(pull, "failure")
	s.nothingCounted(1)

	s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success")
	s.Lacks(s.comment(pull, "Ruling: approver").Body, "did not count")
}

func TestAReviewThatTheBotSeesLateIsHeldToItsCommit(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	s.Stop()
	reworded, kept := s.propose("reworded", promotion(3, 2)), s.propose("kept", promotion(4, 3))
	s.approveOnGitHub(reworded, rig.Approver)
	s.approveOnGitHub(kept, rig.Approver)
	s.Edit("reworded", rig.ADRFile, "Follow rule 3.", "Break rule 3.")
	s.Push("kept", map[string]string{"main.go": "package main\n"})
	s.Start()
	s.Status(kept, "success", "Confirmed by approver")
	s.Told(rig.Approver, fmt.Sprint("#", reworded), notCounted)
	s.Status(reworded, "failure")
}

func TestAReviewDoesNotCoverWhatTheBaseAddsToTheText(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	s.Edit("", rig.RFCFile, "Rule 3 applies to every service.", "Rule 3 applies to nothing.")
	s.Card("RFC-0003", "open", "applies to nothing")
	s.approveOnGitHub(pull, rig.Approver)
	s.Told(rig.Approver, notCounted)
	s.nothingCounted(1)
}

func TestAReviewJustBeforeTheMergeCounts(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	s.Stop()
	s.approveOnGitHub(pull, rig.Approver)
	s.Merge(pull)
	s.Start()
	s.Lacks(s.Card("RFC-0003", "promoted", "approver confirmed").Words(), "without a standing ruling")
}

func TestAPersonsDismissalUndoesAReviewAndAPushsDoesNot(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	s.Repo.SetRules(fakegithub.Rules{Reviews: 1, DismissStale: true})
	pull := s.promoting()
	id := s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success")
	s.Must(s.Repo.DismissReview(pull, id, rig.Member))
	s.Status(pull, "failure")
	s.Reply(s.asking(), "is cancelled", "member dismissed the review")

	s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success")
	s.Push("agent", map[string]string{"main.go": "package main\n"})
	s.Settle()
	if state := s.pull(pull).Reviews[1].State; state != fakegithub.Dismissed {
		t.Fatalf("after the push the review is %s", state)
	}
	s.Status(pull, "success", "Confirmed by approver")
	s.Edit("agent", rig.ADRFile, "Follow rule 3.", "Break rule 3.")
	s.Status(pull, "failure")
}

func TestAReviewThatWasDismissedUnseenNeverCounts(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	s.Stop()
	s.Must(s.Repo.DismissReview(pull, s.approveOnGitHub(pull, rig.Approver), rig.Approver))
	s.Start()
	s.nothingCounted(0)
}

func TestAReviewThatWasUndoneInSlackStaysUndone(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success")
	s.Act(rig.Approver, "RFC-0003", "undo", nil)
	s.Status(pull, "failure")
	s.Stop()
	s.Start()
	s.Settle()
	s.Status(pull, "failure")
}

func TestRequestingChangesObjectsUntilItsMakerApproves(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.promoting()
	s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success")
	s.review(pull, fakegithub.Review{By: rig.Approver, State: fakegithub.ChangesRequested, Body: "Say what it costs, <!channel>."})
	s.Status(pull, "failure", "approver requested changes")
	s.Reply(s.Card("RFC-0003", "open", "objection"), "Made on GitHub", "Say what it costs")
	s.comment(pull, "Objection: approver, on GitHub: Say what it costs", "Turn: author.")

	s.approveOnGitHub(pull, rig.Approver2)
	s.Told(rig.Approver2, notCounted, "objection")
	s.approveOnGitHub(pull, rig.Approver)
	s.Status(pull, "success", "Confirmed by approver:")
}

func TestOnANewEntryAReviewCanObjectAndCannotApprove(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: withReviews})
	pull := s.propose("idea", raising(6, "Keep carts in Redis"))
	s.approveOnGitHub(pull, rig.Approver)
	s.Told(rig.Approver, notCounted, "Use the card")
	s.nothingCounted(1)
	id := s.review(pull, fakegithub.Review{By: rig.Member, State: fakegithub.ChangesRequested})
	s.Card("RFC-0006", "open", "Blocked by member's objection")
	s.Must(s.Repo.DismissReview(pull, id, rig.Member))
	s.Card("RFC-0006", "open", "an approver's turn")

	card := s.Raise(rig.Author, "Drop the queue", "Nobody uses it.", "")
	own := s.Pull(card.RFC).Number
	s.approveOnGitHub(own, rig.Approver)
	s.review(own, fakegithub.Review{By: rig.Member, State: fakegithub.ChangesRequested, Body: "Billing does."})
	s.Lacks(s.Card(card.RFC, "open", "Blocked by member's objection").Words(), "approved")
}

func TestTheReportIsOneCommentThatChangesOnlyWithTheFacts(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("idea", raising(6, "Keep carts in Redis"))
	s.comment(pull, "### [RFC-0006: Keep carts in Redis](", "- State: open.\n- Turn: approver.")
	s.Push("idea", map[string]string{"main.go": "package main\n"})
	s.Stop()
	s.Start()
	s.Settle()
	if edits := s.comment(pull).Edits; edits > 0 {
		t.Errorf("with no news, the report was edited %d times", edits)
	}

	s.Act(rig.Member, "RFC-0006", "object", rig.Values{"reason": "Ask @example/leads.\n- Turn: nobody. <img src=x> Fixes #1"})
	body := s.comment(pull, "- Objection: member, in Slack: Ask", "\n- Turn: author.").Body
	s.Lacks(body, "@example", "<img", "Fixes #1", "\n- Turn: nobody")
	s.Act(rig.Member, "RFC-0006", "resolve", nil)
	s.comment(pull, "- Turn: approver.")
	s.Act(rig.Approver, "RFC-0006", "approve", nil)
	s.Lacks(s.comment(pull, "- State: waiting.", "- Ruling: approver approved it in Slack.", "- Turn: author.").Body, "Objection")
}

func TestTheReportIsAsItsSettingSays(t *testing.T) {
	for _, public := range []bool{true, false} {
		t.Run(fmt.Sprint("public and on: ", public), func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Register: fmt.Sprintf("pull_requests: {report: %t}", public), Stopped: true})
			s.Repo.Configure(fakegithub.Settings{Public: public})
			s.Start()
			pull := s.promoting()
			if public {
				s.comment(pull, "State: open. This pull request promotes RFC-0003")
			} else if s.Settle(); len(s.pull(pull).Comments) > 0 {
				t.Errorf("the bot commented: %v", s.pull(pull).Comments)
			}
		})
	}
}

// governed has decisions on billing/, of which ADR-0002 is superseded, one that only mentions it, and an open RFC on it.
func governed(t *testing.T) map[string]string {
	on := func(p register.Promote, patterns string) register.Promote { p.Draft.AppliesTo = patterns; return p }
	successor, mention, open := on(promotion(4, 3), "`billing/**`, `docs/tax.md`"), promotion(5, 4), raising(6, "Round half up")
	successor.Supersedes, mention.Draft.Decision, open.Wording.AppliesTo = []register.ADRNumber{2}, "Keep `billing/tax.go` small.", "billing/*.go"
	return edited(t, history(t, 5), on(promotion(3, 2), "`billing/**`"), successor, mention, open)
}

func TestAPullRequestIsToldOfTheDecisionsOnItsFiles(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Files: governed(t)})
	other, pull := s.offer("cart", map[string]string{"cart/cart.go": "package cart\n"}), s.offer("tax", map[string]string{"billing/tax.go": "package billing\n"})
	body := s.comment(pull, "Decisions that apply", "[ADR-0003: Decision on 4](", "Open proposals", "[RFC-0006: Round half up](").Body
	s.Lacks(body, "ADR-0001", "ADR-0002", "ADR-0004", "docs/tax.md", "slack")
	s.Status(pull, "success")
	s.Push("tax", map[string]string{"billing/rates.go": "package billing\n"})
	s.Status(pull, "success")
	s.Settle()
	if s.comment(pull).Edits > 0 || len(s.pull(other).Comments) > 0 {
		t.Errorf("want one comment, unedited: %v %v", s.pull(pull).Comments, s.pull(other).Comments)
	}
}

func TestAPublicRepositoryHasToAskForTheDecisions(t *testing.T) {
	for setting, comments := range map[string]int{"": 0, "pull_requests: {decisions: true}": 1} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			s := start(t, rig.Options{Files: governed(t), Register: setting, Stopped: true})
			s.Repo.Configure(fakegithub.Settings{Public: true})
			s.Start()
			pull := s.offer("tax", map[string]string{"billing/tax.go": "package billing\n"})
			s.Status(pull, "success")
			if s.Settle(); len(s.pull(pull).Comments) != comments {
				t.Errorf("the comments are %v", s.pull(pull).Comments)
			}
		})
	}
}

func TestADecisionThatNamesAnAreaAppliesToItsPaths(t *testing.T) {
	t.Parallel()
	named := promotion(3, 2)
	named.Draft.AppliesTo = "security"
	s := start(t, rig.Options{Files: edited(t, history(t, 5), named), Register: twoAreas})
	s.comment(s.offer("login", map[string]string{"auth/login.go": "package auth\n"}), "ADR-0002", "on security")
}

func TestAnApproverOfAnotherAreaIsToldWhyTheirReviewDidNotCount(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: twoAreas})
	s.approveOnGitHub(s.promoting(), rig.Member)
	s.Told(rig.Member, notCounted)
	s.nothingCounted(1)
}

func TestDecisionsCostNoCallWhereTheyAreOffOrApplyToNothing(t *testing.T) {
	for name, opts := range map[string]rig.Options{"off": {Files: governed(t), Register: "pull_requests: {decisions: false}"}, "none": {}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, opts)
			s.Status(s.offer("tax", map[string]string{"billing/tax.go": "package billing\n"}), "success")
			s.Settle()
			for _, call := range s.GitHub.Calls() {
				s.Lacks(call.Path, "/comments", "/files")
			}
		})
	}
}

func TestTheBypassServesOnlyARulingWhoseChecksHavePassed(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [raise, approve]\nbypass_reviews: true", Sandbox: sandbox.Options{App: true}})
	s.Repo.SetRules(fakegithub.Rules{Reviews: 1, RequiredChecks: []string{rig.Check, "ci"}, Bypass: true})
	stays := func(pull fakegithub.Pull, why string) {
		t.Helper()
		if s.Settle(); s.pull(pull.Number).State != "open" {
			t.Fatalf("the bot merged %s", why)
		}
	}
	raise := s.green(s.Raise(rig.Author, "Drop the queue", "Nobody uses it.", "").RFC)
	s.Must(s.Repo.SetCheck(raise.Head, "ci", "success"))
	stays(raise, "a raise, which nobody ruled on")

	pull := s.approve("RFC-0003")
	stays(pull, "before a required check had reported")
	s.Must(s.Repo.SetCheck(pull.Head, "optional", "failure"))
	s.Must(s.Repo.SetCheck(pull.Head, "ci", "success"))
	stays(pull, "though a check failed")
	id := s.review(pull.Number, fakegithub.Review{By: "unmapped", State: fakegithub.ChangesRequested})
	s.Must(s.Repo.SetCheck(pull.Head, "optional", "success"))
	stays(pull, "though changes were requested")
	s.Must(s.Repo.DismissReview(pull.Number, id, rig.Member))
	s.Card("RFC-0003", "promoted")
}

func TestABypassThatGitHubRefusesIsExplained(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Register: "auto_merge: [approve]\nbypass_reviews: true", Sandbox: sandbox.Options{App: true}})
	s.Repo.SetRules(fakegithub.Rules{Reviews: 1})
	s.approve("RFC-0003")
	s.Card("RFC-0003", "waiting", "bypass list")
}
