package handlers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/register"
)

// These tests give each answer to what Slack's docs leave open.

func TestMessagesAreFoundAgainWhateverBecomesOfTheirMetadata(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		variant fakeslack.Variant
		refuse  bool
		logged  int
	}{
		"kept":              {},
		"dropped by a post": {variant: fakeslack.Variant{PostDropsMetadata: true}, logged: 1},
		"stale":             {variant: fakeslack.Variant{UpdateDropsMetadata: true}, logged: 1},
		"refused":           {refuse: true, logged: 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			w.slack.SetVariant(c.variant)
			w.disturb(func(call fakeslack.Call) (fault fakeslack.Fault) {
				if c.refuse && call.Params.Has("metadata") {
					fault.Error = "metadata_must_be_sent_from_app"
				}
				return fault
			})
			ctx, channel, reply := t.Context(), w.desk.channel, notice(strings.Repeat("a.long:id ", 40))
			card := reconcile.MessageID(w.post(w.carts()))
			w.must(channel.UpdateCard(ctx, card, w.carts(), "r2"))
			w.must(channel.PostNotice(ctx, card, reply))
			want := reconcile.FoundCard{ID: card, Key: "rfc-0012", RFC: "RFC-0012", Revision: "r2"}
			if found, err := channel.FindCards(ctx, time.Time{}); err != nil || len(found) != 1 || found[0] != want {
				t.Errorf("found %+v, %v", found, err)
			}
			if found, err := channel.FindNotice(ctx, card, reply.ID, time.Time{}); !found || err != nil {
				t.Errorf("the reply: %t, %v", found, err)
			}
			if n := w.logged("dropped a message's metadata"); n != c.logged {
				t.Errorf("logged %d times", n)
			}
		})
	}
}

func TestACardWithOnlyMetadataIsFound(t *testing.T) {
	w := running(t)
	label := map[string]any{"register": w.desk.id, "key": "rfc-0012", "rfc": "RFC-0012", "state": "open", "revision": "r1"}
	_, ts, err := slack.New(w.slack.BotToken(), slack.OptionAPIURL(w.slack.APIURL())).PostMessage(fakeslack.ChannelID,
		slack.MsgOptionBlocks(slack.NewDividerBlock()), slack.MsgOptionMetadata(slack.SlackMetadata{EventType: "rfcgate_card", EventPayload: label}))
	w.must(err)
	want := reconcile.FoundCard{ID: reconcile.MessageID(ts), Key: "rfc-0012", RFC: "RFC-0012", Revision: "r1"}
	if found, err := w.desk.channel.FindCards(t.Context(), time.Time{}); err != nil || len(found) != 1 || found[0] != want || w.logged("metadata") > 0 {
		t.Errorf("found %+v, %v", found, err)
	}
}

func TestALongAnswerArrivesWhenTheResponseURLFails(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]fakeslack.Fault{"with HTTP 200": {Error: "no_service"}, "by hanging": {Delay: time.Minute, Drop: true}} {
		t.Run(name, func(t *testing.T) {
			w := running(t)
			for n := 1; n <= 40; n++ {
				w.desk.put(cardOf(t, entry(n, fmt.Sprint("Keep the carts of one more shop in Redis, number ", n), proposal)))
			}
			w.fail("response_url", fault)
			w.command("member", "list")
			if m := w.answer("member"); m.Via != "ack" || len(m.Blocks) < 4096 {
				t.Errorf("want more than a socket's usual frame in the acknowledgement; got %d bytes by %s", len(m.Blocks), m.Via)
			}
		})
	}
}

func TestAReplyIsNotHeldUpWhereBotsMayNotReadThreads(t *testing.T) {
	w := running(t)
	w.slack.SetVariant(fakeslack.Variant{NoThreadsForBots: true})
	card := reconcile.MessageID(w.post(w.carts()))
	for range 2 {
		if found, err := w.desk.channel.FindNotice(t.Context(), card, "n", time.Time{}); found || err != nil {
			t.Errorf("%t, %v", found, err)
		}
	}
	if n := w.logged("read threads"); n != 1 {
		t.Errorf("logged %d times", n)
	}
}

