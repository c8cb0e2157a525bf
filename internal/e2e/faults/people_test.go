package faults

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// attempt is a person's try at an act, as they saw it go.
type attempt struct {
	user   string
	kind   gate.Kind
	card   rig.Card   // as it was on their screen; zero for a raise
	values rig.Values // nil if there is no form

	began, ended time.Time
	answer       answer
}

type answer string

const (
	accepted answer = "accepted"
	refused  answer = "refused"
	unclear  answer = "unclear" // Slack showed an error, or could not be sure to show a refusal
)

// try makes an attempt once. Only a form that got no answer is sent again, as
// it stands, once the bot is back.
func (w *world) try(a attempt) answer {
	a.began = time.Now()
	if a.values == nil {
		a.answer = w.press(a)
	} else {
		a.answer = w.fillIn(a)
	}
	a.ended = time.Now()
	w.note("%s: %s %s %q: %s", a.user, a.kind, a.card.RFC, a.values, a.answer)
	w.attempts = append(w.attempts, a)
	time.Sleep(time.Millisecond) // so that an act's time names its attempt
	return a.answer
}

// insist tries until the act is accepted, or shows on the card.
func (w *world) insist(a attempt) {
	w.t.Helper()
	for range 5 {
		if w.try(a) == accepted {
			return
		}
		if w.pass(10 * time.Second); a.values == nil && w.cardOf(a.card.RFC).State != a.card.State {
			return
		}
	}
	w.t.Fatalf("%s cannot %s", a.user, a.kind)
}

func (w *world) click(a attempt) error {
	if a.kind == gate.Raise {
		_, err := w.Slack.Command(w.t.Context(), fakeslack.Command{User: a.user, Text: "raise"})
		return err
	}
	_, err := w.Slack.Click(w.t.Context(), fakeslack.Click{User: a.user, TS: a.card.TS, Action: string(a.kind), Blocks: a.card.Blocks})
	return err
}

func (w *world) press(a attempt) answer {
	told := len(w.Slack.State().Ephemeral)
	w.closeForms(a.user)
	err := w.click(a)
	switch {
	case w.hasForm(a.user): // one click was not enough
		return w.submit(a)
	case len(w.Slack.State().Ephemeral) > told:
		return refused
	case err != nil || len(w.callsSince(a.began, named("response_url"))) > 0 || time.Since(a.began) > 2*time.Second:
		return unclear
	}
	return accepted
}

func (w *world) hasForm(user string) bool {
	return slices.ContainsFunc(w.Slack.State().Forms, func(form fakeslack.View) bool { return form.User == user })
}

func (w *world) closeForms(user string) {
	for w.hasForm(user) {
		_, _ = w.Slack.Cancel(w.t.Context(), user) // it closes whether or not the bot hears
	}
}

func (w *world) fillIn(a attempt) answer {
	w.closeForms(a.user)
	if _ = w.click(a); !w.hasForm(a.user) { // the form tells how the click went
		return refused
	}
	return w.submit(a)
}

func (w *world) submit(a attempt) answer {
	failed := refused
	for pause := 6 * time.Second; pause < time.Minute; pause *= 2 {
		result, err := w.Slack.Submit(w.t.Context(), fakeslack.Submit{User: a.user, Values: a.values})
		if err == nil && len(result.Errors) == 0 {
			return accepted
		}
		var again bool
		for _, words := range result.Errors {
			again = strings.Contains(words, "submit it again")
		}
		if err == nil && !again {
			break
		}
		failed = unclear
		w.pass(pause)
	}
	return failed
}

// cardOf returns an RFC's newest card.
func (w *world) cardOf(id string) rig.Card {
	w.t.Helper()
	return w.CardWhere("of "+id, func(c rig.Card) bool { return c.RFC == id })
}

func (w *world) raise(title string) {
	w.t.Helper()
	w.insist(attempt{user: rig.Author, kind: gate.Raise, values: rig.Values{"title": title, "proposal": "It is worth a try."}})
}

func (w *world) approve(id string) {
	w.t.Helper()
	w.insist(attempt{user: rig.Approver, kind: gate.Approve, card: w.cardOf(id)})
}

func (w *world) withdraw(id string) {
	w.t.Helper()
	w.insist(attempt{user: rig.Approver, kind: gate.Withdraw, card: w.cardOf(id), values: rig.Values{"reason": "It is not needed."}})
}

func (w *world) revise(id, proposal string) {
	w.t.Helper()
	w.insist(attempt{user: rig.Author, kind: gate.Revise, card: w.cardOf(id), values: rig.Values{"proposal": proposal}})
}

// commitByHand pushes a change as a person.
func (w *world) commitByHand(change fakegithub.Change) {
	w.t.Helper()
	w.note("a person pushes to %q: %.60q", change.Branch, change.Message)
	sha, err := w.Repo.Commit(change)
	w.Must(err)
	if change.Branch != "" {
		w.additions = append(w.additions, addition{change.Branch, sha})
	}
}

// proposalLine is the first line of an entry's proposal.
var proposalLine = regexp.MustCompile(`(?m)^\*\*Proposal\.\*\*.*$`)

// reword changes an entry's proposal by hand, on a new branch or on the base.
func (w *world) reword(branch string, e entry, proposal string) {
	w.t.Helper()
	text := proposalLine.ReplaceAllLiteralString(e.text, "**Proposal.** "+proposal)
	w.commitByHand(fakegithub.Change{Branch: branch, Message: "Reword " + e.id + ": " + proposal,
		Files: map[string]string{rig.RFCFile: strings.Replace(w.File(rig.RFCFile), e.text, text, 1)}})
}

func (w *world) openPulls() []fakegithub.Pull {
	return slices.DeleteFunc(w.Repo.Pulls(), func(p fakegithub.Pull) bool { return p.State != "open" })
}

func green(p fakegithub.Pull) bool { return p.Mergeable && p.Statuses[rig.Check] == "success" }
