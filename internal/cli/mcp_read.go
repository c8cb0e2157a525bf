package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rfcgate/rfcgate/register"
)

// An answer holds at most this much, to spare the agent's context.
const (
	hitsPerPage  = 10
	rowsPerPage  = 50
	charsPerPage = 20_000
)

func (t *tools) addReading(server *mcp.Server) {
	tool := func(name, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	}
	addTool(server, tool("search", "Find what was decided, proposed or withdrawn on a subject, best match first. Use it before a design choice."), t.search)
	addTool(server, tool("show", "Read one proposal (RFC) or decision (ADR), and learn whether it holds."), t.show)
	addTool(server, tool("list", "List the proposals (RFCs), or with adrs the decisions."), t.list)
	addTool(server, tool("decisions_for", "List the decisions in force that govern some files or folders. Use it before you change them."), t.decisionsFor)
	addTool(server, tool("lint", "Check the proposals and decisions for faults, errors first. Use it before you commit a change to them."), t.lint)
}

// entryRow is what an agent needs of the commands' JSON, under the same names.
type entryRow struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Status       string   `json:"status"`
	InForce      *bool    `json:"in_force,omitempty"`
	SupersededBy []string `json:"superseded_by,omitempty"`
	AmendedBy    []string `json:"amended_by,omitempty"`
	Note         string   `json:"note,omitempty"`
	ADRs         []string `json:"adrs,omitempty" jsonschema:"the decisions that an RFC became"`
	AppliesTo    []string `json:"applies_to,omitempty"`
	Match        string   `json:"match,omitempty" jsonschema:"whether the decision applies to a path, or only mentions it"`
	Pattern      string   `json:"pattern,omitempty"`
	Excerpt      string   `json:"excerpt,omitempty"`
	File         string   `json:"file,omitempty"`
	Line         int      `json:"line,omitempty"`
}

type entriesAnswer struct {
	Entries []entryRow `json:"entries"`
	Total   int        `json:"total"`
	advice
}

// paging is an argument of each tool whose answer may be long.
type paging struct {
	Offset uint `json:"offset,omitempty" jsonschema:"where to go on from, as an earlier answer's next says"`
}

// page returns up to size items, and a sentence on the rest if there is any.
func page[T any](all []T, at paging, size int, noun string) (part []T, more string) {
	start := int(min(at.Offset, uint(len(all))))
	end := min(start+size, len(all))
	if end < len(all) {
		more = fmt.Sprintf(" This is cut after %d of %d %s; for more, call again with offset %[1]d.", end, len(all), noun)
	}
	return all[start:end], more
}

// entries answers with a page of a command's rows. next and ifNone are its advice.
func (t *tools) entries(ctx context.Context, line commandLine, at paging, size int, next, ifNone string) (entriesAnswer, error) {
	rows := []entryRow{}
	warnings, err := t.run(ctx, line, &rows)
	if len(rows) == 0 {
		next = ifNone
	}
	part, more := page(rows, at, size, "entries")
	return entriesAnswer{part, len(rows), advice{warnings, next + more}}, err
}

type searchCall struct {
	Query string `json:"query" jsonschema:"a question or a few words"`
	paging
}

func (t *tools) search(ctx context.Context, in searchCall) (entriesAnswer, error) {
	const longest = 2000
	if strings.TrimSpace(in.Query) == "" || utf8.RuneCountInString(in.Query) > longest {
		return entriesAnswer{}, fmt.Errorf(`"query" takes a question or a few words, of up to %d characters`, longest)
	}
	return t.entries(ctx, commandLine{command: (*app).searchCommand, args: []string{in.Query}}, in.paging, hitsPerPage,
		"Read what fits with show. Follow only decisions in force; an open RFC is not decided.",
		"Nothing matches. Try other words; if the choice is new and costly to reverse, propose it with raise.")
}

type listCall struct {
	ADRs   bool   `json:"adrs,omitempty" jsonschema:"list the decisions, not the proposals"`
	Status string `json:"status,omitempty" jsonschema:"only these, with commas between: open, parked, promoted or withdrawn; with adrs, a word such as accepted"`
	paging
}

func (t *tools) list(ctx context.Context, in listCall) (entriesAnswer, error) {
	line := commandLine{command: (*app).listCommand}
	line.set("status", in.Status)
	other := " For the decisions, call list with adrs true."
	if in.ADRs {
		line.set("adrs", "true")
		other = ""
	}
	return t.entries(ctx, line, in.paging, rowsPerPage, "Read one with show."+other, "There are none."+other)
}

