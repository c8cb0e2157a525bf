package reconcile

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// errDefect marks a fault in this program, such as a panic.
var errDefect = errors.New("a defect in rfcgate; please report it")

// catchPanic turns a panic into an error, so that it stops one register's pass and
// not the whole bot.
func catchPanic(pass func() (time.Time, error)) (next time.Time, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: panic: %v\n%s", errDefect, cause, debug.Stack())
		}
	}()
	return pass()
}

// forgetHaltsAfter is how long passes must work for the next halt to count as a new one.
const forgetHaltsAfter = 10 * time.Minute

// passOrHalt runs a pass. After a defect, or stored data that cannot be read, no
// later pass may work either, while people can still undo the rulings behind green
// statuses. So the register halts: it fails closed until a pass works again.
func (g *gitLoop) passOrHalt(ctx, writes context.Context) (time.Time, error) {
	if time.Now().Before(g.halts.until) {
		return g.halts.until, nil
	}
	next, err := catchPanic(func() (time.Time, error) { return g.pass(ctx, writes) })
	if !errors.Is(err, errDefect) && !errors.Is(err, ErrUnreadable) {
		g.halted = g.halted && err != nil
		return next, err
	}
	// The backoff outlives a pass that works: a defect in a step that needs a green
	// status would otherwise turn that status on and off as fast as passes can run.
	halts := g.halts
	if time.Since(halts.until) > forgetHaltsAfter {
		halts = backoff{}
	}
	halts.fail(g.settings.Poll, Failure{})
	*g = *newGitLoop(g.Register, g.leader) // a panic may have left any of its state half changed
	g.halts, g.halted = halts, true
	_, blockErr := catchPanic(func() (time.Time, error) { return time.Time{}, g.blockMerges(ctx, writes) })
	return time.Time{}, errors.Join(err, blockErr)
}

// blockMerges fails the check on whatever touches the register's files, and passes
// it on the rest. It uses neither the records nor the rules, which are what failed.
func (g *gitLoop) blockMerges(ctx, writes context.Context) error {
	if !g.settings.Policy.Check {
		return nil
	}
	snapshot, err := g.repo.Read(ctx, gate.Watch{})
	if err != nil {
		return err
	}
	var errs []error
	set := func(head gate.SHA, shown gate.Status, touches bool) {
		status := gate.Status{Verdict: gate.Success, Reason: "It does not touch the register or the ledger."}
		if touches {
			status = gate.Status{Verdict: gate.Failure, Reason: "The bot has stopped judging this register. Ask whoever runs it to read its log."}
		}
		if shown != status && (touches || shown.Verdict != gate.Success) && ctx.Err() == nil {
			errs = append(errs, g.repo.SetStatus(writes, head, status))
		}
	}
	for _, pull := range snapshot.Pulls {
		if pull.State == gate.PullOpen {
			set(pull.Head, pull.Status, pull.Change != nil)
		}
	}
	for _, queued := range snapshot.Queue {
		set(queued.Head, queued.Status, queued.Change != nil)
	}
	return errors.Join(errs...)
}
