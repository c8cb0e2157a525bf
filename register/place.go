package register

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// add puts a new entry in a file, newest first, and starts the file if it is
// missing or blank.
func (ed *editor) add(d *document, number int, text string) {
	c := ed.changeOf(d)
	c.splices, c.added = append(c.splices, d.placed(number, text, nil)), append(c.added, text)
}

// placeOf returns the index of the entry that a number goes above, leaving
// out the one that is being moved; len(d.entries) is the end.
func (d *document) placeOf(number int, moving *entry) int {
	if i := slices.IndexFunc(d.entries, func(e *entry) bool { return e != moving && e.number < number }); i >= 0 {
		return i
	}
	return len(d.entries)
}

func (d *document) placed(number int, text string, moving *entry) splice {
	if i := d.placeOf(number, moving); i < len(d.entries) {
		return insertAt(d.entries[i].extent.start, text+d.entryGap())
	} else if i > 0 {
		return insertAt(d.entries[i-1].extent.end, d.entryGap()+text)
	}
	if at, ok := d.placeholder(); ok {
		return splice{at, text}
	}
	if end := len(markdown.TrimBlankEnd(d.text)); end > 0 {
		return insertAt(end, "\n\n"+text)
	}
	return splice{span{0, len(d.text)}, preambles[d.kind] + text + "\n"}
}

// entryGap returns what stands between most entries: a blank line, or a rule
// with one on each side.
func (d *document) entryGap() string {
	rule, ruled, gaps := "", 0, 0
	for i, e := range d.entries {
		end := len(d.text)
		if i+1 < len(d.entries) {
			end = d.entries[i+1].extent.start
		} else if i > 0 {
			break
		}
		gaps++
		if gap := strings.TrimSpace(d.text[e.extent.end:end]); gap != "" {
			rule, ruled = strings.TrimSpace(gap[:markdown.LineEnd(gap, 0)]), ruled+1
		}
	}
	if ruled > 0 && 2*ruled >= gaps {
		return "\n\n" + rule + "\n\n"
	}
	return "\n\n"
}

// move rewrites an entry and takes it to the place of its new number, unless
// the file's appendix would go along.
func (ed *editor) move(e *entry, number int, splices ...splice) {
	d := e.doc
	i := slices.Index(d.entries, e)
	if d.placeOf(number, e) == i+1 || i+1 == len(d.entries) && e.holdsAppendix() {
		ed.rewrite(e, splices...)
		return
	}
	var gone span
	if i+1 < len(d.entries) {
		gone = span{e.extent.start, d.entries[i+1].extent.start}
	} else {
		gone = span{d.entries[i-1].extent.end, e.extent.end}
	}
	c, text := ed.changeOf(d), spliceText(e.text, splices...)
	c.splices, c.want[e] = append(c.splices, splice{gone, ""}, d.placed(number, text, e)), text
}
