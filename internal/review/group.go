package review

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Group is a set of changes that belong together and want one ruling: an RFC with
// its ADRs, several RFCs with the ADR that they share, an ADR with the one that
// it supersedes.
type Group struct {
	RFCs  []RFCChange
	ADRs  []ADRChange
	Marks []string // sorted

	// after is the files as the change leaves them.
	after *Version
}

// RFCChange is one RFC before and after a change.
type RFCChange struct {
	Base          int // its place among the base's RFCs; -1 if it is new
	Before, After register.RFC
	// NeedsRuling is unset on an RFC that is here only because its ADR changes.
	NeedsRuling bool
}

// ADRChange is one ADR before and after a change.
type ADRChange struct {
	Before, After register.ADR // before is zero if it is new
}

// Digest stands for the marks. It is what a confirmation is tied to.
func (n Group) Digest() register.Digest { return register.Digest(fingerprint.Of(n.Marks...)) }

func decided(entry register.RFC) bool {
	return entry.State == register.Promoted || entry.State == register.Withdrawn
}

// rfcNeedsRuling reports whether the step between two versions of an RFC needs a ruling.
func (c comparison) rfcNeedsRuling(part RFCChange) bool {
	was, is := part.Before, part.After
	switch {
	case part.Base < 0 || was.State == register.Unknown:
		return is.State != register.Open && is.State != register.Unknown
	case was.State != is.State || !c.samePointers(was.ADRs, is.ADRs):
		return true
	case was.Text == is.Text || is.State == register.Open:
		return false
	case decided(was) && was.Digest() != is.Digest() && was.Digest() != (register.RFC{Text: c.withOldNumbers(was.Text, is.Text)}).Digest():
		return true
	}
	// A note may follow the ruling; the ruling itself, and who made it, may not change.
	return !strings.HasPrefix(message.Squeeze(c.withOldNumbers(was.Ruling(), is.Ruling())), message.Squeeze(was.Ruling()))
}

func (c comparison) adrNeedsRuling(part ADRChange) bool {
	was, is := part.Before, part.After
	switch {
	case was.Text == "" || !slices.EqualFunc(links(was), links(is), c.samePointers):
		return true
	case was.Text == is.Text:
		return false
	case was.Date != is.Date || headWords(was) != headWords(is):
		return true
	case was.Digest() == is.Digest():
		return false
	}
	// Mending a mention of a renumbered entry rewords nothing.
	earlier := was.Title + "\n" + was.Body()
	return earlier != c.withOldNumbers(earlier, is.Title+"\n"+is.Body()) || was.Status != is.Status
}

func links(adr register.ADR) [][]register.ADRNumber {
	return [][]register.ADRNumber{adr.Supersedes, adr.SupersededBy, adr.Amends, adr.AmendedBy}
}

// groups lists what wants a ruling.
func (c comparison) groups() []Group {
	var needs []Group
	var changed []register.ADRNumber
	for _, pair := range c.adrs {
		if pair.After < 0 {
			continue
		}
		part := ADRChange{After: c.after.ADRs[pair.After]}
		if pair.Before >= 0 {
			part.Before = c.before.ADRs[pair.Before]
		}
		if c.adrNeedsRuling(part) {
			needs = addGroup(needs, Group{ADRs: []ADRChange{part}, Marks: []string{adrMark(c.after, part.After)}})
			changed = append(changed, part.After.Number)
		}
	}
	for _, pair := range c.rfcs {
		if pair.After < 0 {
			continue
		}
		part := RFCChange{Base: pair.Before, After: c.after.RFCs[pair.After]}
		if pair.Before >= 0 {
			part.Before = c.before.RFCs[pair.Before]
		}
		if part.NeedsRuling = c.rfcNeedsRuling(part); part.NeedsRuling {
			needs = addGroup(needs, Group{RFCs: []RFCChange{part}, Marks: []string{rfcMark(c.after, part.After)}})
		} else if overlap(part.After.ADRs, changed) {
			needs = addGroup(needs, Group{RFCs: []RFCChange{part}})
		}
	}
	after := NewVersion(c.after)
	for i := range needs {
		needs[i].after = after
	}
	return needs
}

// addGroup adds a need, joining it with those that it shares an ADR with.
func addGroup(needs []Group, n Group) []Group {
	var apart []Group
	for _, other := range needs {
		if !overlap(n.pointedAt(), other.adrNumbers()) && !overlap(other.pointedAt(), n.adrNumbers()) {
			apart = append(apart, other)
			continue
		}
		n = Group{RFCs: slices.Concat(other.RFCs, n.RFCs), ADRs: slices.Concat(other.ADRs, n.ADRs), Marks: slices.Concat(other.Marks, n.Marks)}
	}
	slices.Sort(n.Marks)
	slices.SortStableFunc(n.ADRs, func(a, b ADRChange) int { return int(a.After.Number - b.After.Number) })
	slices.SortStableFunc(n.RFCs, func(a, b RFCChange) int {
		if a.NeedsRuling != b.NeedsRuling && a.NeedsRuling {
			return -1
		} else if a.NeedsRuling != b.NeedsRuling {
			return 1
		}
		return int(a.After.Number - b.After.Number)
	})
	return append(apart, n)
}

// adrNumbers lists the need's ADRs, and names those that its entries point at.
func (n Group) adrNumbers() []register.ADRNumber {
	var numbers []register.ADRNumber
	for _, part := range n.ADRs {
		numbers = append(numbers, part.After.Number)
	}
	return numbers
}

func (n Group) pointedAt() []register.ADRNumber {
	var numbers []register.ADRNumber
	for _, part := range n.RFCs {
		numbers = append(numbers, part.After.ADRs...)
	}
	for _, part := range n.ADRs {
		numbers = append(numbers, slices.Concat(links(part.After)...)...)
	}
	return numbers
}

func overlap(a, b []register.ADRNumber) bool {
	return slices.ContainsFunc(a, func(n register.ADRNumber) bool { return slices.Contains(b, n) })
}

// Promotes reports whether the group makes or changes a decision.
func (n Group) Promotes() bool {
	return len(n.ADRs) > 0 || slices.ContainsFunc(n.RFCs, func(part RFCChange) bool {
		return part.NeedsRuling && part.After.State == register.Promoted
	})
}

// Rewords reports whether the group changes a proposal too.
func (n Group) Rewords() bool {
	return slices.ContainsFunc(n.RFCs, func(part RFCChange) bool { return part.NeedsRuling && part.reworded() })
}

func (part RFCChange) reworded() bool {
	return part.Base >= 0 && part.Before.Digest() != part.After.Digest()
}

// AsItStands is the group for an RFC whose state reached the base without a
// ruling: the RFC and its ADRs, all taken as new.
func AsItStands(contents *register.Register, entry register.RFC) Group {
	n := Group{RFCs: []RFCChange{{Base: -1, After: entry, NeedsRuling: true}}, Marks: []string{rfcMark(contents, entry)}, after: NewVersion(contents)}
	for _, number := range entry.ADRs {
		if adr, found := contents.ADR(number); found {
			n.ADRs = append(n.ADRs, ADRChange{After: adr})
		}
	}
	return n
}
