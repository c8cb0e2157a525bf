// Package rig runs the whole bot against the sandbox, for the end-to-end tests
// beside it. A test plays people and then looks at what people would see. Every
// method fails the test by itself, and those that wait say what they waited for.
package rig

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/cli"
	"github.com/rfcgate/rfcgate/internal/sandbox"
)

// The sandbox's people.
const (
	Author    = "author"
	Member    = "member"
	Approver  = "approver"
	Approver2 = "approver2"
)

// asProgram makes a test binary behave as rfcgate, for Spawn.
const asProgram = "RFCGATE_RIG_PROGRAM"

// Main is the TestMain of a package that uses a rig.
func Main(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
	}
	// These tests mostly wait on the bot's timers, so more can run than there are cores.
	_ = flag.Set("test.parallel", "8")
	os.Exit(m.Run())
}

// Options configure a rig. The zero value gives the demo's sample register.
type Options struct {
	// Sandbox needs no State, and no Listen unless it is to be a certain address.
	// Poll is 100 ms if zero.
	Sandbox sandbox.Options
	// Files are the repository's, by path, in place of the sample.
	Files map[string]string
	// Register holds more of the register's settings, as YAML: "quorum: 2".
	Register string
	// Database replaces the SQLite file in the sandbox's folder.
	Database string
	// Stopped leaves starting the bot to the test.
	Stopped bool
}

// Rig is a sandbox, and a bot that can be stopped and started again.
type Rig struct {
	*sandbox.Sandbox
	// Bot is the one that was started last.
	Bot *Bot
	// Listen is the bot's address, if it has one.
	Listen string
	// Patient makes waits last their full minute even if the bot seems at rest. Set
	// it in a test that waits for a long timer, or for something other than the bot.
	// It is set for a rig with its own Poll, and for one with replicas.
	Patient bool

	t   testing.TB
	log lockedBuffer
}

// New starts a rig, which ends with the test. A test that fails shows the
// channel, the pull requests and the bot's log; one fails too if Slack refused
// anything as malformed.
func New(t testing.TB, opts Options) *Rig {
	t.Helper()
	box := opts.Sandbox
	box.State, box.Poll, box.Register = t.TempDir(), cmp.Or(box.Poll, 100*time.Millisecond), cmp.Or(opts.Register, box.Register)
	if opts.Files != nil {
		box.Files = map[string][]byte{}
		for path, content := range opts.Files {
			box.Files[path] = []byte(content)
		}
	}
	if box.Listen == "" && (box.HTTP || box.Webhooks) {
		box.Listen = FreeAddress(t)
	}
	r := &Rig{t: t, Listen: box.Listen, Patient: opts.Sandbox.Poll != 0}
	var err error
	r.Sandbox, err = sandbox.Start(context.Background(), box)
	r.Must(err)
	r.Env["RFCGATE_DATABASE"] = opts.Database
	t.Cleanup(r.finish)
	if !opts.Stopped {
		r.Start()
	}
	return r
}

func (r *Rig) finish() {
	for _, refusal := range r.Slack.State().Refused {
		if len(refusal.Details) > 0 {
			r.t.Errorf("Slack refused %s: %s %v", refusal.Call, refusal.Code, refusal.Details)
		}
	}
	if r.t.Failed() {
		r.t.Logf("the world at the end:\n%s\nthe end of the bot's log:\n%s", r.Dump(), tail(r.Log(), 60))
	}
	r.Close()
}

// Must fails the test at once if there is an error.
func (r *Rig) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Log returns what the bots have logged so far.
func (r *Rig) Log() string { return r.log.String() }

// Dump describes the channel and the pull requests.
func (r *Rig) Dump() string {
	var b strings.Builder
	state := r.State()
	for _, m := range state.Messages {
		fmt.Fprintf(&b, "message %s (thread %q, state %q): %.700s\n", m.TS, m.ThreadTS, payload(m, "state"), oneLine(Text(m.Blocks)))
	}
	for _, m := range state.Ephemeral {
		fmt.Fprintf(&b, "private to %s: %.400s\n", m.User, oneLine(Words(m)))
	}
	for _, p := range state.Pulls {
		fmt.Fprintf(&b, "pull %d %s %q on %s, mergeable %t, checks %v\n", p.Number, p.State, p.Title, p.Branch, p.Mergeable, p.Checks)
	}
	return b.String()
}

// FreeAddress returns an address on loopback that nothing listens on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", " ⏎ ") }

func tail(text string, n int) string {
	lines := strings.Split(text, "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
