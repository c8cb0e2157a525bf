package gate

import (
	"slices"
	"strconv"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
)

const (
	// repairDelay is how long the base must stand still before a repair.
	repairDelay = 2 * time.Second
	// cardGrace is how long a new pull request waits for the card that it links to.
	cardGrace = 2 * time.Second
	// mergeGrace is how long a pull request whose acts are on the base gets to
	// show as merged, before it is closed.
	mergeGrace = 5 * time.Second
)

// planWrites says what to do to each of the bot's pull requests.
func (p *pass) planWrites() {
	for _, r := range p.withActs() {
		if due := p.due(*r); len(due) > 0 && r.Home != homePull {
			p.planBranch(r, due)
		}
	}
	for _, r := range p.withAdded() {
		p.planAuthorBranch(r)
	}
	for _, r := range p.records {
		if r.Branch.exists() && (r.Home == homePull || len(p.due(*r)) == 0) {
			*r = r.Abandoned()
		}
		for _, b := range r.Closing {
			if !b.Closed && !p.waitUntil(b.Ended.Add(mergeGrace)) {
				p.write(Write{Step: StepClose, Key: r.Key, Branch: b.Name, Pull: b.Pull, Lease: b.Head})
			}
		}
	}
	slices.SortStableFunc(p.plan.Writes, func(a, b Write) int { return a.urgency() - b.urgency() })
}

func (w Write) urgency() int {
	switch {
	case w.Step == StepClose:
		return 0
	case w.Commit.Repair:
		return 4
	case w.Step == StepPush || w.Step == StepOpen || w.Step == StepAdd:
		return 1
	case w.Step == StepDescribe:
		return 2
	}
	return 3
}

func (p *pass) write(w Write) { p.plan.Writes = append(p.plan.Writes, w) }

// wantedPush is the push that the acts call for, without its evidence.
func (r Record) wantedPush(due [][]Event) Push {
	push := Push{Number: r.Number, ADR: r.ADR, As: r.As}
	for _, acts := range due {
		push.Edits = append(push.Edits, Applied{Kind: acts[0].Kind, Acts: seqs(acts)})
	}
	return push
}

func (p *pass) planBranch(r *Record, due [][]Event) {
	b, current := r.Branch, r.Branch.current()
	w := Write{Key: r.Key, Branch: b.Name, Pull: b.Pull, Lease: b.Head, Description: p.describe(*r, due)}
	pull, seen := p.pulls[b.Pull]
	stale := b.Readiness == Conflicted || b.Readiness == Behind || p.whyRebuild(current, pull) != ""
	switch {
	case b.Pull == 0 && r.Link == "" && p.waitUntil(due[0][0].At.Add(cardGrace)):
	case !slices.Equal(current.acts(), r.wantedPush(due).acts()):
		p.push(r, w, due)
	case !current.sameActs(r.wantedPush(due)) || stale && current.Parent != p.Snapshot.Head:
		w.Commit.Repair = true
		if !p.waitUntil(p.Memory.HeadSince.Add(repairDelay)) {
			p.push(r, w, due)
		}
	case b.Pull == 0:
		w.Step = StepOpen
		p.write(w)
	case b.Described != fingerprint.JSON(w.Description):
		w.Step = StepDescribe
		p.write(w)
	case !seen || pull.Head != b.Head:
	case pull.Readiness == ReadinessUnknown || stale:
		p.lagging(latest(current.At, p.Memory.HeadSince))
	case p.mayMerge(b, pull, p.mayBypass(*r, pull, due)) && !r.mergesUnruled(p.Policy, current):
		w.Step = StepMerge
		p.write(w)
	}
}

// mayMerge never puts back a commit that the merge queue tried and dropped, which
// would rerun CI without end. One that it did not try may be waiting its turn, or
// conflict with those ahead, so it is sent again only once the queue is empty.
func (p *pass) mayMerge(b Branch, pull Pull, bypass bool) bool {
	return (b.Readiness.mayGo() || bypass) && !pull.Draft && (!p.Policy.Check || pull.Status.Verdict == Success) &&
		!slices.ContainsFunc(b.current().Edits, func(edit Applied) bool { return !slices.Contains(p.Policy.AutoMerge, edit.Kind) }) &&
		(b.Sent.IsZero() || !p.lagging(b.Sent) && len(p.Snapshot.Queue) == 0)
}

// mayBypass reports whether an approver's ruling may stand in for the review that a pull
// request lacks. It must be the last edit, since only then was it made on all the rest.
func (p *pass) mayBypass(r Record, pull Pull, due [][]Event) bool {
	last := due[len(due)-1][0]
	return p.Policy.BypassReviews && pull.OnlyReview && last.isRuling() && r.standing(p.Policy).authority.isApprover(last.By)
}

// push builds the branch anew, as one commit on the base.
func (p *pass) push(r *Record, w Write, due [][]Event) {
	if p.Snapshot.Head == "" {
		p.unwritable[r.Key] = Fault{Cause: "The repository has no commit yet.", Fix: "Push a first commit to " + p.Memory.Repo.Base + "."}
		return
	}
	files, push, err := build(p.Snapshot.Files, due, r.target(p.Policy))
	if err != nil {
		fault := Fault{Cause: "This cannot be written to the register: " + message.Sentence(err.Error()),
			Fix: "Fix that on " + p.Memory.Repo.Base + ", and it goes on by itself."}
		if last := due[len(due)-1][0]; (Request{Args: last.Args}).Refers() {
			fault.Fix = "Undo the " + rules[last.Kind].noun + " in Slack, then rule again."
		}
		p.unwritable[r.Key] = fault
		return
	}
	if len(files.Changed(p.Snapshot.Files)) == 0 {
		p.reject(r, Superseded, "it leaves the files as they are", slices.Concat(due...)...)
		return
	}
	repair := w.Commit.Repair
	w.Step, w.Commit = StepPush, commitOf(p.Snapshot.Head, p.Snapshot.Files, files)
	push.Parent, push.At, push.Link = p.Snapshot.Head, p.Now, r.Link
	w.Push, w.Commit.Repair = push, repair
	for _, intent := range r.Branch.Pushes[r.Branch.index(r.Branch.Head)+1:] {
		if intent.Parent == w.Push.Parent && intent.Link == w.Push.Link && intent.sameActs(w.Push) {
			w.Push.Head = intent.Head
		}
	}
	if w.Branch == "" {
		w.Branch = p.branchName(*r, due[0][0])
	}
	p.write(w)
}

// branchName is the same on every attempt, and differs for every branch, those
// of a database that was lost included.
func (p *pass) branchName(r Record, first Event) string {
	unique := fingerprint.Of(string(r.Key), strconv.FormatInt(first.At.UnixMicro(), 10), strconv.Itoa(r.Branches))
	return p.Policy.BranchPrefix + slug(r.name()) + "-" + string(first.Kind) + "-" + unique[:6]
}
