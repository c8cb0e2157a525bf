package fakegithub

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

func listPulls(req *request) (any, error) {
	r, state, base := req.repo, cmp.Or(req.query("state"), "open"), req.query("base")
	owner, head, byHead := strings.Cut(req.query("head"), ":") // a bare name is ignored
	pulls := slices.DeleteFunc(slices.Clone(r.pulls), func(p *pull) bool {
		return (state != "all" && state != p.state()) || (base != "" && base != p.base) ||
			(byHead && (head != p.headRef() || !strings.EqualFold(owner, cmp.Or(p.fork(), r.owner()))))
	})
	direction := "desc"
	if req.query("sort") == "updated" {
		direction = "asc"
		slices.SortStableFunc(pulls, func(a, b *pull) int { return a.updated.Compare(b.updated) })
	}
	if cmp.Or(req.query("direction"), direction) == "desc" {
		slices.Reverse(pulls)
	}
	return each(paged(req, pulls), r.listedPull), nil
}

func createPull(req *request) (any, error) {
	r := req.repo
	var in struct {
		Head, Base, Title, Body string
		Draft                   bool
	}
	if err := req.decode(&in, "head", "base"); err != nil {
		return nil, err
	}
	if owner, branch, ok := strings.Cut(in.Head, ":"); ok && strings.EqualFold(owner, r.owner()) {
		in.Head = branch
	}
	p, err := r.openPull(NewPull{Branch: in.Head, Base: in.Base, Title: in.Title, Body: in.Body, Draft: in.Draft, By: req.who.login})
	if err != nil {
		return nil, err
	}
	return r.fullPull(p), nil
}

// getPull starts working out mergeability; only the next read has it.
func getPull(req *request, p *pull) (any, error) {
	r := req.repo
	if req.accepts("diff") {
		return r.diffMedia(r.forkPoint(p), p.head)
	}
	out := r.fullPull(p)
	p.computed = [2]*git.Commit{r.branches[p.base], p.head}
	return out, nil
}

func updatePull(req *request, p *pull) (any, error) {
	r := req.repo
	var in struct {
		PullEdit
		State string
	}
	err := req.decode(&in)
	switch {
	case err != nil:
	case in.State != "" && in.State != "open" && in.State != "closed":
		err = invalid("PullRequest", "state", "invalid")
	case in.State == "open":
		err = r.reopen(p, req.who.login)
	}
	if err == nil {
		err = r.editPull(p, in.PullEdit, req.who.login)
	}
	if err != nil {
		return nil, err
	}
	if in.State == "closed" {
		r.close(p, req.who.login)
	}
	return r.fullPull(p), nil
}

func listPullFiles(req *request, p *pull) (any, error) {
	r := req.repo
	changes, err := r.git.Changes(r.forkPoint(p).Files(), p.head.Tree)
	return r.filesJSON(p.head, paged(req, capped(changes, maxListedFiles))), err
}

func listPullCommits(req *request, p *pull) (any, error) {
	return each(paged(req, capped(p.head.Since(req.repo.forkPoint(p)), maxListedCommits)), req.repo.commitJSON), nil
}

func listReviews(req *request, p *pull) (any, error) {
	return each(paged(req, p.reviews), func(v Review) object { return req.repo.reviewJSON(p, v) }), nil
}

func mergePull(req *request, p *pull) (any, error) {
	in := merging{by: req.who.login}
	if err := req.decode(&in); err != nil {
		return nil, err
	}
	if err := req.repo.mergeByRules(p, in); err != nil {
		return nil, err
	}
	return object{"sha": p.merge.ID, "merged": true, "message": "Pull Request successfully merged"}, nil
}

func requestReviewers(req *request, p *pull) (any, error) {
	r := req.repo
	var in struct {
		Reviewers []string
		Teams     []string `json:"team_reviewers"`
	}
	if err := req.decode(&in); err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(in.Reviewers, in.Teams) {
		if strings.EqualFold(name, p.user) {
			return nil, unprocessable("Review cannot be requested from pull request author.")
		}
		if name == Stranger || strings.Contains(name, "/") {
			return nil, unprocessable("Reviews may only be requested from collaborators. One or more of the users or teams you specified is not a collaborator of the %s repository.", r.name)
		}
	}
	if len(in.Teams) > 0 && req.who.may("members:read") != nil {
		return nil, custom("PullRequest", "Could not resolve to a node with the global id of '%s'.", nodeID("T", in.Teams[0]))
	}
	for _, team := range in.Teams {
		in.Reviewers = append(in.Reviewers, r.owner()+"/"+team)
	}
	p.reviewers = union(p.reviewers, in.Reviewers)
	r.touch(p, "", req.who.login)
	return r.listedPull(p), nil
}

func union(list, more []string) []string {
	for _, name := range more {
		if !slices.ContainsFunc(list, func(have string) bool { return strings.EqualFold(have, name) }) {
			list = append(list, name)
		}
	}
	return list
}
