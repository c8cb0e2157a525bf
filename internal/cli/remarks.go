package cli

import (
	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/register"
)

// The rulings in this file add to an entry and leave its state as it is.

func (a *app) settleCommand() *cobra.Command {
	var (
		f       editFlags
		notes   longText
		options []string
	)
	cmd := &cobra.Command{
		Use:   "settle ID",
		Short: "Record a round of answers in an undecided RFC",
		Long:  "Answer some of an RFC's questions, or pick an option for now. The RFC stays undecided.",
		Example: `  rfcgate settle 12 --notes "Carts expire after a week."
  rfcgate settle 12 --option a`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open, register.Parked),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.readTexts(cmd, f.where.From, &notes); err != nil {
				return err
			}
			letters := optionLetters(options)
			if notes.value == "" && len(letters) == 0 {
				return usagef("nothing to settle; give --notes, --option or both")
			}
			return a.rule(cmd, args[0], &f, func(_ reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
				return register.Settle{Number: rfc.Number, Stamp: stamp, Options: letters, Notes: notes.value}, "settled in part", nil
			})
		},
	}
	cmd.Flags().StringSliceVar(&options, "option", nil, "`LETTERS` of the options picked for now")
	notes.add(cmd, "notes", "what is settled")
	f.add(cmd)
	return cmd
}

func (a *app) holdCommand() *cobra.Command {
	return a.remark(&cobra.Command{
		Use:     "hold ID --reason TEXT",
		Short:   "Approve an RFC, but hold its promotion",
		Long:    "Record that an open RFC is approved, and what its promotion waits for. The RFC stays open.",
		Example: `  rfcgate hold 12 --reason "The migration has to ship first."`,
	}, register.Open, "reason", "what the promotion waits for", func(_ reading, rfc register.RFC, stamp register.Stamp, text string) (register.Edit, string) {
		return register.Hold{Number: rfc.Number, Stamp: stamp, Reason: text}, "approved and held"
	})
}

func (a *app) amendCommand() *cobra.Command {
	return a.remark(&cobra.Command{
		Use:     "amend ID --notes TEXT",
		Short:   "Add a dated note to a promoted RFC and its ADR",
		Example: `  rfcgate amend 12 --notes "Carts now expire after two weeks."`,
	}, register.Promoted, "notes", "what changed", func(r reading, rfc register.RFC, stamp register.Stamp, text string) (register.Edit, string) {
		result := "amended"
		for _, n := range rfc.ADRs {
			if _, found := r.ADR(n); !found {
				result += "; " + n.String() + " is not in the ledger, so it has no note"
			}
		}
		return register.Amend{Number: rfc.Number, Stamp: stamp, Note: text}, result
	})
}

// remark makes cmd a ruling that takes one required text, on an RFC in the given state.
func (a *app) remark(cmd *cobra.Command, state register.State, flag, usage string, edit func(reading, register.RFC, register.Stamp, string) (register.Edit, string)) *cobra.Command {
	var (
		f    editFlags
		text longText
	)
	cmd.Args, cmd.ValidArgsFunction = arguments("ID"), a.completeIDs(&f.where, state)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.readRequired(cmd, &f, &text); err != nil {
			return err
		}
		return a.rule(cmd, args[0], &f, func(r reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
			made, result := edit(r, rfc, stamp, text.value)
			return made, result, nil
		})
	}
	text.add(cmd, flag, usage)
	f.add(cmd)
	return cmd
}
