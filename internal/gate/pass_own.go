package gate

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// followBranches holds each of the bot's branches against the snapshot: merged,
// closed, moved by a person, or as it was left.
func (p *pass) followBranches() {
	for _, r := range p.records {
		closing := r.Closing
		r.Closing = nil
		for _, branch := range closing {
			if p.followAbandoned(r, &branch) {
				r.Closing = append(r.Closing, branch)
			}
		}
		if r.Branch.exists() {
			p.follow(r)
		}
	}
}

// pullOf finds a branch's pull request, and notes its number if that was lost.
func (p *pass) pullOf(b *Branch) (Pull, bool) {
	if b.Pull == 0 {
		for _, pull := range p.Snapshot.Pulls {
			if pull.Branch == b.Name && !pull.Fork && b.index(pull.Head) >= 0 {
				b.Pull = pull.Number
			}
		}
	}
	pull, found := p.pulls[b.Pull]
	return pull, found
}

func (p *pass) follow(r *Record) {
	b := &r.Branch
	pull, found := p.pullOf(b)
	switch {
	case b.Pull == 0:
		p.followWithoutPull(r)
	case !found:
		if !p.lagging(b.current().At) {
			r.Branch = Branch{}
		}
	case pull.State == PullMerged:
		p.landMerged(r, *b, pull)
		r.Branch = Branch{}
	case p.landOnBase(r):
	case pull.State == PullClosed:
		p.cancelPushed(r, pull)
	default:
		p.followOpen(r, pull)
	}
}

// followWithoutPull follows a branch that has no pull request yet.
func (p *pass) followWithoutPull(r *Record) {
	head, there := p.Snapshot.Branches[r.Branch.Name]
	if there && r.Branch.index(head) < 0 {
		r.Branch = Branch{} // someone else has the name
		return
	}
	r.Branch.Head = head
}

func (p *pass) followOpen(r *Record, pull Pull) {
	b := &r.Branch
	at := b.index(pull.Head)
	if at >= 0 && at < b.index(b.Head) && p.lagging(b.current().At) {
		return
	}
	if at < 0 && !p.sameEffect(*r, pull) {
		p.handOver(r, pull)
		return
	}
	if at < 0 {
		// "Update branch", or a rebase: it is still the bot's.
		push := b.current()
		push.Head, push.Parent, push.At = pull.Head, pull.Change.MergeBase, p.Now
		*b = b.with(push)
	}
	switch {
	case b.Head != pull.Head:
		b.Head, b.Readiness, b.Sent = pull.Head, pull.Readiness, time.Time{}
	case pull.Readiness == ReadinessUnknown: // the card keeps what was last known
	case pull.Readiness.mayGo() && (b.Readiness == Queued || b.Readiness == Dequeued):
		b.Readiness = Dequeued
	default:
		b.Readiness = pull.Readiness
	}
}

// replay makes the branch's edits on a pull request's merge base.
func (p *pass) replay(r Record, pull Pull) (register.Files, bool) {
	push := r.Branch.current()
	r.Link = push.Link
	var groups [][]Event
	for _, edit := range push.Edits {
		var acts []Event
		for _, seq := range edit.Acts {
			act, found := p.stored[r.Key].act(seq)
			if !found {
				return register.Files{}, false
			}
			acts = append(acts, r.withLink(act))
		}
		groups = append(groups, acts)
	}
	if pull.Change == nil || pull.Change.Unreadable != "" || len(groups) == 0 {
		return register.Files{}, false
	}
	files, _, err := build(pull.Change.Before, groups, target{push.Number, r.File, push.ADR, push.As, p.Policy.Zone})
	if err != nil {
		return files, false
	}
	// The first release may have written the branch, with a comma before the reason.
	written, pushed := files.Content[files.Register], pull.Change.After.Content[files.Register]
	for _, m := range stopAfterDetail().FindAllSubmatch(written, -1) {
		withComma := slices.Concat(m[1], []byte(", "))
		if bytes.Contains(pushed, withComma) && !bytes.Contains(pushed, m[0]) {
			files.Content = maps.Clone(files.Content)
			files.Content[files.Register] = bytes.ReplaceAll(files.Content[files.Register], m[0], withComma)
		}
	}
	return files, true
}

// sameEffect reports whether a head that the bot did not push does just what its own did.
func (p *pass) sameEffect(r Record, pull Pull) bool {
	files, ok := p.replay(r, pull)
	return ok && !pull.Change.Elsewhere && review.SameFiles(files, pull.Change.After)
}

