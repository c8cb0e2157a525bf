package review_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// tree is a repository's files, by path.
type tree map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// layout returns the files that base.txtar has in one folder.
func layout(name string) tree {
	files := tree{}
	for _, f := range must(txtar.ParseFile("testdata/base.txtar")).Files {
		if path, ok := strings.CutPrefix(f.Name, name+"/"); ok {
			files[path] = string(f.Data)
		}
	}
	return files
}

func (files tree) load() register.Files {
	root := fstest.MapFS{}
	for path, text := range files {
		root[path] = &fstest.MapFile{Data: []byte(text)}
	}
	var layout register.Layout
	if files[register.LayoutFile] == "" {
		layout.Dir = "."
	}
	return must(review.WithOtherFiles(root, must(register.LoadLayout(root, layout))))
}

func (files tree) parse() *register.Register { return must(register.Parse(files.load())) }

// with returns the files after edits, which testdata/single.txtar explains.
func (files tree) with(t *testing.T, edits ...string) tree {
	t.Helper()
	files = maps.Clone(files)
	for _, edit := range edits {
		edit = strings.NewReplacer(`\n`, "\n", `\xe9`, "\xe9").Replace(edit)
		if path, text, ok := strings.Cut(edit, " += "); ok {
			files[path] = text + "\n"
			continue
		}
		path, change, _ := strings.Cut(strings.TrimSuffix(edit, " deleted"), ": ")
		old, now, replaces := strings.Cut(change, " => ")
		if text, found := files[path]; !found || !strings.Contains(text, old) {
			t.Fatalf("%q fits no file", edit)
		}
		if files[path] = strings.Replace(files[path], old, now, 1); !replaces {
			delete(files, path)
		}
	}
	return files
}

func compare(before, after tree) *review.Review {
	files := before.load()
	return review.Merged(files, nil, files, after.load())
}

// outcome puts a review as the cases do.
func outcome(r *review.Review) string {
	var summaries []string
	for _, g := range r.Groups {
		summaries = append(summaries, g.Summary())
	}
	switch {
	case len(r.Faults) > 0:
		return "fault: " + strings.Join(r.Faults, " ")
	case len(summaries) > 0:
		return "ruling: " + strings.Join(summaries, "; ")
	}
	return "green"
}

func wantOutcome(t *testing.T, r *review.Review, want string) {
	t.Helper()
	got := outcome(r)
	kind, words, _ := strings.Cut(want, ": ")
	if want == "red" && got != "green" || strings.HasPrefix(got, kind) && strings.Contains(got, words) {
		return
	}
	t.Errorf("got %s\nwant %s", got, want)
}

func TestCases(t *testing.T) {
	for _, name := range []string{"single", "nygard"} {
		for _, c := range must(txtar.ParseFile("testdata/" + name + ".txtar")).Files {
			t.Run(name+"/"+c.Name, func(t *testing.T) {
				edits := strings.Split(strings.TrimSuffix(string(c.Data), "\n"), "\n")
				edits, want := edits[:len(edits)-1], strings.TrimPrefix(edits[len(edits)-1], "= ")
				before := layout(name)
				if first, ok := strings.CutPrefix(edits[0], "before "); ok {
					before, edits = before.with(t, first), edits[1:]
				}
				after := before.with(t, edits...)
				r := compare(before, after)
				wantOutcome(t, r, want)

				// Lint agrees. The errors of the files themselves are its to find in any case.
				found := review.Findings(before.parse(), after.parse())
				if len(r.Groups) > 0 && len(found) == 0 || want == "green" && len(found) > 0 {
					t.Errorf("lint finds %v", found)
				}
				for _, g := range r.Groups {
					marks := slices.Concat(g.Marks, g.Exact())
					if review.FilesHave(before.load(), marks) || !review.FilesHave(after.load(), marks) {
						t.Errorf("the marks for %q do not tell the two versions apart", g.Summary())
					}
					if shown := g.Shown(); shown.Quote == "" && shown.Diff.Before == shown.Diff.After && len(shown.Facts) == 0 {
						t.Errorf("nothing is shown for %q", g.Summary())
					}
				}
			})
		}
	}
}

func TestLintFailsOnlyWhatIsDeletedOrRewritten(t *testing.T) {
	for edit, want := range map[string]string{
		"RFC.md: Parked · => Open ·":             "warning needs-ruling",
		"ADR.md: fact-12 => fact-13":             "warning needs-ruling",
		"ADR.md: ** Never log => ** Always log":  "error rewritten-decision",
		"doc/adr/0003-use-ldap.adoc deleted":     "error deleted-entry",
		"doc/adr/flow.png: a picture => another": "warning needs-ruling",
	} {
		before := layout("single")
		if strings.HasPrefix(edit, "doc/") {
			before = layout("nygard")
		}
		found := review.Findings(before.parse(), before.with(t, edit).parse())
		if len(found) != 1 || string(found[0].Severity)+" "+found[0].Rule != want {
			t.Errorf("%s: got %v, want one %s", edit, found, want)
		}
	}
}

