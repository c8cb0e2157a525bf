package register

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// ADR is one entry of the ledger. Its methods are safe for concurrent use.
type ADR struct {
	Number ADRNumber
	Title  string
	Status string // its first word in lower case: accepted, superseded, deprecated, proposed…, or ""
	// Phrase is the whole status without its links and remarks: "accepted", "on hold",
	// "partly superseded". Both are in English where the file's own word is known.
	Phrase string
	Date   string // YYYY-MM-DD, or ""
	Path   string
	Line   int
	// Text is the whole entry, or the whole file in a folder, with LF line
	// ends and no separator or blank line after it.
	Text string

	Supersedes, SupersededBy, Amends, AmendedBy []ADRNumber

	id    string // of a file
	named Links  // to the files that have no number
	entry *entry
}

// ID returns what the ADR is called: ADR-0007, RFC-0068 for an accepted RFC that is
// its own record, or the stem of a file that has no number.
func (a ADR) ID() string { return cmp.Or(a.id, a.Number.String()) }

// linkPhrase matches "superseded by ADR-0006 and ADR-0007" in a status.
var linkPhrase = pattern.Lazy(`(?i)\b(super[sc]edes|super[sc]eded(?: in part| partly| partially)?[ -]by|amends|amended[ -]by)((?:[\s:,&*]|and\b|ADR.?\d+|\[[^\]]*\](?:\([^)]*\))?)+)`)

// linkTarget matches the text of a link to an ADR's file: "[4. Title]".
var linkTarget = pattern.Lazy(`\[(?:(?i:ADR).?)?(\d+)[^\]]*\](?:\([^)]*\))?|\[[^\]]*\]\((?:[^)]*/)?(\d+)[^)]*\)`)

func newADR(e *entry) ADR {
	a := ADR{Number: ADRNumber(e.number), Title: e.title, Path: e.doc.path, Line: e.line, Text: e.text, entry: e}
	said, _ := e.status()
	a.Status, a.Phrase = e.adrStatus(), said.phrase
	switch status, found := e.field("status", "state"); {
	case e.file != nil:
		a.id, a.Date = e.id(), e.file.date
		if said.state != Unknown {
			a.Status = statusWord(a.Phrase)
		}
		// Whatever a folder calls an accepted proposal, or if it says nothing, it is in force.
		if e.file.isRecord && !slices.Contains([]string{"superseded", "partly", "partially", "deprecated", "obsolete", "retired"}, a.Status) {
			a.Status = "accepted"
		}
	case found:
		a.Date = e.date("date")
		e.checkStatus(status)
	default:
		a.Date = e.date("date")
		e.noteDefect(0, ruleMissingStatus, e.id()+" has no status line", "write **Status:** Accepted below the heading")
	}
	for _, fields := range [][]headField{e.fields, e.pairs} {
		for _, f := range fields {
			switch {
			case f.name == "status":
				a.linkPhrases(f.value)
			case f.form == inMatter && knownFields[strings.ReplaceAll(f.name, "_", " ")]:
				a.link(strings.ReplaceAll(f.name, "_", " "), matterList(f.value))
			default:
				a.link(f.name, f.value)
			}
		}
	}
	if e.file != nil {
		a.readFileLinks(e)
	}
	return a
}

// linkPhrases reads the links in a status.
func (a *ADR) linkPhrases(status string) {
	if len(status) <= len("superseded") {
		return
	}
	for _, m := range linkPhrase().FindAllStringSubmatch(a.entry.withADRIDs(plainSpaces(status)), -1) {
		a.link(strings.Replace(fieldName(m[1]), "superced", "supersed", 1), m[2])
	}
}

var supersededLine = pattern.Lazy(`(?i)\n[*_]*super[sc]eded by`)

// adrStatus returns the status's first word. adr-tools writes "Superseded by"
// below whatever links the Status section has, so that counts on any line.
func (e *entry) adrStatus() string {
	status, _ := e.field("status", "state")
	if strings.Contains(status.value, "\n") && supersededLine().MatchString(plainSpaces(status.value)) {
		return "superseded"
	}
	return strings.Replace(statusWord(status.value), "superced", "supersed", 1)
}

func (a *ADR) link(relation, targets string) {
	var list *[]ADRNumber
	var named *[]string
	switch relation {
	case "supersedes", "partly supersedes", "partially supersedes":
		list, named = &a.Supersedes, &a.named.Supersedes
	case "superseded by", "superseded in part by", "superseded partly by", "superseded partially by", "partly superseded by", "partially superseded by":
		list, named = &a.SupersededBy, &a.named.SupersededBy
	case "amends":
		list, named = &a.Amends, &a.named.Amends
	case "amended by":
		list, named = &a.AmendedBy, &a.named.AmendedBy
	default:
		return
	}
	if a.entry.file != nil {
		var ids []string
		targets, ids = withoutNamedFiles(targets)
		*named = slices.Compact(append(*named, ids...))
	}
	*list = addADRs(*list, withoutRemarks(linksAsIDs(a.entry.withADRIDs(targets))))
}

// linksAsIDs turns each link to an ADR's file into the ADR's id.
func linksAsIDs(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return linkTarget().ReplaceAllString(text, "ADR-$1$2 ")
}

// parsed returns the entry behind a, reading Text again if a did not come
// from the parser as it is.
func (a ADR) parsed() *entry {
	if a.entry != nil && a.entry.text == a.Text {
		return a.entry
	}
	if again, err := parseADR(a.Text); err == nil {
		return again.entry
	}
	return &entry{doc: &document{}, kind: kindADR, text: a.Text, heading: heading{title: a.Title}}
}

// Body returns the Markdown below the title, the date and the status.
func (a ADR) Body() string {
	e := a.parsed()
	return markdown.TrimBlank(spliceText(e.text, splice{span{0, e.headEnd}, ""}, splice{e.lateStatus(), ""}))
}
