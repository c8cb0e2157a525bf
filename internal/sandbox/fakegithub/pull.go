package fakegithub

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// pull is a pull request. Its slices are replaced or appended to, never changed,
// so that a copy stays as it was.
type pull struct {
	id                 int64
	number             int
	revision           int64 // changes with the pull request
	title, body, user  string
	branch, base       string
	head, baseAt       *git.Commit // baseAt goes stale, as GitHub's does
	draft, forkDeleted bool
	labels, reviewers  []string
	reviews            []Review
	autoMerge          *autoMerge

	created, updated, closed time.Time
	merge                    *git.Commit // set once it is merged
	mergedBy                 string
	computed                 [2]*git.Commit // the base and head whose mergeability has been asked for
}

func (p *pull) open() bool { return p.closed.IsZero() }

// fork is the login of the fork's owner, or "".
func (p *pull) fork() string {
	if login, _, ok := strings.Cut(p.branch, ":"); ok {
		return login
	}
	return ""
}

func (p *pull) headRef() string { return strings.TrimPrefix(p.branch, p.fork()+":") }

// NewPull is a pull request that a person opens.
type NewPull struct {
	Branch string `json:"branch"`
	Base   string `json:"base"`  // the default branch if empty
	Title  string `json:"title"` // the head's subject if empty
	Body   string `json:"body"`
	Draft  bool   `json:"draft"`
	By     string `json:"user"`
}

// OpenPull opens a pull request and returns its number.
func (r *Repo) OpenPull(n NewPull) (number int, err error) {
	err = r.act(func() error {
		n.Base, n.By = cmp.Or(n.Base, r.defaultBranch), cmp.Or(n.By, Maintainer)
		if head := r.branch(n.Branch); head != nil {
			n.Title = cmp.Or(n.Title, head.Subject())
		}
		p, err := r.openPull(n)
		if err == nil {
			number = p.number
		}
		return err
	})
	return number, err
}

func (r *Repo) openPull(n NewPull) (*pull, error) {
	p := &pull{
		number: len(r.pulls) + 1, title: n.Title, body: n.Body, user: n.By, branch: n.Branch, base: n.Base,
		baseAt: r.branches[n.Base], draft: n.Draft, created: r.server.now(),
	}
	head := r.branch(n.Branch)
	if head == nil {
		return nil, invalid("PullRequest", "head", "invalid")
	}
	if n.Draft && r.settings.NoDrafts {
		return nil, unprocessable("Draft pull requests are not supported in this repository.")
	}
	if err := cmp.Or(r.checkBase(p, head, p.base), checkText(n.Title, n.Body)); err != nil {
		return nil, err
	}
	p.id, r.pulls = r.server.nextID(), append(r.pulls, p)
	r.setHead(p, head)
	r.touch(p, "opened", n.By)
	return p, nil
}

// checkBase says whether p may be open against a base.
func (r *Repo) checkBase(p *pull, head *git.Commit, name string) error {
	twin := find(r.pulls, func(q *pull) bool { return q != p && q.open() && q.branch == p.branch && q.base == name })
	switch base := r.branches[name]; {
	case base == nil:
		return invalid("PullRequest", "base", "invalid")
	case twin != nil:
		return custom("PullRequest", "A pull request already exists for %s:%s.", cmp.Or(p.fork(), r.owner()), p.headRef())
	case base.Contains(head):
		return custom("PullRequest", "No commits between %s and %s", name, p.headRef())
	case git.MergeBase(base, head) == nil:
		return custom("PullRequest", "The %s branch has no history in common with %s", p.headRef(), name)
	}
	return nil
}

const maxBody = 65536

func checkText(title, body string) error {
	switch {
	case strings.TrimSpace(title) == "":
		return invalid("PullRequest", "title", "missing_field")
	case utf8.RuneCountInString(title) > 256:
		return custom("Issue", "title is too long (maximum is 256 characters)")
	case utf8.RuneCountInString(body) > maxBody:
		return custom("Issue", "body is too long (maximum is %d characters)", maxBody)
	}
	return nil
}

func (r *Repo) setHead(p *pull, head *git.Commit) {
	// The ref is a convenience for people with git; the API does not read it.
	_ = r.git.SetRef(fmt.Sprintf("refs/pull/%d/head", p.number), p.head.SHA(), head.ID)
	p.head = head
}

// touch records a change to a pull request, and announces it unless action is empty.
func (r *Repo) touch(p *pull, action, by string) {
	p.updated, p.revision = r.server.now(), r.server.nextID()
	if action != "" {
		r.emitPull(p, action, by, nil)
	}
}

