package fakegithub

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

func (r *Repo) pullNode(p *pull) node {
	out := node{
		"__typename": "PullRequest", "id": nodeID("PR", p.id), "number": p.number, "headRefOid": p.head.ID, "isDraft": p.draft,
		"state": strings.ToUpper(r.snapshot(p).State), "merged": p.merge != nil, "autoMergeRequest": nil,
		"isInMergeQueue": r.entry(p) != nil, "isMergeQueueEnabled": r.rulesFor(p.base).MergeQueue,
	}
	if p.autoMerge != nil {
		out["autoMergeRequest"] = node{"__typename": "AutoMergeRequest", "mergeMethod": strings.ToUpper(p.autoMerge.method)}
	}
	return out
}

// pullInput is the input of every mutation of a pull request.
type pullInput struct {
	PullRequestID, ExpectedHeadOid, MergeMethod string
	ClientMutationID                            *string
}

func mutations(req *request) node {
	by := req.who.login
	return node{
		"__typename": "Mutation",
		"updateRefs": resolver(req.updateRefs),
		"enablePullRequestAutoMerge": req.mutatePull(func(r *Repo, p *pull, in pullInput) error {
			return r.enableAutoMerge(p, cmp.Or(strings.ToLower(in.MergeMethod), MergeCommit), by)
		}),
		"enqueuePullRequest": req.mutatePull(func(r *Repo, p *pull, _ pullInput) error { return r.enqueue(p, by) }),
	}
}

func noNode(id string) error {
	return refuse(http.StatusNotFound, "Could not resolve to a node with the global id of '%s'", id)
}

// mutate changes a repository, if the caller may.
func (req *request) mutate(r *Repo, needs []string, do func() error) error {
	for _, need := range needs {
		if err := req.who.may(need); err != nil {
			return err
		}
	}
	if r.settings.Archived {
		return errArchived
	}
	r.sync()
	return r.change(do)
}

func (req *request) mutatePull(do func(*Repo, *pull, pullInput) error) resolver {
	return func(a arguments) (any, error) {
		var in pullInput
		if err := a.input(&in); err != nil {
			return nil, err
		}
		id := in.PullRequestID
		for _, r := range req.server.repos {
			p := find(r.pulls, func(p *pull) bool { return nodeID("PR", p.id) == id })
			if p == nil || !req.who.sees(r) {
				continue
			}
			err := req.mutate(r, []string{"contents:write", "pull_requests:write"}, func() error {
				if in.ExpectedHeadOid != "" && in.ExpectedHeadOid != p.head.ID {
					return unprocessable("Head sha didn't match expected head sha")
				}
				return do(r, p, in)
			})
			return node{"__typename": "Payload", "clientMutationId": in.ClientMutationID, "pullRequest": r.pullNode(p)}, err
		}
		return nil, noNode(id)
	}
}

type refUpdate struct {
	Name, BeforeOid, AfterOid string
	Force                     bool
}

// updateRefs moves all of the refs or none.
func (req *request) updateRefs(a arguments) (any, error) {
	var in struct {
		RepositoryID     string
		RefUpdates       []refUpdate
		ClientMutationID *string
	}
	if err := a.input(&in); err != nil {
		return nil, err
	}
	r := find(req.server.repos, func(r *Repo) bool { return nodeID("R", r.id) == in.RepositoryID })
	if !req.who.sees(r) {
		return nil, noNode(in.RepositoryID)
	}
	return node{"__typename": "UpdateRefsPayload", "clientMutationId": in.ClientMutationID}, req.mutate(r, []string{"contents:write"}, func() error {
		for _, u := range in.RefUpdates {
			if err := r.checkUpdate(req.who, u); err != nil {
				return err
			}
		}
		for _, u := range in.RefUpdates {
			to, _ := r.git.Commit(u.AfterOid) // nil for the zero id
			if err := r.setBranch(strings.TrimPrefix(u.Name, "refs/heads/"), to, req.who.login); err != nil {
				return err
			}
		}
		return nil
	})
}

// checkUpdate gives no reason for a refusal: GitHub's wording is not known, so a
// client must not come to rely on any.
func (r *Repo) checkUpdate(who caller, u refUpdate) error {
	if !git.IsID(u.AfterOid) || (u.BeforeOid != "" && !git.IsID(u.BeforeOid)) {
		return &malformed{"Could not coerce value to GitObjectID"}
	}
	branch, isBranch := strings.CutPrefix(u.Name, "refs/heads/")
	to, _ := r.git.Commit(u.AfterOid)
	if !isBranch || (u.Force && r.settings.RefusesForce) || (to == nil && u.AfterOid != git.Zero) ||
		(u.BeforeOid != "" && u.BeforeOid != cmp.Or(r.branches[branch].SHA(), git.Zero)) || r.checkPush(who, branch, to, u.Force) != nil {
		return unprocessable("Something went wrong while updating %s.", u.Name)
	}
	return nil
}
