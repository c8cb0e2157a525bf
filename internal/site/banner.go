package site

import (
	"cmp"
	"slices"
	"strings"
)

// banner tells the reader of a page that it is not, or not wholly, a decision in force.
type banner struct {
	Tone       state
	Lead, Text string
	Links      []*entry // what to read instead, or as well
}

// banner returns nil for a decision that holds as written.
func (b *builder) banner(e *entry) *banner {
	later, note := b.find(e.standing.Successors), capital(e.Note)+"."
	if e.standing.InForce {
		later = b.find(slices.Concat(e.standing.Successors, e.standing.AmendedBy))
	}
	switch {
	case e.State == open:
		return &banner{open, "Not decided yet.", "This is a proposal, and is not in force.", nil}
	case e.State == parked:
		return &banner{parked, "Parked.", "This proposal is set aside, and is not in force.", nil}
	case e.State == declined:
		return &banner{declined, e.Status + ".", "This proposal was not adopted, and is not in force.", nil}
	case e.State == unknown:
		return &banner{unknown, "Not in force.", "Its status does not say that it was accepted.", nil}
	case e.State == promoted && len(e.Decisions) == 0:
		return &banner{promoted, "Promoted.", "The ledger lacks " + cmp.Or(strings.Join(e.adrIDs, " and "), "its decision") + ".", nil}
	case e.State == promoted && !e.standing.InForce:
		return &banner{retired, "Not in force.", note, later}
	case !e.standing.InForce:
		return &banner{retired, "No longer in force.", note, later}
	case e.State == promoted && e.Note == "":
		return &banner{inForce, "Decided.", "This is the proposal. What is in force is its decision:", e.Decisions}
	case e.Note != "":
		return &banner{inForce, "In force, with changes.", note, later}
	}
	return nil
}
