package setup

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/cli"
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// installed returns a fresh sandbox whose apps have what the manifests ask for and
// no more. When the test ends, nothing of a trial may be left in it.
func installed(t *testing.T, box sandbox.Options) *rig.Rig {
	a := followLinks(t)
	r := rig.New(t, rig.Options{Sandbox: box, Stopped: true})
	r.Slack.SetScopes(a.OAuth.Scopes.Bot...)
	r.GitHub.SetPermissions(a.permissions())
	base := r.Repo.Head("")
	t.Cleanup(func() {
		state := r.State()
		if branches := r.Repo.Branches(); len(branches) != 1 || r.Repo.Head("") != base || len(state.Messages)+len(state.Ephemeral) > 0 {
			t.Errorf("the base moved, or a message or a branch of %q is left", branches)
		}
		for _, p := range state.Pulls {
			if p.State != "closed" {
				t.Errorf("pull request %d is %s", p.Number, p.State)
			}
		}
	})
	return r
}

func TestTheTrialPassesInAFreshSandbox(t *testing.T) {
	t.Parallel()
	for name, box := range map[string]sandbox.Options{"token and socket": {}, "App and HTTP": {App: true, HTTP: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := installed(t, box)
			output, status := r.Run("doctor", "--trial", "--config", r.Config)
			plan, findings, _ := strings.Cut(output, "pass  ")
			r.Contains(plan, "posts a sample card", "draft pull request", "Ctrl-C")
			r.Contains(findings, "Trial of shop", "pass  Slack read-back", "pass  Slack clean-up",
				"pass  GitHub forced move", "pass  GitHub status", "pass  GitHub clean-up", "0 failures")
			if status != 0 || strings.Count(findings, "Trial of") != 1 {
				t.Errorf("status %d:\n%s", status, output)
			}
		})
	}
}

func failsAndNames(t *testing.T, r *rig.Rig, what string) {
	t.Helper()
	lines := trouble(t, r, "--trial")
	if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "fail") && strings.Contains(line, what) }) {
		t.Errorf("no failure names %q in:\n%s", what, strings.Join(lines, "\n"))
	}
}

func TestTheTrialNamesEachMissingScope(t *testing.T) {
	t.Parallel()
	for _, scope := range append(followLinks(t).OAuth.Scopes.Bot, fakeslack.SocketScope) {
		t.Run(scope, func(t *testing.T) {
			t.Parallel()
			r := installed(t, sandbox.Options{})
			r.Slack.SetScope(scope, false)
			failsAndNames(t, r, "lacks "+scope)
		})
	}
}

func TestTheTrialNamesEachMissingPermission(t *testing.T) {
	t.Parallel()
	names := map[string]string{"contents": "Contents", "pull_requests": "Pull requests", "statuses": "Commit statuses", "metadata": "Metadata", "checks": "Checks"}
	for permission := range followLinks(t).permissions() {
		for credential, app := range map[string]bool{"App": true, "token": false} {
			if permission == "checks" && !app {
				continue // no fine-grained token can have it, so that is a warning
			}
			t.Run(permission+" of the "+credential, func(t *testing.T) {
				t.Parallel()
				r := installed(t, sandbox.Options{App: app})
				r.GitHub.SetPermission(permission, "")
				failsAndNames(t, r, "access to "+cmp.Or(names[permission], permission))
			})
		}
	}
}

func TestAnInterruptedTrialCleansUpAndDoesNotPass(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ at, shown, skipped string }{
		"in Slack":  {"chat.update", "pass  Slack clean-up", "GitHub commit"},
		"on GitHub": {"/pulls", "pass  GitHub clean-up", "GitHub status"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			r := installed(t, sandbox.Options{Slack: fakeslack.Options{After: func(call fakeslack.Call, _ int) {
				if call.Name == c.at {
					interrupt()
				}
			}}})
			r.GitHub.Intercept(func(call fakegithub.Call) (none fakegithub.Fault) {
				if call.Write() && strings.HasSuffix(call.Path, c.at) {
					interrupt()
				}
				return none
			})
			var output strings.Builder
			if status := cli.Main(ctx, []string{"doctor", "--trial", "--config", r.Config}, nil, &output, &output, r.Getenv); status == 0 {
				t.Error("it passed")
			}
			r.Contains(output.String(), c.shown, "interrupted")
			r.Lacks(output.String(), c.skipped, "0 failures")
		})
	}
}

func TestARunningBotIgnoresTheTrial(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	r.Card("RFC-0001", "open")
	r.Settle()
	before := len(r.State().Messages)
	if output, status := r.Run("doctor", "--trial", "--config", r.Config); status != 0 {
		t.Errorf("status %d:\n%s", status, output)
	}
	r.Settle()
	if after := len(r.State().Messages); after != before || len(r.Repo.Branches()) != 1 {
		t.Errorf("%d messages became %d, and the branches are %q", before, after, r.Repo.Branches())
	}
	promote(r, rig.Approver, "RFC-0001")
}
