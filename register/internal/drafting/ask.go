package drafting

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/options"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

var (
	eitherOr   = pattern.Lazy(`(?i)\bor:? +[*_]*\(b\)|\boptions?:|\boption [*_]*\(?b\b`)
	askingLead = pattern.Lazy(`(?i)^(?:recommend|prefer)`)
)

// OneClick returns the option that an approval takes when the approver is not
// asked: none if there is no Options text, else the only preferred one.
func (s Source) OneClick() (letter string, ok bool) {
	for _, p := range s.parts {
		if p.role == settled || p.role == questions || askingLead().MatchString(p.Lead) {
			return "", false
		}
	}
	if len(s.with(choices)) == 0 {
		return "", !s.hidesOptions()
	}
	for _, o := range s.Options {
		if o.Preferred && letter != "" {
			return "", false
		} else if o.Preferred {
			letter = o.Letter
		}
	}
	if letter == "" || s.Doubt {
		return "", false
	}
	return letter, true
}

// hidesOptions reports whether a proposal with no Options section offers a choice all the same.
func (s Source) hidesOptions() bool {
	parts := s.with(proposal)
	if len(parts) == 0 { // then it goes by another name, such as Summary
		parts = slices.Concat(s.with(other), s.with(decision))
	}
	for _, p := range parts {
		body := s.body(p.Section)
		found := options.Read(body)
		for _, o := range found.Options {
			if o.Preferred || o.Rejected || found.Doubt && strings.Contains(strings.ToLower(o.Text), "recommend") {
				return true
			}
		}
		if eitherOr().MatchString(prose.Mask(body, prose.Blocks(body))) {
			return true
		}
	}
	return false
}

// LetteringSlip says what is wrong with the options' letters, or returns "".
func (s Source) LetteringSlip() string {
	if sets := s.with(choices); len(s.Options) == 0 && len(sets) > 0 {
		return options.Read(s.body(sets[len(sets)-1].Section)).Slip
	}
	return s.Slip
}

// OpenQuestions returns the passages on what is still to be decided.
func (s Source) OpenQuestions() string {
	var passages []string
	for _, p := range s.with(questions) {
		passages = append(passages, s.body(p.Section))
	}
	return strings.Join(passages, "\n\n")
}
