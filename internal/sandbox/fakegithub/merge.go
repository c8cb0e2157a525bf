package fakegithub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// The ways to merge. An empty method is MergeCommit.
const (
	MergeCommit = "merge"
	Squash      = "squash"
	Rebase      = "rebase"
)

// merging is a request to merge.
type merging struct {
	Method  string `json:"merge_method"`
	Title   string `json:"commit_title"`
	Message string `json:"commit_message"`
	SHA     string `json:"sha"`
	by      string
}

// Merge merges a pull request whatever the rules and statuses say, and returns the
// base's new commit. Its Status is 405 for a conflict.
func (r *Repo) Merge(number int, method string) (string, error) {
	return r.mergeAs(number, method, r.merge)
}

// MergeByRules is Merge for someone who cannot bypass the rules.
func (r *Repo) MergeByRules(number int, method string) (string, error) {
	return r.mergeAs(number, method, r.mergeByRules)
}

func (r *Repo) mergeAs(number int, method string, merge func(*pull, merging) error) (sha string, err error) {
	err = r.actOn(number, func(p *pull) error {
		err := merge(p, merging{Method: method, by: Maintainer})
		sha = p.merge.SHA()
		return err
	})
	return sha, err
}

func (r *Repo) mergeByRules(p *pull, m merging) error {
	rules := r.rulesOn(m.by, p.base)
	switch blocker := r.blockerUnder(rules, p); {
	case !p.open() || !r.mergeable(p):
		return errUnmergeable
	case m.SHA != "" && m.SHA != p.head.ID:
		return refuse(http.StatusConflict, "Head branch was modified. Review and try the merge again.")
	case p.draft:
		return notAllowed("Pull Request is still a draft")
	case rules.MergeQueue:
		return notAllowed(violation + "Changes must be made through the merge queue")
	case blocker != "":
		return notAllowed("%s", violation+blocker)
	}
	if err := r.checkMethod(p, m); err != nil {
		return err
	}
	return r.merge(p, m)
}

var errUnmergeable = notAllowed("Pull Request is not mergeable")

func (r *Repo) checkMethod(p *pull, m merging) error {
	rules := r.rulesFor(p.base)
	unsigned := slices.ContainsFunc(p.head.Since(r.branches[p.base]), func(c *git.Commit) bool { return !r.verified[c] })
	switch method := cmp.Or(m.Method, MergeCommit); {
	case method == MergeCommit && (r.settings.NoMergeCommits || rules.LinearHistory):
		return notAllowed("Merge commits are not allowed on this repository.")
	case method == Squash && r.settings.NoSquash:
		return notAllowed("Squash merges are not allowed on this repository.")
	case method == Rebase && r.settings.NoRebase:
		return notAllowed("Rebase merges are not allowed on this repository.")
	case len(rules.MergeMethods) > 0 && !slices.Contains(rules.MergeMethods, method):
		return notAllowed(violation+"The %s method is not allowed on this branch.", method)
	case rules.SignedCommits && method == Rebase:
		return notAllowed("Base branch requires signed commits. Rebase merges cannot be automatically signed by GitHub.")
	case rules.SignedCommits && unsigned && (method != Squash || m.by != p.user):
		return notAllowed(violation + "Commits must have verified signatures.")
	}
	return nil
}

func (r *Repo) mergeable(p *pull) bool {
	_, err := r.git.Merge(r.branches[p.base], p.head)
	return err == nil
}

func (r *Repo) merge(p *pull, m merging) error {
	if !p.open() {
		return errUnmergeable
	}
	merged, err := r.mergeOnto(r.branches[p.base], p, m)
	if err != nil {
		return err
	}
	return r.land(p, merged, m.by)
}

