package handlers_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/register"
)

func TestRaise(t *testing.T) {
	overBothTransports(t, func(w *world) {
		w.command("author", "raise “R&D <plan> for @member”")
		if errs := w.submit("author", values{"proposal": "  "}); errs["proposal"] != "Say what you propose." {
			w.Fatalf("errors: %v", errs)
		}
		w.tookNothing()
		w.complete("author", values{"proposal": "Do *this* & <!channel>", "options": "(a) <https://example.com|x>"})
		got := w.only()
		want := register.Wording{Title: "R&D <plan> for @member", Proposal: "Do *this* & <!channel>", Options: "(a) [x](https://example.com)"}
		if got.Kind != gate.Raise || got.Args.Wording != want || got.By != (gate.Person{ID: fakeslack.AuthorID, Name: "author"}) {
			w.Errorf("got %+v", got)
		}
	})
}

func TestEachControlAsksForItsAct(t *testing.T) {
	t.Parallel()
	a := []string{"a"}
	for _, c := range []struct {
		action string
		typed  values // nil where no form may open
		kind   gate.Kind
		args   gate.Args
	}{
		{"approve", nil, gate.Approve, gate.Args{Options: a}},
		{"approve_with_notes", values{}, gate.Approve, gate.Args{Options: a}},
		{"approve_with_notes", values{"option": "a,b", "notes": "n", "title": "T", "decision": "D", "supersedes": "1, ADR-7", "amends": "adr 3"},
			gate.Approve, gate.Args{Options: []string{"a", "b"}, Text: "n", Title: "T", Decision: "D",
				Supersedes: []register.ADRNumber{1, 7}, Amends: []register.ADRNumber{3}}},
		{"approve_with_notes", values{"option": "b"}, gate.Approve, gate.Args{Options: []string{"b"}}},
		{"withdraw", values{"reason": "r", "in_favour_of": "#9"}, gate.Withdraw, gate.Args{Text: "r", InFavourOf: 9}},
		{"settle", values{"notes": "n"}, gate.Settle, gate.Args{Text: "n"}},
		{"hold", values{"reason": "#42"}, gate.Hold, gate.Args{Text: "#42"}},
		{"park", values{"reason": "r", "until": "2027-01-04"}, gate.Park, gate.Args{Text: "r", Until: "2027-01-04"}},
		{"amend", values{"notes": "n"}, gate.Amend, gate.Args{Text: "n"}},
		{"object", values{"reason": "r"}, gate.Object, gate.Args{Text: "r"}},
		{"revise", values{"title": "New"}, gate.Revise, gate.Args{Wording: register.Wording{Title: "New", Proposal: proposal, Options: options}}},
		{"reactivate", nil, gate.Reactivate, gate.Args{}},
		{"undo", nil, gate.Undo, gate.Args{}},
	} {
		t.Run(c.action, func(t *testing.T) {
			w := running(t)
			card := w.carts()
			card.Ref.After, card.Ref.Rulings = 7, 2
			w.click("approver", w.post(card), c.action)
			if c.typed != nil {
				w.complete("approver", c.typed)
			}
			got := w.only()
			if got.Kind != c.kind || got.Ref != card.Ref || got.Token == "" || !reflect.DeepEqual(got.Args, c.args) {
				t.Errorf("got %+v\nwant %s with %+v", got, c.kind, c.args)
			}
			if state := w.slack.State(); len(state.Forms)+len(state.Ephemeral) > 0 {
				t.Errorf("left on the screen: %v %v", state.Forms, state.Ephemeral)
			}
		})
	}
}

func TestConfirmAndResolveNameTheirTarget(t *testing.T) {
	w := running(t)
	card := w.carts()
	ask := gate.Ref{Key: card.Key, Seen: "0123456789abcdef0123456789abcdef", Where: 41}
	card.Confirms = []gate.CardConfirm{{Ref: ask, Line: message.Line{{Text: "Pull request #41 promotes it."}}}}
	card.Objections = []gate.Event{{Seq: 5, Args: gate.Args{Text: "x"}}, {Seq: 6, Args: gate.Args{Text: "y"}}}
	ts := w.post(card)
	w.click("approver", ts, "confirm")
	w.click("approver", ts, "resolve:6")
	if got := w.desk.taken(); len(got) != 2 || got[0].Kind != gate.Confirm || got[0].Ref != ask || got[1].Kind != gate.Resolve || got[1].Target != 6 {
		t.Errorf("got %+v", got)
	}
}

