package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// status says where the RFC stands, chief line first.
func (v view) status(state CardState) []message.Line {
	lines := []message.Line{v.headline(state)}
	if state == CardPromoted {
		lines = append(lines, v.record.Standing.line())
	}
	if state != CardOpen && state != CardHeld && v.contested() {
		lines = append(lines, v.open(state))
	}
	if v.record.Home != homeDropped && state != CardDropped {
		lines = append(lines, v.areaLines(state)...)
		lines = append(lines, v.pullLines()...)
	}
	lines = append(lines, reviewLines(v.record.liveActs())...)
	if v.record.Trouble != "" {
		lines = append(lines, message.Say(v.record.Trouble))
	}
	lines = append(lines, v.unknownAuthors())
	if state != CardWaiting {
		lines = append(lines, v.record.Note)
	}
	return slices.DeleteFunc(lines, func(line message.Line) bool { return len(line) == 0 })
}

func (v view) headline(state CardState) message.Line {
	switch state {
	case CardWaiting:
		return v.awaitedMerge()
	case CardPromoted:
		if v.record.Home == homeLedger && v.record.LoneADR.ADR == 0 {
			return message.Say("Merged.") // it may be a picture, or a deletion
		}
		if v.record.Home == homeLedger {
			return message.Say("In the ledger.")
		}
		return message.Say(message.Capital(review.StateWords(v.entry)) + ".")
	case CardWithdrawn:
		return message.Say("Withdrawn.")
	case CardParked:
		if until := v.record.Parked.Until; until != "" {
			return message.Say("Parked until " + until + ".")
		}
		return message.Say("Parked.")
	case CardDropped:
		return message.Say("Dropped: it is not on " + v.repo.Base + ".")
	}
	return v.open(state)
}

func (v view) open(state CardState) message.Line {
	switch {
	case len(v.objections) > 0:
		line := message.Say("Blocked by " + names(actors(v.objections)) + "'s objection.")
		if turn := v.answerers(); len(turn) > 0 {
			line = line.Say(" It is " + names(turn) + "'s turn.")
		} else {
			line = line.Say(" It is the author's turn.")
		}
		if v.promoting() {
			line = line.Say(" " + actClause(combine(v.decision), "it") + "; the promotion waits until the objection is resolved.")
		}
		return line
	case v.deprecating():
		return message.Say(names(actors(v.decision)) + message.Plural(len(v.decision), " asks", " ask") + " to deprecate " + v.decision[0].Args.On.ID +
			": " + v.authority.progress(actors(v.decision)) + ".")
	case v.promoting():
		return message.Say(actClause(combine(v.decision), "it") + ": " + v.authority.progress(actors(v.decision)) + ".")
	case state == CardHeld && v.record.Held.By.Name != "":
		return message.Say("Approved by " + names(v.record.Held.holders()) + ", with the promotion held.")
	case state == CardHeld:
		return message.Say("Held, unconfirmed.")
	case v.known && v.entry.State == register.Unknown:
		line := message.Say("Its status line cannot be read. Run rfcgate lint, and fix it in git.")
		for _, act := range v.waiting {
			line = line.Say(" " + actName(act) + " waits until then.")
		}
		return line
	}
	if tally := v.tally(state); tally != "" {
		return message.Say("Open: " + tally + ".")
	}
	if quorum := v.authority.needed[0].Quorum; quorum > 1 {
		return message.Say(fmt.Sprintf("Open: it needs %d approvals.", quorum))
	}
	return message.Say("Open: it is an approver's turn.")
}

// unknownAuthors says so where self-approval is off and the bot cannot tell
// whether an approver is an author.
func (v view) unknownAuthors() message.Line {
	promotable := v.undecided() && v.entry.State == register.Open
	var authors []Person
	if promotable {
		authors = v.authors
	}
	for _, pending := range v.record.Pending {
		if pending.Promotes {
			promotable, authors = true, addPeople(authors, pending.Authors...)
		}
	}
	unknown := slices.DeleteFunc(slices.Clone(authors), func(who Person) bool { return who.ID != "" || strings.HasSuffix(who.Name, "[bot]") })
	switch {
	case v.policy.SelfApproval || !promotable:
	case len(authors) == 0:
		return message.Say("Self-approval is off, but the author is unknown: it was written before the bot came. If you wrote it, leave it to another approver.")
	case len(unknown) > 0:
		return message.Say("Self-approval is off, but the author " + names(unknown) + " is unknown in Slack, and so could approve. Add that login to people, in the bot's configuration.")
	}
	return nil
}

