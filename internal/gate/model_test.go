package gate_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

const steps = 120

var seeds = flag.Int("seeds", 40, "how many random lives the model test runs")

// TestNoStateChangesWithoutTheRulingThatPolicyRequires lets random people do
// random things under a random policy. Whenever a pull request with a green
// check changes an RFC's state, the oracle must find the rulings for it. Where a
// person outran the bot or went round it, the card must ask for them.
func TestNoStateChangesWithoutTheRulingThatPolicyRequires(t *testing.T) {
	t.Parallel()
	reached := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newModel(t, uint64(seed), reached)
			defer func() {
				if t.Failed() {
					t.Logf("%+v\n%s\n%s", m.policy, strings.Join(m.story, "\n"), m.base().Content)
				}
			}()
			for range steps {
				m.step()
			}
		})
	}
	t.Log(reached)
	for _, what := range []string{"Promoted", "Withdrawn", "Parked", "Open", "by a quorum", "after a wait", "confirmed", "outran", "refused", "on the author's branch"} {
		if reached[what] == 0 && reached["steps"] >= 40*steps {
			t.Errorf("no life reached %q", what)
		}
	}
}

var people = []gate.Person{author, member, approver, approver2, person("approver3"), {ID: "guest", Name: "guest", Outsider: true}}

// screen is a card as someone saw it, and its entry on the base at the time.
type screen struct {
	gate.Card
	base reading
}

type model struct {
	*world
	oracle  oracle
	rand    *rand.Rand
	reached map[string]int
	story   []string
	serial  int
	screens []screen
	drawn   map[string]gate.Card
	// newFile returns a proposal's file, where each has its own.
	newFile func(topic string) (path, text string)
	offers  map[gate.PullNumber]string // the topics that people's pull requests add

	// seen is the base at the last pass. Since then, hasty says whether anything
	// happened, edited what was reworded by hand, and owed what changed state
	// without a ruling.
	seen   map[string]reading
	hasty  bool
	edited map[string]bool
	owed   map[string]string
}

func newModel(t *testing.T, seed uint64, reached map[string]int) *model {
	m := &model{rand: rand.New(rand.NewPCG(seed, 1)), reached: reached, serial: 10,
		drawn: map[string]gate.Card{}, edited: map[string]bool{}, owed: map[string]string{}, offers: map[gate.PullNumber]string{}}
	tune := func(p *gate.Policy) {
		p.Approvers = []gate.UserID{"approver", "approver2", "approver3", "guest"}
		p.Quorum, p.SelfApproval, p.Wait = pick(m, 1, 2), m.chance(2), pick(m, 0, time.Hour)
		p.People = map[string]gate.UserID{"approver": approver.ID, "author": author.ID}
	}
	// RFC.md takes turns with folders whose files have a status, and have none.
	if seed%2 == 0 {
		m.world = newWorld(t, 2, tune)
		m.policy.AuthorBranch = seed%4 == 0
	} else {
		folder := newFolderWorld(t, []string{"proposed", ""}[seed/2%2], tune)
		m.world, m.newFile = folder.world, func(topic string) (string, string) {
			return folder.dir + "/0000-" + strings.ToLower(strings.ReplaceAll(topic, " ", "-")) + ".md", strings.Replace(folder.text(topic), "0 of "+topic, "0", 1)
		}
	}
	m.oracle = oracle{policy: &m.policy, raiser: map[string]gate.UserID{}, authors: map[string][]gate.UserID{}, written: map[string]time.Time{}}
	m.look()
	return m
}

func pick[T any](m *model, among ...T) T { return among[m.rand.IntN(len(among))] }

func (m *model) chance(oneIn int) bool { return m.rand.IntN(oneIn) == 0 }

func (m *model) next() int { m.serial++; return m.serial }

