package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func fails(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error that says %q", err, words)
	}
}

func TestASecondBotOnOneFileIsRefused(t *testing.T) {
	t.Parallel()
	database := storetest.SQLite(t)
	s, _ := open(t, database)
	alias := filepath.Join(t.TempDir(), "alias.db")
	if os.Symlink(database, alias) != nil {
		alias = database
	}
	_, err := store.Open(t.Context(), alias)
	fails(t, err, "in use by another `rfcgate serve`")
	check(t, s.Close())
	open(t, alias)
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, _ := open(t, database)
		check(t, s.Close())
		direct(t, database, `INSERT INTO rfcgate_migrations (version_id, is_applied) VALUES (9999, true)`)
		before, _ := os.ReadFile(database)
		if _, err := store.Open(t.Context(), database); !errors.Is(err, store.ErrNewer) {
			t.Errorf("got %v, want ErrNewer", err)
		}
		after, _ := os.ReadFile(database)
		same(t, "the file is as it was", string(after) == string(before), true)
	})
}

func TestAFileThatIsNoDatabaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	path, text := storetest.SQLite(t), strings.Repeat("registers: []\n", 100)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := store.Open(t.Context(), path)
	fails(t, err, "check that the database setting")
	same(t, "the file", string(must(os.ReadFile(path))), text)
	_, err = store.Open(t.Context(), t.TempDir())
	fails(t, err, "is a folder")
}

func TestAPathMayHoldAnyCharacter(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "new folder", "50% #1 在庫.db")
	open(t, path)
	if info := must(os.Stat(path)); info.Size() == 0 {
		t.Error("the database went elsewhere")
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		for range 2 {
			if _, err := store.OpenReader(t.Context(), database); !errors.Is(err, store.ErrNotCreated) {
				t.Errorf("got %v, want ErrNotCreated", err)
			}
		}
		same(t, "probe", must(store.Probe(t.Context(), database)), "will be set up when the bot starts")
		if files, _ := os.ReadDir(filepath.Dir(database)); len(files) > 0 {
			t.Errorf("%v was created", files)
		}
		open(t, database)
		same(t, "probe while in use", must(store.Probe(t.Context(), database)), "is ready")
	})
}

func TestAPasswordIsNeverShown(t *testing.T) {
	t.Parallel()
	// None of these is dialled: each is refused as it is read.
	for _, url := range []string{
		"postgres://bot:hunter@two@127.0.0.1/db",
		"postgres://bot:12/hunter@127.0.0.1/db",
		"postgres://bot:hunter%zz@127.0.0.1/db",
		"postgres://bot:hunter@127.0.0.1/db?sslmode=sometimes",
	} {
		_, err := store.Open(t.Context(), url)
		fails(t, err, "percent-encode")
		if strings.Contains(err.Error(), "hunter") {
			t.Errorf("the password is in: %v", err)
		}
	}
	wrong := strings.Replace(storetest.Postgres(t), "@", "hunter@", 1)
	_, err := store.Open(t.Context(), wrong)
	fails(t, err, "cannot reach PostgreSQL")
	if strings.Contains(err.Error(), "hunter") {
		t.Errorf("the password is in: %v", err)
	}
}

func TestABackupOfALiveDatabaseHoldsWhatWasAcknowledged(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	database, backup := storetest.SQLite(t), storetest.SQLite(t)
	s, id := open(t, database)
	must(s.Append(ctx, id, 0, "", act("cart", gate.Raise)))
	check(t, store.Backup(ctx, database, backup))
	want := must(s.Records(ctx, id))
	must(s.Append(ctx, id, 1, "", act("cart", gate.Approve)))

	fails(t, store.Backup(ctx, database, backup), "exists already")
	same(t, "files beside the backup", len(must(os.ReadDir(filepath.Dir(backup)))), 1)
	restored, _ := open(t, backup)
	same(t, "records", must(restored.Records(ctx, id)), want)

	fails(t, store.Backup(ctx, storetest.SQLite(t), storetest.SQLite(t)), "not been created")
	fails(t, store.Backup(ctx, "postgres://127.0.0.1/db", storetest.SQLite(t)), "pg_dump")
}

func TestACopyKnowsWhichEventsCameBeforeIt(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		is(t, "marking no database", store.MarkRestored(ctx, database), store.ErrNotCreated)
		s, id := open(t, database)
		seq := must(s.Append(ctx, id, 0, "", act("cart", gate.Raise)))
		if !store.IsPostgres(database) {
			backup := storetest.SQLite(t)
			check(t, store.Backup(ctx, database, backup))
			restored, _ := open(t, backup)
			same(t, "a backup's mark", must(restored.Restored(ctx, id)), seq)
		}
		same(t, "the original's", must(s.Restored(ctx, id)), 0)
		for version := range int64(2) {
			check(t, store.MarkRestored(ctx, database))
			later := must(s.Append(ctx, id, version+1, "", act("cart", gate.Object)))
			same(t, "the mark", must(s.Restored(ctx, id)), seq)
			seq = later
		}
	})
}

func TestADatabaseOfTheFirstReleaseIsReadAndThenUpgraded(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		s, id := open(t, database)
		must(s.Append(ctx, id, 0, "", act("cart", gate.Raise)))
		want := must(s.Records(ctx, id))
		check(t, s.Close())
		direct(t, database, `DROP TABLE identity; DROP TABLE trial_write; DELETE FROM rfcgate_migrations WHERE version_id > 1`)

		same(t, "probe", must(store.Probe(ctx, database)), "will be upgraded when the bot starts")
		reader := must(store.OpenReader(ctx, database))
		same(t, "records before", must(reader.Records(ctx, id)), want)
		check(t, reader.Close())

		s, _ = open(t, database)
		same(t, "records after", must(s.Records(ctx, id)), want)
		identity := must(s.Identity(ctx))
		check(t, s.Close())
		s, _ = open(t, database)
		same(t, "identity after a restart", must(s.Identity(ctx)), identity)
		same(t, "a new database's id for the register", store.FirstID("example/shop"), id)
	})
}
