package gate

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/internal/scope"
	"github.com/rfcgate/rfcgate/register"
)

// With Policy.GitHubReviews, a review of a pull request asks for an act, as a click
// does. The acts are judged by Decide and appended before the pass
// (pullreview_request.go), so a review that came just before a merge still counts.
// This file holds what the pass itself does about reviews.

// ReviewVerdict is what a review says of its pull request.
type ReviewVerdict string

// The verdicts. A review that only comments has none, and is in no snapshot.
const (
	ReviewApproves ReviewVerdict = "approves"
	ReviewObjects  ReviewVerdict = "objects"
	// ReviewDismissed was dismissed by someone. One that a push dismissed keeps its verdict.
	ReviewDismissed ReviewVerdict = "dismissed"
	// ReviewUnsure was dismissed, and GitHub has yet to show how.
	ReviewUnsure ReviewVerdict = "unsure"
)

// PullReview is a review by one of Policy.People.
type PullReview struct {
	ID          int64
	Login       string
	Verdict     ReviewVerdict
	Body, URL   string
	DismissedBy string // a login; may be empty
	Commit      SHA    // empty if GitHub has lost it
	// Change is what an open pull request did at Commit. It is read only for an
	// approval that is not in Watch.Judged.
	Change *Change
}

// ReviewRef names the review by which an act was made. It is zero for a click.
type ReviewRef struct {
	ID     int64      `json:"id"`
	Pull   PullNumber `json:"pull"`
	Login  string     `json:"login"`
	Commit SHA        `json:"commit"`
	URL    string     `json:"url"`
}

// ReviewMemory is what is remembered of one pull request's reviews.
type ReviewMemory struct {
	// Head is the commit whose text the records hold; empty while there is none to rule on.
	Head SHA `json:"head,omitempty"`
	// Behind is set if the base has changed that text since the branch began, so that the commit does not show it.
	Behind bool `json:"behind,omitempty"`
	// Proposals are the new files at that commit that a review can approve.
	Proposals []ReviewableProposal `json:"proposals,omitempty"`
	// Judged are the reviews that have counted, or never will.
	Judged []int64 `json:"judged,omitempty"`
	// Uncounted holds each approver's last review, if that did not count.
	Uncounted []Uncounted `json:"uncounted,omitempty"`
}

// ReviewableProposal is a proposal's file as a commit has it.
type ReviewableProposal struct {
	Key    Key             `json:"key"`
	Digest register.Digest `json:"digest"`
}

// Uncounted says why a person's review did not count.
type Uncounted struct {
	By  Person `json:"by"`
	Why string `json:"why"`
	// Head is the pull request's at the time. After a push, Why may be untrue.
	Head SHA `json:"head,omitempty"`
}

// JudgedReview is a review whose acts have been appended or refused.
type JudgedReview struct {
	Review ReviewRef
	// Uncounted has no Why if there is nothing to tell.
	Uncounted
	// Partly is set if it ruled on something else in its pull request.
	Partly bool
}

// notice tells its maker why it did not count.
func (j JudgedReview) notice() Notice {
	verdict := " did not count as a ruling, and will not later. "
	if j.Partly {
		verdict = " counted for a part of it. As to the rest: "
	}
	line := message.Link("Your review of pull request "+j.Review.Pull.String(), j.Review.URL).Say(verdict + j.Why)
	return Notice{To: j.By.ID, Lines: []message.Line{line}}
}

// judgedReviews lists the ids of all that are judged.
func (m Memory) judgedReviews() []int64 {
	var ids []int64
	for _, known := range m.Reviews {
		ids = append(ids, known.Judged...)
	}
	slices.Sort(ids)
	return ids
}

func (act Event) byReview() bool { return act.Args.Review.ID != 0 }

// place says where an act was made.
func (act Event) place() string {
	if act.byReview() {
		return "on GitHub"
	}
	return "in Slack"
}

// reviewLink follows a sentence about an act. It is empty for a click.
func (act Event) reviewLink() message.Line {
	if !act.byReview() {
		return nil
	}
	return message.Say(" Made on GitHub, by ").Link("a review of pull request "+act.Args.Review.Pull.String(), act.Args.Review.URL).Say(".")
}

