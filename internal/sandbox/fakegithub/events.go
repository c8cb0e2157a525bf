package fakegithub

import (
	"cmp"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

const maxPushedCommits = 2048

// Events lists the webhooks that are sent, each with its action after a dot.
func Events() []string {
	events := []string{"check_run.completed", "check_run.created", "merge_group.checks_requested", "pull_request_review.submitted", "pull_request_review.dismissed", "push", "status"}
	for action := range strings.FieldsSeq("opened edited synchronize labeled converted_to_draft ready_for_review enqueued dequeued closed reopened") {
		events = append(events, "pull_request."+action)
	}
	return events
}

// envelope adds what every event has.
func (r *Repo) envelope(payload object, by string) object {
	id := userID(r.owner())
	return object{
		"repository": r.encodedRepo(""), "sender": r.server.userJSON(by), "installation": object{"id": id, "node_id": nodeID("I", id)},
	}.with(payload)
}

func eventCommit(c *git.Commit) object {
	return object{
		"id": c.ID, "tree_id": c.Tree, "message": message(c), "timestamp": c.Committer.When,
		"author": object{"name": c.Author.Name, "email": c.Author.Email}, "committer": object{"name": c.Committer.Name, "email": c.Committer.Email},
	}
}

func (r *Repo) pushedCommit(c *git.Commit) object {
	paths := map[string][]string{"added": {}, "removed": {}, "modified": {}}
	changes, _ := r.git.Changes(c.Parent().Files(), c.Tree) // an event is best effort
	for _, change := range changes {
		if status := changeStatus(change); status == "renamed" {
			paths["added"], paths["removed"] = append(paths["added"], change.New.Name), append(paths["removed"], change.Old.Name)
		} else {
			paths[status] = append(paths[status], change.Path())
		}
	}
	return eventCommit(c).with(object{
		"distinct": true, "url": r.webURL() + "/commit/" + c.ID, "added": paths["added"], "removed": paths["removed"], "modified": paths["modified"],
	})
}

func (r *Repo) emitPush(branch string, from, to *git.Commit, by string) {
	r.emit("push", by, func() object {
		before, after := cmp.Or(from.SHA(), git.Zero), cmp.Or(to.SHA(), git.Zero)
		out := object{
			"ref": "refs/heads/" + branch, "before": before, "after": after, "base_ref": nil, "compare": r.webURL() + "/compare/" + before + "..." + after,
			"created": from == nil, "deleted": to == nil, "forced": from != nil && to != nil && !to.Contains(from),
			"commits":     each(capped(to.Since(cmp.Or(from, r.branches[r.defaultBranch])), maxPushedCommits), r.pushedCommit),
			"head_commit": nil, "pusher": object{"name": by, "email": nil},
			// Only this event gives the repository's times as numbers.
			"repository": r.repoJSON("").with(object{"created_at": r.created.Unix(), "pushed_at": r.server.now().Unix()}),
		}
		if to != nil {
			out["head_commit"] = r.pushedCommit(to)
		}
		return out
	})
}

func (r *Repo) emitPull(p *pull, action, by string, more object) {
	r.emit("pull_request", by, func() object {
		out := object{"action": action, "number": p.number, "pull_request": r.fullPull(p)}
		if action == "edited" {
			out["changes"] = object{}
		}
		return out.with(more)
	})
}

func (r *Repo) emitReview(p *pull, v Review, action, by string) {
	r.emit("pull_request_review", by, func() object {
		return object{"action": action, "pull_request": r.listedPull(p), "review": r.reviewJSON(p, v).with(object{"state": strings.ToLower(v.State)})}
	})
}

func (r *Repo) emitStatus(sha string, s CommitStatus) {
	r.emit("status", s.By, func() object {
		c, _ := r.git.Commit(sha) // a status is only ever on a commit
		out := r.statusJSON(sha, s).with(object{"sha": sha, "name": r.name, "commit": r.commitJSON(c), "branches": none})
		delete(out, "url")
		delete(out, "node_id")
		return out
	})
}

func (r *Repo) emitCheck(sha string, run checkRun) {
	r.emit("check_run", Maintainer, func() object {
		action := "completed"
		if run.conclusion == "" {
			action = "created"
		}
		page := r.webURL() + "/commit/" + sha
		return object{"action": action, "check_run": r.checkRunJSON(sha, run).with(object{
			"html_url": page, "details_url": page, "external_id": "", "check_suite": object{"id": run.id, "head_sha": sha},
		})}
	})
}

func (r *Repo) emitGroup(q *queued) {
	r.emit("merge_group", q.by, func() object {
		return object{"action": "checks_requested", "merge_group": object{
			"head_sha": q.head.ID, "head_ref": "refs/heads/" + q.branch, "head_commit": eventCommit(q.head),
			"base_sha": q.onto.ID, "base_ref": "refs/heads/" + q.pull.base,
		}}
	})
}
