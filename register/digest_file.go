package register

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// asFirstRead returns an ADR's file as the first release read it. Digests are stored,
// so they are taken of that reading, however much more is understood since.
func (e *entry) asFirstRead() *entry {
	first, err := parseFileOpening(e.doc.path, []byte(e.doc.raw))
	if err != nil {
		return e
	}
	text := first.text
	var fields []headField
	for line := range strings.Lines(frontMatter(text).of(text)) {
		if key, value, ok := strings.Cut(line, ":"); ok && key != "" && !strings.ContainsAny(key, " \t#") {
			fields = append(fields, headField{name: fieldName(key), value: strings.Trim(value, markdown.Spaces+"\n")})
		}
	}
	first.fields = append(fields, first.fields...)
	if f, ok := first.field("title"); ok && first.title == "" {
		first.title = plainSpaces(strings.Trim(f.value, `"'`))
	}
	blocks := first.doc.blocks
	i := slices.IndexFunc(blocks, func(b markdown.Block) bool {
		return b.Level >= 2 && strings.EqualFold(strings.Trim(text[b.Start:b.End], "#-:\n"+markdown.Spaces), "status")
	})
	if _, stated := first.field("status"); stated || i < 0 {
		return first
	}
	label := span{blocks[i].Start, blocks[i].End}
	value := span{label.end, label.end}
	for _, below := range blocks[i+1:] {
		if below.Level > 0 {
			break
		}
		value.end = below.End
	}
	value = trimSpan(text, value, markdown.Spaces+"\n")
	first.fields = append(first.fields, headField{"status", label, value, value.of(text), inHeading})
	if label.start >= first.headEnd && strings.TrimSpace(text[first.headEnd:label.start]) == "" {
		first.headEnd = value.end
	}
	return first
}

// lateStatus returns a Status section that stands within the body, or an
// empty span at the end.
func (e *entry) lateStatus() span {
	if f, ok := e.field("status"); ok && f.form == inHeading && f.label.start >= e.headEnd {
		return span{f.label.start, f.valueAt.end}
	}
	return span{len(e.text), len(e.text)}
}

// orderKeys are the keys of front matter that repeat a file's number.
var orderKeys = []string{"nav_order", "sidebar_position", "weight", "number"}

var isoDate = pattern.Lazy(`^["'*_` + "`" + `]*(\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[-+][\d:]+)?)?)`)

// dateAt returns where a date lies in a field's value, apart from a remark after it.
func (f headField) dateAt() span {
	if m := isoDate().FindStringSubmatchIndex(f.value); m != nil {
		return span{m[2], m[3]}.shift(f.valueAt.start)
	}
	return span{f.valueAt.start, f.valueAt.start + markdown.LineEnd(f.value, 0)}
}

// ruledText returns a proposal's file without what a ruling may write: the number,
// the status, the dates, who ruled, the hold paragraph and the Resolution.
func (e *entry) ruledText() string {
	text := []byte(e.text) // no file holds a NUL, so that marks what is left out
	drop := func(s span) { clear(text[s.start:s.end]) }
	drop(e.layout().hold)
	drop(e.resolutionAt())
	drop(e.commentAt)
	if line := e.file.titleLine; line != (span{}) {
		drop(span{skipRunes(e.text, line.start, "#"+headSpaces), e.titleAt.start})
	}
	for _, table := range e.file.tables {
		rule := markdown.LineEnd(e.text, table.start) + 1
		drop(span{rule, markdown.LineEnd(e.text, rule)})
		copy(text[table.start:], bytes.ReplaceAll(text[table.start:table.end], []byte("|"), []byte(" ")))
	}
	for _, f := range e.fields {
		written := e.writtenByRulings(f)
		if written == nil {
			continue
		}
		for _, s := range written {
			drop(s)
		}
		if len(bytes.Trim(text[f.valueAt.start:f.valueAt.end], "\x00\"'`*_,.;\n ")) == 0 {
			drop(f.valueAt)
		}
		if start := markdown.LineStart(e.text, f.label.start); strings.Trim(e.text[start:f.label.start], "-*+> ") == "" {
			f.label.start = start
		}
		drop(f.label)
	}
	kept := func(s span) string { return string(bytes.ReplaceAll(text[s.start:s.end], []byte{0}, nil)) }
	matter := frontMatter(e.text)
	var keys []string
	for line := range strings.Lines(kept(matter)) {
		if line = strings.TrimRight(line, " \n"); strings.Trim(line, "-+.") != "" {
			keys = append(keys, line)
		}
	}
	if keys == nil {
		return kept(span{matter.end, len(text)})
	}
	return asCode(strings.Join(keys, "\n")) + "\n\n" + kept(span{matter.end, len(text)})
}

// writtenByRulings returns the parts of a field's value that a ruling may write, or nil.
func (e *entry) writtenByRulings(f headField) []span {
	switch f.name {
	case "date", "raised":
		return []span{f.dateAt()}
	case "deciders", "superseded by", "amended by":
		return []span{f.valueAt}
	case "status":
		written := []span{e.statusOf(f).at.shift(f.valueAt.start)}
		for _, m := range linkPhrase().FindAllStringSubmatchIndex(e.withADRIDs(f.value), -1) {
			if strings.HasSuffix(strings.ToLower(f.value[m[2]:m[3]]), "by") {
				written = append(written, span{len(strings.TrimRight(f.value[:m[0]], ", ")), m[1]}.shift(f.valueAt.start))
			}
		}
		return written
	}
	if f.form == inMatter && slices.Contains(orderKeys, f.name) && !strings.ContainsAny(f.value, " \n") {
		return []span{f.valueAt}
	}
	return nil
}
