package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// decision is an ADR about to be written, with its text made safe.
type decision struct {
	number             ADRNumber
	id, path           string // of its file, in a folder
	from               RFC
	by                 string
	title              string // not yet escaped
	at                 time.Time
	serves, formalizes string
	supersedes, amends []ADR
	text               adrText
}

func (d decision) adr() ADR { return ADR{Number: d.number, Title: d.title, Path: d.path, id: d.id} }

func (p Promote) apply(ed *editor) error {
	r, err := ed.rfcIn(p.Number, "promoted", Open, Parked)
	if err != nil {
		return err
	}
	from, more := r, r.entry.holdEnded()
	if r.Path != "" {
		var number []splice
		if from, number, err = ed.numbered(r, p.As, p.Stamp.At); err != nil {
			return err
		}
		if more = append(more, number...); r.entry.isRecordFile() {
			return p.asRecord(ed, r, from, more)
		}
	}
	d := decision{
		number: p.ADR, from: from, at: p.Stamp.At, by: ed.fieldValue("name", p.Stamp.By), title: ed.title(cmp.Or(strings.TrimSpace(p.Draft.Title), r.Title)),
		serves: ed.fieldValue("Serves field", p.Draft.Serves), formalizes: ed.id("fact", p.Formalizes), text: ed.adrText(from, p),
	}
	if ed.ledger != nil {
		ed.nameADRFile(&d)
	}
	pointer := d.adr().ID()
	if d.id != "" {
		pointer = fileLinks(cmp.Or(from.Path, ed.files.Register), inLine, d.adr())
	} else if err := ed.checkFreeADR(p.ADR); err != nil {
		return err
	}
	if err := ed.findTargets(&d, p); err != nil {
		return err
	}
	status, notes := "Promoted → "+pointer, ed.markdown("notes", p.Draft.Notes, inProposal)
	if r.Path != "" {
		status = approvedWord + " → " + pointer
	} else if p.Draft.isFirstFormat() {
		ed.firstFormat = true
		more, notes = nil, ed.verbatim("notes", p.Draft.Notes, inProposal)
	}
	if slices.ContainsFunc(ed.rfcDoc.entries, func(e *entry) bool { _, ok := e.pair("adr"); return ok }) {
		more = append(more, r.entry.setPair("adr", d.adr().ID())...)
	}
	ed.rule(r, Promoted, p.Stamp, status, ed.record(status, p.Stamp, ed.chosen(r, p.Options), notes), more...)
	if ed.ledger != nil {
		ed.addADRFile(d)
	} else {
		ed.addADREntry(d)
	}
	ed.expectADR(d.adr(), func(got ADR) bool {
		links := got.Links()
		return got.Status == "accepted" && got.Title == d.title && len(links.Supersedes) == len(d.supersedes) && len(links.Amends) == len(d.amends)
	})
	if d.number == 0 {
		return ed.markThreads(from, "", p.CloseThread)
	}
	if err := ed.tagFact(d.formalizes, p.ADR); err != nil {
		return err
	}
	return ed.markThreads(from, " → "+p.ADR.String(), p.CloseThread)
}

