package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

const (
	// remindersShown bounds the RFCs that one reminder names.
	remindersShown = 20
	// morning is the hour at which a parked RFC's day comes.
	morning = 9
)

// remind prompts for what has waited long enough.
func (p *pass) remind() {
	for _, r := range p.records {
		p.promptParked(r)
	}
	after := p.Policy.RemindAfter
	if after == 0 || !p.baseRead || p.waitUntil(p.Memory.Reminded.Add(after)) {
		return
	}
	var lines []message.Line
	var turn []Person
	longestFirst := func(a, b *Record) int { return cmp.Or(a.Moved.Compare(b.Moved), cmp.Compare(a.Number, b.Number)) }
	for _, r := range slices.SortedFunc(slices.Values(p.records), longestFirst) {
		line, people := p.reminder(*r)
		if line != nil {
			lines, turn = append(lines, line), addPeople(turn, people...)
		}
	}
	if len(lines) == 0 {
		return
	}
	head := message.Say(fmt.Sprintf("%d %s waiting in %s.", len(lines), message.Plural(len(lines), "RFC is", "RFCs are"), p.Memory.Repo.Name))
	if len(turn) > 0 {
		head = head.Say(" ").Then(mention(turn...))
	}
	if rest := len(lines) - remindersShown; rest > 0 {
		lines = append(lines[:remindersShown], message.Say(fmt.Sprintf("And %d more: see /rfc list.", rest)))
	}
	p.post(Notice{Lines: slices.Insert(lines, 0, head)})
	p.Memory.Reminded = p.Now
	p.wake(p.Now.Add(after))
}

// reminder names an RFC that has waited too long for a ruling or a merge, and
// those whose turn it is.
func (p *pass) reminder(r Record) (message.Line, []Person) {
	undecided := r.Ruled == register.Open && r.Held.Paragraph == "" && r.Home != homeDropped
	if !r.HasCard || !r.Showable() || !undecided && len(r.Acts)+len(r.Pending) == 0 || p.waitUntil(r.Moved.Add(p.Policy.RemindAfter)) {
		return nil, nil
	}
	card := r.Card(p.Policy, p.Memory)
	line := message.Link(r.name(), r.Link).Say(" " + message.Excerpt(card.Title, 80) + ": ")
	people := peopleOf(card.Turn)
	confirmed, waiting := r.confirmedPull()
	switch {
	case r.Branch.Pull != 0:
		line = line.Then(p.Memory.Repo.pull(r.Branch.Pull)).Say(" is not merged.")
		people = addPeople(people, actors(r.actsIn(r.Branch.current()))...)
	case waiting:
		line = line.Then(p.Memory.Repo.pull(confirmed.Pull)).Say(" is not merged.")
		people = addPeople(people, confirmed.Confirmed...)
	case len(card.Objections) > 0 && card.State == CardOpen:
		line = line.Say("an objection is open.")
	case len(card.Objections) == 0 && card.Tally != "":
		line = line.Say(card.Tally + ".")
	case len(card.Objections) == 0 && len(card.Turn) > 0:
		line = line.Say("it waits for a ruling.")
	default:
		return nil, nil
	}
	return line, people
}

// promptParked asks again about an RFC on the day that its parking named.
func (p *pass) promptParked(r *Record) {
	day, err := time.ParseInLocation(time.DateOnly, r.Parked.Until, p.Policy.Zone)
	if err != nil || p.waitUntil(time.Date(day.Year(), day.Month(), day.Day(), morning, 0, 0, 0, p.Policy.Zone)) {
		return
	}
	line := mention(r.Parked.By).Say(", you parked " + r.name() + " until " + r.Parked.Until + ". Reactivate it, or withdraw it?")
	p.reply(r, Notice{Lines: []message.Line{line}, Broadcast: true})
	r.Parked = Parked{}
}

// promptHolds tells an approver that a pull request which their hold names has merged.
func (p *pass) promptHolds() {
	for _, r := range p.records {
		if r.Ruled == register.Parked {
			continue
		}
		// One that landed in this pass names pull requests that the snapshot was not asked for.
		watched := p.stored[r.Key].Held.Pulls
		var merged []PullNumber
		r.Held.Pulls = slices.DeleteFunc(r.Held.Pulls, func(n PullNumber) bool {
			pull, found := p.pulls[n]
			if pull.State == PullMerged {
				merged = append(merged, n)
			}
			return pull.State == PullMerged || !found && slices.Contains(watched, n)
		})
		if len(merged) == 0 {
			continue
		}
		line := mention(r.Held.holders()...).Say(fmt.Sprintf(", your hold on %s names %s, which %s merged.", r.name(), message.IDs(merged), message.Plural(len(merged), "has", "have")))
		if len(r.Held.Pulls) > 0 {
			line = line.Say(" Not merged yet: " + message.IDs(r.Held.Pulls) + ".")
		} else {
			line = line.Say(" Promote it now?")
		}
		p.reply(r, Notice{Lines: []message.Line{line}, Broadcast: len(r.Held.Pulls) == 0})
	}
}
