package query

import (
	"cmp"
	"slices"

	"github.com/rfcgate/rfcgate/register"
)

// Hit is a row of search. File is the entry's path within the repository. An RFC
// has the standing of the decisions that it became.
type Hit struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Status  string `json:"status"`
	Excerpt string `json:"excerpt"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Standing
}

// ranked is a hit on its way to its place.
type ranked struct {
	*Hit
	score float64
	adrs  []string // those that an RFC became
	last  bool     // its RFC or ADR stands for it further up
}

const (
	// What is not in force must be a better answer to come first.
	undecidedCounts, endedCounts = 0.95, 0.85
	// A successor, or an RFC's ADR, takes the other's place if it has this much of its score.
	standsIn = 0.4
)

// Search answers a question or some words, best first. Decisions in force come
// first among equals. Of an RFC and its ADR one stands for both, and the other
// follows the rest. unmerged are new RFCs and revisions that the register lacks.
func Search(r *register.Register, question string, unmerged ...register.RFC) []Hit {
	ledger, rfcs := NewLedger(r), slices.Concat(r.RFCs, unmerged)
	matches := r.Ask(question, unmerged...)
	all, byID := make([]*ranked, 0, len(matches)), make(map[string]*ranked, len(matches))
	revised := map[string]bool{}
	for _, rfc := range unmerged {
		revised[rfc.ID()] = true
	}
	for _, m := range matches {
		found := &ranked{Hit: &Hit{Title: m.Title, Excerpt: m.Excerpt, File: m.Path, Line: m.Line}, score: m.Score}
		counts := endedCounts
		if m.IsADR {
			adr := r.ADRs[m.Index]
			found.ID, found.Status, found.Standing = adr.ID(), adr.Phrase, ledger.Of(adr)
		} else {
			rfc := rfcs[m.Index]
			found.ID, found.Status, found.Standing, found.adrs = rfc.ID(), string(rfc.State), ledger.OfRFC(rfc), rfc.ADRIDs()
			if rfc.State == register.Open || rfc.State == register.Parked {
				counts = undecidedCounts
			}
		}
		if !found.InForce {
			found.score *= counts
		}
		if byID[found.ID] == nil || !revised[found.ID] {
			all, byID[found.ID] = append(all, found), cmp.Or(byID[found.ID], found)
		}
	}
	pairUp(all, byID)
	slices.SortStableFunc(all, func(a, b *ranked) int { return cmp.Or(falseFirst(a.last, b.last), cmp.Compare(b.score, a.score)) })
	hits := make([]Hit, len(all))
	for i, found := range all {
		hits[i] = *found.Hit
	}
	return hits
}

// pairUp lets one of each RFC and its ADR lead, and puts a successor above what it replaced.
func pairUp(all []*ranked, byID map[string]*ranked) {
	const justAbove = 1.001
	for _, rfc := range all {
		for _, id := range rfc.adrs {
			switch adr := byID[id]; {
			case adr == nil, adr == rfc:
			case adr.score >= standsIn*rfc.score:
				adr.score, rfc.last = max(adr.score, rfc.score), true
			case len(rfc.adrs) == 1:
				adr.last = true
			}
		}
	}
	for _, old := range all {
		for _, id := range old.Successors {
			if successor := byID[id]; successor != nil && !old.InForce && successor.InForce && successor.score >= standsIn*old.score {
				successor.score = max(successor.score, old.score*justAbove)
			}
		}
	}
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
