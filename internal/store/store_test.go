package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
	"github.com/rfcgate/rfcgate/register"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 5, time.UTC)

// must unwraps a result that the test cannot go on without.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// open returns a store that knows one register.
func open(t testing.TB, database string) (*store.Store, reconcile.RegisterID) {
	t.Helper()
	s, err := store.Open(t.Context(), database)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s, must(s.Enrol(t.Context(), "shop", "example/shop"))
}

func lead(t testing.TB, s *store.Store) reconcile.Leader {
	return must(s.Lead(t.Context(), func(reconcile.RegisterID) {}))
}

func act(key gate.Key, kind gate.Kind) gate.Event {
	return gate.Event{Key: key, Kind: kind, By: gate.Person{ID: "U1", Name: "approver"}, At: noon}
}

func TestAnActSurvivesARestartExactly(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, id := open(t, database)
		want := act("cart", gate.Approve)
		want.Seen, want.Where, want.Target = "abc", 7, 3
		want.Args = gate.Args{Text: "NUL \x00, 在庫, '); DROP TABLE events; -- \\u0000", Options: []string{"a"}}
		const token = "click\x00\xff"
		want.Seq = must(s.Append(t.Context(), id, 0, token, want))
		check(t, s.Close())

		s, _ = open(t, database)
		same(t, "record", must(s.Record(t.Context(), id, "cart")), gate.Record{Key: "cart", Version: 1, Acts: []gate.Event{want}})
		same(t, "its token", must(s.Appended(t.Context(), id, token)), true)
		same(t, "a like token", must(s.Appended(t.Context(), id, "click\x00\xfe")), false)
		same(t, "no record", must(s.Record(t.Context(), id, "none\x00")).Version, 0)
	})
}

func TestAStaleOrRepeatedActChangesNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, id := open(t, database)
		must(s.Append(t.Context(), id, 0, "first", act("cart", gate.Raise)))
		before := must(s.Records(t.Context(), id))
		for name, try := range map[string]struct {
			key     gate.Key
			version int64
			token   string
		}{
			"created twice":          {"cart", 0, "second"},
			"wrong version":          {"cart", 2, "second"},
			"no such record":         {"other", 1, "second"},
			"same token":             {"cart", 1, "first"},
			"same token, new record": {"other", 0, "first"},
		} {
			if _, err := s.Append(t.Context(), id, try.version, try.token, act(try.key, gate.Approve)); !errors.Is(err, reconcile.ErrStale) {
				t.Errorf("%s: got %v, want ErrStale", name, err)
			}
		}
		same(t, "records", must(s.Records(t.Context(), id)), before)
		same(t, "events", len(must(s.History(t.Context(), id, ""))), 1)
	})
}

// On SQLite winners and losers share commits, so this also shows that a loser
// takes nobody with it.
func TestOfSimultaneousRulingsOneWins(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, id := open(t, database)
		const rfcs, clicks = 8, 6
		var group sync.WaitGroup
		var winners sync.Map
		for i := range rfcs * clicks {
			group.Go(func() {
				key := gate.Key(fmt.Sprint("rfc-", i%rfcs))
				seq, err := s.Append(t.Context(), id, 0, fmt.Sprint(i), act(key, gate.Approve))
				if err == nil {
					if _, twice := winners.LoadOrStore(key, seq); twice {
						t.Errorf("%s has two winners", key)
					}
				} else if !errors.Is(err, reconcile.ErrStale) {
					t.Error(err)
				}
			})
		}
		group.Wait()
		records := must(s.Records(t.Context(), id))
		same(t, "records", len(records), rfcs)
		for _, r := range records {
			if seq, _ := winners.Load(r.Key); len(r.Acts) != 1 || r.Acts[0].Seq != seq {
				t.Errorf("%s holds %+v, but the act that was acknowledged is %v", r.Key, r.Acts, seq)
			}
		}
	})
}

