package review

import (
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
}

func newComparison(before, after *register.Register) comparison {
	c := comparison{before: before, after: after, renumbered: map[string]string{},
		rfcs: register.PairRFCs(before.RFCs, after.RFCs), adrs: register.PairADRs(before.ADRs, after.ADRs)}
	for _, pair := range c.rfcs {
		if pair.Before >= 0 && pair.After >= 0 && before.RFCs[pair.Before].Number != after.RFCs[pair.After].Number {
			c.renumbered[before.RFCs[pair.Before].Number.String()] = after.RFCs[pair.After].Number.String()
		}
	}
	for _, pair := range c.adrs {
		if pair.Before >= 0 && pair.After >= 0 && before.ADRs[pair.Before].Number != after.ADRs[pair.After].Number {
			c.renumbered[before.ADRs[pair.Before].Number.String()] = after.ADRs[pair.After].Number.String()
		}
	}
	return c
}

// samePointers reports whether two lists name the same ADRs, through renumbering.
func (c comparison) samePointers(before, after []register.ADRNumber) bool {
	return slices.EqualFunc(before, after, func(was, is register.ADRNumber) bool {
		if len(c.renumbered) == 0 || c.renumbered[was.String()] == "" {
			return was == is
		}
		return c.renumbered[was.String()] == is.String()
	})
}

// withOldNumbers returns a later text in which each mention that follows its entry to
// a new number reads as it did in the earlier text.
func (c comparison) withOldNumbers(earlier, later string) string {
	if len(c.renumbered) == 0 {
		return later
	}
	mentions := entryID.FindAllString(earlier, -1)
	return entryID.ReplaceAllStringFunc(later, func(is string) string {
		if len(mentions) == 0 {
			return is
		}
		was := mentions[0]
		if mentions = mentions[1:]; strings.EqualFold(c.renumbered[strings.ToUpper(was)], is) {
			return was
		}
		return is
	})
}

// deletions tells the entries that only the earlier version has.
func (c comparison) deletions() []string {
	var faults []string
	if len(c.before.RFCs) > 0 && len(c.after.RFCs) == 0 {
		faults = append(faults, "The register is deleted, renamed or emptied. Put it back: entries stay for good.")
	} else {
		for _, pair := range c.rfcs {
			if pair.After < 0 {
				faults = append(faults, c.before.RFCs[pair.Before].Number.String()+" is deleted or hidden. Entries stay for good: withdraw it instead.")
			}
		}
	}
	if len(c.before.ADRs) > 0 && len(c.after.ADRs) == 0 {
		return append(faults, "The ledger is deleted, renamed or emptied. Put it back: decisions stay for good.")
	}
	for _, pair := range c.adrs {
		if pair.After < 0 {
			faults = append(faults, c.before.ADRs[pair.Before].Number.String()+" is deleted or hidden. Decisions stay for good: supersede it instead.")
		}
	}
	return faults
}

// newErrors tells the lint errors that the earlier version does not have. They
// are counted by rule, so that moving or renumbering an entry makes none new.
func (c comparison) newErrors() []string {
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
	var faults []string
	for _, f := range found {
		if known[kind{f.Rule, f.Entry}]--; known[kind{f.Rule, f.Entry}] < 0 {
			faults = append(faults, message.Sentence(strings.TrimSpace(fmt.Sprintf("%s:%d: %s %s", f.Path, f.Line, message.Sentence(f.Message), message.Capital(f.Fix)))))
		}
	}
	return faults
}
