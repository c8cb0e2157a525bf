package fakegithub

import (
	"fmt"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// Pull is a pull request as people see it. Its lists are never nil.
type Pull struct {
	Number    int    `json:"number"`
	Title     string `json:"title"`
	Body      string `json:"body"`
	Branch    string `json:"branch"`
	Base      string `json:"base"`
	Head      string `json:"head"`
	State     string `json:"state"` // "open", "closed" or "merged"
	Mergeable bool   `json:"mergeable"`
	// Statuses are the head's states by context; Checks are the same in full.
	Statuses  map[string]string `json:"statuses"`
	Checks    []CommitStatus    `json:"checks"`
	User      string            `json:"user"`
	URL       string            `json:"url"`
	Draft     bool              `json:"draft"`
	Fork      bool              `json:"fork"`
	Labels    []string          `json:"labels"`
	Reviewers []string          `json:"reviewers"` // those still asked: logins, and teams as ORG/SLUG
	Comments  []Comment         `json:"comments"`
	Reviews   []Review          `json:"reviews"`
	Commits   int               `json:"commits"`
	AutoMerge bool              `json:"auto_merge"`
	QueueHead string            `json:"queue_head"`   // the merge group's commit, while it is queued
	Merge     string            `json:"merge_commit"` // once it is merged
	MergedBy  string            `json:"merged_by"`
}

// Pulls returns every pull request, oldest first.
func (r *Repo) Pulls() []Pull {
	defer r.lock()()
	pulls := make([]Pull, len(r.pulls))
	for i, p := range r.pulls {
		pulls[i] = r.snapshot(p)
	}
	return pulls
}

// Pull returns one pull request.
func (r *Repo) Pull(number int) (Pull, error) {
	defer r.lock()()
	p, err := r.pull(number)
	if err != nil {
		return Pull{}, err
	}
	return r.snapshot(p), nil
}

func (r *Repo) snapshot(p *pull) Pull {
	out := Pull{
		Number: p.number, Title: p.title, Body: p.body, Branch: p.branch, Base: p.base, Head: p.head.ID,
		State: p.state(), Mergeable: p.open() && r.mergeable(p), Statuses: map[string]string{}, Checks: r.latest(p.head.ID),
		User: p.user, URL: r.pullPage(p.number), Draft: p.draft, Fork: p.fork() != "",
		Labels: append([]string{}, p.labels...), Reviewers: append([]string{}, p.reviewers...), Comments: r.commentsOn(p), Reviews: append([]Review{}, p.reviews...),
		Commits: len(p.head.Since(r.forkPoint(p))), AutoMerge: p.autoMerge != nil, Merge: p.merge.SHA(), MergedBy: p.mergedBy,
	}
	if p.merge != nil {
		out.State = "merged"
	}
	for _, s := range out.Checks {
		out.Statuses[s.Context] = s.State
	}
	if q := r.entry(p); q != nil {
		out.QueueHead = q.head.SHA()
	}
	return out
}

func (p *pull) state() string {
	if p.open() {
		return "open"
	}
	return "closed"
}

func (r *Repo) pullPage(number int) string { return fmt.Sprintf("%s/pull/%d", r.webURL(), number) }

func (r *Repo) webURL() string { return r.server.opts.BaseURL + "/" + r.name }

// forkPoint is the commit that a pull request's changes are measured from.
func (r *Repo) forkPoint(p *pull) *git.Commit {
	if p.open() {
		return git.MergeBase(r.branches[p.base], p.head)
	}
	return git.MergeBase(p.baseAt, p.head)
}

// Diff returns a pull request's changes as git prints them.
func (r *Repo) Diff(number int) (string, error) {
	defer r.lock()()
	p, err := r.pull(number)
	if err != nil {
		return "", err
	}
	return r.git.Diff(r.forkPoint(p).Files(), p.head.Tree)
}
