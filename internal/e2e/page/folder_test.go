package page

import (
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
)

func TestAProposalWithASecondFileComesFromAFork(t *testing.T) {
	const first = "text/0001-hooks.md"
	p, r := visit(t, rig.Author, rig.Options{
		Register: "proposals: text", Sandbox: sandbox.Options{FirstFile: first}, Files: map[string]string{first: "# Summary\n\nUse hooks.\n"},
	})
	add := func(path, text, to string) {
		p.press("[data-action=add]")
		p.do("fill", ".editor [name=path]", path)
		p.do("fill", editor, text)
		p.press(".editor [value=" + to + "]")
		p.press("[data-action=commit]")
	}
	p.see(file, first, "Use hooks.")
	add(first, "Again.", "fork")
	p.see(".editor .error", "already")
	p.press(".editor button", "Cancel")
	add("text/0000-broker.md", "# Summary\n\nOrders are lost.\n", "fork")
	p.see(added, "Orders are lost.")
	add("text/broker.svg", "<svg/>", "branch")
	p.see(added, "<svg/>")

	p.become(rig.Approver)
	p.say("/rfc review 1")
	p.choose(card("0000-broker", "open"), "approve")
	p.confirm("Broker")
	p.merge("Orders are lost.", "<svg/>")
	p.merge("Approved")
	p.see(card("RFC-0002", "promoted"))
	r.Contains(r.File("text/0002-broker.md"), "Orders are lost.")
}
