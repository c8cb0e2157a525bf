package fakegithub

import (
	"maps"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// view is what a lagging replica can be behind on.
type view struct {
	branches map[string]*git.Commit
	pulls    []*pull // by number, from 1
	statuses map[string][]CommitStatus
	activity []activity // oldest first
	comments []*Comment
}

func (v view) clone() view {
	return view{maps.Clone(v.branches), copies(v.pulls), maps.Clone(v.statuses), v.activity, copies(v.comments)}
}

func copies[T any](items []*T) []*T {
	all := make([]*T, len(items))
	for i, item := range items {
		all[i] = new(*item)
	}
	return all
}

// replica decides which reads lag, and holds what they see.
type replica struct {
	past     []pastView // oldest first; the last is from before the latest change
	lag, due int        // reads that lag after each change, and how many still will
	delay    time.Duration
	delayed  func(Call) bool
}

type pastView struct {
	view
	until time.Time
}

// SetLag has the next reads of refs, pull requests, comments and statuses after each change
// answered as if it had not happened.
func (r *Repo) SetLag(reads int) {
	defer r.lock()()
	r.replica.lag, r.replica.due = reads, 0
}

// SetDelay hides each later change from reads of refs, pull requests, comments, statuses and
// activity for a time. Unless which is nil, only the calls that it picks lag; it
// must not use the server.
func (r *Repo) SetDelay(delay time.Duration, which func(Call) bool) {
	defer r.lock()()
	r.replica = replica{delay: delay, delayed: which}
}

func (rep *replica) record(was view, now time.Time) {
	rep.past = slices.DeleteFunc(rep.past, func(p pastView) bool { return now.Sub(p.until) >= rep.delay })
	rep.past, rep.due = append(rep.past, pastView{was, now}), rep.lag
}

// viewFor returns nil for a request that sees the present.
func (rep *replica) viewFor(req *request, now time.Time) *view {
	if !req.route.lags || len(rep.past) == 0 {
		return nil
	}
	if req.stale || rep.due > 0 {
		rep.due = max(rep.due-1, 0)
		return &rep.past[len(rep.past)-1].view
	}
	i := slices.IndexFunc(rep.past, func(p pastView) bool { return now.Sub(p.until) < rep.delay })
	if i < 0 || rep.delayed != nil && !rep.delayed(Call{Method: req.Method, Path: req.path, Route: req.route.pattern}) {
		return nil
	}
	return &rep.past[i].view
}
