package options

import (
	"slices"
	"sort"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// place is where a letter stands. The higher it is, the likelier the letter opens an option.
type place int

const (
	reference place = iota
	midSentence
	opensSentence
	opensLine
	opensItem
)

// mark is one letter in the text. Its span takes in the emphasis before it.
type mark struct {
	prose.Span
	token  prose.Span
	letter byte
	place  place
	outer  int        // the start of its list item, if it opens one
	block  prose.Span // that item, else its paragraph with the blocks that continue it
	indent int
}

var (
	bracketed = pattern.Lazy(`\(([A-Za-z])\)`)
	// Other ways to letter options count only at the start of a line.
	unbracketed = pattern.Lazy(`(?m)^[ \t]*(?:[-*+•] +|#+ )?[*_]*(?:(([A-Za-z])[.)]|[Oo]ption ([A-Za-z])(?:[.:)]| [-–—]))[*_]*\s|([Oo]ption ([A-Za-z]))(?:[*_]+[.:]?\s|$))`)
	citing      = pattern.Lazy(`(?i)(?:^|\PL)(?:options?|alternatives?|than|to|of|with|without|on|in|as|by|for|from|over|see|like|unlike|then|after|before|under|via|not|versus|vs\.?|cf\.?|e\.g\.|i\.e\.|both|either|prefers?|recommends?)$`)
	// A letter that is the subject of a sentence names an option and opens none.
	predicate = pattern.Lazy(`^[*_]*(?:,|'s|\s+(?:is|was|has|would|could|and \(|or \()(?:\PL|[a-z]\)))`)
)

// mostMarks bounds the work. A section with as many letters is in doubt.
const mostMarks = 512

func (s section) findMarks() []mark {
	var marks []mark
	for _, m := range bracketed().FindAllStringSubmatchIndex(s.masked, mostMarks) {
		marks = append(marks, s.markAt(prose.Span{Start: m[0], End: m[1]}, s.masked[m[2]]))
	}
	if !slices.ContainsFunc(marks, func(m mark) bool { return m.letter == 'a' && m.place > midSentence }) {
		var others []mark
		for _, m := range unbracketed().FindAllStringSubmatchIndex(s.masked, mostMarks) {
			other := s.markAt(prose.Span{Start: max(m[2], m[8]), End: max(m[3], m[9])}, s.masked[max(m[4], m[6], m[10])])
			other.place = opensLine
			others = append(others, other)
		}
		if len(others) > 1 && others[0].letter == 'a' && others[1].letter == 'b' {
			marks = others
		}
	}
	s.marks = marks
	s.placeInBlocks(s.blocks, 0)
	// Markdown reads a letter at the margin, right below a list, as part of the
	// last item. The items after it are then that option's.
	for _, b := range s.blocks {
		within := s.marksIn(b.Span)
		for i, m := range within {
			if b.Kind == prose.List && m.place == opensLine && prose.Column(s.text, m.Start) == 0 {
				within[i].block.End = b.End
			}
		}
	}
	return marks
}

func (s section) markAt(token prose.Span, letter byte) mark {
	start := len(strings.TrimRight(s.masked[:token.Start], "*_"))
	m := mark{Span: prose.Span{Start: start, End: token.End}, token: token, letter: letter | 0x20, outer: start}
	before := strings.TrimRight(s.masked[:start], " \t\n\u00a0•#")
	gap := s.masked[len(before):start]
	tail := before[max(0, len(before)-24):]
	switch {
	case before == "" || strings.Count(gap, "\n") > 1 || strings.Contains(gap, "•"):
		m.place = opensLine
	case gap == "" && !strings.HasSuffix(tail, ";") && !prose.Stops(tail),
		citing().MatchString(strings.TrimRight(tail, "*_")) && !s.typedBreak(len(before), gap),
		s.isSubject(token):
		m.place = reference
	case strings.Contains(gap, "\n"):
		m.place = opensLine
	case prose.Stops(tail) || strings.HasSuffix(tail, ";") || strings.HasSuffix(tail, "; or"):
		m.place = opensSentence
	default:
		m.place = midSentence
	}
	return m
}

func (s section) isSubject(letter prose.Span) bool {
	return predicate().MatchString(s.masked[letter.End:min(len(s.masked), letter.End+24)])
}

// typedBreak reports whether a line ends at the given byte that is too short to
// have been wrapped, and does not end in the word "option".
func (s section) typedBreak(at int, gap string) bool {
	return strings.Contains(gap, "\n") && prose.Column(s.text, at) < 40 && !strings.HasSuffix(strings.ToLower(s.masked[max(0, at-6):at]), "option")
}

// placeInBlocks tells each mark the block that it stands in.
func (s section) placeInBlocks(blocks []prose.Block, indent int) {
	for i, b := range blocks {
		inner := indent
		if b.Kind == prose.Item && len(b.Children) > 0 {
			inner = prose.Column(s.text, b.Children[0].Start)
		}
		s.placeInBlocks(b.Children, inner)
		marks := s.marksIn(b.Span)
		switch b.Kind {
		case prose.Paragraph, prose.Heading:
			whole := b.Span
			for j := i + 1; len(marks) > 0 && j < len(blocks) && s.continues(blocks[j-1], blocks[j]); j++ {
				whole.End = blocks[j].End
			}
			for j, m := range marks {
				// A line at the margin may be a lazy continuation of an item above it.
				marks[j].block, marks[j].indent = whole, min(indent, prose.Column(s.text, m.Start))
			}
		case prose.Item:
			if len(marks) > 0 && len(b.Children) > 0 && marks[0].Start == b.Children[0].Start {
				marks[0].place, marks[0].outer, marks[0].block = opensItem, b.Start, b.Span
			}
		}
	}
}

// continues reports whether a block belongs with the one above it: a list or
// code, what a heading or a colon introduces, or a line right below a fence.
func (s section) continues(above, b prose.Block) bool {
	return b.Kind == prose.List || b.Kind == prose.Code || above.Kind == prose.Heading || strings.HasSuffix(above.Of(s.masked), ":") ||
		above.Kind == prose.Code && b.Kind == prose.Paragraph && strings.Count(s.text[above.End:b.Start], "\n") == 1
}

func (s section) marksIn(span prose.Span) []mark {
	from := func(at int) int {
		return sort.Search(len(s.marks), func(i int) bool { return s.marks[i].token.Start >= at })
	}
	return s.marks[from(span.Start):from(span.End)]
}

// heads picks the marks that open options: (a), (b) and so on.
func (s section) heads() (heads []mark, doubt bool) {
	rest := s.marks
	for letter := byte('a'); letter <= 'z'; letter++ {
		i := best(rest, letter, heads)
		if i < 0 {
			break
		}
		doubt = doubt || rest[i].place == midSentence && (letter > 'a' || !strings.HasSuffix(s.masked[:rest[i].Start], ": "))
		heads, rest = append(heads, rest[i]), rest[i+1:]
	}
	if len(heads) == 1 && heads[0].place == midSentence {
		return nil, false
	}
	return heads, doubt || len(heads) > 0 && s.hasUnusedLetter(heads)
}

// best finds the mark most likely to open the option with this letter.
func best(marks []mark, letter byte, heads []mark) int {
	wanted := []place{opensSentence, midSentence}
	if len(heads) == 0 || heads[len(heads)-1].place == opensItem {
		wanted = []place{opensItem, opensSentence, midSentence}
	}
	for _, least := range wanted {
		if i := slices.IndexFunc(marks, func(m mark) bool { return m.letter == letter && m.place >= least }); i >= 0 {
			return i
		}
	}
	return -1
}

// hasUnusedLetter reports whether a letter that was passed over might open an option
// after all: one that is skipped to, or one that opens two.
func (s section) hasUnusedLetter(heads []mark) bool {
	last := heads[len(heads)-1]
	commentary := false
	for _, m := range s.marks {
		if slices.ContainsFunc(heads, func(h mark) bool { return h.token == m.token }) {
			continue
		}
		commentary = commentary || m.Start > last.Start && m.place < opensSentence
		if m.letter > last.letter && (m.place > reference || m.letter == last.letter+1) || m.place >= opensSentence && !commentary {
			return true
		}
	}
	return false
}

// skipsALetter reports whether a letter after the last option opens a sentence,
// though it is not the next one.
func (s section) skipsALetter(heads []mark) bool {
	last := heads[len(heads)-1]
	return slices.ContainsFunc(s.marks, func(m mark) bool { return m.Start > last.Start && m.letter > last.letter && m.place >= opensSentence })
}
