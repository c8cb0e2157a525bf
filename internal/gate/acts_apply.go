package gate

import (
	"errors"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// target is where and how an act is written.
type target struct {
	number register.RFCNumber
	file   ProposalFile
	// adr and as are the numbers that a promotion gives its ADR, and its own file.
	adr  register.ADRNumber
	as   register.RFCNumber
	zone *time.Location
}

// target is the record's, as it stands. A raise that has no number yet is written under any.
func (r Record) target(p Policy) target {
	at := target{number: r.Number, file: r.File, adr: r.ADR, as: r.As, zone: p.Zone}
	if !r.File.exists() && r.Home != homeLedger {
		at.number = max(r.Number, 1)
	}
	return at
}

func (t target) stamp(act Event) register.Stamp {
	return register.Stamp{By: act.By.Name, At: act.At.In(t.zone)}
}

// apply makes an act's edit, and returns the files and the entry as they then read.
func apply(files register.Files, act Event, at target) (*register.Register, register.RFC, error) {
	next, err := edited(files, act, at)
	if err != nil {
		return nil, register.RFC{}, err
	}
	contents, err := register.Parse(next)
	if err != nil {
		return nil, register.RFC{}, err
	}
	entry, found := findEntry(contents, at.file.Path, at.number)
	if !found && at.file.exists() {
		entry, err = addedFile(files, contents)
	}
	return contents, at.file.asRead(entry), err
}

func edited(files register.Files, act Event, at target) (register.Files, error) {
	if act.Kind != Raise || !at.file.exists() {
		return register.Apply(at.file.marked(files), register.At{Path: at.file.Path, Edit: rules[act.Kind].edit(act, at)})
	}
	// The file was started from the template when it was raised, and is ruled on as it was then.
	if _, taken := files.Content[at.file.Path]; taken {
		return files, errors.New("another proposal has taken the name " + at.file.Path)
	}
	return at.file.with(files, act.Args.Shown), nil
}

// applyAlone applies an act that keeps the state to a register of one entry.
func applyAlone(text string, act Event, at target) (register.RFC, error) {
	_, entry, err := apply(at.file.alone(text), act, at)
	return entry, err
}

// build applies groups of acts to the files. The push holds the evidence of each
// edit, and says where the entry is afterwards.
func build(files register.Files, groups [][]Event, at target) (register.Files, Push, error) {
	push := Push{Number: at.number, ADR: at.adr, As: at.as}
	for _, acts := range groups {
		act := combine(acts)
		contents, entry, err := apply(files, act, at)
		if err != nil {
			return files, Push{}, err
		}
		files, push.Path = contents.Files(), entry.Path
		edit := Applied{Kind: act.Kind, Acts: seqs(acts), On: act.Args.On, Digest: entry.Digest()}
		edit.Evidence = edit.evidenceIn(entry, contents)
		if adr, found := adrOf(contents, entry); found && act.Kind == Approve {
			edit.Written = adr.Digest()
		}
		push.Edits = append(push.Edits, edit)
	}
	files.Unmerged = nil
	return files, push, nil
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
