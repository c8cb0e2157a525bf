package review

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// This file guesses whether text looks like a ruling or an entry. A match only
// ever withholds an exemption, so a wrong one costs a click.

const verdicts = `accepted|approved|adopted|agreed|decided|promoted|withdrawn|rejected|declined|parked|deferred|superseded|deprecated`

var (
	verdictWord = pattern.Lazy(`(?i)\b(` + verdicts + `)\b`)
	// rulingShape matches a paragraph that opens as a ruling does, or that says who ruled or when.
	rulingShape = pattern.Lazy(`(?im)(\A|\n\s*\n)[^\pL]*((` + verdicts + `|reactivated|reopened|amended|amendment|settled|overruled|chose|chosen)\b|` +
		`(decision|resolution|ruling|status)[*_]*[.:])|\b(` + verdicts + `|amended)[*_]*\s+(by\b|\(\d{4}-)`)

	// numberedHeading matches "ADR-0002" and "ARD-0002"; unnumberedHeading, "ADR-NNNN".
	numberedHeading   = pattern.Lazy(`^[^\pL\d\[]*((?i:adr|rfc)[^\pL\d]{0,2}\d|[A-Z]{3}[^\pL\d]?0\d\d)`)
	unnumberedHeading = pattern.Lazy(`(?i)^[^\pL\d\[]*(adr|rfc)[^\pL\d]{0,2}(nn|xx|\?|tbd|new\b)`)
	// statusField matches a status, as a field or a section, and captures its value.
	statusField  = pattern.Lazy(`(?im)^(?:[^\pL\n]*|.*[·|*])status[*_]*(?::[*_]*|[ #:]*\n)[\s=-]*(.*)`)
	decisionPart = pattern.Lazy(`(?im)^(#+ +decision( outcome)?[ .:#]*$|(\*\*|__)decision[.:]?(\*\*|__))`)
	// boldTitle matches "**ADR-0002: Use Kafka**", and datedLine "Date: 2026-…" or "Accepted on 2026-…".
	boldTitle   = pattern.Lazy(`(?im)^(\*\*|__)(adr|rfc)[^\pL\d]{0,2}\d+[^\pL\d*_\n]+\pL`)
	datedLine   = pattern.Lazy(`(?im)^[-*_ ]*(date|accepted|approved|decided)[*_:,( ]+(on )?\d{4}-\d\d`)
	entryPart   = pattern.Lazy(`(?i)^(abstract|status|context|decision|proposal|options|considered|rationale|alternatives|consequences)`)
	headingLine = pattern.Lazy(`(?i)^ {0,3}(?:(#{1,6})\s*|<h([1-6])[^>]*>)(.*)`)
	underline   = pattern.Lazy(`^ {0,3}(=+|-+)\s*$`)
	longComment = pattern.Lazy(`(?ms)^<!--.*?-->`)
)

func looksLikeRuling(text string) bool { return rulingShape().MatchString(text) }

// section is a heading and the text up to the next. Only the first has level 0.
type section struct {
	level       int
	title, text string
	prose       string // the text without fenced code and comments, which hold samples
}

func sections(text string) []section {
	var all []section
	var current section
	var whole, prose strings.Builder
	finish := func() {
		current.text, current.prose = whole.String(), longComment().ReplaceAllString(prose.String(), "")
		all = append(all, current)
		whole.Reset()
		prose.Reset()
	}
	lines := append(slices.Collect(strings.Lines(text)), "")
	fence, inComment := "", false
	for i, line := range lines[:len(lines)-1] {
		marker := strings.TrimSpace(fenceMarker().FindString(line))
		switch {
		case fence != "":
			if strings.HasPrefix(marker, fence) {
				fence = ""
			}
		case inComment || strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			inComment = !strings.Contains(line, "-->")
		case marker != "" && !strings.Contains(strings.TrimLeft(line, " `"), "`"):
			fence = marker
		default:
			if m := headingLine().FindStringSubmatch(line); m != nil {
				finish()
				if current.level, current.title = len(m[1]), m[3]; m[2] != "" {
					current.level = int(m[2][0] - '0')
				}
			} else if strings.TrimSpace(line) != "" && underline().MatchString(lines[i+1]) && numberedHeading().MatchString(line) {
				finish()
				current.level, current.title = 2, line
			}
			prose.WriteString(line)
		}
		whole.WriteString(line)
	}
	finish()
	return all
}

// looksLikeEntry reports whether a section has an id or states a verdict. Outside
// a template, so does one with a placeholder for an id, a Decision, or a date of its own.
func (s section) looksLikeEntry(template bool) bool {
	for _, m := range statusField().FindAllStringSubmatch(s.prose, -1) {
		value, _, _ := strings.Cut(strings.TrimLeft(m[1], `*_"' `), "·")
		// A legend or a template lists several.
		if found := verdictWord().FindAllStringIndex(value, 2); len(found) == 1 && found[0][0] == 0 {
			return true
		}
	}
	if numberedHeading().MatchString(s.title) || boldTitle().MatchString(s.prose) {
		return true
	}
	return !template && (unnumberedHeading().MatchString(s.title) || decisionPart().MatchString(s.prose) || s.level > 1 && datedLine().MatchString(s.prose))
}

// entryLikeText returns the sections of a text that look like entries, with their parts.
func entryLikeText(text string, template bool) string {
	var b strings.Builder
	within := 0 // the level of the heading that opened one
	for _, s := range sections(text) {
		switch {
		case within > 0 && (s.level > within || entryPart().MatchString(s.title)):
		case s.looksLikeEntry(template):
			if within = s.level; !numberedHeading().MatchString(s.title) && !unnumberedHeading().MatchString(s.title) {
				within = max(s.level, 2)
			}
		default:
			within = 0
			continue
		}
		b.WriteString(s.text)
	}
	return b.String()
}

// plainStatus matches an undecided state, alone or with a remark.
var plainStatus = pattern.Lazy(`(?is)^[^\pL\[~]*(open|parked|proposed|draft|in[ _-]review)[*_\x60"'.]*(\s*[(,:;—–·|].*|\s+-\s.*)?$`)

// saysUndecided reports whether a status says no more than that nothing is decided.
func saysUndecided(status string) bool {
	m := plainStatus().FindStringSubmatch(strings.TrimSpace(status))
	return m != nil && !verdictWord().MatchString(m[2])
}
