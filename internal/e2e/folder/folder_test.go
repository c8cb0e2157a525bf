// Package folder runs the whole bot on repositories with one file for each proposal.
package folder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestMain(m *testing.M) { rig.Main(m) }

const decisions = "docs/decisions"

func layoutOf(folder string) string { return "registers:\n  - proposals: " + folder + "\n" }

func today() string { return time.Now().UTC().Format(time.DateOnly) }

// adr is a file of a folder that keeps a status.
func adr(title, status string) string {
	return fmt.Sprintf("# %s\n\n- Status: %s\n- Date: 2026-01-05\n\n## Context\n\nOrders are lost on restart.\n\n## Decision\n\nRetry three times.\n", title, status)
}

// rfc is a file of a folder that keeps none.
const rfc = "- Start Date: 2026-01-05\n\n# Summary\n\nOrders are lost on restart.\n\n# Detailed design\n\nRetry three times.\n"

// team is a rig, and its repository's folder of proposals.
type team struct {
	*rig.Rig
	t      *testing.T
	folder string
}

// withStatus has one accepted ADR, and a layout file.
func withStatus(t *testing.T, settings string) team {
	t.Parallel()
	return team{rig.New(t, rig.Options{Register: settings, Files: map[string]string{
		register.LayoutFile: layoutOf(decisions), decisions + "/0001-use-git.md": adr("Use git", "accepted"),
	}}), t, decisions}
}

// withoutStatus has one RFC, and names its folder in the settings.
func withoutStatus(t *testing.T, settings string) team {
	t.Parallel()
	return team{rig.New(t, rig.Options{Register: "proposals: text\n" + settings, Files: map[string]string{"text/0001-hooks.md": rfc}}), t, "text"}
}

// propose opens a pull request that adds a file, from a branch named as the file's stem.
func (r team) propose(stem, text string) int {
	r.t.Helper()
	r.Push(stem, map[string]string{r.folder + "/" + stem + ".md": text})
	return r.OpenPull(stem)
}

// stems lists the folder's files on the base.
func (r team) stems() []string {
	files, err := r.Repo.Files("")
	r.Must(err)
	var stems []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name, inside := strings.CutPrefix(name, r.folder+"/"); inside {
			stems = append(stems, strings.TrimSuffix(name, ".md"))
		}
	}
	return stems
}

// holds waits until a ref has a file that says these words, and returns its text.
func (r team) holds(ref, stem string, words ...string) (text string) {
	r.t.Helper()
	r.Eventually(fmt.Sprintf("%s on %q to say %q", stem, ref, words), func() bool {
		text = r.FileAt(ref, r.folder+"/"+stem+".md")
		return text != "" && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(text, w) })
	})
	return text
}

// finish merges a pull request once its check passes.
func (r team) finish(pull int) {
	r.t.Helper()
	r.Status(pull, "success")
	r.Merge(pull)
}

// ends checks the base's files, and that nothing is left to do or to report.
func (r team) ends(stems ...string) {
	r.t.Helper()
	r.Settle()
	if got := r.stems(); len(stems) > 0 && !slices.Equal(got, stems) {
		r.t.Errorf("the folder holds %q, want %q", got, stems)
	}
	if slices.ContainsFunc(r.Repo.Pulls(), func(p fakegithub.Pull) bool { return p.State == "open" }) {
		r.t.Error("a pull request is still open")
	}
	for _, card := range r.Cards() {
		if card.Offers("confirm") || card.State == "waiting" {
			r.t.Errorf("the card of %s still waits", card.RFC)
		}
	}
	r.Lacks(r.Dump(), "ADR-0000", "RFC-0000", "by hand:")
}
