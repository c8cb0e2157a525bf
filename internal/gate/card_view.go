package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// Showable reports whether the record has enough for a card. A raise has not
// until a pass has numbered it.
func (r Record) Showable() bool { return r.Number != 0 || r.File.exists() || r.Home == homeLedger }

// Card returns what people are shown of the record. It does not depend on the
// time, so a card changes only when something happens.
func (r Record) Card(p Policy, m Memory) Card {
	v := view{policy: p, repo: m.Repo, record: r, standing: r.standing(p)}
	card := Card{
		Key: r.Key, Number: r.Number, File: r.File, Title: v.entry.Title, Text: v.entry.Text, ADRs: v.entry.ADRs,
		Authors: v.authors, Objections: v.objections, Moved: v.moved(),
		Ref: Ref{Key: r.Key}, Decisions: r.Decisions, Unlisted: r.Home == homeLedger && !r.HasCard && !r.SeenArriving,
	}
	if rulings := v.rulings(); len(rulings) > 0 {
		card.Ref.After, card.Ref.Rulings = rulings[len(rulings)-1].Seq, len(rulings)
	}
	if r.Home == homeLedger {
		if card.Title = r.LoneADR.Title; r.LoneADR.ADR != 0 {
			card.ADRs = []register.ADRNumber{r.LoneADR.ADR}
		}
	}
	if v.known {
		card.Ref.Seen = v.entry.Digest()
	}
	card.State = v.state()
	card.Status, card.Acts, card.Turn = v.status(card.State), v.offers(card.State), v.turn(card.State)
	if card.State == CardPromoted {
		card.Standing = r.Standing
	}
	card.Confirms, card.Tally = v.confirms(card.Ref.After), v.tally(card.State)
	card.URL, card.EditURL = v.urls(m)
	if m.Path != "" {
		card.RootURL, card.FileURL = m.Repo.ViewURL, m.Repo.ViewURL+escapePath(cmp.Or(r.File.Path, m.Path))
	}
	if v.undecided() {
		card.Related, card.Revisions = r.Related, r.Revisions
		card.OneClick, card.Choice = v.choice()
	}
	if v.deprecating() {
		asked := combine(v.decision).Args
		card.Choice = Args{On: asked.On, Text: asked.Text}
	}
	if r.SeenArriving && card.Live() {
		card.Notify = p.Notify
	}
	if v.undecided() && v.entry.State == register.Open && !v.decided() && r.Held.Paragraph != "" {
		if held, ok := r.File.parse(r.Held.Text); ok && held.Digest() != v.entry.Digest() {
			card.SinceHold = review.Diff(held, v.entry)
		}
	}
	return card
}

// view is all that a card is drawn from.
type view struct {
	policy Policy
	repo   Repo
	record Record
	standing
}

func (v view) undecided() bool {
	return v.known && v.record.Home != homeDropped && Revise.fits(v.entry.State)
}

// editingRulings are the unlanded rulings that leave the state alone.
func (v view) editingRulings() []Event {
	return slices.DeleteFunc(slices.Clone(v.edits), func(act Event) bool { return !act.Kind.ruling() })
}

func (v view) state() CardState {
	r := v.record
	_, confirmed := v.record.confirmedPull()
	switch {
	case r.Unwritten && v.decided():
		return CardState(rules[v.decision[0].Kind].to)
	case r.Home == homeDropped && r.File.Unruled && r.Ruled == register.Withdrawn:
		return CardWithdrawn
	case r.Home == homeDropped:
		return CardDropped
	case v.decided() || confirmed || len(v.editingRulings()) > 0:
		return CardWaiting
	case r.inLedger():
		return CardPromoted
	case r.Home == homeLedger && len(r.Pending) == 0:
		return CardDropped
	case r.Home == homePull && r.Held.Paragraph != "":
		return CardHeld
	case r.Home != homeBase:
		return CardOpen
	}
	switch v.entry.State {
	case register.Promoted:
		return CardPromoted
	case register.Withdrawn:
		return CardWithdrawn
	case register.Parked:
		return CardParked
	}
	if r.Held.Paragraph != "" {
		return CardHeld
	}
	return CardOpen
}

// offers lists the acts that Decide would take. Undo leads where a ruling awaits its merge.
func (v view) offers(state CardState) []Kind {
	var acts []Kind
	for _, kind := range offered {
		if permitByState(v.record, v.standing, kind, Person{}) == nil {
			acts = append(acts, kind)
		}
	}
	switch {
	case len(v.rulings()) == 0:
		return acts
	case state == CardWaiting:
		return append([]Kind{Undo}, acts...)
	}
	return append(acts, Undo)
}

