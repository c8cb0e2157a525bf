package setup

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/cli"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
	files "github.com/rfcgate/rfcgate/register"
)

// gated requires the check of a bot with a token, and gatedByApp that of an App.
var (
	gated      = fakegithub.Rules{RequiredChecks: []string{rig.Check}}
	gatedByApp = fakegithub.Rules{RequiredChecks: []string{rig.Check}, ChecksFromApp: true}
)

// trouble runs doctor, and returns a line for each failure and warning.
func trouble(t *testing.T, r *rig.Rig, flags ...string) []string {
	t.Helper()
	var stdout, stderr strings.Builder
	status := cli.Main(t.Context(), append([]string{"doctor", "--json", "--config", r.Config}, flags...), nil, &stdout, &stderr, r.Getenv)
	output := stdout.String()
	var findings []diagnosis.Finding
	if err := json.Unmarshal([]byte(output), &findings); err != nil {
		t.Fatalf("%v in:\n%s%s", err, output, &stderr)
	}
	var lines []string
	want := 0
	for _, f := range findings {
		if (f.Fix == "") != (f.Grade == diagnosis.Passed) {
			t.Errorf("a fix belongs with trouble alone: %+v", f)
		}
		if f.Grade == diagnosis.Failed {
			want = 1
		}
		if f.Grade != diagnosis.Passed {
			lines = append(lines, fmt.Sprintf("%s %s: %s %s", f.Grade, f.Subject, f.Detail, f.Fix))
		}
	}
	if status != want {
		t.Errorf("status %d with %q", status, lines)
	}
	for _, name := range []string{"SLACK_BOT_TOKEN", "SLACK_APP_TOKEN", "SLACK_SIGNING_SECRET", "GITHUB_TOKEN", "GITHUB_WEBHOOK_SECRET"} {
		if r.Env[name] != "" {
			r.Lacks(output+stderr.String(), r.Env[name])
		}
	}
	return lines
}

func TestAFreshSandboxPasses(t *testing.T) {
	t.Parallel()
	for name, box := range map[string]sandbox.Options{"token and socket": {}, "App and HTTP": {App: true, HTTP: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Sandbox: box, Stopped: true})
			output, status := r.Run("doctor", "--config", r.Config)
			r.Contains(output, "pass  Database", "pass  Slack scopes", "Register shop", "2 can rule: approver, approver2.",
				"warn  GitHub required check", "      Fix: Require the status rfc-gate", "0 failures, 1 warning.")
			if status != 0 {
				t.Errorf("status %d", status)
			}
		})
	}
}

