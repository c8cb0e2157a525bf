package register

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

const appliesLabel = "Applies to"

// NoPatterns is the [Wording.AppliesTo] that removes an RFC's "Applies to".
const NoPatterns = "none"

// AppliesTo returns the paths, globs and areas' names that the RFC is about.
func (r RFC) AppliesTo() []string { return r.parsed().patterns() }

// AppliesTo returns the paths, globs and areas' names that the decision governs.
func (a ADR) AppliesTo() []string { return a.parsed().patterns() }

// patternList is where an entry lists patterns: a section, or a field of a file.
type patternList struct {
	sectionAt
	inHead, inMatter bool
}

// matterComment matches what YAML adds to a value: a comment, or the sign of a block.
var matterComment = pattern.Lazy(`(?m)(?:^|\s)#.*$|\A[|>][-+]?$`)

func (l patternList) patterns(text string) []string {
	body := l.body(text)
	if l.inMatter {
		body = strings.TrimSpace(matterComment().ReplaceAllString(body, ""))
		if isFlowList(body) {
			body = body[1 : len(body)-1]
		} else if !strings.Contains(body, "\n") {
			return splitPatterns(unquoted(body), false)
		}
	}
	return splitPatterns(body, false)
}

func (e *entry) patterns() []string {
	var all []string
	for _, list := range e.patternLists() {
		all = append(all, list.patterns(e.text)...)
	}
	return withoutRepeats(all)
}

func isAppliesLabel(label string) bool {
	return strings.ReplaceAll(fieldName(strings.Trim(label, "#*_.:"+markdown.Spaces)), "_", " ") == "applies to"
}

// patternLists finds the lists above the Resolution. The status line of RFC.md
// holds none, since a ruling does not cover that.
func (e *entry) patternLists() (lists []patternList) {
	first := strings.Index(e.text, "pplies")
	if strings.Contains(e.text, "PPLIES") {
		first = 0
	} else if first < 0 {
		return nil
	}
	for _, f := range e.fields {
		if isAppliesLabel(f.name) && (e.kind == kindADR || e.file != nil) {
			at := sectionAt{span: span{f.label.start, max(f.label.end, f.valueAt.end)}, leadEnd: f.label.end}
			if f.form == inColumn || f.form == inRow {
				at = sectionAt{span: f.valueAt, leadEnd: f.valueAt.start}
			}
			lists = append(lists, patternList{at, true, f.form == inMatter})
		}
	}
	lines, end := e.linesAround(first), len(e.text)
	if e.kind == kindRFC || e.isProposalFile() {
		if resolution, found := e.layout().find(0, roleResolution); found {
			end = resolution.start
		}
	}
	for i, line := range lines {
		// A file's Status section may take the list into the head.
		isField := func(l patternList) bool { return l.inHead && line.Start <= l.start && l.start < line.End }
		if line.Start < e.headEnd && (e.file == nil || slices.ContainsFunc(lists, isField)) || line.Start >= end {
			continue
		}
		s, opens := sectionOpenedBy(e.text, lines, i)
		if (opens || line.Kind == markdown.Heading && !line.Nested) && isAppliesLabel(s.lead) {
			s.end = e.listEnd(s.leadEnd, lines, i+1)
			lists = append(lists, patternList{sectionAt: s})
		}
	}
	return lists
}

// linesAround returns an entry's lines. To save time, those of an ADR start at the block that holds an offset.
func (e *entry) linesAround(at int) []markdown.Line {
	blocks := e.doc.blocks
	i := sort.Search(len(blocks), func(i int) bool { return blocks[i].End >= e.extent.start+at })
	if e.kind != kindADR || e.isProposalFile() || i == len(blocks) {
		return e.layout().lines
	}
	from := min(max(blocks[i].Start-e.extent.start, 0), len(e.text))
	lines := markdown.Lines(e.text[from:])
	for i := range lines {
		l := &lines[i]
		l.Start, l.End, l.Content = l.Start+from, l.End+from, l.Content+from
	}
	return lines
}

// listEnd returns the end of the text that follows a label at an offset, from a line
// on: its first paragraph, and any lists, code or lone patterns after that.
func (e *entry) listEnd(at int, lines []markdown.Line, next int) int {
	end := markdown.LineEnd(e.text, at)
	begun := strings.TrimSpace(e.text[at:end]) != ""
	for i := next; i < len(lines); i++ {
		line := lines[i]
		text := strings.TrimSpace(e.text[line.Start:line.End])
		_, opens := sectionOpenedBy(e.text, lines, i)
		switch {
		case text == "":
			continue
		case opens && !strings.HasPrefix(text, "**/"), line.Kind == markdown.Heading, line.Kind == markdown.Rule, text[0] == '>',
			begun && line.IsProse() && line.First && !line.Nested && text[0] != '`' && strings.Contains(text, " "):
			return end
		}
		end, begun = line.End, begun || line.Kind != markdown.HTML
	}
	return end
}

