package register

import (
	"strings"
	"sync"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// entry is what RFCs and ADRs share: where one lies, and the parts of its
// head. Its spans are offsets into text, except for extent.
type entry struct {
	doc    *document
	kind   entryKind
	extent span // of text, in doc.text
	text   string
	line   int
	heading
	head
	file   *fileHead // nil for an entry of RFC.md or ADR.md
	defect *Finding  // the first error that stops edits of it, or nil

	once sync.Once
	body layout

	hashOnce sync.Once
	hashed   Digest
}

// heading is the parts of an entry's first line.
type heading struct {
	number   int
	level    int
	title    string
	digits   span
	titleAt  span
	anchorAt span // {#adr-0007}
}

// id returns what an entry is called. A file with no number goes by its name, but for
// the 0000 that MADR starts with.
func (e *entry) id() string {
	if f := e.file; f != nil && e.number == 0 && f.name.stem != "" && (f.awaitsNumber() || f.name.date != "") {
		return f.name.stem
	}
	return e.kind.id(e.number)
}

// hasNumber reports whether the entry's id is a number.
func (e *entry) hasNumber() bool { return e.number > 0 || e.file == nil || e.id() != e.file.name.stem }

func (e *entry) isProposalFile() bool { return e.file != nil && e.file.isProposal }

// isRecordFile reports whether the entry is a proposal that no ledger gets an ADR for.
func (e *entry) isRecordFile() bool { return e.file != nil && e.file.isRecord }

// lineAt returns the line in the file of an offset in the entry's text.
func (e *entry) lineAt(at int) int { return e.line + strings.Count(e.text[:at], "\n") }

// inFile turns splices of the entry's text into splices of its document.
func (e *entry) inFile(splices ...splice) []splice {
	moved := make([]splice, len(splices))
	for i, s := range splices {
		moved[i] = splice{s.shift(e.extent.start), s.text}
	}
	return moved
}

func (e *entry) note(at int, rule string, severity Severity, message, fix string) Finding {
	f := Finding{e.doc.path, e.lineAt(at), rule, severity, message, fix, e.id()}
	e.doc.findings = append(e.doc.findings, f)
	return f
}

// noteDefect notes an error that stops edits of this entry, and of no other.
func (e *entry) noteDefect(at int, rule, message, fix string) {
	if f := e.note(at, rule, Error, message, fix); e.defect == nil {
		e.defect = &f
	}
}

var (
	htmlAnchor    = pattern.Lazy(`^<a [^<>]*>(</a>)?`)
	headingAnchor = pattern.Lazy(`\{#[^\s{}]+\}$`)
)

// headSpaces may separate the words of a heading or a status line. The last two
// come with text from a chat, and from typing in Japanese or Chinese.
const headSpaces = markdown.Spaces + "\u202f\u3000"

// skipRunes returns the first offset from at that is not in the set.
func skipRunes(text string, at int, set string) int {
	return len(text) - len(strings.TrimLeft(text[at:], set))
}

// trimSpan narrows a span to leave out a set of characters at both ends.
func trimSpan(text string, s span, set string) span {
	s.start = skipRunes(text[:s.end], s.start, set)
	s.end = s.start + len(strings.TrimRight(s.of(text), set))
	return s
}

// readHeading reads a heading's line that opens with an id.
func readHeading(line string, kind entryKind) (h heading, ok bool) {
	at := skipRunes(line, 0, "#"+markdown.Spaces)
	if strings.HasPrefix(line[at:], "<a ") {
		at = skipRunes(line, at+len(htmlAnchor().FindString(line[at:])), markdown.Spaces)
	}
	at = len(line) - len(strings.TrimLeftFunc(line[at:], isOrnament))
	idStart := skipRunes(line, at, "*_[`")
	if h.number, h.digits, ok = kind.idAt(line[idStart:]); !ok {
		return heading{}, false
	}
	h.digits = h.digits.shift(idStart)
	if rest := line[h.digits.end:]; len(rest) > 1 && (rest[0] == '.' || rest[0] == '-') && '0' <= rest[1] && rest[1] <= '9' {
		return heading{}, false // RFC-0002.1 and RFC-2026-002 are not RFC-0002 and RFC-2026
	}
	marks := line[at:idStart]
	if at = h.digits.end; marks != "" {
		at = skipRunes(line, at, "*_]`")
		if strings.HasPrefix(line[at:], "(") && line[at-1] == ']' {
			at += strings.IndexByte(line[at:], ')') + 1
		}
	}
	at = skipRunes(line, at, headSpaces)
	if after := skipRunes(line, at, dashRunes+":：·|"); after > at {
		at = after
	} else if strings.HasPrefix(plainSpaces(line[at:]), ". ") {
		at++
	}
	if marks != "" && strings.HasPrefix(line[at:], marks+" ") {
		at += len(marks)
	}
	h.readTitle(line, at)
	if title := h.titleAt.of(line); marks != "" && strings.Count(line, marks) == 2 && strings.HasSuffix(title, marks) {
		h.titleAt.end -= len(marks)
		h.title = plainSpaces(unescapeTitle(h.titleAt.of(line)))
	} else if end := strings.LastIndex(title, "]("); marks == "[" && end >= 0 && strings.HasSuffix(title, ")") && !strings.Contains(line[:h.titleAt.start], "]") {
		h.titleAt.end = h.titleAt.start + end // the whole heading is a link
		h.title = plainSpaces(unescapeTitle(h.titleAt.of(line)))
	}
	return h, true
}

// isOrnament reports whether a character may stand before an id: an emoji, a
// space, or one that does not show.
func isOrnament(r rune) bool {
	return r == ' ' || r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sk, unicode.Mn, unicode.Cf, unicode.Zs)
}

// readTitle takes the rest of the line, without closing hashes or an anchor.
func (h *heading) readTitle(line string, at int) {
	s := trimSpan(line, span{at, len(line)}, headSpaces)
	if bare := strings.TrimRight(line[:s.end], "#"); len(bare) < s.end && strings.TrimRight(bare, markdown.Spaces) != bare {
		s = trimSpan(line, span{s.start, max(len(bare), s.start)}, markdown.Spaces)
	}
	if strings.HasSuffix(s.of(line), "}") {
		if m := headingAnchor().FindStringIndex(s.of(line)); m != nil && markdown.Backslashes(line, s.start+m[0])%2 == 0 {
			h.anchorAt = span{s.start + m[0], s.end}
			s = trimSpan(line, span{s.start, h.anchorAt.start}, markdown.Spaces)
		}
	}
	h.titleAt, h.title = s, plainSpaces(unescapeTitle(s.of(line)))
}

// plainSpaces undoes the non-breaking spaces that text brings from a web page.
func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// looksLikeEntry reports whether a line would open an entry, were it not
// inside something else.
func looksLikeEntry(line string, kind entryKind) bool {
	if !strings.HasPrefix(line, "##") {
		return false
	}
	_, ok := readHeading(line, kind)
	return ok
}
