package fakegithub

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// activity is one move of a branch. A merge is recorded as a push.
type activity struct {
	id               int64
	branch, kind, by string
	from, to         *git.Commit
	at               time.Time
}

func (r *Repo) noteActivity(branch string, from, to *git.Commit, by string) {
	kind := "push"
	switch {
	case from == nil:
		kind = "branch_creation"
	case to == nil:
		kind = "branch_deletion"
	case !to.Contains(from):
		kind = "force_push"
	}
	r.activity = append(r.activity, activity{r.server.nextID(), branch, kind, by, from, to, r.server.now()})
}

// listActivity serves the first page alone, newest first.
func listActivity(req *request) (any, error) {
	branch, kind := strings.TrimPrefix(req.query("ref"), "refs/heads/"), req.query("activity_type")
	found := slices.DeleteFunc(slices.Clone(req.repo.activity), func(a activity) bool {
		return branch != "" && branch != a.branch || kind != "" && kind != a.kind
	})
	slices.Reverse(found)
	return each(paged(req, found), func(a activity) object {
		return object{
			"id": a.id, "node_id": nodeID("PSH", a.id), "ref": "refs/heads/" + a.branch, "activity_type": a.kind, "timestamp": a.at,
			"before": cmp.Or(a.from.SHA(), git.Zero), "after": cmp.Or(a.to.SHA(), git.Zero), "actor": req.server.userJSON(a.by),
		}
	}), nil
}
