package gate

import (
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// broadcastEvery is the least time between two changes to one RFC that reach
// the channel, or that mention the same people. The rest stay in the card thread.
const broadcastEvery = 24 * time.Hour

// announce tells each card thread of the acts that are new.
func (p *pass) announce() {
	for _, r := range p.withActs() {
		for _, act := range r.Acts {
			if act.Seq <= r.Announced || act.Kind == Invite {
				continue
			}
			r.Announced, r.HasCard, r.Note, r.Moved = act.Seq, true, nil, act.At
			switch act.Kind {
			case Raise:
				r.Raiser, r.Authors, r.SeenArriving, r.File = act.By.ID, []Person{act.By}, true, act.Args.File
				r.acceptState(register.Open)
			case Revise:
				p.announceRevision(r, act)
			case Object, Hold:
				r.Mentioned = time.Time{} // the next change is news to this person
				p.reply(r, p.actNotice(*r, act))
			default:
				p.reply(r, p.actNotice(*r, act))
			}
		}
	}
}

func (p *pass) announceRevision(r *Record, act Event) {
	before, ok := r.File.parse(act.Args.Shown)
	if !ok {
		return
	}
	if after, err := applyAlone(before.Text, act, target{number: before.Number, file: r.File, zone: p.Policy.Zone}); err == nil {
		p.tellChange(r, message.Say(message.Sentence(actClause(act, r.name()))), review.Diff(before, after), before.Digest() != after.Digest())
	}
}

// tellChange shows a change to an RFC. One that touches the proposal is put to
// those who object to it or hold it; those whose rulings lapse are added later.
func (p *pass) tellChange(r *Record, line message.Line, diff message.Diff, proposal bool) {
	notice := Notice{Lines: []message.Line{line}, Diff: diff}
	if proposal {
		concerned := actors(ofKind(r.liveActs(), Object))
		concerned = addPeople(concerned, r.Held.holders()...)
		if len(concerned) > 0 && p.Now.Sub(r.Mentioned) >= broadcastEvery {
			r.Mentioned = p.Now
			notice.Lines = append(notice.Lines, mention(concerned...).Say(": does this change your view?"))
		}
		notice.Broadcast = p.mayBroadcast(r)
	}
	p.reply(r, notice)
}

// mayBroadcast uses up the RFC's one broadcast of the day, if it is left. A card
// that is only now being posted reaches the channel by itself.
func (p *pass) mayBroadcast(r *Record) bool {
	if !p.stored[r.Key].HasCard || p.Now.Sub(r.Broadcast) < broadcastEvery {
		return false
	}
	r.Broadcast = p.Now
	return true
}

func (p *pass) actNotice(r Record, act Event) Notice {
	line := message.Say(message.Sentence(actClause(act, r.name()))).Then(act.reviewLink())
	target, aimed := r.act(act.Target)
	switch {
	case act.Kind == Confirm:
		line = message.Say(act.By.Name + " confirmed the change that " + act.Args.Text + ".").Then(act.reviewLink())
		pending, _ := r.findPending(act.Where, act.Seen)
		if warning := pending.otherName(p.Policy, addPeople(pending.Confirmed, act.By)); warning != "" {
			line = line.Say(" " + warning)
		}
		return Notice{Lines: []message.Line{line.Then(r.stillMissing(p.Policy, act))}}
	case act.Kind == Approve:
		// The rest of a quorum approves these particulars too. The thread also keeps
		// them for the approver to reuse if the approval lapses.
		if extras := act.Args.Extras(); extras != "" {
			line = line.Say(" " + extras)
		}
		line = line.Then(r.stillMissing(p.Policy, act))
		if act.Args.Decision != "" {
			return Notice{Lines: []message.Line{line}, Quote: message.AddParagraph("**Decision.** "+act.Args.Decision, act.Args.Text)}
		}
	case act.Kind == Deprecate:
		if !r.standing(p.Policy).decided() {
			line = message.Say(act.By.Name + " asks to deprecate " + act.Args.On.ID + ".").Then(r.stillMissing(p.Policy, act))
		}
	case act.Kind == Object:
		if authors := others(r.mustAnswer(act, r.standing(p.Policy).authors), act.By); len(authors) > 0 {
			line = line.Say(" It is your turn, ").Then(mention(authors...)).Say(".")
		}
		if blocked := others(actors(ofKind(r.standing(p.Policy).decision, Approve)), act.By); len(blocked) > 0 {
			line = line.Say(" ").Then(mention(blocked...)).Say(": your approval waits until it is resolved.")
		}
	case aimed:
		line = reversalLine(act, target, mention(target.By))
	case act.Kind == Undo:
		line = message.Say(act.By.Name + " asked to undo a ruling, but it had already landed or lapsed.")
	case act.Kind == Resolve:
		line = message.Say(act.By.Name + " resolved an objection.")
	}
	return Notice{Lines: []message.Line{line}, Quote: act.Args.Text}
}
