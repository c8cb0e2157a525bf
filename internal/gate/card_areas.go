package gate

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/message"
)

// mostMentioned bounds the missing approvers whom one line names.
const mostMentioned = 12

// awaitedAreas returns the authority over what the card waits for, and who has agreed: a change
// by hand if there is one, else the ruling on the card itself. waits is false if no area is missing.
func (v view) awaitedAreas(state CardState) (a authority, approved []Person, waits bool) {
	for _, pending := range v.record.Pending {
		if a := v.policy.forChange(pending); a.hasAreas() && !a.enough(pending.Confirmed) {
			return a, pending.Confirmed, true
		}
	}
	approved = actors(v.decision)
	return v.authority, approved, (v.known && state == CardOpen || v.contested()) && v.authority.hasAreas() && !v.authority.enough(approved)
}

// tally says which of those areas have agreed.
func (v view) tally(state CardState) string {
	if a, approved, waits := v.awaitedAreas(state); waits {
		return a.tally(approved)
	}
	return ""
}

// unreachableLines warn of the areas that would wait for ever. Only Slack knows how many a group holds.
func (v view) unreachableLines(state CardState) (lines []message.Line) {
	a, approved, waits := v.awaitedAreas(state)
	for _, area := range a.lacking(approved) {
		if can := a.reachable(area, approved); waits && !area.Unsure && can < area.Quorum {
			lines = append(lines, message.Say(fmt.Sprintf("⚠️ The quorum of %s is %d, and %d can approve this. Add approvers or lower the quorum, in the bot's configuration.",
				area.title(), area.Quorum, can)))
		}
	}
	return lines
}

// areaLines name the approvers who are missing, and the patterns that match nothing.
func (v view) areaLines(state CardState) []message.Line {
	lines := v.unreachableLines(state)
	if len(v.objections) == 0 && v.tally(state) != "" {
		lines = append(lines, waitingFor(v.turn(state)))
	}
	if unmatched := v.record.Unmatched; len(unmatched) > 0 && v.undecided() {
		var names []string
		for _, area := range v.policy.Areas {
			names = append(names, area.Name)
		}
		lines = append(lines, message.Say("⚠️ It applies to "+message.Excerpt(message.And(unmatched), 200)+", which "+message.Plural(len(unmatched), "is", "are")+
			" no area, and no path on "+v.repo.Base+". If that is a slip, revise it. "+message.Plural(len(names), "The area is ", "The areas are ")+message.Excerpt(message.And(names), 300)+"."))
	}
	return lines
}

// waitingFor mentions the approvers who are missing, if any are known.
func waitingFor(missing []UserID) message.Line {
	if len(missing) == 0 {
		return nil
	}
	line := message.Say("Waiting for ").Then(mention(peopleOf(missing[:min(len(missing), mostMentioned)])...))
	if rest := len(missing) - mostMentioned; rest > 0 {
		line = line.Say(" and " + strconv.Itoa(rest) + " more")
	}
	return line.Say(".")
}

// stillMissing follows the news of an approval or a confirmation, where areas have yet to agree.
func (r Record) stillMissing(p Policy, act Event) message.Line {
	if len(p.Areas) == 0 {
		return nil
	}
	s := r.standing(p)
	acts := s.decision
	if act.Kind == Confirm {
		acts = r.confirmations(PendingConfirm{Pull: act.Where, ChangeDigest: act.Seen})
	}
	a := s.authorityFor(p, r, act.Kind, Ref{Where: act.Where, Seen: act.Seen})
	if !a.hasAreas() || a.enough(actors(acts)) || !slices.Contains(seqs(acts), act.Seq) {
		return nil
	}
	return message.Say(" So far: " + a.tally(actors(acts)) + ". ").Then(waitingFor(a.missing(actors(acts))))
}
