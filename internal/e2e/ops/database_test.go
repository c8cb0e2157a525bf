package ops

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func awaitReadiness(r *rig.Rig, want string) {
	r.Eventually("/readyz to answer "+want, func() bool {
		status, text := rig.Get("http://" + r.Listen + "/readyz")
		return fmt.Sprint(status, " ", text) == want+"\n"
	})
}

func TestABotWhoseFileIsDeletedRefusesActsUntilItIsRestarted(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Stopped: true, Sandbox: sandbox.Options{Webhooks: true}})
	r.Spawn()
	card := r.Offering(id(1), "approve")
	r.Must(os.Remove(sqliteFile(r)))
	r.Click(rig.Approver, card, "approve")
	r.Told(rig.Approver, "nothing was recorded")
	awaitReadiness(r, "503 the database file was deleted, moved or replaced")
	r.Contains(r.Log(), "restart the bot")

	r.Stop()
	r.Spawn()
	r.Settle()
	r.Act(rig.Approver, id(1), "approve", nil)
	r.Pull("Promote")
	same(t, "cards", len(r.Cards()), 1)
}

func TestDoctorAndTheLogNameASecondBot(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	r.Card(id(1), "open")
	doctor := func(flags ...string) string {
		output, _ := r.Run(append([]string{"doctor", "--config", r.Config}, flags...)...)
		return output
	}
	r.Lacks(doctor(), "Another bot")
	second := filepath.Join(t.TempDir(), "second.db")
	r.Contains(doctor("--database", second), "warn  Another bot: A bot with another database", "stop one of the two")

	r.Start("--database", second)
	r.Eventually("the log to name it", func() bool { return strings.Contains(r.Log(), "another bot, with a different database") })
	r.Contains(doctor("--database", second), "Another bot")
}

func TestServeAndDoctorRefuseAPoolerInTransactionMode(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Stopped: true, Database: storetest.PgBouncer(t, storetest.Postgres(t), "transaction")})
	for _, command := range []string{"serve", "doctor"} {
		output, status := r.Run(command, "--config", r.Config)
		same(t, command+"'s exit status", status, 1)
		r.Contains(output, "pooler in transaction or statement mode", "to PostgreSQL directly", "pool_mode = session")
	}
}

func TestRestoredMakesTheBotAskAgain(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Database: database})
		r.Act(rig.Approver, id(1), "approve", nil)
		pull := r.Pull("Promote")
		r.Status(pull.Number, "success")
		r.Stop()
		output, status := r.Run("restored", "--config", r.Config)
		same(t, "exit status: "+output, status, 0)
		r.Start()
		r.Closed(pull.Number)
		r.Reply(r.Offering(id(1), "approve"), "restored from a backup")
	})
}
