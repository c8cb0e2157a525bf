package register_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/rfcgate/rfcgate/register"
)

var approver = register.Stamp{By: "Approver", At: time.Date(2026, 12, 2, 9, 14, 3, 0, time.UTC)}

func decoded[E register.Edit](edit E, fields string) (register.Edit, error) {
	decoder := json.NewDecoder(strings.NewReader(fields))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&edit)
	return edit, err
}

// editFrom reads a line of a case: the edit's type, then its fields as JSON.
func editFrom(line string) (register.Edit, error) {
	switch kind, fields, _ := strings.Cut(line, " "); kind {
	case "Raise":
		return decoded(register.Raise{At: approver.At}, fields)
	case "Revise":
		return decoded(register.Revise{}, fields)
	case "Promote":
		return decoded(register.Promote{Stamp: approver}, fields)
	case "Withdraw":
		return decoded(register.Withdraw{Stamp: approver}, fields)
	case "Park":
		return decoded(register.Park{Stamp: approver}, fields)
	case "Reactivate":
		return decoded(register.Reactivate{Stamp: approver}, fields)
	case "Settle":
		return decoded(register.Settle{Stamp: approver}, fields)
	case "Hold":
		return decoded(register.Hold{Stamp: approver}, fields)
	case "Amend":
		return decoded(register.Amend{Stamp: approver}, fields)
	case "Renumber":
		return decoded(register.Renumber{}, fields)
	case "RenumberADR":
		return decoded(register.RenumberADR{}, fields)
	}
	return nil, fmt.Errorf("unknown edit: %s", line)
}

func applied(t failer, files register.Files, edit register.Edit) register.Files {
	t.Helper()
	after, err := register.Apply(files, edit)
	if err != nil {
		t.Fatalf("%T: %v", edit, err)
	}
	return after
}

func diffOfFiles(before, after register.Files) string {
	var out strings.Builder
	for _, name := range after.Changed(before) {
		old := string(before.Content[name])
		diff, _ := udiff.ToUnified(name, name, old, udiff.Lines(old, string(after.Content[name])), 1)
		_, diff, _ = strings.Cut(diff, "\n")
		out.WriteString(strings.ReplaceAll(diff, "\n \n", "\n\n"))
	}
	return out.String()
}

// A case's edits are made in turn, and it wants each one's diff or refusal.
// They are made again on the files as other editors save them.
func TestEditCases(t *testing.T) {
	eachArchive(t, "edit", func(t *testing.T, in map[string]string) string {
		files := filesUnder(t, in, "")
		var out strings.Builder
		for line := range strings.Lines(in["edits"]) {
			edit, err := editFrom(line)
			if err != nil {
				t.Fatal(err)
			}
			kind, _, _ := strings.Cut(line, " ")
			given := maps.Clone(files.Content)
			after, err := register.Apply(files, edit)
			if changed := files.Changed(register.Files{Content: given}); changed != nil {
				t.Errorf("%s changed its argument: %v", kind, changed)
			}
			if err != nil {
				fmt.Fprintf(&out, "=== %s is refused: %v\n", kind, err)
				continue
			}
			fmt.Fprintf(&out, "=== %s\n%s", kind, diffOfFiles(files, after))
			checkSavedOtherwise(t, files, after, edit)
			files = after
		}
		return out.String()
	})
}

func checkSavedOtherwise(t *testing.T, before, after register.Files, edit register.Edit) {
	t.Helper()
	for way, save := range map[string]func(string) string{
		"CRLF and a BOM":   asWindowsSaves,
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		saved := before
		saved.Content = map[string][]byte{}
		for name, content := range before.Content {
			saved.Content[name] = []byte(save(string(content)))
		}
		got := applied(t, saved, edit)
		for name := range before.Content {
			if want, kept := after.Content[name]; kept && len(before.Content[name]) > 0 && string(got.Content[name]) != save(string(want)) {
				t.Errorf("%T with %s: %s is\n%q\nwant\n%q", edit, way, name, got.Content[name], save(string(want)))
			}
		}
	}
}

