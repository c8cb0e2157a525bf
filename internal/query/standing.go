package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

// Standing says whether a decision still holds, and what to read if it does not.
type Standing struct {
	InForce bool `json:"in_force"`
	// Successors are the ADRs at the end of each chain of supersessions. A decision
	// in force has some only if it is partly superseded.
	Successors []string `json:"superseded_by"`
	AmendedBy  []string `json:"amended_by"`
	// Note says all that in a phrase, such as "superseded by ADR-0009". It is ""
	// for a decision that holds as written, and for an undecided RFC.
	Note string `json:"note"`
}

// Described joins the note to an entry's status, unless it says that too.
func (s Standing) Described(status string) string {
	if s.Note == "" || status == "" || strings.Contains(s.Note, status) {
		return cmp.Or(s.Note, status)
	}
	return status + "; " + s.Note
}

// Ledger knows the standing of a register's decisions. It is safe for concurrent use.
type Ledger struct {
	adrs    []register.ADR
	links   []links // of each of adrs
	byID    map[string]int
	byPlace map[place]int
}

// place tells apart entries that share a number, or have none.
type place struct {
	path string
	line int
}

// links is what an ADR and the others say of it.
type links struct {
	register.Force
	supersededBy, amendedBy []string
	ahead                   []string // see skipAhead
}

// NewLedger reads the links between a register's ADRs. A link counts if either
// side has it, unless the later ADR was never accepted.
func NewLedger(r *register.Register) *Ledger {
	l := &Ledger{r.ADRs, make([]links, len(r.ADRs)), make(map[string]int, len(r.ADRs)), make(map[place]int, len(r.ADRs))}
	written := make([]register.Links, len(r.ADRs))
	for i, adr := range slices.Backward(r.ADRs) {
		written[i] = adr.Links()
		l.links[i].Force, l.byID[adr.ID()], l.byPlace[place{adr.Path, adr.Line}] = adr.Force(), i, i
	}
	for i, adr := range r.ADRs {
		for _, id := range written[i].SupersededBy {
			if by, known := l.byID[id]; !known || l.links[by].Accepted || adr.Status == "superseded" {
				l.links[i].supersede(id, l.links[i].SupersededInPart)
			}
		}
		for _, id := range written[i].AmendedBy {
			if by, known := l.byID[id]; !known || l.links[by].Accepted {
				l.links[i].amendedBy = append(l.links[i].amendedBy, id)
			}
		}
	}
	for i, adr := range r.ADRs {
		if !l.links[i].Accepted {
			continue
		}
		for _, id := range written[i].Supersedes {
			if old, known := l.byID[id]; known && old != i && !slices.Contains(l.links[old].supersededBy, adr.ID()) {
				l.links[old].supersede(adr.ID(), l.links[i].SupersedesInPart)
			}
		}
		for _, id := range written[i].Amends {
			if old, known := l.byID[id]; known && old != i {
				l.links[old].amendedBy = append(l.links[old].amendedBy, adr.ID())
			}
		}
	}
	for i := range l.links {
		l.skipAhead(i)
	}
	return l
}

// skipAhead returns an ADR's successors past any run of single supersessions, so
// that a long chain is walked once, and not once for each of its ADRs.
func (l *Ledger) skipAhead(i int) []string {
	k := &l.links[i]
	if k.ahead == nil {
		k.ahead = k.supersededBy
		if len(k.ahead) == 1 {
			if next, known := l.byID[k.ahead[0]]; known && l.links[next].Superseded && len(l.links[next].supersededBy) == 1 {
				k.ahead = l.skipAhead(next)
			}
		}
	}
	return k.ahead
}

func (k *links) supersede(by string, inPart bool) {
	k.supersededBy = append(k.supersededBy, by)
	k.Superseded, k.SupersededInPart = k.Superseded || !inPart, k.SupersededInPart || inPart
}

func (k links) inForce() bool { return k.Accepted && !k.Superseded && !k.Deprecated }

