package contract

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

var lag = flag.Duration("lag", 4*time.Second, "how far GitHub's reads trail in TestTheLoopEndsWithATrueCardWhileReadsLag; under a minute")

// The workspace is large too: at Slack's pace, reading its channels would outlast the test.
func TestTheLoopEndsWithATrueCardWhileReadsLag(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{"all reads": "", "branches": "/git/", "pull requests": "/pulls"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Stopped: true,
				Register: "channel: '#design-review'\napprovers: '@architects'\n",
				Sandbox:  sandbox.Options{App: true, Slack: fakeslack.Options{RateLimits: true}}})
			r.Slack.SetVariant(fakeslack.Variant{OtherChannels: 30_000})
			r.Start()
			r.Card("RFC-0001", "open")
			r.Repo.SetDelay(*lag, func(call fakegithub.Call) bool { return strings.Contains(call.Path, path) })
			card := r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties them.", "")
			r.Pull("Raise " + card.RFC)
			r.Act(rig.Approver, card.RFC, "approve", nil)
			pull := r.PullWhere("that promotes, and is green", func(p fakegithub.Pull) bool {
				return r.FileAt(p.Head, rig.ADRFile) != "" && p.Statuses[rig.Check] == "success"
			})
			_, err := r.Repo.Merge(pull.Number, fakegithub.Squash)
			r.Must(err)
			merged := time.Now()
			r.Card(card.RFC, "promoted", "approver approved")
			r.Eventually("every read to catch up", func() bool { return time.Since(merged) > *lag })
			r.Settle()

			if card = r.Card(card.RFC, "promoted", "approver approved"); card.Offers("confirm") || len(r.Cards()) != 2 || len(r.Repo.Pulls()) != 1 {
				t.Error("want one pull request, and one card for each RFC with nothing to confirm")
			}
			for _, reply := range r.Thread(card) {
				r.Lacks(rig.Words(reply), "closed", "cancelled", "lapsed", "by hand", "theirs")
			}
		})
	}
}

func TestAMergeThatIsForcePushedAwayIsNotCalledClosed(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1)})
	r.Act(rig.Approver, "RFC-0001", "approve", nil)
	pull, before := r.Pull("RFC-0001"), r.Repo.Head("")
	r.Status(pull.Number, "success")
	r.Stop()
	r.Merge(pull.Number)
	r.Must(r.Repo.SetBranch("main", before))
	r.Start()
	r.Card("RFC-0001", "open", "was merged, and then force-pushed off the base")
}
