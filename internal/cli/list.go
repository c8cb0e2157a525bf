package cli

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

var stateNames = []string{
	string(register.Open), string(register.Parked), string(register.Promoted), string(register.Withdrawn), string(register.Unknown),
}

func (a *app) listCommand() *cobra.Command {
	var (
		where        checkout.Where
		asJSON, adrs bool
		states       []string
	)
	cmd := &cobra.Command{
		Use:   "list [PATH]",
		Short: "List the RFCs, or the ADRs",
		Long:  "List the RFCs in file order. PATH is a repository's root, the register's folder or its file.",
		Example: `  rfcgate list
  rfcgate list --status open,parked
  rfcgate list --adrs --status accepted
  rfcgate list --json ../shop`,
		Args: arguments("[PATH]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			for i, state := range states {
				if states[i] = strings.ToLower(strings.TrimSpace(state)); !adrs && !slices.Contains(stateNames, states[i]) {
					return usagef("%q is not a status; choose from %s", state, strings.Join(stateNames, ", "))
				}
			}
			r, err := a.readCheckout(cmd.Context(), withPath(where, args))
			if err != nil {
				return err
			}
			if adrs {
				return a.listADRs(r, states, asJSON)
			}
			return a.listRFCs(r, states, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	cmd.Flags().BoolVar(&adrs, "adrs", false, "list the ledger; --status then takes its words, such as accepted")
	cmd.Flags().StringSliceVar(&states, "status", nil, "only these `STATES`: "+strings.Join(stateNames, ", "))
	completeWords(cmd, "status", stateNames)
	whereFlags(cmd, &where)
	return cmd
}

func (a *app) listRFCs(r reading, states []string, asJSON bool) error {
	items, rows := []query.RFC{}, [][]string{{"ID", "STATUS", "RAISED", "ADR", "TITLE"}}
	ledger := query.NewLedger(r.Register)
	for _, rfc := range r.RFCs {
		if len(states) == 0 || slices.Contains(states, string(rfc.State)) {
			item := ledger.ListRFC(rfc)
			if rfc.Path != "" {
				item.File = r.checkout.Display(rfc.Path)
			}
			if asJSON {
				items = append(items, item)
			} else {
				rows = append(rows, []string{item.ID, string(item.Status), item.Raised, strings.Join(item.ADRs, ","), noted(item.Title, item.Note)})
			}
		}
	}
	defer a.noteDoubts(r, func(path string) bool {
		return path == r.files.Register || r.files.Folder && strings.HasPrefix(path, r.files.Register+"/")
	})
	if asJSON {
		return a.printJSON(items)
	}
	if len(rows) == 1 {
		hint := ""
		if len(r.RFCs) == 0 && len(r.ADRs) > 0 {
			hint = "; rfcgate list --adrs shows " + count(len(r.ADRs), "ADR")
		}
		a.noteNone(r, r.files.Register, states, "RFCs", hint)
	}
	return a.printTable(rows)
}

func (a *app) listADRs(r reading, statuses []string, asJSON bool) error {
	items, rows := []query.ADR{}, [][]string{{"ID", "STATUS", "DATE", "TITLE"}}
	ledger, display := query.NewLedger(r.Register), r.displayer()
	for _, adr := range r.ADRs {
		if len(statuses) == 0 || slices.Contains(statuses, adr.Status) || slices.Contains(statuses, adr.Phrase) {
			item := ledger.ListADR(adr, display(adr.Path))
			title := item.Title
			if item.Note != item.Status {
				title = noted(title, item.Note)
			}
			items, rows = append(items, item), append(rows, []string{item.ID, item.Status, item.Date, title})
		}
	}
	defer a.noteDoubts(r, func(path string) bool { return path != r.files.Register })
	if asJSON {
		return a.printJSON(items)
	}
	if len(items) == 0 {
		a.noteNone(r, r.files.Ledger, statuses, "ADRs", "")
	}
	return a.printTable(rows)
}

func noted(title, note string) string {
	if note == "" {
		return title
	}
	return title + " (" + note + ")"
}

func (a *app) noteNone(r reading, path string, states []string, entries, hint string) {
	if r.absent() == nil {
		a.notef("there are no %s in %s%s", strings.TrimSpace(strings.Join(states, " or ")+" "+entries), r.checkout.Display(path), hint)
	}
}

// noteDoubts says when a listing of some files may not be the whole truth.
func (a *app) noteDoubts(r reading, isListed func(path string) bool) {
	if err := r.absent(); err != nil {
		a.notef("%v", err)
	}
	var errs []register.Finding
	for _, f := range r.Lint() {
		switch {
		case !isListed(f.Path):
		case f.Rule == "unreadable-file", f.Rule == "unknown-status" && f.Severity == register.Warning:
			a.notef("%s: %s; %s", r.checkout.Display(f.Path), f.Message, f.Fix)
		case f.Severity == register.Error:
			errs = append(errs, f)
		}
	}
	if len(errs) > 0 {
		a.notef("%s:%d: %s (rfcgate lint shows %s here)", r.checkout.Display(errs[0].Path), errs[0].Line, errs[0].Message, count(len(errs), "error"))
	}
}

var statusColours = map[string]colour{
	"open": cyan, "parked": yellow, "promoted": green, "withdrawn": faint, "unknown": red,
	"accepted": green, "superseded": faint, "deprecated": faint,
}

// printTable takes a heading and rows. A row has its status second, and its
// title last, where the width of its script cannot matter.
func (a *app) printTable(rows [][]string) error {
	if len(rows) == 1 {
		return nil
	}
	widths := make([]int, len(rows[0])-1)
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
	}
	p := a.printer()
	for n, row := range rows {
		for i, cell := range row {
			c, end := plain, "\n"
			if n == 0 {
				c = bold
			} else if i == 1 {
				c = statusColours[cell]
			}
			if cell = cmp.Or(cell, "-"); i < len(widths) {
				end = strings.Repeat(" ", widths[i]+2-utf8.RuneCountInString(cell))
			}
			p.paint(c, cell)
			p.paint(plain, end)
		}
	}
	return p.flush()
}
