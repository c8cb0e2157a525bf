package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// Decide judges a request against the record as it is stored, and returns the
// act to append or a *Refusal. The next pass judges the act again on a fresh
// snapshot. base is needed only if the request Refers to it.
func Decide(p Policy, r Record, base register.Files, req Request, now time.Time) (Event, error) {
	s := r.standing(p)
	target, refusal := permit(p, r, s, req)
	if refusal != nil {
		return Event{}, refusal
	}
	act := Event{Key: r.Key, Kind: req.Kind, By: req.By, At: now, Seen: req.Ref.Seen, Target: target, Args: tidy(req.Args)}
	act.Args.Number, act.Args.Link, act.Args.Shown = r.Number, r.Link, s.entry.Text
	switch req.Kind {
	case Raise:
		act.Key, act.Seen = Key("raise-"+fingerprint.Of(req.Token, now.String())[:16]), ""
	case Confirm:
		pending, _ := r.findPending(req.Ref.Where, req.Ref.Seen)
		act.Where, act.Args.Text, act.Args.Shown = pending.Pull, pending.Summary, message.AddParagraph(s.entry.Text, pending.text())
	}
	if refusal := complete(&act, form{p, r, s, base}); refusal != nil {
		return Event{}, refusal
	}
	return act, nil
}

// Allows judges who asks and for what, but not the particulars: whether it is
// worth opening a form. The error is a *Refusal.
func Allows(p Policy, r Record, req Request) error {
	if _, refusal := permit(p, r, r.standing(p), req); refusal != nil {
		return refusal
	}
	return nil
}

