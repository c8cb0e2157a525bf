package site

import (
	"cmp"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// entry is an RFC or an ADR. The templates read its exported fields.
type entry struct {
	ID, Title, Date string
	Page            string // its file in the site
	Path, SourceURL string // of its file in the repository
	State           state
	Status          string // in words
	Note            string // why it does not hold as written
	Areas           []string
	Banner          *banner
	Fields          []field
	Summary         string
	Contents        []heading
	Body            template.HTML

	Decisions, Proposals []*entry // an RFC's ADRs, and an ADR's RFCs
	Supersedes, Amends   []*entry
	Family               *family

	file         string // as [register.Files] names it
	line         int
	ownFile      bool
	source       string // the whole entry
	markdown     string // its body
	standing     query.Standing
	supersededBy []string // directly
	adrIDs       []string // those that an RFC was promoted to

	tree    *html.Node
	anchors names
	text    string // for search
}

// field is one of the labelled values at the top of an entry.
type field struct {
	Label    string
	Value    template.HTML
	markdown string
	tree     *html.Node
}

// isDocument reports whether an entry's file may be published. A symbolic link
// could otherwise put any file on the site, such as .env or git's credentials.
func isDocument(repository fs.FS, name string) bool {
	info, err := fs.Lstat(repository, name)
	if err != nil || info.Mode().IsRegular() {
		return err == nil
	}
	target, errLink := fs.ReadLink(repository, name)
	named, errNamed := fs.Lstat(repository, path.Join(path.Dir(name), filepath.ToSlash(target)))
	reached, errReached := fs.Stat(repository, name)
	return cmp.Or(errLink, errNamed, errReached) == nil && os.SameFile(named, reached) && strings.EqualFold(path.Ext(target), path.Ext(name))
}

// collect lists the entries, newest first, with the links between them.
func (b *builder) collect() {
	ledger := query.NewLedger(b.Register)
	pages := names{"index": 1, "history": 1}
	heads := map[*entry][]register.Field{}
	add := func(e *entry, patterns []string, head []register.Field) {
		e.Path, e.ownFile = path.Join(b.Root, e.file), e.file != b.Files.Register && e.file != b.Files.Ledger
		if !isDocument(b.Repository, e.Path) {
			b.warn(e, e.line, "%s is reached by a link that does not lead straight to a Markdown file of the repository, so it is not on the site", e.ID)
			return
		}
		e.Page, e.Title, e.Note = pages.claim(fileName(e.ID))+".html", cmp.Or(e.Title, e.ID), e.standing.Note
		if b.FileURL != "" {
			e.SourceURL = b.fileURL(e.Path, "")
		}
		e.Areas, heads[e] = b.areasOf(e, patterns), head
		b.entries, b.byPath[e.Path] = append(b.entries, e), append(b.byPath[e.Path], e)
		if id := strings.ToLower(e.ID); b.byID[id] == nil {
			b.byID[id] = e
		}
	}
	for _, adr := range b.Register.ADRs {
		add(fromADR(adr, ledger), adr.AppliesTo(), adr.Fields())
	}
	for _, rfc := range b.Register.RFCs {
		if b.byPath[path.Join(b.Root, rfc.Path)] == nil || !b.Files.Folder { // else the file is its own record
			add(fromRFC(rfc, cmp.Or(rfc.Path, b.Files.Register), ledger.OfRFC(rfc)), rfc.AppliesTo(), rfc.Fields())
		}
	}
	// Longer numbers are higher, and names that open with a date sort by it.
	slices.SortStableFunc(b.entries, func(x, y *entry) int {
		return cmp.Or(len(idPattern().FindString(y.ID))-len(idPattern().FindString(x.ID)), strings.Compare(y.ID, x.ID))
	})
	for _, e := range b.entries {
		e.Decisions = b.find(e.adrIDs)
		for _, adr := range e.Decisions {
			adr.Proposals = append(adr.Proposals, e)
		}
		if e.State != promoted { // such an RFC has the standing of its ADRs
			for _, later := range b.find(e.supersededBy) {
				later.Supersedes = append(later.Supersedes, e)
			}
			for _, later := range b.find(e.standing.AmendedBy) {
				later.Amends = append(later.Amends, e)
			}
		}
	}
	for _, e := range b.entries {
		e.Banner, e.Fields = b.banner(e), e.otherFields(heads[e])
		if strings.EqualFold(strings.TrimSuffix(e.Note, ", not in force"), e.Status) {
			e.Note = ""
		}
	}
}

func fromADR(adr register.ADR, ledger *query.Ledger) *entry {
	e := &entry{ID: adr.ID(), Title: adr.Title, Date: adr.Date, Status: capital(cmp.Or(adr.Phrase, "no status")),
		file: adr.Path, line: adr.Line, source: adr.Text, markdown: adr.Body(), standing: ledger.Of(adr), supersededBy: ledger.SupersededBy(adr)}
	switch force := adr.Force(); {
	case e.standing.InForce:
		e.State, e.Status = inForce, "In force"
	case force.Deprecated:
		e.State, e.Status = retired, "Deprecated"
	case force.Accepted:
		e.State, e.Status = retired, "Superseded"
	default:
		e.State = stateOf(adr.State())
	}
	return e
}

func fromRFC(rfc register.RFC, file string, standing query.Standing) *entry {
	e := &entry{ID: rfc.ID(), Title: rfc.Title, Date: rfc.Raised, State: stateOf(rfc.State), Status: capital(string(rfc.State)),
		file: file, line: rfc.Line, source: rfc.Text, markdown: rfc.Body(), standing: standing, adrIDs: rfc.ADRIDs()}
	return e
}

func stateOf(proposal register.State) state {
	switch proposal {
	case register.Open:
		return open
	case register.Parked:
		return parked
	case register.Promoted:
		return promoted
	case register.Withdrawn:
		return declined
	}
	return unknown
}

// find returns those of some ids that the site has.
func (b *builder) find(ids []string) (found []*entry) {
	for _, id := range ids {
		if e := b.byID[strings.ToLower(id)]; e != nil && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	return found
}

// areasOf files an entry by its "Applies to", and by the subfolder that it is kept in.
func (b *builder) areasOf(e *entry, patterns []string) (areas []string) {
	for _, pattern := range patterns {
		areas = append(areas, areaOf(pattern))
	}
	for _, home := range []string{b.Files.Ledger, b.Files.Register} {
		if below, ok := strings.CutPrefix(path.Dir(e.file), home+"/"); ok {
			areas = append(areas, areaOf(below))
		}
	}
	slices.Sort(areas)
	return slices.Compact(areas)
}

var (
	markdownLink = pattern.Lazy(`\[[^\]]*\](?:\([^)]*\))?`)
	linkWords    = []string{"accepted", "amended", "amends", "and", "approved", "by", "superseded", "supersedes"}
)

// otherFields leaves out the fields that the page shows in its own way, unless they say more.
func (e *entry) otherFields(head []register.Field) (fields []field) {
	for _, f := range head {
		switch f.Name {
		case "title", "parent", "nav_order", "layout", "sidebar_position", "weight": // the rest are for other site generators
			continue
		case "date", "raised":
			if e.Date != "" && !strings.Contains(f.Value, " ") {
				continue
			}
		case "status", "supersedes", "superseded by", "amends", "amended by", "proposed as":
			if !e.saysMore(f.Value) {
				continue
			}
		}
		if f.Value != "" {
			fields = append(fields, field{Label: capital(f.Label), markdown: f.Value})
		}
	}
	return fields
}

// saysMore reports whether a field holds more than the entry's status and the links that its page has.
func (e *entry) saysMore(value string) bool {
	shown := slices.Concat(e.Decisions, e.Proposals, e.Supersedes, e.Amends)
	if e.Banner != nil {
		shown = append(shown, e.Banner.Links...)
	}
	for _, other := range shown {
		value = markdownLink().ReplaceAllStringFunc(value, func(link string) string {
			if other.ownFile && strings.Contains(link, path.Base(other.file)) || strings.HasPrefix(link, "["+other.ID+"]") {
				return ""
			}
			return link
		})
		value = strings.ReplaceAll(value, other.ID, "")
	}
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(value), isNotAlphanumeric), func(word string) bool {
		return !slices.Contains(linkWords, word) && !strings.Contains(strings.ToLower(e.Status), word)
	})
}

// Numbered reports whether the id is short. A file's name only repeats its title.
func (e *entry) Numbered() bool { return idPattern().FindString(e.ID) == e.ID }

// lineOf returns the line of the file on which the entry first has some text, or else its own.
func (e *entry) lineOf(text string) int {
	return e.line + strings.Count(e.source[:max(strings.Index(e.source, text), 0)], "\n")
}

func isNotAlphanumeric(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// fileName returns a name that needs no escaping in an address, and suits any file system.
func fileName(name string) string {
	name = strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r > unicode.MaxASCII || isNotAlphanumeric(r) }), "-")
	return cmp.Or(fmt.Sprintf("%.100s", name), "entry")
}

func capital(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}
