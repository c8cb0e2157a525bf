package handlers_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

func TestACardsLife(t *testing.T) {
	w := running(t)
	ctx, channel, card := t.Context(), w.desk.channel, w.carts()
	card.Notify = fakeslack.GroupID
	id := reconcile.MessageID(w.post(card))
	card.State = gate.CardWaiting
	w.must(channel.UpdateCard(ctx, id, card, "r2"))
	posted := w.slack.State().Messages[0]
	if label := posted.Metadata.EventPayload; label.Str("rfc") != "RFC-0012" || label.Str("state") != "waiting" || !slices.Equal(posted.Pings, []string{fakeslack.GroupID}) {
		t.Errorf("label %v, pings %v", label, posted.Pings)
	}
	link, err := channel.Permalink(ctx, id)
	w.must(err)
	w.contains(link, "/archives/"+fakeslack.ChannelID+"/p")

	w.must(channel.DeleteCard(ctx, id))
	w.must(channel.DeleteCard(ctx, id))
	_, linkErr := channel.Permalink(ctx, id)
	for i, err := range []error{linkErr, channel.UpdateCard(ctx, id, card, "r3"), channel.PostNotice(ctx, id, notice("n"))} {
		if !errors.Is(err, reconcile.ErrGone) {
			t.Errorf("call %d on a deleted card: %v", i, err)
		}
	}
	if left := w.slack.State().Messages; len(left) > 0 {
		t.Errorf("left in the channel: %+v", left)
	}
}

func notice(id string) gate.Notice {
	return gate.Notice{ID: id, Lines: []message.Line{{{Text: "Revised, "}, {Text: "approver", User: fakeslack.ApproverID}}}}
}

func TestFindCardsReadsEveryPageThroughALimit(t *testing.T) {
	t.Parallel()
	w := newWorld(t, config.Socket, shop, `{repo: example/till, channel: C0DESIGN001, approvers: U0APPROVER1}`).start()
	ctx, channel := t.Context(), w.desk.channel
	first := w.post(w.carts())
	imitation, _ := json.Marshal(w.slack.State().Messages[0].Metadata)
	for range 450 {
		_, err := w.slack.Say(fakeslack.Say{User: "bot", Text: "x", Metadata: imitation})
		w.must(err)
	}
	_, err := w.desks[1].channel.PostCard(ctx, w.carts(), "theirs")
	w.must(err)
	w.must(channel.PostNotice(ctx, "", notice("n")))
	w.fail("chat.postMessage", fakeslack.Fault{Drop: true, Acts: true})
	if _, err := channel.PostCard(ctx, gate.Card{Key: "lone", Title: "An ADR", State: gate.CardOpen}, "r9"); err == nil {
		t.Fatal("a lost answer passed for success")
	}

	var pages atomic.Int32
	w.disturb(func(call fakeslack.Call) fakeslack.Fault {
		if call.Name == "conversations.history" && pages.Add(1) == 3 {
			return fakeslack.Fault{Status: 429, RetryAfter: time.Second}
		}
		return fakeslack.Fault{}
	})
	var found []reconcile.FoundCard
	w.eventually("finished", func() bool {
		found, err = channel.FindCards(ctx, time.Time{})
		return err == nil
	})
	want := reconcile.FoundCard{ID: reconcile.MessageID(first), Key: "rfc-0012", RFC: "RFC-0012", Revision: "r1"}
	if len(found) != 2 || found[0] != want || found[1].Key != "lone" || found[1].RFC != "" {
		t.Errorf("found %+v", found)
	}
	if pages.Load() != 4 {
		t.Errorf("%d calls for three pages and one limit", pages.Load())
	}
	for offset, want := range map[time.Duration]int{-time.Hour: 2, time.Hour: 0} {
		if found, err := channel.FindCards(ctx, time.Now().Add(offset)); err != nil || len(found) != want {
			t.Errorf("since %v from now: %v, %v", offset, found, err)
		}
	}
}

