package register

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// ErrNoStatus is wrapped in the refusal to withdraw or park a proposal in a folder
// whose files have no status: merged, the file would read as accepted.
var ErrNoStatus = errors.New("the files of this folder have no status, so whatever is merged there counts as accepted")

func (a At) apply(ed *editor) error {
	if a.Edit == nil {
		return errors.New("no edit was given")
	}
	ed.subject = a.Path
	return a.Edit.apply(ed)
}

// inFolder starts a proposal's file from the folder's template. The text goes in the
// first section; the other sections that the folder requires are left to fill in.
func (r Raise) inFolder(ed *editor) error {
	s, number := ed.proposals.style(true), int(r.Number)
	if s.dated {
		number = 0
	}
	if number != 0 {
		if err := ed.checkFreeRFC(r.Number); err != nil {
			return err
		}
	}
	title, thread, serves := ed.title(r.Wording.Title), ed.id("thread", r.Thread), ed.fieldValue("Serves field", r.Serves)
	ed.day(r.At)
	date := namedValue{"Date", r.At.Format(learnDateLayout(s.models))}
	if s.lead != nil && s.modelWith("raised") == s.lead {
		date.name = "Raised"
	}
	fields := []namedValue{date, {"Serves", serves}, {"Thread", thread}, {"Source", ed.url(r.Source)}}
	if s.keepsStatus() {
		fields = slices.Insert(fields, 0, namedValue{"Status", s.statusWord(statusProposed, nil, ed.files.Statuses)})
	}
	words := cmp.Or(slug(title, 80), "proposal")
	name := s.nameFor(number, r.At, words)
	for n := 2; ed.files.Content[name] != nil || readFileName(path.Base(name)).role == fileTemplate; n++ {
		name = s.nameFor(number, r.At, words+"-"+strconv.Itoa(n))
	}
	proposal, options := ed.proposal(r.Wording.Proposal), ed.markdown("options", r.Wording.Options, inSection)
	ed.create(s, name, s.top(name, number, title, fields)+"\n\n"+s.proposalBody(proposal, options))
	ed.subject, ed.out.Unmerged = name, append(slices.Clip(ed.out.Unmerged), name)
	ed.expectRFC(r.Number, func(got RFC) bool {
		return got.State == Open && got.Hold()+got.Resolution() == "" && sameWording(got.writtenWording(), Wording{Title: title, Proposal: proposal, Options: options})
	})
	ed.applyTo(r.Wording.AppliesTo, RFC{})
	if number == 0 || s.kind != kindRFC {
		return nil
	}
	return ed.openThread(thread, r.Number, title, serves, ed.day(r.At))
}

func (s fileStyle) proposalBody(proposal, options string) string {
	sections := s.sections()
	if len(sections) == 0 && s.kind == kindADR {
		sections = slices.DeleteFunc([]string{s.parts[partContext], s.parts[partDecision]}, func(lead string) bool { return !strings.HasPrefix(lead, "#") })
	}
	offersOptions := func(heading string) bool {
		return partNamed(plainLabel(heading)) == partAlternatives || roleOf(plainLabel(heading)) == roleOptions
	}
	first := slices.IndexFunc(sections, func(heading string) bool { return roleOf(plainLabel(heading)) == roleProposal })
	if first < 0 {
		first = slices.IndexFunc(sections, func(heading string) bool { return !offersOptions(heading) && !isAppliesLabel(heading) })
	}
	if first < 0 {
		sections, first = append([]string{"## Proposal"}, sections...), 0
	}
	choices := slices.IndexFunc(sections, offersOptions)
	if choices < 0 && options != "" {
		choices = first + 1
		sections = slices.Insert(sections, choices, sections[first][:skipRunes(sections[first], 0, "#")]+" Options")
	}
	if sections[first] += "\n\n" + proposal; options != "" {
		sections[choices] += "\n\n" + options
	}
	return strings.Join(sections, "\n\n")
}

// fileRetitled changes a title wherever the file has it. One that only its name gave gets a heading.
func (e *entry) fileRetitled(title string) (splices []splice) {
	f, inField := e.field("title")
	switch {
	case inField && f.form == inMatter:
		splices = append(splices, f.replaced(strconv.Quote(title)))
	case inField:
		splices = append(splices, f.filled(withoutTags(title)))
	}
	switch matter := frontMatter(e.text); {
	case e.level > 0:
		return append(splices, splice{e.titleAt, escapeTitle(title)})
	case inField:
		return splices
	case matter.end > 0:
		return []splice{insertAt(markdown.LineEnd(e.text, matter.end-1), "\n# "+escapeTitle(title)+"\n")}
	}
	return []splice{insertAt(0, "# "+escapeTitle(title)+"\n\n")}
}

