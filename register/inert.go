package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// textPlace is where a person's Markdown is going, which decides the bold
// lead-ins that it may keep.
type textPlace int

const (
	inProposal textPlace = iota // may hold sections of its own, but none that the gate reads
	inSection                   // must stay one section
	inADR                       // must not open one of the ADR's parts
)

// inert escapes Markdown so that it is only text within an entry: it then cannot open, end or
// hide an entry or a section. It adds backslashes, spaces and a closing fence,
// removes nothing, and leaves its own result alone.
func inert(text string, place textPlace) string {
	// An escape changes how the lines after it read, so look again; but not
	// so often that time stops being linear.
	const rounds = 16
	escaped := text
	for range rounds {
		splices := hazardsIn(escaped, place)
		if len(splices) == 0 {
			return escaped + missingFence(escaped)
		}
		escaped = spliceText(escaped, splices...)
	}
	return asCode(text)
}

// addedByInert matches each character that inert may have put there.
var addedByInert = pattern.Lazy(`(?m)\\[-<>#*_=:：]|^ (?:\*\*|__)`)

// asTyped takes out of written text the escapes that inert would put back.
func asTyped(written string, place textPlace) string {
	var all, needed []splice
	for _, m := range addedByInert().FindAllStringIndex(written, -1) {
		all = append(all, splice{span{m[0], m[0] + 1}, ""})
	}
	if len(all) == 0 {
		return written
	}
	// inert only inserts, so its result can be read side by side with its argument.
	bare := spliceText(written, all...)
	escaped, next := inert(bare, place), 0
	for at, i := 0, 0; at < len(bare) && i < len(escaped); i++ {
		for next < len(all) && all[next].start-next < at {
			next++
		}
		if escaped[i] == bare[at] {
			at++
		} else if next < len(all) && all[next].start-next == at && escaped[i] == written[all[next].start] {
			needed, next = append(needed, all[next]), next+1
		}
	}
	if typed := spliceText(written, needed...); inert(typed, place) == inert(written, place) {
		return typed
	}
	return written
}

func missingFence(text string) string {
	blocks, _ := markdown.Blocks(text, 0, maxEntrySize)
	if n := len(blocks); n > 0 && blocks[n-1].Kind == markdown.Fence && blocks[n-1].Unclosed {
		opener := strings.TrimLeft(text[blocks[n-1].Start:], " \t")
		return "\n" + opener[:skipRunes(opener, 0, opener[:1])]
	}
	return ""
}

func asCode(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return " " + fence + "\n " + strings.ReplaceAll(text, "\n", "\n ") + "\n " + fence
}

func backslashAt(at int) splice { return insertAt(at, `\`) }

// hazardsIn returns one round of escapes for the hazards in text: the places
// that would be read as an entry's structure. Those that change the blocks come
// first, since the others depend on what is code.
func hazardsIn(text string, place textPlace) []splice {
	lines := markdown.Lines(text)
	if splices := blockHazards(text, lines); len(splices) > 0 {
		return splices
	}
	return append(append(leadHazards(text, lines, place), fieldHazards(text, lines)...), tagHazards(text, lines)...)
}

func blockHazards(text string, lines []markdown.Line) []splice {
	var splices []splice
	fenced := false // the HTML block so far may turn out to hold a fence
	for i, l := range lines {
		line := text[l.Start:l.End]
		at := skipRunes(text[:l.End], l.Content, " \t")
		switch {
		case l.Kind == markdown.Fence && !l.Nested:
			if l.First {
				splices = append(splices, fenceHazards(text, lines[i:])...)
			}
		case strings.HasPrefix(line, "<<<<<<<"), strings.HasPrefix(line, ">>>>>>> "):
			splices = append(splices, backslashAt(l.Start))
		case l.Kind == markdown.HTML:
			if fenced = fenced && !l.First; !fenced && strings.HasPrefix(text[at:l.End], "<") {
				splices = append(splices, backslashAt(at))
			}
			fenced = fenced || strings.Contains(line, "```") || strings.Contains(line, "~~~")
		case l.IsProse() && hasHashedID(line):
			splices = append(splices, backslashAt(at))
		case l.Nested:
			if l.Kind == markdown.Heading && opensWithID(line) {
				splices = append(splices, backslashAt(at))
			}
		case l.Kind == markdown.Rule:
			splices = append(splices, backslashAt(at))
		case l.Kind == markdown.Heading:
			if _, section := sectionOpenedBy(text, lines, i); section || opensWithID(line) {
				splices = append(splices, backslashAt(at))
			} else if l.Level < 3 {
				splices = append(splices, insertAt(at, strings.Repeat("#", 3-l.Level)))
			}
		}
	}
	return splices
}

