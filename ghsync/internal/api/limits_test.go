package api

import (
	"errors"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

func waitOf(err error) time.Duration {
	if f, ok := errors.AsType[*reconcile.Failure](err); ok {
		return f.RetryAfter
	}
	return 0
}

func TestTheBudgetAllowsBurstsWithinSlidingWindows(t *testing.T) {
	b, _ := newBudget(80, 500)
	start := time.Now()
	now, bursts := start, []int{0}
	for now.Sub(start) < time.Hour {
		if _, err := b.spend(nil, now); err != nil {
			now, bursts = now.Add(waitOf(err)), append(bursts, 0)
		} else {
			bursts[len(bursts)-1]++
		}
	}
	if len(bursts) != 8 || bursts[0] != 80 || bursts[5] != 80 || bursts[6] != 20 {
		t.Errorf("bursts = %v, want six of 80 and one of 20", bursts)
	}
}

func TestAReservationIsKeptFromOthers(t *testing.T) {
	b, _ := newBudget(4, 0)
	holder, other, now := &Session{}, &Session{}, time.Now()
	if err := b.reserve(holder, 4, false, now); err != nil {
		t.Fatal(err)
	}
	if _, err := b.spend(other, now); err == nil {
		t.Error("another register took a reserved write")
	}
	if _, err := b.spend(holder, now); err != nil {
		t.Error(err)
	}
	b.release(holder)
	if _, err := b.spend(other, now); err != nil {
		t.Error(err)
	}
}

func TestReadsLeaveRoomForOnePullRequest(t *testing.T) {
	p, now := newPace(80), time.Now()
	count := func(write bool) (n int) {
		for p.spend(write, now) == nil {
			n++
		}
		return n
	}
	if reads, writes := count(false), count(true); reads != 880 || writes != 4 {
		t.Errorf("%d reads and %d writes in a minute", reads, writes)
	}
	now = now.Add(waitOf(p.spend(false, now)))
	if reads := count(false); reads != 880 {
		t.Errorf("%d reads after the wait", reads)
	}
}

func TestParseHost(t *testing.T) {
	for address, want := range map[string]string{
		"":                                "https://api.github.com/ https://api.github.com/graphql",
		"https://github.com":              "https://api.github.com/ https://api.github.com/graphql",
		"https://example.ghe.com":         "https://api.example.ghe.com/ https://api.example.ghe.com/graphql",
		"https://git.example.com":         "https://git.example.com/api/v3/ https://git.example.com/api/graphql",
		"https://api.example.com/api/v3/": "https://api.example.com/api/v3/ https://api.example.com/api/graphql",
	} {
		host, err := ParseHost(address)
		if got := host.rest.String() + " " + host.graphQL; err != nil || got != want {
			t.Errorf("ParseHost(%q) = %s, %v; want %s", address, got, err, want)
		}
	}
	for _, address := range []string{"git.example.com", "https://user:password@git.example.com"} {
		if _, err := ParseHost(address); err == nil {
			t.Errorf("ParseHost(%q) was accepted", address)
		}
	}
}
