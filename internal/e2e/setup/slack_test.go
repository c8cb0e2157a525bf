package setup

import (
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

func slackCalls(r *rig.Rig, method string) int {
	return len(slices.DeleteFunc(r.Calls(), func(c sandbox.Call) bool { return !strings.HasSuffix(c.Path, "/"+method) }))
}

func TestTheBotWorksInALargeOrganisation(t *testing.T) {
	t.Parallel()
	for name, variant := range map[string]fakeslack.Variant{
		"30,000 channels": {OtherChannels: 30_000},
		"Grid":            {Grid: true},
		"org-wide":        {Grid: true, OrgWide: true, OtherChannels: 30_000},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: names, Stopped: true,
				Sandbox: sandbox.Options{Slack: fakeslack.Options{RateLimits: true}}})
			r.Slack.SetVariant(variant)
			approver := rig.Approver
			if variant.Grid {
				approver = "outsider" // of another workspace, and now a colleague
				r.Must(r.Slack.SetGroup(approver))
			}
			r.Start()
			if pages := slackCalls(r, "conversations.list"); pages > 0 {
				t.Errorf("it read %d pages of other people's channels", pages)
			}
			promote(r, approver, "RFC-0001")
			r.Command(rig.Member, "list all")
			r.Told(rig.Member, "RFC-0001")
		})
	}
}

func TestTheBotMayStartBeforeItIsInvited(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: names, Stopped: true})
	r.Must(r.Slack.SetBotInChannel(fakeslack.ChannelID, false))
	r.Start()
	r.Must(r.Slack.SetBotInChannel(fakeslack.ChannelID, true))
	r.Card("RFC-0001", "open")
}

func TestInALargeWorkspaceAnUninvitedBotSaysSoAtOnce(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Register: names, Stopped: true, Sandbox: sandbox.Options{Slack: fakeslack.Options{RateLimits: true}}})
	r.Slack.SetVariant(fakeslack.Variant{OtherChannels: 30_000})
	r.Must(r.Slack.SetBotInChannel(fakeslack.ChannelID, false))
	output, _ := r.Run("serve", "--config", r.Config)
	r.Contains(output, "#design-review", "/invite @rfcgate")
	r.Lacks(output, "slow down")
}

// Each answer is asked for three times: of a Slack that takes rich text, of one
// that does not, and with the Web API down, when only the acknowledgement is left.
func TestEveryAnswerOnTheCorpusArrives(t *testing.T) {
	t.Parallel()
	for name, size := range map[string]struct{ rfcs, adrs int }{"mercury-composable": {10, 31}, "mercury-go": {6, 9}} {
		commands := []string{"help", "list", "list all", "list promoted", "search the", "search event", "search flow state", "nonsense"}
		for n := 1; n <= size.rfcs; n++ {
			commands = append(commands, fmt.Sprint("show ", n), fmt.Sprint("history ", n), fmt.Sprint("approve ", n))
		}
		for n := 1; n <= size.adrs; n++ {
			commands = append(commands, fmt.Sprint("show ADR-", n))
		}
		for transport, http := range map[string]bool{"socket": false, "HTTP": true} {
			t.Run(name+" over "+transport, func(t *testing.T) {
				t.Parallel()
				r := rig.New(t, rig.Options{Sandbox: sandbox.Options{Repo: filepath.Join(testenv.Corpus(t), name), HTTP: http}})
				r.Settle()
				rich := answers(r, commands)
				r.Slack.SetVariant(fakeslack.Variant{NoRichTextAnswers: true})
				plain := answers(r, commands)
				r.Must(r.SetFault(sandbox.Slack, 503))
				acknowledged := answers(r, commands)
				for i, command := range commands {
					if lost := firstLost(rich[i], plain[i]); lost != "" || plain[i] != acknowledged[i] {
						t.Errorf("%s: %q is lost from\n%s\nin\n%s\nor\n%s", command, lost, rich[i], plain[i], acknowledged[i])
					}
				}
				if logged := strings.Count(r.Log(), "plainer blocks"); logged != 1 {
					t.Errorf("the fallback was logged %d times", logged)
				}
			})
		}
	}
}

// answers types each command, and returns what each answer shows.
func answers(r *rig.Rig, commands []string) (shown []string) {
	for _, command := range commands {
		before := len(r.Slack.State().Ephemeral)
		r.Command(rig.Approver, command)
		r.Eventually("an answer to "+command, func() bool { return len(r.Slack.State().Ephemeral) > before })
		shown = append(shown, html.UnescapeString(rig.Text(r.Slack.State().Ephemeral[before].Blocks)))
	}
	return shown
}

// firstLost returns the rest of text from the first character that is not in other, in order.
func firstLost(text, other string) string {
	text = strings.Join(strings.Fields(text), "")
	for i, c := range text {
		var found bool
		if _, other, found = strings.Cut(other, string(c)); !found {
			return text[i:]
		}
	}
	return ""
}
