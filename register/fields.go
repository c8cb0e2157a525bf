package register

import "strings"

// Field is a labelled value at the top of an entry, such as its status or its deciders.
type Field struct {
	Name  string // in lower case, with spaces for dashes: "superseded by"
	Label string // as it is written
	Value string // Markdown
}

// Fields returns those that [RFC.Body] leaves out.
func (r RFC) Fields() []Field { return r.parsed().headFields(span{}) }

// Fields returns those that [ADR.Body] leaves out.
func (a ADR) Fields() []Field {
	e := a.parsed()
	return e.headFields(e.lateStatus())
}

// State returns where the ADR's status would put a proposal: a proposed one is open.
func (a ADR) State() State {
	said, _ := a.parsed().status()
	return said.state
}

// headFields returns the fields of the head, and any within another span.
func (e *entry) headFields(also span) (fields []Field) {
	for _, f := range e.fields {
		if f.label.start < e.headEnd || also.start <= f.label.start && f.label.start < also.end {
			fields = append(fields, Field{f.name, strings.Trim(f.label.of(e.text), "#*_:：|=-\n"+headSpaces), f.value})
		}
	}
	return fields
}
