package register

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

var linkMarks = strings.NewReplacer("[", "&#91;", "]", "&#93;", "<", "&lt;", `\`, "&#92;", "`", "&#96;")

// fileLinks links from one file to those of ADRs: as adr-tools does, and by their
// ids where there is no number or little room.
func fileLinks(from string, form fieldForm, to ...ADR) string {
	return strings.Join(mapSlice(to, func(a ADR) string {
		text := fmt.Sprintf("%d. %s", a.Number, a.Title)
		if a.ID() != a.Number.String() || form == inColumn || form == inRow {
			text = a.ID()
		}
		return "[" + linkMarks.Replace(text) + "](" + pathFrom(from, a.Path) + ")"
	}), ", ")
}

// fileIDs names ADRs by their numbers, and links to those that have none.
func fileIDs(from string, to []ADR) []string {
	return mapSlice(to, func(a ADR) string {
		if a.Number == 0 && a.ID() != a.Number.String() {
			return fileLinks(from, inLine, a)
		}
		return a.ID()
	})
}

// pathFrom returns the address of a file from another.
func pathFrom(from, to string) string {
	up := ""
	for dir := path.Dir(from); ; dir, up = path.Dir(dir), up+"../" {
		if rest, within := below(dir, to); within {
			return up + strings.Join(mapSlice(strings.Split(rest, "/"), url.PathEscape), "/")
		}
	}
}

var linkToDocument = pattern.Lazy(`\[([^\[\]]*)\]\(([^()\s:#]+\.(?:md|markdown|mdx))(?:#[^()\s]*)?\)`)

// withoutNamedFiles takes out of a text the links to files that have no number, and
// returns their ids. A link that only its file's name numbers becomes an id.
func withoutNamedFiles(text string) (rest string, ids []string) {
	if !strings.Contains(text, "](") {
		return text, nil
	}
	rest = linkToDocument().ReplaceAllStringFunc(text, func(link string) string {
		m := linkToDocument().FindStringSubmatch(link)
		name, _ := url.PathUnescape(path.Base(m[2]))
		file := readFileName(name)
		_, _, named := kindADR.idAt(m[1])
		_, _, numbered := leadingNumber(m[1])
		switch {
		case file.number > 0 && !named && !numbered:
			return kindADR.id(file.number) + " "
		case file.role == fileEntry && file.number == 0 && (m[1] == file.stem || file.date != "" || !file.isZero() && !named && !numbered):
			ids = append(ids, file.stem)
			return ""
		}
		return link
	})
	return rest, ids
}

// withADRIDs reads the ids of a folder whose records are called RFCs as those of ADRs.
// Offsets stay as they are.
func (e *entry) withADRIDs(text string) string {
	if e.kind == kindRFC {
		return strings.ReplaceAll(text, string(kindRFC), string(kindADR))
	}
	return text
}

// fileSupersededBy changes the status wherever a file shows it, or gives it one.
func (e *entry) fileSupersededBy(others []ADR) []splice {
	words := "superseded by"
	if word := languageOf([]*entry{e})[statusSuperseded]; word != "superseded" {
		words = word + " →"
	}
	f, stated := e.field("status")
	reference, ids := fileLinks(e.doc.path, f.form, others...), strings.Join(fileIDs(e.doc.path, others), ", ")
	if stated {
		return append(e.withStatus(words, reference, ids), e.addToPair("superseded-by", idsOf(others))...)
	}
	if _, hasLines := e.lastLineField(); !hasLines {
		reference = ids
	}
	return e.withNewFields(nil, namedValue{"Status", words + " " + reference})
}

// fileLinked is linked for an entry that has a file of its own.
func (e *entry) fileLinked(name string, others []ADR) []splice {
	status, stated := e.field("status")
	listed, found := e.field(name)
	label, reference := capitalizedLike(name, "Status"), fileLinks(e.doc.path, status.form, others...)
	_, hasLines := e.lastLineField()
	switch {
	case found && listed.form != inMatter:
		return []splice{listed.extended(listed.inCell(reference))}
	case found, status.form == inMatter, !stated && !hasLines:
		return []splice{e.withMatterItems(strings.ReplaceAll(name, " ", "-"), fileIDs(e.doc.path, others)...)}
	case status.form == inHeading:
		return []splice{insertAt(status.valueAt.end, "\n\n"+label+" "+reference)}
	case status.form != inLine:
		return []splice{status.extended(name + " " + status.inCell(reference))}
	}
	return e.withNewFields(nil, namedValue{label, reference})
}

// readFileLinks reads the links that only files have: a supersession in another
// language, and those that a proposal's approval recorded.
func (a *ADR) readFileLinks(e *entry) {
	if f, ok := e.field("status"); ok && a.Status == "superseded" {
		a.link("superseded by", e.statusOf(f).at.of(f.value))
	}
	if !e.isProposalFile() || !strings.Contains(e.text, resolutionLead) {
		return
	}
	resolution := e.resolutionAt().of(e.text)
	blocks, _ := markdown.Blocks(resolution, 0, maxEntrySize)
	for _, b := range blocks {
		if text := resolution[b.Start:b.End]; opensWithLink(text) {
			a.linkPhrases(text)
		}
	}
}

// Links names what an ADR is linked to by ids, so those that have no number too.
type Links struct{ Supersedes, SupersededBy, Amends, AmendedBy []string }

// Links returns the ADR's links.
func (a ADR) Links() Links {
	kind := cmp.Or(a.parsed().kind, kindADR)
	ids := func(numbers []ADRNumber, named []string) []string {
		return slices.Concat(mapSlice(numbers, func(n ADRNumber) string { return kind.id(int(n)) }), named)
	}
	return Links{ids(a.Supersedes, a.named.Supersedes), ids(a.SupersededBy, a.named.SupersededBy), ids(a.Amends, a.named.Amends), ids(a.AmendedBy, a.named.AmendedBy)}
}
