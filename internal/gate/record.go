package gate

import (
	"maps"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Memory is what the bot remembers of a register as a whole. Like Record, it is
// stored as JSON: add fields, and never rename one or change its meaning.
type Memory struct {
	Repo Repo   `json:"repo,omitzero"`
	Path string `json:"path,omitempty"` // of the register's file, or the folder of proposals
	// BaseSeen is set once a pass has given every entry on the base a record.
	BaseSeen bool `json:"met,omitempty"`
	// Head is the base as last seen, and Moved is when it was first seen there.
	Head      SHA       `json:"head,omitempty"`
	HeadSince time.Time `json:"moved,omitzero"`
	// Trouble is the lasting fault that the channel was last told of.
	Trouble  string    `json:"trouble,omitempty"`
	Reminded time.Time `json:"reminded,omitzero"`
	// Comments holds a fingerprint of the comment on each pull request.
	Comments map[PullNumber]string `json:"comments,omitempty"`
	// Reviews is kept only with Policy.GitHubReviews.
	Reviews map[PullNumber]ReviewMemory `json:"reviews,omitempty"`
	// DeletedADRs were deleted from the base. Their numbers stay taken.
	DeletedADRs []register.ADRNumber `json:"deleted_adrs,omitempty"`
	// Invited are the forks' pull requests that approvers have asked cards for.
	Invited []PullNumber `json:"invited,omitempty"`
	// Serial numbers the notices.
	Serial int `json:"serial,omitempty"`
}

// Commented returns the memory once a check's comment is set.
func (m Memory) Commented(check Check) Memory {
	comments := make(map[PullNumber]string, len(m.Comments)+1)
	maps.Copy(comments, m.Comments)
	comments[check.Pull] = check.Comment.fingerprint()
	m.Comments = comments
	return m
}

// Record is what the bot remembers of one RFC. With its unsettled acts it is
// enough to judge a click and to draw the card, so neither waits on GitHub.
// Only a pass changes it.
type Record struct {
	Key Key `json:"key"`

	// The store fills in these three.
	Acts    []Event `json:"-"` // those with no outcome yet, oldest first
	Version int64   `json:"-"` // rises with every act and every change
	Link    string  `json:"-"` // to the card, once it is posted

	Home   Home               `json:"home,omitempty"`
	Where  PullNumber         `json:"where,omitempty"` // the pull request that is, or was, its home
	Number register.RFCNumber `json:"number,omitempty"`
	// From is the pull request that brought a proposal's file to the base.
	From PullNumber   `json:"from,omitempty"`
	File ProposalFile `json:"file,omitzero"`
	// Text is the entry at its home, and Previous is the one before the last revision.
	Text     string `json:"text,omitempty"`
	Previous string `json:"previous,omitempty"`
	// Ruled is the last state that has a ruling behind it; see the package's comment.
	Ruled register.State `json:"ruled,omitempty"`
	// LoneADR names the ADR of a record that has no RFC.
	LoneADR LoneADR `json:"lone,omitzero"`

	Authors []Person `json:"authors,omitempty"`
	Raiser  UserID   `json:"raiser,omitempty"` // who raised it in Slack
	Changer Person   `json:"changer,omitzero"` // who last changed the proposal, if that is known

	// ADR and As are the numbers that are set aside for an unlanded promotion: for
	// its ADR, and for the proposal's own file.
	ADR register.ADRNumber `json:"adr,omitempty"`
	As  register.RFCNumber `json:"as,omitempty"`
	// Added are the bot's last commits on the author's branch, oldest first.
	Added []Added `json:"added,omitempty"`
	// Unwritten marks a withdrawal or a parking that the file has no status to show.
	Unwritten bool `json:"unwritten,omitempty"`
	// Branch carries the unlanded acts. Closing are earlier ones, on their way out.
	Branch    Branch    `json:"branch,omitzero"`
	Closing   []Branch  `json:"closing,omitempty"`
	Branches  int       `json:"branches,omitempty"` // how many it has had
	TakenOver TakenOver `json:"handed,omitzero"`

	// Affects holds the "Applies to" of each decision that its promotion would supersede or amend.
	Affects [][]string `json:"affects,omitempty"`
	// Sought are the paths that its own "Applies to" relies on. Unmatched are the
	// patterns whose paths the base lacks.
	Sought    []string `json:"sought,omitempty"`
	Unmatched []string `json:"unmatched,omitempty"`

	Pending   []PendingConfirm `json:"asks,omitempty"`
	Revisions []Revision       `json:"revisions,omitempty"`
	// Conflicts are those of the awaited pull requests that git cannot merge.
	Conflicts []PullNumber `json:"conflicts,omitempty"`
	Held      Held         `json:"held,omitzero"`
	Parked    Parked       `json:"parked,omitzero"`

	// HasCard is unset on entries that were there before the bot, until something
	// happens to them.
	HasCard bool `json:"carded,omitempty"`
	// SeenArriving marks an RFC whose arrival the bot saw.
	SeenArriving bool         `json:"fresh,omitempty"`
	Related      message.Line `json:"related,omitempty"`
	// Decisions are the ADRs on the base that it became, or is.
	Decisions []Decision `json:"decisions,omitempty"`
	// Standing is set where the decision was replaced, ended or amended.
	Standing Standing `json:"standing,omitzero"`
	// Note is the last outcome, as the card tells it.
	Note message.Line `json:"note,omitempty"`
	// Trouble says why the unlanded acts cannot go on.
	Trouble string `json:"trouble,omitempty"`
	// Fault is the first thing that fails the check of its home, if that is a pull request.
	Fault string `json:"fault,omitempty"`
	// Foreign is set while its home is a fork's pull request, where the bot cannot write.
	Foreign bool `json:"foreign,omitempty"`
	// StillGreen is a pull request whose ruling has ended, until GitHub shows that.
	StillGreen PullNumber `json:"still_green,omitempty"`
	// Announced is the last act that the card thread was told of.
	Announced int64 `json:"heard,omitempty"`

	Changed   time.Time `json:"changed,omitzero"`   // the proposal's last change
	Moved     time.Time `json:"moved,omitzero"`     // that, or the last change of state
	Broadcast time.Time `json:"broadcast,omitzero"` // when a change last reached the channel
	Mentioned time.Time `json:"nudged,omitzero"`    // when a change last mentioned those whom it concerns
}

// LoneADR is an ADR that no RFC points at. For a file that holds no entry, ADR is
// zero and Title is its path.
type LoneADR struct {
	ADR   register.ADRNumber `json:"adr"`
	Title string             `json:"title"`
}

// TakenOver records that a person took over one of the bot's pull requests. Its
// rulings then count as confirmations, for as long as it holds the same text.
type TakenOver struct {
	Pull         PullNumber      `json:"pull"`
	ChangeDigest register.Digest `json:"seal"`
	Exact        []string        `json:"exact,omitempty"`
	Acts         []int64         `json:"acts"`
}

// Revision is a change to a proposal that waits in someone's pull request.
type Revision struct {
	Pull   PullNumber      `json:"pull"`
	Digest register.Digest `json:"digest"`
	Text   string          `json:"text,omitempty"` // for search
}

// Held is a hold on the base.
type Held struct {
	Paragraph string `json:"paragraph"`
	Text      string `json:"text"`        // the entry when the hold arrived
	By        Person `json:"by,omitzero"` // zero if it was written by hand and is unconfirmed
	// Earlier are the other approvers whose holds the paragraph has.
	Earlier []Person `json:"earlier,omitempty"`
	// Pulls are those that it names and that have not merged.
	Pulls []PullNumber `json:"pulls,omitempty"`
}

// holders lists the approvers behind the hold; none if it is unconfirmed.
func (h Held) holders() []Person {
	if h.By.Name == "" {
		return nil
	}
	return addPeople(h.Earlier, h.By)
}

// Parked says when to ask again about a parked RFC, and whom.
type Parked struct {
	Until string `json:"until"`
	By    Person `json:"by"`
}

// clone returns a record that can be changed without changing r.
func (r Record) clone() Record {
	r.Acts = slices.Clone(r.Acts)
	r.Closing = slices.Clone(r.Closing)
	r.Added = slices.Clone(r.Added)
	r.Pending = slices.Clone(r.Pending)
	r.Revisions = slices.Clone(r.Revisions)
	r.Held.Pulls = slices.Clone(r.Held.Pulls)
	return r
}

// name is how sentences refer to the record.
func (r Record) name() string {
	switch {
	case r.Home == homeLedger && r.LoneADR.ADR == 0:
		return r.LoneADR.Title
	case r.Home == homeLedger:
		return r.LoneADR.ADR.String()
	case r.File.exists():
		return r.File.ID
	case r.Number == 0:
		return "the new RFC"
	}
	return r.Number.String()
}

// OwnsCard reports whether a card that an earlier database posted, with this key
// and this RFC's id, is the record's.
func (r Record) OwnsCard(key Key, rfc string) bool {
	if r.Home == homeLedger {
		return key == r.Key
	}
	return r.Showable() && r.Home != homeDropped && rfc == r.name()
}

func (r Record) act(seq int64) (Event, bool) {
	i := slices.IndexFunc(r.Acts, func(act Event) bool { return act.Seq == seq })
	if i < 0 {
		return Event{}, false
	}
	return r.Acts[i], true
}

// WatchFor returns what the next snapshot must report for these records.
func WatchFor(m Memory, records []Record) Watch {
	watch := Watch{Head: m.Head, Judged: m.judgedReviews()}
	for _, r := range records {
		for _, branch := range r.branches() {
			if branch.Pull != 0 {
				watch.Own = append(watch.Own, branch.Pull)
			} else {
				watch.Branches = append(watch.Branches, branch.Name)
			}
		}
		if r.Home == homePull {
			watch.Pulls = append(watch.Pulls, r.Where)
		}
		for _, pending := range r.Pending {
			if pending.Pull != 0 {
				watch.Pulls = append(watch.Pulls, pending.Pull)
			}
		}
		watch.Pulls = append(watch.Pulls, r.Held.Pulls...)
		watch.Awaited = append(watch.Awaited, r.awaited()...)
		for _, act := range r.Acts {
			if act.byReview() && !slices.Contains(watch.Reviewed, act.Args.Review.Pull) {
				watch.Reviewed = append(watch.Reviewed, act.Args.Review.Pull)
			}
		}
		watch.Sought = append(watch.Sought, r.Sought...)
	}
	watch.Sought = distinct(watch.Sought)
	slices.Sort(watch.Pulls)
	watch.Pulls = slices.Compact(watch.Pulls)
	watch.Awaited = slices.Compact(slices.Sorted(slices.Values(watch.Awaited)))
	return watch
}

// entry returns the RFC as it is at its home, without its unlanded acts.
func (r Record) entry() (register.RFC, bool) { return r.File.parse(r.Text) }

// confirmedPull returns the change in a person's pull request that has all the
// confirmations it needs, and only waits for its merge.
func (r Record) confirmedPull() (PendingConfirm, bool) {
	for _, pending := range r.Pending {
		if pending.Pull != 0 && pending.ruled() {
			return pending, true
		}
	}
	return PendingConfirm{}, false
}
