// Package contract holds the bot and the stand-in GitHub to GitHub's own
// descriptions of its API, and the program to the sandbox's documented interface.
package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/conform"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A call that is new to the bot needs a route in the stand-in, and then fails this
// test until one of the stories leads to it.
func TestEveryCallAnswerAndWebhookIsAsGitHubDescribesIt(t *testing.T) {
	t.Parallel()
	testenv.Setting(t, conform.Variable)
	w := conform.NewWitness(t)
	stories := map[string]func(*testing.T, *conform.Witness){
		"a token": withToken, "an App with a merge queue": withQueue, "trouble": inTrouble, "another client": otherClient,
		"reviews":                         withReviews,
		"a folder of ADRs":                withFolder,
		"a person's pull request":         func(t *testing.T, w *conform.Witness) { byHand(t, w, sandbox.Options{}) },
		"a person's pull request, an App": func(t *testing.T, w *conform.Witness) { byHand(t, w, sandbox.Options{App: true}) },
	}
	t.Run("stories", func(t *testing.T) {
		for name, story := range stories {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				story(t, w)
			})
		}
	})
	all := slices.Concat(fakegithub.Routes(), fakegithub.Events(), []string{"query repository"})
	for _, name := range fakegithub.Mutations() {
		all = append(all, "mutation "+name)
	}
	for _, name := range all {
		if !w.Saw(name) {
			t.Errorf("no story led to %s", name)
		}
	}
}

// watched starts a bot whose traffic the witness checks. Prepare runs before it starts.
func watched(t *testing.T, w *conform.Witness, opts rig.Options, prepare func(*rig.Rig)) *rig.Rig {
	t.Helper()
	opts.Stopped, opts.Sandbox.Webhooks, opts.Sandbox.GitHub.After = true, true, w.Exchange
	r := rig.New(t, opts)
	t.Cleanup(func() { w.Deliveries(r.GitHub.Deliveries()) })
	if prepare != nil {
		prepare(r)
	}
	r.Start()
	return r
}

func doctor(t *testing.T, r *rig.Rig, flags ...string) {
	t.Helper()
	if output, status := r.Run(append([]string{"doctor", "--config", r.Config}, flags...)...); status != 0 {
		t.Errorf("doctor: %s", output)
	}
}

// await waits until the bot has made a call with success.
func await(r *rig.Rig, method, path string) {
	r.Eventually(method+" "+path, func() bool {
		return slices.ContainsFunc(r.GitHub.Calls(), func(c fakegithub.Call) bool {
			return c.Method == method && strings.HasSuffix(c.Route, path) && c.Status/100 == 2
		})
	})
}

// withToken has the bot dress a pull request, rewrite it and merge it, and
// close another.
func withToken(t *testing.T, w *conform.Witness) {
	r := watched(t, w, rig.Options{
		Files:    rig.OpenRFCs(2),
		Register: "auto_merge: [raise, approve]\npull_requests: {labels: [design], reviewers: [member, example/leads]}",
	}, func(r *rig.Rig) {
		anything := regexp.MustCompile(".")
		r.Repo.SetRules(
			fakegithub.Rules{Reviews: 1, RequiredChecks: []string{rig.Check, "build"}},
			fakegithub.Rules{Branches: "rfcgate/*", NoUpdate: true, Bypass: true, NamePattern: anything, MessagePattern: anything, EmailPattern: anything},
		)
		r.Repo.AddLabels("design")
		r.GitHub.SetPermission("members", "read")
	})
	doctor(t, r)
	card := r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties them.", "")
	r.Pull(card.RFC)
	r.Act(rig.Approver, card.RFC, "approve", nil)
	pull := r.PullWhere("that promotes", func(p fakegithub.Pull) bool { return r.FileAt(p.Head, rig.ADRFile) != "" })
	r.Must(r.Repo.SetCheck(pull.Head, "build", "success"))
	r.Must(r.Repo.SetCheck(pull.Head, "browsers", ""))
	await(r, "GET", "/check-runs")
	r.Must(r.Repo.SetCheck(pull.Head, "browsers", "success"))
	r.Must(r.Repo.Review(pull.Number, rig.Member, fakegithub.Approved))
	r.Card(card.RFC, "promoted")

	r.Act(rig.Approver, "RFC-0001", "withdraw", rig.Values{"reason": "Not needed."})
	pull = r.Pull("RFC-0001")
	r.Act(rig.Approver, "RFC-0001", "undo", nil)
	r.Closed(pull.Number)
}

// withFolder has the bot fetch files in bulk, and doctor make its trial.
func withFolder(t *testing.T, w *conform.Witness) {
	files := map[string]string{"doc/adr/0009-binary.md": "\x00"}
	for n := 1; n <= 6; n++ {
		files[fmt.Sprintf("doc/adr/%04d-rule.md", n)] = fmt.Sprintf("# %d. Rule\n\n## Status\n\nAccepted\n", n)
	}
	r := watched(t, w, rig.Options{Files: files}, nil)
	await(r, "POST", "/graphql")
	r.Stop()
	doctor(t, r, "--trial")
}

