package handlers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// lookUpWithin leaves time to record an act after a slow look-up of its maker.
const lookUpWithin = 1200 * time.Millisecond

// person returns who is acting. Someone whom Slack cannot vouch for is an
// outsider, and the error then says why.
func (v *visit) person(ctx context.Context) (gate.Person, error) {
	ctx, cancel := context.WithDeadline(ctx, v.began.Add(lookUpWithin))
	defer cancel()
	who, err := v.app.directory.Person(ctx, v.in.user())
	if who.ID == "" {
		who = gate.Person{ID: gate.UserID(v.in.user()), Name: cmp.Or(v.in.UserName, v.in.User.Name, v.in.user()), Outsider: true}
	}
	return who, err
}

// request starts the person's request for an act.
func (v *visit) request(ctx context.Context, kind gate.Kind, ref gate.Ref) (gate.Request, error) {
	who, err := v.person(ctx)
	if kind.ForAnyone() {
		err = nil
	}
	return gate.Request{Kind: kind, Ref: ref, By: who}, err
}

// accept records an act, before the acknowledgement is due or not at all.
func (v *visit) accept(ctx context.Context, desk Desk, request gate.Request) error {
	ctx, cancel := v.promptly(ctx)
	defer cancel()
	err := desk.Accept(ctx, request)
	v.app.log.Debug("asked from Slack", "register", desk.Settings().Name, "act", request.Kind, "key", request.Ref.Key,
		"user", request.By.ID, "accepted", err == nil, "took", time.Since(v.began))
	return err
}

// recorded reassures someone who acted out of sight of the card.
func (v *visit) recorded(ctx context.Context, desk Desk) {
	v.tell(ctx, screen.Recorded(desk.Settings().Channel))
}

func (s *Server) desk(id reconcile.RegisterID) (Desk, error) {
	i := slices.IndexFunc(s.desks, func(d Desk) bool { return d.ID() == id })
	if i < 0 {
		return nil, refusal("This bot no longer serves that register, so nothing was recorded. /rfc help names those that it does.")
	}
	return s.desks[i], nil
}

// subject returns a card as it is now.
func (s *Server) subject(ctx context.Context, desk Desk, key gate.Key) (screen.Subject, error) {
	listing, found, err := desk.Card(ctx, key)
	if err == nil && !found {
		err = refusal("That card is out of date, so nothing was recorded. Use /rfc show to find the RFC as it stands.")
	}
	return s.present(desk, listing), err
}

func (s *Server) present(desk Desk, listing reconcile.Listing) screen.Subject {
	return screen.Subject{Card: listing.Card, Link: listing.Link, Register: desk.ID(), Origin: s.origin(desk)}
}

// origin names a register wherever the bot has several.
func (s *Server) origin(desk Desk) string {
	if len(s.desks) == 1 {
		return ""
	}
	return desk.Settings().Name
}
