package site

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// heading is a line of a page's contents.
type heading struct{ Anchor, Text string }

// contentAnchor is the only id that an entry's page has of its own.
const contentAnchor = "page-content"

// outline gives an entry's tree its anchors and an unbroken order of headings, lets
// a keyboard scroll what is wide, and takes the contents, summary and text from it.
func (e *entry) outline() {
	e.anchors = names{contentAnchor: 1}
	var levels []byte // of the headings above, as written
	for _, n := range slices.Collect(e.tree.Descendants()) {
		if id := cmp.Or(take(n, "id"), take(n, "name")); id != "" {
			set(n, "id", e.anchors.claim(strings.ToLower(id)))
		}
		switch n.DataAtom {
		case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
			text := words(n)
			if text == "" {
				retag(n, "div")
				continue
			}
			levels = append(slices.DeleteFunc(levels, func(level byte) bool { return level >= n.Data[1] }), n.Data[1])
			retag(n, "h"+strconv.Itoa(min(len(levels)+1, 6)))
			anchor, named := attribute(n, "id")
			if !named {
				anchor = e.anchors.claim(slug(text))
				set(n, "id", anchor)
			}
			if len(levels) == 1 && n.Parent == e.tree {
				e.Contents = append(e.Contents, heading{anchor, text})
			}
		case atom.Pre:
			set(n, "tabindex", "0")
			if code := n.FirstChild; code != nil && code.DataAtom == atom.Code {
				if class, ok := attribute(code, "class"); ok {
					language := strings.TrimPrefix(class, "language-")
					set(n, "data-language", language)
					colour(code, language)
				}
			}
		case atom.Table:
			set(n, "tabindex", "0")
		case atom.Th:
			if words(n) == "" {
				retag(n, "td")
			}
		}
	}
	var text strings.Builder
	for block := range e.tree.ChildNodes() {
		if line := words(block); line != "" {
			text.WriteString(line + "\n")
		}
	}
	e.text, e.Summary = text.String(), summary(e.tree)
}

// names hands out names that differ, as GitHub does for headings: a, a-1, a-2.
type names map[string]int

func (used names) claim(name string) string {
	free := name
	for used[free] > 0 {
		free = name + "-" + strconv.Itoa(used[name])
		used[name]++
	}
	used[free]++
	return free
}

// slug returns GitHub's anchor for a heading, so that links written for GitHub work.
func slug(text string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.In(r, unicode.L, unicode.N, unicode.M):
			return unicode.ToLower(r)
		}
		return -1
	}, text), "section")
}

// summaryHeadings open the sections that say most in their first paragraph, best first.
var summaryHeadings = []string{"abstract", "summary", "decision outcome", "decision", "entscheidung", "proposal"}

// summary returns the start of an entry's most telling paragraph.
func summary(tree *html.Node) string {
	const longest = 260 // characters
	var best *html.Node
	bestRank, rank := len(summaryHeadings)+1, len(summaryHeadings)
	for n := range tree.ChildNodes() {
		if n.DataAtom == atom.H2 {
			if rank = slices.Index(summaryHeadings, strings.ToLower(words(n))); rank < 0 {
				rank = len(summaryHeadings)
			}
		} else if n.DataAtom == atom.P && rank < bestRank {
			best, bestRank = n, rank
		}
	}
	if best == nil {
		return ""
	}
	opening, next := words(best), best.NextSibling
	for next != nil && next.Type != html.ElementNode {
		next = next.NextSibling
	}
	// "Chosen option: A, because" goes on in a list.
	if next != nil && (next.DataAtom == atom.Ul || next.DataAtom == atom.Ol) && !strings.HasSuffix(opening, ".") {
		for item := range next.ChildNodes() {
			if item.DataAtom == atom.Li {
				opening += " • " + words(item)
			}
		}
	}
	text := []rune(opening)
	if len(text) > longest {
		return strings.TrimSpace(string(text[:longest])) + "…"
	}
	return string(text)
}
