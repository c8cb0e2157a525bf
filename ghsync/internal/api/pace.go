package api

import (
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// GitHub allows 900 points a minute beside 80 writes. A read is one point, a 304
// too, and a write is five.
const (
	usualPoints = 900
	usualWrites = 80
	writePoints = 5
)

// pace keeps all calls within a number of points a minute. Zero is no limit.
type pace struct {
	limit int

	mu    sync.Mutex
	spent []time.Time // one for each point, oldest first
}

// newPace follows the budget for writes: lifting or raising that does the same here.
func newPace(writesPerMinute int) *pace {
	if writesPerMinute == 0 {
		return &pace{}
	}
	return &pace{limit: usualPoints * max(writesPerMinute, usualWrites) / usualWrites}
}

// Every returns how often a number of reads can be made with half of all the
// calls, which leaves the other half for acts. With no limit it is zero.
func (s *Service) Every(reads int) time.Duration {
	if s.pace.limit == 0 {
		return 0
	}
	return 2 * time.Minute * time.Duration(reads) / time.Duration(s.pace.limit)
}

// UntilQuiet returns how long it will be until the last minute's calls leave a
// fifth of the limit free. Polls take at most half, so that moment does come.
func (s *Service) UntilQuiet() time.Duration { return s.pace.untilQuiet(time.Now()) }

func (p *pace) untilQuiet(now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.until(p.limit*4/5, now)
}

func (p *pace) spend(write bool, now time.Time) error {
	if p.limit == 0 {
		return nil
	}
	// Reads stop a little early, so that a pass which has read can still open its pull request.
	points, limit := 1, p.limit-leastBudget*writePoints
	if write {
		points, limit = writePoints, p.limit
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if wait := p.until(limit-points, now); wait > 0 {
		return &reconcile.Failure{Cause: "The budget for calls to GitHub is spent for now.", RetryAfter: wait}
	}
	for range points {
		p.spent = append(p.spent, now)
	}
	return nil
}

// until returns how long it will be until no more than so many points count.
func (p *pace) until(points int, now time.Time) time.Duration {
	// GitHub counts a call when it arrives, which may be a little later than now.
	const window = time.Minute + time.Second
	for len(p.spent) > 0 && now.Sub(p.spent[0]) >= window {
		p.spent = p.spent[1:]
	}
	if excess := len(p.spent) - points; excess > 0 {
		return window - now.Sub(p.spent[excess-1])
	}
	return 0
}
