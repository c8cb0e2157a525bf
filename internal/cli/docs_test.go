package cli

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rfcgate/rfcgate/internal/query"
)

func manualPage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("../../docs/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// captured returns the first group of each match.
func captured(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestManualListsEveryCommand(t *testing.T) {
	table, _, _ := strings.Cut(manualPage(t, "commands.md"), "\n## ")
	documented := captured("`([a-z-]+)`", strings.Join(captured("(?m)^\\| (`.*?) \\|", table), " "))
	built := []string{"completion"}
	for _, cmd := range new(app).rootCommand().Commands() {
		if cmd.Runnable() {
			built = append(built, cmd.Name())
		}
	}
	slices.Sort(documented)
	slices.Sort(built)
	if !slices.Equal(documented, built) {
		t.Errorf("docs/commands.md lists\n%v\nbut the program has\n%v", documented, built)
	}
}

func TestManualNamesOnlyRealFlags(t *testing.T) {
	missing := map[string]bool{}
	for _, flag := range captured(`[\s\x60]--([a-z-]+)`, manualPage(t, "commands.md")+manualPage(t, "configuration.md")) {
		missing[flag] = true
	}
	for _, cmd := range new(app).rootCommand().Commands() {
		cmd.InitDefaultHelpFlag()
		maps.DeleteFunc(missing, func(flag string, _ bool) bool { return cmd.Flag(flag) != nil })
	}
	if len(missing) > 0 {
		t.Errorf("no command has the flags %v", slices.Sorted(maps.Keys(missing)))
	}
}

func TestManualNamesEveryJSONField(t *testing.T) {
	page := manualPage(t, "commands.md")
	for _, output := range []reflect.Type{
		reflect.TypeFor[query.WholeRFC](), reflect.TypeFor[query.Option](), reflect.TypeFor[query.WholeADR](),
		reflect.TypeFor[query.Hit](), reflect.TypeFor[query.Governing](), reflect.TypeFor[shownFinding](), reflect.TypeFor[outcome](),
	} {
		for _, field := range reflect.VisibleFields(output) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.Anonymous && !strings.Contains(page, "`"+name+"`") && !strings.Contains(page, `"`+name+`"`) {
				t.Errorf("docs/commands.md lacks the field %s of %s", name, output.Name())
			}
		}
	}
}

func TestEveryCommandHasExamplesWithRealFlags(t *testing.T) {
	for _, cmd := range new(app).rootCommand().Commands() {
		if cmd.Runnable() && !strings.Contains(cmd.Example, "rfcgate "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
		for _, example := range captured(`rfcgate `+cmd.Name()+`((?:\\\n|[^\n|])*)`, cmd.Example) {
			for _, flag := range captured(` --([a-z-]+)`, example) {
				if cmd.Flag(flag) == nil {
					t.Errorf("%s has no flag --%s, which its example uses", cmd.Name(), flag)
				}
			}
		}
	}
}

// TestManualsExamplesRun runs each page's shell blocks, in order, in a new repository.
func TestManualsExamplesRun(t *testing.T) {
	dir := t.TempDir()
	for name, setup := range map[string]string{"commands.md": "", "folders.md": "", "agents.md": "exec rfcgate init\n", "memory.md": "exec rfcgate init\n"} {
		blocks := captured("(?s)```sh\n(.*?)```", manualPage(t, name))
		script := "[!exec:sh] skip\nexec git init\nexec git commit --allow-empty -m start\n" + setup +
			"exec sh -ex page.sh\nstdout (RFC|ADR)-0001\n-- page.sh --\n" + strings.Join(blocks, "")
		if err := os.WriteFile(filepath.Join(dir, name+".txtar"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptsIn(dir))
}
