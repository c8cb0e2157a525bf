package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/store"
)

// openRegisters returns the configured registers, in their order.
func (b *bot) openRegisters(ctx context.Context) ([]*reconcile.Register, error) {
	ids, err := enrol(ctx, b.store, b.config.Registers)
	if err != nil {
		return nil, err
	}
	registers := make([]*reconcile.Register, len(ids))
	names := map[reconcile.RegisterID]string{}
	poll := max(b.config.Poll, b.github.LeastPoll(len(ids)))
	if poll > b.config.Poll {
		b.log.Info("polling less often, to stay within GitHub's limits", "poll", poll)
	}
	hourlyCap := &reconcile.HourlyCap{}
	for i, id := range ids {
		r, err := b.resolve(ctx, b.config.Registers[i])
		if err != nil {
			return nil, fmt.Errorf("register %s: %w", r.Name, err)
		}
		repo := b.metrics.repository(r.Name, b.github.Repository(r))
		settings := settingsOf(r, poll)
		settings.Cap = hourlyCap
		registers[i] = reconcile.NewRegister(id, settings, b.store, repo, b.slack.Channel(id, r), b.log)
		names[id] = r.Name
	}
	b.metrics.registry.MustRegister(backlog{b.store, names})
	return registers, nil
}

// enrol returns each register's id. Those that have stayed in place go first, or
// a newcomer that took one's name would be taken for it, and get its records.
func enrol(ctx context.Context, db *store.Store, registers []config.Register) ([]reconcile.RegisterID, error) {
	known, err := db.Registers(ctx)
	if err != nil {
		return nil, err
	}
	ids := make([]reconcile.RegisterID, len(registers))
	for _, stayed := range []bool{true, false} {
		for i, r := range registers {
			location := locationOf(r)
			if slices.ContainsFunc(known, func(e store.Enrolled) bool { return e.Location == location }) != stayed {
				continue
			}
			if ids[i], err = db.Enrol(ctx, r.Name, location); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

func locationOf(r config.Register) string { return r.Repo + "@" + r.Base + ":" + r.Dir }

// resolve turns Slack's names into ids. It waits out an outage, and gives up on
// a fault that a person must fix.
func (b *bot) resolve(ctx context.Context, r config.Register) (config.Register, error) {
	for pause := 250 * time.Millisecond; ; pause = min(2*pause, 10*time.Second) {
		resolved, err := b.slack.Resolve(ctx, r)
		if ctx.Err() != nil {
			return r, ctx.Err()
		}
		failure, ok := errors.AsType[*reconcile.Failure](err)
		if !ok || failure.Fix != "" {
			return resolved, err
		}
		b.log.Warn("waiting for Slack, to look up a name", "register", r.Name, "error", err)
		select {
		case <-time.After(max(pause, failure.RetryAfter)):
		case <-ctx.Done():
			return r, ctx.Err()
		}
	}
}

func settingsOf(r config.Register, poll time.Duration) reconcile.Settings {
	policy := gate.Policy{
		Quorum: r.Quorum, SelfApproval: r.SelfApproval, Wait: r.Wait, RemindAfter: r.RemindAfter,
		Notify: r.Notify, Zone: r.Timezone, Check: r.Check, BranchPrefix: r.PullRequests.BranchPrefix,
		AuthorBranchInFolders: true, NumberByPull: r.NumberByPull,
		People: make(map[string]gate.UserID, len(r.People)),
	}
	if set := r.PullRequests.AuthorBranch; set != nil {
		policy.AuthorBranch, policy.AuthorBranchInFolders = *set, *set
	}
	policy.GitHubReviews, policy.BypassReviews = r.GitHubReviews, r.BypassReviews
	policy.Report, policy.Advise = reporting(r.PullRequests.Report, r.Check), reporting(r.PullRequests.Decisions, true)
	for login, user := range r.People {
		policy.People[login] = gate.UserID(user)
	}
	for _, area := range r.Areas {
		policy.Areas = append(policy.Areas, gate.Area{Name: area.Name, Paths: area.Paths, Quorum: area.Quorum})
	}
	for _, kind := range r.AutoMerge {
		policy.AutoMerge = append(policy.AutoMerge, gate.Kind(kind))
	}
	return reconcile.Settings{
		Name: r.Name, Repo: r.Repo, Dir: r.Dir, Base: r.Base, Channel: r.Channel,
		Policy: policy, Poll: poll,
	}
}

// reporting says where a part of the comment is written. Unless a setting says, a
// public repository gets none.
func reporting(setting *bool, byDefault bool) gate.Reporting {
	switch {
	case setting == nil && byDefault:
		return gate.ReportIfPrivate
	case setting != nil && *setting:
		return gate.ReportEverywhere
	}
	return gate.ReportNowhere
}
