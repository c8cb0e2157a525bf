package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
)

func (a *app) forCommand() *cobra.Command {
	var (
		where  checkout.Where
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "for PATH...",
		Short: "List the decisions that govern some files",
		Long: `List the decisions in force whose "Applies to" covers any of the files or folders,
then those whose text names one. The paths need not exist. Finding nothing is no error.`,
		Example: `  rfcgate for billing/tax.go
  git diff --name-only main | xargs rfcgate for --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || slices.Contains(args, "") {
				return usagef("PATH is missing or empty; name a file or a folder")
			}
			r, err := a.readCheckout(cmd.Context(), where)
			if err == nil {
				err = r.absent()
			}
			if err != nil {
				return err
			}
			rows, err := governing(cmd.Context(), r, where.From, args)
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(rows)
			}
			if len(rows) == 0 {
				a.notef("no decision in force applies to %s, or names it; rfcgate search finds decisions by their subject", strings.Join(args, " or "))
			}
			return a.printGoverning(rows)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	whereFlags(cmd, &where)
	return cmd
}

func governing(ctx context.Context, r reading, from string, typed []string) ([]query.Governing, error) {
	var paths, folders, within []string
	for _, name := range typed {
		path, err := r.checkout.InRepository(under(from, name))
		if err != nil {
			return nil, usageError{err}
		}
		if strings.HasSuffix(path, "/") {
			folders = append(folders, path)
		} else if strings.HasSuffix(name, "/") {
			path += "/"
		}
		paths = append(paths, path)
	}
	if len(folders) > 0 {
		var err error
		if within, err = r.checkout.Paths(ctx, folders...); err != nil {
			return nil, err
		}
	}
	rows, display := query.For(r.Register, paths, within...), r.displayer()
	for i := range rows {
		rows[i].File = display(rows[i].File)
	}
	return rows, nil
}

// displayer is Checkout.Display for many rows, which mostly name one file.
func (r reading) displayer() func(name string) string {
	var last, shown string
	return func(name string) string {
		if name != last {
			last, shown = name, r.checkout.Display(name)
		}
		return shown
	}
}

func (a *app) printGoverning(rows []query.Governing) error {
	p := a.printer()
	for _, row := range rows {
		p.paint(bold, row.ID+"  "+row.Title)
		if row.Note != "" {
			p.paint(yellow, " ("+row.Note+")")
		}
		p.printf("\n  %s", row.Why())
		p.paint(faint, fmt.Sprintf("  %s:%d\n", row.File, row.Line))
	}
	return p.flush()
}
