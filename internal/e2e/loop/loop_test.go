// Package loop tests the main job from end to end: raise, rule, merge.
package loop

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
)

func TestMain(m *testing.M) { rig.Main(m) }

const cartOptions = "- (a) Redis, which we run already. **Recommended.**\n- (b) A table in the orders database."

func TestRaiseApproveMergeOverEachTransportAndCredential(t *testing.T) {
	t.Parallel()
	for name, box := range map[string]sandbox.Options{
		"socket and token": {},
		"socket and app":   {App: true},
		"http and token":   {HTTP: true},
		// With no poll to fall back on, only webhooks can tell of the merges.
		"http, app and webhooks": {HTTP: true, App: true, Webhooks: true, Poll: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Sandbox: box, Files: map[string]string{"README.md": "A shop.\n"}})
			card := r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties every cart.", cartOptions)
			r.Contains(card.Words(), "RFC-0001", "A deploy empties every cart.", "A table in the orders database", "Approve it with option (a)")
			r.Land("Raise RFC-0001")
			r.Card("RFC-0001", "open", "/blob/main/")
			r.Contains(r.File(rig.RFCFile), "## RFC-0001 — Keep carts in Redis")

			r.Act(rig.Approver, "RFC-0001", "approve", nil)
			pull := r.Pull("Promote RFC-0001 to ADR-0001")
			r.Card("RFC-0001", "waiting", fmt.Sprintf("#%d", pull.Number))
			r.Contains(pull.Body, "ADR-0001", "approver approved RFC-0001 with option (a)", strings.ReplaceAll(card.TS, ".", ""))
			if pull.Commits != 1 || r.File(rig.ADRFile) != "" {
				t.Errorf("want one commit, and no ledger before its merge; got %d commits", pull.Commits)
			}

			r.Land("Promote RFC-0001")
			r.Card("RFC-0001", "promoted", "ADR-0001")
			r.Contains(r.File(rig.RFCFile), "**Status:** Promoted → ADR-0001", ", approver): option (a)")
			r.Contains(r.File(rig.ADRFile), "## ADR-0001 — Keep carts in Redis", "Redis, which we run already.")
			if findings, status := r.OnBase("lint"); status != 0 || len(r.Cards()) != 1 {
				t.Errorf("%d cards, and lint says: %s", len(r.Cards()), findings)
			}
		})
	}
}

func TestApprovingAnUnmergedRaiseExtendsItsPullRequest(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties every cart.", "")
	raise := r.Pull("Raise RFC-0002")
	r.Act(rig.Approver, "RFC-0002", "approve", nil)
	if pull := r.Land("ADR-0001"); pull.Number != raise.Number || pull.Commits != 1 {
		t.Errorf("got pull request %d with %d commits, want %d with one", pull.Number, pull.Commits, raise.Number)
	}
	r.Card("RFC-0002", "promoted")
}

func TestAFormWithAMistakeStaysOpen(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(0)})
	r.Command(rig.Author, "raise Keep carts in Redis")
	r.Form(rig.Author, "Keep carts in Redis")
	if errors := r.TrySubmit(rig.Author, rig.Values{"proposal": " \n "}); errors["proposal"] == "" {
		t.Fatalf("with no proposal, the form came back with %q", errors)
	}
	r.Submit(rig.Author, rig.Values{"proposal": "A deploy empties every cart."})
	r.Card("RFC-0001", "open", "Keep carts in Redis")
}

func TestAKillAfterTheAcknowledgementLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(0), Stopped: true})
	r.Spawn()
	r.Command(rig.Author, "raise")
	r.Submit(rig.Author, rig.Values{"title": "Keep carts in Redis", "proposal": "A deploy empties every cart."})
	r.Kill()
	r.Spawn()
	r.Land("Raise RFC-0001")
	r.Card("RFC-0001", "open", "/blob/main/")

	r.Act(rig.Approver, "RFC-0001", "approve", nil)
	r.Kill()
	r.Spawn()
	r.Pull("Promote RFC-0001")
	r.Card("RFC-0001", "waiting")
	r.Settle()
	if cards, pulls := len(r.Cards()), len(r.Repo.Pulls()); cards != 1 || pulls != 2 {
		t.Errorf("got %d cards and %d pull requests, want one card, and one pull request for each act", cards, pulls)
	}
}

func TestAPromotionCostsFourWritesAndAnIdlePollNone(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(3)})
	r.Card("RFC-0003", "open")
	r.Settle()
	idle := func(when string) {
		r.Settle()
		before := len(r.Calls())
		r.Settle()
		for _, call := range r.Calls()[before:] {
			if call.Status != http.StatusNotModified {
				t.Errorf("%s, an idle poll made %+v", when, call)
			}
		}
	}
	idle("at first")

	before := len(r.Calls())
	r.Act(rig.Approver, "RFC-0002", "approve", nil)
	r.Status(r.Pull("Promote").Number, "success")
	idle("with a pull request open")
	r.Land("Promote")
	r.Card("RFC-0002", "promoted")
	idle("after the merge")
	var writes []string
	for _, call := range r.WritesSince(before) {
		if call.Service == sandbox.GitHub && !strings.Contains(call.Path, "/statuses/") {
			writes = append(writes, call.Path)
		}
	}
	if len(writes) != 4 {
		t.Errorf("the promotion made these writes, want four: %q", writes)
	}
}
