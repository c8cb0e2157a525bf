package sandbox

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// ReviewSettings are those of a register in which the users' reviews count.
const ReviewSettings = "github_reviews: true\npeople: {author: " + fakeslack.AuthorID + ", member: " + fakeslack.MemberID +
	", approver: " + fakeslack.ApproverID + ", approver2: " + fakeslack.Approver2ID + "}\n"

// configure writes the bot's settings, and points the stand-ins at the bot.
func (s *Sandbox) configure(opts Options) error {
	s.Env = s.environment(opts.App)
	if opts.HTTP {
		s.Slack.SetRequestURL("http://" + opts.Listen + "/slack")
	}
	if err := os.WriteFile(s.Config, []byte(s.settings(opts)), 0o644); err != nil {
		return err
	}
	if opts.Webhooks {
		s.GitHub.SetWebhook(fakegithub.Webhook{URL: "http://" + opts.Listen + "/github", Secret: s.Env["GITHUB_WEBHOOK_SECRET"]})
	}
	return nil
}

func (s *Sandbox) settings(opts Options) string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("# Written by the sandbox. Both services are stand-ins.")
	line("database: %s", databaseFile)
	line("poll: %s", cmp.Or(opts.Poll, 500*time.Millisecond))
	if opts.Listen != "" {
		line("listen: %q", opts.Listen)
	}
	transport := "socket"
	if opts.HTTP {
		transport = "http"
	}
	line("slack:\n  transport: %s\n  api_url: %s", transport, s.Slack.APIURL())
	line("github:\n  api_url: %s\n  writes_per_minute: 0\n  writes_per_hour: 0", s.GitHub.APIURL())
	line("registers:\n  - repo: %s", RepoName)
	for _, setting := range []string{
		"channel: " + fakeslack.ChannelID,
		"approvers: [" + fakeslack.ApproverID + ", " + fakeslack.Approver2ID + "]",
	} {
		if key, _, _ := strings.Cut(setting, " "); !strings.Contains("\n"+opts.Register, "\n"+key) {
			line("    %s", setting)
		}
	}
	for setting := range strings.Lines(opts.Register) {
		line("    %s", strings.TrimSuffix(setting, "\n"))
	}
	return b.String()
}

func (s *Sandbox) environment(app bool) map[string]string {
	secrets := map[string]string{
		"SLACK_BOT_TOKEN": s.Slack.BotToken(), "SLACK_APP_TOKEN": s.Slack.AppToken(), "SLACK_SIGNING_SECRET": s.Slack.SigningSecret(),
		"GITHUB_TOKEN": s.GitHub.Token(), "GITHUB_APP_ID": "", "GITHUB_APP_PRIVATE_KEY": "", "GITHUB_WEBHOOK_SECRET": rand.Text(),
		"RFCGATE_DATABASE": "",
	}
	if app {
		secrets["GITHUB_TOKEN"] = ""
		secrets["GITHUB_APP_ID"], secrets["GITHUB_APP_PRIVATE_KEY"] = strconv.Itoa(fakegithub.AppID), string(s.GitHub.AppKey())
	}
	env := maps.Clone(secrets)
	for name := range secrets {
		env[name+"_FILE"] = ""
	}
	// With these, a bot that is set up by flags alone stays in the sandbox too.
	env["SLACK_API_URL"], env["GITHUB_API_URL"] = s.Slack.APIURL(), s.GitHub.APIURL()
	return env
}

// Getenv looks a variable up in Env alone, for a bot in the same process.
func (i Info) Getenv(name string) string { return i.Env[name] }

// Environ is Env as NAME=value, to append to a command's environment.
func (i Info) Environ() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(i.Env)) {
		list = append(list, name+"="+i.Env[name])
	}
	return list
}
