package rank

import (
	"math"
	"strings"
	"unicode/utf8"
)

// Text is something to rank. Its body starts at an offset, and holds its excerpt.
type Text struct {
	Title, Text string
	Body        int
}

// Result says how well a text answers a query.
type Result struct {
	Score float64 // 0 if it is not relevant
	All   bool    // it has every term
	At    int     // where in its body the most terms stand together, or where that starts
}

// tally is what one text holds of the terms.
type tally struct {
	title, text []float64 // for each term, its strongest form in the title and the sum of all in the text
	together    int       // the most terms within a few lines of the body
	at          int
}

// The ranking is BM25, with a bonus for the title and for terms that stand together.
const (
	saturation    = 1.5
	lengthCounts  = 0.6
	titleBonus    = 1.6
	togetherBonus = 0.3
	nearBytes     = 120
	// A text is relevant if it has this share of the query, where rare terms weigh more.
	leastShare = 0.34
	// One that lacks a term must also have this much of the best score.
	leastOfBest = 0.3
	// A text is about a term that its title has, or that it has once in this many bytes.
	subjectBytes = 1000
	// A query with this many words that no text has is taken to be on another subject.
	foreignWords = 2
)

// Rank scores each text. A term counts for less the more of them have it.
func (q *Query) Rank(texts []Text) []Result {
	n := len(q.terms)
	tallies, counts := make([]tally, len(texts)), make([]float64, 2*n*len(texts))
	spread, meanLength := make([]float64, n), 0.0
	for i, text := range texts {
		tallies[i] = tally{title: counts[2*n*i:][:n], text: counts[2*n*i+n:][:n], at: text.Body}
		q.count(text, &tallies[i])
		for t := range n {
			spread[t] += min(max(tallies[i].title[t], tallies[i].text[t]), 1)
		}
		meanLength += float64(len(text.Text)+1) / float64(len(texts))
	}
	weights, total, unknown := make([]float64, n), 0.0, 0.0
	for t, term := range q.terms {
		// Names and alternatives may be new and still on the subject. So may words of
		// other scripts, where fewer of those that only make a question are known.
		if spread[t] == 0 && !term.isName && !q.compares && term.word[0] < utf8.RuneSelf {
			unknown += term.weight
		}
		// A word that no text has weighs as one that few have.
		weights[t] = term.weight * math.Log(1+(float64(len(texts))+1)/(max(spread[t], 2)+0.5))
		total += weights[t]
	}
	results, best := make([]Result, len(texts)), 0.0
	for i, found := range tallies {
		norm := saturation * (1 - lengthCounts + lengthCounts*float64(len(texts[i].Text))/meanLength)
		r, share := Result{All: n > 0, At: found.at}, 0.0
		for t, weight := range weights {
			r.Score += weight * (found.text[t]/(found.text[t]+norm) + titleBonus*found.title[t])
			r.All = r.All && found.text[t]+found.title[t] > 0
			share += weight / total * (min(found.text[t], 1) + found.title[t])
		}
		if r.Score *= 1 + togetherBonus*float64(found.together)/float64(max(n, 1)); r.All || share >= leastShare && !q.byChance(found, len(texts[i].Text), unknown >= foreignWords) {
			results[i], best = r, max(best, r.Score)
		}
	}
	for i, r := range results {
		if !r.All && r.Score < leastOfBest*best {
			results[i] = Result{}
		}
	}
	return results
}

// byChance reports whether a text that lacks some terms only happens to have the others.
// They must stand together, or the text must be about one of them. If the query seems
// foreign, one term alone will not do, unless it is a name.
func (q *Query) byChance(found tally, length int, foreign bool) bool {
	shared, isSubject, isName := 0, false, false
	for t, term := range q.terms {
		if found.title[t]+found.text[t] > 0 {
			shared, isName = shared+1, isName || term.isName || term.literal
			isSubject = isSubject || found.title[t] == 1 || found.text[t]*subjectBytes >= float64(length)
		}
	}
	return found.together < 2 && !isName && (!isSubject || foreign && shared == 1)
}

func (q *Query) count(text Text, found *tally) {
	q.scan(text.Title, func(m match, _ int) { found.title[m.term] = max(found.title[m.term], m.strength) })
	var last [mostTerms]int // where each term last stood, from 1
	q.scan(text.Text, func(m match, at int) {
		if found.text[m.term] += m.strength; at < text.Body || found.together == len(q.terms) {
			return
		}
		last[m.term] = at + 1
		near, first := 0, at
		for _, other := range last[:len(q.terms)] {
			if other > 0 && max(at-other, other-at) < nearBytes {
				near, first = near+1, min(first, other-1)
			}
		}
		if near > found.together {
			found.together, found.at = near, first
		}
	})
}

// scan visits each place where a text has a term.
func (q *Query) scan(text string, visit func(m match, at int)) {
	for start, end, compound := nextWord(text, 0); start < len(text); start, end, compound = nextWord(text, end) {
		whole := q.match(text[start:end])
		if whole.strength > 0 {
			visit(whole, start)
		}
		if !compound {
			continue
		}
		for _, part := range partsOf(text[start:end]) {
			if m := q.match(part); m.strength > 0 && (whole.strength == 0 || m.term != whole.term) {
				visit(m, start)
			}
		}
	}
	for i, t := range q.terms {
		for at := 0; t.literal; at += len(t.word) {
			next := strings.Index(text[at:], t.word)
			if next < 0 {
				break
			}
			at += next
			visit(match{i, 1}, at)
		}
	}
}
