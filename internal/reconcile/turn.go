package reconcile

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// recentAct is for how long someone is taken to be waiting for their act.
const recentAct = 5 * time.Minute

// errWoken ends a pass that was woken while it waited for its turn.
var errWoken = errors.New("woken before the read")

// awaitTurn holds back a read while calls are scarce, unless someone has just acted on
// the register. A wake-up may be such an act, so it ends the wait.
func (g *gitLoop) awaitTurn(ctx context.Context, records []gate.Record) (leave func(), _ error) {
	if slices.ContainsFunc(records, hasRecentAct) {
		return func() {}, nil
	}
	waiting, stop := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	defer watcher.Wait() // it reads g, which a halt replaces, and may hold the wake-up
	defer stop()
	watcher.Go(func() {
		select {
		case <-g.wakeGit:
			g.wakeGit.send()
			stop()
		case <-waiting.Done():
		}
	})
	leave, err := g.repo.AwaitTurn(waiting)
	if err != nil && ctx.Err() == nil {
		return nil, errWoken
	}
	return leave, err
}

func hasRecentAct(r gate.Record) bool {
	return slices.ContainsFunc(r.Acts, func(act gate.Event) bool { return time.Since(act.At) < recentAct })
}
