package handlers

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

func (v *visit) newTicket(kind gate.Kind, address screen.Address) screen.Ticket {
	return screen.Ticket{Kind: kind, Address: address.String(), Token: rand.Text(), Channel: v.in.channel(), Away: v.in.Container.Ephemeral}
}

// openForm opens the form of an act on an RFC, unless the act would be refused.
func (v *visit) openForm(ctx context.Context, desk Desk, kind gate.Kind, ref gate.Ref) error {
	subject, err := v.subject(ctx, desk, ref.Key)
	if err != nil {
		return err
	}
	now, adr := subject.RefFor(kind, ref)
	switch {
	case kind == gate.Revise || adr.ID != "":
		ref = now // the form shows the text as it is now, whatever the card did
	case kind == gate.Deprecate && slices.Contains(subject.Acts, kind):
		return refusal(subject.ID() + " became several decisions. Open the one that you mean, as with /rfc show " + subject.Decisions[0].ID + ".")
	}
	request, err := v.request(ctx, kind, ref)
	if err != nil {
		return err
	}
	if err := desk.Allows(ctx, request); err != nil {
		return err
	}
	form := screen.Form{Ticket: v.newTicket(kind, screen.Address{Register: desk.ID(), Ref: ref}), Subject: subject}
	return v.app.api.OpenView(ctx, v.in.Trigger, v.furnish(ctx, desk, form, request).View())
}

// furnish adds what a form shows of the files: their optional fields, and an
// approval's ADR. A form is of use without them, so no error stops it.
func (v *visit) furnish(ctx context.Context, desk Desk, form screen.Form, request gate.Request) screen.Form {
	if contents, err := desk.Contents(ctx); err == nil {
		form.Uses, form.HasADRs = contents.Uses(), len(contents.ADRs) > 0 && !contents.Naming().LedgerByDate
		if _, decision := form.Subject.RefFor(form.Ticket.Kind, request.Ref); decision.ID != "" {
			form.ADR, _ = decision.In(contents)
		}
	}
	if form.Ticket.Kind != gate.Approve {
		return form
	}
	var err error
	if request.Args = form.Chosen(); form.Typed != nil {
		request.Args, err = form.Typed.WithoutPrefix(form.Subject.File).Args(gate.Approve, register.Wording{})
	}
	if err == nil {
		form.Preview, err = desk.Preview(ctx, request)
	}
	if err != nil {
		form.NoPreview = v.explain(err).Reason
	}
	return form
}

// openRaise opens the form for a new RFC in one of these registers.
func (v *visit) openRaise(ctx context.Context, desks []Desk, start register.Wording, source string) error {
	form := screen.Form{Start: start}
	if len(desks) == 1 {
		desk := desks[0]
		form.Ticket = v.newTicket(gate.Raise, screen.Address{Register: desk.ID()})
		form.Subject.Origin = v.origin(desk)
		form.Subject.EditURL, _ = desk.EditURL(ctx) // without a link, the form gives the same advice in words
		form = v.furnish(ctx, desk, form, gate.Request{})
	} else {
		form.Ticket = v.newTicket(gate.Raise, screen.Address{})
		for _, desk := range desks {
			form.Registers = append(form.Registers, screen.Register{ID: string(desk.ID()), Name: desk.Settings().Name, Repo: desk.Settings().Repo})
		}
	}
	form.Ticket.Source = source
	return v.app.api.OpenView(ctx, v.in.Trigger, form.View())
}

// shortcut raises an RFC from a message.
func (v *visit) shortcut(ctx context.Context) error {
	desks, err := v.within(ctx, nil)
	if err != nil {
		return err
	}
	self, err := v.app.directory.Self(ctx)
	if err != nil {
		return err
	}
	// Slack gives no permalink in a channel that the bot is not in, but all have this shape.
	message := v.in.Message
	source := self.URL + "archives/" + v.in.channel() + "/p" + strings.ReplaceAll(message.TS, ".", "")
	if message.Thread != "" && message.Thread != message.TS {
		source += "?thread_ts=" + message.Thread + "&cid=" + v.in.channel()
	}
	briefly, cancel := context.WithDeadline(ctx, v.began.Add(lookUpWithin))
	defer cancel()
	proposal := screen.Markdown(message.Text, func(id string) string {
		if briefly.Err() != nil {
			return ""
		}
		who, _ := v.app.directory.Person(briefly, id) // the id will do
		return who.Name
	})
	return v.openRaise(ctx, desks, register.Wording{Proposal: proposal}, source)
}
