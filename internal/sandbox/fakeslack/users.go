package fakeslack

import (
	"net/url"
	"slices"
	"strings"
)

func (s *Server) authTest(url.Values) (body, *Refusal) {
	self := body{
		"url": s.opts.BaseURL + "/", "team": "Sandbox", "team_id": TeamID,
		"user": s.userByID(BotUserID).Name, "user_id": BotUserID, "bot_id": BotID, "is_enterprise_install": s.variant.OrgWide,
	}
	if s.variant.Grid {
		self["enterprise_id"] = EnterpriseID
	}
	if s.variant.OrgWide {
		self["team_id"] = EnterpriseID
	}
	return self, nil
}

func (u *User) email() string { return u.Name + "@example.com" }

func (s *Server) showUser(u *User) body {
	profile := body{"real_name": u.Name, "display_name": u.Name, "team": u.team()}
	if s.need("users:read.email") == nil && u.Kind != "bot" && u.Kind != "outsider" {
		profile["email"] = u.email()
	}
	// An outsider in a shared channel is no stranger: only the team tells.
	shown := body{
		"id": u.ID, "team_id": u.team(), "name": u.Name, "real_name": u.Name, "profile": profile, "tz": "UTC",
		"deleted": u.Deleted, "is_bot": u.Kind == "bot", "is_restricted": u.Kind == "guest",
		"is_ultra_restricted": false, "is_stranger": false,
	}
	if s.variant.Grid {
		shown["enterprise_user"] = body{"id": u.ID, "enterprise_id": EnterpriseID, "teams": []string{u.team()}}
	}
	return shown
}

func (s *Server) userInfo(params url.Values) (body, *Refusal) {
	u := s.userByID(params.Get("user"))
	if u == nil {
		return nil, refuse("user_not_found")
	}
	return body{"user": s.showUser(u)}, nil
}

func (s *Server) colleagues() []*User {
	return slices.DeleteFunc(slices.Clone(s.users), func(u *User) bool { return u.team() != TeamID })
}

func (s *Server) listUsers(params url.Values) (body, *Refusal) {
	return paged(params, "members", s.colleagues(), func(u *User) string { return u.ID }, s.showUser)
}

func (s *Server) lookupByEmail(params url.Values) (body, *Refusal) {
	u := find(s.colleagues(), func(u *User) bool { return strings.EqualFold(u.email(), params.Get("email")) })
	if u == nil || u.Deleted || u.Kind == "bot" {
		return nil, refuse("users_not_found")
	}
	return body{"user": s.showUser(u)}, nil
}

func (s *Server) listGroups(params url.Values) (body, *Refusal) {
	groups := []body{}
	if here, refusal := s.inWorkspace(params); !here {
		return body{"usergroups": groups}, refusal
	}
	for _, g := range s.groups {
		shown := body{"id": g.ID, "team_id": TeamID, "is_usergroup": true, "name": g.Handle, "handle": g.Handle}
		if isTrue(params.Get("include_users")) {
			shown["users"] = g.Members
		}
		groups = append(groups, shown)
	}
	return body{"usergroups": groups}, nil
}

func (s *Server) listGroupUsers(params url.Values) (body, *Refusal) {
	g := s.group(params.Get("usergroup"))
	if g == nil {
		return nil, refuse("no_such_subteam")
	}
	return body{"users": g.Members}, nil
}
