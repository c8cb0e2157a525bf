package rig

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox"
)

// patience only ends a test that has failed; it is generous for busy machines.
const patience = 60 * time.Second

// A bot is at rest once it has only looked at the repository, this often and for
// this long. The time is twice the longest of its usual delays before a write; for
// the longer ones, see Rig.Patient and startsLongDelay. The count stretches the
// time on a busy machine, and spares a bot that is stopped or backs off.
const (
	restLooks = 50
	restTime  = 10 * time.Second
)

// Eventually waits for a condition. It gives up early if the bot comes to rest,
// unless the rig is Patient.
func (r *Rig) Eventually(what string, holds func() bool) {
	r.t.Helper()
	if why := r.await(holds); why != "" {
		r.t.Fatalf("gave up waiting for %s: %s", what, why)
	}
}

// Comes is Eventually for a test that reports the failure itself.
func (r *Rig) Comes(holds func() bool) bool { return r.await(holds) == "" }

// await returns why it gave up, or "" once the condition holds.
func (r *Rig) await(holds func() bool) string {
	var quiet rest
	sampled := time.Now()
	return poll(holds, func(now time.Time) bool {
		if r.Patient || now.Sub(sampled) < restTime/20 { // the calls are many, and are copied
			return false
		}
		sampled = now
		return quiet.reached(r.Calls(), now)
	})
}

// Eventually waits for a condition, whatever any bot does.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if why := poll(holds, func(time.Time) bool { return false }); why != "" {
		t.Fatalf("gave up waiting for %s: %s", what, why)
	}
}

func poll(holds func() bool, atRest func(now time.Time) bool) (why string) {
	deadline := time.Now().Add(patience)
	for pause := 2 * time.Millisecond; !holds(); pause = min(2*pause, 40*time.Millisecond) {
		if why != "" {
			return why // the condition was tried once more after the verdict
		}
		if now := time.Now(); now.After(deadline) {
			why = patience.String() + " have passed"
		} else if atRest(now) {
			why = "the bot has nothing left to do"
		}
		time.Sleep(pause)
	}
	return ""
}

// rest follows the bot's calls during one wait.
type rest struct {
	since       time.Time
	seen, looks int
	delayed     bool // by a call at any time, even before the wait
}

// reached takes all the calls so far, and reports whether the bot is at rest.
func (q *rest) reached(calls []sandbox.Call, now time.Time) bool {
	if q.since.IsZero() || len(calls) < q.seen {
		*q = rest{since: now, seen: len(calls), delayed: slices.ContainsFunc(calls, startsLongDelay)}
	}
	for _, call := range calls[q.seen:] {
		q.delayed = q.delayed || startsLongDelay(call)
		if works(call) {
			q.since, q.looks = now, 0
		} else if looks(call) {
			q.looks++
		}
	}
	q.seen = len(calls)
	return !q.delayed && q.looks >= restLooks && now.Sub(q.since) >= restTime
}

// works reports whether a call shows work under way: it writes, it brings news
// from GitHub, or it failed and will be tried again.
func works(call sandbox.Call) bool {
	failed := call.Status == 0 || call.Status >= 400 && call.Status != http.StatusNotFound
	return failed || Writes(call) || call.Service == sandbox.GitHub && call.Status == http.StatusOK
}

// startsLongDelay reports whether the bot may hold work back for longer than
// restTime after a call: it met a rate limit, or it asked for a merge, which it
// does not repeat for half a minute.
func startsLongDelay(call sandbox.Call) bool {
	return call.Status == http.StatusTooManyRequests || call.Status == http.StatusForbidden ||
		strings.HasSuffix(call.Path, "/merge") || strings.HasSuffix(call.Path, "/graphql")
}

// looks reports whether a call is the one that every poll of the repository makes.
func looks(call sandbox.Call) bool {
	return call.Service == sandbox.GitHub && strings.HasSuffix(call.Path, "/pulls")
}

// Settle waits until the bot has looked at the repository three times with no
// write to either service. Use it before saying that something did not happen.
// Work behind a timer, such as a repair, may still be to come.
func (r *Rig) Settle() {
	r.t.Helper()
	start := len(r.Calls())
	r.Eventually("the bot to go quiet", func() bool {
		n := 0
		for _, call := range r.Calls()[start:] {
			if Writes(call) {
				n = 0
			} else if looks(call) {
				n++
			}
		}
		return n > 3
	})
}

// Writes reports whether a call can change what people see.
func Writes(call sandbox.Call) bool {
	if call.Service == sandbox.GitHub {
		return call.Method != http.MethodGet && !strings.HasSuffix(call.Path, "/access_tokens")
	}
	return strings.Contains(call.Path, "/chat.") && !strings.HasSuffix(call.Path, ".getPermalink")
}

// WritesSince returns the writes among the calls after the first n.
func (r *Rig) WritesSince(n int) []sandbox.Call {
	var writes []sandbox.Call
	for _, call := range r.Calls()[n:] {
		if Writes(call) {
			writes = append(writes, call)
		}
	}
	return writes
}

// Contains fails the test unless text holds each of the parts.
func (r *Rig) Contains(text string, parts ...string) {
	r.t.Helper()
	if !holdsAll(text, parts) {
		r.t.Errorf("want all of %q in:\n%s", parts, text)
	}
}

// Lacks fails the test if text holds any of the parts.
func (r *Rig) Lacks(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			r.t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func holdsAll(text string, parts []string) bool {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return false
		}
	}
	return true
}
