package register_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/register"
)

func afterEdits(t *testing.T, files register.Files, edits ...register.Edit) register.Files {
	t.Helper()
	for _, edit := range edits {
		var err error
		if files, err = register.Apply(files, edit); err != nil {
			t.Fatalf("%+v: %v", edit, err)
		}
	}
	return files
}

var approversStamp = register.Stamp{By: "Approver", At: time.Date(2026, 12, 2, 9, 0, 0, 0, time.UTC)}

func raising(n register.RFCNumber, title string) register.Raise {
	return register.Raise{Number: n, At: approversStamp.At, Wording: register.Wording{Title: title, Proposal: "We should " + title + "."}}
}

func promoting(n register.RFCNumber, adr register.ADRNumber) register.Promote {
	return register.Promote{Number: n, ADR: adr, Stamp: approversStamp, Draft: register.Draft{Decision: "We do as " + n.String() + " says."}}
}

// eachLedgerKind starts with one ADR in each kind of ledger.
func eachLedgerKind(t *testing.T, run func(t *testing.T, files register.Files)) {
	for kind, in := range map[string]map[string]string{
		"file":      {"ADR.md": "# Decisions\n\n## ADR-0001 — First\n**Status:** Accepted · **Date:** 2026-01-01\n<!-- id: adr-0001 | status: accepted -->\n\n**Decision.** Yes.\n"},
		"adr-tools": {"doc/adr/0001-first.md": "# 1. First\n\nDate: 2026-01-01\n\n## Status\n\nAccepted\n\n## Context\n\nWhy.\n\n## Decision\n\nYes.\n"},
		"madr":      {"docs/decisions/0001-first.md": "---\nstatus: accepted\n---\n# First\n\n## Context and Problem Statement\n\nWhy.\n\n## Decision Outcome\n\nYes.\n"},
	} {
		t.Run(kind, func(t *testing.T) { run(t, filesUnder(t, in, "")) })
	}
}

func TestOurOwnEditsRaiseNoFinding(t *testing.T) {
	amending, superseding := promoting(2, 3), promoting(3, 4)
	amending.Amends, superseding.Supersedes = []register.ADRNumber{2}, []register.ADRNumber{1}
	eachLedgerKind(t, func(t *testing.T, files register.Files) {
		for _, edit := range []register.Edit{
			raising(1, "use Redis"), raising(2, "expire carts"), raising(3, "drop the first"), raising(4, "wait"), raising(5, "fold"),
			register.Settle{Number: 1, Stamp: approversStamp, Notes: "One cluster."},
			register.Hold{Number: 1, Stamp: approversStamp, Reason: "the load test"},
			promoting(1, 2), amending, superseding,
			register.Amend{Number: 1, Stamp: approversStamp, Note: "Guests too."},
			register.Amend{Number: 1, Stamp: approversStamp, Note: "And robots."},
			register.Park{Number: 4, Stamp: approversStamp, Reason: "later"},
			register.Withdraw{Number: 5, Stamp: approversStamp, InFavourOf: 4},
			register.Withdraw{Number: 4, Stamp: approversStamp, Reason: "too dear"},
			register.Renumber{From: 1, To: 9}, register.RenumberADR{From: 2, To: 9},
		} {
			before := registerFrom(t, files)
			files = afterEdits(t, files, edit)
			after := registerFrom(t, files)
			if found := append(after.Lint(), after.LintSince(before)...); len(found) > 0 {
				t.Fatalf("after %+v: %v", edit, found)
			}
		}
	})
}

func TestMergingEditsIsMakingThemInTurn(t *testing.T) {
	edits := []register.Edit{
		raising(5, "add one"), raising(6, "add another"), promoting(1, 2), promoting(2, 3),
		register.Withdraw{Number: 3, Stamp: approversStamp, Reason: "too dear"},
		register.Revise{Number: 4, Wording: register.Wording{Title: "Revised", Proposal: "New words."}},
	}
	eachLedgerKind(t, func(t *testing.T, files register.Files) {
		files = afterEdits(t, files, raising(1, "one"), raising(2, "two"), raising(3, "three"), raising(4, "four"))
		for i, ours := range edits {
			for j, theirs := range edits {
				if i == j {
					continue
				}
				got, conflicts, err := register.Merge(files, afterEdits(t, files, ours), afterEdits(t, files, theirs))
				if differ := got.Changed(afterEdits(t, files, ours, theirs)); err != nil || conflicts != nil || differ != nil {
					t.Fatalf("edits %d and %d: %v %v; %v differ", i, j, err, conflicts, differ)
				}
			}
		}
	})
}

func TestRenumberFixesAMergeThatClashed(t *testing.T) {
	eachLedgerKind(t, func(t *testing.T, files register.Files) {
		files = afterEdits(t, files, raising(1, "one"))
		merged, conflicts, err := register.Merge(files, afterEdits(t, files, raising(2, "ours"), promoting(2, 2)), afterEdits(t, files, raising(2, "theirs"), promoting(1, 2)))
		if err != nil || len(conflicts) != 2 {
			t.Fatalf("got %v, %v", conflicts, err)
		}
		fixed := afterEdits(t, merged, register.Renumber{From: 2, To: 3}, register.RenumberADR{From: 2, To: 3})
		r := registerFrom(t, fixed)
		if found := r.Lint(); len(found) > 0 || len(r.RFCs) != 3 || bytes.Contains(fixed.Content["RFC.md"], []byte("<<<")) {
			t.Errorf("got %v", found)
		}
		for _, rfc := range r.RFCs {
			for _, n := range rfc.ADRs {
				if adr, _ := r.ADR(n); adr.Title != rfc.Title {
					t.Errorf("%s (%s) points at %s (%s)", rfc.Number, rfc.Title, n, adr.Title)
				}
			}
		}
	})
}
