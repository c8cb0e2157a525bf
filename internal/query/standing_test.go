package query

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func parse(t testing.TB, rfcs, adrs string) *register.Register {
	t.Helper()
	r, err := register.Parse(register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: map[string][]byte{"RFC.md": []byte(rfcs), "ADR.md": []byte(adrs)}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestStandingOfTheFirstADR(t *testing.T) {
	for _, c := range []struct {
		statuses []string // of ADR-0001 and on
		inForce  bool
		note     string
	}{
		{[]string{"Accepted"}, true, ""},
		{[]string{"Proposed"}, false, "proposed, not in force"},
		{[]string{"Deprecated"}, false, "deprecated"},
		{[]string{"Final"}, true, ""},
		{[]string{"Final comment period"}, false, "final comment period, not in force"},
		{[]string{"~~Accepted~~ Deprecated"}, false, "deprecated"},
		{[]string{"Superseded"}, false, "superseded"},
		{[]string{"Superseded by ADR-0009"}, false, "superseded by ADR-0009"},
		{[]string{"Superseded by ADR-0002", "Superseded by ADR-0003", "Accepted"}, false, "superseded by ADR-0003"},
		{[]string{"Superseded by ADR-0002", "Deprecated"}, false, "superseded by ADR-0002 (deprecated)"},
		{[]string{"Superseded by ADR-0002", "Superseded by ADR-0001"}, false, "superseded by ADR-0002"},
		{[]string{"Superseded by ADR-0002", "Partly superseded by ADR-0003", "Accepted"}, false, "superseded by ADR-0002"},
		{[]string{"Accepted", "Accepted · **Supersedes:** ADR-0001"}, false, "superseded by ADR-0002"},
		{[]string{"Accepted", "Proposed · **Supersedes:** ADR-0001 · **Amends:** ADR-0001"}, true, ""},
		{[]string{"Accepted", "Accepted · **Supersedes:** ADR-0001 (in part)"}, true, "partly superseded by ADR-0002"},
		{[]string{"Partially superseded by ADR-0002", "Accepted · **Supersedes:** ADR-0001"}, true, "partly superseded by ADR-0002"},
		{[]string{"Superseded in part by ADR-0002", "Accepted"}, true, "partly superseded by ADR-0002"},
		{[]string{"Accepted (partly superseded by ADR-0002)", "Accepted"}, true, "partly superseded by ADR-0002"},
		{[]string{"Superseded by ADR-0002 (partial indexes, as part of the move)", "Accepted"}, false, "superseded by ADR-0002"},
		{[]string{"Superseded by ADR-0003, was Partly superseded by ADR-0002", "Accepted", "Accepted"}, false, "superseded by ADR-0002, ADR-0003"},
		{[]string{"Superseded by ADR-0002 (in part)", "Accepted"}, true, "partly superseded by ADR-0002"},
		{[]string{"Accepted (amended by ADR-0002)", "Accepted · **Amends:** ADR-0001"}, true, "amended by ADR-0002"},
		{[]string{"Accepted\n\nAmended (2026-01-05, Approver): ten, not five."}, true, "amended"},
	} {
		var text strings.Builder
		for i, status := range c.statuses {
			fmt.Fprintf(&text, "## ADR-%04d — Title\n**Status:** %s\n\n**Decision.** Do it.\n\n", i+1, status)
		}
		r := parse(t, "## RFC-0001 — Title\n**Status:** Promoted → ADR-0001\n", text.String())
		l := NewLedger(r)
		if got := l.Of(r.ADRs[0]); got.InForce != c.inForce || got.Note != c.note {
			t.Errorf("%q: %+v", c.statuses, got)
		}
		if got := l.OfRFC(r.RFCs[0]); got.InForce != c.inForce || strings.TrimPrefix(got.Note, "ADR-0001 is ") != c.note {
			t.Errorf("%q: its RFC: %+v", c.statuses, got)
		}
	}
}
