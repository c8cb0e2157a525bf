package fakeslack

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// family is the first word of the scopes that cover the channel.
func (c *Channel) family() string {
	switch {
	case c.with != "":
		return "im"
	case c.Private:
		return "groups"
	}
	return "channels"
}

func (c *Channel) show() body {
	if c.with != "" {
		return body{"id": c.ID, "is_im": true, "user": c.with}
	}
	return body{
		"id": c.ID, "name": c.Name, "name_normalized": c.Name, "is_channel": true, "context_team_id": TeamID,
		"is_private": c.Private, "is_archived": c.Archived, "is_member": c.HasBot,
	}
}

// readable is the channel, if the bot may read its history.
func (s *Server) readable(id string) (*Channel, *Refusal) {
	c, refusal := s.known(id)
	if refusal != nil {
		return nil, refusal
	}
	if refusal := s.need(c.family() + ":history"); refusal != nil {
		return nil, refusal
	}
	if !c.HasBot {
		return nil, refuse("not_in_channel")
	}
	return c, nil
}

func (s *Server) history(params url.Values) (body, *Refusal) {
	c, refusal := s.readable(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	var newestFirst []*message
	for _, m := range slices.Backward(s.messages) {
		if m.channel == c && m.visible() && (m.threadTS == "" || m.broadcast) && within(params, m.ts) {
			newestFirst = append(newestFirst, m)
		}
	}
	return s.pageOfMessages(params, newestFirst)
}

func (s *Server) replies(params url.Values) (body, *Refusal) {
	c, refusal := s.readable(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	if s.variant.NoThreadsForBots && c.with == "" {
		return nil, refuse("not_allowed_token_type")
	}
	parent := s.message(c, params.Get("ts"))
	if parent == nil {
		return nil, refuse("thread_not_found")
	}
	replies := slices.DeleteFunc(s.repliesTo(parent.ts), func(m *message) bool { return !within(params, m.ts) })
	return s.pageOfMessages(params, append([]*message{parent}, replies...))
}

func (s *Server) pageOfMessages(params url.Values, messages []*message) (body, *Refusal) {
	all := isTrue(params.Get("include_all_metadata"))
	if limit, _ := strconv.Atoi(params.Get("limit")); s.variant.Distributed && (limit <= 0 || limit > 15) {
		params = url.Values{"limit": {"15"}, "cursor": params["cursor"]}
	}
	return paged(params, "messages", messages,
		func(m *message) string { return m.ts },
		func(m *message) body { return s.showMessage(m, all) })
}

// within applies oldest, latest and inclusive.
func within(params url.Values, ts string) bool {
	least := 1
	if isTrue(params.Get("inclusive")) {
		least = 0
	}
	oldest, latest := params.Get("oldest"), params.Get("latest")
	return (oldest == "" || compareTS(ts, oldest) >= least) && (latest == "" || compareTS(latest, ts) >= least)
}

func compareTS(a, b string) int { return cmp.Compare(micros(a), micros(b)) }

func micros(ts string) int64 {
	seconds, fraction, _ := strings.Cut(ts, ".")
	n, _ := strconv.ParseInt(seconds+(fraction + "000000")[:6], 10, 64) // nonsense counts as the dawn of time
	return n
}

func (s *Server) openConversation(params url.Values) (body, *Refusal) {
	switch u := s.userByID(params.Get("users")); {
	case u == nil:
		return nil, refuse("user_not_found")
	case u.Deleted:
		return nil, refuse("user_disabled")
	case u.Kind == "bot":
		return nil, refuse("cannot_dm_bot")
	default:
		return body{"channel": s.channel(directID(u)).show()}, nil
	}
}

func (s *Server) conversationInfo(params url.Values) (body, *Refusal) {
	c, refusal := s.known(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	return body{"channel": c.show()}, s.need(c.family() + ":read")
}

func (s *Server) listConversations(params url.Values) (body, *Refusal) {
	channels := make([]*Channel, s.variant.OtherChannels)
	for i := range channels {
		channels[i] = &Channel{ID: fmt.Sprintf("C1%09d", i), Name: fmt.Sprint("other-", i), Archived: i%2 == 1}
	}
	hidden := func(c *Channel) bool { return c.Private && !c.HasBot }
	return s.pageOfChannels(params, slices.DeleteFunc(append(channels, s.channels...), hidden))
}

func (s *Server) ownConversations(params url.Values) (body, *Refusal) {
	return s.pageOfChannels(params, slices.DeleteFunc(slices.Clone(s.channels), func(c *Channel) bool { return !c.HasBot }))
}

func (s *Server) pageOfChannels(params url.Values, channels []*Channel) (body, *Refusal) {
	here, refusal := s.inWorkspace(params)
	if refusal != nil {
		return nil, refusal
	}
	families := map[string]string{"public_channel": "channels", "private_channel": "groups", "im": "im", "mpim": "mpim"}
	wanted := map[string]bool{}
	for kind := range strings.SplitSeq(cmp.Or(params.Get("types"), "public_channel"), ",") {
		family := families[strings.TrimSpace(kind)]
		if family == "" {
			return nil, refuse("invalid_types")
		}
		if refusal := s.need(family + ":read"); refusal != nil {
			return nil, refusal
		}
		wanted[family] = true
	}
	return paged(params, "channels", channels, func(c *Channel) string { return c.ID }, func(c *Channel) body {
		if !here || !wanted[c.family()] || c.Archived && isTrue(params.Get("exclude_archived")) {
			return nil
		}
		return c.show()
	})
}
