// Package worddiff shows how one Markdown text became another, word by word. It
// compares the source, so markup, link targets and whitespace in code are changes.
// Wrapping is none, and long unchanged stretches are left out.
package worddiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/pattern"
)

const (
	around     = 8  // unchanged words kept on each side of a change, within its paragraph
	maxRemoved = 60 // removed words shown in a row, so that they do not crowd out the new ones
)

// Show returns one quotation for each changed place, with removed words struck
// out and new ones in bold. If the texts differ at all, something is marked: where
// no word changed, the lines that did. A place within an RFC or an ADR comes under
// that entry's id.
func Show(before, after string) richtext.Doc {
	if before == after {
		return nil
	}
	var doc richtext.Doc
	a, b := words(before), words(after)
	changes := compare(a, b)
	if len(changes) == 0 {
		doc = richtext.Of(richtext.Prose, richtext.Italic("The words are the same, but the lines or their spacing changed."))
		a, b = lines(before), lines(after)
		changes = compare(a, b)
	}
	var entry string
	for read := 0; len(changes) > 0; {
		if id := lastEntry(a[read:changes[0].Start]); id != "" && id != entry {
			entry, doc = id, append(doc, richtext.Of(richtext.Line, richtext.Italic("In "+id+":"))...)
		}
		read = changes[0].Start
		n := 1
		for n < len(changes) && changes[n].Start-changes[n-1].End <= 2*around {
			n++
		}
		doc = append(doc, richtext.Of(richtext.Quote, passage(a, b, changes[:n])...)...)
		changes = changes[n:]
	}
	return doc
}

var entryID = pattern.Lazy(`^(?:RFC|ADR)-\d+`)

// lastEntry returns the id in the last heading of an entry, or "".
func lastEntry(words []word) string {
	for i := len(words) - 1; i > 0; i-- {
		if mark := words[i-1].text; (mark == "#" || mark == "##") && entryID().MatchString(words[i].text) {
			return entryID().FindString(words[i].text)
		}
	}
	return ""
}

// compare finds the changes, and joins those that only one word keeps apart: a
// rewritten phrase reads better whole.
func compare(a, b []word) []lcs.Diff {
	ids := map[word]rune{}
	number := func(words []word) []rune {
		numbers := make([]rune, len(words))
		for i, w := range words {
			key := word{text: w.text, code: w.code}
			if ids[key] == 0 {
				ids[key] = rune(len(ids) + 1)
			}
			numbers[i] = ids[key]
		}
		return numbers
	}
	var changes []lcs.Diff
	for _, change := range search(number(a), number(b), 4) {
		if last := len(changes) - 1; last >= 0 && change.Start-changes[last].End <= 1 {
			changes[last].End, changes[last].ReplEnd = change.End, change.ReplEnd
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

// search looks again inside large changes, since the library bounds its work by
// calling whatever it has not reached one change.
func search(a, b []rune, depth int) []lcs.Diff {
	var changes []lcs.Diff
	for _, c := range lcs.DiffRunes(a, b) {
		if depth == 0 || min(c.End-c.Start, c.ReplEnd-c.ReplStart) < 4*around {
			changes = append(changes, c)
			continue
		}
		for _, in := range search(a[c.Start:c.End], b[c.ReplStart:c.ReplEnd], depth-1) {
			changes = append(changes, lcs.Diff{
				Start: c.Start + in.Start, End: c.Start + in.End,
				ReplStart: c.ReplStart + in.ReplStart, ReplEnd: c.ReplStart + in.ReplEnd,
			})
		}
	}
	return changes
}

func passage(a, b []word, changes []lcs.Diff) []richtext.Run {
	var runs []richtext.Run
	exact := false
	add := func(words []word, style richtext.Style) {
		for len(words) > 0 {
			n := 1
			for n < len(words) && !words[0].code && !words[n].code {
				n++
			}
			style.Code = words[0].code
			runs = append(runs, richtext.Run{Text: join(words[:n], exact), Style: style})
			if last := words[n-1]; last.spaced {
				runs = append(runs, richtext.Text(last.gap()))
			}
			words = words[n:]
		}
	}
	gap := []word{{text: "…", spaced: true}}
	first, last := changes[0], changes[len(changes)-1]
	at := first.Start
	for _, c := range changes {
		// Words that are added to a paragraph's end belong with what is before them.
		if c.Start > 0 && !b[c.ReplStart-1].ends {
			a[c.Start-1].ends = false
		}
	}
	for at > 0 && !a[at-1].ends && first.Start-at < around {
		at--
	}
	if at > 0 && !a[at-1].ends {
		add(gap, richtext.Style{})
	}
	for _, c := range changes {
		removed, added := a[c.Start:c.End], b[c.ReplStart:c.ReplEnd]
		if len(removed) > maxRemoved {
			count := []word{{text: fmt.Sprintf("[… and %d more removed …]", len(removed)-maxRemoved), spaced: true}}
			removed = slices.Concat(removed[:maxRemoved/2], count, removed[len(removed)-maxRemoved/2:])
		}
		add(a[at:c.Start], richtext.Style{})
		if len(removed) > 0 && c.ReplEnd > c.ReplStart {
			removed[len(removed)-1].ends = false // what replaces it stays on its line
		}
		exact = slices.Equal(strings.Fields(join(removed, false)), strings.Fields(join(added, false)))
		add(removed, richtext.Style{Strike: true})
		add(added, richtext.Style{Bold: true})
		at, exact = c.End, false
	}
	rest, n := b[last.ReplEnd:], 0
	ended := last.ReplEnd > 0 && b[last.ReplEnd-1].ends && (last.ReplEnd > last.ReplStart || a[last.End-1].ends)
	for ; n < min(around, len(rest)) && !ended; n++ {
		ended = rest[n].ends
	}
	add(rest[:n], richtext.Style{})
	if n < len(rest) && !ended {
		add(gap, richtext.Style{})
	}
	return runs[:len(runs)-1] // the last word is always spaced
}

func (w word) gap() string {
	if w.ends || w.code {
		return "\n"
	}
	return " "
}

func join(words []word, exact bool) string {
	var b strings.Builder
	for i, w := range words {
		b.WriteString(w.shown(exact))
		if w.spaced && i < len(words)-1 {
			b.WriteString(w.gap())
		}
	}
	return b.String()
}
