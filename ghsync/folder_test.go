package ghsync

import (
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func adrFile(n int) string { return fmt.Sprintf("docs/adr/%04d-rule.md", n) }

func adrFolder(size int) files {
	content := files{rfcPath: firstText}
	for n := 1; n <= size; n++ {
		content[adrFile(n)] = fmt.Sprintf("# %d. Rule\n\n%s", n, strings.Repeat("It applies to each service.\n", 40))
	}
	return content
}

// folderCalls counts all calls, 304s and an App's sign-in included.
type folderCalls struct{ start, restart, pushToBase, pushToPull int }

func countFolderCalls(t testing.TB, s setup, size int, asProposals bool) (calls folderCalls) {
	s.empty = true
	w, content := newWorld(t, s), adrFolder(size)
	if asProposals {
		delete(content, rfcPath)
		content[register.LayoutFile] = layoutOf("docs/adr")
	}
	w.push("", content)
	var last gate.Snapshot
	read := func() int {
		c := w.spend(func() { last = w.read(gate.Watch{Head: last.Head, Repo: last.Repo, Files: last.Files}) })
		equal(t, "files", len(last.Files.Content), size+1)
		return c.free + c.reads + c.writes
	}
	calls.start = read()
	w.restart()
	calls.restart = read()
	w.push("", files{adrFile(size / 2): "# A new rule\n"})
	calls.pushToBase = read()
	w.open("edit", files{adrFile(9): "# One wording\n"})
	read()
	w.push("edit", files{adrFile(9): "# Another\n"})
	calls.pushToPull = read()
	equal(t, "the pushed file", string(last.Pulls[0].Change.After.Content[adrFile(9)]), "# Another\n")
	return calls
}

func BenchmarkFolderCalls(b *testing.B) {
	for _, size := range []int{20, 2000} {
		for _, c := range []struct{ proposals, app bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
			b.Run(fmt.Sprintf("files=%d/proposals=%t/app=%t", size, c.proposals, c.app), func(b *testing.B) {
				calls := countFolderCalls(b, setup{app: c.app}, size, c.proposals)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(calls.start), "calls/start")
				b.ReportMetric(float64(calls.restart), "calls/restart")
				b.ReportMetric(float64(calls.pushToBase), "calls/base-push")
				b.ReportMetric(float64(calls.pushToPull), "calls/pull-push")
			})
		}
	}
}

func TestAFolderCostsOneCallForEachHundredFilesAndOnlyOnce(t *testing.T) {
	for _, asProposals := range []bool{false, true} {
		small, large := countFolderCalls(t, setup{}, 20, asProposals), countFolderCalls(t, setup{}, 320, asProposals)
		small.start += 3
		equal(t, "calls", large, small)
		equal(t, "a restart takes under 10", large.restart < 10, true)
	}
}

func TestAFolderIsReadByteForByte(t *testing.T) {
	content := adrFolder(12)
	content[adrFile(4)] = "# Caf\xe9\n"
	content[adrFile(5)] = "\xff\xfe#\x00"
	content[adrFile(6)] = strings.Repeat("A long file.\n", 50_000)
	content[adrFile(7)] = ""
	content[adrFile(8)] = "\ufeff# Windows\r\n"
	content[adrFile(9)] = `RATE_LIMITED is sent as {"type": "RATE_LIMITED"}.`
	for name, fault := range map[string]fakegithub.Fault{
		"in bulk": {}, "GraphQL is refused": {Status: http.StatusNotFound}, "the query times out": {Status: http.StatusBadGateway},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, setup{empty: true})
			w.push("", content)
			w.disturb("/graphql", fault)
			got := w.read(gate.Watch{}).Files
			for path, want := range content {
				read, found := got.Content[path]
				equal(t, path+" is whole", found && string(read) == want, true)
			}
		})
	}
}

func TestAQueryIsNoWrite(t *testing.T) {
	w := newWorld(t, setup{empty: true, github: func(g *config.GitHub) { g.WritesPerMinute = 4 }})
	w.push("", adrFolder(20))
	w.read(gate.Watch{})
	w.propose() // takes all four
}

func TestStoredFilesThatAreOutdatedAreNotUsed(t *testing.T) {
	w := newWorld(t, setup{})
	before := w.read(gate.Watch{})
	w.push("", files{rfcPath: "# Newer\n"})
	w.restart()
	got := w.read(gate.Watch{Head: before.Head, Files: before.Files})
	equal(t, "register", string(got.Files.Content[rfcPath]), "# Newer\n")
}

func TestSubfoldersAreFetchedTogether(t *testing.T) {
	w := newWorld(t, setup{empty: true})
	content := files{}
	for n := range 120 {
		content[fmt.Sprintf("text/area-%d/%04d/README.md", n%4, n)] = fmt.Sprint("Proposal ", n)
	}
	commit := w.client.objects.Commit(w.repo.session, string(w.push("", content)))
	c := w.spend(func() {
		root := commit.FS(t.Context(), nil)
		var names []string
		ok(t, fs.WalkDir(root, "text", func(name string, item fs.DirEntry, err error) error {
			if err == nil && !item.IsDir() {
				names = append(names, name)
			}
			return err
		}))
		equal(t, "files", len(names), len(content))
		for _, name := range names {
			equal(t, name, string(must(root.ReadFile(name))), content[name])
		}
	})
	equal(t, "calls", c, cost{reads: 8}) // the commit, three listings, two files and two queries
}