func withQueue(t *testing.T, w *conform.Witness) {
	r := watched(t, w, rig.Options{Files: rig.OpenRFCs(1), Register: "auto_merge: [approve]", Sandbox: sandbox.Options{App: true}}, func(r *rig.Rig) {
		r.Repo.SetRules(
			fakegithub.Rules{
				MergeQueue: true, RequiredChecks: []string{rig.Check}, ChecksFromApp: true, MergeMethods: []string{fakegithub.Squash},
				LinearHistory: true, SignedCommits: true, NoForcePush: true, NoDeletion: true,
			},
			fakegithub.Rules{Classic: true, RequiredChecks: []string{rig.Check}},
		)
	})
	doctor(t, r)
	r.Act(rig.Approver, "RFC-0001", "approve", nil)
	r.Card("RFC-0001", "promoted")
}

// byHand has the bot comment on a pull request and edit its comment, while people
// do all that they can to it.
func byHand(t *testing.T, w *conform.Witness, box sandbox.Options) {
	r := watched(t, w, rig.Options{Files: rig.OpenRFCs(3), Sandbox: box}, nil)
	r.Card("RFC-0003", "open")
	r.Push("tidy", map[string]string{rig.RFCFile: rig.OpenRFCs(1)[rig.RFCFile], "logo.png": "\x00\x01"})
	number := r.OpenPull("tidy")
	r.Status(number, "failure")
	await(r, "POST", "/comments")
	r.Must(r.Repo.AddComment(number, rig.Member, "These are still needed."))
	r.Push("tidy", rig.OpenRFCs(4))
	r.Status(number, "success")
	await(r, "PATCH", "/comments/{comment_id}")
	r.Must(r.Repo.SetDraft(number, true))
	r.Must(r.Repo.SetDraft(number, false))
	r.Must(r.Repo.EditPull(number, fakegithub.PullEdit{Title: new("Raise a fourth")}))
	r.Must(r.Repo.ClosePull(number))
	r.Must(r.Repo.ReopenPull(number))

	r.Push("stranger:typo", map[string]string{"README.md": "A small shop.\n"})
	r.Status(r.OpenPull("stranger:typo"), "success")
	r.Must(r.Repo.DeleteFork(fakegithub.Stranger))
	_, err := r.Repo.Merge(number, fakegithub.Rebase)
	r.Must(err)
	r.Card("RFC-0004", "open")
	r.Must(r.Repo.DeleteBranch("tidy"))
	r.Push("two", map[string]string{"main.go": "package main\n"})
	r.Edit("two", rig.RFCFile, "Rule 1", "Rule one")
	r.Must(r.Repo.SetBranch("main", "two"))
	await(r, "GET", "{repo}/commits")
	r.Settle()
}

// withReviews has a review count, and has a push and then a person dismiss one.
func withReviews(t *testing.T, w *conform.Witness) {
	r := watched(t, w, rig.Options{Files: rig.OpenRFCs(1), Register: "github_reviews: true\npeople: {approver: " + fakeslack.ApproverID + "}"}, nil)
	r.Repo.SetRules(fakegithub.Rules{Reviews: 1, DismissStale: true})
	r.ByHand("by-hand", "withdraw", "RFC-0001", "--reason", "Not needed.", "--by", "approver")
	number := r.OpenPull("by-hand")
	r.Must(r.Repo.Review(number, rig.Approver, fakegithub.Approved))
	r.Push("by-hand", map[string]string{"main.go": "package main\n"})
	r.Status(number, "success")
	id, err := r.Repo.SubmitReview(number, fakegithub.Review{By: rig.Approver, State: fakegithub.Approved, Body: "Still right."})
	r.Must(err)
	r.Must(r.Repo.DismissReview(number, id, rig.Member))
	r.Status(number, "failure")
}

// inTrouble has the bot lose an answer and its token, its repository's name, and a merge.
func inTrouble(t *testing.T, w *conform.Witness) {
	r := watched(t, w, rig.Options{Files: rig.OpenRFCs(1), Sandbox: sandbox.Options{App: true}}, nil)
	r.Card("RFC-0001", "open")
	r.GitHub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if !call.Write() || !strings.HasSuffix(call.Route, "/pulls") {
			return fakegithub.Fault{}
		}
		r.GitHub.Intercept(nil)
		return fakegithub.Fault{Status: 502, Acts: true}
	})
	r.GitHub.ExpireTokens()
	r.Repo.Rename("example/store")
	r.Act(rig.Approver, "RFC-0001", "approve", nil)
	before := r.Repo.Head("")
	r.Land("RFC-0001")
	r.Card("RFC-0001", "promoted")
	r.Must(r.Repo.SetBranch("main", before))
	r.Card("RFC-0001", "open")
}
