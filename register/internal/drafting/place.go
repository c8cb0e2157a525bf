package drafting

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/options"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// sections returns the units that are copied whole: each part with the minor ones after it.
func (s Source) sections() []part {
	var all []part
	for _, p := range s.parts {
		if p.minor {
			all[len(all)-1].End = p.End
		} else {
			all = append(all, p)
		}
	}
	return slices.DeleteFunc(all, func(p part) bool { return p.Lead == "" && s.body(p.Section) == "" })
}

func (s Source) holdsOptions(p part) bool { return len(s.Options) > 0 && p.BodyStart == s.optionsAt }

// Passage is a section, or a piece of the Options section.
type Passage struct {
	Lead, Text string
	InOptions  bool
	Option     options.Option
}

// Passages returns all of the text, in order.
func (s Source) Passages() []Passage {
	var all []Passage
	for _, p := range s.sections() {
		body := s.body(p.Section)
		if !s.holdsOptions(p) {
			all = append(all, Passage{Lead: p.Lead, Text: body, InOptions: p.role == choices})
			continue
		}
		first, at := len(all), 0
		between := func(end int) {
			if text := options.Between(body, at, end); text != "" {
				all = append(all, Passage{Text: text, InOptions: true})
			}
		}
		for i, o := range s.Options {
			between(s.Spans[i].Start)
			all, at = append(all, Passage{Text: o.Text, InOptions: true, Option: o}), s.Spans[i].End
		}
		between(len(body))
		all[first].Lead = p.Lead
	}
	return all
}

// Placed is a proposal's text, with each section in one of the fields.
type Placed struct{ Context, Decision, Settled, Options, Consequences, Rest string }

// MarkedWon reports whether an option that the author recommended is among the chosen letters.
func (s Source) MarkedWon(letters []string) bool {
	return slices.ContainsFunc(s.Options, func(o options.Option) bool { return o.Preferred && slices.Contains(letters, o.Letter) })
}

// Place sorts the sections for an approval of the options with these letters.
// What the author wrote of the decision and its consequences presumes the
// option that they marked, so it is only part of the Rest unless that one won.
func (s Source) Place(letters []string) Placed {
	asProposed := len(s.Options) == 0 || s.MarkedWon(letters)
	placed := map[role][]part{}
	for _, p := range s.sections() {
		to := proposal
		switch {
		case p.role == motivation,
			p.role == choices && (len(s.Options) == 0 || s.holdsOptions(p)),
			p.role == settled && !s.namesLoser(p, letters),
			(p.role == decision || p.role == consequences) && asProposed:
			to = p.role
		}
		placed[to] = append(placed[to], p)
	}
	return Placed{
		Context: s.join(placed[motivation], "context", "motivation", "background", "problem", "why"), Decision: s.join(placed[decision], "decision"),
		Settled: s.join(placed[settled]), Options: s.join(placed[choices], "options"),
		Consequences: s.join(placed[consequences], "consequences"), Rest: s.join(placed[proposal], "proposal"),
	}
}

// join copies sections with their labels. The first loses its label if that is
// one of the names, which the ADR's own label says again.
func (s Source) join(parts []part, names ...string) string {
	var runs []string
	for i := 0; i < len(parts); i++ {
		run := parts[i].Section
		if i > 0 || !slices.Contains(names, strings.ToLower(run.Lead)) {
			run.Lead = ""
		}
		for ; i+1 < len(parts) && strings.TrimSpace(s.text[run.End:parts[i+1].Start]) == ""; i++ {
			run.End = parts[i+1].End
		}
		runs = append(runs, s.body(run))
	}
	return markdown.TrimBlank(strings.Join(runs, "\n\n"))
}

var (
	settleChoice = pattern.Lazy(`^Chose options? (?:\([a-z]\)(?:,|\sand)?\s?)+`) // as the Settle edit writes it
	optionLetter = pattern.Lazy(`\(([A-Za-z])\)|\b[Oo]ption\s([A-Zb-z])\b|\b[Oo]ption\s(a)(?:[.,;:]|$)`)
)

// namesLoser reports whether a settled round may have chosen an option that lost.
func (s Source) namesLoser(round part, letters []string) bool {
	text := s.body(round.Section)
	if chose := settleChoice().FindString(text); chose != "" {
		text = chose
	}
	for _, m := range optionLetter().FindAllStringSubmatch(round.Lead+" "+prose.Mask(text, prose.Blocks(text)), -1) {
		if letter := strings.ToLower(m[1] + m[2] + m[3]); int(letter[0]-'a') < len(s.Options) && !slices.Contains(letters, letter) {
			return true
		}
	}
	return false
}
