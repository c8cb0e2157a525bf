package handlers_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

const shop = `{repo: example/shop, channel: "#design-review", approvers: "@architects"}`

// world is the app and the stand-in Slack, joined over loopback.
type world struct {
	*testing.T
	slack  *fakeslack.Server
	config *config.Config
	app    *handlers.App
	server *handlers.Server
	desks  []*desk
	desk   *desk  // the first
	url    string // of the bot, over HTTP
	stop   func()

	mu    sync.Mutex
	fault func(fakeslack.Call) fakeslack.Fault
	calls []string
	log   strings.Builder
}

// Write takes the app's log.
func (w *world) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(p)
}

func (w *world) logged(words string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Count(w.log.String(), words)
}

// newWorld configures the app, and starts nothing.
func newWorld(t *testing.T, transport config.Transport, registers ...string) *world {
	t.Helper()
	w := &world{T: t}
	host := httptest.NewUnstartedServer(nil)
	w.slack = fakeslack.New(fakeslack.Options{BaseURL: "http://" + host.Listener.Addr().String(), Before: w.before})
	host.Config.Handler = w.slack
	host.Start()
	t.Cleanup(host.Close)
	t.Cleanup(w.slack.Close)

	file := filepath.Join(t.TempDir(), "rfcgate.yaml")
	w.must(os.WriteFile(file, fmt.Appendf(nil, "listen: 127.0.0.1:8080\nslack: {transport: %s, api_url: %q}\nregisters: [%s]\n",
		transport, w.slack.APIURL(), strings.Join(registers, ", ")), 0o600))
	env := map[string]string{"SLACK_BOT_TOKEN": w.slack.BotToken(), "SLACK_APP_TOKEN": w.slack.AppToken(),
		"SLACK_SIGNING_SECRET": w.slack.SigningSecret(), "GITHUB_TOKEN": "ghp_unused"}
	var err error
	w.config, err = config.Load(config.Source{File: file, Getenv: func(name string) string { return env[name] }})
	w.must(err)
	w.app = handlers.New(*w.config, slog.New(slog.NewTextHandler(w, nil)))
	return w
}

// start runs the bot until the test ends, and then insists that Slack took all
// the blocks and acknowledgements that it sent.
func (w *world) start() *world {
	w.Helper()
	var desks []handlers.Desk
	for i, r := range w.config.Registers {
		r, err := w.app.Resolve(w.Context(), r)
		w.must(err)
		d := &desk{id: reconcile.RegisterID(fmt.Sprintf("%08x", i+1)),
			settings: reconcile.Settings{Name: r.Name, Repo: r.Repo, Channel: r.Channel, Policy: gate.Policy{Zone: r.Timezone}}}
		d.channel = w.app.Channel(d.id, r)
		w.desks, desks = append(w.desks, d), append(desks, d)
	}
	w.desk, w.server = w.desks[0], w.app.Server(desks...)
	bot := httptest.NewServer(w.server)
	if w.url = bot.URL; w.config.Slack.Transport == config.HTTP {
		w.slack.SetRequestURL(bot.URL)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- w.server.Run(ctx) }()
	w.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			w.Error(err)
		}
	})
	w.Cleanup(func() {
		w.stop()
		bot.Close()
		for _, r := range w.slack.State().Refused {
			if r.Call == "ack" || strings.HasPrefix(r.Code, "invalid_") || strings.Contains(r.Code, "too_") {
				w.Errorf("Slack refused %+v", r)
			}
		}
	})
	w.eventually("connected", func() bool { return w.server.Connected() && w.slack.State().Connected })
	return w
}

func running(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newWorld(t, config.Socket, shop).start()
}

func overBothTransports(t *testing.T, test func(*world)) {
	t.Parallel()
	for _, transport := range []config.Transport{config.Socket, config.HTTP} {
		t.Run(string(transport), func(t *testing.T) {
			t.Parallel()
			test(newWorld(t, transport, shop).start())
		})
	}
}

func (w *world) before(call fakeslack.Call) fakeslack.Fault {
	w.mu.Lock()
	w.calls = append(w.calls, call.Name)
	fault := w.fault
	w.mu.Unlock()
	if fault == nil {
		return fakeslack.Fault{}
	}
	return fault(call)
}

func (w *world) disturb(fault func(fakeslack.Call) fakeslack.Fault) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fault = fault
}

// fail disturbs every call whose name starts with prefix, in place of any earlier fault.
func (w *world) fail(prefix string, fault fakeslack.Fault) {
	w.disturb(func(call fakeslack.Call) fakeslack.Fault {
		if strings.HasPrefix(call.Name, prefix) {
			return fault
		}
		return fakeslack.Fault{}
	})
}

func (w *world) called(name string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(w.calls), func(n string) bool { return n != name }))
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) eventually(what string, holds func() bool) {
	w.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("never %s", what)
		}
	}
}

func (w *world) contains(text string, wanted ...string) {
	w.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			w.Errorf("no %q in %s", want, text)
		}
	}
}

func (w *world) carts() gate.Card { return cardOf(w.T, entry(12, "Keep carts in Redis", proposal)) }

// post puts a card on the first desk and in its channel, and returns its ts.
func (w *world) post(card gate.Card) string {
	w.Helper()
	w.desk.put(card)
	id, err := w.desk.channel.PostCard(w.Context(), card, "r1")
	w.must(err)
	return string(id)
}

func (w *world) command(user, text string) { w.Helper(); w.commandIn("", user, text) }

func (w *world) commandIn(channel, user, text string) {
	w.Helper()
	_, err := w.slack.Command(w.Context(), fakeslack.Command{User: user, Text: text, Channel: channel})
	w.must(err)
}

func (w *world) click(user, ts, action string) {
	w.Helper()
	_, err := w.slack.Click(w.Context(), fakeslack.Click{User: user, TS: ts, Action: action})
	w.must(err)
}

type values = map[string]string

// submit returns the form's errors.
func (w *world) submit(user string, typed values) values {
	w.Helper()
	result, err := w.slack.Submit(w.Context(), fakeslack.Submit{User: user, Values: typed})
	w.must(err)
	if len(result.Ignored) > 0 {
		w.Fatalf("the form has no %v", result.Ignored)
	}
	return result.Errors
}

// complete submits a form that must close.
func (w *world) complete(user string, typed values) {
	w.Helper()
	if errs := w.submit(user, typed); len(errs) > 0 || w.form(user) != "" {
		w.Fatalf("the form stays open: %v", errs)
	}
}

// form returns the blocks of the user's open form, if there is one.
func (w *world) form(user string) string {
	for _, form := range w.slack.State().Forms {
		if form.User == user {
			return string(form.Blocks)
		}
	}
	return ""
}

// answer waits for a private answer, and returns the user's newest.
func (w *world) answer(user string) (newest fakeslack.Message) {
	w.Helper()
	w.eventually("answered "+user, func() bool {
		for _, m := range w.slack.State().Ephemeral {
			if m.User == user {
				newest = m
			}
		}
		return newest.TS != ""
	})
	return newest
}

func (w *world) told(user string, wanted ...string) {
	w.Helper()
	w.contains(string(w.answer(user).Blocks), wanted...)
}

// only returns the one request that the first desk took.
func (w *world) only() gate.Request {
	w.Helper()
	taken := w.desk.taken()
	if len(taken) != 1 {
		w.Fatalf("took %d requests, want 1: %+v", len(taken), taken)
	}
	return taken[0]
}

func (w *world) tookNothing() {
	w.Helper()
	if taken := w.desk.taken(); len(taken) > 0 {
		w.Fatalf("took %+v", taken)
	}
}
