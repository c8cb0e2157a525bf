package register

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

const (
	proposalLead   = "**Proposal.**"
	optionsLead    = "**Options.**"
	resolutionLead = "**Resolution.**"
)

func (r Raise) apply(ed *editor) error {
	ed.applyTo(r.Wording.AppliesTo, RFC{})
	if ed.files.Folder {
		return r.inFolder(ed)
	}
	if err := ed.checkFreeRFC(r.Number); err != nil {
		return err
	}
	title, day, thread := ed.title(r.Wording.Title), ed.day(r.At), ed.id("thread", r.Thread)
	serves := ed.fieldValue("Serves field", cmp.Or(strings.TrimSpace(r.Serves), ed.visionID()))
	head := learnHead(ed.rfcDoc.models(), false).write(r.Number.String(), title,
		[]namedValue{{"Status", "Open"}, {"Raised", day}, {"Serves", serves}, {"Thread", enclose("`", thread, "`")}, {"Source", enclose("<", ed.url(r.Source), ">")}},
		[]namedValue{{"status", string(Open)}, {"thread", thread}})
	proposal, options := ed.proposal(r.Wording.Proposal), ed.markdown("options", r.Wording.Options, inSection)
	ed.add(ed.rfcDoc, int(r.Number), joinSome("\n\n", head, proposalLead+runOn(proposal), enclose(optionsLead, runOn(options), ""), resolutionLead+" —"))
	ed.expectRFC(r.Number, func(got RFC) bool {
		return got.State == Open && got.Thread == thread && got.Hold()+got.Resolution() == "" && sameWording(got.writtenWording(), Wording{Title: title, Proposal: proposal, Options: options})
	})
	return ed.openThread(thread, r.Number, title, serves, day)
}

// enclose puts text between a prefix and a suffix, or returns "" if it is empty.
func enclose(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func (ed *editor) proposal(text string) string {
	if text = ed.markdown("proposal", text, inProposal); text == "" {
		return ed.refuse(errors.New("the proposal is empty; say what should change"))
	}
	return text
}

func sameWording(a, b Wording) bool {
	return a.Title == b.Title && strings.TrimSpace(a.Proposal) == strings.TrimSpace(b.Proposal) && strings.TrimSpace(a.Options) == strings.TrimSpace(b.Options)
}

func (r Revise) apply(ed *editor) error {
	rfc, err := ed.rfcIn(r.Number, "revised", Open, Parked)
	if err != nil {
		return err
	}
	e, old, typed := rfc.entry, rfc.writtenWording(), rfc.Wording()
	want := old
	differs := func(what, given string, same ...string) bool {
		return !slices.ContainsFunc(same, func(text string) bool { return ed.clean(what, text) == ed.clean(what, given) })
	}
	var splices []splice
	if plainSpaces(ed.line("title", r.Wording.Title)) != strings.TrimSpace(old.Title) {
		want.Title = ed.title(r.Wording.Title)
		splices = append(splices, e.retitled(want.Title)...)
	}
	if differs("proposal", r.Wording.Proposal, old.Proposal, typed.Proposal) {
		want.Proposal = ed.proposal(r.Wording.Proposal)
		splices = append(splices, e.reworded(e.proposal(), want.Proposal))
	}
	if differs("options", r.Wording.Options, old.Options, typed.Options) {
		want.Options = ed.markdown("options", r.Wording.Options, inSection)
		splices = append(splices, e.withOptions(want.Options))
	}
	ed.rewrite(e, splices...)
	ed.expectRFC(r.Number, func(got RFC) bool {
		return got.State == rfc.State && got.Hold() == rfc.Hold() && got.Resolution() == rfc.Resolution() && sameWording(got.writtenWording(), want)
	})
	ed.applyTo(r.Wording.AppliesTo, rfc)
	return nil
}

func (e *entry) retitled(title string) []splice {
	if e.file != nil {
		return e.fileRetitled(title)
	}
	if e.titleAt.start == e.titleAt.end {
		end := cmp.Or(e.anchorAt.start, markdown.LineEnd(e.text, 0))
		return []splice{{span{e.digits.end, end}, " — " + escapeTitle(title) + strings.Repeat(" ", min(e.anchorAt.start, 1))}}
	}
	return []splice{{e.titleAt, escapeTitle(title)}}
}

// afterLead returns inert Markdown with the gap that it needs after the
// section's lead-in, which may be a heading.
func (e *entry) afterLead(s sectionAt, text string) string {
	if strings.HasPrefix(strings.TrimLeft(s.of(e.text), " "), "#") {
		return "\n\n" + text
	}
	return runOn(text)
}

// reworded replaces a section's body. Lines at either end that stay the same
// keep their bytes.
func (e *entry) reworded(s sectionAt, text string) splice {
	at := span{s.leadEnd, s.end}
	if s.lead == "" && e.file != nil {
		return splice{at, strings.Repeat("\n\n", min(at.start, 1)) + text}
	} else if s.lead == "" {
		return splice{at, "\n\n" + proposalLead + runOn(text)}
	}
	old := at.of(e.text)
	if gap := old[:skipRunes(old, 0, markdown.Spaces+"\n")]; strings.Count(gap, "\n") > 1 {
		text = "\n\n" + text
	} else {
		text = e.afterLead(s, text)
	}
	for i := strings.IndexByte(old, '\n') + 1; i > 0 && strings.HasPrefix(text, old[:i]); i = strings.IndexByte(old, '\n') + 1 {
		at.start, old, text = at.start+i, old[i:], text[i:]
	}
	for i := strings.LastIndexByte(old, '\n'); i >= 0 && strings.HasSuffix(text, old[i:]); i = strings.LastIndexByte(old, '\n') {
		at.end, old, text = at.start+i, old[:i], strings.TrimSuffix(text, old[i:])
	}
	return splice{at, text}
}

func (e *entry) withOptions(text string) splice {
	s, found := e.layout().find(0, roleOptions)
	switch {
	case !found && e.file != nil:
		return e.paragraphAt(e.proposal().end, strings.Repeat("#", e.sectionLevel())+" Options\n\n"+text)
	case !found:
		return e.paragraphAt(e.proposal().end, optionsLead+runOn(text))
	case text == "":
		return splice{span{len(markdown.TrimBlankEnd(e.text[:s.start])), s.end}, ""}
	}
	return e.reworded(s, text)
}

// paragraphAt inserts text at the end of a line, with a blank line on each side.
func (e *entry) paragraphAt(at int, text string) splice {
	rest := e.text[at:]
	if gap := rest[:skipRunes(rest, 0, markdown.Spaces+"\n")]; rest != "" {
		text += strings.Repeat("\n", max(2-strings.Count(gap, "\n"), 0))
	}
	return insertAt(at, "\n\n"+text)
}
