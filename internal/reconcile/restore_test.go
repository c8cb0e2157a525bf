package reconcile_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func TestARestoreDoesNotBringBackAnUndoneConfirmation(t *testing.T) {
	withBot(t, func(t *testing.T, b *bot) {
		b.repo.openWithdrawal()
		time.Sleep(2 * time.Minute)
		confirm := func() {
			cards, err := b.Cards(t.Context())
			b.must(err)
			req := b.request(approver, gate.Confirm)
			req.Ref = cards[0].Confirms[0].Ref
			b.must(b.Accept(t.Context(), req))
			settle()
			same(t, "once confirmed", b.repo.summary(), list("open success"))
		}
		confirm()
		backup := storetest.SQLite(t)
		b.must(store.Backup(t.Context(), b.database, backup))
		b.act(approver, gate.Undo)
		settle()
		same(t, "once undone", b.repo.summary(), list("open failure"))

		b.stop()
		b.database = backup
		b.start()
		same(t, "once restored", b.repo.summary(), list("open failure"))
		replies := b.channel.replies()
		last := replies[len(replies)-1].notice.Lines[0].String()
		same(t, last, strings.Contains(last, "restored from a backup"), true)
		confirm()
	})
}

// openWithdrawal opens a person's pull request that withdraws the RFC.
func (r *repository) openWithdrawal() {
	const branch = "withdraw"
	text := bytes.ReplaceAll(r.base.Content["RFC.md"], []byte("Open"), []byte("Withdrawn"))
	text = bytes.ReplaceAll(text, []byte("open"), []byte("withdrawn"))
	after := r.base
	after.Content = map[string][]byte{"RFC.md": bytes.ReplaceAll(text, []byte("Pending."), []byte("Withdrawn: not needed."))}
	r.mu.Lock()
	r.changes[branch] = &gate.Change{MergeBase: baseHead, Before: r.base, After: after}
	r.mu.Unlock()
	r.openUnrelated(branch)
}
