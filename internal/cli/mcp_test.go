package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rfcgate/rfcgate/internal/testenv"
)

func newCheckout(t *testing.T, layout ...string) string {
	dir := t.TempDir()
	succeed(t, dir, append([]string{"init"}, layout...)...)
	return dir
}

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	node, client := testenv.Program(t, "node"), testenv.Setting(t, "RFCGATE_MCP_CLIENT")
	for _, layout := range []string{"", "--ledger doc/adr", "--proposals rfcs", "--proposals rfcs --ledger doc/adr"} {
		dir, ownRecord := newCheckout(t, strings.Fields(layout)...), fmt.Sprint(layout == "--proposals rfcs")
		if out, err := exec.CommandContext(t.Context(), node, "testdata/mcp/client.mjs", client, dir, ownRecord).CombinedOutput(); err != nil {
			t.Errorf("init %s: %v\n%s", layout, err, out)
		}
	}
}

// agent is a client of "rfcgate mcp".
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
}

func newAgent(t *testing.T, dir string) agent {
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer stdout.Close()
		status <- Main(t.Context(), []string{"mcp", "-C", dir}, stdin, stdout, os.Stderr, os.Getenv)
	}()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if got := <-status; got != exitOK {
			t.Errorf("the server ended with status %d", got)
		}
		session.Close()
	})
	return agent{t, session}
}

// call returns the text of an answer, after "error: " if it is one.
func (a agent) call(tool, arguments string) string {
	result, err := a.session.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "error: " + err.Error()
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	return text
}

// expect makes a call, whose answer must hold each of want, and be an error only if one of them says so.
func (a agent) expect(tool, arguments string, want ...string) string {
	a.t.Helper()
	got := a.call(tool, arguments)
	lacks := func(part string) bool { return !strings.Contains(got, part) }
	if slices.ContainsFunc(want, lacks) || strings.HasPrefix(got, "error: ") != strings.HasPrefix(want[0], "error: ") {
		a.t.Errorf("%s %.200s\ngot  %.2000s\nwant %q", tool, arguments, got, want)
	}
	return got
}

func TestMCPRefusesWrongArgumentsAndWritesNothing(t *testing.T) {
	dir := newCheckout(t)
	a := newAgent(t, dir)
	a.expect("raise", `{"title":"Carts","proposal":"Why.","options":["Redis.","(b) SQL."]}`, `"id":"RFC-0001"`)
	before, huge := succeed(t, dir, "show", "1", "--json")+succeed(t, dir, "list"), strings.Repeat("word ", 300_000)
	for _, c := range [][3]string{
		{"raise", `{"title":"Carts"}`, "proposal"},
		{"raise", `null`, "title"},
		{"raise", `{"title":" ","proposal":"Why."}`, `"title" is missing or empty`},
		{"raise", `{"title":"Carts","proposal":"a\u0000b"}`, `"proposal": line 1 is not UTF-8 text`},
		{"raise", `{"title":"Carts","proposal":"Why.","status":"Promoted"}`, "status"},
		{"raise", `{"title":"Carts","proposal":"` + huge + `"}`, "MB"},
		{"revise", `{"id":"1"}`, `nothing to revise; give "title"`},
		{"revise", `{"id":"1","proposal":""}`, `"proposal" is empty`},
		{"revise", `{"id":"9","title":"Other"}`, "no RFC-0009"},
		{"show", `{"id":"--help"}`, "--help"},
		{"show", `{"id":["` + huge + `"]}`, "string"},
		{"search", `{"query":"` + huge + `"}`, "2000 characters"},
		{"list", `{"offset":-1}`, "offset"},
		{"list", `{"status":"done"}`, "choose from open"},
		{"decisions_for", `{"paths":[]}`, `"paths" is empty`},
		{"prepare_promotion", `{"id":"1","by":"Approver","adr":"# Carts\n\nIn Redis."}`, "pass \"option\" with one or more of these letters:\n  (a) Redis"},
		{"withdraw", `{"id":"1"}`, "unknown tool"},
	} {
		if got := a.expect(c[0], c[1], "error: ", c[2]); len(got) > 4000 {
			t.Errorf("%s: an error of %d bytes", c[0], len(got))
		}
	}
	if after := succeed(t, dir, "show", "1", "--json") + succeed(t, dir, "list"); after != before {
		t.Errorf("the register changed:\n%s", after)
	}
}

func TestMCPTakesTextAsText(t *testing.T) {
	a := newAgent(t, newCheckout(t))
	a.expect("raise", `{"title":"--dry-run","proposal":"-","options":"(a) One. (c) Two."}`, `"warnings":[`, "with revise.")
	a.expect("show", `{"id":"1","wording":true}`, `"title":"--dry-run"`, `"proposal":"-"`)
	a.expect("revise", `{"id":"1","title":"Use List<T>"}`, "RFC-0001")
	a.expect("list", `{}`, "List<T>")
	a.expect("revise", `{"id":"1","options":""}`, `"changed":["`)
	a.expect("revise", `{"id":"1","options":[]}`, "nothing was written")
}

