package bot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
)

const (
	// probeTimeout bounds what a probe, a scrape or a webhook asks of the database.
	probeTimeout = 2 * time.Second
	// requestTimeout is the longest that GitHub waits for a webhook's answer.
	requestTimeout = 30 * time.Second
	// drainTimeout outlasts the three seconds in which Slack must be answered.
	drainTimeout = 4 * time.Second
)

// listen returns nil if the settings ask for no listener.
func (b *bot) listen() (net.Listener, error) {
	if b.config.Listen == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", b.config.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; set listen to a free port of this machine", err)
	}
	b.log.Info("listening", "address", listener.Addr().String())
	return listener, nil
}

// serveHTTP returns when ctx has ended and the requests in hand are answered.
func (b *bot) serveHTTP(ctx context.Context, listener net.Listener) error {
	if listener == nil {
		<-ctx.Done()
		return nil
	}
	server := &http.Server{
		Handler:           b.routes,
		ReadHeaderTimeout: 5 * time.Second, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(b.log.Handler(), slog.LevelWarn),
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	_ = server.Shutdown(drain) // whoever is still connected then has been promised nothing
	return nil
}

// routeProbes adds the routes that answer from the first moment.
func (b *bot) routeProbes() {
	b.routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	b.routes.HandleFunc("GET /readyz", b.readiness)
	b.routes.Handle("GET /metrics", b.metrics.handler())
	b.metrics.flag("rfcgate_leader", "1 if this replica runs the passes.", b.store.Leading)
	b.metrics.flag("rfcgate_slack_connected", "1 if Slack can reach this replica, as far as it can tell.", b.connected)
}

func (b *bot) connected() bool {
	server := b.server.Load()
	return server != nil && server.Connected()
}

// readiness says whether this replica can take an act. That needs neither GitHub
// nor the lead. Anyone may ask, so the database's own words go only to the log.
func (b *bot) readiness(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), probeTimeout)
	defer cancel()
	switch err := b.store.Ready(ctx); {
	case errors.Is(err, store.ErrNewer):
		http.Error(w, "a newer release has upgraded the database", http.StatusServiceUnavailable)
	case errors.Is(err, store.ErrFileChanged):
		http.Error(w, "the database file was deleted, moved or replaced", http.StatusServiceUnavailable)
	case errors.Is(err, store.ErrUnwritable):
		b.log.Warn("the database cannot be written; check its free space", "error", err)
		http.Error(w, "the database cannot be written", http.StatusServiceUnavailable)
	case err != nil:
		b.log.Warn("the database does not answer", "error", err)
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
	case !b.connected():
		http.Error(w, "not connected to Slack", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// routeServices lets Slack and GitHub reach the registers.
func (b *bot) routeServices(registers []*reconcile.Register) *handlers.Server {
	desks := make([]handlers.Desk, len(registers))
	byName := make(map[string]*reconcile.Register, len(registers))
	for i, r := range registers {
		desks[i], byName[r.Settings().Name] = b.metrics.desk(r), r
		b.metrics.webhooks.WithLabelValues(r.Settings().Name) // so that it is reported while zero
	}
	server := b.slack.Server(desks...)
	b.routes.Handle("POST /slack", server)
	b.routes.Handle("POST /github", largeOnesInTurn(b.github.Webhook(func(name string) {
		b.metrics.webhooks.WithLabelValues(name).Inc()
		ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
		defer cancel()
		if err := byName[name].Wake(ctx); err != nil {
			b.log.Warn("a webhook must wait for the next poll", "register", name, "error", err)
		}
	})))
	b.server.Store(server)
	return server
}

// largeBody is more than all but the rarest webhooks hold.
const largeBody = 1 << 20

// largeOnesInTurn bounds the memory that strangers can claim: a webhook may hold
// 25 MB, and must be read to its end before its signature is known to be wrong.
func largeOnesInTurn(next http.Handler) http.Handler {
	turn := semaphore.NewWeighted(1)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength < 0 || r.ContentLength > largeBody {
			wait, cancel := context.WithTimeout(r.Context(), probeTimeout)
			defer cancel()
			if turn.Acquire(wait, 1) != nil {
				http.Error(w, "Busy with another large delivery. The next poll makes up for this one.", http.StatusServiceUnavailable)
				return
			}
			defer turn.Release(1)
		}
		next.ServeHTTP(w, r)
	})
}
