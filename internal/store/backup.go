package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Backup copies an SQLite database, which the bot may be using, to a new file.
// The copy is of one moment, and appears whole or not at all. It may be of any
// release, so that it can be made just before an upgrade. It is marked as by MarkRestored.
func Backup(ctx context.Context, database, to string) error {
	if IsPostgres(database) {
		return errors.New("backup copies SQLite databases only; for PostgreSQL, use pg_dump")
	}
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists already; name a new file", to)
	}
	db, err := readSQLite(ctx, database)
	if err != nil {
		return fmt.Errorf("%s: %w", database, err)
	}
	defer db.Close()
	if err := checkSchema(ctx, db, goose.DialectSQLite3); err != nil && !errors.Is(err, ErrOlder) && !errors.Is(err, ErrNewer) {
		return fmt.Errorf("%s: %w", database, err)
	}

	to, err = filepath.Abs(to) // SQLite would read a name such as file:x as a URI
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(to), ".rfcgate-backup-*")
	if err != nil {
		return fmt.Errorf("cannot write %s (%w); name a file in a folder that this user may write", to, errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	_, err = db.ExecContext(ctx, `VACUUM INTO $1`, partial.Name())
	if err == nil {
		err = markCopy(ctx, partial.Name())
	}
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("cannot write %s: %w", to, err)
	}
	return os.Rename(partial.Name(), to)
}

// markRestored notes each register's last event. The note is never removed: it
// concerns no later event. It uses only tables that every release has.
const markRestored = `INSERT INTO documents (register, name, body)
	SELECT id, '` + restoredDocument + `', CAST(last_seq AS TEXT) FROM registers WHERE true
	ON CONFLICT (register, name) DO UPDATE SET body = excluded.body`

// markCopy also clears fileGuard's stamp, which the copy must not share.
func markCopy(ctx context.Context, path string) error {
	db, err := connectSQLite(path, "mode=rw", 1)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `PRAGMA user_version = 0; `+markRestored)
	return errors.Join(err, db.Close())
}

// MarkRestored records that a database is a copy from an earlier moment. Any ruling
// in it may have been undone since, so a bot lapses those that have not landed.
func MarkRestored(ctx context.Context, database string) error {
	reader, err := OpenReader(ctx, database)
	if err != nil {
		return err
	}
	defer reader.Close()
	db := reader.db
	if !IsPostgres(database) {
		if db, err = connectSQLite(database, writing, 1); err != nil {
			return err
		}
		defer db.Close()
	}
	_, err = db.ExecContext(ctx, markRestored)
	return err
}

// Restored implements reconcile.Store.
func (r *Reader) Restored(ctx context.Context, id reconcile.RegisterID) (int64, error) {
	return document[int64](ctx, r.db, id, restoredDocument)
}