// handOver leaves a pull request to the person who changed it. Rulings that the
// check asks for count as confirmations, for as long as it holds their text.
func (p *pass) handOver(r *Record, pull Pull) {
	taken := TakenOver{Pull: pull.Number}
	var ruled PendingConfirm
	if files, ok := p.replay(*r, pull); ok {
		if needs := review.Merged(pull.Change.Before, nil, pull.Change.Before, files).Groups; len(needs) == 1 {
			ruled = pendingFor(needs[0])
			taken.ChangeDigest, taken.Exact = needs[0].Digest(), needs[0].Exact()
		}
	}
	var rest []Event
	for _, act := range r.actsIn(r.Branch.current()) {
		if act.Kind == Raise {
			p.keepRaisedText(r)
			r.moveToPull(pull.Number)
		}
		if act.Kind == Revise {
			r.Authors = addPeople(r.Authors, act.By) // their words may yet merge
		}
		if taken.ChangeDigest != "" && (act.Kind.decides() || act.Kind == Amend || act.Kind == Deprecate) {
			taken.Acts = append(taken.Acts, act.Seq)
		} else {
			rest = append(rest, act)
		}
	}
	for _, act := range rest {
		p.end(r, act, Superseded, "a person took over pull request "+pull.Number.String(), pull.Number)
	}
	// A record follows one such pull request: the last that carries a ruling.
	earlier := r.actsIn(Push{Edits: []Applied{{Acts: r.TakenOver.Acts}}})
	if len(taken.Acts) > 0 || len(earlier) == 0 {
		p.reject(r, Superseded, "pull request "+r.TakenOver.Pull.String()+" now needs Confirm, as a second one was taken over", earlier...)
		r.TakenOver = taken
	}
	r.Branch = Branch{}
	writes := "no longer writes to it"
	if r.Home == homePull && p.Policy.addsToAuthor(*r) {
		writes = "only adds commits to it, for what is done on the card"
	}
	r.Note = p.Memory.Repo.pullFirst(pull.Number).Say(" was edited by a person, so it is theirs now: the bot " + writes + ".")
	if len(taken.Acts) > 0 {
		p.takeovers[pull.Number] = takeover{notice: len(p.plan.Notices), ruled: ruled}
	}
	p.reply(r, Notice{Lines: []message.Line{r.Note}})
}

// carrier returns the pull request whose check a ruling makes green, if any.
func (r Record) carrier(act Event) PullNumber {
	switch {
	case act.Where != 0:
		return act.Where
	case slices.Contains(r.TakenOver.Acts, act.Seq):
		return r.TakenOver.Pull
	case slices.Contains(r.Branch.current().acts(), act.Seq):
		return r.Branch.Pull
	case r.Home == homePull && act.Kind.decides() && (r.File.exists() || len(r.Added) > 0):
		return r.Where
	}
	return 0
}

// actsIn returns those of a push's acts that are unsettled.
func (r Record) actsIn(push Push) []Event {
	carried := push.acts()
	return slices.DeleteFunc(slices.Clone(r.Acts), func(act Event) bool { return !slices.Contains(carried, act.Seq) })
}

// cancelPushed ends the acts in a pull request that a person closed. The branch
// is left, so that they can open it again as their own.
func (p *pass) cancelPushed(r *Record, pull Pull) {
	push := r.Branch.current()
	if at := r.Branch.index(pull.Head); at >= 0 {
		push = r.Branch.Pushes[at]
	}
	if r.Home == homeRaised {
		p.keepRaisedText(r)
		r.drop(pull.Number, p.Now)
	}
	p.revoke(r, pull, r.actsIn(push)...)
	r.Branch, r.Moved = Branch{}, p.Now
}

// revoke cancels the acts in a pull request that will not bring them to the base.
func (p *pass) revoke(r *Record, pull Pull, acts ...Event) {
	if slices.ContainsFunc(acts, func(act Event) bool { return act.Kind.ruling() }) {
		p.revoked = append(p.revoked, pull)
	}
	p.reject(r, Cancelled, "pull request "+pull.Number.String()+" "+pull.whyClosed(), acts...)
}

// whyClosed is a predicate for a pull request that is no longer open into the base.
func (pull Pull) whyClosed() string {
	if pull.OtherBase != "" {
		return "now aims at " + pull.OtherBase + ", which is not the register's base"
	}
	if pull.Dropped {
		return "was merged, and then force-pushed off the base"
	}
	return "was closed without merging"
}

// whyRebuild says why a push should be built anew though git may be able to merge
// it. It is a clause, or empty.
func (p *pass) whyRebuild(push Push, pull Pull) string {
	switch change := pull.Change; {
	case change == nil || change.Unreadable != "" || pull.Head != push.Head:
	case change.MergeBase != push.Parent:
		return "it would bring back commits that were force-pushed off the base"
	case change.Renamed:
		return "the base has renamed a file that it changes"
	case !review.SameFiles(change.Before, p.Cache.base):
		if reviewed := p.Cache.review(change); len(reviewed.Faults)+len(reviewed.Lost) > 0 {
			return "it no longer fits the base"
		}
	}
	return ""
}

// followAbandoned reports whether a branch on its way out still needs the bot.
func (p *pass) followAbandoned(r *Record, b *Branch) bool {
	pull, found := p.pullOf(b)
	switch {
	case b.Pull == 0:
		head, there := p.Snapshot.Branches[b.Name]
		b.Head = head
		return !b.Closed && there && b.index(head) >= 0
	case !found:
		return p.lagging(b.current().At)
	case pull.State == PullMerged:
		p.landMerged(r, *b, pull)
		return false
	case b.index(pull.Head) < 0:
		return false // a person has pushed to it
	case b.Closed:
		// Open after the bot closed it: a lagging read, or a person's own by now.
		return pull.State == PullOpen && p.lagging(b.Ended)
	}
	if at := b.index(pull.Head); at > b.index(b.Head) {
		b.Head = pull.Head
	}
	return true
}

// keepRaisedText stores the text of a raise that is about to end without landing.
// Until then the text exists only in the act.
func (p *pass) keepRaisedText(r *Record) { r.Text = r.standing(p.Policy).entry.Text }