func TestMCPSaysWhatToDoWithAnEntry(t *testing.T) {
	dir := newCheckout(t)
	a := newAgent(t, dir)
	for range 4 {
		a.expect("raise", `{"title":"Carts","proposal":"Why."}`, "open a pull request")
	}
	const adr = `"by":"Approver","adr":"# Carts\n\n## Decision\nIn Redis."`
	a.expect("prepare_promotion", `{"id":"1","dry_run":true,`+adr+`}`, `"diff":`, "Nothing was written")
	a.expect("show", `{"id":"1"}`, "It is not decided")
	a.expect("prepare_promotion", `{"id":"1",`+adr+`}`, `"adr":"ADR-0001"`, "Nothing is decided yet")
	a.expect("show", `{"id":"1"}`, "It is decided. Read ADR-0001")
	a.expect("show", `{"id":"ADR-1"}`, `"in_force":true`, "Follow it. ")
	a.expect("prepare_promotion", `{"id":"2","supersedes":["ADR-0001"],`+adr+`}`, "ADR-0002")
	a.expect("prepare_promotion", `{"id":"3","amends":["ADR-0002"],`+adr+`}`, "ADR-0003")
	a.expect("show", `{"id":"ADR-1"}`, `"in_force":false`, "It is not in force. Read ADR-0002")
	a.expect("show", `{"id":"1"}`, "It is not in force", "superseded by ADR-0002")
	a.expect("show", `{"id":"ADR-2"}`, "Follow it, as changed by ADR-0003")
	a.expect("list", `{"adrs":true}`, `"in_force":false`, `"superseded_by":["ADR-0002"]`)
	succeed(t, dir, "park", "4", "--reason", "Later.", "--by", "Approver")
	a.expect("show", `{"id":"4"}`, "Do not build it")
}

func TestMCPPagesLongAnswers(t *testing.T) {
	dir, text := t.TempDir(), ""
	for n := 60; n > 0; n-- {
		text += fmt.Sprintf("## RFC-%04d — Carts\n**Status:** Opne\n\n**Proposal.** Why.\n\n", n)
	}
	if err := os.WriteFile(filepath.Join(dir, "RFC.md"), []byte(text+strings.Repeat("żółw ", 5000)+"END\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	a := newAgent(t, dir)
	if got := a.expect("list", `{}`, `"total":60`, "offset 50") + a.expect("list", `{"offset":50}`, "RFC-0001"); strings.Count(got, `"id":`) != 60 {
		t.Errorf("the two pages are not the 60 entries: %s", got)
	}
	a.expect("list", `{"offset":500}`, `"entries":[]`)
	a.expect("search", `{"query":"carts"}`, "offset 10")
	a.expect("lint", `{}`, `"errors":60`, "Fix each error", "offset 50")
	a.expect("show", `{"id":"1"}`, "offset 20000")
	a.expect("show", `{"id":"1","offset":20000}`, "żółw END")
}

func TestMCPCallsAtOnceLoseNoEdit(t *testing.T) {
	dir := newCheckout(t)
	agents := []agent{newAgent(t, dir), newAgent(t, dir)}
	agents[0].expect("raise", `{"title":"First","proposal":"Why."}`, "RFC-0001")
	var calls sync.WaitGroup
	for n := range 20 {
		calls.Go(func() { agents[n%2].expect("raise", fmt.Sprintf(`{"title":"Call %d.","proposal":"Why."}`, n), "RFC-") })
	}
	calls.Go(func() { agents[0].expect("revise", `{"id":"1","title":"New title"}`, "RFC-0001") })
	calls.Go(func() { agents[1].expect("revise", `{"id":"1","proposal":"New reason."}`, "RFC-0001") })
	calls.Wait()
	for n := range 20 {
		agents[0].expect("list", `{}`, fmt.Sprintf("Call %d.", n), "RFC-0021")
	}
	agents[0].expect("show", `{"id":"1"}`, "New title", "New reason.")
	agents[0].expect("lint", `{}`, `"total":0`)
}

func TestMCPGivesTheCommandThatAdoptsAFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"text/0002-hooks.md": {Data: []byte("# Hooks\n")}}); err != nil {
		t.Fatal(err)
	}
	a := newAgent(t, dir)
	a.expect("search", `{"query":"hooks"}`, "error: ", "rfcgate init --proposals ")
	a.expect("raise", `{"title":"Carts","proposal":"Why."}`, "error: ", "rfcgate init --proposals ")
}
