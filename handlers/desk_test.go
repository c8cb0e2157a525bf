package handlers_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

const (
	proposal = "Carts are lost on every deploy. Keep them outside the process."
	options  = "- (a) **Redis.** Fast, and we run it already. **Recommended.**\n- (b) **PostgreSQL.** One store fewer."
	ledger   = "# Decisions\n\n## ADR-0001 — Use one queue\n**Status:** Accepted · **Date:** 2026-01-05\n\n**Decision.** One queue carries all jobs.\n"
)

func entry(number int, title, proposal string) string {
	return fmt.Sprintf("## RFC-%04d — %s\n**Status:** Open · **Raised:** 2026-03-01\n\n**Proposal.** %s\n\n**Options.**\n%s\n\n**Resolution.**",
		number, title, proposal, options)
}

// cardOf is an open RFC's card that offers every act.
func cardOf(t *testing.T, text string) gate.Card {
	t.Helper()
	rfc, err := register.ParseRFC(text)
	if err != nil {
		t.Fatal(err)
	}
	key := gate.Key(strings.ToLower(rfc.Number.String()))
	return gate.Card{
		Key: key, Number: rfc.Number, Title: rfc.Title, Text: text, State: gate.CardOpen,
		Status: []message.Line{{{Text: "Open."}}}, Ref: gate.Ref{Key: key, Seen: rfc.Digest()},
		URL: "https://git.example/view", EditURL: "https://git.example/edit",
		Acts: []gate.Kind{gate.Approve, gate.Reactivate, gate.Withdraw, gate.Revise, gate.Settle, gate.Hold,
			gate.Object, gate.Park, gate.Amend, gate.Undo},
		OneClick: true, Choice: gate.Args{Options: []string{"a"}},
	}
}

// desk keeps cards and the requests that it took. It has just enough rules to
// refuse in each of the ways that a real one does.
type desk struct {
	id       reconcile.RegisterID
	settings reconcile.Settings
	channel  reconcile.Channel

	mu       sync.Mutex
	cards    []reconcile.Listing
	accepted []gate.Request
	before   func(context.Context) error // runs ahead of each Accept
}

func (d *desk) ID() reconcile.RegisterID     { return d.id }
func (d *desk) Settings() reconcile.Settings { return d.settings }

func (d *desk) put(card gate.Card) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.cards = slices.DeleteFunc(d.cards, func(l reconcile.Listing) bool { return l.Key == card.Key })
	d.cards = append(d.cards, reconcile.Listing{Card: card})
}

func (d *desk) disturb(before func(context.Context) error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.before = before
}

func (d *desk) taken() []gate.Request {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.accepted)
}

func (d *desk) Allows(ctx context.Context, r gate.Request) error {
	approvers, _ := d.channel.Approvers(ctx, "")
	card, _, _ := d.Card(ctx, r.Ref.Key)
	switch ruling := r.Kind != gate.Raise && r.Kind != gate.Revise && r.Kind != gate.Object; {
	case ruling && r.By.Outsider:
		return &gate.Refusal{Reason: "Outsiders cannot rule."}
	case ruling && !slices.Contains(approvers, r.By.ID):
		return &gate.Refusal{Reason: "Only an approver can."}
	case r.Kind != gate.Confirm && r.Ref.Seen != card.Ref.Seen:
		return &gate.Refusal{Reason: "It has changed since you looked.", Diff: message.Diff{Before: "was red", After: "was green"}}
	}
	return nil
}

func (d *desk) Accept(ctx context.Context, r gate.Request) error {
	d.mu.Lock()
	before := d.before
	d.mu.Unlock()
	if before != nil {
		if err := before(ctx); err != nil {
			return err
		}
	}
	if err := d.Allows(ctx, r); err != nil {
		return err
	}
	if r.Kind == gate.Raise && strings.TrimSpace(r.Args.Wording.Proposal) == "" {
		return &gate.Refusal{Field: gate.FieldProposal, Reason: "Say what you propose."}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.ContainsFunc(d.accepted, func(earlier gate.Request) bool { return earlier.Token == r.Token }) {
		d.accepted = append(d.accepted, r)
	}
	return nil
}

func (d *desk) Preview(_ context.Context, r gate.Request) (string, error) {
	if len(r.Args.Options) == 0 {
		return "", &gate.Refusal{Field: gate.FieldOption, Reason: "Pick an option."}
	}
	return "We choose " + strings.Join(r.Args.Options, " and ") + ". " + r.Args.Text, nil
}

func (d *desk) Card(ctx context.Context, key gate.Key) (reconcile.Listing, bool, error) {
	cards, _ := d.Cards(ctx)
	for _, card := range cards {
		if card.Key == key {
			return card, true, nil
		}
	}
	return reconcile.Listing{}, false, nil
}

func (d *desk) Cards(context.Context) ([]reconcile.Listing, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.cards), nil
}

func (d *desk) Contents(ctx context.Context) (*register.Register, error) {
	text := "# Proposals\n"
	cards, _ := d.Cards(ctx)
	for _, card := range cards {
		text += "\n" + card.Text + "\n"
	}
	return register.Parse(register.Files{Register: "RFC.md", Ledger: "ADR.md",
		Content: map[string][]byte{"RFC.md": []byte(text), "ADR.md": []byte(ledger)}})
}

func (d *desk) History(context.Context, gate.Key) ([]gate.Moment, error) {
	return []gate.Moment{{At: time.Date(2026, 3, 2, 7, 30, 0, 0, time.UTC), Line: message.Line{{Text: "author raised it."}}}}, nil
}

func (d *desk) ViewURL(context.Context) (string, error) { return "https://git.example/blob/", nil }

func (d *desk) EditURL(context.Context) (string, error) { return "https://git.example/edit", nil }
