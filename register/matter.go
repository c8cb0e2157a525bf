package register

import (
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// readMatter reads the top-level keys of YAML or TOML front matter. A value takes
// in the lines that are indented or listed below its key. Edits need its offsets,
// and templates are often not valid YAML, so no library reads it.
func readMatter(text string, matter span) []headField {
	var fields []headField
	open := false // lines may still continue the last value
	for at := markdown.LineEnd(text, 0) + 1; at < matter.end; at = markdown.LineEnd(text, at) + 1 {
		end := markdown.LineEnd(text, at)
		line := text[at:end]
		key, _, ok := strings.Cut(line, matterSign(text))
		switch key = strings.TrimRight(key, " "); {
		case strings.TrimSpace(line) == "":
		case line[0] == ' ' || line[0] == '\t' || strings.HasPrefix(line, "- ") || line[0] == ']':
			if open {
				f := &fields[len(fields)-1]
				f.valueAt = trimSpan(text, span{f.valueAt.start, matterValue(text, span{at, end}).end}, markdown.Spaces+"\n")
				f.value = f.valueAt.of(text)
			}
		case ok && key != "" && !strings.ContainsAny(key, "\t#"):
			label := span{at, at + strings.Index(line, matterSign(text)) + 1}
			value := matterValue(text, span{label.end, end})
			fields, open = append(fields, headField{fieldName(key), label, value, value.of(text), inMatter}), true
		default:
			open = open && line[0] == '#'
		}
	}
	return fields
}

func matterSign(text string) string {
	if strings.HasPrefix(text, "+++") {
		return "="
	}
	return ":"
}

// matterValue leaves out the spaces around a value, and a comment after it.
func matterValue(text string, s span) span {
	line := s.of(text)
	from := 0
	if value := strings.TrimSpace(line); value != "" && (value[0] == '"' || value[0] == '\'') {
		from = strings.LastIndexByte(line, value[0])
	}
	if i := strings.Index(line[from:], " #"); i >= 0 {
		s.end = s.start + from + i
	}
	if strings.TrimSpace(s.of(text)) == "" {
		return span{s.start, s.start}
	}
	return trimSpan(text, s, markdown.Spaces)
}

func isQuoted(value string) bool {
	return len(value) > 1 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0]
}

func unquoted(value string) string {
	if !isQuoted(value) {
		return value
	}
	if value[0] == '\'' {
		return strings.ReplaceAll(value[1:len(value)-1], "''", "'")
	}
	if plain, err := strconv.Unquote(value); err == nil {
		return plain
	}
	return value[1 : len(value)-1]
}

// matterScalar writes a value so that the front matter of a text reads it as one.
func matterScalar(text, value string) string {
	_, err := strconv.Atoi(value)
	plain := matterSign(text) == ":" && !strings.ContainsAny(value[:min(len(value), 1)], "[]{}&*!|>'\"%@`#,?-:") &&
		!strings.Contains(value+" ", ": ") && !strings.Contains(value, " #")
	if plain || err == nil {
		return value
	}
	return strconv.Quote(value)
}

// quotedLike is matterScalar for a value that replaces another.
func quotedLike(text, old, value string) string {
	if isQuoted(old) {
		return strconv.Quote(value)
	}
	return matterScalar(text, value)
}

// isFlowList reports whether a value is a list in brackets, and not a link.
func isFlowList(value string) bool {
	return strings.HasPrefix(value, "[") && strings.HasSuffix(value, "]")
}

// matterList returns the items of a list of ADRs, with an id for each bare number.
func matterList(value string) string {
	if isFlowList(value) {
		value = value[1 : len(value)-1]
	}
	items := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '\n' })
	for i, item := range items {
		if n, ok := kindADR.typed(strings.Trim(item, `-"' `)); ok && n <= 9999 {
			items[i] = kindADR.id(n)
		}
	}
	return strings.Join(items, ",")
}

// withMatter sets a key of the front matter, which it adds if there is none.
func (e *entry) withMatter(key, value string) splice {
	if f, ok := e.field(fieldName(key)); ok && f.form == inMatter {
		return f.replaced(quotedLike(e.text, f.value, value))
	}
	matter := frontMatter(e.text)
	line := key + strings.Replace(matterSign(e.text), "=", " =", 1) + " " + matterScalar(e.text, value) + "\n"
	if matter.end == 0 {
		return insertAt(0, "---\n"+line+"---\n")
	}
	return insertAt(markdown.LineStart(e.text, matter.end-1), line)
}

// withMatterItems adds to a key's list, in the form that the list has.
func (e *entry) withMatterItems(key string, items ...string) splice {
	f, _ := e.field(fieldName(key))
	scalars := mapSlice(items, func(item string) string { return matterScalar(e.text, item) })
	switch {
	case f.form == inMatter && strings.HasPrefix(f.value, "- "):
		bullet := "\n" + e.text[markdown.LineStart(e.text, f.valueAt.start):f.valueAt.start] + "- "
		return insertAt(markdown.LineEnd(e.text, f.valueAt.end), bullet+strings.Join(scalars, bullet))
	case f.form == inMatter && isFlowList(f.value):
		for i, item := range items {
			if strings.ContainsAny(item, ",[]{}") {
				scalars[i] = strconv.Quote(item)
			}
		}
		held := strings.TrimRight(f.value[1:len(f.value)-1], ", \n")
		return f.replaced("[" + joinSome(", ", append([]string{held}, scalars...)...) + "]")
	case f.form == inMatter && !isNothing(f.value) && f.value != "null" && f.value != "~":
		items = append([]string{unquoted(f.value)}, items...)
	}
	return e.withMatter(key, strings.Join(items, ", "))
}
