package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// fieldForm is how a field is written.
type fieldForm int

const (
	inLine    fieldForm = iota // a label and a colon
	inMatter                   // a key of the front matter
	inHeading                  // a heading, with the value below it
	inColumn                   // a table's heading, with the value below it
	inRow                      // the two cells of a table's row
)

// filePlace is what a folder says of one of its files.
type filePlace struct {
	kind       entryKind
	isProposal bool // it is in the folder of proposals
	isRecord   bool // and is the record of its own decision
	unmerged   bool
	onlyZero   bool // no other file has zeros for a number
}

// fileHead is what is known of an entry that has a file of its own.
type fileHead struct {
	filePlace
	name      fileName
	statuses  map[string]State // the team's own
	titleLine span             // the title's heading, if it has one
	tables    []span           // those that hold fields
	state     State            // as a proposal
	date      string           // YYYY-MM-DD, or ""
}

// parseFile reads a file that is one entry.
func parseFile(name string, content []byte, file fileHead) (*entry, error) {
	e, err := parseFileOpening(name, content)
	if err != nil {
		return nil, err
	}
	e.file, e.kind, e.doc.kind = &file, file.kind, file.kind
	if e.level == 1 && e.digits == (span{}) && isSectionName(e.title) {
		e.heading, e.head = heading{}, head{}
	} else if e.level == 1 {
		e.takeTitle(e.doc.blocks[slices.IndexFunc(e.doc.blocks, func(b markdown.Block) bool { return b.Level == 1 })])
	}
	matter := frontMatter(e.text)
	if e.level == 0 {
		e.headEnd = max(matter.end-1, 0)
	}
	e.fields = append(readMatter(e.text, matter), e.fields...)
	e.readFileFields()
	e.nameFields()
	if f, ok := e.field("title"); ok && e.title == "" {
		e.title = plainSpaces(unquoted(f.value))
	}
	if e.title == "" {
		e.title = file.name.title()
	}
	if name != "" {
		e.number = file.name.number
	}
	return e, nil
}

// parseFileOpening reads a title that opens a file, and the fields right below it.
func parseFileOpening(name string, content []byte) (*entry, error) {
	if len(content) > maxEntrySize {
		return nil, &FileError{name, 0, fmt.Sprintf("the file is larger than the limit of %d MB; move long material to files of its own", maxEntrySize>>20)}
	}
	d, err := newDocument(name, content)
	if err != nil {
		return nil, err
	}
	if err := d.readBlocks(); err != nil {
		return nil, err
	}
	text := markdown.TrimBlankEnd(d.text)
	e := &entry{doc: d, kind: kindADR, extent: span{0, len(text)}, text: text, line: 1}
	d.kind, d.entries = kindADR, []*entry{e}
	e.headEnd = frontMatter(text).end
	for _, b := range d.blocks {
		if b.Kind == markdown.HTML {
			continue
		}
		if b.Level == 1 {
			e.readFileTitle(b)
			e.head = readHead(text, b.End)
		}
		break
	}
	return e, nil
}

func (e *entry) readFileTitle(b markdown.Block) {
	line := e.text[b.Start:markdown.LineEnd(e.text, b.Start)]
	h, ok := readHeading(line, kindADR)
	if !ok {
		at := skipRunes(line, skipRunes(line, 0, " "), "#")
		at = skipRunes(line, at, markdown.Spaces)
		if n, length, ok := leadingNumber(line[at:]); ok && strings.HasPrefix(plainSpaces(line[at+length:]), ". ") {
			h.number, h.digits = n, span{at, at + length}
			at += length + 1
		}
		h.readTitle(line, at)
	}
	if h.digits != (span{}) {
		h.digits = h.digits.shift(b.Start)
	}
	h.level, h.titleAt, h.anchorAt = 1, h.titleAt.shift(b.Start), span{}
	e.heading = h
}

// idBeforeTitle matches an id before a title, or what stands for one in a template.
var idBeforeTitle = pattern.Lazy(`^(?:\[?(?:[A-Z]+-)?(?:ADR|RFC)[-_ #]*(\d+|` + numberSlot + `)\]?|(0\d\d+|` + numberSlot + `)|(?:ADR|RFC) *[:：])(?: *[-–—:：.] +| *[:：]| +)`)

const numberSlot = `N{3,}|X{3,}|x{3,}|NUMBER|TBD|\?{2,}|[{<\[](?i:n+|x+|number|id)[}>\]]`

