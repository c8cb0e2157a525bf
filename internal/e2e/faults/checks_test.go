package faults

import (
	"maps"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// inquest holds a world that has settled against the promises.
type inquest struct {
	*world
	base    []entry
	line    []fakegithub.LogEntry
	pulls   []fakegithub.Pull
	cards   []rig.Card
	said    []fakeslack.Message
	commits []fakegithub.LogEntry // the bot's
	acts    []act
}

// act is one in the database, with the attempt that made it and how it ended.
type act struct {
	gate.Event
	attempt attempt
	outcome gate.Event
}

func (a act) landed() bool { return a.outcome.Kind == gate.Landed }

func (a attempt) made(e gate.Event) bool {
	return e.Kind == a.kind && e.By.Name == a.user && !e.At.Before(a.began) && !e.At.After(a.ended)
}

// checkPromises checks all eight.
func (w *world) checkPromises() {
	q := inquest{world: w, base: w.proposals(""), line: w.mainLine(), pulls: w.Repo.Pulls(),
		cards: w.Cards(), said: w.Slack.State().Messages, commits: w.botCommits()}
	events := w.events()
	for _, e := range where(events, func(e gate.Event) bool { return !e.Kind.Ends() }) {
		q.acts = append(q.acts, act{e, first(w.attempts, func(a attempt) bool { return a.made(e) }),
			first(events, func(o gate.Event) bool { return o.Kind.Ends() && o.Target == e.Seq })})
	}
	q.theBotUsesPullRequests()
	q.whatWasAcknowledgedIsRecordedOnce()
	q.aHoldIsWrittenOnTheTextSeen()
	q.nothingEndsWithoutCause()
	q.noRulingOutlivesARestore()
	q.noDecisionIsReversedUnseen()
	q.onlyApproversRule()
	q.noWorkIsOverwritten()
	if w.layout.folder != "" {
		q.checkFolder()
		return
	}
	q.gitIsTheRecord()
	q.eachActHappensOnce()
	q.aRulingIsAboutTheTextSeen()
	q.nothingIsDecidedWithoutARuling()
	q.aPromotionIsOneCommit()
	q.noByteChangesByAccident()
	q.pullRequestsRepairThemselves()
	q.theCardTellsTheTruth()
}

func (q inquest) broken(promise int, format string, args ...any) {
	q.t.Helper()
	q.t.Errorf("promise %d is broken: "+format, append([]any{promise}, args...)...)
}

func (q inquest) card(key gate.Key) rig.Card {
	return first(q.cards, func(c rig.Card) bool { return keyOf(c) == string(key) })
}

func (q inquest) onBase(id string) entry {
	return first(q.base, func(e entry) bool { return e.id == id })
}

// untouched reports whether a pull request is open, and is all the bot's work.
// "Update branch" leaves it so, unless an act in it has ended or the base was broken: the bot
// then has nothing to compare it with, and leaves it to the check.
func (q inquest) untouched(p fakegithub.Pull) bool {
	added := slices.ContainsFunc(q.additions, func(a addition) bool { return a.branch == p.Branch })
	unknown := p.Commits > 1 && slices.ContainsFunc(q.acts, func(a act) bool {
		return a.outcome.Kind != "" && a.outcome.Kind != gate.Superseded && !a.landed() && about(p, q.card(a.Key))
	})
	return p.State == "open" && p.User == fakegithub.TokenLogin && !added && !unknown && !slices.Contains(q.spoiled, p.Number)
}

// about goes by the title, since a card that is dropped keeps its number.
func about(p fakegithub.Pull, card rig.Card) bool {
	_, title, _ := strings.Cut(p.Title, ": ")
	return strings.Contains(card.Text, title)
}

// pullsOf returns the bot's open pull requests for an RFC.
func (q inquest) pullsOf(card rig.Card) []fakegithub.Pull {
	return where(q.pulls, func(p fakegithub.Pull) bool { return about(p, card) && q.untouched(p) })
}

// decision returns an RFC's entry as it was when the base first had it in its present state.
func (q inquest) decision(now entry) entry {
	then := now
	for _, commit := range slices.Backward(q.line) {
		e := q.entry(commit.SHA, now.id)
		if e.state != now.state {
			break
		}
		then = e
	}
	return then
}

func (q inquest) theBotUsesPullRequests() {
	for _, commit := range q.line {
		merged := slices.ContainsFunc(q.pulls, func(p fakegithub.Pull) bool {
			return p.State == "merged" && (p.Merge == commit.SHA || p.Commits > 1) // a rebase brings several
		})
		if commit.Author == fakegithub.TokenLogin && !merged {
			q.broken(1, "the bot's commit %s reached the base without a pull request", commit.SHA)
		}
	}
}

func (q inquest) gitIsTheRecord() {
	for _, e := range q.base {
		card := first(q.cards, func(c rig.Card) bool { return c.RFC == e.id && strings.Contains(c.Text, e.title) })
		revising := slices.ContainsFunc(q.acts, func(a act) bool {
			return a.Kind == gate.Revise && string(a.Key) == keyOf(card) && a.outcome.Kind == ""
		})
		if e.state == "open" && (card.TS == "" || take(card.Words()) != take(e.text) && !revising) {
			q.broken(1, "the card of %s does not show what the base holds:\n%s\n%s", e.id, card.Words(), e.text)
		}
	}
}

func (q inquest) whatWasAcknowledgedIsRecordedOnce() {
	for _, a := range q.attempts {
		n := len(where(q.acts, func(recorded act) bool { return a.made(recorded.Event) }))
		if n > 1 || a.answer == accepted && n == 0 || a.answer == refused && n == 1 {
			q.broken(2, "%s's %s at %s was %s, and is recorded %d times", a.user, a.kind, a.began, a.answer, n)
		}
	}
	for _, card := range q.cards {
		if twins := where(q.cards, func(c rig.Card) bool { return keyOf(c) == keyOf(card) }); len(twins) > 1 {
			q.broken(2, "%s has %d cards", card.RFC, len(twins))
		}
	}
	posted := map[string]int{}
	for _, m := range q.said {
		if id := m.Metadata.EventPayload.Str("notice"); id != "" {
			// Slack may carry out a post after the bot has given up on it and made another,
			// and a backup does not know what was posted after it.
			if posted[id+m.ThreadTS]++; posted[id+m.ThreadTS] > 1 && !q.late && len(q.restorations) == 0 {
				q.broken(2, "this was said twice: %s", rig.Words(m))
			}
		}
	}
}

func (q inquest) eachActHappensOnce() {
	for _, a := range q.acts {
		q.happened(a)
	}
	for _, card := range q.cards {
		if pulls := q.pullsOf(card); len(pulls) > 1 {
			q.broken(2, "%s has %d open pull requests", card.RFC, len(pulls))
		}
	}
	for _, entries := range [][]entry{q.base, q.entries("", rig.ADRFile)} {
		for _, e := range entries {
			if twins := where(entries, func(other entry) bool { return other.title == e.title }); len(twins) > 1 {
				q.broken(2, "%s is on the base %d times", e.title, len(twins))
			}
		}
	}
}

// happened checks that an act is on the base, is on its way there, or was called off aloud.
func (q inquest) happened(a act) {
	card := q.card(a.Key)
	e := q.onBase(card.RFC)
	switch {
	case card.TS == "":
		q.broken(2, "act %d (%s) has no card", a.Seq, a.Kind)
	case a.outcome.Kind == "":
		awaited := len(q.pullsOf(card)) > 0 || slices.ContainsFunc(q.pulls, func(p fakegithub.Pull) bool {
			return p.State == "open" && !q.untouched(p)
		})
		if !awaited {
			q.broken(2, "act %d (%s %s) is unfinished, and no pull request is open for it", a.Seq, a.Kind, card.RFC)
		}
	case !a.landed():
		q.wasTold(a)
	case a.Kind == gate.Raise && e.title != a.attempt.values["title"],
		a.Kind == gate.Approve && e.state != "promoted",
		a.Kind == gate.Withdraw && e.state != "withdrawn",
		a.Kind == gate.Revise && !q.revised(a, e.id):
		q.broken(2, "act %d (%s %s) has landed, and the base holds:\n%s", a.Seq, a.Kind, card.RFC, e.text)
	}
}

func (q inquest) wasTold(a act) {
	card := q.card(a.Key)
	told := slices.ContainsFunc(q.said, func(m fakeslack.Message) bool {
		words := rig.Words(m)
		return m.ThreadTS == card.TS && slices.ContainsFunc([]string{string(a.outcome.Kind), "took back", "is theirs now"},
			func(word string) bool { return strings.Contains(words, word) })
	})
	if !told && !slices.Contains(q.erased, string(a.Key)) {
		q.broken(2, "act %d (%s %s) is %s, and nobody was told", a.Seq, a.Kind, card.RFC, a.outcome.Kind)
	}
}

// revised reports whether the base has held a revision, or a later one that came with it.
func (q inquest) revised(a act, id string) bool {
	return slices.ContainsFunc(q.line, func(c fakegithub.LogEntry) bool {
		return take(q.entry(c.SHA, id).text) == take(a.attempt.values["proposal"])
	}) || slices.ContainsFunc(q.acts, func(later act) bool {
		return later.Kind == gate.Revise && later.Seq > a.Seq && later.outcome.Args.Pull == a.outcome.Args.Pull
	})
}

func (q inquest) aRulingIsAboutTheTextSeen() {
	for _, a := range where(q.acts, func(a act) bool { return a.Kind == gate.Approve || a.Kind == gate.Withdraw }) {
		id, seen := q.card(a.Key).RFC, take(a.attempt.card.Words())
		if a.landed() {
			if e := q.decision(q.onBase(id)); take(e.text) != seen {
				q.broken(3, "act %d was a ruling on %q, and landed on:\n%s", a.Seq, seen, e.text)
			}
		} else if a.outcome.Kind == "" && len(q.pullsOf(q.card(a.Key))) > 0 && take(q.card(a.Key).Words()) != seen {
			q.broken(3, "act %d was a ruling on %q, and still stands on:\n%s", a.Seq, seen, q.card(a.Key).Words())
		}
	}
}

// point is what marks the words of a hold or a settlement.
func (a attempt) point() string {
	if a.kind != gate.Hold && a.kind != gate.Settle {
		return ""
	}
	return a.values["reason"] + a.values["notes"]
}

// aHoldIsWrittenOnTheTextSeen looks at every commit in which the bot first writes a
// hold or a settlement, and at the one with which it landed.
func (q inquest) aHoldIsWrittenOnTheTextSeen() {
	for _, a := range where(q.acts, func(a act) bool { return a.attempt.point() != "" }) {
		holds := func(e entry) bool { return strings.Contains(e.text, a.attempt.point()) }
		commits := q.commits
		if a.landed() && q.layout.folder == "" { // on an author's branch it lands before the merge
			commits = slices.Concat(commits, q.line[1:])
		}
		written := false
		for _, commit := range commits {
			if e := first(q.proposals(commit.SHA), holds); e.title != "" && !slices.ContainsFunc(q.proposals(commit.Parents[0]), holds) {
				if written = true; take(e.text) != take(a.attempt.card.Words()) {
					q.broken(3, "act %d was a ruling on %q, and commit %s has it on:\n%s", a.Seq, take(a.attempt.card.Words()), commit.SHA, e.text)
				}
			}
		}
		if a.landed() && !written {
			q.broken(2, "act %d (%s) has landed, and no commit has its words", a.Seq, a.Kind)
		}
	}
}

// nothingEndsWithoutCause wants an act to last if nobody touched its RFC or its pull
// request. A broken base, a mistyped status and an act of unknown kind are no cause.
func (q inquest) nothingEndsWithoutCause() {
	for _, a := range where(q.acts, func(a act) bool { return a.outcome.Kind != "" && !a.landed() && a.Kind != gate.Confirm }) {
		card := q.card(a.Key)
		touched := slices.ContainsFunc(q.acts, func(other act) bool {
			overlaps := other.Seq < a.outcome.Seq && (other.outcome.Kind == "" || other.outcome.Seq > a.Seq)
			return other.Key == a.Key && other.Seq != a.Seq && overlaps
		}) ||
			slices.ContainsFunc(q.restorations, func(r restoration) bool { return a.Seq <= r.last }) ||
			slices.ContainsFunc(q.pulls, func(p fakegithub.Pull) bool { return about(p, card) && slices.Contains(q.handled, p.Number) })
		for _, commit := range q.line[1:] {
			changed := titled(q.proposals(commit.SHA), titleOf(card)).text != titled(q.proposals(commit.Parents[0]), titleOf(card)).text
			touched = touched || changed && !strings.Contains(commit.Message, "the status")
		}
		if !touched {
			q.broken(2, "act %d (%s %s) is %s for no cause: %s", a.Seq, a.Kind, card.RFC, a.outcome.Kind, a.outcome.Args.Text)
		}
	}
}

// noRulingOutlivesARestore holds since the copy cannot know of an undo.
func (q inquest) noRulingOutlivesARestore() {
	for _, r := range q.restorations {
		for _, a := range q.acts {
			if a.Seq <= r.last && a.outcome.Kind == "" && a.Kind != gate.Raise && a.Kind != gate.Revise {
				q.broken(4, "act %d (%s) is from before a backup that was restored, and still stands", a.Seq, a.Kind)
			}
		}
	}
}

// noDecisionIsReversedUnseen looks at every status that such a pull request has had.
func (q inquest) noDecisionIsReversedUnseen() {
	if file := q.layout.decisionFile(); q.File(file) != q.layout.files()[file] {
		return // git may no longer take it for a rename, and then cannot merge the edit
	}
	for _, number := range q.reversals {
		confirmed := slices.ContainsFunc(q.acts, func(a act) bool { return a.Kind == gate.Confirm && int(a.Where) == number })
		for _, status := range q.Repo.Statuses(q.pulls[number-1].Head) {
			if status.State == "success" && !confirmed {
				q.broken(4, "#%d reverses a decision with no ruling, and was green: %s", number, status.Description)
			}
		}
	}
}

func isApprover(user string) bool { return user == rig.Approver || user == rig.Approver2 }

func (q inquest) onlyApproversRule() {
	for _, a := range q.acts {
		raiser := slices.ContainsFunc(q.acts, func(r act) bool { return r.Kind == gate.Raise && r.Key == a.Key && r.By.ID == a.By.ID })
		permitted := isApprover(a.By.Name) || a.Kind == gate.Raise || a.Kind == gate.Revise || raiser && (a.Kind == gate.Withdraw || a.Kind == gate.Undo)
		if a.attempt.user == "" || !permitted {
			q.broken(4, "act %d (%s by %s) was not asked for by anyone with the right", a.Seq, a.Kind, a.By.Name)
		}
	}
}

func (q inquest) nothingIsDecidedWithoutARuling() {
	ruled := func(id string, outcome gate.Kind, kinds ...gate.Kind) bool {
		return slices.ContainsFunc(q.acts, func(a act) bool {
			return q.card(a.Key).RFC == id && a.outcome.Kind == outcome && (a.Kind == gate.Confirm || slices.Contains(kinds, a.Kind))
		})
	}
	for _, e := range where(q.base, func(e entry) bool { return e.state != "open" }) {
		kind := map[string]gate.Kind{"promoted": gate.Approve, "withdrawn": gate.Withdraw, "parked": gate.Park}[e.state]
		reported := slices.ContainsFunc(q.cards, func(c rig.Card) bool { return c.RFC == e.id && c.Offers("confirm") })
		if !ruled(e.id, gate.Landed, kind) && !reported {
			q.broken(4, "%s is %s with no ruling, and its card does not say so", e.id, e.state)
		}
	}
	for _, p := range where(q.pulls, func(p fakegithub.Pull) bool { return p.State == "open" && green(p) }) {
		for _, e := range q.entries(p.Head, rig.RFCFile) {
			if e.state == "promoted" && q.onBase(e.id).state != e.state && !ruled(e.id, "", gate.Approve) {
				q.broken(4, "#%d promotes %s with no ruling, and is green", p.Number, e.id)
			}
		}
	}
}

// changed returns the entries of a file that are new or different in a commit.
func (q inquest) changed(commit fakegithub.LogEntry, path string) []entry {
	before := q.entries(commit.Parents[0], path)
	return where(q.entries(commit.SHA, path), func(e entry) bool { return !slices.Contains(before, e) })
}

func (q inquest) aPromotionIsOneCommit() {
	for _, commit := range q.commits {
		if !slices.ContainsFunc(q.line, func(c fakegithub.LogEntry) bool { return c.SHA == commit.Parents[0] }) {
			q.broken(5, "the bot's commit %s does not stand on the base", commit.SHA)
		}
		rfc := first(q.changed(commit, rig.RFCFile), func(e entry) bool { return e.state == "promoted" })
		adrs := q.changed(commit, rig.ADRFile)
		if adr := first(adrs, func(e entry) bool { return e.title == rfc.title }); adr.id != rfc.adr || adr.id == "" && len(adrs) > 0 {
			q.broken(5, "commit %s points %q at %q, and writes %v", commit.SHA, rfc.id, rfc.adr, adrs)
		}
		if strings.Contains(rfc.text, "`"+threadID+"`") && !strings.Contains(q.FileAt(commit.SHA, threadFile), rfc.adr) {
			q.broken(5, "commit %s promotes %s, and leaves its thread file", commit.SHA, rfc.id)
		}
	}
}

func (q inquest) noByteChangesByAccident() {
	for _, commit := range q.commits {
		own := q.changed(commit, rig.RFCFile)
		if len(own) != 1 {
			q.broken(6, "commit %s changes %d entries: %v", commit.SHA, len(own), own)
			continue
		}
		for _, path := range commit.Paths {
			if path == threadFile && strings.Contains(own[0].text, "`"+threadID+"`") {
				continue
			}
			before, after := q.FileAt(commit.Parents[0], path), q.FileAt(commit.SHA, path)
			preamble, entries := split(before)
			kept := []string{preamble}
			for _, e := range where(entries, func(e entry) bool { return e.id != own[0].id || e.title != own[0].title }) {
				kept = append(kept, e.text)
			}
			lost := where(kept, func(text string) bool { return !strings.Contains(after, text) })
			if len(lost) > 0 || path != rig.RFCFile && path != rig.ADRFile {
				q.broken(6, "commit %s, about %s, changes %s: %q", commit.SHA, own[0].id, path, lost)
			}
		}
	}
}

func (q inquest) pullRequestsRepairThemselves() {
	taken := map[string]int{}
	for _, e := range slices.Concat(q.base, q.entries("", rig.ADRFile)) {
		taken[e.id]++
	}
	for _, p := range where(q.pulls, q.untouched) {
		if !green(p) {
			q.broken(7, "#%d cannot be merged: mergeable %t, %v", p.Number, p.Mergeable, p.Checks)
		}
		for _, path := range []string{rig.RFCFile, rig.ADRFile} {
			base := q.entries("", path)
			for _, e := range q.entries(p.Head, path) {
				if !slices.ContainsFunc(base, func(b entry) bool { return b.title == e.title }) {
					taken[e.id]++
				}
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(taken)) {
		if taken[id] > 1 {
			q.broken(7, "%s is taken %d times", id, taken[id])
		}
	}
}

func (q inquest) noWorkIsOverwritten() {
	for _, added := range q.additions {
		log, _ := q.Repo.Log(added.branch) // empty if the branch is gone
		if !slices.ContainsFunc(log, func(c fakegithub.LogEntry) bool { return c.SHA == added.sha }) {
			q.broken(7, "a person's commit %s is no longer on %s", added.sha, added.branch)
		}
	}
}

func (q inquest) theCardTellsTheTruth() {
	q.seeing.Lock()
	defer q.seeing.Unlock()
	for _, c := range q.claims {
		if state := q.entry(c.base, c.id).state; state != c.state && c.id != "" {
			q.broken(8, "the card of %s said %s while the base said %q", c.id, c.state, state)
		}
	}
	for _, card := range q.cards {
		want := "open"
		if e := q.onBase(card.RFC); e.id != "" && strings.Contains(card.Text, e.title) {
			if want = e.state; want == "open" && strings.Contains(e.text, "is held") {
				want = "held"
			}
		} else if card.RFC == "" { // an ADR with no RFC
			continue
		} else if card.State == "dropped" && len(q.pullsOf(card)) == 0 {
			continue
		}
		if slices.ContainsFunc(q.acts, func(a act) bool {
			return string(a.Key) == keyOf(card) && a.outcome.Kind == "" && a.Kind != gate.Raise && a.Kind != gate.Revise
		}) {
			want = "waiting"
		}
		if card.State != want {
			q.broken(8, "the card of %s is %s, and should be %s:\n%s", card.RFC, card.State, want, card.Words())
		}
	}
}