// lifeOf returns edits of every kind, which fit an open RFC in this order.
func lifeOf(rfc register.RFC, r *register.Register) []register.Edit {
	n, next, adr, wording := rfc.Number, r.NextRFC(), r.NextADR(), rfc.Wording()
	wording.Proposal += "\n\nOne more thought."
	return []register.Edit{
		register.Hold{Number: n, Stamp: approver, Reason: "the release"},
		register.Revise{Number: n, Wording: wording},
		register.Settle{Number: n, Stamp: approver, Notes: "One key."},
		register.Park{Number: n, Stamp: approver, Reason: "later"},
		register.Reactivate{Number: n, Stamp: approver},
		register.Promote{Number: n, ADR: adr, Stamp: approver, Draft: register.Draft{Decision: "Do it."}},
		register.Amend{Number: n, Stamp: approver, Note: "Two keys."},
		register.Raise{Number: next, At: approver.At, Wording: register.Wording{Title: "Another", Proposal: "More."}},
		register.Withdraw{Number: next, Stamp: approver, Reason: "no"},
		register.RenumberADR{From: adr, To: adr + 1},
	}
}

// checkLife makes every kind of edit to an entry, and wants the bytes above
// and below it, and the lint errors, to stay as they were.
func checkLife(t *testing.T, files register.Files, n register.RFCNumber) {
	t.Helper()
	r := registerFrom(t, files)
	rfc, _ := r.RFC(n)
	lines := strings.SplitAfter(string(files.Content[files.Register]), "\n")
	above, below := strings.Join(lines[:r.RFCs[0].Line-1], ""), strings.Join(lines[rfc.Line+strings.Count(rfc.Text, "\n"):], "")
	between := strings.Join(lines[r.RFCs[0].Line-1:rfc.Line], "")
	if same := applied(t, files, register.Revise{Number: n, Wording: rfc.Wording()}); same.Changed(files) != nil {
		t.Errorf("an unchanged wording made a change:\n%s", diffOfFiles(files, same))
	}
	for _, edit := range lifeOf(rfc, r) {
		files = applied(t, files, edit)
		text := string(files.Content[files.Register])
		if !strings.HasPrefix(text, above) || !strings.HasSuffix(text, below) || !strings.Contains(text, strings.TrimPrefix(between, "\ufeff")) {
			t.Fatalf("%T changed bytes outside %s:\n%s", edit, n, text)
		}
	}
	if before, after := lintErrors(r), lintErrors(registerFrom(t, files)); len(after) > len(before) {
		t.Errorf("the edits brought lint errors: %v", after)
	}
}

func lintErrors(r *register.Register) (found []register.Finding) {
	for _, f := range r.Lint() {
		if f.Severity == register.Error {
			found = append(found, f)
		}
	}
	return found
}

func TestEverySpellingCanBeEdited(t *testing.T) {
	for _, f := range spellings(t) {
		t.Run(f.Name, func(t *testing.T) { checkLife(t, onlyRegister(string(f.Data)), 12) })
	}
}

func TestCorpusCanBeEdited(t *testing.T) {
	for repo, want := range map[string]string{
		"mercury-composable": "10 RFCs, 15 ADRs, next RFC-0011 and ADR-0032",
		"mercury-go":         "6 RFCs, 8 ADRs, next RFC-0007 and ADR-0010",
		"mercury":            "0 RFCs, 13 ADRs, next RFC-0001 and ADR-0014",
		"madr":               "0 RFCs, 19 ADRs, next RFC-0001 and ADR-0019",
		"empty":              "0 RFCs, 0 ADRs, next RFC-0001 and ADR-0001",
	} {
		t.Run(repo, func(t *testing.T) {
			files := realFiles(t, repo)
			r := registerFrom(t, files)
			if got := fmt.Sprintf("%d RFCs, %d ADRs, next %s and %s", len(r.RFCs), len(r.ADRs), r.NextRFC(), r.NextADR()); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			for _, a := range r.ADRs {
				if (register.ADR{Text: a.Text}).Digest() != a.Digest() {
					t.Errorf("%s does not read the same on its own", a.Number)
				}
			}
			files = applied(t, files, register.Raise{Number: r.NextRFC(), At: approver.At, Wording: register.Wording{Title: "New", Proposal: "Text."}})
			for _, rfc := range registerFrom(t, files).RFCs {
				if rfc.State == register.Open {
					checkLife(t, files, rfc.Number)
					checkDraftLands(t, files, rfc)
				}
				applied(t, files, register.Renumber{From: rfc.Number, To: 40})
			}
		})
	}
}

