package register_test

import (
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func raisedWith(t *testing.T, w register.Wording) (register.Files, register.RFC) {
	t.Helper()
	files := applied(t, onlyRegister(""), register.Raise{Number: 1, At: approver.At, Wording: w})
	return files, registerFrom(t, files).RFCs[0]
}

func TestWordingIsWhatWasTyped(t *testing.T) {
	for _, text := range []string{
		"Return List<String>, not `List<T>`.", "Intro\n\n## Options\n\nNone.", "A\n\n---\n\nB", "A\n\n**Resolution.** Mine.", "A\n\n**Status:** paid",
		`Keep 2 \* 3, \# and <b>.`, "A\n\n**Pros:** fast", "```\n\\<b>\n```\n\n<div>",
	} {
		typed := register.Wording{Title: "List<String>", Proposal: text, Options: text}
		files, rfc := raisedWith(t, typed)
		if got := rfc.Wording(); got != typed {
			t.Errorf("typed %q, read %q", typed, got)
		}
		if changed := applied(t, files, register.Revise{Number: 1, Wording: rfc.Wording()}).Changed(files); changed != nil {
			t.Errorf("revising %q to itself changed %v", text, changed)
		}
	}
}

func TestAFenceTypedAsInSlackKeepsItsCode(t *testing.T) {
	for _, c := range [][2]string{
		{"'''x = 1\ny = 2'''", "'''\nx = 1\ny = 2\n'''"},
		{"'''make\nmake test'''", "'''\nmake\nmake test\n'''"},
		{"'''SELECT *\nFROM carts\n'''", "'''\nSELECT *\nFROM carts\n'''"},
		{"'''\na\nb''' Then ship.", "'''\na\nb\n'''\nThen ship."},
		{"Run '''a\nb''' and then '''c\nd'''", "Run \n'''\na\nb\n'''\nand then \n'''\nc\nd\n'''"},
		{"'''a\nb'''\n\nThen:\n'''\nc\n'''", "'''\na\nb\n'''\n\nThen:\n'''\nc\n'''"},
		{"'''a\nb'''\n\nThen:\n'''c\nd\n'''", "'''\na\nb\n'''\n\nThen:\n'''c\nd\n'''"},
		{"- Run:\n  '''a b\n  c'''", "- Run:\n  '''\n  a b\n  c\n  '''"},
		{"- Run '''a\nb'''", "- Run \n'''\na\nb\n'''"},
		{"'''x = 1\ny", "'''\nx = 1\ny\n'''"},
		{"'''go\nx := 1\n'''"},
		{"'''js title=\"a.js\"\nx\n'''"},
		{"Run '''make''' first.\nThen '''ship'''."},
		{"''''\n'''a b\nc'''\n''''"},
		{"~~~\n'''a b\nc'''\n~~~"},
		{"'''go\ns := \"'''\"\n'''"},
		{"A fence opens with '''."},
	} {
		typed, want := strings.ReplaceAll(c[0], "'", "`"), strings.ReplaceAll(c[1], "'", "`")
		if want == "" {
			want = typed
		}
		if _, rfc := raisedWith(t, register.Wording{Title: "T", Proposal: typed}); rfc.Wording().Proposal != want {
			t.Errorf("typed %q, got %q, want %q", typed, rfc.Wording().Proposal, want)
		}
	}
}

func TestADecidedRFCNoLongerSaysThatItIsHeld(t *testing.T) {
	files, rfc := raisedWith(t, register.Wording{Title: "T", Proposal: "Move carts."})
	files = applied(t, files, register.Hold{Number: 1, Stamp: approver, Reason: "the lease is held by ops"})
	draft, _ := rfc.Draft(register.Choice{})
	for _, edit := range []register.Edit{register.Promote{Number: 1, ADR: 1, Stamp: approver, Draft: draft}, register.Withdraw{Number: 1, Stamp: approver, Reason: "No."}} {
		got := registerFrom(t, applied(t, files, edit)).RFCs[0]
		if !strings.HasSuffix(got.Hold(), "** Promotion was held: the lease is held by ops") || got.Digest() != rfc.Digest() {
			t.Errorf("%T left %q", edit, got.Hold())
		}
	}
}
