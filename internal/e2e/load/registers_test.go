package load

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store"
)

// open is how many of a register's RFCs still want a ruling.
const open = 5

// BenchmarkActCost reports what one approval costs the bot, from the click until
// its card says "promoted". No poll falls within it; a webhook tells of the merge.
func BenchmarkActCost(b *testing.B) {
	for _, c := range []struct{ registers, pastActs int }{{20, 0}, {200, 0}, {20, 20_000}} {
		b.Run(fmt.Sprintf("registers=%d/past=%d", c.registers, c.pastActs), func(b *testing.B) {
			r := newFleet(b, c.registers, sandbox.Options{Poll: time.Hour, Webhooks: true})
			r.Spawn()
			awaitCards(b, r, c.registers)
			if c.pastActs > 0 {
				r.Stop()
				addHistory(b, r, c.pastActs)
				r.Spawn()
			}
			rest(r)
			before, calls := rig.Metrics(r.Listen), len(r.Calls())
			for _, card := range shopCards(r) {
				promote(b, r, card)
				rest(r)
			}
			after := rig.Metrics(r.Listen)
			each := func(series string) float64 { return (after[series] - before[series]) / open }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(r.Calls())-calls)/open, "calls/act")
			b.ReportMetric(float64(len(r.WritesSince(calls)))/open, "writes/act")
			b.ReportMetric(each("go_memstats_alloc_bytes_total")/1e6, "alloc-MB/act")
			b.ReportMetric(each("process_cpu_seconds_total")*1e3, "cpu-ms/act")
		})
	}
}