func TestAConfirmationCoversTheTextToTheLetter(t *testing.T) {
	base := layout("single")
	ruled := base.with(t, "RFC.md: Open · => Promoted → ADR-0004 ·", "RFC.md: status: open => status: promoted",
		"RFC.md: ** — => ** Accepted by approver, for 10 shops.",
		`ADR.md: first.\n => first.\n\n## ADR-0004 — Cache\n**Status:** Accepted · **Date:** 2026-03-01\n**Expires:** 2027\n\n**Decision.** Cache prices.\n`)
	confirmed := compare(base, ruled).Groups[0]
	for edit, holds := range map[string]bool{
		"RFC.md: 10 shops => 100 shops":                      false,
		"RFC.md: 10 shops. => 10 shops.\\n\\nRejected by me": false,
		"ADR.md: 2027\\n => 2037\\n":                         false,
		"ADR.md: Cache prices => Cache nothing":              false,
		"RFC.md: 10 shops. => 10\\nshops.\\n\\nShipped.":     true,
		"RFC.md: 2026-01-11 => 2026-01-11 · **Serves:** all": true,
	} {
		now := compare(base, ruled.with(t, edit)).Groups[0]
		if got := now.Digest() == confirmed.Digest() && now.Matches(confirmed.Exact()); got != holds {
			t.Errorf("after %s, the confirmation holds: %v", edit, got)
		}
		if !now.Matches(nil) {
			t.Errorf("after %s, what the first release stored does not match", edit)
		}
	}
	renumbered := must(register.Apply(ruled.load(), register.RenumberADR{From: 4, To: 9}))
	if now := review.Compare(base.parse(), must(register.Parse(renumbered))).Groups[0]; now.Digest() != confirmed.Digest() || !now.Matches(confirmed.Exact()) {
		t.Error("a renumbering ends the confirmation")
	}
}

