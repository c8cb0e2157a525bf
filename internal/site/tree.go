package site

import (
	"html/template"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

func element(tag string, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	retag(n, tag)
	for _, child := range children {
		n.AppendChild(child)
	}
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func retag(n *html.Node, tag string) { n.Data, n.DataAtom = tag, atom.Lookup([]byte(tag)) }

func attribute(n *html.Node, key string) (value string, found bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

// take removes an attribute, however often it is given, and returns its value.
func take(n *html.Node, key string) string {
	value, _ := attribute(n, key)
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	return value
}

func set(n *html.Node, key, value string) *html.Node {
	take(n, key)
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	return n
}

func within(n *html.Node, tags ...atom.Atom) bool {
	for above := range n.Ancestors() {
		if slices.Contains(tags, above.DataAtom) {
			return true
		}
	}
	return false
}

// words returns a node's text on one line. Blocks are parted by the line ends between them.
func words(n *html.Node) string {
	var text strings.Builder
	if n.Type == html.TextNode {
		text.WriteString(n.Data)
	}
	for below := range n.Descendants() {
		if below.Type == html.TextNode {
			text.WriteString(below.Data)
		} else if alt, ok := attribute(below, "alt"); ok || below.DataAtom == atom.Br {
			text.WriteString(" " + alt + " ")
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

// inner returns what a tree from sanitize holds.
func inner(tree *html.Node) template.HTML {
	var out strings.Builder
	for child := range tree.ChildNodes() {
		_ = html.Render(&out, child) // a builder takes every write
	}
	return template.HTML(out.String())
}
