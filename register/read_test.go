package register_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rfcgate/rfcgate/register"
)

// unseen spells, in a case, the bytes that an editor or git would not keep.
var unseen = strings.NewReplacer("⟨CR⟩", "\r", "⟨BOM⟩", "\ufeff", "⟨NBSP⟩", "\u00a0", "⟨SP⟩", " ", "⟨ZWSP⟩", "\u200b", "⟨ESC⟩", "\x1b", "⟨EOF⟩\n", "", "⟨00⟩", "\x00", "⟨E9⟩", "\xe9", "⟨FF⟩", "\xff", "⟨FE⟩", "\xfe")

func onlyRegister(text string) register.Files {
	return register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: map[string][]byte{"RFC.md": []byte(text)}}
}

// Each file of a case is read on its own: as a register, or as a ledger if its
// name says so. The case wants the entries and the parser's findings, or the error.
func TestReadCases(t *testing.T) {
	eachArchive(t, "read", func(_ *testing.T, in map[string]string) string {
		var out strings.Builder
		for _, name := range slices.Sorted(maps.Keys(in)) {
			files := onlyRegister(unseen.Replace(in[name]))
			if strings.HasPrefix(name, "ADR") {
				files.Content = map[string][]byte{"ADR.md": files.Content["RFC.md"]}
			} else if strings.HasPrefix(name, "adr/") {
				files.Ledger, files.Content = "adr", map[string][]byte{name: files.Content["RFC.md"]}
			}
			fmt.Fprintf(&out, "%s\n%s", name, reading(files))
		}
		return out.String()
	})
}

func reading(files register.Files) string {
	r, err := register.Parse(files)
	if err != nil {
		return "  refused: " + err.Error() + "\n"
	}
	var out strings.Builder
	for _, rfc := range r.RFCs {
		fmt.Fprintf(&out, "  %d: %s %q %s %v raised=%s serves=%s thread=%s\n", rfc.Line, rfc.Number, rfc.Title, rfc.State, rfc.ADRs, rfc.Raised, rfc.Serves, rfc.Thread)
	}
	for _, a := range r.ADRs {
		fmt.Fprintf(&out, "  %d: %s %q %s date=%s supersedes=%v by=%v amends=%v by=%v body=%q\n", a.Line, a.Number, a.Title, a.Status, a.Date, a.Supersedes, a.SupersededBy, a.Amends, a.AmendedBy, a.Body())
	}
	for _, f := range r.Lint() {
		if slices.Contains([]string{"missing-status", "unknown-status", "duplicate-status", "status-comment", "ambiguous-date", "unreadable-date", "heading-level", "lost-heading", "unclosed-block", "unreadable-file"}, f.Rule) {
			fmt.Fprintf(&out, "  %d: %s: %s\n", f.Line, f.Rule, f.Message)
		}
	}
	fmt.Fprintf(&out, "  next: %s, %s\n", r.NextRFC(), r.NextADR())
	return out.String()
}

// spellings returns the ways of writing one register, the clean one first.
func spellings(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/spellings.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range archive.Files {
		archive.Files[i].Data = []byte(unseen.Replace(string(f.Data)))
	}
	return archive.Files
}

func TestEverySpellingReadsAsTheCleanOne(t *testing.T) {
	all := spellings(t)
	clean := registerFrom(t, onlyRegister(string(all[0].Data))).RFCs[0]
	const want = `RFC-0012 "Keep carts" open 2026-11-30 shop {Keep carts Carts move. (a) Redis. (b) A table. } ""; RFC-0011 promoted [ADR-0007]`
	for _, f := range all {
		t.Run(f.Name, func(t *testing.T) {
			r := registerFrom(t, onlyRegister(string(f.Data)))
			if len(r.RFCs) != 2 {
				t.Fatalf("read %d entries, want 2", len(r.RFCs))
			}
			a, b := r.RFCs[0], r.RFCs[1]
			if got := fmt.Sprintf("%s %q %s %s %s %v %q; %s %s %v", a.Number, a.Title, a.State, a.Raised, a.Serves, a.Wording(), a.Resolution(), b.Number, b.State, b.ADRs); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if rewords := strings.HasPrefix(f.Name, "lead-ins"); !rewords && a.Digest() != clean.Digest() {
				t.Error("the digest differs from the clean file's")
			}
			if again, err := register.ParseRFC(a.Text); err != nil || again.Text != a.Text || again.Digest() != a.Digest() {
				t.Errorf("the entry does not read the same on its own: %v", err)
			}
		})
	}
}

