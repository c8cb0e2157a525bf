package register

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// nameADRFile gives a decision its file in the ledger's folder. Among files
// that are named by date, it has no number.
func (ed *editor) nameADRFile(d *decision) {
	s := ed.ledger.style(!d.text.firstFormat)
	d.path = s.nameFor(int(d.number), d.at, cmp.Or(slug(d.title, 80), slug(d.from.ID(), 80)))
	if s.dated {
		d.number, d.id = 0, readFileName(d.path[len(s.path):]).stem
	}
}

// addADRFile writes a decision as the next file of a folder, in its style.
func (ed *editor) addADRFile(d decision) {
	s := ed.ledger.style(!d.text.firstFormat)
	form, status := s.statusForm(), s.statusWord(statusAccepted, nil, nil)
	fields := []namedValue{{"Status", status}, {"Date", d.at.Format(learnDateLayout(s.models))}, {"Formalizes", d.formalizes}}
	if s.lead != nil {
		if _, dated := s.lead.field("date"); !dated && s.modelWith("raised") == s.lead {
			fields[1].name = "Raised"
		}
		if _, named := s.lead.field("deciders"); named && !d.text.firstFormat {
			fields = append(fields, namedValue{"Deciders", d.by})
		}
	}
	for _, link := range []struct {
		name string
		to   []ADR
	}{{"Supersedes", d.supersedes}, {"Amends", d.amends}} {
		switch form {
		case inHeading:
			for _, a := range link.to {
				fields[0].value += "\n\n" + link.name + " " + fileLinks(d.path, form, a)
			}
		case inColumn:
			fields[0].value += enclose(", "+strings.ToLower(link.name)+" ", fileLinks(d.path, form, link.to...), "")
		default:
			fields = append(fields, namedValue{link.name, strings.Join(fileIDs(d.path, link.to), ", ")})
		}
	}
	ed.create(s, d.path, s.top(d.path, int(d.number), d.title, fields)+"\n\n"+s.body(d))
	ed.linkBack(d)
}

// body returns a decision's sections. Those that the template requires are there even
// if the decision has nothing for them, and so is a Context that has a name of the folder's own.
func (s fileStyle) body(d decision) string {
	if d.text.firstFormat || d.text.supplied != "" {
		return s.parts.write(d)
	}
	if context := s.parts[partContext]; d.text.context == "" && context != "" && (s.template != nil || context != nygardParts[partContext] && context != madrParts[partContext]) {
		d.text.context = inert(d.from.ID()+": "+withoutTags(d.from.Title), inADR)
	}
	body := s.parts.write(d)
	if s.template == nil {
		return body
	}
	blocks, _ := markdown.Blocks(body, 0, maxEntrySize)
	at := len(body) - len(d.text.origin) // which stays last
	if last := blocks[max(len(blocks)-2, 0)]; last.Level > 0 {
		at = last.Start
	}
	var missing []splice
	for _, heading := range slices.Backward(s.sections()) {
		if i := slices.IndexFunc(blocks, func(b markdown.Block) bool {
			return b.Level > 0 && plainLabel(body[b.Start:b.End]) == plainLabel(heading)
		}); i >= 0 {
			at = blocks[i].Start
		} else {
			missing = slices.Insert(missing, 0, insertAt(at, heading+"\n\n—\n\n"))
		}
	}
	return spliceText(body, missing...)
}
