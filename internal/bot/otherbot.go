package bot

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
)

const (
	// sightingLasts is how long doctor warns after the last sign of another bot.
	sightingLasts = 24 * time.Hour
	// cardsReadFor is how far back doctor reads a channel.
	cardsReadFor = 30 * 24 * time.Hour
)

// diagnoseOtherBots warns of each register that a bot with another database seems
// to serve. It passes over what it cannot read, which other trials report.
func diagnoseOtherBots(ctx context.Context, cfg *config.Config, slack *handlers.App) (findings []diagnosis.Finding) {
	const trial diagnosis.Trial = "Another bot"
	var (
		own      reconcile.Identity
		enrolled []store.Enrolled
	)
	db, err := store.OpenReader(ctx, cfg.Database.Reveal())
	if err == nil {
		defer db.Close()
		own, _ = db.Identity(ctx)
		enrolled, _ = db.Registers(ctx)
	}
	stored := make([]reconcile.Sighting, len(cfg.Registers))
	channels := make([]reconcile.Channel, len(cfg.Registers))
	for i, r := range cfg.Registers {
		id := store.FirstID(locationOf(r))
		if at := slices.IndexFunc(enrolled, func(e store.Enrolled) bool { return e.Location == locationOf(r) }); at >= 0 {
			id = enrolled[at].ID
			stored[i], _ = db.OtherBot(ctx, id)
		}
		r.Notify = ""
		if r, err := slack.Resolve(ctx, r); err == nil {
			channels[i] = slack.Channel(id, r)
		}
	}
	// To a database that is new, or yet to be made, a card of any age is news.
	newDatabase := time.Since(cmp.Or(own.Created, time.Now())) < sightingLasts
	for i, seen := range stored {
		if channels[i] != nil {
			cards, _ := channels[i].FindCards(ctx, time.Now().Add(-cardsReadFor))
			if written := reconcile.OtherWriter(cards, own); written.At.After(seen.At) {
				seen = written
			}
		}
		if seen.Sign != "" && (newDatabase || time.Since(seen.At) < sightingLasts) {
			finding := trial.Warn(seen.Sign+" Two bots on one register double its cards, and fail each other's pull requests.", reconcile.OtherBotFix)
			finding.Register = cfg.Registers[i].Name
			findings = append(findings, finding)
		}
	}
	return findings
}
