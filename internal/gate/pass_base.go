package gate

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// firstCards is how many open RFCs get a card at first contact.
const firstCards = 10

// trackBase gives every entry on the base a record, and tells what changed.
func (p *pass) trackBase() {
	p.promptHolds()
	entries := p.base.RFCs
	p.onBase = make([]*Record, len(entries))
	gone := p.matchBase()
	for i, entry := range entries {
		r := p.onBase[i]
		if r == nil {
			r = p.recordForNewEntry(entry)
			p.onBase[i] = r
		}
		file := fileOf(p.base, entry, p.awaitsItsRuling(r, entry))
		if entry = file.asRead(entry); r.Text != entry.Text || r.Home != homeBase || r.File.ID != file.ID {
			p.updateFromBase(r, entry, file)
		}
		r.File = file
		p.noteState(r, entry)
	}
	p.reportDeletions(gone)
	if !p.Memory.BaseSeen {
		p.greet()
	}
}

// awaitsItsRuling reports whether a proposal's file has merged ahead of the decision
// that let it merge, which the bot's own pull request is still to write. If it has
// merged as decided with no such decision, that is reported.
func (p *pass) awaitsItsRuling(r *Record, entry register.RFC) bool {
	if !r.File.Unruled || entry.Resolution() != "" || entry.State == register.Open {
		return false
	}
	s := r.standing(p.Policy)
	ruled := len(s.due(p.Now)) > len(s.edits) && s.home.Digest() == entry.Digest() && !r.Unwritten
	if !ruled && r.Home == homePull && p.Policy.Check && !slices.Contains(p.toldUnruled, r) {
		p.reportUnruledMerge(r, r.Where, r.name()+" now counts as "+string(entry.State), true)
	}
	return ruled
}

// matchBase fills in onBase, and returns the records whose entries have gone.
func (p *pass) matchBase() (gone []*Record) {
	byText := map[string][]int{}
	for i, entry := range p.base.RFCs {
		byText[entry.Text] = append(byText[entry.Text], i)
	}
	var moved []*Record
	for _, r := range p.records {
		if same := byText[r.Text]; r.Home == homeBase && len(same) > 0 {
			p.onBase[same[0]], byText[r.Text] = r, same[1:]
		} else if r.Home == homeBase {
			moved = append(moved, r)
		}
	}
	var before, after []register.RFC
	var places []int
	for _, r := range moved {
		entry, _ := r.entry()
		before = append(before, entry)
	}
	for i, entry := range p.base.RFCs {
		if p.onBase[i] == nil {
			after, places = append(after, entry), append(places, i)
		}
	}
	for _, pair := range register.PairRFCs(before, after) {
		switch {
		case pair.After < 0:
			gone = append(gone, moved[pair.Before])
		case pair.Before >= 0:
			p.onBase[places[pair.After]] = moved[pair.Before]
		}
	}
	return gone
}

// recordForNewEntry returns the record for an entry that is new on the base: the one that
// it had in a pull request or before it was dropped, or else a new one.
func (p *pass) recordForNewEntry(entry register.RFC) *Record {
	if !p.Memory.BaseSeen {
		return p.add(rfcKey(entry), existingRecord(entry, fileOf(p.base, entry, false), p.Now))
	}
	if r := p.findOffBase(entry); r != nil {
		if r.Home == homeRaised {
			// The record takes the text as raised, so that updateFromBase shows any difference.
			raised := r.standing(p.Policy).entry
			r.Text = raised.Text
			if raised.Digest() == entry.Digest() {
				r.Text = entry.Text
			}
			for _, act := range ofKind(r.Acts, Raise) {
				p.end(r, act, Landed, "", 0)
			}
		}
		if r.Home == homeDropped {
			r.Note, r.Moved = nil, p.Now
		}
		return r
	}
	r := p.add(rfcKey(entry), p.newRecord(entry, p.authorsOf(entry)...))
	r.moveToBase()
	if p.arrivesWhole() && entry.State != register.Open {
		// A register that arrives whole brings its history with it.
		r.acceptState(entry.State)
		r.HasCard, r.SeenArriving = false, false
	}
	return r
}

// arrivesWhole reports whether the base had no such register in the last pass.
func (p *pass) arrivesWhole() bool {
	if now := p.base.Files(); now.Folder {
		return !p.Base.Folder || p.Base.Register != now.Register
	}
	_, existed := p.Base.Content[p.Base.Register]
	return !existed
}

func rfcKey(entry register.RFC) string { return slug(entry.ID()) }

// newRecord is the record of an RFC that someone wrote in git.
func (p *pass) newRecord(entry register.RFC, logins ...string) Record {
	r := arrivingRecord(entry, fileOf(p.base, entry, false), p.Now)
	r.Related = p.related(entry)
	p.addAuthors(&r, logins...)
	return r
}

func (p *pass) addAuthors(r *Record, logins ...string) {
	for _, login := range logins {
		r.Authors = addPeople(r.Authors, p.Policy.author(login))
	}
}

// findOffBase finds the record of an entry that was last seen off the base. The
// number alone proves nothing, as two branches can take one.
func (p *pass) findOffBase(entry register.RFC) *Record {
	var best *Record
	strongest, digest, id := 0, entry.Digest(), entry.ID()
	for _, r := range p.records {
		if r.Home == homeBase || r.Home == homeLedger {
			continue
		}
		known := p.entryOf(r)
		if len(r.Acts) > 0 {
			revised := r.standing(p.Policy).entry
			known = &parsedEntry{RFC: revised, digest: revised.Digest()}
		}
		// The same text is the best evidence, then the same title, then the same
		// number. A record that is not dropped wins a tie.
		strength := 0
		switch {
		case known.Text == "":
		case known.digest == digest:
			strength = 6
		case r.Home == homeRaised && r.Branch.Pull == 0: // nobody can have merged it and then reworded it
		case known.Title == entry.Title && (r.Home == homePull || known.ID() == id):
			strength = 4
		case r.Home == homePull && known.ID() == id && p.pulls[r.Where].State == PullMerged:
			strength = 2
		}
		if strength > 0 && r.Home != homeDropped {
			strength++
		}
		if strength > strongest {
			best, strongest = r, strength
		}
	}
	return best
}

