package site

import (
	"cmp"
	"fmt"
	"slices"
)

// family is decisions that superseded or amended one another, newest first. It is
// drawn as rows of equal height, joined by arrows in a gutter beside them.
type family struct {
	Members []*entry
	Arrows  []arrow
	Anchor  string
	Gutter  int // its width in pixels
}

// arrow runs from a decision's row to that of one which it supersedes or amends.
// Heights are shares of the picture's, so that it fits rows of any size.
type arrow struct {
	Kind              string // supersedes or amends
	X                 int
	Top, Height, Head string
}

const (
	laneWidth = 12
	mostLanes = 8 // further arrows share the outermost
)

// Small reports whether the picture suits each member's own page.
func (f *family) Small() bool { return len(f.Members) <= 8 }

// picture is a family as one page shows it.
type picture struct {
	*family
	Here *entry // whose page that is, or nil
}

// On returns the picture for an entry's page, or with nil for the page of all.
func (f *family) On(here *entry) picture { return picture{f, here} }

// families groups the entries that have such links, and tells each its own.
func families(entries []*entry) (all []*family) {
	neighbours := map[*entry][]*entry{}
	for _, e := range entries {
		for _, old := range slices.Concat(e.Supersedes, e.Amends) {
			neighbours[e], neighbours[old] = append(neighbours[e], old), append(neighbours[old], e)
		}
	}
	for _, e := range entries {
		if e.Family == nil && neighbours[e] != nil {
			e.Family = &family{Anchor: fmt.Sprint("line-", len(all)+1)}
			all = append(all, e.Family)
			for todo := []*entry{e}; len(todo) > 0; todo = todo[1:] {
				for _, next := range neighbours[todo[0]] {
					if next.Family == nil {
						next.Family, todo = e.Family, append(todo, next)
					}
				}
			}
		}
		if e.Family != nil {
			e.Family.Members = append(e.Family.Members, e)
		}
	}
	for _, f := range all {
		f.draw()
	}
	return all
}

// draw gives each arrow the innermost lane that is free along its length.
func (f *family) draw() {
	type link struct {
		kind                    string
		top, bottom, head, lane int
	}
	rows := make(map[*entry]int, len(f.Members))
	for row, e := range f.Members {
		rows[e] = row
	}
	var links []link
	for row, e := range f.Members {
		add := func(kind string, older []*entry) {
			for _, old := range older {
				links = append(links, link{kind: kind, top: min(row, rows[old]), bottom: max(row, rows[old]), head: rows[old]})
			}
		}
		add("supersedes", e.Supersedes)
		add("amends", e.Amends)
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(a.bottom-b.bottom, b.top-a.top) })
	var freeFrom [mostLanes]int
	for i := range links {
		l := &links[i]
		for l.lane < mostLanes-1 && freeFrom[l.lane] > l.top {
			l.lane++
		}
		freeFrom[l.lane], f.Gutter = l.bottom, max(f.Gutter, (l.lane+2)*laneWidth)
	}
	share := func(rows float64) string { return fmt.Sprintf("%.4f%%", 100*rows/float64(len(f.Members))) }
	for _, l := range links {
		// Arrows from above and from below meet a row apart, so that a chain does not read as one line.
		top, bottom := float64(l.top)+.64, float64(l.bottom)+.36
		head := bottom
		if l.head == l.top {
			head = top
		}
		f.Arrows = append(f.Arrows, arrow{l.kind, f.Gutter - (l.lane+2)*laneWidth + 1, share(top), share(bottom - top), share(head)})
	}
}
