// Package bot joins the settings, the database, the rules, Slack and GitHub into
// a running program, and lets an operator watch it. It decides nothing about RFCs.
package bot

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/ghsync"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
)

// bot is one replica.
type bot struct {
	config  *config.Config
	log     *slog.Logger
	store   *store.Store
	github  *ghsync.Client
	slack   *handlers.App
	metrics *metrics
	routes  *http.ServeMux
	// server is set once the registers are open.
	server atomic.Pointer[handlers.Server]
}

// Run runs the bot until ctx ends, finishes the work in hand, and returns nil.
// It needs only its database to start: outages of GitHub and Slack are waited out.
func Run(ctx context.Context, cfg *config.Config, log *slog.Logger) error {
	err := run(ctx, cfg, log)
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

func run(ctx context.Context, cfg *config.Config, log *slog.Logger) (err error) {
	b := &bot{config: cfg, log: log, slack: handlers.New(*cfg, log), metrics: newMetrics(), routes: http.NewServeMux()}
	if b.github, err = ghsync.New(cfg.GitHub, b.metrics.countRequests); err != nil {
		return err
	}
	if b.store, err = store.Open(ctx, cfg.Database.Reveal()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.store.Close()) }()

	b.routeProbes()
	listener, err := b.listen()
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	// Slack's handlers are told to finish only when no more requests can reach them.
	open, closed := context.WithCancel(context.WithoutCancel(ctx))
	group.Go(func() error {
		defer closed()
		return b.serveHTTP(ctx, listener)
	})
	group.Go(func() error {
		registers, err := b.openRegisters(ctx)
		if err != nil {
			return err
		}
		server := b.routeServices(registers)
		group.Go(func() error { return server.Run(open) })
		log.Info("running", "registers", len(registers), "database", cfg.Database.String(), "slack", cfg.Slack.Transport)
		return reconcile.Run(ctx, b.store, registers, log)
	})
	defer log.Info("stopped")
	return group.Wait()
}