func TestEachFaultIsNamedWithItsFix(t *testing.T) {
	t.Parallel()
	type harm = func(*testing.T, *rig.Rig)
	env := func(name, value string) harm { return func(_ *testing.T, r *rig.Rig) { r.Env[name] = value } }
	scope := func(name string) harm { return func(_ *testing.T, r *rig.Rig) { r.Slack.SetScope(name, false) } }
	outage := func(service string) harm {
		return func(_ *testing.T, r *rig.Rig) { r.Must(r.SetFault(service, 503)) }
	}
	channel := func(edit func(*fakeslack.Channel)) harm {
		return func(_ *testing.T, r *rig.Rig) { r.Must(r.Slack.EditChannel(fakeslack.ChannelID, edit)) }
	}
	permit := func(name, level string) harm {
		return func(_ *testing.T, r *rig.Rig) { r.GitHub.SetPermission(name, level) }
	}
	repo := func(s fakegithub.Settings) harm { return func(_ *testing.T, r *rig.Rig) { r.Repo.Configure(s) } }
	rules := func(sets ...fakegithub.Rules) harm {
		return func(_ *testing.T, r *rig.Rig) { r.Repo.SetRules(sets...) }
	}

	for name, c := range map[string]struct {
		app      bool
		settings string
		flags    string
		harm     harm
		// want has a line for each finding: how it starts, and after … what it goes on to say.
		want string
	}{
		"none":             {settings: names + "pull_requests: {reviewers: [maintainer, example/leads]}", harm: permit("members", "read")},
		"bot token":        {harm: env("SLACK_BOT_TOKEN", "xoxb-1-mistyped"), want: "fail Slack bot token…set SLACK_BOT_TOKEN"},
		"app token":        {harm: env("SLACK_APP_TOKEN", "xapp-1-mistyped"), want: "fail Slack app token…Set SLACK_APP_TOKEN"},
		"Slack is down":    {harm: outage(sandbox.Slack), want: "fail Slack bot token…503…Try again\nfail Slack app token…503"},
		"scope to post":    {harm: scope("chat:write"), want: "fail Slack scopes…chat:write…reinstall"},
		"scope to read":    {harm: scope("channels:history"), want: "fail Slack channel…channels:history…reinstall"},
		"scope for groups": {settings: names, harm: scope("usergroups:read"), want: "fail Slack scopes…usergroups:read\nfail Approvers…usergroups:read"},
		"scope not needed": {harm: scope("usergroups:read")},
		"not invited":      {harm: channel(func(c *fakeslack.Channel) { c.HasBot = false }), want: "fail Slack channel…not in the channel #design-review…/invite @rfcgate"},
		"private channel":  {settings: names, harm: channel(func(c *fakeslack.Channel) { c.HasBot, c.Private = false, true }), want: "fail Slack channel…type /invite"},
		"archived channel": {harm: channel(func(c *fakeslack.Channel) { c.Archived = true }), want: "fail Slack channel…Unarchive"},
		"no such group":    {flags: "--approver @architect", want: "fail Approvers…@architect…spelling"},
		"no such person":   {flags: "--approver aprover@example.com,@architects", want: "fail Approvers…aprover@example.com…spelling"},
		"only a guest":     {flags: "--approver " + fakeslack.GuestID, want: "warn Approvers…guest\nfail Approvers…Nobody can rule"},
		"quorum":           {settings: names + "quorum: 4", want: "fail Approvers…4, and 3 can rule…lower the quorum"},
		"notify":           {settings: `notify: "@everybody"`, want: "fail Group to notify…@everybody"},

		"GitHub token":       {harm: env("GITHUB_TOKEN", "ghp_mistyped0000"), want: "fail GitHub repository…GITHUB_TOKEN"},
		"App id":             {app: true, harm: env("GITHUB_APP_ID", "1"), want: "fail GitHub repository…GITHUB_APP_ID"},
		"GitHub is down":     {harm: outage(sandbox.GitHub), want: "fail GitHub repository…503…Try again"},
		"no such repository": {flags: "--repo example/shp", want: "fail GitHub repository…example/shp…Check the repository's name"},
		"App not installed":  {app: true, harm: repo(fakegithub.Settings{Hidden: true}), want: "fail GitHub repository…install the App"},
		"archived":           {harm: repo(fakegithub.Settings{Archived: true}), want: "fail GitHub repository…Unarchive"},
		"App reads only":     {app: true, harm: permit("contents", "read"), want: "fail GitHub permissions…write access to Contents…accept the change"},
		"token lacks pulls":  {harm: permit("pull_requests", ""), want: "fail GitHub permissions…Give the token write access to Pull requests"},
		"no such base":       {settings: "base: trunk", want: "fail GitHub base…trunk"},
		"other folder":       {flags: "--dir rfcs", want: "warn GitHub files…no rfcs/RFC.md…--dir"},
		"lint error": {
			harm: func(_ *testing.T, r *rig.Rig) {
				r.Push("", map[string]string{rig.RFCFile: rig.Entry(1) + "\n" + rig.Entry(1)})
			},
			want: "warn GitHub files…RFC.md:…rfcgate lint",
		},
		"check not required": {harm: rules(), want: "warn GitHub required check…/settings/rules"},
		"anyone's check":     {app: true, harm: rules(gated), want: "warn GitHub required check…any source…Make the App"},
		"check off":          {settings: "check: false", want: "fail GitHub required check…Set check to true"},
		"no new branches":    {harm: rules(gated, fakegithub.Rules{Branches: fakegithub.AllBranches, NoCreation: true}), want: "warn GitHub branch rules…Exempt rfcgate/*"},
		"reviewer":           {settings: "pull_requests: {reviewers: " + fakegithub.Stranger + "}", want: "warn GitHub reviewers…stranger…Give stranger access"},

		"not a database": {
			harm: func(t *testing.T, r *rig.Rig) {
				r.Env["RFCGATE_DATABASE"] = writeFile(t, "notes.txt", strings.Repeat("Notes.\n", 99))
			},
			want: "fail Database…notes.txt",
		},
		"database in a file": {
			harm: func(_ *testing.T, r *rig.Rig) { r.Env["RFCGATE_DATABASE"] = filepath.Join(r.Config, "rfcgate.db") },
			want: "fail Database…database",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: c.settings, Sandbox: sandbox.Options{App: c.app}, Stopped: true})
			if r.Repo.SetRules(gated); c.app {
				r.Repo.SetRules(gatedByApp)
			}
			if c.harm != nil {
				c.harm(t, r)
			}
			expect(t, trouble(t, r, strings.Fields(c.flags)...), c.want)
		})
	}
}

