package gate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// folderWorld has a folder with one accepted proposal, whose files have this
// status while they are open, or none.
type folderWorld struct {
	*world
	dir, open string
}

func newFolderWorld(t *testing.T, open string, tune func(*gate.Policy)) folderWorld {
	w := folderWorld{dir: "text", open: open}
	first := "# First\n\n## Summary\n\nIt is decided.\n"
	if open != "" {
		w.dir, first = "docs/decisions", "---\nstatus: accepted\n---\n"+first
	}
	base := register.Files{Register: w.dir, Ledger: w.dir, Folder: true, Content: map[string][]byte{w.dir + "/0001-first.md": []byte(first)}}
	w.world = worldOf(t, base, func(p *gate.Policy) {
		if p.AuthorBranch = true; tune != nil {
			tune(p)
		}
	})
	return w
}

func eachFolder(t *testing.T, tune func(*gate.Policy), test func(folderWorld)) {
	for _, open := range []string{"", "proposed"} {
		t.Run("status "+open, func(t *testing.T) { test(newFolderWorld(t, open, tune)) })
	}
}

func (w folderWorld) text(title string) string {
	text := "# " + title + "\n\n## Summary\n\nVersion 0 of " + title + ".\n"
	if w.open != "" {
		return "---\nstatus: " + w.open + "\n---\n" + text
	}
	return text
}

// offer opens a pull request that adds a proposal under a file's stem.
func (w folderWorld) offer(stem, title string) *gate.Pull {
	pull := w.world.open("author", stem, w.commit(with(w.base(), w.dir+"/"+stem+".md", []byte(w.text(title)))), w.head)
	w.pass()
	return pull
}

func (w *world) titled(title string) gate.Card {
	w.Helper()
	for _, r := range w.records {
		if card := r.Card(w.policy, w.memory); card.Title == title {
			return card
		}
	}
	w.Fatalf("no card is titled %q", title)
	return gate.Card{}
}

func (w *world) rule(by gate.Person, kind gate.Kind, title string, args gate.Args) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: kind, By: by, Ref: w.titled(title).Ref, Args: args}); err != nil {
		w.Fatalf("%s by %s: %v", kind, by.Name, err)
	}
	w.pass()
}

func (w folderWorld) wantFiles(files register.Files, stems ...string) {
	w.Helper()
	got := strings.NewReplacer(w.dir+"/", "", ".md", "").Replace(fmt.Sprint(slices.Sorted(maps.Keys(files.Content))))
	if got != fmt.Sprint(stems) {
		w.Fatalf("the files are %s, want %s", got, stems)
	}
}

func (w *world) wantCheck(pull *gate.Pull, verdict gate.Verdict, says string) {
	w.Helper()
	if pull.Status.Verdict != verdict || !strings.Contains(pull.Status.Reason, says) {
		w.Fatalf("the check is %+v, want %s with %q", pull.Status, verdict, says)
	}
}

// wantSettled wants a card that asks for nothing more, and no alarm on the way there.
func (w *world) wantSettled(title string, state gate.CardState) {
	w.Helper()
	card, heard := w.titled(title), strings.Join(w.heard(), "\n")
	if card.State != state || len(card.Confirms) > 0 || len(w.record(card.Key).Acts) > 0 || strings.Contains(heard, "without a standing") {
		w.Fatalf("the card is %s, says %s and asks %+v, after:\n%s", card.State, card.Status, card.Confirms, heard)
	}
}

func TestOneClickAndOneMergeDecideAProposalsFile(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		pull := w.offer("0000-hooks", "Hooks")
		if card := w.titled("Hooks"); card.Name() != "0000-hooks" || len(card.Confirms) > 0 || !slices.Contains(card.Acts, gate.Approve) {
			w.Fatalf("the card is %+v", card)
		}
		if w.open == "" {
			w.wantCheck(pull, gate.Failure, "needs a ruling")
		} else {
			w.wantCheck(pull, gate.Success, "Nothing in it needs")
		}
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.wantCheck(pull, gate.Success, "approver approved")
		w.land()
		w.wantFiles(w.base(), "0001-first", "0002-hooks")
		w.wantSettled("Hooks", gate.CardPromoted)
		if name := w.titled("Hooks").Name(); name != map[string]string{"": "RFC-0002", "proposed": "ADR-0002"}[w.open] {
			w.Errorf("it is called %s", name)
		}
	})
}

