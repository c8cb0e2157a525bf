package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/handlers/internal/socket"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// visit is the handling of one thing that one person did.
type visit struct {
	*Server
	in    payload
	began time.Time
	once  sync.Once
	acked chan []byte
}

const submission = "view_submission"

func (v *visit) route(ctx context.Context) {
	if v.in.Type == "url_verification" {
		v.ack(map[string]string{"challenge": v.in.Challenge})
		return
	}
	var handle func(context.Context) error
	switch {
	case v.in.Command != "":
		handle = v.command
	case v.in.Type == "block_actions" && len(v.in.Actions) > 0:
		handle = v.click
	case v.in.Type == submission:
		handle = v.submit
	case v.in.Type == "message_action" && v.in.CallbackID == shortcutRaise:
		handle = v.shortcut
	case v.in.Event.Type == "app_home_opened" && v.in.Event.Tab == "home":
		handle = v.home
	default:
		return
	}
	err := v.admit(ctx)
	if err == nil {
		err = handle(ctx)
	}
	if err != nil {
		v.refuse(ctx, err)
	}
}

// admit turns away other workspaces.
func (v *visit) admit(ctx context.Context) error {
	ctx, cancel := v.promptly(ctx)
	defer cancel()
	self, err := v.app.directory.Self(ctx)
	if err == nil && !self.Ours(cmp.Or(v.in.TeamID, v.in.Team.ID), cmp.Or(v.in.EnterpriseID, v.in.Enterprise.ID)) {
		return refusal("This bot serves another workspace, so nothing was recorded.")
	}
	return err
}

// promptly bounds work that must end before the acknowledgement is due.
func (v *visit) promptly(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithDeadline(ctx, v.began.Add(recordWithin))
}

// ack acknowledges with a reply, which may be nil. It reports false if that was
// done already, or if the reply is too large to go this way.
func (v *visit) ack(reply any) (sent bool) {
	var body []byte
	if reply != nil {
		var err error
		if body, err = json.Marshal(reply); err != nil || len(body) > socket.MaxAck {
			return false
		}
	}
	v.once.Do(func() {
		v.acked <- body
		sent = true
	})
	return sent
}

// giveUp acknowledges work that is not done. A form stays open, with its text.
func (v *visit) giveUp() {
	if v.in.Type != submission {
		v.ack(nil)
		return
	}
	v.objectTo("", "The bot could not finish in time. Your text is still here: submit it again, and it will be recorded once.")
}

// objectTo keeps a submitted form open, with words beside one of its fields.
func (v *visit) objectTo(field gate.Field, words string) {
	values := v.in.View.State.Values
	if !values.Has(field) {
		ticket, _, _ := screen.ParseTicket(v.in.View.Metadata)
		field = cmp.Or(ticket.First, values.Any())
	}
	v.ack(slack.NewErrorsViewSubmissionResponse(map[string]string{string(field): screen.FieldError(words)}))
}

func refusal(reason string) *gate.Refusal { return &gate.Refusal{Reason: reason} }

// explain returns what to tell a person of an error, and logs what it holds back.
func (v *visit) explain(err error) *gate.Refusal {
	var refused *gate.Refusal
	if errors.As(err, &refused) {
		return refused
	}
	v.app.log.Error("could not serve a request from Slack", "user", v.in.user(), "error", err)
	if failure := (*reconcile.Failure)(nil); errors.As(err, &failure) {
		return refusal(failure.Cause + " Nothing was recorded. " + cmp.Or(failure.Fix, "Try again in a moment."))
	}
	return refusal("The bot cannot use its database just now, so nothing was recorded. Try again in a moment.")
}

// refuse tells the person why nothing happened.
func (v *visit) refuse(ctx context.Context, err error) {
	refused := v.explain(err)
	switch {
	case v.in.Type == submission:
		v.objectTo(refused.Field, refused.Reason)
	case v.in.Event.Type == "":
		v.tell(ctx, screen.Refusal(refused))
	}
}

func (v *visit) say(ctx context.Context, words string) { v.tell(ctx, screen.Say(words)) }

// tell answers in private, by the first way that works. Slack does not say whether
// an acknowledgement may hold rich text, and would refuse one without a word to the
// bot. So the response URL goes first, and an acknowledgement has plainer blocks.
func (v *visit) tell(ctx context.Context, message screen.Message) {
	ticket, _, _ := screen.ParseTicket(v.in.View.Metadata)
	api, here := v.app.api, post(cmp.Or(v.in.channel(), ticket.Channel), message)
	first, cancel := v.promptly(ctx) // leaves time to answer a command in its acknowledgement
	defer cancel()
	if v.in.Command == "" || first.Err() != nil {
		first = ctx
	}
	respond := func(m screen.Message) bool {
		return v.in.ResponseURL != "" && api.Respond(first, v.in.ResponseURL, post("", m)) == nil
	}
	if respond(message) {
		return
	}
	plain := screen.Message{Text: message.Text, Blocks: webapi.Plainer(message.Blocks)}
	if respond(plain) {
		v.app.warnOnce("Slack did not take an answer as rich text, so it went in plainer blocks")
		return
	}
	if v.in.Command != "" && v.ack(plain) {
		return
	}
	if here.Channel != "" && api.Whisper(ctx, v.in.user(), here) == nil {
		return
	}
	if _, err := api.Post(ctx, post(v.in.user(), message)); err != nil {
		v.app.log.Warn("could not answer in Slack", "user", v.in.user(), "error", err)
	}
}
