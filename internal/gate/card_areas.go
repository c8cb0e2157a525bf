package gate

import (
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/message"
)

// mostMentioned bounds the missing approvers whom one line names.
const mostMentioned = 12

// tally says which areas have agreed to what the card waits for: a change by hand if
// there is one, else the ruling on the card itself. It is empty if no area is missing.
func (v view) tally(state CardState) string {
	for _, pending := range v.record.Pending {
		if a := v.policy.forChange(pending); a.hasAreas() && !a.enough(pending.Confirmed) {
			return a.tally(pending.Confirmed)
		}
	}
	if approved := actors(v.decision); (v.known && state == CardOpen || v.contested()) && !v.authority.enough(approved) {
		return v.authority.tally(approved)
	}
	return ""
}

// areaLines name the approvers who are missing, and the patterns that match nothing.
func (v view) areaLines(state CardState) []message.Line {
	var lines []message.Line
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
