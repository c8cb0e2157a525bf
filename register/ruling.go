package register

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// rule gives an RFC a state, and adds the record of the ruling to its Resolution.
// The digest must stay as it was.
func (ed *editor) rule(r RFC, state State, stamp Stamp, status, record string, more ...splice) {
	e := r.entry
	if e.file != nil {
		ed.rewrite(e, append(ed.ruledFields(r, state, stamp, more...), e.resolved(record))...)
	} else {
		f, _ := e.field("status", "state")
		f.valueAt = f.statusAt()
		ed.rewrite(e, slices.Concat([]splice{f.replaced(status), e.resolved(record)}, e.repeatStatus(string(state)), more)...)
	}
	ed.expectRFC(r.Number, func(got RFC) bool {
		return got.State == state && got.Digest() == r.Digest() && strings.Contains(got.Resolution(), record)
	})
}

// resolved adds a record to the Resolution, in place of its dash if it is empty.
func (e *entry) resolved(record string) splice {
	s, found := e.layout().find(0, roleResolution)
	if !found {
		return insertAt(len(e.text), "\n\n"+resolutionLead+" "+record)
	}
	s.end = e.footerStart(s)
	if isBlankResolution(s.body(e.text)) {
		return splice{span{s.leadEnd, s.end}, e.afterLead(s, record)}
	}
	return insertAt(s.end, "\n\n"+record)
}

// footerMarkup matches a closing tag or a link's definition.
var footerMarkup = pattern.Lazy(`^(?:</\w+>|\[[^\]]+\]: )`)

// footerStart returns where the Resolution's own text ends: above a heading of
// the file's own, such as an appendix, and above any separator before that. An
// empty one ends above whatever else belongs to the file.
func (e *entry) footerStart(resolution sectionAt) int {
	end := resolution.leadEnd
	for _, l := range e.layout().lines {
		switch {
		case l.End <= resolution.leadEnd, strings.TrimSpace(e.text[l.Start:l.End]) == "":
		case isBlankResolution(e.text[resolution.leadEnd:end]) && footerMarkup().MatchString(e.text[l.Start:l.End]):
			return end
		case l.Nested, l.Kind != markdown.Rule && (l.Kind != markdown.Heading || l.Level > 2):
			end = l.End
		case l.Kind == markdown.Heading, isBlankResolution(e.text[resolution.leadEnd:end]):
			return end
		}
	}
	return len(e.text)
}

// record returns "Verb (date, Name): detail. Note", given an inert note. One of
// more than a paragraph follows as a quote, so that it cannot pass for another record.
func (ed *editor) record(verb string, stamp Stamp, detail, note string) string {
	opening := verb + " " + ed.stamped(stamp)
	oneParagraph := !slices.ContainsFunc(markdown.Lines(note)[1:], func(l markdown.Line) bool { return !l.IsProse() || l.First })
	if note == "" || oneParagraph && opensWithProse(note) {
		return joinSome(": ", opening, ed.withNote(detail, strings.TrimLeft(note, markdown.Spaces)))
	}
	lines := strings.Split(note, "\n")
	for i, line := range lines {
		lines[i] = ">" + enclose(" ", line, "")
	}
	return opening + ":" + enclose(" ", detail, "") + "\n\n" + inert(strings.Join(lines, "\n"), inProposal)
}

// withNote joins a sentence to a ruling's detail by a full stop, and a clause by a comma.
func (ed *editor) withNote(detail, note string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(note, "*_\"“"))
	if unicode.IsUpper(first) && !ed.firstFormat {
		return joinSome(". ", detail, note)
	}
	return joinSome(", ", detail, note)
}

// chosen returns "option (a)" or "options (a) and (b)", or "" for none.
func (ed *editor) chosen(r RFC, letters []string) string {
	var marks []string
	for _, letter := range letters {
		letter = optionLetter(letter)
		if letter == "" || slices.Contains(marks, "("+letter+")") {
			continue
		}
		if !slices.ContainsFunc(r.Options(), func(o Option) bool { return o.Letter == letter }) {
			return ed.refuse(fmt.Errorf("%s has no option (%s); use a letter from its Options", r.ID(), letter))
		}
		marks = append(marks, "("+letter+")")
	}
	if len(marks) > 1 {
		return "options " + joinWithAnd(marks)
	}
	return enclose("option ", strings.Join(marks, ""), "")
}

