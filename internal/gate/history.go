package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
)

// Moment is one line of an RFC's history.
type Moment struct {
	At   time.Time
	Line message.Line
	// Quote is the Markdown that the person typed, if any.
	Quote string
}

// History tells one RFC's events, in their order.
func History(m Memory, events []Event) []Moment {
	var moments []Moment
	for _, event := range events {
		i := slices.IndexFunc(events, func(e Event) bool { return e.Seq == event.Target })
		var line message.Line
		var quote string
		switch {
		case !event.Kind.Ends() && event.Target != 0 && i >= 0:
			line = reversalLine(event, events[i], message.Say(events[i].By.Name))
		case !event.Kind.Ends():
			line = message.Say(message.Sentence(actClause(event, subject(event)))).Then(event.reviewLink())
			if event.Kind != Confirm {
				quote = event.Args.Text
			}
		case i >= 0 && events[i].Target == 0 && !reversed(events, events[i]):
			line = outcomeLine(m.Repo, events[i], event)
		default:
			continue
		}
		moments = append(moments, Moment{At: event.At, Line: line, Quote: quote})
	}
	return moments
}

// reversed reports whether an act was undone or resolved, which its outcome would only repeat.
func reversed(events []Event, act Event) bool {
	return slices.ContainsFunc(events, func(e Event) bool { return !e.Kind.Ends() && e.Target == act.Seq })
}

func subject(act Event) string {
	if act.Args.ID != "" || act.Args.Number == 0 {
		return cmp.Or(act.Args.ID, "it")
	}
	return act.Args.Number.String()
}

// outcomeLine tells how an act ended.
func outcomeLine(repo Repo, act, outcome Event) message.Line {
	if outcome.Kind != Landed {
		return message.Say(actName(act) + " " + endWords[outcome.Kind] + ": " + message.Sentence(outcome.Args.Text))
	}
	if outcome.Args.Pull == 0 {
		return message.Say(actName(act) + " is on record.")
	}
	return message.Say(actName(act) + " landed in ").Then(repo.pull(outcome.Args.Pull)).Say(".")
}

var endWords = map[Kind]string{Lapsed: "lapsed", Cancelled: "is cancelled", Superseded: "is superseded"}
