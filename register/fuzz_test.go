package register_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

// FuzzParse reads any bytes as each kind of file. Nothing may panic, each entry
// must read the same on its own, and an edit that succeeds must leave the
// other entries alone.
func FuzzParse(f *testing.F) {
	for _, file := range spellings(f) {
		f.Add(file.Data)
	}
	f.Add([]byte("## ADR-0001 — x {#adr-0001}\n**Status:** Accepted (amended by ADR-2)\n<!-- id: adr-0001 -->\n\n**Abstract.** y\n"))
	f.Add([]byte("---\nstatus: accepted\n---\n# 1. x\n\nDate: 2026-01-02\n\n## Status\n\nAmends [2. y](0002-y.md)\n\n## Decision\n\nz\n"))
	f.Add([]byte("- [ ] x → proposal: RFC-0001\n  <!-- id: x -->\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		fuzzRegister(t, onlyRegister(string(content)))
		for name, ledger := range map[string]string{"ADR.md": "ADR.md", "adr/0001-x.md": "adr", "memory/open-threads/thread-x.md": "ADR.md", "memory/continuity.md": "ADR.md"} {
			files := onlyRegister("# RFCs\n\n## RFC-0001 — x\n**Status:** Open · **Thread:** x\n")
			files.Ledger, files.Content[name] = ledger, content
			fuzzLedger(files)
		}
	})
}

func fuzzRegister(t *testing.T, files register.Files) {
	r, err := register.Parse(files)
	if fileErr := (*register.FileError)(nil); errors.As(err, &fileErr) {
		return
	} else if err != nil {
		t.Fatalf("%v is not a FileError", err)
	}
	r.Lint()
	for _, rfc := range r.RFCs[:min(len(r.RFCs), 2)] {
		_, _, _, _ = rfc.Sections(), rfc.Ruling(), rfc.Options(), rfc.Body()
		for _, edit := range append(lifeOf(rfc, r)[:6], register.Renumber{From: rfc.Number, To: r.NextRFC()}) {
			after, err := register.Apply(files, edit)
			if err != nil {
				continue
			}
			if again, err := register.ParseRFC(rfc.Text); err != nil || again.Digest() != rfc.Digest() || again.State != rfc.State {
				t.Fatalf("%q does not read the same on its own: %v", rfc.Text, err)
			}
			_, renumbered := edit.(register.Renumber)
			for _, other := range r.RFCs {
				if other.Number != rfc.Number && !renumbered && !strings.Contains(strings.ReplaceAll(string(after.Content["RFC.md"]), "\r", ""), other.Text) {
					t.Fatalf("%T of %s changed %s", edit, rfc.Number, other.Number)
				}
			}
		}
	}
}

func fuzzLedger(files register.Files) {
	r, err := register.Parse(files)
	if err != nil {
		return
	}
	r.Lint()
	promote := register.Promote{Number: 1, ADR: r.NextADR(), Stamp: approver, Formalizes: "x", CloseThread: true}
	_, _ = register.Apply(files, promote)
	for _, a := range r.ADRs[:min(len(r.ADRs), 1)] {
		_, _ = a.Body(), a.Digest()
		supersede, amend := promote, promote
		supersede.Supersedes, amend.Amends = []register.ADRNumber{a.Number}, []register.ADRNumber{a.Number}
		for _, edit := range []register.Edit{supersede, amend, register.RenumberADR{From: a.Number, To: r.NextADR()}} {
			_, _ = register.Apply(files, edit)
		}
	}
}

// FuzzText raises and promotes any text: it is refused for a stated cause, or
// it stays text.
func FuzzText(f *testing.F) {
	f.Add("## RFC-0099 — x\n**Status:** Open\n<!--\n```\n**Resolution.** y")
	f.Add("- a\n  ```\n> <div>\n\n| a |\n|---|\n---")
	f.Fuzz(func(t *testing.T, text string) {
		files := register.Files{}
		for _, edit := range []register.Edit{
			register.Raise{Number: 1, At: approver.At, Wording: register.Wording{Title: text, Proposal: text, Options: text}},
			register.Promote{Number: 1, ADR: 1, Stamp: approver, Draft: register.Draft{Decision: text, Notes: text, Consequences: text}},
		} {
			var err error
			if files, err = register.Apply(files, edit); err != nil {
				if strings.Contains(err.Error(), "nothing was changed") && !strings.Contains(err.Error(), "deep") {
					t.Fatalf("%T: %v", edit, err)
				}
				return
			}
		}
	})
}
