package register

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// titleNumber matches the number that a title may have been given in advance.
var titleNumber = pattern.Lazy(`^(?:(?i:ADR)[- ]?(?:\d+|N{3,}|X{3,})\s*[-–—:.]?|\d{1,4}\.)\s+`)

// readSupplied splits a whole ADR into its title, which may be "", and its body.
// Front matter is kept as code, so that it sets nothing.
func readSupplied(text string) (title, body string, err error) {
	var ed editor
	if text = ed.readable("ADR", text); ed.refusal != nil {
		return "", "", ed.refusal
	}
	matter := frontMatter(text)
	body = text[matter.end:]
	blocks, _ := markdown.Blocks(body, 0, maxEntrySize)
	if i := slices.IndexFunc(blocks, func(b markdown.Block) bool { return b.Kind != markdown.HTML }); i >= 0 && blocks[i].Level == 1 {
		b := blocks[i]
		title, body = titleNumber().ReplaceAllString(headingText(body, b), ""), joinSome("\n\n", markdown.TrimBlank(body[:b.Start]), markdown.TrimBlank(body[b.End:]))
	}
	if body = markdown.TrimBlank(body); body == "" {
		return "", "", errors.New("the ADR is empty, or has only a title; write the decision in it")
	}
	if matter.end > 0 {
		body = asCode(strings.TrimSpace(matter.of(text))) + "\n\n" + body
	}
	return title, body, nil
}

// headingText returns a heading's words, on one line.
func headingText(text string, b markdown.Block) string {
	line := strings.TrimLeft(text[b.Start:b.End], " ")
	if b.Kind == markdown.Underlined {
		return strings.Join(strings.Fields(line[:markdown.LineStart(line, len(line))]), " ")
	}
	var h heading
	h.readTitle(line, skipRunes(line, 0, "#"))
	return h.title
}

// suppliedSection is a section of a supplied ADR. Its opening has no name.
type suppliedSection struct {
	span
	name      string
	bodyStart int
}

// suppliedSections cuts a body at its highest headings, whose level it returns,
// or at its bold lead-ins if it opens with one or has no headings.
func suppliedSections(text string) (sections []suppliedSection, level int) {
	blocks, _ := markdown.Blocks(text, 0, maxEntrySize)
	for _, b := range blocks {
		if name, _ := leadIn(text[b.Start:b.End], true); level == 0 && partNamed(name) != partNone {
			break
		} else if b.Level > 0 {
			level = min(cmp.Or(level, b.Level), b.Level)
		}
	}
	sections = []suppliedSection{{span: span{0, len(text)}}}
	for _, b := range blocks {
		s := suppliedSection{span: span{b.Start, len(text)}, bodyStart: b.End}
		if level > 0 && b.Level == level {
			s.name = headingText(text, b)
		} else if name, length := leadIn(text[b.Start:b.End], true); level == 0 && b.Kind == markdown.Paragraph && partNamed(name) != partNone {
			s.name, s.bodyStart = name, b.Start+length
		}
		if s.name != "" {
			sections[len(sections)-1].end = b.Start
			sections = append(sections, s)
		}
	}
	return sections, level
}

// writeSupplied sets a supplied ADR's sections in the ledger's form. What could
// be read as its status or as another entry is quoted.
func (l partLeads) writeSupplied(t adrText) string {
	sections, level := suppliedSections(t.supplied)
	var written []string
	for _, s := range sections {
		body := markdown.TrimBlank(t.supplied[s.bodyStart:s.end])
		if level == 0 && s.name != "" {
			body = textAfterLead(t.supplied[s.bodyStart:s.end])
		}
		lead := l.leadNamed(s.name)
		switch name := strings.Trim(s.name, "*_:. "); {
		case s.name == "" && (opensWithFields(body) || strings.HasPrefix(body, "<!--")):
			written = append(written, inert(quoted(body), inADR))
		case s.name == "":
			written = append(written, l.suppliedBody(body, level))
		case knownFields[fieldName(name)], opensWithID("## " + name), opensWithFields(name), opensWithFields(lead):
			written = append(written, inert(quoted(joinSome("\n\n", "*"+name+"*", body)), inADR))
		case lead[0] == '#':
			written = append(written, lead, l.suppliedBody(body, level))
		default:
			written = append(written, lead+runOn(l.suppliedBody(body, level)))
		}
	}
	body := joinSome("\n\n", written...)
	// Without a heading above it, the opening would belong to a Status section.
	if opening := l.leadLike("Overview"); opening[0] == '#' && !strings.HasPrefix(body, opening[:len(opening)-len("Overview")]) {
		body = opening + "\n\n" + body
	}
	return joinSome("\n\n", body, adrSection(l.leadLike(appliesLabel), t.appliesTo), adrSection(l.leadLike("Notes from the approval"), t.notes), t.origin)
}

// opensWithFields reports whether text would be read as a status line below a heading.
func opensWithFields(text string) bool { return readHead("\n"+text, 0).headEnd > 0 }

// leadNamed is leadLike for a name that a person wrote. A part takes the ledger's
// own lead if that opens with the name, as "Decision Outcome" does.
func (l partLeads) leadNamed(name string) string {
	if own := l[partNamed(name)]; own != "" && hasPrefixFold(strings.TrimLeft(own, "#*_ "), name) {
		return own
	}
	if name = withoutTags(name); l.leadLike("")[0] == '#' {
		return l.leadLike(name)
	}
	name = strings.TrimRight(strings.NewReplacer("**", "", "__", "").Replace(name), ".:")
	lead := l.leadLike(name)
	if strings.HasSuffix(name, "?") || strings.HasSuffix(name, "!") {
		return strings.Replace(lead, name+".", name, 1)
	}
	return lead
}

// suppliedBody escapes a section's text, and moves its subheadings below the
// ledger's own sections. level is that of the section's heading in the supplied file.
func (l partLeads) suppliedBody(text string, level int) string {
	ledgers := max(strings.Count(l.leadLike(""), "#"), 2)
	var splices []splice
	blocks, _ := markdown.Blocks(text, 0, maxEntrySize)
	for _, b := range blocks {
		if b.Level == 0 {
			continue
		}
		name := headingText(text, b)
		heading := strings.Repeat("#", min(ledgers+max(b.Level-cmp.Or(level, 2), 1), 6)) + " " + name
		if knownFields[fieldName(strings.Trim(name, "*_:.- "))] {
			heading = quoted(heading)
		}
		splices = append(splices, splice{span{b.Start, b.End}, heading})
	}
	return inert(spliceText(text, splices...), inADR)
}
