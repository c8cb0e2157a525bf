package faults

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/ghsync"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
)

// bot is one life of the bot, joined as package bot joins it, but for a wrapper
// that sees each commit.
type bot struct {
	store   *store.Store
	id      reconcile.RegisterID
	webhook http.Handler
	life    context.Context
	die     context.CancelFunc
	ended   chan struct{}
}

// start starts a bot, which has nothing of the last but its database.
func (w *world) start() {
	ctx := context.Background()
	settings, log := w.config.Registers[0], slog.New(slog.NewTextHandler(&w.log, nil))
	b := &bot{ended: make(chan struct{})}
	b.life, b.die = context.WithCancel(ctx)
	client, err := ghsync.New(w.config.GitHub, nil)
	w.Must(err)
	b.store, err = store.Open(ctx, w.config.Database.Reveal())
	w.Must(err)
	b.id, err = b.store.Enrol(ctx, settings.Name, settings.Repo)
	w.Must(err)

	policy := gate.Policy{Quorum: settings.Quorum, SelfApproval: settings.SelfApproval, Zone: settings.Timezone,
		AuthorBranchInFolders: true, Check: settings.Check, BranchPrefix: settings.PullRequests.BranchPrefix}
	if settings.GitHubReviews {
		policy.GitHubReviews, policy.Report = true, gate.ReportIfPrivate
		policy.People = map[string]gate.UserID{rig.Approver: gate.UserID(settings.People[rig.Approver])}
	}
	for _, kind := range settings.AutoMerge {
		policy.AutoMerge = append(policy.AutoMerge, gate.Kind(kind))
	}
	app, db := handlers.New(*w.config, log), watchedStore{b.store, w, b}
	register := reconcile.NewRegister(b.id, reconcile.Settings{Name: settings.Name, Repo: settings.Repo, Dir: settings.Dir,
		Channel: settings.Channel, Policy: policy, Poll: w.config.Poll, Sweep: sweep}, db, client.Repository(settings), app.Channel(b.id, settings), log)
	b.webhook = client.Webhook(func(string) { _ = register.Wake(ctx) }) // with SQLite, waking cannot fail

	w.note("the bot starts")
	w.bot.Store(b)
	w.network.plug()
	go func() {
		defer close(b.ended)
		var parts sync.WaitGroup
		var slackErr error
		parts.Go(func() { slackErr = app.Server(register).Run(b.life) })
		err := reconcile.Run(b.life, db, []*reconcile.Register{register}, log)
		parts.Wait()
		if err = errors.Join(err, slackErr, b.store.Close()); err != nil {
			w.t.Errorf("the bot ended with: %v", err)
		}
	}()
}

// crash kills the bot: from this moment it reaches neither service, nor its database.
func (w *world) crash() {
	w.note("the bot crashes")
	w.network.unplug()
	w.bot.Load().die()
}

func (b *bot) alive() bool { return b.life.Err() == nil }

// revive starts the bot again if it has crashed.
func (w *world) revive() {
	b := w.bot.Load()
	if b.alive() {
		return
	}
	<-b.ended
	time.Sleep(time.Second)
	w.start()
}

// restart is a crash between two calls, and a new start.
func (w *world) restart() {
	w.crash()
	w.revive()
}

var errDatabase = errors.New("disk I/O error")

// commit runs one of a bot's commits, unless something goes wrong with it.
func (w *world) commit(b *bot, name string, do func() error) error {
	if !b.alive() {
		return errDatabase
	}
	m := w.meet(call{service: database, name: name, write: true})
	if !m.drop && m.status == 0 {
		return do()
	}
	if m.acts {
		_ = do() // nobody hears how it went
	}
	return errDatabase
}

type watchedStore struct {
	reconcile.Store
	world *world
	bot   *bot
}

func (s watchedStore) Append(ctx context.Context, id reconcile.RegisterID, version int64, token string, act gate.Event) (seq int64, _ error) {
	err := s.world.commit(s.bot, "Append", func() (err error) {
		seq, err = s.Store.Append(context.WithoutCancel(ctx), id, version, token, act)
		return err
	})
	return seq, err
}

func (s watchedStore) Lead(ctx context.Context, wake func(reconcile.RegisterID)) (reconcile.Leader, error) {
	leader, err := s.Store.Lead(ctx, wake)
	return watchedLeader{leader, s.world, s.bot}, err
}

// watchedLeader's commits ignore their context, which a crash just after them ends.
type watchedLeader struct {
	reconcile.Leader
	world *world
	bot   *bot
}

func (l watchedLeader) Commit(ctx context.Context, id reconcile.RegisterID, findings reconcile.Findings) error {
	return l.world.commit(l.bot, "Commit", func() error { return l.Leader.Commit(context.WithoutCancel(ctx), id, findings) })
}

func (l watchedLeader) SavePosting(ctx context.Context, id reconcile.RegisterID, posting reconcile.Posting) error {
	return l.world.commit(l.bot, "SavePosting", func() error { return l.Leader.SavePosting(context.WithoutCancel(ctx), id, posting) })
}

func (l watchedLeader) MarkTried(ctx context.Context, id reconcile.RegisterID, notice string, at time.Time) error {
	return l.world.commit(l.bot, "MarkTried", func() error { return l.Leader.MarkTried(context.WithoutCancel(ctx), id, notice, at) })
}

func (l watchedLeader) MarkSent(ctx context.Context, id reconcile.RegisterID, notice string) error {
	return l.world.commit(l.bot, "MarkSent", func() error { return l.Leader.MarkSent(context.WithoutCancel(ctx), id, notice) })
}
