package fakegithub

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// Rules are one ruleset. They bind the API, MergeByRules and the merge queue.
type Rules struct {
	// Branches is a pattern such as "rfcgate/*", or AllBranches. Empty is the default branch.
	Branches string
	// Classic makes them branch protection, which only administration:read can see.
	Classic bool
	// Bypass lets the App and Token pass them. A pull request still reads "blocked".
	Bypass bool

	RequiredChecks []string
	ChecksFromApp  bool // only the App's statuses count
	UpToDate       bool // a pull request must contain its base
	PullRequest    bool // no direct pushes; implied by Reviews and MergeMethods
	Reviews        int
	DismissStale   bool
	MergeMethods   []string
	MergeQueue     bool

	LinearHistory, SignedCommits        bool
	NoForcePush, NoDeletion, NoCreation bool
	NoUpdate                            bool // no pushes and no merges; in classic protection, a limit on who may push
	// The patterns that are set must match each new commit's message, its author's
	// address, and a new branch's name.
	MessagePattern, EmailPattern, NamePattern *regexp.Regexp
}

// AllBranches is the pattern that every branch matches.
const AllBranches = "~ALL"

const (
	violation  = "Repository rule violations found\n\n"
	restricted = "Cannot update this protected ref."
)

// SetRules replaces the repository's rulesets.
func (r *Repo) SetRules(rules ...Rules) {
	_ = r.act(func() error {
		r.rules = slices.Clone(rules)
		return nil
	})
}

func (r *Repo) rulesets(branch string) []Rules {
	return slices.DeleteFunc(slices.Clone(r.rules), func(set Rules) bool {
		matched, _ := path.Match(cmp.Or(set.Branches, r.defaultBranch), branch)
		return !matched && set.Branches != AllBranches
	})
}

// rulesFor adds up the rulesets of a branch.
func (r *Repo) rulesFor(branch string) Rules { return r.rulesOn("", branch) }

// rulesOn leaves out those that a user may bypass.
func (r *Repo) rulesOn(login, branch string) Rules {
	var all Rules
	for _, set := range r.rulesets(branch) {
		if set.Bypass && (login == AppLogin || login == TokenLogin) {
			continue
		}
		all = Rules{
			RequiredChecks: slices.Concat(all.RequiredChecks, set.RequiredChecks),
			ChecksFromApp:  all.ChecksFromApp || set.ChecksFromApp, UpToDate: all.UpToDate || set.UpToDate,
			PullRequest: all.PullRequest || set.needsPull(), Reviews: max(all.Reviews, set.Reviews),
			DismissStale: all.DismissStale || set.DismissStale, MergeQueue: all.MergeQueue || set.MergeQueue,
			MergeMethods:  slices.Concat(all.MergeMethods, set.MergeMethods),
			LinearHistory: all.LinearHistory || set.LinearHistory, SignedCommits: all.SignedCommits || set.SignedCommits,
			NoForcePush: all.NoForcePush || set.NoForcePush, NoDeletion: all.NoDeletion || set.NoDeletion,
			NoCreation: all.NoCreation || set.NoCreation, MessagePattern: cmp.Or(all.MessagePattern, set.MessagePattern),
			NoUpdate: all.NoUpdate || set.NoUpdate, EmailPattern: cmp.Or(all.EmailPattern, set.EmailPattern), NamePattern: cmp.Or(all.NamePattern, set.NamePattern),
		}
	}
	return all
}

func (set Rules) needsPull() bool {
	return set.PullRequest || set.Reviews > 0 || len(set.MergeMethods) > 0
}

// checkPush says whether the API may move a branch; a nil commit deletes it.
func (r *Repo) checkPush(who caller, branch string, to *git.Commit, force bool) error {
	from := r.branches[branch]
	switch {
	case !git.ValidRef("refs/heads/" + branch):
		return unprocessable("refs/heads/%s is not a valid ref name.", branch)
	case to == nil && branch == r.defaultBranch:
		return unprocessable("Cannot delete the default branch")
	case from != nil && to != nil && !force && !to.Contains(from):
		return unprocessable("Update is not a fast forward")
	}
	for other := range r.branches {
		if strings.HasPrefix(other, branch+"/") || strings.HasPrefix(branch, other+"/") {
			return unprocessable("Reference update failed")
		}
	}
	if broken := r.brokenRule(r.rulesOn(who.login, branch), branch, to); broken != "" && from != to {
		return unprocessable("%s", violation+broken+"\n\n")
	}
	// Users report that an App may not even bring a branch up to date with the base's workflows.
	crosses := from != nil && to != nil && r.git.Find(from.Tree, workflows).ID != r.git.Find(to.Tree, workflows).ID
	if r.hasNewWorkflow(to) || crosses && who.isApp() {
		return who.may("workflows:write")
	}
	return nil
}