// follow brings an open pull request up to date with its two branches.
func (r *Repo) follow(p *pull, by string) {
	head, base := r.branch(p.branch), r.branches[p.base]
	if head == nil || base == nil {
		r.close(p, by)
		return
	}
	if was := p.head; head != was {
		r.setHead(p, head)
		p.baseAt = base
		r.dismissStale(p, head, by)
		r.carryApprovals(p, was)
		r.dequeue(p)
		if base.Contains(head) {
			r.close(p, by)
			return
		}
		r.touch(p, "", by)
		r.emitPull(p, "synchronize", by, object{"before": was.ID, "after": head.ID})
	}
	if base.Contains(head) {
		r.markMerged(p, base, by)
	}
}

func (r *Repo) close(p *pull, by string) {
	if p.open() {
		p.closed, p.autoMerge = r.server.now(), nil
		r.dequeue(p)
		r.touch(p, "closed", by)
	}
}

func (r *Repo) reopen(p *pull, by string) error {
	head := r.branch(p.branch)
	switch {
	case p.open():
		return nil
	case p.merge != nil:
		return custom("PullRequest", "state cannot be changed. The pull request has been merged.")
	case head == nil:
		return custom("PullRequest", "state cannot be changed. The %s branch has been deleted.", p.headRef())
	case !head.Contains(p.head):
		return custom("PullRequest", "state cannot be changed. The %s branch was force-pushed or recreated.", p.headRef())
	}
	if err := r.checkBase(p, head, p.base); err != nil {
		return err
	}
	p.closed = time.Time{}
	r.setHead(p, head)
	r.touch(p, "reopened", by)
	return nil
}

var closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+/[\w.-]+)?#(\d+)\b`)

// closeMentioned obeys the closing keywords in text that reached the default branch.
func (r *Repo) closeMentioned(text, by string) {
	for _, match := range closingKeyword.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[2])
		if p, err := r.pull(number); err == nil && (match[1] == "" || strings.EqualFold(match[1], r.name)) {
			r.close(p, by)
		}
	}
}

func (r *Repo) pull(number int) (*pull, error) {
	if number < 1 || number > len(r.pulls) {
		return nil, refuse(http.StatusNotFound, "there is no pull request %d", number)
	}
	return r.pulls[number-1], nil
}

func (r *Repo) actOn(number int, do func(*pull) error) error {
	return r.act(func() error {
		p, err := r.pull(number)
		if err != nil {
			return err
		}
		return do(p)
	})
}

// ClosePull closes a pull request unmerged.
func (r *Repo) ClosePull(number int) error {
	return r.actOn(number, func(p *pull) error {
		if p.merge != nil {
			return unprocessable("pull request %d is merged", number)
		}
		r.close(p, Maintainer)
		return nil
	})
}

// ReopenPull opens a closed pull request again, where GitHub would.
func (r *Repo) ReopenPull(number int) error {
	return r.actOn(number, func(p *pull) error { return r.reopen(p, Maintainer) })
}

// SetDraft makes a pull request a draft, or marks it ready.
func (r *Repo) SetDraft(number int, draft bool) error {
	return r.actOn(number, func(p *pull) error {
		if was := p.draft; draft != was {
			p.draft = draft
			r.touch(p, map[bool]string{true: "converted_to_draft", false: "ready_for_review"}[draft], Maintainer)
		}
		return nil
	})
}

// PullEdit changes the fields that are not nil.
type PullEdit struct {
	Title *string `json:"title"`
	Body  *string `json:"body"`
	Base  *string `json:"base"`
}

// EditPull changes a pull request's title, body or base.
func (r *Repo) EditPull(number int, edit PullEdit) error {
	return r.actOn(number, func(p *pull) error { return r.editPull(p, edit, Maintainer) })
}

func (r *Repo) editPull(p *pull, edit PullEdit, by string) error {
	title, body, base := *cmp.Or(edit.Title, &p.title), *cmp.Or(edit.Body, &p.body), *cmp.Or(edit.Base, &p.base)
	if err := checkText(title, body); err != nil || (title == p.title && body == p.body && base == p.base) {
		return err
	}
	if base != p.base {
		if !p.open() {
			return custom("PullRequest", "Cannot change the base branch of a closed pull request.")
		}
		if err := r.checkBase(p, p.head, base); err != nil {
			return err
		}
		p.baseAt = r.branches[base]
	}
	p.title, p.body, p.base = title, body, base
	r.touch(p, "edited", by)
	return nil
}

// DeleteFork deletes a user's fork. Its pull requests close and lose their head's repository.
func (r *Repo) DeleteFork(login string) error {
	return r.act(func() error {
		for _, p := range r.pulls {
			if p.fork() == login {
				p.forkDeleted = true
				delete(r.forks, p.branch)
				r.close(p, login)
				r.touch(p, "", login)
			}
		}
		return nil
	})
}
