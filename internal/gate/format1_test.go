package gate_test

// Databases, branches and posted buttons hold the hashes below, which the first
// release computed. A failure here means that an upgrade would lose rulings or
// rewrite pull requests: fix the code, and leave the values as they are.

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

const (
	format1RFCs = `# Proposals

## RFC-0004 — Cache prices
**Status:** Open · **Raised:** 2026-01-08

**Proposal.** Prices are cached, as ADR-0001 allows.

**Options.**
- (a) For a minute. **Recommended.**
- (b) For an hour.

**Resolution.** Pending.

## RFC-0003 — Drop fax orders
**Status:** Parked · **Raised:** 2026-01-07

**Proposal.** Orders by fax are refused.

**Resolution.** Parked (2026-02-01, approver): one customer still sends them.

## RFC-0002 — Round on each line
**Status:** Open · **Raised:** 2026-01-06

**Proposal.** Tax is rounded on each line.

**Resolution.** Pending.

## RFC-0001 — Store whole cents
**Status:** Promoted → ADR-0001 · **Raised:** 2026-01-05

**Proposal.** A price is a count of cents.

**Resolution.** Promoted (2026-01-20, approver).
`
	format1ADRs = `# Decisions

## ADR-0001 — Store whole cents
**Status:** Accepted · **Date:** 2026-01-20
<!-- id: adr-0001 | status: accepted | proposed-as: RFC-0001 -->

**Decision.** A price is a count of cents.
`
	format1Draft = `{"title": "Cache prices for a minute", "decision": "A price is cached for a minute.", "notes": "Review it in May.",
		"context": "Pages are slow.", "alternatives": "An hour is too stale.", "consequences": "A new price takes a minute to show."}`
)

// format1World has those files on its base, as if from before the bot.
func format1World(t *testing.T) *world {
	w := newWorld(t, 0, func(p *gate.Policy) { p.BranchPrefix = "rfcgate/" })
	w.head = w.commit(with(with(w.base(), rfcFile, []byte(format1RFCs)), adrFile, []byte(format1ADRs)))
	w.memory, w.stored, w.records = gate.Memory{}, register.Files{}, nil
	w.pass()
	return w
}

// format1Edit returns the base with pairs of old and new text replaced, each in
// the file that holds it.
func format1Edit(w *world, pairs ...string) register.Files {
	files := w.base()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		path := rfcFile
		if !strings.Contains(string(files.Content[path]), pairs[0]) {
			path = adrFile
		}
		if !strings.Contains(string(files.Content[path]), pairs[0]) {
			w.Fatalf("no file holds %q", pairs[0])
		}
		files = with(files, path, []byte(strings.Replace(string(files.Content[path]), pairs[0], pairs[1], 1)))
	}
	return files
}

// format1Approve approves RFC-0004 with a draft as the first release stored one.
func format1Approve(w *world) {
	if _, err := w.accept(gate.Request{Kind: gate.Approve, By: approver, Ref: w.card(4).Ref, Args: gate.Args{Options: []string{"a"}}}); err != nil {
		w.Fatal(err)
	}
	act := &w.record("rfc-0004").Acts[0]
	var stored gate.Args
	if err := json.Unmarshal([]byte(`{"number": 4, "options": ["a"], "text": "Review it in May.", "amends": [1],
		"link": "https://chat.example/rfc-0004", "draft": `+format1Draft+`}`), &stored); err != nil {
		w.Fatal(err)
	}
	stored.Shown = act.Args.Shown
	act.Args = stored
	w.pass()
}

