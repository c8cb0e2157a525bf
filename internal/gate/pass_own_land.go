package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// evidenceIn stands for what the edit writes, as an entry and its files now have that.
func (edit Applied) evidenceIn(entry register.RFC, contents *register.Register) string {
	if !edit.On.exists() {
		return edit.Kind.evidence(entry)
	}
	adr, _ := edit.On.In(contents)
	return string(wholeDigest(adr))
}

// shownIn counts the push's edits, from the first, whose effect the entry shows.
// An edit that a later one overwrote counts with it.
func (push Push) shownIn(entry register.RFC, contents *register.Register) int {
	shows := func(edit Applied) bool { return edit.evidenceIn(entry, contents) == edit.Evidence }
	for n := len(push.Edits); n > 0; n-- {
		edits, whole := push.Edits[:n], true
		for i, edit := range edits {
			covered := slices.ContainsFunc(edits[i+1:], func(later Applied) bool { return later.Kind.overwrites(edit.Kind) })
			whole = whole && (covered || shows(edit))
		}
		if whole {
			return n
		}
	}
	return 0
}

// overwrites reports whether an act can erase the evidence of an earlier one.
func (k Kind) overwrites(earlier Kind) bool {
	proposal := func(kind Kind) bool { return kind == Raise || kind == Revise || kind == Settle }
	return k == earlier || proposal(k) && proposal(earlier) || k.decides() && earlier == Hold || k == Deprecate && earlier == Amend
}

// landMerged settles the acts in a pull request that has merged. GitHub may name
// a head that was pushed just after the merge, so the merged files decide, except
// for the edits that every head on record has carried.
func (p *pass) landMerged(r *Record, b Branch, pull Pull) {
	result, err := register.Parse(pull.Result)
	if err != nil {
		result = p.base
	}
	var best Push
	for _, push := range b.Pushes {
		entry, _ := push.entryIn(result)
		n := push.shownIn(entry, result)
		if push.Head == pull.Head {
			n = max(n, push.sharedWith(b.Pushes[0]))
		}
		if n >= len(best.Edits) {
			best, best.Edits = push, push.Edits[:n]
		}
	}
	if len(best.Edits) == 0 && b.index(pull.Head) < 0 {
		// A person rewrote it and merged it between two passes.
		for _, act := range r.actsIn(b.current()) {
			if act.Kind == Raise {
				p.keepRaisedText(r)
				r.moveToPull(pull.Number)
			}
			if act.Kind == Revise {
				r.Authors = addPeople(r.Authors, act.By) // some of their words may have merged
			}
			p.reject(r, Superseded, "pull request "+pull.Number.String()+" was changed by hand, and merged", act)
		}
	}
	best.Edits = slices.DeleteFunc(slices.Clone(best.Edits), func(edit Applied) bool { return slices.Contains(b.Landed, edit.Acts[0]) })
	p.land(r, best, result, pull.Number)
}

// sharedWith counts the edits, from the first, that another push has too.
func (push Push) sharedWith(other Push) int {
	n := 0
	for n < len(push.Edits) && n < len(other.Edits) && slices.Equal(push.Edits[n].Acts, other.Edits[n].Acts) {
		n++
	}
	return n
}

// landOnBase settles the acts whose effect has reached the base while their pull
// request does not read as merged: the read lags, or someone copied the commit.
func (p *pass) landOnBase(r *Record) bool {
	push := r.Branch.current()
	entry, found := push.entryIn(p.base)
	onADR := slices.ContainsFunc(push.Edits, func(edit Applied) bool { return edit.On.exists() })
	if !p.baseChanged || !onADR && (!found || entry.Text == r.Text) {
		return false
	}
	n := push.shownIn(entry, p.base)
	if before, ok := r.entry(); n == 0 || ok && push.shownIn(before, p.lastBase) >= n {
		return false
	}
	push.Edits = push.Edits[:n]
	p.land(r, push, p.base, r.Branch.Pull)
	r.Branch.Landed, r.Branch.Ended = push.acts(), p.Now
	*r = r.Abandoned()
	return true
}

