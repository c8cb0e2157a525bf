package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// trial runs the trial. Its failures and warnings, a line each, must match the pattern.
func (w *world) trial(ctx context.Context, pattern string, messagesLeft int) {
	w.Helper()
	var lines []string
	w.app.Trial(w.config.Registers[0]).Perform(ctx, func(f diagnosis.Finding) {
		if f.Grade != diagnosis.Passed {
			lines = append(lines, fmt.Sprintf("%s %s: %s %s", f.Grade, f.Subject, f.Detail, f.Fix))
		}
	})
	if got := strings.Join(lines, "\n"); !regexp.MustCompile("^(?:" + pattern + ")$").MatchString(got) {
		w.Errorf("got:\n%s\nwant:\n%s", got, pattern)
	}
	if left := len(w.slack.State().Messages); left != messagesLeft {
		w.Errorf("%d messages are left, want %d", left, messagesLeft)
	}
}

func TestTheTrialInEachKindOfSlack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		variant fakeslack.Variant
		want    string
	}{
		"usual":          {},
		"org-wide":       {variant: fakeslack.Variant{Grid: true, OrgWide: true, OtherChannels: 30_000}},
		"no metadata":    {fakeslack.Variant{PostDropsMetadata: true}, "warn Slack read-back: Slack dropped the metadata.*"},
		"stale metadata": {fakeslack.Variant{UpdateDropsMetadata: true}, "warn Slack read-back: Slack dropped the metadata.*"},
		"no threads":     {fakeslack.Variant{NoThreadsForBots: true}, "warn Slack read-back: .*read threads.*"},
		"distributed":    {fakeslack.Variant{Distributed: true}, "warn Slack read-back: .*not distributed.*"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, config.Socket, shop)
			w.slack.SetVariant(c.variant)
			w.trouble() // as doctor does first
			w.trial(t.Context(), c.want, 0)
			if posts, updates := w.called("chat.postMessage"), w.called("chat.update"); posts != 2 || updates != 1 {
				t.Errorf("%d posts and %d updates", posts, updates)
			}
		})
	}
}

func TestTheTrialCleansUpWhateverBecomesOfACall(t *testing.T) {
	t.Parallel()
	lost := fakeslack.Fault{Status: http.StatusBadGateway, Acts: true}
	for name, c := range map[string]struct {
		method string
		nth    int32
		fault  fakeslack.Fault // none is an interrupt
		want   string
	}{
		"interrupted post":   {method: "chat.postMessage", nth: 1},
		"interrupted update": {method: "chat.update", nth: 1},
		"interrupted reply":  {method: "chat.postMessage", nth: 2},
		"interrupted delete": {method: "chat.delete", nth: 1},
		"post unanswered":    {"chat.postMessage", 1, lost, "fail Slack post: .*502.*"},
		"update unanswered":  {"chat.update", 1, lost, "fail Slack update: .*502.*"},
		"reply unanswered":   {"chat.postMessage", 2, lost, "fail Slack reply: .*502.*"},
		"delete unanswered":  {"chat.delete", 1, lost, ""},
		"delete failed":      {"chat.delete", 2, fakeslack.Fault{Error: "internal_error"}, ""},
		"delete limited":     {"chat.delete", 1, fakeslack.Fault{Status: http.StatusTooManyRequests, RetryAfter: time.Second}, ""},
		"no threads":         {"chat.postMessage", 2, fakeslack.Fault{Error: "restricted_action_non_threadable_channel"}, "fail Slack reply: .*allows both.*"},
		"post suspended":     {"chat.postMessage", 1, fakeslack.Fault{Error: "ekm_access_denied"}, "fail Slack post: .*admins.*"},
		"post forbidden":     {"chat.postMessage", 1, fakeslack.Fault{Error: "restricted_action"}, "fail Slack post: .*posting permissions.*"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, config.Socket, shop)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var seen atomic.Int32
			w.disturb(func(call fakeslack.Call) (none fakeslack.Fault) {
				if call.Name != c.method || seen.Add(1) != c.nth {
					return none
				}
				if c.fault == none {
					interrupt()
				}
				return c.fault
			})
			w.trial(ctx, c.want, 0)
			if seen.Load() < c.nth {
				t.Error("the call was never made")
			}
		})
	}
}

func TestTheTrialNamesWhatItCannotDeleteAndTheBotIgnoresIt(t *testing.T) {
	w := running(t)
	w.fail("chat.delete", fakeslack.Fault{Error: "cant_delete_message"})
	w.trial(t.Context(), "fail Slack clean-up: .*“A trial by rfcgate doctor”.*#design-review.*", 2)

	if found, err := w.desk.channel.FindCards(t.Context(), time.Time{}); len(found) > 0 || err != nil {
		t.Errorf("found %+v, %v", found, err)
	}
	w.click("approver", w.slack.State().Messages[0].TS, "approve")
	w.answer("approver")
	w.tookNothing()
}
