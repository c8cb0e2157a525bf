package gate

import "slices"

// permitUndo takes back the person's own last ruling. An approver with none may
// take back a colleague's, once it is on its way to a merge.
func permitUndo(r Record, s standing, req Request) (int64, *Refusal) {
	rulings := s.rulings()
	shown := slices.DeleteFunc(slices.Clone(rulings), func(act Event) bool { return act.Seq > req.Ref.After })
	own := slices.DeleteFunc(slices.Clone(shown), func(act Event) bool { return !act.By.is(req.By) })
	intact := len(shown) == req.Ref.Rulings
	switch {
	case len(own) > 0 && intact:
		return own[len(own)-1].Seq, nil
	case len(rulings) == 0:
		return 0, refuse("No ruling on %s is waiting for its merge, so there is nothing to undo. %s", r.name(), r.Note)
	case len(own) == 0 && !s.authority.isApprover(req.By):
		return 0, notApprover(s.authority, req.By, "undo a ruling on "+r.name())
	}
	last := rulings[len(rulings)-1]
	switch {
	case last.Seq != req.Ref.After || !intact:
		return 0, refuse("The rulings on %s have changed since you looked, so nothing was undone. Read the card again.", r.name())
	case last.Kind.quorate() && !s.quorumMet:
		return 0, refuse("That is %s, and only they can take it back while the quorum is pending.", actName(last))
	}
	return last.Seq, nil
}

func permitResolve(r Record, s standing, req Request) (int64, *Refusal) {
	i := slices.IndexFunc(s.objections, func(act Event) bool {
		return act.Seq == req.Target || req.Target == 0 && (len(s.objections) == 1 || act.By.is(req.By))
	})
	if i < 0 {
		return 0, refuse("That objection to %s is no longer open.", r.name())
	}
	if objection := s.objections[i]; !objection.By.is(req.By) && !s.authority.isApprover(req.By) {
		return 0, refuse("Only %s or an approver can resolve that objection, so nothing was recorded.", objection.By.Name)
	}
	return s.objections[i].Seq, nil
}
