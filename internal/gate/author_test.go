package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// The cases here are the unusual orders of events on an author's branch.

// click records an act, and runs no pass.
func (w *world) click(by gate.Person, kind gate.Kind, title string, args gate.Args) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: kind, By: by, Ref: w.titled(title).Ref, Args: args}); err != nil {
		w.Fatalf("%s by %s: %v", kind, by.Name, err)
	}
}

// plan stores one pass's findings, and returns its writes unmade.
func (w *world) plan() []gate.Write {
	plan := gate.Next(gate.World{Policy: w.policy, Memory: w.memory, Records: slices.Clone(w.records), Base: w.stored, Snapshot: w.snapshot(), Now: w.now})
	w.keep(plan)
	return plan.Writes
}

// authorWorld has RFC-0002 in its author's pull request, which the bot adds to.
func authorWorld(t *testing.T, proposal string) (*world, *gate.Pull) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.AuthorBranch = true })
	return w, w.propose("author", register.Raise{Number: 2, Wording: register.Wording{Title: "Topic 2", Proposal: proposal}, At: w.now})
}

func TestARevisionHasNotLandedUntilTheBranchHasIt(t *testing.T) {
	for _, revised := range []string{"Cap it at 100 MB.", "Cap it at 100 MB for 3 days", "Cap it at 10 MB for 3 days."} {
		w, pull := authorWorld(t, "Cap it at 100 MB for 3 days.")
		w.click(member, gate.Revise, "Topic 2", gate.Args{Wording: register.Wording{Title: "Topic 2", Proposal: revised}})
		write := w.plan()[0]
		r := w.record(write.Key)
		*r = r.Adding(write, "refused") // and the branch does not move
		w.amend(pull, rfcFile, "# Proposals", "# Our proposals")
		if got := string(pull.Change.After.Content[rfcFile]); !strings.Contains(got, revised+"\n") {
			t.Errorf("%q is lost:\n%s", revised, got)
		}
	}
}

func TestAnUndoThatCrossesASettlementsCommitTakesItBack(t *testing.T) {
	for _, kind := range []gate.Kind{gate.Settle, gate.Hold} {
		w, pull := authorWorld(t, "Version 0.")
		before := string(pull.Change.After.Content[rfcFile])
		w.click(approver, kind, "Topic 2", because)
		w.write(w.plan()[0])
		w.rule(approver, gate.Undo, "Topic 2", gate.Args{})
		if got := string(pull.Change.After.Content[rfcFile]); got != before {
			t.Errorf("after the undo:\n%s", got)
		}
		w.rule(approver, kind, "Topic 2", because)
		if w.sleep(day); string(pull.Change.After.Content[rfcFile]) == before || len(w.record(w.card(2).Key).Acts) > 0 {
			t.Errorf("the second %s has not landed", kind)
		}
	}
}

func TestARulingThatIsUndoneAndMadeAgainBetweenTwoPassesStands(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		w.offer("0000-hooks", "Hooks")
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.click(approver, gate.Undo, "Hooks", gate.Args{})
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.land()
		w.wantSettled("Hooks", gate.CardPromoted)
	})
}

func TestTwoProposalsInOnePullRequest(t *testing.T) {
	test := func(w *world, files register.Files) {
		pull := w.open("author", "both", w.commit(files), w.head)
		w.pass()
		w.click(approver, gate.Approve, "A", gate.Args{})
		w.click(approver, gate.Approve, "B", gate.Args{})
		if writes := w.plan(); len(writes) != 1 {
			w.Fatalf("%d commits are planned on one head", len(writes))
		}
		w.pass()
		w.wantCheck(pull, gate.Success, "approver approved")
		w.rule(approver, gate.Undo, "A", gate.Args{})
		w.rule(approver, gate.Approve, "A", gate.Args{})
		w.land()
		w.wantSettled("A", gate.CardPromoted)
		w.wantSettled("B", gate.CardPromoted)
	}
	eachFolder(t, nil, func(w folderWorld) {
		test(w.world, with(with(w.base(), w.dir+"/0000-a.md", []byte(w.text("A"))), w.dir+"/0000-b.md", []byte(w.text("B"))))
	})
	w := newWorld(t, 1, func(p *gate.Policy) { p.AuthorBranch = true })
	both := strings.NewReplacer("Topic 2", "A", "Topic 3", "B").Replace(entry(3) + "\n" + entry(2))
	test(w, replaced(w.base(), rfcFile, "## RFC-0001", both+"\n## RFC-0001"))
}

func TestTwoFilesWithOneTextGetACardEach(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	text := []byte(w.text("Hooks"))
	w.world.open("author", "both", w.commit(with(with(w.base(), "text/0000-a.md", text), "text/0000-b.md", text)), w.head)
	if w.pass(); len(w.records) != 3 {
		t.Errorf("there are %d records", len(w.records))
	}
	w.wantHeard()
}

func TestAProposalFollowsItsFileToAnotherPullRequest(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	first, second := w.offer("0000-hooks", "Hooks"), w.offer("0000-hooks", "Hooks")
	w.wantCheck(second, gate.Failure, "ruled on in pull request #1")
	w.pushTo(first, w.base())
	w.pass()
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.wantCheck(second, gate.Success, "approver approved")
}

func TestABranchThatComesBackInANewPullRequestRaisesNoFalseAlarm(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	first := w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	first.State = gate.PullClosed
	w.pass()
	w.world.open("author", first.Branch, w.commit(first.Change.After), w.head)
	w.pass()
	w.confirm(approver, 2)
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestASettlementAndAnApprovalBothFollowTheMerge(t *testing.T) {
	w := newFolderWorld(t, "", func(p *gate.Policy) { p.AuthorBranch = false })
	w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Settle, "Hooks", because)
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.land()
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestARulingOnADraftSaysWhatItWaitsFor(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.offer("0000-hooks", "Hooks")
	pull.Draft = true
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.wantCheck(pull, gate.Pending, "ready for review")
	if status := fmt.Sprint(w.titled("Hooks").Status); !strings.Contains(status, "ready for review") {
		t.Errorf("the card says %s", status)
	}
	pull.Draft = false
	w.pass()
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestARaiseForAnotherLayoutIsReturned(t *testing.T) {
	w := newWorld(t, 1, nil)
	if _, err := w.accept(gate.Request{Kind: gate.Raise, By: author, Args: version(7, 0)}); err != nil {
		t.Fatal(err)
	}
	w.push("coder", newFolderWorld(t, "", nil).base())
	w.pass()
	w.sleep(day)
	for _, pull := range w.openPulls() {
		t.Errorf("%s is open, with %+v", pull.Number, pull.Status)
	}
	if !slices.ContainsFunc(w.notices, func(n gate.Notice) bool { return strings.Contains(n.Quote, "Version 0.") }) {
		t.Errorf("the text is lost: %q", w.heard())
	}
}

// BenchmarkAPullRequestWithManyProposals is a team's import of its old decisions.
func BenchmarkAPullRequestWithManyProposals(b *testing.B) {
	for _, n := range []int{100, 400} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w := folderWorld{dir: "text", open: "accepted"}
				w.world = worldOf(b, register.Files{Register: w.dir, Ledger: w.dir, Folder: true, Content: map[string][]byte{}}, nil)
				files := w.base()
				for i := 1; i <= n; i++ {
					files = with(files, fmt.Sprintf("text/%04d-topic.md", i), []byte(w.text(fmt.Sprint("Topic ", i))))
				}
				pull := w.world.open("author", "import", w.commit(files), w.head)
				w.pass()
				w.merge(pull)
				w.pass()
				w.sleep(time.Minute)
			}
		})
	}
}
