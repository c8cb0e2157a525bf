package faults

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// folderMoves are what people do in git where each proposal has a file of its own.
func (s *simulation) folderMoves() []weighted {
	return []weighted{
		{16, s.inGit(s.offerOne)},
		{6, s.inGit(s.onOffer(s.rewordOffer))},
		{2, s.inGit(s.onOffer(s.forcePush))},
		{5, s.onOffer(s.raceTheBot)},
		{3, s.inGit(s.takeNextNumber)},
		{2, s.inGit(s.rewordFile)},
		{2, s.inGit(s.renameFile)},
		{4, s.actOn(gate.Undo)},
	}
}

// offer is a person's pull request that adds a proposal.
type offer struct {
	pull          int
	branch, title string
	path, status  string // as they first wrote them
}

func (w *world) offer(stem, status, title, summary string) {
	o := offer{branch: "offer-" + stem, title: title, path: w.layout.folder + "/" + stem + ".md", status: status}
	w.commitByHand(fakegithub.Change{Branch: o.branch, Message: "Propose: " + title, Files: map[string]string{o.path: proposalFile(status, title, summary)}})
	o.pull = w.OpenPull(o.branch)
	w.note("a person opens #%d with %s, status %q", o.pull, o.path, status)
	w.offers = append(w.offers, o)
}

// nextNumber is the base's, whether or not the bot has given it out.
func (w *world) nextNumber() string {
	highest := 0
	for _, e := range w.proposals("") {
		n, _ := strconv.Atoi(e.id) // zero for none
		highest = max(highest, n)
	}
	return fmt.Sprintf("%04d", highest+1)
}

func (s *simulation) newTake() string { return fmt.Sprintf("take%d", s.next()) }

func (s *simulation) offerOne() bool {
	n, status := s.next(), pick(s, "", "", "", "", "proposed")
	if s.layout.status {
		status = pick(s, "proposed", "proposed", "proposed", "proposed", "accepted", "")
	}
	stem := fmt.Sprintf("%sidea-%d", pick(s, "0000-", "0000-", "XXXX-", "", s.nextNumber()+"-"), n)
	s.offer(stem, status, fmt.Sprintf("Idea %d!", n), "The rule is now "+s.newTake()+".")
	return true
}

func (s *simulation) onOffer(do func(offer)) move {
	return func() bool {
		pulls := s.Repo.Pulls()
		o := pick(s, where(s.offers, func(o offer) bool { return pulls[o.pull-1].State == "open" })...)
		if o.pull != 0 {
			s.handled = append(s.handled, o.pull)
			do(o)
		}
		return o.pull != 0
	}
}

// retake changes a proposal's words, under whatever name its file has by now.
func (w *world) retake(branch, title, to string) {
	e := titled(w.proposals(branch), title)
	w.commitByHand(fakegithub.Change{Branch: branch, Message: "Reword " + title + ": " + to,
		Files: map[string]string{e.path: strings.Replace(e.text, take(e.text), to, 1)}})
}

func (s *simulation) rewordOffer(o offer) { s.retake(o.branch, o.title, s.newTake()) }

// forcePush starts the branch again from the base, and so drops whatever the bot added.
func (s *simulation) forcePush(o offer) {
	words := pick(s, s.newTake(), take(titled(s.proposals(o.branch), o.title).text))
	s.additions = slices.DeleteFunc(s.additions, func(a addition) bool { return a.branch == o.branch })
	s.commitByHand(fakegithub.Change{Branch: o.branch, From: s.Repo.Head(""), Message: "Start again: " + o.title + " " + words,
		Files: map[string]string{o.path: proposalFile(o.status, o.title, "The rule is now "+words+".")}})
}

// raceTheBot pushes during the calls with which the bot adds a ruling to the same branch.
func (s *simulation) raceTheBot(o offer) {
	s.actOnTitle(pick(s, gate.Approve, gate.Approve, gate.Hold, gate.Undo), o.title)
	s.pass(time.Duration(s.IntN(700)) * time.Millisecond)
	s.inGit(always(func() {
		if pull, _ := s.Repo.Pull(o.pull); s.chance(50) {
			s.pushNotes(pull)
		} else {
			s.rewordOffer(o)
		}
	}))()
}

func (w *world) takeNumber(n int) {
	w.commitByHand(fakegithub.Change{Message: "Take the next number", Files: map[string]string{
		fmt.Sprintf("%s/%s-idea-%d.md", w.layout.folder, w.nextNumber(), n): proposalFile("proposed", fmt.Sprintf("Idea %d!", n), "The rule is now take0.")}})
}

// takeNextNumber often takes the one that the bot has just given to an offer.
func (s *simulation) takeNextNumber() bool {
	s.onOffer(func(o offer) {
		s.actOnTitle(gate.Approve, o.title)
		s.pass(pick(s, 0, 3*time.Second, 3*time.Second))
	})()
	s.takeNumber(s.next())
	return true
}

func (s *simulation) rewordFile() bool {
	e := s.anOpenEntry()
	if e.title != "" {
		s.byHand(70, func(branch string) {
			s.commitByHand(fakegithub.Change{Branch: branch, Message: "Reword " + e.title,
				Files: map[string]string{e.path: strings.Replace(e.text, take(e.text), s.newTake(), 1)}})
		})
	}
	return e.title != ""
}

// renameFile gives an open proposal on the base a better name.
func (s *simulation) renameFile() bool {
	e := s.anOpenEntry()
	if e.title != "" {
		s.commitByHand(fakegithub.Change{Message: "Rename " + e.path, Delete: []string{e.path},
			Files: map[string]string{strings.TrimSuffix(e.path, ".md") + "-again.md": e.text}})
	}
	return e.title != ""
}
