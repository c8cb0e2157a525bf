package handlers

import (
	"cmp"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
)

// payload is what the bot reads of anything that Slack delivers. slack-go's types
// would parse every block too, and fail on a kind that is newer than they are.
type payload struct {
	Type        string `json:"type"` // empty on a command
	Trigger     string `json:"trigger_id"`
	ResponseURL string `json:"response_url"`

	// Commands; events have the team and the enterprise too.
	Command      string `json:"command"`
	Text         string `json:"text"`
	UserID       string `json:"user_id"`
	UserName     string `json:"user_name"`
	ChannelID    string `json:"channel_id"`
	TeamID       string `json:"team_id"`
	EnterpriseID string `json:"enterprise_id"`

	// Interactions.
	User       party    `json:"user"`
	Channel    party    `json:"channel"`
	Team       party    `json:"team"`
	Enterprise party    `json:"enterprise"`
	CallbackID string   `json:"callback_id"`
	Actions    []action `json:"actions"`
	Container  struct {
		Ephemeral bool `json:"is_ephemeral"`
	} `json:"container"`
	View struct {
		ID       string `json:"id"`
		Hash     string `json:"hash"` // changes with each update
		Metadata string `json:"private_metadata"`
		State    struct {
			Values screen.Values `json:"values"`
		} `json:"state"`
	} `json:"view"`
	Message struct {
		TS     string `json:"ts"`
		Thread string `json:"thread_ts"`
		Text   string `json:"text"`
	} `json:"message"`

	// Events.
	Challenge string `json:"challenge"`
	Event     struct {
		Type string `json:"type"`
		User string `json:"user"`
		Tab  string `json:"tab"`
	} `json:"event"`
}

type party struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type action struct {
	ID       string `json:"action_id"`
	Block    string `json:"block_id"`
	Value    string `json:"value"`
	Selected struct {
		Value string `json:"value"`
	} `json:"selected_option"`
}

func (p *payload) user() string    { return cmp.Or(p.UserID, p.User.ID, p.Event.User) }
func (p *payload) channel() string { return cmp.Or(p.ChannelID, p.Channel.ID) }
