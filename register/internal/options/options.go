// Package options reads the lettered options of an Options section, and says
// when its reading is in doubt. It knows nothing of the rest of an entry.
package options

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// Option is one lettered option.
type Option struct {
	Letter, Title, Text string
	Preferred, Rejected bool
}

// Reading is what a section was found to hold.
type Reading struct {
	Options []Option
	Spans   []prose.Span // where each option lies, with its bullet and its letter
	// Slip is a sentence on a letter that is repeated, skipped or missing, or "".
	Slip string
	// Doubt is set when the text could be read another way, so that a person
	// should choose whatever is preferred.
	Doubt bool
}

type section struct {
	text, masked string
	blocks       []prose.Block
	marks        []mark
}

// Read reads the text of an Options section.
func Read(text string) Reading {
	s := section{text: text, blocks: prose.Blocks(text)}
	s.masked = prose.Mask(text, s.blocks)
	s.marks = s.findMarks()
	heads, doubt := s.heads()
	if len(heads) == 0 {
		return Reading{Slip: s.slip(nil)}
	}
	r := Reading{Slip: s.slip(heads)}
	r.Doubt = doubt || r.Slip != "" || len(s.marks) == mostMarks || strings.Contains(s.masked, "~~")
	outside := s.masked[:heads[0].Start]
	for i, head := range heads {
		last := i == len(heads)-1
		limit := len(text)
		if !last {
			limit = heads[i+1].outer
		}
		end := s.end(head, limit, last)
		option, unsure := s.option(head, end, last)
		r.Options, r.Doubt = append(r.Options, option), r.Doubt || unsure
		outside += "\n" + s.masked[end:limit]
		if last {
			r.Doubt = r.Doubt || s.citesOnlyOthers(prose.Span{Start: end, End: limit}, r.Options)
			if own := s.endByLayout(heads, end); own > end {
				from := len(strings.TrimRight(text[:end], " \n"))
				r.Options[i].Text += prose.Dedent(strings.TrimRight(text[from:own], " \n"), head.indent)
				end = own
			}
		}
		r.Spans = append(r.Spans, prose.Span{Start: head.outer, End: max(end, head.token.End)})
	}
	r.Doubt = r.Doubt || voicesPreference(outside)
	if last := &r.Options[len(r.Options)-1]; s.skipsALetter(heads) {
		last.Preferred = false // the label may be that of the option which was not read
	}
	return r
}

// end finds where the option that opens at head ends, at limit or before. The
// last one ends before a sentence that names a letter, which may speak of them
// all, so that a label there is not taken for its own.
func (s section) end(head mark, limit int, last bool) int {
	end := limit
	if head.place == opensItem || last {
		end = min(limit, head.block.End)
	}
	if !last {
		return end
	}
	for i, span := range prose.Sentences(s.masked[head.Start:end]) {
		span = prose.Span{Start: head.Start + span.Start, End: head.Start + span.End}
		if i > 0 && s.cites(span, head.letter) {
			return span.Start
		}
	}
	return end
}

// endByLayout returns where the last option's text ends. Where each option has
// a list item or a line of its own, all of that is its text, whatever it names.
// Where each of the others has several paragraphs, it may too.
func (s section) endByLayout(heads []mark, end int) int {
	last := heads[len(heads)-1]
	switch {
	case last.place == opensItem:
		return last.block.End
	case len(heads) == 1, slices.ContainsFunc(heads, func(m mark) bool { return m.place < opensLine }):
		return end
	}
	limit := len(s.text)
	for i, head := range heads[:len(heads)-1] {
		if Between(s.text, min(head.block.End, heads[i+1].outer), heads[i+1].outer) == "" {
			limit = last.block.End
		}
	}
	for _, span := range prose.Sentences(s.masked[min(end, limit):limit]) {
		if at := end + span.Start; strings.HasSuffix(s.text[:at], "\n") && s.cites(prose.Span{Start: at, End: end + span.End}, last.letter) {
			return at
		}
	}
	return limit
}

var danglingMarker = pattern.Lazy(`(?:^|\n)\s*(?:[-*+•]|\d+[.)]|#+)\s*$`)

