package register

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Apply returns the files with one edit made, and never changes its argument.
// It reads the result again, and refuses it unless exactly the intended
// entries changed. Its errors are written for the person who asked.
func Apply(files Files, edit Edit) (Files, error) {
	r, err := Parse(files)
	if err != nil {
		return Files{}, err
	}
	return r.Apply(edit)
}

// Apply is [Apply] for files that are parsed already. It leaves r as it was.
func (r *Register) Apply(edit Edit) (Files, error) {
	if edit == nil {
		return Files{}, errors.New("no edit was given")
	}
	ed := &editor{Register: r, out: r.files.clone(), changes: map[*document]*change{}}
	if err := edit.apply(ed); ed.refusal != nil {
		return Files{}, ed.refusal
	} else if err != nil {
		return Files{}, err
	}
	return ed.finish()
}

// editor gathers the splices of one edit against the files as they were.
type editor struct {
	*Register
	out     Files
	changes map[*document]*change
	checks  []func(after *Register) bool
	refusal error  // the first fault in the edit's own text
	subject string // the path of the proposal's file that is edited, once that is known
	// firstFormat is set for a draft that the first release stored, which is written as it was then.
	firstFormat bool
	// next may return a further edit, to be made on the result of this one.
	next func(after *Register) Edit
}

// change is what an edit does to one file.
type change struct {
	splices []splice
	want    map[*entry]string // the entries that change, and their new text
	added   []string
	path    string // if the file is renamed
}

func (ed *editor) changeOf(d *document) *change {
	if ed.changes[d] == nil {
		ed.changes[d] = &change{want: map[*entry]string{}, path: d.path}
	}
	return ed.changes[d]
}

// rewrite makes splices in an entry's text. An edit rewrites an entry once.
func (ed *editor) rewrite(e *entry, splices ...splice) {
	if len(splices) == 0 {
		return
	}
	end := 0
	for _, s := range sortedSplices(splices) {
		if s.start < end || s.end < s.start || s.end > len(e.text) { // two parts of an odd entry overlap
			ed.refuse(errSideEffect)
			return
		}
		end = s.end
	}
	c := ed.changeOf(e.doc)
	c.splices, c.want[e] = append(c.splices, e.inFile(splices...)...), spliceText(e.text, splices...)
}

// splice makes splices in a file that has no entries.
func (ed *editor) splice(d *document, splices ...splice) {
	c := ed.changeOf(d)
	c.splices = append(c.splices, splices...)
}

// expect adds something that must be true of the result.
func (ed *editor) expect(check func(after *Register) bool) { ed.checks = append(ed.checks, check) }

func (ed *editor) expectRFC(n RFCNumber, check func(RFC) bool) {
	ed.expect(func(after *Register) bool {
		r, ok := after.RFC(n)
		if ed.files.Folder {
			r, ok = after.proposalAt(ed.subject)
		}
		return ok && r.entry.defect == nil && check(r)
	})
}

func (r *Register) proposalAt(name string) (RFC, bool) {
	if i := slices.IndexFunc(r.RFCs, func(rfc RFC) bool { return rfc.Path == name }); i >= 0 {
		return r.RFCs[i], true
	}
	return RFC{}, false
}

// expectADR finds the ADR by its path in a folder, and else by its number.
func (ed *editor) expectADR(want ADR, check func(ADR) bool) {
	ed.expect(func(after *Register) bool {
		i := slices.IndexFunc(after.ADRs, func(a ADR) bool {
			return a.Number == want.Number && (after.ledger == nil || want.Path == "" || a.Path == want.Path)
		})
		return i >= 0 && after.ADRs[i].entry.defect == nil && check(after.ADRs[i])
	})
}

var errSideEffect = errors.New("the result would not read back as intended, so nothing was changed; simplify the Markdown of the text or of the entry, or make the edit by hand")

func (ed *editor) finish() (Files, error) {
	for d, c := range ed.changes {
		delete(ed.out.Content, d.path)
		ed.out.Content[c.path] = d.spliced(c.splices...)
	}
	after, err := reparse(ed.out, ed.Register)
	if err != nil {
		return Files{}, fmt.Errorf("nothing was changed, since the result could not be read: %w", err)
	}
	ok := len(after.findings) <= len(ed.findings) && maps.Equal(ed.intended(), after.entryTexts())
	if !ok || slices.ContainsFunc(ed.checks, func(check func(*Register) bool) bool { return !check(after) }) {
		return Files{}, errSideEffect
	}
	if ed.next != nil {
		if edit := ed.next(after); edit != nil {
			return after.Apply(edit)
		}
	}
	return ed.out.clone(), nil
}

