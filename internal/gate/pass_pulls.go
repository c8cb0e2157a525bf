package gate

import (
	"cmp"
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// ownPull returns the record and the branch behind one of the bot's pull requests.
func (p *pass) ownPull(pull PullNumber) (*Record, Branch, bool) {
	for _, r := range p.records {
		for _, branch := range r.branches() {
			if branch.Pull == pull {
				return r, branch, true
			}
		}
	}
	return nil, Branch{}, false
}

// peoplesPulls returns people's open pull requests that touch the register's files.
func (p *pass) peoplesPulls() []Pull {
	if p.Snapshot == nil {
		return nil
	}
	var pulls []Pull
	for _, pull := range p.Snapshot.Pulls {
		if pull.State != PullOpen || pull.Change == nil {
			continue
		}
		if _, _, own := p.ownPull(pull.Number); !own {
			pulls = append(pulls, p.pulls[pull.Number])
		}
	}
	return pulls
}

// entryKey tells the entries of one version of the files apart.
func entryKey(entry register.RFC) string { return cmp.Or(entry.Path, entry.ID()) }

// trackPulls shows the RFCs that people raise or revise in open pull requests.
func (p *pass) trackPulls() {
	p.raised = map[PullNumber]map[string]*Record{}
	pulls := slices.DeleteFunc(p.peoplesPulls(), p.shuns)
	// tracked holds the records that some pull request still adds.
	tracked := map[*Record]bool{}
	for _, pull := range pulls {
		p.raised[pull.Number] = p.stillRaised(pull)
		for _, r := range p.raised[pull.Number] {
			tracked[r] = r.Home == homePull
		}
	}
	revisions := map[*Record][]Revision{}
	for _, pull := range pulls {
		reviewed, raised := p.Cache.review(pull.Change), p.raised[pull.Number]
		for _, entry := range reviewed.Raised {
			r := raised[entryKey(entry)]
			if r == nil {
				r = p.findElsewhere(pull, entry, tracked)
			}
			// A pull request that is stacked on the one where the RFC lives only repeats it.
			if stacked := r != nil && r.Where != pull.Number && p.keepsAdding(r, tracked); !stacked {
				r = p.trackRaised(r, pull, entry)
			}
			if raised[entryKey(entry)] = r; r != nil {
				tracked[r] = true
			}
		}
		for _, revised := range reviewed.Revised {
			r := p.onBase[revised.Base]
			if revision := (Revision{pull.Number, revised.Entry.Digest(), revised.Entry.Text}); p.noteRevision(r, pull, revision, revised) {
				revisions[r] = append(revisions[r], revision)
			}
		}
	}
	for _, r := range p.records {
		r.Revisions = revisions[r]
		if r.Home == homePull && !tracked[r] {
			p.dropRaised(r)
		}
	}
}

// keepsAdding reports whether a record's own pull request is open, and may still bring it.
func (p *pass) keepsAdding(r *Record, tracked map[*Record]bool) bool {
	own := p.pulls[r.Where]
	return r.Home == homePull && own.State == PullOpen && (tracked[r] || own.Change != nil && p.Cache.review(own.Change).Unreadable)
}

// trackRaised takes an entry that a pull request adds into its record, which is nil
// if it has none. A draft gets no new record, and its changes wait.
func (p *pass) trackRaised(r *Record, pull Pull, entry register.RFC) *Record {
	switch {
	case r == nil && pull.Draft:
		return nil
	case r == nil:
		r = p.add(rfcKey(entry), p.newRecord(entry, pull.Author))
	case pull.Draft && r.Home == homePull && r.Where == pull.Number && p.Policy.addsToAuthor(*r):
		r.Fault = "It is a draft: its changes are shown, and rulings are added to it, once it is ready for review."
		return r
	case r.Home == homePull && (pull.Draft || p.behindAdded(*r, pull)):
		return r
	case pull.Draft:
		return nil
	case r.Home == homeDropped:
		r.Note, r.Moved = nil, p.Now
		r.acceptState(register.Open)
	}
	file := fileOf(p.base, entry, true)
	line := message.Say(entry.ID() + " was changed in ").Then(p.Memory.Repo.pull(pull.Number)).Say(".")
	if r.File.Unruled = file.Unruled; (r.Text != entry.Text || r.File.Path != file.Path) && p.replaceText(r, file.asRead(entry), file, line) {
		p.addAuthors(r, pull.Author)
		r.Changer = p.Policy.author(pull.Author)
	}
	r.moveToPull(pull.Number)
	r.File, r.Fault, r.Foreign = file, first(p.faultsOf(pull)), pull.Fork
	if message.Squeeze(entry.Hold()) != r.Held.Paragraph {
		r.Held = Held{} // a hold by hand is asked about once it is on the base
	}
	return r
}

// stillRaised finds, by entryKey, the records that a pull request's new entries had in it before.
func (p *pass) stillRaised(pull Pull) map[string]*Record {
	var own []*Record
	var texts []register.RFC
	for _, r := range p.records {
		if r.Where == pull.Number && (r.Home == homePull || r.Home == homeDropped) && r.Text != "" {
			own, texts = append(own, r), append(texts, p.entryOf(r).RFC)
		}
	}
	found, raised := map[string]*Record{}, p.Cache.review(pull.Change).Raised
	for _, pair := range register.PairRFCs(texts, raised) {
		if pair.Before >= 0 && pair.After >= 0 {
			found[entryKey(raised[pair.After])] = own[pair.Before]
		}
	}
	return found
}

// findElsewhere finds the record that an entry has from another pull request, or from the base.
func (p *pass) findElsewhere(pull Pull, entry register.RFC, tracked map[*Record]bool) (found *Record) {
	digest := entry.Digest()
	for _, r := range p.records {
		if r.Where == pull.Number || r.Home != homePull && r.Home != homeDropped {
			continue
		}
		switch known := p.entryOf(r); {
		case known.Text == "":
		case r.File.exists() && p.keepsAdding(r, tracked) && (known.digest != digest || known.Path != entry.Path && entry.Resolution() == ""):
			// Two copies of one template may share their text or their name. Stacked ones share both.
		case known.digest == digest || known.Title == entry.Title && known.ID() == entry.ID():
			if found == nil || tracked[r] {
				found = r
			}
		}
	}
	return found
}

// parsedEntry is a record's entry, which is zero if it has none, with its digest.
type parsedEntry struct {
	register.RFC
	digest register.Digest
	// text and file are what it was parsed from.
	text, file string
}

// entryOf is Record.entry for loops that compare every record with every new entry.
func (p *pass) entryOf(r *Record) *parsedEntry {
	if known := p.parsed[r]; known != nil && known.text == r.Text && known.file == r.File.Path {
		return known
	}
	entry, _ := r.entry()
	p.parsed[r] = &parsedEntry{entry, entry.Digest(), r.Text, r.File.Path}
	return p.parsed[r]
}

// dropRaised drops an RFC that its pull request no longer brings.
func (p *pass) dropRaised(r *Record) {
	pull, found := p.pulls[r.Where]
	link := p.Memory.Repo.pullFirst(r.Where)
	switch {
	case !found && p.lagging(r.Moved):
		return
	case pull.State == PullOpen && pull.Change != nil && p.Cache.review(pull.Change).Unreadable:
		return // the next push may fix it
	case pull.State == PullOpen || pull.State == PullMerged:
		r.Note = link.Say(" no longer adds it.")
	default:
		r.Note = link.Say(" " + pull.whyClosed() + ".")
	}
	if r.Unwritten {
		p.landUnwritten(r, r.Where)
	}
	r.drop(r.Where, p.Now)
	if pull.State == PullClosed && slices.ContainsFunc(r.Acts, Event.isRuling) && (r.File.exists() || len(r.Added) > 0) {
		p.revoked = append(p.revoked, pull)
	}
	if len(r.Acts) > 0 {
		note := r.Note
		p.reject(r, Cancelled, "pull request "+r.Where.String()+" did not bring the RFC to the register", r.Acts...)
		r.Note = note
	}
}

// noteRevision shows a revision that waits in a pull request, once for each
// text, and reports whether the card should name it.
func (p *pass) noteRevision(r *Record, pull Pull, revision Revision, revised review.Revision) bool {
	if slices.ContainsFunc(r.Revisions, func(shown Revision) bool { return shown.Pull == revision.Pull && shown.Digest == revision.Digest }) {
		return true
	}
	if pull.Draft {
		return false
	}
	line := p.Memory.Repo.pullFirst(pull.Number).Say(" by " + pull.Author + " proposes a revision of " + r.name() + ". It is not merged yet.")
	p.tellChange(r, line, review.Diff(p.base.RFCs[revised.Base], revised.Entry), true)
	return true
}

func first(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	return texts[0]
}
