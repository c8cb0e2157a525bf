// Package review says what a change does to a register's files: what it raises
// and revises, what needs a ruling, and what no ruling can allow. It lists what
// is harmless (harmless.go, files.go), and all else needs a ruling. It compares
// texts, and knows nothing of people, pull requests or time.
package review

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Review is what a change comes to once it is applied to the base.
type Review struct {
	// Faults are sentences. Any of them fails the check, whatever is ruled.
	Faults []string
	// Unreadable is set where nothing more can be said of the change.
	Unreadable bool
	Groups     []Group
	Raised     []register.RFC
	Revised    []Revision
	// Claims are the numbers that it takes. Those that the base has taken since
	// are in lost instead, and fail the check too.
	Claims, Lost []Claim
}

// Revision is a change to an undecided proposal.
type Revision struct {
	Base  int // its place among the base's RFCs
	Entry register.RFC
}

// Claim is one number that a change takes, and for what.
type Claim struct {
	RFC   register.RFCNumber
	ADR   register.ADRNumber
	Title string
	// id is set where a folder calls the RFC otherwise.
	id string
}

// String returns the id that is claimed.
func (c Claim) String() string {
	if c.ADR != 0 {
		return c.ADR.String()
	}
	return cmp.Or(c.id, c.RFC.String())
}

// claimsOf lists the numbers that only the later of two versions has.
func claimsOf(before, after *register.Register) []Claim {
	had := map[Claim]bool{{}: true} // a file with no number claims none
	for _, entry := range before.RFCs {
		had[Claim{RFC: entry.Number}] = true
	}
	for _, adr := range before.ADRs {
		had[Claim{ADR: adr.Number}] = true
	}
	var claims []Claim
	for _, entry := range after.RFCs {
		if !had[Claim{RFC: entry.Number}] {
			claims = append(claims, Claim{RFC: entry.Number, Title: entry.Title, id: entry.ID()})
		}
	}
	for _, adr := range after.ADRs {
		if !had[Claim{ADR: adr.Number}] && !ownRecords(after) {
			claims = append(claims, Claim{ADR: adr.Number, Title: adr.Title})
		}
	}
	return claims
}

// lostTo reports whether the files give the number to another entry.
func (c Claim) lostTo(contents *register.Register) bool {
	if c.ADR != 0 {
		adr, taken := contents.ADR(c.ADR)
		return taken && adr.Title != c.Title
	}
	entry, taken := contents.RFC(c.RFC)
	return taken && entry.Title != c.Title
}

// Unreadable is the review of a change whose files cannot be read, for this cause.
func Unreadable(fault string) *Review {
	if !strings.Contains(fault, "; ") && !strings.Contains(fault, ". ") {
		fault += "; fix that, and push again" // it names no next step of its own
	}
	return &Review{Faults: []string{message.Sentence(fault)}, Unreadable: true}
}

// Merged reviews the change from mergeBase to head, as it would land on base.
// contents is base's, or nil if it has not been parsed.
func Merged(base register.Files, contents *register.Register, mergeBase, head register.Files) *Review {
	if !touchesGuarded(mergeBase, head) {
		return &Review{}
	}
	var err error
	if contents == nil {
		if contents, err = register.Parse(base); err != nil {
			return Unreadable(err.Error())
		}
	}
	before := contents
	if !SameFiles(mergeBase, base) {
		if before, err = register.Parse(mergeBase); err != nil {
			// The merge takes the base's version of each file that the branch leaves alone.
			changed := head.Changed(mergeBase)
			mergeBase, head = overlay(base, mergeBase, changed), overlay(base, head, changed)
			before, _ = register.Parse(mergeBase)
		}
	}
	after, err := register.Parse(head)
	switch {
	case err != nil && before == nil:
		return Unreadable("It was branched while the base's files could not be read. Merge the base in, or rebase")
	case err != nil:
		return Unreadable(err.Error())
	case before == nil || before == contents:
		// A merge base that cannot be read is no measure, so the head stands for itself.
		return Compare(contents, after)
	}
	merged, conflicts, err := register.Merge(mergeBase, base, head)
	if err != nil {
		return Unreadable(err.Error())
	}
	if len(conflicts) > 0 {
		return conflicted(contents, before, after, conflicts)
	}
	result, err := register.Parse(merged)
	if err != nil {
		return Unreadable("Merged with the base, " + err.Error())
	}
	return Compare(contents, result)
}

// touchesGuarded reports whether two versions differ in more than memory/.
func touchesGuarded(before, after register.Files) bool {
	return before.Register != after.Register || before.Ledger != after.Ledger ||
		slices.ContainsFunc(after.Changed(before), func(name string) bool { return Guarded(after, name) })
}

// overlay returns the base with some paths as another version has them.
func overlay(base, other register.Files, paths []string) register.Files {
	content := map[string][]byte{}
	maps.Copy(content, base.Content)
	for _, name := range paths {
		delete(content, name)
		if theirs, found := other.Content[name]; found {
			content[name] = theirs
		}
	}
	other.Content = content
	return other
}

// Compare reviews the step from one version of the files to another.
func Compare(before, after *register.Register) *Review {
	c := newComparison(before, after)
	r := &Review{Groups: c.groups(), Claims: claimsOf(before, after)}
	r.Faults = c.faults(r.Groups)
	if len(c.deletions()) > 0 {
		// What is left of an entry without its heading joins the preamble or the
		// Resolution above. It is to be put back, so nobody is asked about it.
		r.Groups = slices.DeleteFunc(r.Groups, func(g Group) bool {
			return len(g.ADRs) == 0 && !slices.ContainsFunc(g.RFCs, func(rfc RFCChange) bool { return rfc.Before.State != rfc.After.State || rfc.reworded() })
		})
	}
	for _, pair := range c.rfcs {
		if pair.After < 0 {
			continue
		}
		entry := after.RFCs[pair.After]
		if pair.Before < 0 {
			r.Raised = append(r.Raised, entry)
		} else if was := before.RFCs[pair.Before]; was.Text != entry.Text && was.State == entry.State && !decided(was) && was.Digest() != entry.Digest() {
			r.Revised = append(r.Revised, Revision{pair.Before, entry})
		}
	}
	return r
}

// PromotedTo lists the base's RFCs that the change promotes to an ADR.
func (r *Review) PromotedTo(adr register.ADRNumber) []register.RFCNumber {
	var numbers []register.RFCNumber
	for _, n := range r.Groups {
		for _, part := range n.RFCs {
			if part.Base >= 0 && slices.Contains(part.After.ADRs, adr) {
				numbers = append(numbers, part.Before.Number)
			}
		}
	}
	return numbers
}

// SameFiles reports whether two versions of the files are alike to the byte.
func SameFiles(a, b register.Files) bool {
	return a.Register == b.Register && a.Ledger == b.Ledger && len(a.Changed(b)) == 0
}
