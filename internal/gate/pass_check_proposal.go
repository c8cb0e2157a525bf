package gate

import (
	"errors"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// checkProposal judges a new proposal's file that the base would take as decided,
// though it records no ruling. It passes by the acts on its card, and not by Confirm.
func (p *pass) checkProposal(r Record, entry register.RFC) finding {
	s := r.standing(p.Policy)
	pull, adds := p.authorsPull(r)
	deed := ""
	if len(s.decision) > 0 {
		deed = actClause(combine(s.decision), r.name())
	}
	switch due := s.due(p.Now); {
	case len(s.objections) > 0 && !s.decided():
		return verdict(Failure, "It adds "+r.name()+", and "+actName(s.objections[0])+" is open. Answer it in Slack.", r.Link)
	case len(s.decision) == 0 && p.Policy.GitHubReviews && p.takesReview(r, entry):
		return verdict(Failure, s.authority.withTally("It adds "+r.name()+", which needs a ruling: an approver must approve it here, or rule on its card in Slack"), r.Link)
	case len(s.decision) == 0:
		return verdict(Failure, s.authority.withTally("It adds "+r.name()+", which needs a ruling: an approver must rule on its card in Slack"), r.Link)
	case !s.decided():
		return verdict(Pending, deed+"; it waits for "+s.authority.awaited(actors(s.decision))+".", r.Link)
	case len(due) == len(s.edits):
		return verdict(Pending, deed+"; the waiting period runs until "+p.Policy.moment(s.waitEnds())+".", r.Link)
	case r.Unwritten || !adds && !s.promoting() && entry.State != rules[s.decision[0].Kind].to:
		return verdict(Failure, refusal(s.decision[0], r.name()), r.Link)
	case adds && pull.Draft:
		return verdict(Pending, deed+". Mark it ready for review, and the bot adds that to this branch.", r.Link)
	case adds && r.Trouble != "":
		return verdict(Pending, deed+", but the bot cannot add that to this branch yet. The card says why.", r.Link)
	case adds:
		return verdict(Pending, deed+"; the bot is adding that to this branch.", r.Link)
	}
	return verdict(Success, deed+". The bot records that after the merge.", r.Link)
}

// refusal tells a withdrawal or a parking that the proposal's file does not show.
func refusal(act Event, name string) string {
	return "Do not merge: " + actClause(act, name) + ". " + act.Args.Text
}

// checkAdded judges the lines that the bot has on an author's branch, or owes it.
// It is zero if there are neither.
func (p *pass) checkAdded(r Record, pull Pull) finding {
	written := p.onBranch[r.Key]
	own, adds := p.authorsPull(r)
	fault, stuck := p.unwritable[r.Key]
	switch due := p.due(r); {
	case written != nil && written.Pull != pull.Number, written == nil && (!adds || own.Number != pull.Number):
	case stuck:
		return verdict(Failure, fault.Fix+" "+fault.Cause, r.Link)
	case written != nil && written.stands:
		return verdict(Success, message.Sentence(actClause(combine(due[0]), r.name())), r.Link)
	case written != nil && pull.Draft:
		return verdict(Failure, "It holds a ruling on "+r.name()+". Mark it ready for review to have that checked.", r.Link)
	case written != nil:
		return verdict(Failure, "Do not merge: the ruling on "+r.name()+" in it has ended, or its number is taken. The bot is correcting its lines.", r.Link)
	case len(due) > 0 && r.Trouble == "" && !r.Unwritten && !pull.Draft:
		return verdict(Pending, actClause(combine(due[0]), r.name())+"; the bot is adding that to this branch.", r.Link)
	}
	return finding{}
}

// mergesUnruled reports whether one of the bot's pushes starts a proposal's file
// that the base would take as accepted, and carries no decision on it.
func (r Record) mergesUnruled(p Policy, push Push) bool {
	if r.Home != homeRaised || !r.File.exists() || push.Edits[len(push.Edits)-1].Kind.decides() {
		return false
	}
	onBase := r.File
	onBase.Unruled = false
	entry, _ := onBase.parse(r.standing(p).entry.Text)
	return entry.State != register.Open
}

// noteUnwritten finds the withdrawals and parkings that a proposal's file has no
// status to show. They keep its pull request red. One of the bot's own is closed.
func (p *pass) noteUnwritten() {
	for _, r := range p.records {
		if r.Unwritten = false; len(r.Acts) == 0 || !r.File.Unruled || r.Home == homeBase {
			continue
		}
		s := r.standing(p.Policy)
		if !s.decided() || s.promoting() {
			continue
		}
		// The file's neighbours decide whether it can have a status, on the branch where it is written.
		files := p.base.Files()
		if pull, adds := p.authorsPull(*r); adds && pull.Change != nil && pull.Change.Unreadable == "" {
			files = pull.Change.After
		}
		_, _, err := apply(r.File.with(files, s.entry.Text), s.decision[0], r.target(p.Policy))
		if r.Unwritten = errors.Is(err, register.ErrNoStatus); r.Unwritten && r.Home == homeRaised && s.decision[0].Kind == Withdraw {
			p.keepRaisedText(r)
			p.landUnwritten(r, r.Branch.Pull)
			r.drop(r.Branch.Pull, p.Now)
		}
	}
}

// landUnwritten ends a record's acts once the pull request of a refused proposal closes,
// which is all that can record the refusal.
// The caller drops the record, which ends its other acts.
func (p *pass) landUnwritten(r *Record, pull PullNumber) {
	s := r.standing(p.Policy)
	if !s.decided() || s.promoting() || s.decision[0].Seq <= p.Restored {
		return // the refusal has ended since the last pass
	}
	act := s.decision[0]
	for _, landed := range append(ofKind(r.Acts, Raise), act) {
		p.end(r, landed, Landed, "", pull)
	}
	r.Note = message.Say(actClause(act, "it") + " on " + p.Policy.day(act.At) + ": " + act.Args.Text)
	r.acceptState(rules[act.Kind].to)
}
