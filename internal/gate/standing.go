package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/register"
)

// standing is where an RFC stands once its unsettled acts are replayed, in
// order, on its text. Decide, Next and Card all start from it.
type standing struct {
	// entry has the text-changing acts applied, and keeps its state at home.
	entry register.RFC
	known bool // whether there is an entry
	// home is the entry with no act applied.
	home register.RFC
	// edits change the text and leave the state alone.
	edits []Event
	// decision changes the state: one act, or the approvals or deprecations so far.
	decision      []Event
	objections    []Event
	confirmations []Event
	// waiting acts fit no state while the status line cannot be read.
	waiting []Event
	// authors include those whose revisions have yet to land.
	authors []Person
	// stale acts no longer fit the text or the state.
	stale []staleAct
	// changed is when the proposal last changed, at the hands of changer, and wait
	// how long a promotion must wait after that.
	changed   time.Time
	changer   Person
	wait      time.Duration
	authority authority
	// quorumMet is set if the makers of the decision are enough for authority.
	quorumMet bool
	// scopes are the lists of "Applies to" that authority follows from.
	scopes [][]string
}

// staleAct is an act that the next pass will end, and how.
type staleAct struct {
	act     Event
	outcome Kind
	why     string // a clause
}

// liveActs returns the acts that are not undone or resolved. Rulings in a pull
// request that a person took over appear as confirmations of it.
func (r Record) liveActs() []Event {
	var acts []Event
	for _, act := range r.Acts {
		undone := slices.ContainsFunc(r.Acts, func(later Event) bool { return later.Target == act.Seq })
		if undone || act.Target != 0 {
			continue
		}
		if slices.Contains(r.TakenOver.Acts, act.Seq) {
			act.Kind, act.Where, act.Seen = Confirm, r.TakenOver.Pull, r.TakenOver.ChangeDigest
		}
		acts = append(acts, r.withLink(act))
	}
	return acts
}

// withLink gives the card's link to an act that was made before there was a card.
func (r Record) withLink(act Event) Event {
	act.Args.Link = cmp.Or(act.Args.Link, r.Link)
	return act
}

func (r Record) standing(p Policy) standing {
	s := standing{changed: r.Changed, changer: r.Changer, wait: p.Wait, authors: r.Authors}
	s.entry, s.known = r.entry()
	s.home = s.entry
	at := r.target(p)
	for _, act := range r.liveActs() {
		switch act.Kind {
		case Object:
			s.objections = append(s.objections, act)
		case Invite:
		case Confirm:
			s.confirmations = append(s.confirmations, act)
		default:
			if act.Args.On.exists() {
				s.replayOnADR(act, r)
			} else {
				s.replay(act, at)
			}
		}
	}
	s.authors = addPeople(s.authors, actors(slices.Concat(ofKind(s.edits, Raise), ofKind(s.edits, Revise)))...)
	if len(p.Areas) > 0 {
		s.scopes = s.scopesOf(r)
	}
	s.authority = p.over(s.authors, s.scopes...)
	s.quorumMet = s.authority.enough(actors(s.decision))
	return s
}

// scopesOf returns the "Applies to" of the record's decisions or, until it has any,
// of its RFC and of the decisions that this would supersede or amend.
func (s standing) scopesOf(r Record) (scopes [][]string) {
	for _, d := range r.Decisions {
		if !s.deprecating() || s.decision[0].Args.On == d.ADRRef {
			scopes = append(scopes, d.AppliesTo)
		}
	}
	if len(scopes) > 0 || !s.known {
		return scopes
	}
	scopes = append([][]string{s.entry.AppliesTo()}, r.Affects...)
	for _, act := range s.decision {
		scopes = append(scopes, act.Args.Affects...)
	}
	return scopes
}

// replay adds an act that changes the files, or notes why it no longer can.
func (s *standing) replay(act Event, at target) {
	switch {
	case act.Kind == Raise:
		s.edit(act, at)
	case !s.known:
		s.drop(Cancelled, "the RFC is no longer in the register", act)
	case s.entry.State == register.Unknown:
		s.waiting = append(s.waiting, act)
	case !act.Kind.fits(s.entry.State):
		s.drop(Superseded, "the register now says that the RFC is "+string(s.entry.State), act)
	case act.Seen != s.entry.Digest() && !s.overwritesNothing(act, at.file), act.isRuling() && !s.sameScope(act, at.file):
		s.drop(Lapsed, proposalChanged, act)
	case act.Kind.decides():
		if len(s.decision) > 0 && (act.Kind != Approve || s.decision[0].Kind != Approve) {
			s.dropDecision(Superseded, actName(act)+" took its place")
		}
		s.decision = append(s.decision, act)
	default:
		s.edit(act, at)
	}
}

