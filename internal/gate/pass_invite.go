package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
)

// Anyone can open a pull request from a fork, so one gets no card until an
// approver invites it. An invitation is about no RFC: it has a record of its own,
// which is dropped at once.

// takeInvitations remembers the pull requests that approvers have invited, for as
// long as they are open.
func (p *pass) takeInvitations() {
	p.Memory.Invited = slices.DeleteFunc(slices.Clone(p.Memory.Invited), func(n PullNumber) bool { return p.pulls[n].State != PullOpen })
	for _, r := range p.withActs() {
		for _, act := range ofKind(r.Acts, Invite) {
			pull, found := p.pulls[act.Where]
			if !found && p.lagging(act.At) && p.Now.Sub(act.At) < invitationGrace {
				continue
			}
			line, outcome := p.Memory.Repo.pullFirst(act.Where), Cancelled
			switch {
			case pull.State != PullOpen:
				line = line.Say(" is not an open pull request into " + p.Memory.Repo.Base + ". Check its number.")
			case !p.asksSomething(pull):
				line = line.Say(" holds no proposal, and nothing that needs a ruling.")
			case !p.shuns(pull):
				line = line.Say(" needs no invitation. " + whenCarded(pull))
			default:
				line, outcome = line.Say(" is taken up. "+whenCarded(pull)), Landed
				p.Memory.Invited = append(p.Memory.Invited, pull.Number)
			}
			p.end(r, act, outcome, line.String(), act.Where)
			p.post(Notice{To: act.By.ID, Lines: []message.Line{line}})
			r.drop(0, p.Now)
		}
	}
}

func whenCarded(pull Pull) string {
	if pull.Draft {
		return "It is a draft, and gets its card once it is ready for review."
	}
	return "Look for its card in the channel."
}

// invitationGrace is how long a pull request that was just opened may take to be listed.
const invitationGrace = lag / 6

func (p *pass) asksSomething(pull Pull) bool {
	if pull.Change == nil {
		return false
	}
	reviewed := p.Cache.review(pull.Change)
	return reviewed.Unreadable || len(reviewed.Raised)+len(reviewed.Revised)+len(reviewed.Groups) > 0
}

// shuns reports whether a pull request is a fork's that nobody has invited.
func (p *pass) shuns(pull Pull) bool {
	return pull.Fork && !slices.Contains(p.Memory.Invited, pull.Number)
}
