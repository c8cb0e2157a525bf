package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
)

// longestReason is GitHub's cap on a status's description.
const longestReason = 140

const seeComment = " See the comment."

// finding is the check on one pull request, with what its comment should say.
type finding struct {
	Status
	lines []message.Line
	// brief is set where the status says all that lines do.
	brief bool
	// clashes warn of numbers that other pull requests take too.
	clashes []message.Line
	// marks are those of the changes that are ruled on.
	marks []string
}

func verdict(v Verdict, reason, url string) finding {
	return finding{Status: Status{Verdict: v, Reason: reason, URL: url}}
}

// planChecks judges every open pull request, and the merge queue's trials.
func (p *pass) planChecks() {
	findings := map[PullNumber]finding{}
	// A status belongs to a commit. Pull requests that share one make the same
	// change, so a ruling on any of them is a ruling on it.
	byHead := map[SHA]Status{}
	var open []Pull
	for _, pull := range p.Snapshot.Pulls {
		if pull.State != PullOpen {
			continue
		}
		f := p.check(p.pulls[pull.Number])
		open, findings[pull.Number] = append(open, pull), f
		if known, found := byHead[pull.Head]; !found || known.Verdict != Success && f.Verdict == Success {
			byHead[pull.Head] = f.Status
		}
	}
	shown := map[SHA]Status{}
	for _, pull := range p.revoked {
		// Left green, it could be opened again and merged before the next pass.
		if _, judged := byHead[pull.Head]; !judged && pull.Head != "" {
			byHead[pull.Head], shown[pull.Head] = Status{Verdict: Failure, Reason: "Its ruling is cancelled: it " + pull.whyClosed() + ". To ask again, open it against the base."}, Status{Verdict: Success}
			p.setStatus(pull.Head, Status{}, byHead[pull.Head])
		}
	}
	for _, pull := range open {
		if _, set := shown[pull.Head]; !set && byHead[pull.Head].Verdict != "" {
			shown[pull.Head] = pull.Status
			p.setStatus(pull.Head, pull.Status, byHead[pull.Head])
		}
	}
	for _, commit := range p.Snapshot.Queue {
		shown[commit.Head] = commit.Status
		p.setStatus(commit.Head, commit.Status, p.checkQueueCommit(commit, findings).Status)
	}
	slices.SortStableFunc(p.plan.Checks, func(a, b Check) int { return a.urgency(shown[a.Head]) - b.urgency(shown[b.Head]) })
	for number, lines := range p.clashes() {
		f := findings[number]
		f.clashes = lines
		findings[number] = f
	}
	p.findings = findings
}

// urgency puts first the statuses that stop a merge, then those whose absence
// stops one, and last those that only change their words.
func (c Check) urgency(shown Status) int {
	switch passes := c.Status.Verdict == Success; {
	case !passes && shown.Verdict == Success:
		return 0
	case !passes && shown.Verdict == "":
		return 1
	case shown.Verdict == "":
		return 2
	case c.Status.Verdict != shown.Verdict:
		return 3
	}
	return 4
}

func (p *pass) setStatus(head SHA, shown, status Status) {
	status.Reason = message.Excerpt(strings.Map(func(r rune) rune {
		if r > 0xFFFF {
			return utf8.RuneError
		}
		return r
	}, status.Reason), longestReason)
	if status != shown {
		p.plan.Checks = append(p.plan.Checks, Check{Head: head, Status: status})
	}
}

func (p *pass) check(pull Pull) finding {
	if r, branch, own := p.ownPull(pull.Number); own {
		return p.checkOwn(*r, branch, pull)
	}
	if pull.Change == nil {
		return verdict(Success, "It does not touch the register or the ledger.", "")
	}
	reviewed := p.Cache.review(pull.Change)
	f := verdict(Success, "Nothing in it needs a ruling.", "")
	var reasons []string
	for _, fault := range p.faultsOf(pull) {
		f.Verdict, reasons, f.lines = Failure, append(reasons, fault), append(f.lines, message.Say(fault))
	}
	for _, one := range p.checkRulings(pull, reviewed) {
		f.URL = cmp.Or(f.URL, one.URL)
		if one.Verdict == Success {
			if f.marks = append(f.marks, one.marks...); f.Verdict == Success {
				f.Status = one.Status
			}
			continue
		}
		line := message.Say(one.Reason)
		if one.URL != "" {
			line = line.Say(" ").Link("Open the card.", one.URL)
		}
		if len(reasons) == 0 {
			f.URL = one.URL
		}
		if f.Verdict != Failure {
			f.Verdict = one.Verdict
		}
		reasons, f.lines = append(reasons, one.Reason), append(f.lines, line)
	}
	switch {
	case len(reasons) > 1:
		f.Reason = fmt.Sprintf("%d findings; see the comment. %s", len(reasons), reasons[0])
	case len(reasons) == 1:
		f.Reason, f.brief = reasons[0], utf8.RuneCountInString(reasons[0]) <= longestReason
		if !f.brief {
			// The next step comes last, and would be cut off.
			f.Reason = message.Excerpt(f.Reason, longestReason-len(seeComment)) + seeComment
		}
	}
	return f
}

