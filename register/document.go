package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

const (
	maxFileSize   = 32 << 20
	maxEntrySize  = 1 << 20
	byteOrderMark = "\ufeff"
)

// span is a range of bytes. The zero span stands for something absent.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }
func (s span) shift(by int) span     { return span{s.start + by, s.end + by} }

// splice replaces a span with text, which has LF line ends.
type splice struct {
	span
	text string
}

func insertAt(at int, text string) splice { return splice{span{at, at}, text} }

// document is one file. All offsets are into text, which has no byte-order
// mark and only LF line ends; spliced maps them back to the file's own bytes.
type document struct {
	path     string
	raw      string
	text     string
	kind     entryKind
	blocks   []markdown.Block // the top-level ones
	entries  []*entry
	findings []Finding
	lost     []lostEntry
}

// newDocument decodes a file without reading its structure.
func newDocument(path string, content []byte) (*document, error) {
	if len(content) > maxFileSize {
		return nil, &FileError{path, 0, fmt.Sprintf("the file is larger than the limit of %d MB; move long material to files of its own", maxFileSize>>20)}
	}
	d := &document{path: path, raw: string(content)}
	d.text = lineFeeds(strings.TrimPrefix(d.raw, byteOrderMark))
	return d, d.checkEncoding()
}

func (d *document) checkEncoding() error {
	nul := strings.IndexByte(d.text, 0)
	switch {
	case strings.HasPrefix(d.text, "\xff\xfe"), strings.HasPrefix(d.text, "\xfe\xff"), nul == 0, nul == 1:
		return d.errorAt(0, "the file is UTF-16 or UTF-32; save it as UTF-8")
	case nul >= 0:
		return d.errorAt(nul, "the file holds a NUL byte, so it is not UTF-8 text; remove the byte or restore the file")
	case !utf8.ValidString(d.text):
		at := 0
		for r, size := utf8.DecodeRuneInString(d.text); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRuneInString(d.text[at:]) {
			at += size
		}
		return d.errorAt(at, fmt.Sprintf("byte 0x%02X is not UTF-8, so the file is in a legacy encoding such as Windows-1252; save it as UTF-8", d.text[at]))
	}
	if at := strings.IndexByte(d.text, '\r'); at >= 0 {
		return d.errorAt(at, "a carriage return stands without a line feed, and programs disagree on whether that ends a line; save the file with LF or CRLF line ends")
	}
	return nil
}

// lineFeeds drops the carriage returns at the ends of lines.
func lineFeeds(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		b.WriteString(strings.TrimRight(line, "\r"))
		if ended {
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func (d *document) lineOf(at int) int { return strings.Count(d.text[:at], "\n") + 1 }

func (d *document) errorAt(at int, message string) error {
	return &FileError{d.path, d.lineOf(at), message}
}

// lineEnd returns the line end that most of the file has.
func (d *document) lineEnd() string {
	if len(d.raw) != len(d.text) && 2*strings.Count(d.raw, "\r\n") > strings.Count(d.raw, "\n") {
		return "\r\n"
	}
	return "\n"
}

// spliced returns the file's bytes with the splices made, in the file's line
// ends. Splices must not overlap; those at one offset keep their order.
func (d *document) spliced(splices ...splice) []byte {
	size, lineEnd := len(d.raw), d.lineEnd()
	for _, s := range splices {
		size += 2 * len(s.text)
	}
	out := make([]byte, 0, size)
	textAt, rawAt, copied := 0, len(d.raw)-len(strings.TrimPrefix(d.raw, byteOrderMark)), 0
	advance := func(to int) int {
		if len(d.raw)-rawAt == len(d.text)-textAt {
			textAt, rawAt = to, rawAt+to-textAt
		}
		for ; textAt < to; textAt, rawAt = textAt+1, rawAt+1 {
			for d.raw[rawAt] == '\r' {
				rawAt++
			}
		}
		return rawAt
	}
	for _, s := range sortedSplices(splices) {
		out = append(out, d.raw[copied:advance(s.start)]...)
		out = append(out, strings.ReplaceAll(s.text, "\n", lineEnd)...)
		copied = advance(s.end)
	}
	return append(out, d.raw[copied:]...)
}

// spliceText makes splices in a text with LF line ends.
func spliceText(text string, splices ...splice) string {
	var b strings.Builder
	at := 0
	for _, s := range sortedSplices(splices) {
		b.WriteString(text[at:s.start])
		b.WriteString(s.text)
		at = s.end
	}
	b.WriteString(text[at:])
	return b.String()
}

func sortedSplices(splices []splice) []splice {
	return slices.SortedStableFunc(slices.Values(splices), func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
}

// readBlocks finds the top-level blocks. It refuses a file that nests too deep to
// parse, or that holds conflict markers.
func (d *document) readBlocks() error {
	blocks, deep := markdown.Blocks(d.text, frontMatter(d.text).end, maxEntrySize)
	if deep >= 0 {
		return d.errorAt(deep, fmt.Sprintf("lists or quotes nest more than %d deep; flatten them", markdown.MaxDepth))
	}
	d.blocks = blocks
	for _, b := range blocks {
		if b.Kind == markdown.Fence {
			continue
		}
		text := d.text[b.Start:b.End]
		for _, marker := range []string{"<<<<<<<", ">>>>>>> "} {
			at := strings.Index(text, "\n"+marker) + 1
			if strings.HasPrefix(text, marker) {
				at = 0
			} else if at == 0 {
				continue
			}
			return d.errorAt(b.Start+at, "git's conflict markers are still in the file; finish the merge and remove them")
		}
	}
	return nil
}

// frontMatter returns the YAML or TOML block that opens a file, with its
// delimiters. A rule with Markdown below it is none.
func frontMatter(text string) span {
	delimiter := strings.TrimRight(text[:markdown.LineEnd(text, 0)], markdown.Spaces)
	if delimiter != "---" && delimiter != "+++" {
		return span{}
	}
	at := 0
	for line := range strings.Lines(text) {
		if at += len(line); at == len(line) {
			continue
		}
		if trimmed := strings.TrimSpace(line); trimmed == delimiter || trimmed == "..." {
			return span{0, at}
		}
		if strings.HasPrefix(line, "**") || strings.HasPrefix(line, "```") || looksLikeEntry(line, kindRFC) || looksLikeEntry(line, kindADR) {
			break
		}
	}
	return span{}
}