// ruledFields writes a ruling's status, date and name in the fields that the file or
// the template has for them. more are the edit's other splices.
func (ed *editor) ruledFields(r RFC, state State, stamp Stamp, more ...splice) []splice {
	e, s := r.entry, ed.proposals.style(true)
	column := map[State]int{Open: statusProposed, Promoted: statusAccepted, Withdrawn: statusRejected, Parked: statusDeferred}[state]
	word, date, by := s.statusWord(column, e, ed.files.Statuses), stamp.At.Format(learnDateLayout([]*entry{e})), ed.fieldValue("name", stamp.By)
	var splices []splice
	var missing []namedValue
	switch _, stated := e.field("status"); {
	case stated:
		splices = e.withStatus(word, "", "")
	case s.templateHas("status"), state != Promoted && s.keepsStatus():
		missing = append(missing, namedValue{"Status", word})
	case state != Promoted:
		ed.refuse(fmt.Errorf("%s cannot be marked as %s: %w; close its pull request or delete the file, or give it a status", r.ID(), state, ErrNoStatus))
	}
	if f, ok := e.field("date"); ok {
		splices = append(splices, e.withDate(f, date))
	} else if s.templateHas("date") {
		missing = append(missing, namedValue{"Date", date})
	}
	switch f, ok := e.field("deciders"); {
	case state == Open, state == Parked, by == "":
	case ok:
		splices = append(splices, e.withDecider(f, by)...)
	case s.templateHas("deciders"):
		missing = append(missing, namedValue{"Deciders", by})
	}
	return inOneMatter(slices.Concat(splices, e.withNewFields(&s, missing...), more))
}

// numbered renames a proposal's file for its promotion, and returns it as it will be.
// It keeps a number that it has, unless it is given another or came second to it.
func (ed *editor) numbered(r RFC, to RFCNumber, at time.Time) (RFC, []splice, error) {
	e, s := r.entry, ed.proposals.style(true)
	if s.dated {
		if e.file.name.date == "" {
			r = ed.renamed(r, 0, s.nameFor(0, at, "x"))
		}
		return r, nil, nil
	}
	clashes := e.file.unmerged && slices.ContainsFunc(ed.RFCs, func(other RFC) bool { return other.Number == r.Number && other.Path != r.Path })
	if to == 0 && (r.Number == 0 || clashes) {
		to = ed.NextRFC()
	}
	if to == 0 || to == r.Number {
		return r, e.withNumber(s, e.number), nil
	}
	return ed.renamed(r, to, s.nameFor(int(to), at, "x")), e.withNumber(s, int(to)), ed.checkFreeRFC(to)
}

// renamed gives a file the prefix and the number or date of another name, and keeps its own words.
func (ed *editor) renamed(r RFC, to RFCNumber, like string) RFC {
	old, model := r.entry.file.name, readFileName(path.Base(like))
	if old.number > 0 && to > 0 {
		model.prefix, model.slot = old.prefix, digitsLike(old.slot, int(to))
	}
	if old.slot == "" {
		old.rest = model.dash() + old.rest
	}
	stem := model.prefix + model.slot + old.rest
	name := path.Join(path.Dir(r.Path), stem+old.ext)
	if _, taken := ed.files.Content[name]; taken {
		ed.refuse(fmt.Errorf("%s cannot become %s, which is there already; rename one of them", r.Path, name))
	}
	if ed.changeOf(r.entry.doc).path, ed.subject = name, name; r.entry.file.unmerged {
		ed.out.Unmerged = append(slices.DeleteFunc(slices.Clone(ed.out.Unmerged), func(other string) bool { return other == r.Path }), name)
	}
	if r.Number, r.Path, r.id = to, name, stem; to > 0 {
		r.id = r.entry.kind.id(int(to))
	}
	return r
}

// withNumber writes a number in a file's title and front matter, where it or its neighbours have one.
func (e *entry) withNumber(s fileStyle, number int) (splices []splice) {
	if e.digits != (span{}) {
		digits := e.digits.of(e.text)
		if digits == "0" || asDigits(digits) != digits {
			digits = learn(s.neighbours, asDigits(digits), func(other *entry) (string, bool) {
				return other.digits.of(other.text), other.number > 0 && other.digits != span{}
			})
		}
		splices = append(splices, splice{e.digits, digitsLike(asDigits(digits), number)})
	} else if e.level > 0 && e.number == 0 && skipRunes(e.text, e.file.titleLine.start, "#"+headSpaces) == e.titleAt.start {
		splices = append(splices, insertAt(e.titleAt.start, s.titleOpening(number)))
	}
	if id, ok := e.pair("id"); ok {
		splices = append(splices, renumbering{e.kind, e.number, number}.in(e.text, id.valueAt)...)
	}
	for _, key := range orderKeys {
		own, has := e.field(key)
		n, _, _ := leadingNumber(own.value)
		usual := frontMatter(e.text).end > 0 && slices.ContainsFunc(s.siteKeys(number, ""), func(line string) bool { return strings.HasPrefix(line, key+":") })
		if has && own.form == inMatter && (e.number == 0 || n == e.number) || !has && usual && e.number == 0 {
			splices = append(splices, e.withMatter(key, strconv.Itoa(number)))
		}
	}
	return splices
}

