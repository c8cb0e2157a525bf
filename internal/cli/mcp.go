package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/mcpstdio"
)

func (a *app) mcpCommand() *cobra.Command {
	var where checkout.Where
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve a checkout to a coding agent, over MCP",
		Long: `Serve the Model Context Protocol on standard input and output. An agent's host
starts this command. The agent can search and read, ask what governs some paths,
raise, revise, lint, and prepare a promotion for a person to confirm.`,
		Example: `  claude mcp add rfcgate -- rfcgate mcp
  rfcgate mcp -C ../shop`,
		Args:              arguments(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := a.findCheckout(where); err != nil {
				return err
			}
			var given []string
			cmd.Flags().Visit(func(f *pflag.Flag) { given = append(given, "--"+f.Name+"="+f.Value.String()) })
			err := a.mcpServer(given).Run(cmd.Context(), mcpstdio.Transport{In: a.stdin, Out: a.stdout})
			if errors.Is(err, context.Canceled) {
				return nil // a host ends its servers with a signal
			}
			return err
		},
	}
	whereFlags(cmd, &where)
	return cmd
}

const mcpInstructions = `This repository's design proposals (RFCs) and decisions (ADRs).
Before you change code, call decisions_for with the paths. Before a design choice that would be costly to reverse, call search.
Follow the decisions in force. If none covers the choice, or one seems wrong, call raise, and do not build on the proposal until it is decided.
Only a person rules. Never change a status or delete an entry in the files. The tools edit the working tree and never commit.`

func (a *app) mcpServer(where []string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "rfcgate", Version: programVersion()},
		&mcp.ServerOptions{Instructions: mcpInstructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	server.AddReceivingMiddleware(a.containErrors)
	t := &tools{where: where}
	t.addReading(server)
	t.addEditing(server)
	return server
}

// containErrors turns a panic into one call's error, and shortens a tool's error,
// which may quote a huge argument.
func (a *app) containErrors(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				a.notef("panic: %v\n%s", cause, debug.Stack())
				result, err = nil, fmt.Errorf("rfcgate failed on this call (%v); report it, with the server's log", cause)
			}
		}()
		result, err = next(ctx, method, request)
		if called, ok := result.(*mcp.CallToolResult); ok && called != nil && called.GetError() != nil {
			const keep = 1500
			if text := []rune(called.GetError().Error()); len(text) > 2*keep {
				called.Content = []mcp.Content{&mcp.TextContent{Text: string(text[:keep]) + " … " + string(text[len(text)-keep:])}}
			}
		}
		return result, err
	}
}

// tools are the MCP tools. Each runs a terminal command with --json and trims its
// output, so an agent and a person meet the same rules on every layout.
type tools struct {
	where []string   // the flags that say where the files are
	turn  sync.Mutex // calls queue here, where the checkout's lock would time out
}

// addTool adds a tool whose schemas follow from its handler's types.
func addTool[In, Out any](server *mcp.Server, tool *mcp.Tool, handle func(context.Context, In) (Out, error)) {
	tool.Annotations.OpenWorldHint = new(false)
	mcp.AddTool(server, tool, func(ctx context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, out, err
		}
		// The SDK's own text would sort the fields, and spell < as \u003c.
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(out)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text.String()}}}, out, err
	})
}

// advice ends every answer.
type advice struct {
	Warnings []string `json:"warnings,omitempty"`
	Next     string   `json:"next" jsonschema:"what to do next"`
}

// commandLine is one run of a terminal command.
type commandLine struct {
	command     func(*app) *cobra.Command
	flags, args []string
	stdin       string
}

// set gives a flag, unless the value is empty.
func (c *commandLine) set(flag, value string) {
	if value != "" {
		c.flags = append(c.flags, "--"+flag+"="+value)
	}
}

// run decodes a command's JSON into result, and returns what it said besides.
func (t *tools) run(ctx context.Context, line commandLine, result any) (warnings []string, err error) {
	t.turn.Lock()
	defer t.turn.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	// A text that is just "-" sends the command to standard input, and must come back as itself.
	stdin := strings.NewReader(cmp.Or(line.stdin, "-"))
	cmd := line.command(&app{stdin: stdin, stdout: &stdout, stderr: &stderr, getenv: func(string) string { return "" }})
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetArgs(slices.Concat(t.where, line.flags, []string{"--json", "--"}, line.args))
	if err := cmd.ExecuteContext(ctx); err != nil && !errors.Is(err, errReported) {
		return nil, errors.New(inToolWords(err.Error()))
	}
	for note := range strings.SplitSeq("\n"+stderr.String(), "\nrfcgate: ") {
		if note = strings.TrimSpace(note); note != "" {
			warnings = append(warnings, inToolWords(strings.TrimPrefix(note, "warning: ")))
		}
	}
	return warnings, json.Unmarshal(stdout.Bytes(), result)
}

// inToolWords names a tool's arguments where a command's message names its flags.
// It changes only the first line, as later ones quote entries.
func inToolWords(message string) string {
	first, _, _ := strings.Cut(message, "\n")
	pairs := []string{
		"rfcgate revise --options", "revise", "rfcgate list", "list", "rfcgate lint", "lint",
		"--option none --dry-run", `"option" none and "dry_run"`, "with --decision", `in "adr"`,
		"--proposals", "--proposals", "--by NAME", `"by"`, "--adr-file", `"adr"`, "--applies-to", `"applies_to"`,
	}
	for _, name := range []string{"title", "proposal", "options", "option", "notes", "status", "base"} {
		pairs = append(pairs, "--"+name, `"`+name+`"`)
	}
	return strings.NewReplacer(pairs...).Replace(first) + message[len(first):]
}
