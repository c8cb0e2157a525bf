package register

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// head is an entry's status line, which may take several lines, and its id
// comment.
type head struct {
	fields    []headField // of the status line
	pairs     []headField // of the comment
	commentAt span
	headEnd   int // the end of the head's last line; the body follows
}

// headField is a label and its value. name is the label in lower case, with
// spaces for dashes: "status", "superseded by".
type headField struct {
	name    string
	label   span // with its emphasis and colon
	valueAt span
	value   string
	form    fieldForm
}

func findField(fields []headField, names ...string) (headField, bool) {
	for _, name := range names {
		for _, f := range fields {
			if f.name == name {
				return f, true
			}
		}
	}
	return headField{}, false
}

// field returns the status line's field of the first name that it has.
func (h *head) field(names ...string) (headField, bool) { return findField(h.fields, names...) }

// pair returns the comment's pair of the first name that it has.
func (h *head) pair(names ...string) (headField, bool) { return findField(h.pairs, names...) }

var knownFields = map[string]bool{
	"status": true, "state": true, "raised": true, "date": true, "serves": true, "thread": true, "formalizes": true,
	"supersedes": true, "superseded by": true, "amends": true, "amended by": true, "proposed as": true,
}

const fieldSeparators = "·|•∙⋅・｜;"

// readHead reads the lines below the heading, which ends at from.
func readHead(text string, from int) head {
	const mostLines = 64
	h := head{headEnd: from}
	adjacent := false // the line before was one of fields
	for at, n := from+1, 0; at < len(text) && n < mostLines; {
		end := markdown.LineEnd(text, at)
		start := skipRunes(text[:end], at, markdown.Spaces)
		if start == end {
			at, adjacent = end+1, false
			continue
		}
		if !adjacent && (strings.HasPrefix(text[at:], "    ") || text[at] == '\t') {
			break
		}
		comment := strings.Index(text[start:end], "<!--")
		if comment != 0 {
			fieldsEnd := end
			if comment > 0 {
				fieldsEnd = start + comment
			}
			if !h.readFieldLine(text, span{start, fieldsEnd}, adjacent) {
				break
			}
			h.headEnd = end
		}
		if adjacent = comment < 0; !adjacent {
			var ok bool
			if end, ok = h.readComment(text, start+comment); !ok {
				break
			}
		}
		at, n = end+1, n+1
	}
	return h
}

// readFieldLine takes a line into the head, unless it begins the body.
func (h *head) readFieldLine(text string, line span, adjacent bool) bool {
	if rest := line.of(text); len(rest) > 2 && strings.ContainsAny(rest[:1], "-*+") && rest[1] == ' ' {
		line.start += 2
	}
	fields := readFields(text, line)
	opens := len(fields) > 0 && fields[0].label.start == skipRunes(text, line.start, fieldSeparators+markdown.Spaces)
	known := false
	for _, f := range fields {
		known = known || knownFields[f.name]
	}
	switch {
	case adjacent && !opens:
		last := &h.fields[len(h.fields)-1]
		if lead, _ := leadIn(line.of(text), false); lead != "" || !known && !unfinishedValue(last.value) {
			return false
		}
		rest := span{last.valueAt.start, line.end}
		if len(fields) > 0 {
			rest.end = fields[0].label.start
		}
		last.setValue(text, rest)
	case !opens, isBodyLabel(fields[0].name):
		return false
	case !adjacent && len(h.fields) > 0:
		// After a gap, only a field that is still missing belongs to the head.
		if _, seen := h.field(fields[0].name); seen || !knownFields[fields[0].name] {
			return false
		}
	case !known && !adjacent && !labelsFollow(text, line.end):
		return false
	}
	h.fields = append(h.fields, fields...)
	return true
}

