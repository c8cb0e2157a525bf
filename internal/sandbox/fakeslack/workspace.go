package fakeslack

import (
	"slices"
	"strings"
)

// The ids of the workspace and of what is in it from the start.
const (
	TeamID      = "T0SANDBOX01"
	OtherTeamID = "T0OUTSIDE01" // the outsider's organisation
	AppID       = "A0RFCGATE01"
	BotID       = "B0RFCGATE01"
	BotUserID   = "U0RFCGATE01"

	ChannelID   = "C0DESIGN001"
	ChannelName = "design-review"
	GroupID     = "S0ARCHITECT" // holds approver and approver2 at first
	GroupHandle = "architects"

	AuthorID    = "U0AUTHOR001"
	MemberID    = "U0MEMBER001"
	ApproverID  = "U0APPROVER1"
	Approver2ID = "U0APPROVER2"
	GuestID     = "U0GUEST0001"
	OtherBotID  = "U0OTHERBOT1" // the user named "bot": another app
	OutsiderID  = "U0OUTSIDER1" // in the channel through Slack Connect
)

// User is an account. Its real name is its name, and its address
// NAME@example.com.
type User struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Kind    string `json:"kind"` // "member", "guest", "bot" or "outsider"
	Deleted bool   `json:"deleted"`
}

// Group is a user group.
type Group struct {
	ID      string   `json:"id"`
	Handle  string   `json:"handle"`
	Members []string `json:"members"`
}

// Channel is a conversation. Every user is in every channel; the bot may not be.
type Channel struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Private  bool   `json:"private"`
	Archived bool   `json:"archived"`
	HasBot   bool   `json:"has_bot"`
	with     string // for a direct message, the user
}

type workspace struct {
	users    []*User
	groups   []*Group
	channels []*Channel
	scopes   []string
	revoked  bool
	variant  Variant

	noSocketScope bool
}

func newWorkspace() workspace {
	w := workspace{
		users: []*User{
			{ID: AuthorID, Name: "author", Kind: "member"},
			{ID: MemberID, Name: "member", Kind: "member"},
			{ID: ApproverID, Name: "approver", Kind: "member"},
			{ID: Approver2ID, Name: "approver2", Kind: "member"},
			{ID: GuestID, Name: "guest", Kind: "guest"},
			{ID: OutsiderID, Name: "outsider", Kind: "outsider"},
			{ID: OtherBotID, Name: "bot", Kind: "bot"},
			{ID: BotUserID, Name: "rfcgate", Kind: "bot"},
		},
		groups:   []*Group{{ID: GroupID, Handle: GroupHandle, Members: []string{ApproverID, Approver2ID}}},
		channels: []*Channel{{ID: ChannelID, Name: ChannelName, HasBot: true}},
		scopes: []string{
			"commands", "chat:write", "channels:history", "channels:read", "groups:history", "groups:read",
			"users:read", "users:read.email", "usergroups:read",
		},
	}
	for _, u := range w.users {
		w.channels = append(w.channels, &Channel{ID: directID(u), HasBot: true, with: u.ID})
	}
	return w
}

func directID(u *User) string { return "D" + u.ID[1:] }

func (u *User) team() string {
	if u.Kind == "outsider" {
		return OtherTeamID
	}
	return TeamID
}

func find[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

func (w *workspace) userByID(id string) *User {
	return find(w.users, func(u *User) bool { return u.ID == id })
}

func (w *workspace) user(nameOrID string) *User {
	return find(w.users, func(u *User) bool { return u.ID == nameOrID || u.Name == nameOrID })
}

func (w *workspace) group(id string) *Group {
	return find(w.groups, func(g *Group) bool { return g.ID == id })
}

func (w *workspace) channel(id string) *Channel {
	return find(w.channels, func(c *Channel) bool { return c.ID == id })
}

func (w *workspace) channelNamed(name string) *Channel {
	name = strings.TrimPrefix(name, "#")
	return find(w.channels, func(c *Channel) bool { return c.with == "" && c.Name == name })
}

// handles maps what people type after @ to ids.
func (w *workspace) handles() map[string]string {
	handles := map[string]string{}
	for _, u := range w.users {
		handles[u.Name] = u.ID
	}
	for _, g := range w.groups {
		handles[g.Handle] = g.ID
	}
	return handles
}

// UserID is the id of the user with that name, or "".
func (s *Server) UserID(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if u := s.user(name); u != nil {
		return u.ID
	}
	return ""
}

// Deactivate marks a user's account as deleted.
func (s *Server) Deactivate(user string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, err := s.actor(user)
	if err == nil {
		u.Deleted = true
	}
	return err
}

// SetGroup sets who is in the user group, by name or id.
func (s *Server) SetGroup(users ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	members := []string{}
	for _, name := range users {
		u, err := s.actor(name)
		if err != nil {
			return err
		}
		members = append(members, u.ID)
	}
	s.group(GroupID).Members = members
	return nil
}

// AddChannel makes a public channel with the bot in it, and returns its id.
func (s *Server) AddChannel(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := &Channel{ID: s.newID("C"), Name: name, HasBot: true}
	s.channels = append(s.channels, c)
	return c.ID
}

// EditChannel changes a channel: it can be renamed, archived or made private.
func (s *Server) EditChannel(id string, edit func(*Channel)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.channel(id)
	if c == nil {
		return notFound("channel %q", id)
	}
	edit(c)
	return nil
}

// SetBotInChannel invites the bot to a channel or removes it.
func (s *Server) SetBotInChannel(id string, in bool) error {
	return s.EditChannel(id, func(c *Channel) { c.HasBot = in })
}

// SocketScope is the app token's one scope.
const SocketScope = "connections:write"

// SetScope grants or withdraws one of the bot's scopes, or SocketScope.
func (s *Server) SetScope(scope string, granted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if scope == SocketScope {
		s.noSocketScope = !granted
		return
	}
	s.scopes = slices.DeleteFunc(s.scopes, func(have string) bool { return have == scope })
	if granted {
		s.scopes = append(s.scopes, scope)
	}
}

// SetScopes replaces the bot's scopes, as installing a manifest does.
func (s *Server) SetScopes(scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = slices.Clone(scopes)
}

// SetRevoked revokes both tokens, or makes them good again.
func (s *Server) SetRevoked(revoked bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoked = revoked
}