const proposalChanged = "the proposal changed before it landed"

// sameScope reports whether the entry applies to what it did when it was ruled on.
// The digest cannot tell: it ignores a space that cuts one path into two.
func (s *standing) sameScope(act Event, file ProposalFile) bool {
	if act.Args.Shown == s.entry.Text {
		return true
	}
	shown, ok := file.parse(act.Args.Shown)
	return !ok || slices.Equal(shown.AppliesTo(), s.entry.AppliesTo())
}

// overwritesNothing reports whether an act is a revision of the very words that
// the entry has, though something else in it has changed: a settlement has lapsed, say.
func (s *standing) overwritesNothing(act Event, file ProposalFile) bool {
	if act.Kind != Revise {
		return false
	}
	shown, ok := file.parse(act.Args.Shown)
	return ok && shown.Wording() == s.entry.Wording()
}

func (s *standing) edit(act Event, at target) {
	entry, err := applyAlone(s.entry.Text, act, at)
	switch {
	case err != nil:
		s.drop(Cancelled, "it cannot be written ("+err.Error()+")", act)
		return
	case entry.Text == s.entry.Text:
		s.drop(Superseded, "the register says so already", act)
		return
	case act.Kind == Hold:
		s.dropDecision(Superseded, actName(act)+" took its place")
	}
	if !s.known || entry.Digest() != s.entry.Digest() {
		s.dropDecision(Lapsed, proposalChanged)
		if act.At.After(s.changed) {
			s.changed, s.changer = act.At, act.By
		}
		if act.Kind == Revise && slices.ContainsFunc(s.edits, Event.isRuling) {
			s.lapseEdits(at)
			s.edit(act, at)
			return
		}
	}
	s.entry, s.known = entry, true
	s.edits = append(s.edits, act)
}

// lapseEdits takes the settlements and holds out of the entry again, so that no
// approver's name lands on words that they never saw.
func (s *standing) lapseEdits(at target) {
	edits := s.edits
	s.entry, s.edits = s.home, nil
	for _, act := range edits {
		if act.isRuling() {
			s.drop(Lapsed, proposalChanged, act)
		} else {
			s.edit(act, at)
		}
	}
}

func (s *standing) dropDecision(outcome Kind, why string) {
	s.drop(outcome, why, s.decision...)
	s.decision = nil
}

func (s *standing) drop(outcome Kind, why string, acts ...Event) {
	for _, act := range acts {
		s.stale = append(s.stale, staleAct{act, outcome, why})
	}
}

// promoting reports whether the decision so far is made of approvals.
func (s standing) promoting() bool { return len(s.decision) > 0 && s.decision[0].Kind == Approve }

// decided reports whether a ruling is complete and nothing but time, or a
// merge, stands in its way.
func (s standing) decided() bool {
	if s.promoting() {
		return s.quorumMet && len(s.objections) == 0
	}
	return len(s.decision) > 0 && (s.quorumMet || !s.deprecating())
}

// waitEnds is the earliest moment for a promotion.
func (s standing) waitEnds() time.Time { return s.changed.Add(s.wait) }

// rulings returns the unlanded rulings, oldest first.
func (s standing) rulings() []Event {
	acts := slices.Concat(s.edits, s.decision, s.confirmations, s.waiting)
	acts = slices.DeleteFunc(acts, func(act Event) bool { return !act.Kind.ruling() })
	slices.SortFunc(acts, func(a, b Event) int { return int(a.Seq - b.Seq) })
	return acts
}

// editGroups returns each edit as a group of one, as build takes them.
func (s standing) editGroups() [][]Event {
	var groups [][]Event
	for _, act := range s.edits {
		groups = append(groups, []Event{act})
	}
	return groups
}

// due returns the acts that the bot's pull request should carry now, grouped by edit.
func (s standing) due(now time.Time) [][]Event {
	groups := s.editGroups()
	early := s.promoting() && s.wait > 0 && now.Before(s.waitEnds())
	if s.decided() && !early {
		groups = append(groups, s.decision)
	}
	return groups
}

func seqs(acts []Event) []int64 {
	numbers := make([]int64, len(acts))
	for i, act := range acts {
		numbers[i] = act.Seq
	}
	return numbers
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
