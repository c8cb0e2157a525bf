package gate_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

const (
	rfcFile, adrFile = "RFC.md", "ADR.md"

	day = 24 * time.Hour
)

var (
	author, member      = person("author"), person("member")
	approver, approver2 = person("approver"), person("approver2")
)

func person(name string) gate.Person { return gate.Person{ID: gate.UserID(name), Name: name} }

func entry(n int) string {
	return fmt.Sprintf("## RFC-%04[1]d — Topic %[1]d\n**Status:** Open · **Raised:** 2026-01-05\n\n**Proposal.** Version 0.\n\n**Resolution.** —\n", n)
}

// world is a repository, a database and a clock, all in memory. It does for the
// rules what package reconcile does, with no call that can fail or lag.
type world struct {
	testing.TB
	policy gate.Policy
	now    time.Time

	commits map[gate.SHA]register.Files
	head    gate.SHA
	logins  []string // of those who pushed since the last pass
	pulls   []*gate.Pull

	memory  gate.Memory
	stored  register.Files
	records []gate.Record
	events  []gate.Event
	notices []gate.Notice
	cache   gate.Cache
	wake    time.Time

	judged    []gate.JudgedReview // since the last pass
	restored  int64
	down      bool // the repository cannot be read
	comments  map[gate.PullNumber][]message.Line
	reports   map[gate.PullNumber]gate.Comment
	described gate.Description // the last pull request that the bot wrote
}

// newWorld has n open RFCs and the default policy, but for what tune changes.
func newWorld(t testing.TB, n int, tune func(*gate.Policy)) *world {
	text := "# Proposals\n"
	for ; n > 0; n-- {
		text += "\n" + entry(n)
	}
	return worldOf(t, register.Files{Register: rfcFile, Ledger: adrFile,
		Content: map[string][]byte{rfcFile: []byte(text), adrFile: []byte("# Decisions\n")}}, tune)
}

func worldOf(t testing.TB, base register.Files, tune func(*gate.Policy)) *world {
	w := &world{TB: t, now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), commits: map[gate.SHA]register.Files{},
		comments: map[gate.PullNumber][]message.Line{}, reports: map[gate.PullNumber]gate.Comment{},
		policy: gate.Policy{Approvers: []gate.UserID{approver.ID, approver2.ID}, Quorum: 1, SelfApproval: true, Zone: time.UTC, Check: true}}
	if tune != nil {
		tune(&w.policy)
	}
	w.head = w.commit(base)
	w.pass()
	return w
}

func (w *world) commit(files register.Files) gate.SHA {
	sha := gate.SHA(strconv.Itoa(len(w.commits) + 1))
	w.commits[sha] = files
	return sha
}

func (w *world) base() register.Files    { return w.commits[w.head] }
func (w *world) file(path string) string { return string(w.base().Content[path]) }

func with(files register.Files, path string, content []byte) register.Files {
	files.Content = maps.Clone(files.Content)
	if files.Content[path] = content; content == nil {
		delete(files.Content, path)
	}
	return files
}

// push commits to the base as a person.
func (w *world) push(login string, files register.Files) {
	w.head, w.logins = w.commit(files), append(w.logins, login)
}

// edit replaces some of the register's text on the base, and runs a pass.
func (w *world) edit(from, to string) {
	w.push("coder", replaced(w.base(), rfcFile, from, to))
	w.pass()
}

func (w *world) open(login, branch string, head, parent gate.SHA) *gate.Pull {
	pull := &gate.Pull{Number: gate.PullNumber(len(w.pulls) + 1), State: gate.PullOpen, Author: login, Branch: branch, Head: head,
		Change: w.change(parent, head)}
	w.pulls = append(w.pulls, pull)
	return pull
}

func (w *world) change(parent, head gate.SHA) *gate.Change {
	return &gate.Change{Before: w.commits[parent], After: w.commits[head], MergeBase: parent}
}

func (w *world) openPulls() []*gate.Pull {
	return slices.DeleteFunc(slices.Clone(w.pulls), func(p *gate.Pull) bool { return p.State != gate.PullOpen })
}

func (w *world) merged(pull *gate.Pull) (register.Files, bool) {
	if len(w.base().Changed(pull.Change.Before)) == 0 {
		return pull.Change.After, true
	}
	files, conflicts, err := register.Merge(pull.Change.Before, w.base(), pull.Change.After)
	return files, err == nil && len(conflicts) == 0
}

// merge reports whether the pull request could be merged.
func (w *world) merge(pull *gate.Pull) bool {
	files, ok := w.merged(pull)
	if ok {
		pull.State, pull.Result, pull.Change = gate.PullMerged, files, nil
		if w.head = w.commit(files); pull.Author != "" {
			w.logins = append(w.logins, pull.Author)
		}
	}
	return ok
}

// land merges the one open pull request, and runs a pass.
func (w *world) land() {
	w.Helper()
	open := w.openPulls()
	if len(open) != 1 || open[0].Status.Verdict != gate.Success || !w.merge(open[0]) {
		w.Fatalf("want one green pull request among %d; the last has %+v", len(open), w.pulls[len(w.pulls)-1].Status)
	}
	w.pass()
}