// labelsFollow reports whether the lines right below hold a known field or a
// comment, so that a line of unknown fields above them is part of the head.
func labelsFollow(text string, at int) bool {
	for range 8 {
		if at = markdown.LineEnd(text, at) + 1; at >= len(text) {
			break
		}
		line := span{skipRunes(text, at, "-+ "), markdown.LineEnd(text, at)}
		fields := readFields(text, line)
		if strings.HasPrefix(line.of(text), "<!-- id") || len(fields) > 0 && knownFields[fields[0].name] {
			return true
		}
		if len(fields) == 0 {
			break
		}
	}
	return false
}

// unfinishedValue reports whether a value was wrapped in mid-phrase.
func unfinishedValue(value string) bool {
	for _, end := range []string{"→", "->", ",", " by"} {
		if strings.HasSuffix(value, end) {
			return true
		}
	}
	return value == "" || strings.Count(value, "(") > strings.Count(value, ")")
}

func isBodyLabel(name string) bool {
	switch name {
	case "abstract", "rationale", "context", "decision", "motivation", "why", "why now", "summary":
		return true
	}
	return roleOf(name) != roleOther
}

// readFields finds the labels in a line: at its start, after a separator, or
// in bold; never inside code or parentheses.
func readFields(text string, line span) []headField {
	var fields []headField
	rest := line.of(text)
	if !strings.Contains(rest, ":") && !strings.Contains(rest, "：") {
		return nil
	}
	pairedCode := strings.Count(rest, "`")%2 == 0
	pairedParens := strings.Count(rest, "(") == strings.Count(rest, ")")
	depth, inCode, expected, skip := 0, false, true, 0
	for i, r := range rest {
		switch {
		case i < skip, r == ' ', r == '\t', r >= 0x80 && strings.ContainsRune(headSpaces, r):
			continue
		case r == '`' && pairedCode:
			inCode = !inCode
		case inCode:
		case r == '(' && pairedParens:
			depth++
		case r == ')' && depth > 0:
			depth--
		case depth > 0:
		case r >= 0x80 && strings.ContainsRune(fieldSeparators, r), r == '|', r == ';':
			expected = true
			continue
		case expected || r == '*' && rest[i-1] != '*' || mayEndValue(rest[skip:], i-skip):
			name, length := readLabel(rest[i:])
			apart := expected && length > 0 && strings.IndexFunc(rest[i+length:], unicode.IsSpace) == 0
			if length > 0 && (i == 0 || r == '*' || expected && r == '_' || knownFields[name] || apart) {
				skip = i + length
				fields = append(fields, headField{name: name, label: span{i, skip}.shift(line.start)})
			}
		}
		expected = false
	}
	end := line.end
	for i := len(fields) - 1; i >= 0; i-- {
		fields[i].setValue(text, span{fields[i].label.end, end})
		end = fields[i].label.start
	}
	return fields
}