func opensWithID(line string) bool {
	line = asSeen(line)
	_, rfc := readHeading(line, kindRFC)
	_, adr := readHeading(line, kindADR)
	return rfc || adr
}

// hasHashedID reports whether prose would pass for a broken heading.
func hasHashedID(line string) bool {
	_, rfc, _ := readAsSeen(line, kindRFC)
	_, adr, _ := readAsSeen(line, kindADR)
	return rfc || adr
}

// fenceHazards moves a fence that holds an entry's heading off the margin,
// which renders the same and keeps line-by-line tools from being fooled.
func fenceHazards(text string, lines []markdown.Line) []splice {
	var all, headings []splice
	for i, l := range lines {
		if i > 0 && (l.Kind != markdown.Fence || l.First) {
			break
		}
		line := text[l.Start:l.End]
		if line != "" {
			all = append(all, insertAt(l.Start, " "))
		}
		if strings.HasPrefix(line, "##") && (opensWithID(line) || strings.HasPrefix(line, "## Status")) {
			headings = append(headings, insertAt(l.Start, " "))
		}
	}
	if len(headings) == 0 || text[lines[0].Start] == ' ' {
		return headings
	}
	return all
}

func leadHazards(text string, lines []markdown.Line, place textPlace) []splice {
	var splices []splice
	for i, l := range lines {
		s, ok := sectionOpenedBy(text, lines, i)
		at := skipRunes(text[:l.End], l.Content, markdown.Spaces)
		switch {
		case !ok:
		case place == inADR:
			if at == l.Start && partNamed(s.lead) != partNone {
				splices = append(splices, insertAt(at, " "))
			}
		case s.role != roleOther:
			splices = append(splices, backslashAt(at), backslashAt(at+1))
		case place == inSection:
			splices = append(splices, insertAt(at, " "))
		}
	}
	return splices
}

// fieldHazards escapes the colons of what would pass for a status line: one
// in bold, or any below something like a heading.
func fieldHazards(text string, lines []markdown.Line) []splice {
	var splices []splice
	belowHeading := false
	for _, l := range lines {
		if l.Kind == markdown.Heading || l.IsProse() && opensWithID(text[l.Start:l.End]) {
			belowHeading = true
			continue
		}
		if !l.IsProse() {
			belowHeading = belowHeading && !l.IsCode()
			continue
		}
		fields := readFields(text, span{l.Content, l.End})
		for _, f := range fields {
			if knownFields[f.name] && belowHeading || f.name == "status" && f.label.start == l.Content && text[l.Content] == '*' {
				splices = append(splices, f.escaped(text))
			}
		}
	}
	return splices
}

// escaped returns the escapes that stop a label from being read as one, and
// leave it looking the same.
func (f headField) escaped(text string) splice {
	return backslashAt(f.label.start + strings.IndexAny(f.label.of(text), ":："))
}

func tagHazards(text string, lines []markdown.Line) []splice {
	var splices []splice
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		if !first.IsProse() && first.Kind != markdown.Heading {
			continue
		}
		for first.IsProse() && i+1 < len(lines) && lines[i+1].IsProse() && !lines[i+1].First {
			i++
		}
		splices = append(splices, tagEscapes(text, span{first.Content, lines[i].End})...)
	}
	return splices
}

func tagEscapes(text string, paragraph span) []splice {
	var splices []splice
	for _, at := range tagOffsets(paragraph.of(text)) {
		if at += paragraph.start; markdown.Backslashes(text, at)%2 == 0 {
			splices = append(splices, backslashAt(at))
		}
	}
	return splices
}