// checkRulings judges each thing in a pull request that needs a ruling, or has one.
func (p *pass) checkRulings(pull Pull, reviewed *review.Review) []finding {
	var findings []finding
	var added []*Record
	for _, r := range p.withAdded() {
		if f := p.checkAdded(*r, pull); f.Verdict != "" {
			findings, added = append(findings, f), append(added, r)
		}
	}
	for _, n := range reviewed.Groups {
		entry, isProposal := n.NewProposal()
		r := p.raised[pull.Number][entryKey(entry)]
		var f finding
		switch {
		case isProposal && r != nil && r.Where != pull.Number && p.pulls[r.Where].State == PullOpen:
			f = verdict(Failure, "It adds "+entry.ID()+", which is ruled on in pull request "+r.Where.String()+". Merge or close that one first.", r.Link)
		case !isProposal || r == nil || r.Text != entry.Text || r.Where != pull.Number:
			f = p.checkGroup(pull, n)
		case slices.Contains(added, r):
			continue
		default:
			f = p.checkProposal(*r, entry)
		}
		f.marks = n.Marks
		findings = append(findings, f)
	}
	if len(added) > 0 && !slices.ContainsFunc(findings, func(f finding) bool { return f.Verdict != Success }) {
		for _, n := range p.Cache.review(p.asPushed(pull)).Groups {
			findings[0].marks = append(findings[0].marks, n.Marks...)
		}
	}
	return findings
}

// withAdded returns the records that have lines on an author's branch, or may be owed some.
func (p *pass) withAdded() []*Record {
	return slices.DeleteFunc(slices.Clone(p.records), func(r *Record) bool {
		return p.onBranch[r.Key] == nil && (r.Home != homePull || len(r.Acts) == 0)
	})
}

func (p *pass) checkGroup(pull Pull, n review.Group) finding {
	summary := n.Summary()
	for _, r := range p.records {
		pending, found := r.pendingOn(pull.Number, n)
		switch {
		case !found || pending.Owner != r.Key:
		case pending.ruled():
			return verdict(Success, "Confirmed by "+names(pending.Confirmed)+": it "+summary+".", r.Link)
		case len(r.changesRequested(pull.Number)) > 0:
			return verdict(Failure, pending.requestStep(r.changesRequested(pull.Number)), r.Link)
		case len(pending.Confirmed) > 0:
			return verdict(Pending, "Confirmed by "+names(pending.Confirmed)+"; it waits for "+pending.Waits+".", r.Link)
		case p.Policy.GitHubReviews:
			return verdict(Failure, p.Policy.forChange(pending).withTally("It "+summary+": an approver must approve it here, or press Confirm in Slack"), r.Link)
		default:
			return verdict(Failure, p.Policy.forChange(pending).withTally("It "+summary+": an approver must press Confirm in Slack"), r.Link)
		}
	}
	switch {
	case p.shuns(pull):
		return verdict(Failure, fmt.Sprintf("It %s, which a fork cannot ask for. An approver can, with /rfc review %d in Slack.", summary, pull.Number), "")
	case pull.Draft:
		return verdict(Failure, "It "+summary+". Mark it ready for review to ask for the ruling.", "")
	case p.baseRead:
		return verdict(Failure, "It "+summary+", which can be ruled on once it is up to date. Merge the base in.", "")
	}
	return verdict(Failure, "It "+summary+", which cannot be ruled on yet. Fix the base's files first.", "")
}

