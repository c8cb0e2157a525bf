package config

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "rewrite the want section of each case under testdata")

const minimal = "registers:\n  - repo: example/shop\n    channel: C0123456789\n    approvers: U0123456789\n"

// tokens is an environment that is enough for Socket Mode, with changes laid over it.
func tokens(changes map[string]string) func(string) string {
	env := map[string]string{"SLACK_BOT_TOKEN": "xoxb-1-sample", "SLACK_APP_TOKEN": "xapp-1-sample", "GITHUB_TOKEN": "ghp_sample0000"}
	maps.Copy(env, changes)
	return func(name string) string { return env[name] }
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// loadText loads text as ./rfcgate.yaml of a fresh folder.
func loadText(t *testing.T, text string, env map[string]string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, defaultFile, text)
	return Load(Source{Getenv: tokens(env)})
}

// describe gives the error, or one line for each setting that is not zero.
func describe(c *Config, err error) string {
	if err != nil {
		return filepath.ToSlash(err.Error()) + "\n"
	}
	var out strings.Builder
	var walk func(name string, v reflect.Value)
	walk = func(name string, v reflect.Value) {
		switch value := v.Interface().(type) {
		case Secret, Database:
		case []Register:
			for i := range value {
				walk(fmt.Sprintf("%s[%d]", name, i), v.Index(i))
			}
			return
		default:
			if v.Kind() == reflect.Struct {
				for i := range v.NumField() {
					walk(name+"."+v.Type().Field(i).Name, v.Field(i))
				}
				return
			}
		}
		if !v.IsZero() {
			if flag, ok := v.Interface().(*bool); ok {
				v = reflect.ValueOf(*flag)
			}
			fmt.Fprintf(&out, "%s = %v\n", name[1:], v)
		}
	}
	walk("", reflect.ValueOf(*c))
	return filepath.ToSlash(out.String())
}

// TestCases runs testdata/*.txtar. A case has files, and three special sections:
// env and flags, with NAME=VALUE lines, and want, with the settings or the error.
func TestCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		file, _ := filepath.Abs(name)
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			got, want := describe(Load(unpack(t, archive))), &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(got)
				write(t, file, string(txtar.Format(archive)))
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
		})
	}
}

func unpack(t *testing.T, archive *txtar.Archive) Source {
	t.Chdir(t.TempDir())
	sections := map[string]map[string]string{"env": {}, "flags": {}}
	for _, file := range archive.Files {
		write(t, file.Name, string(file.Data))
		for line := range strings.Lines(string(file.Data)) {
			if name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "="); sections[file.Name] != nil {
				sections[file.Name][name] = value
			}
		}
	}
	flags := sections["flags"]
	return Source{
		File: flags["config"], Getenv: tokens(sections["env"]), Repo: flags["repo"], Dir: flags["dir"], Channel: flags["channel"],
		Approvers: strings.Fields(flags["approver"]), Database: flags["database"], Listen: flags["listen"],
	}
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

func TestSavedDifferentlyReadsTheSame(t *testing.T) {
	want := describe(loadText(t, minimal, nil))
	for name, text := range map[string]string{
		"CRLF":                strings.ReplaceAll(minimal, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(minimal, "\n", "\r"),
		"BOM":                 "\ufeff" + minimal,
		"UTF-16":              inUTF16(strings.ReplaceAll(minimal, "\n", "\r\n")),
		"no final newline":    strings.TrimSpace(minimal),
		"trailing spaces":     strings.ReplaceAll(minimal, "\n", " \t\n"),
		"non-breaking spaces": strings.ReplaceAll(minimal, " ", "\u00a0"),
		"document markers":    "---\n" + minimal + "---\n",
		"curly quotes":        strings.ReplaceAll(minimal, "example/shop", "“Example/Shop”"),
		"empty keys":          minimal + "    quorum:\n    people:\n    pull_requests:\npoll:\nslack:\n",
		"no list":             strings.ReplaceAll(minimal, "- ", "  "),
		"JSON":                `{"registers": [{"repo": "example/shop", "channel": "C0123456789", "approvers": ["U0123456789"]}]}`,
	} {
		if got := describe(loadText(t, text, nil)); got != want {
			t.Errorf("%s: got:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestLegacyEncodingIsNamed(t *testing.T) {
	const want = "rfcgate.yaml:5: this line is not UTF-8 text; save the file as UTF-8\n"
	if got := describe(loadText(t, minimal+"    base: caf\xe9\n", nil)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorUnwrapsToEachProblem(t *testing.T) {
	_, err := loadText(t, minimal+"pol: 1s\n", map[string]string{"GITHUB_TOKEN": ""})
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok || len(joined.Unwrap()) != 2 {
		t.Errorf("want two problems, got %v", err)
	}
}

func TestTheDatabaseIsFoundWithoutRegistersOrTokens(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "etc/bot.yaml", "database: state.db\nregisters: {quorum: 2}\n")
	for want, source := range map[string]Source{
		"rfcgate.db": {}, "etc/state.db": {File: "etc/bot.yaml"}, "other.db": {File: "etc/bot.yaml", Database: "other.db"},
	} {
		if got, err := LoadDatabase(source); err != nil || filepath.ToSlash(got.Reveal()) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	write(t, defaultFile, "databse: state.db\n")
	if got, err := LoadDatabase(Source{}); err == nil {
		t.Errorf("a misspelled key led to %s", got)
	}
}

// FuzzLoad holds that no file crashes the reader, or yields settings that break Config's promises.
func FuzzLoad(f *testing.F) {
	f.Add(minimal)
	f.Add("registers: &a [*a]\n<<: *a\n")
	f.Add("registers:\n  - &a {<<: *a, repo: a/b, channel: c, approvers: ['@x', '\"\"']}\n")
	file := filepath.Join(f.TempDir(), defaultFile)
	f.Fuzz(func(t *testing.T, text string) {
		write(t, file, text)
		c, err := Load(Source{File: file, Getenv: tokens(nil)})
		if err != nil {
			return
		}
		lacking := func(r Register) bool {
			return r.Repo == "" || r.Name == "" || r.Channel == "" || len(r.Approvers) == 0 || r.Quorum < 1 || r.Dir == ""
		}
		if len(c.Registers) == 0 || c.Poll < time.Millisecond || slices.ContainsFunc(c.Registers, lacking) {
			t.Errorf("accepted:\n%s", describe(c, nil))
		}
	})
}
