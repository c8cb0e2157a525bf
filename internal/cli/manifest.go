package cli

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/ghsync"
	"github.com/rfcgate/rfcgate/handlers"
)

func (a *app) manifestCommand() *cobra.Command {
	var public, organisation, github string
	cmd := &cobra.Command{
		Use:   "manifest",
		Short: "Print the links that create the Slack app and the GitHub App",
		Long: `Print the Slack app's manifest, a link that creates the app from it, and a link
that creates the GitHub App. The links are comments, so the whole is valid YAML.

By default the bot needs no public address: it uses Socket Mode, and polls GitHub.
With --url, both services call it there; then set slack.transport to http.`,
		Example: `  rfcgate manifest --org example
  rfcgate manifest --org example --url https://rfcgate.example.com
  rfcgate manifest --github https://github.example.com`,
		Args: arguments(),
		RunE: func(*cobra.Command, []string) error {
			var slackURL, webhookURL string
			if public != "" {
				root, err := url.Parse(public)
				if err != nil || root.Scheme != "https" || root.Host == "" || root.User != nil {
					return usagef("--url must be the bot's public address, such as https://rfcgate.example.com")
				}
				slackURL, webhookURL = root.JoinPath("slack").String(), root.JoinPath("github").String()
			}
			if organisation = strings.TrimPrefix(organisation, "@"); strings.ContainsAny(organisation, "/ .:") {
				return usagef("--org must be the organisation's login, such as example for github.com/example/shop")
			}
			if github != "" && !strings.Contains(github, "://") {
				github = "https://" + github
			}
			githubLink, err := ghsync.AppLink(github, organisation, webhookURL)
			if err != nil {
				return usagef("--github must be the server's address, such as https://github.example.com")
			}
			manifest, slackLink := handlers.Manifest(slackURL)
			p := a.printer()
			p.printf("%s\n%s", manifest, setupSteps(slackLink, githubLink, public != ""))
			return p.flush()
		},
	}
	cmd.Flags().StringVar(&organisation, "org", "", "the GitHub `ORGANISATION` that is to own the App (default: your account)")
	cmd.Flags().StringVar(&public, "url", "", "the bot's public `ADDRESS`, for Slack over HTTP and for webhooks")
	cmd.Flags().StringVar(&github, "github", "", "the `ADDRESS` of a GitHub Enterprise Server")
	return cmd
}

func setupSteps(slackLink, githubLink string, public bool) string {
	slackSecret := "generate an app-level token with the scope connections:write: SLACK_APP_TOKEN"
	webhookSecret := ""
	if public {
		slackSecret = "copy the signing secret: SLACK_SIGNING_SECRET.\n" +
			"#    In rfcgate.yaml, set slack.transport to http, and listen to where the address leads"
		webhookSecret = "#    Make up a webhook secret, and enter it in the form: GITHUB_WEBHOOK_SECRET.\n"
	}
	return fmt.Sprintf(`# 1. Create the Slack app from the manifest above:
#
#    %s
#
#    If signing in loses the manifest, open the link again, or choose "From a manifest"
#    and paste this text.
#    Install it in your workspace, and copy the bot token: SLACK_BOT_TOKEN.
#    Under Basic Information, %s.
#    In your channel, type /invite @rfcgate.
#
# 2. Create the GitHub App:
#
#    %s
#
%s#    Copy the App ID: GITHUB_APP_ID. Generate a private key: GITHUB_APP_PRIVATE_KEY_FILE.
#    Install the App on your repository.
#
# 3. Export those variables, and try the set-up:
#
#    rfcgate doctor --trial --repo OWNER/NAME --channel '#CHANNEL' --approver YOUR_EMAIL
`, slackLink, slackSecret, githubLink, webhookSecret)
}
