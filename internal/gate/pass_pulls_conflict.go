package gate

import (
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
)

// awaited returns the people's pull requests that a ruling on the record needs to
// merge, and the last that a person took over, which may have closed since.
func (r Record) awaited() []PullNumber {
	pulls := []PullNumber{r.TakenOver.Pull}
	if r.Home == homePull && len(r.Acts) > 0 {
		pulls = append(pulls, r.Where)
	}
	for _, pending := range r.Pending {
		pulls = append(pulls, pending.Pull)
	}
	slices.Sort(pulls)
	return slices.DeleteFunc(slices.Compact(pulls), func(pull PullNumber) bool { return pull == 0 })
}

// noteConflicts keeps what was last known of a pull request while GitHub works it out.
func (p *pass) noteConflicts() {
	for _, r := range p.records {
		var conflicts []PullNumber
		for _, number := range r.awaited() {
			pull := p.pulls[number]
			unknown := pull.State == PullOpen && pull.Readiness == ReadinessUnknown
			if unknown {
				p.lagging(latest(p.Memory.HeadSince, r.lastAsked()))
			}
			if pull.Readiness == Conflicted || unknown && slices.Contains(r.Conflicts, number) {
				conflicts = append(conflicts, number)
			}
		}
		r.Conflicts = conflicts
	}
}

// lastAsked is when the record last gained a change that wants a ruling.
func (r Record) lastAsked() (at time.Time) {
	for _, pending := range r.Pending {
		at = latest(at, pending.Since)
	}
	return at
}

func conflictLine(repo Repo, pull PullNumber) message.Line {
	return repo.pullFirst(pull).Say(" has a conflict. Its author must merge " + repo.Base + " in, or rebase.")
}