func refuse(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

// permit returns the act that an undo or a resolution is aimed at.
func permit(p Policy, r Record, s standing, req Request) (target int64, _ *Refusal) {
	if _, known := rules[req.Kind]; !known {
		return 0, refuse("This version of rfcgate does not know the act %q.", req.Kind)
	}
	if req.Kind == Raise {
		return 0, nil
	}
	if r.Version == 0 {
		return 0, refuse("That card is out of date, so nothing was recorded. Use /rfc show to find the RFC as it stands.")
	}
	switch req.Kind {
	case Undo:
		return permitUndo(p, r, s, req)
	case Resolve:
		return permitResolve(p, r, s, req)
	}
	if refusal := permitByPerson(p, r, s, req); refusal != nil {
		return 0, refusal
	}
	if req.Kind == Confirm {
		return 0, permitConfirm(p, r, s, req)
	}
	if refusal := permitByState(p, r, s, req); refusal != nil {
		return 0, refusal
	}
	switch req.Kind {
	case Approve:
		return 0, permitApproval(p, r, s, req.By)
	case Hold:
		// A hold is an approval too, though it promotes nothing that an objection could block.
		return 0, permitPromotion(p, r.name(), s.authors, nil, req.By)
	}
	return 0, nil
}

// permitByPerson checks the person.
func permitByPerson(p Policy, r Record, s standing, req Request) *Refusal {
	if !req.Kind.ruling() || p.approver(req.By) {
		return nil
	}
	if req.Kind == Withdraw && r.raisedBy(req.By) && s.entry.State == register.Open {
		return nil
	}
	if req.Kind == Withdraw && r.Raiser != "" && s.entry.State == register.Open && !req.By.Outsider && !p.Unsure {
		return refuse("Only an approver can withdraw %s, or whoever raised it, so nothing was recorded. You can object instead, from the card's menu.", r.name())
	}
	return notApprover(p, req.By, string(req.Kind)+" "+r.name())
}

func notApprover(p Policy, who Person, what string) *Refusal {
	switch {
	case who.Outsider:
		return refuse("Guests, bots and people from other organisations cannot %s, so nothing was recorded.", what)
	case p.Unsure:
		return refuse("The approvers could not be looked up just now, so nothing was recorded. Try again in a moment.")
	}
	return refuse("Only an approver can %s, and you are not one, so nothing was recorded. The approvers are set in the bot's configuration.", what)
}

func (r Record) raisedBy(who Person) bool { return r.Raiser != "" && r.Raiser == who.ID }

// permitByState checks that the act fits the RFC, and that the person saw it as it is.
func permitByState(p Policy, r Record, s standing, req Request) *Refusal {
	switch {
	case r.Home == homeDropped || !s.known:
		return refuse("%s is not in the register, so nothing was recorded.", message.Capital(r.name()))
	case !req.Kind.fits(s.entry.State) && (req.Kind != Object || r.Home != homePull):
		return refuse("%s is %s, so nothing was recorded. %s", r.name(), review.StateWords(s.entry), r.Note)
	case r.Home == homePull && req.Kind == Amend:
		return refuse("%s is not merged yet; change it in pull request %s.", r.name(), r.Where)
	}
	if req.Kind.ruling() {
		if refusal := refuseIfRuled(p, r, s, req); refusal != nil {
			return refusal
		}
	}
	if req.Ref.Seen != s.entry.Digest() && req.Kind != Object {
		refusal := refuse("%s has changed since you looked, so nothing was recorded. Read the card again, then try once more.", r.name())
		texts := []string{r.Text, r.Previous}
		for _, act := range s.edits {
			texts = append(texts, act.Args.Shown)
		}
		for _, text := range texts {
			if seen, err := register.ParseRFC(text); err == nil && seen.Digest() == req.Ref.Seen {
				refusal.Diff = review.Diff(seen, s.entry)
			}
		}
		return refusal
	}
	return nil
}

// refuseIfRuled lets the first ruling win.
func refuseIfRuled(p Policy, r Record, s standing, req Request) *Refusal {
	if s.decided(p) && slices.ContainsFunc(actors(s.decision), req.By.is) {
		return refuse("You have already ruled on %s, and that stands: %s. You can undo it until it merges.", r.name(), actClause(combine(s.decision), "it"))
	}
	if s.decided(p) {
		return refuse("%s first, so nothing was recorded. An approver can undo that until it merges.", actClause(combine(s.decision), r.name()))
	}
	for _, pending := range r.Pending {
		if pending.Pull != 0 && pending.To != "" && pending.ruled() {
			return refuse("%s already confirmed pull request %s, which decides %s, so nothing was recorded.", names(pending.Confirmed), pending.Pull, r.name())
		}
	}
	return unseenRuling(r, s, req)
}

// unseenRuling refuses a ruling whose maker did not know of an earlier one,
// unless the two add up to a quorum.
func unseenRuling(r Record, s standing, req Request) *Refusal {
	for _, act := range s.rulings() {
		together := act.Kind == req.Kind && (act.Kind == Approve || act.Kind == Confirm && act.Seen == req.Ref.Seen)
		apart := act.Kind == Confirm && req.Kind == Confirm && act.Where == req.Ref.Where
		if act.Seq > req.Ref.After && !together && !apart {
			return refuse("%s just before you, so nothing was recorded. Read the card again, then try once more.", actClause(act, r.name()))
		}
	}
	return nil
}

func permitApproval(p Policy, r Record, s standing, who Person) *Refusal {
	if s.promoting() && slices.ContainsFunc(actors(s.decision), who.is) {
		return refuse("You have already approved %s, and each person counts once.", r.name())
	}
	return permitPromotion(p, r.name(), s.authors, s.objections, who)
}

func permitPromotion(p Policy, name string, authors []Person, objections []Event, who Person) *Refusal {
	if p.selfApproves(who, authors) {
		return refuse("You are an author of %s, and self-approval is off in this register. Ask another approver.", name)
	}
	if len(objections) > 0 {
		refusal := refuse("%s to %s is open. Resolve it first, from the card's menu.", actName(objections[0]), name)
		refusal.Quote = objections[0].Args.Text
		return refusal
	}
	return nil
}

func permitConfirm(p Policy, r Record, s standing, req Request) *Refusal {
	pending, found := r.findPending(req.Ref.Where, req.Ref.Seen)
	if !found || pending.Owner != r.Key {
		return refuse("That change to %s has been altered or dealt with since you looked, so nothing was recorded. Read the card again.", r.name())
	}
	confirmed := actors(pending.about(s.confirmations))
	switch {
	case slices.ContainsFunc(confirmed, req.By.is):
		return refuse("You have already confirmed that, and each person counts once.")
	case len(confirmed) >= pending.quorum(p):
		return refuse("%s confirmed that first, so nothing was recorded.", names(confirmed))
	}
	if refusal := unseenRuling(r, s, req); refusal != nil {
		return refusal
	}
	if pending.Promotes {
		return permitPromotion(p, r.name(), addPeople(pending.Authors, s.authors...), s.objections, req.By)
	}
	return nil
}

// permitUndo takes back the person's own last ruling. An approver with none may
// take back a colleague's, once it is on its way to a merge.
func permitUndo(p Policy, r Record, s standing, req Request) (int64, *Refusal) {
	rulings := s.rulings()
	shown := slices.DeleteFunc(slices.Clone(rulings), func(act Event) bool { return act.Seq > req.Ref.After })
	own := slices.DeleteFunc(slices.Clone(shown), func(act Event) bool { return !act.By.is(req.By) })
	intact := len(shown) == req.Ref.Rulings
	switch {
	case len(own) > 0 && intact:
		return own[len(own)-1].Seq, nil
	case len(rulings) == 0:
		return 0, refuse("No ruling on %s is waiting for its merge, so there is nothing to undo. %s", r.name(), r.Note)
	case len(own) == 0 && !p.approver(req.By):
		return 0, notApprover(p, req.By, "undo a ruling on "+r.name())
	}
	last := rulings[len(rulings)-1]
	switch {
	case last.Seq != req.Ref.After || !intact:
		return 0, refuse("The rulings on %s have changed since you looked, so nothing was undone. Read the card again.", r.name())
	case last.Kind == Approve && len(actors(s.decision)) < p.Quorum:
		return 0, refuse("That is %s, and only they can take it back while the quorum is pending.", actName(last))
	}
	return last.Seq, nil
}

func permitResolve(p Policy, r Record, s standing, req Request) (int64, *Refusal) {
	i := slices.IndexFunc(s.objections, func(act Event) bool {
		return act.Seq == req.Target || req.Target == 0 && (len(s.objections) == 1 || act.By.is(req.By))
	})
	if i < 0 {
		return 0, refuse("That objection to %s is no longer open.", r.name())
	}
	if objection := s.objections[i]; !objection.By.is(req.By) && !p.approver(req.By) {
		return 0, refuse("Only %s or an approver can resolve that objection, so nothing was recorded.", objection.By.Name)
	}
	return s.objections[i].Seq, nil
}
