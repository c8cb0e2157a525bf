package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// namesADR reports whether an id is that of an entry of the ledger. A bare number is an RFC's.
func (r reading) namesADR(id string) bool {
	if _, bare := register.ParseRFCNumber(id); bare || len(r.Find(id)) > 0 || r.files.Ledger == r.files.Register {
		return false
	}
	return len(r.FindADR(id)) > 0 || strings.HasPrefix(strings.ToLower(strings.TrimSpace(id)), "adr")
}

func rfcArgument(id string) (register.RFCNumber, error) {
	number, ok := register.ParseRFCNumber(id)
	if !ok {
		return 0, usagef("%q is not an RFC's id; write it as RFC-0012, or just 12", id)
	}
	return number, nil
}

func adrArgument(id string) (register.ADRNumber, error) {
	number, ok := register.ParseADRNumber(id)
	if !ok {
		return 0, usagef("%q is not an ADR's id; write it as ADR-0007", id)
	}
	return number, nil
}

// adrTargets reads the ids of the decisions that a promotion supersedes or amends:
// as numbers, and as paths where a folder's file is named.
func (r reading) adrTargets(ids []string) (numbers []register.ADRNumber, files []string, err error) {
	for _, id := range ids {
		if found := r.FindADR(id); len(found) == 1 && found[0].Path != r.files.Ledger {
			files = append(files, found[0].Path)
			continue
		}
		if found := r.Find(id); len(found) == 1 && r.files.Folder && r.files.Ledger == r.files.Register {
			return nil, nil, fmt.Errorf("%s is %s, and only a decision can be superseded or amended; to end a proposal, withdraw it", found[0].ID(), found[0].State)
		}
		number, err := adrArgument(id)
		if err != nil {
			return nil, nil, err
		}
		numbers = append(numbers, number)
	}
	return numbers, files, nil
}

// completeIDs offers a shell the RFCs in the given states, or with none, every entry.
func (a *app) completeIDs(where *checkout.Where, states ...register.State) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var ids []cobra.Completion
		r, err := a.readCheckout(cmd.Context(), *where)
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		for _, rfc := range r.RFCs {
			if len(states) == 0 || slices.Contains(states, rfc.State) {
				ids = append(ids, cobra.CompletionWithDesc(rfc.ID(), printable(rfc.Title)))
			}
		}
		if len(states) == 0 && r.files.Ledger != r.files.Register {
			for _, adr := range r.ADRs {
				ids = append(ids, cobra.CompletionWithDesc(adr.ID(), printable(adr.Title)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeDecisions offers a shell the decisions in force.
func (a *app) completeDecisions(where *checkout.Where) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		if r, err := a.readCheckout(cmd.Context(), *where); err == nil && len(args) == 0 {
			for _, adr := range query.NewLedger(r.Register).InForce() {
				ids = append(ids, cobra.CompletionWithDesc(adr.ID(), printable(adr.Title)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeWords offers a shell a flag's possible values.
func completeWords(cmd *cobra.Command, flag string, words []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
