package folder

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func TestOneClickAndOneMergeOnRealFolders(t *testing.T) {
	t.Parallel()
	corpus, day := testenv.Corpus(t), strings.ReplaceAll(today(), "-", "")
	const hyadesHead = "| Status   | Date       | Author(s) |\n|:---------|:-----------|:----------|\n"
	for name, c := range map[string]struct{ folder, stem, head, body, wantStem, wantID, wantHead string }{
		"react-rfcs": {
			"text", "0000-use-a-broker", "- Start Date: 2026-01-05\n- RFC PR: (leave this empty)\n", "\n# Summary\n\nOrders are lost.\n",
			"0228-use-a-broker", "RFC-0228", "- Start Date: 2026-01-05\n- RFC PR: (leave this empty)\n",
		},
		"madr": {
			"docs/decisions", "xxxx-use-a-broker", "---\nparent: Decisions\nnav_order: 100\nstatus: proposed\n---\n# Use a Broker\n",
			"\n## Context and Problem Statement\n\nOrders are lost.\n\n## Considered Options\n\n* A broker\n* A table\n\n## Decision Outcome\n\nChosen option: \"A broker\", because it is there.\n",
			"0019-use-a-broker", "ADR-0019", "---\nparent: Decisions\nnav_order: 19\nstatus: accepted\n---\n# Use a Broker\n",
		},
		"hyades": {
			"docs/adr", "use-a-broker", hyadesHead + "| Proposed | 2026-01-05 | author    |\n", "\n## Context\n\nOrders are lost.\n\n## Decision\n\nUse a broker.\n",
			"026-use-a-broker", "ADR-0026", hyadesHead + "| Accepted | " + today() + " | author    |\n",
		},
		"log4brains": {
			"docs/adr", "use-a-broker", "# Use a broker\n\n- Status: draft\n- Date: 2026-01-05\n", "\n## Context and Problem Statement\n\nOrders are lost.\n",
			day + "-use-a-broker", day + "-use-a-broker", "# Use a broker\n\n- Status: accepted\n- Date: " + today() + "\n- Deciders: approver\n",
		},
		"arsnova": {
			"docs/architecture/decisions", "XXXX-use-a-broker", "# ADR XXXX: Ein Broker\n\n## Status\nProposed\n\n## Datum\n2026-01-05\n", "\n## Kontext\nOrders are lost.\n",
			"0006-use-a-broker", "ADR-0006", "# ADR 0006: Ein Broker\n\n## Status\nAccepted\n\n## Datum\n" + today() + "\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := team{rig.New(t, rig.Options{
				Sandbox: sandbox.Options{Repo: filepath.Join(corpus, name)}, Stopped: true,
				Files: map[string]string{register.LayoutFile: layoutOf(c.folder)},
			}), t, c.folder}
			r.Spawn()
			before := len(r.stems())
			pull := r.propose(c.stem, c.head+c.body)
			r.Click(rig.Approver, r.Card(c.stem, "open", "Orders are lost."), "approve")
			text := r.holds(c.stem, c.wantStem)
			r.finish(pull)
			r.Card(c.wantID, "promoted")
			if want := c.wantHead + c.body + "\n**Resolution.** Approved (" + today() + ", approver)"; !strings.HasPrefix(text, want) {
				t.Errorf("the file is:\n%s\nwant:\n%s", text, want)
			}
			r.ends()
			if len(r.Repo.Pulls()) != 1 || len(r.stems()) != before+1 {
				t.Errorf("want one pull request and one new file; the folder holds %q", r.stems())
			}
			output, _ := r.OnBase("lint")
			r.Lacks(output, "use-a-broker")
		})
	}
}
