package review

import (
	"slices"

	"github.com/rfcgate/rfcgate/register"
)

// Scopes returns the lists of "Applies to" whose areas must agree to the group: one
// for all that is new or undecided, and one for each decision that it changes,
// supersedes or amends. A changed decision counts both as it was and as it will be.
// Scopes is nil if no list has a pattern.
func (n Group) Scopes() [][]string {
	var scopes, undecided [][]string
	var affected []string
	add := func(wasDecision bool, before, after []string) {
		if both := slices.Concat(before, after); wasDecision {
			scopes = append(scopes, before, both)
		} else {
			undecided = append(undecided, both)
		}
	}
	for _, part := range n.RFCs {
		switch {
		case !part.NeedsRuling:
		case part.Base < 0:
			add(false, nil, part.After.AppliesTo())
		default:
			add(part.Before.State == register.Promoted, part.Before.AppliesTo(), part.After.AppliesTo())
		}
		if part.record.Text != "" {
			affected = append(affected, newlyAffected(part.wasRecord, part.record)...)
		}
	}
	for _, part := range n.ADRs {
		if part.Before.Text == "" {
			add(false, nil, part.After.AppliesTo())
		} else {
			add(true, part.Before.AppliesTo(), part.After.AppliesTo())
		}
		affected = append(affected, newlyAffected(part.Before, part.After)...)
	}
	if len(undecided) > 0 {
		scopes = append(scopes, slices.Concat(undecided...))
	}
	if scopes = append(scopes, ScopesOf(n.after.Register, affected)...); len(slices.Concat(scopes...)) == 0 {
		return nil
	}
	return scopes
}

// newlyAffected lists the decisions that an ADR begins or ceases to supersede or
// amend. Its word is enough for that: they need not be edited.
func newlyAffected(before, after register.ADR) []string {
	var was register.Links
	if before.Text != "" {
		was = before.Links()
	}
	is := after.Links()
	if before.Status == after.Status && slices.Equal(was.Supersedes, is.Supersedes) && slices.Equal(was.Amends, is.Amends) &&
		(before.Text == "" || before.Force().SupersedesInPart == after.Force().SupersedesInPart) {
		return nil
	}
	return slices.Concat(was.Supersedes, was.Amends, is.Supersedes, is.Amends)
}

// ScopesOf returns the "Applies to" of each decision with one of these ids.
func ScopesOf(contents *register.Register, ids []string) [][]string {
	var scopes [][]string
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		for _, adr := range contents.FindADR(id) {
			scopes = append(scopes, adr.AppliesTo())
		}
	}
	return scopes
}
