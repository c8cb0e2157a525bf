package register_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rfcgate/rfcgate/register"
)

// filesUnder loads the files of a case that have a prefix, with RFC.md at the root.
func filesUnder(t testing.TB, in map[string]string, prefix string) register.Files {
	t.Helper()
	root := fstest.MapFS{}
	for name, text := range in {
		if name, ok := strings.CutPrefix(name, prefix); ok {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	files, err := register.Load(root, ".", "")
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// A case wants the findings, and then the diff that Fix makes.
func TestLintCases(t *testing.T) {
	eachArchive(t, "lint", func(t *testing.T, in map[string]string) string {
		files := filesUnder(t, in, "")
		r := registerFrom(t, files)
		var out strings.Builder
		for _, f := range append(r.Lint(), r.LintSince(registerFrom(t, filesUnder(t, in, "base/")))...) {
			fmt.Fprintf(&out, "%s:%d: %s: %s: %s; %s\n", f.Path, f.Line, f.Severity, f.Rule, f.Message, f.Fix)
		}
		fixed, err := register.Fix(files)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range fixed.Changed(files) {
			out.WriteString("\n" + udiff.Unified(name, "fixed", string(files.Content[name]), string(fixed.Content[name])))
		}
		for _, f := range registerFrom(t, fixed).Lint() {
			if strings.Contains(f.Fix, "--fix") {
				t.Errorf("Fix left a finding that it is said to fix: %v", f)
			}
		}
		return out.String()
	})
}

// The corpus has only the faults that its README lists, and all are warnings.
func TestCorpusRaisesNoFalseFinding(t *testing.T) {
	for repo, want := range map[string]map[string]int{
		"mercury-composable": {"missing-adr": 7, "missing-thread": 6, "undecided-adr": 3, "one-sided-amendment": 2},
		"mercury-go":         {"missing-adr": 1, "missing-thread": 5},
		"mercury":            {"undecided-adr": 2, "one-sided-amendment": 2},
		"madr":               {"undecided-adr": 1},
		"empty":              {},
	} {
		files := realFiles(t, repo)
		r := registerFrom(t, files)
		got := map[string]int{}
		for _, f := range append(r.Lint(), r.LintSince(r)...) {
			if got[f.Rule]++; f.Severity != register.Warning || f.Line < 1 || f.Fix == "" {
				t.Errorf("%s: %v", repo, f)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", repo, got, want)
		}
		if fixed, err := register.Fix(files); err != nil || len(fixed.Changed(files)) > 0 {
			t.Errorf("%s: Fix changed %v: %v", repo, fixed.Changed(files), err)
		}
	}
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/lint.md")
	if err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob("*.go")
	count := 0
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range regexp.MustCompile(`\brule[A-Z]\w+ += "([a-z-]+)"`).FindAllSubmatch(source, -1) {
			if count++; !strings.Contains(string(page), "| `"+string(m[1])+"` |") {
				t.Errorf("docs/lint.md lacks the rule %s", m[1])
			}
		}
	}
	if count == 0 {
		t.Error("found no rules")
	}
}