// reviewLines tells a card which of some acts were made by a review.
func reviewLines(acts []Event) []message.Line {
	var lines []message.Line
	for _, act := range acts {
		if act.byReview() {
			lines = append(lines, message.Say(actName(act)+" is ").Link("a review on GitHub", act.Args.Review.URL).Say("."))
		}
	}
	return lines
}

// reviewNote is reviewLines for the end of a note.
func reviewNote(acts []Event) (note message.Line) {
	for _, line := range reviewLines(acts) {
		note = note.Say(" ").Then(line)
	}
	return note
}

// lastReviews returns each person's last review, which is the one that GitHub goes by.
func (pull Pull) lastReviews() []PullReview {
	var last []PullReview
	for _, v := range pull.Reviews {
		last = append(slices.DeleteFunc(last, func(earlier PullReview) bool { return earlier.Login == v.Login }), v)
	}
	return last
}

// whyTakenBack says why an act that a review made no longer stands. It is a clause, or empty.
func (w World) whyTakenBack(act Event) string {
	if !act.byReview() {
		return ""
	}
	pull := w.pull(act.Args.Review.Pull)
	own := slices.IndexFunc(pull.Reviews, func(v PullReview) bool { return v.ID == act.Args.Review.ID })
	if own < 0 {
		return ""
	}
	for _, v := range pull.Reviews[own:] {
		switch {
		case v.Login != pull.Reviews[own].Login:
		case v.Verdict == ReviewDismissed && v.DismissedBy != "":
			return v.DismissedBy + " dismissed the review on GitHub"
		case v.Verdict == ReviewDismissed:
			return "the review was dismissed on GitHub"
		case v.Verdict == ReviewObjects && act.Kind != Object:
			return act.By.Name + " has since requested changes on GitHub"
		case v.Verdict == ReviewApproves && act.Kind == Object:
			return act.By.Name + " has since approved the pull request on GitHub"
		}
	}
	return ""
}

// pull returns one of the snapshot's pull requests; zero if it has none of that number.
func (w World) pull(number PullNumber) Pull {
	if w.Snapshot == nil {
		return Pull{}
	}
	if i := slices.IndexFunc(w.Snapshot.Pulls, func(pull Pull) bool { return pull.Number == number }); i >= 0 {
		return w.Snapshot.Pulls[i]
	}
	return Pull{}
}

// endTakenBackReviews ends the acts whose reviews were dismissed or reversed.
func (p *pass) endTakenBackReviews() {
	for _, r := range p.withActs() {
		for _, act := range r.Acts {
			if why := p.whyTakenBack(act); why != "" {
				p.reject(r, Cancelled, why, act)
			}
		}
	}
}

// rememberReviews notes the reviews that were judged before the pass, and tells
// those whose reviews did not count. It then notes whose text the records hold.
func (p *pass) rememberReviews() {
	if !p.Policy.GitHubReviews {
		p.Memory.Reviews = nil
	}
	if !p.Policy.GitHubReviews || p.Snapshot == nil {
		return
	}
	all := map[PullNumber]ReviewMemory{}
	maps.Copy(all, p.Memory.Reviews)
	for _, judged := range p.Judged {
		v, known := judged.Review, all[judged.Review.Pull]
		known.Judged = append(slices.Clip(known.Judged), v.ID)
		known.Uncounted = slices.DeleteFunc(slices.Clone(known.Uncounted), func(u Uncounted) bool { return u.By.is(judged.By) })
		if judged.Why != "" {
			judged.Head = p.pull(v.Pull).Head
			if p.post(judged.notice()); !judged.Partly {
				known.Uncounted = append(known.Uncounted, judged.Uncounted)
			}
		}
		all[v.Pull] = known
	}
	if p.baseRead {
		p.noteReviewedHeads(all)
	}
	p.Memory.Reviews = withoutOldest(all, p.pulls)
}

