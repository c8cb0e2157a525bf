package register

import (
	"fmt"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

var (
	registerWords = pattern.Lazy(`(?i)rfc|request|proposal|register`)
	ledgerWords   = pattern.Lazy(`(?i)adr|decision|ledger`)
	webPage       = pattern.Lazy(`(?i)^\s*<(!doctype|html|head|body|meta|\?xml)`)
	// listedEntry matches a line, list item or table row that opens with an id and a title.
	listedEntry = pattern.Lazy(`(?im)^[-*+|\[ ]*(RFC|ADR)-\d+[*\]]*[ \x{a0}\t]*(?:[—–:|\t]|--? )`)
)

// checkEmpty accepts a file that has no entries yet, and refuses one whose text
// shows that it is not a register or a ledger that can be read.
func (d *document) checkEmpty() error {
	noun, words, other := "register", registerWords, kindADR
	if d.kind == kindADR {
		noun, words, other = "ledger", ledgerWords, kindRFC
	}
	refuse := func(at int, why string) error {
		return d.errorAt(at, fmt.Sprintf("this is not a %s: %s; put the Markdown source here, where each entry opens with \"## %s — Title\"", noun, why, d.kind.id(1)))
	}
	if webPage().MatchString(d.text) {
		return refuse(0, "it is a web page")
	}
	_, saysEmpty := d.placeholder()
	declared, titled, prose := saysEmpty, saysEmpty, false
	for _, b := range d.blocks {
		block := d.text[b.Start:b.End]
		switch b.Kind {
		case markdown.Heading, markdown.Underlined:
			if looksLikeEntry(block, other) {
				return refuse(b.Start, "it holds "+string(other)+" entries")
			}
			declared, titled = declared || words().MatchString(block), true
		case markdown.Fence:
			if id, _ := hiddenEntry(block, d.kind); id != "" && !titled {
				return refuse(b.Start, "all its entries are inside a code fence, as in an answer copied from a chat")
			}
			declared = declared || strings.Contains(block, "## "+string(d.kind))
		case markdown.Paragraph, markdown.Container:
			prose = true
			if at, _, ok := d.headinglessEntry(b); ok {
				return refuse(at, "its entries have no headings, as in a page copied from a browser")
			}
			if m := listedEntry().FindStringSubmatchIndex(block); m != nil && !saysEmpty && strings.EqualFold(block[m[2]:m[3]], string(d.kind)) {
				return refuse(b.Start+m[0], "it lists "+string(d.kind)+"s, but none has a heading")
			}
		}
	}
	if prose && !declared {
		return refuse(0, "it has no entry, and no heading that calls it one")
	}
	return nil
}

// placeholder finds the italic remark in parentheses that ends a file with no entries.
func (d *document) placeholder() (span, bool) {
	for i := len(d.blocks) - 1; i >= 0 && len(d.entries) == 0; i-- {
		b := d.blocks[i]
		if b.Kind == markdown.Rule {
			continue
		}
		at := span{b.Start, d.contentEnd(b)}
		text := strings.TrimSpace(at.of(d.text))
		for _, marks := range [][2]string{{"*(", ")*"}, {"_(", ")_"}, {"(*", "*)"}, {"(_", "_)"}} {
			if strings.HasPrefix(text, marks[0]) && strings.HasSuffix(text, marks[1]) {
				return at, true
			}
		}
		break
	}
	return span{}, false
}