// updateFromBase takes a new text of an entry on the base into its record.
func (p *pass) updateFromBase(r *Record, entry register.RFC, file ProposalFile) {
	by, authors := "", p.authorsOf(entry)
	if len(authors) > 0 {
		by = " by " + message.And(authors)
	}
	if p.replaceText(r, entry, file, message.Say(entry.ID()+" was changed on "+p.Memory.Repo.Base+by+".")) {
		p.addAuthors(r, authors...)
		if len(authors) == 1 {
			r.Changer = p.Policy.author(authors[0])
		}
	}
	r.moveToBase()
}

// replaceText replaces a record's text, shows what changed under a line, and
// reports whether the proposal did.
func (p *pass) replaceText(r *Record, entry register.RFC, file ProposalFile, line message.Line) (proposal bool) {
	before, ok := r.entry()
	was := r.name()
	r.Text, r.Number, r.File = entry.Text, entry.Number, file
	if !ok {
		return false
	}
	if was != r.name() {
		p.reply(r, Notice{Lines: []message.Line{message.Say(was + " is now " + r.name() + ".")}})
	}
	proposal = before.Digest() != entry.Digest()
	if proposal {
		r.Previous, r.Changed, r.Moved, r.Related = before.Text, p.Now, p.Now, p.related(entry)
		r.Changer = Person{}
	}
	if before.State != entry.State {
		r.Moved = p.Now
		if p.stored[r.Key].Note.String() == r.Note.String() {
			r.Note = nil // it was about the state that has just ended
		}
	}
	// A change of state is announced with its Confirm, or by the ruling that landed.
	if diff := review.DiffSince(before, entry); diff != (message.Diff{}) && (proposal || before.State == entry.State) {
		p.tellChange(r, line, diff, proposal)
	}
	return proposal
}

// noteState keeps what a record remembers of an entry's state in step with it.
func (p *pass) noteState(r *Record, entry register.RFC) {
	r.seeState(entry.State)
	if entry.State != register.Parked || r.Parked.Until == "" {
		r.Parked = Parked{}
	}
	switch hold := message.Squeeze(entry.Hold()); {
	case entry.State == register.Parked && hold == r.Held.Paragraph && r.Held.By.Name != "":
		// An approver's hold is still theirs when the RFC is reactivated.
	case entry.State != register.Open || hold == "":
		r.Held = Held{}
	case hold != r.Held.Paragraph:
		r.Held = Held{Paragraph: hold, Text: entry.Text}
	}
}

// greet gives cards to the newest open RFCs, and counts the rest.
func (p *pass) greet() {
	p.Memory.BaseSeen, p.Memory.Reminded = true, p.Now
	var open []*Record
	for i, entry := range p.base.RFCs {
		if entry.State == register.Open {
			open = append(open, p.onBase[i])
		}
	}
	slices.SortStableFunc(open, func(a, b *Record) int { return int(b.Number - a.Number) })
	for _, r := range open[:min(firstCards, len(open))] {
		r.HasCard = true
	}
	if rest := len(open) - firstCards; rest > 0 {
		text := fmt.Sprintf("%s has %d open RFCs. The newest %d have cards; %d more %s none. Use /rfc list to see them, and /rfc show to rule on one.",
			p.Memory.Repo.Name, len(open), firstCards, rest, message.Plural(rest, "has", "have"))
		p.post(Notice{ID: Greeting, Lines: []message.Line{message.Say(text)}})
	}
}

// related names earlier decisions on much the same question.
func (p *pass) related(entry register.RFC) message.Line {
	var line message.Line
	for i, hit := range p.base.Related(entry) {
		id := p.nameOfHit(hit)
		if i > 0 {
			line = line.Say("; ")
		} else {
			line = message.Say("Related: ")
		}
		line = line.Link(id, p.Memory.Repo.ViewURL+escapePath(hit.Path)+"?plain=1#L"+strconv.Itoa(hit.Line)).Say(" " + hit.Title)
	}
	return line
}

// heldBy is a record's hold once an approver has added to it, or confirmed it.
func (p *pass) heldBy(was Held, entry register.RFC, by Person) Held {
	held := Held{Paragraph: message.Squeeze(entry.Hold()), Text: entry.Text, By: by, Earlier: without(was.holders(), by)}
	for _, pull := range p.pullsNamedIn(held.Paragraph) {
		toldOf := was.By.Name != "" && slices.Contains(p.pullsNamedIn(was.Paragraph), pull) && !slices.Contains(was.Pulls, pull)
		if !toldOf && !slices.Contains(held.Pulls, pull) {
			held.Pulls = append(held.Pulls, pull)
		}
	}
	return held
}

func (p *pass) pullsNamedIn(text string) []PullNumber {
	repo := p.Memory.Repo
	named := regexp.MustCompile(`(?i)(?:(?:^|[\s(,;]|PR|` + regexp.QuoteMeta(repo.Name) + `)\\?#|` + regexp.QuoteMeta(repo.PullURL) + `)(\d{1,9})\b`)
	var pulls []PullNumber
	for _, match := range named.FindAllStringSubmatch(text, 20) {
		if n, _ := strconv.Atoi(match[1]); n > 0 {
			pulls = append(pulls, PullNumber(n))
		}
	}
	return pulls
}
