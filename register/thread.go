package register

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// ThreadID returns a valid id for a new thread file: the title's first words
// and the number, which keeps like titles apart.
func ThreadID(title string, n RFCNumber) string {
	return fmt.Sprintf("%s-%d", cmp.Or(slug(title, 48), "rfc"), n)
}

// plainLetters spells the Latin letters that are no other letter with a mark.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i")

// slug returns a title's first words in lower-case ASCII, joined by dashes.
func slug(title string, longest int) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(plainLetters.Replace(strings.ToLower(title))))
	joined := ""
	for _, word := range strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if joined != "" && len(joined)+1+len(word) > longest {
			break
		}
		joined = joinSome("-", joined, word[:min(len(word), longest)])
	}
	return joined
}

var (
	footerID      = pattern.Lazy(`<!--[\s\x{a0}]*id:[\s\x{a0}]*([^\s\x{a0}|>]*[^\s\x{a0}|>-])`)
	threadBox     = pattern.Lazy(`(?m)^[-*+][ \x{a0}]+\[([ \x{a0}xX]?)\]`)
	pointerLead   = pattern.Lazy("(?i)\\bproposals?[*_]*:[\\s\\x{a0}*`\\[]*")
	pointerClose  = pattern.Lazy("^[*`]*(\\]+(\\([^()\\s]*\\))?)?")
	pointerRuling = pattern.Lazy(`(?i)^([ \x{a0}](\((parked|withdrawn)\)|(→|->)[ \x{a0}]ADR-\d+))?`)
	pointerNext   = pattern.Lazy("^(,| and|, and)[\\s*`\\[]+")
)

// threadFiles returns the paths of the thread files, in order.
func (r *Register) threadFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.files.Content)), func(name string) bool { return path.Dir(name) != threadsDir })
}

// threadFile returns the path of the thread with an id, or "".
func (r *Register) threadFile(id string) string {
	if id == "" {
		return ""
	}
	for _, name := range []string{"thread-" + id + ".md", id + ".md"} {
		if _, ok := r.files.Content[threadsDir+"/"+name]; ok {
			return threadsDir + "/" + name
		}
	}
	for _, name := range r.threadFiles() {
		if m := footerID().FindSubmatch(r.files.Content[name]); m != nil && string(m[1]) == id {
			return name
		}
	}
	return ""
}

// threadPointer is a thread's pointer at an RFC.
type threadPointer struct {
	to     RFCNumber
	ruling span // where its ruling stands or would stand
}

func threadPointers(text string) []threadPointer {
	var found []threadPointer
	for _, m := range pointerLead().FindAllStringIndex(text, -1) {
		for at := m[1]; ; {
			number, digits, ok := kindRFC.idAt(text[at:])
			if !ok || digits.end-digits.start == len("9535") && mayNameStandard(text, digits.shift(at)) {
				break
			}
			at += digits.end
			at += len(pointerClose().FindString(text[at:]))
			ruling := span{at, at + len(pointerRuling().FindString(text[at:]))}
			found = append(found, threadPointer{RFCNumber(number), ruling})
			at = ruling.end + len(pointerNext().FindString(text[ruling.end:]))
		}
	}
	return found
}

func pointersAt(text string, n RFCNumber) []threadPointer {
	return slices.DeleteFunc(threadPointers(text), func(p threadPointer) bool { return p.to != n })
}

// pointerLine adds a pointer above a thread's footer, or at its end.
func pointerLine(d *document, pointer string) splice {
	line := "\n  → proposal: " + pointer
	if m := footerID().FindStringIndex(d.text); m != nil {
		if end := len(strings.TrimRight(d.text[:m[0]], markdown.Spaces+"\n")); strings.Contains(d.text[end:m[0]], "\n") {
			return insertAt(markdown.LineEnd(d.text, end), line)
		}
		return insertAt(m[0], line[len("\n  "):]+" ")
	}
	return insertAt(len(markdown.TrimBlankEnd(d.text)), line)
}

// openThread points a thread at a new RFC, and creates it if need be. A
// repository with no memory gets no file.
func (ed *editor) openThread(id string, n RFCNumber, title, serves, day string) error {
	if id == "" || !ed.Uses().Memory {
		return nil
	}
	name := ed.threadFile(id)
	if name == "" {
		title = withoutTags(strings.NewReplacer("<!--", "&lt;!--", "proposal:", `proposal\:`, "**", `\*\*`).Replace(strings.TrimRight(title, `.\`)))
		ed.out.Content[threadsDir+"/thread-"+id+".md"] = fmt.Appendf(nil,
			"- [ ] **%s.** → proposal: %s\n%s  <!-- id: %s | created: %s | last_used: %[5]s | uses: 1 | tier: working -->\n",
			title, n, enclose("  → serves: ", serves, "\n"), id, day)
		return nil
	}
	d, err := newDocument(name, ed.files.Content[name])
	if err == nil && len(pointersAt(d.text, n)) == 0 {
		ed.splice(d, pointerLine(d, n.String()))
	}
	return err
}

// markThreads writes a ruling after every pointer at an RFC, and gives its own
// thread a pointer if that has none. Only its own thread is ticked, or, if it
// names none, those that point at it.
func (ed *editor) markThreads(r RFC, ruling string, tick bool) error {
	if r.Number == 0 || r.entry.kind != kindRFC {
		return nil // threads point at RFCs, by number
	}
	own := ed.threadFile(r.Thread)
	for _, name := range ed.threadFiles() {
		d, err := newDocument(name, ed.files.Content[name])
		if err != nil && name == own {
			return err
		} else if err != nil {
			continue
		}
		pointers := pointersAt(d.text, r.Number)
		for _, p := range pointers {
			ed.splice(d, splice{p.ruling, ruling})
		}
		if name == own && len(pointers) == 0 {
			ed.splice(d, pointerLine(d, r.Number.String()+ruling))
		}
		if box := threadBox().FindStringSubmatchIndex(d.text); tick && box != nil && !strings.EqualFold(d.text[box[2]:box[3]], "x") && (name == own || own == "" && len(pointers) > 0) {
			ed.splice(d, splice{span{box[2], box[3]}, "x"})
		}
	}
	return nil
}