// asRecord promotes a proposal whose file is the record of the decision. Its text
// stays as it was approved; what the approver adds goes in the Resolution.
func (p Promote) asRecord(ed *editor, r, numbered RFC, more []splice) error {
	if p.Draft.Supplied != "" {
		return fmt.Errorf("%s is its own record, so no ADR is written for it; put that text in the file, and approve it then", r.ID())
	}
	d := decision{number: ADRNumber(numbered.Number), id: numbered.ID(), path: numbered.Path, title: r.Title}
	if err := ed.findTargets(&d, p); err != nil {
		return err
	}
	var title, wording string
	if p.Draft.Title != "" && p.Draft.Title != r.Title {
		title = "decided as “" + p.Draft.Title + "”"
	}
	if p.Draft.Abstract != p.Draft.Title && strings.HasPrefix(p.Draft.Decision, p.Draft.Abstract) {
		wording = p.Draft.Abstract
	}
	detail := joinSome(", ", ed.chosen(r, p.Options), withoutTags(ed.line("title", title)), enclose("[discussion](", ed.url(p.Link), ")"))
	record := joinSome("\n\n",
		ed.record(approvedWord, p.Stamp, detail, ed.markdown("notes", joinSome("\n\n", wording, p.Draft.Notes), inProposal)),
		enclose("Supersedes ", fileLinks(d.path, inLine, d.supersedes...), ""), enclose("Amends ", fileLinks(d.path, inLine, d.amends...), ""))
	if slices.ContainsFunc(slices.Concat(d.supersedes, d.amends), func(a ADR) bool { return a.Path == r.Path }) {
		return fmt.Errorf("%s cannot supersede or amend itself; name another", r.ID())
	}
	ed.rule(r, Promoted, p.Stamp, "", record, more...)
	ed.addDeclaredTargets(&d, r)
	ed.linkBack(d)
	if numbered.entry.kind == kindADR && d.number > 0 {
		return ed.tagFact(ed.id("fact", p.Formalizes), d.number)
	}
	return ed.markThreads(numbered, "", p.CloseThread)
}

// addDeclaredTargets adds the decisions that a proposal's own fields say it supersedes
// or amends, and that do not say so yet.
func (ed *editor) addDeclaredTargets(d *decision, r RFC) {
	declared := newADR(r.entry).Links()
	add := func(to *[]ADR, ids []string) {
		for _, id := range ids {
			found := ed.FindADR(id)
			if len(found) != 1 {
				continue
			}
			a := found[0]
			named := slices.ContainsFunc(slices.Concat(d.supersedes, d.amends), func(other ADR) bool { return other.Path == a.Path })
			if !named && a.Path != r.Path && a.Status != "superseded" && a.entry.defect == nil && !slices.Contains(a.Links().AmendedBy, d.id) {
				*to = append(*to, a)
			}
		}
	}
	add(&d.supersedes, declared.Supersedes)
	add(&d.amends, declared.Amends)
}

// inFolder renames a proposal's file, and updates the links that rulings wrote to it.
func (r Renumber) inFolder(ed *editor) error {
	if ed.proposals.dated {
		return fmt.Errorf("the files of %s are named by date, so none has a number; rename the file by hand", ed.files.Register)
	}
	i := slices.IndexFunc(ed.RFCs, func(rfc RFC) bool {
		return rfc.Path == ed.subject || ed.subject == "" && rfc.Number == r.From && r.From != 0
	})
	if i < 0 {
		return fmt.Errorf("there is no %s to renumber; check the number", cmp.Or(ed.subject, ed.proposals.kind.id(int(r.From))))
	}
	rfc, s := ed.RFCs[i], ed.proposals.style(true)
	if err := cmp.Or(rfc.entry.checkEditable(), ed.checkFreeRFC(r.To)); err != nil {
		return err
	}
	moved := ed.renamed(rfc, r.To, s.nameFor(int(r.To), time.Time{}, "x"))
	ed.rewrite(rfc.entry, rfc.entry.withNumber(s, int(r.To))...)
	ed.expectRFC(r.To, func(got RFC) bool { return got.Number == r.To && got.Digest() == rfc.Digest() })
	if rfc.Number == 0 {
		return nil
	}
	n := renumbering{rfc.entry.kind, int(rfc.Number), int(r.To)}
	alone := !slices.ContainsFunc(ed.RFCs, func(other RFC) bool { return other.Number == rfc.Number && other.Path != rfc.Path })
	own := newADR(rfc.entry).Links()
	linked := slices.Concat(own.Supersedes, own.SupersededBy, own.Amends, own.AmendedBy)
	for _, other := range ed.RFCs {
		if e := other.entry; other.Path != rfc.Path && (alone || slices.Contains(linked, other.ID())) {
			places := []span{e.resolutionAt()}
			for _, f := range e.fields {
				if f.name == "status" || strings.HasSuffix(f.name, " by") {
					places = append(places, e.writtenByRulings(f)...)
				}
			}
			ed.rewrite(e, n.inPlaces(e, places, path.Base(rfc.Path), path.Base(moved.Path))...)
		}
	}
	for _, a := range ed.ADRs {
		if slices.Contains(rfc.ADRs, a.Number) {
			ed.rewrite(a.entry, n.in(a.Text, span{a.entry.titleAt.end, len(a.Text)})...)
		}
	}
	return nil
}
