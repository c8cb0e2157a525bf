package site

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// link replaces every address in an entry by one that is safe and works, or by none,
// and finishes its HTML.
func (b *builder) link(e *entry) {
	e.Body, e.tree = b.linked(e, e.tree), nil
	for i, f := range e.Fields {
		e.Fields[i].Value = b.linked(e, f.tree)
	}
}

func (b *builder) linked(e *entry, tree *html.Node) template.HTML {
	for _, n := range slices.Collect(tree.Descendants()) {
		switch {
		case n.DataAtom == atom.A:
			b.anchor(e, n)
		case n.DataAtom == atom.Img:
			b.image(e, n)
		case n.Type == html.TextNode:
			b.mentions(e, n)
		}
	}
	return inner(tree)
}

// Why an address leads nowhere.
var (
	errScheme   = errors.New("is not a web address")
	errOutside  = errors.New("is outside the repository")
	errMissing  = errors.New("is not in the repository")
	errNoImage  = errors.New("is not a PNG, JPEG, GIF, WebP or SVG image of at most 20 MB")
	errUnlinked = errors.New("is not on this site")
)

// target is where an address leads: to the web, or to a path in the repository.
type target struct {
	web, path     string
	fragment      string // in lower case, as anchors are
	typedFragment string
}

// resolve reads an address as GitHub would in the entry's file.
func (e *entry) resolve(address string) (target, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil:
		return target{}, errScheme
	case u.Scheme == "" && u.Host != "":
		return target{web: "https:" + u.String()}, nil
	case (u.Scheme == "http" || u.Scheme == "https") && u.Host != "", u.Scheme == "mailto":
		return target{web: u.String()}, nil
	case u.Scheme != "":
		return target{}, errScheme
	}
	t := target{path: e.Path, fragment: strings.ToLower(u.Fragment), typedFragment: u.Fragment}
	if fromRoot, ok := strings.CutPrefix(u.Path, "/"); ok {
		t.path = path.Clean(fromRoot)
	} else if u.Path != "" {
		t.path = path.Join(path.Dir(e.Path), u.Path)
	}
	if !fs.ValidPath(t.path) || slices.Contains(strings.Split(strings.ToLower(t.path), "/"), ".git") {
		return target{}, errOutside
	}
	return t, nil
}

// anchor leaves the words of a link that leads nowhere, and says why on hover.
func (b *builder) anchor(e *entry, n *html.Node) {
	address := take(n, "href")
	if address == "" {
		retag(n, "span")
		return
	}
	if n.FirstChild == nil {
		n.AppendChild(textNode(address))
	}
	href, err := b.href(e, address)
	if err == nil {
		set(n, "href", href)
		return
	}
	retag(n, "span")
	set(n, "class", "unlinked")
	if errors.Is(err, errScheme) {
		set(n, "title", "This link "+err.Error())
	} else {
		set(n, "title", address+" "+err.Error())
	}
	if !errors.Is(err, errUnlinked) {
		b.warn(e, e.lineOf(address), "the link to %q %v, so it is shown as text", address, err)
	}
}

func (b *builder) href(e *entry, address string) (string, error) {
	t, err := e.resolve(address)
	if err != nil || t.web != "" {
		return t.web, err
	}
	if to := b.entryAt(e, t); to != nil {
		if to.anchors[t.fragment] > 0 {
			return to.Page + (&url.URL{Fragment: t.fragment}).String(), nil
		}
		return to.Page, nil
	}
	if t.fragment == "" && (t.path == path.Join(b.Root, b.Files.Register) || t.path == path.Join(b.Root, b.Files.Ledger)) {
		return frontPage, nil
	}
	// A browser will not open a data: address from a link.
	if image, err := b.publish(t.path); errors.Is(err, errMissing) {
		return "", err
	} else if err == nil && !strings.HasPrefix(image, "data:") {
		return image, nil
	}
	if b.FileURL == "" {
		return "", errUnlinked
	}
	return b.fileURL(t.path, t.typedFragment), nil
}