func (p *pass) noteReviewedHeads(all map[PullNumber]ReviewMemory) {
	before := maps.Clone(all)
	for number, known := range before {
		if all[number] = (ReviewMemory{Judged: known.Judged, Uncounted: known.Uncounted}); len(known.Judged) == 0 {
			delete(all, number)
		}
	}
	for _, pull := range p.peoplesPulls() {
		if p.shuns(pull) || pull.Draft || p.Cache.review(pull.Change).Unreadable {
			continue
		}
		known := all[pull.Number]
		known.Head = pull.Head
		known.Proposals = p.reviewableProposals(pull)
		if known.Behind = before[pull.Number].Behind; p.baseChanged || before[pull.Number].Head != pull.Head {
			known.Behind = p.isBehind(pull.Change)
		}
		all[pull.Number] = known
		if before[pull.Number].Head != pull.Head && len(known.unjudged(pull)) > 0 {
			p.wake(p.Now.Add(time.Millisecond)) // those reviews were waiting for this
		}
	}
}

// isBehind reports whether a change asks for a ruling on other text once it is merged than it does on its branch.
func (p *pass) isBehind(change *Change) bool {
	same := func(a, b review.Group) bool { return a.Digest() == b.Digest() && b.Matches(a.Exact()) }
	merged := p.Cache.review(change).Groups
	return len(merged) > 0 && !slices.EqualFunc(merged, change.onItsBranch().Groups, same)
}

// onItsBranch is the change as a reviewer sees it; nothing, if it is nil or cannot be read.
func (c *Change) onItsBranch() *review.Review {
	if c == nil || c.Unreadable != "" {
		return &review.Review{}
	}
	return review.Merged(c.Before, nil, c.Before, c.After)
}

// reviewableProposals returns the new files that a review of a pull request rules on:
// those that need a ruling. An open one merges freely, so it counts only if adding it
// is all that the pull request does, but for other files in its folder, such as pictures.
func (p *pass) reviewableProposals(pull Pull) (found []ReviewableProposal) {
	reviewed := p.Cache.review(pull.Change)
	var entries []register.RFC
	for _, group := range reviewed.Groups {
		if slices.ContainsFunc(group.Files, func(f review.FileChange) bool { return f.Path == register.LayoutFile }) {
			return nil // its reviewer cannot tell which files will count
		}
		if entry, isNew := group.NewProposal(); isNew {
			entries = append(entries, entry)
		}
	}
	if len(reviewed.Raised) == 1 && len(reviewed.Revised)+len(reviewed.Groups) == 0 && !pull.MorePaths {
		entry := reviewed.Raised[0]
		outside := func(name string) bool { return !scope.Covers(scope.Quote(path.Dir(entry.Path)), name) }
		if entry.Path != "" && !slices.ContainsFunc(pull.Paths, outside) {
			entries = append(entries, entry)
		}
	}
	for _, entry := range entries {
		if r := p.raised[pull.Number][entryKey(entry)]; r != nil && r.Where == pull.Number {
			found = append(found, ReviewableProposal{r.Key, entry.Digest()})
		}
	}
	return found
}

// whyNoReview says, in a sentence, why it takes the card to approve a proposal's file
// as it reads. To approve a pull request is to agree with what its files say.
func (r Record) whyNoReview(entry register.RFC) string {
	if said := r.File.saysUnaccepted(entry.Text); said != "" {
		return "The file of " + r.name() + " " + said + ", and a review can only accept a proposal."
	}
	if entry.Hold() != "" {
		return message.Capital(r.name()) + " is held, and a review does not lift a hold."
	}
	if _, oneClick := entry.OneClick(); !oneClick {
		return "A review cannot choose among the options of " + r.name() + "."
	}
	return ""
}

// takesReview reports whether an approving review of a proposal's pull request would approve it.
func (p *pass) takesReview(r Record, entry register.RFC) bool {
	pull := p.pulls[r.Where]
	return pull.Change != nil && r.whyNoReview(entry) == "" &&
		slices.ContainsFunc(p.reviewableProposals(pull), func(proposal ReviewableProposal) bool { return proposal.Key == r.Key })
}

// unjudged returns the last reviews that ask for an act and have not been judged.
func (m ReviewMemory) unjudged(pull Pull) []PullReview {
	return slices.DeleteFunc(pull.lastReviews(), func(v PullReview) bool {
		return v.Verdict != ReviewApproves && v.Verdict != ReviewObjects || slices.Contains(m.Judged, v.ID) || strings.EqualFold(v.Login, pull.Author)
	})
}
