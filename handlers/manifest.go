package handlers

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
)

// shortcutRaise is the callback id of the message shortcut.
const shortcutRaise = "raise"

type scope struct {
	name, use string
	// neededBy is nil where that turns on the kind of channel, and reading it tells.
	neededBy func(config.Register) bool
}

func (s scope) neededByAny(registers []config.Register) bool {
	return s.neededBy != nil && slices.ContainsFunc(registers, s.neededBy)
}

// scopes are all that the bot asks for.
var scopes = []scope{
	{"commands", "offer /rfc", always},
	{"chat:write", "post cards", always},
	{"users:read", "tell who acted", always},
	{"channels:history", "find its own cards again", nil},
	{"groups:history", "find its own cards again in a private channel", nil},
	{"channels:read", "look up a channel", namesChannel},
	{"groups:read", "look up a private channel", namesChannel},
	{"usergroups:read", "look up user groups", namesGroup},
	{"users:read.email", "look up approvers by email address", namesEmail},
}

func always(config.Register) bool { return true }

func namesChannel(r config.Register) bool { return strings.HasPrefix(r.Channel, "#") }

func namesGroup(r config.Register) bool {
	return strings.HasPrefix(r.Notify, "@") || slices.ContainsFunc(r.AllApprovers(), webapi.IsGroup)
}

func namesEmail(r config.Register) bool { return slices.ContainsFunc(r.AllApprovers(), webapi.IsEmail) }

// Manifest returns the Slack app's manifest as YAML, and a link that creates the
// app from it. requestURL is where Slack should post; empty means Socket Mode.
func Manifest(requestURL string) (manifest, link string) {
	// It is written and never read, so plain maps serve.
	type object = map[string]any
	at := func(key string, o object) object {
		if requestURL != "" {
			o[key] = requestURL
		}
		return o
	}
	var names []string
	for _, scope := range scopes {
		names = append(names, scope.name)
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(object{ // strings and booleans, into memory: it cannot fail
		"display_information": object{"name": "rfcgate", "description": "Raise RFCs, rule on them, and get each decision as a pull request"},
		"features": object{
			"bot_user": object{"display_name": "rfcgate"},
			"app_home": object{"home_tab_enabled": true, "messages_tab_enabled": true, "messages_tab_read_only_enabled": false},
			"slash_commands": []object{at("url", object{
				"command": "/rfc", "description": "Raise, find and read RFCs",
				"usage_hint": "raise | list | show 12 | search WORDS | help", "should_escape": true,
			})},
			"shortcuts": []object{{
				"type": "message", "callback_id": shortcutRaise,
				"name": "Raise an RFC", "description": "Start an RFC from this message",
			}},
		},
		"oauth_config": object{"scopes": object{"bot": names}},
		"settings": object{
			"socket_mode_enabled": requestURL == "",
			"interactivity":       at("request_url", object{"is_enabled": true}),
			"event_subscriptions": at("request_url", object{"bot_events": []string{"app_home_opened"}}),
		},
	})
	manifest = out.String()
	return manifest, "https://api.slack.com/apps?new_app=1&manifest_yaml=" + strings.ReplaceAll(url.QueryEscape(manifest), "+", "%20")
}
