package ghsync

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestDiagnose(t *testing.T) {
	required := fakegithub.Rules{RequiredChecks: []string{checkName}}
	rules := func(sets ...fakegithub.Rules) func(*world) { return func(w *world) { w.remote.SetRules(sets...) } }
	configure := func(s fakegithub.Settings) func(*world) { return func(w *world) { w.remote.Configure(s) } }
	deny := func(name, level string) func(*world) { return func(w *world) { w.hub.SetPermission(name, level) } }
	own := func(set fakegithub.Rules) func(*world) {
		set.Branches = fakegithub.AllBranches
		return rules(required, set)
	}
	with := func(pulls config.PullRequests) setup {
		pulls.BranchPrefix = "rfcgate/"
		return setup{register: func(r *config.Register) { r.PullRequests = pulls }}
	}
	pinned := fakegithub.Rules{RequiredChecks: required.RequiredChecks, ChecksFromApp: true}
	conventional := fakegithub.Rules{MessagePattern: regexp.MustCompile(`^(feat|fix|docs): `)}
	team, label := with(config.PullRequests{Reviewers: []string{"example/architects"}}), with(config.PullRequests{Labels: []string{"kind/design review"}})
	merging := setup{register: func(r *config.Register) { r.AutoMerge = append(r.AutoMerge, "raise") }}
	for name, c := range map[string]struct {
		setup setup
		harm  func(*world)
		want  string
	}{
		"token":                       {},
		"app":                         {setup: setup{app: true}},
		"classic protection":          {harm: rules(fakegithub.Rules{Classic: true, RequiredChecks: required.RequiredChecks})},
		"hidden":                      {harm: configure(fakegithub.Settings{Hidden: true}), want: "fail repository"},
		"archived":                    {harm: configure(fakegithub.Settings{Archived: true}), want: "fail repository"},
		"renamed":                     {harm: func(w *world) { w.remote.Rename("example/store") }, want: "warn repository"},
		"app reads only":              {setup{app: true}, deny("contents", "read"), "fail permissions"},
		"app sees no checks":          {setup{app: true}, deny("checks", ""), "warn permissions"},
		"token, no statuses":          {harm: deny("statuses", ""), want: "fail permissions"},
		"empty":                       {setup: setup{empty: true}, want: "fail base"},
		"no such base":                {setup: setup{register: func(r *config.Register) { r.Base = "trunk" }}, want: "fail base"},
		"no register":                 {setup: setup{register: func(r *config.Register) { r.Dir = "rfcs" }}, want: "warn files"},
		"not required":                {harm: rules(), want: "warn required check"},
		"required but off":            {setup: setup{register: func(r *config.Register) { r.Check = false }}, want: "fail required check"},
		"another's check":             {harm: rules(fakegithub.Rules{RequiredChecks: required.RequiredChecks, ChecksFromApp: true}), want: "fail required check"},
		"anyone's check":              {setup{app: true}, rules(required), "warn required check"},
		"no force":                    {harm: rules(required, fakegithub.Rules{Branches: "rfcgate/*", NoForcePush: true}), want: "warn branch rules"},
		"signatures":                  {harm: rules(required, fakegithub.Rules{SignedCommits: true}), want: "warn branch rules"},
		"App's signatures":            {setup{app: true}, rules(pinned, fakegithub.Rules{SignedCommits: true}), "warn branch rules"}, // on Enterprise Server
		"branch name":                 {harm: own(fakegithub.Rules{NamePattern: regexp.MustCompile(`^(feat|fix)/`)}), want: "warn branch rules"},
		"branch name is met":          {harm: own(fakegithub.Rules{NamePattern: regexp.MustCompile(`^[a-z]+/[a-z0-9-]+$`)})},
		"message":                     {harm: own(conventional), want: "warn branch rules"},
		"message on the base":         {harm: rules(required, conventional), want: "warn branch rules"},
		"message is met":              {setup: with(config.PullRequests{Title: "docs: {summary}"}), harm: own(conventional)},
		"email":                       {harm: own(fakegithub.Rules{EmailPattern: regexp.MustCompile(`@example\.com$`)}), want: "warn branch rules"},
		"no updates":                  {harm: rules(required, fakegithub.Rules{Branches: "rfcgate/*", NoUpdate: true}), want: "warn branch rules"},
		"restricted base":             {harm: rules(required, fakegithub.Rules{NoUpdate: true})},
		"restricted base, auto_merge": {merging, rules(required, fakegithub.Rules{NoUpdate: true, Bypass: true}), "warn auto_merge"},
		"reviews, auto_merge":         {merging, rules(required, fakegithub.Rules{Reviews: 1, Bypass: true}), ""},
		"classic, auto_merge":         {merging, rules(required, fakegithub.Rules{Classic: true, NoUpdate: true}), "warn auto_merge"},
		"auto_merge":                  {setup: merging},
		"team":                        {setup: team, want: "warn reviewers"},
		"team, with members":          {setup: team, harm: deny("members", "read")},
		"no such team":                {with(config.PullRequests{Reviewers: []string{"example/stranger"}}), deny("members", "read"), "warn reviewers"},
		"new label":                   {setup: label, want: "warn labels"},
		"label":                       {setup: label, harm: func(w *world) { w.remote.AddLabels("Kind/Design Review") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.setup)
			w.remote.SetRules(fakegithub.Rules{RequiredChecks: required.RequiredChecks, ChecksFromApp: c.setup.app})
			if c.harm != nil {
				c.harm(w)
			}
			findings := w.repo.Diagnose(t.Context())
			var got []string
			for _, f := range findings {
				equal(t, string(f.Subject)+" names a fix", f.Fix != "", f.Grade != diagnosis.Passed)
				if f.Grade != diagnosis.Passed {
					got = append(got, string(f.Grade)+strings.TrimPrefix(string(f.Subject), "GitHub"))
				}
			}
			equal(t, fmt.Sprint(findings), strings.Join(got, ", "), c.want)
			for _, call := range w.hub.Calls() {
				if call.Write() && !strings.HasSuffix(call.Path, "/access_tokens") {
					t.Errorf("wrote: %s %s", call.Method, call.Path)
				}
			}
		})
	}
}

