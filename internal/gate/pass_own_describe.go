package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// describe says what a pull request with these acts does, why, and on whose word.
func (p *pass) describe(r Record, due [][]Event) Description {
	entry := r.standing(p.Policy).entry
	last := combine(due[len(due)-1])
	d := Description{Act: last.Kind, Number: r.Number, ID: r.File.ID, Title: entry.Title, CardURL: r.Link, Why: why(last)}
	if adr, found := last.Args.On.In(p.base); found {
		d.ID, d.Title = adr.ID(), adr.Title
	}
	d.Summary = headline(r, last) + ": " + d.Title
	if due[0][0].Kind == Raise && last.Kind == Revise {
		d.Act, d.Summary = Raise, headline(r, due[0][0])+": "+entry.Title
	}
	for _, acts := range due {
		d.What = append(d.What, message.Say(p.effect(r, entry, combine(acts))))
		for _, act := range acts {
			d.Who = append(d.Who, message.Say(actClause(act, r.name())+" "+act.place()+" on "+p.Policy.day(act.At)+"."))
			d.Trailers = append(d.Trailers, trailer(r, act))
		}
	}
	return d
}

// describeTakingBack is for a commit on an author's branch that only removes the bot's lines.
func (p *pass) describeTakingBack(r Record) Description {
	title := r.standing(p.Policy).entry.Title
	return Description{Act: Undo, Number: r.Number, ID: r.File.ID, Title: title, CardURL: r.Link,
		Summary: "Take back the ruling on " + r.name() + ": " + title,
		What:    []message.Line{message.Say("Removes the lines that recorded it, since it no longer stands. The author's own text stays.")}}
}

// subject names the entry that an act on a record edits.
func (act Event) subject(r Record) string { return cmp.Or(act.Args.On.ID, r.name()) }

func headline(r Record, act Event) string {
	switch {
	case act.Kind != Approve:
	case r.ADR != 0:
		return "Promote " + r.name() + " to " + r.ADR.String()
	case r.becomes() != "":
		return "Approve " + r.name() + " as " + r.becomes()
	}
	return message.Capital(string(act.Kind)) + " " + act.subject(r)
}

// effect says what an act does to the files.
func (p *pass) effect(r Record, entry register.RFC, act Event) string {
	inLedger := func(n register.ADRNumber) bool { _, found := p.base.ADR(n); return found }
	if act.Kind == Amend && (r.File.IsRecord() || act.Args.On.exists()) {
		return "Adds a dated note to " + act.subject(r) + "."
	}
	if act.Kind == Amend && !slices.ContainsFunc(entry.ADRs, inLedger) {
		return "Adds a dated note to " + r.name() + ". The ledger has no ADR of it to note."
	}
	if act.Kind != Approve {
		return fmt.Sprintf(rules[act.Kind].effect, act.subject(r))
	}
	text := "Marks " + r.name() + " promoted, and writes " + cmp.Or(r.becomes(), "its ADR")
	if r.File.IsRecord() {
		text = "Records the approval in the file of " + cmp.Or(r.becomes(), r.name())
	}
	for _, link := range []struct {
		verb string
		adrs []register.ADRNumber
	}{{"supersedes", act.Args.Supersedes}, {"amends", act.Args.Amends}} {
		if len(link.adrs) > 0 {
			text += ", which " + link.verb + " " + message.IDs(link.adrs)
		}
	}
	return text + "."
}

func why(act Event) string {
	switch {
	case act.Kind == Approve && act.Args.Draft.Proposal != "":
		return message.AddParagraph(message.AddParagraph(act.Args.Draft.Decision, act.Args.Text), "The ADR quotes the rest of the proposal, which applies as far as it fits this decision.")
	case act.Kind == Approve:
		return message.AddParagraph(act.Args.Draft.Decision, act.Args.Text)
	case slices.Contains([]Kind{Raise, Revise}, act.Kind):
		return act.Args.Wording.Proposal
	}
	return act.Args.Text
}

func trailer(r Record, act Event) Trailer {
	value := fmt.Sprintf("%s %s by %s (%s) at %s", act.Kind, act.subject(r), act.By.Name, act.By.ID, act.At.UTC().Format(time.RFC3339))
	if act.Seen != "" {
		value += " on " + string(act.Seen)
	}
	if act.byReview() {
		value += " by a review on GitHub, " + act.Args.Review.URL
	}
	return Trailer{Name: "Rfcgate-Act", Value: value}
}
