// Package site turns a register into a static web site: a front page, a page for
// each entry, and a picture of what superseded and amended what.
//
// The pages link to one another by relative addresses and load nothing from
// elsewhere. Entries are not trusted: see sanitize.go and links.go. What is in
// force is for package query to say.
package site

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"strings"
	"sync"

	"github.com/rfcgate/rfcgate/register"
)

// Source is what a site is made from.
type Source struct {
	Title    string
	Register *register.Register
	Files    register.Files // that Register was parsed from
	// Repository is where images and linked files are looked for. It must not
	// follow links out of itself, as the FS of an [os.Root] does not.
	Repository fs.FS
	// Root is the folder of Repository that the paths of Files start from.
	Root string
	// FileURL, followed by a path, is the address of a file on the web. Without
	// it, links to files other than entries and images become plain text.
	FileURL string
}

// Site is a finished site.
type Site struct {
	// Files holds the contents, by slash path.
	Files map[string][]byte
	Pages int
	// Warnings tell of what could not be shown or linked, and why.
	Warnings []Warning
}

// Warning is about a place in one of [Source.Files].
type Warning struct {
	Path    string
	Line    int
	Message string
}

const (
	frontPage   = "index.html"
	historyPage = "history.html"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"title": titleHTML}).ParseFS(assets, "assets/pages.html"))
})

// builder holds a site while it is made.
type builder struct {
	Source
	site     Site
	entries  []*entry
	byID     map[string]*entry   // in lower case; the first, where entries share one
	byPath   map[string][]*entry // from the repository's root
	byAnchor map[target]*entry   // the first of a file to have it
	images   map[string]string   // the address of each file that was looked at, or ""
}

// Build makes the site. It reads the repository, and writes nothing.
func Build(source Source) (Site, error) {
	b := &builder{Source: source, site: Site{Files: map[string][]byte{}},
		byID: map[string]*entry{}, byPath: map[string][]*entry{}, byAnchor: map[target]*entry{}, images: map[string]string{}}
	b.collect()
	// A link may name a heading of any page, so all are read before any is linked.
	reader := newReader(source.Files)
	for _, e := range b.entries {
		reader.read(e)
		for anchor := range e.anchors {
			at := target{path: e.Path, fragment: anchor}
			b.byAnchor[at] = cmp.Or(b.byAnchor[at], e)
		}
	}
	for _, e := range b.entries {
		b.link(e)
	}
	err := b.writePages()
	return b.site, err
}

// page is what every template is given.
type page struct {
	Site, Title, Name string
	Sections          []section
	Areas             []string
	Families          []*family
	Entry             *entry
}

func (b *builder) writePages() error {
	pages := []page{
		{Name: frontPage, Sections: sections(b.entries), Areas: areas(b.entries)},
		{Name: historyPage, Title: "History", Families: families(b.entries)},
	}
	for _, e := range b.entries {
		pages = append(pages, page{Name: e.Page, Title: e.ID + " " + strings.ReplaceAll(e.Title, "`", ""), Entry: e})
	}
	b.site.Pages = len(pages)
	for _, p := range pages {
		p.Site = b.Title
		layout := p.Name
		if p.Entry != nil {
			layout = "entry"
		}
		var out bytes.Buffer
		if err := templates().ExecuteTemplate(&out, layout, p); err != nil {
			return err
		}
		b.site.Files[p.Name] = out.Bytes()
	}
	for _, name := range []string{"assets/site.css", "assets/site.js", "assets/icon.svg"} {
		b.site.Files[name], _ = assets.ReadFile(name) // embedded
	}
	index, err := searchIndex(b.entries)
	b.site.Files["assets/search-index.js"] = index
	return err
}

// searchIndex is a script, since a page at a file: address may not fetch data.
func searchIndex(entries []*entry) ([]byte, error) {
	type row struct {
		ID      string   `json:"id"`
		Title   string   `json:"title"`
		Page    string   `json:"page"`
		State   state    `json:"state"`
		Status  string   `json:"status"`
		Note    string   `json:"note,omitempty"`
		Date    string   `json:"date,omitempty"`
		Areas   []string `json:"areas,omitempty"`
		Instead string   `json:"instead,omitempty"` // the page of its successor, or of an RFC's ADR
		Summary string   `json:"summary,omitempty"`
		Text    string   `json:"text"` // a line for each block
	}
	rows := make([]row, len(entries))
	for i, e := range entries {
		rows[i] = row{e.ID, e.Title, e.Page, e.State, e.Status, e.Note, e.Date, e.Areas, "", e.Summary, e.text}
		if len(e.Decisions) > 0 {
			rows[i].Instead = e.Decisions[0].Page
		} else if e.State == retired && len(e.Banner.Links) > 0 {
			rows[i].Instead = e.Banner.Links[0].Page
		}
	}
	data, err := json.Marshal(rows)
	return fmt.Appendf(nil, "receiveIndex(%s);\n", data), err
}

func (b *builder) warn(e *entry, line int, format string, args ...any) {
	b.site.Warnings = append(b.site.Warnings, Warning{e.file, line, fmt.Sprintf(format, args...)})
}
