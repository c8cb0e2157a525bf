package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/register"
)

func (a *app) reviseCommand() *cobra.Command {
	var (
		f editFlags
		w wordingFlags
	)
	cmd := &cobra.Command{
		Use:   "revise ID",
		Short: "Reword an undecided RFC",
		Long: `Replace an RFC's title, proposal, options or "Applies to". What is not given
stays as it is; --options "" and --applies-to "" remove theirs. A ruling that has
not landed yet lapses.`,
		Example: `  rfcgate revise 12 --title "Keep carts in Valkey"
  rfcgate revise 12 --proposal-file carts.md --dry-run`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open, register.Parked),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.revise(cmd, args[0], &f, &w) },
	}
	w.add(cmd)
	f.add(cmd, "by", "date")
	return cmd
}

func (a *app) revise(cmd *cobra.Command, id string, f *editFlags, w *wordingFlags) error {
	if err := a.readTexts(cmd, f.where.From, &w.proposal, &w.options); err != nil {
		return err
	}
	switch retitled := cmd.Flags().Changed("title"); {
	case !retitled && !w.proposal.given && !w.options.given && w.appliesTo == nil:
		return usagef("nothing to revise; give --title, --proposal, --options or --applies-to")
	case retitled && strings.TrimSpace(w.title) == "":
		return usagef("--title is empty; leave it out to keep the title")
	case w.proposal.given && w.proposal.value == "":
		return usagef("--proposal is empty; leave it out to keep the proposal")
	}
	c, err := a.findCheckout(f.where)
	if err != nil {
		return err
	}
	err = a.edit(cmd.Context(), c, f, func(r reading) (plan, error) {
		rfc, err := r.rfc(id)
		if err != nil {
			return plan{}, err
		}
		wording := rfc.Wording()
		wording.Title = cmp.Or(w.title, wording.Title)
		wording.Proposal = cmp.Or(w.proposal.value, wording.Proposal)
		if w.options.given {
			wording.Options = w.options.value
		}
		if w.appliesTo != nil {
			wording.AppliesTo = cmp.Or(w.patterns(), register.NoPatterns)
		}
		return plan{register.At{Path: rfc.Path, Edit: register.Revise{Number: rfc.Number, Wording: wording}}, rfc.ID(), saying(rfc.ID() + " revised")}, nil
	})
	return a.warnUnless(err, w.letteringWarning())
}
