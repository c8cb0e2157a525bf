// Package patch remembers what one commit changed in some files, so that the change
// can be taken out again after other people have edited around it. It goes by the
// text and not by line numbers or commits, so a rebase does not mislead it.
package patch

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch is a change to some files. It is stored as JSON.
type Patch []File

// File is the change to one file.
type File struct {
	// From is the file's earlier path; empty if the patch adds it.
	From  string `json:"from,omitempty"`
	To    string `json:"to"`
	Hunks []Hunk `json:"hunks,omitempty"`
}

// Hunk is one replacement in a file.
type Hunk struct {
	// Before is enough of the text in front of New to tell where it stands.
	Before string `json:"before,omitempty"`
	Old    string `json:"old,omitempty"`
	New    string `json:"new,omitempty"`
	// After is what follows New. It is kept only where the earlier text could be
	// taken for the later without it, as when words are deleted.
	After string `json:"after,omitempty"`
}

// Between returns the patch from one version of the files to the next, in which
// no file is deleted, and the one at from may have moved to to.
func Between(before, after map[string][]byte, from, to string) Patch {
	var patch Patch
	for _, path := range slices.Sorted(maps.Keys(after)) {
		file := File{From: path, To: path}
		if path == to {
			file.From = from
		}
		old, existed := before[file.From]
		if !existed {
			file.From = ""
		}
		if file.Hunks = hunks(string(old), string(after[path])); len(file.Hunks) > 0 || file.From != file.To {
			patch = append(patch, file)
		}
	}
	return patch
}

// start and end enclose every text, so that a hunk can be tied to either.
const start, end = "\x02", "\x03"

func hunks(before, after string) []Hunk {
	if before == after {
		return nil
	}
	var all []Hunk
	earlier, text, shift := start+before+end, start+after+end, len(start)
	for _, edit := range udiff.Lines(before, after) {
		was, is := before[edit.Start:edit.End], edit.New
		at := edit.Start + shift
		shift += len(is) - len(was)
		// The words that both have at either end are their author's to change.
		head := sharedWords(was, is)
		was, is, at = was[head:], is[head:], at+head
		tail := sharedEnding(was, is)
		was, is = was[:len(was)-tail], is[:len(is)-tail]
		from := strings.LastIndexByte(text[:at], '\n')
		for from > 0 && !hasOnce(text, text[from:at]+is) {
			from = strings.LastIndexByte(text[:from], '\n')
		}
		hunk, rest := Hunk{Before: text[max(from, 0):at], Old: was, New: is}, text[at+len(is):]
		for hunk.After != rest && strings.Contains(earlier, hunk.context(earlier)+hunk.New+hunk.After) {
			hunk.After = firstWords(rest, 2*len(hunk.After)+1)
		}
		if strings.Contains(earlier, hunk.Before+hunk.New+hunk.After) { // one of two equal endings is deleted
			hunk.Before = text[:at]
		}
		all = append(all, hunk)
	}
	return all
}

// firstWords returns the fewest whole words from a text's start that fill n bytes.
func firstWords(text string, n int) string {
	if n < len(text) {
		if space := strings.IndexAny(text[n:], " \n"); space >= 0 {
			return text[:n+space]
		}
	}
	return text
}

// hasOnce counts overlapping occurrences too.
func hasOnce(text, part string) bool {
	at := strings.Index(text, part)
	return at >= 0 && at == strings.LastIndex(text, part)
}

// sharedWords returns the length of the whole words that both texts open with.
func sharedWords(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	if n == len(a) { // a last line, which had no line end
		return n
	}
	return strings.LastIndexAny(a[:n], " \n") + 1
}

// sharedEnding returns the length of the whole words that both texts end with.
func sharedEnding(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	if n == len(a) {
		return n
	}
	if space := strings.IndexAny(a[len(a)-n:], " \n"); space >= 0 {
		return n - space
	}
	return 0
}

// TakeOut returns the files without the patch. It reports false unless all that the
// patch wrote is there, word for word, and can be told from the text around it.
func (p Patch) TakeOut(files map[string][]byte) (map[string][]byte, bool) {
	files = maps.Clone(files)
	for _, file := range p {
		content, there := files[file.To]
		text, ok := takeOut(string(content), file.Hunks)
		delete(files, file.To)
		_, taken := files[file.From]
		switch {
		case !there || !ok || taken || file.From == "" && text != "":
			return nil, false
		case file.From != "":
			files[file.From] = []byte(text)
		}
	}
	return files, len(p) > 0
}

// distinctive is the length from which a hunk's own text is enough to find it by,
// if someone has edited what stood in front of it.
const distinctive = 32

// context returns what must stand in front of the hunk in a text.
func (h Hunk) context(text string) string {
	if len(h.New) >= distinctive && h.After == "" && !strings.Contains(text, h.Before+h.New) {
		return ""
	}
	return h.Before
}

func takeOut(text string, hunks []Hunk) (string, bool) {
	text = start + text + end
	type found struct {
		at int
		Hunk
	}
	var places []found
	for _, hunk := range hunks {
		before := hunk.context(text)
		whole := before + hunk.New + hunk.After
		if !hasOnce(text, whole) {
			return "", false
		}
		places = append(places, found{strings.Index(text, whole) + len(before), hunk})
	}
	slices.SortStableFunc(places, func(a, b found) int { return cmp.Compare(a.at, b.at) })
	var out strings.Builder
	done := len(start)
	for _, place := range places {
		if place.at < done {
			return "", false
		}
		out.WriteString(text[done:place.at] + place.Old)
		done = place.at + len(place.New)
	}
	return strings.TrimSuffix(out.String()+text[done:], end), true
}
