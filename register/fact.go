package register

import (
	"fmt"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

// visionID returns the id in the comment of memory/vision.md, or "".
func (r *Register) visionID() string {
	if m := footerID().FindSubmatch(r.files.Content[visionPath]); m != nil && validID().Match(m[1]) {
		return string(m[1])
	}
	return ""
}

var factBullet = pattern.Lazy(`(?m)^[-*+][ \x{a0}]+(\[[ xX]\] +)?`)

// findFact returns the text of the bullet whose footer gives an id, without
// its marker or that footer.
func findFact(text, id string) (span, bool) {
	from := 0
	for _, m := range footerID().FindAllStringSubmatchIndex(text, -1) {
		if text[m[2]:m[3]] != id {
			from = markdown.LineEnd(text, m[1])
			continue
		}
		if bullets := factBullet().FindAllStringIndex(text[from:m[0]], -1); len(bullets) > 0 {
			return trimSpan(text, span{from + bullets[len(bullets)-1][1], m[0]}, markdown.Spaces+"\n"), true
		}
	}
	return span{}, false
}

// tagFact puts "(ADR-NNNN)" in a fact's bold title, or else at its end.
func (ed *editor) tagFact(id string, n ADRNumber) error {
	content, kept := ed.files.Content[continuityPath]
	if id == "" || !kept {
		return nil
	}
	d, err := newDocument(continuityPath, content)
	if err != nil {
		return err
	}
	fact, found := findFact(d.text, id)
	if !found && ed.threadFile(id) != "" {
		return nil // a ledger may formalize a thread, which takes no tag
	} else if !found {
		return fmt.Errorf("%s has no fact with the id %q; use the id in the fact's footer comment", continuityPath, id)
	}
	at, tag := fact.end, "("+n.String()+")"
	if rest, bold := strings.CutPrefix(fact.of(d.text), "**"); bold && strings.Contains(rest, "**") {
		at = fact.start + len("**") + strings.Index(rest, "**")
	}
	if !strings.Contains(fact.of(d.text), tag) {
		ed.splice(d, insertAt(at, " "+tag))
	}
	return nil
}
