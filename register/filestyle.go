package register

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// fileStyle is how a folder writes its files: as its template does, and else as
// its newest files do.
type fileStyle struct {
	*folder
	template   *entry
	neighbours []*entry // those that have their number or date, newest first
	models     []*entry // the template, then the neighbours
	lead       *entry   // the first model that has fields, or nil
	parts      partLeads
}

// style follows the template, if it may. An empty folder gets the layout of adr-tools,
// unless it has the name that MADR uses.
func (f *folder) style(withTemplate bool) fileStyle {
	s := fileStyle{folder: f, parts: nygardParts}
	if s.neighbours = slices.DeleteFunc(slices.Clone(f.entries), func(e *entry) bool { return e.file.awaitsNumber() }); len(s.neighbours) == 0 {
		s.neighbours = f.entries
	}
	if s.models = s.neighbours; withTemplate && f.template != nil {
		s.template, s.models = f.template, append([]*entry{f.template}, s.neighbours...)
	}
	s.lead = cmp.Or(s.modelWith("status"), s.modelWith("date", "raised"))
	if s.templateHas("date") || s.templateHas("raised") {
		s.lead = s.template
	}
	if path.Base(f.path) == "decisions" {
		s.parts = madrParts
	}
	s.parts = learnParts(s.models, s.parts)
	return s
}

// modelWith returns the first model that has one of the fields, or nil. A superseded
// proposal has a status even where no other does, so it shows nothing.
func (s fileStyle) modelWith(names ...string) *entry {
	return learn(s.models, nil, func(e *entry) (*entry, bool) {
		f, ok := e.field(names...)
		return e, ok && (f.name != "status" || !e.isProposalFile() || e.statusOf(f).phrase != "superseded")
	})
}

// templateHas reports whether the template has a field.
func (s fileStyle) templateHas(name string) bool {
	return s.template != nil && slices.ContainsFunc(s.template.fields, func(f headField) bool { return f.name == name })
}

// MADR's template offers its fields as comments.
var offeredStatus = pattern.Lazy(`(?m)^# *status:`)

// keepsStatus reports whether the folder's files may have a status.
func (s fileStyle) keepsStatus() bool {
	return len(s.models) == 0 || s.modelWith("status") != nil ||
		s.template != nil && offeredStatus().MatchString(frontMatter(s.template.text).of(s.template.text))
}

// statusSynonyms are the English statuses that a ruling writes if the neighbours have them.
var statusSynonyms = [...][]string{
	statusProposed: {"proposed", "draft"},
	statusAccepted: {"accepted", "approved", "adopted"},
	statusRejected: {"rejected", "withdrawn"},
	statusDeferred: {"deferred", "on hold", "postponed", "parked"},
}

// statusWord returns the folder's word for a status, in lower case: that of the neighbours,
// else the team's own, else that of the language of the file, which may be nil.
func (s fileStyle) statusWord(column int, e *entry, own map[string]State) string {
	for _, other := range s.neighbours {
		// An ADR that a promotion writes is accepted, whatever else a ledger holds.
		st, _ := other.status()
		if st.state != Unknown && (st.phrase == statusLanguages[0][column] || other.isProposalFile() && slices.Contains(statusSynonyms[column], st.phrase)) {
			return st.written
		}
	}
	for _, word := range slices.Sorted(maps.Keys(own)) {
		if own[word] == statusStates()[statusLanguages[0][column]] {
			return word
		}
	}
	return languageOf(append([]*entry{e}, s.models...))[column]
}

// languageOf returns the statuses of the language of the first entry that shows one.
func languageOf(entries []*entry) [6]string {
	return learn(entries, statusLanguages[0], func(e *entry) (row [6]string, shown bool) {
		if e == nil {
			return row, false
		}
		st, _ := e.status()
		i := slices.IndexFunc(statusLanguages, func(row [6]string) bool { return slices.Contains(row[:], st.written) })
		return statusLanguages[max(i, 0)], i >= 0
	})
}

