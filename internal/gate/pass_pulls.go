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
	tracked := map[*Record]bool{}
	revisions := map[*Record][]Revision{}
	for _, pull := range p.peoplesPulls() {
		if p.shuns(pull) {
			continue
		}
		reviewed := p.Cache.review(pull.Change)
		p.raised[pull.Number] = map[string]*Record{}
		for _, entry := range reviewed.Raised {
			if r := p.trackRaised(pull, reviewed, entry, tracked); r != nil {
				p.raised[pull.Number][entryKey(entry)], tracked[r] = r, true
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

// trackRaised returns the record of an entry that a pull request adds. A draft gets no
// new record, and its changes wait.
func (p *pass) trackRaised(pull Pull, reviewed *review.Review, entry register.RFC, tracked map[*Record]bool) *Record {
	r := p.findRaised(pull, reviewed, entry, tracked)
	switch {
	case r == nil && pull.Draft:
		return nil
	case r == nil:
		r = p.add(rfcKey(entry), p.newRecord(entry, pull.Author))
	case r.Home == homePull && r.Where != pull.Number && p.pulls[r.Where].State == PullOpen:
		return r // this pull request is stacked on the one where it lives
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

// findRaised finds the record that an entry in a pull request has already.
func (p *pass) findRaised(pull Pull, reviewed *review.Review, entry register.RFC, tracked map[*Record]bool) *Record {
	var own []*Record
	var texts []register.RFC
	var elsewhere *Record
	for _, r := range p.records {
		if r.Home != homePull && r.Home != homeDropped {
			continue
		}
		known, ok := r.entry()
		switch {
		case !ok:
		case r.Where == pull.Number:
			own, texts = append(own, r), append(texts, known)
		case r.File.exists() && r.Home == homePull && p.pulls[r.Where].State == PullOpen &&
			(known.Digest() != entry.Digest() || known.Path != entry.Path && entry.Resolution() == ""):
			// Two copies of one template may share their text or their name. Stacked ones share both.
		case known.Digest() == entry.Digest() || known.Title == entry.Title && known.ID() == entry.ID():
			if elsewhere == nil || tracked[r] {
				elsewhere = r
			}
		}
	}
	for _, pair := range register.PairRFCs(texts, reviewed.Raised) {
		if pair.Before >= 0 && pair.After >= 0 && reviewed.Raised[pair.After].Text == entry.Text {
			return own[pair.Before]
		}
	}
	return elsewhere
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
