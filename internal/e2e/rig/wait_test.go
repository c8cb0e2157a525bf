package rig

import (
	"slices"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox"
)

func TestOnlyABotThatLooksAndDoesNothingIsAtRest(t *testing.T) {
	look := sandbox.Call{Service: sandbox.GitHub, Method: "GET", Path: "/repos/example/shop/pulls", Status: 304}
	enough := slices.Repeat([]sandbox.Call{look}, restLooks)
	then := func(call sandbox.Call) []sandbox.Call { return slices.Concat(enough, []sandbox.Call{call}, enough) }
	for name, c := range map[string]struct {
		calls []sandbox.Call
		after time.Duration
		want  bool
	}{
		"idle":            {enough, restTime, true},
		"a timer may run": {enough, restTime - time.Second, false},
		"a slow machine":  {enough[1:], patience, false},
		"a write":         {then(sandbox.Call{Service: sandbox.Slack, Path: "/api/chat.update", Status: 200}), restTime, false},
		"news":            {then(sandbox.Call{Service: sandbox.GitHub, Method: "GET", Status: 200}), restTime, false},
		"a failed read":   {then(sandbox.Call{Service: sandbox.GitHub, Method: "GET", Status: 503}), restTime, false},
	} {
		var quiet rest
		start := time.Now()
		quiet.reached(enough, start) // what came before the wait does not count
		if got := quiet.reached(slices.Concat(enough, c.calls), start.Add(c.after)); got != c.want {
			t.Errorf("%s: at rest is %t", name, got)
		}
	}
}

func TestABotThatWasToldToWaitIsNeverAtRest(t *testing.T) {
	look := sandbox.Call{Service: sandbox.GitHub, Method: "GET", Path: "/repos/example/shop/pulls", Status: 304}
	for _, call := range []sandbox.Call{
		{Service: sandbox.Slack, Path: "/api/chat.update", Status: 429},
		{Service: sandbox.GitHub, Method: "POST", Path: "/repos/example/shop/git/trees", Status: 403},
		{Service: sandbox.GitHub, Method: "POST", Path: "/graphql", Status: 200},
	} {
		calls := append([]sandbox.Call{call}, slices.Repeat([]sandbox.Call{look}, restLooks)...)
		for when, before := range map[string]int{"during": 0, "before": 1} {
			var quiet rest
			start := time.Now()
			quiet.reached(calls[:before], start)
			quiet.reached(calls[:1], start)
			if quiet.reached(calls, start.Add(patience)) {
				t.Errorf("at rest, with %+v %s the wait", call, when)
			}
		}
	}
}