// wantHashes compares the hashes in what would be stored, a line for each.
func wantHashes(w *world, want string) {
	w.Helper()
	var stored struct {
		Memory  struct{ Comments map[int]string }
		Records []struct {
			Key    string
			Handed struct{ Seal string }
			Asks   []struct {
				Seal, Lead string
				Marks      []string
			}
			Revisions []struct{ Digest string }
			Branch    struct {
				Name, Described string
				Pushes          []struct {
					Edits []struct{ Kind, Mark, Digest, Written string }
				}
			}
		}
	}
	encoded, err := json.Marshal(struct {
		Memory  gate.Memory
		Records []gate.Record
	}{w.memory, w.records})
	if err == nil {
		err = json.Unmarshal(encoded, &stored)
	}
	if err != nil {
		w.Fatal(err)
	}
	var got strings.Builder
	add := func(name, hash string) {
		if hash != "" {
			fmt.Fprintf(&got, "\n%s %s", name, hash)
		}
	}
	for _, r := range stored.Records {
		add(r.Key+" branch", r.Branch.Name)
		add("described", r.Branch.Described)
		for _, push := range r.Branch.Pushes {
			for _, edit := range push.Edits {
				add(edit.Kind+" mark", edit.Mark)
				add("digest", edit.Digest)
				add("written", edit.Written)
			}
		}
		add(r.Key+" handed", r.Handed.Seal)
		for _, ask := range r.Asks {
			if ask.Lead == r.Key {
				add(r.Key+" seal", ask.Seal)
				add("marks", strings.Join(ask.Marks, " "))
			}
		}
		for _, revision := range r.Revisions {
			add(r.Key+" revision", revision.Digest)
		}
	}
	add("findings", stored.Memory.Comments[1])
	if got.String() != want {
		w.Errorf("got:%s\nthe first release stored:%s", &got, want)
	}
}

func TestFormat1OfTheBotsBranches(t *testing.T) {
	do := func(kind gate.Kind, n register.RFCNumber, args gate.Args) func(*world) {
		return func(w *world) { w.act(approver, kind, n, args) }
	}
	wording := register.Wording{Title: "Round on the total", Proposal: "Tax is rounded *once*."}
	for _, c := range []struct {
		name string
		play func(*world)
		want string
	}{
		{"raise", func(w *world) {
			if _, err := w.accept(gate.Request{Kind: gate.Raise, By: author, Token: "form-1", Args: gate.Args{Wording: wording}}); err != nil {
				w.Fatal(err)
			}
			w.pass()
		}, `
raise-ea3618540dcaad8f branch rfcgate/rfc-0005-raise-8a705c
described a6a6a0b83d4a37d70b7afe736658103b
raise mark 08a102dbc1c520fced20ce3feea42614
digest 132c291647dda8fb681af6ad13e9ad4c`},
		{"revise", do(gate.Revise, 2, gate.Args{Wording: wording}), `
rfc-0002 branch rfcgate/rfc-0002-revise-dba94f
described cc1845126a934a27940fbc69a00028c4
revise mark 08a102dbc1c520fced20ce3feea42614
digest 132c291647dda8fb681af6ad13e9ad4c`},
		{"approve", format1Approve, `
rfc-0004 branch rfcgate/rfc-0004-approve-f69365
described 0d193619a776edd890402d85180fb7ec
approve mark 17ab5731999d93587f8036bd90bffd2f
digest 59170a8fa5d89238ecbdfc50ff869fb8
written c26f900bc5ba5c99685029371fc7030c`},
		{"withdraw", do(gate.Withdraw, 2, gate.Args{Text: "Folded in.", InFavourOf: 4}), `
rfc-0002 branch rfcgate/rfc-0002-withdraw-dba94f
described 832131ab8257dcf0320784aaf5c2d109
withdraw mark 330a79981f9f2e34794eeef544e96ad7
digest e1364134a89607bf0d07822d6eb910d0`},
		{"park", do(gate.Park, 2, gate.Args{Text: "After the audit.", Until: "2026-06-01"}), `
rfc-0002 branch rfcgate/rfc-0002-park-dba94f
described 058ddadcee1518b8d98f1b5cbb0e460d
park mark 14ebc704d8da990c54e54d7d7aae894b
digest e1364134a89607bf0d07822d6eb910d0`},
		{"reactivate", do(gate.Reactivate, 3, gate.Args{}), `
rfc-0003 branch rfcgate/rfc-0003-reactivate-4ee0e9
described aaf94332ba37037e9e8176ccd2b950cb
reactivate mark 70926ace93ca931ea7c7e8e07478d2ee
digest e3376923a8517d7fc3b10579781d32d6`},
		{"settle", do(gate.Settle, 4, gate.Args{Text: "Not for sale prices.", Options: []string{"b"}}), `
rfc-0004 branch rfcgate/rfc-0004-settle-f69365
described 7cb34193cebdf7e3ebce04f3e7e62479
settle mark d07ad0e95f9989f4d2d0d8899ec8a1ae
digest ee2065dec2e014077b50e5fb7e1c9966`},
		{"hold", do(gate.Hold, 2, gate.Args{Text: "The invoices ship."}), `
rfc-0002 branch rfcgate/rfc-0002-hold-dba94f
described b47ca879526fc130561210b6832f35f8
hold mark 6ab3727e379af3850e0c713e6c068b73
digest e1364134a89607bf0d07822d6eb910d0`},
		{"amend", do(gate.Amend, 1, gate.Args{Text: "Yen have no cents."}), `
rfc-0001 branch rfcgate/rfc-0001-amend-ccc43a
described 4e13b088b83d5ef2d4eacfade0a67e40
amend mark e567a2eec617808cb811657322ec26bb
digest 0e03382dc284b31c5e731ff1815f2bbd`},
		{"taken_over", func(w *world) {
			format1Approve(w)
			pull := w.pulls[0]
			pull.Head = w.commit(pull.Change.After)
			pull.Change = w.change(w.head, pull.Head)
			pull.Change.Elsewhere = true
			w.pass()
		}, `
rfc-0004 handed 27d1087286bf4ed34414a3b73eb4f482
rfc-0004 seal 27d1087286bf4ed34414a3b73eb4f482
marks 36c4acc4424040e29a95240ff40e4851 c63d57685173f31c1950860b98ecc9c3 e4bb503a09dad04a323cf0180c564f7b`},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := format1World(t)
			c.play(w)
			wantHashes(w, c.want)
		})
	}
}

