package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// On PostgreSQL the leader is whichever session holds an advisory lock. A leader
// that is cut off steps down within pingEvery + answerWithin, which is before
// the server drops its silent session and so frees the lock.
const (
	askEvery     = 200 * time.Millisecond
	pingEvery    = 500 * time.Millisecond
	answerWithin = 3 * time.Second

	leaderSettings = `
		SET idle_session_timeout = '4s';
		SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 2`
)

func (e *postgresEngine) elect(ctx context.Context, wake func(reconcile.RegisterID)) (func(context.Context), error) {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return nil, err
	}
	if err := e.awaitLock(ctx, conn); err != nil {
		hangUp(conn)
		return nil, err
	}
	return func(term context.Context) {
		defer hangUp(conn)
		for term.Err() == nil {
			listen(term, conn, wake)
			if execWithTimeout(term, conn, `SELECT 1`) != nil {
				return
			}
		}
	}, nil
}

// awaitLock asks again and again. One long wait would not notice a dead
// connection, and would keep the server from vacuuming.
func (e *postgresEngine) awaitLock(ctx context.Context, conn *pgx.Conn) error {
	if err := execWithTimeout(ctx, conn, leaderSettings); err != nil {
		return fmt.Errorf("cannot prepare a session for the leader's lock (%w); rfcgate needs PostgreSQL 14 or newer", err)
	}
	for {
		var won bool
		ask, cancel := context.WithTimeout(ctx, answerWithin)
		err := conn.QueryRow(ask, `SELECT pg_try_advisory_lock($1, $2)`, leaderLock, e.scope).Scan(&won)
		cancel()
		if err != nil {
			return err
		}
		if won {
			return execWithTimeout(ctx, conn, `LISTEN `+e.channel())
		}
		select {
		case <-time.After(askEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// listen passes on wake-ups until the next ping is due, or the connection breaks.
func listen(ctx context.Context, conn *pgx.Conn, wake func(reconcile.RegisterID)) {
	ctx, cancel := context.WithTimeout(ctx, pingEvery)
	defer cancel()
	for {
		notification, err := conn.WaitForNotification(ctx)
		if notification != nil {
			wake(reconcile.RegisterID(notification.Payload))
		}
		if err != nil {
			return
		}
	}
}

func execWithTimeout(ctx context.Context, conn *pgx.Conn, statement string) error {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	_, err := conn.Exec(ctx, statement)
	return err
}

// hangUp ends a session, and with it the session's locks.
func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), pingEvery)
	defer cancel()
	_ = conn.Close(ctx)
}
