package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
)

func (a *app) showCommand() *cobra.Command {
	var (
		where  checkout.Where
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "show ID [PATH]",
		Short: "Print one RFC or ADR",
		Long:  "Print one entry as it is written, then its standing if it was replaced or amended.\nA bare number is an RFC's.",
		Example: `  rfcgate show 12
  rfcgate show ADR-0007
  rfcgate show RFC-0012 --json`,
		Args:              arguments("ID", "[PATH]"),
		ValidArgsFunction: a.completeIDs(&where),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.readCheckout(cmd.Context(), withPath(where, args[1:]))
			if err != nil {
				return err
			}
			if id := args[0]; r.namesADR(id) {
				return a.showADR(r, id, asJSON)
			}
			return a.showRFC(r, args[0], asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object with the entry's parts")
	whereFlags(cmd, &where)
	return cmd
}

func (a *app) showRFC(r reading, id string, asJSON bool) error {
	rfc, err := r.rfc(id)
	if err != nil {
		return err
	}
	a.noteNamesakes(rfc.ID(), r.rfcClaims(r.Find(id)))
	shown := query.NewLedger(r.Register).ShowRFC(rfc, r.checkout.Display(cmp.Or(rfc.Path, r.files.Register)))
	if !asJSON {
		return a.printEntry(rfc.Text, shown.Note)
	}
	return a.printJSON(shown)
}

func (a *app) showADR(r reading, id string, asJSON bool) error {
	adr, err := r.adr(id)
	if err != nil {
		return err
	}
	a.noteNamesakes(adr.ID(), r.adrClaims(r.FindADR(id)))
	shown := query.NewLedger(r.Register).ShowADR(adr, r.checkout.Display(adr.Path))
	if !asJSON {
		return a.printEntry(adr.Text, shown.Note)
	}
	return a.printJSON(shown)
}

func (a *app) noteNamesakes(id string, claims []claim) {
	if len(claims) > 1 {
		a.notef("%d entries are numbered %s, and this is the first; rfcgate renumber %[2]s fixes that:%s", len(claims), id, describeClaims(claims))
	}
}

func (a *app) printEntry(text, note string) error {
	heading, rest, _ := strings.Cut(strings.TrimRight(text, "\n")+"\n", "\n")
	p := a.printer()
	p.paint(bold, heading+"\n")
	p.paint(plain, rest)
	if note != "" {
		p.paint(yellow, "\n> Standing: "+note+".\n")
	}
	return p.flush()
}
