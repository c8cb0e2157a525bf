package screen_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
)

func TestALongFilesCardShowsItsOpeningItsDecisionAndWhatItSupersedes(t *testing.T) {
	long := strings.Repeat("It goes on and on.\n\n", 300)
	s := screen.Subject{Card: gate.Card{
		Title: "Use a broker", State: gate.CardOpen, Acts: []gate.Kind{gate.Approve},
		File: gate.ProposalFile{Path: "adr/xxxx-broker.md", ID: "xxxx-broker", Prefix: "ADR", Folder: "adr", Ledger: "adr", Unruled: true},
		Text: "---\nstatus: proposed\nsupersedes: ADR-0003\nconsulted: the database team\n---\n# Use a broker\n\n## Context\n\nOrders are lost.\n\n" + long +
			"## Alternatives\n\nDo nothing.\n\n" + long + "## Decision\n\nBuy one.",
	}}
	card, _ := json.Marshal(screen.Card(s))
	full, _ := json.Marshal(screen.Full(s, 0))
	for words, onCard := range map[string]bool{
		"Orders are lost.": true, "Buy one.": true, "ADR-0003": true, "Do nothing.": false, "the database team": false,
	} {
		if strings.Contains(string(card), words) != onCard || !strings.Contains(string(full), words) {
			t.Errorf("%q should be in Read in full, and on the card: %t\n%s", words, onCard, card)
		}
	}
}
