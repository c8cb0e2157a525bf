// Package scope gives the patterns of "Applies to" and of areas their meaning.
//
// A pattern is a path from the repository's root, or a glob with *, **, ?, [a-z]
// and {a,b}. One that names a folder covers all below it. A glob with no slash,
// such as *.sql, matches at any depth.
package scope

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

const wildcards = "*?[{"

// Covers reports whether a pattern matches a path from the repository's root.
func Covers(pattern, name string) bool {
	return pattern != "" && covers(clean(pattern), globs(pattern), clean(name))
}

func covers(plain string, globs []string, name string) bool {
	// Brackets are also plain characters of paths, as in app/[id].
	if rest, opens := strings.CutPrefix(name, plain); opens && (rest == "" || rest[0] == '/') {
		return true
	}
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// Names reports whether a pattern is an area's name, or words that hold it.
func Names(pattern, area string) bool {
	words := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("()", r) }), " ") + " "
	}
	return area != "" && strings.Contains(words(pattern), words(area))
}

// Valid reports whether a pattern is well formed, and stays within the repository.
func Valid(pattern string) bool {
	return pattern != "" && doublestar.ValidatePattern(pattern) && !slices.Contains(strings.Split(pattern, "/"), "..")
}

// Quote returns the pattern that covers just one file or folder.
func Quote(name string) string {
	var b strings.Builder
	for _, r := range clean(name) {
		if strings.ContainsRune(wildcards+`]}\`, r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return "/" + b.String()
}

// Stem returns the file or folder within which all that a pattern covers lies. The root is "".
func Stem(pattern string) string {
	stem := clean(pattern)
	if at := strings.IndexAny(stem, wildcards+`\`); at >= 0 {
		return clean(path.Dir(stem[:at] + "_"))
	}
	return stem
}

// clean returns a path with no slash at either end. The root is "".
func clean(name string) string { return path.Clean("/" + name)[1:] }

// globs returns the globs that together match what a pattern covers.
func globs(pattern string) []string {
	glob := clean(pattern)
	switch {
	case pattern == "":
		return nil
	case glob == "":
		return []string{"**"}
	case !strings.Contains(pattern, "/") && strings.ContainsAny(glob, "*?"):
		glob = "**/" + glob
	}
	if last := path.Base(glob); last == "**" || strings.Contains(last, "*.") && !strings.HasSuffix(pattern, "/") {
		return []string{glob}
	}
	return []string{glob, glob + "/**"}
}
