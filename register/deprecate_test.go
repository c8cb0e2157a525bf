package register_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/register"
)

var byApprover = register.Stamp{By: "Approver", At: time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)}

func TestDeprecateWritesTheStatusWhereTheADRKeepsIt(t *testing.T) {
	for before, want := range map[string]string{
		"## ADR-0001 — T\n**Status:** Accepted (amended by ADR-0002) · **Date:** 2026-01-05\n<!-- id: adr-0001 | status: accepted -->\n\nX.": "**Status:** Deprecated (amended by ADR-0002) · **Date:** 2026-01-05\n<!-- id: adr-0001 | status: deprecated -->",
		"## ADR-0001 — T\n**Status:** Partly superseded by ADR-0002\n\nX.":                                                                   "Deprecated, was Partly superseded by ADR-0002",
		"# 1. T\n\n## Status\n\nAccepted\n\nAmends [2. U](0002-u.md)\n\n## Decision\n\nX.":                                                   "## Status\n\nDeprecated\n\nAmends",
		"# 1. T\n\n## Decision\n\nX.\n\n## Status\n\nAccepted":                                                                               "## Status\n\nDeprecated\n",
		"---\nstatus: \"accepted\"\n---\n# T\n\nX.":                                                                                          "status: \"deprecated\"",
		"# T\n\nX.":                           "status: deprecated",
		"# T\n\n**Status:** Akzeptiert\n\nX.": "**Status:** Veraltet",
		"| Status | Date |\n|---|---|\n| Accepted | 2026-01-05 |\n\n## Context\n\nX.": "| Deprecated |",
	} {
		files := register.Files{Register: "RFC.md", Ledger: "doc/adr", Content: map[string][]byte{"doc/adr/0001-t.md": []byte(before + "\n")}}
		if strings.HasPrefix(before, "## ADR") {
			files.Ledger, files.Content = "ADR.md", map[string][]byte{"ADR.md": []byte(before + "\n")}
		}
		edit := register.Deprecate{ADR: 1, Stamp: byApprover, Reason: "Gone.\n\n## ADR-0009 — Not an entry"}
		files, r := edited(t, files, edit)
		if len(r.ADRs) != 1 || !r.ADRs[0].Force().Deprecated || !strings.Contains(r.ADRs[0].Text, want) || !strings.Contains(r.ADRs[0].Text, "Gone.") {
			t.Errorf("got %q, want %q", r.ADRs[0].Text, want)
		}
		if _, err := register.Apply(files, edit); err == nil {
			t.Errorf("%q was deprecated twice", before)
		}
	}
}

func TestCorpusDecisionsCanBeAmendedAndDeprecated(t *testing.T) {
	for _, name := range []string{"mercury-composable", "mercury-go", "madr", "hyades", "log4brains", "arsnova"} {
		files := realFiles(t, name)
		before := registerFrom(t, files)
		for i, adr := range before.ADRs {
			if force := adr.Force(); !force.Accepted || force.Superseded {
				continue
			}
			amended, r := edited(t, files, register.AmendADR{ADR: adr.Number, Path: adr.Path, Stamp: byApprover, Note: "More."})
			if !r.ADRs[i].Force().Amended {
				t.Errorf("%s: %s does not read as amended", name, adr.ID())
			}
			_, r = edited(t, amended, register.Deprecate{ADR: adr.Number, Path: adr.Path, Stamp: byApprover, Reason: "Gone."})
			if found := r.LintSince(before); !r.ADRs[i].Force().Deprecated || slices.ContainsFunc(found, func(f register.Finding) bool { return f.Severity == register.Error }) {
				t.Errorf("%s: %s is %s, with %v", name, adr.ID(), r.ADRs[i].Status, found)
			}
		}
	}
}
