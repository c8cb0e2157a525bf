package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

const (
	// busyTimeout is how long to wait for another program that has locked the
	// file. It leaves time to tell Slack that nothing was recorded.
	busyTimeout = "_busy_timeout=1500"
	writing     = "mode=rw&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1&_txlock=immediate"
	// lockTimeout lets a process that was just killed finish dying.
	lockTimeout = 500 * time.Millisecond
)

// sqliteEngine serves one process, so the leader is chosen, and woken, in memory.
type sqliteEngine struct {
	lock    *flock.Flock
	guard   *fileGuard
	writer  *writer
	leading *semaphore.Weighted // held while someone leads
	waker   atomic.Pointer[func(reconcile.RegisterID)]
}

func openSQLite(ctx context.Context, path string) (_ *Store, err error) {
	lock, err := claim(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("%s: %w", path, err), lock.Close())
		}
	}()
	// Look before opening it for writing, which itself changes the file.
	if reader, err := OpenReader(ctx, path); err == nil {
		_ = reader.Close()
	} else if !needsMigration(err) {
		return nil, err
	}
	writeDB, err := connectSQLite(path, writing, 1)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, writeDB, goose.DialectSQLite3); err != nil {
		return nil, errors.Join(err, writeDB.Close())
	}
	readDB, err := connectSQLite(path, "mode=ro", connections-leaderWrites)
	if err != nil {
		return nil, errors.Join(err, writeDB.Close())
	}
	guard, err := guardFile(ctx, path, writeDB)
	if err != nil {
		return nil, errors.Join(err, readDB.Close(), writeDB.Close())
	}
	reader := newReader(readDB)
	reader.intact = guard.check
	engine := &sqliteEngine{lock: lock, guard: guard, writer: startWriter(writeDB, guard), leading: semaphore.NewWeighted(1)}
	return &Store{Reader: reader, engine: engine}, nil
}

// claim creates the file if need be, for its owner alone, and takes a lock that
// the system releases however the process ends.
func claim(ctx context.Context, path string) (*flock.Flock, error) {
	target, err := createFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot create the database (%w); set database to a path that this user may write", err)
	}
	lock := flock.New(target + ".lock")
	wait, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	_, err = lock.TryLockContext(wait, lockTimeout/20)
	switch {
	case err == nil:
		return lock, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s is in use by another `rfcgate serve`; stop that one first, or use PostgreSQL to run several", path)
	}
	return nil, fmt.Errorf("cannot lock the database (%w); this user must be able to write in its folder", err)
}

// createFile returns the path without symbolic links, so that a file has one lock.
func createFile(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// Closing a file drops this process's SQLite locks on it, so open only a new one.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		var file *os.File
		if file, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
			err = file.Close()
		}
	} else if err == nil && info.IsDir() {
		err = fmt.Errorf("%s is a folder, not a file", path)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func readSQLite(_ context.Context, path string) (*sql.DB, error) {
	target, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotCreated
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach the database (%w); set database to a path that this user may write", err)
	}
	// Reading a database that is not in use creates two files beside it, and only
	// a connection that may write removes them again.
	mode := "mode=rw"
	if _, err := os.Stat(target + "-wal"); err == nil {
		mode = "mode=ro"
	}
	return connectSQLite(target, mode, 1)
}

func connectSQLite(path, options string, size int) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // Windows: /C:/…
	uri := url.URL{Scheme: "file", Path: path, RawQuery: options + "&" + busyTimeout}
	connector, err := sqlite.NewConnector(uri.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(preparing{connector})
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db, nil
}

func (e *sqliteEngine) write(ctx context.Context, woken reconcile.RegisterID, do change) error {
	if err := e.writer.write(ctx, do); err != nil || woken == "" {
		return err
	}
	return e.wake(ctx, woken)
}

func (e *sqliteEngine) wake(_ context.Context, id reconcile.RegisterID) error {
	if wake := e.waker.Load(); wake != nil {
		(*wake)(id)
	}
	return nil
}

func (e *sqliteEngine) elect(ctx context.Context, wake func(reconcile.RegisterID)) (func(context.Context), error) {
	if err := e.leading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	e.waker.Store(&wake)
	return func(term context.Context) {
		<-term.Done()
		e.waker.Store(nil)
		e.leading.Release(1)
	}, nil
}

// shareLock is not needed: a transaction that writes excludes all others.
func (e *sqliteEngine) shareLock() string { return "" }

func (e *sqliteEngine) close() error {
	return errors.Join(e.writer.close(), e.guard.file.Close(), e.lock.Close())
}