// scoped answers as GitHub does to a classic token, whose scopes it lists.
type scoped struct {
	http.RoundTripper
	scopes string
}

func (s scoped) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := s.RoundTripper.RoundTrip(req)
	if err == nil {
		resp.Header.Set("X-OAuth-Scopes", s.scopes)
	}
	return resp, err
}

func TestDiagnoseReadsAClassicTokensScopes(t *testing.T) {
	w := newWorld(t, setup{})
	for scopes, want := range map[string]diagnosis.Grade{
		"read:org, repo": diagnosis.Passed, "public_repo": diagnosis.Passed, "repo:status, gist": diagnosis.Failed, "": diagnosis.Passed,
	} {
		client := must(New(w.config.GitHub, func(next http.RoundTripper) http.RoundTripper { return scoped{next, scopes} }))
		equal(t, "scopes "+scopes, client.Repository(w.config.Registers[0]).Diagnose(t.Context())[1].Grade, want)
	}
}

func TestAppLink(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", "https://github.com/settings/apps/new"},
		{"https://api.github.com/", "example", "https://github.com/organizations/example/settings/apps/new"},
		{"https://git.example.com/api/v3/", "", "https://git.example.com/settings/apps/new"},
		{"https://api.example.ghe.com/", "", "https://example.ghe.com/settings/apps/new"},
	} {
		page, _, _ := strings.Cut(must(AppLink(c[0], c[1], "")), "?")
		equal(t, "page", page, c[2])
	}
	form := must(url.Parse(must(AppLink("", "", "https://bot.example.com/github")))).Query()
	equal(t, "webhook", form.Get("webhook_active")+" "+form.Get("webhook_url"), "true https://bot.example.com/github")
}

// The App of the link can do all the work, and none of its permissions could be lower.
func TestAppLinkAsksForTheLeast(t *testing.T) {
	form := must(url.Parse(must(AppLink("", "", "")))).Query()
	works := func(lowered string) bool {
		w := newWorld(t, setup{app: true, register: func(r *config.Register) { r.PullRequests.Labels = []string{"rfc"} }})
		w.remote.AddLabels("rfc")
		granted := map[string]string{}
		for name := range form {
			if level := form.Get(name); name != lowered && (level == "read" || level == "write") {
				granted[name] = level
			} else if level == "write" {
				granted[name] = "read"
			}
		}
		w.hub.SetPermissions(granted)
		ctx := t.Context()
		head, err := w.repo.Commit(ctx, w.edit("x"), about)
		if err != nil || w.repo.SetBranch(ctx, ownBranch, "", head) != nil {
			return false
		}
		number, err := w.repo.OpenPull(ctx, ownBranch, about)
		if err != nil || w.repo.SetStatus(ctx, head, gate.Status{Verdict: gate.Success}) != nil || w.repo.WriteComment(ctx, number, gate.Comment{Findings: about.What}) != nil {
			return false
		}
		ok(t, w.remote.SetCheck(ownBranch, "ci", "failure"))
		watch := gate.Watch{Own: []gate.PullNumber{number}}
		w.read(watch)
		return w.read(watch).Pulls[0].Readiness == gate.ChecksFailing && len(w.pull(number).Labels) == 1 && w.repo.MergePull(ctx, number, head) == nil
	}
	equal(t, "works as asked", works(""), true)
	for _, p := range permissions {
		equal(t, "works with less of "+p.name, works(p.name), p.name == "metadata") // which every App has
	}
}

func TestDiagnoseOffersAFolderUntilItIsAdopted(t *testing.T) {
	root := fstest.MapFS{"text/0002-hooks.md": {Data: []byte("# Hooks\n")}}
	found := diagnoseFiles(must(register.LoadLayout(root, register.Layout{})), root)
	equal(t, "grade", found.Grade, diagnosis.Warned)
	equal(t, found.Fix, strings.Contains(found.Fix, "rfcgate init --proposals text "), true)

	root[register.LayoutFile] = &fstest.MapFile{Data: []byte("registers: [{proposals: text}]")}
	found = diagnoseFiles(must(register.LoadLayout(root, register.Layout{})), root)
	equal(t, "once adopted", found.Detail, "Proposals: 1 in text, of which 1 are decisions.")
}
