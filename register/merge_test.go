package register_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

// A case wants the conflicts, and then the merged file. Each also runs with the
// sides swapped, and as Windows would save it.
func TestMergeCases(t *testing.T) {
	eachArchive(t, "merge", func(t *testing.T, in map[string]string) string {
		merge := func(save func(string) string, ours, theirs string) (string, []register.Conflict) {
			merged, conflicts, err := register.MergeFile([]byte(save(in["ancestor"])), []byte(save(in[ours])), []byte(save(in[theirs])))
			if err != nil {
				t.Fatal(err)
			}
			return string(merged), conflicts
		}
		merged, conflicts := merge(strings.Clone, "ours", "theirs")
		if swapped, others := merge(strings.Clone, "theirs", "ours"); !slices.Equal(conflicts, others) || conflicts == nil && swapped != merged {
			t.Errorf("with the sides swapped: %v\n%s", others, swapped)
		}
		if got, _ := merge(asWindowsSaves, "ours", "theirs"); got != asWindowsSaves(merged) {
			t.Errorf("with CRLF and a byte-order mark: %q", got)
		}
		var out strings.Builder
		for _, c := range conflicts {
			fmt.Fprintf(&out, "conflict in %s: %s\n\n", c.Entry, c.Message)
		}
		return out.String() + merged
	})
}

func asWindowsSaves(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }

// sketch is a register as plain data, which tests edit and print without the package's help.
type sketch struct {
	entries        map[int]sketchEntry // by the number that each first had
	gap, end       string
	windows        bool
	preambleClause string
}

type sketchEntry struct {
	number                        int
	title, status, proposal, note string
}

func newSketchEntry(n int) sketchEntry {
	return sketchEntry{n, fmt.Sprint("Title ", n), "Open", fmt.Sprintf("Proposal %d.\n\n```\n## RFC-0001 — Sample\n```", n), "—"}
}

func (e sketchEntry) String() string {
	return fmt.Sprintf("## RFC-%04d — %s\n**Status:** %s\n<!-- id: rfc-%04d | status: %s -->\n\n**Proposal.** %s\n\n**Resolution.** %s",
		e.number, e.title, e.status, e.number, strings.ToLower(e.status), e.proposal, e.note)
}

func randomSketch(random *rand.Rand) sketch {
	s := sketch{
		entries: map[int]sketchEntry{},
		gap:     []string{"\n\n", "\n\n---\n\n", "\n", "\n\n\n"}[random.IntN(4)],
		end:     []string{"\n", "", "\n\n---\n"}[random.IntN(3)],
		windows: random.IntN(3) == 0,
	}
	for i := range 2 + random.IntN(5) {
		s.entries[10*(i+1)] = newSketchEntry(10 * (i + 1))
	}
	return s
}

func (s sketch) texts() []string {
	var texts []string
	for _, e := range slices.SortedFunc(maps.Values(s.entries), func(a, b sketchEntry) int { return b.number - a.number }) {
		texts = append(texts, e.String())
	}
	return texts
}

func (s sketch) print(texts []string) []byte {
	text := "# RFC register\n\nRules" + s.preambleClause + ".\n\n" + strings.Join(texts, s.gap) + s.end
	if s.windows {
		text = asWindowsSaves(text)
	}
	return []byte(text)
}

func (s sketch) with(edits ...func(*sketch)) []byte {
	s.entries = maps.Clone(s.entries)
	for _, edit := range edits {
		edit(&s)
	}
	return s.print(s.texts())
}

// independentEdits returns edits of which no two touch the same line.
func (s sketch) independentEdits(random *rand.Rand) []func(*sketch) {
	edits := []func(*sketch){
		func(s *sketch) { s.preambleClause = ", revised" },
		func(s *sketch) { s.windows = !s.windows },
	}
	for _, n := range slices.Sorted(maps.Keys(s.entries)) {
		edit := func(change func(*sketchEntry)) {
			edits = append(edits, func(s *sketch) {
				e := s.entries[n]
				change(&e)
				s.entries[n] = e
			})
		}
		edits = append(edits, func(s *sketch) { s.entries[n-5] = newSketchEntry(n - 5) }, func(s *sketch) { s.entries[n+1] = newSketchEntry(n + 1) })
		switch kind := random.IntN(4); {
		case kind == 0 && n > 20:
			edits = append(edits, func(s *sketch) { delete(s.entries, n) })
			continue
		case kind == 1:
			edit(func(e *sketchEntry) { e.number += 100 })
		default:
			edit(func(e *sketchEntry) { e.title += ", retitled" })
			edit(func(e *sketchEntry) { e.status = "Parked" })
		}
		edit(func(e *sketchEntry) { e.proposal = "Revised.\n" + e.proposal })
		edit(func(e *sketchEntry) { e.note = "A note.\n\nAnother." })
	}
	return edits
}

func TestIndependentEditsMergeTheSameInEitherOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := randomSketch(random)
		var sides [4][]func(*sketch) // ours, theirs, and two of edits that nobody makes
		for _, edit := range s.independentEdits(random) {
			side := random.IntN(len(sides))
			sides[side] = append(sides[side], edit)
		}
		ours, theirs, want := s.with(sides[0]...), s.with(sides[1]...), s.with(slices.Concat(sides[0], sides[1])...)
		for range 2 {
			got, conflicts, err := register.MergeFile(s.with(), ours, theirs)
			if err != nil || conflicts != nil || !bytes.Equal(got, want) {
				t.Fatalf("seed %d: %v %v\ngot  %q\nwant %q", seed, err, conflicts, got, want)
			}
			ours, theirs = theirs, ours
		}
	}
}

