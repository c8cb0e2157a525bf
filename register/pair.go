package register

import "strings"

// Pair says which entry of one version of a file is which of another. The
// fields are indexes, or -1 where the entry was added or removed.
type Pair struct{ Before, After int }

// PairRFCs follows entries through renumbering and retitling. It pairs those
// with the same number and the same digest or title; then those with a digest
// that is unique among the rest; then a unique title; then the number alone.
// Pairs come in the order of after, followed by the entries that were removed.
func PairRFCs(before, after []RFC) []Pair {
	return pairEntries(mapSlice(before, rfcIdentity), mapSlice(after, rfcIdentity))
}

// PairADRs is PairRFCs for a ledger.
func PairADRs(before, after []ADR) []Pair {
	return pairEntries(mapSlice(before, adrIdentity), mapSlice(after, adrIdentity))
}

// identity is what an entry is known by. Its digest is costly, and is asked for
// only when the text has changed.
type identity struct {
	number, title, text string
	digest              func() Digest
}

func rfcIdentity(r RFC) identity { return identity{r.ID(), r.Title, r.Text, r.Digest} }
func adrIdentity(a ADR) identity { return identity{a.ID(), a.Title, a.Text, a.Digest} }

func (e identity) plainTitle() string {
	return strings.ToLower(strings.Join(strings.Fields(e.title), " "))
}

// pairingSteps is in order of trust. An empty key pairs with nothing.
var pairingSteps = []struct {
	key    func(identity) string
	unique bool
}{
	{key: func(e identity) string { return e.text }},
	{key: func(e identity) string { return e.number + string(e.digest()) }},
	{key: func(e identity) string { return e.number + " " + e.plainTitle() }},
	{key: func(e identity) string { return string(e.digest()) }, unique: true},
	{key: identity.plainTitle, unique: true},
	{key: func(e identity) string { return e.number }},
}

func pairEntries(before, after []identity) []Pair {
	pairs := make([]Pair, len(after))
	for i := range pairs {
		pairs[i] = Pair{-1, i}
	}
	taken := make([]bool, len(before))
	for _, step := range pairingSteps {
		olds := groupIndexes(before, step.key, func(i int) bool { return taken[i] })
		if len(olds) == 0 {
			continue
		}
		for key, news := range groupIndexes(after, step.key, func(i int) bool { return pairs[i].Before >= 0 }) {
			was := olds[key]
			if step.unique && (len(was) != 1 || len(news) != 1) {
				continue
			}
			// New entries are added at the top, so of several with one key the lowest are the old ones.
			for n := 1; n <= min(len(was), len(news)); n++ {
				old := was[len(was)-n]
				pairs[news[len(news)-n]].Before, taken[old] = old, true
			}
		}
	}
	for i, paired := range taken {
		if !paired {
			pairs = append(pairs, Pair{i, -1})
		}
	}
	return pairs
}

func groupIndexes(entries []identity, key func(identity) string, skip func(int) bool) map[string][]int {
	groups := map[string][]int{}
	for i, e := range entries {
		if skip(i) {
			continue
		}
		if k := key(e); k != "" {
			groups[k] = append(groups[k], i)
		}
	}
	return groups
}

func mapSlice[From, To any](from []From, f func(From) To) []To {
	to := make([]To, len(from))
	for i, v := range from {
		to[i] = f(v)
	}
	return to
}
