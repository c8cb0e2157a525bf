package loop

import (
	"bufio"
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

// The built program is driven from outside, through the sandbox's public routes alone.
func TestTheProgramOnRealRegisters(t *testing.T) {
	t.Parallel()
	corpus, program := testenv.Corpus(t), build(t)
	for name, next := range map[string]struct{ first, second, adr string }{
		"empty":              {"RFC-0001", "RFC-0002", "ADR-0001"},
		"mercury-go":         {"RFC-0007", "RFC-0008", "ADR-0010"},
		"mercury-composable": {"RFC-0011", "RFC-0012", "ADR-0032"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := startOutside(t, program, filepath.Join(corpus, name))
			raise := func(id, title string) {
				o.post("command", control{User: rig.Author, Text: "raise " + title})
				o.post("submit", control{User: rig.Author, Values: rig.Values{"proposal": "A deploy empties every cart.", "options": cartOptions}})
				o.merge("Raise "+id, change{rig.RFCFile, id, 0})
			}
			raise(next.first, "Keep carts in Redis")
			raise(next.second, "Keep carts in cookies")

			// A ruling replaces the status line, the comment and the Resolution's placeholder.
			o.post("click", control{User: rig.Approver, TS: o.card(next.first, "open"), Action: "approve"})
			o.merge("Promote "+next.first+" to "+next.adr, change{rig.ADRFile, next.adr, 0}, change{rig.RFCFile, next.first, 3})
			o.card(next.first, "promoted")

			o.post("click", control{User: rig.Approver, TS: o.card(next.second, "open"), Action: "withdraw"})
			o.post("submit", control{User: rig.Approver, Values: rig.Values{"reason": "Redis won."}})
			o.merge("Withdraw "+next.second, change{rig.RFCFile, next.second, 3})
			o.card(next.second, "withdrawn")
		})
	}
}

// build returns the path of the program, newly built.
func build(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "rfcgate")
	if output, err := exec.Command("go", "build", "-o", program, "github.com/rfcgate/rfcgate/cmd/bot").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}

// outside is a sandbox and a bot, each a process of its own.
type outside struct {
	t *testing.T
	sandbox.Info
}

type control struct {
	User   string     `json:"user,omitempty"`
	Text   string     `json:"text,omitempty"`
	TS     string     `json:"ts,omitempty"`
	Action string     `json:"action,omitempty"`
	Values rig.Values `json:"values,omitempty"`
	Number int        `json:"number,omitempty"`
	Branch string     `json:"branch,omitempty"`
	Title  string     `json:"title,omitempty"`
}

func startOutside(t *testing.T, program, repo string) outside {
	o := outside{t: t}
	box := exec.Command(program, "sandbox", "--repo", repo, "--state", t.TempDir())
	stdout, err := box.StdoutPipe()
	o.must(err)
	o.start(box)
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	o.must(err)
	o.must(json.Unmarshal(line, &o.Info))

	bot := exec.Command(program, "serve", "--config", o.Config)
	bot.Env = o.Environ()
	o.start(bot)
	rig.Eventually(t, "the bot to connect", func() bool { return o.state().Connected })
	return o
}

func (o outside) start(cmd *exec.Cmd) {
	cmd.Stderr = o.t.Output()
	o.must(cmd.Start())
	o.t.Cleanup(func() {
		o.must(cmd.Process.Signal(os.Interrupt))
		o.must(cmd.Wait())
	})
}

func (o outside) must(err error) {
	o.t.Helper()
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o outside) post(route string, body control) {
	o.t.Helper()
	encoded, err := json.Marshal(body)
	o.must(err)
	answer, err := http.Post(o.URL+"/control/"+route, "application/json", bytes.NewReader(encoded))
	o.must(err)
	defer answer.Body.Close()
	var result struct{ Errors rig.Values }
	o.must(json.NewDecoder(answer.Body).Decode(&result))
	if answer.StatusCode != http.StatusOK || len(result.Errors) > 0 {
		o.t.Fatalf("%s %s: %s %q", route, encoded, answer.Status, result.Errors)
	}
}

func (o outside) state() (state sandbox.State) {
	answer, err := http.Get(o.URL + "/control/state")
	o.must(err)
	defer answer.Body.Close()
	o.must(json.NewDecoder(answer.Body).Decode(&state))
	return state
}

func (o outside) card(id, state string) (ts string) {
	o.t.Helper()
	rig.Eventually(o.t, id+" to be "+state, func() bool {
		for _, m := range o.state().Messages {
			if payload := m.Metadata.EventPayload; payload.Str("rfc") == id && payload.Str("state") == state {
				ts = m.TS
			}
		}
		return ts != ""
	})
	return ts
}

// change is what a pull request may do to a file: touch one entry, and remove so many lines.
type change struct {
	path, entry string
	removed     int
}

// merge merges the pull request with this title, which must make just these changes.
func (o outside) merge(title string, want ...change) {
	o.t.Helper()
	number := 0
	rig.Eventually(o.t, title, func() bool {
		for _, p := range o.state().Pulls {
			if strings.HasPrefix(p.Title, title) && p.Mergeable && p.Statuses[rig.Check] == "success" {
				number = p.Number
			}
		}
		return number != 0
	})
	o.post("merge", control{Number: number})
	stat := strings.Fields(o.git("diff", "--numstat", "main^", "main"))
	if len(stat) != 3*len(want) {
		o.t.Fatalf("%s changed %q", title, stat)
	}
	for i, c := range want {
		before, after := o.git("show", "main^:"+c.path), o.git("show", "main:"+c.path)
		// A file's first entry takes the place of the note that there is none.
		before, note, empty := strings.Cut(before, "*(No ")
		if empty {
			c.removed += strings.Count(note, "\n")
		}
		if stat[3*i+1] != strconv.Itoa(c.removed) || !strings.Contains(after, "\n## "+c.entry) ||
			!slices.Equal(linesBeside(c.entry, before), linesBeside(c.entry, after)) {
			o.t.Errorf("%s changed more than %s:\n%s", title, c.entry, o.git("diff", "main^", "main", "--", c.path))
		}
	}
}

// linesBeside returns the lines outside an entry, but for blank ones and rules.
func linesBeside(entry, text string) (lines []string) {
	inside := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "## ") {
			inside = strings.HasPrefix(line, "## "+entry)
		}
		if !inside && strings.Trim(line, "-\n") != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (o outside) git(args ...string) string {
	o.t.Helper()
	output, err := exec.Command("git", append([]string{"--git-dir", o.Git}, args...)...).Output()
	o.must(err)
	return string(output)
}
