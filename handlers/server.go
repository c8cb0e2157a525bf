package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/socket"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// Desk is one register, as people deal with it. *reconcile.Register is one.
type Desk interface {
	ID() reconcile.RegisterID
	Settings() reconcile.Settings
	Accept(context.Context, gate.Request) error
	Allows(context.Context, gate.Request) error
	Preview(context.Context, gate.Request) (string, error)
	Card(context.Context, gate.Key) (reconcile.Listing, bool, error)
	Cards(context.Context) ([]reconcile.Listing, error)
	Contents(context.Context) (*register.Register, error)
	EditURL(context.Context) (string, error)
	History(context.Context, gate.Key) ([]gate.Moment, error)
}

// viewURL is where a desk's files are shown, if it can say. It is no method of
// Desk, since that is released and cannot grow.
func viewURL(ctx context.Context, desk Desk) (string, error) {
	if d, ok := desk.(interface {
		ViewURL(context.Context) (string, error)
	}); ok {
		return d.ViewURL(ctx)
	}
	return "", nil
}

// Slack waits three seconds for an acknowledgement. An act is recorded or given
// up before that is sent; answers to the person may follow it.
const (
	recordWithin = 2200 * time.Millisecond
	ackWithin    = 2500 * time.Millisecond
	finishWithin = 10 * time.Second
)

// maxVisits caps the deliveries that are handled at once.
const maxVisits = 1000

// Server answers what people do in Slack. As an http.Handler it takes Slack's
// signed requests, and refuses all of them unless the transport is http.
type Server struct {
	app    *App
	desks  []Desk
	socket *socket.Client
	busy   *semaphore.Weighted

	redrawn sync.Map // by person, the last submitted form that was drawn again; see redraw
}

// Server returns the server for these registers.
func (a *App) Server(desks ...Desk) *Server {
	s := &Server{app: a, desks: desks, busy: semaphore.NewWeighted(maxVisits)}
	if a.config.Slack.Transport != config.HTTP {
		s.socket = &socket.Client{Address: a.api.SocketURL, Handle: s.deliver, Log: a.log}
	}
	return s
}

// Run keeps Socket Mode connected, if that is the transport, until ctx ends. It
// then finishes what it has begun, and returns nil. Outages and refused tokens
// are logged and tried again, so that a fixed app needs no restart.
func (s *Server) Run(ctx context.Context) error {
	_, _ = s.app.directory.Self(ctx) // only so that the first click need not wait for it
	if s.socket != nil {
		s.socket.Run(ctx)
	}
	<-ctx.Done()
	// Every visit ends by itself, within finishWithin.
	if err := s.busy.Acquire(context.WithoutCancel(ctx), maxVisits); err != nil {
		return err
	}
	s.busy.Release(maxVisits)
	return nil
}

// Connected reports whether Slack can reach the bot, as far as it can tell.
func (s *Server) Connected() bool { return s.socket == nil || s.socket.Connected() }

var errBusy = errors.New("too busy, or shutting down")

// deliver handles one payload of either transport, and returns in time with the
// body of its acknowledgement. After an error nothing must be acknowledged.
func (s *Server) deliver(payload []byte) ([]byte, error) {
	v := &visit{Server: s, began: time.Now(), acked: make(chan []byte, 1)}
	if err := json.Unmarshal(payload, &v.in); err != nil {
		return nil, err
	}
	if !s.busy.TryAcquire(1) {
		return nil, errBusy
	}
	go func() {
		defer s.busy.Release(1)
		defer v.survive()
		// The work outlives the request: Slack hanging up must not cut a commit short.
		ctx, cancel := context.WithTimeout(context.Background(), finishWithin)
		defer cancel()
		v.route(ctx)
		v.ack(nil)
	}()
	late := time.AfterFunc(ackWithin, v.giveUp)
	defer late.Stop()
	return <-v.acked, nil
}

// survive keeps one payload's panic from ending the bot.
func (v *visit) survive() {
	if cause := recover(); cause != nil {
		v.app.log.Error("a Slack handler panicked", "cause", cause, "stack", string(debug.Stack()))
		v.giveUp()
		ctx, cancel := context.WithTimeout(context.Background(), ackWithin)
		defer cancel()
		v.say(ctx, "Something went wrong in rfcgate, and its log has the details. Check the card before you try again.")
	}
}