// choice says what Approve asks for without a form. Within a quorum, that is
// what the first approver chose.
func (v view) choice() (oneClick bool, _ Args) {
	if v.promoting() {
		first := v.decision[0].Args
		return true, Args{Options: first.Options, Title: first.Title, Decision: first.Decision,
			Supersedes: first.Supersedes, Amends: first.Amends, Formalizes: first.Formalizes, CloseThread: first.CloseThread}
	}
	letter, ok := v.entry.OneClick()
	if letter == "" {
		return ok, Args{}
	}
	return ok, Args{Options: []string{letter}}
}

func (v view) confirms(after int64) []CardConfirm {
	var confirms []CardConfirm
	for _, pending := range v.record.Pending {
		if v.policy.forChange(pending).enough(pending.Confirmed) {
			continue
		}
		confirm := CardConfirm{Ref: pending.ref(pending.After), Line: pendingLine(v.policy, v.repo, pending), Quote: pending.Quote, Diff: pending.Diff,
			Facts: pending.Facts, Warnings: pending.Warnings, SinceRuled: pending.diffFrom(pending.RuledText)}
		if pending.Owner == v.record.Key {
			confirm.Ref.After = after
		}
		if warning := pending.otherName(v.policy, pending.Confirmed); warning != "" {
			confirm.Warnings = append(slices.Clip(confirm.Warnings), warning)
		}
		if pending.To != "" && v.entry.Digest() != v.home.Digest() {
			confirm.Warnings = append(slices.Clip(confirm.Warnings),
				"The proposal above has changes from Slack that have not merged. This pull request rules on it without them. To keep them, merge them before you confirm.")
		}
		confirms = append(confirms, confirm)
	}
	return confirms
}

// turn lists those whom the RFC waits for: its authors while an objection is
// open, and otherwise the approvers who have yet to rule.
func (v view) turn(state CardState) []UserID {
	var ruled []Person
	var missing []UserID
	open := v.known && state == CardOpen || v.contested()
	wanted := open
	for _, pending := range v.record.Pending {
		if a := v.policy.forChange(pending); !pending.Holds && !a.enough(pending.Confirmed) {
			a.barred = v.authority.barred
			wanted, ruled, missing = true, addPeople(ruled, pending.Confirmed...), append(missing, a.missing(pending.Confirmed)...)
		}
	}
	if !wanted {
		return nil
	}
	if len(v.objections) > 0 {
		return userIDs(v.answerers())
	}
	if ruled = addPeople(ruled, actors(v.decision)...); open {
		missing = append(missing, v.authority.missing(ruled)...)
	}
	return userIDs(addPeople(ruled, peopleOf(missing)...)[len(ruled):])
}

// contested reports whether an objection waits for its answer, or a quorum for the
// rest of its approvals.
func (v view) contested() bool {
	open := v.undecided() && v.entry.State == register.Open && !v.decided()
	return open && (len(v.objections) > 0 || v.promoting()) || v.deprecating() && !v.decided() ||
		slices.ContainsFunc(v.objections, Event.requestsChanges)
}

// EditURL opens the register in the host's editor. It is empty for a folder, and
// until a pass has seen the repository.
func (m Memory) EditURL() string {
	if !strings.HasSuffix(m.Path, ".md") {
		return ""
	}
	return m.Repo.EditURL + escapePath(m.Path)
}

func (v view) urls(m Memory) (show, edit string) {
	r := v.record
	switch {
	case r.Home == homeBase && r.File.exists():
		return v.repo.ViewURL + escapePath(r.File.Path), v.repo.EditURL + escapePath(r.File.Path)
	case r.Home == homeBase:
		return v.repo.ViewURL + escapePath(m.Path) + anchor(r.Text), m.EditURL()
	case r.Home == homeRaised && r.Branch.Pull != 0:
		return v.repo.pullURL(r.Branch.Pull) + "/files", ""
	case r.Where == 0 && len(r.Decisions) > 0:
		return v.repo.ViewURL + escapePath(r.Decisions[0].Path), ""
	case r.Where != 0:
		return v.repo.pullURL(r.Where) + "/files", ""
	}
	return "", ""
}

// pendingLine says what a change made by hand does, and what it wants.
func pendingLine(p Policy, repo Repo, pending PendingConfirm) message.Line {
	var line message.Line
	switch {
	case pending.Holds:
		line = message.Say("This hold was written by hand, and is unconfirmed.")
	case pending.Pull == 0:
		line = message.Say("Recorded by hand: a change on " + repo.Base + " " + pending.Summary + ".")
	default:
		line = repo.pullFirst(pending.Pull).Say(" " + pending.Summary + ", and needs a ruling.")
	}
	if len(pending.Confirmed) > 0 {
		line = line.Say(" " + names(pending.Confirmed) + " confirmed; it waits for " + pending.Waits + ".")
	} else if a := p.forChange(pending); a.hasAreas() {
		line = line.Say(" Areas: " + a.tally(nil) + ".")
	}
	return line
}
