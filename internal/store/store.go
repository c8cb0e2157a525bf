// Package store keeps the bot's state in SQLite or PostgreSQL. The queries are
// the same on both; an engine supplies the little that differs. It knows the
// rules' types only as things to store, and nothing of Slack or GitHub.
package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// queryTimeout keeps a pass from waiting for ever on a connection that went silent.
const queryTimeout = 30 * time.Second

// Store is a database that is open for the bot.
type Store struct {
	*Reader
	engine engine

	mu     sync.Mutex
	leader *leader // the latest, which may have been replaced

	// For Ready. trying guards tried, the time of the last trial write.
	writeFailed atomic.Bool
	trying      *semaphore.Weighted
	tried       time.Time
}

var _ reconcile.Store = (*Store)(nil)

// engine is what SQLite and PostgreSQL do differently.
type engine interface {
	// write commits a change durably, or none of it. Unless woken is empty, it
	// then wakes that register on the leader.
	write(ctx context.Context, woken reconcile.RegisterID, do change) error
	wake(ctx context.Context, id reconcile.RegisterID) error
	// elect waits for the leader's lock. The function that it returns holds the
	// lock and passes on wake-ups, until its context ends or the lock is in doubt.
	elect(ctx context.Context, wake func(reconcile.RegisterID)) (hold func(context.Context), err error)
	// shareLock ends a SELECT whose rows must not change until the commit.
	shareLock() string
	close() error
}

// change is the work of one transaction. It must use the context it is given.
type change func(ctx context.Context, tx *sql.Tx) error

// IsPostgres tells a PostgreSQL URL from the path of an SQLite file.
func IsPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// Open opens a database, creating and migrating it as needed. One process at a
// time may have an SQLite file open in this way.
func Open(ctx context.Context, database string) (*Store, error) {
	open := openSQLite
	if IsPostgres(database) {
		open = openPostgres
	}
	s, err := open(ctx, database)
	if err != nil {
		return nil, err
	}
	s.trying = semaphore.NewWeighted(1)
	if err := s.ensureIdentity(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close resigns, if this replica leads, and closes the database.
func (s *Store) Close() error {
	if l := s.latestLeader(); l != nil {
		l.Resign()
	}
	_ = s.intact() // closing must not write our log into a file that has replaced ours
	// Readers go first: SQLite's last connection folds the log into the file.
	return errors.Join(s.Reader.Close(), s.engine.close())
}

// Wake implements reconcile.Store.
func (s *Store) Wake(ctx context.Context, id reconcile.RegisterID) error {
	return s.engine.wake(ctx, id)
}

func transact(ctx context.Context, db *sql.DB, do change) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// changed runs a statement, and reports whether it touched any row.
func changed(ctx context.Context, tx *sql.Tx, query string, args ...any) (bool, error) {
	result, err := tx.ExecContext(ctx, query, args...)
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// collect runs a query, and turns each row into a value.
func collect[T any](ctx context.Context, db *sql.DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
