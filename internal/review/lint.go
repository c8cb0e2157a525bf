package review

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

const ruleNeedsRuling = "needs-ruling"

// Findings is [Compare] for lint, which cannot see rulings. All that needs one is
// a warning, unless it is a deletion or a rewritten decision, which are errors.
func Findings(before, after *register.Register) []register.Finding {
	found := after.LintSince(before)
	warn := func(g Group, path string, line int, entry string) {
		if entry == "" || !slices.ContainsFunc(found, func(f register.Finding) bool { return f.Entry == entry }) {
			found = append(found, register.Finding{Path: path, Line: line, Rule: ruleNeedsRuling, Severity: register.Warning, Entry: entry,
				Message: "this " + g.Summary() + ", which needs a ruling", Fix: "open a pull request, and ask an approver to confirm it"})
		}
	}
	c := newComparison(before, after)
	for _, g := range c.groups() {
		switch {
		case len(g.Files) > 0:
			deleted := c.deletedRecords(g.Files)
			for _, f := range g.Files {
				if slices.Contains(deleted, f.Path) {
					found = append(found, register.Finding{Path: f.Path, Line: 1, Rule: "deleted-entry", Severity: register.Error,
						Message: "this ADR was deleted", Fix: "restore it; to end a decision, supersede or deprecate it"})
				} else {
					warn(Group{Files: []FileChange{f}}, f.Path, 1, "")
				}
			}
		case len(g.RFCs) > 0 && g.RFCs[0].NeedsRuling:
			warn(g, fileOf(after, g.RFCs[0].After), g.RFCs[0].After.Line, g.RFCs[0].After.ID())
		default:
			warn(g, g.ADRs[0].After.Path, g.ADRs[0].After.Line, g.ADRs[0].After.ID())
		}
	}
	return found
}

// RepairFindings is [Repair] for lint. path is the file that could not be read.
func RepairFindings(broken, head register.Files, path string) []register.Finding {
	var found []register.Finding
	nothing, _ := register.Parse(register.Files{})
	for _, fault := range Repair(broken, head, nothing).Faults {
		what, fix, _ := strings.Cut(strings.TrimSuffix(fault, "."), ". ")
		found = append(found, register.Finding{Path: path, Line: 1, Rule: "unsafe-repair", Severity: register.Error, Message: what, Fix: fix})
	}
	return found
}
