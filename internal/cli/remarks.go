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
	var (
		f      editFlags
		reason longText
	)
	cmd := &cobra.Command{
		Use:               "hold ID --reason TEXT",
		Short:             "Approve an RFC, but hold its promotion",
		Long:              "Record that an open RFC is approved, and what its promotion waits for. The RFC stays open.",
		Example:           `  rfcgate hold 12 --reason "The migration has to ship first."`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.readRequired(cmd, &f, &reason); err != nil {
				return err
			}
			return a.rule(cmd, args[0], &f, func(_ reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
				return register.Hold{Number: rfc.Number, Stamp: stamp, Reason: reason.value}, "approved and held", nil
			})
		},
	}
	reason.add(cmd, "reason", "what the promotion waits for")
	f.add(cmd)
	return cmd
}
