package fakegithub

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func getSelf(req *request) (any, error) {
	if req.who.isApp() {
		return nil, refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return req.server.profileJSON(req.who.login), nil
}

func (s *Server) events() []string {
	if s.webhook.URL != "" && len(s.webhook.Events) == 0 {
		return []string{"merge_group", "pull_request", "pull_request_review", "push", "status"}
	}
	return append([]string{}, s.webhook.Events...)
}

func getApp(req *request) (any, error) {
	s := req.server
	return object{
		"id": AppID, "node_id": nodeID("A", AppID), "slug": AppSlug, "name": AppSlug, "owner": s.userJSON(Maintainer), "description": "",
		"external_url": s.opts.BaseURL, "html_url": s.opts.BaseURL + "/apps/" + AppSlug, "created_at": epoch, "updated_at": epoch,
		"permissions": s.permissions, "events": s.events(),
	}, nil
}

// getInstallation knows one installation for each owner, which has that owner's id.
func getInstallation(req *request) (any, error) {
	s, id := req.server, userID(req.repo.owner())
	return object{
		"id": id, "app_id": AppID, "app_slug": AppSlug, "account": s.userJSON(req.repo.owner()), "target_id": id, "target_type": "Organization",
		"repository_selection": "selected", "single_file_name": nil, "permissions": s.permissions, "events": s.events(),
		"access_tokens_url": fmt.Sprintf("%sapp/installations/%d/access_tokens", s.APIURL(), id),
		"repositories_url":  s.APIURL() + "installation/repositories", "html_url": fmt.Sprintf("%s/settings/installations/%d", s.opts.BaseURL, id),
		"created_at": epoch, "updated_at": epoch, "suspended_by": nil, "suspended_at": nil,
	}, nil
}

func createToken(req *request) (any, error) {
	s := req.server
	r := find(s.repos, func(r *Repo) bool { return fmt.Sprint(userID(r.owner())) == req.params["installation_id"] })
	if r == nil {
		return nil, errNotFound
	}
	var in struct{ Permissions map[string]string }
	if err := req.decode(&in); err != nil {
		return nil, err
	}
	grant := caller{login: AppLogin, token: "ghs_" + rand.Text() + rand.Text(), owner: r.owner(), permissions: s.permissions, expires: s.now().Add(time.Hour)}
	for name, level := range in.Permissions {
		if grant.may(name+":"+level) != nil {
			return nil, unprocessable("The permissions requested are not granted to this installation.")
		}
	}
	if len(in.Permissions) > 0 {
		in.Permissions["metadata"] = cmp.Or(in.Permissions["metadata"], "read")
		grant.permissions = in.Permissions
	}
	s.grants[grant.token] = grant
	return object{"token": grant.token, "expires_at": grant.expires, "permissions": grant.permissions, "repository_selection": "selected"}, nil
}

func checkCollaborator(req *request) (any, error) {
	if strings.EqualFold(req.params["username"], Stranger) {
		return nil, errNotFound
	}
	return nil, nil
}

func listTeamMembers(req *request) (any, error) {
	if err := req.who.may(req.route.need); err != nil {
		return nil, err
	}
	if req.params["team_slug"] == Stranger {
		return nil, errNotFound
	}
	return []any{req.server.userJSON(Maintainer)}, nil
}

func getRepo(req *request) (any, error) {
	r := req.repo
	// An installation is told that it may do nothing, whatever it may.
	user := !req.who.isApp()
	out := r.repoJSON("").with(object{
		"network_count": 0, "subscribers_count": 0,
		"permissions": object{"admin": false, "maintain": false, "push": user, "triage": user, "pull": user},
	})
	if req.who.may("contents:write") == nil {
		out.with(object{
			"allow_merge_commit": !r.settings.NoMergeCommits, "allow_squash_merge": !r.settings.NoSquash, "allow_rebase_merge": !r.settings.NoRebase,
			"allow_auto_merge": r.settings.AutoMerge, "delete_branch_on_merge": r.settings.DeleteBranchOnMerge,
		})
	}
	return out, nil
}
