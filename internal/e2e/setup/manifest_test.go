package setup

import (
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// apps are the Slack app and the GitHub App that someone gets by following the links.
type apps struct {
	OAuth    struct{ Scopes struct{ Bot []string } } `yaml:"oauth_config"`
	Features struct {
		Commands  []struct{ URL string } `yaml:"slash_commands"`
		Shortcuts []struct {
			CallbackID string `yaml:"callback_id"`
		}
	}
	Settings struct {
		Socket        bool     `yaml:"socket_mode_enabled"`
		Interactivity endpoint `yaml:"interactivity"`
		Events        endpoint `yaml:"event_subscriptions"`
	}
	github *url.URL
}

type endpoint struct {
	URL string `yaml:"request_url"`
}

func followLinks(t *testing.T, flags ...string) (a apps) {
	t.Helper()
	output, status := run(t, append([]string{"manifest"}, flags...)...)
	links := regexp.MustCompile(`(?m)^# +(https://\S+)$`).FindAllStringSubmatch(output, -1)
	if status != 0 || len(links) != 2 {
		t.Fatalf("status %d, and want two links in:\n%s", status, output)
	}
	slack, _ := url.Parse(links[0][1])
	a.github, _ = url.Parse(links[1][1])
	if linked := slack.Query().Get("manifest_yaml"); linked == "" || !strings.HasPrefix(output, linked) {
		t.Errorf("the link holds another manifest:\n%s", linked)
	}
	if err := yaml.Unmarshal([]byte(output), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func (a apps) permissions() map[string]string {
	permissions := map[string]string{}
	for name, values := range a.github.Query() {
		if values[0] == "read" || values[0] == "write" {
			permissions[name] = values[0]
		}
	}
	return permissions
}

func TestByDefaultNeitherServiceCallsTheBot(t *testing.T) {
	t.Parallel()
	a := followLinks(t, "--org", "example", "--github", "git.example.com")
	if !a.Settings.Socket || a.Settings.Interactivity.URL != "" || a.github.Query().Get("webhook_active") != "false" {
		t.Errorf("got %+v and %s", a.Settings, a.github)
	}
	if page := a.github.Host + a.github.Path; page != "git.example.com/organizations/example/settings/apps/new" {
		t.Errorf("the App is made at %s", page)
	}
}

// usage notes the scopes that the bot's calls to Slack take, by Slack's method pages.
type usage struct {
	mu      sync.Mutex
	private bool // the channel is
	scopes  map[string]bool
}

func (u *usage) note(call fakeslack.Call, _ int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	family := map[bool]string{false: "channels", true: "groups"}
	switch call.Name {
	case "chat.postMessage", "chat.update":
		u.scopes["chat:write"] = true
	case "conversations.history":
		u.scopes[family[u.private]+":history"] = true
	case "users.conversations":
		for kind := range strings.SplitSeq(call.Params.Get("types"), ",") {
			u.scopes[family[kind == "private_channel"]+":read"] = true
		}
	case "users.info":
		u.scopes["users:read"] = true
	case "users.lookupByEmail":
		u.scopes["users:read.email"] = true
	case "usergroups.list":
		u.scopes["usergroups:read"] = true
	case "views.open": // which a command led to
		u.scopes["commands"] = true
	}
}

// The apps get what the links ask for, and send only the events that these name.
// The bot then does every kind of work with no refusal, and uses all that it has.
func TestTheManifestsAskForWhatTheBotUsesAndNoMore(t *testing.T) {
	t.Parallel()
	const public = "https://rfcgate.example.com"
	a, used := followLinks(t, "--url", public), &usage{scopes: map[string]bool{}}
	r := rig.New(t, rig.Options{
		Files: rig.OpenRFCs(2), Stopped: true,
		Register: names + "auto_merge: withdraw\npull_requests: {labels: rfc, reviewers: maintainer}",
		Sandbox:  sandbox.Options{App: true, HTTP: true, Poll: time.Hour, Slack: fakeslack.Options{After: used.note}},
	})
	local := strings.NewReplacer(public, "http://"+r.Listen).Replace
	r.Slack.SetScopes(a.OAuth.Scopes.Bot...)
	r.Slack.SetRequestURLs(fakeslack.RequestURLs{
		Commands: local(a.Features.Commands[0].URL), Interactions: local(a.Settings.Interactivity.URL), Events: local(a.Settings.Events.URL),
	})
	r.GitHub.SetPermissions(a.permissions())
	r.Repo.AddLabels("rfc")
	r.GitHub.SetWebhook(fakegithub.Webhook{
		URL: local(a.github.Query().Get("webhook_url")), Events: a.github.Query()["events[]"], Secret: r.Env["GITHUB_WEBHOOK_SECRET"],
	})
	r.Start()
	doEveryKindOfWork(t, r, a)

	// In a private channel, a bot with a new database looks for its cards.
	r.Stop()
	r.Must(r.Slack.EditChannel(fakeslack.ChannelID, func(c *fakeslack.Channel) { c.Private = true }))
	used.mu.Lock()
	used.private = true
	used.mu.Unlock()
	r.Env["RFCGATE_DATABASE"] = filepath.Join(t.TempDir(), "new.db")
	r.Start()
	r.Push("", map[string]string{rig.RFCFile: r.File(rig.RFCFile) + "\n---\n\n" + rig.Entry(9)})
	r.Card("RFC-0009", "open")
	r.Stop()

	for _, refusal := range r.Slack.State().Refused {
		t.Errorf("Slack refused %s: %s", refusal.Call, refusal.Code)
	}
	used.mu.Lock()
	defer used.mu.Unlock()
	if got, asked := slices.Sorted(maps.Keys(used.scopes)), slices.Sorted(slices.Values(a.OAuth.Scopes.Bot)); !slices.Equal(got, asked) {
		t.Errorf("the bot used the scopes\n%v\nand asks for\n%v", got, asked)
	}
	permissions := map[string]string{}
	for _, call := range r.GitHub.Calls() {
		if call.Status == http.StatusForbidden {
			t.Errorf("GitHub refused %s", call.Route)
		}
		first, _, _ := strings.Cut(call.Permission(), "|")
		if name, level, ok := strings.Cut(first, ":"); ok {
			permissions[name] = max(permissions[name], level) // write sorts after read
		}
	}
	if !maps.Equal(permissions, a.permissions()) {
		t.Errorf("the bot used the permissions\n%v\nand asks for\n%v", permissions, a.permissions())
	}
}

func doEveryKindOfWork(t *testing.T, r *rig.Rig, a apps) {
	r.Act(rig.Approver, "RFC-0001", "withdraw", rig.Values{"reason": "Not needed."})
	r.Card("RFC-0001", "withdrawn") // the bot merged it

	r.Repo.SetRules(fakegithub.Rules{Reviews: 1, RequiredChecks: []string{rig.Check, "tests"}})
	card := r.Raise(rig.Author, "Keep carts in Redis", "A deploy empties them.", "")
	r.Pull(card.RFC)
	r.Act(rig.Member, card.RFC, "approve", nil) // which rewrites the branch
	pull := r.Pull("Promote", card.RFC)
	r.Must(r.Repo.SetCheck(pull.Branch, "tests", "failure"))
	r.Card(card.RFC, "waiting", "fail")
	r.Land("Promote", card.RFC)
	r.Card(card.RFC, "promoted")

	r.ByHand("by-hand", "park", "RFC-0002", "--by", "Author", "--reason", "Later.")
	number := r.OpenPull("by-hand")
	r.Act(rig.Approver, "RFC-0002", "confirm", nil)
	r.Status(number, "success")
	r.Edit("by-hand", rig.RFCFile, "## RFC-0003", "## RFC-0002")
	r.PullWhere("with the bot's comment", func(p fakegithub.Pull) bool { return p.Number == number && len(p.Comments) > 0 })

	_, err := r.Slack.OpenHome(t.Context(), rig.Approver)
	r.Must(err)
	r.Eventually("the Home tab", func() bool { return len(r.Slack.State().Homes) > 0 })
	ts, err := r.Slack.Say(fakeslack.Say{User: rig.Member, Text: "Should prices be in cents?"})
	r.Must(err)
	_, err = r.Slack.Shortcut(t.Context(), fakeslack.Shortcut{User: rig.Member, TS: ts, CallbackID: a.Features.Shortcuts[0].CallbackID})
	r.Must(err)
	r.Form(rig.Member, "in cents")
	r.Command(rig.Author, "list")
	r.Told(rig.Author, "RFC-0002")
}
