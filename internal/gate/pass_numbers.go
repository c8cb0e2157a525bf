package gate

import (
	"cmp"
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// pool hands out numbers of one kind.
type pool[N ~int] struct {
	next N // above the base's, and those of unlanded acts
	// skip are taken by others, and may lie far ahead without moving next.
	skip map[N]bool
}

func (p *pool[N]) keep(n N) { p.next = max(p.next, n+1) }

func (p *pool[N]) take() N {
	for p.skip[p.next] {
		p.next++
	}
	p.next++
	return p.next - 1
}

// pools are the free numbers. A copy hands them out on its own.
type pools struct {
	rfcs pool[register.RFCNumber]
	adrs pool[register.ADRNumber]
	// prefix is what proposals are called: RFC, or ADR.
	prefix string
}

// take returns the id to use in place of a claim's.
func (free *pools) take(c review.Claim) string {
	if c.ADR != 0 {
		return free.adrs.take().String()
	}
	return ProposalFile{Prefix: free.prefix}.numbered(free.rfcs.take())
}

// freeNumbers finds the pools, as the records and the pull requests stand.
func (p *pass) freeNumbers() pools {
	rfcs := pool[register.RFCNumber]{next: p.base.NextRFC(), skip: map[register.RFCNumber]bool{}}
	adrs := pool[register.ADRNumber]{next: p.base.NextADR(), skip: map[register.ADRNumber]bool{}}
	for _, r := range p.records {
		rfcs.skip[r.Number], rfcs.skip[r.As] = true, true
		if r.Home == homeRaised {
			rfcs.keep(r.Number)
		}
		adrs.keep(r.ADR)
	}
	for _, n := range p.Memory.DeletedADRs {
		adrs.skip[n] = true
	}
	for _, pull := range p.peoplesPulls() {
		if p.shuns(pull) {
			continue
		}
		for _, c := range p.Cache.review(pull.Change).Claims {
			rfcs.skip[c.RFC], adrs.skip[c.ADR] = true, true
		}
	}
	return pools{rfcs, adrs, p.base.Naming().Prefix}
}

// assignNumbers gives each raise and each due promotion a number. One stays until the
// base takes it.
func (p *pass) assignNumbers() {
	if !p.Memory.BaseSeen {
		return
	}
	var raises, promotions []*Record
	// approved holds each due promotion's last approval: the earliest gets the lowest number.
	approved := map[*Record]int64{}
	for _, r := range p.withActs() {
		_, taken := p.base.RFC(r.Number)
		if len(ofKind(r.Acts, Raise)) > 0 && r.Home == homeRaised && !r.File.exists() && (r.Number == 0 || taken) {
			raises = append(raises, r)
		}
		if due := p.due(*r); len(due) > 0 && due[len(due)-1][0].Kind == Approve {
			approved[r] = slices.Max(seqs(due[len(due)-1]))
		}
	}
	for _, r := range p.records {
		if approved[r] == 0 {
			r.ADR, r.As = 0, 0
		} else if p.baseRead && (p.needsADR(*r) || p.needsNumber(*r)) {
			promotions = append(promotions, r)
		}
	}
	if len(raises)+len(promotions) == 0 {
		return
	}
	free := p.freeNumbers()
	for _, r := range raises {
		was := r.Number
		r.Number = free.rfcs.take()
		if was != 0 {
			p.tellRenumbered(r, was.String(), "this RFC is now "+r.Number.String())
		} else {
			r.Related = p.related(r.standing(p.Policy).entry)
		}
	}
	slices.SortFunc(promotions, func(a, b *Record) int { return cmp.Compare(approved[a], approved[b]) })
	for _, r := range promotions {
		if was := r.ADR; p.needsADR(*r) {
			if r.ADR = free.adrs.take(); was != 0 {
				p.tellRenumbered(r, was.String(), "this promotion will write "+r.ADR.String())
			}
		}
		if was := r.As; p.needsNumber(*r) {
			if r.As = p.numberFor(*r, &free); was != 0 {
				p.tellRenumbered(r, r.File.numbered(was), "this proposal will be "+r.File.numbered(r.As))
			}
		}
	}
}

// needsADR reports whether a due promotion lacks a free number for its ADR.
func (p *pass) needsADR(r Record) bool {
	return !r.File.IsRecord() && !p.base.Naming().LedgerByDate && (r.ADR == 0 || p.adrTaken(r.ADR))
}

// needsNumber reports whether a due promotion lacks a free number for its own file.
func (p *pass) needsNumber(r Record) bool {
	return r.File.exists() && !p.base.Naming().ByDate && (r.As == 0 || p.numberTaken(r, r.As))
}

// numberTaken reports whether the base, or another promotion, gives a number to another file.
func (p *pass) numberTaken(r Record, n register.RFCNumber) bool {
	if r.Home == homeBase && r.Number == n {
		return false
	}
	_, onBase := p.base.RFC(n)
	return onBase || slices.ContainsFunc(p.records, func(other *Record) bool {
		deleted := other.Home == homeDropped && other.Where == 0 && other.Number == n
		return other.Key != r.Key && (other.As == n || deleted)
	})
}

// numberFor returns the file's own number if that is free, else its pull request's
// where the policy says so, else the next.
func (p *pass) numberFor(r Record, free *pools) register.RFCNumber {
	pull := register.RFCNumber(cmp.Or(r.Where, r.Branch.Pull, r.From))
	n := r.Number
	if n == 0 || p.numberTaken(r, n) {
		if n = pull; !p.Policy.NumberByPull || n == 0 || p.numberTaken(r, n) {
			n = free.rfcs.take()
		}
	}
	free.rfcs.skip[n] = true
	return n
}

// becomes names what an unlanded promotion will make of the RFC, once that has a number.
func (r Record) becomes() string {
	switch {
	case r.ADR != 0:
		return r.ADR.String()
	case r.As != 0 && r.As != r.Number:
		return r.File.numbered(r.As)
	}
	return ""
}

func (p *pass) tellRenumbered(r *Record, was, news string) {
	p.reply(r, Notice{Lines: []message.Line{message.Say(was + " was taken on " + p.Memory.Repo.Base + ", so " + news + ".")}})
}

func (p *pass) adrTaken(n register.ADRNumber) bool {
	_, written := p.base.ADR(n)
	return written || slices.ContainsFunc(p.base.RFCs, func(entry register.RFC) bool { return slices.Contains(entry.ADRs, n) })
}

// due returns the acts that should be written now, by edit. Those on an RFC in
// someone's pull request wait for its merge, unless they go on the author's branch.
func (p *pass) due(r Record) [][]Event {
	if len(r.Acts) == 0 || r.Home == homeDropped {
		return nil
	}
	s := r.standing(p.Policy)
	if s.promoting() && p.Policy.Wait > 0 {
		p.wake(s.waitEnds())
	}
	if r.Home == homePull && (!p.Policy.addsToAuthor(r) || r.Foreign) {
		return nil
	}
	if r.Unwritten {
		return s.editGroups()
	}
	return s.due(p.Now)
}
