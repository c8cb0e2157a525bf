package gate

import (
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
)

// Reporting says where people's pull requests get the report, or the decisions on their files.
type Reporting int

// A public repository has to ask: the report quotes Slack, and strangers read both.
const (
	ReportNowhere Reporting = iota
	ReportIfPrivate
	ReportEverywhere
)

// ReportedRFC is one RFC's part of the report. Each line opens with State, Ruling,
// Objection or Turn, and a colon; programs may depend on that.
type ReportedRFC struct {
	Heading message.Line
	Lines   []message.Line
}

func (r Reporting) in(s *Snapshot) bool {
	return r == ReportEverywhere || r == ReportIfPrivate && s.Private
}

func (p *pass) reports() bool { return p.Policy.Report.in(p.Snapshot) }

// report holds no commit and no time of day but the end of a wait, so it changes only when something happens.
func (p *pass) report(pull Pull) (report []ReportedRFC, ready bool) {
	ready = true
	for _, r := range p.records {
		if !r.bearsOn(pull.Number) || !r.Showable() {
			continue
		}
		if r.Link == "" && p.waitUntil(latest(r.Moved, r.lastAsked()).Add(cardGrace)) {
			ready = false
		}
		v := view{policy: p.Policy, repo: p.Memory.Repo, record: *r, standing: r.standing(p.Policy)}
		heading := r.name()
		if title := v.entry.Title + r.LoneADR.Title; title != "" && title != heading {
			heading += ": " + title
		}
		report = append(report, ReportedRFC{message.Link(heading, r.Link), v.reportLines(pull, p.Now)})
	}
	// Records that are new in this pass come last, and in the next they do not.
	slices.SortStableFunc(report, func(a, b ReportedRFC) int {
		return slices.Compare([]byte(a.Heading.String()), []byte(b.Heading.String()))
	})
	return report, ready
}

func (v view) reportLines(pull Pull, now time.Time) []message.Line {
	state := v.state()
	first := message.Say("State: " + string(state) + ".")
	pending, asks := v.record.pendingIn(pull.Number)
	if asks {
		first = first.Say(" This pull request " + pending.Summary + ".")
	} else if v.record.revisedIn(pull.Number) {
		first = first.Say(" This pull request revises it; the rulings so far are on the text without that.")
	}
	lines := []message.Line{first}
	// A hold lands as soon as it is on the branch, so it is no longer among the acts.
	if state == CardHeld && v.record.Held.By.Name != "" && len(ofKind(v.edits, Hold)) == 0 {
		lines = append(lines, message.Say("Ruling: "+names(v.record.Held.holders())+" approved it, and held the promotion. The proposal's text says until when."))
	}
	for _, act := range v.rulings() {
		if act.Kind != Confirm {
			lines = append(lines, withText("Ruling: "+actClause(act, "it")+" "+act.place(), act.Args.Text))
		} else if act.Where == pull.Number {
			lines = append(lines, message.Say("Ruling: "+act.By.Name+" confirmed it "+act.place()+"."))
		}
	}
	if asks && pending.Owner != v.record.Key && len(pending.Confirmed) > 0 {
		lines = append(lines, message.Say("Ruling: "+names(pending.Confirmed)+" confirmed it."))
	}
	for _, act := range v.objections {
		lines = append(lines, withText("Objection: "+act.By.Name+", "+act.place(), act.Args.Text))
	}
	return append(lines, message.Say("Turn: "+v.reportTurn(state, pull, now)))
}

// withText ends a sentence with what a person typed, if anything.
func withText(sentence, typed string) message.Line {
	if typed == "" {
		return message.Say(sentence + ".")
	}
	return message.Say(sentence + ": ").Say(typed)
}

// reportTurn opens with "author", "objector", "approver" or "nobody".
func (v view) reportTurn(state CardState, pull Pull, now time.Time) string {
	pending, asks := v.record.pendingIn(pull.Number)
	switch {
	case len(v.objections) > 0:
		turn := v.answerers()
		if len(turn) > 0 && slices.ContainsFunc(actors(v.objections), turn[0].is) {
			return "objector. " + names(turn) + " must say whether the new text answers the objection."
		}
		return "author. Answer the objection with a push, or in the card's thread."
	case asks && pending.Fault != "", !asks && v.record.Where == pull.Number && v.record.Fault != "":
		return "author. Fix what the check found."
	case v.record.Unwritten:
		return "author. The proposal is not accepted, so do not merge it."
	case !asks && v.decided() && v.record.revisedIn(pull.Number):
		return "author. It has been ruled on, and merging this first would lapse that."
	case !asks && v.decided() && v.promoting() && v.wait > 0 && now.Before(v.waitEnds()):
		return "nobody. It waits for the waiting period, which runs until " + v.policy.moment(v.waitEnds()) + "."
	case asks && pending.ruled(), !asks && v.decided():
		return "author. The ruling is complete, and takes effect after the merge."
	case asks && v.policy.forChange(pending).enough(pending.Confirmed):
		return "nobody. It waits for " + pending.Waits + "."
	case asks && len(pending.Confirmed) > 0:
		return "approver. It waits for " + pending.Waits + "."
	case !asks && (v.promoting() || state == CardOpen && v.authority.hasAreas()):
		return "approver. It waits for " + v.authority.awaited(actors(v.decision)) + "."
	case asks || state == CardOpen:
		return "approver."
	}
	return "nobody."
}

// uncounted leaves out those who have ruled since, in Slack, and reasons from before the last push.
func (p *pass) uncounted(pull Pull) []message.Line {
	var lines []message.Line
	for _, u := range p.Memory.Reviews[pull.Number].Uncounted {
		ruledSince := slices.ContainsFunc(p.records, func(r *Record) bool {
			return r.bearsOn(pull.Number) && slices.ContainsFunc(r.liveActs(), func(act Event) bool { return act.isRuling() && act.By.is(u.By) && !act.byReview() })
		})
		if p.reports() && !ruledSince && u.Head == pull.Head {
			lines = append(lines, message.Say("To "+u.By.Name+", at the time: "+u.Why))
		}
	}
	return lines
}