// awaitedMerge says who ruled what, and what the merge waits for.
func (v view) awaitedMerge() message.Line {
	rulings := v.editingRulings()
	if v.decided() {
		rulings = append(rulings, combine(v.decision))
	}
	if len(rulings) == 0 {
		pending, _ := v.record.confirmedPull()
		return message.Say("Waiting for merge: " + names(pending.Confirmed) + " confirmed ").
			Then(v.repo.pull(pending.Pull)).Say(", which " + pending.Summary + ".")
	}
	deeds := make([]string, len(rulings))
	for i, act := range rulings {
		deeds[i] = actClause(act, "it")
	}
	line := message.Say("Waiting for merge: " + strings.Join(slices.Compact(deeds), "; ") + ".")
	switch {
	case v.record.becomes() != "":
		return line.Say(" It will be " + v.record.becomes() + ".")
	case v.promoting() && v.policy.Wait > 0:
		return line.Say(" The promotion follows the waiting period, which runs until " + v.policy.moment(v.waitEnds()) + ".")
	}
	return line
}

// pullLines names the pull requests that bear on the RFC.
func (v view) pullLines() []message.Line {
	r := v.record
	var lines []message.Line
	if r.Home == homePull {
		lines = append(lines, message.Say("It lives in ").Then(v.repo.pull(r.Where)).Say(", which is not merged yet. "+v.whereRulingsGo()))
		if r.File.Unruled && v.undecided() && !v.decided() {
			if said := r.File.saysUnaccepted(v.entry.Text); said != "" {
				lines = append(lines, message.Say("⚠️ Its file "+said+". That is its author's word, and a ruling replaces it."))
			}
		}
		if _, said := r.pendingIn(r.Where); r.Fault != "" && !said {
			lines = append(lines, v.repo.pullFirst(r.Where).Say(" cannot merge yet. "+r.Fault))
		}
	}
	if r.Branch.Pull != 0 {
		waitsFor := readinessWords[r.Branch.Readiness]
		if r.Trouble != "" && (r.Branch.Readiness == Conflicted || r.Branch.Readiness == Behind) {
			waitsFor = "" // the bot is not fixing it, and Trouble says why
		}
		lines = append(lines, v.repo.pullFirst(r.Branch.Pull).Say(" "+v.carrying()+waitsFor+"."))
	}
	for _, revision := range r.Revisions {
		lines = append(lines, v.repo.pullFirst(revision.Pull).Say(" proposes a revision; see the card thread."))
	}
	for _, pull := range r.Conflicts {
		lines = append(lines, conflictLine(v.repo, pull))
	}
	for _, pending := range r.Pending {
		if pending.Fault != "" && pending.Pull != 0 {
			lines = append(lines, v.repo.pullFirst(pending.Pull).Say(" cannot merge yet. "+pending.Fault))
		}
		if v.policy.forChange(pending).enough(pending.Confirmed) && !pending.ruled() {
			lines = append(lines, pendingLine(v.policy, v.repo, pending))
		}
		if warning := pending.otherName(v.policy, pending.Confirmed); pending.ruled() && warning != "" {
			lines = append(lines, message.Say(warning))
		}
	}
	return lines
}

// whereRulingsGo says what becomes of a ruling on an RFC in a person's pull request.
func (v view) whereRulingsGo() string {
	r := v.record
	switch {
	case r.Unwritten && v.decided():
		return refusal(v.decision[0], "it")
	case r.Foreign || !v.policy.addsToAuthor(r):
		return "A ruling waits for that merge."
	case v.decided() && slices.ContainsFunc(r.Added, func(added Added) bool {
		return !added.Sent.IsZero() && added.decides() && len(r.actsIn(added.Push)) > 0
	}):
		return "The ruling is on its branch, so merging it finishes the decision."
	}
	return "The bot adds each ruling to its branch."
}

// carrying says what the bot's pull request holds: "carries the proposal and the approval".
func (v view) carrying() string {
	var nouns []string
	for _, edit := range v.record.Branch.current().Edits {
		if noun := "the " + rules[edit.Kind].noun; !slices.Contains(nouns, noun) {
			nouns = append(nouns, noun)
		}
	}
	return "carries " + message.And(nouns)
}

var readinessWords = map[Readiness]string{
	Conflicted:    "; it has a conflict, which the bot is fixing",
	Behind:        "; it is behind the base, which the bot is fixing",
	NeedsReview:   "; it waits for a review, or on another of the repository's rules, such as who may push to the base",
	MayQueue:      "; it waits for a review, or to be put in the merge queue",
	Restricted:    "; a rule restricts updates of the base, so a person who may bypass it must merge it",
	ChecksRunning: "; it waits for its checks",
	ChecksFailing: "; a check on it is failing",
	Queued:        "; it is in the merge queue",
	Dequeued:      "; it has left the merge queue, and someone must put it back",
}

// moved is when the RFC last changed state or text, or was acted on.
func (v view) moved() time.Time {
	at := v.record.Moved
	for _, act := range v.record.Acts {
		at = latest(at, act.At)
	}
	return at.UTC()
}
