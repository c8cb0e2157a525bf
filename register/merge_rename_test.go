package register_test

import (
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func TestAProposalRenamedOnBothSidesConflictsUnlessTheNamesAgree(t *testing.T) {
	named := func(stem string) register.Files {
		return register.Files{Register: "text", Ledger: "text", Folder: true, Content: map[string][]byte{"text/" + stem + ".md": []byte("# Hooks\n\nUse hooks.\n")}}
	}
	for theirs, want := range map[string]int{"0002-hooks": 0, "0003-hooks": 1} {
		if _, conflicts, err := register.Merge(named("0000-hooks"), named("0002-hooks"), named(theirs)); err != nil || len(conflicts) != want {
			t.Errorf("with %s: %v, %v", theirs, conflicts, err)
		}
	}
}