func (w *world) snapshot() *gate.Snapshot {
	s := &gate.Snapshot{Repo: gate.Repo{ID: 1, Name: "example/shop", Base: "main", PullURL: "https://git.example/pull/"},
		Head: w.head, Files: w.base(), Authors: w.logins}
	watch := gate.WatchFor(w.memory, w.records)
	for _, pull := range w.pulls {
		own := slices.Contains(watch.Own, pull.Number)
		if own && pull.State == gate.PullOpen && (pull.Readiness == "" || w.head != watch.Head) {
			pull.Readiness = gate.Conflicted
			if _, ok := w.merged(pull); ok {
				pull.Readiness = gate.Ready
			}
		}
		if own || pull.State == gate.PullOpen || slices.Contains(watch.Pulls, pull.Number) {
			s.Pulls = append(s.Pulls, *pull)
		}
	}
	w.logins = nil
	return s
}

// pass runs passes until one finds nothing to do.
func (w *world) pass() {
	w.Helper()
	for range 20 {
		world := gate.World{Policy: w.policy, Memory: w.memory, Records: slices.Clone(w.records), Base: w.stored, Restored: w.restored, Cache: &w.cache, Now: w.now}
		world.Judged, w.judged = w.judged, nil
		if w.down {
			world.Fault = gate.Fault{Cause: "GitHub does not answer."}
		} else {
			world.Snapshot = w.snapshot()
		}
		plan := gate.Next(world)
		w.keep(plan)
		for _, check := range plan.Checks {
			w.check(check)
		}
		for _, write := range plan.Writes {
			w.write(write)
		}
		if len(plan.Records)+len(plan.Outcomes)+len(plan.Notices)+len(plan.Checks)+len(plan.Writes) == 0 {
			return
		}
	}
	w.Fatal("the passes never come to rest")
}

func (w *world) keep(plan gate.Plan) {
	w.memory, w.wake, w.notices = plan.Memory, plan.Wake, append(w.notices, plan.Notices...)
	if plan.Files != nil {
		w.stored = *plan.Files
	}
	for _, changed := range plan.Records {
		r := w.record(changed.Key)
		changed.Acts, changed.Version = r.Acts, r.Version+1
		if *r = changed; r.HasCard {
			r.Link = "https://chat.example/" + string(r.Key)
		}
	}
	for _, outcome := range plan.Outcomes {
		r := w.record(outcome.Key)
		i := slices.IndexFunc(r.Acts, func(act gate.Event) bool { return act.Seq == outcome.Target })
		if i < 0 {
			w.Fatalf("act %d ended twice", outcome.Target)
		}
		r.Acts = slices.Delete(slices.Clone(r.Acts), i, i+1)
		w.log(outcome)
	}
}

func (w *world) log(event gate.Event) gate.Event {
	event.Seq = int64(len(w.events) + 1)
	w.events = append(w.events, event)
	return event
}

func (w *world) check(check gate.Check) {
	if check.Pull != 0 {
		w.memory, w.comments[check.Pull] = w.memory.Commented(check), check.Comment.Findings
		w.reports[check.Pull] = check.Comment
	}
	for _, pull := range w.pulls {
		if pull.Head == check.Head {
			pull.Status = check.Status
		}
	}
}

func (w *world) write(write gate.Write) {
	r := w.record(write.Key)
	switch write.Step {
	case gate.StepPush:
		w.described = write.Description
		parent := write.Commit.Parent
		files := w.commits[parent]
		for _, file := range write.Commit.Files {
			files = with(files, file.Path, file.Content)
		}
		head := w.commit(files)
		if *r = r.Pushing(write, head).Pushed(head); write.Pull == 0 {
			*r = r.Described(write, w.open("", write.Branch, head, parent).Number)
			return
		}
		pull := w.pulls[write.Pull-1]
		pull.Head, pull.Change, pull.Status, pull.Readiness = head, w.change(parent, head), gate.Status{}, ""
	case gate.StepAdd:
		pull := w.pulls[write.Pull-1]
		files := w.commits[write.Lease]
		for _, file := range write.Commit.Files {
			files = with(files, file.Path, file.Content)
		}
		w.pushTo(pull, files)
		*r = r.Adding(write, pull.Head).HasAdded(w.now)
	case gate.StepDescribe:
		*r = r.Described(write, write.Pull)
	case gate.StepClose:
		if pull := w.pulls[write.Pull-1]; pull.State == gate.PullOpen {
			pull.State = gate.PullClosed
		}
		*r = r.Closed(write, w.now)
	default:
		w.Fatalf("this world has no step %q", write.Step)
	}
}

// record returns the record with a key, which it starts if need be.
func (w *world) record(key gate.Key) *gate.Record {
	i := slices.IndexFunc(w.records, func(r gate.Record) bool { return r.Key == key })
	if i < 0 {
		i, w.records = len(w.records), append(w.records, gate.Record{Key: key})
	}
	return &w.records[i]
}

