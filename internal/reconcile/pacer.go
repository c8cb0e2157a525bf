package reconcile

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// backoff spaces out the attempts at something that keeps failing.
type backoff struct {
	delay time.Duration
	until time.Time
}

// The longest delays. An outage's is short, for a prompt recovery. What only a
// person can fix may last for days, and each try counts against the service's rate limit.
const (
	longestInOutage   = 30 * time.Second
	longestUntilFixed = 3 * time.Minute
)

// fail doubles the delay, which starts at a second. With a short poll, the delay
// starts at one poll and ends at eight. The zero Failure stands for any trouble that
// passes by itself.
func (b *backoff) fail(poll time.Duration, failure Failure) {
	longest := longestInOutage
	if failure.Fix != "" {
		longest = longestUntilFixed
	}
	b.delay = min(max(2*b.delay, min(poll, time.Second)), 8*poll, longest)
	b.until = time.Now().Add(max(b.delay, failure.RetryAfter))
}

// pacer decides when to call one service again. Each job backs off by itself,
// so that one that keeps failing holds up no other.
type pacer struct {
	poll time.Duration
	log  *slog.Logger

	pausedUntil time.Time       // the service asked for no calls until then
	jobs        map[string]*job // those that are not done, by name
	// nextInLine is tried even in what looks like an outage. Otherwise two jobs that
	// always fail would keep all those after them from ever being tried.
	nextInLine *job

	// Each pass starts these two afresh.
	failuresInARow int
	retry          time.Time // when the first job that waits is due
}

type job struct {
	backoff
	failure string // the last, so that one that lasts is logged once
	// Whether this pass asked for the job, and whether it skipped it for an outage.
	wanted, skipped bool
}

// outageAfter is how many failures in a row make a pass leave its other jobs for the next.
const outageAfter = 2

func newPacer(poll time.Duration, log *slog.Logger) *pacer {
	return &pacer{poll: poll, log: log, jobs: map[string]*job{}}
}

// begin starts a pass. It forgets the jobs that the last one did not want, and
// of those that it skipped, puts the one that has been due longest next in line.
func (p *pacer) begin() {
	p.nextInLine, p.failuresInARow, p.retry = nil, 0, time.Time{}
	for name, j := range p.jobs {
		if !j.wanted {
			delete(p.jobs, name)
		} else if j.skipped && (p.nextInLine == nil || j.until.Before(p.nextInLine.until)) {
			p.nextInLine = j
		}
		j.wanted, j.skipped = false, false
	}
}

// attempt runs a job unless it must wait, and reports whether it succeeded. A
// service's failure is returned apart from any other error, which ends the pass.
func (p *pacer) attempt(name string, do func() error) (done bool, failure *Failure, err error) {
	j := p.jobs[name]
	if j == nil {
		j = &job{backoff: backoff{until: time.Now()}}
		p.jobs[name] = j
	}
	j.wanted = true
	until := j.until
	if p.pausedUntil.After(until) {
		until = p.pausedUntil
	}
	if time.Now().Before(until) {
		p.retry = soonest(p.retry, until)
		return false, nil, nil
	}
	if p.failuresInARow >= outageAfter && j != p.nextInLine {
		j.skipped = true
		return false, nil, nil
	}
	switch err = do(); {
	case err == nil:
		if j.failure != "" {
			p.log.Info("call works again", "job", name)
		}
		delete(p.jobs, name)
		p.failuresInARow = 0
		return true, nil, nil
	case errors.Is(err, ErrMoved):
		p.postpone(j, Failure{})
		return false, nil, nil
	case errors.As(err, &failure):
		p.failed(name, j, failure)
		return false, failure, nil
	}
	return false, nil, err
}

func (p *pacer) failed(name string, j *job, failure *Failure) {
	level := slog.LevelWarn
	if j.failure == failure.Error() {
		level = slog.LevelDebug
	}
	j.failure = failure.Error()
	p.log.Log(context.Background(), level, "call failed", "job", name, "error", j.failure, "retry_after", failure.RetryAfter)
	p.postpone(j, *failure)
	if !failure.Narrow {
		p.failuresInARow++
		p.pausedUntil = time.Now().Add(failure.RetryAfter)
	}
}

func (p *pacer) postpone(j *job, failure Failure) {
	j.fail(p.poll, failure)
	p.retry = soonest(p.retry, j.until)
}
