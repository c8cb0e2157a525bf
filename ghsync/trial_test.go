package ghsync

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// trial runs the trial, and returns the findings that are no pass, a line each.
func (w *world) trial(ctx context.Context) string {
	w.t.Helper()
	trial, base := w.repo.newTrial(), w.remote.Head("")
	trial.pause, trial.patience = time.Millisecond, 300*time.Millisecond
	// A refusal has lasted long enough by its fifth sighting.
	trial.branches.refusals[kindOfMove("head")] = doubt{since: time.Now().Add(-usualLag)}
	var lines []string
	trial.writes().Perform(ctx, func(f diagnosis.Finding) {
		if f.Grade != diagnosis.Passed {
			lines = append(lines, fmt.Sprintf("%s %s: %s %s", f.Grade, f.Subject, f.Detail, f.Fix))
		}
	})
	equal(w.t, "the base", w.remote.Head(""), base)
	return strings.Join(lines, "\n")
}

func (w *world) leftNothing() {
	w.t.Helper()
	equal(w.t, "branches", fmt.Sprint(w.remote.Branches()), "[main]")
	for _, p := range w.remote.Pulls() {
		equal(w.t, "the pull request and its comments", fmt.Sprint(p.State, len(p.Comments)), "closed0")
	}
}

func matches(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile("^(?:" + pattern + ")$").MatchString(got) {
		t.Errorf("got:\n%s\nwant:\n%s", got, pattern)
	}
}

func TestTheTrialWritesAndTakesBack(t *testing.T) {
	eachCredential(t, func(t *testing.T, s setup) {
		w := newWorld(t, s)
		equal(t, "findings", w.trial(t.Context()), "")
		w.leftNothing()
		p := w.pull(1)
		equal(t, "draft and statuses", fmt.Sprint(p.Draft, p.Statuses), "true map[rfcgate-trial:success]")
	})
}

func TestTheTrialNamesEachMissingPermission(t *testing.T) {
	for _, p := range permissions {
		for _, level := range []string{"", "read"} {
			if level == p.level {
				continue
			}
			t.Run(p.name+" "+level, func(t *testing.T) {
				w := newWorld(t, setup{app: true})
				w.hub.SetPermission(p.name, level)
				_, name, _ := strings.Cut(string(p.need), " to ")
				matches(t, w.trial(t.Context()), `fail GitHub .*Give the GitHub App \w+ access to `+name+`, .*`)
				w.leftNothing()
			})
		}
	}
}

func TestTheTrialUnderLimitsAndRules(t *testing.T) {
	own := func(set fakegithub.Rules) fakegithub.Rules { set.Branches = "rfcgate/*"; return set }
	for name, c := range map[string]struct {
		settings fakegithub.Settings
		rules    fakegithub.Rules
		want     string
	}{
		"no drafts":     {settings: fakegithub.Settings{NoDrafts: true}},
		"force refused": {settings: fakegithub.Settings{RefusesForce: true}, want: "warn GitHub forced move: .*fresh pull request.*"},
		"no force":      {rules: own(fakegithub.Rules{NoForcePush: true}), want: "warn GitHub forced move: .*exempt.*"},
		"name":          {rules: own(fakegithub.Rules{NamePattern: regexp.MustCompile("^feat/")}), want: "fail GitHub branch: .*Branch name must match.*"},
		"email":         {rules: own(fakegithub.Rules{EmailPattern: regexp.MustCompile("@corp$")}), want: "fail GitHub branch: .*email address must match.*"},
		"signed":        {rules: fakegithub.Rules{SignedCommits: true}},
		"unsigned":      {fakegithub.Settings{UnsignedApps: true}, fakegithub.Rules{SignedCommits: true}, "warn GitHub commit: .*did not sign it.*"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{app: true})
			w.remote.Configure(c.settings)
			w.remote.SetRules(c.rules)
			matches(t, w.trial(t.Context()), c.want)
			w.leftNothing()
		})
	}
}

func TestTheTrialNamesABranchThatItMayNotDelete(t *testing.T) {
	w := newWorld(t, setup{})
	w.remote.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, NoDeletion: true})
	matches(t, w.trial(t.Context()), "fail GitHub clean-up: .*Delete the branch "+w.remote.Branches()[1]+" by hand.*")
}

func TestTheTrialCleansUpThoughNoReadShowsItsWrites(t *testing.T) {
	w := newWorld(t, setup{})
	w.delay("")
	matches(t, w.trial(t.Context()), `(warn GitHub [a-z ]+: GitHub took the write.*\n?){5}`)
	w.leftNothing()
}

func TestTheTrialCleansUpAfterAnInterruptOrALostAnswerAtAnyWrite(t *testing.T) {
	const writes = 9 // two commits of two, two moves, a pull request, a comment and a status
	for n := 1; n <= writes; n++ {
		for name, fault := range map[string]fakegithub.Fault{"interrupt": {}, "lost answer": {Status: http.StatusBadGateway, Acts: true}} {
			t.Run(fmt.Sprint(name, n), func(t *testing.T) {
				w := newWorld(t, setup{})
				ctx, interrupt := context.WithCancel(t.Context())
				defer interrupt()
				seen := 0
				w.hub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
					if !call.Write() {
						return fakegithub.Fault{}
					}
					if seen++; seen != n {
						return fakegithub.Fault{}
					}
					if fault.Status == 0 {
						interrupt()
					}
					return fault
				})
				equal(t, "reports a failure", strings.Contains(w.trial(ctx), "502"), fault.Status != 0)
				w.leftNothing()
			})
		}
	}
}
