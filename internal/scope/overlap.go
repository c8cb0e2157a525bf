package scope

import (
	"slices"
	"strings"
)

// Past these sizes, two patterns are taken to overlap without a look.
const mostAlternatives, longestPattern = 64, 1024

// Overlap reports whether some path could be covered by both patterns. In doubt,
// as over a malformed pattern, it says yes.
func Overlap(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	left, sureLeft := alternatives(a)
	right, sureRight := alternatives(b)
	if !sureLeft || !sureRight || Covers(a, b) && !strings.ContainsAny(b, `*?\`) || Covers(b, a) && !strings.ContainsAny(a, `*?\`) {
		return true
	}
	return slices.ContainsFunc(left, func(x []string) bool {
		return slices.ContainsFunc(right, func(y []string) bool { return meet(x, y, "**", segmentsMeet) })
	})
}

// alternatives returns the segments of each glob that a pattern's braces stand for.
func alternatives(pattern string) (all [][]string, sure bool) {
	if !Valid(pattern) || len(pattern) > longestPattern {
		return nil, false
	}
	for todo := globs(pattern); len(todo) > 0; todo = todo[1:] {
		if len(all)+len(todo) > mostAlternatives {
			return nil, false
		}
		if expanded := expandBraces(todo[0]); expanded != nil {
			todo = append(todo, expanded...)
		} else {
			all = append(all, strings.Split(clean(todo[0]), "/"))
		}
	}
	return all, true
}

// expandBraces expands the first pair of braces to close, or returns nil.
func expandBraces(glob string) (expanded []string) {
	var cuts []int
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			i++
		case c == '[':
			i += classLength(glob[i:]) - 1
		case c == '{':
			cuts = []int{i}
		case c == ',' && cuts != nil:
			cuts = append(cuts, i)
		case c == '}' && cuts != nil:
			for n, end := range append(cuts[1:], i) {
				expanded = append(expanded, glob[:cuts[0]]+glob[cuts[n]+1:end]+glob[i+1:])
			}
			return expanded
		}
	}
	return nil
}

// classLength returns the length of the class that opens a glob, such as [a-z].
func classLength(glob string) int {
	for i := 1; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case ']':
			return i + 1
		}
	}
	return len(glob)
}

// The wildcards of a segment, as characters that no path has.
const anyRun, anyOne rune = -1, -2

func segmentsMeet(a, b string) bool {
	return meet(characters(a), characters(b), anyRun, func(x, y rune) bool { return x == y || x == anyOne || y == anyOne })
}

// characters reads a segment. A class may also be meant as written, so it stands for any run.
func characters(segment string) (all []rune) {
	for skip, escaped, i := 0, false, 0; i < len(segment); i += skip {
		r := []rune(segment[i:min(i+4, len(segment))])[0]
		skip = len(string(r))
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
			continue
		case r == '*':
			r = anyRun
		case r == '?':
			r = anyOne
		case r == '[':
			r, skip = anyRun, classLength(segment[i:])
		}
		all = append(all, r)
	}
	return all
}

// meet reports whether two sequences can stand for the same one, where star
// stands for any run of items.
func meet[T comparable](a, b []T, star T, agree func(x, y T) bool) bool {
	// below[j] says whether a[i+1:] meets b[j:], and row[j] whether a[i:] does.
	below, row := make([]bool, len(b)+2), make([]bool, len(b)+2)
	for i := len(a); i >= 0; i-- {
		for j := len(b); j >= 0; j-- {
			switch {
			case i < len(a) && a[i] == star, j < len(b) && b[j] == star:
				row[j] = below[j] || row[j+1]
			case i < len(a) && j < len(b):
				row[j] = below[j+1] && agree(a[i], b[j])
			default:
				row[j] = i == len(a) && j == len(b)
			}
		}
		below, row = row, below
	}
	return below[0]
}
