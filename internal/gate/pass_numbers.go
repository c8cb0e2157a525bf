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
}

// take returns the id to use in place of a claim's.
func (free *pools) take(c review.Claim) string {
	if c.ADR != 0 {
		return free.adrs.take().String()
	}
	return free.rfcs.take().String()
}

// freeNumbers finds the pools, as the records and the pull requests stand.
func (p *pass) freeNumbers() pools {
	rfcs := pool[register.RFCNumber]{next: p.base.NextRFC(), skip: map[register.RFCNumber]bool{}}
	adrs := pool[register.ADRNumber]{next: p.base.NextADR(), skip: map[register.ADRNumber]bool{}}
	for _, r := range p.records {
		rfcs.skip[r.Number] = true
		if r.Home == homeRaised {
			rfcs.keep(r.Number)
		}
		adrs.keep(r.ADR)
	}
	for _, n := range p.Memory.DeletedADRs {
		adrs.skip[n] = true
	}
	for _, pull := range p.peoplesPulls() {
		if pull.Fork {
			continue
		}
		for _, c := range p.Reviews.of(pull.Change).Claims {
			rfcs.skip[c.RFC], adrs.skip[c.ADR] = true, true
		}
	}
	return pools{rfcs, adrs}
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
		if _, taken := p.base.RFC(r.Number); r.Home == homeRaised && (r.Number == 0 || taken) {
			raises = append(raises, r)
		}
		if due := p.due(*r); len(due) > 0 && due[len(due)-1][0].Kind == Approve {
			approved[r] = slices.Max(seqs(due[len(due)-1]))
		}
	}
	for _, r := range p.records {
		if approved[r] == 0 {
			r.ADR = 0
		} else if p.baseRead && (r.ADR == 0 || p.adrTaken(r.ADR)) {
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
		was := r.ADR
		r.ADR = free.adrs.take()
		if was != 0 {
			p.tellRenumbered(r, was.String(), "this promotion will write "+r.ADR.String())
		}
	}
}

func (p *pass) tellRenumbered(r *Record, was, news string) {
	p.reply(r, Notice{Lines: []message.Line{message.Say(was + " was taken on " + p.Memory.Repo.Base + ", so " + news + ".")}})
}

func (p *pass) adrTaken(n register.ADRNumber) bool {
	_, written := p.base.ADR(n)
	return written || slices.ContainsFunc(p.base.RFCs, func(entry register.RFC) bool { return slices.Contains(entry.ADRs, n) })
}

// due returns the acts that the bot's pull request should carry now, by edit.
// Those on an RFC in someone's pull request wait for its merge.
func (p *pass) due(r Record) [][]Event {
	if len(r.Acts) == 0 || r.Home != homeBase && r.Home != homeRaised {
		return nil
	}
	s := r.standing(p.Policy)
	if s.promoting() && p.Policy.Wait > 0 {
		p.wake(s.waitEnds())
	}
	return s.due(p.Now)
}
