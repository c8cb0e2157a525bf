package loop

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

const suppliedADR = `# Take the second option

## Decision

Every release follows it. Anything above that is rejected.

## What was built

The change, and its tests.
`

// An open RFC of each real register goes from its card to a merged ADR, on the built program.
func TestARealRFCBecomesAnADRByBothPaths(t *testing.T) {
	t.Parallel()
	corpus, program := testenv.Corpus(t), build(t)
	for name, c := range map[string]struct {
		rfc register.RFCNumber
		adr register.ADRNumber
	}{"mercury-go": {6, 10}, "mercury-composable": {9, 32}} {
		id, title := c.rfc.String(), "Promote "+c.rfc.String()+" to "+c.adr.String()
		// merged merges the promotion, and returns the RFC as it was and the ADR's words.
		merged := func(o outside) (register.RFC, string) {
			rfc, _ := o.onMain().RFC(c.rfc)
			o.merge(title, change{rig.ADRFile, c.adr.String(), 0}, change{rig.RFCFile, id, rulingLines(rfc)})
			o.card(id, "promoted")
			adr, _ := o.onMain().ADR(c.adr)
			if adr.Title != "Take the second option" || adr.Status != "accepted" || !strings.Contains(adr.Text, "Proposed as "+id) {
				o.t.Errorf("the ADR reads\n%s", adr.Text)
			}
			return rfc, flowed(adr.Text)
		}

		t.Run(name+"/copied", func(t *testing.T) {
			t.Parallel()
			o := startOutside(t, program, filepath.Join(corpus, name))
			o.post("click", control{User: rig.Approver, TS: o.card(id, "open"), Action: "approve"})
			o.post("submit", control{User: rig.Approver, Values: rig.Values{"option": "b", "title": "Take the second option"}})
			rfc, adr := merged(o)
			for _, passage := range rfc.Passages() {
				if !strings.Contains(adr, flowed(passage.Text)) {
					t.Errorf("the ADR lacks %q", passage.Text)
				}
			}
			if !strings.Contains(adr, "Chosen: (b) "+flowed(rfc.Options()[1].Text)) {
				t.Errorf("the ADR does not choose (b): %s", adr)
			}
		})

		t.Run(name+"/supplied", func(t *testing.T) {
			t.Parallel()
			o := startOutside(t, program, filepath.Join(corpus, name))
			o.card(id, "open")
			clone, file := t.TempDir(), filepath.Join(t.TempDir(), "adr.md")
			o.must(os.WriteFile(file, []byte(suppliedADR), 0o666))
			o.run(clone, "git", "clone", o.Git, ".")
			o.run(clone, program, "promote", id, "--option", "b", "--adr-file", file, "--by", rig.Approver)
			o.run(clone, "git", "-c", "user.name=author", "-c", "user.email=author@example.com", "commit", "-am", title)
			o.run(clone, "git", "push", "origin", "HEAD:decide")
			o.post("pull", control{Branch: "decide", Title: title})

			var card fakeslack.Message
			rig.Eventually(t, "a card to confirm, and a red check", func() bool {
				state := o.state()
				i := slices.IndexFunc(state.Messages, func(m fakeslack.Message) bool { return slices.Contains(rig.Actions(m.Blocks), "confirm") })
				if i >= 0 {
					card = state.Messages[i]
				}
				return i >= 0 && state.Pulls[0].Statuses[rig.Check] == "failure"
			})
			if !strings.Contains(rig.Words(card), "Anything above that is rejected.") {
				t.Errorf("the card hides the decision: %s", rig.Words(card))
			}
			o.post("click", control{User: rig.Approver, TS: card.TS, Action: "confirm"})
			if _, adr := merged(o); !strings.Contains(adr, "**Decision.** Every release follows it. Anything above that is rejected. **What was built.** The change, and its tests.") {
				t.Errorf("the ADR is not the one supplied: %s", adr)
			}
			if pulls := o.state().Pulls; len(pulls) != 1 {
				t.Errorf("it took %d pull requests", len(pulls))
			}
		})
	}
}

// rulingLines counts the lines that a ruling replaces: the status line, the
// comment and, if the Resolution is empty, its placeholder.
func rulingLines(rfc register.RFC) int {
	if rfc.Resolution() == "" {
		return 3
	}
	return 2
}

var quoteMarks = regexp.MustCompile(`(?m)^(?: *>)+`)

// flowed returns text without its wrapping, its escapes and the markers of quotations.
func flowed(text string) string {
	return strings.Join(strings.Fields(quoteMarks.ReplaceAllString(strings.ReplaceAll(text, `\`, ""), "")), " ")
}

func (o outside) onMain() *register.Register {
	files := register.Files{Register: rig.RFCFile, Ledger: rig.ADRFile, Content: map[string][]byte{}}
	for _, path := range []string{rig.RFCFile, rig.ADRFile} {
		files.Content[path] = []byte(o.git("show", "main:"+path))
	}
	r, err := register.Parse(files)
	o.must(err)
	return r
}

func (o outside) run(dir, program string, args ...string) {
	o.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		o.t.Fatalf("%s %q: %v: %s", program, args, err, output)
	}
}
