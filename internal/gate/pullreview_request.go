package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// NewReview is a review that can be judged now.
type NewReview struct {
	Ref ReviewRef
	// By is the reviewer's id in the chat service.
	By UserID

	review PullReview
	pull   Pull
}

// NewReviews lists the reviews that have not been judged. One of a person's open
// pull request waits until a pass has brought the records up to that pull request.
func (w World) NewReviews() []NewReview {
	if !w.Policy.GitHubReviews || w.Snapshot == nil {
		return nil
	}
	var found []NewReview
	anyone := w.Policy.anywhere()
	for _, pull := range w.Snapshot.Pulls {
		known := w.Memory.Reviews[pull.Number]
		for _, v := range known.unjudged(pull) {
			by := w.Policy.author(v.Login).ID
			upToDate := known.Head != "" && (known.Head == pull.Head || known.Head == v.Commit || pull.State == PullMerged)
			unsure := anyone.unsure && !anyone.isApprover(Person{ID: by})
			if by != "" && !unsure && (upToDate || w.isOwn(pull)) {
				found = append(found, NewReview{ReviewRef{v.ID, pull.Number, v.Login, v.Commit, v.URL}, by, v, pull})
			}
		}
	}
	return found
}

func (w World) isOwn(pull Pull) bool {
	return slices.ContainsFunc(w.Records, func(r Record) bool { return r.Branch.Pull == pull.Number })
}

// Subject returns the record on which to judge a review's request. It leaves out the
// acts that the coming pass will end because their reviews were taken back.
func (w World) Subject(key Key) Record {
	i := slices.IndexFunc(w.Records, func(r Record) bool { return r.Key == key })
	if i < 0 {
		return Record{}
	}
	r := w.Records[i]
	r.Acts = slices.DeleteFunc(slices.Clone(r.Acts), func(act Event) bool { return w.whyTakenBack(act) != "" })
	return r
}

// Requests returns the acts that a review asks for. why tells an approver, in
// sentences, why it asks for less than they may think.
func (w World) Requests(v NewReview, who Person) (requests []Request, why string) {
	var records []Record
	for _, r := range w.Records {
		if r.bearsOn(v.pull.Number) {
			records = append(records, w.Subject(r.Key))
		}
	}
	switch {
	case who.Outsider:
		return nil, ""
	case v.review.Verdict == ReviewObjects:
		return v.objections(records, who), ""
	case w.isOwn(v.pull) || !w.Policy.anywhere().isApprover(who):
		return nil, "" // an ordinary review of code
	}
	proposals := w.Memory.Reviews[v.pull.Number].Proposals
	asks := func(r Record) bool { _, found := r.pendingIn(v.pull.Number); return found }
	if len(proposals) == 0 && !slices.ContainsFunc(records, asks) {
		return nil, w.whyNothingToRule(v, records, who)
	}
	requests, why = w.confirmations(v, records, who)
	for _, proposal := range proposals {
		approval, whyNot := w.approval(v, proposal, who)
		requests, why = append(requests, approval...), cmp.Or(why, whyNot)
	}
	return requests, why
}

// whyNothingToRule is for a pull request that asks for no ruling that a review could give.
func (w World) whyNothingToRule(v NewReview, records []Record, who Person) string {
	switch {
	case slices.ContainsFunc(records, func(r Record) bool { return r.standing(w.Policy).hasRuled(who) }):
		return ""
	case len(records) > 0:
		return "The pull request needs no ruling to merge, so a review rules only if it adds one proposal file with nothing beside it. Use the card in Slack."
	case v.pull.Status.Verdict == Failure:
		return "The pull request cannot be ruled on as it is; its check says why."
	}
	return ""
}

func (s standing) hasRuled(who Person) bool { return slices.ContainsFunc(actors(s.decision), who.is) }

// bearsOn reports whether a pull request adds, revises or decides the record's entry.
func (r Record) bearsOn(pull PullNumber) bool {
	_, pending := r.pendingIn(pull)
	return pending || r.Home == homePull && r.Where == pull || r.Branch.Pull == pull || r.revisedIn(pull)
}

func (r Record) revisedIn(pull PullNumber) bool {
	return slices.ContainsFunc(r.Revisions, func(revision Revision) bool { return revision.Pull == pull })
}