// Between returns the text between two options' spans, or "" if there is only
// the next one's bullet.
func Between(text string, start, end int) string {
	between := danglingMarker().ReplaceAllString(text[start:max(start, end)], "")
	if start > 0 {
		between = strings.TrimLeft(between, " ")
	}
	return strings.TrimRight(markdown.TrimBlank(between), " ")
}

var bareCitation = pattern.Lazy(`\b[Oo]ption [A-Zb-z]\b|\b[Oo]ption a[.,;]|^\W*(?i:recommend(?:ed|ation)|proposed)\W*:\W*(?i:option )?[A-Za-z]\W*$`)

func (s section) cites(span prose.Span, upTo byte) bool {
	for _, m := range s.marksIn(span) {
		if m.letter <= upTo {
			return true
		}
	}
	return bareCitation().MatchString(span.Of(s.masked))
}

// citesOnlyOthers reports whether commentary names an option but not the
// preferred one. In whatever words, it may be a change of mind.
func (s section) citesOnlyOthers(span prose.Span, options []Option) (others bool) {
	for _, m := range s.marksIn(span) {
		if i := int(m.letter - 'a'); i < len(options) {
			if options[i].Preferred {
				return false
			}
			others = true
		}
	}
	return others
}

var joint = pattern.Lazy(`(?:[;,]\s+(?:or|and)|\s+or|[;,]|\n\s*(?:[-*+•]|\d+[.)]|#+))\s*$`)

func (s section) option(head mark, end int, last bool) (Option, bool) {
	// Emphasis that opens before the letter and closes after it is kept whole.
	open := s.text[head.Start:head.token.Start]
	rest := prose.Dedent(s.text[head.token.End:max(end, head.token.End)], head.indent)
	if after, closed := strings.CutPrefix(strings.TrimLeft(rest, ".:"), open); closed {
		open, rest = "", after
	}
	rest = strings.TrimPrefix(strings.TrimLeft(rest, ": \u00a0—–"), "- ")
	if below, alone := strings.CutPrefix(rest, "\n"); alone { // the letter has a line to itself
		below = markdown.TrimBlank(below)
		rest = prose.Dedent(below, len(below)-len(strings.TrimLeft(below, " ")))
	}
	text := strings.TrimSpace(joint().ReplaceAllString(open+strings.TrimSpace(rest), ""))

	l := readLabels(text, last)
	return Option{
		Letter:    string(head.letter),
		Title:     title(l.text),
		Text:      l.text,
		Preferred: l.preferred && !l.rejected,
		Rejected:  l.rejected,
	}, l.doubt || l.text == ""
}

const titleLength = 72

var (
	pointsUp   = strings.NewReplacer(" (above)", "", ", as above", "")
	emphasised = pattern.Lazy(`^(?:\*\*[^*]+\*\*|\*[^*]+\*|__[^_]+__|_[^_]+_)`)
	clauseEnd  = pattern.Lazy(`[:;]\s|\s[-–—]+\s|\n\s*(?:\n|[-*+] )`)
)

// title returns an option's emphasised opening, else its first clause.
func title(text string) string {
	masked := prose.MaskLine(text)
	end := len(text)
	if m := emphasised().FindStringIndex(masked); m != nil {
		end = m[1]
	} else if sentences := prose.Sentences(masked); len(sentences) > 0 {
		end = sentences[0].End
		if m := clauseEnd().FindStringIndex(masked[:end]); m != nil {
			end = m[0]
		}
		if open := strings.LastIndex(masked[:end], " ("); open > 0 && (end > titleLength || !strings.Contains(masked[open:end], ")")) {
			end = open
		}
	}
	plain := strings.TrimRight(prose.Plain(pointsUp.Replace(text[:end])), ".:;, ")
	if utf8.RuneCountInString(plain) <= titleLength {
		return plain
	}
	plain = string([]rune(plain)[:titleLength-1])
	if space := strings.LastIndexByte(plain, ' '); space > titleLength/2 {
		plain = plain[:space]
	}
	return strings.TrimRight(plain, ",;: ") + "…"
}
