package review

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/register"
)

// Group is a set of changes that belong together and want one ruling: an RFC with
// its ADRs, several RFCs with the ADR that they share, an ADR with the one that
// it supersedes.
type Group struct {
	RFCs []RFCChange
	ADRs []ADRChange
	// Files is set in a group of its own.
	Files []FileChange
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
	// record is After as an ADR, where it is its own record and has had its ruling.
	record register.ADR
	// wasRecord is Before as an ADR, likewise.
	wasRecord register.ADR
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

func links(adr register.ADR) [][]register.ADRNumber {
	return [][]register.ADRNumber{adr.Supersedes, adr.SupersededBy, adr.Amends, adr.AmendedBy}
}

// groups lists what wants a ruling.
func (c comparison) groups() []Group {
	var needs []Group
	var changed []string
	for _, pair := range c.adrs {
		if pair.After < 0 {
			continue
		}
		part := ADRChange{After: c.after.ADRs[pair.After]}
		if pair.Before >= 0 {
			part.Before = c.before.ADRs[pair.Before]
		}
		if !c.adrIsHarmless(part) {
			needs = addGroup(needs, Group{ADRs: []ADRChange{part}, Marks: []string{adrMark(c.after, part.After)}})
			changed = append(changed, part.After.ID())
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
		if part.NeedsRuling = !c.rfcIsHarmless(part); part.NeedsRuling {
			if own := c.after.FindADR(part.After.Path); ownRecords(c.after) && len(own) == 1 && (part.Base >= 0 || part.After.Resolution() != "") {
				part.record = own[0]
			}
			if part.Before.State == register.Promoted && ownRecords(c.before) {
				for _, own := range c.before.FindADR(part.Before.Path) {
					part.wasRecord = own
				}
			}
			needs = addGroup(needs, Group{RFCs: []RFCChange{part}, Marks: []string{rfcMark(c.after, part.After)}})
		} else if overlap(part.After.ADRIDs(), changed) {
			needs = addGroup(needs, Group{RFCs: []RFCChange{part}})
		}
	}
	if files := c.fileGroup(); len(files.Files) > 0 {
		needs = append(needs, files)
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
		if !overlap(n.pointedAt(), other.adrIDs()) && !overlap(other.pointedAt(), n.adrIDs()) {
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

// records returns the group's ADRs, and its RFCs that are their own.
func (n Group) records() []register.ADR {
	var all []register.ADR
	for _, part := range n.RFCs {
		if part.record.Text != "" {
			all = append(all, part.record)
		}
	}
	for _, part := range n.ADRs {
		all = append(all, part.After)
	}
	return all
}

func (n Group) adrIDs() []string {
	var ids []string
	for _, adr := range n.records() {
		ids = append(ids, adr.ID())
	}
	return ids
}

// pointedAt lists the ids of the ADRs that the group's entries point at.
func (n Group) pointedAt() []string {
	var ids []string
	for _, part := range n.RFCs {
		ids = append(ids, part.After.ADRIDs()...)
	}
	for _, adr := range n.records() {
		l := adr.Links()
		ids = slices.Concat(ids, l.Supersedes, l.SupersededBy, l.Amends, l.AmendedBy)
	}
	return ids
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

// NewProposal returns the group's one entry, if that is a new proposal's file which
// records no ruling. Whatever its status claims, it can be ruled on as an open one.
func (n Group) NewProposal() (register.RFC, bool) {
	if len(n.RFCs) != 1 || len(n.ADRs) > 0 {
		return register.RFC{}, false
	}
	entry := n.RFCs[0].After
	return entry, n.RFCs[0].Base < 0 && entry.Path != "" && entry.Resolution() == ""
}

// Promotes reports whether the group makes or changes a decision.
func (n Group) Promotes() bool {
	return len(n.ADRs)+len(n.Files) > 0 || slices.ContainsFunc(n.RFCs, func(part RFCChange) bool {
		return part.NeedsRuling && (part.After.State == register.Promoted || part.After.State == register.Unknown || part.wasRecord.Text != "")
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
func AsItStands(version *Version, entry register.RFC) Group {
	n := Group{RFCs: []RFCChange{{Base: -1, After: entry, NeedsRuling: true}}, Marks: []string{rfcMark(version.Register, entry)}, after: version}
	for _, number := range entry.ADRs {
		if adr, found := version.ADR(number); found {
			n.ADRs = append(n.ADRs, ADRChange{After: adr})
		}
	}
	return n
}
