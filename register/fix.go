package register

import (
	"fmt"
	"slices"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// Fix corrects what needs no judgement: the level of a heading, a comment that
// differs from its heading or status line, the order of entries, and links
// between decided ADRs that only one of them records. It never changes an
// entry's body, an RFC's state or its argument.
func Fix(files Files) (Files, error) {
	r, err := Parse(files)
	if err != nil {
		return Files{}, err
	}
	fixed := r.files.clone()
	for _, d := range []*document{r.rfcDoc, r.adrDoc} {
		if d == nil {
			continue
		}
		content, err := d.fixed()
		if err != nil {
			return Files{}, err
		}
		if content != nil {
			fixed.Content[d.path] = content
		}
	}
	return addBacklinks(fixed)
}

// fixed returns the corrected file, or nil if there is nothing to fix.
func (d *document) fixed() ([]byte, error) {
	var splices []splice
	for _, e := range d.entries {
		splices = append(splices, e.inFile(e.fixes()...)...)
	}
	corrected, err := parseDocument(d.path, d.spliced(splices...), d.kind)
	if err != nil {
		return nil, err
	}
	want := slices.Clone(corrected.entries)
	if corrected.movable() {
		slices.SortStableFunc(want, newestFirst)
	}
	content := corrected.rearranged(want)
	if d.holds(content) {
		return nil, nil
	}
	if len(want) != len(d.entries) || !readsAs(content, d.kind, mapSlice(want, func(e *entry) string { return e.text })) {
		return nil, &FileError{d.path, 0, fmt.Sprintf("fixing would change where the %ss begin and end; put a blank line above each heading, and run this again", d.kind)}
	}
	return content, nil
}

// movable reports whether entries can change places without taking an unreadable
// one or the file's appendix along, or letting an open fence swallow others.
func (d *document) movable() bool {
	if n := len(d.entries); n > 1 && d.entries[n-1].holdsAppendix() && slices.ContainsFunc(d.entries, func(e *entry) bool { return e.number < d.entries[n-1].number }) {
		return false
	}
	return !slices.ContainsFunc(d.findings, func(f Finding) bool { return f.Rule == ruleLostHeading || f.Rule == ruleUnclosedBlock })
}

// holdsAppendix reports whether a heading as high as the entry's own stands in
// its text. In the last entry, that is likelier the file's than the entry's.
func (e *entry) holdsAppendix() bool {
	return slices.ContainsFunc(e.layout().lines, func(l markdown.Line) bool {
		return l.Start > e.headEnd && !l.Nested && l.Kind == markdown.Heading && l.Level <= 2
	})
}

func newestFirst(a, b *entry) int { return b.number - a.number }

// readsAs reports whether a file holds exactly these entries.
func readsAs(content []byte, kind entryKind, texts []string) bool {
	d, err := parseDocument("", content, kind)
	return err == nil && slices.EqualFunc(d.entries, texts, func(e *entry, text string) bool { return e.text == text })
}

// rearranged returns the file with its entries in another order. What stands
// between them stays where it is.
func (d *document) rearranged(order []*entry) []byte {
	var splices []splice
	for i, e := range d.entries {
		if order[i] != e {
			splices = append(splices, splice{e.extent, order[i].text})
		}
	}
	return d.spliced(splices...)
}

func (e *entry) fixes() []splice {
	var splices []splice
	if start := skipRunes(e.text, 0, " "); e.level != 2 && e.text[start] == '#' {
		splices = append(splices, splice{span{start, skipRunes(e.text, start, "#")}, "##"})
	}
	if digits, wrong := e.wrongCommentID(); wrong {
		splices = append(splices, splice{digits, e.digits.of(e.text)})
	}
	return append(splices, e.fixStatusComment()...)
}

// fixStatusComment has the comment repeat the status line, if that is beyond doubt.
func (e *entry) fixStatusComment() []splice {
	status, _ := e.field("status", "state")
	word := statusWord(status.value)
	twice := slices.ContainsFunc(e.fields, func(f headField) bool { return f.name == status.name && f.label != status.label })
	repeated, ok := e.pair("status")
	if !ok || !e.hasKnownStatus(e.kind) || twice || statusWord(repeated.value) == word {
		return nil
	}
	if repeated.value == "" {
		return []splice{insertAt(repeated.label.end, " "+word)}
	}
	return []splice{{repeated.valueAt, word}}
}
