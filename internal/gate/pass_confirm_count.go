package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// eachPending calls visit with each pending change, once, and the record that owns it.
func (p *pass) eachPending(visit func(owner *Record, pending PendingConfirm)) {
	for _, r := range p.records {
		for _, pending := range slices.Clone(r.Pending) {
			if pending.Owner == r.Key {
				visit(r, pending)
			}
		}
	}
}

// eachCopy calls visit with every record's copy of a pending change.
func (p *pass) eachCopy(of PendingConfirm, visit func(r *Record, pending *PendingConfirm)) {
	for _, r := range p.records {
		for i := range r.Pending {
			if r.Pending[i].is(of.Pull, of.ChangeDigest) && r.Pending[i].Owner == of.Owner {
				visit(r, &r.Pending[i])
			}
		}
	}
}

// dropPending takes a pending change off every record.
func (p *pass) dropPending(pending PendingConfirm) {
	for _, r := range p.records {
		r.Pending = slices.DeleteFunc(r.Pending, func(other PendingConfirm) bool {
			return other.is(pending.Pull, pending.ChangeDigest) && other.Owner == pending.Owner
		})
	}
}

func (r Record) confirmations(pending PendingConfirm) []Event {
	return pending.about(ofKind(r.liveActs(), Confirm))
}

// landConfirmed lands a change's confirmations, so they cannot serve again.
func (p *pass) landConfirmed(owner *Record, pending PendingConfirm, acts []Event) {
	for _, act := range acts {
		p.end(owner, act, Landed, "", pending.Pull)
	}
	note := message.Say(names(actors(acts)) + " confirmed it on " + p.Policy.day(acts[len(acts)-1].At))
	if pending.Pull != 0 {
		note = note.Say(", in ").Then(p.Memory.Repo.pull(pending.Pull))
	}
	p.eachCopy(pending, func(r *Record, own *PendingConfirm) {
		r.Note, r.Moved = note.Say(".").Then(reviewNote(acts)), p.Now
		if own.To != "" {
			r.acceptState(own.To)
		}
	})
	p.dropPending(pending)
	if entry, ok := owner.entry(); pending.Holds && ok {
		owner.Held = p.heldBy(Held{}, entry, acts[0].By)
	}
	if pending.Pull != 0 {
		p.tellLanded(owner, acts[0].By, pending.Pull, "it "+pending.Summary)
	}
}

// countConfirmations counts each change's confirmations. A change on the base
// has happened already, so its confirmations land at once.
func (p *pass) countConfirmations() {
	for _, r := range p.withActs() {
		p.lapseRevised(r)
	}
	p.recount()
	p.eachPending(func(owner *Record, pending PendingConfirm) {
		if pending.Pull == 0 && pending.ruled() {
			p.landConfirmed(owner, pending, owner.confirmations(pending))
		}
	})
	outcomes := len(p.plan.Outcomes)
	for _, r := range p.records {
		p.keepLastConfirmed(r)
	}
	if len(p.plan.Outcomes) > outcomes {
		p.recount()
	}
}

// lapseRevised ends the confirmations of a decision on an RFC that has been revised
// in Slack since, as a revision ends the bot's own unmerged decision.
func (p *pass) lapseRevised(r *Record) {
	revisions := ofKind(r.liveActs(), Revise)
	for _, pending := range r.Pending {
		if len(revisions) == 0 || pending.Pull == 0 || pending.To == "" {
			continue
		}
		owner := p.record(pending.Owner)
		for _, act := range owner.confirmations(pending) {
			if act.Seq < revisions[len(revisions)-1].Seq {
				p.reject(owner, Lapsed, r.name()+" was revised before it landed", act)
			}
		}
	}
}

func (p *pass) recount() {
	p.eachPending(func(owner *Record, pending PendingConfirm) {
		acts := owner.confirmations(pending)
		waits := p.waits(pending, acts)
		var after int64
		if rulings := owner.standing(p.Policy).rulings(); len(rulings) > 0 {
			after = rulings[len(rulings)-1].Seq
		}
		p.eachCopy(pending, func(_ *Record, own *PendingConfirm) { own.Confirmed, own.Waits, own.After = actors(acts), waits, after })
	})
}

// waits says what a confirmed change still lacks; it is empty if nothing.
func (p *pass) waits(pending PendingConfirm, acts []Event) string {
	if len(acts) == 0 {
		return ""
	}
	if a := p.Policy.forChange(pending); !a.enough(actors(acts)) {
		return a.awaited(actors(acts))
	}
	if requests := p.record(pending.Owner).changesRequested(pending.Pull); len(requests) > 0 {
		return requests[0].By.Name + "'s request for changes to be resolved"
	}
	waits := ""
	p.eachCopy(pending, func(r *Record, own *PendingConfirm) {
		if pending.Pull == 0 || own.To != register.Promoted {
			return
		}
		s := r.standing(p.Policy)
		if pending.Rewords {
			s.changed = latest(s.changed, pending.Since)
		}
		if len(s.objections) > 0 {
			waits = actName(s.objections[0]) + " to " + r.name() + " to be resolved"
		} else if p.Policy.Wait > 0 && p.waitUntil(s.waitEnds()) && waits == "" {
			waits = "the waiting period, which runs until " + p.Policy.moment(s.waitEnds())
		}
	})
	return waits
}

// keepLastConfirmed lets one decision on an RFC stand: the last pull request to be
// confirmed takes the place of the others, and of the bot's own.
func (p *pass) keepLastConfirmed(r *Record) {
	var winner PendingConfirm
	var newest int64
	rivals := slices.DeleteFunc(slices.Clone(r.Pending), func(pending PendingConfirm) bool { return pending.Pull == 0 || pending.To == "" || !pending.ruled() })
	for _, pending := range rivals {
		if acts := p.record(pending.Owner).confirmations(pending); len(acts) > 0 && acts[len(acts)-1].Seq > newest {
			winner, newest = pending, acts[len(acts)-1].Seq
		}
	}
	if newest == 0 {
		return
	}
	why := "pull request " + winner.Pull.String() + " was confirmed in its place"
	s := r.standing(p.Policy)
	p.reject(r, Superseded, why, s.decision...)
	for _, waiting := range s.stale { // rulings on an RFC that its own pull request decides
		if waiting.act.Kind.decides() {
			p.reject(r, Superseded, why, waiting.act)
		}
	}
	for _, pending := range rivals {
		// Stacked pull requests make the very same change, so they do not compete.
		if owner := p.record(pending.Owner); pending.ChangeDigest != winner.ChangeDigest {
			p.reject(owner, Superseded, why, owner.confirmations(pending)...)
		}
	}
}
