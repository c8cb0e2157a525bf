package register

import (
	"slices"
)

// fixable reports whether a link is sure enough for Fix to write its other side:
// it is between two decisions, the newer acts on the older, and no other ADR has
// superseded that.
func (link linkRule) fixable(from, to ADR) bool {
	if slices.Contains(undecidedStatuses, from.Status) || slices.Contains(undecidedStatuses, to.Status) {
		return false
	}
	switch link.backField {
	case "superseded by":
		return from.Number > to.Number && len(to.SupersededBy) == 0
	case "amended by":
		return from.Number > to.Number
	}
	return from.Number < to.Number
}

// addBacklinks writes the missing side of links between ADRs. Each edit reads the
// ledger again, so there is one for each kind of link, not for each link.
func addBacklinks(files Files) (Files, error) {
	r, err := Parse(files)
	if err != nil {
		return Files{}, err
	}
	ledger := r.ledgerIndex()
	for _, link := range linkRules {
		edit := backlinks{link: link, from: map[ADRNumber][]ADR{}}
		for _, adr := range slices.Backward(r.ADRs) {
			for _, n := range link.from(adr) {
				to := ledger[n]
				if ledger[adr.Number] == nil || adr.entry.defect != nil || !link.lacksBacklink(adr, to) || to.entry.defect != nil ||
					!link.fixable(adr, *to) || len(link.back(*to))+len(edit.from[n]) >= mostLinks {
					continue
				}
				if edit.from[n] == nil {
					edit.to = append(edit.to, n)
				}
				edit.from[n] = append(edit.from[n], adr)
			}
		}
		if len(edit.to) > 0 {
			files = edit.madeIn(files)
		}
	}
	return files, nil
}

// backlinks is the edit that writes the missing side of one kind of link.
type backlinks struct {
	link linkRule
	to   []ADRNumber         // the ADRs that lack it
	from map[ADRNumber][]ADR // for each, the ADRs that link to it
}

// madeIn edits all the ADRs that are not refused, which it finds by halving. The
// links to the others stay findings.
func (b backlinks) madeIn(files Files) Files {
	if fixed, err := Apply(files, b); err == nil {
		return fixed
	}
	if half := len(b.to) / 2; half > 0 {
		files = backlinks{b.link, b.to[:half], b.from}.madeIn(files)
		return backlinks{b.link, b.to[half:], b.from}.madeIn(files)
	}
	return files
}

func (b backlinks) apply(ed *editor) error {
	before, supersedes := ed.ledgerIndex(), b.link.backField == "superseded by"
	for _, n := range b.to {
		e, from := before[n].entry, b.from[n]
		if supersedes {
			ed.rewrite(e, e.supersededBy(from)...)
		} else {
			ed.rewrite(e, e.linked(b.link.backField, from)...)
		}
	}
	ed.expect(func(r *Register) bool {
		after := r.ledgerIndex()
		return !slices.ContainsFunc(b.to, func(n ADRNumber) bool {
			got := after[n]
			if got == nil || got.entry.defect != nil || supersedes && got.Status != "superseded" || !supersedes && !got.saysAs(*before[n]) {
				return true
			}
			return slices.ContainsFunc(b.from[n], func(from ADR) bool { return !slices.Contains(b.link.back(*got), from.Number) })
		})
	})
	return nil
}
