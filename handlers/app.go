// Package handlers is all of Slack: it posts cards and notices for package
// reconcile, and turns commands, clicks and forms into requests. It holds no rule
// about who may do what, and knows nothing of GitHub or the database.
//
// A bot wires it like this:
//
//	app := handlers.New(cfg, log)
//	settings, err := app.Resolve(ctx, cfg.Registers[0]) // for each register
//	channel := app.Channel(id, settings)                // for reconcile.NewRegister
//	server := app.Server(desks...)                      // each a *reconcile.Register
//	mux.Handle("POST /slack", server)                   // for transport http
//	err = server.Run(ctx)                               // for either transport
package handlers

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// App is the bot's Slack app in its one workspace.
type App struct {
	config    config.Config
	api       *webapi.Client
	directory *webapi.Directory
	log       *slog.Logger

	warned sync.Map // the messages of warnOnce

	mu       sync.Mutex
	channels []*channel
}

// New makes no call, so a bot can start while Slack is down.
func New(cfg config.Config, log *slog.Logger) *App {
	api := webapi.New(cfg.Slack.APIURL, cfg.Slack.BotToken.Reveal(), cfg.Slack.AppToken.Reveal())
	// Groups are read as often as GitHub is, within Slack's 20 calls a minute.
	fresh := min(max(cfg.Poll, 4*time.Second), time.Minute)
	return &App{config: cfg, api: api, directory: webapi.NewDirectory(api, fresh), log: log}
}

// warnOnce logs a way in which Slack behaves, and that the bot works around.
func (a *App) warnOnce(message string) {
	if _, again := a.warned.LoadOrStore(message, true); !again {
		a.log.Warn(message)
	}
}

// Resolve returns the register with ids in place of a Channel given as #name and
// a Notify given as @group. It makes no call where they are ids already. The
// error is a *reconcile.Failure; one with no Fix is worth trying again.
func (a *App) Resolve(ctx context.Context, r config.Register) (config.Register, error) {
	if name, ok := strings.CutPrefix(r.Channel, "#"); ok {
		id, err := a.directory.ChannelID(ctx, name)
		if err != nil {
			return r, err
		}
		r.Channel = id
	}
	if strings.HasPrefix(r.Notify, "@") {
		group, err := a.directory.Group(ctx, r.Notify)
		if group.ID == "" {
			return r, err
		}
		r.Notify = group.ID
	}
	return r, nil
}

// Channel returns the place in Slack of a register that Resolve returned. Ask
// for every register's before using any: those that share one name themselves.
func (a *App) Channel(id reconcile.RegisterID, r config.Register) reconcile.Channel {
	a.mu.Lock()
	defer a.mu.Unlock()
	c := &channel{app: a, id: id, register: r}
	a.channels = append(a.channels, c)
	return c
}

// origin names a register on its cards, where its channel has others too.
func (a *App) origin(c *channel) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	neighbour := func(other *channel) bool { return other.id != c.id && other.register.Channel == c.register.Channel }
	switch {
	case slices.ContainsFunc(a.channels, func(o *channel) bool { return neighbour(o) && o.register.Repo == c.register.Repo }):
		return c.register.Repo + " (" + c.register.Name + ")"
	case slices.ContainsFunc(a.channels, neighbour):
		return c.register.Repo
	}
	return ""
}
