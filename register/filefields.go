package register

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// newField is a field about to be written in a file.
type newField struct {
	label, value string
	form         fieldForm
}

func (s fileStyle) firstField(form fieldForm) (headField, bool) {
	if s.lead == nil {
		return headField{}, false
	}
	i := slices.IndexFunc(s.lead.fields, func(f headField) bool { return f.form == form })
	if i < 0 {
		return headField{}, false
	}
	return s.lead.fields[i], true
}

// statusForm is how the folder writes a status.
func (s fileStyle) statusForm() fieldForm {
	switch {
	case s.lead != nil:
		f, _ := s.lead.field("status", "date", "raised")
		return f.form
	case s.parts.isMADR():
		return inMatter
	case s.kind == kindRFC:
		return inLine
	}
	return inHeading
}

// arrange gives fields the order, labels and forms of the model's, and those that it
// lacks the form of its status. whole adds the model's other fields, as top describes.
func (s fileStyle) arrange(given []namedValue, whole bool) (fields []newField) {
	given = slices.DeleteFunc(slices.Clone(given), func(f namedValue) bool { return f.value == "" })
	if e := s.lead; e != nil {
		for _, f := range e.fields {
			field := newField{label: plainSpaces(f.label.of(e.text)), form: f.form}
			required := e == s.template && f.form != inMatter && f.name != "title" && !strings.Contains(e.text[f.label.end:markdown.LineEnd(e.text, f.label.end)], "optional")
			if i := slices.IndexFunc(given, func(g namedValue) bool { return fieldName(g.name) == f.name }); i >= 0 {
				field.value = given[i].value
				if f.name == "status" {
					field.value = e.statusLike(f, field.value)
				}
			} else if !whole || f.form != inColumn && !required {
				continue
			} else if strings.Contains(f.value, "leave this empty") {
				field.value = f.value
			}
			fields = append(fields, field)
		}
		given = slices.DeleteFunc(given, func(g namedValue) bool { _, written := e.field(fieldName(g.name)); return written })
	}
	for _, g := range given {
		field := newField{g.name, g.value, s.statusForm()}
		switch {
		case field.form == inMatter:
			field.label = strings.ReplaceAll(strings.ToLower(g.name), " ", "-") + ":"
		case field.form == inHeading && g.name == "Status":
			field.label = "## Status"
		case field.form != inRow:
			field.label, field.form = labelLike(s.lead, g.name), inLine
		}
		if g.name == "Status" && field.form != inMatter {
			field.value = capitalizedLike(field.value, g.name)
		}
		fields = append(fields, field)
	}
	return fields
}

// lastLineField returns the last field of an entry's head that has a label and a colon.
func (e *entry) lastLineField() (last headField, ok bool) {
	for _, f := range e.fields {
		if f.form == inLine && (!ok || f.label.start < e.headEnd) {
			last, ok = f, true
		}
	}
	return last, ok
}

// labelLike returns a label with the marks of an entry's own. The entry may be nil.
func labelLike(e *entry, name string) string {
	if e != nil {
		if f, ok := e.lastLineField(); ok {
			label := f.label.of(e.text)
			return label[:skipRunes(label, 0, "*_")] + name + label[len(strings.TrimRight(label, "*_:： ")):]
		}
	}
	return name + ":"
}

// bulletOf returns the marker of the list that a field is in, or "".
func (e *entry) bulletOf(f headField) string {
	start := markdown.LineStart(e.text, f.label.start)
	if bullet := e.text[start:min(start+2, f.label.start)]; slices.Contains([]string{"- ", "* ", "+ ", "> "}, bullet) {
		return bullet
	}
	return ""
}

var fieldGap = pattern.Lazy(`^( [·|•] |(  |\\)?\n\n?([-*+>] )?)$`)

// blocks writes the fields that are not front matter: a table, then lines, then sections.
func (s fileStyle) blocks(fields []newField) string {
	bullet, gap := "", "\n"
	if first, ok := s.firstField(inLine); ok {
		bullet = s.lead.bulletOf(first)
		gap += bullet
		if i := slices.Index(s.lead.fields, first) + 1; i < len(s.lead.fields) && first.valueAt.end < s.lead.fields[i].label.start {
			if between := s.lead.text[first.valueAt.end:s.lead.fields[i].label.start]; s.lead.fields[i].form == inLine && fieldGap().MatchString(between) {
				gap = between
			}
		}
	} else if s.statusForm() == inLine {
		bullet, gap = "- ", "\n- "
	}
	if s.statusForm() == inHeading && gap == "\n" {
		gap = "\n\n"
	}
	var lines, sections, labels, values []string
	var rows [][]string
	for _, f := range fields {
		cell := headField{form: f.form}.inCell(f.value)
		switch f.form {
		case inLine:
			lines = append(lines, joinSome(" ", f.label, f.value))
		case inHeading:
			sections = append(sections, joinSome(s.belowHeading(), f.label, f.value))
		case inColumn:
			labels, values = append(labels, f.label), append(values, cell)
		case inRow:
			rows = append(rows, []string{f.label, cell})
		case inMatter:
		}
	}
	if labels != nil {
		rows = [][]string{labels, values}
	} else if first, ok := s.firstField(inRow); ok && rows != nil {
		if start := s.lead.file.tables[0].start; markdown.LineStart(s.lead.text, first.label.start) != start {
			rows = slices.Insert(rows, 0, mapSlice(tableCells(s.lead.text, span{start, markdown.LineEnd(s.lead.text, start)}), func(c span) string { return c.of(s.lead.text) }))
		}
	}
	return joinSome("\n\n", s.table(rows), enclose(bullet, strings.Join(lines, gap), ""), strings.Join(sections, "\n\n"))
}