// The literals are what the first release posted. They must work for ever.
func TestButtonsOfTheFirstFormat(t *testing.T) {
	w := running(t)
	card := w.carts()
	ts := w.post(card)
	press := func(block, action, value string) {
		blocks := fmt.Sprintf(`[{"type":"actions","block_id":%q,"elements":[{"type":"button","action_id":%q,"value":%q}]}]`, block, action, value)
		_, err := w.slack.Click(t.Context(), fakeslack.Click{User: "approver", TS: ts, Action: action, Blocks: json.RawMessage(blocks)})
		w.must(err)
	}
	address := ".rfc-0012." + string(card.Ref.Seen) + ".0.0.0.0"
	press("v9.00000001"+address, "undo", "")
	w.told("approver", "cannot read that button")
	press("v1.ffffffff"+address, "undo", "")
	w.told("approver", "no longer serves")
	press("v1.00000001.rfc-0099.x.0.0.0.0", "withdraw", "")
	w.told("approver", "out of date")
	press("v1.00000001"+address, "approve", "confirmed:a:e3b0c44298fc1c14")
	if got := w.only(); got.Kind != gate.Approve || got.Ref != card.Ref {
		t.Errorf("got %+v", got)
	}
}

func TestRefusalsArePrivateAndLeaveTheCardAlone(t *testing.T) {
	overBothTransports(t, func(w *world) {
		ts := w.post(w.carts())
		w.must(w.slack.SetGroup("approver", "guest", "outsider", "bot"))
		for user, want := range (values{"member": "Only an approver", "guest": "Outsiders", "outsider": "Outsiders", "bot": "Outsiders"}) {
			for _, action := range []string{"approve", "withdraw"} {
				w.click(user, ts, action)
				w.told(user, want)
			}
		}
		w.desk.put(cardOf(w.T, entry(12, "Keep carts in Redis", "Something else.")))
		w.click("approver", ts, "approve")
		w.told("approver", "changed since you looked", `"strike":true`, "green")
		w.tookNothing()
		if state := w.slack.State(); len(state.Messages) != 1 || state.Messages[0].Edits != 0 || len(state.Forms) != 0 {
			w.Errorf("the channel shows %+v, with forms %+v", state.Messages, state.Forms)
		}
	})
}

