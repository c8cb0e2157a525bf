package store

import "context"

// The passes of many registers could take every connection, and database/sql
// picks among waiters at random, so a click could wait past Slack's deadline.
// Semaphores limit the passes, which leaves the other connections to clicks.
const (
	bulkReads    = 2
	leaderWrites = 3
	// connections is the size of a pool.
	connections = bulkReads + leaderWrites + 3
)

// inBulk runs a read that grows with the register. Every pass begins with one.
func inBulk[T any](ctx context.Context, r *Reader, read func() (T, error)) (none T, _ error) {
	if err := r.intact(); err != nil {
		return none, err
	}
	if err := r.bulk.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer r.bulk.Release(1)
	return read()
}
