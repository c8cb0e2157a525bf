package register

import (
	"github.com/rfcgate/rfcgate/register/internal/drafting"
)

// Option is one lettered option of an RFC.
type Option struct {
	Letter    string // in lower case
	Title     string // short, plain text
	Text      string // Markdown, without the letter or a preference
	Preferred bool   // labelled Recommended or proposed, and not rejected
	Rejected  bool
}

// Options returns the lettered options of the Options section, in order.
func (r RFC) Options() []Option {
	var all []Option
	for _, o := range r.draftSource().Options {
		all = append(all, Option(o))
	}
	return all
}

// OneClick reports whether the RFC may be promoted without asking the approver
// anything, and with which option: none when it has no Options text, else the
// only preferred one. A settled round, open questions, or any doubt about how
// the options read means asking.
// A proposal's own file is asked about only if it has lettered options: its template
// gives it headings for alternatives and questions, and its text states the choice.
func (r RFC) OneClick() (letter string, ok bool) {
	source := r.draftSource()
	if r.Path != "" && len(source.Options) == 0 {
		return "", true
	}
	return source.OneClick()
}

// OpenQuestions returns the Markdown of the passages on open questions, or "".
func (r RFC) OpenQuestions() string { return r.draftSource().OpenQuestions() }

// Passage is a run of the text that is ruled on: a section, or a piece of the
// Options section.
type Passage struct {
	Lead      string // the label of the section that it opens, or ""
	Text      string // Markdown, as in the file
	InOptions bool   // it is an option, or the text before, between or after them
	Option    Option // set if it is a lettered option, whose Text it then has
}

// StatesDecision reports whether the passage opens a section such as Decision Outcome.
func (p Passage) StatesDecision() bool { return partNamed(plainLabel(p.Lead)) == partDecision }

// Passages returns everything above the Resolution but the hold paragraph, in order.
func (r RFC) Passages() []Passage {
	return mapSlice(r.draftSource().Passages(), func(p drafting.Passage) Passage {
		return Passage{p.Lead, p.Text, p.InOptions, Option(p.Option)}
	})
}

// draftSource reads what a ruling covers: all but the hold and the Resolution.
func (r RFC) draftSource() drafting.Source { return r.sourceWithout(span{}) }

// sourceWithout is draftSource less a passage that opens a section.
func (r RFC) sourceWithout(moved span) drafting.Source {
	e := r.parsed()
	l := e.layout()
	sections := []drafting.Section{{Start: e.headEnd, BodyStart: e.headEnd, End: len(e.text)}}
	if len(l.sections) > 0 {
		sections[0].End = l.sections[0].start
	}
	for _, s := range l.sections {
		switch {
		case s.role == roleResolution:
		case s.role == roleHold && s.start == l.hold.start:
			sections = append(sections, drafting.Section{Start: l.hold.end, BodyStart: l.hold.end, End: s.end})
		case s.start == moved.start && moved.end > 0 && moved.end <= s.end:
			sections = append(sections, drafting.Section{Start: moved.end, BodyStart: moved.end, End: s.end})
		default:
			sections = append(sections, drafting.Section{Lead: s.lead, Start: s.start, BodyStart: s.leadEnd, End: s.end})
		}
	}
	return drafting.Read(e.text, sections)
}
