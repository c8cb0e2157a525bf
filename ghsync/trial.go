package ghsync

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

const (
	commitStep  diagnosis.Trial = "GitHub commit"
	branchStep  diagnosis.Trial = "GitHub branch"
	forceStep   diagnosis.Trial = "GitHub forced move"
	pullStep    diagnosis.Trial = "GitHub pull request"
	commentStep diagnosis.Trial = "GitHub comment"
	statusStep  diagnosis.Trial = "GitHub status"
	checksStep  diagnosis.Trial = "GitHub check runs"
	cleanUpStep diagnosis.Trial = "GitHub clean-up"

	// trialFile is no register's, and trialCheck is no register's status or comment,
	// so a running bot takes the trial for anyone's unrelated pull request.
	trialFile  = ".rfcgate-trial"
	trialCheck = "rfcgate-trial"
)

// trialAct has the form of a real act, so that rules on messages meet it as they would one.
var trialAct = gate.Description{
	Summary: "Raise RFC-0000: A trial by rfcgate doctor", Act: gate.Raise, Title: "A trial by rfcgate doctor",
	What:     []message.Line{{{Text: "Tries the bot's access to this repository. It closes by itself within minutes; do not merge it."}}},
	Trailers: sampleAct.Trailers,
}

// trial is one run of the writes that Trial returns.
type trial struct {
	*Repository
	branch       string
	branched     bool
	parent, head gate.SHA
	pull         gate.PullNumber
	// A write is read back every pause, for as long as patience.
	pause, patience time.Duration
}

// Trial returns the writes of rfcgate doctor --trial. They go through the code
// that the bot writes with, and never to the base.
func (r *Repository) Trial() diagnosis.Writes { return r.newTrial().writes() }

func (r *Repository) newTrial() *trial {
	own := newRepository(r.client, r.settings, trialCheck)
	own.log = slog.New(slog.DiscardHandler)
	return &trial{
		Repository: own, pause: time.Second, patience: 45 * time.Second,
		branch: r.settings.PullRequests.BranchPrefix + "rfc-0000-trial-" + strings.ToLower(rand.Text()[:6]),
	}
}

func (t *trial) writes() diagnosis.Writes {
	plan := fmt.Sprintf("In %s, it pushes a commit to a new branch %s and force-pushes another, then opens a draft pull request with a comment and a status. "+
		"It then deletes the comment and the branch, and closes the pull request, which GitHub keeps. Your CI may run on it. The base is not touched.",
		t.settings.Repo, t.branch)
	return diagnosis.Writes{Register: t.settings.Name, Plan: plan, Steps: func(run *diagnosis.Run) {
		if !run.Step(t.commit) {
			return
		}
		run.CleanUp(t.deleteBranch)
		if !run.Step(t.createBranch) {
			return
		}
		run.Step(t.forceBranch)
		run.CleanUp(t.closePull)
		if run.Step(t.openPull) {
			run.CleanUp(t.deleteComment)
			run.Step(t.comment)
		}
		if t.settings.Check {
			run.Step(t.status)
		}
		run.Step(t.checkRuns)
	}}
}

// repeat calls try until it is done, or the trial's patience ends.
func (t *trial) repeat(try func() (done bool)) bool {
	for end := time.Now().Add(t.patience); !try(); time.Sleep(t.pause) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}

// readBack waits until a write shows, and returns the finding to report: passed if
// it does. A 404 from shows is taken for lag.
func (t *trial) readBack(passed diagnosis.Finding, need api.Need, shows func() (bool, error)) diagnosis.Finding {
	var err error
	inTime := t.repeat(func() (shown bool) {
		shown, err = shows()
		return shown || err != nil && api.Status(err) != http.StatusNotFound
	})
	switch {
	case !inTime:
		return passed.Subject.Warn(fmt.Sprintf("GitHub took the write, but does not show it after %s.", t.patience),
			"The bot waits out such delays. Run the trial again; if this lasts, look for a cache or a replica on the way to GitHub.")
	case err != nil:
		return failed(passed.Subject, t.session.Explain(err, "show what was written", need))
	}
	return passed
}

func (t *trial) store(ctx context.Context, content string) (gate.SHA, error) {
	defer t.session.Release()
	return t.Commit(ctx, gate.Commit{Parent: t.parent, Files: []gate.File{{Path: trialFile, Content: []byte(content + " " + t.branch + "\n")}}}, trialAct)
}

