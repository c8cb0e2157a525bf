package ops

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

// demo runs rfcgate demo until the test ends. It returns the page's address, and what was printed before it.
func demo(t *testing.T, flags ...string) (url, said string) {
	cmd := rig.Program(t, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}, append([]string{"demo"}, flags...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	output, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = io.Copy(io.Discard, output); _ = cmd.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); said += lines.Text() + "\n" {
		if url, found := strings.CutPrefix(lines.Text(), "The demo is at "); found {
			return url, said
		}
	}
	t.Fatalf("the demo ended:\n%s", said)
	return "", ""
}

func TestTheDemoSaysWhereItLookedAndCanBeToldWhere(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	same(t, "making a folder", os.MkdirAll(filepath.Join(repo, "team", "design"), 0o755), nil)
	same(t, "writing", os.WriteFile(filepath.Join(repo, "team", "design", "RFC.md"), []byte(rig.OpenRFCs(1)[rig.RFCFile]), 0o644), nil)

	_, said := demo(t, "--repo", repo)
	for _, words := range []string{"docs/arch-decisions/RFC.md", "--dir team/design"} {
		same(t, words+" is in: "+said, strings.Contains(said, words), true)
	}

	url, said := demo(t, "--repo", repo, "--dir", "team/design")
	same(t, "remarks", said, "")
	rig.Eventually(t, "the card", func() bool {
		_, state := rig.Get(url + "/control/state")
		return strings.Contains(state, "Rule 1 applies")
	})
}

func TestTheDemoUsesAFolderThatItFindsAndSaysWhatIsThere(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	folder := filepath.Join(repo, "docs", "adr")
	same(t, "making a folder", os.MkdirAll(folder, 0o755), nil)
	for name, status := range map[string]string{"0001-git.md": "accepted", "0002-cache.md": "proposed", "0003-odd.md": "pondered"} {
		same(t, "writing", os.WriteFile(filepath.Join(folder, name), []byte("# Rule\n\n- Status: "+status+"\n\nIt is "+status+" here.\n"), 0o644), nil)
	}
	url, said := demo(t, "--repo", repo)
	for _, words := range []string{"3 in all, 1 undecided", "docs/adr/0003-odd.md", "rfcgate init --proposals docs/adr"} {
		same(t, words+" is in: "+said, strings.Contains(said, words), true)
	}
	rig.Eventually(t, "the card", func() bool {
		_, state := rig.Get(url + "/control/state")
		return strings.Contains(state, "It is proposed here.")
	})
}