func TestAPassSettlesActsOnceAndKeepsLaterOnes(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		s, id := open(t, database)
		l := lead(t, s)
		raise := must(s.Append(ctx, id, 0, "", act("cart", gate.Raise)))
		read := must(s.Record(ctx, id, "cart"))
		approve := must(s.Append(ctx, id, read.Version, "", act("cart", gate.Approve)))

		read.Number = 12
		memory := gate.Memory{Head: "c0ffee", BaseSeen: true}
		files := register.Files{Register: "RFC.md", Content: map[string][]byte{"RFC.md": []byte("\xef\xbb\xbf\xff\x00\r\n")}}
		check(t, l.Commit(ctx, id, reconcile.Findings{
			Memory: &memory, Files: &files, Records: []gate.Record{read},
			Outcomes: []gate.Event{{Key: "cart", Kind: gate.Landed, Target: raise}},
		}))
		check(t, l.Commit(ctx, id, reconcile.Findings{Outcomes: []gate.Event{{Key: "cart", Kind: gate.Lapsed, Target: raise}}}))

		after := must(s.Record(ctx, id, "cart"))
		if after.Number != 12 || after.Version <= 2 || len(after.Acts) != 1 || after.Acts[0].Seq != approve {
			t.Errorf("the record is %+v; want number 12, a new version, and the approval alone", after)
		}
		var kinds []gate.Kind
		for _, event := range must(s.History(ctx, id, "cart")) {
			kinds = append(kinds, event.Kind)
		}
		same(t, "history", kinds, []gate.Kind{gate.Raise, gate.Approve, gate.Landed})
		same(t, "memory", must(s.Memory(ctx, id)), memory)
		same(t, "files", must(s.Files(ctx, id)), files)
		same(t, "backlog", must(s.Backlogs(ctx)), []store.Backlog{{Register: id, Acts: 1, Oldest: noon}})

		other := must(s.Enrol(ctx, "other", "example/other"))
		same(t, "another register's records", len(must(s.Records(ctx, other))), 0)
		same(t, "another register's memory", must(s.Memory(ctx, other)), gate.Memory{})
	})
}

func TestANoticeIsSentOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		s, id := open(t, database)
		l := lead(t, s)
		notice := func(id string) gate.Notice { return gate.Notice{ID: id, Lines: []message.Line{{{Text: id}}}} }
		findings := reconcile.Findings{Notices: []gate.Notice{notice("z"), notice("m"), notice("a")}}
		check(t, l.Commit(ctx, id, findings))
		check(t, l.MarkSent(ctx, id, "m"))
		check(t, l.MarkTried(ctx, id, "z", noon))
		check(t, l.Commit(ctx, id, findings))
		same(t, "outbox", must(l.Outbox(ctx, id)), []reconcile.QueuedNotice{{Notice: notice("z"), Tried: noon}, {Notice: notice("a")}})
	})
}

func TestAPostingGivesItsRecordALink(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		ctx := t.Context()
		s, id := open(t, database)
		l := lead(t, s)
		must(s.Append(ctx, id, 0, "", act("cart", gate.Raise)))
		check(t, l.SavePosting(ctx, id, reconcile.Posting{Key: "cart", Tried: noon}))
		posted := reconcile.Posting{Key: "cart", Message: "1.2", Link: "https://chat.example/p12", Revision: "r"}
		check(t, l.SavePosting(ctx, id, posted))
		same(t, "postings", must(l.Postings(ctx, id)), []reconcile.Posting{posted})
		same(t, "link", must(s.Record(ctx, id, "cart")).Link, posted.Link)
	})
}

func TestARegisterKeepsItsIDThroughARenameOrAMove(t *testing.T) {
	storetest.Each(t, func(t *testing.T, database string) {
		s, id := open(t, database)
		enrol := func(name, location string) reconcile.RegisterID { return must(s.Enrol(t.Context(), name, location)) }
		same(t, "renamed", enrol("store", "example/shop"), id)
		same(t, "moved", enrol("store", "example/store"), id)
		if enrol("new", "example/shop") == id {
			t.Error("a new register at the old location took over the moved one's records")
		}
		_, again := open(t, storetest.SQLite(t))
		same(t, "in a new database", again, id)
	})
}

func BenchmarkAppend(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			s, id := open(b, database(b))
			for version := int64(0); b.Loop(); version++ {
				must(s.Append(b.Context(), id, version, fmt.Sprint(version), act("cart", gate.Object)))
			}
		})
	}
}
