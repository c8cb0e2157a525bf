package store_test

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

// replicas returns two stores on one database. SQLite allows only one.
func replicas(t *testing.T, database string) (first, second *store.Store, id reconcile.RegisterID) {
	first, id = open(t, database)
	if !store.IsPostgres(database) {
		return first, first, id
	}
	second, _ = open(t, database)
	return first, second, id
}

// direct runs a statement behind the store's back.
func direct(t *testing.T, database, statement string) {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(database) {
		driver = "pgx"
	}
	db := must(sql.Open(driver, database))
	defer db.Close()
	must(db.ExecContext(t.Context(), statement))
}

func receive[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(20 * time.Second):
		t.Fatal("gave up waiting for " + what)
		panic("unreachable")
	}
}

// refusesEveryWrite tries each of a leader's writes.
func refusesEveryWrite(t *testing.T, l reconcile.Leader, id reconcile.RegisterID) {
	t.Helper()
	ctx := t.Context()
	for name, err := range map[string]error{
		"Commit":      l.Commit(ctx, id, reconcile.Findings{Memory: &gate.Memory{Head: "late"}}),
		"SavePosting": l.SavePosting(ctx, id, reconcile.Posting{Key: "cart"}),
		"MarkTried":   l.MarkTried(ctx, id, "n", noon),
		"MarkSent":    l.MarkSent(ctx, id, "n"),
	} {
		if err == nil {
			t.Errorf("a replaced leader's %s was accepted", name)
		}
	}
}

func TestOneReplicaLeadsAtATime(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		first, second, id := replicas(t, database)
		old := lead(t, first)
		same(t, "leading", first.Leading(), true)

		brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		if _, err := second.Lead(brief, func(reconcile.RegisterID) {}); err == nil {
			t.Fatal("two replicas lead")
		}

		old.Resign()
		same(t, "leading after resigning", first.Leading(), false)
		check(t, lead(t, second).Commit(t.Context(), id, reconcile.Findings{Memory: &gate.Memory{Head: "new"}}))
		refusesEveryWrite(t, old, id)
		same(t, "head", must(first.Memory(t.Context(), id)).Head, "new")
	})
}

func TestALeaderThatDoesNotKnowItWasReplacedCannotWrite(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, id := open(t, database)
		l := lead(t, s)
		direct(t, database, `UPDATE leadership SET epoch = epoch + 1`) // as its successor would
		refusesEveryWrite(t, l, id)
		receive(t, "the leader to step down", l.Ended())
		same(t, "memory", must(s.Memory(t.Context(), id)), gate.Memory{})
	})
}

func TestAnyReplicaWakesTheLeader(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		first, second, id := replicas(t, database)
		woken := make(chan reconcile.RegisterID, 8)
		must(first.Lead(t.Context(), func(id reconcile.RegisterID) { woken <- id }))

		must(second.Append(t.Context(), id, 0, "", act("cart", gate.Raise)))
		same(t, "woken by an act", receive(t, "a wake-up", woken), id)
		same(t, "acts seen on waking", len(must(first.Record(t.Context(), id, "cart")).Acts), 1)
		check(t, second.Wake(t.Context(), id))
		same(t, "woken on request", receive(t, "a wake-up", woken), id)
	})
}

func TestALeaderWhoseConnectionIsCutStepsDownAndCanLeadAgain(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	s, id := open(t, database)
	old := lead(t, s)
	storetest.Disconnect(t, database)
	receive(t, "the leader to step down", old.Ended())
	refusesEveryWrite(t, old, id)

	// The pool's connections were cut too. That must not cost anyone their click.
	must(s.Append(t.Context(), id, 0, "click", act("cart", gate.Raise)))
	check(t, lead(t, s).Commit(t.Context(), id, reconcile.Findings{}))
}

func TestReplicasCanStartTogether(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	errs := make([]error, 3)
	var group sync.WaitGroup
	for i := range errs {
		group.Go(func() {
			s, err := store.Open(t.Context(), database)
			if err == nil {
				_, err = s.Enrol(t.Context(), "shop", "example/shop")
				err = errors.Join(err, s.Close())
			}
			errs[i] = err
		})
	}
	group.Wait()
	check(t, errors.Join(errs...))
}
