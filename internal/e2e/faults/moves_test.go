package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

// move is one step of a simulation. It reports false if there is nothing to do it to.
type move func() bool

type weighted struct {
	weight int
	move   move
}

// moves lists each move as many times as it is likely.
func (s *simulation) moves() (moves []move) {
	own := []weighted{
		{4, s.raiseOne},
		{5, s.inGit(s.rewordByHand)},
		{2, s.inGit(s.ifSound(s.raiseByHand))},
		{2, s.inGit(s.ifSound(s.promoteByHand))},
	}
	if s.layout.folder != "" {
		own = s.folderMoves()
	}
	for _, m := range append(own, []weighted{
		{4, s.raiseOne},
		{14, s.actOn(gate.Approve)},
		{4, s.actOn(gate.Withdraw)},
		{8, s.actOn(gate.Revise)},
		{2, s.actOn(gate.Hold)},
		{2, s.actOn(gate.Settle)},
		{3, s.rewriteUnderHold},
		{3, s.actOn(gate.Park)},
		{4, s.actOn(gate.Reactivate)},
		{4, s.actOn(gate.Undo)},
		{5, s.actOn(gate.Confirm)},
		{16, s.inGit(s.mergeOne)},
		{3, s.inGit(s.onPull(s.closePull))},
		{2, s.inGit(s.onPull(s.updateBranch))},
		{2, s.inGit(s.onPull(s.pushNotes))},
		{1, s.inGit(s.ifSound(s.editAcrossRename))},
		{1, s.inGit(s.ifSound(s.breakBase))},
		{1, s.inGit(s.ifSound(s.mistypeStatus))},
		{1, s.ifSound(s.actOfUnknownKind)},
		{20, s.inGit(s.repair)},
		{2, s.inGit(s.ifSound(s.restore))},
		{1, s.deleteCard},
		{4, always(s.restart)},
		{2, always(s.dropSockets)},
		{10, always(s.changeWeather)},
	}...) {
		moves = append(moves, slices.Repeat([]move{m.move}, m.weight)...)
	}
	return moves
}

func always(do func()) move {
	return func() bool {
		do()
		return true
	}
}

