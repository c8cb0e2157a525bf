package ghsync

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// queuePrefix starts the names of the merge queue's branches, which go on "NUMBER-SHA".
func (r *Repository) queuePrefix() string { return "gh-readonly-queue/" + r.baseName() + "/pr-" }

func (r *Repository) queueHeads(ctx context.Context) (map[string]gate.SHA, error) {
	return r.matchingHeads(ctx, &r.branches.queue, r.queuePrefix())
}

// reportTrials describes the queue's branches that stand for open pull requests.
func (r *Repository) reportTrials(ctx context.Context, heads map[string]gate.SHA, pulls []gate.Pull) ([]gate.QueueCommit, error) {
	var trials []gate.QueueCommit
	changes := map[gate.SHA]*gate.Change{}
	branches := slices.Sorted(maps.Keys(heads))
	for _, p := range pulls {
		for _, branch := range branches {
			if p.State != gate.PullOpen || !strings.HasPrefix(branch, fmt.Sprintf("%s%d-", r.queuePrefix(), p.Number)) {
				continue
			}
			head := heads[branch]
			change, known := r.trials[head]
			if !known {
				after, err := r.load(ctx, head)
				if err != nil {
					return nil, err
				}
				// Where no files can be loaded, the pull request's own status has to do.
				if change = r.base.changeTo(after); r.base.refusal != nil && r.base.leavesFlawed(after, nil) {
					change = nil
				}
			}
			changes[head] = change
			trials = append(trials, gate.QueueCommit{Pull: p.Number, Head: head, Change: change})
		}
	}
	r.trials = changes
	return trials, nil
}