// BenchmarkRegisters starts a bot on a new database, with the default poll and
// budget, against a GitHub that enforces github.com's limits. A minute after the
// last card it starts to promote an RFC each half minute. It takes minutes, mostly waiting.
func BenchmarkRegisters(b *testing.B) {
	for _, registers := range []int{20, 200} {
		b.Run(fmt.Sprint(registers), func(b *testing.B) {
			r := newFleet(b, registers, sandbox.Options{Poll: time.Minute, Webhooks: true})
			imposeLimits(r)
			start := time.Now()
			r.Spawn()
			peak := watchMemory(r)
			awaitCards(b, r, registers)
			b.ReportMetric(time.Since(start).Seconds(), "first-start-s")

			time.Sleep(time.Minute) // until the start's calls no longer count against the limit
			start, calls := time.Now(), len(r.GitHub.Calls())
			var waits []float64
			for _, card := range shopCards(r) {
				pause := time.After(30 * time.Second)
				waits = append(waits, promote(b, r, card).Seconds())
				<-pause
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(peak()/1e6, "peak-MB")
			b.ReportMetric(percentile(waits, 100), "slowest-pull-s")
			b.ReportMetric(float64(len(r.GitHub.Calls())-calls)/time.Since(start).Minutes(), "calls/min")
			b.ReportMetric(float64(len(slices.DeleteFunc(r.GitHub.Calls(), func(c fakegithub.Call) bool {
				return c.Status != http.StatusForbidden && c.Status != http.StatusTooManyRequests
			}))), "limited")
		})
	}
}

// BenchmarkActDuringStart restarts a bot of 200 registers under github.com's limits,
// and times approvals from the click until the pull request exists. Each is on a
// register that has yet to be read: one at once, and three when the start has taken
// all the calls that it may. The same is timed beforehand on the idle bot.
func BenchmarkActDuringStart(b *testing.B) {
	const registers = 200
	opened := make(chan time.Time, 1)
	r := newFleet(b, registers, sandbox.Options{Poll: time.Hour, GitHub: fakegithub.Options{After: func(call fakegithub.Call) {
		if call.Write() && strings.HasSuffix(call.Path, "/pulls") {
			opened <- time.Now()
		}
	}}})
	approve := func(card rig.Card) float64 {
		start := time.Now()
		r.Click(rig.Approver, card, "approve")
		await(b, "the pull request", func() bool { return len(opened) > 0 })
		return milliseconds((<-opened).Sub(start))
	}
	r.Spawn()
	awaitCards(b, r, registers)
	rest(r)
	b.ReportMetric(approve(shopCards(r)[0]), "idle-ms")
	rest(r)
	r.Stop()

	// Each register's text names it.
	cards, team := r.Cards(), regexp.MustCompile(`team-\d+`)
	unread := func() rig.Card {
		calls := r.GitHub.Calls()
		i := slices.IndexFunc(cards, func(card rig.Card) bool {
			name := team.FindString(card.Words())
			return name != "" && !slices.ContainsFunc(calls, func(c fakegithub.Call) bool { return c.Path == "/repos/example/"+name })
		})
		if i < 0 {
			b.Fatal("the start is over")
		}
		return cards[i]
	}
	imposeLimits(r)
	r.GitHub.TakeCalls()
	r.Spawn()
	b.ReportMetric(approve(unread()), "at-once-ms")
	rest(r)
	b.ReportMetric(max(approve(unread()), approve(unread()), approve(unread())), "at-the-limit-ms")
	b.ReportMetric(0, "ns/op")
}

// imposeLimits gives GitHub the limits of github.com, and the next bot its default budget.
func imposeLimits(r *rig.Rig) {
	r.GitHub.SetLimits(fakegithub.DotCom())
	settings, err := os.ReadFile(r.Config)
	r.Must(err)
	lifted := strings.NewReplacer("  writes_per_minute: 0\n", "", "  writes_per_hour: 0\n", "")
	r.Must(os.WriteFile(r.Config, []byte(lifted.Replace(string(settings))), 0o644))
}

func newFleet(b *testing.B, registers int, opts sandbox.Options) *rig.Rig {
	r := rig.New(b, rig.Options{Files: registerFiles("shop", open), Stopped: true, Sandbox: opts})
	addRegisters(b, r, registers-1, func(name string) map[string]string { return registerFiles(name, open) })
	return r
}

func awaitCards(b *testing.B, r *rig.Rig, registers int) {
	await(b, "every card", func() bool { return strings.Count(r.Log(), "card posted") >= registers*open })
}

// shopCards returns the cards of the sandbox's own register.
func shopCards(r *rig.Rig) []rig.Card {
	return slices.DeleteFunc(r.Cards(), func(card rig.Card) bool { return card.Channel != fakeslack.ChannelID })
}

// promote takes an RFC through its merge, and returns how long its pull request took to appear.
func promote(b *testing.B, r *rig.Rig, card rig.Card) time.Duration {
	start, pulls := time.Now(), len(r.Repo.Pulls())
	r.Click(rig.Approver, card, "approve")
	await(b, "the pull request", func() bool { return len(r.Repo.Pulls()) > pulls })
	took := time.Since(start)
	await(b, "the check", func() bool { return r.Repo.Pulls()[pulls].Statuses[rig.Check] == "success" })
	r.Merge(r.Repo.Pulls()[pulls].Number)
	await(b, "the promotion", func() bool {
		return slices.ContainsFunc(shopCards(r), func(now rig.Card) bool { return now.TS == card.TS && now.State == "promoted" })
	})
	return took
}

// watchMemory samples the bot's resident memory until the result is asked for.
func watchMemory(r *rig.Rig) (peak func() float64) {
	stop, most := make(chan struct{}), make(chan float64)
	go func() {
		for seen := 0.0; ; {
			seen = max(seen, rig.Metrics(r.Listen)["process_resident_memory_bytes"])
			select {
			case <-stop:
				most <- seen
				return
			case <-time.After(250 * time.Millisecond):
			}
		}
	}()
	return func() float64 {
		close(stop)
		return <-most
	}
}

// addHistory gives the sandbox's own register acts that are over, spread across its RFCs.
func addHistory(b *testing.B, r *rig.Rig, acts int) {
	ctx := b.Context()
	db, err := store.Open(ctx, filepath.Join(filepath.Dir(r.Config), "rfcgate.db"))
	r.Must(err)
	defer db.Close()
	leader, err := db.Lead(ctx, func(reconcile.RegisterID) {})
	r.Must(err)
	registers, err := db.Registers(ctx)
	r.Must(err)
	id := registers[slices.IndexFunc(registers, func(e store.Enrolled) bool { return e.Name == "shop" })].ID
	records, err := db.Records(ctx, id)
	r.Must(err)
	var all sync.WaitGroup
	for _, record := range records {
		all.Go(func() {
			var outcomes []gate.Event
			for i := range int64(acts / len(records)) {
				act := gate.Event{Key: record.Key, Kind: gate.Approve, At: time.Now(), Args: gate.Args{Shown: record.Text}}
				seq, err := db.Append(ctx, id, record.Version+i, fmt.Sprint(record.Key, "/", i), act)
				if err != nil {
					b.Error(err)
				}
				outcomes = append(outcomes, gate.Event{Key: record.Key, Kind: gate.Cancelled, At: time.Now(), Target: seq})
			}
			if err := leader.Commit(ctx, id, reconcile.Findings{Outcomes: outcomes}); err != nil {
				b.Error(err)
			}
		})
	}
	all.Wait()
}
