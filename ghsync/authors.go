package ghsync

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

const (
	// maxTraced is how many commits are read one by one, to tell whose is which change.
	maxTraced = 20
	// maxListed is how many commits are paged through where a comparison lists only some.
	maxListed = 3000
)

// reportAuthors says who changed the register's file in the commits that led to the
// base. Where GitHub cannot say, it names too many rather than too few.
func (r *Repository) reportAuthors(ctx context.Context, watch gate.Watch, since comparison, snapshot *gate.Snapshot) error {
	paths, all := since.paths()
	if all && !slices.ContainsFunc(paths, func(name string) bool { return within(name, r.base.files.Register) }) {
		return nil
	}
	own := r.pulls.lookedUp(watch.Own)
	commits, err := r.commitsToRegister(ctx, watch.Head, since)
	var writers []string // with "" for any that are no person
	for _, commit := range commits {
		if login := commit.writer(own); !slices.Contains(writers, login) {
			writers = append(writers, login)
		}
	}
	if err == nil && len(writers) > 1 && len(commits) <= maxTraced {
		snapshot.Commits, err = r.trace(ctx, commits, own)
	}
	snapshot.Authors = slices.DeleteFunc(writers, func(login string) bool { return login == "" })
	if failure, ok := errors.AsType[*reconcile.Failure](err); ok && failure.RetryAfter > 0 {
		return err // after a limit, GitHub will say
	}
	return nil
}

// commitsToRegister returns those that changed the register's file, merges aside.
// With an error, it returns those that may have.
func (r *Repository) commitsToRegister(ctx context.Context, from gate.SHA, since comparison) ([]listedCommit, error) {
	commits := slices.Clone(since.Commits)
	var err error
	if len(commits) < since.Total && since.Total <= maxListed && !since.brief {
		var all []listedCommit
		if all, err = api.All[listedCommit](ctx, r.session, r.compareURL(from, r.base.sha)); err == nil {
			commits = all
		}
	}
	if err == nil && len(commits) > 1 {
		query := url.Values{
			"sha": {string(r.base.sha)}, "path": {r.base.files.Register},
			"per_page": {strconv.Itoa(min(len(commits), api.PageSize))},
		}
		var touching []listedCommit
		if _, err = r.session.Get(ctx, r.session.Path("/commits?"+query.Encode()), &touching); err == nil {
			changed := slices.DeleteFunc(slices.Clone(commits), func(c listedCommit) bool {
				return !slices.ContainsFunc(touching, func(other listedCommit) bool { return other.SHA == c.SHA })
			})
			if len(changed) < api.PageSize { // else there may be more
				commits = changed
			}
		}
	}
	return slices.DeleteFunc(commits, func(c listedCommit) bool { return len(c.Parents) > 1 }), r.session.Explain(err, "list commits", api.ReadContents)
}

// trace reads the files before and after each commit.
func (r *Repository) trace(ctx context.Context, commits []listedCommit, own []pull) ([]gate.BaseCommit, error) {
	traced := make([]gate.BaseCommit, len(commits))
	for i, commit := range commits {
		var parent gate.SHA
		if len(commit.Parents) > 0 {
			parent = commit.Parents[0].SHA
		}
		before, err := r.load(ctx, parent)
		if err != nil {
			return nil, err
		}
		after, err := r.load(ctx, commit.SHA)
		if err != nil || after.flaw(before) != "" {
			return nil, err
		}
		traced[i] = gate.BaseCommit{Author: commit.writer(own), Before: before.files, After: after.files}
	}
	return traced, nil
}

// writer is empty for a bot, and for the commits of the bot's own pull requests,
// which with a token bear a person's login.
func (c listedCommit) writer(own []pull) string {
	if c.Author.Type == "Bot" || slices.ContainsFunc(own, func(p pull) bool {
		return p.User.Login == c.Author.Login && (p.Head.SHA == c.SHA || p.MergeSHA == c.SHA)
	}) {
		return ""
	}
	return c.Author.Login
}
