package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// writer makes one plan's writes, recording each intent before and each result after.
type writer struct {
	*gitLoop
	plan    gate.Plan
	records map[gate.Key]gate.Record
	pulls   []gate.Pull
	// rerun asks for another pass at once: something was written, or a fault changed.
	rerun bool
	// merged is set once a merge may have taken effect, which puts the plan out of date.
	merged bool
}

func newWriter(g *gitLoop, records []gate.Record, plan gate.Plan) *writer {
	w := &writer{gitLoop: g, plan: plan, records: map[gate.Key]gate.Record{}}
	for _, record := range slices.Concat(records, plan.Records) {
		w.records[record.Key] = record
	}
	return w
}

func (w *writer) all() []gate.Record {
	var records []gate.Record
	for _, key := range slices.Sorted(maps.Keys(w.records)) {
		records = append(records, w.records[key])
	}
	return records
}

func (w *writer) run(ctx, writes context.Context) error {
	if w.faults == nil {
		w.faults = map[gate.Key]gate.Fault{}
	}
	checkFault, faults := w.checkFault, maps.Clone(w.faults)
	if len(w.plan.Checks) == 0 {
		w.checkFault = gate.Fault{}
	}
	maps.DeleteFunc(w.faults, func(key gate.Key, _ gate.Fault) bool {
		return !slices.ContainsFunc(w.plan.Writes, func(write gate.Write) bool { return write.Key == key })
	})
	// Statuses go first, as they stop merges. After a halt they are red already, and
	// turn green only once the rest of the pass has been seen to work.
	first, second := w.checks, w.steps
	if w.halted {
		first, second = second, first
	}
	if err := first(ctx, writes); err != nil {
		return err
	}
	if err := second(ctx, writes); err != nil {
		return err
	}
	w.rerun = w.rerun || checkFault != w.checkFault || !maps.Equal(faults, w.faults)
	return nil
}

func (w *writer) checks(ctx, writes context.Context) error {
	for _, check := range w.plan.Checks {
		if err := ctx.Err(); err != nil {
			return err
		}
		job := "check " + string(check.Head) + check.Pull.String()
		if w.statusesRefused && check.Head != "" {
			job = "statuses" // one job for all, or retrying each would spend the budget of calls
		}
		done, failure, err := w.pacer.attempt(job, func() error { return w.check(writes, check) })
		if err != nil {
			return err
		}
		if failure != nil && failure.Fix != "" {
			w.checkFault = faultOf(failure)
		}
		if check.Head != "" && (done || failure != nil && failure.Fix != "") {
			w.statusesRefused = !done
		}
		w.rerun = w.rerun || done
	}
	return nil
}

func (w *writer) check(ctx context.Context, check gate.Check) error {
	if check.Head != "" {
		if err := w.repo.SetStatus(ctx, check.Head, check.Status); err != nil {
			return err
		}
		w.log.Info("status set", "pull", int(w.pullAt(check.Head)), "head", check.Head, "verdict", check.Status.Verdict)
	}
	if check.Pull == 0 {
		return nil
	}
	if err := w.repo.WriteComment(ctx, check.Pull, check.Comment); err != nil {
		return err
	}
	w.plan.Memory = w.plan.Memory.Commented(check)
	return w.save(ctx, Findings{Memory: &w.plan.Memory})
}

// pullAt returns the pull request with this head; zero for a merge queue's commit.
func (w *writer) pullAt(head gate.SHA) gate.PullNumber {
	if i := slices.IndexFunc(w.pulls, func(pull gate.Pull) bool { return pull.Head == head }); i >= 0 {
		return w.pulls[i].Number
	}
	return 0
}

func (w *writer) steps(ctx, writes context.Context) error {
	for _, write := range w.plan.Writes {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A repair rebuilds a branch on a base that has moved. A wake-up may bring a
		// new act, which is more urgent. But a pass first makes at least one write,
		// so that steady wake-ups cannot starve the repairs.
		if write.Commit.Repair && w.rerun && w.wakeGit.pending() {
			return nil
		}
		if write.Step == gate.StepMerge && w.merged {
			continue // the base may have moved, so the next pass judges this one again
		}
		done, failure, err := w.pacer.attempt(jobOf(write), func() error { return w.step(writes, write) })
		switch {
		case err != nil:
			return err
		case failure != nil:
			w.faults[write.Key] = faultOf(failure)
		case done:
			delete(w.faults, write.Key)
			w.rerun = true
			w.log.Info("pull request step", "step", write.Step, "key", write.Key, rfcAttr(w.records[write.Key].Number),
				"branch", write.Branch, "pull", int(max(write.Pull, w.records[write.Key].Branch.Pull)))
		}
	}
	return nil
}

