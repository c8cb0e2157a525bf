package register

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/pattern"
)

// linkBack marks the ADRs that a decision supersedes or amends. file is the
// decision's path in a folder, or "".
func (ed *editor) linkBack(d decision, file string) {
	by := []ADR{{Number: d.number}}
	reference := d.number.String()
	if file != "" {
		reference = fileLink(d.number, d.title, file)
	}
	for _, old := range d.supersedes {
		ed.rewrite(old.entry, old.entry.supersededBy(by, reference)...)
		ed.expectADR(old.Number, func(got ADR) bool {
			return got.Status == "superseded" && slices.Contains(got.SupersededBy, d.number)
		})
	}
	for _, old := range d.amends {
		e := old.entry
		splices := e.linked("amended by", by, reference)
		// The first format put the link only in the comment, where there was one.
		if _, shown := e.field("amended by"); d.text.firstFormat && !shown && e.pairs != nil && e.statusForm() == statusInLine {
			splices = e.addToPair("amended-by", idsOf(by))
		}
		ed.rewrite(e, splices...)
		ed.expectADR(old.Number, func(got ADR) bool {
			return got.Digest() == old.Digest() && slices.Contains(got.AmendedBy, d.number)
		})
	}
}

// statusForm is where an ADR keeps its status.
type statusForm int

const (
	statusInMatter  statusForm = iota // front matter; also that of an ADR with no status
	statusInSection                   // below a Status heading
	statusInLine                      // a field below the title
)

func (e *entry) statusForm() statusForm {
	f, found := e.field("status", "state")
	switch {
	case !found, e.ownFile && f.label.start < frontMatter(e.text).end:
		return statusInMatter
	case !strings.ContainsAny(f.label.of(e.text), ":：") || strings.HasPrefix(f.label.of(e.text), "#"):
		return statusInSection
	}
	return statusInLine
}

// statusOpening matches a status without the remarks and links that follow it.
var statusOpening = pattern.Lazy(`^[^(\n]*[^(\s]`)

func (e *entry) supersededBy(others []ADR, reference string) []splice {
	f, _ := e.field("status", "state")
	if e.statusForm() == statusInMatter {
		return e.setMatter("status", "superseded by "+idsOf(others))
	}
	opening, status := statusOpening().FindString(f.statusAt().of(e.text)), "Superseded by "+reference
	switch {
	case e.statusForm() == statusInSection && f.value == "":
		return []splice{insertAt(f.label.end, "\n\n"+status)}
	case linkPhrase().MatchString(opening) || strings.Contains(opening, "["):
		if e.statusForm() == statusInSection {
			opening, status = "", status+"\n\n"
		} else {
			opening, status = "", status+", was "
		}
	}
	f.valueAt.end = f.valueAt.start + len(opening)
	return slices.Concat([]splice{f.replaced(status)}, e.repeatStatus("superseded"), e.addToPair("superseded-by", idsOf(others)))
}

// linked adds ADRs to one of an entry's links, such as "amends", where a reader
// sees it. reference names them in Markdown.
func (e *entry) linked(name string, others []ADR, reference string) []splice {
	key, label := strings.ReplaceAll(name, " ", "-"), strings.ToUpper(name[:1])+name[1:]
	listed, found := e.field(name)
	switch e.statusForm() {
	case statusInMatter:
		return e.setMatter(key, joinSome(", ", strings.Trim(listed.value, `"'[]`), idsOf(others)))
	case statusInSection:
		status, _ := e.field("status", "state")
		return []splice{insertAt(status.valueAt.end, "\n\n"+label+" "+reference)}
	}
	if found {
		return []splice{listed.extended(reference)}
	}
	// What only the comment says so far is shown too.
	hidden, inComment := e.pair(name)
	style := learnHead([]*entry{e}, false)
	field := style.field(namedValue{label, joinSome(", ", joinIDs(addADRs(nil, hidden.value)), reference)})
	splices := []splice{insertAt(e.fields[len(e.fields)-1].valueAt.end, style.separator+field)}
	if inComment {
		splices = append(splices, hidden.extended(idsOf(others)))
	}
	return splices
}

// extended adds to the list that is a field's value.
func (f headField) extended(item string) splice {
	if isNothing(f.value) {
		return f.replaced(item)
	}
	return insertAt(f.valueAt.end, ", "+item)
}

func (e *entry) addToPair(name, ids string) []splice {
	if p, ok := e.pair(fieldName(name)); ok {
		return []splice{p.extended(ids)}
	}
	return e.setPair(name, ids)
}

// setMatter sets a key of the front matter, which it adds if there is none.
func (e *entry) setMatter(key, value string) []splice {
	matter := frontMatter(e.text)
	if f, ok := findField(matterFields(e.text, matter), fieldName(key)); ok {
		return []splice{f.replaced(value)}
	}
	if matter.end == 0 {
		return []splice{insertAt(0, "---\n"+key+": "+value+"\n---\n")}
	}
	return []splice{insertAt(markdown.LineStart(e.text, matter.end-1), key+": "+value+"\n")}
}