// takeTitle finishes what readFileTitle began, for ids of other shapes than an ADR's.
func (e *entry) takeTitle(b markdown.Block) {
	e.file.titleLine = span{b.Start, b.End}
	title := e.titleAt.of(e.text)
	if e.digits != (span{}) || len(title) < 2 || 'a' <= title[1] && title[1] < 'x' {
		return
	}
	m := idBeforeTitle().FindStringSubmatchIndex(title)
	if m == nil || m[1] == len(title) {
		return
	}
	if slot := (span{max(m[2], m[4]), max(m[3], m[5])}); slot.start >= 0 {
		if n, _, _ := leadingNumber(slot.of(title)); n > 0 && n != e.file.name.number && slot.start > 0 && mayNameStandard(title, slot) {
			return
		}
		e.digits = slot.shift(e.titleAt.start)
	}
	e.titleAt.start += m[1]
	e.title = plainSpaces(unescapeTitle(e.titleAt.of(e.text)))
}

func isSectionName(name string) bool {
	name = plainLabel(name)
	return partNamed(name) != partNone || roleOf(name) != roleOther || sectionLabels()[name] != "" || fieldLabels()[name] != "" && fieldLabels()[name] != "title"
}

// plainLabel returns a label or a heading in lower case, without marks and remarks.
func plainLabel(label string) string {
	if end := strings.IndexAny(label, "(<\n"); end > 0 {
		label = label[:end]
	}
	return fieldName(strings.Trim(label, "#*_:：`"+headSpaces))
}

// fieldMeant returns the name of the field that a label stands for, or "".
func fieldMeant(name string) string {
	if meaning := fieldLabels()[name]; meaning != "" {
		return meaning
	}
	if knownFields[name] || name == "stage" {
		return name
	}
	return ""
}

// nameFields gives each field its English name. A state or a stage is the
// status of a file that has no other.
func (e *entry) nameFields() {
	for i, f := range e.fields {
		if meaning := fieldLabels()[f.name]; meaning != "" {
			e.fields[i].name = meaning
		}
	}
	if _, ok := e.field("status"); !ok {
		if i := slices.IndexFunc(e.fields, func(f headField) bool { return f.name == "state" || f.name == "stage" }); i >= 0 {
			e.fields[i].name = "status"
		}
	}
}

// readFileFields reads the title and the fields that stand above the first section,
// and the sections that are fields. The head ends at the first thing that is neither.
func (e *entry) readFileFields() {
	inHead, inSections := true, false
	for i, b := range e.doc.blocks {
		end := 0
		switch {
		case b.End <= e.headEnd, b.Kind == markdown.HTML:
			continue
		case b.Level > 0:
			label := plainLabel(e.text[b.Start:b.End])
			if b.Level > 1 || isSectionName(label) {
				if end = e.readFieldSection(i, fieldLabels()[label], inHead); end > 0 {
					break
				}
			}
			if e.level == 0 && !inSections && (b.Level == 1 && !isSectionName(label) || opensWithID(e.text[b.Start:b.End])) {
				e.readFileTitle(b)
				e.takeTitle(b)
				end = b.End
			} else {
				inSections = true
			}
		case inSections, b.Kind != markdown.Paragraph && b.Kind != markdown.Container:
		default:
			if end = e.readFieldTable(b); end == 0 {
				end = e.readFieldLines(span{max(b.Start, e.headEnd+min(e.headEnd, 1)), b.End})
			}
		}
		if inHead && end > 0 {
			e.headEnd = end
		}
		inHead = inHead && end >= b.End
	}
}

// readFieldSection reads the field that a heading labels, and returns its end or 0.
// Within the body, a heading is a label only if the value below it reads as one.
func (e *entry) readFieldSection(i int, name string, inHead bool) int {
	b := e.doc.blocks[i]
	if name == "" || !inHead && name != "status" && name != "date" {
		return 0
	}
	value := span{b.End, b.End}
	for n, below := range e.doc.blocks[i+1:] {
		text := e.text[below.Start:below.End]
		lead, _ := leadIn(text, true)
		// What else a proposal has there is text to be ruled on, and must not pass for a field.
		if below.Level > 0 || roleOf(lead) != roleOther || n > 0 && (name != "status" || e.file.isProposal && !opensWithLink(text)) {
			break
		}
		value.end = below.End
	}
	value = trimSpan(e.text, value, markdown.Spaces+"\n")
	_, seen := e.field(name)
	switch date, _ := readDate(value.of(e.text)); {
	case inHead:
	case name == "date" && (date == "" || seen),
		name == "status" && (seen || e.file.isProposal) && (b.Level > 2 || readStatus(value.of(e.text), e.file.statuses).state == Unknown):
		return 0
	}
	e.fields = append(e.fields, headField{name, span{b.Start, b.End}, value, value.of(e.text), inHeading})
	return value.end
}

