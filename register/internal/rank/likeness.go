package rank

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Terms counts the words of a text, less the commonest ones of English.
type Terms map[string]float64

var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`about abstract accepted add adopt adr after all also alternatives and any are because been before
		but can chosen consequences context could decision does each every for from has have how instead into its keep make more move
		must never new not now off one only option options other our out over per proposal rather rationale recommended replace resolution rfc
		same should some stop such switch than that the their them then there these they this two under use used uses using was were what when where
		which while who why will with withdrawn without would`) {
		words[stem(word)] = true
	}
	return words
}()

// TermsOf counts a text's words. Scripts that use no spaces count by pairs of characters.
func TermsOf(text string) Terms {
	terms := Terms{}
	for word := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if strings.ContainsFunc(word, unspaced) {
			for runes := []rune(word); len(runes) > 1; runes = runes[1:] {
				terms[string(runes[:2])]++
			}
		} else if word = stem(word); len(word) > 2 && !commonWords[word] && strings.ContainsFunc(word, unicode.IsLetter) {
			terms[word]++
		}
	}
	return terms
}

// Shared counts the terms that both have.
func (t Terms) Shared(other Terms) int {
	n := 0
	for term := range t {
		if other[term] > 0 {
			n++
		}
	}
	return n
}

// Likeness scores each of the others against t, from 0 to 1. A word counts for
// less the more of them have it.
func (t Terms) Likeness(others []Terms) []float64 {
	spread := map[string]float64{}
	for _, other := range others {
		for term := range other {
			spread[term]++
		}
	}
	weight := func(in Terms, term string) float64 {
		return math.Log1p(in[term]) * math.Log(1+float64(len(others)+1)/max(spread[term], 1))
	}
	// Sums are taken in order, so that the same input always ranks the same.
	dot := func(a, b Terms) (sum float64) {
		for _, term := range slices.Sorted(maps.Keys(a)) {
			sum += weight(a, term) * weight(b, term)
		}
		return sum
	}
	own := dot(t, t)
	scores := make([]float64, len(others))
	for i, other := range others {
		if t.Shared(other) > 0 {
			scores[i] = dot(other, t) / math.Sqrt(own*dot(other, other))
		}
	}
	return scores
}