// joinWithAnd lists two or more items: "a, b and c".
func joinWithAnd(items []string) string {
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

func (w Withdraw) apply(ed *editor) error {
	r, err := ed.rfcIn(w.Number, "withdrawn", Open, Parked)
	if err != nil {
		return err
	}
	detail := ""
	switch other, known := ed.RFC(w.InFavourOf); {
	case w.InFavourOf != 0 && w.InFavourOf == r.Number:
		return fmt.Errorf("%s cannot be withdrawn in favour of itself; name another RFC", r.ID())
	case w.InFavourOf != 0 && !known:
		return fmt.Errorf("%s has no %s to withdraw in favour of; check the number", ed.files.Register, w.InFavourOf)
	case w.InFavourOf != 0:
		detail = "in favour of " + other.ID()
	case strings.TrimSpace(w.Reason) == "":
		return errors.New("a withdrawal needs a reason; give one")
	}
	ed.rule(r, Withdrawn, w.Stamp, "Withdrawn", ed.record("Withdrawn", w.Stamp, detail, ed.markdown("reason", w.Reason, inProposal)), r.entry.holdEnded()...)
	return ed.markThreads(r, " (withdrawn)", w.CloseThread)
}

func (p Park) apply(ed *editor) error {
	r, err := ed.rfcIn(p.Number, "parked", Open)
	if err != nil {
		return err
	}
	if _, err := time.Parse(time.DateOnly, p.Until); p.Until != "" && err != nil {
		return fmt.Errorf("%q is not a date to park until; write it as YYYY-MM-DD", p.Until)
	}
	ed.rule(r, Parked, p.Stamp, "Parked", ed.record("Parked", p.Stamp, enclose("until ", p.Until, ""), ed.markdown("reason", p.Reason, inProposal)))
	return ed.markThreads(r, " (parked)", false)
}

func (a Reactivate) apply(ed *editor) error {
	r, err := ed.rfcIn(a.Number, "reactivated", Parked)
	if err != nil {
		return err
	}
	ed.rule(r, Open, a.Stamp, "Open", ed.record("Reactivated", a.Stamp, "", ""))
	return ed.markThreads(r, "", false)
}

func (s Settle) apply(ed *editor) error {
	r, err := ed.rfcIn(s.Number, "settled in part", Open, Parked)
	if err != nil {
		return err
	}
	lead := "Settled (" + joinSome(", ", ed.name(s.Stamp), ed.day(s.Stamp.At)) + ")"
	body := enclose(" Chose ", ed.chosen(r, s.Options), ".") + runOn(ed.markdown("notes", s.Notes, inSection))
	if body == "" {
		return errors.New("nothing was settled; choose an option or write what was agreed")
	}
	e, at := r.entry, len(r.Text)
	if resolution, ok := e.layout().find(0, roleResolution); ok {
		at = len(markdown.TrimBlankEnd(e.text[:resolution.start]))
	}
	ed.rewrite(e, e.paragraphAt(at, "**"+lead+".**"+body))
	ed.expectRFC(s.Number, func(got RFC) bool {
		return got.State == r.State && got.Resolution() == r.Resolution() && got.Wording() == r.Wording() && len(got.Sections()) == len(r.Sections())+1
	})
	return nil
}

func (h Hold) apply(ed *editor) error {
	r, err := ed.rfcIn(h.Number, "held", Open)
	if err != nil {
		return err
	}
	by := " " + cmp.Or(ed.name(h.Stamp), "an approver") + " on "
	day, held := ed.day(h.Stamp.At)+".", " Promotion is held"+cmp.Or(enclose(": ", withoutTags(ed.line("reason", h.Reason)), ""), ".")
	// The holds share one paragraph, which is what a digest leaves out.
	holds := splitHolds(r.Hold())
	i := slices.IndexFunc(holds, func(hold string) bool {
		return strings.HasPrefix(hold, "**"+holdOpening+by) || strings.HasPrefix(hold, laterHoldOpening+by)
	})
	if i < 0 {
		i, holds = len(holds), append(holds, "")
	}
	if holds[i] = laterHoldOpening + by + day + held; i == 0 {
		holds[i] = "**" + holdOpening + by + day + "**" + held
	}
	paragraph := strings.Join(holds, "\n")
	if e := r.entry; e.layout().hold != (span{}) {
		ed.rewrite(e, splice{e.layout().hold, paragraph})
	} else {
		ed.rewrite(e, e.belowHead(paragraph))
	}
	ed.expectRFC(h.Number, func(got RFC) bool {
		return got.State == r.State && got.Digest() == r.Digest() && got.Hold() == paragraph
	})
	return nil
}

// laterHoldOpening is not bold, since a bold lead would open another section.
const laterHoldOpening = "Also reviewed and approved by"

// splitHolds returns each approver's part of a hold paragraph.
func splitHolds(paragraph string) []string {
	if paragraph == "" {
		return nil
	}
	holds := strings.Split(paragraph, "\n"+laterHoldOpening)
	for i := 1; i < len(holds); i++ {
		holds[i] = laterHoldOpening + holds[i]
	}
	return holds
}

var isHeld = pattern.Lazy(`(?i)\b(is)\s+(?:held|on\s+hold)\b`)

// holdEnded puts the hold paragraph in the past tense. It stays, as the record
// of who approved and what they waited for.
func (e *entry) holdEnded() []splice {
	var splices []splice
	at := e.layout().hold.start
	for _, hold := range splitHolds(e.layout().hold.of(e.text)) {
		if m := isHeld().FindStringSubmatchIndex(hold); m != nil {
			splices = append(splices, splice{span{m[2], m[3]}.shift(at), "was"})
		}
		at += len(hold) + len("\n")
	}
	return splices
}

func (a Amend) apply(ed *editor) error {
	r, err := ed.rfcIn(a.Number, "amended", Promoted)
	if err != nil {
		return err
	}
	if strings.TrimSpace(a.Note) == "" {
		return errors.New("an amendment needs a note; say what changed")
	}
	record := ed.record("Amended", a.Stamp, "", ed.markdown("note", a.Note, inProposal))
	ed.rewrite(r.entry, r.entry.resolved(record))
	ed.expectRFC(a.Number, func(got RFC) bool { return got.State == Promoted && got.Digest() == r.Digest() })
	var adrs []ADR
	for _, id := range r.namedADRs {
		adrs = append(adrs, ed.FindADR(id)...)
	}
	for _, n := range r.ADRs {
		adr, ok, err := ed.adrNumbered(n)
		if err != nil {
			return err
		}
		if ok {
			adrs = append(adrs, adr)
		}
	}
	for _, adr := range adrs {
		ed.rewrite(adr.entry, insertAt(len(adr.Text), "\n\n"+record))
		ed.expectADR(adr, func(got ADR) bool { return got.Status == adr.Status })
	}
	return nil
}
