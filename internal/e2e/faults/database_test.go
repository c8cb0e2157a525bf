package faults

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
)

func TestIfTheDatabaseCannotCommitThePersonIsToldAndKeepsTheirText(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.disturb(func(c call) mishap { return mishap{drop: c.service == database} })
		w.Act(rig.Approver, "RFC-0001", "approve", nil)
		w.Told(rig.Approver, "nothing was recorded")

		typed := rig.Values{"title": "Keep carts in Redis", "proposal": "An hour's work."}
		w.Command(rig.Author, "raise")
		form := w.Form(rig.Author)
		w.Contains(w.TrySubmit(rig.Author, typed)["title"], "nothing was recorded")
		w.settle()
		w.expect("events", len(w.events()), 0)
		w.expect("pull requests", len(w.Repo.Pulls()), 0)
		// Slack keeps what was typed for as long as the form is the same one.
		if now := w.Form(rig.Author); now.ID != form.ID || string(now.Blocks) != string(form.Blocks) {
			w.t.Error("the form was replaced")
		}

		w.disturb(nil)
		w.Submit(rig.Author, typed)
		w.settle()
		w.Contains(w.Diff(w.Pull("RFC-0003").Number), "An hour's work.")
		w.expect("events", len(w.events()), 1)
	})
}

func TestNothingIsWrittenThatTheDatabaseCouldNotRemember(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.disturb(func(c call) mishap { return mishap{drop: c.service == database && c.name != "Append"} })
		began := time.Now()
		w.raise("Keep carts in Redis")
		w.approve("RFC-0001")
		w.pass(5 * time.Minute)
		w.expect("writes", len(w.callsSince(began, outsideWrite)), 0)
		w.disturb(nil)
		w.pass(promptly)
		w.expect("green pull requests", len(where(w.openPulls(), green)), 2)
		w.checkPromises()
	})
}

// loseDatabase kills the bot, deletes its database, and starts it again.
func (w *world) loseDatabase() {
	w.replaceDatabase("")
	w.revive()
}

// replaceDatabase kills the bot, and puts a file, or nothing, in its database's place.
func (w *world) replaceDatabase(with string) {
	w.crash()
	<-w.bot.Load().ended
	files, err := filepath.Glob(w.config.Database.Reveal() + "*")
	w.Must(err)
	for _, file := range files {
		w.Must(os.Remove(file))
	}
	if with != "" {
		w.Must(os.Rename(with, w.config.Database.Reveal()))
	}
}

// busyDay leaves an RFC at each stage, and more open ones than get a card at first contact.
func busyDay(w *world) {
	w.pass(5 * time.Second)
	w.approve("RFC-0012")
	w.pass(5 * time.Second)
	w.Land("RFC-0012")
	w.raise("Landed")
	w.pass(5 * time.Second)
	w.Land("Landed")
	w.raise("Not landed")
	w.approve("RFC-0011")
	w.revise("RFC-0010", "The rule has one exception.")
	w.settle()
}

func TestWithTheDatabaseDeletedNothingIsDoubledOrErased(t *testing.T) {
	inWorld(t, setup{files: shop(12)}, func(w *world) {
		busyDay(w)
		cards, pulls, base := w.Cards(), w.Repo.Pulls(), w.Repo.Head("")
		messages := w.Slack.State().Messages

		w.loseDatabase()
		w.settle()
		w.restart() // with a sweep
		w.settle()
		w.expect("cards", len(w.Cards()), len(cards))
		w.expect("greetings", w.told("open RFCs"), 1)
		for i, m := range w.Slack.State().Messages[:len(messages)] {
			if m.TS != messages[i].TS {
				w.t.Errorf("this message is gone: %s", rig.Words(messages[i]))
			}
		}
		w.expect("pull requests", len(w.Repo.Pulls()), len(pulls))
		for i, p := range w.Repo.Pulls() {
			if was := pulls[i]; p.Head != was.Head || p.State != was.State || p.Body != was.Body || w.Repo.Head("") != base {
				w.t.Errorf("#%d has changed", p.Number)
			}
		}

		// The old cards work, and the ruling that was forgotten is asked for again.
		w.shows("RFC-0012", "promoted")
		w.Land("Not landed")
		w.Land("RFC-0010")
		promotion := w.Pull("RFC-0011")
		w.Status(promotion.Number, "failure", "Confirm")
		w.insist(attempt{user: rig.Approver, kind: gate.Confirm, card: w.cardOf("RFC-0011")})
		w.Land("RFC-0011")
		w.settle()
		w.raise("Afterwards")
		w.approve("RFC-0014")
		w.settle()
		w.shows("RFC-0011", "promoted")
		w.shows("RFC-0015", "open", "Afterwards")
		w.Pull("RFC-0014", "ADR-0003")
		w.expect("cards", len(w.Cards()), len(cards)+1)
	})
}

func TestFindingOldCardsSurvivesACrashAtAnyPoint(t *testing.T) {
	t.Parallel()
	for nth := range 10 {
		runWorld(t, setup{}, func(w *world) {
			w.raise("Keep carts in Redis")
			w.pass(5 * time.Second)
			w.loseDatabase()
			left := nth
			w.disturb(func(c call) mishap {
				if c.service == github || c.name == "auth.test" || c.name == "apps.connections.open" {
					return mishap{}
				}
				left--
				return mishap{crash: left == -1, acts: left == -1}
			})
			w.pass(15 * time.Second)
			w.expect("cards", len(w.Cards()), 3)
		})
	}
}
