package mcpstdio

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const initialize = `{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// answers returns "ID CODE" for each line of output, sorted. The code of a success is 0.
func answers(t *testing.T, output string) (all []string) {
	t.Helper()
	for line := range strings.Lines(output) {
		var answer refusal
		if err := json.Unmarshal([]byte(line), &answer); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
		all = append(all, fmt.Sprintf("%s %d", answer.ID, answer.Error.Code))
	}
	slices.Sort(all)
	return all
}

func TestABadLineGetsAnErrorAndTheServerGoesOn(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "wait"}, func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, struct{}, error) {
		<-ctx.Done()
		return nil, struct{}{}, ctx.Err()
	})
	huge := `"params":{"arguments":{"id":"RFC-0001","text":"` + strings.Repeat("x", MaxMessage+100_000) + `","id":"RFC-0002"}}`
	for name, c := range map[string]struct{ line, want string }{
		"not JSON":            {`hello`, "null -32700"},
		"cut short":           {`{"jsonrpc":"2.0","id":7,`, "null -32700"},
		"two on a line":       {`{"jsonrpc":"2.0","id":7,"method":"ping"}{}`, "null -32700"},
		"deeply nested":       {strings.Repeat("[", 100_000), "null -32700"},
		"Latin-1":             {`{"jsonrpc":"2.0","id":7,"method":"caf` + "\xe9" + `"}`, "7 -32700"},
		"no version":          {`{"id":7,"method":"ping"}`, "7 -32600"},
		"no method":           {`{"jsonrpc":"2.0","id":"a"}`, `"a" -32600`},
		"an object as id":     {`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "null -32600"},
		"null":                {`null`, "null -32600"},
		"a batch":             {`[{"jsonrpc":"2.0","id":7,"method":"ping"}]`, "null -32600"},
		"an unknown method":   {`{"jsonrpc":"2.0","id":7,"method":"approve"}`, "7 -32601"},
		"wrong parameters":    {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":3}`, "7 -32602"},
		"huge, the id first":  {`{"jsonrpc":"2.0","id":7,"method":"tools/call",` + huge + `}`, "7 -32600"},
		"huge, the id last":   {`{"method":"tools/call",` + huge + `,"jsonrpc":"2.0","id":7}`, "7 -32600"},
		"huge, with no id":    {`{"method":"tools/call",` + huge + `}`, "null -32600"},
		"a cancelled call":    {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"wait"}}` + "\n" + `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`, "7 0"},
		"a notice with an id": {`{"jsonrpc":"2.0","id":7,"method":"notifications/initialized"}`, "7 -32600"},
		"BOM and CRLF":        {"\ufeff" + `{"jsonrpc":"2.0","id":7,"method":"ping"}` + "\r\n\r", "7 0"},
	} {
		var out bytes.Buffer
		// The input ends at once, and without a newline; the last call is answered all the same.
		in := strings.NewReader(initialize + "\n" + c.line + "\n" + `{"jsonrpc":"2.0","id":"last","method":"ping"}`)
		if err := server.Run(t.Context(), Transport{in, &out}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		want := slices.Sorted(slices.Values([]string{`"first" 0`, `"last" 0`, c.want}))
		if got := answers(t, out.String()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAnIDInUseIsRefused(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}` + "\n"
	var out bytes.Buffer
	c, _ := Transport{strings.NewReader(ping + ping + initialize), &out}.Connect(t.Context())
	for range 2 {
		message, err := c.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = c.Write(t.Context(), &jsonrpc.Response{ID: message.(*jsonrpc.Request).ID}) }()
	}
	if got := answers(t, out.String()); !slices.Equal(got, []string{"null -32600"}) {
		t.Errorf("got %q", got)
	}
}