// checkOwn judges one of the bot's pull requests by its acts. A zero finding
// leaves the status as it is.
func (p *pass) checkOwn(r Record, b Branch, pull Pull) finding {
	at := b.index(pull.Head)
	switch {
	case at < 0:
		return verdict(Failure, "It was changed by hand while the base's files cannot be read. Fix those first.", r.Link)
	case len(b.Landed) > 0 && slices.Equal(b.Landed, b.Pushes[at].acts()):
		return finding{}
	case b.Name != r.Branch.Name:
		return verdict(Failure, "Do not merge: "+p.whyAbandoned(r, b.Pushes[at]), r.Link)
	}
	if fault, stuck := p.unwritable[r.Key]; stuck {
		return verdict(Failure, "Do not merge. "+fault.Fix+" "+fault.Cause, r.Link)
	}
	push, due := b.Pushes[at], p.due(r)
	wanted := r.wantedPush(due)
	switch {
	case push.sharedWith(wanted) < len(push.Edits):
		return verdict(Failure, "Do not merge: a ruling in it has lapsed or been taken back. The bot is rebuilding it.", r.Link)
	case push.Number != wanted.Number || push.ADR != 0 && push.ADR != wanted.ADR || push.As != 0 && push.As != wanted.As:
		return verdict(Failure, "Do not merge: its number was taken. The bot is rebuilding it.", r.Link)
	case !p.baseRead:
		return verdict(Pending, "It waits until the base's files are fixed.", r.Link)
	}
	if r.mergesUnruled(p.Policy, push) {
		return verdict(Failure, r.standing(p.Policy).authority.withTally("It adds "+r.name()+", which needs a ruling: an approver must rule on its card in Slack"), r.Link)
	}
	if flaw := p.whyRebuild(push, pull); flaw != "" {
		return verdict(Failure, "Do not merge: "+flaw+". The bot is rebuilding it.", r.Link)
	}
	f := verdict(Success, message.Sentence(actClause(combine(due[len(push.Edits)-1]), r.name())), r.Link)
	if len(p.Snapshot.Queue) > 0 && pull.Change != nil {
		for _, n := range p.Cache.review(pull.Change).Groups {
			f.marks = append(f.marks, n.Marks...)
		}
	}
	return f
}

// whyAbandoned says why the bot gave up a pull request.
func (p *pass) whyAbandoned(r Record, push Push) string {
	standing := len(r.actsIn(push)) == len(push.acts())
	switch {
	case standing && len(p.due(r)) > 0:
		return "a new pull request takes its place."
	case standing:
		return "the ruling in it has to wait, and the card says for what."
	case len(r.Note) > 0:
		return r.Note.String()
	}
	return "the ruling in it has lapsed or been taken back."
}

// checkQueueCommit passes a merge queue's commit if all that it needs was ruled on in
// the pull requests that are queued.
func (p *pass) checkQueueCommit(commit QueueCommit, findings map[PullNumber]finding) finding {
	if commit.Change == nil {
		return verdict(Success, "It does not touch the register or the ledger.", "")
	}
	reviewed := p.Cache.review(commit.Change)
	if faults := p.faults(reviewed); len(faults) > 0 {
		return verdict(Failure, faults[0], "")
	}
	var ruled []string
	for _, queued := range p.Snapshot.Queue {
		ruled = append(ruled, findings[queued.Pull].marks...)
	}
	for _, n := range reviewed.Groups {
		if slices.ContainsFunc(n.Marks, func(mark string) bool { return !slices.Contains(ruled, mark) }) {
			return verdict(Failure, "With those ahead of it in the queue, it "+n.Summary()+" without a ruling. Merge the base in, and queue it again.", "")
		}
	}
	if own := findings[commit.Pull]; own.Verdict == Failure {
		return own
	}
	return verdict(Success, "Every change in it that needs a ruling has one.", "")
}

// faultsOf returns the faults of a pull request as it is, with any lines of the bot's.
func (p *pass) faultsOf(pull Pull) []string { return p.faults(p.Cache.review(p.asPushed(pull))) }

// faults returns all that fails a reviewed change whatever is ruled. The numbers
// that it offers depend on the other pull requests, so no review holds them.
func (p *pass) faults(r *review.Review) []string {
	if len(r.Lost) == 0 {
		return r.Faults
	}
	var faults []string
	free := p.freeNumbers()
	for _, c := range r.Lost {
		faults = append(faults, c.String()+" is taken on the base. Run rfcgate renumber "+c.String()+" "+free.take(c)+", then merge the base in.")
	}
	return append(faults, r.Faults...)
}