// belowHeading returns what parts a field's heading from its value.
func (s fileStyle) belowHeading() string {
	if f, ok := s.firstField(inHeading); ok && f.valueAt.start == f.label.end+1 {
		return "\n"
	}
	return "\n\n"
}

// table writes rows with their columns in line. The first is the table's heading.
func (s fileStyle) table(rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	align := "-"
	if strings.Contains(s.lead.file.tables[0].of(s.lead.text), "|:-") {
		align = ":"
	}
	lines := slices.Repeat([]string{"|"}, len(rows)+1)
	for c := range rows[len(rows)-1] {
		width := 1
		for i := range rows {
			rows[i] = append(rows[i], "") // a heading may be short of cells
			width = max(width, utf8.RuneCountInString(rows[i][c]))
		}
		for i, row := range rows {
			lines[i+min(i, 1)] += " " + padded(row[c], width) + " |"
		}
		lines[1] += align + strings.Repeat("-", width+1) + "|"
	}
	return strings.Join(lines, "\n")
}

// withNewFields adds fields to a file, beside those that it has or else as the folder
// writes them. With no folder, they go in the front matter.
func (e *entry) withNewFields(s *fileStyle, given ...namedValue) []splice {
	if len(given) == 0 {
		return nil
	}
	last, hasLines := e.lastLineField()
	status, stated := e.field("status")
	if stated && status.form == inMatter || !stated && s != nil && s.statusForm() == inMatter || !hasLines && s == nil {
		var splices []splice
		for _, g := range given {
			key := strings.ReplaceAll(strings.ToLower(g.name), " ", "-")
			if s != nil && s.lead != nil {
				if f, ok := s.lead.field(fieldName(g.name)); ok && f.form == inMatter {
					key = strings.TrimRight(f.label.of(s.lead.text), ":= ")
				}
			}
			splices = append(splices, e.withMatter(key, g.value))
		}
		return inOneMatter(splices)
	}
	if !hasLines {
		return []splice{e.belowHead(s.blocks(s.arrange(given, false)))}
	}
	var lines string
	for _, g := range given {
		label := labelLike(e, g.name)
		if s != nil && s.lead != nil {
			if f, ok := s.lead.field(fieldName(g.name)); ok && f.form == inLine {
				label = f.label.of(s.lead.text)
			}
		}
		if g.name == "Status" {
			g.value = capitalizedLike(g.value, g.name)
		}
		lines += "\n" + e.bulletOf(last) + label + " " + g.value
	}
	return []splice{insertAt(markdown.LineEnd(e.text, last.valueAt.end), lines)}
}

// inOneMatter joins the splices of withMatter that each start front matter.
func inOneMatter(splices []splice) []splice {
	var keys string
	splices = slices.DeleteFunc(splices, func(s splice) bool {
		if s.end > 0 || !strings.HasPrefix(s.text, "---\n") {
			return false
		}
		keys += s.text[len("---\n") : len(s.text)-len("---\n")]
		return true
	})
	if keys == "" {
		return splices
	}
	return append([]splice{insertAt(0, "---\n"+keys+"---\n")}, splices...)
}

// belowHead inserts blocks where an entry's body begins.
func (e *entry) belowHead(text string) splice {
	if e.headEnd == 0 {
		return insertAt(0, text+"\n\n")
	}
	return e.paragraphAt(e.headEnd, text)
}

// withDecider adds a name to those who decided, in place of a placeholder.
func (e *entry) withDecider(f headField, name string) []splice {
	value := unquoted(f.value)
	placeholder := isNothing(value) && !strings.HasPrefix(value, "- ") || strings.ContainsAny(value[:min(len(value), 1)], "{<(") || isFlowList(value) && f.form != inMatter
	switch {
	case name == "", !placeholder && strings.Contains(value, name):
		return nil
	case f.form == inMatter && placeholder:
		return []splice{f.replaced(quotedLike(e.text, f.value, name))}
	case f.form == inMatter:
		return []splice{e.withMatterItems(f.name, name)}
	case placeholder:
		return []splice{f.filled(name)}
	case f.form == inHeading:
		return []splice{insertAt(f.valueAt.end, cmp.Or(enclose("\n", e.bulletOf(headField{label: span{f.valueAt.end, f.valueAt.end}}), ""), ", ")+name)}
	}
	return []splice{insertAt(f.valueAt.end, ", "+f.inCell(name))}
}

// withDate sets a date field. A remark after the date stays.
func (e *entry) withDate(f headField, date string) splice {
	switch at := f.dateAt(); {
	case at != f.valueAt:
		return splice{at, date}
	case f.form == inMatter:
		return f.replaced(quotedLike(e.text, f.value, date))
	}
	return f.filled(date)
}
