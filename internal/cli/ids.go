package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/register"
)

// namesADR reports whether an id is an ADR's. A bare number is an RFC's.
func namesADR(id string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(id)), "adr")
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

func adrArguments(ids []string) ([]register.ADRNumber, error) {
	var numbers []register.ADRNumber
	for _, id := range ids {
		number, err := adrArgument(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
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
				ids = append(ids, cobra.CompletionWithDesc(rfc.Number.String(), printable(rfc.Title)))
			}
		}
		if len(states) == 0 {
			for _, adr := range r.ADRs {
				ids = append(ids, cobra.CompletionWithDesc(adr.Number.String(), printable(adr.Title)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeWords offers a shell a flag's possible values.
func completeWords(cmd *cobra.Command, flag string, words []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}
