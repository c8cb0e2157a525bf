package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

func (a *app) showCommand() *cobra.Command {
	var (
		where  checkout.Where
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "show ID [PATH]",
		Short: "Print one RFC or ADR",
		Long:  "Print one entry as it is written. A bare number is an RFC's.",
		Example: `  rfcgate show 12
  rfcgate show ADR-0007
  rfcgate show RFC-0012 --json`,
		Args:              arguments("ID", "[PATH]"),
		ValidArgsFunction: a.completeIDs(&where),
		RunE: func(cmd *cobra.Command, args []string) error {
			show, err := a.entryShower(args[0], asJSON)
			if err != nil {
				return err
			}
			r, err := a.readCheckout(cmd.Context(), withPath(where, args[1:]))
			if err != nil {
				return err
			}
			return show(r)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object with the entry's parts")
	whereFlags(cmd, &where)
	return cmd
}

// entryShower reads an id, and returns the function that shows its entry.
func (a *app) entryShower(id string, asJSON bool) (func(reading) error, error) {
	if namesADR(id) {
		number, err := adrArgument(id)
		// No edit takes the number 0, but MADR's folders start at it.
		if strings.HasSuffix(id, "0") && strings.Trim(strings.ToLower(id), "adr-0 ") == "" {
			number, err = 0, nil
		}
		return func(r reading) error { return a.showADR(r, number, asJSON) }, err
	}
	number, err := rfcArgument(id)
	return func(r reading) error { return a.showRFC(r, number, asJSON) }, err
}

func (a *app) showRFC(r reading, number register.RFCNumber, asJSON bool) error {
	rfc, err := r.rfc(number)
	if err != nil {
		return err
	}
	a.noteNamesakes(number.String(), rfcClaims(r, number))
	if !asJSON {
		return a.printEntry(rfc.Text)
	}
	return a.printJSON(query.ShowRFC(rfc, r.registerPath()))
}

func (a *app) showADR(r reading, number register.ADRNumber, asJSON bool) error {
	adr, err := r.adr(number)
	if err != nil {
		return err
	}
	a.noteNamesakes(number.String(), adrClaims(r, number))
	if !asJSON {
		return a.printEntry(adr.Text)
	}
	return a.printJSON(query.ShowADR(adr, r.checkout.Display(adr.Path)))
}

func (a *app) noteNamesakes(id string, claims []claim) {
	if len(claims) > 1 {
		a.notef("%d entries are numbered %s, and this is the first; rfcgate renumber %[2]s mends that:%s", len(claims), id, describeClaims(claims))
	}
}

func (a *app) printEntry(text string) error {
	heading, rest, _ := strings.Cut(strings.TrimRight(text, "\n")+"\n", "\n")
	p := a.printer()
	p.paint(bold, heading+"\n")
	p.paint(plain, rest)
	return p.flush()
}
