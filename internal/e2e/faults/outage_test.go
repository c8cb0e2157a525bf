package faults

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// promptly is how soon the bot must go on after an outage: its longest pause, and the work.
const promptly = 35 * time.Second

// afterAFix is the same for a fault that a person had to fix.
const afterAFix = 3*time.Minute + 5*time.Second

// expect fails the test unless there are so many of something.
func (w *world) expect(what string, got, want int) {
	w.t.Helper()
	if got != want {
		w.t.Errorf("%s: %d, want %d", what, got, want)
	}
}

// shows checks a card as it is at this moment.
func (w *world) shows(id, state string, words ...string) {
	w.t.Helper()
	card := w.cardOf(id)
	if card.State != state {
		w.t.Errorf("the card of %s is %s, want %s", id, card.State, state)
	}
	w.Contains(card.Words(), words...)
}

// told counts the messages, other than cards, that hold some words.
func (w *world) told(words string) int {
	return len(where(w.Slack.State().Messages, func(m fakeslack.Message) bool {
		return m.Metadata.EventPayload.Str("state") == "" && strings.Contains(rig.Words(m), words)
	}))
}

func TestWhileGitHubIsDownActsAreTakenAndWait(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.fail(github, http.StatusServiceUnavailable)
		w.approve("RFC-0001")
		w.restart()
		w.pass(2 * time.Second)
		w.raise("Keep carts in Redis")
		w.pass(3 * time.Second)
		w.shows("RFC-0001", "waiting", "HTTP 503", "this waits")
		w.shows("RFC-0003", "open", "HTTP 503", "this waits")
		w.Lacks(w.cardOf("RFC-0002").Words(), "HTTP 503")

		began := time.Now()
		w.pass(10 * time.Minute)
		w.expect("writes during the outage", len(w.callsSince(began, outsideWrite)), 0)

		w.disturb(nil)
		w.pass(promptly)
		w.expect("green pull requests", len(where(w.openPulls(), green)), 2)
		w.Lacks(w.cardOf("RFC-0001").Words()+w.cardOf("RFC-0003").Words(), "HTTP 503")
		w.checkPromises()
	})
}

func TestWhileSlackIsDownGitHubsWorkGoesOn(t *testing.T) {
	for name, m := range map[string]mishap{"failing": outage[0], "stalled": {delay: tooLong, drop: true}} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, setup{}, func(w *world) {
				twoPromotions(w)
				w.disturb(func(c call) mishap { return map[service]mishap{slack: m}[c.service] })
				w.Land("RFC-0002")
				w.restart()
				w.pass(15 * time.Second)
				w.expect("pull requests that were repaired", len(where(w.openPulls(), green)), 1)
				w.shows("RFC-0002", "waiting")

				w.pass(5 * time.Minute)
				w.disturb(nil)
				w.pass(promptly + 15*time.Second) // a stalled call must end first
				w.shows("RFC-0002", "promoted")
				w.expect("notices of the merge", w.told("RFC-0002 is promoted"), 1)
				w.checkPromises()
			})
		})
	}
}

func TestARaiseReachesGitHubWithoutItsCard(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.disturb(func(c call) mishap { return map[string]mishap{"chat.postMessage": outage[0]}[c.name] })
		w.raise("Keep carts in Redis")
		w.pass(5 * time.Second)
		w.expect("green pull requests", len(where(w.openPulls(), green)), 1)
		w.disturb(nil)
		w.settle()
		w.Contains(w.Pull("RFC-0003").Body, strings.ReplaceAll(w.cardOf("RFC-0003").TS, ".", ""))
		w.checkPromises()
	})
}

// retried are calls of each loop, with which a test can watch the retries.
var retried = map[string]string{"a read": "GET repo", "a write": "POST pulls", "a card": "chat.update", "a notice": "chat.postMessage"}

func TestRetriesBackOffToHalfAMinute(t *testing.T) {
	for what, name := range retried {
		t.Run(what, func(t *testing.T) {
			inWorld(t, setup{}, func(w *world) {
				began := time.Now()
				w.disturb(func(c call) mishap { return map[string]mishap{name: outage[0]}[c.name] })
				w.approve("RFC-0001")
				w.pass(3 * time.Minute)
				tries := w.callsSince(began, named(name))
				if len(tries) < 8 {
					w.t.Fatalf("%d tries in three minutes", len(tries))
				}
				for i, seconds := range []time.Duration{1, 2, 4, 8, 16, 30, 30} {
					if pause := tries[i+1].at.Sub(tries[i].at); pause.Truncate(time.Second) != seconds*time.Second {
						w.t.Errorf("pause %d is %s, want %d s", i+1, pause, seconds)
					}
				}
				w.expect("warnings in the log", strings.Count(w.log.String(), "call failed"), 1)
			})
		})
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	const wait = 5 * time.Minute
	for what, name := range retried {
		t.Run(what, func(t *testing.T) {
			inWorld(t, setup{}, func(w *world) {
				began := time.Now()
				w.once(name, mishap{status: http.StatusTooManyRequests, retryAfter: wait})
				w.approve("RFC-0001")
				w.pass(time.Minute)
				w.approve("RFC-0002") // new work is no reason to call sooner
				w.pass(wait - time.Minute - time.Second)
				w.expect("calls before the time is up", len(w.callsSince(began, named(name))), 1)
				w.pass(10 * time.Second)
				w.expect("green pull requests", len(where(w.openPulls(), green)), 2)
				w.expect("notices of approvals", w.told("approver approved"), 2)
				w.checkPromises()
			})
		})
	}
}

func TestRFCsThatKeepFailingHoldUpNoOther(t *testing.T) {
	for name, m := range map[string]mishap{"at once": outage[0], "slowly": {delay: tooLong, drop: true}} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, setup{files: shop(4)}, func(w *world) {
				w.disturb(func(c call) mishap {
					if (c.name == "POST git/commits" || c.name == "chat.update") && !strings.Contains(c.body, "RFC-0004") {
						return m
					}
					return mishap{}
				})
				for _, id := range []string{"RFC-0001", "RFC-0002", "RFC-0003"} {
					w.approve(id)
				}
				w.pass(5 * time.Minute)
				w.approve("RFC-0004")
				w.pass(8 * time.Minute)
				w.expect("green pull requests", len(where(w.openPulls(), green)), 1)
				w.shows("RFC-0004", "waiting")
			})
		})
	}
}

