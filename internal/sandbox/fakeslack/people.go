package fakeslack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// DM is the channel of the user's direct messages with the bot.
const DM = "dm"

// Command is "/rfc TEXT". Here and below, User is a name or an id.
type Command struct {
	User    string `json:"user"`
	Text    string `json:"text"`
	Channel string `json:"channel"` // an id, a name or DM; empty for the first channel
}

// Shortcut is the app's shortcut, chosen from a message's menu.
type Shortcut struct {
	User       string `json:"user"`
	TS         string `json:"ts"`
	CallbackID string `json:"callback_id"` // DefaultShortcut if empty
}

// DefaultShortcut is the callback id of the app's message shortcut.
const DefaultShortcut = "raise"

// Say is an ordinary message from a user.
type Say struct {
	User     string          `json:"user"`
	Text     string          `json:"text"`
	Channel  string          `json:"channel"` // as in Command
	ThreadTS string          `json:"thread_ts"`
	Metadata json.RawMessage `json:"metadata"` // lets another app imitate a card
}

func (s *Server) actor(name string) (*User, error) {
	u := s.user(name)
	if u == nil || u.Deleted || u.ID == BotUserID {
		return nil, fmt.Errorf("%w: no user %q; try author, member or approver", ErrInvalid, name)
	}
	return u, nil
}

func (s *Server) place(u *User, name string) (*Channel, error) {
	if name == DM {
		name = directID(u)
	}
	c := cmp.Or(s.channel(cmp.Or(name, ChannelID)), s.channelNamed(name))
	if c == nil || c.Archived || c.with != "" && c.with != u.ID {
		return nil, notFound("channel %q", name)
	}
	return c, nil
}

// prepare builds what a user's act tells the bot, with the lock held.
func (s *Server) prepare(user string, build func(*User) (envelope, error)) (envelope, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, err := s.actor(user)
	if err != nil {
		return envelope{}, err
	}
	if !s.connected() {
		return envelope{}, ErrNotConnected
	}
	e, err := build(u)
	if err == nil && s.variant.Grid {
		s.nameOrganisation(e)
	}
	return e, err
}

// nameOrganisation adds what a payload has on Enterprise Grid.
func (s *Server) nameOrganisation(e envelope) {
	if e.kind != kindInteraction {
		e.payload["enterprise_id"] = EnterpriseID
		return
	}
	e.payload["enterprise"], e.payload["is_enterprise_install"] = body{"id": EnterpriseID, "name": "Sandbox"}, s.variant.OrgWide
	if s.variant.OrgWide {
		e.payload["team"] = nil
	}
}

func (s *Server) act(ctx context.Context, user string, build func(*User) (envelope, error)) (Result, error) {
	e, err := s.prepare(user, build)
	if err != nil {
		return Result{}, err
	}
	return s.deliver(ctx, e)
}

// interaction starts the payload of a click, a submission or a shortcut.
func interaction(kind string, u *User) body {
	return body{
		"type": kind, "api_app_id": AppID, "is_enterprise_install": false,
		"team": body{"id": TeamID, "domain": "sandbox"},
		"user": body{"id": u.ID, "username": u.Name, "name": u.Name, "team_id": u.team()},
	}
}

func (c *Channel) label() string { return cmp.Or(c.Name, "directmessage") }

// Command types a slash command.
func (s *Server) Command(ctx context.Context, c Command) (Result, error) {
	return s.act(ctx, c.User, func(u *User) (envelope, error) {
		if u.team() != TeamID || s.need("commands") != nil {
			return envelope{}, notFound("%s has no /rfc command", u.Name)
		}
		channel, err := s.place(u, c.Channel)
		if err != nil {
			return envelope{}, err
		}
		to, text := responseURL{user: u, channel: channel}, s.escape(strings.TrimSpace(c.Text))
		return envelope{
			kind: kindCommand,
			payload: body{
				"command": "/rfc", "text": text, "api_app_id": AppID, "is_enterprise_install": "false",
				"team_id": TeamID, "team_domain": "sandbox", "channel_id": channel.ID, "channel_name": channel.label(),
				"user_id": u.ID, "user_name": u.Name,
				"trigger_id": s.newTrigger(u, false), "response_url": s.newResponseURL(to),
			},
			onAck: func(payload []byte) *Refusal { return s.answerCommand(to, text, payload) },
		}, nil
	})
}

