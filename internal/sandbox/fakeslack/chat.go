package fakeslack

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// known is the channel with that id, unless it is hidden from the bot.
func (s *Server) known(id string) (*Channel, *Refusal) {
	c := s.channel(id)
	if c == nil || c.Private && !c.HasBot {
		return nil, refuse("channel_not_found")
	}
	return c, nil
}

// writable is the channel that a post goes to: by id, by name, or a user's DM.
func (s *Server) writable(target string) (*Channel, *Refusal) {
	if u := s.userByID(target); u != nil {
		target = directID(u)
	} else if c := s.channelNamed(target); c != nil {
		target = c.ID
	}
	c, refusal := s.known(target)
	switch {
	case refusal != nil:
		return nil, refusal
	case c.Archived:
		return nil, refuse("is_archived")
	case !c.HasBot && s.need("chat:write.public") != nil:
		return nil, refuse("not_in_channel")
	}
	return c, nil
}

func (s *Server) postMessage(params url.Values) (body, *Refusal) {
	c, refusal := s.writable(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	d, refusal := s.readDraft(params)
	if refusal != nil {
		return nil, refusal
	}
	if s.variant.PostDropsMetadata {
		d.metadata = nil
	}
	thread := s.threadOf(c, params.Get("thread_ts"))
	m := s.add(message{
		channel: c, by: BotUserID, via: "chat.postMessage",
		threadTS: thread, broadcast: thread != "" && isTrue(params.Get("reply_broadcast")),
	}, d)
	return body{"channel": c.ID, "ts": m.ts, "message": s.showMessage(m, true)}, nil
}

func (s *Server) postEphemeral(params url.Values) (body, *Refusal) {
	c, refusal := s.writable(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	u := s.userByID(params.Get("user"))
	if u == nil || u.Deleted || c.with != "" && c.with != u.ID {
		return nil, refuse("user_not_in_channel")
	}
	d, refusal := s.readDraft(params)
	if refusal != nil {
		return nil, refusal
	}
	thread := s.threadOf(c, params.Get("thread_ts"))
	m := s.add(message{channel: c, by: BotUserID, via: "chat.postEphemeral", onlyFor: u.ID, threadTS: thread}, d)
	// Slack reports success, and shows nothing in a thread that has no replies.
	m.deleted = thread != "" && len(s.repliesTo(thread)) == 0
	return body{"message_ts": m.ts}, nil
}

// own finds the bot's message; notOwn is the error for somebody else's.
func (s *Server) own(params url.Values, notOwn string) (*message, *Refusal) {
	c, refusal := s.known(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	switch m := s.message(c, params.Get("ts")); {
	case m == nil:
		return nil, refuse("message_not_found")
	case m.by != BotUserID:
		return nil, refuse(notOwn)
	case c.Archived:
		return nil, refuse("is_inactive")
	default:
		return m, nil
	}
}

func (s *Server) updateMessage(params url.Values) (body, *Refusal) {
	m, refusal := s.own(params, "cant_update_message")
	if refusal != nil {
		return nil, refusal
	}
	if utf8.RuneCountInString(params.Get("text")) > maxUpdateText {
		return nil, refuse("msg_too_long")
	}
	d, refusal := s.readDraft(params)
	if refusal != nil {
		return nil, refusal
	}
	if onlyRichText(m.blocks) && len(d.blocks) > 0 && !slices.ContainsFunc(d.blocks, isRichText) {
		return nil, refuse("block_mismatch")
	}
	if s.variant.UpdateDropsMetadata {
		d.metadata = nil
	}
	d.text = cmp.Or(d.text, m.text)
	m.edit(d.content)
	return body{"channel": m.channel.ID, "ts": m.ts, "text": m.text, "message": s.showMessage(m, true)}, nil
}

func isRichText(block blockkit.Object) bool { return block.Str("type") == "rich_text" }

func onlyRichText(blocks []blockkit.Object) bool {
	return len(blocks) > 0 && !slices.ContainsFunc(blocks, func(b blockkit.Object) bool { return !isRichText(b) })
}

func (s *Server) deleteMessage(params url.Values) (body, *Refusal) {
	m, refusal := s.own(params, "cant_delete_message")
	if refusal != nil {
		return nil, refusal
	}
	m.deleted = true
	return body{"channel": m.channel.ID, "ts": m.ts}, nil
}

func (s *Server) permalink(params url.Values) (body, *Refusal) {
	c, refusal := s.known(params.Get("channel"))
	if refusal != nil {
		return nil, refusal
	}
	m := s.message(c, params.Get("message_ts"))
	if m == nil {
		return nil, refuse("message_not_found")
	}
	link := s.opts.BaseURL + "/archives/" + c.ID + "/p" + strings.Replace(m.ts, ".", "", 1)
	if m.threadTS != "" {
		link += "?thread_ts=" + m.threadTS + "&cid=" + c.ID
	}
	return body{"channel": c.ID, "permalink": link}, nil
}
