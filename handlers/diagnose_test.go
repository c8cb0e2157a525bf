package handlers_test

import (
	"net/url"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// trouble returns the failures and warnings of a diagnosis.
func (w *world) trouble() (said string, failed bool) {
	for _, f := range w.app.Diagnose(w.Context()) {
		if (f.Grade != diagnosis.Passed) != (f.Fix != "") {
			w.Errorf("a fix belongs with trouble alone: %+v", f)
		}
		if f.Fix != "" {
			said, failed = said+f.Detail+" "+f.Fix+"\n", failed || f.Grade == diagnosis.Failed
		}
	}
	return said, failed
}

func TestDiagnose(t *testing.T) {
	t.Parallel()
	const ids = `channel: C0DESIGN001, approvers: U0APPROVER1`
	edit := func(change func(*fakeslack.Channel)) func(*world) {
		return func(w *world) { w.must(w.slack.EditChannel(fakeslack.ChannelID, change)) }
	}
	for _, c := range []struct {
		name, settings string
		spoil          func(*world)
		want           string
		failed         bool
	}{
		{"fresh", `channel: "#design-review", approvers: ["@architects", member@example.com], notify: "@architects"`, nil, "", false},
		{"few scopes for ids", ids, func(w *world) { w.slack.SetScopes("commands", "chat:write", "users:read", "channels:history") }, "", false},
		{"few scopes for a private channel's id", ids, func(w *world) {
			edit(func(c *fakeslack.Channel) { c.Private = true })(w)
			w.slack.SetScopes("commands", "chat:write", "users:read", "groups:history")
		}, "", false},
		{"revoked", ids, func(w *world) { w.slack.SetRevoked(true) }, "SLACK_BOT_TOKEN", true},
		{"app token", ids, func(w *world) { w.fail("apps.", fakeslack.Fault{Error: "invalid_auth"}) }, "SLACK_APP_TOKEN", true},
		{"outage", ids, func(w *world) { w.fail("", fakeslack.Fault{Status: 503}) }, "HTTP 503", true},
		{"scope", ids, func(w *world) { w.slack.SetScope("chat:write", false) }, "chat:write", true},
		{"not invited", ids, edit(func(c *fakeslack.Channel) { c.HasBot = false }), "/invite", true},
		{"private", ids, edit(func(c *fakeslack.Channel) { c.HasBot, c.Private = false, true }), "/invite", true},
		{"archived", ids, edit(func(c *fakeslack.Channel) { c.Archived = true }), "archived", true},
		{"no channel", `channel: "#desing", approvers: U0APPROVER1`, nil, "#desing", true},
		{"no group", `channel: C0DESIGN001, approvers: ["@arch", U0APPROVER1]`, nil, "no user group @arch", true},
		{"no person", `channel: C0DESIGN001, approvers: [x@example.com, U0APPROVER1]`, nil, "x@example.com", true},
		{"no notify", ids + `, notify: "@all-hands"`, nil, "@all-hands", true},
		{"no such author", ids + `, people: {member: U0NOBODY001}`, nil, "U0NOBODY001", false},
		{"self-approval of the unmapped", `channel: C0DESIGN001, approvers: "@architects", self_approval: false, people: {lead: U0APPROVER1}`, nil, "no GitHub login for approver2.", false},
		{"reviews of the unmapped", `channel: C0DESIGN001, approvers: "@architects", github_reviews: true, people: {lead: U0APPROVER1}`, nil, "no GitHub login for approver2. Their reviews", false},
		{"no self-approval", ids + `, self_approval: false, people: {lead: U0APPROVER1}`, nil, "", false},
		{"guest", `channel: C0DESIGN001, approvers: [U0GUEST0001, U0APPROVER1]`, nil, "never rule: guest", false},
		{"quorum", `channel: C0DESIGN001, approvers: "@architects", quorum: 3`, nil, "quorum is 3, and 2", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, config.Socket, "{repo: example/shop, "+c.settings+"}")
			if c.spoil != nil {
				c.spoil(w)
			}
			if said, failed := w.trouble(); failed != c.failed || !strings.Contains(said, c.want) || c.want == "" && said != "" {
				t.Errorf("failed %v: %s", failed, said)
			}
			if state := w.slack.State(); len(state.Messages)+len(state.Ephemeral) > 0 {
				t.Errorf("it posted: %+v", state)
			}
		})
	}
}

func TestTheManifestAsksForJustWhatTheBotUses(t *testing.T) {
	t.Parallel()
	text, link := handlers.Manifest("")
	if u, err := url.Parse(link); err != nil || u.Query().Get("manifest_yaml") != text {
		t.Errorf("the link does not hold the manifest: %s", link)
	}
	var manifest struct {
		OAuth struct{ Scopes struct{ Bot []string } } `yaml:"oauth_config"`
	}
	if err := yaml.Unmarshal([]byte(text), &manifest); err != nil {
		t.Fatal(err)
	}
	// works makes every kind of call, in a public and a private channel.
	works := func(without string) bool {
		w := newWorld(t, config.Socket, `{repo: a/b, channel: "#design-review", approvers: ["@architects", member@example.com]}`,
			`{repo: a/c, channel: "#quiet", approvers: U0APPROVER1}`)
		w.must(w.slack.EditChannel(w.slack.AddChannel("quiet"), func(c *fakeslack.Channel) { c.Private = true }))
		w.slack.SetScopes(manifest.OAuth.Scopes.Bot...)
		w.slack.SetScope(without, false)
		w.trouble()
		if len(w.slack.State().Refused) > 0 {
			return false
		}
		channel, private := w.start().desk.channel, notice("n")
		private.To = fakeslack.AuthorID
		_, commandErr := w.slack.Command(t.Context(), fakeslack.Command{User: "author", Text: "raise"})
		_, cardErr := channel.PostCard(t.Context(), w.carts(), "r1")
		return commandErr == nil && cardErr == nil && channel.PostNotice(t.Context(), "", private) == nil
	}
	if !works("") {
		t.Error("the manifest's scopes are not enough")
	}
	for _, scope := range manifest.OAuth.Scopes.Bot {
		if works(scope) {
			t.Errorf("%s is not needed", scope)
		}
	}
}

func TestTheManifestForHTTP(t *testing.T) {
	text, _ := handlers.Manifest("https://bot.example/slack")
	if strings.Count(text, "url: https://bot.example/slack") != 3 || !strings.Contains(text, "socket_mode_enabled: false") {
		t.Error(text)
	}
}
