package register

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// addADRFile writes a decision as the next file of a folder, in the layout of
// its neighbours. An empty folder gets that of adr-tools, unless it has the
// name that MADR uses.
func (ed *editor) addADRFile(d decision) {
	var models []*entry
	for _, a := range ed.ADRs {
		models = append(models, a.entry)
	}
	parts := nygardParts
	if path.Base(ed.files.Ledger) == "decisions" {
		parts = madrParts
	}
	parts = learnParts(models, parts)
	form := statusInSection
	if parts.isMADR() {
		form = statusInMatter
	}
	form = learn(models, form, func(e *entry) (statusForm, bool) {
		_, shown := e.field("status", "state")
		return e.statusForm(), shown
	})
	name := path.Join(ed.files.Ledger, fileNameFor(models, d))
	heading, date := fileHeading(models, d, !parts.isMADR()), d.at.Format(learnDateLayout(models))
	fields := []namedValue{{"Status", "Accepted"}, {"Date", date}, {"Formalizes", d.formalizes}, {"Supersedes", idsOf(d.supersedes)}, {"Amends", idsOf(d.amends)}}
	var top string
	switch form {
	case statusInMatter:
		fields[0].value = "accepted"
		top = matterFor(models, d, fields) + heading
	case statusInLine:
		top = matterFor(models, d, nil) + heading + learnHead(models, false).fields(fields)
	case statusInSection:
		top = matterFor(models, d, nil) + joinSome("\n\n", heading, "Date: "+date, enclose("Formalizes: ", d.formalizes, ""), statusSection(d))
	}
	text := top + "\n\n" + parts.write(d)
	lineEnd := learn(models, "\n", func(e *entry) (string, bool) { return e.doc.lineEnd(), true })
	file := &document{path: name}
	ed.splice(file, insertAt(0, strings.ReplaceAll(text+"\n", "\n", lineEnd)))
	ed.changeOf(file).added = []string{text}
	ed.linkBack(d, name)
}

func statusSection(d decision) string {
	text := "## Status\n\nAccepted"
	for _, a := range d.supersedes {
		text += "\n\nSupersedes " + fileLink(a.Number, a.Title, a.Path)
	}
	for _, a := range d.amends {
		text += "\n\nAmends " + fileLink(a.Number, a.Title, a.Path)
	}
	return text
}

var linkMarks = strings.NewReplacer("[", "&#91;", "]", "&#93;", "<", "&lt;", `\`, "&#92;", "`", "&#96;")

// fileLink links to an ADR's file as adr-tools does.
func fileLink(n ADRNumber, title, name string) string {
	return fmt.Sprintf("[%d. %s](%s)", n, linkMarks.Replace(title), url.PathEscape(path.Base(name)))
}

func fileNameFor(models []*entry, d decision) string {
	prefix, digits, dash := "", "0000", "-"
	if len(models) > 0 {
		m := adrFileName().FindStringSubmatch(path.Base(models[0].doc.path))
		if prefix, digits = m[1], m[2]; strings.HasPrefix(m[3], "_") {
			dash = "_"
		}
	}
	words := cmp.Or(slug(d.title, 80), strings.ToLower(d.from.Number.String()))
	return prefix + digitsLike(digits, int(d.number)) + dash + strings.ReplaceAll(words, "-", dash) + ".md"
}

// digitsLike writes a number with as many leading zeros as another has room for.
func digitsLike(digits string, n int) string {
	if strings.HasPrefix(digits, "0") || len(digits) == 4 {
		return fmt.Sprintf("%0*d", len(digits), n)
	}
	return strconv.Itoa(n)
}

func fileHeading(models []*entry, d decision, numbered bool) string {
	title := escapeTitle(d.title)
	withNumber := fmt.Sprintf("# %d. %s", d.number, title)
	heading := "# " + title
	if numbered {
		heading = withNumber
	}
	heading = learn(models, heading, func(e *entry) (string, bool) {
		if e.digits == (span{}) {
			return "# " + title, e.level == 1
		}
		start := markdown.LineStart(e.text, e.digits.start)
		opening := e.text[start:e.digits.start] + digitsLike(e.digits.of(e.text), int(d.number)) + e.text[e.digits.end:e.titleAt.start]
		return plainSpaces(opening) + title, e.text[start] == '#'
	})
	if got, err := parseADRFile("", []byte(heading), 0); err != nil || got.title != d.title {
		return withNumber // the title itself opens with something like a number
	}
	return heading
}

// matterFor returns front matter with the fields, and with the keys that
// place the neighbours in a documentation site.
func matterFor(models []*entry, d decision, fields []namedValue) string {
	var lines []string
	if len(models) > 0 {
		e := models[0]
		for _, f := range matterFields(e.text, frontMatter(e.text)) {
			switch label := f.label.of(e.text); f.name {
			case "parent", "grand_parent", "layout":
				lines = append(lines, label+" "+f.value)
			case "nav_order", "sidebar_position", "weight":
				lines = append(lines, fmt.Sprintf("%s %d", label, d.number))
			case "title":
				lines = append(lines, label+" "+strconv.Quote(d.title))
			}
		}
	}
	for _, f := range fields {
		lines = append(lines, enclose(strings.ToLower(f.name)+": ", f.value, ""))
	}
	return enclose("---\n", joinSome("\n", lines...), "\n---\n")
}
