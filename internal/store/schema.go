package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// versionTable is not goose's default, which another program may be using.
const versionTable = "rfcgate_migrations"

const selectVersion = `SELECT COALESCE(MAX(version_id), 0) FROM ` + versionTable

// ErrOlder says that the database has yet to be migrated.
var ErrOlder = errors.New("the database is from an older release; `rfcgate serve` upgrades it when it starts")

// ErrNewer says that this release must not touch the database.
var ErrNewer = errors.New("the database was written by a newer release of rfcgate, and was left as it is; " +
	"run that release, or restore a backup from before the upgrade")

func dialectOf(database string) goose.Dialect {
	if IsPostgres(database) {
		return goose.DialectPostgres
	}
	return goose.DialectSQLite3
}

func migrator(db *sql.DB, dialect goose.Dialect) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, db, files, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
}

// checkSchema returns nil if the database is at this release's version. It asks
// by itself, because goose creates its table when asked.
func checkSchema(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	count := `SELECT COUNT(*) FROM sqlite_master WHERE name = $1`
	if dialect == goose.DialectPostgres {
		count = `SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1`
	}
	var tables, version int64
	err := db.QueryRowContext(ctx, count, versionTable).Scan(&tables)
	if err == nil && tables > 0 {
		err = db.QueryRowContext(ctx, selectVersion).Scan(&version)
	}
	if err != nil {
		return fmt.Errorf("cannot read the database (%w); check that the database setting names rfcgate's own, and that this user may read it", err)
	}
	return judgeVersion(version)
}

func judgeVersion(version int64) error {
	files, _ := migrations.ReadDir("migrations") // embedded, and numbered from one without a gap
	switch latest := int64(len(files)); {
	case version == 0:
		return ErrNotCreated
	case version < latest:
		return ErrOlder
	case version > latest:
		return ErrNewer
	}
	return nil
}

// needsMigration tells checkSchema's answers that migrate fixes.
func needsMigration(err error) bool {
	return errors.Is(err, ErrNotCreated) || errors.Is(err, ErrOlder)
}

// migrate brings the schema up to date. The caller keeps other processes out.
func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect) error {
	if err := checkSchema(ctx, db, dialect); !needsMigration(err) {
		return err
	}
	provider, err := migrator(db, dialect)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("cannot create or upgrade the tables (%w); give rfcgate a database of its own, in which it may create tables", err)
	}
	return nil
}
