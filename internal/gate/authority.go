package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/scope"
)

// authority says who may rule on one thing, and who must agree to make it
// a decision. Every such question goes through it.
type authority struct {
	// approvers may make the rulings that take one person.
	approvers []UserID
	// unsure is set if approvers may be incomplete.
	unsure bool
	// needed are the areas that must each reach their quorum. The register's own
	// approvers are the area with no name.
	needed []Area
	// anyCounts is set where it needs just one quorum, of all its approvers.
	anyCounts bool
	// barred are the authors, where the policy forbids self-approval.
	barred []Person
}

// touches reports whether any pattern of an "Applies to" names the area, or could
// cover one of its paths.
func (area Area) touches(patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return scope.Names(pattern, area.Name) || slices.ContainsFunc(area.Paths, func(path string) bool { return scope.Overlap(pattern, path) })
	})
}

// over returns the authority over a step that makes or changes some entries. Each
// scope is the "Applies to" of one. It needs the areas that it touches or, if there
// are none, the register.
func (p Policy) over(authors []Person, scopes ...[]string) authority {
	a := authority{approvers: p.Approvers, unsure: p.Unsure, anyCounts: len(p.Areas) == 0}
	placed := make([]bool, len(scopes))
	for _, area := range p.Areas {
		touched := false
		for i, patterns := range scopes {
			if area.touches(patterns) {
				touched, placed[i] = true, true
			}
		}
		if touched {
			a.needed, a.unsure = append(a.needed, area), a.unsure || area.Unsure
			a.approvers = slices.Concat(a.approvers, area.Approvers)
		}
	}
	if len(scopes) == 0 || slices.Contains(placed, false) {
		a.needed = append(a.needed, p.ownArea())
	}
	if !p.SelfApproval {
		a.barred = authors
	}
	return a
}

func (p Policy) ownArea() Area {
	return Area{Approvers: p.Approvers, Unsure: p.Unsure, Quorum: p.Quorum}
}

// anywhere tells whether a person is an approver at all: the register's, or any area's.
func (p Policy) anywhere() authority {
	var names []string
	for _, area := range p.Areas {
		names = append(names, area.Name)
	}
	return p.over(nil, names)
}

// forChange returns the authority over a change made by hand. One that makes or
// changes no decision takes one approver, who may be its author.
func (p Policy) forChange(pending PendingConfirm, moreAuthors ...Person) authority {
	a := p.over(addPeople(pending.Authors, moreAuthors...), pending.Scopes...)
	if !pending.Promotes {
		a.needed, a.anyCounts, a.barred = []Area{{Approvers: a.approvers, Unsure: a.unsure, Quorum: 1}}, true, nil
	}
	return a
}

// withAreas notes in a person what they are an approver of now.
func (p Policy) withAreas(who Person) Person {
	var names []string
	for _, area := range append(slices.Clip(p.Areas), p.ownArea()) {
		if len(p.Areas) > 0 && slices.Contains(area.Approvers, who.ID) {
			names = append(names, area.token())
		}
	}
	who.Areas = strings.Join(names, " ")
	return who
}

// token stands for the area in Person.Areas.
func (area Area) token() string { return cmp.Or(area.Name, "*") }

func (area Area) title() string { return cmp.Or(area.Name, "the register") }

func (a authority) isApprover(who Person) bool {
	return !who.Outsider && slices.Contains(a.approvers, who.ID)
}

// isBarred reports whether an approval by this person would be a forbidden self-approval.
func (a authority) isBarred(who Person) bool { return slices.ContainsFunc(a.barred, who.is) }

// count returns how many of these people count towards an area's quorum. While its
// approvers cannot be looked up, those count who were among them when they ruled.
func (a authority) count(area Area, people ...Person) int {
	n := 0
	for _, who := range people {
		if a.anyCounts || slices.Contains(area.Approvers, who.ID) || area.Unsure && slices.Contains(strings.Fields(who.Areas), area.token()) {
			n++
		}
	}
	return n
}

// counts reports whether an approver's approval would count towards any quorum.
func (a authority) counts(who Person) bool {
	return slices.ContainsFunc(a.needed, func(area Area) bool { return a.count(area, who) > 0 })
}

// lacking returns the areas whose quorum these people do not make.
func (a authority) lacking(approved []Person) []Area {
	return slices.DeleteFunc(slices.Clone(a.needed), func(area Area) bool { return a.count(area, approved...) >= area.Quorum })
}

func (a authority) enough(approved []Person) bool { return len(a.lacking(approved)) == 0 }

// missing lists the approvers who could still add a needed approval to these people's.
func (a authority) missing(approved []Person) []UserID {
	var missing []UserID
	out := userIDs(slices.Concat(approved, a.barred))
	for _, area := range a.lacking(approved) {
		for _, id := range area.Approvers {
			if !slices.Contains(out, id) {
				missing, out = append(missing, id), append(out, id)
			}
		}
	}
	return missing
}

// reachable returns how many approvals an area can have at most, these people's included.
func (a authority) reachable(area Area, approved []Person) int {
	return a.count(area, addPeople(approved, peopleOf(a.missing(approved))...)...)
}

// hasAreas reports whether any but the register's own approvers are needed.
func (a authority) hasAreas() bool { return a.needed[0].Name != "" }

// tally is "billing ✓, security waiting". It is empty where no area is needed.
func (a authority) tally(approved []Person) string {
	if !a.hasAreas() {
		return ""
	}
	parts := make([]string, len(a.needed))
	for i, area := range a.needed {
		switch have := a.count(area, approved...); {
		case have >= area.Quorum:
			parts[i] = area.title() + " ✓"
		case area.Quorum > 1:
			parts[i] = fmt.Sprintf("%s waiting (%d of %d)", area.title(), have, area.Quorum)
		default:
			parts[i] = area.title() + " waiting"
		}
	}
	return strings.Join(parts, ", ")
}

// progress is the tally, or "1 of 2 approvals".
func (a authority) progress(approved []Person) string {
	return cmp.Or(a.tally(approved), fmt.Sprintf("%d of %d approvals", len(approved), a.needed[0].Quorum))
}

// awaited completes "It waits for …", for people who are not enough.
func (a authority) awaited(approved []Person) string {
	if a.hasAreas() {
		return "more approvers: " + a.tally(approved)
	}
	n := a.needed[0].Quorum - a.count(a.needed[0], approved...)
	return fmt.Sprintf("%d more %s", n, message.Plural(n, "approver", "approvers"))
}

// withTally ends a sentence that asks for a ruling. Where that depends on areas it
// names them first, since a status is cut at its end.
func (a authority) withTally(sentence string) string {
	if a.hasAreas() {
		return "Areas: " + a.tally(nil) + ". " + sentence + "."
	}
	return sentence + "."
}

// areaNames is "billing and security".
func (a authority) areaNames() string {
	names := make([]string, len(a.needed))
	for i, area := range a.needed {
		names[i] = area.title()
	}
	return message.And(names)
}
