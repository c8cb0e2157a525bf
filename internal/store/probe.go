package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Probe finds out whether Open would work, and leaves the database as it is. If
// so, it returns words that follow the database's name, such as "is ready".
func Probe(ctx context.Context, database string) (string, error) {
	state := "is ready"
	reader, err := OpenReader(ctx, database)
	if err == nil {
		err = errors.Join(reader.checkVersion(ctx), reader.Close())
	}
	switch {
	case err == nil:
	case errors.Is(err, ErrNotCreated):
		state = "will be set up when the bot starts"
	case errors.Is(err, ErrOlder):
		state = "will be upgraded when the bot starts"
	default:
		return "", err
	}
	if IsPostgres(database) {
		return state, probePostgres(ctx, database)
	}
	return state, probeFolder(filepath.Dir(database))
}

func probePostgres(ctx context.Context, url string) error {
	e, err := connectPostgres(ctx, url)
	if err != nil {
		return err
	}
	db := e.db
	defer db.Close()
	var recent, standby, creates bool
	err = db.QueryRowContext(ctx, `SELECT current_setting('server_version_num')::int >= 140000, pg_is_in_recovery(),
		COALESCE(has_schema_privilege(current_schema(), 'CREATE'), false)`).Scan(&recent, &standby, &creates)
	switch {
	case err != nil:
		return err
	case !recent:
		return errors.New("this PostgreSQL is too old; use version 14 or newer")
	case standby:
		return errors.New("this PostgreSQL is a read-only standby; name the primary")
	case !creates:
		return errors.New("this user may not create tables; make it the database's owner, or grant it CREATE on its schema")
	}
	return nil
}

// probeFolder makes and removes a file in the nearest folder that exists: no
// reading of permissions is right on every system.
func probeFolder(dir string) error {
	file, err := os.CreateTemp(dir, ".rfcgate-probe-*")
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		return probeFolder(parent)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s (%w); set database to a path that this user may write", dir, errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