func TestNotices(t *testing.T) {
	w := running(t)
	ctx, channel, began := t.Context(), w.desk.channel, time.Now().Add(-time.Minute)
	card := reconcile.MessageID(w.post(w.carts()))
	reply, private := notice("reply"), notice("private")
	reply.Broadcast, reply.Quote, private.To = true, "<!channel> @here <@U0MEMBER001>", fakeslack.AuthorID
	w.must(channel.PostNotice(ctx, card, reply))
	w.must(channel.PostNotice(ctx, "", notice("top")))
	w.must(channel.PostNotice(ctx, card, private))
	w.told("author", "Revised", "Open the card")
	messages := w.slack.State().Messages
	if m := messages[1]; len(messages) != 3 || m.ThreadTS != string(card) || !m.Broadcast || !slices.Equal(m.Pings, []string{fakeslack.ApproverID}) {
		t.Errorf("the channel shows %+v", messages)
	}
	for _, c := range []struct {
		thread reconcile.MessageID
		id     string
		want   bool
	}{{card, "reply", true}, {"", "top", true}, {card, "top", false}, {"", "never", false}, {"1.000001", "reply", false}} {
		if found, err := channel.FindNotice(ctx, c.thread, c.id, began); found != c.want || err != nil {
			t.Errorf("%+v: %v, %v", c, found, err)
		}
	}
	private.To = "U0NOBODY001"
	if err := channel.PostNotice(ctx, card, private); !errors.Is(err, reconcile.ErrGone) {
		t.Errorf("telling nobody: %v", err)
	}
}

func TestFailuresSayWhetherToWait(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		fault  fakeslack.Fault
		fix    string
		narrow bool
		wait   time.Duration
	}{
		{fault: fakeslack.Fault{Status: 503}},
		{fault: fakeslack.Fault{Drop: true}},
		{fault: fakeslack.Fault{Error: "internal_error"}},
		{fault: fakeslack.Fault{Status: 429, RetryAfter: 30 * time.Second}, narrow: true, wait: 30 * time.Second},
		{fault: fakeslack.Fault{Error: "token_revoked"}, fix: "SLACK_BOT_TOKEN"},
		{fault: fakeslack.Fault{Error: "not_in_channel"}, fix: "/invite"},
		{fault: fakeslack.Fault{Error: "is_archived"}, fix: "Unarchive"},
		{fault: fakeslack.Fault{Error: "missing_scope"}, fix: "reinstall", narrow: true},
	} {
		w := newWorld(t, config.Socket, `{repo: example/shop, channel: C0DESIGN001, approvers: U0APPROVER1}`)
		w.fail("chat.", c.fault)
		_, err := w.app.Channel("00000001", w.config.Registers[0]).PostCard(t.Context(), w.carts(), "r1")
		var got *reconcile.Failure
		if !errors.As(err, &got) || got.Narrow != c.narrow || got.RetryAfter != c.wait ||
			(got.Fix == "") != (c.fix == "") || !strings.Contains(got.Fix, c.fix) || strings.Contains(got.Cause, "http://") {
			t.Errorf("%+v: got %#v", c.fault, got)
		}
		if calls := w.called("chat.postMessage"); calls != 1 {
			t.Errorf("%+v: posted %d times", c.fault, calls)
		}
	}
}

func TestApprovers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, config.Socket, `{repo: example/shop, channel: C0DESIGN001,
  approvers: ["@architects", U0APPROVER1, Member@example.com, U0GUEST0001, gone@example.com, "@nobody"]}`)
	w.must(w.slack.SetGroup("author", "approver", "approver2"))
	w.must(w.slack.Deactivate("approver2"))
	channel := w.app.Channel("00000001", w.config.Registers[0])
	w.fail("usergroups.", fakeslack.Fault{Status: 503})
	want := []gate.UserID{fakeslack.ApproverID, fakeslack.MemberID}
	if got, err := channel.Approvers(t.Context(), ""); err == nil || !slices.Equal(got, want) {
		t.Errorf("with the group unknown: %v, %v", got, err)
	}
	w.disturb(nil)
	want = []gate.UserID{fakeslack.ApproverID, fakeslack.AuthorID, fakeslack.MemberID}
	w.eventually("knew the group", func() bool {
		got, err := channel.Approvers(t.Context(), "")
		return err == nil && slices.Equal(got, want)
	})
	w.fail("", fakeslack.Fault{Status: 503})
	if got, err := channel.Approvers(t.Context(), ""); err != nil || !slices.Equal(got, want) {
		t.Errorf("from memory: %v, %v", got, err)
	}
}

func TestACardIsOutOfDateOnceAnotherRegisterJoinsItsChannel(t *testing.T) {
	w := running(t)
	ctx, channel := t.Context(), w.desk.channel
	card := reconcile.MessageID(w.post(w.carts()))
	want := func(revision string) {
		t.Helper()
		if found, err := channel.FindCards(ctx, time.Time{}); err != nil || len(found) != 1 || found[0].Revision != revision {
			t.Errorf("found %+v, %v; want the revision %q", found, err, revision)
		}
	}
	want("r1")
	w.app.Channel("00000002", config.Register{Repo: "example/till", Channel: w.desk.Settings().Channel})
	want("")
	w.must(channel.UpdateCard(ctx, card, w.carts(), "r1"))
	want("r1")
}
