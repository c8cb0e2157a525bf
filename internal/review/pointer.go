package review

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// pointerForms matches the ways to write an entry's number: in an id and, for an
// ADR, in a file's name, a link's text, a file's heading, a site's ordering key,
// or a list that goes on without the prefix. One group captures the digits.
var pointerForms = pattern.Lazy(`(?im)\b(?:adr|rfc)[-‐‑–—_#\\ \x{a0}]*(\d+)|` +
	`\b(\d+)[-_][^\s()\[\]]*\.(?:md|markdown)|(?:\[|^# +)(\d+)\.\s|` +
	`^(?:nav_order|sidebar_position|weight): *(\d+)|(?:[,/&+]|\band)\s*(0\d\d\d)\b`)

// pointer is a number in a text, and the id that it stands for.
type pointer struct {
	start, end int
	id         string
}

func pointersIn(text string) []pointer {
	var found []pointer
	for _, m := range pointerForms().FindAllStringSubmatchIndex(text, -1) {
		digits := m[2+slices.IndexFunc(m[2:], func(at int) bool { return at >= 0 }):]
		n, _ := strconv.Atoi(text[digits[0]:digits[1]])
		id := register.ADRNumber(n).String()
		if text[m[0]]|0x20 == 'r' {
			id = register.RFCNumber(n).String()
		}
		found = append(found, pointer{digits[0], digits[1], id})
	}
	return found
}

// replacePointers puts other digits in the place of each pointer's.
func replacePointers(text string, digits func(i int, p pointer) string) string {
	var b strings.Builder
	at := 0
	for i, p := range pointersIn(text) {
		b.WriteString(text[at:p.start] + digits(i, p))
		at = p.end
	}
	return b.String() + text[at:]
}

func withoutNumbers(text string) string {
	return replacePointers(text, func(int, pointer) string { return "0" })
}

// withOldNumbers returns a later text in which each pointer that follows its entry
// to a new number reads as it did in the earlier text.
func (c comparison) withOldNumbers(earlier, later string) string {
	if len(c.renumbered) == 0 {
		return later
	}
	old := pointersIn(earlier)
	return replacePointers(later, func(i int, is pointer) string {
		if i < len(old) && c.renumbered[old[i].id] == is.id {
			return earlier[old[i].start:old[i].end]
		}
		return later[is.start:is.end]
	})
}

// samePointers reports whether two lists name the same ADRs, through renumbering.
func (c comparison) samePointers(before, after []register.ADRNumber) bool {
	return slices.EqualFunc(before, after, func(was, is register.ADRNumber) bool {
		if len(c.renumbered) == 0 {
			return was == is
		}
		moved, found := c.renumbered[was.String()]
		return moved == is.String() || was == is && (!found || c.kept[was])
	})
}
