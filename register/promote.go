package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/register/internal/pattern"
)

// decision is an ADR about to be written, with its text made safe.
type decision struct {
	number             ADRNumber
	from               RFC
	title              string // not yet escaped
	at                 time.Time
	serves, formalizes string
	supersedes, amends []ADR
	text               adrText
}

func (p Promote) apply(ed *editor) error {
	r, err := ed.rfcIn(p.Number, "promoted", Open, Parked)
	if err != nil {
		return err
	}
	if err := ed.checkFreeADR(p.ADR); err != nil {
		return err
	}
	d := decision{
		number: p.ADR, from: r, at: p.Stamp.At, title: ed.title(cmp.Or(strings.TrimSpace(p.Draft.Title), r.Title)),
		serves: ed.fieldValue("Serves field", p.Draft.Serves), formalizes: ed.id("fact", p.Formalizes), text: ed.adrText(r, p),
	}
	if err := ed.findTargets(&d, p); err != nil {
		return err
	}
	status := "Promoted → " + p.ADR.String()
	more, notes := r.entry.holdEnded(), ed.markdown("notes", p.Draft.Notes, inProposal)
	if p.Draft.isFirstFormat() {
		more, notes = nil, ed.verbatim("notes", p.Draft.Notes, inProposal)
	}
	if slices.ContainsFunc(ed.rfcDoc.entries, func(e *entry) bool { _, ok := e.pair("adr"); return ok }) {
		more = append(more, r.entry.setPair("adr", p.ADR.String())...)
	}
	ed.rule(r, Promoted, status, ed.record(status, p.Stamp, ed.chosen(r, p.Options), notes), more...)
	if ed.files.ledgerIsFolder() {
		ed.addADRFile(d)
	} else {
		ed.addADREntry(d)
	}
	ed.expectADR(p.ADR, func(got ADR) bool {
		return got.Status == "accepted" && got.Title == d.title && len(got.Supersedes) == len(d.supersedes) && len(got.Amends) == len(d.amends)
	})
	if err := ed.tagFact(d.formalizes, p.ADR); err != nil {
		return err
	}
	return ed.markThreads(r, " → "+p.ADR.String(), p.CloseThread)
}

// findTargets looks up the ADRs that a decision supersedes or amends.
func (ed *editor) findTargets(d *decision, p Promote) error {
	for _, n := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.Supersedes, p.Amends)))) {
		a, ok, err := ed.adrNumbered(n)
		switch {
		case err != nil:
			return err
		case !ok:
			return fmt.Errorf("%s has no %s to supersede or amend; check the number", ed.files.Ledger, n)
		case slices.Contains(p.Supersedes, n) && slices.Contains(p.Amends, n):
			return fmt.Errorf("%s cannot be both superseded and amended; choose one", n)
		case a.Status == "superseded":
			return fmt.Errorf("%s is already superseded%s; name the ADR that holds now", n, enclose(" by ", joinIDs(a.SupersededBy), ""))
		case slices.Contains(p.Supersedes, n):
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

func idsOf(adrs []ADR) string {
	numbers := make([]ADRNumber, len(adrs))
	for i, a := range adrs {
		numbers[i] = a.Number
	}
	return joinIDs(numbers)
}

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
	put("Proposed as", d.from.Number.String(), fieldPlaces{comment: learnPlaces(models, "formalizes", fieldPlaces{}).comment})
	head := style.write(d.number.String(), d.title, fields, pairs)
	ed.add(ed.adrDoc, int(d.number), head+"\n\n"+learnParts(models, fiveParts).write(d))
	ed.linkBack(d, "")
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
