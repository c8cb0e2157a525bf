package fakeslack

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// method is one method of the Web API. It acts with the server's lock held.
type method struct {
	act       func(*Server, url.Values) (body, *Refusal)
	scope     string // empty if none, or if it depends on the arguments
	perMinute int
}

const openSocket = "apps.connections.open"

var methods = map[string]method{
	openSocket:              {(*Server).openConnection, "", 50},
	"auth.test":             {(*Server).authTest, "", 600},
	"auth.teams.list":       {(*Server).listTeams, "", 20},
	"chat.postMessage":      {(*Server).postMessage, "chat:write", 60},
	"chat.update":           {(*Server).updateMessage, "chat:write", 50},
	"chat.delete":           {(*Server).deleteMessage, "chat:write", 50},
	"chat.postEphemeral":    {(*Server).postEphemeral, "chat:write", 100},
	"chat.getPermalink":     {(*Server).permalink, "", 600},
	"conversations.history": {(*Server).history, "", 50},
	"conversations.replies": {(*Server).replies, "", 50},
	"conversations.open":    {(*Server).openConversation, "im:write", 50},
	"conversations.info":    {(*Server).conversationInfo, "", 50},
	"conversations.list":    {(*Server).listConversations, "", 20},
	"views.open":            {(*Server).openView, "", 100},
	"views.push":            {(*Server).pushView, "", 100},
	"views.update":          {(*Server).updateView, "", 100},
	"views.publish":         {(*Server).publishView, "", 100},
	"users.conversations":   {(*Server).ownConversations, "", 50},
	"users.info":            {(*Server).userInfo, "users:read", 100},
	"users.list":            {(*Server).listUsers, "users:read", 20},
	"users.lookupByEmail":   {(*Server).lookupByEmail, "users:read.email", 50},
	"usergroups.list":       {(*Server).listGroups, "usergroups:read", 20},
	"usergroups.users.list": {(*Server).listGroupUsers, "usergroups:read", 20},
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("method")
	params, token, bad := readParams(w, r)
	s.run(w, Call{Name: name, Method: r.Method, Path: r.URL.Path, Params: params}, func() answer {
		if bad == nil {
			bad = s.authorize(name, token)
		}
		if bad != nil {
			s.record(name, bad)
			return bad.answer(http.StatusOK)
		}
		a := s.invoke(name, params)
		if a.scopes = strings.Join(s.scopes, ","); name == openSocket {
			a.scopes = SocketScope
		}
		return a
	})
}

func (s *Server) authorize(name, token string) *Refusal {
	switch {
	case methods[name].act == nil:
		return refuse("unknown_method")
	case token == "":
		return refuse("not_authed")
	case token != s.opts.BotToken && token != s.opts.AppToken:
		return refuse("invalid_auth")
	case s.revoked:
		return refuse("token_revoked")
	case (token == s.opts.AppToken) != (name == openSocket):
		return refuse("not_allowed_token_type")
	case name == openSocket && s.noSocketScope:
		return lacks(SocketScope)
	}
	return s.need(methods[name].scope)
}

func (s *Server) need(scope string) *Refusal {
	if scope == "" || slices.Contains(s.scopes, scope) {
		return nil
	}
	return lacks(scope)
}

func lacks(scope string) *Refusal {
	r := refuse("missing_scope")
	r.needed = scope
	return r
}

func (s *Server) invoke(name string, params url.Values) answer {
	if wait := s.throttle(name, params); wait > 0 {
		return Fault{Status: http.StatusTooManyRequests, RetryAfter: wait}.answer()
	}
	result, refusal := methods[name].act(s, params)
	if refusal != nil {
		s.record(name, refusal)
		return refusal.answer(http.StatusOK)
	}
	result["ok"] = true
	return encode(http.StatusOK, result)
}

// postBurst is how many posts a channel takes at once. Slack allows one a
// second and "short bursts", whose size it does not give.
const postBurst = 3

// throttle counts the call, or returns how long it must wait.
func (s *Server) throttle(name string, params url.Values) time.Duration {
	key, most, window, now := name, methods[name].perMinute, time.Minute, s.opts.Now()
	switch {
	case s.variant.Distributed && (name == "conversations.history" || name == "conversations.replies"):
		most = 1
	case !s.opts.RateLimits:
		return 0
	case name == "chat.postMessage":
		key, most, window = name+params.Get("channel"), postBurst, postBurst*time.Second
	}
	s.recent[key] = slices.DeleteFunc(s.recent[key], func(at time.Time) bool { return now.Sub(at) >= window })
	if calls := s.recent[key]; len(calls) >= most {
		return window - now.Sub(calls[0])
	}
	s.recent[key] = append(s.recent[key], now)
	return 0
}

// maxPage is the most that a page holds. Slack, too, may give less than the
// limit that was asked for.
const maxPage = 200

// paged answers with one page of items under key. A cursor names the item that
// comes next, so that it survives new items. An item that show makes nil is left
// out after the page is cut, so a page may be empty and not the last.
func paged[T any](params url.Values, key string, items []T, id func(T) string, show func(T) body) (body, *Refusal) {
	if cursor := params.Get("cursor"); cursor != "" {
		next, _ := base64.StdEncoding.DecodeString(cursor) // nonsense names no item
		start := slices.IndexFunc(items, func(item T) bool { return "next:"+id(item) == string(next) })
		if start < 0 {
			return nil, refuse("invalid_cursor")
		}
		items = items[start:]
	}
	limit, _ := strconv.Atoi(params.Get("limit"))
	if limit <= 0 {
		limit = 100
	}
	next := ""
	if limit = min(limit, maxPage); len(items) > limit {
		items, next = items[:limit], cursorFor(id(items[limit]))
	}
	page := []body{}
	for _, item := range items {
		if shown := show(item); shown != nil {
			page = append(page, shown)
		}
	}
	return body{key: page, "has_more": next != "", "response_metadata": body{"next_cursor": next}}, nil
}

func cursorFor(id string) string { return base64.StdEncoding.EncodeToString([]byte("next:" + id)) }
