package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
)

// An objection is to an RFC, and blocks its promotion. One whose Where names a
// pull request is a request for changes: it also blocks Confirm there, whatever
// that pull request does, and lasts only as long as it asks for a ruling.

func (act Event) requestsChanges() bool { return act.Kind == Object && act.Where != 0 }

// changesRequested returns the open requests for changes in a pull request.
func (r Record) changesRequested(pull PullNumber) []Event {
	return slices.DeleteFunc(r.liveActs(), func(act Event) bool { return !act.requestsChanges() || act.Where != pull })
}

// pendingIn returns the first of the record's changes that a pull request holds.
func (r Record) pendingIn(pull PullNumber) (PendingConfirm, bool) {
	i := slices.IndexFunc(r.Pending, func(pending PendingConfirm) bool { return pending.Pull == pull })
	if i < 0 {
		return PendingConfirm{}, false
	}
	return r.Pending[i], true
}

// blocking returns the objections that keep a person from confirming a change.
// Their own request for changes does not: confirming answers it.
func (s standing) blocking(pending PendingConfirm, who Person) []Event {
	return slices.DeleteFunc(slices.Clone(s.objections), func(act Event) bool {
		if act.requestsChanges() && act.Where == pending.Pull {
			return act.By.is(who)
		}
		return !pending.Promotes
	})
}

// endAnsweredRequests ends the requests for changes whose makers have confirmed since.
func (p *pass) endAnsweredRequests(r *Record) {
	for _, confirmation := range ofKind(r.Acts, Confirm) {
		for _, request := range r.changesRequested(confirmation.Where) {
			if request.By.is(confirmation.By) && request.Seq < confirmation.Seq {
				p.end(r, request, Superseded, request.By.Name+" confirmed the change", 0)
			}
		}
	}
}

// endMootRequests ends the requests for changes in pull requests that no longer
// ask for a ruling. A draft, or one that cannot be read, may ask again.
func (p *pass) endMootRequests(r *Record) {
	for _, act := range r.liveActs() {
		if _, asks := r.pendingIn(act.Where); asks || !act.requestsChanges() {
			continue
		}
		if pull := p.pulls[act.Where]; pull.State != PullOpen || !pull.Draft {
			p.end(r, act, Superseded, "pull request "+act.Where.String()+" no longer needs a ruling", 0)
		}
	}
}

// requestLines puts the words of each request for changes in a pull request's comment, since
// its author may not be in the chat.
func (p *pass) requestLines(pull PullNumber) []message.Line {
	var lines []message.Line
	for _, r := range p.records {
		for _, act := range r.changesRequested(pull) {
			if act.Args.Text != "" {
				lines = append(lines, message.Say(act.By.Name+" wrote: "+act.Args.Text))
			}
		}
	}
	return lines
}

// requestStep is the status of a change against which there are requests for changes.
func (a PendingConfirm) requestStep(requests []Event) string {
	who := names(actors(requests))
	if a.Since.After(requests[len(requests)-1].At) {
		return who + " requested changes, and the text has changed since: " + who + " must press Confirm in Slack."
	}
	return who + " requested changes. Answer the comment with a push."
}

// mustAnswer returns those who can change what an objection is to.
func (r Record) mustAnswer(objection Event, authors []Person) []Person {
	if pending, found := r.pendingIn(objection.Where); found && objection.requestsChanges() && len(pending.Authors) > 0 {
		return pending.Authors[:1] // who opened the pull request, unless the bot did
	}
	return authors
}

// answerers are those whose turn it is while objections are open. The turn passes
// from whoever moved last: an objection gives it to the authors, and a revision to
// the objectors. An author who stands alone keeps it.
func (v view) answerers() []Person {
	newest := v.objections[len(v.objections)-1]
	authors := v.record.mustAnswer(newest, v.authors)
	changed, changer := v.changed, v.changer
	if pending, found := v.record.pendingIn(newest.Where); found && newest.requestsChanges() {
		changed, changer = pending.Since, Person{}
	}
	last := newest.By
	if changed.After(newest.At) {
		last = changer
		if objectors := without(actors(v.objections), last); len(objectors) > 0 {
			return objectors
		}
	}
	if rest := without(authors, last); len(rest) > 0 {
		return rest
	}
	return authors
}
