package gate

import (
	"maps"
	"slices"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
)

// Comment is the matter of the bot's one comment on a pull request. Any of it may
// hold users' text. Its JSON is hashed to tell when the comment needs an edit.
type Comment struct {
	// Findings are the check's, where a status is too short for them.
	Findings []message.Line `json:",omitempty"`
	// Report says where each RFC in the pull request stands.
	Report []ReportedRFC `json:",omitempty"`
	// Uncounted says whose reviews did not count, and why.
	Uncounted []message.Line `json:",omitempty"`
	// InForce and Proposed are the decisions and the open RFCs that apply to its files.
	InForce  []message.Line `json:",omitempty"`
	Proposed []message.Line `json:",omitempty"`
}

// Empty reports whether there is nothing to say.
func (c Comment) Empty() bool { return len(c.Findings) == 0 && !c.informs() }

// informs reports whether the comment has more than findings.
func (c Comment) informs() bool {
	return len(c.Report)+len(c.Uncounted)+len(c.InForce)+len(c.Proposed) > 0
}

// fingerprint is the first release's where there are only findings, so that an upgrade edits no comment.
func (c Comment) fingerprint() string {
	switch {
	case c.Empty():
		return ""
	case !c.informs():
		return fingerprint.JSON(c.Findings)
	}
	return fingerprint.JSON(c)
}

// advicePerPass bounds the comments that one pass sets without a finding or a report.
// A new decision may apply to hundreds of open pull requests, and acts must not wait for that.
const advicePerPass = 5

// planComments says what each open pull request's comment should hold.
func (p *pass) planComments() {
	governing := p.governing()
	var advice []Check
	for _, pull := range p.Snapshot.Pulls {
		if pull.State != PullOpen {
			continue
		}
		comment, ready := p.comment(pull, governing)
		switch check := (Check{Pull: pull.Number, Comment: comment}); {
		case !ready || comment.fingerprint() == p.Memory.Comments[pull.Number]:
		case pull.Change == nil:
			advice = append(advice, check)
		default:
			p.plan.Checks = append(p.plan.Checks, check)
		}
	}
	slices.Reverse(advice) // the newest are the likeliest to be read
	p.plan.Checks = append(p.plan.Checks, advice[:min(len(advice), advicePerPass)]...)
	p.Memory.Comments = withoutOldest(p.Memory.Comments, p.pulls)
}

// comment is not ready while a card that it will link to is about to be posted.
func (p *pass) comment(pull Pull, governing []governor) (c Comment, ready bool) {
	ready = true
	if _, _, own := p.ownPull(pull.Number); !own {
		if pull.Change != nil && p.reports() {
			c.Report, ready = p.report(pull)
		}
		c.Uncounted = p.uncounted(pull)
		c.InForce, c.Proposed = p.Policy.applying(governing, pull)
	}
	if !p.Policy.Check {
		return c, ready
	}
	f, requests := p.findings[pull.Number], p.requestLines(pull.Number)
	// A comment that is there anyway must not say that all is well.
	if _, commented := p.Memory.Comments[pull.Number]; !f.brief || commented || c.informs() || len(requests) > 0 {
		c.Findings = f.lines
	}
	if len(c.Report) == 0 {
		c.Findings = slices.Concat(c.Findings, requests)
	}
	c.Findings = slices.Concat(c.Findings, f.clashes)
	return c, ready
}

// closedRemembered is how many pull requests are remembered after they close, in case they are opened again.
const closedRemembered = 50

// withoutOldest returns what is remembered of pull requests, without the oldest closed ones.
func withoutOldest[T any](remembered map[PullNumber]T, pulls map[PullNumber]Pull) map[PullNumber]T {
	closed := slices.DeleteFunc(slices.Sorted(maps.Keys(remembered)), func(n PullNumber) bool { return pulls[n].State == PullOpen })
	remembered = maps.Clone(remembered)
	for _, n := range closed[:max(0, len(closed)-closedRemembered)] {
		delete(remembered, n)
	}
	return remembered
}