// carriedPatterns returns the Markdown of an ADR's "Applies to": the RFC's own words,
// or for a supplied ADR the patterns that its sections lack.
func (r RFC) carriedPatterns(supplied string) string {
	e := r.parsed()
	if supplied != "" {
		wanted, has := e.patterns(), []string(nil)
		if own, err := parseFile("", []byte(supplied), fileHead{filePlace: filePlace{kind: kindADR}}); err == nil {
			for _, list := range own.patternLists() {
				if list.start < own.headEnd {
					wanted = append(wanted, list.patterns(own.text)...)
				} else {
					has = append(has, list.patterns(own.text)...)
				}
			}
		}
		return codeList(slices.DeleteFunc(withoutRepeats(wanted), func(p string) bool { return slices.Contains(has, p) }))
	}
	lists := e.patternLists()
	if len(lists) == 1 && !lists[0].inHead {
		return lists[0].body(e.text)
	}
	return codeList(e.patterns())
}

// movedList returns the section that carriedPatterns takes whole, so that no other part need quote it.
func (e *entry) movedList() span {
	if lists := e.patternLists(); len(lists) == 1 && !lists[0].inHead {
		return lists[0].span
	}
	return span{}
}

func codeList(patterns []string) string { return strings.Join(mapSlice(patterns, inCode), ", ") }

// applyTo has the RFC that this edit writes list the patterns that were typed.
// If they are those that it had, a section that the new text brings comes first.
func (ed *editor) applyTo(typed string, before RFC) {
	if typed = ed.clean(`"Applies to"`, typed); typed == "" {
		return
	}
	var patterns []string
	if !strings.EqualFold(typed, NoPatterns) {
		patterns = splitPatterns(typed, true)
	}
	for _, p := range patterns {
		if p[0] == '!' || slices.Contains(strings.Split(p, "/"), "..") || strings.Count(p, "[") != strings.Count(p, "]") || strings.Count(p, "{") != strings.Count(p, "}") {
			ed.refuse(fmt.Errorf("%q cannot be a pattern; give a path from the repository's root, or a glob such as billing/**", p))
		}
	}
	unchanged := before.Text != "" && slices.Equal(patterns, before.AppliesTo())
	ed.next = func(after *Register) Edit {
		written, known := before, ed.entryTexts()
		for _, r := range after.RFCs {
			if known[r.Text] == 0 || written.entry == before.entry && r.Text == before.Text {
				written = r
			}
		}
		if at, inFile := after.proposalAt(ed.subject); inFile && ed.subject != "" {
			written = at
		}
		has := written.AppliesTo()
		if before.Text == "" {
			patterns = withoutRepeats(append(has, patterns...))
		}
		if unchanged && has != nil || slices.Equal(has, patterns) {
			return nil
		}
		return setPatterns{written.parsed(), patterns}
	}
}

// setPatterns rewrites an entry's first list of patterns, and removes any other.
type setPatterns struct {
	entry    *entry
	patterns []string
}

func (s setPatterns) apply(ed *editor) error {
	e := s.entry
	var splices []splice
	for i, list := range e.patternLists() {
		value := span{list.leadEnd, list.end}
		switch keep := i == 0 && len(s.patterns) > 0; {
		case list.inMatter && keep:
			splices = append(splices, splice{value, " [" + strings.Join(mapSlice(s.patterns, strconv.Quote), ", ") + "]"})
		case list.inMatter:
			splices = append(splices, splice{value, " []"})
		case keep:
			splices = append(splices, splice{value, e.afterLead(list.sectionAt, codeList(s.patterns))})
		case list.inHead:
			splices = append(splices, splice{value, " " + NoPatterns})
		default:
			splices = append(splices, splice{span{len(markdown.TrimBlankEnd(e.text[:list.start])), list.end}, ""})
		}
	}
	if splices == nil {
		splices = append(splices, e.withNewList(codeList(s.patterns)))
	}
	ed.rewrite(e, splices...)
	want := spliceText(e.text, splices...)
	ed.expect(func(after *Register) bool {
		return slices.ContainsFunc(after.RFCs, func(r RFC) bool { return r.Text == want && slices.Equal(r.AppliesTo(), s.patterns) })
	})
	return nil
}

// withNewList puts the section above the proposal's lead-in, or in a file below the
// proposal, so that it is no part of that.
func (e *entry) withNewList(list string) splice {
	s := e.proposal()
	if e.file != nil {
		return e.paragraphAt(s.end, strings.Repeat("#", e.sectionLevel())+" "+appliesLabel+"\n\n"+list)
	}
	at := s.end
	if s.lead != "" {
		at = len(markdown.TrimBlankEnd(e.text[:s.start]))
	}
	return e.paragraphAt(at, "**"+appliesLabel+".** "+list)
}

// checkApplies warns of patterns that are not read.
func (l *linter) checkApplies(e *entry) {
	if f, found := e.field("applies to"); found && e.file == nil {
		l.report(e, f.label.start, ruleMisplacedPatterns, Warning, e.id()+` has "Applies to" in its status line, where it does not count`, "put a blank line above it")
	}
}