// nameFor returns the path of a new file. One with no number has a placeholder for it.
func (s fileStyle) nameFor(number int, at time.Time, words string) string {
	like := fileName{slot: "0000"}
	if i := slices.IndexFunc(s.neighbours, func(e *entry) bool { return e.file.name.slot != "" && s.dated == (e.file.name.date != "") }); i >= 0 {
		like = s.neighbours[i].file.name
	} else if s.template != nil && s.template.file.name.isZero() {
		like = s.template.file.name
	}
	var slot string
	switch {
	case s.dated && strings.Contains(like.slot, "-"):
		slot = at.Format(time.DateOnly)
	case s.dated:
		slot = at.Format("20060102")
	case number > 0:
		slot = digitsLike(asDigits(like.slot), number)
	case s.kind == kindADR: // 0000 may be a decision's number
		slot = strings.Repeat("X", max(len(like.slot), 3))
	default:
		slot = strings.Repeat("0", max(len(like.slot), 3))
	}
	return path.Join(s.path, like.prefix+slot+like.dash()+strings.ReplaceAll(words, "-", like.dash())+".md")
}

// asDigits turns a placeholder for a number into zeros.
func asDigits(slot string) string {
	if _, length, _ := leadingNumber(slot); length == len(slot) {
		return slot
	} else if strings.Trim(slot, "NXnx?") == "" {
		return strings.Repeat("0", len(slot))
	}
	return "1"
}

// digitsLike writes a number with as many leading zeros as another has room for.
func digitsLike(digits string, n int) string {
	if strings.HasPrefix(digits, "0") || len(digits) == 4 {
		return fmt.Sprintf("%0*d", len(digits), n)
	}
	return strconv.Itoa(n)
}

// numberPlaceholder matches a template's title that opens with a stand-in for the number.
var numberPlaceholder = pattern.Lazy(`(?i)^\W*((adr|rfc)\W*)?(n+|x+|num|number|id)\W*[.:]`)

// titleOpening returns what stands before a title in its heading, such as "ADR-0012: ".
func (s fileStyle) titleOpening(number int) string {
	if number == 0 {
		return ""
	}
	usual := ""
	if s.kind == kindADR && !s.parts.isMADR() {
		usual = fmt.Sprintf("%d. ", number)
	}
	return learn(s.models, usual, func(e *entry) (string, bool) {
		if e.digits == (span{}) {
			return "", e.level == 1 && (e != s.template || !numberPlaceholder().MatchString(e.title))
		}
		start := e.file.titleLine.start
		opening := e.text[skipRunes(e.text, start, "#"+headSpaces):e.digits.start] + digitsLike(asDigits(e.digits.of(e.text)), number) + e.text[e.digits.end:e.titleAt.start]
		return plainSpaces(opening), e.text[start] == '#'
	})
}

// heading returns a new file's title line, or "" where the folder's files have none
// and the file's name says all of it.
func (s fileStyle) heading(name string, number int, title string) string {
	if len(s.models) > 0 && s.models[0].level == 0 && readFileName(path.Base(name)).title() == title {
		return ""
	}
	head, fallback := fileHead{name: fileName{number: number}}, fmt.Sprintf("%d. ", number)
	if number == 0 {
		fallback = string(s.kind) + ": "
	}
	// The title itself may open with something like a number, or be a section's name.
	for _, opening := range []string{s.titleOpening(number), fallback} {
		heading := "# " + opening + escapeTitle(title)
		if got, err := parseFile("", []byte(heading), head); err == nil && got.title == title {
			return heading
		}
	}
	return fmt.Sprintf("# %s: %s", s.kind.id(number), escapeTitle(title))
}

