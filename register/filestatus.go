package register

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

var (
	// statusChoices matches a template's list of statuses, from the end of the first.
	statusChoices = pattern.Lazy(`^ *(?:\\?\||/|,) *(\pL[^|/,\n]*)(?:$|[|/,])`)
	// references matches what a status goes on to name, such as " by ADR-0007 and ADR-0008".
	references = pattern.Lazy(`^(?:[ :,&*_→\x{a0}]*(?:(?i:by|and|durch|par|por)\b[ :*_]*)?(?:(?i:ADR|RFC).?\d+|\[[^\]\n]*\](?:\([^)\n]*\))?))+`)
)

// statusOf reads one of an entry's status fields. The span of a supersession takes in
// what it names, and that of a template's list of statuses all of the list.
func (e *entry) statusOf(f headField) status {
	var own map[string]State
	if e.file != nil {
		own = e.file.statuses
	}
	value, from := f.value, 0
	if strings.Contains(value, "\n") {
		if at := supersededLine().FindStringIndex(value); at != nil {
			from = at[0] + 1 // adr-tools writes it below whatever else the section has
		}
	}
	s := readStatus(value[from:], own)
	s.at = s.at.shift(from)
	rest := value[s.at.end:markdown.LineEnd(value, s.at.end)]
	if rest == "" {
		return s
	}
	if m := statusChoices().FindStringSubmatch(rest); m != nil {
		if next := readStatus(m[1], own); next.state != Unknown && next.state != s.state {
			if s.at = (span{from, s.at.end + len(rest)}); s.state != Open {
				s.state = Unknown
			}
			return s
		}
	}
	if s.phrase == "superseded" {
		s.at.end += len(references().FindString(rest))
	}
	return s
}

// status returns an entry's status, if it has one.
func (e *entry) status() (status, bool) {
	f, found := e.field("status", "state")
	return e.statusOf(f), found && f.value != ""
}

// checkFile notes what is wrong with a file's fields. A proposal whose statuses
// disagree has no state.
func (e *entry) checkFile() {
	e.file.date, e.file.state = e.file.name.date, Promoted
	first, stated := e.status()
	switch {
	case stated:
		e.file.state = first.state
	case e.file.unmerged && !e.isApproved():
		e.file.state = Open
	}
	if date := e.date("date", "raised"); date != "" {
		e.file.date = date
	}
	f, found := e.field("status")
	if !found {
		return
	}
	if e.pairs != nil || f.form == inLine {
		e.checkStatus(f)
	}
	for _, other := range e.fields {
		if other.name == "status" && other.form != f.form && other.value != "" && e.statusOf(other).phrase != first.phrase && e.defect == nil {
			e.note(other.label.start, ruleDuplicateStatus, Warning, fmt.Sprintf("%s has two statuses, %q and %q", e.id(), first.written, e.statusOf(other).written), "make them agree")
			if e.statusOf(other).state != first.state {
				e.file.state = Unknown
			}
			return
		}
	}
	if stated && first.state == Unknown && e.file.isProposal {
		value, _, _ := strings.Cut(f.value, "\n")
		e.note(f.label.start, ruleUnknownStatus, Warning, fmt.Sprintf("%s has the unknown status %q", e.id(), unquoted(value)),
			"write proposed, accepted, rejected or deferred, or list it under statuses in "+LayoutFile)
	}
}

// withStatus writes a status wherever a file shows one. Remarks after it stay.
// reference follows the words; in front matter, id does.
func (e *entry) withStatus(words, reference, id string) []splice {
	var splices []splice
	for _, f := range e.fields {
		if f.name != "status" {
			continue
		}
		s := e.statusOf(f)
		text := e.statusLike(f, words)
		switch {
		case f.form == inMatter:
			value := f.value[:s.at.start] + joinSome(" ", text, id) + f.value[s.at.end:]
			splices = append(splices, f.replaced(quotedLike(e.text, f.value, unquoted(value))))
		case f.value == "":
			splices = append(splices, f.filled(joinSome(" ", text, reference)))
		case s.state == Unknown && opensWithLink(f.value):
			gap := ", "
			if f.form == inHeading {
				gap = "\n\n"
			}
			splices = append(splices, insertAt(f.valueAt.start, joinSome(" ", text, reference)+gap))
		default:
			at := s.at
			if s.phrase == "amended" {
				at.end, text = at.start, joinSome(" ", text, reference)+", "
			} else {
				text = joinSome(" ", text, f.inCell(reference))
			}
			splices = append(splices, splice{at.shift(f.valueAt.start), text})
		}
	}
	return slices.Concat(splices, e.repeatStatus(statusWord(words)))
}

// statusLike gives a status the case of a field's, or else the usual one for its form.
func (e *entry) statusLike(f headField, words string) string {
	s := e.statusOf(f)
	model := strings.TrimLeft(s.at.of(f.value), `[{("'`)
	if model == "" && f.form != inMatter || model != strings.ToLower(model) && (s.state == Unknown || strings.ContainsAny(words, "\n[") || strings.HasSuffix(words, " by")) {
		model = "Status"
	}
	return capitalizedLike(words, model)
}

// filled gives a field of a file a new value.
func (f headField) filled(value string) splice {
	switch {
	case f.form == inHeading && f.value == "":
		return insertAt(f.label.end, "\n\n"+value)
	case f.form == inLine:
		return f.replaced(value)
	}
	return splice{f.valueAt, f.inCell(value)}
}

// inCell keeps text within its cell, if the field is in a table.
func (f headField) inCell(text string) string {
	if f.form == inColumn || f.form == inRow {
		return strings.ReplaceAll(text, "|", "&#124;")
	}
	return text
}