func TestProposalsApprovedAtOnceGetANumberEach(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		for _, title := range []string{"a", "b", "c"} {
			w.offer("0000-"+title, title)
		}
		for _, title := range []string{"a", "b", "c"} {
			if _, err := w.accept(gate.Request{Kind: gate.Approve, By: approver, Ref: w.titled(title).Ref}); err != nil {
				w.Fatal(err)
			}
		}
		w.pass()
		for _, i := range []int{2, 0, 1} {
			w.wantCheck(w.pulls[i], gate.Success, "approved")
			w.merge(w.pulls[i])
			w.pass()
		}
		w.wantFiles(w.base(), "0001-first", "0002-a", "0003-b", "0004-c")
		w.wantSettled("b", gate.CardPromoted)
	})
}

func TestAnUndoOrALapseTakesBackTheBotsLinesAndNoOthers(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		pull, path := w.offer("0000-hooks", "Hooks"), w.dir+"/0000-hooks.md"
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.rule(approver, gate.Undo, "Hooks", gate.Args{})
		if got := string(pull.Change.After.Content[path]); got != w.text("Hooks") {
			w.Fatalf("after the undo:\n%s", got)
		}
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.amend(pull, w.dir+"/0002-hooks.md", "Version 0", "Version 1")
		w.wantSaid("@approver's approval lapsed")
		w.wantFiles(pull.Change.After, "0000-hooks", "0001-first")
		if got := string(pull.Change.After.Content[path]); got != strings.Replace(w.text("Hooks"), "Version 0", "Version 1", 1) {
			w.Fatalf("after the lapse:\n%s", got)
		}
		wantCard(w.TB.(*testing.T), w.titled("Hooks"), gate.CardOpen, "approver's turn", approver, approver2)
	})
}

func TestTheCheckIsRedUntilAnEndedRulingIsTakenBack(t *testing.T) {
	w := newFolderWorld(t, "proposed", nil)
	pull := w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	if _, err := w.accept(gate.Request{Kind: gate.Undo, By: approver, Ref: w.titled("Hooks").Ref}); err != nil {
		t.Fatal(err)
	}
	plan := gate.Next(gate.World{Policy: w.policy, Memory: w.memory, Records: w.records, Base: w.stored, Snapshot: w.snapshot(), Now: w.now})
	if len(plan.Checks) != 1 || plan.Checks[0].Head != pull.Head || plan.Checks[0].Status.Verdict != gate.Failure {
		t.Errorf("the checks are %+v", plan.Checks)
	}
}

func TestANumberThatTheBaseTakesIsReplacedOnTheBranch(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		pull := w.offer("0002-hooks", "Hooks")
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.push("coder", with(w.base(), w.dir+"/0002-other.md", []byte(w.text("Other"))))
		w.pass()
		w.wantCheck(pull, gate.Success, "approved")
		w.land()
		w.wantFiles(w.base(), "0001-first", "0002-other", "0003-hooks")
		w.wantSettled("Hooks", gate.CardPromoted)
	})
}

func TestAProposalCanTakeItsPullRequestsNumber(t *testing.T) {
	w := newFolderWorld(t, "", func(p *gate.Policy) { p.NumberByPull = true })
	w.offer("0000-a", "a")
	w.offer("0000-b", "b")
	pull := w.offer("0000-c", "c")
	w.rule(approver, gate.Approve, "c", gate.Args{})
	w.wantFiles(pull.Change.After, "0001-first", "0003-c")
}

func TestTheBotCommitsOnlyOnceTheQuorumIsMet(t *testing.T) {
	w := newFolderWorld(t, "", func(p *gate.Policy) { p.Quorum = 2 })
	pull := w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.wantCheck(pull, gate.Pending, "1 more approver")
	w.wantFiles(pull.Change.After, "0000-hooks", "0001-first")
	w.rule(approver2, gate.Approve, "Hooks", gate.Args{})
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestAHoldLandsOnTheAuthorsBranchAndLaterEditsAreRevisions(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.AuthorBranch = true })
	pull := w.propose("author", register.Raise{Number: 2, Wording: version(2, 0).Wording, At: w.now})
	w.act(approver, gate.Settle, 2, because)
	w.act(approver, gate.Hold, 2, because)
	w.wantSettled("Topic 2", gate.CardHeld)
	w.amend(pull, rfcFile, "Version 0.", "Version 1.")
	if text := string(pull.Change.After.Content[rfcFile]); !strings.Contains(text, "Settled") || !strings.Contains(w.card(2).SinceHold.After, "Version 1.") {
		t.Fatalf("since the hold: %+v, in\n%s", w.card(2).SinceHold, text)
	}
	w.act(approver, gate.Approve, 2, gate.Args{})
	w.land()
	w.wantSettled("Topic 2", gate.CardPromoted)
	if !strings.Contains(w.file(adrFile), "Version 1.") {
		t.Error(w.file(adrFile))
	}
}