func expect(t *testing.T, got []string, want string) {
	t.Helper()
	t.Log(strings.Join(got, "\n"))
	fits := func(line, pattern string) bool {
		parts := strings.Split(pattern, "…")
		return strings.HasPrefix(line, parts[0]) && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
	}
	if !slices.EqualFunc(got, strings.FieldsFunc(want, func(r rune) bool { return r == '\n' }), fits) {
		t.Errorf("want:\n%s", want)
	}
}

func TestDoctorSeesATakenPort(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Stopped: true})
	r.Repo.SetRules(gated)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	r.Must(err)
	defer taken.Close()
	expect(t, trouble(t, r, "--listen", taken.Addr().String()), "warn Listener…in use…free port")
}

func TestDoctorTriesPostgreSQL(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	r := rig.New(t, rig.Options{Database: database, Stopped: true})
	r.Repo.SetRules(gated)
	for range 2 { // the first run must not have set it up
		output, _ := r.Run("doctor", "--config", r.Config)
		r.Contains(output, "will be set up when the bot starts", "0 failures")
	}
	r.Env["RFCGATE_DATABASE"] = strings.Replace(database, "@", "mistyped@", 1)
	lines := trouble(t, r)
	expect(t, lines, "fail Database")
	r.Lacks(strings.Join(lines, ""), "mistyped")
}

func TestDoctorChangesNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Register: names, Sandbox: sandbox.Options{App: true}, Stopped: true})
	unchanged := func(when string) {
		t.Helper()
		before, calls := contents(r, filepath.Dir(r.Config)), len(r.Calls())
		expect(t, trouble(t, r), "warn GitHub required check")
		if changed := contents(r, filepath.Dir(r.Config)).Changed(before); len(changed) > 0 {
			t.Errorf("%s, it changed %v", when, changed)
		}
		if writes := r.WritesSince(calls); len(writes) > 0 {
			t.Errorf("%s, it made the calls %v", when, writes)
		}
	}
	unchanged("before the first start")

	r.Start()
	r.Card("RFC-0001", "open")
	expect(t, trouble(t, r), "warn GitHub required check")
	promote(r, rig.Approver, "RFC-0001")
	r.Stop()
	unchanged("after a run")
}

// contents returns the names and the bytes of all the files in a folder.
func contents(r *rig.Rig, dir string) files.Files {
	all := files.Files{Content: map[string][]byte{}}
	r.Must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		all.Content[path], err = os.ReadFile(path)
		return err
	}))
	return all
}

func TestTheSearchForAnotherBotLeavesTheChannelsCheckItsCall(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Stopped: true, Sandbox: sandbox.Options{Slack: fakeslack.Options{Before: func(call fakeslack.Call) (fault fakeslack.Fault) {
		if call.Name == "conversations.info" {
			fault.Delay = 200 * time.Millisecond
		}
		return fault
	}}}})
	r.Slack.SetVariant(fakeslack.Variant{Distributed: true}) // one read of a channel a minute
	r.Lacks(strings.Join(trouble(t, r), "\n"), "slow down")
}