func (b *builder) fileURL(name, fragment string) string {
	return b.FileURL + (&url.URL{Path: "/" + name, Fragment: fragment}).String()[1:]
}

// entryAt returns the entry that a link from another leads to, or nil.
func (b *builder) entryAt(from *entry, t target) *entry {
	there := b.byPath[t.path]
	if len(there) == 0 {
		return nil
	}
	if there[0].ownFile {
		return there[0]
	}
	if t.path == from.Path && from.anchors[t.fragment] > 0 {
		return from
	}
	// An entry's own heading is #adr-0007, or #adr-0007--its-title.
	return cmp.Or(b.byID[idPattern().FindString(t.fragment)], b.byAnchor[target{path: t.path, fragment: t.fragment}])
}

var (
	idPattern  = pattern.Lazy(`(?i)\b(?:ADR|RFC)-\d{4,}\b`)
	inlineData = pattern.Lazy(`^data:image/(?:png|jpeg|gif|webp);base64,`)
)

// mentions links the ids of other entries in a run of text.
func (b *builder) mentions(e *entry, n *html.Node) {
	text, done := n.Data, 0
	if !strings.Contains(text, "ADR-") && !strings.Contains(text, "RFC-") || within(n, atom.A, atom.Code, atom.Pre, atom.Summary) {
		return
	}
	for _, at := range idPattern().FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		if to := b.byID[strings.ToLower(id)]; to != nil && to != e {
			hint := to.Title + " (" + cmp.Or(to.Note, strings.ToLower(to.Status)) + ")"
			n.Parent.InsertBefore(textNode(text[done:at[0]]), n)
			n.Parent.InsertBefore(set(set(element("a", textNode(id)), "href", to.Page), "title", hint), n)
			done = at[1]
		}
	}
	n.Data = text[done:]
}

// image shows one that the repository holds. One on the web becomes a link, so that
// reading a page tells no other server.
func (b *builder) image(e *entry, n *html.Node) {
	address := take(n, "src")
	alt := cmp.Or(strings.TrimSpace(take(n, "alt")), "Image")
	t, err := e.resolve(address)
	src := ""
	if inlineData().MatchString(address) {
		src, err = address, nil
	} else if err == nil && t.web == "" {
		src, err = b.publish(t.path)
	}
	if src != "" {
		set(set(n, "src", src), "alt", alt)
		return
	}
	n.Attr = nil
	n.AppendChild(textNode(alt))
	retag(set(n, "class", "absent-image"), "span")
	switch {
	case err != nil:
		set(n, "title", "This image "+err.Error())
		b.warn(e, e.lineOf(address), "the image %q %v, so it is left out", address, err)
	case !within(n, atom.A):
		retag(set(n, "href", t.web), "a")
	}
}

// publish copies an image into the site, and returns its address. It goes by the
// file's content, so that no other file is published under an image's name.
func (b *builder) publish(name string) (string, error) {
	const largest = 20 << 20
	src, seen := b.images[name]
	if !seen {
		info, err := fs.Stat(b.Repository, name)
		if err != nil {
			return "", errMissing
		}
		if info.Mode().IsRegular() && info.Size() <= largest {
			content, _ := fs.ReadFile(b.Repository, name) // what cannot be read is no image
			src = b.addImage(name, content)
		}
		b.images[name] = src
	}
	if src == "" {
		return "", errNoImage
	}
	return src, nil
}

func (b *builder) addImage(name string, content []byte) string {
	switch kind := strings.TrimPrefix(http.DetectContentType(content), "image/"); {
	case kind == "png", kind == "jpeg", kind == "gif", kind == "webp":
		sum := sha256.Sum256(content)
		file := fmt.Sprintf("images/%s-%x.%s", fileName(strings.TrimSuffix(path.Base(name), path.Ext(name))), sum[:6], kind)
		b.site.Files[file] = content
		return file
	case strings.EqualFold(path.Ext(name), ".svg") && strings.Contains(string(content), "<svg"):
		// As a file it could be opened by itself, and its scripts would run as the site's.
		return "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(content)
	}
	return ""
}
