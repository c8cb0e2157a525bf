package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// Shown is all that a confirmation covers, for the person who gives it.
type Shown struct {
	// Quote is Markdown: each new ADR whole, with its Decision first.
	Quote string
	// Diff is what is reworded.
	Diff message.Diff
	// Facts and Warnings are plain text. Facts give each status and ruling as it
	// is written, and the title of each ADR that is pointed at.
	Facts, Warnings []string
	// Approvers are the names that the new rulings' lines give.
	Approvers []string
}

// Shown returns all that a confirmation of the group covers.
func (g Group) Shown() Shown {
	var s Shown
	for _, rfc := range g.RFCs {
		if rfc.NeedsRuling {
			s.addRFC(rfc)
		}
	}
	for _, adr := range g.ADRs {
		if adr.Before.Text != "" {
			s.addDiff(adr.Before.Text, adr.After.Text)
			continue
		}
		s.Quote = message.AddParagraph(s.Quote, adrQuote(adr.After))
		for _, comment := range unusualComments(adr.After) {
			s.Facts = append(s.Facts, adr.After.ID()+" has the comment: "+comment)
		}
	}
	for _, f := range g.Files {
		if strings.HasPrefix(cmp.Or(f.After, f.Before), notShown) {
			s.Facts = append(s.Facts, "It "+f.Verb+" "+f.Path+", which cannot be shown here: look at it on GitHub.")
			continue
		}
		s.Facts = append(s.Facts, "It "+f.Verb+" "+f.Path+", outside any entry.")
		s.addDiff(f.Path+"\n\n"+showable(f.Before), f.Path+"\n\n"+showable(f.After))
	}
	s.Facts, s.Warnings = append(s.Facts, g.pointers()...), g.warnings()
	return s
}

// showable returns a file's bytes as text that can be stored and posted.
func showable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

func (s *Shown) addDiff(before, after string) {
	if s.Diff != (message.Diff{}) {
		before, after = "\n\n"+before, "\n\n"+after
	}
	s.Diff.Before += before
	s.Diff.After += after
}

// addRFC shows a change of state by its status and its ruling, and any other
// change as a diff.
func (s *Shown) addRFC(rfc RFCChange) {
	was, is := rfc.Before, rfc.After
	if rfc.Base >= 0 && was.State == is.State {
		s.addDiff(was.Text, is.Text)
		return
	}
	if rfc.Base >= 0 && (rfc.reworded() || !strings.HasPrefix(message.Squeeze(is.Resolution()), message.Squeeze(was.Resolution()))) {
		s.addDiff(readable(was), readable(is))
	}
	id := is.ID()
	s.Facts = append(s.Facts, id+"'s status: "+strings.TrimPrefix(statusLine(is), "Status: "))
	added := strings.TrimSpace(strings.TrimPrefix(is.Resolution(), was.Resolution()))
	if added != "" {
		s.Facts = append(s.Facts, id+"'s ruling: "+added)
	}
	if hold := is.Hold(); hold != "" && message.Squeeze(hold) != message.Squeeze(was.Hold()) {
		s.Facts = append(s.Facts, id+"'s hold: "+hold)
	}
	if name := cmp.Or(approverIn(is.Ruling()), approverIn(added)); name != "" && !slices.Contains(s.Approvers, name) {
		s.Approvers = append(s.Approvers, name)
	}
}

// statusLine returns what stands between an RFC's heading and its body, without
// comments and without the stars of bold labels.
func statusLine(entry register.RFC) string {
	_, head, _ := strings.Cut(entry.Text, "\n")
	if end := strings.LastIndex(head, entry.Body()); end >= 0 {
		head = head[:end]
	}
	return strings.ReplaceAll(htmlComment().ReplaceAllString(message.Squeeze(head), ""), "**", "")
}

// namedApprover matches the name in "(2026-03-01, name)", "(name, 2026-03-01)" or
// "Accepted by name".
var namedApprover = pattern.Lazy(`\(\d{4}-\d\d-\d\d, ([^()]+)\)|\(([^()]+), \d{4}-\d\d-\d\d\)|` +
	`(?i:accepted|approved|promoted|withdrawn|rejected|parked)[*_]* by (.+?)(?: on | in |[,:;(]|\.(?: |$)|$)`)

