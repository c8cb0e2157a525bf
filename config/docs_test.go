package config

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const manual = "../docs/configuration.md"

// documented returns the first cell of each table row that opens with code, and the code in its second.
func documented(t *testing.T) (page string, rows map[string]string) {
	data, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	rows = map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\| (?:`([^`]+)` \\|)?").FindAllStringSubmatch(string(data), -1) {
		rows[row[1]] = row[2]
	}
	return string(data), rows
}

func TestManualListsEverySetting(t *testing.T) {
	_, rows := documented(t)
	l, known := &loader{}, map[string]bool{}
	for prefix, section := range map[string]keys{
		"": l.topKeys(&Config{}), "slack.": l.slackKeys(&Slack{}), "github.": l.githubKeys(&GitHub{}),
		"pull_requests.": l.pullRequestKeys(&PullRequests{}), "areas[].": l.areaKeys(&Area{}),
	} {
		for key := range section {
			known[prefix+key] = true
		}
	}
	for key := range l.registerKeys(&draft{}) {
		known[key] = true
	}
	for _, section := range []string{"slack", "github", "pull_requests"} {
		delete(known, section)
	}
	// Every variable that a load asks for, on either transport. The manual gives the rule for _FILE once.
	t.Chdir(t.TempDir())
	for _, text := range []string{"", "slack: {transport: http}"} {
		write(t, defaultFile, text)
		_, _ = Load(Source{Getenv: func(name string) string {
			known[strings.TrimSuffix(name, "_FILE")] = true
			return ""
		}})
	}
	if got, want := slices.Sorted(maps.Keys(rows)), slices.Sorted(maps.Keys(known)); !slices.Equal(got, want) {
		t.Errorf("%s lists\n%v\nbut the code reads\n%v", manual, got, want)
	}
}

func TestManualGivesTheTrueDefaults(t *testing.T) {
	_, rows := documented(t)
	want := describe(loadText(t, minimal, nil))
	for name, value := range rows {
		if value == "" || strings.HasPrefix(name, "areas[]") {
			continue
		}
		key, line := name, ""
		if section, inner, nested := strings.Cut(name, "."); nested {
			key, line = section, section+": {"+inner+": '"+value+"'}\n"
		} else {
			line = name + ": '" + value + "'\n"
		}
		if new(loader).registerKeys(&draft{})[key] != nil {
			line = "    " + line
		}
		if got := describe(loadText(t, minimal+line, nil)); got != want {
			t.Errorf("the default of %s is not %s:\n%s", name, value, got)
		}
	}
}

func TestManualsExamplesLoad(t *testing.T) {
	page, _ := documented(t)
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		if _, err := loadText(t, example[1], nil); err != nil {
			t.Errorf("%s\n%v", example[1], err)
		}
	}
}
