package store_test

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func TestAPoolerThatSharesSessionsIsRefusedWithTheFix(t *testing.T) {
	for _, c := range []struct{ mode, setting string }{
		{"transaction", ""},
		{"transaction", "default_pool_size = 1"},
		{"transaction", "server_round_robin = 1\nmin_pool_size = 5"},
		{"statement", ""},
	} {
		t.Run(c.mode+" "+c.setting, func(t *testing.T) {
			t.Parallel()
			database := storetest.Postgres(t)
			s, id := open(t, database)
			must(s.Append(t.Context(), id, 0, "", act("cart", gate.Raise)))
			pooled := storetest.PgBouncer(t, database, c.mode, c.setting)
			_, err := store.Open(t.Context(), pooled)
			fails(t, err, "pool_mode = session")
			_, err = store.Probe(t.Context(), pooled)
			fails(t, err, "pool_mode = session")

			// The audit needs no session.
			reader := must(store.OpenReader(t.Context(), pooled))
			defer reader.Close()
			same(t, "events", len(must(reader.History(t.Context(), id, ""))), 1)
			same(t, "records", len(must(reader.Records(t.Context(), id))), 1)
		})
	}
}

func TestAPoolerInSessionModeCarriesTheLockAndTheWakeUps(t *testing.T) {
	t.Parallel()
	pooled := storetest.PgBouncer(t, storetest.Postgres(t), "session")
	first, second, id := replicas(t, pooled)
	same(t, "probe", must(store.Probe(t.Context(), pooled)), "is ready")
	woken := make(chan reconcile.RegisterID, 1)
	must(first.Lead(t.Context(), func(id reconcile.RegisterID) { woken <- id }))
	must(second.Append(t.Context(), id, 0, "", act("cart", gate.Raise)))
	same(t, "woken", receive(t, "a wake-up", woken), id)
}
