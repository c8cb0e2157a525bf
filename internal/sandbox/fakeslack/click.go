package fakeslack

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// Places to click that are not messages.
const (
	OnHome = "home" // the user's Home tab
	OnForm = "form" // the user's open form
)

// Click presses a button or picks from a menu, accepting any confirmation.
type Click struct {
	User string `json:"user"`
	// TS names a message, a reply or a private answer, or is OnHome or OnForm.
	TS string `json:"ts"`
	// Action is a button's action_id, or an option's value, or the part of that
	// value before a colon.
	Action string `json:"action"`
	// Block, if set, is the block_id to look in.
	Block string `json:"block"`
	// Blocks, if set, are what a screen that has not refreshed still shows.
	Blocks json.RawMessage `json:"blocks"`
	// Values are what the form's fields hold meanwhile, as in Submit.
	Values map[string]string `json:"values"`
}

// Click clicks.
func (s *Server) Click(ctx context.Context, c Click) (Result, error) {
	stale, err := blockkit.Parse(c.Blocks)
	if err != nil {
		return Result{}, fmt.Errorf("%w: blocks must be a list of blocks: %w", ErrInvalid, err)
	}
	return s.act(ctx, c.User, func(u *User) (envelope, error) {
		payload := interaction("block_actions", u)
		blocks := s.locate(u, c, stale != nil, payload)
		if stale != nil && payload["container"] != nil {
			blocks = stale
		}
		action := findAction(blocks, c)
		if action == nil {
			return envelope{}, notFound("%s sees no button or option %q on %q", u.Name, c.Action, c.TS)
		}
		action["action_ts"] = s.newTS()
		payload["actions"], payload["trigger_id"] = []body{action}, s.newTrigger(u, c.TS == OnForm)
		return envelope{kind: kindInteraction, payload: payload}, nil
	})
}

// locate returns the blocks that the user sees at c.TS, and tells the payload
// where that is. A stale screen still shows a deleted message.
func (s *Server) locate(u *User, c Click, stale bool, payload body) []blockkit.Object {
	if v := map[string]*view{OnHome: s.homes[u.ID], OnForm: s.form(u)}[c.TS]; v != nil {
		values, _ := s.fill(v.blocks(), c.Values)
		payload["container"], payload["view"] = body{"type": "view", "view_id": v.id}, s.showView(v, values)
		return v.blocks()
	}
	m := s.anyMessage(c.TS)
	if m == nil || !m.shownTo(u) || m.deleted && !stale {
		return nil
	}
	container := body{"type": "message", "message_ts": m.ts, "channel_id": m.channel.ID, "is_ephemeral": m.onlyFor != ""}
	if m.threadTS != "" {
		container["thread_ts"] = m.threadTS
	}
	maps.Copy(payload, body{
		"container": container, "channel": body{"id": m.channel.ID, "name": m.channel.label()},
		"state":        body{"values": body{}},
		"response_url": s.newResponseURL(responseURL{user: u, channel: m.channel, source: m}),
	})
	if m.onlyFor == "" { // Slack does not keep an ephemeral message
		payload["message"] = s.showMessage(m, true)
	}
	return m.blocks
}

// findAction prefers a button, then an option's whole value, then its start.
func findAction(blocks []blockkit.Object, c Click) body {
	controls := slices.DeleteFunc(blockkit.Controls(blocks), func(control blockkit.Control) bool {
		return c.Block != "" && control.Block.Str("block_id") != c.Block ||
			control.IsInput() && !control.Block.Bool("dispatch_action")
	})
	for _, control := range controls {
		if e := control.Element; e.Str("type") == "button" && e.Str("action_id") == c.Action {
			action := newAction(control)
			for _, key := range []string{"text", "value", "style"} {
				if e[key] != nil {
					action[key] = e[key]
				}
			}
			return action
		}
	}
	if action := findOption(controls, c.Values, func(value string) bool { return value == c.Action }); action != nil {
		return action
	}
	return findOption(controls, c.Values, func(value string) bool { return strings.HasPrefix(value, c.Action+":") })
}

// findOption picks an option. A field that takes several reports all that it
// holds, so unticking a box is a click too.
func findOption(controls []blockkit.Control, held map[string]string, match func(value string) bool) body {
	for _, control := range controls {
		for _, option := range control.Element.Options() {
			if match(option.Str("value")) {
				action, chosen := newAction(control), []blockkit.Object{option}
				if text, given := held[control.Block.Str("block_id")]; given && takesSeveral(control.Element) {
					chosen, _ = choose(control.Element, text)
				}
				maps.Copy(action, selection(control.Element, chosen))
				return action
			}
		}
	}
	return nil
}

func newAction(c blockkit.Control) body {
	return body{"type": c.Element["type"], "block_id": c.Block["block_id"], "action_id": c.Element["action_id"]}
}
