package faults

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// These are the promises where each proposal has a file of its own. A file's name
// and number change, so they go by its title.

func (q inquest) checkFolder() {
	for _, a := range q.acts {
		q.happenedToItsFile(a)
	}
	q.theBotWritesOnlyWhatWasAskedFor()
	q.noFileIsDecidedWithoutARuling()
	q.approvedFilesGetFreeNumbers()
	q.eachFileHasATrueCard()
}

var leadsTo = map[gate.Kind]string{gate.Approve: "promoted", gate.Withdraw: "withdrawn", gate.Park: "parked", gate.Reactivate: "open"}

func (a act) seen() string { return take(a.attempt.card.Words()) }

func (q inquest) actsOn(title string) []act {
	return where(q.acts, func(a act) bool { return titleOf(q.card(a.Key)) == title })
}

// touchedBy returns the proposals that a pull request adds or changes, as it has them.
func (q inquest) touchedBy(p fakegithub.Pull) []entry {
	log, err := q.Repo.Log(p.Head)
	q.Must(err)
	var before []entry
	for _, commit := range q.line {
		if slices.ContainsFunc(log, func(c fakegithub.LogEntry) bool { return c.SHA == commit.SHA }) {
			before = q.proposals(commit.SHA)
		}
	}
	return where(q.proposals(p.Head), func(e entry) bool { return !slices.Contains(before, e) })
}

// openWith returns the open pull requests that add or change a proposal.
func (q inquest) openWith(title string) []fakegithub.Pull {
	return where(q.pulls, func(p fakegithub.Pull) bool { return p.State == "open" && titled(q.touchedBy(p), title).title != "" })
}

// unwritable reports whether an act refuses a file that has no status to show that.
func (q inquest) unwritable(a act) bool {
	return (a.Kind == gate.Withdraw || a.Kind == gate.Park) && !slices.ContainsFunc(q.commits, func(c fakegithub.LogEntry) bool {
		return titled(q.proposals(c.SHA), titleOf(q.card(a.Key))).state == leadsTo[a.Kind]
	})
}

func (q inquest) happenedToItsFile(a act) {
	card := q.card(a.Key)
	e := titled(q.base, titleOf(card))
	switch {
	case card.TS == "":
		q.broken(2, "act %d (%s) has no card", a.Seq, a.Kind)
	case a.outcome.Kind == "":
		theirs := slices.ContainsFunc(q.pulls, func(p fakegithub.Pull) bool { return p.State == "open" && int(a.Where) == p.Number })
		if len(q.openWith(titleOf(card))) == 0 && !theirs && !q.unwritable(a) {
			q.broken(2, "act %d (%s %s) is unfinished, and no pull request is open for it", a.Seq, a.Kind, card.RFC)
		}
	case !a.landed():
		q.wasTold(a)
	case a.Kind == gate.Approve, a.Kind == gate.Withdraw && !q.unwritable(a):
		for _, commit := range q.line {
			then := titled(q.proposals(commit.SHA), e.title)
			if then.state == leadsTo[a.Kind] && strings.Contains(then.text, a.By.Name+")") && e.state == then.state {
				if take(then.text) != a.seen() {
					q.broken(3, "act %d was a ruling on %q, and landed on:\n%s", a.Seq, a.seen(), then.text)
				}
				return
			}
		}
		q.broken(2, "act %d (%s %s) has landed, and the base holds:\n%s", a.Seq, a.Kind, card.RFC, e.text)
	}
}

func (q inquest) theBotWritesOnlyWhatWasAskedFor() {
	for _, commit := range q.commits {
		before, after := q.proposals(commit.Parents[0]), q.proposals(commit.SHA)
		own := where(after, func(e entry) bool { return !slices.Contains(before, e) })
		if len(own) != 1 {
			q.broken(6, "commit %s changes %d proposals: %v", commit.SHA, len(own), own)
			continue
		}
		now, was := own[0], titled(before, own[0].title)
		if others := where(commit.Paths, func(name string) bool { return name != now.path && name != was.path }); len(others) > 0 {
			q.broken(6, "commit %s, about %s, changes %q", commit.SHA, now.path, others)
		}
		if twins := where(after, func(e entry) bool { return e.title == now.title }); len(twins) > len(where(before, func(e entry) bool { return e.title == now.title })) && was.title != "" {
			q.broken(5, "commit %s leaves %s under two names", commit.SHA, now.title)
		}
		asked := func(fits func(attempt) bool) bool { return slices.ContainsFunc(q.attempts, fits) }
		if take(now.text) != take(was.text) && !asked(func(a attempt) bool { return take(a.values["proposal"]) == take(now.text) }) {
			q.broken(6, "commit %s puts %q in the place of %q, which nobody asked for", commit.SHA, take(now.text), take(was.text))
		}
		const approval = "**Resolution.** Approved"
		if strings.Contains(now.text, approval) && !strings.Contains(was.text, approval) && !asked(func(a attempt) bool {
			return a.kind == gate.Approve && isApprover(a.user) && titleOf(a.card) == now.title && take(a.card.Words()) == take(now.text)
		}) {
			q.broken(3, "commit %s approves words that no approver saw:\n%s", commit.SHA, now.text)
		}
	}
}

