package reconcile

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// Settings describe one register.
type Settings struct {
	Name, Repo, Dir, Base string
	Channel               string // its id
	// Policy leaves Approvers empty, its areas' too: the channel supplies them.
	Policy gate.Policy
	// Poll is the longest time between passes. Sweep is how often the bot reads its
	// own cards and statuses back; in between, it trusts that they are as it left them.
	Poll, Sweep time.Duration
	// Cap is shared by a replica's registers. With nil, the register has its own.
	Cap *HourlyCap
}

// Defaults for Settings.
const (
	defaultPoll  = time.Minute
	defaultSweep = 30 * time.Minute
)

// Register takes one register's acts, and runs its passes while this replica leads.
type Register struct {
	id       RegisterID
	settings Settings
	store    Store
	repo     Repository
	channel  Channel
	log      *slog.Logger

	wakeGit, wakeChat wakeUp
	accepting         atomic.Int32 // calls of Accept that have not returned
}

// NewRegister returns a register that can record acts at once. They reach GitHub
// and Slack only once Run is running, on this replica or another.
func NewRegister(id RegisterID, s Settings, store Store, repo Repository, channel Channel, log *slog.Logger) *Register {
	if s.Poll <= 0 {
		s.Poll = defaultPoll
	}
	if s.Sweep <= 0 {
		s.Sweep = defaultSweep
	}
	if s.Policy.Zone == nil {
		s.Policy.Zone = time.UTC
	}
	if s.Cap == nil {
		s.Cap = &HourlyCap{}
	}
	s.Policy.Quorum = max(s.Policy.Quorum, 1)
	return &Register{id: id, settings: s, store: store, repo: repo, channel: channel,
		log: log.With("register", s.Name), wakeGit: newWakeUp(), wakeChat: newWakeUp()}
}

// ID returns the register's id.
func (r *Register) ID() RegisterID { return r.id }

// Settings returns the register's settings.
func (r *Register) Settings() Settings { return r.settings }

// rfcAttr names an RFC in the log. A raise that has no number yet adds nothing.
func rfcAttr(n register.RFCNumber) slog.Attr {
	if n == 0 {
		return slog.Attr{}
	}
	return slog.String("rfc", n.String())
}

// policy returns the rules, with the approvers as they are now.
func (r *Register) policy(ctx context.Context) gate.Policy {
	policy := r.settings.Policy
	policy.Areas = slices.Clone(policy.Areas)
	// Together, so that a stalled Slack costs one wait and not one for each area.
	var lookups sync.WaitGroup
	for i := range policy.Areas {
		lookups.Go(func() {
			area := &policy.Areas[i]
			approvers, err := r.channel.Approvers(ctx, area.Name)
			area.Approvers, area.Unsure = approvers, err != nil
		})
	}
	approvers, err := r.channel.Approvers(ctx, "")
	lookups.Wait()
	policy.Approvers, policy.Unsure = approvers, err != nil
	return policy
}
