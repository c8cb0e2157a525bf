package reconcile_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

func panics(context.Context, func() error) error { panic("a slip") }

func TestAPanicFailsItsOwnRegisterClosedAndNoOther(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		other := newShop()
		b := newBot(t, newShop(), other)
		b.start()
		b.act(approver, gate.Approve)
		settle()

		b.repo.always("Commit", panics)
		b.must(b.Accept(t.Context(), raise(author, "Title")))
		b.must(other.Accept(t.Context(), other.request(approver, gate.Approve)))
		settle()
		b.repo.openUnrelated("typo")
		time.Sleep(10 * time.Minute)
		same(t, "its pull requests", b.repo.summary(), list("open failure", "open success"))
		same(t, "statuses of the first, which must not flicker", len(b.repo.statuses["commit0"]), 2)
		same(t, "the other register's", other.repo.summary(), list("open success"))
		same(t, "the log names the panic", b.log.count("panic: a slip") > 0, true)

		b.repo.always("Commit", nil)
		settle()
		same(t, "once it is fixed", b.repo.summary(), list("open success", "open success", "open success"))
	})
}

func TestAPanicInTheChatLoopStopsOnlyThatPass(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.channel.always("UpdateCard", panics)
		b.act(approver, gate.Approve)
		settle()
		same(t, "pull requests", b.repo.summary(), list("open success"))
		b.channel.always("UpdateCard", nil)
		settle()
		same(t, "the card", b.channel.cards()[0].card.State, gate.CardWaiting)
	})
}

func TestWhatANewerReleaseStoredIsLeftAloneAndTheCheckFails(t *testing.T) {
	for name, c := range map[string]struct{ table, change string }{
		"a field of a record":   {"records", `json_set(body, '$.veto', 1)`},
		"a field of a branch":   {"records", `json_set(body, '$.branch.veto', 1)`},
		"a kind of act":         {"events", `json_set(body, '$.kind', 'veto')`},
		"a field of an act":     {"events", `json_set(body, '$.args.veto', 1)`},
		"a field of the memory": {"documents", `json_set(body, '$.veto', 1) WHERE name = 'memory'`},
	} {
		t.Run(name, func(t *testing.T) {
			withBot(t, func(t *testing.T, b *bot) {
				b.act(approver, gate.Approve)
				settle()
				undo := b.request(approver, gate.Undo)
				b.sql(`CREATE TABLE was AS SELECT rowid AS id, body FROM ` + c.table + `; UPDATE ` + c.table + ` SET body = ` + c.change)
				time.Sleep(2 * time.Minute)
				same(t, "pull requests", b.repo.summary(), list("open failure"))
				same(t, "the log names the cause", b.log.count("a newer release") > 0, true)
				if c.table != "documents" { // which a click does not need
					same(t, "a click is refused", errors.Is(b.Accept(t.Context(), undo), reconcile.ErrUnreadable), true)
				}
				same(t, "events", len(b.events()), 1)

				b.sql(`UPDATE ` + c.table + ` SET body = (SELECT body FROM was WHERE id = ` + c.table + `.rowid)`)
				settle()
				same(t, "once it can be read", b.repo.summary(), list("open success"))
			})
		})
	}
}