// land moves the base to a pull request's merge.
func (r *Repo) land(p *pull, merged *git.Commit, by string) error {
	was := r.branches[p.base]
	if err := r.git.SetRef("refs/heads/"+p.base, was.ID, merged.ID); err != nil {
		return notAllowed("Base branch was modified. Review and try the merge again.")
	}
	p.baseAt, r.branches[p.base] = was, merged
	r.markMerged(p, merged, by)
	r.moved(p.base, was, merged, by)
	if r.settings.DeleteBranchOnMerge && p.fork() == "" && !r.rulesFor(p.branch).NoDeletion {
		return r.setBranch(p.branch, nil, by)
	}
	return nil
}

func (r *Repo) markMerged(p *pull, merged *git.Commit, by string) {
	p.merge, p.mergedBy = merged, by
	r.close(p, by)
	if p.base == r.defaultBranch {
		r.closeMentioned(p.body, by)
	}
}

// mergeOnto makes the commits of a merge, and moves no branch.
func (r *Repo) mergeOnto(base *git.Commit, p *pull, m merging) (*git.Commit, error) {
	tree, err := r.git.Merge(base, p.head)
	if errors.Is(err, git.ErrConflict) {
		return nil, errUnmergeable
	} else if err != nil {
		return nil, err
	}
	switch m.Method {
	case MergeCommit, "":
		title := fmt.Sprintf("Merge pull request #%d from %s/%s", p.number, cmp.Or(p.fork(), r.owner()), p.headRef())
		return r.webCommit(tree, cmp.Or(m.Title, title)+"\n\n"+cmp.Or(m.Message, p.title), m.by, base, p.head)
	case Squash: // The harshest of the settings: the commits' messages, and so their trailers, are lost.
		message := cmp.Or(m.Title, fmt.Sprintf("%s (#%d)", p.title, p.number))
		if m.Message != "" {
			message += "\n\n" + m.Message
		}
		return r.webCommit(tree, message, p.user, base)
	case Rebase:
		return r.rebase(base, p.head, tree, m.by)
	}
	return nil, unprocessable("%q is not one of merge, squash and rebase", m.Method)
}

func (r *Repo) rebase(onto, head *git.Commit, want, by string) (*git.Commit, error) {
	cannot := notAllowed("This branch can't be rebased")
	commits := head.Since(onto)
	for _, c := range commits {
		if len(commits) > 100 || len(c.Parents) != 1 {
			return nil, cannot
		}
		tree, err := r.git.Apply(onto.Tree, c.Parent().Tree, c.Tree)
		if err != nil {
			return nil, cannot
		}
		// The committer differs from any that a push has, so that the id does too.
		committer := git.Person{Name: by, Email: "noreply@example.com", When: r.server.now()}
		onto, err = r.git.WriteCommit(git.Commit{Tree: tree, Parents: []*git.Commit{onto}, Author: c.Author, Committer: committer, Message: c.Message})
		if err != nil {
			return nil, err
		}
	}
	if onto.Tree != want {
		return nil, cannot
	}
	return onto, nil
}

// webCommit is a commit that GitHub makes and signs.
func (r *Repo) webCommit(tree, message, author string, parents ...*git.Commit) (*git.Commit, error) {
	committer := git.Person{Name: "GitHub", Email: "noreply@example.com", When: r.server.now()}
	c, err := r.git.WriteCommit(git.Commit{Tree: tree, Parents: parents, Author: r.person(author), Committer: committer, Message: message})
	if err == nil {
		r.verified[c] = true
	}
	return c, err
}

// UpdateBranch merges the base into a pull request's branch, as the button does.
func (r *Repo) UpdateBranch(number int) error {
	return r.actOn(number, func(p *pull) error {
		base := r.branches[p.base]
		tree, err := r.git.Merge(base, p.head)
		if err != nil || !p.open() || p.head.Contains(base) {
			return unprocessable("pull request %d is closed, in conflict or up to date", number)
		}
		c, err := r.webCommit(tree, fmt.Sprintf("Merge branch '%s' into %s", p.base, p.headRef()), Maintainer, p.head, base)
		if err != nil {
			return err
		}
		return r.setBranch(p.branch, c, Maintainer)
	})
}
