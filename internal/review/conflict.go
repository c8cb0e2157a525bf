package review

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

// conflicted reviews a change that cannot be merged. What it adds and asks for
// stays on show, as measured from its merge base, while its author fixes it.
func conflicted(base, before, after *register.Register, conflicts []register.Conflict) *Review {
	r := Compare(before, after)
	r.Faults = nil
	place := make([]int, len(before.RFCs))
	for _, pair := range register.PairRFCs(before.RFCs, base.RFCs) {
		if pair.Before >= 0 {
			place[pair.Before] = pair.After
		}
	}
	r.rebase(base, place)
	told := r.dropOvertaken(base, place)
	for _, c := range r.Claims {
		if c.lostTo(base) && !slices.Contains(told, c.String()) {
			r.Lost, told = append(r.Lost, c), append(told, c.String())
		}
	}
	r.Claims = slices.DeleteFunc(r.Claims, func(c Claim) bool { return slices.Contains(told, c.String()) })
	for _, conflict := range conflicts {
		if !slices.Contains(told, conflict.Entry) {
			what, _, _ := strings.Cut(conflict.Message, "; ") // the rest is advice for a merge that is under way
			r.Faults = append(r.Faults, "It conflicts with the base: "+what+". Merge the base in, or rebase.")
		}
	}
	return r
}

// rebase points a review's proposals at the base's entries, given the place there
// of each entry that it was measured from.
func (r *Review) rebase(base *register.Register, place []int) {
	for i := range r.Revised {
		r.Revised[i].Base = place[r.Revised[i].Base]
	}
	r.Revised = slices.DeleteFunc(r.Revised, func(v Revision) bool { return v.Base < 0 })
	r.Raised = slices.DeleteFunc(r.Raised, func(entry register.RFC) bool {
		return slices.ContainsFunc(base.RFCs, func(e register.RFC) bool { return e.Title == entry.Title && e.Number == entry.Number })
	})
}

// dropOvertaken is rebase for the needs. One whose RFC the base has decided or
// lost since becomes a fault. It returns the ids of those needs' entries.
func (r *Review) dropOvertaken(base *register.Register, place []int) (told []string) {
	r.Groups = slices.DeleteFunc(r.Groups, func(n Group) bool {
		faults := len(r.Faults)
		for i, part := range n.RFCs {
			if part.Base < 0 {
				continue
			}
			id, at := part.Before.Number.String(), place[part.Base]
			switch n.RFCs[i].Base = at; {
			case at < 0:
				r.Faults = append(r.Faults, id+" is no longer on the base. Drop the change to it, or raise it again.")
			case base.RFCs[at].State != part.Before.State:
				r.Faults = append(r.Faults, id+" is already "+StateWords(base.RFCs[at])+" on the base. Drop the change to it, or start again from the base.")
			}
		}
		if len(r.Faults) == faults {
			return false
		}
		for _, part := range n.RFCs {
			told = append(told, part.After.Number.String())
		}
		told = append(told, n.adrIDs()...)
		return true
	})
	return told
}
