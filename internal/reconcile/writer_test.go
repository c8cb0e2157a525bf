package reconcile

import (
	"errors"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// The writer has no repository here, so any write would panic.
func TestAnUnknownStepIsAnErrorAndWritesNothing(t *testing.T) {
	if err := new(writer).step(t.Context(), gate.Write{Step: "rebase", Pull: 7}); !errors.Is(err, errDefect) {
		t.Errorf("got %v, want errDefect", err)
	}
}
