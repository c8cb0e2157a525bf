package gate

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// World is all that a pass knows.
type World struct {
	Policy  Policy
	Memory  Memory
	Records []Record
	// Base is the last snapshot's files that could be parsed.
	Base register.Files
	// Snapshot is nil while the repository cannot be read. Fault then says why;
	// otherwise it says why statuses cannot be set, if they cannot.
	Snapshot *Snapshot
	Fault    Fault
	// Faults say why a record's last write failed. It is nil until this process
	// has tried the writes of one plan.
	Faults map[Key]Fault
	// Restored is the last event before the database was backed up, if it is a
	// restored copy. Any ruling up to it may have been undone since.
	Restored int64
	// Judged are those of NewReviews that have just been judged. Records hold their acts.
	Judged []JudgedReview
	// Cache spares work from one pass to the next. It may be nil.
	Cache *Cache
	Now   time.Time
}

// Fault is a call to GitHub that went wrong.
type Fault struct {
	Cause string
	Fix   string // what a person must do; empty when waiting is enough
}

// Next says what a world calls for. It changes nothing but w.Cache. The
// package's comment explains the order of the phases.
func Next(w World) Plan {
	p := newPass(w)
	p.announce()
	p.applyUndos()
	p.endTakenBackReviews()
	if p.Snapshot != nil && p.readBase() {
		p.takeInvitations()
		p.followBranches()
		p.followAuthorBranches()
		p.landConfirmations()
		p.trackBase()
		p.trackPulls()
		p.findPending()
		p.trackDecisions()
		p.noteConflicts()
	}
	p.noteAreas()
	p.endStaleActs()
	p.countConfirmations()
	p.assignNumbers()
	if p.baseRead {
		p.noteUnwritten()
		p.planWrites()
	}
	if p.Snapshot != nil && p.Policy.Check {
		p.planChecks()
	}
	p.rememberReviews()
	if p.Snapshot != nil {
		p.planComments()
	}
	p.tellFaults()
	p.remind()
	return p.finish()
}

// pass is the working state of Next.
type pass struct {
	World
	plan    Plan
	records []*Record
	// stored holds the records as they came in.
	stored map[Key]Record
	// base is the contents of World.Base, which is the snapshot's if baseRead is set.
	base     *register.Register
	baseRead bool
	// lastBase is what base was in the last pass.
	lastBase *register.Register
	// baseChanged is set if the base's files differ from the last pass's.
	baseChanged bool
	pulls       map[PullNumber]Pull
	// onBase holds the record of each of base.RFCs.
	onBase []*Record
	// baseEdits are the changes in Snapshot.Commits, once authorsOf has needed them.
	baseEdits []entryEdit
	// raised holds, for each pull request, the records of the entries that it adds, by entryKey.
	raised map[PullNumber]map[string]*Record
	// parsed is what entryOf has read.
	parsed map[*Record]*parsedEntry
	// onBranch holds the unlanded rulings that authors' branches have. pulls has those pull
	// requests without them, and pushed has their changes as they are.
	onBranch map[Key]*rulingOnBranch
	pushed   map[PullNumber]*Change
	// toldUnruled holds the records whose threads were told of a merge without a ruling.
	toldUnruled []*Record
	// takeovers are the bot's pull requests, with a ruling, that this pass handed to a person.
	takeovers map[PullNumber]takeover
	// revoked are the closed pull requests whose rulings this pass cancelled.
	revoked []Pull
	// findings are planChecks', for the comments.
	findings map[PullNumber]finding
	// unwritable says why planWrites could not build a record's commit.
	unwritable map[Key]Fault
}

func newPass(w World) *pass {
	if w.Cache == nil {
		w.Cache = &Cache{}
	}
	p := &pass{World: w, stored: make(map[Key]Record, len(w.Records)), pulls: map[PullNumber]Pull{},
		unwritable: map[Key]Fault{}, takeovers: map[PullNumber]takeover{},
		onBranch: map[Key]*rulingOnBranch{}, pushed: map[PullNumber]*Change{}, parsed: map[*Record]*parsedEntry{}}
	for _, r := range w.Records {
		p.stored[r.Key] = r
		working := r.clone()
		p.records = append(p.records, &working)
	}
	if w.Snapshot != nil {
		for _, pull := range w.Snapshot.Pulls {
			p.pulls[pull.Number] = pull
		}
	}
	if err := w.Cache.setBase(w.Base); err != nil {
		// A later release may refuse files that an earlier one stored.
		p.Base = register.Files{}
		_ = w.Cache.setBase(p.Base)
	}
	p.base, p.lastBase = w.Cache.contents, w.Cache.contents
	return p
}

