package register

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// noteBrokenHeadings reports what is left of entries whose headings are broken. Each
// reads as part of the entry above, which therefore cannot be edited.
func (d *document) noteBrokenHeadings() {
	taken := make(map[int]bool, len(d.entries))
	for _, e := range d.entries {
		taken[e.number] = true
	}
	next := 0
	var owner *entry
	reported := 0 // the end of the last broken entry's head
	line, counted := 1, 0
	for _, b := range d.blocks {
		if next < len(d.entries) && b.Start == d.entries[next].extent.start {
			owner, next = d.entries[next], next+1
			reported = b.Start + owner.headEnd
		}
		if b.Start < reported {
			continue
		}
		at, number, ok := d.brokenHeadingAt(b, taken)
		if !ok || owner != nil && number == owner.number {
			continue
		}
		reported = readHead(d.text, markdown.LineEnd(d.text, at)).headEnd
		line, counted = line+strings.Count(d.text[counted:at], "\n"), at
		name := "an entry"
		if number > 0 {
			name = d.kind.id(number)
		}
		f := Finding{d.path, line, ruleLostHeading, Error, name + " seems to begin here, but it has no heading that can be read",
			fmt.Sprintf("open it with \"## %s — Title\" at the start of a line", d.kind.id(max(number, 1))), ""}
		if owner != nil {
			if f.Entry = owner.id(); owner.defect == nil {
				owner.defect = &f
			}
		}
		d.findings, d.lost = append(d.findings, f), append(d.lost, lostEntry{number, f})
	}
}

// lostEntry is an entry that is there but cannot be read. Its number stays taken.
type lostEntry struct {
	number int
	why    Finding
}

// whyLost returns the reason that the entry with a number cannot be read, or nil.
func whyLost(lost []lostEntry, number int) error {
	if i := slices.IndexFunc(lost, func(e lostEntry) bool { return e.number == number }); i >= 0 {
		return lost[i].why.refusal()
	}
	return nil
}

var (
	htmlHeading = pattern.Lazy(`(?i)^ *<h[1-6][ >]`)
	// otherNumbering matches a heading that opens with what is nearly an id:
	// RFC-0002a, RFC-0002.1, RFC-2026-002, or a number that is too long.
	otherNumbering = pattern.Lazy(`(?i)^[^\pL\d]*(RFC|ADR)[^\pL\d]{0,2}(\d+[a-z]|\d+[-.]\d|\d{10})`)
)

func (d *document) brokenHeadingAt(b markdown.Block, taken map[int]bool) (at, number int, ok bool) {
	switch b.Kind {
	case markdown.Paragraph, markdown.Underlined:
		return d.headinglessEntry(b)
	case markdown.Container:
		return d.entryInList(b)
	case markdown.HTML:
		if end := markdown.LineEnd(d.text, b.Start); htmlHeading().MatchString(d.text[b.Start:end]) {
			number, ok = d.unreadHeading(markdown.Block{Start: b.Start, End: end}, taken)
			return b.Start, number, ok
		}
		var h head
		if at := skipRunes(d.text, b.Start, " "); strings.HasPrefix(d.text[at:], "<!--") {
			h.readComment(d.text[:b.End], at)
		}
		id, _ := h.pair("id")
		number, _, ok = d.kind.idAt(id.value)
		return b.Start, number, ok
	case markdown.Heading:
		number, ok = d.unreadHeading(b, taken)
		return b.Start, number, ok
	}
	return 0, 0, false
}

// unreadHeading reports whether a heading that opens no entry was meant to,
// going by what stands below it. The number is 0 if nothing gives it.
func (d *document) unreadHeading(b markdown.Block, taken map[int]bool) (number int, ok bool) {
	text, below := d.text[b.Start:b.End], readHead(d.text, b.End)
	start := skipRunes(d.text, below.headEnd, markdown.Spaces+"\n")
	lead, _ := leadIn(d.text[start:markdown.LineEnd(d.text, start)], true)
	status, proposal := below.hasKnownStatus(d.kind), roleOf(lead) == roleProposal
	if (status || proposal) && otherNumbering().MatchString(text) {
		return 0, true
	}
	id, _ := below.pair("id")
	if number, _, ok = d.kind.idAt(id.value); ok {
		return number, true
	}
	if named := d.kind.mentions(asSeen(text)); len(named) > 0 && !taken[named[0].number] && (status || proposal) {
		return named[0].number, true
	}
	_, dated := below.field("raised", "date")
	sample := b.Start < d.preambleEnd() && (b.Level != 2 || strings.Contains(strings.ToUpper(text), "NNN") || strings.Contains(text, "XXX"))
	return 0, (dated && below.hasStatus() || status && proposal) && !sample
}

// headinglessEntry finds a line of a paragraph that opens with an id, and has
// hashes before it or a status line below it.
func (d *document) headinglessEntry(b markdown.Block) (at, number int, ok bool) {
	for at = b.Start; at < b.End; {
		end := markdown.LineEnd(d.text, at)
		if h, hashes, ok := readAsSeen(d.text[at:end], d.kind); ok {
			if below := readHead(d.text, end); hashes || below.hasStatus() {
				return at, h.number, true
			}
		}
		at = end + 1
	}
	return 0, 0, false
}

// entryInList finds a heading that its indentation has made part of the list
// above it. One in a quote or in code is a sample.
func (d *document) entryInList(b markdown.Block) (at, number int, ok bool) {
	text := d.text[b.Start:b.End]
	if !strings.Contains(text, " ## ") {
		return 0, 0, false
	}
	for _, l := range markdown.Lines(text) {
		if h, ok := readHeading(text[l.Start:l.End], d.kind); ok && l.Kind == markdown.Heading && l.Level == 2 {
			return b.Start + l.Start, h.number, true
		}
	}
	return 0, 0, false
}

// readAsSeen reads a line as the heading that a person would take it for.
func readAsSeen(line string, kind entryKind) (h heading, hashes, ok bool) {
	if line == "" || line[0] != '#' && line[0] != '*' && line[0]|0x20 != kind[0]|0x20 && ' ' <= line[0] && line[0] <= '~' {
		return heading{}, false, false
	}
	const enough = 64 // bytes to hold an id
	if start := line[:min(len(line), enough)]; strings.ContainsFunc(start, func(r rune) bool { return r < ' ' || r > '~' }) {
		line = asSeen(start)
	}
	h, ok = readHeading(line, kind)
	return h, ok && strings.HasPrefix(line, "##"), ok
}

var colourCode = pattern.Lazy("\x1b\\[[0-9;]*m")

// asSeen drops what does not show, and narrows full-width characters.
func asSeen(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colourCode().ReplaceAllString(text, "")
	}
	return strings.Map(func(r rune) rune {
		if r > '~' && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))
}