// siteKeys returns the front matter that places a new file beside its neighbours in a
// documentation site.
func (s fileStyle) siteKeys(number int, title string) (lines []string) {
	if len(s.models) == 0 {
		return nil
	}
	e := s.models[len(s.models)-max(len(s.neighbours), 1)]
	for _, f := range e.fields {
		switch label := f.label.of(e.text); {
		case f.form != inMatter, matterSign(e.text) != ":":
		case f.name == "parent", f.name == "grand_parent", f.name == "layout":
			lines = append(lines, label+" "+f.value)
		case slices.Contains(orderKeys, f.name) && number > 0:
			lines = append(lines, fmt.Sprintf("%s %d", label, number))
		case f.name == "title":
			lines = append(lines, label+" "+strconv.Quote(title))
		}
	}
	return lines
}

// openingComments returns the comments above the template's title that the newest file keeps.
func (s fileStyle) openingComments() string {
	if s.template == nil {
		return ""
	}
	var kept []string
	for _, b := range s.template.doc.blocks {
		comment := s.template.text[b.Start:b.End]
		if !strings.HasPrefix(comment, "<!--") {
			break
		}
		if len(s.neighbours) == 0 || strings.Contains(s.neighbours[0].text, comment) {
			kept = append(kept, comment)
		}
	}
	return strings.Join(kept, "\n")
}

// top returns all of a new file above its sections. Where the model has a field that
// is not given, so has the new file, if it is a column or the template requires it.
func (s fileStyle) top(name string, number int, title string, given []namedValue) string {
	fields := s.arrange(given, true)
	matter := s.siteKeys(number, title)
	for _, f := range fields {
		if f.form == inMatter {
			matter = append(matter, f.label+" "+matterScalar("", f.value))
		}
	}
	heading, gap := s.heading(name, number, title), "\n\n"
	if f, ok := s.firstField(inLine); ok && s.lead.level > 0 && s.lead.file.titleLine.end+1 == markdown.LineStart(s.lead.text, f.label.start) {
		gap = "\n"
	}
	return enclose("---\n", strings.Join(matter, "\n"), "\n---\n") + joinSome("\n\n", s.openingComments(), joinSome(gap, heading, s.blocks(fields)))
}

// sections returns the headings that a new file has: those that the template requires,
// or else those that most of the newest files have.
func (s fileStyle) sections() []string {
	const recent = 10
	if s.template != nil {
		return s.template.headings()
	}
	others := mapSlice(s.neighbours[:min(len(s.neighbours), recent)], (*entry).headings)
	var usual []string
	for _, own := range others {
		own = slices.DeleteFunc(slices.Clone(own), func(heading string) bool {
			lacking := slices.DeleteFunc(slices.Clone(others), func(theirs []string) bool { return slices.Contains(theirs, heading) })
			return 2*len(lacking) > len(others)
		})
		if len(own) > len(usual) {
			usual = own
		}
	}
	return usual
}

// headings returns those of a file's sections that are neither optional nor placeholders.
func (e *entry) headings() (lines []string) {
	blocks, level := e.doc.blocks, e.sectionLevel()
	for i, b := range blocks {
		if !e.opensSection(b, level) {
			continue
		}
		line := strings.Repeat("#", level) + " " + headingText(e.text, b)
		above := e.text[blocks[max(i-1, 0)].Start:b.Start]
		optional := strings.HasPrefix(above, "<!--") && strings.Contains(strings.ToLower(above), "optional") || strings.Contains(strings.ToLower(line), "optional")
		if !optional && !strings.ContainsAny(line, "{[<") && fieldLabels()[plainLabel(line)] == "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// create adds a file with the line ends of its neighbours.
func (ed *editor) create(s fileStyle, name, text string) {
	if _, taken := ed.files.Content[name]; taken {
		ed.refuse(fmt.Errorf("there is a %s already; give another title", name))
	}
	lineEnd := learn(s.models, "\n", func(e *entry) (string, bool) { return e.doc.lineEnd(), true })
	file := &document{path: name}
	ed.splice(file, insertAt(0, strings.ReplaceAll(text+"\n", "\n", lineEnd)))
	ed.changeOf(file).added = []string{text}
}

func padded(cell string, width int) string {
	return cell + strings.Repeat(" ", width-utf8.RuneCountInString(cell))
}
