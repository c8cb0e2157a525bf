package screen_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

var (
	states = []gate.CardState{gate.CardOpen, gate.CardWaiting, gate.CardHeld, gate.CardParked, gate.CardPromoted, gate.CardWithdrawn, gate.CardDropped}
	acts   = []gate.Kind{gate.Raise, gate.Revise, gate.Approve, gate.Withdraw, gate.Settle, gate.Hold, gate.Park, gate.Reactivate, gate.Amend, gate.Deprecate, gate.Object, gate.Undo}
)

// rich has every kind of Markdown, and every way to ping.
const rich = "Use *this* **and** `that`, ~~not~~ [docs](https://example.com/a?b=1&c=2). <!channel> <@U0MEMBER001> @here <!subteam^S0ARCHITECT>\n\n" +
	"1. one\n   - nested\n2. two\n\n> quoted @everyone\n\n```go\nx := `<!here>`\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n- [x] done"

// subject has a user's text wherever one can stand, and n of all that can repeat.
func subject(t testing.TB, text string, n int) screen.Subject {
	t.Helper()
	oneLine := strings.Join(strings.Fields(text), " ")
	var options strings.Builder
	for i := range min(n, 26) {
		fmt.Fprintf(&options, "- (%c) Way %s\n", 'a'+i, oneLine[:min(len(oneLine), 3000)])
	}
	line := message.Line{{Text: text}, {Text: oneLine, URL: "https://git.example/pull/1"}}
	diff := message.Diff{Before: "It was\n\n" + text, After: strings.ToUpper(text)}
	s := screen.Subject{Register: "0123abcd", Origin: "example/shop", Link: "https://chat.example/archives/C1/p1", Card: gate.Card{
		Key: gate.Key(strings.Repeat("k", 40)), Number: 12, Title: oneLine, State: gate.CardOpen, ADRs: []register.ADRNumber{7},
		Text: "## RFC-0012 — T\n**Status:** Open · **Raised:** 2026-03-01 · **Thread:** carts · **Source:** <https://chat.example/p1>\n\n" +
			"**Reviewed and approved by approver on 2026-03-02.** Held: " + oneLine + "\n\n**Proposal.** " + text +
			"\n\n**Open questions.** Why?\n\n**Options.**\n" + options.String() + "\n**Settled (approver, 2026-03-02).** " + oneLine + "\n\n**Resolution.**",
		URL: "https://git.example/view", EditURL: "https://git.example/edit", Related: line, Acts: acts, SinceHold: diff,
		OneClick: true, Choice: gate.Args{Options: []string{"a"}, Title: oneLine, Decision: text},
	}}
	s.Ref = gate.Ref{Key: s.Key, Seen: register.Digest(strings.Repeat("f", 32)), After: 1 << 40}
	for i := range n {
		s.Status = append(s.Status, line)
		s.Authors = append(s.Authors, gate.Person{Name: oneLine})
		s.Objections = append(s.Objections, gate.Event{Seq: int64(i + 1), By: gate.Person{Name: oneLine}, Args: gate.Args{Text: text[:min(len(text), 3000)]}})
		if i < 5 {
			s.Confirms = append(s.Confirms, gate.CardConfirm{Ref: s.Ref, Line: message.Line{{Text: "Pull request #4 " + oneLine}}, Quote: text, Diff: diff,
				Facts: []string{oneLine}, Warnings: []string{oneLine}, SinceRuled: diff})
		}
	}
	return s
}

// gallery is every screen that can be drawn of a subject.
type gallery struct {
	Messages map[string]screen.Message
	Modals   map[string]slack.ModalViewRequest
	Homes    map[string]slack.HomeTabViewRequest
}

func draw(s screen.Subject) gallery {
	text := s.RFC().Wording().Proposal
	diff := message.Diff{Before: s.Title, After: text}
	var many []screen.Subject
	var found []screen.Found
	var moments []gate.Moment
	var decisions []screen.Decision
	for i := range 70 {
		s.State, s.Turn = states[i%len(states)], []gate.UserID{"U1"}
		many = append(many, s)
		found = append(found, screen.Found{Hit: query.Hit{ID: "RFC-0001", Title: s.Title, Excerpt: text[:min(len(text), 400)]}, URL: s.URL})
		decisions = append(decisions, screen.Decision{ADR: query.ADR{ID: "ADR-0007", Title: s.Title}, URL: s.URL, Why: s.Title, Pick: fmt.Sprint(s.Register, ":", s.Key, ":", i)})
		moments = append(moments, gate.Moment{Line: message.Line{{Text: s.Title}}, Quote: text[:min(len(text), 400)]})
	}
	g := gallery{
		Messages: map[string]screen.Message{
			"private":    screen.PrivateCard(s, "Nothing is recorded yet. Read the card, then use its buttons or its menu."),
			"notice":     screen.Notice(s.Register, gate.Notice{Lines: s.Status, Diff: diff, Quote: text}, s.Link),
			"to confirm": screen.Notice(s.Register, gate.Notice{Lines: s.Status, Diff: diff, Quote: text, Confirm: gate.Ref{Key: s.Key, Where: 4}}, s.Link),
			"refusal":    screen.Refusal(&gate.Refusal{Reason: "No: " + text, Diff: diff, Quote: text}),
			"said":       screen.Say("No " + s.Title[:min(len(s.Title), 200)]),
			"recorded":   screen.Recorded("C0DESIGN001"),
			"list":       screen.List("All", many),
			"search":     screen.Search(found),
			"decisions":  screen.Decisions("In force", decisions, "/rfc show opens one."),
			"history":    screen.History(s, moments, time.UTC),
			"adr":        screen.ADR(register.ADR{Number: 7, Title: s.Title, Status: "accepted", Text: "## ADR-0007 — T\n**Status:** Accepted\n\n" + text}, query.Standing{}, s),
			"help":       screen.Help("No "+s.Title, []screen.Usage{{Command: "/rfc list", Does: "lists"}}, text),
		},
		Modals: map[string]slack.ModalViewRequest{"full": screen.Full(s, 0), "second page": screen.Full(s, 1)},
		Homes:  map[string]slack.HomeTabViewRequest{"home": screen.Home("U1", many), "empty": screen.Home("U1", nil), "none": screen.NoHome("No.")},
	}
	for _, s := range many[:len(states)] {
		g.Messages["card "+string(s.State)] = screen.Card(s)
	}
	for _, kind := range acts {
		if screen.HasForm(kind) {
			g.Modals[string(kind)] = screen.Form{
				Ticket: screen.Ticket{Kind: kind, Address: screen.Address{Register: s.Register, Ref: s.Ref}.String()}, Subject: s,
				Uses: register.Uses{Serves: true, Thread: true, Memory: true}, HasADRs: true, Preview: text,
				Start: register.Wording{Title: s.Title, Proposal: text}, Registers: []screen.Register{{ID: "1", Name: "shop", Repo: "example/shop"}},
				ADR:       map[gate.Kind]register.ADR{gate.Deprecate: {Number: 7, Title: s.Title, Text: "## ADR-0007 — T\n**Status:** Accepted\n\n" + text}}[kind],
				Overtaken: &screen.Overtaken{Reworded: true, Diff: diff},
			}.View()
		}
	}
	return g
}