func (s *Server) answerCommand(to responseURL, typed string, payload []byte) *Refusal {
	params, refusal := jsonParams(payload)
	if refusal != nil {
		return refusal
	}
	if params.Get("response_type") == "in_channel" {
		s.add(message{channel: to.channel, by: to.user.ID}, draft{content{text: "/rfc " + typed}, []string{}})
	}
	if params.Get("text") == "" && params.Get("blocks") == "" {
		return nil
	}
	return s.respond(to, params, "ack")
}

var (
	entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	linkable = regexp.MustCompile(`https?://[^\s|]*[^\s|.,;:!?)]|\B[@#][\w-]+`)
	// labelled is a mention as a command has it. A message gives the id alone.
	labelled = regexp.MustCompile(`(<@\w+)\|[^>]*>`)
)

// escape turns typed text into what Slack sends: entities, and markup for the
// links, people and channels in it.
func (s *Server) escape(typed string) string {
	return linkable.ReplaceAllStringFunc(entities.Replace(typed), func(word string) string {
		switch name := word[1:]; {
		case word[0] == 'h':
			return "<" + word + ">"
		case word[0] == '#' && s.channelNamed(name) != nil:
			return "<#" + s.channelNamed(name).ID + "|" + name + ">"
		case word == "@here" || word == "@channel" || word == "@everyone":
			return "<!" + name + ">"
		case word == "@"+GroupHandle:
			return "<!subteam^" + GroupID + "|" + word + ">"
		case word[0] == '@' && s.user(name) != nil:
			return "<@" + s.user(name).ID + "|" + name + ">"
		}
		return word
	})
}

// Say posts a user's message and returns its ts. The bot is not told.
func (s *Server) Say(say Say) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, err := s.actor(say.User)
	if err != nil {
		return "", err
	}
	channel, err := s.place(u, say.Channel)
	if err != nil {
		return "", err
	}
	d, refusal := s.readDraft(url.Values{"text": {labelled.ReplaceAllString(s.escape(say.Text), "$1>")}, "metadata": {string(say.Metadata)}})
	if refusal != nil {
		return "", fmt.Errorf("%w: %s", ErrInvalid, refusal.Code)
	}
	return s.add(message{channel: channel, by: u.ID, threadTS: s.threadOf(channel, say.ThreadTS)}, d).ts, nil
}

// Shortcut runs the app's shortcut on a message.
func (s *Server) Shortcut(ctx context.Context, c Shortcut) (Result, error) {
	return s.act(ctx, c.User, func(u *User) (envelope, error) {
		m := s.anyMessage(c.TS)
		if m == nil || !m.visible() || !m.shownTo(u) || u.team() != TeamID || s.need("commands") != nil {
			return envelope{}, notFound("%s has no shortcut on message %q", u.Name, c.TS)
		}
		payload := interaction("message_action", u)
		payload["callback_id"] = cmp.Or(c.CallbackID, DefaultShortcut)
		payload["channel"] = body{"id": m.channel.ID, "name": m.channel.label()}
		payload["message"], payload["message_ts"], payload["action_ts"] = s.showMessage(m, true), m.ts, s.newTS()
		payload["trigger_id"] = s.newTrigger(u, false)
		payload["response_url"] = s.newResponseURL(responseURL{user: u, channel: m.channel})
		return envelope{kind: kindInteraction, payload: payload}, nil
	})
}

func (m *message) shownTo(u *User) bool { return m.reader() == "" || m.reader() == u.ID }

// OpenHome opens the app's Home tab. Of Slack's three retries of an event,
// only the one that follows at once is made.
func (s *Server) OpenHome(ctx context.Context, user string) (Result, error) {
	e, err := s.prepare(user, func(u *User) (envelope, error) {
		event := body{"type": "app_home_opened", "user": u.ID, "channel": directID(u), "tab": "home", "event_ts": s.newTS()}
		if home := s.homes[u.ID]; home != nil {
			event["view"] = s.showView(home, body{})
		}
		return envelope{kind: kindEvent, payload: body{
			"type": "event_callback", "team_id": TeamID, "api_app_id": AppID,
			"event": event, "event_id": s.newID("Ev"), "event_time": s.opts.Now().Unix(),
		}}, nil
	})
	if err != nil {
		return Result{}, err
	}
	result, err := s.deliver(ctx, e)
	if errors.Is(err, ErrNoAck) || errors.Is(err, ErrBadAck) {
		e.retry++
		return s.deliver(ctx, e)
	}
	return result, err
}
