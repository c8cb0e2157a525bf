package register

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// Section is a part of an RFC's body that opens with a bold lead-in.
type Section struct {
	Lead string // "Options (revised)": without the stars or the final stop
	Body string // Markdown
}

// Wording is the part of an RFC that a form edits. Proposal runs from its
// lead-in, or else the body's opening, to the next Options, Settled or
// Resolution section. Both it and Options are Markdown.
type Wording struct {
	Title    string `json:"title"`
	Proposal string `json:"proposal"`
	Options  string `json:"options"`
	// AppliesTo lists paths, globs and areas' names, parted by commas or spaces. In a
	// revision, "" leaves them as they are, and [NoPatterns] removes them.
	AppliesTo string `json:"applies_to,omitempty"`
}

// sectionRole tells the sections that edits and rulings treat specially from the rest.
type sectionRole int

const (
	roleOther sectionRole = iota
	roleProposal
	roleOptions
	roleSettled
	roleResolution
	roleHold
)

const holdOpening = "Reviewed and approved by"

func roleOf(lead string) sectionRole {
	lead = strings.ToLower(strings.Join(strings.Fields(lead), " "))
	name, _, _ := strings.Cut(lead, "(")
	switch strings.TrimRight(name, " .:") {
	case "proposal":
		return roleProposal
	case "options", "options considered", "considered options":
		return roleOptions
	case "settled":
		return roleSettled
	case "resolution":
		return roleResolution
	}
	if hasPrefixFold(lead, holdOpening) {
		return roleHold
	}
	return roleOther
}

// sectionAt is where a section lies in its entry's text.
type sectionAt struct {
	span    // from its lead-in to the end of its last line
	leadEnd int
	lead    string
	role    sectionRole
}

func (s sectionAt) body(text string) string { return textAfterLead(text[s.leadEnd:s.end]) }

func textAfterLead(rest string) string {
	return strings.TrimRight(markdown.TrimBlank(strings.TrimLeft(rest, markdown.Spaces)), markdown.Spaces)
}

// layout is the structure of an entry's body.
type layout struct {
	lines    []markdown.Line // of the whole text
	sections []sectionAt
	hold     span
}

func (e *entry) layout() *layout {
	e.once.Do(func() {
		e.body.lines = markdown.Lines(e.text)
		if e.isProposalFile() {
			e.body.sections = e.fileSections()
		} else {
			e.body.sections = findSections(e.text, e.body.lines, e.headEnd)
		}
		e.body.hold = e.body.findHold()
	})
	return &e.body
}

// find returns the first section with one of the roles from an offset on.
func (l *layout) find(from int, roles ...sectionRole) (sectionAt, bool) {
	for _, s := range l.sections {
		for _, role := range roles {
			if s.role == role && s.start >= from {
				return s, true
			}
		}
	}
	return sectionAt{}, false
}

func findSections(text string, lines []markdown.Line, from int) []sectionAt {
	var sections []sectionAt
	for i, line := range lines {
		if line.Start < from {
			continue
		}
		s, ok := sectionOpenedBy(text, lines, i)
		if !ok {
			continue
		}
		if n := len(sections); n > 0 {
			last := &sections[n-1]
			if s.start < last.leadEnd {
				continue
			}
			last.end = last.start + len(markdown.TrimBlankEnd(text[last.start:s.start]))
		}
		if sections = append(sections, s); s.role == roleResolution {
			break
		}
	}
	return sections
}

// sectionOpenedBy reads the lead-in on a line. The sections that the gate
// reads may also be indented a little, or be headings; others start at the
// margin, so that one space keeps bold text from starting a section.
func sectionOpenedBy(text string, lines []markdown.Line, i int) (sectionAt, bool) {
	line := lines[i]
	s := sectionAt{span: span{line.Start, len(text)}}
	if line.Kind == markdown.Heading && !line.Nested {
		s.lead, s.leadEnd = strings.Trim(text[line.Start:line.End], "#*.:"+markdown.Spaces), line.End
		s.role = roleOf(s.lead)
		return s, s.role != roleOther && s.role != roleHold
	}
	if !line.IsProse() || line.Nested && line.Content > line.Start {
		return s, false
	}
	start, end := skipRunes(text[:line.End], line.Content, markdown.Spaces), line.End
	for j := i + 1; j < min(i+4, len(lines)) && lines[j].IsProse() && !lines[j].First; j++ {
		end = lines[j].End // a long lead-in may be wrapped
	}
	lead, length := leadIn(text[start:end], line.First)
	s.lead, s.leadEnd, s.role = lead, start+length, roleOf(lead)
	return s, lead != "" && (s.role != roleOther || start == line.Start)
}

// leadIn reads the bold lead-in that opens text. Within a paragraph, where
// wrapping may have brought any bold words to the margin, it must look like
// one: a capital, and a stop or a colon.
func leadIn(text string, opensParagraph bool) (lead string, length int) {
	if !strings.HasPrefix(text, "**") && !strings.HasPrefix(text, "__") {
		return "", 0
	}
	inner, after, closed := strings.Cut(text[2:], text[:2])
	first, _ := utf8.DecodeRuneInString(inner)
	if !closed || inner == "" || first == '(' || unicode.IsSpace(first) {
		return "", 0
	}
	lead = strings.Join(strings.Fields(strings.TrimRight(inner, ".:。："+markdown.Spaces)), " ")
	stopped, length := strings.ContainsAny(inner[len(inner)-1:], ".:"), len(text)-len(after)
	stopAfter := strings.HasPrefix(after, ".") || strings.HasPrefix(after, ":")
	if stopAfter && !stopped {
		length++
	}
	switch word := strings.ToLower(strings.Trim(lead, "*_")); {
	case word == "recommended", word == "proposed", word == "preferred", word == "rejected", word == "not recommended":
		return "", 0
	case opensParagraph, stopped && !unicode.IsLower(first):
	case roleOf(lead) == roleOther, !stopped && !stopAfter && after != "" && after[0] != '\n', !stopped && unicode.IsLower(first):
		return "", 0
	}
	return lead, length
}

