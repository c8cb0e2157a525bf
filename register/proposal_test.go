package register_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rfcgate/rfcgate/internal/testenv"
	"github.com/rfcgate/rfcgate/register"
)

func mapFS(in map[string]string) fs.FS {
	root := fstest.MapFS{}
	for name, text := range in {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return root
}

func loaded(t testing.TB, root fs.FS, layout register.Layout) register.Files {
	t.Helper()
	files, err := register.LoadLayout(root, layout)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func describeFolder(t *testing.T, files register.Files) string {
	var out strings.Builder
	r := registerFrom(t, files)
	for _, rfc := range r.RFCs {
		fmt.Fprintf(&out, "%s %q %s %s", rfc.ID(), rfc.Title, rfc.State, rfc.Raised)
		if ids := rfc.ADRIDs(); len(ids) > 0 {
			fmt.Fprintf(&out, " → %v", ids)
		}
		out.WriteString("\n")
	}
	for _, a := range r.ADRs {
		links := a.Links()
		if linked := len(slices.Concat(links.Supersedes, links.SupersededBy, links.Amends, links.AmendedBy)) > 0; linked {
			fmt.Fprintf(&out, "decision %s %q %q %s %+v\n", a.ID(), a.Title, a.Phrase, a.Date, links)
		} else if files.Ledger != files.Register {
			fmt.Fprintf(&out, "decision %s %q %q %s\n", a.ID(), a.Title, a.Phrase, a.Date)
		}
	}
	for _, f := range r.Lint() {
		fmt.Fprintf(&out, "%s:%d: %s: %s\n", f.Path, f.Line, f.Severity, f.Message)
	}
	return regexp.MustCompile(` +\n`).ReplaceAllString(out.String(), "\n")
}

// A case wants how its folders read, each edit's diff or refusal, and how they read then.
// An edit may follow the path of its file, and "unmerged" lists the files that the base lacks.
func TestFolderCases(t *testing.T) {
	eachArchive(t, "folder", func(t *testing.T, in map[string]string) string {
		files := loaded(t, mapFS(in), register.Layout{})
		files.Unmerged = strings.Fields(in["unmerged"])
		out := describeFolder(t, files)
		for line := range strings.Lines(in["edits"]) {
			var at register.At
			if name, rest, _ := strings.Cut(line, " "); strings.Contains(name, "/") {
				at.Path, line = name, rest
			}
			var err error
			if at.Edit, err = editFrom(line); err != nil {
				t.Fatal(err)
			}
			kind, _, _ := strings.Cut(line, " ")
			after, err := register.Apply(files, at)
			if err != nil {
				out += fmt.Sprintf("=== %s is refused: %v\n", kind, err)
				continue
			}
			out += fmt.Sprintf("=== %s\n%s", kind, diffOfFiles(files, after))
			checkSavedOtherwise(t, files, after, at)
			files = after
		}
		if in["edits"] != "" {
			out += "===\n" + describeFolder(t, files)
		}
		return out
	})
}

const madrProposal = `---
status: proposed
date: 2026-01-02
deciders: [lead]
tags: [orders]
---
# ADR-XXXX: Use a broker

| Author | Created |
|---|---|
| author | 2026-01-01 |

## Context

Orders are lost.

## Resolution

Keep them for a week.
`

func TestAProposalsDigestLeavesOutOnlyWhatRulingsWrite(t *testing.T) {
	digest := func(name, text string) register.Digest { return register.RFC{Path: name, Text: text}.Digest() }
	want := digest("adr/XXXX-broker.md", madrProposal)
	if got := digest("adr/0019-queue.md", madrProposal); got != want {
		t.Error("the file's name counts")
	}
	for _, c := range []struct {
		from, to string
		counts   bool
	}{
		{"proposed", "accepted", false},
		{"proposed", "superseded by ADR-0020", false},
		{"status: proposed\n", "", false},
		{"2026-01-02", "2026-02-03", false},
		{"[lead]", "[lead, approver]", false},
		{"ADR-XXXX", "ADR-0019", false},
		{"ADR-XXXX: ", "", false},
		{"are lost", "are\nlost", false},
		{"|---|---|", "|:-----|:-----|", false},
		{"a week.\n", "a week.\n\n**Resolution.** Approved (2026-01-05, approver)\n", false},
		{"proposed", "proposed, but only for refunds", true},
		{"2026-01-02", "2026-01-02 and only until May", true},
		{"[orders]", "[refunds]", true},
		{"tags:", "supersedes: ADR-0003\ntags:", true},
		{"a broker", "a table", true},
		{"| author |", "| another |", true},
		{"a week", "a year", true},
		{"a week.\n", "a week.\n\n**Resolution.** And delete the rest.\n", true},
		{"Orders are lost.\n", "Orders are lost.\n\n**Resolution.** Approved (2026-01-05, approver)\n", true},
		{"a week.\n", "a week.\n\n## Status\n\nWe also drop refunds.\n", true},
	} {
		if got := digest("adr/XXXX-broker.md", strings.Replace(madrProposal, c.from, c.to, 1)); (got != want) != c.counts {
			t.Errorf("%q to %q: counts = %t, want %t", c.from, c.to, got != want, c.counts)
		}
	}
}

// The digests are those that the first release gave, which read none of these fields.
func TestLedgerFilesKeepTheirFirstDigests(t *testing.T) {
	for text, want := range map[string]register.Digest{
		"# Queue orders\n\n| Status | Date |\n|---|---|\n| Accepted | 2025-03-04 |\n\n## Context\n\nOrders pile up.\n": "6dae6382d4449a9ff61d01988af3afc6",
		"# 1. 注文をキューに入れる\n\n日付: 2025-03-04\n\n## ステータス\n\n承認済み\n\n## コンテキスト\n\n注文がたまる。\n":                              "034831c3a4ce1f29f8113c4bbf6d1a75",
		"# 3. Cache prices\n\n## Status\n\nAccepted\n\n## Date\n\n2025-05-06\n\n## Context\n\nPrices are slow.\n":      "f22af612c51e563899548b95d940ab52",
	} {
		a := registerFrom(t, register.Files{Ledger: "adr", Content: map[string][]byte{"adr/0001-a.md": []byte(text)}}).ADRs[0]
		if a.Digest() != want || (register.ADR{Text: a.Text}).Digest() != want || a.Status != "accepted" {
			t.Errorf("%s is %q with the digest %s, want accepted with %s", a.Title, a.Status, a.Digest(), want)
		}
	}
}

func TestLayoutFile(t *testing.T) {
	const two = "registers:\n  - proposals: text\n    ledger: adr\n  # the shop's\n  - dir: shop\n"
	for _, c := range []struct {
		file  string
		given register.Layout
		want  string
	}{
		{"", register.Layout{}, "docs/arch-decisions/RFC.md docs/arch-decisions/ADR.md"},
		{"\ufeffregisters:\r\n  - proposals: ./text/\r\n", register.Layout{}, "text text"},
		{two, register.Layout{Proposals: "text"}, "text adr"},
		{two, register.Layout{Dir: "text", Ledger: "ADR.md"}, "text ADR.md"},
		{two, register.Layout{Dir: "shop"}, "shop/RFC.md shop/ADR.md"},
		{two, register.Layout{Dir: "other"}, "other/RFC.md other/ADR.md"},
		{two, register.Layout{}, "has registers in text and shop; choose one"},
		{"registers:\n  - proposals: text\n    approvers: '@me'\n", register.Layout{}, "line 3: field approvers not found; the file holds"},
		{"registers:\n  - proposals: ../text\n", register.Layout{}, "../text is outside the repository"},
		{"registers:\n  - {proposals: a, dir: b}\n", register.Layout{}, "both a dir and proposals"},
		{"registers:\n  - proposals: a\n  - dir: a\n", register.Layout{}, "a is listed twice"},
		{"registers:\n  - {proposals: a, statuses: {fcp: soon}}\n", register.Layout{}, `"fcp" is mapped to "soon"`},
		{"registers:\n  - {proposals: a, statuses: {v2: open}}\n", register.Layout{}, `"v2" cannot be mapped`},
		{"registers: [", register.Layout{}, register.LayoutFile + ": line 1"},
	} {
		files, err := register.LoadLayout(mapFS(map[string]string{register.LayoutFile: c.file}), c.given)
		got := files.Register + " " + files.Ledger
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with %+v: got %q, want %q", c.file, c.given, got, c.want)
		}
	}

	files := register.Files{Content: map[string][]byte{register.LayoutFile: []byte(strings.Replace(two, "adr\n", "adr\n    statuses: {fcp: open}\n", 1))}}
	files, err := register.RecordLayout(files, register.Layout{Proposals: "text", Ledger: "log"})
	const want = "registers:\n  - proposals: text\n    ledger: log\n    statuses: {fcp: open}\n  # the shop's\n  - dir: shop\n"
	if got := string(files.Content[register.LayoutFile]); err != nil || got != want {
		t.Errorf("recorded %q, %v; want %q", got, err, want)
	}
}

var realFolders = map[string]string{
	"react-rfcs": "text", "madr": "docs/decisions", "hyades": "docs/adr", "log4brains": "docs/adr", "arsnova": "docs/architecture/decisions",
}

func realFolder(t *testing.T, repo string) register.Files {
	root := os.DirFS(filepath.Join(testenv.Corpus(t), repo))
	if found := register.FindProposals(root); found != realFolders[repo] {
		t.Fatalf("found the folder %q, want %q", found, realFolders[repo])
	}
	return loaded(t, root, register.Layout{Proposals: realFolders[repo]})
}

// Each value is looked for in the file by other means than the parser's.
func TestRealFoldersAreReadRight(t *testing.T) {
	var (
		title  = regexp.MustCompile(`(?m)^# (?:RFC: |ADR.\d+: )?(.*)`)
		status = regexp.MustCompile(`(?im)^(?:- Status: |status: |\*\*Status:\*\* |## Status\n|\|[-: ]+\|.*\n\| )(on hold|\w+)`)
		date   = regexp.MustCompile(`\d{4}-\d\d-\d\d`)
		states = map[string]register.State{"": register.Promoted, "accepted": register.Promoted, "superseded": register.Promoted, "proposed": register.Open, "on hold": register.Parked}
	)
	for repo, count := range map[string]int{"react-rfcs": 19, "madr": 19, "hyades": 25, "log4brains": 9, "arsnova": 5} {
		files := realFolder(t, repo)
		proposals := registerFrom(t, files)
		files.Folder, files.Register = false, "RFC.md"
		ledger := registerFrom(t, files)
		if len(proposals.RFCs) != count || len(ledger.ADRs) != count {
			t.Fatalf("%s has %d proposals and, as a ledger, %d ADRs; want %d", repo, len(proposals.RFCs), len(ledger.ADRs), count)
		}
		for i, rfc := range proposals.RFCs {
			stem := strings.TrimSuffix(path.Base(rfc.Path), ".md")
			number, words, _ := strings.Cut(stem, "-")
			top := strings.Join(strings.SplitN(rfc.Text, "\n", 9)[:8], "\n")
			wantID, wantTitle, wantStatus := fmt.Sprintf("ADR-%04s", number), strings.ToUpper(words[:1])+strings.ReplaceAll(words[1:], "-", " "), ""
			switch repo {
			case "react-rfcs":
				wantID = "RFC-" + number
			case "log4brains":
				wantID = stem
			}
			if m := title.FindStringSubmatch(rfc.Text); m != nil && m[1] != "Summary" && repo != "hyades" {
				wantTitle = m[1]
			}
			if m := status.FindStringSubmatch(top); m != nil {
				wantStatus = strings.ToLower(m[1])
			}
			adr := ledger.ADRs[i]
			got := fmt.Sprintln(rfc.ID(), rfc.Title, rfc.State, rfc.Raised, "|", adr.Title, adr.Phrase, adr.Date)
			if want := fmt.Sprintln(wantID, wantTitle, states[wantStatus], date.FindString(top), "|", wantTitle, wantStatus, date.FindString(top)); got != want {
				t.Errorf("%s:\ngot  %swant %s", rfc.Path, got, want)
			}
		}
		if findings := proposals.Lint(); len(findings) > 0 {
			t.Errorf("%s: %+v", repo, findings)
		}
	}
}

func promotedAt(t *testing.T, files register.Files, name string, as register.RFCNumber) register.RFC {
	t.Helper()
	after := applied(t, files, register.At{Path: name, Edit: register.Promote{Stamp: approver, As: as}})
	for _, rfc := range registerFrom(t, after).RFCs {
		if slices.Contains(after.Changed(files), rfc.Path) {
			return rfc
		}
	}
	t.Fatalf("promoting %s changed no proposal", name)
	return register.RFC{}
}

func TestNewProposalsLookLikeTheirRealNeighbours(t *testing.T) {
	for repo, want := range map[string]string{
		"react-rfcs": "text/0228-use-a-broker.md\n- Start Date: 2026-12-02\n- RFC PR: (leave this empty)\n- React Issue: (leave this empty)\n\n# Summary\n\nOrders are lost.\n\n# Basic example\n",
		"madr":       "docs/decisions/0019-use-a-broker.md\n---\nparent: Decisions\nstatus: accepted\ndate: 2026-12-02\nnav_order: 19\n---\n# Use a broker\n\n## Context and Problem Statement\n\nOrders are lost.\n\n## Considered Options\n",
		"hyades":     "docs/adr/026-use-a-broker.md\n| Status   | Date       | Author(s) |\n|:---------|:-----------|:----------|\n| Accepted | 2026-12-02 |           |\n\n## Context\n\nOrders are lost.\n\n## Decision\n",
		"log4brains": "docs/adr/20261202-use-a-broker.md\n# Use a broker\n\n- Status: accepted\n- Date: 2026-12-02\n- Deciders: Approver\n\n## Context and Problem Statement\n\nOrders are lost.\n",
		"arsnova":    "docs/architecture/decisions/0006-use-a-broker.md\n# ADR 0006: Use a broker\n\n## Status\nAccepted\n\n## Datum\n2026-12-02\n\n## Kontext\n\nOrders are lost.\n\n## Entscheidung\n",
	} {
		files := realFolder(t, repo)
		raised := applied(t, files, register.Raise{At: approver.At, Wording: register.Wording{Title: "Use a broker", Proposal: "Orders are lost."}})
		rfc := promotedAt(t, raised, raised.Changed(files)[0], 0)
		if got := rfc.Path + "\n" + rfc.Text; !strings.HasPrefix(got, want) || rfc.Ruling() != "Approved (2026-12-02, Approver)" {
			t.Errorf("got\n%s\nwant it to open with\n%s", got, want)
		}
	}
}

// Every real file is proposed again under a new name, and goes through every edit: among
// its neighbours, and alone as the bot holds it.
func TestEveryRealFileCanBeRuledOn(t *testing.T) {
	for repo, dir := range realFolders {
		base := realFolder(t, repo)
		for _, old := range registerFrom(t, base).RFCs {
			name, files := dir+"/0000-again.md", base
			files.Content, files.Unmerged = maps.Clone(base.Content), []string{name}
			files.Content[name] = []byte(old.Text)
			wording := old.Wording()
			wording.Title, wording.Proposal = "Again", wording.Proposal+"\n\nOne more thought."
			for _, edit := range []register.Edit{
				register.Revise{Wording: wording}, register.Hold{Stamp: approver, Reason: "A test."}, register.Settle{Stamp: approver, Notes: "Agreed."},
			} {
				at := register.At{Path: name, Edit: edit}
				alone := applied(t, files.Only(name, strings.TrimSuffix(string(files.Content[name]), "\n")), at)
				if files = applied(t, files, at); strings.TrimSpace(string(alone.Content[name])) != strings.TrimSpace(string(files.Content[name])) {
					t.Errorf("%s: %T gives another text alone", old.Path, edit)
				}
			}
			_, err := register.Apply(files, register.At{Path: name, Edit: register.Withdraw{Stamp: approver, Reason: "No."}})
			if errors.Is(err, register.ErrNoStatus) != (repo == "react-rfcs") || err != nil && repo != "react-rfcs" {
				t.Errorf("%s: withdrawing gives %v", old.Path, err)
			}
			seen, err := register.ParseProposal(name, string(files.Content[name]))
			if rfc := promotedAt(t, files, name, 300); err != nil || rfc.State != register.Promoted || rfc.Digest() != seen.Digest() || (rfc.Number == 300) == (repo == "log4brains") {
				t.Errorf("%s: promoted to %s, %s, with the digest %s; want %s (%v)", old.Path, rfc.Path, rfc.State, rfc.Digest(), seen.Digest(), err)
			}
		}
	}
}

// No file makes an edit panic, and a promotion that is made keeps the digest.
func FuzzProposalFile(f *testing.F) {
	f.Add(madrProposal, "# T\n\n| Status |\n|:-|\n| Accepted |\n")
	f.Add("- Start Date: 2026-01-02\n\n# Summary\n\nText.\n", "# NUMBER. TITLE\n\n## Status\n\nSTATUS\n\n## Date\n\n## Deciders\n")
	f.Add("+++\nstatus = \"draft\"\n+++\nTitle\n===\n", "| | |\n|-|-|\n| Status | x |\n| Date | |\n")
	f.Add("# 1. T\n**Status:** Draft · **Date:** x\n<!-- id: adr-1 | status: draft -->\n", "---\nstatus:\nsupersedes:\n  - 1\n---\n")
	f.Fuzz(func(t *testing.T, text, model string) {
		const name = "adr/XXXX-a.md"
		files := register.Files{Register: "adr", Folder: true, Unmerged: []string{name},
			Content: map[string][]byte{name: []byte(text), "adr/template.md": []byte(model), "adr/0001-b.md": []byte(model)}}
		r := registerFrom(t, files)
		r.Lint()
		wording := register.Wording{Title: "New", Proposal: "Text.", Options: "(a) One. (b) Two."}
		for _, edit := range []register.Edit{
			register.Raise{At: approver.At, Wording: wording}, register.Revise{Wording: wording}, register.Hold{Stamp: approver}, register.Park{Stamp: approver},
			register.Renumber{To: 7}, register.Promote{Stamp: approver, Amends: []register.ADRNumber{1}}, register.Promote{Stamp: approver, Supersedes: []register.ADRNumber{1}},
		} {
			after, err := r.Apply(register.At{Path: name, Edit: edit})
			if _, promotes := edit.(register.Promote); err == nil && promotes {
				if got, _ := registerFrom(t, after).RFC(2); got.Digest() != r.Find(name)[0].Digest() {
					t.Errorf("the promotion changed the digest of\n%s", got.Text)
				}
			}
		}
		ledger := register.Files{Register: "RFC.md", Ledger: "adr", Content: maps.Clone(files.Content)}
		ledger.Content["RFC.md"] = []byte("## RFC-0001 — T\n**Status:** Open\n")
		_, _ = register.Apply(ledger, register.Promote{Number: 1, ADR: 2, Stamp: approver, Draft: register.Draft{Abstract: "A.", Decision: "A."}, Supersedes: []register.ADRNumber{1}})
	})
}

func TestAStatusThatOnlyLooksAcceptedIsNotInForce(t *testing.T) {
	for status, want := range map[string]bool{
		"Final": true, "Active since May": true, "Final (2025-03-04)": true, "~~Proposed~~ Accepted": true,
		"Final comment period": false, "final-review": false, "Active discussion": false,
		"~~Accepted~~": false, "~~Accepted~~ Deprecated": false, "~~Accepted~~ Superseded by ADR-0002": false,
	} {
		root := mapFS(map[string]string{"docs/adr/0001-carts.md": "# Carts\n\nStatus: " + status + "\n"})
		ledger, _ := register.Parse(loaded(t, root, register.Layout{}))
		if f := ledger.ADRs[0].Force(); (f.Accepted && !f.Superseded && !f.Deprecated) != want {
			t.Errorf("%q in a ledger: %+v", status, f)
		}
		proposals, _ := register.Parse(loaded(t, root, register.Layout{Proposals: "docs/adr"}))
		if state := proposals.RFCs[0].State; (state == register.Promoted) != (want && status[0] != '~') {
			t.Errorf("%q among proposals is %s", status, state)
		}
	}
}

func TestATitleNeverNamesItsFileLikeATemplate(t *testing.T) {
	files := loaded(t, mapFS(map[string]string{"text/0002-carts.md": "# Carts\n"}), register.Layout{Proposals: "text"})
	after, err := register.Apply(files, register.Raise{Wording: register.Wording{Title: "RFC template", Proposal: "Shorten it."}, At: time.Now()})
	if err != nil || !slices.Equal(after.Changed(files), []string{"text/0000-rfc-template-2.md"}) {
		t.Errorf("got %v, %v", after.Changed(files), err)
	}
}
