package gate

import "slices"

// authority says who may rule on one thing, and how many must agree to make it
// a decision. Every such question goes through it.
type authority struct {
	approvers []UserID
	// unsure is Policy.Unsure: approvers may be incomplete.
	unsure bool
	quorum int
	// barred are the authors, where the policy forbids self-approval.
	barred []Person
}

// forRFC returns the authority over an RFC with these authors.
func (p Policy) forRFC(authors []Person) authority {
	a := authority{approvers: p.Approvers, unsure: p.Unsure, quorum: p.Quorum}
	if !p.SelfApproval {
		a.barred = authors
	}
	return a
}

// forChange returns the authority over a change made by hand. One that makes or
// changes no decision takes one approver, who may be its author.
func (p Policy) forChange(pending PendingConfirm, moreAuthors ...Person) authority {
	a := p.forRFC(addPeople(pending.Authors, moreAuthors...))
	if !pending.Promotes {
		a.quorum, a.barred = 1, nil
	}
	return a
}

func (a authority) isApprover(who Person) bool {
	return !who.Outsider && slices.Contains(a.approvers, who.ID)
}

// isBarred reports whether an approval by this person would be a forbidden self-approval.
func (a authority) isBarred(who Person) bool { return slices.ContainsFunc(a.barred, who.is) }

// lacking returns how many more approvals are needed besides these people's.
func (a authority) lacking(approved []Person) int { return max(0, a.quorum-len(approved)) }

func (a authority) enough(approved []Person) bool { return a.lacking(approved) == 0 }

// missing lists the approvers who could still add their approval to these people's.
func (a authority) missing(approved []Person) []UserID {
	out := userIDs(slices.Concat(approved, a.barred))
	return slices.DeleteFunc(slices.Clone(a.approvers), func(id UserID) bool { return slices.Contains(out, id) })
}
