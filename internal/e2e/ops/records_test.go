package ops

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

func TestTheAuditTellsWhoRuledWhatWhenAndOnWhichText(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, database string) {
		r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Database: database})
		same(t, "acts at first", len(audit(r)), 0)
		began := time.Now().Truncate(time.Second)
		r.Act(rig.Approver, id(1), "approve", nil)
		r.Pull("Promote")
		r.Edit("", rig.RFCFile, "every service", "new services")
		r.Card(id(1), "open", "new services")
		r.Act(rig.Approver2, id(1), "approve_with_notes", rig.Values{"notes": "Start in spring."})
		r.PullWhere("with the notes", func(p fakegithub.Pull) bool { return p.State == "open" && strings.Contains(r.Diff(p.Number), "spring") })
		landed := r.Land("Promote")
		r.Card(id(1), "promoted")
		r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties them.", "")

		acts := audit(r, "--register", "shop")
		var got []string
		for _, a := range acts {
			got = append(got, fmt.Sprint(a.Register, " ", a.RFC, " ", a.Act, " ", a.By, " ", a.ByID, " ", a.Outcome, " ", a.Pull))
			if at, err := time.Parse(time.RFC3339, a.At); err != nil || at.Before(began) || at.After(time.Now()) {
				t.Errorf("an act was made at %q", a.At)
			}
			same(t, "an outcome has a time", a.OutcomeAt != "", a.Outcome != "")
		}
		if want := []string{
			"shop RFC-0001 approve approver " + fakeslack.ApproverID + " lapsed 0",
			fmt.Sprint("shop RFC-0001 approve approver2 ", fakeslack.Approver2ID, " landed ", landed.Number),
			"shop RFC-0002 raise author " + fakeslack.AuthorID + "  0",
		}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		r.Contains(acts[0].Text, "Rule 1 applies to every service.")
		r.Contains(acts[0].Reason, "changed")
		r.Contains(acts[1].Text, "Rule 1 applies to new services.")
		same(t, "the digests differ", acts[0].Digest != acts[1].Digest, true)
		same(t, "the notes", acts[1].Note, "Start in spring.")
		same(t, "what was raised", acts[2].Proposed, "Keep carts in Redis\n\nA deploy empties them.")

		output, status := r.Run("audit", "--config", r.Config, "--register", "shoe")
		same(t, "exit status", status, 1)
		r.Contains(output, "choose from shop")
	})
}

func TestNoCellOfTheAuditIsAFormula(t *testing.T) {
	t.Parallel()
	cases := []struct{ typed, cell string }{
		{`=SUM(1,2)`, `'=SUM(1,2)`},
		{`+1 from me, "mostly"`, `'+1 from me, "mostly"`},
		{`- too slow`, `'- too slow`},
		{`@SUM(1)`, `'@SUM(1)`},
		{`＝SUM(1)`, `'＝SUM(1)`},
		{"No;=SUM(1)\t=2\n=3", "No;'=SUM(1)\t'=2\n'=3"},
		{"Two things:\n- (a) cost\n- SUM(1)", "Two things:\n- (a) cost\n'- SUM(1)"},
		{`R&D says 1+1=2 — 在庫`, `R&D says 1+1=2 — 在庫`},
	}
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(len(cases))})
	for i, c := range cases {
		r.Act(rig.Member, id(i+1), "object", rig.Values{"reason": c.typed})
	}
	output, _ := r.Run("audit", "--config", r.Config, "--format", "csv")
	rows, err := csv.NewReader(strings.NewReader(output)).ReadAll()
	r.Must(err)
	if len(rows) != len(cases)+1 {
		t.Fatalf("got %d rows:\n%s", len(rows), output)
	}
	note, exact := slices.Index(rows[0], "note"), audit(r)
	for i, c := range cases {
		same(t, "the cell", rows[i+1][note], c.cell)
		same(t, "the JSON", exact[i].Note, c.typed)
	}
}

func TestABackupOfARunningBotCanTakeItsPlace(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(2), Stopped: true})
	r.Spawn()
	card := r.Offering(id(1), "approve")
	r.Settle()
	r.Must(r.SetFault(sandbox.GitHub, http.StatusServiceUnavailable)) // so the act is in the database alone
	r.Click(rig.Approver, card, "approve")
	backup := filepath.Join(t.TempDir(), "backup.db")
	output, status := r.Run("backup", "--config", r.Config, backup)
	same(t, "exit status: "+output, status, 0)
	same(t, "acts in the copy", len(audit(r, "--database", backup)), 1)
	info, err := os.Stat(backup)
	r.Must(err)
	same(t, "its mode", info.Mode().Perm(), 0o600)
	output, status = r.Run("backup", "--config", r.Config, backup)
	same(t, "exit status of a second copy", status, 1)
	r.Contains(output, "exists already")

	copied, err := os.ReadFile(backup)
	r.Must(err)
	restore := func() {
		r.Kill()
		for _, suffix := range []string{"", "-wal", "-shm"} {
			r.Must(os.Remove(sqliteFile(r) + suffix))
		}
		r.Must(os.WriteFile(sqliteFile(r), copied, 0o600))
		r.Must(r.SetFault(sandbox.GitHub, 0))
		r.Spawn()
	}
	restore()
	r.Reply(card, "restored from a backup")
	r.Act(rig.Approver, id(1), "approve", nil)
	r.Land("Promote")
	r.Card(id(1), "promoted")

	// The copy is now behind git.
	restore()
	r.Settle()
	r.Card(id(1), "promoted")
	same(t, "acts without an outcome", audit(r)[0].Outcome == "", false)
	same(t, "ADRs", strings.Count(r.File(rig.ADRFile), "\n## ADR-0"), 1)
	same(t, "pull requests", len(r.Repo.Pulls()), 1)
	same(t, "cards", len(r.Cards()), 2)
}
