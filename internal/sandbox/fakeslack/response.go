package fakeslack

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"time"
)

const (
	responseLife = 30 * time.Minute
	responseUses = 5
)

// responseURL lets the bot answer one command or click, with no token.
type responseURL struct {
	user    *User
	channel *Channel
	source  *message // the message that was clicked, if any
	issued  time.Time
	uses    int
}

func (s *Server) newResponseURL(to responseURL) string {
	secret := rand.Text()
	to.issued = s.opts.Now()
	s.responses[secret] = &to
	return s.opts.BaseURL + "/response/" + secret
}

func (s *Server) serveResponseURL(w http.ResponseWriter, r *http.Request) {
	params, _, refusal := readParams(w, r)
	call := Call{Name: "response_url", Method: r.Method, Path: "/slack/response", Params: params}
	s.run(w, call, func() answer {
		status := http.StatusBadRequest
		if refusal == nil {
			status, refusal = s.useResponseURL(r.PathValue("secret"), params)
		}
		if refusal != nil {
			s.record(call.Name, refusal)
			return refusal.answer(status)
		}
		return encode(http.StatusOK, body{"ok": true})
	})
}

func (s *Server) useResponseURL(secret string, params url.Values) (int, *Refusal) {
	to := s.responses[secret]
	switch {
	case to == nil:
		return http.StatusNotFound, refuse("invalid_url")
	case s.opts.Now().Sub(to.issued) > responseLife:
		return http.StatusNotFound, refuse("expired_url")
	case to.uses == responseUses:
		return http.StatusNotFound, refuse("used_url")
	}
	to.uses++
	return http.StatusBadRequest, s.respond(*to, params, "response_url")
}

// respond shows the bot's answer. After a click it overwrites the clicked
// message, unless replace_original is false in so many words.
func (s *Server) respond(to responseURL, params url.Values, via string) *Refusal {
	source := to.source
	if source != nil && isTrue(params.Get("delete_original")) {
		source.deleted = true
		if params.Get("text") == "" && params.Get("blocks") == "" {
			return nil
		}
	}
	d, refusal := s.readDraft(params)
	if refusal != nil {
		return refusal
	}
	if s.variant.NoRichTextAnswers && slices.ContainsFunc(d.blocks, isRichText) {
		return refuse("invalid_blocks")
	}
	m := message{channel: to.channel, by: BotUserID, via: via, threadTS: s.threadOf(to.channel, params.Get("thread_ts"))}
	if params.Get("response_type") != "in_channel" {
		m.onlyFor = to.user.ID
	}
	if source != nil && !source.deleted && params.Get("replace_original") != "false" {
		if source.onlyFor == "" {
			source.edit(d.content)
			return nil
		}
		// State keeps every private answer, so the old one is hidden, not changed.
		source.deleted, m.onlyFor, m.threadTS = true, source.onlyFor, source.threadTS
	}
	s.add(m, d)
	return nil
}
