package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/testenv"
)

// BenchmarkSiteBesideLog4brains times both as whole processes, on the same 46 ADRs.
// log4brains runs once, as it takes about a minute.
func BenchmarkSiteBesideLog4brains(b *testing.B) {
	peer, err := exec.LookPath("log4brains")
	if err != nil {
		b.Skip("log4brains is not on PATH; npm install --global log4brains@1.1.0")
	}
	dir, program := b.TempDir(), filepath.Join(b.TempDir(), "rfcgate")
	files := map[string]string{
		".log4brains.yml": "project:\n  name: shop\n  tz: UTC\n  adrFolder: ./docs/adr\n",
		// Its build would ask Google for fonts.
		"offline.cjs": `require("dns").lookup = (...args) => process.nextTick(args.pop(), new Error("offline"));`,
	}
	for n := 1; n <= 46; n++ {
		files[fmt.Sprintf("docs/adr/%04d-carts.md", n)] = fmt.Sprintf("# Decision %d\n\n- Status: accepted\n- Date: 2026-01-05\n", n) +
			strings.Repeat("\n## Section\n\n"+strings.Repeat("Carts move out of `memory`, so that a *deploy* no longer empties them all.\n", 15), 4)
	}
	if err := os.MkdirAll(filepath.Join(dir, "docs", "adr"), 0o777); err != nil {
		b.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	run := func(name string, args ...string) time.Duration {
		cmd, start := exec.CommandContext(b.Context(), name, args...), time.Now()
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "NEXT_TELEMETRY_DISABLED=1", "NODE_OPTIONS=--require "+filepath.Join(dir, "offline.cjs"))
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", name, err, output)
		}
		return time.Since(start)
	}
	run("go", "build", "-C", testenv.Root(), "-o", program, "./cmd/rfcgate")
	run("git", "init", "-q")
	run("git", "add", ".")
	run("git", "-c", "user.name=Author", "-c", "user.email=author@example.com", "commit", "-qm", "Decide")
	theirs, ours := b.TempDir(), ""
	peerTime := run(peer, "build", "--out", theirs)
	for b.Loop() {
		ours = b.TempDir()
		run(program, "site", "--out", ours)
	}
	b.ReportMetric(peerTime.Seconds(), "peer-s")
	b.ReportMetric(float64(peerTime)/float64(b.Elapsed())*float64(b.N), "times-faster")
	b.ReportMetric(scriptKB(theirs), "peer-js-KB")
	b.ReportMetric(scriptKB(ours), "js-KB")
}

// scriptKB leaves out the search index, which log4brains keeps as JSON.
func scriptKB(dir string) (size float64) {
	_ = filepath.WalkDir(dir, func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(name); err == nil && filepath.Ext(name) == ".js" && info.Name() != "search-index.js" {
			size += float64(info.Size()) / 1000
		}
		return nil
	})
	return size
}
