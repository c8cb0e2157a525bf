package webapi

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Directory knows the workspace's people, groups and channels.
type Directory struct {
	api    *Client
	self   memo[Self]
	people memo[gate.Person] // by id or email address; zero for nobody
	groups memo[[]slack.UserGroup]
	// Both hold ids by name.
	ownChannels, otherChannels memo[map[string]string]
}

// NewDirectory returns a directory that believes a group's members for fresh.
func NewDirectory(api *Client, fresh time.Duration) *Directory {
	const day = 24 * time.Hour
	d := &Directory{api: api}
	d.self = memo[Self]{fresh: day, keep: 3650 * day, fetch: d.fetchSelf}
	d.people = memo[gate.Person]{fresh: 10 * fresh, keep: day, fetch: d.fetchPerson}
	d.groups = memo[[]slack.UserGroup]{fresh: fresh, keep: time.Hour, fetch: d.fetchGroups}
	d.ownChannels = memo[map[string]string]{fresh: fresh, keep: time.Hour, fetch: d.fetchOwnChannels}
	d.otherChannels = memo[map[string]string]{fresh: time.Minute, keep: time.Hour, fetch: d.fetchOtherChannels}
	return d
}

// Self is the bot and its workspace.
type Self struct {
	Name, BotID, UserID             string
	Team, TeamID, EnterpriseID, URL string
	Scopes                          []string
	workspaces                      []string // its own, or those that an org-wide install is added to
}

// Ours reports whether a workspace is the bot's, or of its organisation.
func (s Self) Ours(team, enterprise string) bool {
	return team != "" && team == s.TeamID || enterprise != "" && enterprise == s.EnterpriseID
}

// Self returns who the bot is.
func (d *Directory) Self(ctx context.Context) (Self, error) { return lenient(d.self.get(ctx, "")) }

// lenient takes an older answer over an error.
func lenient[T any](value T, known bool, err error) (T, error) {
	if known {
		return value, nil
	}
	return value, err
}

func (d *Directory) fetchSelf(ctx context.Context, _ string) (self Self, err error) {
	err = d.api.do(call{method: "auth.test", doing: "check the bot token"}, func() error {
		r, err := d.api.slack.AuthTestContext(ctx)
		if err != nil {
			return err
		}
		if r.UserID != "" && r.BotID == "" { // a person's token
			return slack.SlackErrorResponse{Err: "not_allowed_token_type"}
		}
		self = Self{Name: r.User, BotID: r.BotID, UserID: r.UserID, Team: r.Team, TeamID: r.TeamID, EnterpriseID: r.EnterpriseID, URL: r.URL,
			Scopes: strings.Fields(strings.ReplaceAll(r.Header.Get("X-OAuth-Scopes"), ",", " "))}
		return answered(r.BotID, nil)
	})
	if err != nil || !strings.HasPrefix(self.TeamID, "E") { // an org-wide install has the organisation for its team
		self.workspaces = []string{self.TeamID}
		return self, err
	}
	err = d.api.do(call{method: "auth.teams.list", doing: "list the app's workspaces"}, func() error {
		teams, _, err := d.api.slack.ListTeamsContext(ctx, slack.ListTeamsParameters{Limit: maxPage})
		for _, team := range teams {
			self.workspaces = append(self.workspaces, team.ID)
		}
		return err
	})
	return self, err
}

// IsGroup reports whether a setting names a user group.
func IsGroup(name string) bool { return strings.HasPrefix(name, "S") || strings.HasPrefix(name, "@") }

// IsEmail reports whether a setting is an email address.
func IsEmail(name string) bool { return strings.Index(name, "@") > 0 }

// Person looks someone up by id or email address. The zero Person is nobody.
func (d *Directory) Person(ctx context.Context, name string) (gate.Person, error) {
	return lenient(d.people.get(ctx, name))
}

func (d *Directory) fetchPerson(ctx context.Context, name string) (gate.Person, error) {
	self, err := d.Self(ctx)
	if err != nil {
		return gate.Person{}, err
	}
	method := "users.info"
	find := func(ctx context.Context, id string) (*slack.User, error) {
		return d.api.slack.GetUserInfoContext(ctx, id)
	}
	if IsEmail(name) {
		method, find = "users.lookupByEmail", d.api.slack.GetUserByEmailContext
	}
	var u *slack.User
	err = d.api.do(call{method, "look up a person", name}, func() (err error) {
		u, err = find(ctx, name)
		return answered(cmp.Or(u, &slack.User{}).ID, err)
	})
	switch {
	case Refused(err, "user_not_found", "users_not_found", "user_not_visible"):
		return gate.Person{}, nil
	case err != nil:
		return gate.Person{}, err
	}
	return gate.Person{
		ID:   gate.UserID(u.ID),
		Name: cmp.Or(u.RealName, u.Profile.RealName, u.Profile.DisplayName, u.Name, u.ID),
		Outsider: u.Deleted || u.IsBot || u.IsAppUser || u.ID == "USLACKBOT" || u.IsRestricted || u.IsUltraRestricted ||
			u.IsStranger || !self.Ours(u.TeamID, u.Enterprise.EnterpriseID),
	}, nil
}

func unknown(code, cause, fix string) error {
	return &fault{code: code, Failure: &reconcile.Failure{Cause: cause, Fix: fix, Narrow: true}}
}

const noGroup = "no_such_subteam"

// Group finds a user group by id or @handle. While Slack fails, it returns the
// group as it was last seen together with the error.
func (d *Directory) Group(ctx context.Context, name string) (slack.UserGroup, error) {
	groups, _, err := d.groups.get(ctx, "")
	for _, group := range groups {
		if group.ID == name || strings.EqualFold("@"+group.Handle, name) {
			return group, err
		}
	}
	return slack.UserGroup{}, cmp.Or(err, unknown(noGroup, "The workspace has no user group "+name+".",
		"Check its spelling. For one person, give their member id or email address."))
}

// fetchGroups reads all groups in one call, however many the registers name.
func (d *Directory) fetchGroups(ctx context.Context, _ string) (groups []slack.UserGroup, err error) {
	err = d.inEachWorkspace(ctx, call{method: "usergroups.list", doing: "look up user groups"}, func(team string) error {
		more, err := d.api.slack.GetUserGroupsContext(ctx, slack.GetUserGroupsOptionIncludeUsers(true), slack.GetUserGroupsOptionTeamID(team))
		groups = append(groups, more...)
		return err
	})
	return groups, err
}

// inEachWorkspace makes a call for which an org-wide token must name a workspace.
func (d *Directory) inEachWorkspace(ctx context.Context, what call, send func(team string) error) error {
	self, err := d.Self(ctx)
	if err != nil {
		return err
	}
	for _, team := range self.workspaces {
		if err := d.api.do(what, func() error { return send(team) }); err != nil {
			return err
		}
	}
	return nil
}
