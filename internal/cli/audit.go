package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/internal/store"
	"github.com/rfcgate/rfcgate/register"
)

// auditedAct is an item of audit. Programs depend on it: only add to it.
type auditedAct struct {
	Register  string          `json:"register"`
	Seq       int64           `json:"seq"`
	At        string          `json:"at"`
	RFC       string          `json:"rfc"`
	Key       gate.Key        `json:"key"`
	Act       gate.Kind       `json:"act"`
	By        string          `json:"by"`
	ByID      gate.UserID     `json:"by_id"`
	Options   []string        `json:"options"`
	Note      string          `json:"note"`
	Target    int64           `json:"target"`
	Outcome   gate.Kind       `json:"outcome"`
	OutcomeAt string          `json:"outcome_at"`
	Reason    string          `json:"reason"`
	Pull      gate.PullNumber `json:"pull"`
	Digest    register.Digest `json:"digest"`
	Text      string          `json:"text"`
	Proposed  string          `json:"proposed"`
	Via       string          `json:"via"`    // "slack" or "github"
	Review    string          `json:"review"` // the address of the review, for "github"
	Commit    gate.SHA        `json:"commit"` // the one that was reviewed
}

var auditColumns = []string{
	"register", "seq", "at", "rfc", "key", "act", "by", "by_id", "options", "note", "target",
	"outcome", "outcome_at", "reason", "pull", "digest", "text", "proposed", "via", "review", "commit",
}

func (act auditedAct) cells() []string {
	number := func(n int64) string { return strings.TrimLeft(strconv.FormatInt(n, 10), "0") }
	return []string{
		act.Register, number(act.Seq), act.At, act.RFC, string(act.Key), string(act.Act), act.By, string(act.ByID),
		strings.Join(act.Options, " "), act.Note, number(act.Target),
		string(act.Outcome), act.OutcomeAt, act.Reason, number(int64(act.Pull)), string(act.Digest), act.Text, act.Proposed,
		act.Via, act.Review, string(act.Commit),
	}
}

func (a *app) auditCommand() *cobra.Command {
	var (
		source       config.Source
		format, only string
	)
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Export who ruled what, when and on which text",
		Long: `Export every act that the bot has accepted, oldest first, with the text that the
person saw and what became of the act. The bot may be running.`,
		Example: `  rfcgate audit > acts.json
  rfcgate audit --format csv --register shop > acts.csv`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "json" && format != "csv" {
				return usagef("%q is not a format; choose json or csv", format)
			}
			database, err := a.findDatabase(source)
			if err != nil {
				return err
			}
			acts, err := audit(cmd.Context(), database, only)
			if err != nil {
				return fmt.Errorf("%s: %w", database, err)
			}
			if format == "csv" {
				return a.printAuditCSV(acts)
			}
			return a.printJSON(acts)
		},
	}
	databaseFlags(cmd, &source)
	cmd.Flags().StringVar(&format, "format", "json", "`FORMAT` of the export: json or csv")
	cmd.Flags().StringVar(&only, "register", "", "only the register with this `NAME`")
	completeWords(cmd, "format", []string{"json", "csv"})
	return cmd
}

// audit reads the acts of the register with a name, or of all if it is empty.
func audit(ctx context.Context, database config.Database, only string) ([]auditedAct, error) {
	reader, err := store.OpenReader(ctx, database.Reveal())
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	registers, err := reader.Registers(ctx)
	if err != nil {
		return nil, err
	}
	acts := []auditedAct{}
	var others []string
	for _, r := range registers {
		name := cmp.Or(r.Name, r.Location)
		if only != "" && !strings.EqualFold(only, name) {
			others = append(others, name)
			continue
		}
		events, err := reader.History(ctx, r.ID, "")
		if err != nil {
			return nil, err
		}
		records, err := reader.Records(ctx, r.ID)
		if err != nil {
			return nil, err
		}
		acts = append(acts, auditedActs(name, events, records)...)
	}
	if only != "" && len(others) == len(registers) {
		return nil, fmt.Errorf("no register is named %q; choose from %s", only, strings.Join(others, ", "))
	}
	slices.SortStableFunc(acts, func(a, b auditedAct) int { return cmp.Compare(a.At, b.At) })
	return acts, nil
}

// auditedActs pairs each act with its outcome.
func auditedActs(name string, events []gate.Event, records []gate.Record) []auditedAct {
	numbers := map[gate.Key]register.RFCNumber{} // for a raise, which comes before its number
	for _, record := range records {
		numbers[record.Key] = record.Number
	}
	outcomes := map[int64]gate.Event{}
	for _, event := range events {
		if event.Kind.Ends() {
			outcomes[event.Target] = event
		}
	}
	var acts []auditedAct
	for _, event := range events {
		if event.Kind.Ends() {
			continue
		}
		outcome := outcomes[event.Seq]
		act := auditedAct{
			Register: name, Seq: event.Seq, At: timestamp(event.At), Key: event.Key, Act: event.Kind,
			By: event.By.Name, ByID: event.By.ID, Options: append([]string{}, event.Args.Options...), Note: event.Args.Text,
			Target: event.Target, Digest: event.Seen, Text: event.Args.Shown, Proposed: proposed(event.Args.Wording),
			Outcome: outcome.Kind, OutcomeAt: timestamp(outcome.At), Reason: outcome.Args.Text, Pull: outcome.Args.Pull,
		}
		act.Via = "slack"
		if review := event.Args.Review; review.ID != 0 {
			act.Via, act.Review, act.Commit = "github", review.URL, review.Commit
		}
		if number := cmp.Or(event.Args.Number, numbers[event.Key]); number != 0 {
			act.RFC = number.String()
		}
		acts = append(acts, act)
	}
	return acts
}

// proposed is what a raise or a revision asked the RFC to say.
func proposed(w register.Wording) string {
	text := strings.TrimSpace(w.Title + "\n\n" + w.Proposal + "\n\n" + w.Options)
	if w.AppliesTo != "" {
		text += "\n\nApplies to: " + w.AppliesTo
	}
	return text
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)
}

func (a *app) printAuditCSV(acts []auditedAct) error {
	rows := [][]string{auditColumns}
	for _, act := range acts {
		cells := act.cells()
		for i, cell := range cells {
			cells[i] = inertCell(cell)
		}
		rows = append(rows, cells)
	}
	return csv.NewWriter(a.stdout).WriteAll(rows)
}

var (
	// Where a spreadsheet parts cells at semicolons or tabs, each piece is a cell.
	piece   = pattern.Lazy(`[^;\t\n]+`)
	formula = pattern.Lazy(`^[\s\pZ"]*[=+\-@＝＋－＠]`)
	// A list's item can at worst show as an error, unless it calls something.
	listItem = pattern.Lazy(`^ *- `)
	calls    = pattern.Lazy(`\w\(|[|!]`)
)

// inertCell keeps a spreadsheet from taking someone's text for a formula.
func inertCell(text string) string {
	first := true
	return piece().ReplaceAllStringFunc(printable(text), func(part string) string {
		harmless := !first && listItem().MatchString(part) && !calls().MatchString(part)
		first = first && strings.TrimSpace(part) == ""
		if formula().MatchString(part) && !harmless {
			return "'" + part
		}
		return part
	})
}