func (q inquest) noFileIsDecidedWithoutARuling() {
	ruled := func(e entry, outcome gate.Kind) bool {
		return slices.ContainsFunc(q.actsOn(e.title), func(a act) bool {
			return a.outcome.Kind == outcome && (a.Kind == gate.Confirm || leadsTo[a.Kind] == e.state && (a.landed() || a.seen() == take(e.text)))
		})
	}
	for _, e := range where(q.base, func(e entry) bool { return e.state != "open" && e.path != q.layout.decisionFile() }) {
		reported := slices.ContainsFunc(q.cards, func(c rig.Card) bool { return titleOf(c) == e.title && c.Offers("confirm") })
		// A file that merged ahead of its ruling gets that in the bot's own pull request.
		follows := slices.ContainsFunc(q.actsOn(e.title), func(a act) bool { return a.outcome.Kind == "" && leadsTo[a.Kind] != "" && a.seen() == take(e.text) })
		if !ruled(e, gate.Landed) && !ruled(e, "") && !follows && !reported {
			q.broken(4, "%s is %s with no ruling, and its card does not say so", e.path, e.state)
		}
	}
	for _, p := range where(q.pulls, func(p fakegithub.Pull) bool { return p.State == "open" && green(p) }) {
		for _, e := range q.touchedBy(p) {
			if e.state != "open" && titled(q.base, e.title).state != e.state && !ruled(e, "") {
				q.broken(4, "#%d makes %s %s with no ruling, and is green", p.Number, e.path, e.state)
			}
		}
	}
}

func (q inquest) approvedFilesGetFreeNumbers() {
	taken := slices.Clone(q.base)
	for _, a := range where(q.acts, func(a act) bool { return a.Kind == gate.Approve && a.outcome.Kind == "" }) {
		title := titleOf(q.card(a.Key))
		for _, p := range q.openWith(title) {
			offered := slices.ContainsFunc(q.offers, func(o offer) bool { return o.pull == p.Number && o.title == title })
			if !offered && !q.untouched(p) {
				continue
			}
			e := titled(q.touchedBy(p), title)
			if e.state != "promoted" || e.id == "" || take(e.text) != a.seen() || !green(p) {
				q.broken(7, "act %d approved %q, and #%d is not ready: mergeable %t, %v, %s:\n%s", a.Seq, a.seen(), p.Number, p.Mergeable, p.Checks, e.path, e.text)
			}
			if other := first(taken, func(other entry) bool { return other.id == e.id && other.title != title }); other.id != "" && titled(q.base, title).id != e.id {
				q.broken(7, "#%d gives %s the number of %s", p.Number, e.path, other.path)
			}
			taken = append(taken, e)
		}
	}
	for _, p := range where(q.pulls, q.untouched) {
		if !p.Mergeable {
			q.broken(7, "#%d cannot be merged", p.Number)
		}
	}
}

func (q inquest) eachFileHasATrueCard() {
	live := where(q.base, func(e entry) bool { return e.state == "open" })
	for _, o := range where(q.offers, func(o offer) bool { return q.pulls[o.pull-1].State == "open" }) {
		live = append(live, titled(q.proposals(o.branch), o.title))
	}
	for _, e := range live {
		cards := where(q.cards, func(c rig.Card) bool { return titleOf(c) == e.title })
		revising := slices.ContainsFunc(q.actsOn(e.title), func(a act) bool { return a.Kind == gate.Revise && a.outcome.Kind == "" })
		if len(cards) != 1 {
			q.broken(2, "%s has %d cards", e.path, len(cards))
		} else if take(cards[0].Words()) != take(e.text) && !revising {
			q.broken(1, "the card of %s does not show what git holds:\n%s\n%s", e.path, cards[0].Words(), e.text)
		}
	}
	for _, card := range where(q.cards, func(c rig.Card) bool { return titleOf(c) != "" }) {
		acts, e := q.actsOn(titleOf(card)), titled(q.base, titleOf(card))
		want := []string{e.state}
		switch {
		case e.state == "open", e.title == "" && len(q.openWith(titleOf(card))) > 0:
			want = []string{"open", "held"}
		case e.title == "":
			want = []string{"dropped"}
		}
		for _, a := range acts {
			switch {
			case q.unwritable(a) && (a.landed() || a.outcome.Kind == ""):
				want = append(want, leadsTo[a.Kind])
			case a.outcome.Kind == "" && a.Kind != gate.Raise && a.Kind != gate.Revise:
				want = []string{"waiting"}
			}
		}
		if !slices.Contains(want, card.State) {
			q.broken(8, "the card of %s is %s, and should be %q:\n%s", card.RFC, card.State, want, card.Words())
		}
	}
}
