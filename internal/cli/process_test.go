package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rfcgate/rfcgate/internal/testenv"
)

func TestBesideADRTools(t *testing.T) {
	testenv.Program(t, "adr")
	testscript.Run(t, scriptsIn("testdata/adr-tools"))
}

// Every command pays for what each package does at start. A regular expression
// belongs in pattern.Lazy, and a template or a table in sync.OnceValue.
func TestNoPackageOfOursDoesMuchAtStart(t *testing.T) {
	const most = 64 << 10
	cmd := exec.CommandContext(t.Context(), "rfcgate", "--version")
	cmd.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := cmd.CombinedOutput()
	packages := regexp.MustCompile(`init github.com/rfcgate/rfcgate/(\S+) .* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1)
	if err != nil || len(packages) == 0 {
		t.Fatalf("%v\n%s", err, trace)
	}
	for _, p := range packages {
		if allocated, _ := strconv.Atoi(p[2]); allocated > most {
			t.Errorf("%s allocates %d bytes at start, over %d; build that at first use", p[1], allocated, most)
		}
	}
}

// succeed runs a command in a folder, and returns its output.
func succeed(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if status := Main(t.Context(), append(args, "-C", dir), nil, &stdout, &stderr, func(string) string { return "" }); status != exitOK {
		t.Fatalf("%v: status %d\n%s%s", args, status, &stdout, &stderr)
	}
	return stdout.String()
}

func TestRealRegistersTakeARaiseAndAPromotion(t *testing.T) {
	for name, want := range map[string][2]string{
		"empty": {"RFC-0001", "ADR-0001"}, "madr": {"RFC-0001", "ADR-0019"},
		"mercury-go": {"RFC-0007", "ADR-0010"}, "mercury-composable": {"RFC-0011", "ADR-0032"},
	} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, os.DirFS(filepath.Join(testenv.Corpus(t), name))); err != nil {
			t.Fatal(err)
		}
		findings := strings.Count(succeed(t, dir, "lint", "--json"), `"rule"`)
		id := strings.TrimSpace(succeed(t, dir, "raise", "--title", "Keep carts in Redis", "--proposal", "A deploy empties them."))
		var promoted outcome
		if err := json.Unmarshal([]byte(succeed(t, dir, "promote", id, "--by", "Approver", "--json")), &promoted); err != nil {
			t.Fatal(err)
		}
		if got := [2]string{id, promoted.ADR}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
		if after := succeed(t, dir, "lint", "--json"); strings.Count(after, `"rule"`) != findings {
			t.Errorf("%s had %d findings, and now has\n%s", name, findings, after)
		}
	}
}

// BenchmarkListFolder lists a ledger of 1,000 files.
func BenchmarkListFolder(b *testing.B) {
	dir := b.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "doc", "adr"), 0o777); err != nil {
		b.Fatal(err)
	}
	prose := strings.Repeat("Carts move out of process memory, so that a deploy no longer empties them all.\n", 4)
	for n := 1; n <= 1000; n++ {
		text := fmt.Sprintf("# %d. Decision %[1]d\n\nDate: 2026-11-30\n\n## Status\n\nAccepted\n\n## Context\n\n%s\n## Decision\n\n%[2]s\n## Consequences\n\n%[2]s", n, prose)
		if err := os.WriteFile(filepath.Join(dir, "doc", "adr", fmt.Sprintf("%04d-decision.md", n)), []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		succeed(b, dir, "list", "--adrs")
	}
}

// BenchmarkCommands is for profiles. testdata/versus-adr-tools.sh times whole processes.
func BenchmarkCommands(b *testing.B) {
	var text bytes.Buffer
	for n := 1000; n > 0; n-- {
		fmt.Fprintf(&text, "## RFC-%04d — Proposal %[1]d\n**Status:** Open · **Raised:** 2026-11-30\n<!-- id: rfc-%04[1]d | status: open -->\n\n**Proposal.** %s\n**Resolution.** —\n\n",
			n, strings.Repeat("Carts move out of process memory, so that a deploy no longer empties them all.\n", 11))
	}
	for _, args := range [][]string{{"list"}, {"raise", "--title", "Another", "--proposal", "Why"}} {
		b.Run(args[0], func(b *testing.B) {
			dir := b.TempDir()
			for b.Loop() {
				b.StopTimer()
				if err := os.WriteFile(filepath.Join(dir, "RFC.md"), text.Bytes(), 0o666); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
				succeed(b, dir, args...)
			}
		})
	}
}