func TestAChangeIsShownBeforeItIsRuledOnWhateverBecomesOfAnUpdateWithErrors(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		variant         fakeslack.Variant
		submits, logged int
	}{
		"both show":  {submits: 1},
		"the update": {fakeslack.Variant{UpdateHidesErrors: true}, 1, 0},
		"the errors": {fakeslack.Variant{ErrorsUndoUpdate: true}, 2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			overBothTransports(t, func(w *world) {
				w.slack.SetVariant(c.variant)
				w.click("approver", w.post(w.carts()), "withdraw")
				theirs := cardOf(w.T, entry(12, "Keep carts in Redis", "Something else."))
				w.desk.put(theirs)
				for range c.submits {
					w.submit("approver", values{"reason": "Not now."})
				}
				w.tookNothing()
				w.contains(w.form("approver"), "nothing is recorded", "green", "Not now.")
				w.complete("approver", nil)
				if got := w.only(); got.Ref != theirs.Ref || got.Args.Text != "Not now." || w.logged("undid the update") != c.logged {
					w.Errorf("got %+v, and logged %d times", got, w.logged("undid the update"))
				}
			})
		})
	}
}

func TestAFormKeepsEmojiHoweverSlackReturnsThem(t *testing.T) {
	t.Parallel()
	const title, text = "Carts ✅", "At 10:30:00 ⚠️ fails:❌ and 👍🏽, but :tada: is typed."
	for name, variant := range map[string]fakeslack.Variant{"as they are": {}, "as names": {EmojiAsNames: true}} {
		for typed, want := range map[string]string{"": text, text + " More.": text + " More.", "Now :tada: ❌": "Now :tada: ❌"} {
			t.Run(name+"/revise", func(t *testing.T) {
				w := running(t)
				w.slack.SetVariant(variant)
				w.click("author", w.post(cardOf(t, entry(12, title, text))), "revise")
				fields := values{"options": "(a) New."}
				if typed != "" {
					fields["proposal"] = typed
				}
				w.complete("author", fields)
				if got := w.only().Args.Wording; got != (register.Wording{Title: title, Proposal: want, Options: "(a) New."}) {
					t.Errorf("got %+v", got)
				}
			})
		}
		t.Run(name+"/untouched fields yield to another's edit", func(t *testing.T) {
			w := running(t)
			w.slack.SetVariant(variant)
			w.click("author", w.post(cardOf(t, entry(12, title, text))), "revise")
			w.desk.put(cardOf(t, entry(12, "Their title", "Their proposal.")))
			w.submit("author", values{"options": "(a) New."})
			w.complete("author", nil)
			if got := w.only().Args.Wording; got != (register.Wording{Title: "Their title", Proposal: "Their proposal.", Options: "(a) New."}) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestTheCardOfAFileIsFoundWhateverItsName(t *testing.T) {
	t.Parallel()
	for name, dropsMetadata := range map[string]bool{"20260105-upgrade-to-v1.2": true, "20260105" + strings.Repeat("-a-long-name", 20): false} {
		t.Run(name[:20], func(t *testing.T) {
			w := running(t)
			w.slack.SetVariant(fakeslack.Variant{PostDropsMetadata: dropsMetadata})
			card := gate.Card{Key: "file", Title: "Upgrade", State: gate.CardOpen, File: gate.ProposalFile{Path: "adr/" + name + ".md", ID: name}}
			want := reconcile.FoundCard{ID: reconcile.MessageID(w.post(card)), Key: "file", RFC: name, Revision: "r1"}
			found, err := w.desk.channel.FindCards(t.Context(), time.Time{})
			if err != nil || len(found) != 1 || found[0] != want || (w.logged("metadata") > 0) != dropsMetadata {
				t.Errorf("%s: found %+v, %v", name, found, err)
			}
		})
	}
}