func TestLimitsAreRefusedByName(t *testing.T) {
	const entry = "## RFC-0001 — x\n**Status:** Open\n\n"
	for _, c := range []struct{ name, text, want string }{
		{"file", strings.Repeat("x", 32<<20+1), "RFC.md: the file is larger than the limit of 32 MB"},
		{"entry", "# RFC\n\n" + entry + strings.Repeat("word\n\n", 180_000), "RFC.md:3: RFC-0001 is larger than the limit of 1 MB"},
		{"quotes", entry + strings.Repeat(">", 65) + " x", "RFC.md:4: lists or quotes nest more than 64 deep"},
		{"lists", entry + strings.Repeat("- ", 100_000) + "x", "RFC.md:4: lists or quotes nest more than 64 deep"},
	} {
		var fileErr *register.FileError
		if _, err := register.Parse(onlyRegister(c.text)); !errors.As(err, &fileErr) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
	registerFrom(t, onlyRegister(entry+strings.Repeat(">", 64)+" x"))
}

// The parser works through a long file a window at a time.
func TestALongRegisterReadsAsItsEntriesDoAlone(t *testing.T) {
	r := registerFrom(t, longRegister(60))
	if len(r.RFCs) != 60 {
		t.Fatalf("read %d entries, want 60", len(r.RFCs))
	}
	for _, rfc := range r.RFCs {
		if !strings.Contains(rfc.Text, nineKilobytes) || strings.HasSuffix(rfc.Text, "---") {
			t.Errorf("%s is cut in the wrong place", rfc.Number)
		}
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]register.RFCNumber{
		"12": 12, " #12 ": 12, "rfc-12": 12, "RFC 0012": 12, "RFC–0012": 12, "rfc12": 12, "RFC-10000": 10000,
		"": 0, "0": 0, "-3": 0, "12a": 0, "ADR-0012": 0, "RFC-": 0, "99999999999999999999": 0,
	} {
		if got, ok := register.ParseRFCNumber(typed); got != want || ok != (want != 0) {
			t.Errorf("%q: got %d, %t; want %d", typed, got, ok, want)
		}
	}
	if got, _ := register.ParseADRNumber("adr 7"); got.String() != "ADR-0007" {
		t.Errorf("got %s, want ADR-0007", got)
	}
}

func TestSectionsAndWhatIsReadFromThem(t *testing.T) {
	rfc := rfcWithBody(t, `**Reviewed and approved by Approver on 2026-12-01.** Waits for the release.

**Proposal.** Carts move.
**Why now.** Deploys are daily, and
**every** one hurts.

`+"```\n**Options.** in code\n```"+`

**Options (revised).**
**(a) Redis.**
**Recommended.**

**Resolution.** A log.

**Progress.** More of it.`)
	var leads []string
	for _, s := range rfc.Sections() {
		leads = append(leads, s.Lead)
	}
	for _, c := range [][2]string{
		{strings.Join(leads, "|"), "Reviewed and approved by Approver on 2026-12-01|Proposal|Why now|Options (revised)|Resolution"},
		{rfc.Hold(), "**Reviewed and approved by Approver on 2026-12-01.** Waits for the release."},
		{rfc.Wording().Proposal, "Carts move.\n**Why now.** Deploys are daily, and\n**every** one hurts.\n\n```\n**Options.** in code\n```"},
		{rfc.Wording().Options, "**(a) Redis.**\n**Recommended.**"},
		{rfc.Resolution(), "A log.\n\n**Progress.** More of it."},
		{rfc.Ruling(), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestAnEntryMayBeSharedOrBuiltByHand(t *testing.T) {
	rfc := rfcWithBody(t, "**Proposal.** Carts move.")
	want := register.RFC{Text: rfc.Text}.Digest()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if rfc.Digest() != want {
				t.Error("the digest differs")
			}
		})
	}
	group.Wait()
	if zero := (register.RFC{}); zero.Body()+zero.Hold()+zero.Resolution()+zero.Wording().Proposal+(register.ADR{}).Body() != "" {
		t.Error("the zero values have text")
	}
}

func TestLoadFindsTheLedger(t *testing.T) {
	for _, c := range []struct{ has, setting, ledger, loaded string }{
		{"README.md", "", "docs/arch-decisions/ADR.md", ""},
		{"docs/arch-decisions/ADR.md doc/adr/0001-a.md", "", "docs/arch-decisions/ADR.md", "docs/arch-decisions/ADR.md"},
		{"docs/adr/0001-a.md docs/adr/README.md docs/adr/0000-template.md", "", "docs/adr", "docs/adr/0000-template.md docs/adr/0001-a.md docs/adr/README.md"},
		{"doc/adr/index.md docs/decisions/0001-a.md", "", "docs/decisions", "docs/decisions/0001-a.md"},
		{"docs/adr/template.md", "", "docs/adr", "docs/adr/template.md"},
		{".adr-dir log/0001-a.md docs/adr/0002-b.md", "", "log", ".adr-dir log/0001-a.md"},
		{"docs/adr/0001-a.md x/0002-b.md", "x/", "x", "x/0002-b.md"},
		{"memory/vision.md memory/other.md memory/open-threads/thread-a.md", "L.md", "L.md", "memory/open-threads/thread-a.md memory/vision.md"},
		{"adr/main.go", "", "docs/arch-decisions/ADR.md", ""},
		{"memory/open-threads/.gitkeep", "L.md", "L.md", "memory/open-threads/.gitkeep"},
		{"memory docs", "", "docs/arch-decisions/ADR.md", ""},
	} {
		root := fstest.MapFS{}
		for _, name := range strings.Fields(c.has) {
			root[name] = &fstest.MapFile{Data: []byte("log\r\n")}
		}
		files, err := register.Load(root, "", c.setting)
		if loaded := strings.Join(files.Changed(register.Files{}), " "); err != nil || files.Ledger != c.ledger || loaded != c.loaded {
			t.Errorf("with %s: got %s with %q, %v; want %s with %q", c.has, files.Ledger, loaded, err, c.ledger, c.loaded)
		}
	}
}

type forbiddenFS struct{}

func (forbiddenFS) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestLoadDoesNotTakeAFailureForAMissingFile(t *testing.T) {
	if _, err := register.Load(forbiddenFS{}, "", ""); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want the failure", err)
	}
	if _, err := register.Load(fstest.MapFS{}, "../elsewhere", ""); err == nil {
		t.Error("a folder outside the repository was accepted")
	}
	for _, named := range []string{"/etc", "\n"} {
		if _, err := register.Load(fstest.MapFS{".adr-dir": {Data: []byte(named)}}, "", ""); err == nil {
			t.Errorf("%q in .adr-dir was accepted", named)
		}
	}
}
