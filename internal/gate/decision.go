package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Most acts are on an RFC. Deprecate is on an ADR, and so is Amend where there is no
// RFC. Such an act names its ADR in Args.On, and is tied to that ADR's text. It belongs
// to the record of the RFC that became the ADR, or else to the ADR's own.

// ADRRef names an ADR on the base, in any layout.
type ADRRef struct {
	ID     string             `json:"id"`
	Path   string             `json:"path"`
	Number register.ADRNumber `json:"number,omitempty"`
}

func refTo(adr register.ADR) ADRRef { return ADRRef{adr.ID(), adr.Path, adr.Number} }

func (ref ADRRef) exists() bool { return ref.ID != "" }

// In finds the ADR in some version of the files.
func (ref ADRRef) In(contents *register.Register) (register.ADR, bool) {
	i := slices.IndexFunc(contents.ADRs, func(adr register.ADR) bool {
		return adr.Number == ref.Number && adr.Path == ref.Path
	})
	if i < 0 {
		return register.ADR{}, false
	}
	return contents.ADRs[i], true
}

// Decision is what a record keeps of one of its ADRs, as the base has it.
type Decision struct {
	ADRRef
	Digest    register.Digest `json:"digest"`
	AppliesTo []string        `json:"applies_to,omitempty"`
	InForce   bool            `json:"in_force,omitempty"`
}

// wholeDigest stands for all of an ADR's text but its wrapping. ADR.Digest leaves
// out the fields of its head, where "Applies to" may be.
func wholeDigest(adr register.ADR) register.Digest {
	return register.Digest(fingerprint.Of(register.Unwrapped(adr.Text)))
}

// onADR reports whether an act of this kind, on this record, is on an ADR.
func (r Record) onADR(kind Kind) bool {
	return kind == Deprecate || kind == Amend && r.Home == homeLedger
}

func (r Record) decision(fits func(Decision) bool) (Decision, bool) {
	if i := slices.IndexFunc(r.Decisions, fits); i >= 0 {
		return r.Decisions[i], true
	}
	return Decision{}, false
}

func (r Record) decisionSeen(seen register.Digest) (Decision, bool) {
	return r.decision(func(d Decision) bool { return d.Digest == seen })
}

// permitByLedger is permitByState for an act on an ADR.
func permitByLedger(r Record, s standing, kind Kind, who Person) *Refusal {
	_, inForce := r.decision(func(d Decision) bool { return d.InForce })
	switch {
	case len(r.Decisions) == 0:
		return refuse("The ledger has no decision of %s, so nothing was recorded.", r.name())
	case kind == Deprecate && !inForce:
		return refuse("%s is not in force, so there is nothing to deprecate. %s", r.name(), message.Sentence(r.Standing.Note))
	}
	return refuseIfRuled(r, s, who)
}

// permitOnADR checks that the person saw the ADR as it is, and may join its quorum.
func permitOnADR(r Record, s standing, req Request) *Refusal {
	d, found := r.decisionSeen(req.Ref.Seen)
	switch {
	case !found:
		return refuse("The decision has changed since you looked, so nothing was recorded. Read it again, then try once more.")
	case req.Kind != Deprecate:
		return nil
	case !d.InForce:
		return refuse("%s is not in force, so there is nothing to deprecate.", d.ID)
	case s.deprecating() && s.decision[0].Args.On != d.ADRRef:
		return refuse("%s, and both came from %s. Wait until that has merged or is undone.", actClause(s.decision[0], ""), r.name())
	case slices.ContainsFunc(actors(s.decision), req.By.is):
		return refuse("You have already asked to deprecate %s, and each person counts once.", d.ID)
	case s.authority.isBarred(req.By):
		return permitPromotion(s.authority, d.ID, nil, req.By)
	}
	return permitByArea(s.authority, r.name(), req.By)
}

// aimAtADR names an act's ADR, and checks that the act can be written there.
func (f form) aimAtADR(act *Event) *Refusal {
	d, _ := f.record.decisionSeen(act.Seen)
	act.Args.On = d.ADRRef
	contents, err := register.Parse(f.Base)
	if err == nil {
		adr, _ := d.In(contents)
		act.Args.Shown = adr.Text
		_, err = edited(f.Base, combine(append(ofKind(f.decision, act.Kind), *act)), f.target())
	}
	if err != nil {
		return refuseField(rules[act.Kind].text, "This cannot be written to the ledger: %v", err)
	}
	return nil
}

// replayOnADR adds an act on an ADR, or notes why it no longer can.
func (s *standing) replayOnADR(act Event, r Record) {
	switch d, found := r.decision(func(d Decision) bool { return d.ADRRef == act.Args.On }); {
	case !found:
		s.drop(Cancelled, "the ledger no longer has "+act.Args.On.ID+" where it was", act)
	case act.Kind == Deprecate && !d.InForce:
		s.drop(Superseded, d.ID+" is no longer in force", act)
	case act.Seen != d.Digest:
		s.drop(Lapsed, d.ID+" changed before it landed", act)
	case act.Kind == Deprecate:
		s.decision = append(s.decision, act)
	default:
		s.edits = append(s.edits, act)
	}
}

func (s standing) deprecating() bool { return len(s.decision) > 0 && s.decision[0].Kind == Deprecate }

func (c Card) onADR(kind Kind) bool { return kind == Deprecate || kind == Amend && c.Text == "" }

// RefFor returns what a form for an act must carry, if it is opened now. For an act on
// an ADR it also returns that ADR: the one that was seen, or else the only one that
// can be meant. The ADR is zero if there is no such one.
func (c Card) RefFor(kind Kind, seen Ref) (Ref, Decision) {
	if !c.onADR(kind) {
		return c.Ref, Decision{}
	}
	meant := slices.DeleteFunc(slices.Clone(c.Decisions), func(d Decision) bool {
		return kind == Deprecate && !d.InForce || c.Choice.On.exists() && c.Choice.On != d.ADRRef
	})
	ref := c.Ref
	if i := slices.IndexFunc(c.Decisions, func(d Decision) bool { return d.Digest == seen.Seen }); i >= 0 {
		meant = c.Decisions[i : i+1]
	}
	if len(meant) != 1 {
		return ref, Decision{}
	}
	ref.Seen = meant[0].Digest
	return ref, meant[0]
}

// Decides returns what the card knows of an ADR, if it takes the acts on it.
func (c Card) Decides(adr register.ADR) (Decision, bool) {
	return Record{Decisions: c.Decisions}.decision(func(d Decision) bool { return d.ADRRef == refTo(adr) })
}
