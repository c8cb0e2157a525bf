package handlers

import (
	"context"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// click handles a button or a menu. What it carries only says what the screen
// showed: the desk judges whether that still holds.
func (v *visit) click(ctx context.Context) error {
	pressed := v.in.Actions[0]
	name, value := pressed.ID, pressed.Value
	switch name {
	case screen.ActionPreview:
		return v.refreshPreview(ctx, pressed.Block == string(gate.FieldOption))
	case screen.ActionDecision:
		return v.openDecision(ctx, pressed.Selected.Value)
	case screen.ActionMenu:
		name, value, _ = strings.Cut(pressed.Selected.Value, ":")
	}
	address, ok := screen.ParseAddress(pressed.Block)
	if !ok {
		return refusal("This version of rfcgate cannot read that button, so nothing was recorded. Use /rfc show for a fresh card.")
	}
	desk, err := v.desk(address.Register)
	if err != nil {
		return err
	}
	switch kind := gate.Kind(name); {
	case name == screen.ActionRead:
		return v.read(ctx, desk, address.Ref.Key, value)
	case name == screen.ActionHistory:
		return v.historyOf(ctx, desk, address.Ref.Key)
	case kind == gate.Deprecate: // the value says which of the card's ADRs, if the screen showed one
		return v.openForm(ctx, desk, kind, gate.Ref{Key: address.Ref.Key, Seen: register.Digest(value)})
	case name == screen.ActionNotes:
		return v.openForm(ctx, desk, gate.Approve, address.Ref)
	case name == screen.ActionRequestChanges:
		return v.openForm(ctx, desk, gate.Object, address.Ref)
	case kind == gate.Approve && value != "":
		return v.approve(ctx, desk, address.Ref, value)
	case screen.HasForm(kind):
		return v.openForm(ctx, desk, kind, address.Ref)
	default:
		target, _ := strconv.ParseInt(value, 10, 64) // only Resolve has one
		return v.act(ctx, desk, gate.Request{Kind: kind, Ref: address.Ref, Target: target})
	}
}

// approve is one click, provided that the person confirmed what the card asks for now.
func (v *visit) approve(ctx context.Context, desk Desk, ref gate.Ref, confirmed string) error {
	subject, err := v.subject(ctx, desk, ref.Key)
	if err != nil {
		return err
	}
	if confirmed != screen.OneClickValue(subject.Card) {
		return v.openForm(ctx, desk, gate.Approve, ref)
	}
	return v.act(ctx, desk, gate.Request{Kind: gate.Approve, Ref: ref, Args: subject.Choice})
}

// act asks for an act that needs no form.
func (v *visit) act(ctx context.Context, desk Desk, asked gate.Request) error {
	request, err := v.request(ctx, asked.Kind, asked.Ref)
	if err != nil {
		return err
	}
	request.Target, request.Args, request.Token = asked.Target, asked.Args, v.in.Trigger
	if err := v.accept(ctx, desk, request); err != nil {
		return err
	}
	if v.in.Container.Ephemeral {
		v.recorded(ctx, desk)
	}
	return nil
}

// read opens the whole text, or turns a page of it.
func (v *visit) read(ctx context.Context, desk Desk, key gate.Key, page string) error {
	subject, err := v.subject(ctx, desk, key)
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(page) // none is the first
	view := screen.Full(subject, number)
	if v.in.View.ID != "" {
		return v.app.api.UpdateView(ctx, v.in.View.ID, view)
	}
	return v.app.api.OpenView(ctx, v.in.Trigger, view)
}