func TestALastingFailureIsToldOnceAndHeals(t *testing.T) {
	permission := func(name string) func(*world, bool) {
		return func(w *world, broken bool) {
			w.GitHub.SetPermission(name, map[bool]string{true: "read", false: "write"}[broken])
		}
	}
	for _, c := range []struct {
		name, fix string
		set       func(w *world, broken bool)
	}{
		{"contents", "write access to Contents", permission("contents")},
		{"pull requests", "write access to Pull requests", permission("pull_requests")},
		{"revoked", "Put a valid token", func(w *world, broken bool) { w.GitHub.SetRevoked(broken) }},
		{"archived", "Unarchive", func(w *world, broken bool) { w.Repo.Configure(fakegithub.Settings{Archived: broken}) }},
		{"branch rule", "Change that rule", func(w *world, broken bool) {
			w.Repo.SetRules(fakegithub.Rules{Branches: fakegithub.AllBranches, NoCreation: broken})
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			inWorld(t, setup{}, func(w *world) {
				c.set(w, true)
				w.approve("RFC-0001")
				w.pass(time.Minute)
				told := w.told(c.fix)
				w.expect("mentions of the approver with the fix", len(where(w.Thread(w.cardOf("RFC-0001")), func(m fakeslack.Message) bool {
					return strings.Contains(rig.Words(m), c.fix) && len(m.Pings) == 1 && m.Pings[0] == fakeslack.ApproverID
				})), 1)
				w.shows("RFC-0001", "waiting", c.fix)

				began := time.Now()
				w.restart()
				w.pass(3 * time.Minute)
				w.expect("writes to Slack while it lasts", len(where(w.callsSince(began, outsideWrite), to(slack))), 0)
				began = time.Now()
				w.pass(15 * time.Minute)
				if n := len(where(w.callsSince(began, outsideWrite), to(github))); n > 6*4 {
					t.Errorf("%d writes to GitHub in a quarter of an hour", n)
				}

				c.set(w, false)
				w.pass(afterAFix)
				w.expect("green pull requests", len(where(w.openPulls(), green)), 1)
				w.expect("messages with the fix", w.told(c.fix), told)
				w.Lacks(w.cardOf("RFC-0001").Words(), c.fix)
				w.checkPromises()
			})
		})
	}
}

func TestACheckThatCannotBePostedIsToldOnceAndHeals(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.GitHub.SetPermission("statuses", "read")
		w.approve("RFC-0001")
		w.pass(time.Minute)
		w.restart()
		w.pass(time.Minute)
		w.approve("RFC-0002")
		w.pass(time.Minute)
		w.expect("open pull requests", len(w.openPulls()), 2)
		w.GitHub.SetPermission("statuses", "write")
		w.pass(promptly)
		w.expect("green pull requests", len(where(w.openPulls(), green)), 2)
		w.expect("messages with the fix", w.told("write access to Commit statuses"), 1)
	})
}

func TestAChannelThatShutsTheBotOutIsToldInPrivate(t *testing.T) {
	inWorld(t, setup{}, func(w *world) {
		w.Must(w.Slack.EditChannel(fakeslack.ChannelID, func(c *fakeslack.Channel) { c.Private = true }))
		w.Must(w.Slack.SetBotInChannel(fakeslack.ChannelID, false))
		w.raise("Keep carts in Redis")
		w.pass(time.Minute)
		w.restart()
		w.pass(3 * time.Minute)
		state := w.Slack.State()
		w.expect("private messages with the fix", len(where(append(state.Messages, state.Ephemeral...), func(m fakeslack.Message) bool {
			return m.Channel != fakeslack.ChannelID && strings.Contains(rig.Words(m), "/invite")
		})), 1)

		w.Must(w.Slack.SetBotInChannel(fakeslack.ChannelID, true))
		w.pass(promptly)
		w.shows("RFC-0003", "open")
		w.checkPromises()
	})
}

func TestSlacksSocketRefreshDropsNoClick(t *testing.T) {
	inWorld(t, setup{files: shop(8)}, func(w *world) {
		w.pass(time.Minute)
		cards := w.Cards()
		w.once("apps.connections.open", mishap{delay: 2 * time.Second})
		w.Slack.RefreshSocket("refresh_requested")
		// Before the new socket opens, while there are two, and once the old has closed.
		for i, pause := range []time.Duration{0, 1, 1, 1, 3, 3, 1, 1} {
			w.pass(pause * time.Second)
			if answer := w.try(attempt{user: rig.Approver, kind: gate.Approve, card: cards[i]}); answer != accepted {
				w.t.Errorf("click %d was %s", i+1, answer)
			}
		}
		w.settle()
		w.expect("sockets", w.Slack.Sockets(), 1)
		w.expect("green pull requests", len(where(w.openPulls(), green)), len(cards))
		w.checkPromises()
	})
}
