package fakeslack

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// Submit fills in the user's open form and sends it.
type Submit struct {
	User string `json:"user"`
	// Values are by block id. A field left out keeps its initial value. Choices
	// are given by value, with commas between.
	Values map[string]string `json:"values"`
}

// replaceGrace is how long a form that was left open is taken to be on its way
// out, after its user does something that may open another.
const replaceGrace = time.Second

// Submit submits, waiting for a form if none is open yet. What Slack's client
// would refuse is reported in the result and never reaches the bot.
func (s *Server) Submit(ctx context.Context, c Submit) (Result, error) {
	s.awaitForm(ctx, c.User)
	var complaints map[string]string
	var ignored []string
	e, err := s.prepare(c.User, func(u *User) (envelope, error) {
		v := s.form(u)
		if v == nil || v.spec["submit"] == nil {
			return envelope{}, notFound("%s has no form to submit", u.Name)
		}
		var values body
		values, complaints = s.fill(v.blocks(), c.Values)
		ignored = slices.DeleteFunc(slices.Sorted(maps.Keys(c.Values)), func(id string) bool { return values[id] != nil })
		payload := interaction("view_submission", u)
		payload["view"], payload["trigger_id"] = s.showView(v, values), s.newTrigger(u, true)
		submitted := *v
		onAck := func(ack []byte) *Refusal { return s.answerForm(v, submitted, ack, complaints) }
		return envelope{kind: kindInteraction, payload: payload, onAck: onAck}, nil
	})
	var result Result
	if err == nil && len(complaints) == 0 {
		result, err = s.deliver(ctx, e)
	}
	result.Errors, result.Ignored = complaints, ignored
	return result, err
}

func (s *Server) awaitForm(ctx context.Context, user string) {
	start := time.Now()
	for ctx.Err() == nil && s.expectsForm(user, time.Since(start)) && s.sleep(2*time.Millisecond) {
	}
}

func (s *Server) expectsForm(user string, waited time.Duration) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.user(user)
	if u == nil || !s.connected() || waited >= s.opts.Patience {
		return false
	}
	if v := s.form(u); v == nil || v.spec["submit"] == nil {
		return true
	}
	t := s.lastTrigger[u.ID]
	return t != nil && !t.used && max(waited, s.opts.Now().Sub(t.issued)) < replaceGrace
}

// answerForm applies a response_action, adding any field errors to errs.
func (s *Server) answerForm(v *view, submitted view, payload []byte, errs map[string]string) *Refusal {
	var ack struct {
		Action string            `json:"response_action"`
		Errors map[string]string `json:"errors"`
		View   json.RawMessage   `json:"view"`
		Text   string            `json:"text"`
	}
	if len(payload) > 0 && json.Unmarshal(payload, &ack) != nil || ack.Text != "" {
		return refuse("invalid_response_action")
	}
	switch ack.Action {
	case "":
		s.closeForm(v)
	case "clear":
		delete(s.forms, v.user.ID)
	case "errors":
		if s.variant.ErrorsUndoUpdate {
			*v = submitted
		}
		if !s.variant.UpdateHidesErrors || v.hash == submitted.hash {
			maps.Copy(errs, ack.Errors)
		}
		return checkFieldErrors(v, ack.Errors)
	case "update", "push":
		spec, refusal := s.readView(string(ack.View), "modal")
		if refusal != nil {
			return refusal
		}
		if ack.Action == "push" {
			return s.push(v.user, spec)
		}
		s.setView(v, spec)
	default:
		return refuse("invalid_response_action", ack.Action)
	}
	return nil
}

// checkFieldErrors refuses errors that the user would never see.
func checkFieldErrors(v *view, errs map[string]string) *Refusal {
	if len(errs) == 0 {
		return refuse("invalid_response_action", "errors is empty")
	}
	controls := blockkit.Controls(v.blocks())
	for id, text := range errs {
		isField := func(c blockkit.Control) bool { return c.IsInput() && c.Block.Str("block_id") == id }
		if text == "" || !slices.ContainsFunc(controls, isField) {
			return refuse("invalid_response_action", "an error needs a text and an input block, and "+id+" lacks one")
		}
	}
	return nil
}

// Cancel closes the user's open form. The bot hears of it only if the form
// asked for that.
func (s *Server) Cancel(ctx context.Context, user string) (Result, error) {
	payload, err := s.cancel(user)
	if payload == nil {
		return Result{Errors: map[string]string{}}, err
	}
	return s.deliver(ctx, envelope{kind: kindInteraction, payload: payload})
}

func (s *Server) cancel(user string) (body, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, err := s.actor(user)
	if err != nil {
		return nil, err
	}
	v := s.form(u)
	if v == nil {
		return nil, notFound("%s has no open form", u.Name)
	}
	payload := interaction("view_closed", u)
	payload["view"], payload["is_cleared"] = s.showView(v, body{}), v.spec.Bool("clear_on_close")
	if s.closeForm(v); v.spec.Bool("clear_on_close") {
		delete(s.forms, u.ID)
	}
	if !v.spec.Bool("notify_on_close") {
		return nil, nil
	}
	return payload, nil
}