func TestMergeKeepsMixedLineEnds(t *testing.T) {
	old := "# RFC register\r\n\n" + strings.Replace(newSketchEntry(1).String(), "\n", "\r\n", 2) + "\n"
	added := func(numbers ...int) []byte {
		var texts string
		for _, n := range numbers {
			texts += newSketchEntry(n).String() + "\n\n"
		}
		return []byte(strings.Replace(old, "## RFC", texts+"## RFC", 1))
	}
	if got, _, err := register.MergeFile([]byte(old), added(2), added(3)); err != nil || !bytes.Equal(got, added(3, 2)) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMergeNamesAVersionThatCannotBeRead(t *testing.T) {
	good := []byte(newSketchEntry(1).String())
	_, _, err := register.MergeFile(good, good, append([]byte("caf\xe9\n\n"), good...))
	if _, ok := errors.AsType[*register.FileError](err); !ok || !strings.HasPrefix(err.Error(), "their version: ") {
		t.Errorf("got %v", err)
	}
}

func TestMergeOfSetsOfFiles(t *testing.T) {
	const thread, gone, contested = "memory/open-threads/thread-a.md", "memory/open-threads/thread-b.md", "memory/open-threads/thread-c.md"
	entries := func(numbers ...int) string {
		var texts []string
		for _, n := range numbers {
			texts = append(texts, newSketchEntry(n).String()+"\n")
		}
		return strings.Join(texts, "\n")
	}
	version := func(in map[string]string) register.Files {
		in["doc/adr/0001-old.md"] = "# 1. Old\n"
		return filesUnder(t, in, "")
	}
	ancestor := version(map[string]string{"RFC.md": entries(1), thread: "one\ntwo\n", gone: "b\n", contested: "c\n"})
	ours := version(map[string]string{"RFC.md": entries(2, 1), thread: "ONE\ntwo\n", gone: "b\n", "doc/adr/0002-ours.md": "# 2. Ours\n"})
	theirs := version(map[string]string{"RFC.md": entries(3, 1), thread: "one\nTWO\n", contested: "C\n", "doc/adr/0002-theirs.md": "# 2. Theirs\n"})
	want := version(map[string]string{"RFC.md": entries(3, 2, 1), thread: "ONE\nTWO\n", contested: "C\n", "doc/adr/0002-ours.md": "# 2. Ours\n", "doc/adr/0002-theirs.md": "# 2. Theirs\n"})

	got, conflicts, err := register.Merge(ancestor, ours, theirs)
	if err != nil || len(got.Changed(want)) > 0 {
		t.Errorf("wrong: %v, %v", got.Changed(want), err)
	}
	if len(conflicts) != 2 || !strings.HasPrefix(conflicts[0].Message, contested+" was deleted") || conflicts[1].Entry != "ADR-0002" {
		t.Errorf("got %v", conflicts)
	}
	if string(ours.Content["RFC.md"]) != entries(2, 1) || ours.Content[gone] == nil {
		t.Error("Merge changed its argument")
	}
}

// Each side holds a different one of the real entries that the ancestor lacks.
func TestCorpusMergesBackTogether(t *testing.T) {
	for _, repo := range []string{"mercury-composable", "mercury-go"} {
		files := realFiles(t, repo)
		r := registerFrom(t, files)
		for name, lines := range map[string][3]int{
			files.Register: {r.RFCs[0].Line, r.RFCs[1].Line, r.RFCs[2].Line},
			files.Ledger:   {r.ADRs[0].Line, r.ADRs[1].Line, r.ADRs[2].Line},
		} {
			without := func(from, to int) []byte {
				return bytes.Join(slices.Delete(bytes.SplitAfter(files.Content[name], []byte("\n")), lines[from]-1, lines[to]-1), nil)
			}
			got, conflicts, err := register.MergeFile(without(0, 2), without(0, 1), without(1, 2))
			if err != nil || conflicts != nil || !bytes.Equal(got, files.Content[name]) {
				t.Errorf("%s %s differs: %v, %v", repo, name, conflicts, err)
			}
		}
	}
}

// Without a conflict, a merge keeps every entry that either side added.
func FuzzMergeFile(f *testing.F) {
	one, two, three := newSketchEntry(1).String()+"\n", newSketchEntry(2).String()+"\n\n", newSketchEntry(3).String()+"\n\n---\n\n"
	f.Add(one, two+one, three+one)
	f.Add("# RFCs\n\n*(None.)*\n", "# RFCs\n\n"+one, asWindowsSaves("# RFCs\n\n"+two))
	f.Add(two+one, one+two, three+one)
	f.Fuzz(func(t *testing.T, ancestor, ours, theirs string) {
		set := func(text string) register.Files {
			return register.Files{Register: "RFC.md", Content: map[string][]byte{"RFC.md": []byte(text)}}
		}
		_, _ = register.Fix(set(ours))
		merged, conflicts, err := register.Merge(set(ancestor), set(ours), set(theirs))
		if err != nil || conflicts != nil || ours == ancestor || theirs == ancestor || ours == theirs {
			return
		}
		was, now := registerFrom(t, set(ancestor)), registerFrom(t, merged)
		now.Lint()
		now.LintSince(was)
		for _, side := range []string{ours, theirs} {
			rfcs := registerFrom(t, set(side)).RFCs
			for _, p := range register.PairRFCs(was.RFCs, rfcs) {
				if p.Before < 0 && !slices.ContainsFunc(now.RFCs, func(r register.RFC) bool { return r.Text == rfcs[p.After].Text }) {
					t.Errorf("lost %q from %q", rfcs[p.After].Text, merged.Content["RFC.md"])
				}
			}
		}
	})
}
