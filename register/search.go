package register

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/rank"
)

// Hit is an entry that was found. One of RFC and ADR is set.
type Hit struct {
	RFC     RFCNumber
	ADR     ADRNumber
	Title   string
	Excerpt string // one line of plain text
	Path    string
	Line    int // of the entry's heading
}

// Match is a hit, with how well it answers the question.
type Match struct {
	Hit
	Score float64
	// Index is the entry's place in the register's ADRs if IsADR is set. Otherwise it
	// is that in its RFCs, which the unmerged ones follow.
	Index int
	IsADR bool
}

// candidate is an entry of either kind.
type candidate struct {
	Match
	entry  *entry
	id     string
	at     int  // where its excerpt is
	hasAll bool // of the words
}

func (r *Register) candidates(rfcs []RFC, wantRFC func(RFC) bool, wantADR func(ADR) bool) []candidate {
	all := make([]candidate, 0, len(rfcs)+len(r.ADRs))
	add := func(hit Hit, index int, isADR bool, id string, e *entry) {
		all = append(all, candidate{Match: Match{Hit: hit, Index: index, IsADR: isADR}, entry: e, id: id, at: e.headEnd})
	}
	for i, e := range rfcs {
		if wantRFC(e) {
			add(Hit{RFC: e.Number, Title: e.Title, Path: cmp.Or(e.Path, r.files.Register), Line: e.Line}, i, false, e.ID(), e.parsed())
		}
	}
	for i, e := range r.ADRs {
		if wantADR(e) {
			add(Hit{ADR: e.Number, Title: e.Title, Path: e.Path, Line: e.Line}, i, true, e.ID(), e.parsed())
		}
	}
	return all
}

// Ask ranks the entries of the register and the ledger, and any unmerged RFCs, by
// their relevance to a question or some words, best first. It needs neither every
// word nor its exact form, and leaves out entries that have too little of the question.
// An id finds its own entry first, then those that cite it.
func (r *Register) Ask(question string, unmerged ...RFC) []Match {
	return mapSlice(r.ranked(question, unmerged), candidate.excerpted)
}

// Search is [Register.Ask] for the entries that hold all the words. A word matches
// its other forms, and the start of a longer one, whatever its case.
func (r *Register) Search(words string) []Hit {
	var hits []Hit
	for _, c := range r.ranked(words, nil) {
		if c.hasAll {
			hits = append(hits, c.excerpted().Hit)
		}
	}
	return hits
}

// typedID matches an id as people type it.
var typedID = pattern.Lazy(`(?i)\b(adr|rfc)[-_ #]*(\d{1,9})\b`)

// namedScore puts an entry that is named by its id above any other.
const namedScore = 1e6

func (r *Register) ranked(question string, unmerged []RFC) []candidate {
	all := r.candidates(slices.Concat(r.RFCs, unmerged), func(RFC) bool { return true }, func(a ADR) bool { return !a.parsed().isRecordFile() })
	named := []string{strings.TrimSpace(question)}
	question = typedID().ReplaceAllStringFunc(question, func(typed string) string {
		m := typedID().FindStringSubmatch(typed)
		n, _ := strconv.Atoi(m[2])
		id := entryKind(strings.ToUpper(m[1])).id(n)
		// If no entry has or cites the id, the words may name an Internet standard.
		if !slices.ContainsFunc(all, func(c candidate) bool { return c.id == id || strings.Contains(c.entry.text, id) }) {
			return strings.ToLower(typed)
		}
		named = append(named, id)
		return id
	})
	texts := mapSlice(all, func(c candidate) rank.Text { return rank.Text{Title: c.Title, Text: c.entry.text, Body: c.at} })
	for i, result := range rank.Parse(question).Rank(texts) {
		c := &all[i]
		c.Score, c.hasAll, c.at = result.Score, result.All, max(result.At, c.at)
		if slices.Contains(named, c.id) {
			c.Score, c.hasAll = namedScore, true
		}
	}
	return best(all)
}

// How alike two entries must be, from 0 to 1, to be called related.
const (
	relatedLikeness = 0.2
	mostRelated     = 3
)

// Related returns up to three ADRs and withdrawn RFCs on the same subject as
// rfc, which need not be in the register. Most RFCs have none.
func (r *Register) Related(rfc RFC) []Hit {
	all := r.candidates(r.RFCs,
		func(e RFC) bool { return e.State == Withdrawn && (e.Number != rfc.Number || e.Title != rfc.Title) },
		func(e ADR) bool { return !slices.Contains(rfc.ADRs, e.Number) && e.Path != rfc.Path })
	title := rank.TermsOf(rfc.Title)
	titles := mapSlice(all, func(c candidate) rank.Terms { return rank.TermsOf(c.Title) })
	// Only an entry whose title shares a word is read in full.
	var near []candidate
	for i, likeness := range title.Likeness(titles) {
		if likeness > 0 {
			all[i].Score = likeness
			near = append(near, all[i])
		}
	}
	slices.SortStableFunc(near, byScore)
	near = near[:min(len(near), 10*mostRelated)]
	bodies := mapSlice(near, func(c candidate) rank.Terms { return rank.TermsOf(c.Title + " " + c.body()) })
	for i, likeness := range rank.TermsOf(rfc.Title + " " + rfc.Body()).Likeness(bodies) {
		if near[i].Score = (near[i].Score + likeness) / 2; near[i].Score < relatedLikeness {
			near[i].Score = 0
		}
	}
	var hits []Hit
	for _, c := range best(near) {
		if len(hits) < mostRelated {
			hits = append(hits, c.excerpted().Hit)
		}
	}
	return hits
}

func byScore(a, b candidate) int { return cmp.Compare(b.Score, a.Score) }

// best sorts those that scored.
func best(all []candidate) []candidate {
	all = slices.DeleteFunc(all, func(c candidate) bool { return c.Score <= 0 })
	slices.SortStableFunc(all, byScore)
	return all
}

func (c candidate) body() string { return c.entry.text[c.entry.headEnd:] }

func (c candidate) excerpted() Match {
	c.Excerpt = rank.Excerpt(c.body(), c.at-c.entry.headEnd)
	return c.Match
}