const workflows = ".github/workflows"

// hasNewWorkflow reports whether a commit holds a workflow that no branch does.
func (r *Repo) hasNewWorkflow(c *git.Commit) bool {
	files, _ := r.git.Tree(r.git.Find(c.Files(), workflows).ID) // most have no such folder
	return slices.ContainsFunc(files, func(file git.Entry) bool {
		for _, tip := range r.branches {
			if r.git.Find(tip.Tree, workflows+"/"+file.Name) == file {
				return false
			}
		}
		return true
	})
}

func (r *Repo) brokenRule(rules Rules, branch string, to *git.Commit) string {
	from := r.branches[branch]
	switch {
	case to == nil && rules.NoDeletion:
		return "Cannot delete this branch"
	case to == nil:
		return ""
	case from == nil && rules.NoCreation:
		return "Cannot create ref due to creations being restricted."
	case from == nil && rules.NamePattern != nil && !rules.NamePattern.MatchString(branch):
		return "Branch name must match a given regex pattern: " + rules.NamePattern.String()
	case from != nil && rules.NoUpdate:
		return restricted
	case from != nil && rules.NoForcePush && !to.Contains(from):
		return "Cannot force-push to this branch"
	case from != nil && (rules.PullRequest || rules.MergeQueue):
		return "Changes must be made through a pull request."
	}
	for _, c := range to.Since(from, r.branches[r.defaultBranch]) {
		switch {
		case rules.LinearHistory && len(c.Parents) > 1:
			return "This branch must not contain merge commits."
		case rules.SignedCommits && !r.verified[c]:
			return "Commits must have verified signatures."
		case rules.MessagePattern != nil && !rules.MessagePattern.MatchString(c.Message):
			return "Commit message must match a given regex pattern: " + rules.MessagePattern.String()
		case rules.EmailPattern != nil && !rules.EmailPattern.MatchString(c.Author.Email):
			return "Commit author email address must match a given regex pattern: " + rules.EmailPattern.String()
		}
	}
	return r.unmetCheck(rules, to)
}

// unmetCheck describes the first required check that has not passed on a commit.
func (r *Repo) unmetCheck(rules Rules, c *git.Commit) string {
	for _, name := range rules.RequiredChecks {
		if state := r.checkState(c.ID, name, rules.ChecksFromApp); state != "success" {
			word := map[string]string{"": "expected", "pending": "pending", "failure": "failing", "error": "errored"}[state]
			return fmt.Sprintf("Required status check %q is %s.", name, word)
		}
	}
	return ""
}

// blocker says which rule keeps an open pull request from merging, if any does.
func (r *Repo) blocker(p *pull) string { return r.blockerUnder(r.rulesFor(p.base), p) }

func (r *Repo) blockerUnder(rules Rules, p *pull) string {
	switch approvals, objections := p.tally(); {
	case rules.NoUpdate:
		return restricted
	case rules.Reviews > 0 && objections > 0:
		return "Changes were requested by a reviewer with write access."
	case approvals < rules.Reviews:
		return fmt.Sprintf("At least %d approving review is required by reviewers with write access.", rules.Reviews)
	case r.behind(p):
		return "The head branch is not up to date with the base branch."
	}
	return r.unmetCheck(rules, p.head)
}

func (r *Repo) behind(p *pull) bool {
	return r.rulesFor(p.base).UpToDate && !p.head.Contains(r.branches[p.base])
}

// mergeState is an open pull request's mergeable_state.
func (r *Repo) mergeState(p *pull) string {
	switch {
	case !r.mergeable(p):
		return "dirty"
	case p.draft:
		return "draft"
	case r.behind(p):
		return "behind"
	case r.blocker(p) != "", r.settings.QueueReadsBlocked && r.rulesFor(p.base).MergeQueue:
		return "blocked"
	case slices.ContainsFunc(r.latest(p.head.ID), func(s CommitStatus) bool { return s.State != "success" }),
		slices.ContainsFunc(r.checks[p.head.ID], func(c checkRun) bool { return c.state() != "success" }):
		return "unstable"
	}
	return "clean"
}