// inGit notes when a move changes the repository, as reads may then lag.
func (s *simulation) inGit(m move) move {
	return func() bool {
		if !m() {
			return false
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.touched = time.Now()
		return true
	}
}

func (s *simulation) raiseOne() bool {
	s.try(attempt{user: pick(s, rig.Author, rig.Member), kind: gate.Raise,
		values: rig.Values{"title": fmt.Sprintf("Idea %d!", s.next()), "proposal": s.proposal()}})
	return true
}

// actOn has someone act on a card. They may lack the right, look at an old
// screen, or be followed at once by someone else.
func (s *simulation) actOn(kind gate.Kind) move {
	return func() bool {
		cards := s.Cards()
		if s.screens = append(s.screens, cards...); s.chance(15) {
			cards = where(s.screens, func(old rig.Card) bool {
				return slices.ContainsFunc(cards, func(c rig.Card) bool { return c.TS == old.TS })
			})
		}
		card := pick(s, where(cards, func(c rig.Card) bool { return c.Offers(string(kind)) })...)
		if card.TS == "" {
			return false
		}
		for again := true; again; again = s.chance(15) {
			s.act(pick(s, rig.Approver, rig.Approver, rig.Approver, rig.Approver2, rig.Approver2, rig.Member), kind, card)
		}
		return true
	}
}

func (s *simulation) act(user string, kind gate.Kind, card rig.Card) {
	a := attempt{user: user, kind: kind, card: card}
	switch kind {
	case gate.Revise:
		a.values = rig.Values{"proposal": s.proposal()}
	case gate.Withdraw, gate.Park:
		a.values = rig.Values{"reason": "Not now."}
	case gate.Hold:
		a.values = rig.Values{"reason": fmt.Sprintf("point%d!", s.next())}
	case gate.Settle:
		a.values = rig.Values{"notes": fmt.Sprintf("point%d!", s.next())}
	}
	s.try(a)
}

// actOnTitle has an approver act on a proposal, if its card offers that.
func (s *simulation) actOnTitle(kind gate.Kind, title string) {
	if card := first(s.Cards(), func(c rig.Card) bool { return titleOf(c) == title }); card.Offers(string(kind)) {
		s.act(rig.Approver, kind, card)
	}
}

// rewriteUnderHold changes a proposal, in Slack or in git, before a hold or a settlement of it has landed.
func (s *simulation) rewriteUnderHold() bool {
	card := pick(s, where(s.Cards(), func(c rig.Card) bool { return c.Offers(string(gate.Hold)) })...)
	if card.TS == "" {
		return false
	}
	s.act(rig.Approver, pick(s, gate.Hold, gate.Settle), card)
	s.pass(pick(s, 0, 3*time.Second))
	if e := s.entry("", card.RFC); e.state == "open" && s.chance(40) {
		return s.inGit(always(func() { s.reword("", e, fmt.Sprintf("The rule is now take%d.", s.next())) }))()
	}
	s.act(rig.Author, gate.Revise, first(s.Cards(), func(c rig.Card) bool { return c.TS == card.TS }))
	return true
}

func (s *simulation) onPull(do func(fakegithub.Pull)) move {
	return func() bool {
		pull := pick(s, s.openPulls()...)
		if pull.Number != 0 {
			s.handled = append(s.handled, pull.Number)
			do(pull)
		}
		return pull.Number != 0
	}
}

// mergeOne now and then merges over the check, as an administrator can.
func (s *simulation) mergeOne() bool {
	reckless := s.chance(15)
	pull := pick(s, where(s.openPulls(), func(p fakegithub.Pull) bool { return green(p) || p.Mergeable && reckless })...)
	if pull.Number != 0 {
		s.mergePull(pull)
	}
	return pull.Number != 0
}

func (s *simulation) mergePull(pull fakegithub.Pull) {
	method := pick(s, fakegithub.MergeCommit, fakegithub.Squash, fakegithub.Rebase)
	if pull.Commits > 1 && method == fakegithub.Rebase {
		method = fakegithub.Squash // a rebase may conflict where a merge does not
	}
	s.note("a person merges #%d by %s, with the check at %q", pull.Number, method, pull.Statuses[rig.Check])
	_, err := s.Repo.Merge(pull.Number, method)
	s.Must(err)
}

func (s *simulation) closePull(pull fakegithub.Pull) {
	s.note("a person closes #%d", pull.Number)
	s.handled = append(s.handled, pull.Number)
	s.Must(s.Repo.ClosePull(pull.Number))
}

func (s *simulation) updateBranch(pull fakegithub.Pull) {
	err := s.Repo.UpdateBranch(pull.Number) // refused on a conflict, or with nothing to merge
	if broken := s.File(s.layout.decisionFile()) + s.File(rig.RFCFile); err == nil && strings.Contains(broken, "<<<<<<<") {
		s.spoiled = append(s.spoiled, pull.Number)
	}
	s.note("a person presses Update branch on #%d: %v", pull.Number, err)
}

func (s *simulation) pushNotes(pull fakegithub.Pull) {
	s.commitByHand(fakegithub.Change{Branch: pull.Branch, Message: "Add notes", Files: map[string]string{fmt.Sprintf("notes-%d.txt", s.next()): "Notes.\n"}})
}

func (s *simulation) anOpenEntry() entry {
	return pick(s, where(s.proposals(""), func(e entry) bool { return e.state == "open" })...)
}

// byHand makes a change on the base, or on a new branch with a pull request.
func (s *simulation) byHand(onBase int, change func(branch string)) {
	if s.chance(onBase) {
		change("")
		return
	}
	branch := fmt.Sprintf("by-hand-%d", s.next())
	change(branch)
	s.note("a person opens #%d", s.OpenPull(branch))
}

func (s *simulation) rewordByHand() bool {
	e := s.anOpenEntry()
	if e.id != "" {
		s.byHand(70, func(branch string) { s.reword(branch, e, fmt.Sprintf("The rule is now take%d.", s.next())) })
	}
	return e.id != ""
}

// raiseByHand takes the base's next number, whether or not the bot has given it out.
func (s *simulation) raiseByHand() bool {
	s.edit("", "Raise an RFC", func(r *register.Register) register.Edit {
		return register.Raise{Number: r.NextRFC(), At: time.Now(),
			Wording: register.Wording{Title: fmt.Sprintf("Idea %d!", s.next()), Proposal: "It was written by hand."}}
	})
	return true
}

func (s *simulation) promoteByHand() bool {
	e := s.anOpenEntry()
	if e.id != "" {
		s.byHand(20, func(branch string) { s.forgePromotion(branch, e.id) })
	}
	return e.id != ""
}

// forgePromotion writes all that the bot would, an approver's name and trailer included.
func (w *world) forgePromotion(branch, id string) {
	number, _ := register.ParseRFCNumber(id)
	message := "Promote " + id + "\n\nRfcgate-Act: approve " + id + " by approver"
	w.edit(branch, message, func(r *register.Register) register.Edit {
		rfc, _ := r.RFC(number)
		draft, err := rfc.Draft(register.Choice{})
		w.Must(err)
		return register.Promote{Number: number, ADR: r.NextADR(), Draft: draft, Stamp: register.Stamp{By: rig.Approver, At: time.Now()}}
	})
}

// edit pushes an edit of the base's files, as the checkout commands would make it.
func (w *world) edit(branch, message string, edit func(*register.Register) register.Edit) {
	tree := fstest.MapFS{}
	for path, content := range w.filesAt("") {
		tree[path] = &fstest.MapFile{Data: []byte(content)}
	}
	before, err := register.Load(tree, strings.TrimSuffix(rig.RFCFile, "/RFC.md"), "")
	w.Must(err)
	parsed, err := register.Parse(before)
	w.Must(err)
	after, err := register.Apply(before, edit(parsed))
	w.Must(err)
	change := fakegithub.Change{Branch: branch, Message: message, Files: map[string]string{}}
	for _, path := range after.Changed(before) {
		change.Files[path] = string(after.Content[path])
	}
	w.commitByHand(change)
}

// deleteCard takes a live card; one whose RFC is closed is not posted again.
func (s *simulation) deleteCard() bool {
	card := pick(s, where(s.Cards(), func(c rig.Card) bool { return c.State == "open" || c.State == "waiting" })...)
	if card.TS != "" {
		s.erase(card)
	}
	return card.TS != ""
}

func (w *world) erase(card rig.Card) {
	w.note("a person deletes the card of %s", card.RFC)
	w.erased = append(w.erased, keyOf(card))
	w.Must(w.Slack.DeleteMessage(card.TS))
}

func (s *simulation) dropSockets() {
	if s.chance(50) {
		s.note("Slack asks for a new socket")
		s.Slack.RefreshSockets("refresh_requested")
	} else {
		s.note("the socket is cut")
		s.Slack.DropSockets()
	}
}
