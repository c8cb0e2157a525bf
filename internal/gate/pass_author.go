package gate

import (
	"errors"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/patch"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// With Policy.AuthorBranch, the acts on an RFC in a person's pull request are added
// to that person's branch, which the bot never forces.
//
// A revision, a settlement or a hold has landed once it is there, and is from then
// on part of the author's text. A decision lands with the merge. Until then each pass
// reads the pull request with the decision's lines taken out again, so the record
// and its acts stand just as if nothing had been written. When the acts call for
// other lines than the branch has, or for none, one more commit makes it so. The
// same goes for a settlement or a hold that ended while its commit was on its way.

// Added is a commit that the bot has added to an author's branch, or was about to.
type Added struct {
	Pull PullNumber `json:"pull"`
	Push
	// Patch is what the Push's edits changed. It is empty if the commit only takes back.
	Patch patch.Patch `json:"patch,omitempty"`
	// Sent is when the branch is known to have moved to it.
	Sent time.Time `json:"sent,omitzero"`
}

func (a Added) decides() bool { return len(a.Edits) > 0 && a.Edits[0].Kind.decides() }

// lostRuling reports whether a ruling in a commit has ended without landing.
func (r Record) lostRuling(a Added) bool {
	return slices.ContainsFunc(a.Edits, func(edit Applied) bool {
		_, stands := r.act(edit.Acts[0])
		return edit.Kind.ruling() && !stands
	})
}

// Adding records the intent to move an author's branch to head.
func (r Record) Adding(w Write, head SHA) Record {
	added := Added{Pull: w.Pull, Push: w.Push, Patch: w.Patch}
	added.Head = head
	r.Added = slices.DeleteFunc(slices.Clone(r.Added), func(other Added) bool { return other.Head == head })
	// The commit that is on the branch stays on record however many attempts fail.
	if n := len(r.Added); n >= 2*pushesKept {
		i := max(0, slices.IndexFunc(r.Added[:n-pushesKept], func(other Added) bool { return other.Sent.IsZero() }))
		r.Added = slices.Delete(r.Added, i, i+1)
	}
	r.Added = append(r.Added, added)
	return r
}

// HasAdded records that the branch is at the commit that Adding recorded.
func (r Record) HasAdded(now time.Time) Record {
	r.Added = slices.Clone(r.Added)
	r.Added[len(r.Added)-1].Sent = now
	return r
}

// rulingOnBranch is a ruling that has not landed, whose lines an author's branch holds.
type rulingOnBranch struct {
	Added
	// without is the branch's files with those lines taken out.
	without register.Files
	// stands is set once planWrites has found that the acts call for just these lines.
	stands bool
}

// followAuthorBranches lands what the bot added to authors' branches, and takes
// the decisions that wait for their merge out of what this pass reads.
func (p *pass) followAuthorBranches() {
	for _, r := range p.records {
		if len(r.Added) == 0 || p.landAddedDecision(r) {
			continue
		}
		pull := p.pulls[r.Added[len(r.Added)-1].Pull]
		switch {
		case r.Home == homeBase:
			r.Added = nil
		case pull.State == PullMerged:
			p.landAddedEdits(r, pull.Result)
		case pull.State == PullOpen && pull.Change != nil && pull.Change.Unreadable == "":
			p.landAddedEdits(r, p.asPushed(pull).After)
			p.takeOutRuling(r, pull)
		}
	}
}

// asPushed returns a pull request's change with the bot's lines in it.
func (p *pass) asPushed(pull Pull) *Change {
	if change, found := p.pushed[pull.Number]; found {
		return change
	}
	return pull.Change
}

// landAddedDecision lands a decision that has reached the base from the author's branch.
func (p *pass) landAddedDecision(r *Record) bool {
	for _, added := range slices.Backward(r.Added) {
		result, pull := p.base, p.pulls[added.Pull]
		// Lines that the author has made their own land by Confirm.
		theirs, _ := r.pendingIn(added.Pull)
		if !added.decides() || theirs.To != "" || pull.State != PullMerged && !p.baseChanged {
			continue
		}
		if merged, err := register.Parse(pull.Result); pull.State == PullMerged && err == nil {
			result = merged
		}
		if entry, found := added.entryIn(result); found && added.shownIn(entry, result) > 0 {
			p.land(r, added.Push, result, added.Pull)
			r.Added = nil
			return true
		}
	}
	return false
}

// landAddedEdits lands the revisions, settlements and holds that a branch's files have.
func (p *pass) landAddedEdits(r *Record, files register.Files) {
	for _, added := range slices.Backward(r.Added) {
		acts := r.actsIn(added.Push)
		if added.decides() || len(acts) == 0 || r.lostRuling(added) {
			continue
		}
		if _, there := added.Patch.TakeOut(files.Content); !there {
			continue
		}
		for _, act := range acts {
			p.recordLanded(r, []Event{act}, added.Push, added.Pull)
		}
		// The lines are the author's now, so no attempt at writing them may take them back.
		for i, attempt := range r.Added {
			if !attempt.decides() {
				r.Added[i].Edits, r.Added[i].Patch = nil, nil
			}
		}
		return
	}
}

// takeOutRuling makes this pass read a pull request without a record's unlanded lines.
func (p *pass) takeOutRuling(r *Record, pull Pull) {
	for i, added := range slices.Backward(r.Added) {
		if !added.decides() && !r.lostRuling(added) || added.Pull != pull.Number {
			continue
		}
		content, there := added.Patch.TakeOut(pull.Change.After.Content)
		if !there {
			continue
		}
		if added.Sent.IsZero() { // the answer to the push was lost
			r.Added[i].Sent = p.Now
		}
		pushed, change := p.asPushed(pull), *pull.Change
		change.After.Content = content
		without := pushed.After
		if without.Content, there = added.Patch.TakeOut(without.Content); there {
			p.pushed[pull.Number], p.onBranch[r.Key] = pushed, &rulingOnBranch{Added: added, without: without}
			pull.Change = p.Cache.same(&change)
			p.pulls[pull.Number] = pull
		}
		return
	}
}

// behindAdded reports whether a pull request still reads as it did before the bot added to it.
func (p *pass) behindAdded(r Record, pull Pull) bool {
	return slices.ContainsFunc(r.Added, func(added Added) bool { return added.Parent == pull.Head && p.lagging(added.Sent) })
}

// authorsPull returns the pull request to whose branch a record's acts are added.
func (p *pass) authorsPull(r Record) (Pull, bool) {
	pull := p.pulls[r.Where]
	return pull, p.Policy.addsToAuthor(r) && r.Home == homePull && pull.State == PullOpen && !pull.Fork
}

// planAuthorBranch adds a commit if the acts call for other lines than the branch has.
func (p *pass) planAuthorBranch(r *Record) {
	pull, adds := p.authorsPull(*r)
	written := p.onBranch[r.Key]
	if written != nil {
		pull = p.pulls[written.Pull]
	}
	if !adds && written == nil || pull.Draft || pull.Change == nil || pull.Change.Unreadable != "" || p.behindAdded(*r, pull) {
		return
	}
	linked := *r
	if written != nil {
		linked.Link = written.Link // a link to the card that came later is no reason for other lines
	}
	due := p.due(linked)
	if len(due) > 1 && due[len(due)-1][0].Kind.decides() {
		due = due[:len(due)-1] // a decision has a commit of its own, which can be taken back alone
	}
	head := p.asPushed(pull).After
	from, asWritten := head, written != nil && written.sameActs(r.wantedPush(due))
	switch {
	case asWritten && written.Head == pull.Head:
		written.stands = true
		return
	case written != nil:
		from = written.without
	case len(due) == 0:
		return
	}
	files, push, err := build(from, due, r.target(p.Policy))
	switch {
	case errors.Is(err, register.ErrNoStatus):
		return // the check stays red, with the reason
	case err != nil:
		p.unwritable[r.Key] = Fault{Cause: "This cannot be written to pull request " + pull.Number.String() + ": " + sentence(err),
			Fix: "Merge " + p.Memory.Repo.Base + " into its branch, or fix that there, and it goes on by itself."}
	case asWritten:
		p.compareWithAuthor(r, written, files, head)
	case len(files.Changed(head)) > 0:
		push.Parent, push.At, push.Link = pull.Head, p.Now, linked.Link
		p.addCommit(r, due, Write{Step: StepAdd, Key: r.Key, Branch: pull.Branch, Pull: pull.Number, Lease: pull.Head, Push: push,
			Commit: commitOf(pull.Head, head, files), Patch: patch.Between(from.Content, files.Content, r.File.Path, push.Path)})
	case written != nil:
		// A ruling was undone and made again: the lines of the first serve the second.
		push.Parent, push.At, push.Link = written.Parent, written.At, written.Link
		*r = r.Adding(Write{Pull: pull.Number, Push: push, Patch: written.Patch}, pull.Head).HasAdded(p.Now)
		written.stands = true
		p.lagging(p.Now)
	default:
		p.reject(r, Superseded, "it leaves the files as they are", slices.Concat(due...)...)
	}
}

// addCommit plans a StepAdd, unless another record's is planned on the same head:
// only one of the two could succeed, so this one waits for the next pass.
func (p *pass) addCommit(r *Record, due [][]Event, w Write) {
	if slices.ContainsFunc(p.plan.Writes, func(other Write) bool { return other.Step == StepAdd && other.Pull == w.Pull }) {
		return
	}
	if w.Description = p.describeTakingBack(*r); len(due) > 0 {
		w.Description = p.describe(*r, due)
	}
	for _, intent := range r.Added {
		if intent.Parent == w.Push.Parent && intent.Link == w.Push.Link && intent.sameActs(w.Push) {
			w.Push.Head = intent.Head
		}
	}
	p.write(w)
}

// compareWithAuthor holds a branch that its author has pushed to since against what
// the acts would write on it now. If the author has changed the decision, its lines
// are theirs, and the next pass asks for Confirm as for any promotion by hand.
func (p *pass) compareWithAuthor(r *Record, written *rulingOnBranch, wanted, head register.Files) {
	differs := review.Merged(wanted, nil, wanted, head)
	if written.stands = len(differs.Groups)+len(differs.Faults) == 0; !written.stands {
		r.Added = nil
		p.lagging(p.Now)
	}
}
