// Package stories plays the files in testdata/stories, which its README describes,
// against the whole bot.
package stories

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

var update = flag.Bool("update", false, "rewrite each story's ending")

func TestMain(m *testing.M) { rig.Main(m) }

func TestStories(t *testing.T) {
	names, err := filepath.Glob("../../../testdata/stories/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("found no stories (%v)", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			tell(t, name)
		})
	}
}

func tell(t *testing.T, name string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "story" })
	if at < 0 {
		t.Fatal("the file has no section called story")
	}
	opts, drafts := rig.Options{Files: map[string]string{}}, map[string]string{}
	for _, f := range archive.Files[:at] {
		if name, isDraft := strings.CutPrefix(f.Name, "draft of "); isDraft {
			drafts[name] = string(f.Data)
		} else if f.Name == "settings" {
			opts.Register = string(f.Data)
		} else {
			opts.Files[inRepository(f.Name)] = string(f.Data)
		}
	}
	began := time.Now()
	r := rig.New(t, opts)
	play(t, r, string(archive.Files[at].Data), drafts)

	want, got := string(txtar.Format(&txtar.Archive{Files: archive.Files[at+1:]})), ""
	ended := func() bool {
		got = steady(ending(r, opts.Files), began)
		return got == want
	}
	if *update {
		r.Settle()
	} else {
		r.Comes(ended)
	}
	r.Settle() // nothing more may follow
	switch {
	case ended():
	case *update:
		archive.Files = archive.Files[:at+1]
		r.Must(os.WriteFile(name, append(txtar.Format(archive), got...), 0o644))
	default:
		t.Errorf("the story ends otherwise; if that is right, run with -update:\n%s", udiff.Unified("want", "got", want, got))
	}
	if output, status := r.OnBase("lint"); status != 0 || strings.Contains(output, ".md:") {
		t.Errorf("lint says:\n%s", output)
	}
}

var registerFolder = path.Dir(rig.RFCFile) + "/"

func inRepository(name string) string {
	if strings.Contains(name, "/") || strings.HasPrefix(name, ".") {
		return name
	}
	return registerFolder + name
}

// ending spells the Markdown files that changed, the pull requests, and the cards with their threads.
func ending(r *rig.Rig, before map[string]string) string {
	var b strings.Builder
	files, err := r.Repo.Files("")
	r.Must(err)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) == ".md" && files[name] != before[name] {
			fmt.Fprintf(&b, "-- %s afterwards --\n%s", strings.TrimPrefix(name, registerFolder), files[name])
		}
	}
	b.WriteString("-- pull requests --\n")
	for _, pull := range r.Repo.Pulls() {
		fmt.Fprintf(&b, "#%d %s: %s\n", pull.Number, pull.State, pull.Title)
	}
	b.WriteString("-- cards --\n")
	for _, card := range r.Cards() {
		fmt.Fprintf(&b, "%s\n  %s\n", firstLine(r, card.Message, 0), firstLine(r, card.Message, 1))
		for _, reply := range r.Thread(card) {
			fmt.Fprintf(&b, "  ↳ %s\n", firstLine(r, reply, 0))
		}
	}
	return b.String()
}

var (
	mention   = regexp.MustCompile(`<@\w+>`)
	slackLink = regexp.MustCompile(`<http[^|>]*\|([^>]*)>`)
	lateMerge = regexp.MustCompile(`The change in pull request (#\d+) was merged`)
	permalink = regexp.MustCompile(`http://[\d.:]+/slack/archives/\w+/p\d+`)
)

// firstLine returns the start of one of a message's blocks, as a person reads it.
func firstLine(r *rig.Rig, m fakeslack.Message, block int) string {
	var blocks []json.RawMessage
	r.Must(json.Unmarshal(m.Blocks, &blocks))
	line, _, _ := strings.Cut(rig.Text(slices.Concat([]byte("["), blocks[block], []byte("]"))), "\n")
	people := r.Slack.State().People
	return mention.ReplaceAllStringFunc(slackLink.ReplaceAllString(line, "$1"), func(id string) string {
		return "@" + people[slices.IndexFunc(people, func(u fakeslack.User) bool { return id == "<@"+u.ID+">" })].Name
	})
}

// steady replaces what differs from run to run, even across midnight.
func steady(text string, began time.Time) string {
	for _, day := range []time.Time{began, time.Now()} {
		text = strings.ReplaceAll(text, day.UTC().Format(time.DateOnly), "TODAY")
	}
	// The bot says the first where it saw the base move before the merge showed.
	text = lateMerge.ReplaceAllString(text, "Pull request $1 merged")
	return permalink.ReplaceAllString(text, "LINK-TO-THE-CARD")
}
