// Package drafting sorts the sections of a proposal by their labels, so that
// each can be copied whole into its part of an ADR. It knows nothing of files
// or of a ledger's style.
package drafting

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/options"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// Section is where a label and its text lie. An entry's opening has no Lead.
type Section struct {
	Lead                  string
	Start, BodyStart, End int
}

// role is what a label says that its section is for.
type role int

const (
	other role = iota
	proposal
	motivation
	choices
	decision
	settled
	consequences
	questions
	progress
)

// roles is in order: the first match wins.
var roles = []struct {
	role role
	lead func() *regexp.Regexp
}{
	{settled, pattern.Lazy(`(?i)^(?:settled|agreed|decided)\b|questions?\W+(?:all )?(?:answered|settled|resolved)|^(?:answered|resolved) questions?`)},
	{questions, pattern.Lazy(`(?i)\bquestions?\b|^(?:still|left|remaining) open\b|^open(?:$| \(| (?:issues?|points?|items?|choices?|decisions?))|^(?:unresolved|undecided|unknowns?|tbd)\b|\bto (?:confirm|decide|be decided)\b`)},
	{choices, pattern.Lazy(`(?i)^(?:(?:the|other|revised|considered|possible) )?(?:options?|alternatives?|choices|approaches|optionen|alternativ(?:en|as)|opciones|opções|opzioni)\b`)},
	{proposal, pattern.Lazy(`(?i)^(?:the |revised )?(?:proposal|proposed (?:change|solution|design))\b|^$`)},
	{motivation, pattern.Lazy(`(?i)^(?:motivation|why(?: now| this)?|(?:the )?problem(?: statement)?|context|background)(?:$| \(| and )`)},
	{decision, pattern.Lazy(`(?i)^(?:the |proposed )?decision(?:$| \()`)},
	{consequences, pattern.Lazy(`(?i)^consequences?(?:$| \(| and )`)},
	{progress, pattern.Lazy(`(?i)^(?:progress|update|status|implemented|shipped|delivery|work (?:plan|packages?)|plan|next steps?|todo)(?:$|\s*[(,\d]| as | in )`)},
}

func roleOf(lead string) role {
	for _, r := range roles {
		if r.lead().MatchString(lead) {
			return r.role
		}
	}
	return other
}

// part is a section, or a piece of one that has a label of its own.
type part struct {
	Section
	role role
	// minor marks a piece whose label is too informal to move it by, such as
	// "Open questions:" within a paragraph. It is copied with the part before it.
	minor bool
}

// Source is the text of an RFC that a ruling covers, cut into sections.
type Source struct {
	text  string
	parts []part
	// Reading is that of the last Options section with letters, since a later
	// set revises an earlier one. Its offsets count from optionsAt.
	options.Reading
	optionsAt int
}

// Read takes an entry's text, and its sections above the Resolution without the
// hold paragraph.
func Read(text string, sections []Section) Source {
	s := Source{text: text}
	for _, section := range sections {
		s.parts = append(s.parts, s.split(section)...)
	}
	rejoined := s.rejoinOptions()
	sets := s.with(choices)
	for _, set := range sets {
		if reading := options.Read(s.body(set.Section)); len(reading.Options) > 0 {
			s.Reading, s.optionsAt = reading, set.BodyStart
		}
	}
	s.Doubt = s.Doubt || len(sets) > 1 || !rejoined
	return s
}

// trim drops the gap after a label, and keeps the indentation of a line below it.
func trim(text string) string {
	return strings.TrimRight(markdown.TrimBlank(strings.TrimLeft(text, markdown.Spaces)), markdown.Spaces)
}

func (s Source) body(section Section) string {
	if section.Lead == "" {
		return markdown.TrimBlank(s.text[section.Start:section.End])
	}
	return trim(s.text[section.BodyStart:section.End])
}

// An inner label is a heading, or words before a colon or in emphasis at the
// start of a line. Open questions are also found at the start of a sentence.
var innerLabel = pattern.Lazy(`(?m)^#{3,6} +(.{1,80})$|^ ?\\?(?:[*_]|\\[*_]){1,4}([^*_\n\\]{1,80})(?:[*_]|\\[*_]){1,4}[:.]?|^(\pL[^:.\n]{1,40}):|[.!?] +[*_]*((?i:open questions?))(?:[:.][*_]*|[*_]+[:.])`)

