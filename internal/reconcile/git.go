package reconcile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// gitLoop reads the repository, records what the rules make of it, and writes
// what differs. It keeps nothing that a restart would miss.
type gitLoop struct {
	*Register
	leader Leader
	pacer  *pacer

	base  *register.Files // as stored; nil until it is loaded
	cache gate.Cache
	swept time.Time // when statuses were last read back
	// reruns counts the passes in a row that asked for another at once.
	reruns int

	// halted is set from a pass that passOrHalt stopped until one that works.
	halted bool
	halts  backoff

	// newestPull is the highest number in any snapshot so far, once sawPulls is set.
	newestPull gate.PullNumber
	sawPulls   bool

	// statusesRefused is set when GitHub refuses a status for lack of permission,
	// and stays set until one is accepted.
	statusesRefused bool

	// Why the last read, the last status or comment, and each record's last write
	// failed. The next plan tells people.
	readFault, checkFault gate.Fault
	faults                map[gate.Key]gate.Fault // nil until the first writes are tried
}

// maxReruns bounds the passes that run back to back, so that a service which
// never shows a write cannot make the loop spin.
const maxReruns = 8

func newGitLoop(r *Register, leader Leader) *gitLoop {
	return &gitLoop{Register: r, leader: leader, pacer: newPacer(r.settings.Poll, r.log), swept: time.Now()}
}

// pass returns when the next one is due. Reads end with ctx; a write that is
// under way runs on until writes ends.
func (g *gitLoop) pass(ctx, writes context.Context) (time.Time, error) {
	g.pacer.begin()
	world, watch, err := g.gather(ctx)
	if errors.Is(err, errWoken) {
		return time.Now().Add(g.settings.Poll), nil // the wake-up is still pending
	}
	if err != nil {
		return time.Time{}, err
	}
	if err := g.watchForOtherBot(ctx, world); err != nil {
		return time.Time{}, err
	}
	if err := g.takeReviews(ctx, &world); errors.Is(err, ErrStale) {
		return time.Now(), nil
	} else if err != nil {
		return time.Time{}, err
	}
	plan := gate.Next(world)
	if err := g.commit(ctx, world.Memory, plan); err != nil {
		return time.Time{}, err
	}

	w := newWriter(g, world.Records, plan)
	if world.Snapshot != nil {
		w.pulls = world.Snapshot.Pulls
		if err := w.run(ctx, writes); err != nil {
			return time.Time{}, err
		}
	}
	// The plan may refer to pull requests or branches that this snapshot did not
	// cover. Then, as after a write, another pass follows at once.
	watch.Head, watch.Thorough = plan.Memory.Head, false
	watchChanged := !reflect.DeepEqual(watch, gate.WatchFor(plan.Memory, w.all()))
	if rerun := w.rerun || watchChanged && world.Snapshot != nil; !rerun {
		g.reruns = 0
		return soonest(time.Now().Add(g.settings.Poll), plan.Wake, g.pacer.retry), nil
	}
	g.reruns++
	if g.reruns < maxReruns {
		return time.Now(), nil
	}
	return time.Now().Add(min(g.settings.Poll, time.Second)), nil
}

// gather reads what the rules need. The records are read before the repository,
// so that every act is judged on a snapshot that is newer than it.
func (g *gitLoop) gather(ctx context.Context) (world gate.World, watch gate.Watch, err error) {
	if g.base == nil {
		files, err := g.store.Files(ctx, g.id)
		if err != nil {
			return world, watch, err
		}
		g.base = &files
	}
	if world.Memory, err = g.store.Memory(ctx, g.id); err != nil {
		return world, watch, err
	}
	if world.Restored, err = g.store.Restored(ctx, g.id); err != nil {
		return world, watch, err
	}
	if world.Records, err = g.store.Records(ctx, g.id); err != nil {
		return world, watch, err
	}
	watch = gate.WatchFor(world.Memory, world.Records)
	watch.Thorough = time.Since(g.swept) >= g.settings.Sweep
	if world.Snapshot, err = g.read(ctx, world, watch); err != nil {
		return world, watch, err
	}
	world.Fault = g.checkFault
	if world.Snapshot == nil {
		world.Fault = g.readFault
	}
	world.Policy, world.Base, world.Faults = g.policy(ctx), *g.base, maps.Clone(g.faults)
	world.Cache, world.Now = &g.cache, time.Now().UTC()
	return world, watch, ctx.Err()
}

// read returns nil while the repository cannot be read, and readFault says why.
func (g *gitLoop) read(ctx context.Context, world gate.World, watch gate.Watch) (*gate.Snapshot, error) {
	var snapshot gate.Snapshot
	known := world.Memory.Repo
	watch.Repo, watch.Files = known, *g.base
	done, failure, err := g.pacer.attempt("read", func() error {
		leave, err := g.awaitTurn(ctx, world.Records)
		if err != nil {
			return err
		}
		defer leave()
		if snapshot, err = g.repo.Read(ctx, watch); err == nil && known.ID != 0 && snapshot.Repo.ID != known.ID {
			// Rulings and pull request numbers mean nothing in another repository.
			return &Failure{Cause: fmt.Sprintf("%s is no longer the repository that this register was kept in.", g.settings.Repo),
				Fix: "Point the register at the old repository's new name, or start with a new database."}
		}
		return err
	})
	if failure != nil {
		g.readFault = faultOf(failure)
	}
	if !done {
		return nil, err
	}
	g.readFault = gate.Fault{}
	if watch.Thorough {
		g.swept = time.Now()
	}
	return &snapshot, nil
}

func faultOf(failure *Failure) gate.Fault { return gate.Fault{Cause: failure.Cause, Fix: failure.Fix} }

// commit records a plan's findings, if it has any.
func (g *gitLoop) commit(ctx context.Context, was gate.Memory, plan gate.Plan) error {
	findings := Findings{Files: plan.Files, Records: plan.Records, Outcomes: plan.Outcomes, Notices: plan.Notices}
	if fingerprint.JSON(was) != fingerprint.JSON(plan.Memory) {
		findings.Memory = &plan.Memory
	}
	if findings.Memory == nil && plan.Files == nil && len(plan.Records)+len(plan.Outcomes)+len(plan.Notices) == 0 {
		return nil
	}
	// A commit that fails may yet have taken effect, so the base is loaded again.
	base := g.base
	g.base = nil
	if err := g.save(ctx, findings); err != nil {
		return err
	}
	if g.base = base; plan.Files != nil {
		g.base = plan.Files
	}
	for _, outcome := range plan.Outcomes {
		g.log.Info("act "+string(outcome.Kind), "key", outcome.Key, rfcAttr(outcome.Args.Number), "seq", outcome.Target, "pull", int(outcome.Args.Pull))
	}
	return nil
}

func (g *gitLoop) save(ctx context.Context, findings Findings) error {
	defer g.wakeChat.send()
	return g.leader.Commit(ctx, g.id, findings)
}
