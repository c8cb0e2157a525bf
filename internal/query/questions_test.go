package query

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func corpus(t *testing.T, repository string) *register.Register {
	t.Helper()
	root := path.Join(testenv.Corpus(t), repository)
	var layout register.Layout
	if repository == "react-rfcs" {
		layout.Proposals = "text"
	}
	files, err := register.LoadLayout(os.DirFS(root), layout)
	if err != nil {
		t.Fatal(err)
	}
	r, err := register.Parse(files)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// answered counts the questions of a file whose entry is among the first three hits.
func answered(t *testing.T, file string) (right, asked int) {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line[0] == '#' {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), " | ")
		hits := Search(corpus(t, cells[0]), cells[2])
		at := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == cells[1] || strings.HasPrefix(path.Base(h.File), cells[1]) })
		if asked++; 0 <= at && at < 3 {
			right++
		} else {
			t.Logf("%s: %q has %s at place %d of %d", cells[0], cells[2], cells[1], at+1, len(hits))
		}
	}
	t.Logf("%d of %d", right, asked)
	return right, asked
}

func TestQuestionsOnTheCorpusFindTheirEntries(t *testing.T) {
	for _, file := range []string{"questions.txt", "questions-held-out.txt"} {
		t.Run(file, func(t *testing.T) {
			if right, asked := answered(t, file); right*10 < asked*9 {
				t.Errorf("only %d of %d are in the top three", right, asked)
			}
		})
	}
}

func TestQuestionsOnOtherSubjectsFindNothing(t *testing.T) {
	for _, repository := range []string{"mercury-composable", "mercury-go", "hyades", "madr", "log4brains", "react-rfcs"} {
		r := corpus(t, repository)
		for _, question := range []string{
			"what did we decide about penguins?", "what is our policy on pensions?", "who waters the plants in the kitchen?",
			"which espresso machine should we buy?", "can I expense a hotel for the conference?", "会議室の予約はどうしますか",
			"zebra migration season", "when do the birds migrate south?", "what is the dress code for the christmas party?", "do we encrypt backups?",
		} {
			if hits := Search(r, question); len(hits) > 0 {
				t.Errorf("%s: %q finds %d, first %s", repository, question, len(hits), hits[0].Title)
			}
		}
	}
}
