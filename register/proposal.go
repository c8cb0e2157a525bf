package register

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// approvedWord opens the record of a promotion in a proposal's own file.
const approvedWord = "Approved"

// ParseProposal reads one proposal's file on its own, as the base would hold it: the
// inverse of [RFC.Text] for an RFC with a Path. [Files.Only] gives it more context.
func ParseProposal(name, text string) (RFC, error) {
	kind := kindIn(Files{Register: path.Dir(name), Content: map[string][]byte{name: []byte(text)}}, []folderFile{{name, readFileName(path.Base(name))}})
	e, err := parseFile(name, []byte(text), fileHead{filePlace: filePlace{kind: kind, isProposal: true, isRecord: true}, name: readFileName(path.Base(name))})
	if err != nil {
		return RFC{}, err
	}
	e.checkFile()
	return newProposal(e), nil
}

func newProposal(e *entry) RFC {
	r := RFC{
		Number: RFCNumber(e.number), Title: e.title, State: e.file.state, Raised: e.file.date, Serves: e.serves(),
		Line: e.line, Text: e.text, Path: e.doc.path, id: e.id(), entry: e,
	}
	if raised, ok := e.field("raised"); ok {
		date, _ := readDate(raised.value)
		r.Raised = cmp.Or(date, r.Raised)
	}
	thread, _ := e.field("thread")
	r.Thread = threadIn(thread.value)
	if r.State == Promoted && !e.file.isRecord {
		if m := approvalPointer().FindStringSubmatch(e.resolutionAt().of(e.text)); m != nil {
			r.readPointers(m[1])
		}
	}
	return r
}

var (
	approvalPointer = pattern.Lazy(approvedWord + ` → (ADR-\d+|\[[^\]]*\]\([^)]*\)) \(\d{4}`)
	// stampedRecord matches the opening of what a ruling records.
	stampedRecord = pattern.Lazy(`^\pL+(?: → \S+)? \(\d{4}-\d\d-\d\d`)
)

// isApproved reports whether a proposal's file records its promotion.
func (e *entry) isApproved() bool {
	s, found := e.layout().find(0, roleResolution)
	if !found {
		return false
	}
	return slices.ContainsFunc(strings.Split(s.body(e.text), "\n\n"), func(record string) bool {
		return strings.HasPrefix(record, approvedWord+" ") && stampedRecord().MatchString(record)
	})
}

// awaitsRuling reports whether a proposal's file can be ruled on as an open one, whatever
// its status says: it records no ruling, and is new or has neither a status nor a number.
func (e *entry) awaitsRuling() bool {
	if !e.isProposalFile() || e.resolutionAt() != (span{}) {
		return false
	}
	_, stated := e.status()
	return e.file.unmerged || !stated && e.file.awaitsNumber() && e.file.name.slot != ""
}

// sectionLevel returns the level of the headings of a file's sections.
func (e *entry) sectionLevel() int {
	level := 0
	for _, b := range e.doc.blocks {
		if e.opensSection(b, b.Level) {
			level = min(cmp.Or(level, b.Level), b.Level)
		}
	}
	return cmp.Or(level, 2)
}

func (e *entry) opensSection(b markdown.Block, level int) bool {
	return b.Level > 0 && b.Level == level && b.Start >= e.headEnd && (e.level == 0 || b.Start != e.file.titleLine.start)
}

// fileSections cuts a proposal's file at its highest headings, and at the paragraphs
// that rulings add. A Resolution is outside the digest, so only the gate's own counts:
// one in bold that opens with a dated record, and has no heading below it.
func (e *entry) fileSections() (sections []sectionAt) {
	level, blocks := e.sectionLevel(), e.doc.blocks
	for i, b := range blocks {
		s := sectionAt{span: span{b.Start, len(e.text)}, leadEnd: b.End}
		switch {
		case e.opensSection(b, level):
			s.lead = headingText(e.text, b)
			if s.role = roleOf(s.lead); partNamed(plainLabel(s.lead)) == partAlternatives {
				s.role = roleOptions
			} else if s.role == roleResolution || s.role == roleHold {
				s.role = roleOther
			}
		case b.Kind == markdown.Paragraph && b.Start >= e.headEnd:
			lead, length := leadIn(e.text[b.Start:b.End], true)
			s.lead, s.leadEnd, s.role = lead, b.Start+length, roleOf(lead)
			if s.role == roleOther || s.role == roleResolution &&
				(!stampedRecord().MatchString(s.body(e.text)) || slices.ContainsFunc(blocks[i:], func(b markdown.Block) bool { return b.Level > 0 })) {
				continue
			}
		default:
			continue
		}
		if n := len(sections); n > 0 {
			sections[n-1].end = len(markdown.TrimBlankEnd(e.text[:s.start]))
		}
		if sections = append(sections, s); s.role == roleResolution {
			break
		}
	}
	return sections
}

// fileProposal returns where Wording.Proposal lies in a file: its Proposal section, else
// the first that is not for something else, else all of a body with no sections.
func (e *entry) fileProposal() sectionAt {
	l := e.layout()
	if s, ok := l.find(0, roleProposal); ok {
		return s
	}
	for _, s := range l.sections {
		if s.role == roleOther && fieldLabels()[plainLabel(s.lead)] == "" && !isAppliesLabel(s.lead) {
			return s
		}
	}
	start := max(e.headEnd, l.hold.end)
	s := sectionAt{span: span{start, len(e.text)}, leadEnd: start}
	if next, ok := l.find(start, roleOptions, roleSettled, roleResolution, roleOther); ok {
		s.end = max(start, len(markdown.TrimBlankEnd(e.text[:next.start])))
	}
	return s
}

// Find returns the RFCs that a person may mean by an id: a number in any spelling or,
// in a folder, a file's name with or without its extension and folders.
func (r *Register) Find(id string) []RFC {
	return findByID(r.RFCs, id, func(rfc RFC) *entry { return rfc.entry })
}

// FindADR is [Register.Find] for the ledger.
func (r *Register) FindADR(id string) []ADR {
	return findByID(r.ADRs, id, func(a ADR) *entry { return a.entry })
}

func findByID[T any](all []T, id string, entryOf func(T) *entry) (found []T) {
	id = strings.TrimPrefix(strings.TrimSpace(id), "./")
	for _, matches := range []func(e *entry) bool{
		func(e *entry) bool {
			name := "/" + e.doc.path
			return e.file != nil && (strings.HasSuffix(name, "/"+id) || strings.HasSuffix(name, "/"+id+e.file.name.ext) && (e.file.name.rest != "" || e.number == 0))
		},
		func(e *entry) bool {
			typed := id
			if e.file != nil && e.file.name.prefix != "" && hasPrefixFold(id, e.file.name.prefix) {
				typed = id[len(e.file.name.prefix):]
			}
			n, ok := e.kind.typedFromZero(typed)
			return ok && n == e.number && e.hasNumber()
		},
	} {
		for _, item := range all {
			if e := entryOf(item); e != nil && matches(e) {
				found = append(found, item)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}
