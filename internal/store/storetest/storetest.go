// Package storetest gives each test an empty database of its own.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/rfcgate/rfcgate/internal/testenv"
)

// SQLite returns the path of a database that does not exist yet.
func SQLite(t testing.TB) string {
	return filepath.Join(t.TempDir(), "rfcgate.db")
}

// Postgres returns the URL of a new schema, which is dropped after the test, on
// the server that RFCGATE_TEST_POSTGRES names. Sessions that use the URL have
// the schema's name as their application_name.
func Postgres(t testing.TB) string {
	t.Helper()
	server := testenv.Setting(t, "RFCGATE_TEST_POSTGRES")
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal("RFCGATE_TEST_POSTGRES is not a URL")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	execute(t, server, "CREATE SCHEMA "+schema)
	t.Cleanup(func() { execute(t, server, "DROP SCHEMA "+schema+" CASCADE") })
	query := address.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	address.RawQuery = query.Encode()
	return address.String()
}

// Disconnect makes the server end every session on a URL from Postgres.
func Disconnect(t testing.TB, database string) {
	t.Helper()
	execute(t, database, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()`)
}

// Each runs a test on both databases, in parallel.
func Each(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { t.Parallel(); test(t, Postgres(t)) })
}

func execute(t testing.TB, database, statement string) {
	t.Helper()
	ctx := context.Background() // the test's has ended when clean-ups run
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
