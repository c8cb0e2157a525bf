package handlers

import (
	"cmp"
	"context"
	"errors"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// returned is an open form, as it came back from Slack.
type returned struct {
	desk    Desk
	form    screen.Form
	request gate.Request // without its Args
}

func (v *visit) returnedForm(ctx context.Context) (r returned, err error) {
	ticket, address, ok := screen.ParseTicket(v.in.View.Metadata)
	if !ok || !screen.HasForm(ticket.Kind) {
		return r, refusal("This version of rfcgate cannot read this form, so nothing was recorded. Copy your text, and open the form again.")
	}
	r.form = screen.Form{Ticket: ticket, Typed: v.in.View.State.Values}
	chosen := reconcile.RegisterID(r.form.Typed.Text(screen.FieldRegister))
	if r.desk, err = v.desk(cmp.Or(address.Register, chosen)); err != nil {
		return r, err
	}
	if ticket.Kind != gate.Raise {
		if r.form.Subject, err = v.subject(ctx, r.desk, address.Ref.Key); err != nil {
			return r, err
		}
	}
	r.request, err = v.request(ctx, ticket.Kind, address.Ref)
	r.request.Token = ticket.Token
	return r, err
}

// submit closes a form only once its act is recorded. Any error keeps it open.
func (v *visit) submit(ctx context.Context) error {
	r, err := v.returnedForm(ctx)
	if err != nil {
		return err
	}
	ticket := r.form.Ticket
	if r.request.Args, err = r.form.Typed.WithoutPrefix(r.form.Subject.File).Args(ticket.Kind, r.form.Subject.RFC().Wording()); err != nil {
		return err
	}
	if field, doubt := r.form.StaleWording(); field != "" {
		return v.askAboutWording(ctx, r, field, doubt)
	}
	r.request.Args.Source = ticket.Source
	err = v.accept(ctx, r.desk, r.request)
	if refused := (*gate.Refusal)(nil); errors.As(err, &refused) && refused.Field == "" {
		return v.overtaken(ctx, r, refused)
	}
	if err == nil && (ticket.Away || ticket.Channel != r.desk.Settings().Channel) {
		v.ack(nil)
		v.recorded(ctx, r.desk)
	}
	return err
}

// askAboutWording keeps the form open once, since only the approver knows whether
// their words fit another option too.
func (v *visit) askAboutWording(ctx context.Context, r returned, field gate.Field, doubt string) error {
	r.form.Ticket.Worded = nil
	r.form.NoteWording(false)
	ctx, cancel := v.promptly(ctx)
	defer cancel()
	if v.redraw(ctx, r) != nil {
		return &gate.Refusal{Field: field, Reason: doubt + " Change it or clear it, then submit again."}
	}
	return &gate.Refusal{Field: field, Reason: doubt + " Change it, or submit again to keep it."}
}

// redraw updates the open form. A submission's acknowledgement is kept for field
// errors, which draw the eye. Slack does not say that an update outlives those: if
// the same version of the form comes back, the acknowledgement carries the update.
func (v *visit) redraw(ctx context.Context, r returned) error {
	view, version := v.furnish(ctx, r.desk, r.form, r.request).View(), v.in.View.ID+" "+v.in.View.Hash
	submitted := v.in.Type == submission
	if last, _ := v.redrawn.Load(v.in.user()); submitted && last == version {
		v.app.warnOnce("Slack undid the update of a submitted form, so it went again in the acknowledgement")
		if !v.ack(slack.NewUpdateViewSubmissionResponse(&view)) {
			return errors.New("the form is too large for an acknowledgement")
		}
		return nil
	}
	err := v.app.api.UpdateView(ctx, v.in.View.ID, view)
	if submitted && err == nil {
		v.redrawn.Store(v.in.user(), version)
	}
	return err
}

// overtaken handles a refusal that no field can fix. Where the RFC moved on
// while the form was open, the form shows how, and the next submit is about that.
// The subject was read before the refusal, so it is never newer than the diff.
func (v *visit) overtaken(ctx context.Context, r returned, refused *gate.Refusal) error {
	seen := r.request.Ref
	now, _ := r.form.Subject.RefFor(r.request.Kind, seen)
	r.request.Ref = now
	if seen != now && seen.Where == 0 && r.desk.Allows(ctx, r.request) == nil {
		r.form.Ticket.Address = screen.Address{Register: r.desk.ID(), Ref: now}.String()
		r.form.Overtaken = &screen.Overtaken{Reworded: seen.Seen != now.Seen, Diff: refused.Diff}
		promptly, cancel := v.promptly(ctx)
		defer cancel()
		if v.redraw(promptly, r) == nil {
			return refusal(r.form.Subject.ID() + " has changed since you opened this form, so nothing was recorded. Your text is kept. Read what changed above, then submit again.")
		}
	}
	v.objectTo("", refused.Reason)
	v.tell(ctx, screen.Refusal(refused)) // it outlasts the form, and has room for the diff
	return nil
}

// refreshPreview draws an approval's form again, with the ADR of what it holds.
func (v *visit) refreshPreview(ctx context.Context, byTick bool) error {
	r, err := v.returnedForm(ctx)
	if err == nil {
		r.form.NoteWording(byTick)
		err = v.redraw(ctx, r)
	}
	if err != nil {
		// The form may have been submitted since, so this must not say that nothing was recorded.
		v.app.log.Warn("could not refresh a preview", "user", v.in.user(), "error", err)
		v.say(ctx, "The preview could not be refreshed just now. The form works all the same.")
	}
	return nil
}
