package register

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
	"github.com/rfcgate/rfcgate/register/internal/pattern"
)

var (
	adrFileName  = pattern.Lazy(`(?i)^((?:adr[-_]?)?)(\d{1,9})([-_. ].*)?\.(?:md|markdown|mdx|adoc|asciidoc|rst)$`)
	otherMarkup  = pattern.Lazy(`(?i)\.(adoc|asciidoc|rst)$`)
	datedName    = pattern.Lazy(`^20\d\d-?(0[1-9]|1[0-2])-?[0-3]\d[-_. ]`)
	templateName = pattern.Lazy(`(?i)^[-_. ](adr[-_])?template$`)
)

// adrFileNumber reads the number in the name of an ADR's file. An index or a
// template has none, and a name that opens with a date gives -1.
func adrFileNumber(name string) (int, bool) {
	m := adrFileName().FindStringSubmatch(name)
	if m == nil {
		return 0, false
	}
	if len(m[2]) >= len("2026") && m[2][0] == '2' && datedName().MatchString(name) {
		return -1, true
	}
	n, _, ok := leadingNumber(m[2])
	return n, ok && (n > 0 || !templateName().MatchString(m[3]))
}

func isADRFile(name string) bool {
	_, ok := adrFileNumber(name)
	return ok
}

// readFolder reads a ledger of one file for each ADR. A file that cannot be read is
// a finding, and its number stays taken.
func (r *Register) readFolder(earlier *Register) {
	known := make(map[string]ADR, len(earlier.ADRs))
	for _, a := range earlier.ADRs {
		known[a.Path] = a
	}
	had := len(r.findings)
	for name, content := range r.files.Content {
		number, ok := adrFileNumber(path.Base(name))
		if !ok || path.Dir(name) != path.Clean(r.files.Ledger) {
			continue
		}
		if f, foreign := foreignRecord(name, number); foreign {
			r.findings, r.lostADRs = append(r.findings, f), append(r.lostADRs, lostEntry{number, f})
			continue
		}
		a, ok := known[name]
		if !ok || !a.entry.doc.holds(content) {
			e, err := parseADRFile(name, content, number)
			if fileErr := (*FileError)(nil); errors.As(err, &fileErr) {
				message, fix, _ := strings.Cut(fileErr.Message, "; ")
				f := Finding{name, max(fileErr.Line, 1), ruleUnreadableFile, Error, message, fix, kindADR.id(number)}
				r.findings, r.lostADRs = append(r.findings, f), append(r.lostADRs, lostEntry{number, f})
				continue
			}
			a = newADR(e)
		}
		r.ADRs, r.findings = append(r.ADRs, a), append(r.findings, a.entry.doc.findings...)
	}
	slices.SortFunc(r.ADRs, func(a, b ADR) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(a.Path, b.Path)) })
	slices.SortStableFunc(r.findings[had:], func(a, b Finding) int { return cmp.Compare(a.Path, b.Path) })
}

// foreignRecord reports an ADR that another tool keeps in a way of its own.
// That is no fault of the file's, so it is only a warning.
func foreignRecord(name string, number int) (Finding, bool) {
	switch {
	case number < 0:
		return Finding{name, 1, ruleUnreadableFile, Warning, "this ADR is named by its date, so it has no number and is not read", "name it NNNN-title.md", ""}, true
	case !isMarkdownPath(name) && otherMarkup().MatchString(name):
		return Finding{name, 1, ruleUnreadableFile, Warning, kindADR.id(number) + " is not Markdown, so only its number is read", "convert it to Markdown", kindADR.id(number)}, true
	}
	return Finding{}, false
}

// parseADRFile reads a file that is one ADR. Its fields come from the front
// matter, the lines below the title, and a Status section.
func parseADRFile(name string, content []byte, number int) (*entry, error) {
	if len(content) > maxEntrySize {
		return nil, &FileError{name, 0, fmt.Sprintf("the ADR is larger than the limit of %d MB; move long material to files of its own", maxEntrySize>>20)}
	}
	d, err := newDocument(name, content)
	if err != nil {
		return nil, err
	}
	if err := d.readBlocks(); err != nil {
		return nil, err
	}
	text := markdown.TrimBlankEnd(d.text)
	e := &entry{doc: d, kind: kindADR, extent: span{0, len(text)}, text: text, line: 1, ownFile: true}
	d.kind, d.entries = kindADR, []*entry{e}
	matter := frontMatter(text)
	e.headEnd = matter.end
	for _, b := range d.blocks {
		if b.Kind == markdown.HTML {
			continue
		}
		if b.Level == 1 {
			e.readFileTitle(b)
			e.head = readHead(text, b.End)
		}
		break
	}
	e.fields = append(matterFields(text, matter), e.fields...)
	if f, ok := e.field("title"); ok && e.title == "" {
		e.title = plainSpaces(strings.Trim(f.value, `"'`))
	}
	if name != "" {
		e.number = number
	}
	e.readStatusSection()
	return e, nil
}

func (e *entry) readFileTitle(b markdown.Block) {
	line := e.text[b.Start:markdown.LineEnd(e.text, b.Start)]
	h, ok := readHeading(line, kindADR)
	if !ok {
		at := skipRunes(line, skipRunes(line, 0, " "), "#")
		at = skipRunes(line, at, markdown.Spaces)
		if n, length, ok := leadingNumber(line[at:]); ok && strings.HasPrefix(plainSpaces(line[at+length:]), ". ") {
			h.number, h.digits = n, span{at, at + length}
			at += length + 1
		}
		h.readTitle(line, at)
	}
	if h.digits != (span{}) {
		h.digits = h.digits.shift(b.Start)
	}
	h.level, h.titleAt, h.anchorAt = 1, h.titleAt.shift(b.Start), span{}
	e.heading = h
}

// matterFields reads the top-level "key: value" lines of front matter.
func matterFields(text string, matter span) []headField {
	var fields []headField
	for at := 0; at < matter.end; {
		end := markdown.LineEnd(text, at)
		key, _, ok := strings.Cut(text[at:end], ":")
		if ok && key != "" && !strings.ContainsAny(key, " \t#") {
			label := span{at, at + len(key) + 1}
			value := trimSpan(text, span{label.end, end}, markdown.Spaces)
			fields = append(fields, headField{fieldName(key), label, value, value.of(text)})
		}
		at = end + 1
	}
	return fields
}

// readStatusSection makes a field of a "## Status" section, where its heading
// is the label.
func (e *entry) readStatusSection() {
	blocks := e.doc.blocks
	for i, b := range blocks {
		if b.Level < 2 || !strings.EqualFold(strings.Trim(e.text[b.Start:b.End], "#-:\n"+markdown.Spaces), "status") {
			continue
		}
		value := span{b.End, b.End}
		for _, below := range blocks[i+1:] {
			if below.Level > 0 {
				break
			}
			value.end = below.End
		}
		value = trimSpan(e.text, value, markdown.Spaces+"\n")
		if _, ok := e.field("status"); ok {
			return
		}
		e.fields = append(e.fields, headField{"status", span{b.Start, b.End}, value, value.of(e.text)})
		if b.Start >= e.headEnd && strings.TrimSpace(e.text[e.headEnd:b.Start]) == "" {
			e.headEnd = value.end
		}
		return
	}
}

// lateStatus returns a Status section that stands within the body, or an
// empty span at the end.
func (e *entry) lateStatus() span {
	if f, ok := e.field("status"); ok && f.label.start >= e.headEnd {
		return span{f.label.start, f.valueAt.end}
	}
	return span{len(e.text), len(e.text)}
}