func TestAnAuthorWhoEditsTheBotsLinesNeedsConfirmAndLosesNothing(t *testing.T) {
	for _, edit := range []func(adr string) string{
		func(adr string) string { return strings.Replace(adr, "Version 0.", "Better words.", 1) },
		func(adr string) string { return adr + "\nOne more rule.\n" },
	} {
		w := newWorld(t, 1, func(p *gate.Policy) { p.AuthorBranch = true })
		pull := w.propose("author", register.Raise{Number: 2, Wording: version(2, 0).Wording, At: w.now})
		w.act(approver, gate.Approve, 2, gate.Args{})
		ledger := string(pull.Change.After.Content[adrFile])
		w.amend(pull, adrFile, ledger, edit(ledger))
		head := pull.Head
		w.sleep(day)
		if w.wantCheck(pull, gate.Failure, "Confirm"); pull.Head != head {
			t.Fatalf("the bot wrote over it:\n%s", pull.Change.After.Content[adrFile])
		}
		w.confirm(approver, 2)
		w.land()
		w.wantSettled("Topic 2", gate.CardPromoted)
	}
}

func TestAnApprovalCoversNothingElseThatTheAuthorPushes(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.amend(pull, "text/0001-first.md", "It is decided.", "It is not.")
	w.wantCheck(pull, gate.Failure, "RFC-0001")
	w.amend(pull, "text/0001-first.md", "It is not.", "It is decided.")
	w.wantCheck(pull, gate.Success, "approved")
}

func TestWithoutTheAuthorsBranchTheBotsPullRequestFollowsTheMerge(t *testing.T) {
	eachFolder(t, func(p *gate.Policy) { p.AuthorBranch = false }, func(w folderWorld) {
		w.offer("0000-hooks", "Hooks")
		w.rule(approver, gate.Approve, "Hooks", gate.Args{})
		w.land()
		w.wantFiles(w.base(), "0000-hooks", "0001-first")
		w.land()
		w.wantFiles(w.base(), "0001-first", "0002-hooks")
		w.wantSettled("Hooks", gate.CardPromoted)
	})
}

func TestAFileThatClaimsToBeAcceptedNeedsItsRulingAllTheSame(t *testing.T) {
	w := newFolderWorld(t, "accepted", nil)
	w.wantCheck(w.offer("0002-hooks", "Hooks"), gate.Failure, "needs a ruling")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)

	w.merge(w.offer("0003-more", "More"))
	w.pass()
	if w.wantSaid("merged without a standing ruling"); len(w.titled("More").Confirms) != 1 {
		t.Errorf("the card is %+v", w.titled("More"))
	}
}

func TestARejectedFileWithNoStatusStaysRed(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.offer("0000-hooks", "Hooks")
	// The base has a file with a status by now, and the branch has none.
	w.push("coder", with(w.base(), "text/0002-other.md", []byte("---\nstatus: proposed\n---\n# Other\n\nWords.\n")))
	w.rule(approver, gate.Withdraw, "Hooks", gate.Args{Text: "Too costly."})
	w.wantCheck(pull, gate.Failure, "Too costly.")
	pull.State = gate.PullClosed
	w.pass()
	w.wantSettled("Hooks", gate.CardWithdrawn)
}