// findHold returns the hold paragraph, which stands above the proposal.
func (l *layout) findHold() span {
	for _, s := range l.sections {
		if s.role == roleHold {
			return span{s.start, min(s.end, l.paragraphEnd(s.leadEnd))}
		}
		if s.role != roleOther {
			break
		}
	}
	return span{}
}

// paragraphEnd returns the end of the paragraph that holds an offset.
func (l *layout) paragraphEnd(at int) int {
	end := at
	for _, line := range l.lines {
		if line.Start > at && (!line.IsProse() || line.First) {
			break
		}
		end = line.End
	}
	return end
}

// Sections returns the sections in order. Text before the first lead-in is a
// section with no Lead. The Resolution runs to the end of the entry.
func (r RFC) Sections() []Section {
	e := r.parsed()
	found := e.layout().sections
	opening := len(e.text)
	if len(found) > 0 {
		opening = found[0].start
	}
	var sections []Section
	if body := markdown.TrimBlank(e.text[e.headEnd:opening]); body != "" {
		sections = append(sections, Section{Body: body})
	}
	for _, s := range found {
		sections = append(sections, Section{s.lead, s.body(e.text)})
	}
	return sections
}

// proposal returns where Wording.Proposal lies. Without a lead-in, its lead
// is empty, and it starts at the end of whatever stands above it.
func (e *entry) proposal() sectionAt {
	if e.isProposalFile() {
		return e.fileProposal()
	}
	l := e.layout()
	s, ok := l.find(0, roleProposal)
	if !ok {
		s.start = max(e.headEnd, l.hold.end)
		s.leadEnd = s.start
	}
	s.end = len(e.text)
	if next, ok := l.find(s.leadEnd, roleOptions, roleSettled, roleResolution); ok {
		s.end = max(s.leadEnd, len(markdown.TrimBlankEnd(e.text[:next.start])))
	}
	return s
}

// Wording returns the text that a form edits, as it was typed: without the
// escapes that [Raise] and [Revise] add, and would add again.
func (r RFC) Wording() Wording {
	w := r.writtenWording()
	return Wording{w.Title, asTyped(w.Proposal, inProposal), asTyped(w.Options, inSection), JoinPatterns(r.AppliesTo())}
}

// writtenWording is Wording as it stands in the file.
func (r RFC) writtenWording() Wording {
	e := r.parsed()
	w := Wording{Title: r.Title, Proposal: e.proposal().body(e.text)}
	if s, ok := e.layout().find(0, roleOptions); ok {
		w.Options = s.body(e.text)
	}
	return w
}

// Hold returns the paragraph that says the RFC is approved but held, or "".
func (r RFC) Hold() string {
	e := r.parsed()
	return strings.TrimSpace(e.layout().hold.of(e.text))
}

// Resolution returns the text of the Resolution, or "" when it is empty.
func (r RFC) Resolution() string {
	e := r.parsed()
	s, ok := e.layout().find(0, roleResolution)
	if body := s.body(e.text); ok && !isBlankResolution(body) {
		return body
	}
	return ""
}

// placeholders are the words that people write in a Resolution that is still empty.
var placeholders = []string{"", "pending", "open", "tbd", "todo", "none", "none yet", "not yet", "n/a", "undecided", "empty while open"}

func isBlankResolution(body string) bool {
	const longest = 256
	return len(body) < longest && slices.Contains(placeholders, strings.ToLower(strings.Trim(body, dashRunes+markdown.Spaces+"\n*_().…")))
}

var rulingWords = map[State]func() *regexp.Regexp{
	Parked:    pattern.Lazy(`(?i)\bparked\b`),
	Promoted:  pattern.Lazy(`(?i)\bpromoted\b`),
	Withdrawn: pattern.Lazy(`(?i)\bwithdrawn\b`),
}

var approvedRuling = pattern.Lazy(`^` + approvedWord + `\b`)

// Ruling returns the paragraph of the Resolution that records the present
// state, with a quote that continues it, or "". That is the last one to open
// with the state's name, or else the last to mention it.
func (r RFC) Ruling() string {
	word, resolution := rulingWords[r.State], r.Resolution()
	if r.Path != "" && r.State == Promoted {
		word = approvedRuling
	}
	if word == nil {
		return ""
	}
	var opening, mention string
	blocks, _ := markdown.Blocks(resolution, 0, maxEntrySize)
	for i, b := range blocks {
		text := resolution[b.Start:b.End]
		at := word().FindStringIndex(text)
		if at == nil || b.Kind == markdown.Fence || b.Kind == markdown.Indented || b.Kind == markdown.HTML {
			continue
		}
		if i+1 < len(blocks) && resolution[blocks[i+1].Start] == '>' {
			text = resolution[b.Start:blocks[i+1].End]
		}
		if mention = text; strings.Trim(text[:at[0]], "*_- ") == "" {
			opening = text
		}
	}
	if opening != "" {
		return opening
	}
	return mention
}
