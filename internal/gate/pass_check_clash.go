package gate

import (
	"fmt"
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// claimant is an open pull request's claim on a number.
type claimant struct {
	review.Claim
	pull      PullNumber
	fork, own bool
	// decides lists the RFCs that its pull request promotes to the number.
	decides []register.RFCNumber
}

// clashesWith leaves out one entry in stacked pull requests, which has one title,
// and rival promotions of one RFC, of which only one can merge.
func (c claimant) clashesWith(other claimant) bool {
	return other.pull != c.pull && !other.fork && other.RFC == c.RFC && other.ADR == c.ADR && other.Title != c.Title &&
		!slices.ContainsFunc(c.decides, func(n register.RFCNumber) bool { return slices.Contains(other.decides, n) })
}

// clashes tells each pull request of the others that take one of its numbers.
// A fork hears of a clash, but causes no comment elsewhere.
func (p *pass) clashes() map[PullNumber][]message.Line {
	claimants := p.claimants()
	if len(claimants) == 0 {
		return nil
	}
	lines, unclaimed, offers := map[PullNumber][]message.Line{}, p.freeNumbers(), map[PullNumber]*pools{}
	for _, c := range claimants {
		i := slices.IndexFunc(claimants, c.clashesWith)
		if i < 0 {
			continue
		}
		if offers[c.pull] == nil {
			offers[c.pull] = new(unclaimed)
		}
		number, free := c.String(), offers[c.pull].take(c.Claim)
		advice := fmt.Sprintf(" The next free number is %s: whichever merges second must run rfcgate renumber %s %s.", free, number, free)
		if c.own {
			advice = fmt.Sprintf(" The next free number is %s; the bot renumbers this one if the other merges first.", free)
		}
		lines[c.pull] = append(lines[c.pull], message.Say(number+" is also claimed by ").Then(p.Memory.Repo.pull(claimants[i].pull)).Say("."+advice))
	}
	return lines
}

func (p *pass) claimants() []claimant {
	var all []claimant
	for _, pull := range p.peoplesPulls() {
		reviewed := p.Cache.review(pull.Change)
		for _, c := range reviewed.Claims {
			all = append(all, claimant{Claim: c, pull: pull.Number, fork: p.shuns(pull), decides: reviewed.PromotedTo(c.ADR)})
		}
	}
	if len(all) == 0 {
		return nil
	}
	for _, r := range p.withActs() {
		if r.Branch.Pull == 0 {
			continue
		}
		s := r.standing(p.Policy)
		if r.Home == homeRaised && r.Number != 0 {
			all = append(all, claimant{Claim: review.Claim{RFC: r.Number, Title: s.entry.Title}, pull: r.Branch.Pull, own: true})
		}
		if r.ADR != 0 && s.promoting() {
			all = append(all, claimant{Claim: review.Claim{ADR: r.ADR, Title: s.decision[0].Args.Draft.Title}, pull: r.Branch.Pull, own: true,
				decides: []register.RFCNumber{r.Number}})
		}
	}
	return all
}
