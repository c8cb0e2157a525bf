package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/internal/scope"
	"github.com/rfcgate/rfcgate/register"
)

// noteAreas keeps on each undecided RFC what only the repository can say of its areas.
func (p *pass) noteAreas() {
	for _, r := range p.records {
		unmatched := r.Unmatched
		r.Affects, r.Sought, r.Unmatched = nil, nil, nil
		if len(p.Policy.Areas) == 0 || r.Home == homeDropped || r.Home == homeLedger || r.Ruled == register.Promoted || r.Ruled == register.Withdrawn {
			continue
		}
		s := r.standing(p.Policy)
		if !s.known {
			continue
		}
		affected := r.File.affected(s.entry.Text)
		for _, act := range s.decision {
			affected = append(affected, act.Args.affected()...)
		}
		r.Affects = review.ScopesOf(p.base, affected)
		for _, pattern := range s.entry.AppliesTo() {
			stem := scope.Stem(pattern)
			if stem == "" || p.Policy.knows(pattern) {
				continue
			}
			r.Sought = append(r.Sought, stem)
			if p.Snapshot == nil && slices.Contains(unmatched, pattern) || p.Snapshot != nil && slices.Contains(p.Snapshot.Absent, stem) {
				r.Unmatched = append(r.Unmatched, pattern)
			}
		}
	}
}

// knows reports whether a pattern is an area's name, or one of its paths.
func (p Policy) knows(pattern string) bool {
	return slices.ContainsFunc(p.Areas, func(area Area) bool { return scope.Names(pattern, area.Name) || slices.Contains(area.Paths, pattern) })
}

// affected lists the ids of the ADRs that an approval supersedes or amends.
func (a Args) affected() []string {
	var ids []string
	for _, n := range slices.Concat(a.Supersedes, a.Amends) {
		ids = append(ids, n.String())
	}
	return ids
}

// affected lists the ids of the decisions that a proposal's own words will supersede
// or amend, once it is accepted and so is a record itself.
func (f ProposalFile) affected(text string) []string {
	if !f.IsRecord() {
		return nil
	}
	adr, ok := f.asADR(text)
	if !ok {
		return nil
	}
	links := adr.Links()
	return slices.Concat(links.Supersedes, links.Amends)
}

// endRulingsOutsideAreas cancels the rulings of those who are still approvers, but
// no longer of the register or of an area that the ruling is about.
func (p *pass) endRulingsOutsideAreas(r *Record) {
	if len(p.Policy.Areas) == 0 {
		return
	}
	s := r.standing(p.Policy)
	for _, act := range s.rulings() {
		if !r.stillEntitled(s.authorityFor(p.Policy, *r, act.Kind, Ref{Where: act.Where, Seen: act.Seen}), act) {
			p.reject(r, Cancelled, act.By.Name+" is no longer an approver of its areas", act)
		}
	}
}

// authorityFor returns the authority over one act on a record.
func (s standing) authorityFor(p Policy, r Record, kind Kind, ref Ref) authority {
	switch kind {
	case Confirm:
		if pending, found := r.findPending(ref.Where, ref.Seen); found {
			return p.forChange(pending, s.authors...)
		}
		return p.anywhere() // it is refused, or ended, for being out of date
	case Deprecate:
		if d, found := r.decisionSeen(ref.Seen); found {
			return p.over(s.authors, d.AppliesTo)
		}
	case Undo, Resolve:
		scopes := slices.Clone(s.scopes)
		for _, pending := range r.Pending {
			scopes = append(scopes, pending.Scopes...)
		}
		return p.over(nil, scopes...)
	}
	return s.authority
}