type decisionsForCall struct {
	Paths []string `json:"paths" jsonschema:"files or folders, absolute or from the folder that is served; they need not exist yet"`
	paging
}

func (t *tools) decisionsFor(ctx context.Context, in decisionsForCall) (entriesAnswer, error) {
	if len(in.Paths) == 0 {
		return entriesAnswer{}, errors.New(`"paths" is empty; name the files or folders that you mean to change`)
	}
	return t.entries(ctx, commandLine{command: (*app).forCommand, args: in.Paths}, in.paging, rowsPerPage,
		"Read each with show, and follow it; one that only mentions a path may not bear on your change. To depart from one, propose that with raise.",
		"No decision names these paths. One may still cover the subject; try search.")
}

type showCall struct {
	ID      string `json:"id" jsonschema:"such as RFC-0012 or ADR-0007"`
	Wording bool   `json:"wording,omitempty" jsonschema:"in place of an RFC's text, give its proposal and options whole, as revise takes them"`
	paging
}

type showAnswer struct {
	entryRow
	Hold        string `json:"hold,omitempty"`
	Ruling      string `json:"ruling,omitempty"`
	Text        string `json:"text,omitempty"`
	Proposal    string `json:"proposal,omitempty"`
	OptionsText string `json:"options_text,omitempty"`
	advice
}

func (t *tools) show(ctx context.Context, in showCall) (out showAnswer, err error) {
	warnings, err := t.run(ctx, commandLine{command: (*app).showCommand, args: []string{in.ID}}, &out)
	out.advice = advice{warnings, out.whatToDo()}
	if in.Wording && out.Proposal+out.OptionsText != "" {
		out.Text = ""
		return out, err
	}
	text, more := page([]rune(out.Text), in.paging, charsPerPage, "characters")
	out.Text, out.Proposal, out.OptionsText, out.Next = string(text), "", "", out.Next+more
	return out, err
}

func (e showAnswer) whatToDo() string {
	inForce, later := e.InForce != nil && *e.InForce, strings.Join(slices.Concat(e.SupersededBy, e.AmendedBy), ", ")
	switch state := register.State(e.Status); {
	case state == register.Open && e.Hold != "":
		return "It is approved but held. Ask a person before you build on it."
	case state == register.Open:
		return "It is not decided, so do not build on it. You may reword it with revise."
	case state == register.Parked, state == register.Withdrawn:
		return "Do not build it. Its text says why."
	case !inForce && len(e.SupersededBy) > 0:
		return "It is not in force. Read " + strings.Join(e.SupersededBy, ", ") + " with show, and follow that."
	case !inForce:
		return "It is not in force. If its note names a successor, read that with show; otherwise try search."
	case len(e.ADRs) > 0 && e.ADRs[0] != e.ID:
		return "It is decided. Read " + strings.Join(e.ADRs, ", ") + " with show, and follow that."
	case later != "":
		return "Follow it, as changed by " + later + ", which you can read with show."
	}
	return "Follow it. To depart from it, propose that with raise."
}

type lintCall struct {
	Base string `json:"base,omitempty" jsonschema:"a branch, such as origin/main; also finds what was deleted, rewritten or needs a ruling since"`
	paging
}

type lintAnswer struct {
	Findings []shownFinding `json:"findings"`
	Errors   int            `json:"errors"`
	Total    int            `json:"total"`
	advice
}

func (t *tools) lint(ctx context.Context, in lintCall) (lintAnswer, error) {
	line := commandLine{command: (*app).lintCommand}
	line.set("base", in.Base)
	var found []shownFinding
	warnings, err := t.run(ctx, line, &found)
	errs, others := []shownFinding{}, []shownFinding{}
	for _, f := range found {
		if f.Severity == register.Error {
			errs = append(errs, f)
		} else {
			others = append(others, f)
		}
	}
	next := "Nothing is wrong."
	if len(errs) > 0 {
		next = "Fix each error as its fix says, then call lint again. Ask a person before you change a status or a decision."
	} else if len(others) > 0 {
		next = "There are only warnings, which block nothing. Fix those that your change caused."
	}
	part, more := page(append(errs, others...), in.paging, rowsPerPage, "findings")
	return lintAnswer{part, len(errs), len(found), advice{warnings, next + more}}, err
}
