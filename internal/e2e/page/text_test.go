package page

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

func TestPeoplesTextStaysTextWhereverItIsShown(t *testing.T) {
	const (
		markup = `<img src=x onerror=alert(1)><script>alert(2)</script>`
		links  = `[one](javascript:alert(3)) <javascript:alert(4)|two> <!channel>`
	)
	p, _ := visit(t, rig.Approver, rig.Options{})
	shows := func(where string) {
		t.Helper()
		p.see(where, markup)
		p.do("fits")
		const live = `body script, img:not([src="icon.svg"]), [onerror], a:not([href^="#"], [href^="http"], header [href="site/"])`
		if found := run(p, chromedp.Evaluate[string]("document.querySelector(`"+live+"`)?.outerHTML ?? ''")); found != "" {
			t.Errorf("with %s shown, the page holds %s", where, found)
		}
	}
	text := markup + " " + links + " " + strings.Repeat("w", 200)

	p.say(text)
	shows("article:has([data-action=shortcut])")
	p.say("/rfc raise")
	p.submit(rig.Values{"title": markup, "proposal": text + "\n\n## RFC-0099 — x\n\n<!--"})
	shows(card("RFC-0005", "open") + " h3")
	p.miss("article[data-rfc] .mention", "channel")
	shows(".pull h3")
	p.see(added, "onerror=alert(1)")
	p.press("summary", "Description")
	shows("details[open]")

	p.choose(card("RFC-0005", "open"), "approve")
	shows("#confirm")
	p.confirm()
	p.reply(text)
	shows(reply)
	p.merge("Promoted → ADR-0002")
	p.choose(card("RFC-0005", "promoted"), "read")
	shows(form)
	p.press(form+" button", "Close")
	p.read(rig.RFCFile, "Store prices as whole cents") // the entries below are not swallowed
	p.miss(file+" h4", "RFC-0099")
	shows(file)
	p.press("[data-tab=home]")
	shows(".home")
}

func TestTheEditorChangesOnlyWhatWasTypedAndOverwritesNobody(t *testing.T) {
	files := rig.OpenRFCs(2)
	files[rig.RFCFile] = "\uFEFF" + strings.Replace(files[rig.RFCFile], "\n", "\r\n", 9)
	p, r := visit(t, rig.Member, rig.Options{Files: files})
	commit := func() {
		t.Helper()
		p.press(".editor [value=branch]")
		p.press("[data-action=commit]")
	}
	p.see(card("RFC-0002", "open"))
	p.edit("Rule 2 applies", "Rule 2 is for")
	r.Edit("", rig.RFCFile, "Rule 1 applies", "Rule 1 holds")
	commit()
	p.see(".editor .error", "Someone has changed this file")
	p.see(editor, "Rule 2 is for")
	p.press(".editor button", "Cancel")

	want := strings.Replace(r.File(rig.RFCFile), "Rule 2 applies", "Rule 2 is for", 1)
	p.edit("Rule 2 applies", "Rule 2 is for")
	commit()
	p.see(card("RFC-0002", "open"), "Rule 2 is for")
	if got := r.File(rig.RFCFile); got != want {
		t.Errorf("the register is\n%q, want\n%q", got, want)
	}
}
