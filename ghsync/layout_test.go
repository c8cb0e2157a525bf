package ghsync

import (
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

func layoutOf(folder string) string { return "registers:\n  - proposals: " + folder + "\n" }

func proposalsWorld(t *testing.T, s setup) *world {
	s.empty = true
	w := newWorld(t, s)
	w.push("", files{register.LayoutFile: layoutOf("text"), "text/0001-one.md": "# One\n", "rfcs/0001-other.md": "# Other\n"})
	return w
}

func changedBy(p gate.Pull) string { return strings.Join(p.Change.After.Changed(p.Change.Before), " ") }

func TestSettingsWinOverTheLayoutFileOnlyWhereWrittenOut(t *testing.T) {
	for want, set := range map[string]func(*config.Register){
		"text":  nil,
		"rfcs":  func(r *config.Register) { r.Proposals = "rfcs" },
		rfcPath: func(r *config.Register) { r.DirIsDefault = false },
	} {
		equal(t, "register", proposalsWorld(t, setup{register: set}).read(gate.Watch{}).Files.Register, want)
	}
}

func TestAPullRequestIsReadByTheBasesLayout(t *testing.T) {
	w := proposalsWorld(t, setup{})
	moving := w.open("move", files{register.LayoutFile: layoutOf("rfcs"), "text/0002-two.md": "# Two\n"})
	w.open("early", files{"rfcs/0002-two.md": "# Two\n"})
	before := w.read(gate.Watch{})
	equal(t, "folder", before.Pulls[0].Change.After.Register, "text")
	equal(t, "changed", changedBy(before.Pulls[0]), register.LayoutFile+" text/0002-two.md")
	equal(t, "a change outside the folder", before.Pulls[1].Change, nil)

	must(w.remote.Merge(int(moving), ""))
	after := w.read(gate.Watch{Head: before.Head})
	equal(t, "changed, by the new layout", changedBy(after.Pulls[0]), "rfcs/0002-two.md")
}

func TestABrokenLayoutFileLetsNoProposalThrough(t *testing.T) {
	w := proposalsWorld(t, setup{})
	breaking := w.open("break", files{register.LayoutFile: "registers: 3\n"})
	equal(t, "breaking it is refused", strings.Contains(w.read(gate.Watch{}).Pulls[0].Change.Unreadable, register.LayoutFile), true)

	must(w.remote.Merge(int(breaking), ""))
	w.open("proposal", files{"text/0002-two.md": "# Two\n"})
	w.open("code", files{"main.go": "package main\n"})
	w.open("repair", files{register.LayoutFile: layoutOf("text")})
	got := w.read(gate.Watch{})
	equal(t, "the base names the file", strings.Contains(got.Unreadable.Cause, register.LayoutFile), true)
	equal(t, "a proposal is refused", got.Pulls[0].Change.Unreadable != "", true)
	equal(t, "code", got.Pulls[1].Change, nil)
	equal(t, "repaired", got.Pulls[2].Change.Repairs, true)
	equal(t, "the repair changes", changedBy(got.Pulls[2]), register.LayoutFile)
}