func (m *model) tell(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func (m *model) step() {
	m.reached["steps"]++
	switch n := m.rand.IntN(100); {
	case n < 2 || len(m.cards()) == 0:
		m.raise()
	case n < 5:
		m.offer()
	case n < 9:
		m.pushToOffer()
	case n < 10:
		pick(m, m.restore, m.breakBase)()
	case n < 58:
		m.click()
	case n < 72:
		pick(m, m.click, m.byHand)()
		m.hasty = true
		m.mergeOne()
	case n < 80:
		m.mergeOne()
	case n < 82:
		if open := m.openPulls(); len(open) > 0 {
			pull := pick(m, open...)
			pull.State = gate.PullClosed
			m.tell("close %s", pull.Number)
		}
	case n < 90:
		m.byHand()
	case n < 93:
		m.look()
		m.policy.Approvers = slices.DeleteFunc([]gate.UserID{"approver", "approver2", "approver3", "guest"}, func(gate.UserID) bool { return m.chance(4) })
		m.tell("approvers are %v", m.policy.Approvers)
		m.look()
	default:
		m.look()
		d := pick(m, time.Minute, 40*time.Minute, 2*time.Hour)
		m.tell("sleep %s", d)
		m.sleep(d)
	}
	if m.hasty = true; !m.chance(4) {
		m.look()
	}
}

// look runs a pass, and holds the cards against the base.
func (m *model) look() {
	m.tell("  pass")
	told := len(m.events)
	m.pass()
	for _, outcome := range m.events[told:] {
		if act := m.events[outcome.Target-1]; act.Kind == gate.Revise && outcome.Kind != gate.Landed {
			m.oracle.unwrote(act.Args.Wording.Title, act.By.ID)
		}
	}
	base := readAll(m.base())
	for topic := range m.edited {
		if text := base[topic].text; text != m.seen[topic].text {
			m.oracle.lapse(topic, func(d *deed) bool { return d.text != text })
		}
	}
	for _, r := range m.records {
		card := m.draw(r)
		state := strings.ToLower(base[card.Title].state)
		final := card.State == gate.CardPromoted || card.State == gate.CardWithdrawn || card.State == gate.CardParked
		refused := m.newFile != nil && state == "" && card.State != gate.CardPromoted // with no status to write it in
		if final && string(card.State) != state && !refused || card.State == gate.CardOpen && state != "open" && state != "" {
			m.Fatalf("the card of %s is %s, and the base says %q", card.Title, card.State, state)
		}
		asks := slices.ContainsFunc(r.Pending, func(ask gate.PendingConfirm) bool { return ask.Pull == 0 })
		if why, owed := m.owed[card.Title]; owed && !asks && state != strings.ToLower(m.seen[card.Title].state) {
			m.Fatalf("%s is %s, though %s, and its card asks for nothing", card.Title, state, why)
		}
	}
	clear(m.edited)
	clear(m.owed)
	m.seen, m.hasty = base, false
}

// draw spares drawing a card again until its record changes.
func (m *model) draw(r gate.Record) gate.Card {
	key := fmt.Sprint(r.Key, " ", r.Version)
	if _, known := m.drawn[key]; !known {
		m.drawn[key] = r.Card(m.policy, m.memory)
	}
	return m.drawn[key]
}

// cards returns those that still invite something.
func (m *model) cards() []gate.Card {
	var cards []gate.Card
	for _, r := range m.records {
		if card := m.draw(r); r.Showable() && card.Live() {
			cards = append(cards, card)
		}
	}
	return cards
}

func (m *model) raise() {
	by, args := pick(m, people...), version(register.RFCNumber(m.next()), 0)
	if _, err := m.accept(gate.Request{Kind: gate.Raise, By: by, Args: args}); err != nil {
		m.Fatal(err)
	}
	m.tell("%s raises %s", by.Name, args.Wording.Title)
	m.oracle.raiser[args.Wording.Title] = by.ID
	m.oracle.wrote(args.Wording.Title, args.Wording.Proposal, by.ID, m.now)
}

// click tries any act as anyone, whether or not the card offers it, and now and
// then on a screen that is out of date.
func (m *model) click() {
	card := pick(m, m.cards()...)
	m.screens = append(m.screens, screen{card, m.seen[card.Title]})
	on := m.screens[len(m.screens)-1]
	if m.chance(5) {
		on = pick(m, m.screens[max(0, len(m.screens)-8):]...)
	}
	req := gate.Request{By: pick(m, pick(m, people...), approver, approver2), Ref: on.Ref, Args: because, Kind: pick(m,
		gate.Approve, gate.Approve, gate.Approve, gate.Approve, gate.Approve, gate.Approve, gate.Withdraw, gate.Park, gate.Reactivate, gate.Reactivate,
		gate.Revise, gate.Revise, gate.Settle, gate.Hold, gate.Object, gate.Resolve, gate.Resolve, gate.Undo, gate.Undo, gate.Amend)}
	d := &deed{by: req.By.ID, topic: on.Title, text: read(on.Text)[on.Title].text, own: slices.Contains(m.oracle.authors[on.Title], req.By.ID)}
	switch {
	case len(on.Confirms) > 0 && m.chance(2):
		req.Kind, req.Ref = gate.Confirm, pick(m, on.Confirms...).Ref
		d.text, d.pull = on.base.text, req.Ref.Where
		d.own = d.own || d.pull != 0 && m.pulls[d.pull-1].Author == req.By.Name
	case req.Kind == gate.Revise:
		req.Args = gate.Args{Wording: register.Wording{Title: on.Title, Proposal: fmt.Sprintf("Version %d.", m.next())}}
	case req.Kind == gate.Settle:
		d.words = fmt.Sprintf("Answer %d.", m.next())
		req.Args.Text = d.words
	case req.Kind == gate.Hold:
		d.words = fmt.Sprintf("Condition %d.", m.next())
		req.Args.Text = d.words
	}
	act, err := m.accept(req)
	if err != nil {
		m.reached["refused"]++
		return
	}
	m.tell("%d: %s: %s %s at %q, target %d, pull %d", act.Seq, req.By.Name, req.Kind, on.Title, d.text, act.Target, d.pull)
	d.seq, d.kind = act.Seq, act.Kind
	m.acknowledged(req, act, d)
}

func (m *model) acknowledged(req gate.Request, act gate.Event, d *deed) {
	text := read(m.draw(*m.record(act.Key)).Text)[d.topic].text
	switch act.Kind {
	case gate.Undo, gate.Resolve:
		if err := m.oracle.reverse(req.By, act.Target); err != nil {
			m.Fatal(err)
		}
		return
	case gate.Revise:
		m.oracle.wrote(d.topic, text, d.by, m.now)
		return
	case gate.Settle:
		m.oracle.wrote(d.topic, text, "", m.now)
	}
	anyone := act.Kind == gate.Object || act.Kind == gate.Withdraw && m.oracle.raiser[d.topic] == d.by
	if !anyone && (req.By.Outsider || !m.oracle.approves(d.by)) {
		m.Fatalf("%s may not %s", req.By.Name, act.Kind)
	}
	if act.Kind == gate.Confirm && d.text == readAll(m.base())[d.topic].text {
		delete(m.owed, d.topic) // the ruling came late, but before the bot looked
	}
	m.oracle.deeds = append(m.oracle.deeds, d)
}

// mergeOne merges a pull request whose check is green.
func (m *model) mergeOne() {
	green := slices.DeleteFunc(m.openPulls(), func(p *gate.Pull) bool { return p.Status.Verdict != gate.Success })
	if len(green) == 0 {
		return
	}
	pull, before := pick(m, green...), readAll(m.base())
	if !m.merge(pull) {
		return
	}
	m.tell("merge %s", pull.Number)
	after := readAll(m.base())
	for _, topic := range slices.Sorted(maps.Keys(after)) {
		was, existed := before[topic]
		if !existed {
			was.state = "Open"
		}
		if pull.Author != "" && m.offers[pull.Number] != topic && was.text != after[topic].text {
			m.reworded(topic, after[topic].text, pull.Author)
		}
		change := merge{topic: topic, before: was, after: after[topic], pull: pull.Number, at: m.now, hasty: m.hasty}
		if err := m.oracle.allowNotes(change); err != nil && pull.Author == "" && !m.hasty {
			m.Fatalf("%s was green, but %v", pull.Number, err)
		}
		if was.state != after[topic].state {
			m.judge(change, pull)
		}
	}
}

func (m *model) judge(change merge, pull *gate.Pull) {
	err := m.oracle.allow(change)
	switch {
	case err != nil && !m.hasty:
		m.Fatalf("%s was green, and left %s %s, but %v", pull.Number, change.topic, change.after.state, err)
	case err != nil:
		m.reached["outran"]++
		m.owed[change.topic] = err.Error()
		return
	}
	promoted := change.after.state == "Promoted"
	for what, so := range map[string]bool{change.after.state: true, "confirmed": pull.Author != "" && m.offers[pull.Number] == "",
		"on the author's branch": m.offers[pull.Number] != "",
		"by a quorum":            promoted && m.policy.Quorum > 1, "after a wait": promoted && m.policy.Wait > 0} {
		if so {
			m.reached[what]++
		}
	}
}

func (m *model) reworded(topic, text, login string) {
	m.oracle.wrote(topic, text, m.policy.People[login], m.now)
	m.edited[topic] = true
}

// byHand revises or decides an RFC in git, on the base or in a pull request.
func (m *model) byHand() {
	card, login := pick(m, m.cards()...), pick(m, "author", "approver", "stranger")
	stamp := register.Stamp{By: "approver", At: m.now} // a name in a file proves nothing
	contents, err := register.Parse(m.base())
	if err != nil {
		m.Fatal(err)
	}
	edit := pick[register.Edit](m,
		register.Revise{Number: card.Number, Wording: register.Wording{Title: card.Title, Proposal: fmt.Sprintf("Version %d.", m.rand.IntN(3))}},
		register.Revise{Number: card.Number, Wording: register.Wording{Title: card.Title, Proposal: "Version 0."}},
		register.Promote{Number: card.Number, ADR: contents.NextADR(), Stamp: stamp, Draft: register.Draft{Title: card.Title, Decision: "So."}},
		register.Withdraw{Number: card.Number, Stamp: stamp, Reason: "By hand."},
		register.Park{Number: card.Number, Stamp: stamp, Reason: "By hand."})
	_, revised := edit.(register.Revise)
	if m.newFile != nil {
		edit = register.At{Path: card.File.Path, Edit: edit}
	}
	files, err := register.Apply(m.base(), edit)
	if err != nil || len(files.Changed(m.base())) == 0 {
		return
	}
	if !m.chance(3) {
		m.tell("%s opens %s: %T %s", login, m.open(login, fmt.Sprint("work-", m.next()), m.commit(files), m.head).Number, edit, card.Title)
		return
	}
	before := readAll(m.base())[card.Title]
	m.push(login, files)
	after := readAll(m.base())[card.Title]
	m.tell("%s pushes %T %s at %q", login, edit, card.Title, after.text)
	if revised {
		m.reworded(card.Title, after.text, login)
	} else if err := m.oracle.allow(merge{topic: card.Title, before: before, after: after, at: m.now, hasty: true}); err != nil {
		m.owed[card.Title] = err.Error()
	}
}

// offer opens a person's pull request that adds a proposal.
func (m *model) offer() {
	login, wording := pick(m, "author", "approver", "stranger"), version(register.RFCNumber(m.next()), 0).Wording
	var files register.Files
	if m.newFile != nil {
		path, text := m.newFile(wording.Title)
		files = with(m.base(), path, []byte(text))
	} else {
		var err error
		if files, err = register.Apply(m.base(), register.Raise{Number: register.RFCNumber(20 * m.serial), Wording: wording, At: m.now}); err != nil {
			m.Fatal(err)
		}
	}
	pull := m.open(login, fmt.Sprint("offer-", m.serial), m.commit(files), m.head)
	m.tell("%s offers %s in %s", login, wording.Title, pull.Number)
	m.offers[pull.Number], m.oracle.raiser[wording.Title] = wording.Title, m.policy.People[login]
	m.oracle.wrote(wording.Title, wording.Proposal, m.policy.People[login], m.now)
}

// pushToOffer has an author reword their proposal, over whatever the bot has added.
func (m *model) pushToOffer() {
	open := slices.DeleteFunc(m.openPulls(), func(p *gate.Pull) bool { return m.offers[p.Number] == "" })
	if len(open) == 0 {
		return
	}
	pull := pick(m, open...)
	topic, files := m.offers[pull.Number], pull.Change.After
	was, now := proposed.FindString(readAll(files)[topic].text), fmt.Sprintf("Version %d.", m.next())
	for path, content := range pull.Change.After.Content {
		if read(string(content))[topic].whole != "" {
			before, after, _ := strings.Cut(string(content), topic+"\n")
			files = with(files, path, []byte(before+topic+"\n"+strings.Replace(after, was, now, 1)))
		}
	}
	m.pushTo(pull, files)
	m.tell("%s pushes %q to %s", pull.Author, readAll(files)[topic].text, pull.Number)
	m.oracle.wrote(topic, readAll(files)[topic].text, "", m.now)
}

// restore marks the database as a copy, in which no ruling can be trusted to stand.
func (m *model) restore() {
	m.look()
	m.tell("the database is restored")
	m.restored = int64(len(m.events))
	for _, d := range m.oracle.deeds {
		d.void = d.void || d.kind != gate.Object
	}
	m.look()
}

// breakBase leaves conflict markers on the base for a pass, which must end no act.
func (m *model) breakBase() {
	m.look()
	m.tell("the base is broken, and repaired")
	sound, acts := m.base(), len(m.events)
	path := pick(m, slices.Sorted(maps.Keys(sound.Content))...)
	for _, files := range []register.Files{with(sound, path, append([]byte("<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n"), sound.Content[path]...)), sound} {
		m.push("stranger", files)
		m.pass()
	}
	if len(m.events) > acts {
		m.Fatalf("a broken base led to %+v", m.events[acts:])
	}
}