func opensWithLink(text string) bool {
	at := linkPhrase().FindStringIndex(text)
	return at != nil && at[0] == 0
}

// anyLabel matches a label in any script.
var anyLabel = pattern.Lazy(`^[*_]{0,2}(\pL[\pL\pM _()-]{0,30}?)[*_]{0,2} ?[:：][*_]{0,2}`)

// readFieldLines reads a paragraph or a list that has a known field. It returns
// the end of the fields that open it, or 0.
func (e *entry) readFieldLines(block span) (end int) {
	var fields []headField
	known, opening := false, true
	for at := block.start; at < block.end; at = markdown.LineEnd(e.text, at) + 1 {
		shown, _, _ := strings.Cut(e.text[at:markdown.LineEnd(e.text, at)], "<!--")
		line := trimSpan(e.text, span{at, at + len(shown)}, markdown.Spaces)
		if rest := line.of(e.text); len(rest) > 2 && strings.ContainsAny(rest[:1], "-*+>") && rest[1] == ' ' {
			line.start = skipRunes(e.text, line.start+1, " ")
		}
		found := readFields(e.text, line)
		if len(found) == 0 || found[0].label.start != line.start {
			found = nil
			if m := anyLabel().FindStringSubmatch(line.of(e.text)); m != nil {
				found = []headField{{name: fieldName(m[1]), label: span{0, len(m[0])}.shift(line.start)}}
				found[0].setValue(e.text, span{found[0].label.end, line.end})
			}
		}
		if len(found) == 0 || isBodyLabel(found[0].name) {
			opening = opening && line.start == line.end
			continue
		}
		meant := slices.ContainsFunc(found, func(f headField) bool { return fieldMeant(f.name) != "" })
		if known = known || meant; opening {
			end = markdown.LineEnd(e.text, at)
		}
		if opening || meant {
			fields = append(fields, found...)
		}
	}
	if !known {
		return 0
	}
	e.fields = append(e.fields, fields...)
	return end
}

// readFieldTable reads a table with a column or a row for each field, and returns
// the end of the fields or 0.
func (e *entry) readFieldTable(b markdown.Block) int {
	if !strings.Contains(e.text[b.Start:markdown.LineEnd(e.text, b.Start)], "|") {
		return 0
	}
	var lines []span
	for at := b.Start; at < b.End; at = markdown.LineEnd(e.text, at) + 1 {
		lines = append(lines, span{at, markdown.LineEnd(e.text, at)})
	}
	if len(lines) < 2 || !tableRule().MatchString(lines[1].of(e.text)) {
		return 0
	}
	cell := func(label, value span, form fieldForm) headField {
		return headField{plainLabel(label.of(e.text)), label, value, value.of(e.text), form}
	}
	var rows, columns []headField
	labels := tableCells(e.text, lines[0])
	for i, line := range lines {
		cells := tableCells(e.text, line)
		if i != 1 && len(cells) == 2 && (i > 0 || fieldMeant(plainLabel(cells[0].of(e.text))) != "") {
			rows = append(rows, cell(cells[0], cells[1], inRow))
		}
		for c := 0; i == 2 && len(lines) == 3 && c < min(len(cells), len(labels)); c++ {
			columns = append(columns, cell(labels[c], cells[c], inColumn))
		}
	}
	meant := func(fields []headField) (n int) {
		for _, f := range fields {
			n += min(len(fieldMeant(f.name)), 1)
		}
		return n
	}
	// "| Status | Author |" reads both ways, and "Author" is no status.
	if meant(rows) > meant(columns) || meant(rows) == meant(columns) && len(rows) > 0 && readStatus(rows[0].value, e.file.statuses).state != Unknown {
		columns = rows
	}
	if meant(columns) == 0 {
		return 0
	}
	e.fields, e.file.tables = append(e.fields, columns...), append(e.file.tables, span{b.Start, b.End})
	return b.End
}

// tableCells returns the text of each cell of a row.
func tableCells(text string, row span) (cells []span) {
	row = trimSpan(text, row, markdown.Spaces)
	start := row.start
	for at := row.start; at <= row.end; at++ {
		if at < row.end && (text[at] != '|' || markdown.Backslashes(text, at)%2 == 1) {
			continue
		}
		if at > row.start && (at < row.end || start < at) {
			cell := trimSpan(text, span{start, at}, markdown.Spaces)
			if cell.start == cell.end {
				cell = span{min(start+1, at), min(start+1, at)}
			}
			cells = append(cells, cell)
		}
		start = at + 1
	}
	return cells
}
