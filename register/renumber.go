package register

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// renumbering is a change of one id.
type renumbering struct {
	kind     entryKind
	from, to int
}

// in returns the splices that change the id's mentions within a span.
func (n renumbering) in(text string, within span) []splice {
	var splices []splice
	for _, m := range n.kind.mentions(within.of(text)) {
		if at := m.digits.shift(within.start); m.number == n.from && !mayNameStandard(text, at) {
			splices = append(splices, n.digits(text, at))
		}
	}
	return splices
}

func (n renumbering) digits(text string, at span) splice {
	return splice{at, digitsLike(at.of(text), n.to)}
}

// own returns the splices that change the number in an entry's heading, anchor and comment.
func (n renumbering) own(e *entry) []splice {
	id, _ := e.pair("id")
	splices := append(n.in(e.text, e.anchorAt), n.in(e.text, id.valueAt)...)
	if e.digits != (span{}) {
		splices = append(splices, n.digits(e.text, e.digits))
	}
	return splices
}

// everywhere changes the mentions in a file that has no entries.
func (n renumbering) everywhere(ed *editor, name string) {
	if d, err := newDocument(name, ed.files.Content[name]); err == nil {
		if splices := n.in(d.text, span{0, len(d.text)}); len(splices) > 0 {
			ed.splice(d, splices...)
		}
	}
}

// pick returns the entry that a renumbering names, and others with its number.
func (ed *editor) pick(n renumbering, file string, line int) (picked *entry, duplicates []*entry, err error) {
	ed.eachEntry(func(e *entry) {
		switch {
		case e.kind != n.kind || e.number != n.from || e.isProposalFile() || !e.hasNumber():
		case picked == nil && (line == 0 || line == e.line) && (file == "" || file == e.doc.path):
			picked = e
		default:
			duplicates = append(duplicates, e)
		}
	})
	switch {
	case picked != nil:
		return picked, duplicates, picked.checkEditable()
	case len(duplicates) > 0:
		return nil, nil, fmt.Errorf("%s does not begin there; one begins at %s:%d", n.kind.id(n.from), duplicates[0].doc.path, duplicates[0].line)
	}
	return nil, nil, fmt.Errorf("there is no %s to renumber; check the number", n.kind.id(n.from))
}

// resolutionAt returns the Resolution, which no digest covers.
func (e *entry) resolutionAt() span {
	s, _ := e.layout().find(0, roleResolution)
	return s.span
}

// Mentions in the text of other proposals are left alone: changing them would
// change digests, and so undo rulings. When two entries share the number, only
// what clearly belongs to the one that moves is changed.
func (r Renumber) apply(ed *editor) error {
	if ed.files.Folder {
		return r.inFolder(ed)
	}
	n := renumbering{kindRFC, int(r.From), int(r.To)}
	e, duplicates, err := ed.pick(n, "", r.Line)
	if err != nil {
		return err
	}
	if err := ed.checkFreeRFC(r.To); err != nil {
		return err
	}
	rfcOf := func(e *entry) RFC { return ed.RFCs[slices.Index(ed.rfcDoc.entries, e)] }
	rfc, alone := rfcOf(e), len(duplicates) == 0
	ed.move(e, n.to, append(n.own(e), n.in(e.text, e.resolutionAt())...)...)
	ed.expectRFC(r.To, func(got RFC) bool { return got.Digest() == rfc.Digest() })
	for _, other := range ed.rfcDoc.entries {
		if alone && other != e && other.defect == nil && len(n.in(other.text, span{0, len(other.text)})) > 0 {
			ed.rewrite(other, n.in(other.text, other.resolutionAt())...)
		}
	}
	for _, a := range ed.ADRs {
		shared := slices.ContainsFunc(duplicates, func(dup *entry) bool { return slices.Contains(rfcOf(dup).ADRs, a.Number) })
		if slices.Contains(rfc.ADRs, a.Number) && (!shared || a.Title == rfc.Title) || alone && a.entry.origin() == n.from {
			ed.rewrite(a.entry, n.in(a.Text, span{a.entry.titleAt.end, len(a.Text)})...)
		}
	}
	own := ed.threadFile(rfc.Thread)
	for _, name := range ed.threadFiles() {
		if alone || name == own && !slices.ContainsFunc(duplicates, func(dup *entry) bool { return rfcOf(dup).Thread == rfc.Thread }) {
			n.everywhere(ed, name)
		}
	}
	return nil
}

// origin returns the number of the RFC that an ADR says it came from, or 0.
func (e *entry) origin() int {
	f, found := e.pair("proposed as")
	if !found {
		f, found = e.field("proposed as")
	}
	if i := strings.LastIndex(e.text, originOpening+string(kindRFC)); !found && i >= 0 {
		f.value = e.text[i+len(originOpening):]
	}
	n, _, _ := kindRFC.idAt(f.value)
	return n
}

