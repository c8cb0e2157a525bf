package bot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/ghsync"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/store"
)

// Diagnose tries all that Run would need, and changes nothing. The bot's own
// findings come first, then each register's. The bot may be running.
func Diagnose(ctx context.Context, cfg *config.Config) []diagnosis.Finding {
	type findings = []diagnosis.Finding
	slack := handlers.New(*cfg, slog.New(slog.DiscardHandler))
	trials := []func(context.Context) findings{
		// The search for another bot comes last. It reads the channels too, and can do without
		// at Slack's limit; and two readers at once would leave SQLite's files behind.
		func(ctx context.Context) findings {
			return slices.Concat(findings{diagnoseDatabase(ctx, cfg.Database)}, diagnoseListener(cfg.Listen),
				slack.Diagnose(ctx), diagnoseOtherBots(ctx, cfg, slack))
		},
	}
	if github, err := ghsync.New(cfg.GitHub, nil); err != nil {
		trials = append(trials, func(context.Context) findings { return findings{failed("GitHub", err, "Fix that setting.")} })
	} else {
		for _, r := range cfg.Registers {
			trials = append(trials, github.Repository(r).Diagnose)
		}
	}

	results := make([]findings, len(trials))
	var group errgroup.Group
	group.SetLimit(8)
	for i, trial := range trials {
		group.Go(func() error { results[i] = trial(ctx); return nil })
	}
	_ = group.Wait()

	place := func(f diagnosis.Finding) int {
		return slices.IndexFunc(cfg.Registers, func(r config.Register) bool { return r.Name == f.Register })
	}
	all := slices.Concat(results...)
	slices.SortStableFunc(all, func(a, b diagnosis.Finding) int { return place(a) - place(b) })
	return all
}

// Trials returns the trials that write: one for each channel, and one for each
// register's repository. It makes no call.
func Trials(cfg *config.Config) []diagnosis.Writes {
	var trials []diagnosis.Writes
	slack := handlers.New(*cfg, slog.New(slog.DiscardHandler))
	github, err := ghsync.New(cfg.GitHub, nil)
	for i, r := range cfg.Registers {
		if !slices.ContainsFunc(cfg.Registers[:i], func(earlier config.Register) bool { return earlier.Channel == r.Channel }) {
			trials = append(trials, slack.Trial(r))
		}
		if err == nil { // Diagnose reports it
			trials = append(trials, github.Repository(r).Trial())
		}
	}
	return trials
}

// failed takes apart an error of our usual form, "cause; fix". Any other gets the fix given.
func failed(trial diagnosis.Trial, err error, fix string) diagnosis.Finding {
	cause := strings.Join(strings.Fields(err.Error()), " ")
	from := max(strings.LastIndex(cause, "); "), 0) // past what it quotes
	if before, after, ok := strings.Cut(cause[from:], "; "); ok {
		cause, fix = cause[:from]+before, strings.ToUpper(after[:1])+after[1:]+"."
	}
	return trial.Fail(cause+".", fix)
}

func diagnoseDatabase(ctx context.Context, database config.Database) diagnosis.Finding {
	const trial diagnosis.Trial = "Database"
	state, err := store.Probe(ctx, database.Reveal())
	if err != nil {
		return failed(trial, fmt.Errorf("%s: %w", database, err), "Check the database setting, and RFCGATE_DATABASE, which wins over it.")
	}
	return trial.Pass(database.String() + " " + state + ".")
}

const windowsAddressInUse = syscall.Errno(10048)

func diagnoseListener(address string) []diagnosis.Finding {
	const trial diagnosis.Trial = "Listener"
	if address == "" {
		return nil
	}
	listener, err := net.Listen("tcp", address)
	if err == nil {
		_ = listener.Close()
		return []diagnosis.Finding{trial.Pass(address + " is free.")}
	}
	if errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, windowsAddressInUse) {
		return []diagnosis.Finding{trial.Warn(address+" is in use.", "Unless that is the running bot, set listen to a free port.")}
	}
	return []diagnosis.Finding{trial.Fail(err.Error()+".", "Set listen to an address of this machine, and a port that this user may open.")}
}
