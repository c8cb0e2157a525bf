package load

import (
	"fmt"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/register"
)

// BenchmarkFolderStart counts the whole bot's calls to GitHub, 304s included, from
// its start on a folder of 2,000 files until it rests. No poll falls within that.
func BenchmarkFolderStart(b *testing.B) {
	b.Run("ledger", func(b *testing.B) { countFolderStart(b, rig.OpenRFCs(1)) })
	b.Run("proposals", func(b *testing.B) {
		countFolderStart(b, map[string]string{
			register.LayoutFile: "registers: [{proposals: docs/adr}]\n", "docs/adr/xxxx-new.md": "# New\n\n## Status\n\nProposed\n\n## Decision\n\nDo it.\n",
		})
	})
}

func countFolderStart(b *testing.B, files map[string]string) {
	for n := 1; n <= 2000; n++ {
		files[fmt.Sprintf("docs/adr/%04d-rule.md", n)] = fmt.Sprintf("# %[1]d. Rule %[1]d\n\n## Status\n\nAccepted\n\n## Decision\n\nRule %[1]d applies.\n", n)
	}
	r := rig.New(b, rig.Options{Files: files, Stopped: true, Sandbox: sandbox.Options{Poll: time.Hour}})
	for _, unit := range []string{"calls/start", "calls/restart"} {
		r.Spawn()
		await(b, "the first read", func() bool { return len(r.Cards()) == 1 && len(r.GitHub.Calls()) > 0 })
		restFor(r, 3*time.Second)
		r.Stop()
		b.ReportMetric(float64(len(r.GitHub.TakeCalls())), unit)
	}
	b.ReportMetric(0, "ns/op")
}
