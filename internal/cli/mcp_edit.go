package cli

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (t *tools) addEditing(server *mcp.Server) {
	addTool(server, editingTool[raiseCall]("raise", false,
		"Propose a design choice for people to rule on, as a new open RFC in the working tree. Search first."), t.raise)
	addTool(server, editingTool[reviseCall]("revise", true,
		"Replace parts of an undecided RFC; what is left out stays. Get the present parts from show, with wording true. Approvals that have not merged lapse."), t.revise)
	addTool(server, editingTool[promotionCall]("prepare_promotion", true,
		"Write an RFC's promotion and your ADR for it into the working tree, for an approver to confirm in a pull request. "+
			"It decides nothing. Use it only when a person asks, and ask them which option they chose."), t.preparePromotion)
}

func editingTool[In any](name string, rewrites bool, description string) *mcp.Tool {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[optionsText](): {Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"}},
	}})
	if err != nil {
		panic(err) // In is fixed when the program is built
	}
	return &mcp.Tool{Name: name, Description: description, InputSchema: schema, Annotations: &mcp.ToolAnnotations{DestructiveHint: &rewrites}}
}

// optionsText is an RFC's options in Markdown. Agents also send them as a list,
// whose items get a letter if they lack one.
type optionsText string

func (o *optionsText) UnmarshalJSON(data []byte) error {
	var items []string
	if json.Unmarshal(data, &items) != nil {
		return json.Unmarshal(data, (*string)(o))
	}
	if len(items) > 26 {
		return errors.New(`"options" has more items than there are letters; give at most 26`)
	}
	for i, item := range items {
		item = strings.TrimSpace(item)
		if lettered := len(item) > 2 && item[0] == '(' && item[2] == ')'; !lettered {
			item = "(" + string(rune('a'+i)) + ") " + item
		}
		items[i] = item
	}
	*o = optionsText(strings.Join(items, "\n\n"))
	return nil
}

type editAnswer struct {
	ID      string   `json:"id"`
	Status  string   `json:"status" jsonschema:"in the working tree"`
	ADR     string   `json:"adr,omitempty"`
	Changed []string `json:"changed" jsonschema:"the files that were written"`
	Diff    string   `json:"diff,omitempty"`
	advice
}

func (t *tools) edit(ctx context.Context, line commandLine, next string) (out editAnswer, err error) {
	warnings, err := t.run(ctx, line, &out)
	if len(out.Changed) == 0 {
		next = "It already reads so, and nothing was written."
	}
	out.advice = advice{warnings, next}
	return out, err
}

type raiseCall struct {
	Title     string      `json:"title" jsonschema:"one line"`
	Proposal  string      `json:"proposal" jsonschema:"what is proposed and why, in Markdown"`
	Options   optionsText `json:"options,omitempty" jsonschema:"the choices, as: (a) Redis. **Recommended.** (b) A table. Recommend at most one"`
	AppliesTo []string    `json:"applies_to,omitempty" jsonschema:"the paths or globs that it would govern, from the repository's root, such as billing/**"`
}

func (t *tools) raise(ctx context.Context, in raiseCall) (editAnswer, error) {
	line := commandLine{command: (*app).raiseCommand}
	line.set("title", in.Title)
	line.set("proposal", in.Proposal)
	line.set("options", string(in.Options))
	for _, pattern := range in.AppliesTo {
		line.set("applies-to", pattern)
	}
	return t.edit(ctx, line, "Commit the changed files and open a pull request, so that people can rule on it. Do not build on it until it is decided.")
}

type reviseCall struct {
	ID        string       `json:"id" jsonschema:"such as RFC-0012"`
	Title     *string      `json:"title,omitempty"`
	Proposal  *string      `json:"proposal,omitempty" jsonschema:"the whole new proposal, in Markdown"`
	Options   *optionsText `json:"options,omitempty" jsonschema:"all the choices, as: (a) ... (b) ...; empty removes them"`
	AppliesTo []string     `json:"applies_to,omitempty" jsonschema:"all the paths or globs that it would govern; empty removes them"`
}

func (t *tools) revise(ctx context.Context, in reviseCall) (editAnswer, error) {
	line := commandLine{command: (*app).reviseCommand, args: []string{in.ID}}
	for flag, value := range map[string]*string{"title": in.Title, "proposal": in.Proposal, "options": (*string)(in.Options)} {
		if value != nil {
			line.flags = append(line.flags, "--"+flag+"="+*value)
		}
	}
	if in.AppliesTo != nil {
		line.flags = append(line.flags, "--applies-to=")
	}
	for _, pattern := range in.AppliesTo {
		line.set("applies-to", pattern)
	}
	return t.edit(ctx, line, "Commit the changed files and push them to a pull request. Approvals of the old text that have not merged will lapse.")
}

type promotionCall struct {
	ID         string   `json:"id" jsonschema:"such as RFC-0012"`
	ADR        string   `json:"adr,omitempty" jsonschema:"your whole ADR in Markdown: a # title that states the decision, then ## Context, ## Decision with every rule that binds, ## Alternatives and ## Consequences. Give no number, status or date. If left out, the ADR quotes the RFC. Where a proposal's file is its own record, revise that and leave this out"`
	Option     string   `json:"option,omitempty" jsonschema:"the letters that the person chose, such as a or a,c; none if the RFC has no options"`
	By         string   `json:"by,omitempty" jsonschema:"the name of the approver who will confirm it; by default git's user.name"`
	Title      string   `json:"title,omitempty" jsonschema:"the ADR's title, if adr does not give it"`
	Notes      string   `json:"notes,omitempty" jsonschema:"the approver's notes, word for word"`
	Supersedes []string `json:"supersedes,omitempty" jsonschema:"the ids of the ADRs that it replaces"`
	Amends     []string `json:"amends,omitempty" jsonschema:"the ids of the ADRs that it changes in part"`
	DryRun     bool     `json:"dry_run,omitempty" jsonschema:"give the diff and write nothing"`
}

func (t *tools) preparePromotion(ctx context.Context, in promotionCall) (editAnswer, error) {
	line := commandLine{command: (*app).promoteCommand, args: []string{in.ID}, stdin: in.ADR}
	if in.ADR != "" {
		line.set("adr-file", "-")
	}
	line.set("option", in.Option)
	line.set("by", in.By)
	line.set("title", in.Title)
	line.set("notes", in.Notes)
	line.set("supersedes", strings.Join(in.Supersedes, ","))
	line.set("amends", strings.Join(in.Amends, ","))
	next := "Nothing is decided yet, though the working tree now says so. Commit the changed files on a branch and open a pull request. " +
		"It is decided once an approver confirms it and it merges. If they request changes, edit the ADR's text and push again."
	if in.DryRun {
		line.set("dry-run", "true")
		next = "Nothing was written. If the diff reads right, call again without dry_run."
	}
	return t.edit(ctx, line, next)
}
