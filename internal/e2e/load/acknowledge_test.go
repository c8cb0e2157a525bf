package load

import (
	"database/sql"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// BenchmarkAcknowledge sends 2,000 approvals, each of another RFC, 50 at a time,
// while GitHub answers nothing. Each burst then goes to a bare handler, so that
// both meet the same disk and the same load. That waits until the bot has updated
// its cards, which would slow the bare handler and flatter the ratio.
func BenchmarkAcknowledge(b *testing.B) {
	const registers, burst = 20, 50
	r := rig.New(b, rig.Options{Files: rig.OpenRFCs(1), Stopped: true, Sandbox: sandbox.Options{HTTP: true, Webhooks: true, Poll: time.Hour}})
	repos := append(addRegisters(b, r, registers-1, func(string) map[string]string { return rig.OpenRFCs(1) }), r.Repo)
	r.Spawn()
	await(b, "the first cards", func() bool { return len(r.Cards()) == registers })
	// Of the RFCs that are there before the bot, only a few would get a card.
	for _, repo := range repos {
		_, err := repo.Commit(fakegithub.Change{Files: registerFiles(repo.Name(), size), Message: "Raise many"})
		r.Must(err)
	}
	await(b, "every card", func() bool { return strings.Count(r.Log(), "card posted") >= registers*size })
	rest(r)
	clicks := r.Capture(func() {
		for _, card := range r.Cards() {
			r.Click(rig.Approver, card, "approve")
		}
	})
	r.GitHub.Intercept(func(fakegithub.Call) fakegithub.Fault { return fakegithub.Fault{Delay: time.Hour} })

	bot, bare := &target{url: "http://" + r.Listen + "/slack"}, &target{url: startBare(b, r)}
	for clicks := range slices.Chunk(clicks, burst) {
		for _, target := range []*target{bot, bare} {
			before := len(r.Calls())
			target.send(b, clicks)
			target.calls += len(r.Calls()) - before
			restFor(r, 150*time.Millisecond)
		}
	}
	if recorded := strings.Count(r.Log(), "act recorded"); recorded != len(clicks) {
		b.Fatalf("%d of %d clicks were recorded", recorded, len(clicks))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(bot.calls*burst)/float64(len(clicks)), "calls/burst")
	b.ReportMetric(percentile(bot.took, 50), "p50-ms")
	b.ReportMetric(percentile(bot.took, 99), "p99-ms")
	b.ReportMetric(percentile(bot.took, 100), "max-ms")
	b.ReportMetric(percentile(bare.took, 50), "bare-p50-ms")
	b.ReportMetric(percentile(bare.took, 99), "bare-p99-ms")
	b.ReportMetric(percentile(bot.took, 99)/percentile(bare.took, 99), "p99/bare")
}

type target struct {
	url  string
	took []float64
	// calls counts those that the bot's passes made while clicks waited for an answer.
	calls int
}

func (t *target) send(b *testing.B, clicks []rig.Request) {
	took := make([]float64, len(clicks))
	var all sync.WaitGroup
	for i, click := range clicks {
		all.Go(func() {
			start := time.Now()
			if status, text := click.Post(t.url); status != http.StatusOK {
				b.Errorf("%s answered %d %s", t.url, status, text)
			}
			took[i] = milliseconds(time.Since(start))
		})
	}
	all.Wait()
	t.took = append(t.took, took...)
}

// asBareHandler makes the test binary run serveBare on the address that it holds.
const asBareHandler = "RFCGATE_LOAD_BARE"

func startBare(b *testing.B, r *rig.Rig) (url string) {
	self, err := os.Executable()
	r.Must(err)
	address := rig.FreeAddress(b)
	cmd := exec.CommandContext(b.Context(), self, filepath.Join(b.TempDir(), "bare.db"))
	cmd.Env, cmd.Stdout = []string{asBareHandler + "=" + address}, os.Stdout
	r.Must(cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // it is killed
	url = "http://" + address
	r.Eventually("the bare handler", func() bool {
		status, _ := rig.Request{}.Post(url)
		return status == http.StatusOK
	})
	return url
}

// serveBare commits one short row for each request, in order of arrival, with
// the bot's driver and durability. It checks and parses nothing.
func serveBare(address, path string) error {
	db, err := sql.Open("sqlite", "file:"+path+"?_journal_mode=WAL&_synchronous=FULL")
	if err != nil {
		return err
	}
	if _, err := db.Exec(`CREATE TABLE clicks (size INTEGER)`); err != nil {
		return err
	}
	turn := make(chan struct{}, 1)
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body)
		turn <- struct{}{}
		defer func() { <-turn }()
		if _, err := db.Exec(`INSERT INTO clicks VALUES ($1)`, size); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
}
