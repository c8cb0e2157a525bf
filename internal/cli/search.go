package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
)

func (a *app) searchCommand() *cobra.Command {
	var (
		where  checkout.Where
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Search the RFCs and ADRs",
		Long: `Search the register and the ledger with a question or some words, best match first.
Finding nothing is no error.`,
		Example: `  rfcgate search redis carts
  rfcgate search "what did we decide about retries?" --json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			words := strings.TrimSpace(strings.Join(args, " "))
			if words == "" {
				return usagef("WORDS is missing")
			}
			r, err := a.readCheckout(cmd.Context(), where)
			if err == nil {
				err = r.absent()
			}
			if err != nil {
				return err
			}
			hits, display := query.Search(r.Register, words), r.displayer()
			for i := range hits {
				hits[i].File = display(hits[i].File)
			}
			if asJSON {
				return a.printJSON(hits)
			}
			if len(hits) == 0 {
				a.notef("nothing matches %q; try fewer or other words", words)
			}
			return a.printHits(hits)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	whereFlags(cmd, &where)
	return cmd
}

func (a *app) printHits(hits []query.Hit) error {
	p := a.printer()
	for _, hit := range hits {
		p.paint(bold, hit.ID+"  "+hit.Title)
		if status := hit.Described(hit.Status); hit.Note != "" {
			p.paint(yellow, " ("+status+")")
		} else if status != "" {
			p.printf(" (%s)", status)
		}
		p.paint(faint, fmt.Sprintf("\n  %s:%d\n", hit.File, hit.Line))
		if hit.Excerpt != "" {
			p.printf("  %s\n", hit.Excerpt)
		}
	}
	return p.flush()
}
