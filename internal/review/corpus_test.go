package review_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func eachRealRepository(t *testing.T, test func(t *testing.T, files register.Files, contents *register.Register)) {
	for _, repo := range []string{"mercury-composable", "mercury-go", "mercury", "empty", "madr", "hyades", "log4brains", "arsnova"} {
		t.Run(repo, func(t *testing.T) {
			root := os.DirFS(filepath.Join(testenv.Corpus(t), repo))
			files := must(review.WithOtherFiles(root, must(register.Load(root, "", ""))))
			test(t, files, must(register.Parse(files)))
		})
	}
}

func replacing(files register.Files, path, old, now string) register.Files {
	files.Content = maps.Clone(files.Content)
	files.Content[path] = []byte(strings.Replace(string(files.Content[path]), old, now, 1))
	return files
}

func TestEverydayWorkInRealFilesIsGreen(t *testing.T) {
	eachRealRepository(t, func(t *testing.T, files register.Files, contents *register.Register) {
		green := func(what string, after register.Files) {
			if got := outcome(review.Merged(files, contents, files, after)); got != "green" {
				t.Errorf("%s: %s", what, got)
			}
		}
		stamp := register.Stamp{By: "approver", At: time.Unix(18e8, 0)}
		next := contents.NextRFC()
		raised := must(register.Apply(files, register.Raise{Number: next, At: stamp.At, Wording: register.Wording{Title: "Kafka", Proposal: "Use Kafka."}}))
		green("a raise", raised)
		for _, entry := range contents.RFCs {
			green("a note on "+entry.Number.String(), replacing(files, files.Register, entry.Text, entry.Text+"\n\nIt has shipped."))
			green("renumbering "+entry.Number.String(), must(register.Apply(files, register.Renumber{From: entry.Number, To: next})))
		}
		for _, adr := range contents.ADRs {
			if renumbered, err := register.Apply(files, register.RenumberADR{From: adr.Number, To: contents.NextADR()}); err == nil {
				green("renumbering "+adr.Number.String(), renumbered)
			}
		}
		promoted := must(register.Apply(raised, register.Promote{Number: next, ADR: contents.NextADR(), Stamp: stamp, Draft: register.Draft{Title: "Kafka", Decision: "Use Kafka."}}))
		if r := review.Merged(raised, nil, raised, promoted); len(r.Groups) != 1 || len(r.Faults) > 0 {
			t.Errorf("a promotion takes more than one click: %s", outcome(r))
		}
	})
}

func TestOneChangedLetterInARealADRIsNeverGreen(t *testing.T) {
	eachRealRepository(t, func(t *testing.T, files register.Files, contents *register.Register) {
		random := rand.New(rand.NewPCG(3, 4))
		for _, adr := range contents.ADRs {
			// The head is where a digest sees least.
			for _, at := range []int{random.IntN(min(len(adr.Text), 250)), random.IntN(len(adr.Text))} {
				after := replacing(files, adr.Path, adr.Text, adr.Text[:at]+"q"+adr.Text[at:])
				if outcome(review.Merged(files, contents, files, after)) == "green" {
					t.Errorf("%s is green with a q after %q", adr.Path, adr.Text[max(0, at-30):at])
				}
			}
		}
	})
}

func TestStartingARegisterIsGreen(t *testing.T) {
	empty := tree{}.load()
	wantOutcome(t, review.Merged(empty, nil, empty, must(register.Init(empty))), "green")
}
