package gate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// Elsewhere is the rest of the register as it is stored. Only a request that
// Refers to it needs any.
type Elsewhere struct {
	Base    register.Files
	Records []Record
}

// Decide judges a request against the record as it is stored, and returns the
// act to append or a *Refusal. The next pass judges the act again on a fresh
// snapshot.
func Decide(p Policy, r Record, rest Elsewhere, req Request, now time.Time) (Event, error) {
	s := r.standing(p)
	target, refusal := permit(p, r, s, req)
	if refusal != nil {
		return Event{}, refusal
	}
	act := Event{Key: r.Key, Kind: req.Kind, By: req.By, At: now, Seen: req.Ref.Seen, Target: target, Args: tidy(req.Args)}
	act.Args.Number, act.Args.ID, act.Args.Link, act.Args.Shown = r.Number, r.File.ID, r.Link, s.entry.Text
	act.Args.Review = req.Review
	switch req.Kind {
	case Raise, Invite:
		act.Key, act.Seen, act.Where = Key(string(req.Kind)+"-"+fingerprint.Of(req.Token, now.String())[:16]), "", req.Ref.Where
	case Confirm:
		pending, _ := r.findPending(req.Ref.Where, req.Ref.Seen)
		act.Where, act.Args.Text, act.Args.Shown = pending.Pull, pending.Summary, message.AddParagraph(s.entry.Text, pending.text())
	case Object:
		act.Where = req.Ref.Where
	}
	if req.Kind.ruling() {
		act.By = p.withAreas(req.By)
	}
	if refusal := complete(&act, form{p, r, s, rest}); refusal != nil {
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
	if anyone := p.anywhere(); req.Kind == Invite && !anyone.isApprover(req.By) {
		return 0, notApprover(anyone, req.By, "ask for a card for a pull request")
	}
	if req.Kind.StartsRecord() {
		return 0, nil
	}
	if r.Version == 0 {
		return 0, refuse("That card is out of date, so nothing was recorded. Use /rfc show to find the RFC as it stands.")
	}
	s.authority = s.authorityFor(p, r, req.Kind, req.Ref)
	switch req.Kind {
	case Undo:
		return permitUndo(r, s, req)
	case Resolve:
		return permitResolve(r, s, req)
	}
	if refusal := permitByPerson(r, s, req); refusal != nil {
		return 0, refusal
	}
	switch {
	case req.Kind == Confirm:
		return 0, permitConfirm(r, s, req)
	case req.Kind == Object && req.Ref.Where != 0:
		return 0, permitChangeRequest(r, req.Ref.Where)
	}
	if r.onADR(req.Kind) {
		return 0, cmp.Or(permitByState(r, s, req.Kind, req.By), unseenRuling(r, s, req), permitOnADR(r, s, req))
	}
	if refusal := cmp.Or(permitByState(r, s, req.Kind, req.By), permitByScreen(r, s, req)); refusal != nil {
		return 0, refusal
	}
	switch req.Kind {
	case Approve:
		return 0, permitApproval(r, s, req.By)
	case Hold:
		// A hold is an approval too, though it promotes nothing that an objection could block.
		return 0, permitPromotion(s.authority, r.name(), nil, req.By)
	}
	return 0, nil
}

// permitByPerson checks the person.
func permitByPerson(r Record, s standing, req Request) *Refusal {
	if !req.Kind.ruling() || s.authority.isApprover(req.By) {
		return nil
	}
	if req.Kind == Withdraw && r.raisedBy(req.By) && s.entry.State == register.Open {
		return nil
	}
	if req.Kind == Withdraw && r.Raiser != "" && s.entry.State == register.Open && !req.By.Outsider && !s.authority.unsure {
		return refuse("Only an approver can withdraw %s, or whoever raised it, so nothing was recorded. You can object instead, from the card.", r.name())
	}
	return notApprover(s.authority, req.By, string(req.Kind)+" "+r.name())
}

func notApprover(a authority, who Person, what string) *Refusal {
	switch {
	case who.Outsider:
		return refuse("Guests, bots and people from other organisations cannot %s, so nothing was recorded.", what)
	case a.unsure:
		return refuse("The approvers could not be looked up just now, so nothing was recorded. Try again in a moment.")
	case a.hasAreas():
		return refuse("Only an approver can %s, and you are not one of those of %s, so nothing was recorded. The approvers are set in the bot's configuration.", what, a.areaNames())
	case !a.anyCounts:
		return refuse("Only an approver can %s, and you are not one of the register's, so nothing was recorded. An area's approvers rule only on what applies to that area.", what)
	}
	return refuse("Only an approver can %s, and you are not one, so nothing was recorded. The approvers are set in the bot's configuration.", what)
}

func (r Record) raisedBy(who Person) bool { return r.Raiser != "" && r.Raiser == who.ID }

// permitByState checks that a kind of act fits the RFC as it stands. A card offers
// just the acts that pass. who only picks the words.
func permitByState(r Record, s standing, kind Kind, who Person) *Refusal {
	switch {
	case r.onADR(kind):
		return permitByLedger(r, s, kind, who)
	case r.Home == homeDropped || !s.known:
		return refuse("%s is not in the register, so nothing was recorded.", message.Capital(r.name()))
	case !kind.fits(s.entry.State) && (kind != Object || r.Home != homePull):
		return refuse("%s is %s, so nothing was recorded. %s", r.name(), review.StateWords(s.entry), r.Note)
	case r.Home == homePull && kind == Amend:
		return refuse("%s is not merged yet; change it in pull request %s.", r.name(), r.Where)
	case kind == Object && s.decided() && !s.promoting():
		return refuse("%s, so there is no promotion to object to. Say it in the card's thread.", actClause(s.decision[0], r.name()))
	case kind.ruling():
		return refuseIfRuled(r, s, who)
	}
	return nil
}

// permitByScreen checks that the person saw the RFC and its rulings as they are.
func permitByScreen(r Record, s standing, req Request) *Refusal {
	if refusal := unseenRuling(r, s, req); refusal != nil && req.Kind.ruling() {
		return refusal
	}
	if req.Ref.Seen != s.entry.Digest() && req.Kind != Object {
		refusal := refuse("%s has changed since you looked, so nothing was recorded. Read the card again, then try once more.", r.name())
		texts := []string{r.Text, r.Previous}
		for _, act := range s.edits {
			texts = append(texts, act.Args.Shown)
		}
		for _, text := range texts {
			if seen, ok := r.File.parse(text); ok && seen.Digest() == req.Ref.Seen {
				refusal.Diff = review.Diff(seen, s.entry)
			}
		}
		return refusal
	}
	return nil
}

// refuseIfRuled lets the first ruling win.
func refuseIfRuled(r Record, s standing, who Person) *Refusal {
	if s.decided() && slices.ContainsFunc(actors(s.decision), who.is) {
		return refuse("You have already ruled on %s, and that stands: %s. You can undo it until it merges.", r.name(), actClause(combine(s.decision), "it"))
	}
	if s.decided() {
		return refuse("%s first, so nothing was recorded. An approver can undo that until it merges.", actClause(combine(s.decision), r.name()))
	}
	for _, pending := range r.Pending {
		if pending.Pull != 0 && pending.To != "" && pending.ruled() {
			return refuse("%s already confirmed pull request %s, which decides %s, so nothing was recorded.", names(pending.Confirmed), pending.Pull, r.name())
		}
	}
	return nil
}

// unseenRuling refuses a ruling whose maker did not know of an earlier one,
// unless the two add up to a quorum.
func unseenRuling(r Record, s standing, req Request) *Refusal {
	for _, act := range s.rulings() {
		together := act.Kind == req.Kind && (act.Kind.quorate() || act.Kind == Confirm && act.Seen == req.Ref.Seen)
		apart := act.Kind == Confirm && req.Kind == Confirm && act.Where == req.Ref.Where
		if act.Seq > req.Ref.After && !together && !apart {
			return refuse("%s just before you, so nothing was recorded. Read the card again, then try once more.", actClause(act, r.name()))
		}
	}
	return nil
}

func permitApproval(r Record, s standing, who Person) *Refusal {
	if s.promoting() && slices.ContainsFunc(actors(s.decision), who.is) {
		return refuse("You have already approved %s, and each person counts once.", r.name())
	}
	return cmp.Or(permitByArea(s.authority, r.name(), who), permitPromotion(s.authority, r.name(), s.objections, who))
}

// permitByArea refuses an approver whose approval would count towards no quorum.
func permitByArea(a authority, name string, who Person) *Refusal {
	switch {
	case a.counts(who):
		return nil
	case a.unsure:
		return notApprover(a, who, "")
	}
	return refuse("That takes the approvers of %s, and you are not one, so nothing was recorded. The card of %s says who is missing.", a.areaNames(), name)
}

func permitPromotion(a authority, name string, objections []Event, who Person) *Refusal {
	if a.isBarred(who) {
		return refuse("You are an author of %s, and self-approval is off in this register. Ask another approver.", name)
	}
	if len(objections) > 0 {
		refusal := refuse("%s to %s is open. Resolve it first, from the card's menu.", actName(objections[0]), name)
		refusal.Quote = objections[0].Args.Text
		return refusal
	}
	return nil
}

func permitConfirm(r Record, s standing, req Request) *Refusal {
	pending, found := r.findPending(req.Ref.Where, req.Ref.Seen)
	if !found || pending.Owner != r.Key {
		return refuse("That change to %s has been altered or dealt with since you looked, so nothing was recorded. Read the card again.", r.name())
	}
	a, confirmed := s.authority, actors(pending.about(s.confirmations))
	switch {
	case slices.ContainsFunc(confirmed, req.By.is):
		return refuse("You have already confirmed that, and each person counts once.")
	case a.enough(confirmed):
		return refuse("%s confirmed that first, so nothing was recorded.", names(confirmed))
	}
	if refusal := unseenRuling(r, s, req); refusal != nil {
		return refusal
	}
	return cmp.Or(permitByArea(a, r.name(), req.By), permitPromotion(a, r.name(), s.blocking(pending, req.By), req.By))
}

// permitChangeRequest asks only that the pull request still wants a ruling. A
// concern is worth hearing even if the text has moved on.
func permitChangeRequest(r Record, pull PullNumber) *Refusal {
	if _, found := r.pendingIn(pull); !found {
		return refuse("Pull request %s no longer asks for a ruling on %s, so nothing was recorded. Read the card again.", pull, r.name())
	}
	return nil
}
