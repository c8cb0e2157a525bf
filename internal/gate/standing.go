package gate

import (
	"cmp"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// standing is where an RFC stands once its unsettled acts are replayed, in
// order, on its text. Decide, Next and Card all start from it, so they agree.
type standing struct {
	// entry has the text-changing acts applied, and keeps its state at home.
	entry register.RFC
	known bool // whether there is an entry
	// edits change the text and leave the state alone.
	edits []Event
	// decision changes the state: one act, or the approvals so far.
	decision      []Event
	objections    []Event
	confirmations []Event
	// authors include those whose revisions no pass has seen yet.
	authors []Person
	// stale acts no longer fit the text or the state.
	stale   []staleAct
	changed time.Time
}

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
	s := standing{changed: r.Changed, authors: r.Authors}
	if r.Text != "" {
		entry, err := register.ParseRFC(r.Text)
		s.entry, s.known = entry, err == nil
	}
	// A raise that has no number yet is replayed under any.
	at := target{number: max(r.Number, 1), zone: p.Zone}
	for _, act := range r.liveActs() {
		if act.Kind == Raise || act.Kind == Revise {
			s.authors = addPeople(s.authors, act.By)
		}
		switch act.Kind {
		case Object:
			s.objections = append(s.objections, act)
		case Confirm:
			s.confirmations = append(s.confirmations, act)
		default:
			s.replay(act, at)
		}
	}
	return s
}

func (s *standing) replay(act Event, at target) {
	switch {
	case act.Kind == Raise:
		s.edit(act, at)
	case !s.known:
		s.drop(Cancelled, "the RFC is no longer in the register", act)
	case !act.Kind.fits(s.entry.State):
		s.drop(Superseded, "the register now says that the RFC is "+string(s.entry.State), act)
	case act.Seen != s.entry.Digest():
		s.drop(Lapsed, "the proposal changed before it landed", act)
	case act.Kind.decides():
		if len(s.decision) > 0 && (act.Kind != Approve || s.decision[0].Kind != Approve) {
			s.dropDecision(Superseded, actName(act)+" took its place")
		}
		s.decision = append(s.decision, act)
	default:
		s.edit(act, at)
	}
}

func (s *standing) edit(act Event, at target) {
	entry, err := applyAlone(s.entry.Text, act, at)
	if err != nil {
		s.drop(Cancelled, "it cannot be written ("+err.Error()+")", act)
		return
	}
	if act.Kind == Hold {
		s.dropDecision(Superseded, actName(act)+" took its place")
	}
	if !s.known || entry.Digest() != s.entry.Digest() {
		s.dropDecision(Lapsed, "the proposal changed before it landed")
		s.changed = latest(s.changed, act.At)
	}
	s.entry, s.known = entry, true
	s.edits = append(s.edits, act)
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

// apply makes an act's edit, and returns the files' contents as they then read.
func apply(files register.Files, act Event, at target) (register.Files, *register.Register, error) {
	files, err := register.Apply(files, rules[act.Kind].edit(act, at))
	if err != nil {
		return files, nil, err
	}
	contents, err := register.Parse(files)
	return files, contents, err
}

// promoting reports whether the decision so far is made of approvals.
func (s standing) promoting() bool { return len(s.decision) > 0 && s.decision[0].Kind == Approve }

// decided reports whether a ruling is complete and nothing but time, or a
// merge, stands in its way.
func (s standing) decided(p Policy) bool {
	if s.promoting() {
		return len(actors(s.decision)) >= p.Quorum && len(s.objections) == 0
	}
	return len(s.decision) > 0
}

// waitEnds is the earliest moment for a promotion.
func (s standing) waitEnds(p Policy) time.Time { return s.changed.Add(p.Wait) }

// rulings returns the unlanded rulings, oldest first.
func (s standing) rulings() []Event {
	acts := slices.Concat(s.edits, s.decision, s.confirmations)
	acts = slices.DeleteFunc(acts, func(act Event) bool { return !act.Kind.ruling() })
	slices.SortFunc(acts, func(a, b Event) int { return int(a.Seq - b.Seq) })
	return acts
}

func (s standing) editGroups() [][]Event {
	var groups [][]Event
	for _, act := range s.edits {
		groups = append(groups, []Event{act})
	}
	return groups
}

// due returns the acts that the bot's pull request should carry now, grouped by edit.
func (s standing) due(p Policy, now time.Time) [][]Event {
	groups := s.editGroups()
	early := s.promoting() && p.Wait > 0 && now.Before(s.waitEnds(p))
	if s.decided(p) && !early {
		groups = append(groups, s.decision)
	}
	return groups
}

// combine folds a quorum's approvals into one: the first one's ADR, with everyone's
// names and notes, on the day of the last.
func combine(acts []Event) Event {
	act := acts[0]
	act.By.Name = names(actors(acts))
	for _, later := range acts[1:] {
		act.At = later.At
		act.Args.Text = message.AddParagraph(act.Args.Text, later.Args.Text)
		act.Args.Draft.Notes = message.AddParagraph(act.Args.Draft.Notes, later.Args.Draft.Notes)
	}
	return act
}

// build applies groups of acts to the files, and notes the signs of each edit.
func build(files register.Files, groups [][]Event, at target) (register.Files, []Applied, error) {
	var edits []Applied
	for _, acts := range groups {
		act := combine(acts)
		next, contents, err := apply(files, act, at)
		if err != nil {
			return files, nil, err
		}
		files = next
		entry, _ := contents.RFC(at.number)
		edit := Applied{Kind: act.Kind, Acts: seqs(acts), Evidence: act.Kind.evidence(entry), Digest: entry.Digest()}
		if adr, found := contents.ADR(at.adr); found && act.Kind == Approve {
			edit.Written = adr.Digest()
		}
		edits = append(edits, edit)
	}
	return files, edits, nil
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
