package register

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// linkBack marks the ADRs that a decision supersedes or amends.
func (ed *editor) linkBack(d decision) {
	by := []ADR{d.adr()}
	for _, old := range d.supersedes {
		ed.rewrite(old.entry, old.entry.supersededBy(by)...)
		ed.expectADR(old, func(got ADR) bool {
			return got.Status == "superseded" && slices.Contains(got.Links().SupersededBy, by[0].ID())
		})
	}
	for _, old := range d.amends {
		e := old.entry
		splices := e.linked("amended by", by)
		// The first format put the link only in the comment, where there was one.
		_, shown := e.field("amended by")
		if status, found := e.field("status", "state"); d.text.firstFormat && !shown && e.pairs != nil && found && status.form == inLine {
			splices = e.addToPair("amended-by", idsOf(by))
		}
		ed.rewrite(e, splices...)
		ed.expectADR(old, func(got ADR) bool { return got.saysAs(old) && slices.Contains(got.Links().AmendedBy, by[0].ID()) })
	}
}

// saysAs reports whether only links were added to an ADR. The digest of a ledger's
// file covers the fields that the first release did not read, so there it cannot tell.
func (a ADR) saysAs(before ADR) bool {
	if e := a.entry; e.file != nil && !e.file.isProposal {
		return a.Title == before.Title && a.Status == before.Status && a.Body() == before.Body()
	}
	return a.Digest() == before.Digest()
}

// statusOpening matches a status without the remarks and links that follow it.
var statusOpening = pattern.Lazy(`^[^(\n]*[^(\s]`)

func (e *entry) supersededBy(others []ADR) []splice {
	if e.file != nil {
		return e.fileSupersededBy(others)
	}
	f, _ := e.field("status", "state")
	opening, status := statusOpening().FindString(f.statusAt().of(e.text)), "Superseded by "+idsOf(others)
	if linkPhrase().MatchString(opening) || strings.Contains(opening, "[") {
		opening, status = "", status+", was "
	}
	f.valueAt.end = f.valueAt.start + len(opening)
	return slices.Concat([]splice{f.replaced(status)}, e.repeatStatus("superseded"), e.addToPair("superseded-by", idsOf(others)))
}

// linked adds ADRs to one of an entry's links, such as "amends", where a reader sees it.
func (e *entry) linked(name string, others []ADR) []splice {
	if e.file != nil {
		return e.fileLinked(name, others)
	}
	label, reference := capitalizedLike(name, "Status"), idsOf(others)
	listed, found := e.field(name)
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
