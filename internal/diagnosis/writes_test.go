package diagnosis_test

import (
	"context"
	"slices"
	"testing"

	"github.com/rfcgate/rfcgate/internal/diagnosis"
)

func TestAnInterruptEndsTheStepsButNotTheWriteOrTheCleanUp(t *testing.T) {
	const trial diagnosis.Trial = "Card"
	ctx, interrupt := context.WithCancel(t.Context())
	say := func(detail string) diagnosis.Step {
		return func(ctx context.Context) diagnosis.Finding {
			interrupt()
			if ctx.Err() != nil {
				return trial.Fail("cancelled", "")
			}
			return trial.Pass(detail)
		}
	}
	var got []string
	diagnosis.Writes{Register: "shop", Steps: func(r *diagnosis.Run) {
		r.CleanUp(say("deleted the card"))
		r.CleanUp(func(context.Context) diagnosis.Finding { return diagnosis.Finding{} })
		r.CleanUp(say("deleted the reply"))
		if !r.Step(say("posted")) || r.Step(say("updated")) {
			t.Error("want the step in progress to pass, and the next not to be taken")
		}
	}}.Perform(ctx, func(f diagnosis.Finding) { got = append(got, f.Register+": "+f.Detail) })
	if want := []string{"shop: posted", "shop: deleted the reply", "shop: deleted the card"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