func (t *trial) commit(ctx context.Context) diagnosis.Finding {
	err := t.identify(ctx)
	if err == nil {
		t.parent, err = t.baseHead(ctx)
	}
	if err == nil {
		t.head, err = t.store(ctx, "first")
	}
	if err != nil {
		return failed(commitStep, err)
	}
	var stored struct {
		Author, Committer struct{ Email string }
		Verification      struct{ Verified bool }
	}
	finding := t.readBack(commitStep.Pass(""), api.ReadContents, func() (bool, error) {
		_, err := t.session.Get(ctx, t.session.Path("/git/commits/"+string(t.head)), &stored)
		return err == nil, err
	})
	if finding.Grade != diagnosis.Passed {
		return finding
	}
	detail := fmt.Sprintf("Stored %.7s, by %s and committed by %s", t.head, stored.Author.Email, stored.Committer.Email)
	if stored.Verification.Verified {
		return commitStep.Pass(detail + ". GitHub signed it.")
	}
	if onBase, err := t.rulesFor(ctx, t.baseName()); err == nil && onBase.has("required_signatures") {
		fix := "Run the bot as a GitHub App."
		if t.session.IsApp() {
			fix = "On Enterprise Server, have a site administrator turn on web commit signing. Otherwise let those who merge the bot's pull requests bypass that rule."
		}
		return commitStep.Warn(detail+". GitHub did not sign it, and a rule on the base requires signed commits.", fix)
	}
	return commitStep.Pass(detail + ". GitHub did not sign it.")
}

// move sets the branch, and tries again after a refusal that may pass.
func (t *trial) move(ctx context.Context, from, to gate.SHA) (err error) {
	t.repeat(func() bool {
		err = t.SetBranch(ctx, t.branch, from, to)
		failure, is := errors.AsType[*reconcile.Failure](err)
		// Where reads lag, a refusal can come with an earlier head than from.
		return !errors.Is(err, reconcile.ErrMoved) && (!is || !failure.Narrow || failure.Fix != "" && from == "")
	})
	return err
}

func (t *trial) showsHead(ctx context.Context, passed diagnosis.Finding) diagnosis.Finding {
	return t.readBack(passed, api.ReadContents, func() (bool, error) {
		head, err := t.branchHead(ctx, t.branch)
		return head == t.head, err
	})
}

func (t *trial) createBranch(ctx context.Context) diagnosis.Finding {
	if err := t.move(ctx, "", t.head); err != nil {
		return failed(branchStep, err)
	}
	t.branched = true
	return t.showsHead(ctx, branchStep.Pass("Created "+t.branch+"."))
}

func (t *trial) forceBranch(ctx context.Context) diagnosis.Finding {
	second, err := t.store(ctx, "second")
	if err == nil {
		err = t.move(ctx, t.head, second)
	}
	switch {
	case errors.Is(err, reconcile.ErrNoForce):
		return forceStep.Warn("GitHub does not let the bot rewrite its branch, so each change will open a fresh pull request.",
			fmt.Sprintf("If a rule or branch protection covers %s*, exempt those branches.", t.settings.PullRequests.BranchPrefix))
	case err != nil:
		return failed(forceStep, err)
	}
	t.head = second
	return t.showsHead(ctx, forceStep.Pass(fmt.Sprintf("Moved the branch to %.7s.", second)))
}

// openPull asks for no reviews, which would notify people, and adds no labels.
func (t *trial) openPull(ctx context.Context) diagnosis.Finding {
	opened, err := t.createPull(ctx, t.branch, trialAct, true)
	kind := "a draft"
	if api.Status(err) == http.StatusUnprocessableEntity { // some plans have no drafts
		opened, err = t.createPull(ctx, t.branch, trialAct, false)
		kind = "an ordinary one, since a draft was refused"
	}
	if err != nil {
		return failed(pullStep, t.session.ExplainWrite(err, "open a pull request", api.WritePulls))
	}
	t.pull = opened.Number
	return t.readBack(pullStep.Pass(fmt.Sprintf("Opened %s%d as %s.", t.describe().PullURL, t.pull, kind)), api.ReadPulls, func() (bool, error) {
		number, err := t.findOpenPull(ctx, t.branch)
		return number == t.pull, err
	})
}