func (r RenumberADR) apply(ed *editor) error {
	if ed.ledger != nil && ed.ledger == ed.proposals {
		return At{r.Path, Renumber{From: RFCNumber(r.From), To: RFCNumber(r.To)}}.apply(ed)
	}
	n := renumbering{kindADR, int(r.From), int(r.To)}
	e, duplicates, err := ed.pick(n, r.Path, r.Line)
	if err != nil {
		return err
	}
	if err := ed.checkFreeADR(r.To); err != nil {
		return err
	}
	sources, err := ed.promotedTo(e, duplicates)
	if err != nil {
		return err
	}
	adr := ed.ADRs[slices.IndexFunc(ed.ADRs, func(a ADR) bool { return a.entry == e })]
	if e.file != nil {
		ed.rewrite(e, append(n.own(e), n.inOrderKey(e)...)...)
		ed.changeOf(e.doc).path = path.Join(path.Dir(adr.Path), n.fileName(path.Base(adr.Path)))
	} else {
		ed.move(e, n.to, n.own(e)...)
	}
	ed.expectADR(ADR{Number: r.To}, func(got ADR) bool { return got.Digest() == adr.Digest() })
	threads := ed.threadFiles()
	if len(duplicates) > 0 {
		threads = nil
	}
	for _, rfc := range sources {
		head := span{rfc.entry.titleAt.end, rfc.entry.headEnd}
		ed.rewrite(rfc.entry, append(n.in(rfc.Text, head), n.in(rfc.Text, rfc.entry.resolutionAt())...)...)
		if name := ed.threadFile(rfc.Thread); name != "" && !slices.Contains(threads, name) {
			threads = append(threads, name)
		}
	}
	for _, name := range threads {
		n.everywhere(ed, name)
	}
	linked := slices.Concat(adr.Supersedes, adr.SupersededBy, adr.Amends, adr.AmendedBy)
	for _, other := range ed.ADRs {
		if other.Number != r.From && (len(duplicates) == 0 || slices.Contains(linked, other.Number)) {
			ed.rewrite(other.entry, n.inLinks(other.entry, path.Base(adr.Path))...)
		}
	}
	n.inFacts(ed, e, len(duplicates) == 0)
	return nil
}

// promotedTo returns the RFCs that point at an ADR and not at others with its number.
func (ed *editor) promotedTo(e *entry, duplicates []*entry) ([]RFC, error) {
	var sources []RFC
	for _, r := range ed.RFCs {
		if !slices.Contains(r.ADRs, ADRNumber(e.number)) {
			continue
		}
		byOrigin := func(a *entry) bool { return a.origin() == int(r.Number) }
		byTitle := func(a *entry) bool { return a.title == r.Title }
		mine, theirs := byOrigin(e), slices.ContainsFunc(duplicates, byOrigin)
		if mine == theirs {
			mine, theirs = byTitle(e), slices.ContainsFunc(duplicates, byTitle)
		}
		if mine == theirs { // one that names another RFC is ruled out
			mine, theirs = e.origin() == 0, slices.ContainsFunc(duplicates, func(a *entry) bool { return a.origin() == 0 })
		}
		if len(duplicates) > 0 && mine == theirs {
			return nil, &FileError{ed.files.Register, r.Line, fmt.Sprintf("%s could point at either %s; write \"%s%[1]s\" in the one that it became", r.Number, e.id(), originOpening)}
		}
		if mine || len(duplicates) == 0 {
			sources = append(sources, r)
		}
	}
	return sources, nil
}

func (n renumbering) fileName(name string) string {
	f := readFileName(name)
	return f.prefix + digitsLike(f.slot, n.to) + f.rest + f.ext
}

// inOrderKey changes the number that orders a file in a documentation site.
func (n renumbering) inOrderKey(e *entry) []splice {
	f, _ := e.field(orderKeys...)
	if number, length, ok := leadingNumber(f.value); ok && number == n.from && length == len(f.value) {
		return []splice{n.digits(e.text, f.valueAt)}
	}
	return nil
}

var linkToFile = pattern.Lazy(`\[(?:(\d+)\. )?[^\]]*\]\((?:\./)?([^()\s]+)\)`)

// inLinks changes what another ADR's status and fields say of the one in a file.
func (n renumbering) inLinks(e *entry, file string) []splice {
	var places []span
	for _, f := range slices.Concat(e.fields, e.pairs) {
		if f.name != "id" && f.name != "title" {
			places = append(places, f.valueAt)
		}
	}
	return n.inPlaces(e, places, file, n.fileName(file))
}

// inPlaces changes the id, and the links to a file that is renamed, in parts of an entry.
func (n renumbering) inPlaces(e *entry, places []span, file, renamed string) []splice {
	var splices []splice
	for _, place := range places {
		mentions := n.in(e.text, place)
		for _, m := range linkToFile().FindAllStringSubmatchIndex(place.of(e.text), -1) {
			target := span{m[4], m[5]}.shift(place.start)
			if e.file == nil || path.Base(target.of(e.text)) != file {
				continue
			}
			mentions = slices.DeleteFunc(mentions, func(s splice) bool { return target.start <= s.start && s.start < target.end })
			if splices = append(splices, splice{span{target.end - len(file), target.end}, renamed}); m[2] >= 0 {
				splices = append(splices, n.digits(e.text, span{m[2], m[3]}.shift(place.start)))
			}
		}
		splices = append(splices, mentions...)
	}
	return slices.Compact(sortedSplices(splices)) // places may overlap
}

// inFacts changes the tags in memory/continuity.md: all of them, or only that
// of the fact which the ADR formalizes.
func (n renumbering) inFacts(ed *editor, e *entry, all bool) {
	if all {
		n.everywhere(ed, continuityPath)
		return
	}
	id, _ := findField(slices.Concat(e.fields, e.pairs), "formalizes")
	if d, err := newDocument(continuityPath, ed.files.Content[continuityPath]); err == nil {
		if fact, ok := findFact(d.text, strings.Trim(id.value, "`")); ok {
			ed.splice(d, n.in(d.text, fact)...)
		}
	}
}