// sleep lets time pass, with only the passes that the rules asked for.
func (w *world) sleep(d time.Duration) {
	w.Helper()
	until := w.now.Add(d)
	for !w.wake.IsZero() && !w.wake.After(until) {
		w.now = w.wake
		w.pass()
	}
	w.now = until
}

func (w *world) card(n register.RFCNumber) gate.Card {
	i := slices.IndexFunc(w.records, func(r gate.Record) bool { return r.Number == n })
	return w.records[i].Card(w.policy, w.memory)
}

// accept judges a request and records its act. No pass follows.
func (w *world) accept(req gate.Request) (gate.Event, error) {
	var subject gate.Record
	if !req.Kind.StartsRecord() {
		subject = *w.record(req.Ref.Key)
	}
	w.now = w.now.Add(time.Millisecond)
	act, err := gate.Decide(w.policy, subject, gate.Elsewhere{Base: w.stored, Records: w.records}, req, w.now)
	if err == nil {
		act = w.append(act)
	}
	return act, err
}

func (w *world) append(act gate.Event) gate.Event {
	act = w.log(act)
	r := w.record(act.Key)
	r.Acts, r.Version = append(slices.Clip(r.Acts), act), r.Version+1
	return act
}

func (w *world) wantRefused(by gate.Person, kind gate.Kind, ref gate.Ref, args gate.Args, why string) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: kind, By: by, Ref: ref, Args: args}); err == nil || !strings.Contains(err.Error(), why) {
		w.Errorf("%s by %s got %v, want %q", kind, by.Name, err, why)
	}
}

// confirm presses the card's first Confirm, and runs a pass.
func (w *world) confirm(by gate.Person, n register.RFCNumber) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: gate.Confirm, By: by, Ref: w.card(n).Confirms[0].Ref}); err != nil {
		w.Fatalf("confirm by %s: %v", by.Name, err)
	}
	w.pass()
}

func (w *world) stamp() register.Stamp { return register.Stamp{By: approver.Name, At: w.now} }

// propose opens a person's pull request with an edit, and runs a pass.
func (w *world) propose(login string, edit register.Edit) *gate.Pull {
	w.Helper()
	files, err := register.Apply(w.base(), edit)
	if err != nil {
		w.Fatal(err)
	}
	pull := w.open(login, fmt.Sprint("work-", len(w.pulls)), w.commit(files), w.head)
	w.pass()
	return pull
}

func replaced(files register.Files, path, from, to string) register.Files {
	return with(files, path, []byte(strings.Replace(string(files.Content[path]), from, to, 1)))
}

// amend pushes a person's change of words to a pull request, and runs a pass.
func (w *world) amend(pull *gate.Pull, path, from, to string) {
	w.now = w.now.Add(time.Second)
	w.pushTo(pull, replaced(pull.Change.After, path, from, to))
	w.pass()
}

func (w *world) pushTo(pull *gate.Pull, files register.Files) {
	pull.Head = w.commit(files)
	pull.Change, pull.Status = w.change(pull.Change.MergeBase, pull.Head), gate.Status{}
}

// act does what the rules must allow, on the card as it is, and runs a pass.
func (w *world) act(by gate.Person, kind gate.Kind, n register.RFCNumber, args gate.Args) {
	w.Helper()
	if _, err := w.accept(gate.Request{Kind: kind, By: by, Ref: w.card(n).Ref, Args: args}); err != nil {
		w.Fatalf("%s by %s: %v", kind, by.Name, err)
	}
	w.pass()
}

func version(topic register.RFCNumber, n int) gate.Args {
	return gate.Args{Wording: register.Wording{Title: fmt.Sprintf("Topic %d", int(topic)), Proposal: fmt.Sprintf("Version %d.", n)}}
}

// heard returns the notices since it was last called, a line each. A mention
// has an @, and one that reaches the channel opens with a !.
func (w *world) heard() []string {
	var all []string
	for _, notice := range w.notices {
		var lines []string
		for _, line := range notice.Lines {
			text := ""
			for _, span := range line {
				if span.User != "" {
					text += "@"
				}
				text += cmp.Or(string(span.User), span.Text)
			}
			lines = append(lines, text)
		}
		text := strings.Join(lines, " / ")
		if notice.Broadcast || notice.Key == "" {
			text = "!" + text
		}
		all = append(all, text)
	}
	w.notices = nil
	return all
}

func (w *world) wantHeard(want ...string) {
	w.Helper()
	if got := w.heard(); !slices.Equal(got, want) {
		w.Errorf("at %s, got:\n%s\nwant:\n%s", w.now, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// wantSaid wants some words among the notices since the last look at them.
func (w *world) wantSaid(words string) {
	w.Helper()
	if got := strings.Join(w.heard(), "\n"); !strings.Contains(got, words) {
		w.Errorf("no notice says %q:\n%s", words, got)
	}
}

func (w *world) wantOpenPulls(n int) {
	w.Helper()
	if open := w.openPulls(); len(open) != n {
		w.Fatalf("at %s, %d pull requests are open, want %d", w.now, len(open), n)
	}
}