// jobOf names a write for the pacer. Writes with one name share one backoff.
func jobOf(write gate.Write) string {
	switch {
	case write.Commit.Repair:
		return "repair " + write.Branch
	case write.Step == gate.StepOpen: // the rest of a push that failed half way
		return "push " + write.Branch
	}
	return string(write.Step) + " " + write.Branch
}

func (w *writer) step(ctx context.Context, write gate.Write) error {
	record := w.records[write.Key]
	switch write.Step {
	case gate.StepPush:
		return w.push(ctx, record, write)
	case gate.StepAdd:
		return w.add(ctx, record, write)
	case gate.StepOpen:
		return w.open(ctx, record, write)
	case gate.StepDescribe:
		if err := w.repo.DescribePull(ctx, write.Pull, write.Description); err != nil {
			return err
		}
		return w.saveRecord(ctx, record.Described(write, write.Pull))
	case gate.StepMerge:
		return w.merge(ctx, record, write)
	case gate.StepClose:
		return w.close(ctx, record, write)
	}
	return fmt.Errorf("%w: the plan holds the unknown step %q", errDefect, write.Step)
}

// push stores the commit's id before it moves the branch. If the answer is lost,
// the next pass then knows that head for the bot's own and not a person's.
func (w *writer) push(ctx context.Context, record gate.Record, write gate.Write) (err error) {
	head := write.Push.Head
	if head == "" {
		if head, err = w.repo.Commit(ctx, write.Commit, write.Description); err != nil {
			return err
		}
	}
	record = record.Pushing(write, head)
	if err := w.saveRecord(ctx, record); err != nil {
		return err
	}
	switch err := w.repo.SetBranch(ctx, write.Branch, write.Lease, head); {
	case errors.Is(err, ErrNoForce) && write.Lease != "":
		return w.saveRecord(ctx, record.Abandoned())
	case errors.Is(err, ErrNoForce):
		return &Failure{Cause: "The repository's rules forbid the branch " + write.Branch + ".",
			Fix: "Let the bot create such branches, or set another branch_prefix.", Narrow: true}
	case err != nil:
		return err
	}
	if write.Pull == 0 {
		return w.open(ctx, record.Pushed(head), write)
	}
	return w.saveRecord(ctx, record.Pushed(head))
}

// add stores what a commit changes before it moves an author's branch, so that its
// lines can be taken back even if the answer is lost.
func (w *writer) add(ctx context.Context, record gate.Record, write gate.Write) (err error) {
	head := write.Push.Head
	if head == "" {
		if head, err = w.repo.Commit(ctx, write.Commit, write.Description); err != nil {
			return err
		}
	}
	record = record.Adding(write, head)
	if err := w.saveRecord(ctx, record); err != nil {
		return err
	}
	if err := w.repo.AddToBranch(ctx, write.Branch, write.Lease, head); err != nil {
		return err
	}
	return w.saveRecord(ctx, record.HasAdded(time.Now().UTC()))
}

func (w *writer) open(ctx context.Context, record gate.Record, write gate.Write) error {
	pull, err := w.repo.OpenPull(ctx, write.Branch, write.Description)
	if err != nil {
		return err
	}
	return w.saveRecord(ctx, record.Described(write, pull))
}

// merge merges unless an act has come in since the plan was made, such as an undo.
func (w *writer) merge(ctx context.Context, record gate.Record, write gate.Write) error {
	fresh, err := w.store.Record(ctx, w.id, write.Key)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(fresh.Acts, record.Acts, func(a, b gate.Event) bool { return a.Seq == b.Seq }) {
		return nil
	}
	err = w.repo.MergePull(ctx, write.Pull, write.Lease)
	failure, failed := errors.AsType[*Failure](err)
	w.merged = !failed || !failure.Narrow
	if err != nil {
		return err
	}
	return w.saveRecord(ctx, record.Sent(time.Now().UTC()))
}

func (w *writer) close(ctx context.Context, record gate.Record, write gate.Write) error {
	if write.Pull != 0 {
		if err := w.repo.ClosePull(ctx, write.Pull); err != nil {
			return err
		}
	}
	if write.Lease != "" {
		// A branch that someone has moved, or that the rules protect, stays.
		err := w.repo.SetBranch(ctx, write.Branch, write.Lease, "")
		if err != nil && !errors.Is(err, ErrMoved) && !errors.Is(err, ErrNoForce) {
			return err
		}
	}
	return w.saveRecord(ctx, record.Closed(write, time.Now().UTC()))
}

func (w *writer) saveRecord(ctx context.Context, record gate.Record) error {
	w.records[record.Key] = record
	return w.save(ctx, Findings{Records: []gate.Record{record}})
}
