package store

import (
	"context"
	"database/sql"
	"errors"
)

// maxBatch bounds how long the first change of a batch waits for the others.
const maxBatch = 32

// writer runs changes on SQLite's one writing connection, in the order of their
// arrival; database/sql would pick among waiters at random. Changes that wait
// together share a commit, so a burst of clicks costs a few syncs, not one each.
type writer struct {
	db      *sql.DB
	guard   *fileGuard
	queue   chan job
	stop    context.CancelFunc
	stopped chan struct{}
}

type job struct {
	do   change
	done chan error
}

func startWriter(db *sql.DB, guard *fileGuard) *writer {
	ctx, stop := context.WithCancel(context.Background())
	w := &writer{db: db, guard: guard, queue: make(chan job), stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(w.stopped)
		for {
			select {
			case first := <-w.queue:
				w.commit(w.gather(first))
			case <-ctx.Done():
				return
			}
		}
	}()
	return w
}

// write gives up only while the change is queued. Once it has begun, the caller
// learns what became of it.
func (w *writer) write(ctx context.Context, do change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := make(chan error, 1)
	select {
	case w.queue <- job{do, done}:
		return <-done
	case <-ctx.Done():
		return ctx.Err()
	case <-w.stopped:
		return errors.New("the database is closed")
	}
}

func (w *writer) gather(first job) []job {
	batch := []job{first}
	for len(batch) < maxBatch {
		select {
		case next := <-w.queue:
			batch = append(batch, next)
		default:
			return batch
		}
	}
	return batch
}

// commit undoes a change that fails, and keeps the rest.
func (w *writer) commit(batch []job) {
	if err := w.guard.check(); err != nil {
		for _, job := range batch {
			job.done <- err
		}
		return
	}
	results := make([]error, len(batch))
	err := transact(context.Background(), w.db, func(ctx context.Context, tx *sql.Tx) error {
		if len(batch) == 1 {
			return batch[0].do(ctx, tx)
		}
		for i, job := range batch {
			if _, err := tx.ExecContext(ctx, `SAVEPOINT change`); err != nil {
				return err
			}
			end := `RELEASE change`
			if results[i] = job.do(ctx, tx); results[i] != nil {
				end = `ROLLBACK TO change; RELEASE change`
			}
			// This fails if SQLite gave up the whole transaction, as on a full disk.
			if _, err := tx.ExecContext(ctx, end); err != nil {
				return errors.Join(results[i], err)
			}
		}
		return nil
	})
	for i, job := range batch {
		if err != nil {
			results[i] = err
		}
		job.done <- results[i]
	}
}

func (w *writer) close() error {
	w.stop()
	<-w.stopped
	return w.db.Close()
}
