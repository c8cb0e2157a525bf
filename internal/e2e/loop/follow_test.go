package loop

import (
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

func TestFirstContactGivesTheNewestTenCards(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(13)})
	r.Notice("13 open RFCs", "3 more")
	r.Settle()
	if cards := r.Cards(); len(cards) != 10 || cards[0].RFC != "RFC-0004" || cards[9].RFC != "RFC-0013" {
		t.Fatalf("got %d cards, want RFC-0004 to RFC-0013 in order", len(cards))
	}
	r.Edit("", rig.RFCFile, "Rule 2 applies", "Rule 2 never applies")
	r.Reply(r.Card("RFC-0002", "open", "never applies"), "never")

	r.Settle()
	before := len(r.Calls())
	r.Stop()
	r.Start()
	r.Settle()
	if writes := r.WritesSince(before); len(writes) > 0 {
		t.Errorf("a restart wrote %+v", writes)
	}
}

func TestTheCardFollowsHandEditsOnTheBase(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	r.Card("RFC-0001", "open")
	r.Push("", rig.OpenRFCs(2))
	card := r.Card("RFC-0002", "open", "Rule 2 applies to every service.")
	r.Edit("", rig.RFCFile, "Rule 2 applies to every", "Rule 2 applies to one")
	if updated := r.Card("RFC-0002", "open", "Rule 2 applies to one service."); updated.TS != card.TS {
		t.Error("the revision got a second card")
	}
	r.Reply(card, "RFC-0002 was changed on main", "every", "one")
}

func TestARulingThatMayNotStandChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	old := r.Card("RFC-0001", "open")
	r.Click(rig.Member, old, "approve")
	r.Told(rig.Member, "Only an approver")

	r.Edit("", rig.RFCFile, "every service", "each service")
	seen := r.Card("RFC-0001", "open", "each service")
	r.Click(rig.Approver, old, "approve")
	r.Told(rig.Approver, "has changed since you looked")
	r.Settle()
	if len(r.Repo.Pulls()) != 0 {
		t.Fatal("a refused ruling opened a pull request")
	}

	r.Click(rig.Approver, seen, "approve")
	r.Click(rig.Approver2, seen, "approve")
	r.Told(rig.Approver2, "approver approved RFC-0001")
	r.Land("Promote")
	r.Card("RFC-0001", "promoted")
	r.Lacks(r.File(rig.RFCFile)+r.File(rig.ADRFile), "approver2", "member")
}

func TestAProposalStaysText(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"a heading":      "Before.\n\n## RFC-0099 — x\n**Status:** Open · **Raised:** 2026-01-05\n\nAfter.",
		"a status line":  "**Status:** Promoted → ADR-0001\n<!-- id: rfc-0002 | status: promoted -->\n\n**Resolution.** Done.\n\nAfter.",
		"a comment":      "Before.\n\n<!--\n\nAfter.",
		"an open fence":  "Before.\n\n```go\nAfter.",
		"pings":          "<!channel> <!here> <@U0APPROVER1> @everyone <!subteam^S0ARCHITECT> After.",
		"an ADR heading": "Before.\n\n---\n\n## ADR-0099 — x\n\nAfter.",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
			r.Raise(rig.Author, "Awkward <!channel>", text, "")
			r.Land("Raise RFC-0002")
			r.Card("RFC-0002", "open", "/blob/main/")
			r.Contains(r.File(rig.RFCFile), "After.", rig.Entry(1))
			r.Act(rig.Approver, "RFC-0002", "approve_with_notes", rig.Values{"notes": text})
			r.Land("Promote RFC-0002 to ADR-0001")
			r.Card("RFC-0002", "promoted")

			listed, _ := r.OnBase("list", "--json")
			findings, status := r.OnBase("lint")
			if strings.Count(listed, `"id"`) != 2 || status != 0 || len(r.Cards()) != 2 {
				t.Errorf("%d cards; lint says %q; the register holds %s", len(r.Cards()), findings, listed)
			}
			if _, status := r.OnBase("show", "ADR-0099"); status == 0 {
				t.Error("the text made an ADR")
			}
			for _, m := range r.Slack.State().Messages {
				for _, pinged := range m.Pings {
					if pinged != r.Slack.UserID(rig.Author) {
						t.Errorf("%q pinged %s", rig.Words(m), pinged)
					}
				}
			}
		})
	}
}

func TestTitlesAreKeptExactly(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(0)})
	for _, title := range []string{`R&D plan`, `A | B`, `Fix STATUS codes`, `在庫の予約`, `Use $HOME and \1`, `C# {#or} F#`} {
		card := r.Raise(rig.Author, title, "It is time.", "")
		r.Click(rig.Approver, card, "approve")
		r.Land("Promote "+card.RFC, title)
		r.Card(card.RFC, "promoted", title)
		r.Contains(r.File(rig.RFCFile), card.RFC+" — "+title)
		r.Contains(r.File(rig.ADRFile), strings.Replace(card.RFC, "RFC", "ADR", 1)+" — "+title)
	}
}

func TestAnyDefaultBranchAndAnyLineEndsWork(t *testing.T) {
	t.Parallel()
	files := rig.OpenRFCs(2)
	files[rig.RFCFile] = "\ufeff" + strings.TrimSuffix(strings.ReplaceAll(files[rig.RFCFile], "\n", "\r\n"), "\r\n")
	r := rig.New(t, rig.Options{Files: files, Stopped: true})
	r.Must(r.Repo.RenameBranch("main", "release/2026"))
	r.Start()
	r.Act(rig.Approver, "RFC-0002", "approve", nil)
	_, err := r.Repo.Merge(r.Pull("Promote").Number, fakegithub.Squash)
	r.Must(err)
	r.Card("RFC-0002", "promoted")
	after := r.File(rig.RFCFile)
	if strings.Count(after, "\n") != strings.Count(after, "\r\n") || !strings.HasPrefix(after, "\ufeff# Proposals") || strings.HasSuffix(after, "\n") {
		t.Errorf("the file's form changed: %q", after)
	}
}
