package register

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// State is where an RFC stands. Only its status line says.
type State string

// The states. Unknown is that of an entry whose status line is missing or
// cannot be read.
const (
	Open      State = "open"
	Parked    State = "parked"
	Promoted  State = "promoted"
	Withdrawn State = "withdrawn"
	Unknown   State = "unknown"
)

// RFC is one entry of the register. Its methods work from Text, on first use,
// and are safe for concurrent use.
type RFC struct {
	Number RFCNumber
	Title  string
	State  State
	ADRs   []ADRNumber // those that it was promoted to
	Raised string      // YYYY-MM-DD, or ""
	Serves string
	Thread string // the id of its thread file, or ""
	Line   int    // of its heading, from 1
	// Text is the whole entry from its heading, with LF line ends and no
	// separator or blank line after it.
	Text string
	// Path is that of a proposal's own file, which Text is all of. It is "" for an
	// entry of RFC.md. A file that has no number has the Number 0.
	Path string

	id        string   // of a file
	namedADRs []string // the ids of those ADRs that have no number
	entry     *entry
}

// ID returns what the RFC is called: RFC-0068, ADR-0019 in a folder of ADRs, or
// the stem of a file that has no number.
func (r RFC) ID() string {
	if r.id == "" && r.Path != "" {
		return r.parsed().id()
	}
	return cmp.Or(r.id, r.Number.String())
}

// ADRIDs returns the ids of the ADRs that it was promoted to, with or without a number.
func (r RFC) ADRIDs() []string { return append(mapSlice(r.ADRs, ADRNumber.String), r.namedADRs...) }

func (r *RFC) readPointers(status string) {
	status, r.namedADRs = withoutNamedFiles(status)
	r.ADRs = addADRs(nil, pointersIn(status))
}

func newRFC(e *entry) RFC {
	r := RFC{Number: RFCNumber(e.number), Title: e.title, State: Unknown, Line: e.line, Text: e.text, entry: e}
	status, found := e.field("status", "state")
	const fix = "write **Status:** and one of Open, Parked, Promoted → ADR-NNNN or Withdrawn below the heading"
	switch state := State(statusWord(status.value)); {
	case !found:
		e.noteDefect(0, ruleMissingStatus, e.id()+" has no status line", fix)
	case namesTwoStates(status.value):
		e.noteDefect(status.label.start, ruleDuplicateStatus, fmt.Sprintf("%s has two statuses, %q", e.id(), status.value), "remove the one that is wrong")
	case e.hasKnownStatus(kindRFC):
		r.State = state
		e.checkStatus(status)
	default:
		e.noteDefect(status.label.start, ruleUnknownStatus, fmt.Sprintf("%s has the unknown status %q", e.id(), status.value), fix)
	}
	if r.State == Promoted {
		if r.readPointers(status.value); r.ADRs == nil && r.namedADRs == nil {
			pointer, _ := e.pair("adr")
			r.ADRs = addADRs(nil, status.value+" "+pointer.value)
		}
	}
	r.Raised, r.Serves = e.date("raised", "date"), e.serves()
	thread, found := e.field("thread")
	if !found {
		thread, _ = e.pair("thread")
	}
	r.Thread = threadIn(thread.value)
	return r
}

// pointersIn returns a status without the other ADRs that it mentions, in a
// remark or as those that its own supersedes or amends.
func pointersIn(status string) string {
	status = withoutRemarks(linksAsIDs(status))
	if strings.Count(status, string(kindADR)) > 1 {
		return linkPhrase().ReplaceAllString(status, "")
	}
	return status
}

var threadPath = pattern.Lazy(`^(?:\[[^\]]*\]\(|` + "`" + `)?(?:[\w.-]+/)*open-threads/(?:thread-)?([\w.-]+)\.md`)

// threadIn returns the id that a Thread field gives, itself or as the path of its file.
func threadIn(value string) string {
	if isNothing(value) {
		return ""
	}
	if strings.Contains(value, "/") {
		if m := threadPath().FindStringSubmatch(value); m != nil {
			return m[1]
		}
	}
	value = strings.TrimLeft(value, "`[*")
	if end := strings.IndexAny(value, "`]*(,"+headSpaces); end >= 0 {
		return value[:end]
	}
	return value
}

var twoStates = pattern.Lazy(`(?i)^\PL*(?:open|parked|promoted|withdrawn)[^\pL(]*(?:→|->|=>|/|\||\bor\b)\PL*(?:open|parked|promoted|withdrawn)\b`)

// namesTwoStates reports whether a status is a change of state, or a template's
// list of them, such as "Open → Parked" or "Open / Parked".
func namesTwoStates(status string) bool {
	return len(status) > len("withdrawn") && twoStates().MatchString(status)
}

func (e *entry) serves() string {
	if f, _ := e.field("serves"); !isNothing(f.value) {
		return strings.Trim(f.value, "`")
	}
	return ""
}

// checkStatus notes a status that is given twice, or that the comment contradicts.
func (e *entry) checkStatus(status headField) {
	for _, f := range e.fields {
		if f.name == status.name && f.label != status.label && f.form == status.form {
			e.noteDefect(f.label.start, ruleDuplicateStatus, e.id()+" has two statuses", "remove the one that is wrong")
			break
		}
	}
	word := statusWord(status.value)
	if repeated, ok := e.pair("status"); ok && statusWord(repeated.value) != word {
		e.noteDefect(repeated.label.start, ruleStatusComment,
			fmt.Sprintf("the status line of %s says %s, but its comment says %q", e.id(), word, repeated.value),
			"make them agree; the status line is the one that counts")
	}
}

// statusWord returns the first word of a status, in lower case.
func statusWord(value string) string {
	value = strings.TrimLeftFunc(value, func(r rune) bool { return !unicode.IsLetter(r) && r != '~' })
	if end := strings.IndexFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(value)
}

// isNothing reports whether a value is a way of saying that there is none.
func isNothing(value string) bool {
	value = strings.ToLower(strings.Trim(plainSpaces(value), "`*_()\"'. "))
	first, _, _ := strings.Cut(value, " ")
	return strings.Trim(first, dashRunes+"`") == "" || first == "none" || first == "n/a" || first == "tbd"
}

// withoutRemarks blanks what stands in parentheses, and keeps the offsets.
func withoutRemarks(value string) string {
	if !strings.Contains(value, "(") {
		return value
	}
	bare, depth := []byte(value), 0
	for i, c := range bare {
		if c == '(' {
			depth++
		} else if c == ')' && depth > 0 {
			depth--
		}
		if depth > 0 {
			bare[i] = ' '
		}
	}
	return string(bare)
}

// parsed returns the entry behind r, reading Text again if r did not come
// from the parser as it is.
func (r RFC) parsed() *entry {
	if r.entry != nil && r.entry.text == r.Text {
		return r.entry
	}
	if again, err := r.reread(); err == nil {
		return again.entry
	}
	return &entry{doc: &document{}, kind: kindRFC, text: r.Text, heading: heading{title: r.Title}}
}

func (r RFC) reread() (RFC, error) {
	if r.Path != "" {
		return ParseProposal(r.Path, r.Text)
	}
	return ParseRFC(r.Text)
}

// Body returns the Markdown below the status line and the id comment.
func (r RFC) Body() string {
	e := r.parsed()
	return markdown.TrimBlank(e.text[e.headEnd:])
}