func TestOneClickApprovesOnlyWhatWasConfirmed(t *testing.T) {
	t.Parallel()
	for name, choice := range map[string]gate.Args{
		"another option": {Options: []string{"b"}},
		"more besides":   {Options: []string{"a"}, Supersedes: []register.ADRNumber{1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			card := w.carts()
			ts := w.post(card)
			card.Choice = choice // as a first approver chose, since the card was drawn
			w.desk.put(card)
			w.click("approver2", ts, "approve")
			w.tookNothing()
			w.complete("approver2", nil)
			if got := w.only().Args; !reflect.DeepEqual(got, choice) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestPreviewFollowsTheForm(t *testing.T) {
	w := running(t)
	card := w.carts()
	card.OneClick, card.Choice = false, gate.Args{}
	w.click("approver", w.post(card), "approve")
	w.contains(w.form("approver"), "We choose a.")
	_, err := w.slack.Click(t.Context(), fakeslack.Click{User: "approver", TS: fakeslack.OnForm, Action: "b",
		Values: values{"option": "b", "notes": "Mind the backups."}})
	w.must(err)
	w.contains(w.form("approver"), "We choose b. Mind the backups.")
	w.contains(w.submit("approver", nil)["title"], "required") // the preferred option lost
	w.contains(w.submit("approver", values{"title": "T", "supersedes": "the old one"})["supersedes"], "by number")
	w.complete("approver", values{"title": "T"})
	if got, want := w.only().Args, (gate.Args{Options: []string{"b"}, Title: "T", Text: "Mind the backups."}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestWordingThatWasWrittenForAnotherOptionIsAskedAbout(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		ticks    []string
		decision string
		asks     bool
	}{
		"kept":            {[]string{"b"}, "Use Redis.", true},
		"by way of none":  {[]string{"", "b"}, "Use Redis.", true},
		"reworded":        {[]string{"b"}, "Use PostgreSQL.", false},
		"back to its own": {[]string{"b", "a"}, "Use Redis.", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.click("approver", w.post(w.carts()), "approve_with_notes")
			w.form("approver")
			for _, ticked := range c.ticks {
				_, err := w.slack.Click(t.Context(), fakeslack.Click{User: "approver", TS: fakeslack.OnForm, Action: "b",
					Values: values{"option": ticked, "decision": "Use Redis."}})
				w.must(err)
			}
			typed := values{"title": "T", "decision": c.decision}
			if c.asks {
				w.contains(w.form("approver"), "still fit")
				w.contains(w.submit("approver", typed)["decision"], "for (a)", "ticked (b)", "submit again")
				w.tookNothing()
			}
			w.complete("approver", typed)
			if got := w.only().Args.Decision; got != c.decision {
				t.Error(got)
			}
		})
	}
}

func TestRequestChangesObjectsToThePullRequestFromTheCardOrANotice(t *testing.T) {
	w := running(t)
	card := w.carts()
	ref := gate.Ref{Key: card.Key, Seen: card.Ref.Seen, Where: 41}
	card.Confirms = []gate.CardConfirm{{Ref: ref, Line: message.Say("Pull request #41 promotes it.")}}
	ts := w.post(card)
	w.must(w.desk.channel.PostNotice(t.Context(), reconcile.MessageID(ts), gate.Notice{ID: "n", Lines: []message.Line{message.Say("It changed.")}, Confirm: ref}))
	for _, on := range []string{ts, w.slack.State().Messages[1].TS} {
		w.click("approver", on, "request_changes")
		w.contains(w.form("approver"), "posted on the pull request")
		w.complete("approver", values{"reason": "Name the limit."})
		w.click("approver", on, "confirm")
	}
	for i, got := range w.desk.taken() {
		if got.Ref != ref || got.Kind != []gate.Kind{gate.Object, gate.Confirm}[i%2] || len(w.desk.taken()) != 4 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAPreviewThatComesTooLateNeverDeniesTheApproval(t *testing.T) {
	w := running(t)
	w.click("approver", w.post(w.carts()), "approve_with_notes")
	w.form("approver")
	w.fail("views.update", fakeslack.Fault{Error: "not_found"})
	w.click("approver", fakeslack.OnForm, "preview")
	if told := w.slack.State().Ephemeral; len(told) > 0 {
		t.Errorf("a form that was closed is worth no word: %s", told[0].Text)
	}
	w.fail("views.update", fakeslack.Fault{Error: "internal_error"})
	w.click("approver", fakeslack.OnForm, "preview")
	w.told("approver", "The form works all the same")
}

func TestAConcurrentEditIsShownAndKept(t *testing.T) {
	overBothTransports(t, func(w *world) {
		w.click("author", w.post(w.carts()), "revise")
		theirs := cardOf(w.T, entry(12, "Keep carts in Redis", "Their new proposal."))
		w.desk.put(theirs)
		w.contains(w.submit("author", values{"title": "My title"})["title"], "has changed", "text is kept")
		w.tookNothing()
		w.contains(w.form("author"), "green", "My title", "Their new proposal.")
		w.complete("author", nil)
		if got := w.only(); got.Ref != theirs.Ref || got.Args.Wording != (register.Wording{Title: "My title", Proposal: "Their new proposal.", Options: options}) {
			w.Errorf("got %+v", got)
		}
	})
}

func TestARulingIsNotMovedToTextThatCannotBeShown(t *testing.T) {
	w := running(t)
	w.click("approver", w.post(w.carts()), "withdraw")
	w.desk.put(cardOf(t, entry(12, "Keep carts in Redis", "Something else.")))
	w.fail("views.update", fakeslack.Fault{Status: 503})
	for range 2 {
		w.contains(w.submit("approver", values{"reason": "No."})["reason"], "changed since you looked")
	}
	w.told("approver", "green")
	w.tookNothing()
}

func TestLongTextIsNeverCut(t *testing.T) {
	w := running(t)
	long := strings.Repeat("A sentence of some length.\n\n", 2000) + "The very end."
	ts := w.post(cardOf(t, entry(12, "Long", long)))
	w.click("member", ts, "read")
	for strings.Contains(w.form("member"), "Next page") {
		var blocks []struct {
			ID string `json:"block_id"`
		}
		w.must(json.Unmarshal([]byte(w.form("member")), &blocks))
		_, err := w.slack.Click(t.Context(), fakeslack.Click{User: "member", TS: fakeslack.OnForm, Action: "read", Block: blocks[len(blocks)-1].ID})
		w.must(err)
	}
	w.contains(w.form("member"), "Previous page", "The very end.")

	w.click("author", ts, "revise")
	w.contains(w.form("author"), "too long", "https://git.example/edit")
	w.complete("author", values{"title": "Longer"})
	if got := w.only().Args.Wording.Proposal; got != long {
		t.Errorf("the proposal has %d bytes of %d", len(got), len(long))
	}
}

func TestAnActThatIsNotRecordedKeepsItsForm(t *testing.T) {
	t.Parallel()
	for name, trouble := range map[string]func(context.Context) error{
		"failure": func(context.Context) error { return errors.New("postgres://secret: disk full") },
		"stall":   func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		"panic":   func(context.Context) error { panic("secret") },
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.desk.disturb(trouble)
			w.command("author", "raise T")
			if errs := w.submit("author", values{"proposal": "P"}); errs["title"] == "" || strings.Contains(errs["title"], "secret") {
				t.Fatalf("errors: %v", errs)
			}
			w.tookNothing()
			w.desk.disturb(nil)
			w.complete("author", values{"proposal": "P"})
			w.only()
		})
	}
}

func TestACommitThatOutlastsTheAcknowledgementIsRecordedOnce(t *testing.T) {
	w := running(t)
	release := make(chan struct{})
	w.desk.disturb(func(context.Context) error { <-release; return nil })
	w.command("author", "raise T")
	w.contains(w.submit("author", values{"proposal": "P"})["title"], "still here")
	close(release)
	w.eventually("recorded", func() bool { return len(w.desk.taken()) == 1 })
	w.complete("author", values{"proposal": "P"})
	w.only()
}

func TestWhileSlacksAPIIsDown(t *testing.T) {
	w := running(t)
	ts := w.post(w.carts())
	w.fail("users.info", fakeslack.Fault{Status: 503})
	w.click("approver", ts, "approve")
	w.told("approver", "HTTP 503", "Nothing was recorded")
	w.tookNothing()

	w.disturb(nil)
	w.eventually("knew the approver", func() bool {
		w.click("approver", ts, "withdraw")
		return w.form("approver") != ""
	})
	w.fail("", fakeslack.Fault{Status: 503})
	w.click("approver", ts, "approve")
	w.only()
}

func TestShortcutRaisesFromAMessage(t *testing.T) {
	w := running(t)
	elsewhere := w.slack.AddChannel("random")
	ts, err := w.slack.Say(fakeslack.Say{User: "member", Channel: elsewhere, Text: "We *must* cache A & B, see https://example.com/x"})
	w.must(err)
	w.must(w.slack.SetBotInChannel(elsewhere, false))
	_, err = w.slack.Shortcut(t.Context(), fakeslack.Shortcut{User: "author", TS: ts})
	w.must(err)
	w.complete("author", values{"title": "Cache"})
	got := w.only().Args
	if got.Wording.Proposal != "We **must** cache A & B, see https://example.com/x" ||
		!strings.HasSuffix(got.Source, "/archives/"+elsewhere+"/p"+strings.ReplaceAll(ts, ".", "")) {
		t.Errorf("got %+v", got)
	}
	w.told("author", "Recorded", fakeslack.ChannelID)
}
