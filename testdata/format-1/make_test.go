// Package format1 made the files beside it, in a checkout of the first release.
package format1

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store"
)

func id(n int) string { return fmt.Sprintf("RFC-%04d", n) }

func TestMake(t *testing.T) {
	files := rig.OpenRFCs(18)
	const options = "\n\n**Options.**\n- (a) **JSON.** Every client reads it. **Recommended.**\n- (b) **XML.** One partner asks for it."
	for _, n := range []int{5, 6, 7, 16} {
		rule := fmt.Sprintf("Rule %d applies to every service.", n)
		files[rig.RFCFile] = strings.Replace(files[rig.RFCFile], rule, "Clients parse our pages. We will return data. "+rule+options, 1)
	}
	var mute atomic.Bool
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(0), Register: "quorum: 2\nremind_after: 0", Sandbox: sandbox.Options{
		Slack: fakeslack.Options{Before: func(call fakeslack.Call) fakeslack.Fault {
			if mute.Load() && strings.Contains(call.Path, "/chat.") {
				return fakeslack.Fault{Status: 503}
			}
			return fakeslack.Fault{}
		}}}})
	why := func(text string) rig.Values { return rig.Values{"reason": text} }
	second := func(n int) {
		r.Click(rig.Approver2, r.Card(id(n), "open", "1 of 2"), "approve")
	}
	approve := func(n int) { r.Act(rig.Approver, id(n), "approve", nil); second(n) }

	r.Settle()
	r.Push("", files)

	// What has reached the base.
	r.Push("work", map[string]string{"work.go": "package shop\n"})
	r.OpenPull("work")
	approve(1)
	r.Land("Promote " + id(1))
	r.Card(id(1), "promoted")
	r.Act(rig.Approver, id(2), "park", why("After the audit."))
	r.Land(id(2))
	r.Card(id(2), "parked")
	r.Act(rig.Approver, id(3), "hold", why("#1 ships."))
	r.Land(id(3))
	r.Card(id(3), "held")
	r.ByHand("", "withdraw", "4", "--reason", "Nobody needs it.", "--by", "member")
	r.Offering(id(4), "confirm")

	// What has ended without a trace in the files.
	r.Act(rig.Member, id(5), "object", why("Too soon."))
	r.Act(rig.Member, id(5), "resolve", nil)
	r.Act(rig.Approver, id(5), "withdraw", why("By mistake."))
	mistake := r.Pull(id(5))
	r.Act(rig.Approver, id(5), "undo", nil)
	r.Closed(mistake.Number)
	r.Raise(rig.Author, "Sell by fax", "Orders come by fax.", "")
	r.Must(r.Repo.ClosePull(r.Pull("Sell by fax").Number))
	r.Card(id(19), "dropped")

	// People's pull requests.
	r.ByHand("promote-14", "promote", "14", "--by", "approver")
	r.OpenPull("promote-14")
	r.Act(rig.Approver, id(14), "confirm", nil)
	r.Edit("lone-adr", rig.ADRFile, "## ADR-0001", "## ADR-0003 — Keep logs for a year\n**Status:** Accepted · **Date:** 2026-01-05\n"+
		"<!-- id: adr-0003 | status: accepted -->\n\n**Decision.** Logs are kept for a year.\n\n---\n\n## ADR-0001")
	r.Status(r.OpenPull("lone-adr"), "failure")
	r.Push("deletion", map[string]string{rig.RFCFile: strings.Replace(r.File(rig.RFCFile), rig.Entry(18)+"\n---\n\n"+rig.Entry(17)+"\n---\n\n", "", 1)})
	r.Status(r.OpenPull("deletion"), "failure")

	// The bot's pull requests.
	r.Act(rig.Approver, id(1), "amend", rig.Values{"notes": "Batch jobs are exempt."})
	r.Act(rig.Approver, id(2), "reactivate", nil)
	r.Act(rig.Approver, id(6), "approve_with_notes", rig.Values{"option": "a", "title": "Return JSON", "notes": "Review it in May."})
	second(6)
	r.Pull("Promote " + id(6))
	r.Act(rig.Approver, id(7), "approve_with_notes", rig.Values{"option": "b", "notes": "Only for the partner."})
	r.Act(rig.Approver, id(8), "withdraw", why("The service is gone."))
	r.Act(rig.Approver, id(9), "settle", rig.Values{"notes": "Thirty days."})
	r.Act(rig.Approver, id(10), "hold", why("The API ships."))
	r.Act(rig.Approver, id(11), "park", rig.Values{"reason": "No time.", "until": "2999-01-01"})
	r.Act(rig.Author, id(12), "revise", rig.Values{"proposal": "Rule 12 applies to batch jobs."})
	r.Act(rig.Member, id(13), "object", why("Banks still need it."))
	approve(15)
	taken := r.Pull("Promote " + id(15))
	r.Push(taken.Branch, map[string]string{"rule15.go": "package shop\n"})
	r.Reply(r.Card(id(15), "waiting"), "theirs now")
	r.Act(rig.Approver, id(17), "withdraw", why("By mistake."))
	r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties every cart.", "")
	r.Pull("Keep carts in Redis")
	r.Settle()
	r.Settle()

	// GitHub goes down, and then Slack takes no more messages.
	r.Must(r.SetFault(sandbox.GitHub, 503))
	approve(16)
	r.Card(id(16), "waiting")
	r.Act(rig.Approver, id(17), "undo", nil)
	r.Reply(r.Card(id(17), "open"), "took back")
	mute.Store(true)
	r.Act(rig.Member, id(18), "object", why("It costs too much."))
	r.Command(rig.Author, "raise")
	r.Submit(rig.Author, rig.Values{"title": "Index the products", "proposal": "Search is slow."})
	calls := len(r.Calls())
	r.Eventually("both loops to fail again", func() bool {
		failed := map[string]int{}
		for _, call := range r.Calls()[calls:] {
			if call.Status == 503 {
				failed[call.Service]++
			}
		}
		return failed[sandbox.GitHub] > 1 && failed[sandbox.Slack] > 1
	})
	r.Stop()

	r.Must(store.Backup(t.Context(), filepath.Join(filepath.Dir(r.Config), "rfcgate.db"), "database.sqlite"))
	r.Must(exec.Command("git", "--git-dir", r.Git, "bundle", "create", "repository.bundle", "--all").Run())
	r.Must(writeLines("pulls.jsonl", r.Repo.Pulls()))
	r.Must(writeLines("messages.jsonl", r.Slack.State().Messages))
	t.Log(r.Dump())
}

func writeLines[T any](name string, values []T) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		if err := encoder.Encode(value); err != nil {
			return err
		}
	}
	return os.WriteFile(name, lines.Bytes(), 0o644)
}
