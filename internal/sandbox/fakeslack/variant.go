package fakeslack

import (
	"net/url"
	"strings"
)

// Variant is how one Slack differs from another. The zero Variant is a small
// workspace that gives the likelier answer wherever the docs give none.
type Variant struct {
	// OtherChannels is how many more public channels there are, without the bot.
	// They are listed ahead of the rest, and every second one is archived.
	OtherChannels int
	// Grid puts the workspace in an Enterprise Grid organisation, and with it the
	// outsider's. OrgWide installs the app on the organisation too.
	Grid, OrgWide bool
	// Distributed limits history as for an app that is sold outside the
	// Marketplace: one call a minute, of 15 messages.
	Distributed bool

	// The rest are the other answers to what only a live run settles.

	// NoRichTextAnswers refuses rich_text in a command's acknowledgement, which
	// the app is never told, and at a response_url.
	NoRichTextAnswers bool
	// PostDropsMetadata and UpdateDropsMetadata ignore the metadata of that call.
	PostDropsMetadata, UpdateDropsMetadata bool
	// When a form is updated while its submission awaits an answer, and that answer
	// is field errors, ErrorsUndoUpdate shows the errors on the form as it was
	// submitted, and UpdateHidesErrors shows the new form without them.
	ErrorsUndoUpdate, UpdateHidesErrors bool
	// NoThreadsForBots refuses conversations.replies, as one passage of its page says.
	NoThreadsForBots bool
	// EmojiAsNames returns an input's emoji as :name:. It knows only a few.
	EmojiAsNames bool
}

// SetVariant changes which Slack this is.
func (s *Server) SetVariant(v Variant) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.variant = v
}

var emojiNames = strings.NewReplacer("✅", ":white_check_mark:", "❌", ":x:", "⚠️", ":warning:", "👍🏽", ":+1::skin-tone-4:", "👍", ":+1:")

// EnterpriseID is the organisation's, in a Variant with Grid.
const EnterpriseID = "E0SANDBOX01"

// inWorkspace reports whether a call is about the workspace that has the channels
// and the group. An org-wide token must say which it means; any other's is ignored.
func (s *Server) inWorkspace(params url.Values) (bool, *Refusal) {
	switch team := params.Get("team_id"); {
	case !s.variant.OrgWide:
		return true, nil
	case team == "":
		return false, refuse("missing_argument")
	case team != TeamID && team != OtherTeamID:
		return false, refuse("team_access_not_granted")
	default:
		return team == TeamID, nil
	}
}

func (s *Server) listTeams(params url.Values) (body, *Refusal) {
	teams := []string{TeamID}
	if s.variant.OrgWide {
		teams = []string{OtherTeamID, TeamID}
	}
	return paged(params, "teams", teams, func(id string) string { return id }, func(id string) body { return body{"id": id, "name": id} })
}
