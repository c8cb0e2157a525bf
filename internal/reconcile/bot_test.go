package reconcile_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

// The cases run the real loops on real SQLite, against the fakes. Time is that of
// testing/synctest, so a minute passes as soon as nothing is left to do in it.

var (
	author    = gate.Person{ID: "U0", Name: "author"}
	approver  = gate.Person{ID: "U1", Name: "approver"}
	approver2 = gate.Person{ID: "U2", Name: "approver2"}
)

const oneOpenRFC = `# Proposals

## RFC-0001 — Keep carts in Redis
**Status:** Open · **Raised:** 2000-01-01
<!-- id: rfc-0001 | status: open -->

**Proposal.** Carts move to Redis.

**Resolution.** Pending.
`

// bot is a replica. Its fields may be changed while it is stopped.
type bot struct {
	*shop    // its first register
	t        *testing.T
	database string
	settings reconcile.Settings
	shops    []*shop

	store *watchedStore
	log   logBuffer
	stop  func()
}

// shop is one register, with its two services.
type shop struct {
	*reconcile.Register
	repo    *repository
	channel *channel
}

func newShop() *shop { return &shop{repo: newRepository(oneOpenRFC), channel: &channel{}} }

// newBot returns a bot that has not started.
func newBot(t *testing.T, shops ...*shop) *bot {
	return &bot{t: t, database: storetest.SQLite(t), shop: shops[0], shops: shops, settings: reconcile.Settings{
		Policy: gate.Policy{Check: true, SelfApproval: true, BranchPrefix: "rfcgate/"}, Cap: &reconcile.HourlyCap{},
	}}
}

// withBot runs a case on a bot that has posted its one card.
func withBot(t *testing.T, run func(*testing.T, *bot)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		b := newBot(t, newShop())
		b.start()
		run(t, b)
	})
}

func (b *bot) start() {
	db, err := store.Open(b.t.Context(), b.database)
	b.must(err)
	b.store = &watchedStore{Store: db}
	log := slog.New(slog.NewTextHandler(&b.log, nil))
	var registers []*reconcile.Register
	for i, s := range b.shops {
		b.settings.Name = string(rune('a' + i))
		id, err := db.Enrol(b.t.Context(), b.settings.Name, b.settings.Name)
		b.must(err)
		s.Register = reconcile.NewRegister(id, b.settings, b.store, s.repo, s.channel, log)
		registers = append(registers, s.Register)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- reconcile.Run(ctx, b.store, registers, log) }()
	b.stop = sync.OnceFunc(func() {
		cancel()
		b.must(errors.Join(<-ended, db.Close()))
		time.Sleep(time.Minute) // for the timers that a stop starts
	})
	b.t.Cleanup(b.stop)
	settle()
}

// settle lets enough time pass for any retry, and too little for a sweep.
func settle() {
	time.Sleep(45 * time.Second)
	synctest.Wait()
}

func (b *bot) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// request is a click on the card as it is now.
func (s *shop) request(by gate.Person, kind gate.Kind) gate.Request {
	cards, err := s.Cards(context.Background())
	if err != nil {
		panic(err)
	}
	return gate.Request{Kind: kind, By: by, Ref: cards[len(cards)-1].Ref, Token: rand.Text(), Args: gate.Args{Text: "A reason."}}
}

func (b *bot) act(by gate.Person, kind gate.Kind) {
	b.t.Helper()
	b.must(b.Accept(b.t.Context(), b.request(by, kind)))
}

// events gives the kinds in the log.
func (b *bot) events() (kinds []gate.Kind) {
	events, err := b.store.History(b.t.Context(), b.ID(), "")
	b.must(err)
	for _, event := range events {
		kinds = append(kinds, event.Kind)
	}
	return kinds
}

// sql changes the database behind the bot's back.
func (b *bot) sql(statement string) {
	db, err := sql.Open("sqlite", b.database)
	b.must(err)
	_, err = db.Exec(statement)
	b.must(errors.Join(err, db.Close()))
}

// watchedStore lets mishaps reach Append, and lets a case end the leader's term.
type watchedStore struct {
	*store.Store
	service
	leader reconcile.Leader
}

func (s *watchedStore) Append(ctx context.Context, id reconcile.RegisterID, version int64, token string, act gate.Event) (seq int64, err error) {
	err = s.call(ctx, "Append", func() (err error) {
		seq, err = s.Store.Append(ctx, id, version, token, act)
		return err
	})
	return seq, err
}

// Lead wins once. After that, another replica leads.
func (s *watchedStore) Lead(ctx context.Context, wake func(reconcile.RegisterID)) (_ reconcile.Leader, err error) {
	if s.leader != nil {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	s.leader, err = s.Store.Lead(ctx, wake)
	return s.leader, err
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) count(words string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), words)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func list[T any](items ...T) []T { return items }