// split cuts a section where an inner label opens another kind of passage.
func (s Source) split(section Section) []part {
	parts := []part{{Section: section, role: roleOf(section.Lead)}}
	text := s.body(section)
	if !strings.ContainsAny(text, "#*_:") && !strings.Contains(strings.ToLower(text), "open question") {
		return parts
	}
	at := section.BodyStart + strings.Index(s.text[section.BodyStart:], text)
	for _, m := range innerLabel().FindAllStringSubmatchIndex(prose.Mask(text, prose.Blocks(text)), -1) {
		lead := strings.Trim(text[max(m[2], m[4], m[6], m[8]):max(m[3], m[5], m[7], m[9])], "*_:. ")
		heading, emphasised, inline := m[2] >= 0, m[4] >= 0, m[8] >= 0
		last := &parts[len(parts)-1]
		role, within := roleOf(lead), last.role
		switch {
		case lead == "" || strings.HasPrefix(lead, "("):
			continue
		case role == questions && prose.Words(lead) <= 4, role == progress && emphasised && within != choices:
		case within == choices && (role == choices || role == other):
			continue
		case role == choices && !strings.Contains(lead, "(") && prose.Words(lead) <= 2, heading && (role != other || within != proposal):
		case role == motivation && within == proposal, role == proposal && within != choices:
		default:
			continue
		}
		start := at + m[0]
		if inline {
			start++ // past the stop of the sentence before
		}
		last.End = start
		parts = append(parts, part{Section{lead, start, at + m[1], section.End}, role, !heading && role != choices})
	}
	return parts
}

var oneOption = pattern.Lazy(`^(?i:option) [A-Za-z]\b|^[A-Za-z][.)] `)

// rejoinOptions gives an Options section back the passages that labels cut
// from it: "**Pros:**" below each option, or "**Option B.**" itself.
// It reports whether it got to the end.
func (s *Source) rejoinOptions() bool {
	var parts []part
	budget := rejoinBytes
	for i := 0; i < len(s.parts); i++ {
		p, first := s.parts[i], i
		if p.role == choices && budget > 0 {
			if oneOption().MatchString(p.Lead) {
				p.Lead, p.BodyStart = "Options", p.Start
			}
			count := len(options.Read(s.body(p.Section)).Options)
			for j := i + 1; j < len(s.parts) && j <= i+maxBetweenOptions && budget > 0 && s.mayContinueOptions(s.parts[j]); j++ {
				next, joined := s.parts[j], p
				joined.End = next.End
				repeated := j == i+1 && slices.ContainsFunc(s.parts[first+1:j], func(p part) bool { return p.Lead == next.Lead })
				if n := len(options.Read(s.body(joined.Section)).Options); n > count && count > 0 || repeated || oneOption().MatchString(next.Lead) {
					p, count, i = joined, n, j
				}
				budget -= joined.End - joined.Start
			}
		}
		parts = append(parts, p)
	}
	s.parts = parts
	return budget > 0
}

const (
	maxBetweenOptions = 5
	rejoinBytes       = 256 << 10 // each try reads all that was joined before it, so tries are bounded
)

var opensWithLetter = pattern.Lazy(`(?m)^(?:[-*+] +)?[*_]*\([b-zB-Z]\)`)

func (s Source) mayContinueOptions(p part) bool {
	body := s.body(p.Section)
	return oneOption().MatchString(p.Lead) || p.role != choices && p.role != settled && p.role != proposal &&
		(!strings.Contains(body, "(a)") || opensWithLetter().MatchString(body))
}

var blank = pattern.Lazy(`(?i)^[\s*_(—–-]*(?:none|n/a)?[\s*_).]*$`)

// with returns the parts of a role that say something.
func (s Source) with(r role) []part {
	return slices.DeleteFunc(slices.Clone(s.parts), func(p part) bool { return p.role != r || blank().MatchString(s.body(p.Section)) })
}
