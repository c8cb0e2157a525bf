package gate

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// findPending puts on each record the changes made by hand that want a ruling.
func (p *pass) findPending() {
	placed, base := map[*Record][]PendingConfirm{}, review.NewVersion(p.base)
	for i, entry := range p.base.RFCs {
		r := p.onBase[i]
		var pending PendingConfirm
		switch {
		case r.Ruled != entry.State && entry.State != register.Unknown && !r.File.Unruled:
			pending = pendingState(base, entry)
		case r.Held.Paragraph != "" && r.Held.By.Name == "":
			pending = pendingHold(entry)
		default:
			continue
		}
		pending.Owner, pending.Authors = r.Key, r.Authors
		placed[r] = append(placed[r], p.continueOrAnnounce(r, pending))
	}
	for _, pull := range p.peoplesPulls() {
		if !p.shuns(pull) {
			p.findPendingIn(pull, placed)
		}
	}
	for _, r := range p.records {
		for _, pending := range r.Pending {
			if pending.Merged && (!p.baseChanged || review.MarksIn(p.base).HasAll(pending.allMarks())) {
				placed[r] = append(placed[r], pending)
			}
		}
		r.Pending = placed[r]
		if r.Home == homeLedger {
			p.trackLoneADR(r)
		}
	}
	for _, r := range p.withActs() {
		for _, act := range ofKind(r.liveActs(), Confirm) {
			if _, found := r.findPending(act.Where, act.Seen); !found {
				p.endUnmatched(r, act)
			}
		}
		p.endMootRequests(r)
	}
}

func (p *pass) findPendingIn(pull Pull, placed map[*Record][]PendingConfirm) {
	reviewed := p.Cache.review(pull.Change)
	if reviewed.Unreadable {
		// Nothing is known of this head, so what was pending stays; the check fails meanwhile.
		for _, r := range p.records {
			for _, pending := range r.Pending {
				if pending.Pull == pull.Number {
					placed[r] = append(placed[r], pending)
				}
			}
		}
	}
	for _, n := range reviewed.Groups {
		if _, ruledOnItsCard := n.NewProposal(); ruledOnItsCard || pull.Draft && !p.isPending(pull.Number, n) {
			continue
		}
		records, states := p.recordsOf(pull, n)
		if len(records) == 0 {
			continue
		}
		pending := pendingFor(n)
		pending.Pull, pending.Owner = pull.Number, records[0].Key
		if !slices.ContainsFunc(p.records, func(r *Record) bool { return r.TakenOver.Pull == pull.Number }) { // else the bot opened it
			pending.Authors = []Person{p.Policy.author(pull.Author)}
		}
		for _, r := range records {
			pending.Authors = addPeople(pending.Authors, r.Authors...)
		}
		pending.Fault = first(p.faultsOf(pull))
		pending = p.continueOrAnnounce(records[0], records[0].tie(pending, n))
		for i, r := range records {
			// An RFC whose ADR is only superseded along the way gets no Confirm on its card.
			pending.To = states[i]
			if i == 0 || pending.To != "" {
				r.HasCard, placed[r] = true, append(placed[r], pending)
			}
		}
	}
}

func (p *pass) isPending(pull PullNumber, group review.Group) bool {
	return slices.ContainsFunc(p.records, func(r *Record) bool {
		_, found := r.pendingOn(pull, group)
		return found
	})
}

// recordsOf returns the records that a group concerns, its owner first, and the
// state that it gives each, if it changes that.
func (p *pass) recordsOf(pull Pull, n review.Group) (records []*Record, states []register.State) {
	if len(n.Files) > 0 {
		return []*Record{p.loneRecord(pull, review.ADRChange{After: register.ADR{Title: n.Files[0].Path}})}, []register.State{""}
	}
	adds := slices.IndexFunc(n.ADRs, func(part review.ADRChange) bool { return part.Before.Text == "" })
	if len(n.RFCs) == 0 || adds >= 0 && !n.RFCs[0].NeedsRuling {
		records, states = append(records, p.loneRecord(pull, n.ADRs[max(adds, 0)])), append(states, "")
	}
	for _, part := range n.RFCs {
		r := p.raised[pull.Number][entryKey(part.After)]
		if part.Base >= 0 {
			r = p.onBase[part.Base]
		}
		if r == nil {
			continue
		}
		var to register.State
		if part.NeedsRuling && part.Before.State != part.After.State {
			to = part.After.State
		}
		records, states = append(records, r), append(states, to)
	}
	return records, states
}

// loneRecord returns the record of an ADR that no RFC points at.
func (p *pass) loneRecord(pull Pull, part review.ADRChange) *Record {
	adr := part.After
	i := slices.IndexFunc(p.records, func(r *Record) bool {
		here := r.Where == pull.Number && (adr.Number != 0 && r.LoneADR.ADR == adr.Number || r.LoneADR.Title == adr.Title)
		// One that never reached the ledger may come back in another pull request.
		again := !r.inLedger() && r.LoneADR.Title == adr.Title && p.pulls[r.Where].State != PullOpen
		return r.Home == homeLedger && (here || again || r.LoneADR == LoneADR{part.Before.Number, part.Before.Title})
	})
	if i < 0 {
		p.add(strings.ToLower(adr.Number.String()), ledgerRecord(p.Now))
		i = len(p.records) - 1
	}
	r := p.records[i]
	if r.Where != pull.Number && !r.inLedger() {
		r.Note = nil
	}
	if !r.SeenArriving {
		r.SeenArriving, r.Moved = true, p.Now
	}
	r.LoneADR, r.Where = LoneADR{adr.Number, adr.Title}, pull.Number
	p.addAuthors(r, pull.Author)
	return r
}

// trackLoneADR notes whether the base has a lone ADR, in this or an earlier wording.
func (p *pass) trackLoneADR(r *Record) {
	if r.LoneADR.ADR == 0 { // a file, which only its pull request tells of
		r.seeInLedger(r.inLedger() || p.pulls[r.Where].State == PullMerged)
		return
	}
	adr, found := p.base.ADR(r.LoneADR.ADR)
	r.seeInLedger(found && (adr.Title == r.LoneADR.Title || r.inLedger()))
}
