package register

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/rank"
)

// Hit is an entry that was found. One of RFC and ADR is set.
type Hit struct {
	RFC     RFCNumber
	ADR     ADRNumber
	Title   string
	Excerpt string // one line of plain text
	Path    string
	ID      string // as [RFC.ID] or [ADR.ID] gives it
	Status  string // an RFC's State, or an ADR's Phrase
	Line    int    // of the entry's heading
}

// candidate is an entry of either kind, with its score.
type candidate struct {
	Hit
	text  string
	body  func() string
	score float64
}

func (r *Register) candidates(rfcs func(RFC) bool, adrs func(ADR) bool) []candidate {
	var all []candidate
	for _, e := range r.RFCs {
		if rfcs(e) {
			all = append(all, candidate{Hit: Hit{RFC: e.Number, Title: e.Title, Path: cmp.Or(e.Path, r.files.Register), Line: e.Line, ID: e.ID(), Status: string(e.State)}, text: e.Text, body: e.Body})
		}
	}
	for _, e := range r.ADRs {
		if adrs(e) {
			all = append(all, candidate{Hit: Hit{ADR: e.Number, Title: e.Title, Path: e.Path, Line: e.Line, ID: e.ID(), Status: e.Phrase}, text: e.Text, body: e.Body})
		}
	}
	return all
}

// Search finds the entries of the register and the ledger that hold all the
// words, best first. A word matches the start of a word, whatever its case. An
// id finds its own entry first, then those that cite it.
func (r *Register) Search(words string) []Hit {
	for _, kind := range []entryKind{kindRFC, kindADR} {
		if n, ok := kind.typed(words); ok && hasPrefixFold(strings.TrimSpace(words), string(kind)) {
			// If no entry has the id, the words may name an Internet standard.
			if hits := r.search(kind.id(n), kind.id(n)); hits != nil {
				return hits
			}
		}
	}
	return r.search(words, "")
}

func (r *Register) search(words, id string) []Hit {
	query := rank.Parse(words)
	all := r.candidates(func(RFC) bool { return true }, func(a ADR) bool { return !a.parsed().isRecordFile() })
	for i, c := range all {
		if all[i].score = query.Score(c.Title, c.text); c.ID == id {
			all[i].score = math.Inf(1)
		}
	}
	return bestHits(all, query, len(all))
}

// How alike two entries must be, from 0 to 1, to be called related.
const (
	relatedLikeness = 0.2
	mostRelated     = 3
)

// Related returns up to three ADRs and withdrawn RFCs on the same subject as
// rfc, which need not be in the register. Most RFCs have none.
func (r *Register) Related(rfc RFC) []Hit {
	all := r.candidates(
		func(e RFC) bool { return e.State == Withdrawn && (e.Number != rfc.Number || e.Title != rfc.Title) },
		func(e ADR) bool { return !slices.Contains(rfc.ADRs, e.Number) && e.Path != rfc.Path })
	title := rank.TermsOf(rfc.Title)
	titles := mapSlice(all, func(c candidate) rank.Terms { return rank.TermsOf(c.Title) })
	// Only an entry whose title shares a word is read in full.
	var near []candidate
	for i, likeness := range title.Likeness(titles) {
		if likeness > 0 {
			all[i].score = likeness
			near = append(near, all[i])
		}
	}
	slices.SortStableFunc(near, byScore)
	near = near[:min(len(near), 10*mostRelated)]
	bodies := mapSlice(near, func(c candidate) rank.Terms { return rank.TermsOf(c.Title + " " + c.body()) })
	for i, likeness := range rank.TermsOf(rfc.Title + " " + rfc.Body()).Likeness(bodies) {
		if near[i].score = (near[i].score + likeness) / 2; near[i].score < relatedLikeness {
			near[i].score = 0
		}
	}
	return bestHits(near, rank.Query{}, mostRelated)
}

func byScore(a, b candidate) int { return cmp.Compare(b.score, a.score) }

func bestHits(all []candidate, query rank.Query, most int) []Hit {
	slices.SortStableFunc(all, byScore)
	var hits []Hit
	for _, c := range all {
		if c.score <= 0 || len(hits) == most {
			break
		}
		c.Excerpt = query.Excerpt(c.body())
		hits = append(hits, c.Hit)
	}
	return hits
}
