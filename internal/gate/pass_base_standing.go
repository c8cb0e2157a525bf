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

// noteStandings keeps the records of decisions in step with the base's ledger.
func (p *pass) noteStandings() {
	ledger := query.NewLedger(p.base)
	for i, entry := range p.base.RFCs {
		p.onBase[i].Standing = standingOf(ledger.OfRFC(entry))
	}
	for _, r := range p.records {
		if r.Home != homeLedger || r.LoneADR.ADR == 0 {
			continue
		}
		adr, _ := p.base.ADR(r.LoneADR.ADR)
		r.Standing = standingOf(ledger.Of(adr))
	}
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
