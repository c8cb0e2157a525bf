package register

import "strings"

var preambles = map[entryKind]string{
	kindRFC: `# RFC register

Design proposals, newest first. Anyone may raise or revise one; an approver decides.

- A proposal is Open, Parked, Promoted to a decision in the ledger, or Withdrawn with a reason.
- The status line says which. The comment below it repeats that for programs.
- A new entry takes the next number, and no entry is ever deleted.

An entry looks like this:

` + "```" + `
## RFC-NNNN — Title
**Status:** Open · **Raised:** YYYY-MM-DD
<!-- id: rfc-NNNN | status: open -->

**Proposal.** What should change, and why.

**Options.** (a) One way, with its costs. **Recommended.** (b) Another way.

**Resolution.** —
` + "```\n\n---\n\n",
	kindADR: `# ADR ledger

Accepted design decisions, newest first. Each began as a proposal in the RFC register.

- Decisions are numbered in the order in which they were made.
- None is ever deleted or rewritten: a later one supersedes or amends it.

An entry looks like this:

` + "```" + `
## ADR-NNNN — Title {#adr-NNNN}
**Status:** Accepted · **Date:** YYYY-MM-DD
<!-- id: adr-NNNN | status: accepted -->

**Abstract.** The decision in one sentence.

**Context.** What made a decision necessary.

**Decision.** What was decided, by whom, and from which proposal.

**Alternatives.** What was not chosen, and why.

**Consequences.** What the project is now committed to.
` + "```\n\n---\n\n",
}

// Init adds whichever of the register and the ledger is missing or blank. A
// ledger that is a folder is left alone.
func Init(files Files) (Files, error) {
	r, err := Parse(files)
	if err != nil {
		return Files{}, err
	}
	out := r.files.clone()
	for d, placeholder := range map[*document]string{r.rfcDoc: "*(No proposals so far.)*\n", r.adrDoc: "*(No decisions so far.)*\n"} {
		if d != nil && (d != r.rfcDoc || !files.Folder) && strings.TrimSpace(d.text) == "" {
			out.Content[d.path] = d.spliced(splice{span{0, len(d.text)}, preambles[d.kind] + placeholder})
		}
	}
	return out, nil
}
