package ghsync

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

const headsPrefix = "refs/heads/"

type ref struct {
	Name   string `json:"ref"`
	Object struct {
		SHA gate.SHA `json:"sha"`
	} `json:"object"`
}

// branchMemory is what is remembered of branches other than the base.
type branchMemory struct {
	own, queue api.Poll[[]ref]
	moves      map[string]move // the bot's latest, while a read may still trail them
	refusals   doubts          // of rewrites and deletions, since the last that worked
}

// move is where the bot has put a branch, and the heads that a lagging read can show.
type move struct {
	from []gate.SHA
	to   gate.SHA
	at   time.Time
}

func (m *branchMemory) moved(branch string, from, to gate.SHA) {
	maps.DeleteFunc(m.moves, func(_ string, last move) bool { return time.Since(last.at) > longLag })
	m.moves[branch] = move{append(m.moves[branch].from, from), to, time.Now()}
}

// catchUp trusts a write's answer over a read that shows the branch as it was
// before, unless someone has force-pushed it back there.
func (r *Repository) catchUp(ctx context.Context, heads map[string]gate.SHA) error {
	for branch, last := range r.branches.moves {
		age := time.Since(last.at)
		lags := heads[branch] != last.to && slices.Contains(last.from, heads[branch]) && age < longLag
		if lags && age > usualLag && heads[branch] != "" && last.to != "" {
			forced, err := r.forcedOff(ctx, branch, last.to)
			if err != nil {
				return err
			}
			lags = !forced
		}
		if lags {
			heads[branch] = last.to
		} else {
			delete(r.branches.moves, branch)
		}
	}
	return nil
}

func (r *Repository) refURL(branch string) string {
	return r.session.Path("/git/ref/heads/" + api.Escape(branch))
}

// branchHead is empty for a branch that does not exist.
func (r *Repository) branchHead(ctx context.Context, branch string) (gate.SHA, error) {
	var found ref
	_, err := r.session.Get(ctx, r.refURL(branch), &found)
	if api.Status(err) == http.StatusNotFound {
		return "", nil
	}
	return found.Object.SHA, r.session.Explain(err, "show a branch", api.ReadContents)
}

// matchingHeads lists the branches whose names start with prefix. Unlike asking for
// a missing branch, an empty list can be a 304.
func (r *Repository) matchingHeads(ctx context.Context, poll *api.Poll[[]ref], prefix string) (map[string]gate.SHA, error) {
	refs, err := poll.Get(ctx, r.session, r.session.Path("/git/matching-refs/heads/"+api.Escape(strings.TrimSuffix(prefix, "/"))))
	if err != nil && api.Status(err) != http.StatusConflict { // an empty repository
		return nil, r.session.Explain(err, "list branches", api.ReadContents)
	}
	heads := make(map[string]gate.SHA, len(refs))
	for _, found := range refs {
		heads[strings.TrimPrefix(found.Name, headsPrefix)] = found.Object.SHA
	}
	return heads, nil
}

// branchHeads returns the heads of the bot's branches, if any are watched.
func (r *Repository) branchHeads(ctx context.Context, watch gate.Watch) (map[string]gate.SHA, error) {
	if len(watch.Own)+len(watch.Branches) == 0 {
		return nil, nil
	}
	prefix := r.settings.PullRequests.BranchPrefix
	heads, err := r.matchingHeads(ctx, &r.branches.own, prefix)
	if err != nil {
		return nil, err
	}
	for _, branch := range watch.Branches {
		if !strings.HasPrefix(branch, prefix) { // named before the setting changed
			if heads[branch], err = r.branchHead(ctx, branch); err != nil {
				return nil, err
			}
		}
	}
	return heads, r.catchUp(ctx, heads)
}
