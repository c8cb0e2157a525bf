package ghsync

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

const (
	rfcPath       = "docs/arch-decisions/RFC.md"
	adrPath       = "docs/arch-decisions/ADR.md"
	firstText     = "# RFCs\n"
	webhookSecret = "the webhook's secret"
	ownBranch     = "rfcgate/rfc-0001"
)

var about = gate.Description{
	Summary: "Raise RFC-0001: Keep carts in Redis", Act: gate.Raise, Number: 1, Title: "Keep carts in Redis",
	What: []message.Line{{{Text: "Raises RFC-0001."}}},
}

type files = map[string]string

// world is a stand-in GitHub with one repository, and a Repository that reaches it over HTTP.
type world struct {
	t       testing.TB
	hub     *fakegithub.Server
	remote  *fakegithub.Repo
	config  *config.Config
	client  *Client
	repo    *Repository
	elapsed atomic.Int64 // how far GitHub's clock is ahead
}

// setup is how a world differs from the usual one.
type setup struct {
	app, empty, tls bool
	register        func(*config.Register)
	github          func(*config.GitHub)
}

func newWorld(t testing.TB, s setup) *world {
	t.Helper()
	server := httptest.NewUnstartedServer(nil)
	scheme, start := "http://", server.Start
	if s.tls {
		scheme, start = "https://", server.StartTLS
	}
	w := &world{t: t}
	w.hub = fakegithub.New(fakegithub.Options{
		BaseURL: scheme + server.Listener.Addr().String(),
		Now:     func() time.Time { return time.Now().Add(time.Duration(w.elapsed.Load())) },
	})
	server.Config.Handler = w.hub
	start()
	t.Cleanup(func() { w.hub.Close(); server.Close() })
	w.remote = must(w.hub.AddRepo("example/shop", filepath.Join(t.TempDir(), "repo.git")))
	if !s.empty {
		w.push("", files{rfcPath: firstText, adrPath: "# ADRs\n", "main.go": "package main\n"})
	}
	env := map[string]string{"SLACK_BOT_TOKEN": "xoxb-1", "SLACK_APP_TOKEN": "xapp-1", "GITHUB_WEBHOOK_SECRET": webhookSecret, "GITHUB_TOKEN": w.hub.Token()}
	if s.app {
		env["GITHUB_APP_ID"], env["GITHUB_APP_PRIVATE_KEY"] = strconv.Itoa(fakegithub.AppID), string(w.hub.AppKey())
	}
	file := write(t, "rfcgate.yaml", fmt.Sprintf(`
github: {api_url: %q, writes_per_minute: 0, writes_per_hour: 0}
registers: [{repo: example/shop, channel: C0123456789, approvers: [U0123456789]}]
`, w.hub.APIURL()))
	w.config = must(config.Load(config.Source{File: file, Getenv: func(name string) string { return env[name] }}))
	if s.tls {
		w.config.GitHub.CAFile = write(t, "ca.pem", certificatePEM(server))
	}
	if s.register != nil {
		s.register(&w.config.Registers[0])
	}
	if s.github != nil {
		s.github(&w.config.GitHub)
	}
	w.restart()
	return w
}

func write(t testing.TB, name, content string) string {
	name = filepath.Join(t.TempDir(), name)
	ok(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

// restart forgets all that the bot held in memory.
func (w *world) restart() {
	w.client = must(New(w.config.GitHub, nil))
	w.repo = w.client.Repository(w.config.Registers[0])
}

func eachCredential(t *testing.T, test func(*testing.T, setup)) {
	t.Run("token", func(t *testing.T) { test(t, setup{}) })
	t.Run("app", func(t *testing.T) { test(t, setup{app: true}) })
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s = %+v, want %+v", what, got, want)
	}
}

// failure requires a Failure whose words hold a phrase.
func failure(t testing.TB, err error, phrase string) reconcile.Failure {
	t.Helper()
	f, is := errors.AsType[*reconcile.Failure](err)
	if !is || !strings.Contains(f.Error(), phrase) {
		t.Fatalf("error = %v, want a Failure that says %q", err, phrase)
	}
	return *f
}

// push commits as a person. An empty branch is the base.
func (w *world) push(branch string, content files) gate.SHA {
	return gate.SHA(must(w.remote.Commit(fakegithub.Change{Branch: branch, Files: content})))
}

// open opens a person's pull request.
func (w *world) open(branch string, content files) gate.PullNumber {
	w.push(branch, content)
	return gate.PullNumber(must(w.remote.OpenPull(fakegithub.NewPull{Branch: branch})))
}

func (w *world) pull(number gate.PullNumber) fakegithub.Pull { return must(w.remote.Pull(int(number))) }

func (w *world) read(watch gate.Watch) gate.Snapshot {
	w.t.Helper()
	snapshot, err := w.repo.Read(w.t.Context(), watch)
	ok(w.t, err)
	return snapshot
}

func (w *world) commit(text string) gate.SHA {
	w.t.Helper()
	head, err := w.repo.Commit(w.t.Context(), w.edit(text), about)
	ok(w.t, err)
	return head
}

func (w *world) edit(text string) gate.Commit {
	return gate.Commit{Parent: gate.SHA(w.remote.Head("")), Files: []gate.File{{Path: rfcPath, Content: []byte(text)}}}
}

// propose opens the bot's pull request.
func (w *world) propose() (gate.PullNumber, gate.SHA) {
	w.t.Helper()
	head := w.commit("# RFCs\n\nOurs.\n")
	ok(w.t, w.repo.SetBranch(w.t.Context(), ownBranch, "", head))
	number, err := w.repo.OpenPull(w.t.Context(), ownBranch, about)
	ok(w.t, err)
	return number, head
}

// cost is what some calls took.
type cost struct{ free, reads, writes int }

// spend reports the calls that do makes. A 304 is free.
func (w *world) spend(do func()) cost {
	w.hub.TakeCalls()
	do()
	var c cost
	for _, call := range w.hub.TakeCalls() {
		switch {
		case call.Status == http.StatusNotModified:
			c.free++
		case call.Write():
			c.writes++
		default:
			c.reads++
		}
	}
	return c
}

// disturb applies a fault to the calls whose method and path hold a phrase.
func (w *world) disturb(phrase string, fault fakegithub.Fault) {
	w.hub.Intercept(func(call fakegithub.Call) fakegithub.Fault {
		if strings.Contains(call.Method+" "+call.Path, phrase) {
			return fault
		}
		return fakegithub.Fault{}
	})
}

// logged collects the warnings of the client that the world has now.
func (w *world) logged() *strings.Builder {
	var log strings.Builder
	w.repo.log = slog.New(slog.NewTextHandler(&log, nil))
	return &log
}

func (w *world) calm() { w.hub.Intercept(nil) }
