package ghsync

import (
	"context"
	"time"
)

// Many registers share one credential's calls. This file keeps them from spending
// all of it on polls, or on reads that the limit cuts short.
const (
	// pollReads is what a poll of a quiet repository with open pull requests costs.
	pollReads = 5
	coldReads = 4
)

// LeastPoll returns the shortest time between polls at which this many registers
// leave half of GitHub's limit for acts. It is zero if the budget is lifted.
func (c *Client) LeastPoll(registers int) time.Duration {
	return c.service.Every(registers * pollReads).Truncate(time.Second)
}

// takeTurn lets a few repositories at a time be read for the first time. Were all
// to start at once, the limit would stop each part of the way, minute after minute.
func (r *Repository) takeTurn(ctx context.Context) (leave func(), _ error) {
	if r.base != nil {
		return func() {}, nil
	}
	select {
	case r.client.cold <- struct{}{}:
		return func() { <-r.client.cold }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
