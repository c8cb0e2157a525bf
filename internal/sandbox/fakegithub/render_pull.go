package fakegithub

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// listedPull is a pull request in a list, which lacks "merged" and "mergeable".
func (r *Repo) listedPull(p *pull) encoded {
	build := func() renderedPull { return renderedPull{p.revision, encode(r.pullJSON(p))} }
	if remember(&r.rendered.pulls, p.number, build).revision != p.revision {
		r.rendered.pulls[p.number] = build()
	}
	return r.rendered.pulls[p.number].json
}

func (r *Repo) pullJSON(p *pull) object {
	s := r.server
	self, issue, page := r.apiURL(fmt.Sprint("/pulls/", p.number)), r.apiURL(fmt.Sprint("/issues/", p.number)), r.pullPage(p.number)
	users, teams := []any{}, []any{}
	for _, name := range p.reviewers {
		if _, slug, isTeam := strings.Cut(name, "/"); isTeam {
			teams = append(teams, r.teamJSON(slug))
		} else {
			users = append(users, s.userJSON(name))
		}
	}
	head := r.sideJSON(p.fork(), p.headRef(), p.head)
	if p.forkDeleted {
		head["repo"] = nil
	}
	out := object{
		"id": p.id, "node_id": nodeID("PR", p.id), "number": p.number, "state": p.state(), "locked": false, "active_lock_reason": nil, "draft": p.draft,
		"title": p.title, "body": orNull(p.body), "user": s.userJSON(p.user), "author_association": "MEMBER",
		"head": head, "base": r.sideJSON("", p.base, p.baseAt), "labels": each(p.labels, r.labelJSON),
		"requested_reviewers": users, "requested_teams": teams, "assignee": nil, "assignees": none, "milestone": nil, "auto_merge": nil,
		"created_at": p.created, "updated_at": p.updated, "closed_at": p.closed, "merged_at": nil, "merge_commit_sha": r.mergeCommit(p),
		"url": self, "html_url": page, "diff_url": page + ".diff", "patch_url": page + ".patch",
	}
	links := object{"self": object{"href": self}, "html": object{"href": page}}
	for name, address := range map[string]string{
		"issue": issue, "comments": issue + "/comments", "commits": self + "/commits", "review_comments": self + "/comments",
		"review_comment": r.apiURL("/pulls/comments"), "statuses": r.apiURL("/statuses/" + p.head.ID),
	} {
		out[name+"_url"], links[name] = address, object{"href": address}
	}
	if out["_links"] = links; p.merge != nil {
		out["merged_at"] = p.closed
	}
	if armed := p.autoMerge; armed != nil {
		out["auto_merge"] = object{"enabled_by": s.userJSON(armed.by), "merge_method": armed.method, "commit_title": p.title, "commit_message": ""}
	}
	return out
}

// mergeCommit is the merge, and before that a test merge which is on no branch.
func (r *Repo) mergeCommit(p *pull) any {
	if p.merge != nil {
		return p.merge.ID
	}
	tree, err := r.git.Merge(p.baseAt, p.head)
	if err != nil {
		return nil
	}
	by := git.Person{Name: "GitHub", Email: "noreply@example.com", When: p.created}
	test, _ := r.git.WriteCommit(git.Commit{Tree: tree, Parents: []*git.Commit{p.baseAt, p.head}, Author: by, Committer: by, Message: "Test merge"})
	return orNull(test.SHA())
}

func (r *Repo) sideJSON(fork, branch string, c *git.Commit) object {
	owner := cmp.Or(fork, r.owner())
	return object{"label": owner + ":" + branch, "ref": branch, "sha": c.ID, "user": r.server.userJSON(owner), "repo": r.encodedRepo(fork)}
}

func (r *Repo) fullPull(p *pull) object {
	from := r.forkPoint(p)
	changes, _ := r.git.Changes(from.Files(), p.head.Tree) // these are only counted
	additions, deletions := 0, 0
	for _, c := range changes {
		_, added, deleted := r.patch(c)
		additions, deletions = additions+added, deletions+deleted
	}
	out := r.pullJSON(p).with(object{
		"merged": p.merge != nil, "merged_by": r.server.userJSON(p.mergedBy), "mergeable": nil, "mergeable_state": "unknown",
		"additions": additions, "deletions": deletions, "changed_files": len(changes), "commits": len(p.head.Since(from)),
		"comments": len(r.commentsOn(p)), "review_comments": 0, "maintainer_can_modify": false,
	})
	if p.open() && p.computed == [2]*git.Commit{r.branches[p.base], p.head} {
		out["mergeable"], out["mergeable_state"] = r.mergeable(p), r.mergeState(p)
	}
	return out
}

func (r *Repo) labelJSON(name string) object {
	return object{
		"id": userID(name), "node_id": nodeID("LA", name), "url": r.apiURL("/labels/" + name), "name": name,
		"description": "", "color": "ededed", "default": false, "archived_at": nil, "archived_by": nil,
	}
}

func (r *Repo) teamJSON(slug string) object {
	self := r.server.APIURL() + "orgs/" + r.owner() + escape("/teams/"+slug)
	return object{
		"id": userID(slug), "node_id": nodeID("T", slug), "name": slug, "slug": slug, "description": nil, "permission": "push",
		"privacy": "closed", "type": "organization", "parent": nil, "url": self, "html_url": self,
	}.addURLs(self, "members repositories=repos")
}

func (r *Repo) reviewJSON(p *pull, v Review) object {
	page, self := fmt.Sprintf("%s#pullrequestreview-%d", r.pullPage(p.number), v.ID), r.apiURL(fmt.Sprint("/pulls/", p.number))
	return object{
		"id": v.ID, "node_id": nodeID("PRR", v.ID), "user": r.server.userJSON(v.By), "body": v.Body, "state": v.State, "commit_id": v.Commit,
		"submitted_at": v.at, "author_association": "MEMBER", "html_url": page, "pull_request_url": self,
		"_links": object{"html": object{"href": page}, "pull_request": object{"href": self}},
	}
}
