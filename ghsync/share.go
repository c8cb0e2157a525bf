package ghsync

import (
	"context"
	"time"
)

// Many registers share one credential's calls. This file keeps them from spending
// all of it on polls, or on a start.
const (
	// pollReads is what a poll of a quiet repository with open pull requests costs.
	pollReads = 5
	// firstReads is how many registers are read for the first time at once.
	firstReads = 4
)

// LeastPoll returns the shortest time between polls at which this many registers
// leave half of GitHub's limit for acts. It is zero if the budget is lifted.
func (c *Client) LeastPoll(registers int) time.Duration {
	return c.service.Every(registers * pollReads).Truncate(time.Second)
}

// AwaitTurn waits until the last minute's calls leave room for acts. First reads
// also go a few at a time: were all to start at once, the limit would stop each
// part of the way, minute after minute.
func (r *Repository) AwaitTurn(ctx context.Context) (leave func(), _ error) {
	leave = func() {}
	if r.base == nil {
		if err := r.client.turns.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		leave = func() { r.client.turns.Release(1) }
	}
	for wait := r.client.service.UntilQuiet(); wait > 0; wait = r.client.service.UntilQuiet() {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			leave()
			return nil, ctx.Err()
		}
	}
	return leave, nil
}
