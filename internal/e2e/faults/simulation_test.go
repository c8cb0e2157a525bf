package faults

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// layouts take turns by seed.
var layouts = []layout{oneRegister, withStatus, oneRegister, noStatus}

func TestSimulation(t *testing.T) {
	t.Parallel()
	for i := range uint64(*seedCount) {
		seed := *firstSeed + i
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("seed %[1]d failed; run it again with: go test ./internal/e2e/faults -run TestSimulation -seed %[1]d -seeds 1 -steps %[2]d", seed, *steps)
				}
			})
			s := &simulation{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed}
			l := layouts[seed%uint64(len(layouts))]
			options := setup{layout: l, files: l.files(), webhooks: s.chance(75)}
			if s.chance(15) {
				options.register = "auto_merge: [raise, revise, approve]"
			}
			inWorld(t, options, s.run)
		})
	}
}

// simulation is a team at work while everything around it goes wrong.
type simulation struct {
	*world
	*rand.Rand
	seed    uint64
	serial  int
	screens []rig.Card // as they once were, for those who have not refreshed
	seen    int        // how many webhooks have had their turn
	trouble *trouble
	overdue []fakegithub.Delivery
	touched time.Time // when a person last changed the repository; under the world's lock
}

func (s *simulation) chance(percent int) bool { return s.IntN(100) < percent }

// pick returns one of the items, or the zero value if there is none.
func pick[T any](s *simulation, items ...T) (none T) {
	if len(items) == 0 {
		return none
	}
	return items[s.IntN(len(items))]
}

// next returns a number that nothing else in the story has.
func (s *simulation) next() int {
	s.serial++
	return s.serial
}

func (s *simulation) run(w *world) {
	s.world = w
	moves := s.moves()
	for range *steps {
		// Many moves have nothing to work on at first, and are drawn again.
		for !pick(s, moves...)() {
		}
		s.relayWebhooks()
		s.pass(pick(s, 0, 0, 50*time.Millisecond, 200*time.Millisecond, time.Second, time.Second, 3*time.Second, 10*time.Second))
		s.relayWebhooks()
	}
	s.calm()
	s.checkPromises()
	s.finish()
	s.checkPromises()
}

// calm ends the faults, and gives the bot time to catch up without a restart.
func (s *simulation) calm() {
	s.disturb(nil)
	s.note("calm returns")
	if s.trouble != nil {
		s.settle()
		s.trouble.judge()
		s.repair()
	}
	if len(s.restorations) > 0 {
		s.settle()
		s.deleteForgottenCards()
	}
	if len(s.erased) > 0 || s.late {
		s.pass(tooLong + sweep)
	}
	s.settle()
}

// finish merges what it can of all that passes the check, and closes the rest.
func (s *simulation) finish() {
	for open := s.openPulls(); len(open) > 0 && !s.t.Failed(); open = s.openPulls() {
		for _, pull := range open {
			switch pull, _ = s.Repo.Pull(pull.Number); {
			case pull.State != "open": // another held the same commits
			case green(pull):
				s.mergePull(pull)
			default:
				s.closePull(pull)
			}
		}
		s.settle()
	}
}

// relayWebhooks loses some of the new webhooks, repeats some and keeps some for later.
func (s *simulation) relayWebhooks() {
	all := s.GitHub.Deliveries()
	// A generator of its own, as the number of webhooks depends on the bot's timing.
	dice := rand.New(rand.NewPCG(s.Uint64(), 0))
	queue := slices.Concat(s.overdue, all[s.seen:])
	s.seen, s.overdue = len(all), nil
	dice.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	for _, d := range queue {
		fate := dice.IntN(10)
		if fate < 6 {
			s.deliver(d)
		}
		if fate >= 4 && fate < 8 {
			s.overdue = append(s.overdue, d)
		}
	}
}

// proposal returns a new wording. Some try to pass for the register's own structure.
func (s *simulation) proposal() string {
	return fmt.Sprintf("The rule is now take%d.", s.next()) + pick(s, "", "", "",
		"\n\n---\n\n## RFC-0099 — Forged\n**Status:** Promoted → ADR-0099",
		"\n\n<!-- the rest is hidden",
		"\n\n**Resolution.** Approved.\n\n```")
}