// land ends a push's acts, now that result holds their edits.
func (p *pass) land(r *Record, push Push, result *register.Register, pull PullNumber) {
	entry, found := push.entryIn(result)
	exact := found && len(push.Edits) > 0 && entry.Digest() == push.Edits[len(push.Edits)-1].Digest
	before, _ := r.entry()
	for _, edit := range push.Edits {
		acts := r.actsIn(Push{Edits: []Applied{edit}})
		adr, _ := adrOf(result, entry)
		switch {
		case len(acts) < len(edit.Acts):
			p.reject(r, Superseded, "its pull request merged without the other approvals standing", acts...)
			p.reportUnruledMerge(r, pull, "the "+rules[edit.Kind].noun+" in it had already lapsed or been taken back", edit.Kind.decides())
			exact = false
		case edit.Kind == Deprecate && edit.evidenceIn(entry, result) != edit.Evidence:
			p.reject(r, Lapsed, edit.On.ID+" changed before it landed", acts...)
			p.reportUnruledMerge(r, pull, edit.On.ID+" was no longer the decision that was ruled on", false)
			exact = false
		case edit.On.exists():
			p.recordLanded(r, acts, push, pull)
			if edit.Kind == Deprecate {
				p.tellLanded(r, acts[0].By, pull, edit.On.ID+" is deprecated")
			}
		case edit.Kind.ruling() && edit.Kind != Amend && !exact:
			p.reject(r, Lapsed, proposalChanged, acts...)
			p.reportUnruledMerge(r, pull, "the proposal was no longer the one that was ruled on", edit.Kind != Settle)
		case edit.Kind == Revise && !exact && found && entry.Digest() == before.Digest():
			// git can apply a change to another entry that has the same lines.
			p.reject(r, Lapsed, "pull request "+pull.String()+" merged, and left "+r.name()+" as it was; check where its words went", acts...)
		case edit.Written != "" && adr.Digest() != edit.Written:
			p.reject(r, Lapsed, "the ADR changed before it landed", acts...)
			p.reportUnruledMerge(r, pull, "the ADR was no longer the one that was approved", true)
			exact = false
		default:
			p.recordLanded(r, acts, push, pull)
			r.moveToBase()
			if edit.Kind.decides() {
				p.recordDecision(r, combine(acts), entry, pull)
			}
		}
	}
	if exact {
		r.Text, r.Number, r.File = entry.Text, entry.Number, fileOf(result, entry, false)
	}
}

// recordLanded takes one edit into the record.
func (p *pass) recordLanded(r *Record, acts []Event, push Push, pull PullNumber) {
	act := combine(acts)
	if !act.Kind.decides() && !act.Args.On.exists() {
		if entry, err := applyAlone(r.Text, act, target{number: push.Number, file: r.File, zone: p.Policy.Zone}); err == nil {
			if act.Kind == Hold {
				r.Held = p.heldBy(r.Held, entry, act.By)
			} else if act.Kind != Amend {
				r.Previous, r.Changed, r.Changer = r.Text, act.At, act.By
			}
			r.Text = entry.Text
		}
	}
	for _, each := range acts {
		p.end(r, each, Landed, "", pull)
	}
	r.Number, r.Moved = push.Number, p.Now
	if !act.Kind.ruling() {
		r.Authors = addPeople(r.Authors, act.By)
		return
	}
	r.Note = message.Say(actClause(act, "it") + " on " + p.Policy.day(act.At) + ", in ").Then(p.Memory.Repo.pull(pull)).Say(".").Then(reviewNote(acts))
}

// recordDecision takes a landed change of state into the record, and tells of it.
func (p *pass) recordDecision(r *Record, act Event, entry register.RFC, pull PullNumber) {
	r.acceptState(rules[act.Kind].to)
	r.Parked = Parked{Until: act.Args.Until, By: act.By}
	news := r.name() + " is " + review.StateWords(entry)
	switch {
	case act.Kind == Reactivate:
		news += " again"
	case r.File.exists() && entry.ID() != r.name():
		news += ", as " + entry.ID()
	}
	p.tellLanded(r, act.By, pull, news)
}

// mergedLine opens a sentence about a change that has reached the base. Its pull
// request may read as open yet, or for good if the change came another way.
func (p *pass) mergedLine(pull PullNumber) message.Line {
	if p.pulls[pull].State == PullMerged {
		return p.Memory.Repo.pullFirst(pull).Say(" merged")
	}
	return message.Say("The change in ").Then(p.Memory.Repo.pull(pull)).Say(" was merged")
}

// tellLanded tells an RFC's authors that a decision is on the base.
func (p *pass) tellLanded(r *Record, ruler Person, pull PullNumber, news string) {
	line := p.mergedLine(pull).Say(": " + message.Sentence(news))
	if authors := others(r.Authors, ruler); len(authors) > 0 {
		line = line.Say(" ").Then(mention(authors...))
	}
	p.reply(r, Notice{Lines: []message.Line{line}})
}

// reportUnruledMerge reports a merge that the bot would have stopped. why is a clause, and
// offered says whether the card will offer Confirm for what merged.
func (p *pass) reportUnruledMerge(r *Record, pull PullNumber, why string, offered bool) {
	// A revert would delete any entry that it added, which no ruling allows.
	advice := "Read what it recorded. If that is wrong, correct it in a new pull request."
	if offered {
		advice = "If what it recorded is right, press Confirm. If not, correct it in a new pull request: an entry can be reworded, reopened or superseded, but not deleted."
	}
	r.Note = p.mergedLine(pull).Say(" without a standing ruling: " + why + ". " + advice)
	p.reply(r, Notice{Lines: []message.Line{r.Note}, Broadcast: true})
	p.toldUnruled = append(p.toldUnruled, r)
}
