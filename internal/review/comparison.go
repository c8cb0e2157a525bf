package review

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// comparison pairs the entries of two versions of the files.
type comparison struct {
	before, after *register.Register
	rfcs, adrs    []register.Pair
	// renumbered gives the later id of each entry whose number changed.
	renumbered map[string]string
	// kept holds the numbers that an ADR still has, as one of two that shared it may.
	kept map[register.ADRNumber]bool
	// errors are the lint errors that only the later version has.
	errors []register.Finding
}

func newComparison(before, after *register.Register) comparison {
	c := comparison{before: before, after: after, renumbered: map[string]string{}, kept: map[register.ADRNumber]bool{},
		rfcs: register.PairRFCs(before.RFCs, after.RFCs), adrs: register.PairADRs(before.ADRs, after.ADRs)}
	if ownRecords(before) && ownRecords(after) {
		c.adrs = nil // they are among the RFCs
	}
	for _, pair := range c.rfcs {
		if pair.Before >= 0 && pair.After >= 0 && before.RFCs[pair.Before].Number != after.RFCs[pair.After].Number {
			c.renumbered[before.RFCs[pair.Before].Number.String()] = after.RFCs[pair.After].Number.String()
		}
	}
	for _, pair := range c.adrs {
		if pair.Before < 0 || pair.After < 0 {
			continue
		}
		if was, is := before.ADRs[pair.Before].Number, after.ADRs[pair.After].Number; was == is {
			c.kept[was] = true
		} else {
			c.renumbered[was.String()] = is.String()
		}
	}
	c.errors = c.newErrors()
	return c
}

// ownRecords reports whether accepted proposals are the ledger.
func ownRecords(contents *register.Register) bool {
	files := contents.Files()
	return files.Folder && files.Ledger == files.Register
}

// faults tells what no ruling can allow.
func (c comparison) faults(groups []Group) []string {
	faults := c.deletions()
	if len(faults) > 0 && !bytes.Equal(c.before.Files().Content[register.LayoutFile], c.after.Files().Content[register.LayoutFile]) {
		faults = slices.Insert(faults, 0, "The base's layout judges this. To move the files, copy them here, and delete the old ones once it has merged.")
	}
	for _, g := range groups {
		for _, name := range c.deletedRecords(g.Files) {
			faults = append(faults, name+" is deleted. Decisions stay for good: put it back.")
		}
	}
	for _, f := range c.errors {
		faults = append(faults, message.Sentence(strings.TrimSpace(fmt.Sprintf("%s:%d: %s %s", f.Path, f.Line, message.Sentence(f.Message), message.Capital(f.Fix)))))
	}
	return faults
}

func (c comparison) hasNewError(entry register.RFC) bool {
	return slices.ContainsFunc(c.errors, func(f register.Finding) bool { return f.Entry == entry.ID() })
}

// deletions tells the entries that only the earlier version has.
func (c comparison) deletions() []string {
	var faults []string
	if len(c.before.RFCs) > 0 && len(c.after.RFCs) == 0 {
		faults = append(faults, "The register is deleted, renamed or emptied. Put it back: entries stay for good.")
	} else {
		for _, pair := range c.rfcs {
			if pair.After < 0 {
				faults = append(faults, c.before.RFCs[pair.Before].ID()+" is deleted or hidden. Entries stay for good: withdraw it instead.")
			}
		}
	}
	if len(c.adrs) > 0 && len(c.after.ADRs) == 0 {
		was, is := c.before.Files().Ledger, c.after.Files()
		if was != is.Ledger && (is.Content[is.Ledger] != nil || is.Content[".adr-dir"] != nil) {
			return append(faults, "It makes "+is.Ledger+" the ledger, without the decisions of "+was+". Move them there, or take that change out.")
		}
		return append(faults, "The ledger is deleted, renamed or emptied. Put it back: decisions stay for good.")
	}
	for _, pair := range c.adrs {
		if pair.After < 0 {
			faults = append(faults, c.before.ADRs[pair.Before].ID()+" is deleted or hidden. Decisions stay for good: supersede it instead.")
		}
	}
	return faults
}

// newErrors finds the lint errors that the earlier version does not have. They
// are counted by rule, so that moving or renumbering an entry makes none new.
func (c comparison) newErrors() []register.Finding {
	found := slices.DeleteFunc(c.after.Lint(), func(f register.Finding) bool { return f.Severity != register.Error })
	if len(found) == 0 {
		return nil
	}
	type kind struct{ rule, entry string }
	known := map[kind]int{}
	for _, f := range c.before.Lint() {
		if f.Severity == register.Error {
			known[kind{f.Rule, f.Entry}]++
			if is, moved := c.renumbered[f.Entry]; moved {
				known[kind{f.Rule, is}]++
			}
		}
	}
	return slices.DeleteFunc(found, func(f register.Finding) bool {
		known[kind{f.Rule, f.Entry}]--
		return known[kind{f.Rule, f.Entry}] >= 0
	})
}
