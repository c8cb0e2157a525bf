package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
)

// takeover is what this pass said of a pull request that a person took over.
type takeover struct {
	notice int // its index in the plan
	// ruled is the change as the bot wrote it.
	ruled PendingConfirm
}

// continueOrAnnounce keeps the age of a change that was pending already, or
// announces a new one.
func (p *pass) continueOrAnnounce(owner *Record, pending PendingConfirm) PendingConfirm {
	if old, found := owner.findPending(pending.Pull, pending.ChangeDigest); found {
		pending.Since, pending.RuledText = old.Since, old.RuledText
		return pending
	}
	pending.Since = p.Now
	earlier, again := owner.pendingIn(pending.Pull)
	if again && pending.Pull != 0 {
		pending.RuledText = earlier.RuledText
		if slices.ContainsFunc(owner.liveActs(), func(act Event) bool { return earlier.is(act.Where, act.Seen) }) {
			pending.RuledText = earlier.text()
		}
	}
	told := pending.Pull == 0 && slices.Contains(p.toldUnruled, owner)
	if pending.Pull == 0 && !told && p.landedNow(owner) {
		owner.Note = nil // it is about a ruling that the base has undone already
	}
	taken, takenNow := p.takeovers[pending.Pull]
	switch {
	case told || pending.Holds || owner.TakenOver.Pull == pending.Pull && owner.TakenOver.ChangeDigest == pending.ChangeDigest:
	case takenNow && owner.Key == p.plan.Notices[taken.notice].Key:
		pending.RuledText = taken.ruled.text()
		notice := &p.plan.Notices[taken.notice]
		notice.Diff, notice.Confirm = pending.diffFrom(pending.RuledText), pending.ref(owner.Announced)
	case !p.stored[owner.Key].HasCard:
		owner.HasCard = true // the card is new, and so is announcement enough
	case pending.Pull == 0 && again:
	case again:
		line := message.Say("What ").Then(p.Memory.Repo.pull(pending.Pull)).Say(" would record has changed. It now " + pending.Summary + ", and needs a ruling.")
		if requesters := actors(owner.changesRequested(pending.Pull)); len(requesters) > 0 {
			line = line.Say(" ").Then(mention(requesters...)).Say(": does this answer you?")
		}
		p.reply(owner, Notice{Lines: []message.Line{line}, Diff: pending.diffFrom(earlier.text()), Confirm: pending.ref(owner.Announced)})
	default:
		p.reply(owner, Notice{Lines: []message.Line{pendingLine(p.Policy, p.Memory.Repo, pending)}, Broadcast: pending.Pull != 0})
	}
	return pending
}

// endUnmatched ends a confirmation whose change is no longer pending.
func (p *pass) endUnmatched(r *Record, act Event) {
	changed := "what pull request " + act.Where.String() + " would record has changed"
	taken, takenNow := p.takeovers[act.Where]
	switch pull := p.pulls[act.Where]; {
	case act.Where == 0:
		p.reject(r, Lapsed, "the register changed again", act)
	case takenNow && p.plan.Notices[taken.notice].Confirm.Key != "":
		// Improving an ADR is ordinary work, so the one message says it all.
		p.end(r, act, Lapsed, changed, 0)
		notice := &p.plan.Notices[taken.notice]
		notice.Lines = append(notice.Lines, mention(act.By).Say(": you ruled on the earlier words. Confirm these, or request changes."))
	case pull.State == PullOpen:
		p.reject(r, Lapsed, changed, act)
	case pull.State == PullMerged:
		p.reject(r, Lapsed, "pull request "+act.Where.String()+" merged with other text", act)
	default:
		pull.Number = act.Where
		p.revoke(r, pull, act)
	}
}