// readBase accepts the snapshot's base, and reports whether it can be parsed.
func (p *pass) readBase() bool {
	s := p.Snapshot
	p.Memory.Repo = s.Repo
	if p.Memory.Head != s.Head {
		p.Memory.Head, p.Memory.HeadSince = s.Head, p.Now
	}
	fault := s.Unreadable
	if fault.Cause == "" {
		if err := p.Cache.setBase(s.Files); err != nil {
			fault = Fault{Cause: "The register on " + s.Repo.Base + " cannot be read: " + message.Sentence(err.Error()),
				Fix: "Fix the file; rulings are kept, and wait until then."}
		}
	}
	p.Cache.setBroken(fault.Cause != "")
	if fault.Cause != "" {
		p.Fault = fault
		return false
	}
	p.baseChanged = !review.SameFiles(p.Base, s.Files)
	if p.baseChanged {
		p.plan.Files = &s.Files
	}
	p.Memory.Path = s.Files.Register
	p.base, p.baseRead = p.Cache.contents, true
	return true
}

func (p *pass) finish() Plan {
	p.plan.Memory = p.Memory
	for _, r := range p.records {
		was, known := p.stored[r.Key]
		was.Acts = r.Acts
		// DeepEqual is quick, but takes an empty list and a nil one for different.
		if !known || !reflect.DeepEqual(was, *r) && fingerprint.JSON(was) != fingerprint.JSON(*r) {
			p.plan.Records = append(p.plan.Records, *r)
		}
	}
	if p.Snapshot != nil {
		p.Cache.prune()
	}
	if !slices.ContainsFunc(p.records, func(r *Record) bool { return len(r.Acts) > 0 }) {
		p.Cache.dropBase()
	}
	return p.plan
}

// add starts a record, under a key made from name that no other has.
func (p *pass) add(name string, r Record) *Record {
	r.Key = Key(name)
	for n := 2; p.record(r.Key) != nil; n++ {
		r.Key = Key(name + "-" + strconv.Itoa(n))
	}
	p.records = append(p.records, &r)
	return &r
}

func (p *pass) record(key Key) *Record {
	if i := slices.IndexFunc(p.records, func(r *Record) bool { return r.Key == key }); i >= 0 {
		return p.records[i]
	}
	return nil
}

// withActs returns the records that have unsettled acts, longest waiting first.
func (p *pass) withActs() []*Record {
	records := slices.DeleteFunc(slices.Clone(p.records), func(r *Record) bool { return len(r.Acts) == 0 })
	slices.SortFunc(records, func(a, b *Record) int { return cmp.Compare(a.Acts[0].Seq, b.Acts[0].Seq) })
	return records
}

// end records an act's outcome, and returns it. why is a clause.
func (p *pass) end(r *Record, act Event, outcome Kind, why string, pull PullNumber) Event {
	event := Event{Key: r.Key, Kind: outcome, At: p.Now, Seen: act.Seen, Target: act.Seq,
		Args: Args{Text: why, Number: r.Number, ID: r.File.ID, Pull: pull}}
	p.plan.Outcomes = append(p.plan.Outcomes, event)
	if outcome != Landed && act.isRuling() {
		r.StillGreen = cmp.Or(r.carrier(act), r.StillGreen)
	}
	r.Acts = slices.DeleteFunc(slices.Clone(r.Acts), func(other Event) bool { return other.Seq == act.Seq })
	return event
}

// reply queues a notice in a record's card thread, which gives the record a card.
func (p *pass) reply(r *Record, notice Notice) {
	r.HasCard, notice.Key = true, r.Key
	p.post(notice)
}

func (p *pass) post(notice Notice) {
	if notice.ID == "" {
		// The time keeps ids apart from those of a database that was lost.
		p.Memory.Serial++
		notice.ID = strconv.FormatInt(p.Now.Unix(), 36) + "-" + strconv.Itoa(p.Memory.Serial)
	}
	p.plan.Notices = append(p.plan.Notices, notice)
}

// wake asks for another pass at a moment, unless one comes sooner.
func (p *pass) wake(at time.Time) {
	if at.After(p.Now) && (p.plan.Wake.IsZero() || at.Before(p.plan.Wake)) {
		p.plan.Wake = at
	}
}

// waitUntil reports whether a moment is still to come, and asks for a pass then.
func (p *pass) waitUntil(at time.Time) bool {
	p.wake(at)
	return p.Now.Before(at)
}

// lag bounds how long GitHub is taken to show a state that it has left.
const lag = 30 * time.Second

// lagging reports whether a read may still be behind a write made at a moment,
// and if so asks to look again soon.
func (p *pass) lagging(since time.Time) bool {
	age := p.Now.Sub(since)
	if age < lag {
		p.wake(p.Now.Add(min(max(age/2, 250*time.Millisecond), 5*time.Second)))
	}
	return age < lag
}