// findTargets looks up the ADRs that a decision supersedes or amends.
func (ed *editor) findTargets(d *decision, p Promote) error {
	var targets []ADR
	for _, n := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Supersedes, p.Amends)))) {
		a, ok, err := ed.adrNumbered(n)
		if err != nil || !ok {
			return cmp.Or(err, fmt.Errorf("%s has no %s to supersede or amend; check the number", ed.files.Ledger, n))
		}
		targets = append(targets, a)
	}
	for _, name := range slices.Concat(p.SupersedesFiles, p.AmendsFiles) {
		at := func(a ADR) bool { return a.Path == name }
		i := slices.IndexFunc(ed.ADRs, at)
		if i < 0 || ed.ledger == nil {
			return fmt.Errorf("%s is no decision in %s to supersede or amend; check the path", name, ed.files.Ledger)
		}
		if !slices.ContainsFunc(targets, at) {
			targets = append(targets, ed.ADRs[i])
		}
	}
	for _, a := range targets {
		among := func(numbers []ADRNumber, files []string) bool {
			return a.entry.hasNumber() && slices.Contains(numbers, a.Number) || slices.Contains(files, a.Path)
		}
		switch superseded := among(p.Supersedes, p.SupersedesFiles); {
		case a.entry.defect != nil:
			return a.entry.checkEditable()
		case superseded && among(p.Amends, p.AmendsFiles):
			return fmt.Errorf("%s cannot be both superseded and amended; choose one", a.ID())
		case a.Force().Superseded:
			return fmt.Errorf("%s is already superseded%s; name the ADR that holds now", a.ID(), enclose(" by ", strings.Join(a.Links().SupersededBy, ", "), ""))
		case superseded:
			d.supersedes = append(d.supersedes, a)
		default:
			d.amends = append(d.amends, a)
		}
	}
	return nil
}

func joinIDs(numbers []ADRNumber) string {
	ids := make([]string, len(numbers))
	for i, n := range numbers {
		ids[i] = n.String()
	}
	return strings.Join(ids, ", ")
}

func idsOf(adrs []ADR) string { return strings.Join(mapSlice(adrs, ADR.ID), ", ") }

// addADREntry writes a decision into a ledger that is one file.
func (ed *editor) addADREntry(d decision) {
	models := ed.adrDoc.models()
	style := learnHead(models, true)
	fields := []namedValue{{"Status", "Accepted"}, {"Date", d.at.Format(learnDateLayout(models))}, {"Serves", d.serves}}
	pairs := []namedValue{{"status", "accepted"}}
	// put writes a value where the ledger has it: the status line, the comment or both.
	put := func(name, value string, usual fieldPlaces) {
		places := learnPlaces(models, name, usual)
		if places.line || places.comment && !style.comment {
			fields = append(fields, namedValue{name, value})
		}
		if places.comment {
			pairs = append(pairs, namedValue{strings.ReplaceAll(strings.ToLower(name), " ", "-"), value})
		}
	}
	put("Formalizes", d.formalizes, fieldPlaces{line: true})
	put("Supersedes", idsOf(d.supersedes), fieldPlaces{line: true})
	put("Amends", idsOf(d.amends), fieldPlaces{line: true})
	put("Proposed as", d.from.ID(), fieldPlaces{comment: learnPlaces(models, "formalizes", fieldPlaces{}).comment})
	head := style.write(d.number.String(), d.title, fields, pairs)
	ed.add(ed.adrDoc, int(d.number), head+"\n\n"+learnParts(models, fiveParts).write(d))
	ed.linkBack(d)
}

// fieldPlaces says where a ledger writes a field.
type fieldPlaces struct{ line, comment bool }

func learnPlaces(models []*entry, name string, usual fieldPlaces) fieldPlaces {
	name = fieldName(name)
	return learn(models, usual, func(e *entry) (places fieldPlaces, shown bool) {
		_, places.line = e.field(name)
		_, places.comment = e.pair(name)
		return places, places.line || places.comment
	})
}

var timestamp = pattern.Lazy(`^"?\w{4}-\w\w-\w\wT\w\w:\w\w:\w\w(\.\w)?`)

// learnDateLayout returns a date's layout. A timestamp carries the register's
// zone, so that it opens with the same day as the ruling.
func learnDateLayout(models []*entry) string {
	return learn(models, time.DateOnly, func(e *entry) (string, bool) {
		f, shown := e.field("date")
		switch m := timestamp().FindStringSubmatch(f.value); {
		case m == nil:
			return time.DateOnly, shown
		case m[1] == "":
			return time.RFC3339, true
		}
		return "2006-01-02T15:04:05.000Z07:00", true
	})
}