// mayEndValue reports whether a known label at an offset in a value would end
// it: one that has a capital, or follows a comma, a dash or a wide gap.
func mayEndValue(value string, at int) bool {
	if at == 0 || ' ' < value[at-1] && value[at-1] <= '~' {
		return false
	}
	before := strings.TrimRight(value[:at], markdown.Spaces)
	if before == "" || len(before) == at {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return 'A' <= value[at] && value[at] <= 'Z' || value[len(before):at] != " " || strings.ContainsRune(",/"+dashRunes, last)
}

// statusAt returns where the status proper lies in a field's value: up to a
// separator, after which a person may have written anything.
func (f headField) statusAt() span {
	bare := withoutRemarks(f.value)
	if end := strings.IndexAny(bare, fieldSeparators); end >= 0 {
		return span{f.valueAt.start, f.valueAt.start + len(strings.TrimRight(f.value[:end], markdown.Spaces))}
	}
	return f.valueAt
}

var closingBreak = pattern.Lazy(`(?i)<br ?/?>$`)

func (f *headField) setValue(text string, s span) {
	s.start = skipRunes(text[:s.end], s.start, headSpaces+"\n")
	value := strings.TrimRight(s.of(text), fieldSeparators+headSpaces+"\\\n")
	if strings.HasSuffix(value, ">") {
		value = strings.TrimRight(closingBreak().ReplaceAllString(value, ""), headSpaces)
	}
	if labelFollows := s.end < len(text) && text[s.end] != '\n' && text[s.end] != '<'; labelFollows {
		value = strings.TrimRight(value, ",/"+dashRunes+markdown.Spaces)
	}
	if label := f.label.of(text); strings.HasPrefix(label, "**") && strings.Count(label, "**") == 1 {
		value = strings.TrimSuffix(value, "**") // **Status: Open**
	}
	f.valueAt, f.value = span{s.start, s.start + len(value)}, value
}

// readLabel reads "**Name:**", "**Name**:" or "Name:", in any emphasis.
func readLabel(s string) (name string, length int) {
	const longest = 32
	start := skipRunes(s[:min(len(s), 3)], 0, "*_")
	end := start
	for i, r := range s[start:min(len(s), longest)] {
		if (r|0x20 < 'a' || r|0x20 > 'z') && (i == 0 || r != ' ' && r != '-' && r != '\u00a0') {
			break
		}
		end += utf8.RuneLen(r)
	}
	marks := s[:start]
	rest, closed := strings.CutPrefix(strings.TrimLeft(s[end:], headSpaces), marks)
	rest = strings.TrimLeft(rest, headSpaces)
	after, ok := strings.CutPrefix(rest, ":")
	if !ok {
		after, ok = strings.CutPrefix(rest, "：")
	}
	if !ok || end == start {
		return "", 0
	}
	if !closed {
		after = strings.TrimPrefix(after, marks)
	}
	return fieldName(s[start:end]), len(s) - len(after)
}

func fieldName(label string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(plainSpaces(label))), "-", " ")
}

// readComment reads the comment that opens at an offset, and returns the end
// of its last line. Any comment but the first with an id or a status is
// passed over.
func (h *head) readComment(text string, at int) (end int, ok bool) {
	const opener, closer, longest = "<!--", "-->", 4096
	inner := at + len(opener)
	length := strings.Index(text[inner:min(len(text), inner+longest)], closer)
	if length < 0 {
		return 0, false
	}
	end = markdown.LineEnd(text, inner+length)
	pairs := readPairs(text, span{inner, inner + length})
	if _, ours := findField(pairs, "id", "status"); ours && h.pairs == nil {
		h.pairs, h.commentAt, h.headEnd = pairs, span{at, inner + length + len(closer)}, end
		if strings.TrimSpace(text[h.commentAt.end:end]) != "" {
			h.headEnd = h.commentAt.end // the rest of the line is body
			return 0, false
		}
	}
	return end, true
}

// nextPair matches a separator other than a bar. It may also stand within a
// value, so it counts only before a key.
var nextPair = pattern.Lazy(`[ \x{a0}]*[,;·•][ \x{a0}]*([A-Za-z][\w-]*:)`)

// readPairs reads "key: value | key: value".
func readPairs(text string, inner span) []headField {
	var pairs []headField
	for at := inner.start; at < inner.end; {
		end := inner.end
		if i := strings.IndexAny(text[at:end], "|\n"); i >= 0 {
			end = at + i
		}
		next := end + 1
		if part := text[at:end]; strings.Count(part, ":") > 1 {
			if m := nextPair().FindStringSubmatchIndex(part); m != nil {
				end, next = at+m[0], at+m[2]
			}
		}
		if colon := strings.IndexByte(text[at:end], ':'); colon >= 0 {
			value := trimSpan(text, span{at + colon + 1, end}, markdown.Spaces)
			label := trimSpan(text, span{at, at + colon + 1}, markdown.Spaces)
			pairs = append(pairs, headField{fieldName(text[at : at+colon]), label, value, value.of(text), inLine})
		}
		at = next
	}
	return pairs
}
