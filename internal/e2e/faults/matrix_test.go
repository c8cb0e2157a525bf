package faults

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// story is one row of the matrix. Its pull request is merged after during.
type story struct {
	name           string
	layout         layout
	before, during func(*world)
}

var stories = []story{
	{name: "raise", during: func(w *world) { w.raise("Keep carts in Redis") }},
	{name: "approve", during: func(w *world) { w.approve("RFC-0001") }},
	{name: "withdraw", during: func(w *world) { w.withdraw("RFC-0001") }},
	{name: "revise", during: func(w *world) { w.revise("RFC-0001", "The rule has one exception, take1.") }},
	{name: "repair", before: twoPromotions, during: func(w *world) { w.Land("RFC-0002") }},
	{name: "lapse",
		before: func(w *world) { w.approve("RFC-0001"); w.settle() },
		during: func(w *world) { w.reword("", w.entry("", "RFC-0001"), "The rule is gone, take1.") }},

	{name: "file_offer", layout: noStatus, during: offered},
	{name: "file_approve", layout: noStatus, before: offered, during: approved},
	{name: "file_hold", layout: withStatus, before: offered, during: func(w *world) {
		w.insist(attempt{user: rig.Approver, kind: gate.Hold, card: w.cardOf(offerID), values: rig.Values{"reason": "point1!"}})
	}},
	{name: "file_undo", layout: withStatus, before: offeredAndApproved, during: func(w *world) {
		w.insist(attempt{user: rig.Approver, kind: gate.Undo, card: w.cardOf(offerID)})
	}},
	{name: "file_lapse", layout: withStatus, before: offeredAndApproved, during: func(w *world) {
		w.handled = append(w.handled, w.offers[0].pull)
		w.retake(w.offers[0].branch, "Idea 1!", "take2")
	}},
	{name: "file_clash", layout: withStatus, before: offeredAndApproved, during: func(w *world) { w.takeNumber(2) }},
}

const offerID = "0000-idea-1"

// offered has an author open a pull request with a proposal that has no number.
func offered(w *world) {
	w.offer(offerID, map[bool]string{true: "proposed"}[w.layout.status], "Idea 1!", "The rule is now take1.")
	w.settle()
}

func approved(w *world) { w.approve(offerID) }

func offeredAndApproved(w *world) {
	offered(w)
	approved(w)
	w.settle()
}

// twoPromotions opens two pull requests, each of which conflicts once the other merges.
func twoPromotions(w *world) {
	w.approve("RFC-0001")
	w.pass(5 * time.Second)
	w.approve("RFC-0002")
	w.settle()
}

// mishaps are the matrix's columns, for each call.
var mishaps = []struct {
	name string
	mishap
}{
	{"crash_before", mishap{crash: true}},
	{"crash_after", mishap{crash: true, acts: true}},
	{"answer_lost", mishap{drop: true, acts: true}},
	{"failed", mishap{status: http.StatusBadGateway}},
}

// spread is the share of the cells that run without -matrix. It has no factor in
// common with the number of mishaps, so each gets its turn.
const spread = 9

// tell plays a story with a plan, and returns how it ends and the calls that it took.
func (s story) tell(t *testing.T, plan func(call) mishap) (ending string, calls []call) {
	runWorld(t, setup{layout: s.layout}, func(w *world) {
		if s.before != nil {
			s.before(w)
		}
		began := time.Now()
		w.disturb(plan)
		s.during(w)
		w.settle()
		if plan == nil { // the other runs must look the same
			w.checkPromises()
		}
		ending = "before the merge:\n" + w.portrait()
		for _, pull := range w.openPulls() {
			w.Merge(pull.Number)
		}
		w.settle()
		ending += "after it:\n" + w.portrait()
		calls = w.callsSince(began, anyCall)
		w.checkPromises()
	})
	return ending, calls
}

func TestCrashMatrix(t *testing.T) {
	t.Parallel()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			want, calls := s.tell(t, nil)
			cell := 0
			for _, target := range calls {
				for _, m := range mishaps {
					// A read changes nothing, so a spread takes fewer of those.
					if cell++; !*fullMatrix && (cell%spread != 0 || !target.write && cell%(5*spread) != 0) {
						continue
					}
					t.Run(target.id()+"/"+m.name, func(t *testing.T) {
						t.Parallel()
						s.check(t, target, m.mishap, want)
					})
				}
			}
		})
	}
}

func (s story) check(t *testing.T, target call, m mishap, want string) {
	reached := false
	got, _ := s.tell(t, func(c call) mishap {
		if c.name != target.name || c.nth != target.nth {
			return mishap{}
		}
		reached = true
		return m
	})
	if !reached {
		t.Error("the call was never made")
	}
	if got != want {
		t.Errorf("it ends otherwise than the undisturbed run:\n%s", udiff.Unified("undisturbed", "disturbed", want, got))
	}
}

// incidental matches what depends on the moment or the address: links to cards,
// commits' ids, and the ends of branch names.
var incidental = regexp.MustCompile(`(http://)?127\.[\d.]+(:\d+)?|/p\d{15,}|\b[0-9a-f]{40}\b|-[0-9a-f]{6}\b|T\d\d:\d\d:\d\dZ`)

// portrait is all that people can see, and what the database says was done.
func (w *world) portrait() string {
	text := portrait(w.Rig)
	for _, e := range w.events() {
		text += fmt.Sprintf("event %s by %q, pull %d\n", e.Kind, e.By.Name, e.Args.Pull)
	}
	return text
}

func portrait(r *rig.Rig) string {
	var b strings.Builder
	writeFiles := func(commit string) {
		files, err := r.Repo.Files(commit)
		r.Must(err)
		for _, path := range slices.Sorted(maps.Keys(files)) {
			fmt.Fprintf(&b, "file %s\n%s\n", path, files[path])
		}
	}
	writeFiles("")
	fmt.Fprintf(&b, "branches %q\n", r.Repo.Branches())
	for _, p := range r.Repo.Pulls() {
		comments := len(p.Comments)
		if strings.HasPrefix(p.Branch, "offer-") {
			comments = max(comments, 1) // findings that the bot clears at once may never get their comment
		}
		fmt.Fprintf(&b, "pull %d, %s, %d commits, %d comments: %s\n%s\n", p.Number, p.State, p.Commits, comments, p.Title, p.Body)
		if p.State == "open" {
			check := first(p.Checks, func(s fakegithub.CommitStatus) bool { return s.Context == rig.Check })
			fmt.Fprintf(&b, "mergeable %t, %s: %s %s\n", p.Mergeable, check.State, check.Description, check.TargetURL)
			writeFiles(p.Head)
		}
	}
	cards := r.Cards()
	slices.SortStableFunc(cards, func(a, b rig.Card) int { return strings.Compare(a.RFC, b.RFC) })
	for _, card := range cards {
		fmt.Fprintf(&b, "card %s, %s, offering %q\n%s\n", card.RFC, card.State, rig.Actions(card.Blocks), card.Words())
		for _, reply := range r.Thread(card) {
			fmt.Fprintf(&b, "reply %s\n", rig.Words(reply))
		}
	}
	fmt.Fprintf(&b, "%d messages\n", len(r.Slack.State().Messages))
	return incidental.ReplaceAllString(b.String(), "…")
}
