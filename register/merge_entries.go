package register

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rfcgate/rfcgate/register/internal/diff3"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

const chooseBetweenMarkers = "; choose between the marked versions"

// mergedEntry is one entry through the three versions of a file. It is nil in
// those that lack it.
type mergedEntry struct {
	was, ours, theirs *entry
	number            int
	text              string
	dropped           bool
}

// merger merges three versions of one file.
type merger struct {
	was, ours, theirs *document
	kind              entryKind
	conflicts         []Conflict
	marked            bool // git's markers were written
}

func mergeDocuments(path string, kind entryKind, ancestor, ours, theirs []byte) ([]byte, []Conflict, error) {
	var docs [3]*document
	for i, content := range [][]byte{ancestor, ours, theirs} {
		var err error
		if docs[i], err = parseDocument(path, content, kind); err != nil {
			return nil, nil, fmt.Errorf("%s version: %w", []string{"the ancestor's", "our", "their"}[i], err)
		}
	}
	m := merger{was: docs[0], ours: docs[1], theirs: docs[2], kind: kind}
	switch {
	case m.theirs.holds(ancestor) || m.theirs.holds(ours):
		return slices.Clone(ours), nil, nil
	case m.ours.holds(ancestor):
		return slices.Clone(theirs), nil, nil
	}
	preamble := m.preamble()
	entries := m.entries()
	m.checkClashes(entries)
	text := m.assemble(preamble, entries)
	if !m.marked && !readsAs([]byte(text), kind, mapSlice(entries, func(e *mergedEntry) string { return e.text })) {
		m.conflict("", "the two sides' changes together move the bounds of an entry, as an unclosed code fence does; check the merged file")
	}
	return m.encoded(text), m.conflicts, nil
}

func (m *merger) conflict(entry, message string) {
	m.conflicts = append(m.conflicts, Conflict{entry, message})
}

// lines merges a part of the file by lines.
func (m *merger) lines(entry, what, was, ours, theirs string) string {
	text, clean := diff3.Merge(was, ours, theirs)
	if !clean {
		m.marked = true
		m.conflict(entry, "both sides changed the same lines of "+what+chooseBetweenMarkers)
	}
	return text
}

// entries returns the merged entries in their order.
func (m *merger) entries() []*mergedEntry {
	olds := mapSlice(m.was.entries, func(e *entry) *mergedEntry { return &mergedEntry{was: e} })
	ours, theirs := m.follow(olds, m.ours), m.follow(olds, m.theirs)
	added := map[string]*mergedEntry{}
	sameness := func(e *entry) string { return e.id() + " " + entryIdentity(e).plainTitle() }
	for i, e := range m.ours.entries {
		if ours[i].ours = e; ours[i].was == nil {
			added[sameness(e)] = ours[i]
		}
	}
	for i, e := range m.theirs.entries {
		// Both sides added it, as when one was squashed or picked from the other.
		if same := added[sameness(e)]; same != nil && same.theirs == nil && theirs[i].was == nil {
			theirs[i] = same
		}
		theirs[i].theirs = e
	}
	all := interleave(ours, theirs, ascending(m.ours.entries) || ascending(m.theirs.entries))
	for _, e := range all {
		m.mergeEntry(e)
	}
	all = slices.DeleteFunc(all, func(e *mergedEntry) bool { return e.dropped })
	if slices.IsSortedFunc(m.ours.entries, newestFirst) && slices.IsSortedFunc(m.theirs.entries, newestFirst) {
		slices.SortStableFunc(all, func(a, b *mergedEntry) int { return b.number - a.number })
	}
	return all
}

// follow matches each entry of one side to its entry in the common ancestor, or
// to a new one if that side added it.
func (m *merger) follow(olds []*mergedEntry, side *document) []*mergedEntry {
	found := make([]*mergedEntry, len(side.entries))
	for _, p := range pairEntries(mapSlice(m.was.entries, entryIdentity), mapSlice(side.entries, entryIdentity)) {
		switch {
		case p.After < 0:
		case p.Before < 0:
			found[p.After] = &mergedEntry{}
		default:
			found[p.After] = olds[p.Before]
		}
	}
	return found
}

func entryIdentity(e *entry) identity {
	return identity{e.id(), e.title, e.text, func() Digest { return e.digest() }}
}

func (m *merger) mergeEntry(e *mergedEntry) {
	if e.ours != nil && e.theirs != nil {
		var was string
		if e.number = e.ours.number; e.was != nil {
			was, e.number = e.was.text+"\n", pick(e.was.number, e.ours.number, e.theirs.number)
		}
		id := m.kind.id(e.number)
		e.text = markdown.TrimBlankEnd(m.lines(id, id, was, e.ours.text+"\n", e.theirs.text+"\n"))
		return
	}
	only := cmp.Or(e.ours, e.theirs)
	e.number, e.text = only.number, only.text
	if e.dropped = e.was != nil && e.was.text == only.text; e.dropped || e.was == nil {
		return
	}
	ours, theirs := only.text, ""
	if e.ours == nil {
		ours, theirs = theirs, ours
	}
	e.text, m.marked = markdown.TrimBlankEnd(diff3.Mark(ours, theirs)), true
	m.conflict(only.id(), only.id()+" was deleted on one side and changed on the other"+chooseBetweenMarkers)
}

// checkClashes reports numbers that more entries have now than on either side.
func (m *merger) checkClashes(entries []*mergedEntry) {
	count := func(d *document) map[int]int {
		counts := map[int]int{}
		for _, e := range d.entries {
			counts[e.number]++
		}
		return counts
	}
	ours, theirs, now := count(m.ours), count(m.theirs), map[int]int{}
	free := 1
	for _, e := range entries {
		free = max(free, e.number+1)
	}
	for _, e := range entries {
		if now[e.number]++; now[e.number] == max(ours[e.number], theirs[e.number], 1)+1 {
			id := m.kind.id(e.number)
			m.conflict(id, fmt.Sprintf("the two sides gave the number %s to different entries, and both are kept; give one of them a free number: rfcgate renumber %s %s", id, id, m.kind.id(free)))
			free++
		}
	}
}

// interleave joins the two sides' orders. Entries that both have follow the side
// that moved them; the others stay beside their neighbours.
func interleave(ours, theirs []*mergedEntry, upsideDown bool) []*mergedEntry {
	shared := func(e *mergedEntry) bool { return e.ours != nil && e.theirs != nil }
	var kept []int
	for _, e := range ours {
		if shared(e) && e.was != nil {
			kept = append(kept, e.was.line)
		}
	}
	weMoved := !slices.IsSorted(kept)
	oursFirst := func(our, their *mergedEntry) bool {
		switch {
		case shared(our) && shared(their):
			return weMoved
		case shared(our) || shared(their):
			return shared(their)
		}
		return our.ours.number == their.theirs.number || our.ours.number > their.theirs.number != upsideDown
	}
	var all []*mergedEntry
	placed := map[*mergedEntry]bool{}
	for len(ours)+len(theirs) > 0 {
		side := &theirs
		if len(ours) > 0 && (len(theirs) == 0 || placed[ours[0]] || !placed[theirs[0]] && oursFirst(ours[0], theirs[0])) {
			side = &ours
		}
		if e := (*side)[0]; !placed[e] {
			all, placed[e] = append(all, e), true
		}
		*side = (*side)[1:]
	}
	return all
}
