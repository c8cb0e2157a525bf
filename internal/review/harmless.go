package review

import (
	"iter"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// This file lists the harmless changes to an entry. Any other needs a ruling.

// rfcIsHarmless reports whether the step between two versions of an RFC needs no ruling.
func (c comparison) rfcIsHarmless(change RFCChange) bool {
	was, is := change.Before, change.After
	switch {
	case change.Base < 0:
		// A status that lint refuses fails the check already, and no ruling would help.
		return is.State == register.Open && c.saysOpen(is.Outline().Status) || is.State == register.Unknown && c.hasNewError(is)
	case was.State == is.State && !c.samePointers(was.ADRs, is.ADRs):
		return false
	case was.Text == is.Text:
		return was.State == is.State // a layout file can give a word another meaning
	}
	before, after := outline(was), outline(is)
	sameStatus := register.Unwrapped(before.Status) == register.Unwrapped(after.Status)
	switch {
	case was.State == register.Unknown && is.State == register.Open:
		// This corrects a slip, unless the entry read as decided.
		return c.saysOpen(after.Status) && !verdictWord().MatchString(before.Status) && !pointsOrRules(before)
	case was.State != is.State:
		return false
	case is.State == register.Open:
		return sameStatus || c.saysOpen(after.Status)
	case is.State == register.Parked:
		return sameStatus && c.onlyGainsNotes(before.Resolution, after.Resolution)
	}
	return slices.Equal(was.AppliesTo(), is.AppliesTo()) && c.sameText(was.Title, is.Title) && c.sameText(before.Above, after.Above) && c.onlyGainsNotes(before.Resolution, after.Resolution)
}

// saysOpen is saysUndecided, with the words that the team had mapped before the change.
func (c comparison) saysOpen(status string) bool {
	return saysUndecided(status) || c.before.Files().Statuses[strings.ToLower(status)] == register.Open
}

// pointsOrRules reports whether an RFC's status names an entry, or its Resolution
// ends with a ruling that left it anything but open.
func pointsOrRules(o register.Outline) bool {
	_, since, reopened := strings.Cut(o.Resolution, "Reactivated")
	if !reopened {
		since = o.Resolution
	}
	return entryID().MatchString(o.Status) || looksLikeRuling(since)
}

func (c comparison) adrIsHarmless(change ADRChange) bool {
	was, is := change.Before, change.After
	return was.Text != "" && was.Status == is.Status && was.Date == is.Date && c.sameText(was.Title, is.Title) &&
		slices.EqualFunc(links(was), links(is), c.samePointers) && c.sameText(was.Text, is.Text) &&
		(was.Text == is.Text || slices.Equal(was.AppliesTo(), is.AppliesTo()))
}

// outline is an RFC's outline, in which an appendix is set apart only if it could
// not be taken for a part of the ruling.
func outline(entry register.RFC) register.Outline {
	o := entry.Outline()
	if !isNote(o.Below) {
		o.Resolution, o.Below = o.Resolution+o.Below, ""
	}
	return o
}

// sameText reports whether two texts differ only in wrapping and renumbered pointers.
func (c comparison) sameText(earlier, later string) bool {
	return earlier == later || register.Unwrapped(earlier) == register.Unwrapped(c.withOldNumbers(earlier, later))
}

// onlyGainsNotes reports whether a Resolution stands as it was, with at most notes after it.
func (c comparison) onlyGainsNotes(earlier, later string) bool {
	want := register.Unwrapped(earlier)
	for shorter := range withoutNotes(c.withOldNumbers(earlier, later)) {
		if register.Unwrapped(shorter) == want {
			return true
		}
	}
	return false
}

func isNote(text string) bool {
	return !slices.ContainsFunc(sections(text), func(s section) bool { return looksLikeRuling(s.prose) || s.looksLikeEntry(false) })
}

// paragraphBreak matches blank lines, or the line end before a list's item.
var paragraphBreak = pattern.Lazy(`\n\s*\n|\n *[-*+] `)

// mostNotes bounds the work on one entry. Adding more at once needs a ruling.
const mostNotes = 100

// withoutNotes yields a Resolution, and then each text that is left as the notes
// at its end are dropped one by one.
func withoutNotes(resolution string) iter.Seq[string] {
	return func(yield func(string) bool) {
		starts := []int{0}
		for _, at := range paragraphBreak().FindAllStringIndex(resolution, -1) {
			starts = append(starts, at[0])
		}
		if !yield(resolution) || resolution == "" {
			return
		}
		end := len(resolution)
		for i := len(starts) - 1; i >= max(0, len(starts)-mostNotes); i-- {
			rest, note := resolution[:starts[i]], resolution[starts[i]:end]
			// A quote right below a ruling is read as the rest of that ruling.
			continues := i > 0 && strings.HasPrefix(strings.TrimSpace(note), ">") && looksLikeRuling(resolution[starts[i-1]:starts[i]])
			if continues || !isNote(note) || !yield(rest) {
				return
			}
			end = starts[i]
		}
	}
}
