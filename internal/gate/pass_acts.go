package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// applyUndos ends what was undone or resolved. It comes before anything lands, so
// that a merge which beat an undo is reported, and not taken for the ruling.
func (p *pass) applyUndos() {
	for _, r := range p.withActs() {
		for _, act := range r.Acts {
			if act.Target == 0 {
				continue
			}
			if target, open := r.act(act.Target); open {
				why := act.By.Name + " resolved it"
				if act.Kind == Undo {
					why = act.By.Name + " took it back"
				}
				p.end(r, target, Cancelled, why, 0)
				if act.Kind == Undo {
					r.Note = reversalLine(act, target, message.Say(target.By.Name))
				}
			}
			p.end(r, act, Landed, "", 0)
		}
		p.endAnsweredRequests(r)
	}
}

// endStaleActs ends the acts that no longer fit the text, the state or the policy.
func (p *pass) endStaleActs() {
	for _, r := range p.withActs() {
		p.endMisplacedRaise(r)
		if r.Home == homeDropped {
			p.reject(r, Cancelled, "the RFC is no longer in the register", r.Acts...)
			continue
		}
		for _, act := range r.Acts {
			if act.Kind.ruling() && act.Seq <= p.Restored {
				p.reject(r, Lapsed, "the bot's database was restored from a backup, which cannot know whether it was taken back; rule again if it stands", act)
			}
			if !r.stillEntitled(p.Policy.anywhere(), act) {
				p.reject(r, Cancelled, act.By.Name+" is no longer an approver", act)
			}
		}
		s := r.standing(p.Policy)
		for _, v := range s.stale {
			// Rulings on an RFC in someone's pull request wait, even where that
			// pull request decides it: it may yet change, or be refused.
			if r.Home != homePull || v.outcome != Superseded || v.act.Kind.fits(s.entry.State) {
				p.reject(r, v.outcome, v.why, v.act)
			}
		}
		for _, act := range slices.Concat(ofKind(s.decision, Approve), ofKind(s.decision, Deprecate), ofKind(s.edits, Hold)) {
			if s.authority.isBarred(act.By) {
				p.reject(r, Cancelled, act.By.Name+" is an author, and self-approval is off", act)
			}
		}
		if r.Home == homeBase && s.known && (s.entry.State == register.Promoted || s.entry.State == register.Withdrawn) {
			p.reject(r, Superseded, "the RFC is "+string(s.entry.State), slices.DeleteFunc(s.objections, Event.requestsChanges)...)
		}
		p.endRulingsOutsideAreas(r)
		p.endCircularWithdrawal(r)
	}
}

// endMisplacedRaise cancels a raise that was made for another layout than the base
// has: that has changed, or had not been read. Written now, it could merge as accepted.
func (p *pass) endMisplacedRaise(r *Record) {
	files, folder := p.base.Files(), ""
	if files.Folder {
		folder = files.Register
	}
	raises := ofKind(r.Acts, Raise)
	if !p.baseRead || r.Home != homeRaised || len(raises) == 0 || r.File.Folder == folder {
		return
	}
	if r.Showable() {
		p.keepRaisedText(r)
	}
	r.drop(r.Branch.Pull, p.Now)
	for _, act := range raises {
		p.reject(r, Cancelled, "proposals are now kept in "+files.Register+"; raise it again", act)
		p.returnTypedText(r, act)
	}
}

// endCircularWithdrawal cancels a withdrawal in favour of an RFC that was withdrawn
// just before. Decide refuses that, but cannot see an act that races it.
func (p *pass) endCircularWithdrawal(r *Record) {
	act, found := r.withdrawal(p.Policy)
	if !found || act.Args.InFavourOf == 0 {
		return
	}
	for _, other := range p.records {
		if earlier, found := other.withdrawal(p.Policy); found && other.Number == act.Args.InFavourOf && earlier.Seq < act.Seq {
			p.reject(r, Cancelled, other.name()+" was withdrawn first", act)
		}
	}
}

// stillEntitled reports whether an act's maker may still make it.
func (r Record) stillEntitled(a authority, act Event) bool {
	return !act.Kind.ruling() || a.unsure || a.isApprover(act.By) || act.Kind == Withdraw && r.raisedBy(act.By)
}

// reject ends acts that will not land, and tells whoever made them why.
func (p *pass) reject(r *Record, outcome Kind, why string, acts ...Event) {
	for _, act := range acts {
		// A ruling in a pull request that was taken over is replayed as a Confirm.
		// The message names it as it was made.
		act, open := r.act(act.Seq)
		if !open {
			continue
		}
		r.Note = outcomeLine(p.Memory.Repo, act, p.end(r, act, outcome, why, 0))
		line := mention(act.By).Say("'s " + rules[act.Kind].noun + " " + endWords[outcome] + ": " + message.Sentence(why))
		notice := Notice{Lines: []message.Line{line}}
		if outcome == Lapsed && act.Kind != Revise {
			if p.addToDiffNotice(r, line) {
				continue
			}
			if adr, found := act.Args.On.In(p.base); found {
				notice.Diff = message.Diff{Before: act.Args.Shown, After: adr.Text}
			} else if act.Kind != Confirm {
				shown, _ := r.File.parse(act.Args.Shown)
				notice.Diff = review.DiffSince(shown, r.standing(p.Policy).entry)
			}
		}
		p.tellOf(r, act, notice)
		if act.Kind == Revise {
			p.returnTypedText(r, act)
		}
	}
}

// tellOf posts a notice about an act in the card's thread or, with no card, to its maker.
func (p *pass) tellOf(r *Record, act Event, notice Notice) {
	if r.Showable() {
		p.reply(r, notice)
		return
	}
	notice.To = act.By.ID
	p.post(notice)
}

// returnTypedText posts what was typed for an act that will not land, ready to be
// copied. Each field has a reply of its own, so that none is cut.
func (p *pass) returnTypedText(r *Record, act Event) {
	before, typed := register.Wording{}, act.Args.Wording
	if shown, _ := r.File.parse(act.Args.Shown); act.Kind == Revise {
		before = shown.Wording()
	}
	for _, field := range []struct{ name, before, typed string }{
		{"title", before.Title, typed.Title},
		{"proposal", before.Proposal, typed.Proposal},
		{"options", before.Options, typed.Options},
		{"paths that it applies to", before.AppliesTo, typed.AppliesTo},
	} {
		if field.typed != field.before && field.typed != "" {
			p.tellOf(r, act, Notice{Lines: []message.Line{message.Say("The " + field.name + ", as " + act.By.Name + " typed it:")}, Quote: message.Fenced(field.typed)})
		}
	}
}

// addToDiffNotice adds a line to this pass's notice of a change to the RFC, if there is one.
func (p *pass) addToDiffNotice(r *Record, line message.Line) bool {
	for i, notice := range slices.Backward(p.plan.Notices) {
		if notice.Key == r.Key && notice.Diff != (message.Diff{}) {
			p.plan.Notices[i].Lines = append(p.plan.Notices[i].Lines, line)
			return true
		}
	}
	return false
}
