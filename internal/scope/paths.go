package scope

import (
	"slices"
	"strings"
)

// Paths is a set of paths from the repository's root, to try many patterns on.
type Paths struct{ sorted []string }

// NewPaths returns the set of some paths.
func NewPaths(names ...string) Paths {
	sorted := make([]string, len(names))
	for i, name := range names {
		sorted[i] = clean(name)
	}
	slices.Sort(sorted)
	return Paths{sorted}
}

// Covered reports whether a pattern covers any of the paths.
func (p Paths) Covered(pattern string) bool {
	all := globs(pattern)
	if all == nil {
		return false
	}
	// Only paths that open as the pattern does need be tried.
	opening := all[0]
	if at := strings.IndexAny(opening, wildcards+`\`); at >= 0 {
		opening = strings.TrimSuffix(opening[:at], "/")
	}
	first, _ := slices.BinarySearch(p.sorted, opening)
	for _, name := range p.sorted[first:] {
		if !strings.HasPrefix(name, opening) {
			break
		}
		if covers(clean(pattern), all, name) {
			return true
		}
	}
	return false
}