func checkDraftLands(t *testing.T, files register.Files, rfc register.RFC) {
	t.Helper()
	var choice register.Choice
	if len(rfc.Options()) > 0 {
		choice.Options = []string{"a"}
	}
	draft, err := rfc.Draft(choice)
	if err != nil {
		t.Fatal(err)
	}
	after := registerFrom(t, applied(t, files, register.Promote{Number: rfc.Number, ADR: 50, Stamp: approver, Options: choice.Options, Draft: draft}))
	adr, _ := after.ADR(50)
	if body := strings.ReplaceAll(adr.Body(), `\`, ""); !strings.Contains(body, strings.ReplaceAll(draft.Decision, `\`, "")) || !strings.Contains(body, rfc.Number.String()) {
		t.Errorf("the ADR of %s lacks the decision or the pointer back:\n%s", rfc.Number, body)
	}
}

func TestTitlesAreKeptExactly(t *testing.T) {
	threads := map[string]bool{}
	for i, title := range []string{
		"R&D plan", `A \| B`, "Fix STATUS codes", "在庫の予約", "予約の在庫", `Use $HOME and \1`, "C# {#or} F#", "C #", "Ends {#x}",
		"<!-- x", "List<T>", "— dash", "4. Step", "ADR-0003 again", "**bold**", "`<b>`", `back\`, "None", "[x](y)",
	} {
		for _, ledger := range []string{"ADR.md", "doc/adr", "docs/decisions"} {
			n := register.RFCNumber(i + 1)
			files := register.Files{Ledger: ledger, Content: map[string][]byte{"memory/vision.md": nil}}
			id := register.ThreadID(title, n)
			files = applied(t, files, register.Raise{Number: n, At: approver.At, Thread: id, Wording: register.Wording{Title: title, Proposal: "x"}})
			r := registerFrom(t, applied(t, files, register.Promote{Number: n, ADR: 1, Stamp: approver}))
			if r.RFCs[0].Title != title || r.ADRs[0].Title != title || r.RFCs[0].Thread != id || len(r.Lint()) > 0 {
				t.Errorf("%q in %s became %q and %q, with thread %q and %v", title, ledger, r.RFCs[0].Title, r.ADRs[0].Title, r.RFCs[0].Thread, r.Lint())
			}
			threads[id] = true
		}
		if len(threads) != i+1 {
			t.Errorf("%q has another title's thread id", title)
		}
	}
}

func TestInitAddsOnlyWhatIsMissing(t *testing.T) {
	fresh, err := register.Init(register.Files{})
	if err != nil {
		t.Fatal(err)
	}
	if r := registerFrom(t, fresh); len(fresh.Content) != 2 || len(r.RFCs)+len(r.ADRs)+len(r.Lint()) > 0 || r.Uses() != (register.Uses{}) {
		t.Errorf("a fresh pair is not empty and clean: %v", r.Lint())
	}
	raise := register.Raise{Number: 1, At: approver.At, Wording: register.Wording{Title: "x", Proposal: "y"}}
	if a, b := applied(t, fresh, raise), applied(t, register.Files{}, raise); string(a.Content[a.Register]) != string(b.Content[b.Register]) {
		t.Errorf("raising with and without Init differ:\n%s", diffOfFiles(a, b))
	}
	for ledger, want := range map[string]string{"ADR.md": "[ADR.md]", "doc/adr": "[]"} {
		files := onlyRegister("# Our proposals\n")
		files.Ledger = ledger
		if after, err := register.Init(files); err != nil || fmt.Sprint(after.Changed(files)) != want {
			t.Errorf("with %s: added %v, %v; want %s", ledger, after.Changed(files), err, want)
		}
	}
}

func TestNonBreakingSpacesAreNotCopiedIntoNewHeadings(t *testing.T) {
	files := onlyRegister("## RFC-0001 — Carts\n**Status:** Open\n")
	files.Ledger = "adr"
	files.Content["adr/0001-old.md"] = []byte(strings.ReplaceAll("# 1. Old\n\n## Status\n\nAccepted\n\n## Decision\n\nYes.\n", " ", "\u00a0"))
	got := string(applied(t, files, register.Promote{Number: 1, ADR: 2, Stamp: approver}).Content["adr/0002-carts.md"])
	if !strings.HasPrefix(got, "# 2. Carts\n") || !strings.Contains(got, "\n## Decision\n") {
		t.Errorf("got %q", got)
	}
}
