package register

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// parseDocument reads a register or a single-file ledger into its entries.
func parseDocument(path string, content []byte, kind entryKind) (*document, error) {
	d, err := newDocument(path, content)
	if err != nil {
		return nil, err
	}
	d.kind = kind
	if err := d.readBlocks(); err != nil {
		return nil, err
	}
	d.findEntries()
	if err := cmp.Or(d.checkSwallowed(), d.checkSizes(), d.checkRecoded()); err != nil {
		return nil, err
	}
	if len(d.entries) == 0 {
		if err := d.checkEmpty(); err != nil {
			return nil, err
		}
	}
	d.noteBrokenHeadings()
	return d, nil
}

// preambleEnd is where the first entry begins, or the end of the file.
func (d *document) preambleEnd() int {
	if len(d.entries) == 0 {
		return len(d.text)
	}
	return d.entries[0].extent.start
}

func (d *document) findEntries() {
	line, counted := 1, 0
	for _, b := range d.blocks {
		if e := d.entryAt(b); e != nil {
			line += strings.Count(d.text[counted:b.Start], "\n")
			e.line, counted = line, b.Start
			d.entries = append(d.entries, e)
		} else if n := len(d.entries); n > 0 && b.Kind != markdown.Rule {
			d.entries[n-1].extent.end = d.contentEnd(b)
		}
	}
	for _, e := range d.entries {
		e.text = e.extent.of(d.text)
		if e.headEnd > len(e.text) {
			e.head = readHead(e.text, markdown.LineEnd(e.text, 0))
		}
		if e.level != 2 {
			e.noteDefect(0, ruleHeadingLevel, fmt.Sprintf("%s is under a level-%d heading", e.id(), e.level), "open the heading with ##")
		}
	}
}

// contentEnd leaves out a separator typed right below a paragraph, which
// Markdown takes for a heading's underline.
func (d *document) contentEnd(b markdown.Block) int {
	if b.Kind == markdown.Underlined && b.Level == 2 {
		if start := markdown.LineStart(d.text, b.End); start > b.Start && strings.Contains(d.text[start:b.End], "---") {
			return start - 1
		}
	}
	return b.End
}

// entryAt returns the entry that a block opens, or nil. A heading that may
// merely mention an id opens one only if a status line or id comment follows.
func (d *document) entryAt(b markdown.Block) *entry {
	if b.Kind != markdown.Heading && b.Kind != markdown.Underlined {
		return nil
	}
	text := d.text[b.Start:]
	line := text[:markdown.LineEnd(text, 0)]
	h, ok := readHeading(line, d.kind)
	if !ok || strings.Count(d.text[b.Start:b.End], "\n") > 1 {
		return nil
	}
	h.level = b.Level
	e := &entry{doc: d, kind: d.kind, extent: span{b.Start, b.End}, heading: h, head: readHead(text, b.End-b.Start)}
	standard := mayNameStandard(line, h.digits) && strings.TrimSpace(line[h.digits.end:h.titleAt.start]) == ""
	if (b.Kind == markdown.Underlined || b.Level != 2 || standard) && !e.hasStatus() {
		return nil
	}
	return e
}

func (h *head) hasStatus() bool {
	_, ok := h.field("status", "state")
	return ok || h.pairs != nil
}

// hasKnownStatus reports whether the status is one that an entry of a kind can have.
func (h *head) hasKnownStatus(kind entryKind) bool {
	status, _ := h.field("status", "state")
	word := statusWord(status.value)
	if kind == kindADR {
		return slices.Contains(decidedStatuses, word) || word == "proposed"
	}
	return slices.Contains([]State{Open, Parked, Promoted, Withdrawn}, State(word))
}

// checkRecoded refuses a file whose dashes show that it was decoded wrongly and
// then saved, since its arrows and separators are spoiled too.
func (d *document) checkRecoded() error {
	for _, e := range d.entries {
		if strings.HasPrefix(e.title, "â€") {
			return &FileError{d.path, e.line, "the dash has become â€, so the file was read as Windows-1252 and saved again; restore it, and edit it as UTF-8"}
		}
	}
	return nil
}

func (d *document) checkSizes() error {
	const advice = "%s is larger than the limit of %d MB; move long material to files of its own"
	for _, e := range d.entries {
		if len(e.text) > maxEntrySize {
			return &FileError{d.path, e.line, fmt.Sprintf(advice, e.id(), maxEntrySize>>20)}
		}
	}
	if len(markdown.TrimBlankEnd(d.text[:d.preambleEnd()])) > maxEntrySize {
		return d.errorAt(0, fmt.Sprintf(advice, "the text before the first entry", maxEntrySize>>20))
	}
	return nil
}

// hiddenEntry returns the id of the first entry heading inside a block.
func hiddenEntry(block string, kind entryKind) (id string, at int) {
	if !strings.Contains(block, "\n##") {
		return "", 0
	}
	for line := range strings.Lines(block) {
		if looksLikeEntry(line, kind) {
			h, _ := readHeading(line, kind)
			return kind.id(h.number), at
		}
		at += len(line)
	}
	return "", 0
}

// closedByAccident reports whether a fence or a comment holds an entry and,
// after it, another opener: the closer was meant for that one.
func closedByAccident(block string, kind entryKind) bool {
	id, at := hiddenEntry(block, kind)
	if id == "" {
		return false
	}
	opener := strings.TrimLeft(block, " ")
	if strings.HasPrefix(opener, "<!--") {
		// An entry commented out on purpose has the opener on the line above it.
		return strings.Contains(block[at:], "\n<!--") && strings.Contains(block[:at], "\n**")
	}
	fence := opener[:skipRunes(opener, 0, opener[:1])]
	for line := range strings.Lines(block[at:]) {
		if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]+markdown.Spaces+"\n") != "" {
			return true
		}
	}
	return false
}

// checkSwallowed refuses a file in which entries are hidden inside a fence
// or an HTML block. One fence left open pairs all later ones wrongly, so when
// the last is open, any fence below the preamble may be the cause.
func (d *document) checkSwallowed() error {
	if len(d.blocks) == 0 {
		return nil
	}
	last := d.blocks[len(d.blocks)-1]
	for _, b := range d.blocks {
		if b.Kind != markdown.Fence && b.Kind != markdown.HTML {
			continue
		}
		block := d.text[b.Start:b.End]
		id, _ := hiddenEntry(block, d.kind)
		isComment := strings.HasPrefix(strings.TrimLeft(block, " "), "<!--")
		switch {
		case id == "":
		case b.Kind == markdown.Fence && (b.Unclosed || closedByAccident(block, d.kind) || last.Unclosed && last.Kind == markdown.Fence):
			return d.errorAt(b.Start, "the code fence that opens here is never closed, and swallows "+id+"; close it")
		case isComment && (b.Unclosed || closedByAccident(block, d.kind)):
			return d.errorAt(b.Start, "the comment that opens here is never closed, and swallows "+id+"; close it with -->")
		case b.Kind == markdown.HTML && !isComment && (b.Unclosed || !hasPrefixFold(block, "<pre")):
			return d.errorAt(b.Start, "the HTML that opens here swallows "+id+"; close it, and leave a blank line after it")
		}
	}
	if !last.Unclosed {
		return nil
	}
	const problem = "the code fence or HTML that opens here is never closed"
	if len(d.entries) == 0 {
		return d.errorAt(last.Start, problem+"; close it")
	}
	e := d.entries[len(d.entries)-1]
	e.noteDefect(last.Start-e.extent.start, ruleUnclosedBlock, problem, "close it")
	return nil
}
