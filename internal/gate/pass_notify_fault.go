package gate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
)

// waitAdvice stands in for the fix of a fault that needs none.
const waitAdvice = "Nothing is lost: this waits, and goes on by itself."

func (f Fault) String() string { return f.Cause + " " + cmp.Or(f.Fix, waitAdvice) }

// Unshown returns a private notice for the last person to act, if a fault that
// needs a person keeps the record's card from showing what they did.
func (r Record) Unshown(f Fault) (notice Notice, due bool) {
	if f.Fix == "" || len(r.Acts) == 0 {
		return Notice{}, false
	}
	act := r.Acts[len(r.Acts)-1]
	line := message.Say("Your " + rules[act.Kind].noun + " is recorded, but the card of " + r.name() + " cannot show it. " + f.String())
	return Notice{ID: faultID(act, f.Fix), To: act.By.ID, Lines: []message.Line{line}}, true
}

// faultID is the same whenever an act meets a fault anew, so that it is told once.
func faultID(act Event, fault string) string {
	return "fault-" + fingerprint.Of(string(act.Key), strconv.FormatInt(act.At.UnixMicro(), 10), fault)
}

// tellFaults says on each card why its acts wait. A fault that needs a person
// is also told, once, to whoever asked or to the channel.
func (p *pass) tellFaults() {
	switch {
	case p.Fault.Fix != "" && p.Memory.Trouble != p.Fault.String():
		p.Memory.Trouble = p.Fault.String()
		p.post(Notice{Lines: []message.Line{message.Say(p.Memory.Trouble)}})
	case p.Fault == Fault{} && p.baseRead && len(p.plan.Checks) == 0:
		p.Memory.Trouble = ""
	}
	for _, r := range p.records {
		if p.warnStillGreen(r) {
			continue
		}
		f := cmp.Or(p.unwritable[r.Key], p.Faults[r.Key])
		if !p.baseRead && p.unwritten(*r) {
			f = p.Fault
		} else if p.Faults == nil && slices.ContainsFunc(p.plan.Writes, func(w Write) bool { return w.Key == r.Key }) {
			continue // after a restart, the card keeps its words until the write is tried again
		}
		if f.Cause == "" || len(r.Acts) == 0 {
			r.Trouble = ""
			continue
		}
		if r.Trouble != f.String() {
			r.Trouble = f.String()
			p.tellFault(r, f)
		}
	}
}

// warnStillGreen says on the card that GitHub has not heard of a ruling's end, for
// as long as a fault keeps it from hearing. It reports whether it did.
func (p *pass) warnStillGreen(r *Record) bool {
	pull := p.pulls[r.StillGreen]
	mergeable := pull.State == PullOpen && (!p.Policy.Check || pull.Status.Verdict == Success)
	acting := slices.ContainsFunc(p.plan.Checks, func(c Check) bool { return c.Head == pull.Head }) ||
		slices.ContainsFunc(p.plan.Writes, func(w Write) bool { return w.Pull == pull.Number })
	if p.Snapshot != nil && (!mergeable || !acting) {
		r.StillGreen = 0
	}
	cause := cmp.Or(p.Fault.Cause, p.Faults[r.Key].Cause)
	if r.StillGreen == 0 || cause == "" {
		return false
	}
	r.Trouble = "Do not merge pull request " + r.StillGreen.String() + ": its ruling has ended, but it may still be green. " + cause + " The bot keeps trying."
	return true
}

// unwritten reports whether a record has acts that GitHub has yet to hear of.
func (p *pass) unwritten(r Record) bool {
	if len(r.Acts) == 0 && !r.Branch.exists() {
		return false
	}
	pushed := r.Branch.Pull != 0 && r.Branch.current().sameActs(r.wantedPush(p.due(r)))
	waiting := len(p.due(r)) > 0 || r.Branch.exists()
	confirmed := slices.ContainsFunc(ofKind(r.Acts, Confirm), func(act Event) bool { return act.At.After(p.Memory.HeadSince) })
	return waiting && !pushed || confirmed
}

func (p *pass) tellFault(r *Record, f Fault) {
	act := r.Acts[len(r.Acts)-1]
	notice := Notice{ID: faultID(act, f.String())}
	line := mention(act.By).Say(", your " + rules[act.Kind].noun + " is recorded, but cannot go on yet. " + f.String())
	notice.Lines = []message.Line{line}
	switch {
	case !r.Showable():
		notice.To = act.By.ID
		p.post(notice)
	case f.Fix != "":
		p.reply(r, notice)
	}
}
