package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkFinding sets search and for beside list, on 500 RFCs and their 500 ADRs.
// Each is on one of twenty subjects, and all have the word "deploy".
func BenchmarkFinding(b *testing.B) {
	subjects := strings.Fields("carts billing search mail stock tax login refunds reviews prices orders coupons images audit exports shipping returns invoices sessions reports")
	var rfcs, adrs strings.Builder
	for n := 500; n > 0; n-- {
		subject := subjects[n%len(subjects)]
		text := strings.Repeat(fmt.Sprintf("We move %s out of process memory, so that a **deploy** no longer empties `%[1]s/store.go`.\n", subject), 9)
		fmt.Fprintf(&rfcs, "## RFC-%04d — Keep %s\n**Status:** Promoted → ADR-%04[1]d · **Raised:** 2026-11-30\n\n**Proposal.** %[3]s\n**Resolution.** Promoted.\n\n", n, subject, text)
		fmt.Fprintf(&adrs, "## ADR-%04d — Keep %s\n**Status:** Accepted · **Date:** 2026-11-30\n\n**Decision.** %s\n**Applies to.** `%[2]s/**`, `db/%[2]s-*.sql`\n\n", n, subject, text)
	}
	dir := b.TempDir()
	for name, text := range map[string]string{"RFC.md": rfcs.String(), "ADR.md": adrs.String()} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	for _, args := range [][]string{{"list"}, {"search", "what did we decide about refunds?"}, {"search", "deploy"}, {"for", "billing/tax.go"}} {
		b.Run(strings.Join(args, " "), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if succeed(b, dir, args...) == "" {
					b.Fatal("nothing was found")
				}
			}
		})
	}
}
