package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// Standing is what became of a decision after it was made.
type Standing struct {
	Note  string `json:"note,omitempty"`
	Ended bool   `json:"ended,omitempty"` // it is not in force
}

func standingOf(s query.Standing) Standing { return Standing{s.Note, s.Note != "" && !s.InForce} }

func (s Standing) line() message.Line {
	switch {
	case s.Note == "":
		return nil
	case s.Ended:
		return message.Say("Not in force: " + s.Note + ".")
	}
	return message.Say("In force, but " + s.Note + ".")
}

// trackDecisions keeps the records of decisions in step with the base's ledger, and
// gives a record to each ADR that no RFC points at.
func (p *pass) trackDecisions() {
	ledger := query.NewLedger(p.base)
	// An ADR's text is digested only when the base has changed.
	known := map[ADRRef]Decision{}
	for _, r := range p.records {
		for _, d := range r.Decisions {
			if !p.baseChanged {
				known[d.ADRRef] = d
			}
		}
	}
	byID, byPath := map[string]register.ADR{}, map[string]register.ADR{}
	for _, adr := range slices.Backward(p.base.ADRs) {
		byID[adr.ID()], byPath[adr.Path] = adr, adr
	}
	found, taken := map[*Record][]Decision{}, map[ADRRef]bool{}
	give := func(r *Record, adr register.ADR) {
		d, same := known[refTo(adr)]
		if !same {
			d = Decision{refTo(adr), wholeDigest(adr), adr.AppliesTo(), ledger.Of(adr).InForce}
		}
		found[r], taken[d.ADRRef] = append(found[r], d), true
	}
	for i, entry := range p.base.RFCs {
		r := p.onBase[i]
		r.Standing = standingOf(ledger.OfRFC(entry))
		if adr, isRecord := byPath[entry.Path]; isRecord && r.File.IsRecord() {
			if taken[refTo(adr)] = true; !r.File.Unruled {
				give(r, adr)
			}
		}
		for _, id := range entry.ADRIDs() {
			if adr, written := byID[id]; written && entry.State == register.Promoted && !r.File.IsRecord() {
				give(r, adr)
			}
		}
	}
	lone := slices.DeleteFunc(slices.Clone(p.records), func(r *Record) bool { return !r.inLedger() })
	for _, adr := range p.base.ADRs {
		i := slices.IndexFunc(lone, func(r *Record) bool { return r.standsFor(adr) })
		switch {
		case i >= 0:
			r := lone[i]
			lone, r.Standing = slices.Delete(lone, i, i+1), standingOf(ledger.Of(adr))
			if len(r.Pending) == 0 {
				r.LoneADR.Title = adr.Title
			}
			if !taken[refTo(adr)] {
				give(r, adr)
			}
		case !taken[refTo(adr)]:
			r := p.add(slug(adr.ID()), existingLedgerRecord(adr, p.Now))
			r.Standing = standingOf(ledger.Of(adr))
			give(r, adr)
		}
	}
	for _, r := range p.records {
		r.Decisions = found[r]
	}
}

// standsFor reports whether a ledger record is this ADR's.
func (r *Record) standsFor(adr register.ADR) bool {
	switch {
	case r.LoneADR.ADR != adr.Number:
		return false
	case len(r.Decisions) > 0 && r.Decisions[0].Path == adr.Path:
		return true
	}
	return r.LoneADR.Title == adr.Title || adr.Number != 0 && len(r.Decisions) == 0
}

// nameOfHit returns the id of a related entry, and why it may not be the last word.
func (p *pass) nameOfHit(hit register.Hit) string {
	if i := slices.IndexFunc(p.base.ADRs, func(adr register.ADR) bool { return adr.Path == hit.Path && adr.Line == hit.Line }); i >= 0 {
		adr := p.base.ADRs[i]
		if note := query.NewLedger(p.base).Of(adr).Note; note != "" {
			return adr.ID() + " (" + note + ")"
		}
		return adr.ID()
	}
	if i := slices.IndexFunc(p.base.RFCs, func(rfc register.RFC) bool { return rfc.Path == hit.Path }); i >= 0 {
		return p.base.RFCs[i].ID() + " (withdrawn)"
	}
	return hit.RFC.String() + " (withdrawn)"
}
