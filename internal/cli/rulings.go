package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/register"
)

// rulingPlanner is a planner that is given the RFC to rule on, and who rules.
type rulingPlanner func(r reading, rfc register.RFC, stamp register.Stamp) (edit register.Edit, result string, err error)

// stamped carries out an edit that records who rules.
func (a *app) stamped(cmd *cobra.Command, f *editFlags, decide func(reading, register.Stamp) (plan, error)) error {
	c, err := a.findCheckout(f.where)
	if err != nil {
		return err
	}
	stamp, err := f.stamp(cmd.Context(), c)
	if err != nil {
		return err
	}
	return a.edit(cmd.Context(), c, f, func(r reading) (plan, error) { return decide(r, stamp) })
}

// rule carries out a ruling on one RFC.
func (a *app) rule(cmd *cobra.Command, id string, f *editFlags, decide rulingPlanner) error {
	return a.stamped(cmd, f, func(r reading, stamp register.Stamp) (plan, error) {
		rfc, err := r.rfc(id)
		if err != nil {
			return plan{}, err
		}
		edit, result, err := decide(r, rfc, stamp)
		return plan{register.At{Path: rfc.Path, Edit: edit}, rfc.ID(), func(now register.RFC) string {
			if _, promotes := edit.(register.Promote); promotes {
				return rfc.ID() + " " + promotedTo(rfc, now) + result
			}
			return rfc.ID() + " " + result
		}}, err
	})
}

func (a *app) withdrawCommand() *cobra.Command {
	var (
		f           editFlags
		reason      longText
		favoured    string
		closeThread bool
	)
	cmd := &cobra.Command{
		Use:        "withdraw ID --reason TEXT",
		SuggestFor: []string{"reject", "close", "delete"},
		Short:      "Withdraw an RFC",
		Long:       "Mark an open or parked RFC as withdrawn. The entry stays, with the reason.",
		Example: `  rfcgate withdraw 12 --reason "Carts no longer outlive a visit."
  rfcgate withdraw 12 --in-favour-of 14`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open, register.Parked),
		RunE: func(cmd *cobra.Command, args []string) error {
			var err error
			if favoured == "" {
				err = a.readRequired(cmd, &f, &reason)
			} else {
				err = a.readTexts(cmd, f.where.From, &reason)
			}
			if err != nil {
				return err
			}
			return a.rule(cmd, args[0], &f, func(r reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
				withdraw := register.Withdraw{Number: rfc.Number, Stamp: stamp, Reason: reason.value, CloseThread: closeThread}
				if favoured == "" {
					return withdraw, "withdrawn", nil
				}
				other, err := r.rfc(favoured)
				if withdraw.InFavourOf = other.Number; other.Number == 0 {
					withdraw.Reason = strings.TrimSuffix("in favour of "+other.ID()+", "+reason.value, ", ")
				}
				return withdraw, "withdrawn", err
			})
		},
	}
	reason.add(cmd, "reason", "why")
	cmd.Flags().StringVar(&favoured, "in-favour-of", "", "`ID` of the RFC that replaces it, which is reason enough")
	cmd.Flags().BoolVar(&closeThread, "close-thread", false, "tick the box in its thread file")
	f.add(cmd)
	return cmd
}

func (a *app) parkCommand() *cobra.Command {
	var (
		f      editFlags
		reason longText
		until  string
	)
	cmd := &cobra.Command{
		Use:               "park ID --reason TEXT",
		Short:             "Set an RFC aside for later",
		Example:           `  rfcgate park 12 --reason "Waits for the load test." --until 2027-03-01`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.readRequired(cmd, &f, &reason)
			if until = strings.TrimSpace(until); err == nil && until != "" {
				_, err = dateFlag("--until", until)
			}
			if err != nil {
				return err
			}
			return a.rule(cmd, args[0], &f, func(_ reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
				return register.Park{Number: rfc.Number, Stamp: stamp, Reason: reason.value, Until: until}, "parked", nil
			})
		},
	}
	reason.add(cmd, "reason", "why, and what would bring it back")
	cmd.Flags().StringVar(&until, "until", "", "the day to look at it again, as `YYYY-MM-DD`")
	f.add(cmd)
	return cmd
}

func (a *app) reactivateCommand() *cobra.Command {
	var f editFlags
	cmd := &cobra.Command{
		Use:               "reactivate ID",
		Short:             "Open a parked RFC again",
		Example:           `  rfcgate reactivate 12`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Parked),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.rule(cmd, args[0], &f, func(_ reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
				return register.Reactivate{Number: rfc.Number, Stamp: stamp}, "reactivated", nil
			})
		},
	}
	f.add(cmd)
	return cmd
}

func (a *app) readRequired(cmd *cobra.Command, f *editFlags, text *longText) error {
	if err := a.readTexts(cmd, f.where.From, text); err != nil {
		return err
	}
	return text.required("the register keeps it for whoever asks next")
}
