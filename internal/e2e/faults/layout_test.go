package faults

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

// layout is how a repository keeps its proposals.
type layout struct {
	folder string // of one file for each proposal; empty for RFC.md
	status bool   // whether that folder's files have one
}

var (
	oneRegister = layout{}
	withStatus  = layout{folder: "docs/decisions", status: true}
	noStatus    = layout{folder: "text"}
)

// The base of a simulation, and every folder, starts with a decision that says the first of these.
const decided, reversed = "Never log tokens", "Always log tokens"

// files returns a repository with that decision, and with open proposals where the layout can hold them.
func (l layout) files() map[string]string {
	if l.folder == "" {
		files := shop(3)
		files[rig.ADRFile] = "# Decisions\n\n## ADR-0001 — Tokens\n**Status:** Accepted · **Date:** 2026-01-02\n\n**Decision.** " + decided + ".\n"
		return files
	}
	files := map[string]string{"README.md": "A shop.\n", l.decisionFile(): proposalFile("", "Tokens", decided+".")}
	if l.status {
		files[l.decisionFile()] = proposalFile("accepted", "Tokens", decided+".")
		files[l.folder+"/0002-carts.md"] = proposalFile("proposed", "Carts", "The rule is now take0.")
	}
	return files
}

func (l layout) decisionFile() string {
	if l.folder == "" {
		return rig.ADRFile
	}
	return l.folder + "/0001-tokens.md"
}

// openStatus is an open proposal's status, as its file has it.
func (l layout) openStatus() string {
	if l.folder == "" {
		return "**Status:** Open"
	}
	return "status: proposed"
}

func proposalFile(status, title, summary string) string {
	text := "# " + title + "\n\n## Summary\n\n" + summary + "\n\n## Drawbacks\n\nIt takes some work.\n"
	if status != "" {
		return "---\nstatus: " + status + "\n---\n" + text
	}
	return text
}

// proposals returns those at a commit; an empty one is the base.
func (w *world) proposals(commit string) (all []entry) {
	if w.layout.folder == "" {
		return w.entries(commit, rig.RFCFile)
	}
	files := w.filesAt(commit)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Dir(name) == w.layout.folder {
			all = append(all, readFile(name, files[name]))
		}
	}
	return all
}

var (
	fileTitle  = regexp.MustCompile(`(?m)^# (.*)$`)
	fileStatus = regexp.MustCompile(`(?m)^status: "?(\w+)`)
	fileNumber = regexp.MustCompile(`/(\d{4})-`)
	fileStates = map[string]string{"": "promoted", "accepted": "promoted", "proposed": "open", "rejected": "withdrawn", "deferred": "parked"}
)

// readFile reads a proposal as the base would take it. Its id is its number, if it has one.
func readFile(name, text string) entry {
	find := func(re *regexp.Regexp, in string) string { return append(re.FindStringSubmatch(in), "", "")[1] }
	status := strings.ToLower(find(fileStatus, text))
	return entry{id: strings.TrimLeft(find(fileNumber, name), "0"), title: find(fileTitle, text),
		state: cmp.Or(fileStates[status], status), text: text, path: name}
}

// titled finds a proposal by its title, which in these tests never changes and is never shared.
func titled(entries []entry, title string) entry {
	return first(entries, func(e entry) bool { return e.title == title })
}

var titles = regexp.MustCompile(`Idea \d+!|Proposal \d+|Tokens|Carts`)

func titleOf(card rig.Card) string { return titles.FindString(card.Text) }