func (t *trial) comment(ctx context.Context) diagnosis.Finding {
	if err := t.SetComment(ctx, t.pull, trialAct.What); err != nil {
		return failed(commentStep, err)
	}
	return t.readBack(commentStep.Pass("Commented on it, and found the comment again."), api.ReadPulls, func() (bool, error) {
		own, err := t.listedComment(ctx, t.pull)
		return own.ID != 0, err
	})
}

func (t *trial) status(ctx context.Context) diagnosis.Finding {
	status := gate.Status{Verdict: gate.Success, Reason: "A trial by rfcgate doctor."}
	if err := t.SetStatus(ctx, t.head, status); err != nil {
		return failed(statusStep, err)
	}
	return t.readBack(statusStep.Pass("Posted "+trialCheck+" on the commit."), api.ReadStatuses, func() (bool, error) {
		listed, err := api.All[commitStatus](ctx, t.session, t.statusesURL(t.head))
		return slices.ContainsFunc(listed, func(s commitStatus) bool { return t.isOwn(s) && s.status() == status }), err
	})
}

func (t *trial) checkRuns(ctx context.Context) diagnosis.Finding {
	var runs optionalList[checkRun]
	const loss = "The bot cannot see check runs, so a card cannot say that CI fails."
	switch err := runs.read(ctx, t.session, t.checkRunsURL(t.head)); {
	case err != nil:
		return failed(checksStep, t.session.Explain(err, "list check runs", api.ReadChecks))
	case runs.denied && t.session.IsApp():
		return checksStep.Fail(loss, t.session.Grant(api.ReadChecks))
	case runs.denied:
		return checksStep.Warn(loss, "No fine-grained token can. Run the bot as a GitHub App.")
	}
	return checksStep.Pass("The commit's check runs can be read.")
}

func (t *trial) deleteComment(ctx context.Context) diagnosis.Finding {
	own, err := t.ownComment(ctx, t.pull)
	if err == nil && own.ID == 0 {
		return diagnosis.Finding{}
	}
	if err == nil {
		owner, name := t.session.Names()
		_, err = t.session.Issues.DeleteComment(ctx, owner, name, own.ID)
	}
	if err != nil {
		return cleanUpStep.Warn(causeOf(t.session.Explain(err, "delete the comment", api.WritePulls)), "Delete it from pull request "+t.pull.String()+", if you wish.")
	}
	return cleanUpStep.Pass("Deleted the comment.")
}

func (t *trial) closePull(ctx context.Context) diagnosis.Finding {
	if t.pull == 0 { // the answer may have been lost
		// Where it cannot be found, deleting its branch closes it.
		if t.pull, _ = t.findOpenPull(ctx, t.branch); t.pull == 0 {
			return diagnosis.Finding{}
		}
	}
	if err := t.ClosePull(ctx, t.pull); err != nil {
		return cleanUpStep.Fail(causeOf(err), fmt.Sprintf("Close %s%d by hand.", t.describe().PullURL, t.pull))
	}
	return cleanUpStep.Pass("Closed pull request " + t.pull.String() + ".")
}

// deleteBranch deletes as the bot does, and failing that whatever the branch's head is.
func (t *trial) deleteBranch(ctx context.Context) diagnosis.Finding {
	// Where reads lag, SetBranch can take a refusal for success, so both ways are always tried.
	asTheBot := t.SetBranch(ctx, t.branch, t.head, "")
	owner, name := t.session.Names()
	_, err := t.session.Git.DeleteRef(ctx, owner, name, "heads/"+t.branch)
	gone := api.Status(err) == http.StatusNotFound || api.Says(err, "does not exist")
	switch {
	case err != nil && !gone:
		return cleanUpStep.Fail(causeOf(t.session.Explain(err, "delete the branch", api.WriteContents)), "Delete the branch "+t.branch+" by hand, if it is there.")
	case !t.branched && gone:
		return diagnosis.Finding{}
	case err == nil && asTheBot != nil && !errors.Is(asTheBot, reconcile.ErrMoved):
		return cleanUpStep.Warn("Deleted the branch, though not in the way that the bot does: "+causeOf(asTheBot),
			"If the bot's branches stay after their pull requests close, delete them now and then.")
	}
	return cleanUpStep.Pass("Deleted the branch.")
}

func causeOf(err error) string {
	if failure, ok := errors.AsType[*reconcile.Failure](err); ok {
		return failure.Cause
	}
	return err.Error() + "."
}
