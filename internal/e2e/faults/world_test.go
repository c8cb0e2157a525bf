package faults

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store"
)

const (
	poll = time.Minute // the default
	// sweep is shorter than the default, which would cost thirty idle passes.
	sweep = 4 * time.Minute
)

const webhookSecret = "a secret for the stand-in"

// world is the stand-ins and a bot, on a clock of their own.
type world struct {
	*rig.Rig
	t       *testing.T
	layout  layout
	config  *config.Config
	network *network
	bot     atomic.Pointer[bot]
	log     journal
	witness

	mu     sync.Mutex
	plan   func(call) mishap
	calls  []call
	counts map[string]int
}

// setup describes a world.
type setup struct {
	layout   layout
	files    map[string]string // shop(2) if nil, or the folder's
	register string            // one more of the register's settings, as YAML
	webhooks bool              // events wait for deliver
}

const (
	threadID   = "first-rule"
	threadFile = "memory/open-threads/thread-" + threadID + ".md"
)

// shop is a repository with some open RFCs, of which the first has a thread file.
func shop(rfcs int) map[string]string {
	files := rig.OpenRFCs(rfcs)
	files[rig.RFCFile] = strings.Replace(files[rig.RFCFile], "\n<!-- id: rfc-0001 | status: open",
		" · **Thread:** `"+threadID+"`\n<!-- id: rfc-0001 | status: open | thread: "+threadID, 1)
	files[threadFile] = "- [ ] **Proposal 1.** Awaiting a ruling. → proposal: RFC-0001\n" +
		"  <!-- id: " + threadID + " | created: 2026-01-05 | last_used: 2026-01-05 | uses: 1 | tier: working -->\n"
	return files
}

// inWorld runs a test beside the others, in a world whose bot has settled in.
func inWorld(t *testing.T, s setup, test func(*world)) {
	t.Parallel()
	runWorld(t, s, test)
}

func runWorld(t *testing.T, s setup, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)))
		w := newWorld(t, s)
		w.start()
		w.pass(3 * time.Second)
		test(w)
	})
}

func newWorld(t *testing.T, s setup) *world {
	w := &world{t: t, layout: s.layout, network: newNetwork(), counts: map[string]int{}}
	dir, url := t.TempDir(), "http://"+w.network.address
	box := &sandbox.Sandbox{
		Slack:  fakeslack.New(fakeslack.Options{BaseURL: url, Before: w.meetSlack, After: w.witnessSlack}),
		GitHub: fakegithub.New(fakegithub.Options{BaseURL: url, Before: w.meetGitHub, After: w.witnessGitHub}),
	}
	w.Rig = rig.Around(t, box)
	mux := http.NewServeMux()
	mux.Handle("/slack/", box.Slack)
	mux.Handle("/github/", box.GitHub)
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(w.network) }() // it ends only with Close
	t.Cleanup(func() { w.end(server) })

	var err error
	box.Repo, err = box.GitHub.AddRepo(sandbox.RepoName, filepath.Join(dir, "repo.git"))
	w.Must(err)
	if s.layout.folder != "" {
		s.files, s.register = s.layout.files(), s.register+"\n    proposals: "+s.layout.folder
	}
	if s.files == nil {
		s.files = shop(2)
	}
	w.Push("", s.files)
	if s.webhooks {
		box.GitHub.SetWebhook(fakegithub.Webhook{URL: url, Hold: true})
	}

	file := filepath.Join(dir, "rfcgate.yaml")
	w.Must(os.WriteFile(file, fmt.Appendf(nil, settingsFile, box.Slack.APIURL(), box.GitHub.APIURL(), sandbox.RepoName,
		fakeslack.ChannelID, fakeslack.ApproverID, fakeslack.Approver2ID, s.register), 0o644))
	w.config, err = config.Load(config.Source{File: file, Getenv: sandbox.Info{Env: map[string]string{
		"SLACK_BOT_TOKEN": box.Slack.BotToken(), "SLACK_APP_TOKEN": box.Slack.AppToken(),
		"GITHUB_TOKEN": box.GitHub.Token(), "GITHUB_WEBHOOK_SECRET": webhookSecret,
	}}.Getenv})
	w.Must(err)
	return w
}

const settingsFile = `database: rfcgate.db
slack: {api_url: %q}
github: {api_url: %q}
registers:
  - repo: %s
    channel: %s
    approvers: [%s, %s]
    %s
`

func (w *world) end(server *http.Server) {
	for _, refusal := range w.Slack.State().Refused {
		if len(refusal.Details) > 0 {
			w.t.Errorf("Slack refused %s: %s %v", refusal.Call, refusal.Code, refusal.Details)
		}
	}
	if w.t.Failed() {
		w.t.Logf("what happened:\n%s\nthe world at the end:\n%s", w.log.String(), w.Dump())
	}
	if b := w.bot.Load(); b != nil {
		w.crash()
		<-b.ended
	}
	server.Close()
	w.Slack.Close()
	w.GitHub.Close()
	time.Sleep(time.Hour) // every goroutine must end before the test does
}

// pass lets time go by. A bot that crashes is started again.
func (w *world) pass(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); w.revive() {
		select {
		case <-time.After(time.Until(end)):
		case <-w.bot.Load().life.Done():
		}
	}
	synctest.Wait()
}

// settle waits until the bot has polled and has found nothing to write.
func (w *world) settle() {
	w.t.Helper()
	for range 100 {
		began, b := time.Now(), w.bot.Load()
		w.pass(poll + 5*time.Second)
		if b == w.bot.Load() && len(w.callsSince(began, func(c call) bool { return c.write })) == 0 {
			return
		}
	}
	w.t.Fatal("the bot never stops writing")
}

// deliver hands the bot a webhook, signed as GitHub signs it.
func (w *world) deliver(d fakegithub.Delivery) {
	b := w.bot.Load()
	if !b.alive() {
		return
	}
	mac := hmac.New(sha256.New, []byte(webhookSecret))
	mac.Write(d.Body)
	request, answer := httptest.NewRequest(http.MethodPost, "/github", bytes.NewReader(d.Body)), httptest.NewRecorder()
	request.Header.Set("X-Github-Event", d.Event)
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	if b.webhook.ServeHTTP(answer, request); answer.Code != http.StatusNoContent {
		w.t.Errorf("a %s webhook got %d: %s", d.Event, answer.Code, answer.Body)
	}
}

// events returns the database's log, whether or not the bot runs.
func (w *world) events() []gate.Event {
	w.t.Helper()
	b := w.bot.Load()
	if events, err := b.store.History(context.Background(), b.id, ""); err == nil {
		return events
	}
	<-b.ended
	reader, err := store.OpenReader(context.Background(), w.config.Database.Reveal())
	w.Must(err)
	defer reader.Close()
	events, err := reader.History(context.Background(), b.id, "")
	w.Must(err)
	return events
}

// note adds a line to what a test that fails shows.
func (w *world) note(format string, args ...any) {
	fmt.Fprintf(&w.log, "time=%s == %s\n", time.Now().Format("2006-01-02T15:04:05.000Z07:00"), fmt.Sprintf(format, args...))
}

// journal holds the bot's log and the test's notes, in one order.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(bytes.TrimPrefix(p, []byte("time=2026-03-02T")))
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}
