package gate

import (
	"slices"

	"github.com/rfcgate/rfcgate/register"
)

// entryEdit is one commit's change to one entry. Before is zero for a new entry.
type entryEdit struct {
	author        string
	before, after register.RFC
}

// authorsOf returns the logins of those who changed an entry on the base since the
// last pass: its proposal or, if nobody did that, any of its text. Authors may be
// barred from approving, so in doubt it returns all who changed the file.
func (p *pass) authorsOf(entry register.RFC) []string {
	if p.baseEdits == nil {
		p.baseEdits = entryEdits(p.Snapshot.Commits)
	}
	edits := p.editsOf(entry)
	if len(edits) == 0 {
		return p.Snapshot.Authors
	}
	rewords := slices.ContainsFunc(edits, entryEdit.rewords)
	var logins []string
	for _, edit := range edits {
		if edit.author != "" && edit.rewords() == rewords && !slices.Contains(logins, edit.author) {
			logins = append(logins, edit.author)
		}
	}
	return logins
}

func (e entryEdit) rewords() bool {
	return e.before.Text == "" || e.before.Digest() != e.after.Digest()
}

// editsOf follows an entry back through its titles. Its number counts only under
// a title that no other entry has, as two branches can take one number.
func (p *pass) editsOf(entry register.RFC) []entryEdit {
	titles := map[string]bool{entry.Title: true}
	belongs := func(e entryEdit) bool {
		return titles[e.after.Title] || e.after.Number == entry.Number &&
			!slices.ContainsFunc(p.base.RFCs, func(other register.RFC) bool { return other.Title == e.after.Title })
	}
	for known := 0; known < len(titles); {
		known = len(titles)
		for _, edit := range p.baseEdits {
			if belongs(edit) && edit.before.Text != "" {
				titles[edit.before.Title] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.baseEdits), func(e entryEdit) bool { return !belongs(e) })
}

// entryEdits is never nil. It is empty if the files of any commit cannot be parsed.
func entryEdits(commits []BaseCommit) []entryEdit {
	edits := []entryEdit{}
	for _, commit := range commits {
		before, errBefore := register.Parse(commit.Before)
		after, errAfter := register.Parse(commit.After)
		if errBefore != nil || errAfter != nil {
			return []entryEdit{}
		}
		for _, pair := range register.PairRFCs(before.RFCs, after.RFCs) {
			switch {
			case pair.After < 0:
			case pair.Before < 0:
				edits = append(edits, entryEdit{author: commit.Author, after: after.RFCs[pair.After]})
			case before.RFCs[pair.Before].Text != after.RFCs[pair.After].Text:
				edits = append(edits, entryEdit{commit.Author, before.RFCs[pair.Before], after.RFCs[pair.After]})
			}
		}
	}
	return edits
}
