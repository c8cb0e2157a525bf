package diagnosis

import (
	"context"
	"slices"
	"time"
)

// stepWithin bounds one step, and so the wait after an interrupt.
const stepWithin = time.Minute

// Writes is one service's part of rfcgate doctor --trial for one register: it
// makes each kind of write once, reads it back and takes it back. Building one
// makes no call.
type Writes struct {
	Register string
	Plan     string     // what Steps will do, in sentences; shown before it starts
	Steps    func(*Run) // makes every call inside Run.Step or Run.CleanUp
}

// Step makes calls and grades them.
type Step func(context.Context) Finding

// Run is a Writes in progress.
type Run struct {
	ctx      context.Context
	register string
	report   func(Finding)
	cleanUps []Step
}

// Perform runs the steps, then the clean-ups, and reports each finding as it
// comes. The clean-ups also run after a failure, a panic or the end of ctx.
func (w Writes) Perform(ctx context.Context, report func(Finding)) {
	r := &Run{ctx: ctx, register: w.Register, report: report}
	defer func() {
		for _, step := range slices.Backward(r.cleanUps) {
			r.take(step)
		}
	}()
	w.Steps(r)
}

// Step takes a step and reports whether it went without a failure. After an
// interrupt it takes none, and returns false. An interrupt does not cancel the
// step in progress: a write cut short could leave something of unknown name.
func (r *Run) Step(step Step) bool { return r.ctx.Err() == nil && r.take(step) }

// CleanUp adds a step for the end; the last added runs first. Add it before the
// write that it takes back, since a write that fails may have taken effect. It
// returns the zero Finding if there was nothing to take back, and otherwise its
// fix says what is left to remove by hand.
func (r *Run) CleanUp(step Step) { r.cleanUps = append(r.cleanUps, step) }

func (r *Run) take(step Step) bool {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), stepWithin)
	defer cancel()
	finding := step(ctx)
	if finding != (Finding{}) {
		finding.Register = r.register
		r.report(finding)
	}
	return finding.Grade != Failed
}