// request leaves Ref.After zero: a reviewer has seen the text, and no ruling on a card.
func (v NewReview) request(kind Kind, ref Ref, who Person, marks ...string) Request {
	token := fmt.Sprintf("review-%d-%s", v.Ref.ID, fingerprint.Of(append([]string{string(ref.Key)}, marks...)...))
	return Request{Kind: kind, Ref: ref, By: who, Review: v.Ref, Token: token}
}

// objections are to each change that wants a ruling, and to each undecided proposal.
func (v NewReview) objections(records []Record, who Person) []Request {
	var requests []Request
	for _, r := range records {
		ref := Ref{Key: r.Key}
		entry, known := r.entry()
		if pending, found := r.pendingIn(v.pull.Number); found && pending.Owner == r.Key {
			ref.Where, ref.Seen = pending.Pull, pending.ChangeDigest
		} else if found || known && entry.State != register.Open {
			continue
		} else if known {
			ref.Seen = entry.Digest()
		}
		req := v.request(Object, ref, who)
		req.Args.Text = cmp.Or(strings.TrimSpace(v.review.Body), "See the comments in the review.")
		requests = append(requests, req)
	}
	return requests
}

// whyOutdated is for an approval of other text than the records hold.
func (v NewReview) whyOutdated() string {
	switch {
	case v.pull.State == PullMerged:
		return "The pull request merged before the bot had read the commit that was reviewed. Use the card in Slack."
	case v.Ref.Commit == v.pull.Head:
		return "The text has changed on the base since the branch began. Have the base merged in and review it again, or use the card in Slack."
	}
	return "The text has changed since the commit that was reviewed. Review the pull request again, or use the card in Slack."
}

// confirmations confirm the changes that were the same at the reviewed commit.
func (w World) confirmations(v NewReview, records []Record, who Person) (requests []Request, why string) {
	for _, r := range records {
		for _, pending := range r.Pending {
			same := func(group review.Group) bool {
				then, found := r.pendingOn(pending.Pull, group)
				return found && then.ChangeDigest == pending.ChangeDigest
			}
			switch {
			case pending.Pull != v.pull.Number || pending.Owner != r.Key:
			case slices.ContainsFunc(actors(r.confirmations(pending)), who.is):
			case w.isOfStoredText(v) || slices.ContainsFunc(v.review.Change.onItsBranch().Groups, same):
				requests = append(requests, v.request(Confirm, pending.ref(0), who, pending.Marks...))
			default:
				why = v.whyOutdated()
			}
		}
	}
	return requests, why
}

// approval approves one of the proposals that a pull request adds.
func (w World) approval(v NewReview, proposal ReviewableProposal, who Person) (_ []Request, why string) {
	r := w.Subject(proposal.Key)
	entry, found := r.entry()
	s := r.standing(w.Policy)
	if !found || s.hasRuled(who) {
		return nil, ""
	}
	// The digest leaves out the status and a hold, so those are read at the reviewed commit too.
	reviewed, raised := entry, v.review.Change.onItsBranch().Raised
	if i := slices.IndexFunc(raised, func(then register.RFC) bool { return then.Digest() == proposal.Digest }); i >= 0 {
		reviewed = raised[i]
	} else if !w.isOfStoredText(v) {
		return nil, v.whyOutdated()
	}
	switch whyNot := cmp.Or(r.whyNoReview(s.entry), r.whyNoReview(reviewed)); {
	case s.decided(): // Decide says who ruled first
	case whyNot != "":
		return nil, whyNot + " Use the card in Slack."
	case s.promoting() && s.decision[0].Args.Decision+s.decision[0].Args.Extras() != "":
		return nil, actName(s.decision[0]) + " has words that the pull request does not show. Use the card in Slack."
	}
	letter, _ := entry.OneClick()
	req := v.request(Approve, Ref{Key: r.Key, Seen: proposal.Digest}, who)
	if letter != "" {
		req.Args.Options = []string{letter}
	}
	return []Request{req}, ""
}

// isOfStoredText reports whether the records hold the text of the very commit that was reviewed.
func (w World) isOfStoredText(v NewReview) bool {
	known := w.Memory.Reviews[v.pull.Number]
	return v.Ref.Commit != "" && v.Ref.Commit == known.Head && !known.Behind
}