// Databases hold these, as the first release computed them.
func TestMarksKeepTheirRule(t *testing.T) {
	base := layout("single")
	r := compare(base, base.with(t, "ADR.md: fact-12 => fact-13", "RFC.md: retries at 10 => retries at 11"))
	var got []string
	for _, g := range r.Groups {
		got = append(got, g.Marks...)
	}
	if want := []string{"e01d27fb5df0d6046d8ea809be5c1f72", "4426d9b7021388dd79267756167516fd"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheMergeIsJudgedAndNotTheBranch(t *testing.T) {
	fork := layout("single")
	branch := fork.with(t, "RFC.md: for a minute => for an hour")
	merged := func(base, fork, branch tree) *review.Review {
		return review.Merged(base.load(), nil, fork.load(), branch.load())
	}
	wantOutcome(t, merged(fork.with(t, "ADR.md: ** Never log => ** Do not log"), fork, branch), "green")
	withdrawn := fork.with(t, "RFC.md: Open · => Withdrawn ·", "RFC.md: status: open => status: withdrawn", "RFC.md: ** — => ** Too dear.")
	wantOutcome(t, merged(withdrawn, fork, branch), "ruling: edits the withdrawn RFC-0007")

	// The branch was made while the ledger was broken, and leaves that alone.
	const markers = `ADR.md: Newest first. => <<<<<<< ours\n=======\n>>>>>>> theirs`
	broken := fork.with(t, markers)
	wantOutcome(t, merged(fork, broken, branch.with(t, markers)), "green")
	wantOutcome(t, merged(fork, broken, broken.with(t, "memory/continuity.md: cents => euros")), "green")
	wantOutcome(t, merged(fork, broken, broken.with(t, "ADR.md: `10` => `11`")), "fault: Merge the base in")
}

func TestARepairKeepsEveryEntry(t *testing.T) {
	good := layout("single")
	entry := func(n, title string) string {
		return `## ADR-000` + n + ` — ` + title + `\n**Status:** Accepted\n\n**Decision.** We use ` + title + `.\n\n`
	}
	top := func(text string) tree { return good.with(t, "ADR.md: ## ADR-0003 => "+text+"## ADR-0003") }
	clash := top(`<<<<<<< ours\n` + entry("4", "Kafka") + `=======\n` + entry("4", "Redis") + `>>>>>>> theirs\n`)
	both := top(entry("5", "Redis") + entry("4", "Kafka"))
	sides := good.with(t, `ADR.md: **Decision.** Never log tokens. => <<<<<<< a\n**Decision.** Never log tokens.\n=======\n**Decision.** Log none.\n>>>>>>> b`)
	latin := good.with(t, `ADR.md: Newest => Caf\xe9`)
	fence := good.with(t, "RFC.md: retry()\\n``` => retry()")
	for name, c := range map[string]struct {
		broken, head tree
		want         string
	}{
		"both kept":          {clash, both, "green"},
		"one dropped":        {clash, top(entry("4", "Kafka")), "fault: ADR-0004 is deleted"},
		"both dropped":       {clash, good, "fault: ADR-0004 is deleted"},
		"a rewording":        {clash, both.with(t, "ADR.md: ** Never => ** Always"), "fault: It changes ADR-0001"},
		"a new decision":     {clash, top(entry("6", "Nats") + entry("5", "Redis") + entry("4", "Kafka")), "fault: It changes ADR-0006"},
		"the other file":     {clash, both.with(t, "RFC.md: Parked · => Open ·"), "fault: reopens RFC-0006"},
		"no repair":          {clash, clash.with(t, "ADR.md: `10` => `11`"), "fault: does not repair"},
		"memory alone":       {clash, clash.with(t, "memory/continuity.md: cents => euros"), "green"},
		"one side":           {sides, good.with(t, "ADR.md: ** Never log tokens => ** Log none"), "green"},
		"an encoding":        {latin, good.with(t, "ADR.md: Newest => Café"), "green"},
		"a fence":            {fence, good, "green"},
		"a fence and a rule": {fence, good.with(t, "RFC.md: retries at 10 => retries at 11"), "fault: It changes RFC-0002"},
	} {
		for when, known := range map[string]tree{"later": good, "at first start": {}} {
			t.Run(name+" "+when, func(t *testing.T) {
				if _, err := register.Parse(c.broken.load()); err == nil {
					t.Fatal("the base is not broken")
				}
				wantOutcome(t, review.Repair(c.broken.load(), c.head.load(), known.parse()), c.want)
			})
		}
	}
}

func TestAFolderOfProposals(t *testing.T) {
	proposal := func(status string) string {
		return `---\nstatus: ` + status + `\n---\n# Hooks ` + status + `\n\nUse hooks.`
	}
	base := tree{register.LayoutFile: "registers:\n  - proposals: text\n"}.with(t,
		"text/0001-a.md += "+proposal("accepted"), "text/0002-b.md += "+proposal("draft"), `text/0003-c.md += # Old\n\nIn force.`)
	for edit, want := range map[string]string{
		"text/0004-d.md += " + proposal("proposed"):    "green",
		"text/0002-b.md: Use hooks => Use classes":     "green",
		`text/0001-a.md: Use hooks => Use\nhooks`:      "green",
		"text/0004-d.md += " + proposal("approved"):    "ruling: promotes RFC-0004",
		"text/0004-d.md += " + proposal("blessed"):     "red",
		`text/0000-d.md += # New\n\nNo status.`:        "ruling: promotes 0000-d",
		"text/0002-b.md: s: draft => s: accepted":      "ruling: promotes RFC-0002",
		"text/0001-a.md: s: accepted => s: rejected":   "ruling: withdraws RFC-0001",
		"text/0003-c.md: In force => Not in force":     "ruling: edits the promoted RFC-0003",
		"text/0002-b.md deleted":                       "fault: RFC-0002 is deleted",
		register.LayoutFile + ": text => text # ideas": "ruling: changes " + register.LayoutFile,
	} {
		t.Run(edit, func(t *testing.T) {
			r := compare(base, base.with(t, edit))
			if wantOutcome(t, r, want); len(r.Groups) > 1 {
				t.Errorf("it takes %d clicks", len(r.Groups))
			}
		})
	}
}

func TestAPictureIsNamedAndNotCompared(t *testing.T) {
	before := layout("nygard")
	shown := compare(before, before.with(t, "doc/adr/flow.png: a picture => another")).Groups[0].Shown()
	if want := []string{"It changes doc/adr/flow.png, which cannot be shown here: look at it on GitHub."}; !slices.Equal(shown.Facts, want) || shown.Diff.After != "" {
		t.Errorf("shown as %+v", shown)
	}
}

func TestAChangeOfLayoutIsJudgedByTheBases(t *testing.T) {
	before := layout("single").load()
	after := before
	after.Content = maps.Clone(before.Content)
	after.Content[register.LayoutFile] = []byte("registers:\n  - dir: design\n")
	copied := review.Merged(before, nil, before, after)
	if warnings := copied.Groups[0].Shown().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "are not compared") {
		t.Errorf("the warnings are %q", warnings)
	}
	delete(after.Content, before.Register)
	wantOutcome(t, review.Merged(before, nil, before, after), "fault: copy them here, and delete the old ones")
}
