package store_test

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func is(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

func TestNothingIsAcknowledgedOnceTheFileIsTakenAway(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody remove an open file")
	}
	// Each case gives the database to open afterwards, and the acts that it must hold.
	// The backup has one act, and the running bot two.
	for name, c := range map[string]struct {
		do     func(path, backup string) error
		suffix string
		acts   int
	}{
		"deleted":         {do: func(path, _ string) error { return os.Remove(path) }},
		"its log deleted": {do: func(path, _ string) error { return os.Remove(path + "-wal") }, acts: 2},
		"moved":           {do: func(path, _ string) error { return os.Rename(path, path+".moved") }, suffix: ".moved", acts: 2},
		"replaced":        {do: func(path, backup string) error { return os.Rename(backup, path) }, acts: 1},
		"overwritten":     {do: func(path, backup string) error { return os.WriteFile(path, must(os.ReadFile(backup)), 0o600) }, acts: 1},
		"emptied":         {do: func(path, _ string) error { return os.Truncate(path, 0) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx := t.Context()
			path, backup := storetest.SQLite(t), storetest.SQLite(t)
			s, id := open(t, path)
			l := lead(t, s)
			must(s.Append(ctx, id, 0, "first", act("cart", gate.Raise)))
			check(t, store.Backup(ctx, path, backup))
			must(s.Append(ctx, id, 1, "second", act("cart", gate.Approve)))
			check(t, s.Ready(ctx))

			check(t, c.do(path, backup))
			_, err := s.Append(ctx, id, 2, "third", act("cart", gate.Undo))
			is(t, "an act", err, store.ErrFileChanged)
			_, err = s.Records(ctx, id)
			is(t, "a pass's read", err, store.ErrFileChanged)
			is(t, "a pass's commit", l.Commit(ctx, id, reconcile.Findings{}), store.ErrFileChanged)
			is(t, "readiness", s.Ready(ctx), store.ErrFileChanged)
			_ = s.Close()

			s, id = open(t, path+c.suffix)
			same(t, "acts after a restart", len(must(s.History(ctx, id, ""))), c.acts)
			check(t, s.Ready(ctx))
		})
	}
}

func TestOtherProgramsMayUseTheFile(t *testing.T) {
	t.Parallel()
	path := storetest.SQLite(t)
	s, id := open(t, path)
	must(s.Append(t.Context(), id, 0, "", act("cart", gate.Raise)))
	direct(t, path, `PRAGMA wal_checkpoint(TRUNCATE); VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	must(s.Append(t.Context(), id, 1, "", act("cart", gate.Approve)))
	check(t, s.Ready(t.Context()))
}

func TestADatabaseThatCannotGrowIsUnreadyUntilItCan(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		s, id := open(t, database)
		check(t, s.Ready(ctx))
		large := act("cart", gate.Raise)
		large.Args.Text = strings.Repeat("A long proposal. ", 2000)

		// SQLite has a cap on its pages. PostgreSQL has none, so it refuses large rows.
		fill := func() { check(t, s.Exec(ctx, `PRAGMA max_page_count = 1`)) }
		free := func() { check(t, s.Exec(ctx, `PRAGMA max_page_count = 1000000`)) }
		if store.IsPostgres(database) {
			fill = func() {
				direct(t, database, `ALTER TABLE events ADD CONSTRAINT room CHECK (length(body) < 1000); ALTER TABLE trial_write ADD CONSTRAINT room CHECK (length(filler) < 1000)`)
			}
			free = func() {
				direct(t, database, `ALTER TABLE events DROP CONSTRAINT room; ALTER TABLE trial_write DROP CONSTRAINT room`)
			}
		}
		fill()
		if _, err := s.Append(ctx, id, 0, "", large); err == nil {
			t.Fatal("the act fitted")
		}
		for range 2 {
			is(t, "readiness", s.Ready(ctx), store.ErrUnwritable)
		}
		free()
		check(t, s.Ready(ctx))
		must(s.Append(ctx, id, 0, "", large))
	})
}
