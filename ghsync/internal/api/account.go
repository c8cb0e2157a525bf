package api

import (
	"bytes"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// account is what GitHub's limits apply to: a token's user, or one installation of an App.
type account struct {
	installation int64 // zero for a token

	tokenMu     sync.Mutex
	token       string
	renewAt     time.Time
	permissions Permissions

	mu      sync.Mutex
	barred  map[resource]time.Time
	strikes int // limits in a row that named no time to come back
}

// resource is a kind of call with a primary limit of its own.
type resource int

const (
	restCalls resource = iota
	graphQLCalls
)

// allow fails while GitHub has asked us to stay away.
func (a *account) allow(kind resource, now time.Time) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if wait := a.barred[kind].Sub(now); wait > 0 {
		return limitFailure(wait, a.barred[restCalls].Before(now))
	}
	return nil
}

// observe returns a failure if the answer says that a limit was reached, and
// bars further calls for as long as it asks.
func (a *account) observe(kind resource, resp *http.Response, body []byte, now time.Time) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !limited(kind, resp, body) {
		if resp.StatusCode < http.StatusMultipleChoices && isWrite(resp.Request) {
			a.strikes = 0
		}
		return nil
	}
	wait, named := retryAfter(resp.Header, now)
	primary := resp.Header.Get("X-Ratelimit-Remaining") == "0"
	if reset, err := strconv.ParseInt(resp.Header.Get("X-Ratelimit-Reset"), 10, 64); !named && primary && err == nil {
		wait, named = time.Unix(reset, 0).Sub(serverTime(resp.Header, now)), true
	}
	if !named {
		wait = time.Minute << min(a.strikes, 4)
		if !now.Before(a.barred[kind]) { // calls that were in flight together are one strike
			a.strikes++
		} else {
			wait = a.barred[kind].Sub(now)
		}
	}
	wait = min(max(wait, time.Second), time.Hour)
	if a.barred == nil {
		a.barred = map[resource]time.Time{}
	}
	a.barred[kind] = now.Add(wait)
	if !primary {
		a.barred[restCalls], a.barred[graphQLCalls] = now.Add(wait), now.Add(wait)
	}
	return limitFailure(wait, primary && kind == graphQLCalls)
}

func limited(kind resource, resp *http.Response, body []byte) bool {
	switch resp.StatusCode {
	case http.StatusTooManyRequests:
		return true
	case http.StatusForbidden:
		body = bytes.ToLower(body)
		return resp.Header.Get("X-Ratelimit-Remaining") == "0" || resp.Header.Get("Retry-After") != "" ||
			bytes.Contains(body, []byte("rate limit")) || bytes.Contains(body, []byte("abuse"))
	case http.StatusOK:
		return kind == graphQLCalls && slices.ContainsFunc(graphQLErrors(body), func(e graphQLError) bool {
			return strings.HasPrefix(e.Type, "RATE_LIMIT")
		})
	}
	return false
}

func retryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(value); err == nil {
		return at.Sub(serverTime(header, now)), true
	}
	return 0, false
}

// serverTime lets a wait be measured on GitHub's clock, should ours be wrong.
func serverTime(header http.Header, fallback time.Time) time.Time {
	if at, err := http.ParseTime(header.Get("Date")); err == nil {
		return at
	}
	return fallback
}

func limitFailure(wait time.Duration, narrow bool) error {
	return &reconcile.Failure{Cause: "GitHub's rate limit was reached.", RetryAfter: wait, Narrow: narrow}
}
