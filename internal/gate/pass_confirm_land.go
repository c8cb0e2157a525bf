package gate

import (
	"slices"
	"sync"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// landing is a pending change that has reached the base.
type landing struct {
	owner         *Record
	pending       PendingConfirm
	ruled, merged bool
}

// rank puts first the landing that best explains a change which several pull requests make.
func (a landing) rank() int {
	rank := 0
	if !a.ruled {
		rank += 2
	}
	if !a.merged {
		rank++
	}
	return rank
}

// landConfirmations settles the pending changes that have reached the base, or
// whose pull requests have merged without them.
func (p *pass) landConfirmations() {
	settled := map[register.Digest]bool{}
	for _, a := range p.landings() {
		acts := a.owner.confirmations(a.pending)
		switch {
		case settled[a.pending.ChangeDigest]:
			for _, act := range acts {
				p.end(a.owner, act, Superseded, "another pull request brought the same change", a.pending.Pull)
			}
			p.dropPending(a.pending)
		case a.ruled:
			p.landConfirmed(a.owner, a.pending, acts)
		case a.merged || !p.landedNow(a.owner): // else the bot's own pull request brought it
			p.reportUnconfirmed(a.owner, a.pending, acts)
		}
		settled[a.pending.ChangeDigest] = true
	}
}

// landings also ends the confirmations of a pull request that merged with other text.
func (p *pass) landings() []landing {
	var landings []landing
	onBase := sync.OnceValue(func() review.MarkSet { return review.MarksIn(p.base) })
	p.eachPending(func(owner *Record, pending PendingConfirm) {
		pull := p.pulls[pending.Pull]
		merged := pull.State == PullMerged
		if pending.Pull == 0 || !merged && !p.baseChanged {
			return
		}
		var arrived bool
		if !merged {
			// GitHub moves the base first, and a person may copy a change there.
			arrived = onBase().HasAll(pending.allMarks()) && !review.FilesHave(p.Base, pending.allMarks())
		} else if contents, err := register.Parse(pull.Result); err == nil {
			arrived = review.MarksIn(contents).HasAll(pending.allMarks())
		} else {
			arrived = onBase().HasAll(pending.allMarks())
		}
		switch acts := owner.confirmations(pending); {
		case arrived:
			ruled := p.Policy.forChange(pending).enough(actors(acts)) && (pending.ruled() || p.waits(pending, acts) == "")
			landings = append(landings, landing{owner, pending, ruled, merged})
		case merged && len(acts) > 0:
			p.reject(owner, Lapsed, "the change was altered before it landed", acts...)
			p.reportUnruledMerge(owner, pending.Pull, "it was no longer the change that was confirmed", pending.To != "")
		}
	})
	slices.SortStableFunc(landings, func(a, b landing) int { return a.rank() - b.rank() })
	return landings
}

// landedNow reports whether this pass has landed one of a record's acts.
func (p *pass) landedNow(r *Record) bool {
	return slices.ContainsFunc(p.plan.Outcomes, func(e Event) bool { return e.Key == r.Key && e.Kind == Landed })
}

// reportUnconfirmed reports a change that reached the base before its ruling.
func (p *pass) reportUnconfirmed(owner *Record, pending PendingConfirm, acts []Event) {
	p.reject(owner, Lapsed, "pull request "+pending.Pull.String()+" merged before the ruling was complete", acts...)
	// With the check off, merging by hand is how the team works.
	if p.Policy.Check || len(acts) > 0 {
		p.reportUnruledMerge(owner, pending.Pull, "it "+pending.Summary, true)
	}
	if pending.To == "" {
		p.dropPending(pending)
		pending.Pull, pending.Merged = 0, true
		owner.Pending = append(owner.Pending, pending)
	}
}
