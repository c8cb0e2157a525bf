package reconcile

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"
)

const (
	// drainTimeout is how long a write that is under way may run on after a stop.
	drainTimeout = 5 * time.Second
	// electionPause is the pause before trying again to lead.
	electionPause = 500 * time.Millisecond
)

// Run runs the registers' passes whenever this replica leads, until ctx ends.
func Run(ctx context.Context, store Store, registers []*Register, log *slog.Logger) error {
	byID := make(map[RegisterID]*Register, len(registers))
	for _, r := range registers {
		byID[r.id] = r
	}
	wake := func(id RegisterID) {
		if r := byID[id]; r != nil {
			r.wakeGit.send()
			r.wakeChat.send()
		}
	}
	for ctx.Err() == nil {
		switch leader, err := store.Lead(ctx, wake); {
		case err == nil:
			log.Info("leading")
			lead(ctx, leader, registers)
			leader.Resign()
			log.Info("no longer leading")
		case ctx.Err() == nil:
			log.Warn("cannot try for the lead", "error", err)
		}
		select {
		case <-time.After(electionPause):
		case <-ctx.Done():
		}
	}
	return nil
}

// lead runs two loops for each register, so that neither service waits for the
// other, until ctx ends or another replica leads.
func lead(ctx context.Context, leader Leader, registers []*Register) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// Reads stop with ctx. A write that has begun gets a moment to finish and be
	// recorded, unless another replica leads and may be making the same write.
	writes, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	go func() {
		select {
		case <-leader.Ended():
			stop()
			abort()
		case <-ctx.Done():
			time.AfterFunc(drainTimeout, abort)
		}
	}()

	yield := func() { yieldToActs(ctx, registers) }
	var loops sync.WaitGroup
	for _, r := range registers {
		git, chat := newGitLoop(r, leader), newChatLoop(r, leader)
		loops.Go(func() {
			r.loop(ctx, r.wakeGit, yield, func() (time.Time, error) { return git.passOrHalt(ctx, writes) })
		})
		loops.Go(func() { r.loop(ctx, r.wakeChat, yield, func() (time.Time, error) { return chat.pass(ctx, writes) }) })
	}
	loops.Wait()
}

// loop runs a pass whenever it is woken, or the time that the last pass named comes.
func (r *Register) loop(ctx context.Context, woken wakeUp, yield func(), pass func() (next time.Time, err error)) {
	var retry backoff
	for ctx.Err() == nil {
		next, err := catchPanic(pass)
		if err == nil {
			retry = backoff{}
		} else if ctx.Err() == nil {
			r.log.Error("pass failed", "error", err)
			retry.fail(r.settings.Poll, Failure{})
			next = retry.until
		}
		woken.wait(ctx, next)
		yield()
		woken.clear() // the next pass sees all that has happened so far
	}
}

// yieldToActs waits, for half a second at most, until this replica is recording no
// act. A pass for each act of a burst would take the processor from the clicks that
// are still to be acknowledged, and one pass afterwards does the same work.
func yieldToActs(ctx context.Context, registers []*Register) {
	const lookEvery, longest = 5 * time.Millisecond, 500 * time.Millisecond
	accepting := func(r *Register) bool { return r.accepting.Load() > 0 }
	end := time.Now().Add(longest)
	for slices.ContainsFunc(registers, accepting) && time.Now().Before(end) && ctx.Err() == nil {
		time.Sleep(lookEvery)
	}
}

// wakeUp wakes a loop. Any number that are sent while the loop is busy count as one.
type wakeUp chan struct{}

func newWakeUp() wakeUp { return make(wakeUp, 1) }

func (w wakeUp) send() {
	select {
	case w <- struct{}{}:
	default:
	}
}

func (w wakeUp) clear() {
	select {
	case <-w:
	default:
	}
}

func (w wakeUp) pending() bool { return len(w) > 0 }

func (w wakeUp) wait(ctx context.Context, until time.Time) {
	timer := time.NewTimer(time.Until(until))
	defer timer.Stop()
	select {
	case <-w:
	case <-timer.C:
	case <-ctx.Done():
	}
}

// soonest returns the earliest of the moments that are set.
func soonest(first time.Time, others ...time.Time) time.Time {
	for _, at := range others {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}