func TestFormat1OfChangesMadeByHand(t *testing.T) {
	const (
		open2    = "Open · **Raised:** 2026-01-06"
		pending2 = "each line.\n\n**Resolution.** Pending."
		top      = "# Decisions\n"
	)
	adr2 := func(fields, comment string) string {
		return top + "\n## ADR-0002 — Round on each line\n**Status:** Accepted · **Date:** 2026-03-01" + fields +
			"\n<!-- id: adr-0002 | status: accepted" + comment + " -->\n\n**Decision.** Tax is rounded on each line.\n"
	}
	rule := func(status, ruling string, more ...string) []string {
		return append([]string{open2, status + " · **Raised:** 2026-01-06", pending2, "each line.\n\n**Resolution.** " + ruling}, more...)
	}
	promotion := rule("Promoted → ADR-0002", "Promoted (2026-03-01, approver) to ADR-0002.", top, adr2("", " | proposed-as: RFC-0002"))
	withdrawal := rule("Withdrawn", "Withdrawn (2026-03-01, approver)\nin favour of RFC-0004.")
	const inPull, onBase = false, true
	for _, c := range []struct {
		name   string
		pushed bool
		edits  []string
		want   string
	}{
		{"promotion", inPull, promotion, `
rfc-0002 seal 220593d03429e3b534b994fc889f69ca
marks 3f6fd33050df18ee247d159f5a23dde9 c7bad87d13d6b2cbea91fdae6053b654`},
		{"withdrawal", inPull, withdrawal, `
rfc-0002 seal 53d96b8edf1126096dfa9a1b82b8b0a4
marks a9b3a40dc4dfe15eb5228a9b4a01e96a`},
		{"parking", inPull, rule("Parked", "Parked (2026-03-01, approver): later."), `
rfc-0002 seal c1b03ae96b8f0da92821ebc60d1143e0
marks 0496096f4e458eccaacd26b4c5b2db1b`},
		{"reopening", inPull, []string{"**Status:** Parked", "**Status:** Open"}, `
rfc-0003 seal e4a75ba3a830c582a5d3803a88d19d9e
marks dfda5eeb4ba99f9714912704d8fb2649`},
		{"revision", inPull, []string{"rounded on each line", "rounded once"}, `
rfc-0002 revision f0b9bf0065d23bb5754af6b1cf7edd38`},
		{"decided_RFC_reworded", inPull, []string{"**Proposal.** A price is a count", "**Proposal.** A price is a sum"}, `
rfc-0001 seal e18d8e5753ac58d229c866623b8f38cb
marks 7f0818aff84b523a8fb30b4dfcfb23fc`},
		{"ruling_reworded", inPull, []string{"2026-01-20, approver", "2026-01-20, member"}, `
rfc-0001 seal 84646b226d34b06aeae3b9687083ada8
marks e469127d272ca76d61b0150e7dd9d2cb`},
		{"ADR_reworded", inPull, []string{"**Decision.** A price", "**Decision.** A net price"}, `
rfc-0001 seal 51927f08774d99b4d4d6fb6c3c82c6e2
marks 540eaa92f35fa337d06afd01cb47efa3`},
		{"ADR_status_qualified", inPull, []string{"Accepted", "Accepted until 2027, see [note 3](n3.md) and RFC-0004"}, `
rfc-0001 seal 96ce9a81ce4b2e9a189d0e832cd12af5
marks c50af93b90729da334d4f34497d36c22`},
		{"lone_ADR", inPull, []string{top, adr2("", "")}, `
adr-0002 seal 0a532735ed8caa23c1185c2efaa52bf9
marks 3f6fd33050df18ee247d159f5a23dde9`},
		{"supersession", inPull, []string{"Accepted", "Superseded by ADR-0002", "status: accepted", "status: superseded | superseded-by: ADR-0002",
			top, adr2(" · **Supersedes:** ADR-0001", " | supersedes: ADR-0001")}, `
adr-0002 seal 43cbc5cd13cd05c0d26b1a5e21c74d56
marks 2bc4c62abd5846cb4666f1c05018d24f 9fea4635a88519039c8c95d7b16a4414`},
		{"amending_ADR", inPull, []string{"status: accepted", "status: accepted | amended-by: ADR-0002",
			top, adr2(" · **Amends:** ADR-0001", " | amends: ADR-0001")}, `
adr-0002 seal 3367ab472abb9d8d269f05838531289e
marks 37123e269ac4c57068d9b5e6b46f04ac aa143dbdfed6d5d87cac1d0208ce4ffc`},
		{"deletions", inPull, []string{"## RFC-0002 —", "Once:", "## ADR-0001 —", "Once:"}, `
findings c9102fff66ed23d13e4156552eed1dda`},
		{"pushed_promotion", onBase, promotion, `
rfc-0002 seal cf416338e6eb8de3ff305d1f90397846
marks c7bad87d13d6b2cbea91fdae6053b654`},
		{"pushed_withdrawal", onBase, withdrawal, `
rfc-0002 seal 53d96b8edf1126096dfa9a1b82b8b0a4
marks a9b3a40dc4dfe15eb5228a9b4a01e96a`},
		{"pushed_hold", onBase, []string{"**Proposal.** Tax",
			"**Reviewed and approved by approver on 2026-03-01.** Held until\nthe invoices ship.\n\n**Proposal.** Tax"}, `
rfc-0002 seal 64ca482b291abcf448199fb2ded85a17
marks 64ca482b291abcf448199fb2ded85a17`},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := format1World(t)
			if files := format1Edit(w, c.edits...); c.pushed {
				w.push("coder", files)
			} else {
				w.open("coder", "work", w.commit(files), w.head)
			}
			w.pass()
			wantHashes(w, c.want)
		})
	}
}

func TestFormat1OfANoticeThatIsToldOnce(t *testing.T) {
	r := gate.Record{Key: "rfc-0002", Acts: []gate.Event{{Key: "rfc-0002", Kind: gate.Park, At: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}}}
	const want = "fault-b743813d368320ead52a3da94fede5a4"
	if notice, _ := r.Unshown(gate.Fault{Cause: "The channel is archived.", Fix: "Unarchive it."}); notice.ID != want {
		t.Errorf("its id is %s, and the first release stored %s", notice.ID, want)
	}
}
