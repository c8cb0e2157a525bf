package register

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// models returns the entries that new ones are modelled on: the newest first,
// then the preamble's sample.
func (d *document) models() []*entry {
	if d == nil {
		return nil
	}
	models := slices.Clone(d.entries)
	slices.SortStableFunc(models, func(a, b *entry) int { return cmp.Compare(b.number, a.number) })
	if sample := d.sample(); sample != nil {
		models = append(models, sample)
	}
	return models
}

var sampleHeading = pattern.Lazy(`(?im)^## +(?:RFC|ADR).?([NX#\d]+)`)

// sample reads the entry in a fence of the preamble, if there is one.
func (d *document) sample() *entry {
	for _, b := range d.blocks {
		if b.Start >= d.preambleEnd() {
			break
		}
		if b.Kind != markdown.Fence {
			continue
		}
		text := d.text[b.Start:markdown.LineStart(d.text, b.End)]
		m := sampleHeading().FindStringSubmatchIndex(text)
		if m == nil {
			continue
		}
		text = markdown.TrimBlankEnd(text[m[0]:m[2]] + "0001" + text[m[3]:])
		end := markdown.LineEnd(text, 0)
		if h, ok := readHeading(text[:end], d.kind); ok {
			return &entry{doc: d, kind: d.kind, text: text, heading: h, head: readHead(text, end)}
		}
	}
	return nil
}

// learn reads one trait of the file's style, such as its date format, from the
// first model that has it. If none has, it returns otherwise.
func learn[T any](models []*entry, otherwise T, trait func(*entry) (T, bool)) T {
	for _, e := range models {
		if value, shown := trait(e); shown {
			return value
		}
	}
	return otherwise
}

// headStyle is how a file writes a heading, a status line and a comment.
type headStyle struct {
	dash      string // between the id and the title
	anchor    bool
	gap       string // between the heading and the first label, with any bullet
	label     string // with "Status" for the name
	separator string // between fields
	comment   bool
}

var (
	knownDash      = pattern.Lazy(`^( (—|–|--?)|:) $`)
	knownGap       = pattern.Lazy(`^\n\n?([-*] )?$`)
	knownLabel     = pattern.Lazy(`^(\*\*Status:\*\*|\*\*Status\*\*:|Status:)$`)
	knownSeparator = pattern.Lazy(`^( [·|•] |\n([-*] )?)$`)
)

func learnHead(models []*entry, anchor bool) headStyle {
	usual := func(known *regexp.Regexp, otherwise string, find func(*entry) span) string {
		return learn(models, otherwise, func(e *entry) (string, bool) {
			at := find(e)
			if at.start >= at.end {
				return "", false
			}
			return at.of(e.text), known.MatchString(at.of(e.text))
		})
	}
	return headStyle{
		dash:   usual(knownDash(), " — ", func(e *entry) span { return span{e.digits.end, e.titleAt.start} }),
		anchor: learn(models, anchor, func(e *entry) (bool, bool) { return e.anchorAt != span{}, true }),
		gap: usual(knownGap(), "\n", func(e *entry) span {
			if len(e.fields) == 0 {
				return span{}
			}
			return span{markdown.LineEnd(e.text, e.titleAt.end), e.fields[0].label.start}
		}),
		label: usual(knownLabel(), "**Status:**", func(e *entry) span {
			f, _ := e.field("status")
			return f.label
		}),
		separator: usual(knownSeparator(), " · ", func(e *entry) span {
			if len(e.fields) < 2 {
				return span{}
			}
			return span{e.fields[0].valueAt.end, e.fields[1].label.start}
		}),
		comment: len(models) == 0 || slices.ContainsFunc(models, func(e *entry) bool { return e.pairs != nil }),
	}
}

// namedValue is a field or a pair to be written. One with no value is left out.
type namedValue struct{ name, value string }

func (s headStyle) field(f namedValue) string {
	return strings.Replace(s.label, "Status", f.name, 1) + " " + f.value
}

func (s headStyle) fields(fields []namedValue) string {
	var written []string
	for _, f := range fields {
		if f.value != "" {
			written = append(written, s.field(f))
		}
	}
	return s.gap + strings.Join(written, s.separator)
}

// write returns the top of a new entry.
func (s headStyle) write(id, title string, fields, pairs []namedValue) string {
	text := "## " + id + s.dash + escapeTitle(title)
	if s.anchor {
		text += " {#" + strings.ToLower(id) + "}"
	}
	if text += s.fields(fields); !s.comment {
		return text
	}
	text += "\n<!-- id: " + strings.ToLower(id)
	for _, p := range pairs {
		if p.value != "" {
			text += " | " + p.name + ": " + p.value
		}
	}
	return text + " -->"
}

// replaced returns the splice that gives a field a new value.
func (f headField) replaced(value string) splice {
	if f.valueAt.start == f.label.end {
		value = " " + value
	}
	return splice{f.valueAt, value}
}

// setPair sets a pair of the comment, adding it after the status if need be.
// An entry with no comment gets none.
func (e *entry) setPair(name, value string) []splice {
	if p, ok := e.pair(fieldName(name)); ok {
		return []splice{p.replaced(value)}
	}
	if after, ok := e.pair("status", "id"); ok {
		return []splice{insertAt(after.valueAt.end, " | "+name+": "+value)}
	}
	return nil
}

// repeatStatus keeps the comment's status in step, if it has one.
func (e *entry) repeatStatus(word string) []splice {
	if p, ok := e.pair("status"); ok {
		return []splice{p.replaced(word)}
	}
	return nil
}
