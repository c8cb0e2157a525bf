// Package rank scores texts against a question, and against one another. It knows
// nothing of entries.
package rank

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Query is the words that someone searches for. It is not safe for concurrent use.
type Query struct {
	terms    []term
	compares bool                  // it weighs alternatives, as in "lunr or algolia"
	opening  [utf8.RuneSelf]uint32 // for a first letter, the second letters that a matching word may have
	matches  map[string]match      // by word, as texts have it
}

// term is one word of a query, or characters to be found just as they are.
type term struct {
	word, stem string
	literal    bool
	isName     bool // it was typed with a capital, and not as the first word
	weight     float64
}

// match says which term a word of a text is a form of, and how surely: 0 is not at all.
type match struct {
	term     int
	strength float64
}

// mostTerms bounds the work that a pasted text can cause.
const mostTerms = 32

// entryID matches an id, which is found only whole.
var entryID = pattern.Lazy(`\b(?:ADR|RFC)-\d{4,}\b`)

// Parse reads typed words. Those that only make them a question are left out, unless there are no others.
func Parse(typed string) *Query {
	q := &Query{matches: map[string]match{}}
	var all []term
	for _, id := range entryID().FindAllString(typed, -1) {
		all = append(all, term{word: id, literal: true, weight: 1})
	}
	typed = entryID().ReplaceAllString(typed, " ")
	for start, end, _ := nextWord(typed, 0); start < len(typed); start, end, _ = nextWord(typed, end) {
		if word := fold(typed[start:end]); word != "" {
			first, _ := utf8.DecodeRuneInString(typed[start:])
			all = append(all, term{word: word, stem: stem(word), isName: len(all) > 0 && unicode.IsUpper(first), weight: 1})
		}
	}
	q.compares = slices.ContainsFunc(all, func(t term) bool { return comparingWords()[t.word] })
	if meant := withoutAsking().Replace(typed); strings.ContainsFunc(meant, unicode.IsLetter) {
		typed = meant
	}
	for run := range strings.FieldsFuncSeq(typed, func(r rune) bool { return !unspaced(r) }) {
		all = append(all, pairsOf([]rune(run))...)
	}
	if meant := slices.DeleteFunc(slices.Clone(all), func(t term) bool { return askingWords()[t.word] || t.weight == 0 }); len(meant) > 0 {
		all = meant
	}
	for _, t := range all {
		repeated := slices.ContainsFunc(q.terms, func(other term) bool { return other.word == t.word || !t.literal && other.stem == t.stem })
		if repeated || len(q.terms) == mostTerms {
			continue
		}
		if t.weight == 0 {
			t.weight = 1
		} else if vagueWords()[t.word] {
			t.weight = 0.15
		}
		if q.terms = append(q.terms, t); !t.literal && t.word[0] < utf8.RuneSelf {
			q.opening[t.word[0]] |= secondLetter(t.word) | secondLetter(t.stem)
		}
	}
	return q
}

// pairsOf cuts a run of a script without spaces into pairs of characters. A pair
// with hiragana is mostly grammar, so it counts for little or nothing.
func pairsOf(run []rune) (pairs []term) {
	for i := range max(len(run)-1, 1) {
		pair := run[i:min(i+2, len(run))]
		weight := 0.5
		if first, last := unicode.Is(unicode.Hiragana, pair[0]), unicode.Is(unicode.Hiragana, pair[len(pair)-1]); first {
			weight = 0
		} else if last {
			weight = 0.1
		}
		pairs = append(pairs, term{word: string(pair), literal: true, weight: weight})
	}
	return pairs
}

func secondLetter(word string) uint32 {
	switch {
	case len(word) < 2:
		return 1
	case word[1] >= utf8.RuneSelf:
		return 1<<32 - 1
	}
	return 1 << (word[1] & 31)
}

// match finds the term that a word is a form of. Most words fail on two letters, and each other is stemmed once.
func (q *Query) match(written string) match {
	if first := written[0] | 0x20; first < utf8.RuneSelf && q.opening[first]&secondLetter(written) == 0 {
		return match{}
	}
	best, known := q.matches[written]
	if known {
		return best
	}
	word := fold(written)
	for i, t := range q.terms {
		if strength := t.likeness(word); strength > best.strength {
			best = match{i, strength}
		}
	}
	q.matches[written] = best
	return best
}

// likeness is 1 for a form of the term. It is less for a word that only starts
// with it, or that differs in its ending, as forms do in most languages.
func (t term) likeness(word string) float64 {
	if t.literal || word == "" || word[0] != t.word[0] {
		return 0
	}
	root := stem(word)
	if word == t.word || root == t.stem {
		return 1
	}
	a, b := []rune(t.stem), []rune(root)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	switch {
	case len(a) >= 3 && strings.HasPrefix(word, t.word), len(a) >= 5 && shared == len(a):
		return 0.6
	case shared >= 5 && len(a)-shared <= 2 && len(b)-shared <= 2, shared >= 3 && t.word[0] >= utf8.RuneSelf && len(a)-shared <= 1 && len(b)-shared <= 2:
		return 0.5
	}
	return 0
}
