package gate

import (
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// target is where and how an act is written.
type target struct {
	number register.RFCNumber
	adr    register.ADRNumber
	zone   *time.Location
}

func (t target) stamp(act Event) register.Stamp {
	return register.Stamp{By: act.By.Name, At: act.At.In(t.zone)}
}

// apply makes an act's edit, and returns the files' contents as they then read.
func apply(files register.Files, act Event, at target) (register.Files, *register.Register, error) {
	files, err := register.Apply(files, rules[act.Kind].edit(act, at))
	if err != nil {
		return files, nil, err
	}
	contents, err := register.Parse(files)
	return files, contents, err
}

// applyAlone applies an act that keeps the state to a register of one entry.
func applyAlone(text string, act Event, at target) (register.RFC, error) {
	const path = "RFC.md"
	files := register.Files{Register: path, Ledger: "ADR.md", Content: map[string][]byte{}}
	if text != "" {
		files.Content[path] = []byte(text + "\n")
	}
	_, contents, err := apply(files, act, at)
	if err != nil {
		return register.RFC{}, err
	}
	entry, _ := contents.RFC(at.number)
	return entry, nil
}

// build applies groups of acts to the files, and notes the evidence of each edit.
func build(files register.Files, groups [][]Event, at target) (register.Files, []Applied, error) {
	var edits []Applied
	for _, acts := range groups {
		act := combine(acts)
		next, contents, err := apply(files, act, at)
		if err != nil {
			return files, nil, err
		}
		files = next
		entry, _ := contents.RFC(at.number)
		edit := Applied{Kind: act.Kind, Acts: seqs(acts), Evidence: act.Kind.evidence(entry), Digest: entry.Digest()}
		if adr, found := contents.ADR(at.adr); found && act.Kind == Approve {
			edit.Written = adr.Digest()
		}
		edits = append(edits, edit)
	}
	return files, edits, nil
}

// combine folds a quorum's approvals into one: the first one's ADR, with everyone's
// names and notes, on the day of the last.
func combine(acts []Event) Event {
	act := acts[0]
	act.By.Name = names(actors(acts))
	for _, later := range acts[1:] {
		act.At = later.At
		act.Args.Text = message.AddParagraph(act.Args.Text, later.Args.Text)
		act.Args.Draft.Notes = message.AddParagraph(act.Args.Draft.Notes, later.Args.Draft.Notes)
	}
	return act
}