// InForce returns the decisions in force, in the ledger's order.
func (l *Ledger) InForce() []register.ADR {
	var all []register.ADR
	for i, adr := range l.adrs {
		if l.links[i].inForce() {
			all = append(all, adr)
		}
	}
	return all
}

// Of returns the standing of one of the register's ADRs.
func (l *Ledger) Of(adr register.ADR) Standing {
	i, known := l.byPlace[place{adr.Path, adr.Line}]
	if !known {
		return Standing{Successors: []string{}, AmendedBy: []string{}}
	}
	k := l.links[i]
	ends := l.chainEnds(i)
	s := Standing{InForce: k.inForce(), Successors: list(ends), AmendedBy: list(slices.Compact(slices.Sorted(slices.Values(k.amendedBy))))}
	var notes []string
	switch successors := l.describe(ends); {
	case k.Deprecated && successors != "":
		notes = append(notes, "deprecated, and superseded"+successors)
	case k.Deprecated:
		notes = append(notes, "deprecated")
	case k.Superseded:
		notes = append(notes, "superseded"+successors)
	case !k.Accepted:
		notes = append(notes, cmp.Or(adr.Phrase, "no status")+", not in force")
	case k.SupersededInPart:
		notes = append(notes, "partly superseded"+successors)
	}
	if s.InForce && len(s.AmendedBy) > 0 {
		notes = append(notes, "amended by "+strings.Join(s.AmendedBy, ", "))
	} else if s.InForce && k.Amended {
		notes = append(notes, "amended")
	}
	s.Note = strings.Join(notes, "; ")
	return s
}

// SupersededBy returns the ADRs that directly supersede one of the register's.
func (l *Ledger) SupersededBy(adr register.ADR) []string {
	if i, known := l.byPlace[place{adr.Path, adr.Line}]; known {
		return l.links[i].supersededBy
	}
	return nil
}

// OfRFC returns the standing of the decisions that an RFC became. It is in force if
// any of them is, or if the ledger lacks them all.
func (l *Ledger) OfRFC(rfc register.RFC) Standing {
	if i, isRecord := l.byPlace[place{rfc.Path, rfc.Line}]; isRecord {
		return l.Of(l.adrs[i])
	}
	all := Standing{Successors: []string{}, AmendedBy: []string{}}
	var notes []string
	found := false
	for _, id := range rfc.ADRIDs() {
		i, known := l.byID[id]
		if !known {
			continue
		}
		s := l.Of(l.adrs[i])
		found, all.InForce = true, all.InForce || s.InForce
		all.Successors, all.AmendedBy = append(all.Successors, s.Successors...), append(all.AmendedBy, s.AmendedBy...)
		if s.Note != "" {
			notes = append(notes, id+" is "+s.Note)
		}
	}
	all.InForce, all.Note = all.InForce || !found && rfc.State == register.Promoted, strings.Join(notes, "; ")
	return all
}

// chainEnds follows an ADR's successors to those that nothing wholly supersedes.
// If they only lead round in a circle, it returns the nearest.
func (l *Ledger) chainEnds(start int) []string {
	var ends []string
	todo := slices.Clone(l.links[start].ahead)
	for seen := map[string]bool{}; len(todo) > 0; todo = todo[1:] {
		id := todo[0]
		i, known := l.byID[id]
		switch {
		case seen[id], known && i == start:
		case known && l.links[i].Superseded && len(l.links[i].supersededBy) > 0:
			todo = append(todo, l.links[i].ahead...)
		default:
			ends = append(ends, id)
		}
		seen[id] = true
	}
	if ends == nil {
		return l.links[start].supersededBy
	}
	slices.Sort(ends)
	return ends
}

// describe returns " by ADR-0009", or "" for no successor.
func (l *Ledger) describe(successors []string) string {
	if len(successors) == 0 {
		return ""
	}
	names := slices.Clone(successors)
	for at, id := range successors {
		if i, known := l.byID[id]; known && l.links[i].Deprecated {
			names[at] += " (deprecated)"
		}
	}
	return " by " + strings.Join(names, ", ")
}
