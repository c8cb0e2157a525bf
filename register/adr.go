package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/pattern"
)

// ADR is one entry of the ledger. Its methods are safe for concurrent use.
type ADR struct {
	Number ADRNumber
	Title  string
	Status string // its first word in lower case: accepted, superseded, deprecated, proposed…, or ""
	Date   string // YYYY-MM-DD, or ""
	Path   string
	Line   int
	// Text is the whole entry, or the whole file in a folder, with LF line
	// ends and no separator or blank line after it.
	Text string

	Supersedes, SupersededBy, Amends, AmendedBy []ADRNumber

	entry *entry
}

// linkPhrase matches "superseded by ADR-0006 and ADR-0007" in a status.
var linkPhrase = pattern.Lazy(`(?i)\b(super[sc]edes|super[sc]eded(?: in part| partly| partially)?[ -]by|amends|amended[ -]by)((?:[\s:,&*]|and\b|ADR.?\d+|\[[^\]]*\](?:\([^)]*\))?)+)`)

// linkTarget matches the text of a link to an ADR's file: "[4. Title]".
var linkTarget = pattern.Lazy(`\[(?:(?i:ADR).?)?(\d+)[^\]]*\](?:\([^)]*\))?|\[[^\]]*\]\((?:[^)]*/)?(\d+)[^)]*\)`)

func newADR(e *entry) ADR {
	a := ADR{Number: ADRNumber(e.number), Title: e.title, Path: e.doc.path, Line: e.line, Text: e.text, entry: e}
	status, found := e.field("status", "state")
	a.Status, a.Date = e.adrStatus(), e.date("date")
	if found {
		e.checkStatus(status)
	} else if !e.ownFile {
		e.noteDefect(0, ruleMissingStatus, e.id()+" has no status line", "write **Status:** Accepted below the heading")
	}
	for _, fields := range [][]headField{e.fields, e.pairs} {
		for _, f := range fields {
			if f.name != "status" {
				a.link(f.name, f.value)
			} else if len(f.value) > len("superseded") {
				for _, m := range linkPhrase().FindAllStringSubmatch(plainSpaces(f.value), -1) {
					a.link(strings.Replace(fieldName(m[1]), "superced", "supersed", 1), m[2])
				}
			}
		}
	}
	return a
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
	switch relation {
	case "supersedes", "partly supersedes", "partially supersedes":
		list = &a.Supersedes
	case "superseded by", "superseded in part by", "superseded partly by", "superseded partially by", "partly superseded by", "partially superseded by":
		list = &a.SupersededBy
	case "amends":
		list = &a.Amends
	case "amended by":
		list = &a.AmendedBy
	default:
		return
	}
	*list = addADRs(*list, withoutRemarks(linksAsIDs(targets)))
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
