package faults

import (
	"database/sql"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/synctest"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/store"
)

// These moves are the rare and bad days of a repository and of a database.

// trouble lasts until someone repairs it. A simulation has one at a time.
type trouble struct {
	// judge says what is wrong once the bot has had time and calm to meet it.
	judge  func()
	repair func()
}

func (s *simulation) repair() bool {
	t := s.trouble
	if s.trouble = nil; t != nil {
		t.repair()
	}
	return t != nil
}

// ifSound holds a move back while there is trouble.
func (s *simulation) ifSound(m move) move {
	return func() bool { return s.trouble == nil && m() }
}

// replaceOnBase changes some words in whichever file has them by now.
func (w *world) replaceOnBase(branch, message, from, to string) {
	change := fakegithub.Change{Branch: branch, Message: message, Files: map[string]string{}}
	for name, text := range w.filesAt("") {
		if strings.Contains(text, from) {
			change.Files[name] = strings.Replace(text, from, to, 1)
		}
	}
	w.commitByHand(change)
}

const conflict = "<<<<<<< ours\nRead this first.\n=======\nRead this last.\n>>>>>>> theirs\n\n"

// breakBase leaves conflict markers on the base. The pull request that only takes
// them out again must not be blocked.
func (s *simulation) breakBase() bool {
	file := s.layout.decisionFile()
	s.commitByHand(fakegithub.Change{Message: "Merge badly", Files: map[string]string{file: conflict + s.File(file)}})
	s.trouble = &trouble{
		judge: func() {
			s.replaceOnBase("repair", "Take the markers out", conflict, "")
			number := s.OpenPull("repair")
			s.settle()
			if pull, _ := s.Repo.Pull(number); !green(pull) {
				s.t.Errorf("the repair of the base is blocked: %v", pull.Checks)
			}
			s.Must(s.Repo.ClosePull(number))
		},
		repair: func() { s.replaceOnBase("", "Take the markers out", conflict, "") },
	}
	return true
}

// mistypeStatus makes one open entry's status unreadable, often while its approval waits.
func (s *simulation) mistypeStatus() bool {
	e := s.anOpenEntry()
	if e.title == "" {
		return false
	}
	if s.chance(70) {
		s.actOnTitle(gate.Approve, e.title)
	}
	e = titled(s.proposals(""), e.title) // the bot may have merged meanwhile
	s.replaceOnBase("", "Mistype the status of "+e.title, e.text, strings.Replace(e.text, s.layout.openStatus(), s.layout.openStatus()+"nn", 1))
	s.trouble = &trouble{judge: func() {}, repair: func() { s.replaceOnBase("", "Fix the status", s.layout.openStatus()+"nn", s.layout.openStatus()) }}
	return true
}

// editAcrossRename opens a pull request that reverses a decision in a file which
// the base has since renamed into the ledger. Its own diff touches no ledger.
func (s *simulation) editAcrossRename() bool {
	file := s.layout.decisionFile()
	text, draft, branch := s.File(file), "drafts/"+path.Base(file), fmt.Sprintf("by-hand-%d", s.next())
	if !strings.Contains(text, decided) {
		return false
	}
	s.commitByHand(fakegithub.Change{Message: "Move it out", Files: map[string]string{draft: text}, Delete: []string{file}})
	s.commitByHand(fakegithub.Change{Branch: branch, Message: "Edit a draft", Files: map[string]string{draft: strings.Replace(text, decided, reversed, 1)}})
	s.commitByHand(fakegithub.Change{Message: "Move it in", Files: map[string]string{file: text}, Delete: []string{draft}})
	number := s.OpenPull(branch)
	s.note("a person opens #%d", number)
	s.reversals = append(s.reversals, number)
	return true
}

// restore backs the database up and, a little later, goes back to the copy as
// docs/operating.md says. In between, someone may take a ruling back.
func (s *simulation) restore() bool {
	database := s.config.Database.Reveal()
	saved := fmt.Sprintf("%s/backup-%d", path.Dir(database), s.next())
	synctest.Wait()
	s.Must(store.Backup(s.t.Context(), database, saved))
	r := restoration{from: time.Now()}
	for _, e := range s.events() {
		r.last = e.Seq
	}
	s.note("the database is backed up after event %d", r.last)
	attempts, pulls := len(s.attempts), len(s.Repo.Pulls())
	if s.chance(70) {
		s.actOn(gate.Undo)()
		s.pass(pick(s, 0, time.Second, 10*time.Second))
	}
	s.replaceDatabase(saved)
	s.note("the backup is restored")
	s.attempts, r.until = s.attempts[:attempts], time.Now()
	s.restorations = append(s.restorations, r)
	for _, pull := range where(s.Repo.Pulls()[pulls:], func(p fakegithub.Pull) bool { return p.State == "open" }) {
		s.closePull(pull)
	}
	s.revive()
	return true
}

// deleteForgottenCards is a restore's last step: the copy knows of no card posted after it.
func (s *simulation) deleteForgottenCards() {
	b, cards := s.bot.Load(), s.Cards()
	for i, card := range cards {
		record, err := b.store.Record(s.t.Context(), b.id, gate.Key(keyOf(card)))
		s.Must(err)
		if record.Version == 0 || slices.ContainsFunc(cards[i+1:], func(newer rig.Card) bool { return keyOf(newer) == keyOf(card) }) {
			s.erase(card)
		}
	}
}

// actOfUnknownKind has a newer release record an act, and later end it.
func (s *simulation) actOfUnknownKind() bool {
	s.revive()
	synctest.Wait()
	b, card := s.bot.Load(), pick(s, s.Cards()...)
	if card.TS == "" {
		return false
	}
	record, err := b.store.Record(s.t.Context(), b.id, gate.Key(keyOf(card)))
	s.Must(err)
	seq, err := b.store.Append(s.t.Context(), b.id, record.Version, "", gate.Event{Key: record.Key, Kind: "veto", At: time.Now()})
	s.Must(err)
	s.note("a newer release records act %d on %s", seq, card.RFC)
	s.trouble = &trouble{
		judge: func() {
			for _, pull := range where(s.openPulls(), func(p fakegithub.Pull) bool { return p.Statuses[rig.Check] == "success" }) {
				if diff := s.Diff(pull.Number); strings.Contains(diff, ".md") && !slices.Contains(s.reversals, pull.Number) {
					s.t.Errorf("#%d is green, though the bot cannot know what act %d means:\n%s", pull.Number, seq, diff)
				}
			}
		},
		repair: func() {
			if slices.ContainsFunc(s.events(), func(e gate.Event) bool { return e.Target == seq }) {
				s.t.Errorf("the bot has ended act %d, which it does not understand", seq)
			}
			s.note("act %d is taken away", seq)
			synctest.Wait()
			db, err := sql.Open("sqlite", s.config.Database.Reveal())
			s.Must(err)
			_, err = db.Exec(fmt.Sprintf(`DELETE FROM unsettled WHERE seq = %[1]d; DELETE FROM events WHERE seq = %[1]d;
				UPDATE records SET version = version + 1`, seq))
			s.Must(errors.Join(err, db.Close()))
		},
	}
	return true
}
