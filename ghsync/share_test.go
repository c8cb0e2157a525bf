package ghsync

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
)

func withinLimits(g *config.GitHub) { g.WritesPerMinute, g.WritesPerHour = 80, 500 }

func TestPollsLeaveHalfOfTheLimitForActs(t *testing.T) {
	limited := newWorld(t, setup{github: withinLimits}).client
	for registers, want := range map[int]time.Duration{1: 0, 90: time.Minute, 200: 133 * time.Second} {
		if got := limited.LeastPoll(registers); got != want {
			t.Errorf("%d registers: %s, want %s", registers, got, want)
		}
	}
	if got := newWorld(t, setup{}).client.LeastPoll(200); got != 0 {
		t.Errorf("with no limit: %s", got)
	}
}

func TestAStartLeavesRoomForAnAct(t *testing.T) {
	w := newWorld(t, setup{github: withinLimits})
	starting, stop := context.WithCancel(t.Context())
	var all sync.WaitGroup
	for range 300 {
		repo := w.client.Repository(w.config.Registers[0])
		all.Go(func() {
			leave, err := repo.AwaitTurn(starting)
			if err != nil {
				return
			}
			defer leave()
			if _, err := repo.Read(t.Context(), gate.Watch{}); err != nil {
				t.Errorf("a first read was cut short: %v", err)
			}
			if w.client.service.UntilQuiet() > 0 {
				stop()
			}
		})
	}
	all.Wait()
	stop()
	if calls := len(w.hub.Calls()); calls < 720 || calls > 780 {
		t.Errorf("the start took %d of a minute's 900 calls, want four fifths", calls)
	}
	briefly, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := w.repo.AwaitTurn(briefly)
	equal(t, "a further turn", err, context.DeadlineExceeded)
	w.read(gate.Watch{})
	_, err = w.repo.AwaitTurn(briefly)
	equal(t, "a poll's turn", err, context.DeadlineExceeded)
	w.propose()
}