func (r *Register) eachEntry(visit func(*entry)) {
	for i := range r.RFCs {
		visit(r.RFCs[i].entry)
	}
	for i := range r.ADRs {
		if e := r.ADRs[i].entry; !e.isRecordFile() {
			visit(e)
		}
	}
}

// entryTexts counts the entries of each text.
func (r *Register) entryTexts() map[string]int {
	texts := make(map[string]int, len(r.RFCs)+len(r.ADRs))
	r.eachEntry(func(e *entry) { texts[e.text]++ })
	return texts
}

// intended returns the counts that entryTexts should give after the edit.
func (ed *editor) intended() map[string]int {
	texts := ed.entryTexts()
	for _, c := range ed.changes {
		for e, text := range c.want {
			texts[e.text]--
			texts[text]++
		}
		for _, text := range c.added {
			texts[text]++
		}
	}
	maps.DeleteFunc(texts, func(_ string, n int) bool { return n == 0 })
	return texts
}

// rfcIn returns the RFC that an edit names, if it has no defect and is in one
// of the states. done is the edit's past participle.
func (ed *editor) rfcIn(n RFCNumber, done string, states ...State) (RFC, error) {
	var found []RFC
	for _, r := range ed.RFCs {
		if ed.subject == "" && r.Number == n && r.entry.hasNumber() || ed.subject != "" && r.Path == ed.subject {
			found = append(found, r)
		}
	}
	switch {
	case len(found) == 0 && ed.subject != "":
		return RFC{}, fmt.Errorf("%s is no proposal of %s that can be read; check the path, or run rfcgate lint", ed.subject, ed.files.Register)
	case len(found) == 0:
		return RFC{}, cmp.Or(whyLost(ed.rfcDoc.lost, int(n)), fmt.Errorf("%s has no %s; check the number against its list", ed.files.Register, n))
	case len(found) > 1:
		return RFC{}, duplicate(found[0].entry, found[1].entry, int(ed.NextRFC())).refusal()
	}
	r := found[0]
	if err := r.entry.checkEditable(); err != nil {
		return RFC{}, err
	}
	ed.subject = r.Path
	if !slices.Contains(states, r.State) && (!slices.Contains(states, Open) || !r.entry.awaitsRuling()) {
		names := make([]string, len(states))
		for i, s := range states {
			names[i] = string(s)
		}
		return RFC{}, fmt.Errorf("%s is %s, and only an RFC that is %s can be %s", r.ID(), r.State, strings.Join(names, " or "), done)
	}
	return r, nil
}

// adrNumbered returns the ADR that an edit names, if it has no defect.
func (ed *editor) adrNumbered(n ADRNumber) (a ADR, ok bool, err error) {
	for _, other := range ed.ADRs {
		if other.Number != n || !other.entry.hasNumber() {
			continue
		}
		if ok {
			return ADR{}, false, duplicate(a.entry, other.entry, int(ed.NextADR())).refusal()
		}
		a, ok = other, true
	}
	if !ok {
		return ADR{}, false, whyLost(ed.lostADRs, int(n))
	}
	return a, true, a.entry.checkEditable()
}

// checkEditable refuses an entry that has a defect, since an edit could misread it.
func (e *entry) checkEditable() error {
	if f := e.defect; f != nil {
		return f.refusal()
	}
	return nil
}

func (r *Register) checkFreeRFC(n RFCNumber) error {
	_, taken := r.RFC(n)
	kind := kindRFC
	if r.proposals != nil {
		kind = r.proposals.kind
	}
	return checkFree(kind, int(n), taken || whyLost(r.rfcDoc.lost, int(n)) != nil, int(r.NextRFC()))
}

func (r *Register) checkFreeADR(n ADRNumber) error {
	_, taken := r.ADR(n)
	pointedAt := slices.ContainsFunc(r.RFCs, func(rfc RFC) bool { return slices.Contains(rfc.ADRs, n) })
	return checkFree(kindADR, int(n), taken || pointedAt || whyLost(r.lostADRs, int(n)) != nil, int(r.NextADR()))
}

func checkFree(kind entryKind, n int, taken bool, next int) error {
	switch {
	case n < 1 || n > maxNumber:
		return fmt.Errorf("%d cannot be an %s's number; use one from 1 to %d", n, kind, maxNumber)
	case taken:
		return fmt.Errorf("%s is taken; the next free number is %s", kind.id(n), kind.id(next))
	}
	return nil
}