func TestAForksProposalGetsACardWhenAnApproverAsks(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.world.open("stranger", "hooks", w.commit(with(w.base(), "text/0000-hooks.md", []byte(w.text("Hooks")))), w.head)
	pull.Fork = true
	w.pass()
	w.wantCheck(pull, gate.Failure, "/rfc review 1")
	w.wantRefused(member, gate.Invite, gate.Ref{Where: 1}, gate.Args{}, "Only an approver")
	if _, err := w.accept(gate.Request{Kind: gate.Invite, By: approver, Ref: gate.Ref{Where: 1}}); err != nil {
		t.Fatal(err)
	}
	w.pass()
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.wantFiles(pull.Change.After, "0000-hooks", "0001-first")
	w.land()
	w.land()
	w.wantFiles(w.base(), "0001-first", "0002-hooks")
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestARaiseInSlackStartsAFileThatCannotMergeAsAccepted(t *testing.T) {
	eachFolder(t, nil, func(w folderWorld) {
		if _, err := w.accept(gate.Request{Kind: gate.Raise, By: author, Args: version(7, 0)}); err != nil {
			w.Fatal(err)
		}
		w.pass()
		w.rule(author, gate.Revise, "Topic 7", version(7, 1))
		if w.open == "" {
			w.wantCheck(w.pulls[0], gate.Failure, "needs a ruling")
		} else {
			w.land()
		}
		w.rule(approver, gate.Approve, "Topic 7", gate.Args{Supersedes: []register.ADRNumber{1}})
		w.land()
		w.wantFiles(w.base(), "0001-first", "0002-topic-7")
		w.wantSettled("Topic 7", gate.CardPromoted)
	})
}

func TestAPromotionByHandThatSupersedesTakesOneConfirm(t *testing.T) {
	w := newFolderWorld(t, "proposed", nil)
	files := with(w.base(), w.dir+"/0000-hooks.md", []byte(w.text("Hooks")))
	files, err := register.Apply(files, register.At{Path: w.dir + "/0000-hooks.md", Edit: register.Promote{Stamp: w.stamp(), Supersedes: []register.ADRNumber{1}}})
	if err != nil {
		t.Fatal(err)
	}
	w.world.open("author", "hooks", w.commit(files), w.head)
	w.pass()
	w.confirm(approver, 2)
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestAPromotionByHandThatTheBaseHasOvertakenGetsNoSecondCard(t *testing.T) {
	w := newFolderWorld(t, "proposed", nil)
	w.merge(w.offer("0000-hooks", "Hooks"))
	late := w.propose("author", register.At{Path: w.dir + "/0000-hooks.md", Edit: register.Promote{Stamp: w.stamp()}})
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.merge(w.pulls[2])
	w.pass()
	if w.wantCheck(late, gate.Failure, ""); len(w.records) != 2 {
		t.Errorf("there are %d records, and the check says %q", len(w.records), late.Status.Reason)
	}
}

func TestTheCardKnowsOfARulingOnTheBranchThoughTheAnswerWasLost(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	card := w.titled("Hooks")
	w.record(card.Key).Added[0].Sent = time.Time{}
	w.pass()
	if got, want := fmt.Sprint(w.titled("Hooks").Status), fmt.Sprint(card.Status); got != want {
		t.Errorf("the card says %s, want %s", got, want)
	}
}

func TestAFileThatCanNoLongerBeReadIsNotTakenForDeleted(t *testing.T) {
	w := newFolderWorld(t, "proposed", nil)
	w.merge(w.offer("0002-hooks", "Hooks"))
	w.pass()
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	sound := w.base()
	for _, path := range []string{w.dir + "/0001-first.md", w.dir + "/0002-hooks.md"} {
		w.push("coder", with(sound, path, append([]byte("<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n"), sound.Content[path]...)))
		repair := w.world.open("coder", "repair", w.commit(sound), w.head)
		more := w.world.open("coder", "more", w.commit(replaced(sound, w.dir+"/0001-first.md", "is decided", "is not")), w.head)
		w.pass()
		w.wantCheck(repair, gate.Success, "")
		w.wantCheck(more, gate.Failure, "more than a repair")
		more.State = gate.PullClosed
		w.merge(repair)
		w.pass()
	}
	w.land()
	w.wantSettled("Hooks", gate.CardPromoted)
}

func TestProposalsThatShareTheirTextOrTheirNameGetACardEach(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	for i, file := range [][2]string{{"0000-a", "One"}, {"0000-b", "One"}, {"0000-a", "Two"}} {
		files := with(w.base(), "text/"+file[0]+".md", []byte("# Summary\n\n"+file[1]+".\n"))
		pull := w.world.open("author", fmt.Sprint("branch", i), w.commit(files), w.head)
		w.pass()
		w.wantCheck(pull, gate.Failure, "It adds "+file[0]+", which needs a ruling")
	}
	if len(w.records) != 4 {
		t.Fatalf("there are %d records, want one for the base's file and one for each proposal", len(w.records))
	}
}

func TestARulingWrittenBeforeItsCardHadALinkOutlastsAPush(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.offer("0000-hooks", "Hooks")
	key := w.titled("Hooks").Key
	w.record(key).Link = ""
	w.rule(approver, gate.Approve, "Hooks", gate.Args{})
	w.record(key).Link = "https://chat.example/late"
	w.pushTo(pull, w.commits[pull.Head])
	w.pass()
	w.wantCheck(pull, gate.Success, "approved")
}

func TestClosingAPullRequestLandsNothingButItsRefusal(t *testing.T) {
	w := newFolderWorld(t, "", nil)
	pull := w.offer("0000-hooks", "Hooks")
	w.rule(approver, gate.Withdraw, "Hooks", because)
	for _, kind := range []gate.Kind{gate.Undo, gate.Approve} {
		if _, err := w.accept(gate.Request{Kind: kind, By: approver, Ref: w.titled("Hooks").Ref}); err != nil {
			t.Fatal(err)
		}
	}
	pull.State = gate.PullClosed
	w.pass()
	w.wantSaid("@approver's approval is cancelled")
	w.wantSettled("Hooks", gate.CardDropped)
}
