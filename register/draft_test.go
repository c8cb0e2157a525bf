package register_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func init() {
	if flag.Lookup("update") == nil {
		flag.Bool("update", false, "rewrite the expected output of the cases under testdata")
	}
}

// eachArchive runs the cases of one folder under testdata. run gets a case's
// files, and returns what its last one, "want", must hold.
func eachArchive(t *testing.T, folder string, run func(t *testing.T, in map[string]string) string) {
	names, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	if len(names) == 0 {
		t.Fatalf("no cases in testdata/%s", folder)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			in := map[string]string{}
			for _, f := range archive.Files {
				in[f.Name] = string(f.Data)
			}
			want := in["want"]
			delete(in, "want")
			got := run(t, in)
			if got == want {
				return
			}
			if flag.Lookup("update").Value.String() != "true" {
				t.Fatalf("got:\n%s\nwant:\n%s", got, want)
			}
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" })
			archive.Files = append(archive.Files, txtar.File{Name: "want", Data: []byte(got)})
			if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func realFiles(t testing.TB, repo string) register.Files {
	t.Helper()
	files, err := register.Load(os.DirFS(filepath.Join(testenv.Corpus(t), repo)), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func registerFrom(t testing.TB, files register.Files) *register.Register {
	t.Helper()
	r, err := register.Parse(files)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func rfcWithBody(t testing.TB, body string) register.RFC {
	t.Helper()
	rfc, err := register.ParseRFC("## RFC-0012 — Keep carts safe\n**Status:** Open\n\n" + body)
	if err != nil {
		t.Fatal(err)
	}
	return rfc
}

func printDraft(d register.Draft) string {
	var b strings.Builder
	for _, part := range [][2]string{{"Abstract", d.Abstract}, {"Context", d.Context}, {"Decision", d.Decision}, {"Settled", d.Settled}, {"Proposal", d.Proposal}, {"Alternatives", d.Alternatives}, {"Consequences", d.Consequences}} {
		if part[1] != "" {
			fmt.Fprintf(&b, "\n[%s]\n%s\n", part[0], part[1])
		}
	}
	return b.String()
}

func TestDraftCases(t *testing.T) {
	eachArchive(t, "draft", func(t *testing.T, in map[string]string) string {
		rfc, err := register.ParseRFC(in["rfc"])
		if err != nil {
			t.Fatal(err)
		}
		draft, err := rfc.Draft(register.Choice{Options: strings.Fields(in["choose"])})
		if err != nil {
			t.Fatal(err)
		}
		out := "one click: " + oneClickOf(rfc) + "\n" + printDraft(draft)
		if questions := rfc.OpenQuestions(); questions != "" {
			out += "\n[Open questions]\n" + questions + "\n"
		}
		return out
	})
}

func TestDraftTakesTheApproversWords(t *testing.T) {
	rfc := rfcWithBody(t, "**Proposal.** Move carts.\n\n**Options.** (a) Redis. (b) A table.")
	got, err := rfc.Draft(register.Choice{Options: []string{"(B)"}, Notes: " See *above*, item 3. ", Title: "Carts in\na table", Decision: "A table, for now."})
	if err != nil {
		t.Fatal(err)
	}
	want := register.Draft{
		Title: "Carts in a table", Abstract: "A table, for now.", Decision: "A table, for now.\n\nChosen: (b) A table.", Notes: "See *above*, item 3.",
		Proposal: "Raised as “Keep carts safe”:\n\n> Move carts.", Alternatives: "(b) was chosen from these:\n\n> (a) Redis. (b) A table.",
	}
	if got != want {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestDraftRefusesAChoiceThatIsNone(t *testing.T) {
	lettered, plain := "**Options.** (a) Redis. **Recommended.** (b) A table.", "**Proposal.** Move carts."
	for _, c := range []struct{ body, letter, want string }{
		{lettered, "", "RFC-0012 has options; choose one or more of (a), (b)"},
		{lettered, "c", "RFC-0012 has no option (c); choose from (a), (b)"},
		{plain, "a", "RFC-0012 has no lettered options, so it has no option (a); approve it without one"},
	} {
		if _, err := rfcWithBody(t, c.body).Draft(register.Choice{Options: []string{c.letter}}); err == nil || err.Error() != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func FuzzDraft(f *testing.F) {
	names, _ := filepath.Glob("testdata/draft/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		_, body, _ := strings.Cut(string(archive.Files[0].Data), "\n\n")
		f.Add(body)
	}
	for _, c := range optionCases {
		f.Add("**Options.** " + c.text)
	}
	f.Fuzz(func(t *testing.T, body string) {
		rfc, err := register.ParseRFC("## RFC-0012 — Carts\n**Status:** Open\n\n" + body)
		if err != nil {
			return
		}
		var choice register.Choice
		if all := rfc.Options(); len(all) > 0 {
			choice.Options = []string{all[len(body)%len(all)].Letter}
		}
		if letter, ok := rfc.OneClick(); ok {
			choice.Options = []string{letter}
		}
		if draft, err := rfc.Draft(choice); err != nil || draft.Decision == "" {
			t.Errorf("got %+v, %v", draft, err)
		}
	})
}
