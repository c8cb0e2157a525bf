package site

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// allowed returns the attributes that an element may keep beside its id, and whether
// an entry may use it at all. Addresses are judged later, by [builder.link].
func allowed(tag atom.Atom) (attributes []string, ok bool) {
	switch tag {
	case atom.A:
		return []string{"href", "name", "title"}, true
	case atom.Img:
		return []string{"src", "alt", "title", "width", "height"}, true
	case atom.Td, atom.Th:
		return []string{"align", "colspan", "rowspan"}, true
	case atom.Ol:
		return []string{"start"}, true
	case atom.Details:
		return []string{"open"}, true
	case atom.Abbr:
		return []string{"title"}, true
	case atom.P, atom.Div:
		return []string{"align"}, true
	case atom.B, atom.Blockquote, atom.Br, atom.Caption, atom.Code, atom.Dd, atom.Del, atom.Dl, atom.Dt, atom.Em, atom.Figcaption, atom.Figure,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Hr, atom.I, atom.Ins, atom.Kbd, atom.Li, atom.Mark, atom.Pre, atom.S, atom.Samp,
		atom.Small, atom.Span, atom.Strong, atom.Sub, atom.Summary, atom.Sup, atom.Table, atom.Tbody, atom.Tfoot, atom.Thead, atom.Tr, atom.U, atom.Ul:
		return nil, true
	}
	return nil, false
}

// sanitize reads HTML into a tree under one div. Any tag that is not allowed
// becomes text, so a script is inert and List<String> keeps its words. Comments
// are left out, as GitHub leaves them.
func sanitize(markup io.Reader) (*html.Node, error) {
	var safe bytes.Buffer
	for tokens, end := html.NewTokenizer(markup), false; !end; {
		kind := tokens.Next()
		tokens.NextIsNotRawText()
		typed := string(tokens.Raw())
		token := tokens.Token()
		attributes, ok := allowed(token.DataAtom)
		switch end = kind == html.ErrorToken; {
		case kind == html.TextToken:
			safe.WriteString(token.String())
		case kind == html.CommentToken && strings.HasPrefix(typed, "<!--") && strings.HasSuffix(typed, "-->"):
		case typed == `<input disabled="" type="checkbox">`: // of a task list
			safe.WriteString("☐")
		case typed == `<input checked="" disabled="" type="checkbox">`:
			safe.WriteString("☑")
		case ok:
			token.Attr = slices.DeleteFunc(token.Attr, func(a html.Attribute) bool {
				namesLanguage := token.DataAtom == atom.Code && a.Key == "class" && strings.HasPrefix(a.Val, "language-") && len(strings.Fields(a.Val)) == 1
				return a.Key != "id" && !slices.Contains(attributes, a.Key) && !namesLanguage
			})
			safe.WriteString(token.String())
		default:
			safe.WriteString(html.EscapeString(typed))
		}
	}
	nodes, err := html.ParseFragment(&safe, element("div"))
	return element("div", nodes...), err
}
