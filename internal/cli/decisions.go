package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// The rulings in this file are on a decision that has been made.

func (a *app) amendCommand() *cobra.Command {
	return a.onDecision(&cobra.Command{
		Use:   "amend ID --notes TEXT",
		Short: "Add a dated note to a decision and its RFC",
		Long:  "Add a dated note to a promoted RFC and its ADR, or to an ADR that has no RFC.",
		Example: `  rfcgate amend 12 --notes "Carts now expire after two weeks."
  rfcgate amend ADR-0003 --notes "This covers the mobile app too."`,
	}, "notes", "what changed", planAmend)
}

func planAmend(r reading, id string, stamp register.Stamp, note string) (plan, error) {
	if r.namesADR(id) {
		adr, err := r.decision(id)
		if err != nil {
			return plan{}, err
		}
		i := slices.IndexFunc(r.RFCs, func(rfc register.RFC) bool { return slices.Equal(rfc.ADRIDs(), []string{adr.ID()}) })
		if i < 0 {
			return plan{register.AmendADR{ADR: adr.Number, Path: adr.Path, Stamp: stamp, Note: note}, adr.ID(), saying(adr.ID() + " amended")}, nil
		}
		id = r.RFCs[i].ID()
	}
	rfc, err := r.rfc(id)
	said := rfc.ID() + " amended"
	for _, adr := range rfc.ADRIDs() {
		if len(r.FindADR(adr)) == 0 {
			said += "; " + adr + " is not in the ledger, so it has no note"
		}
	}
	return plan{register.At{Path: rfc.Path, Edit: register.Amend{Number: rfc.Number, Stamp: stamp, Note: note}}, rfc.ID(), saying(said)}, err
}

func (a *app) deprecateCommand() *cobra.Command {
	return a.onDecision(&cobra.Command{
		Use:        "deprecate ADR --reason TEXT",
		SuggestFor: []string{"retire", "obsolete", "supersede"},
		Short:      "End a decision that nothing replaces",
		Long: `Mark a decision as deprecated, so that it is no longer in force. The entry stays,
with the reason. To replace a decision, use promote --supersedes.`,
		Example: `  rfcgate deprecate ADR-0003 --reason "We no longer keep carts."`,
	}, "reason", "why it no longer holds", func(r reading, id string, stamp register.Stamp, reason string) (plan, error) {
		adr, err := r.decision(id)
		if standing := query.NewLedger(r.Register).Of(adr); err == nil && !standing.InForce {
			err = fmt.Errorf("%s is %s, so there is nothing to deprecate; rfcgate list --adrs shows what is in force", adr.ID(), standing.Note)
		}
		return plan{register.Deprecate{ADR: adr.Number, Path: adr.Path, Stamp: stamp, Reason: reason}, adr.ID(), saying(adr.ID() + " deprecated")}, err
	})
}

// decision returns the one ADR that an id names. A bare number is an ADR's.
func (r reading) decision(id string) (register.ADR, error) {
	adrs, rfcs := r.FindADR(id), r.Find(id)
	_, bare := register.ParseADRNumber(id)
	switch {
	case len(adrs) > 1:
		return register.ADR{}, fmt.Errorf("%d entries go by %s; name one by its file, or renumber it:%s", len(adrs), id, describeClaims(r.adrClaims(adrs)))
	case len(adrs) == 1, len(rfcs) == 0, bare && r.files.Ledger != r.files.Register:
		return r.adr(id)
	case len(rfcs[0].ADRIDs()) > 0:
		return register.ADR{}, usagef("%s is an RFC; name its decision, %s", rfcs[0].ID(), rfcs[0].ADRIDs()[0])
	}
	return register.ADR{}, fmt.Errorf("%s is %s, so it is no decision; to end a proposal, withdraw it", rfcs[0].ID(), rfcs[0].State)
}

// onDecision makes cmd a ruling that takes an id and one required text.
func (a *app) onDecision(cmd *cobra.Command, flag, usage string, decide func(r reading, id string, stamp register.Stamp, text string) (plan, error)) *cobra.Command {
	var (
		f    editFlags
		text longText
	)
	cmd.Args, cmd.ValidArgsFunction = arguments("ID"), a.completeIDs(&f.where, register.Promoted)
	if cmd.Name() == "deprecate" {
		cmd.Args, cmd.ValidArgsFunction = arguments("ADR"), a.completeDecisions(&f.where)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.readRequired(cmd, &f, &text); err != nil {
			return err
		}
		return a.stamped(cmd, &f, func(r reading, stamp register.Stamp) (plan, error) { return decide(r, args[0], stamp, text.value) })
	}
	text.add(cmd, flag, usage)
	f.add(cmd)
	return cmd
}