func approverIn(ruling string) string {
	match := namedApprover().FindStringSubmatch(message.Squeeze(ruling))
	if match == nil {
		return ""
	}
	return strings.Trim(strings.ReplaceAll(cmp.Or(match[1:]...), `\`, ""), " *_@")
}

var (
	decisionLead = pattern.Lazy(`(?i)^(#+ +|\*\*|__)decision( outcome)?\s*([.:*_#]|$)`)
	fenceMarker  = pattern.Lazy("^ *(```+|~~~+)")
)

// adrQuote returns an ADR's title and fields, its text from the Decision on, and
// then what stands above the Decision.
func adrQuote(adr register.ADR) string {
	body := adr.Body()
	at := decisionStart(body)
	parts := slices.Concat([]string{"## " + adr.ID() + " — " + adr.Title}, headLines(adr), []string{body[at:], body[:at]})
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// decisionStart returns the offset of the Decision's label, or 0 if there is none.
func decisionStart(body string) int {
	at, openFence := 0, ""
	for line := range strings.Lines(body) {
		switch marker := strings.TrimSpace(fenceMarker().FindString(line)); {
		case openFence == "" && decisionLead().MatchString(line):
			return at
		case openFence == "":
			openFence = marker
		case strings.HasPrefix(marker, openFence):
			openFence = ""
		}
		at += len(line)
	}
	return 0
}

// usualComment matches an id comment that only repeats what a card shows anyway.
var usualComment = pattern.Lazy(`^<!--( *(id|status|proposed-as|supersedes|amends): [\w, -]+\|?)+-->$`)

// unusualComments returns the other comments above an ADR's body, which Markdown hides.
func unusualComments(adr register.ADR) []string {
	body := message.Squeeze(adr.Body())
	return slices.DeleteFunc(htmlComment().FindAllString(message.Squeeze(adr.Text), -1), func(comment string) bool {
		return usualComment().MatchString(comment) || strings.Contains(body, comment)
	})
}

// pointers gives the title of each ADR that the group's entries point at.
func (g Group) pointers() []string {
	var facts []string
	add := func(subject string, numbers []register.ADRNumber) {
		for _, number := range numbers {
			if adr, found := g.after.ADR(number); found {
				facts = append(facts, subject+" "+number.String()+": "+adr.Title)
			}
		}
	}
	for _, rfc := range g.RFCs {
		if rfc.NeedsRuling {
			add(rfc.After.ID()+" points at", rfc.After.ADRs)
		}
	}
	for _, adr := range g.ADRs {
		for i, verb := range []string{"supersedes", "is superseded by", "amends", "is amended by"} {
			add(adr.After.ID()+" "+verb, links(adr.After)[i])
		}
	}
	return facts
}

// warnings gives lint's warnings about the group's entries, and each new pointer
// at an ADR that records another RFC.
func (g Group) warnings() []string {
	var warnings, ids []string
	if slices.ContainsFunc(g.Files, func(f FileChange) bool { return f.Path == register.LayoutFile }) {
		warnings = append(warnings, "This can change which files are the record. Whatever a new place holds at the merge is taken as it stands: "+
			"its files are not compared with the old ones, so check what they say.")
	}
	for _, rfc := range g.RFCs {
		if !rfc.NeedsRuling {
			continue
		}
		ids = append(ids, rfc.After.ID())
		for _, number := range rfc.After.ADRs {
			if others := g.othersPromotedTo(number); len(others) > 0 && !slices.Contains(rfc.Before.ADRs, number) {
				warnings = append(warnings, rfc.After.ID()+" points at "+number.String()+", which records "+message.IDs(others)+".")
			}
		}
	}
	for _, adr := range g.ADRs {
		ids = append(ids, adr.After.ID())
	}
	for _, finding := range g.after.findings() {
		if finding.Severity == register.Warning && slices.Contains(ids, finding.Entry) {
			warnings = append(warnings, message.Sentence(message.Capital(finding.Message)))
		}
	}
	return warnings
}

// othersPromotedTo lists the RFCs that point at an ADR, apart from those that are ruled on here.
func (g Group) othersPromotedTo(adr register.ADRNumber) []register.RFCNumber {
	var others []register.RFCNumber
	for _, entry := range g.after.RFCs {
		ruledHere := func(rfc RFCChange) bool { return rfc.NeedsRuling && rfc.After.Number == entry.Number }
		if slices.Contains(entry.ADRs, adr) && !slices.ContainsFunc(g.RFCs, ruledHere) {
			others = append(others, entry.Number)
		}
	}
	return others
}
