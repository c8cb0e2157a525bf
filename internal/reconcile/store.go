package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// RegisterID names a register in the database, in buttons and in messages'
// metadata. It is 8 hex digits.
type RegisterID string

// Store is the database, as any replica may use it.
type Store interface {
	// Identity is the same for all registers and replicas.
	Identity(ctx context.Context) (Identity, error)
	// Restored returns the number of the register's last event when the database was
	// backed up, if this is such a copy; otherwise zero.
	Restored(ctx context.Context, id RegisterID) (seq int64, err error)

	// Memory is what passes keep about the register as a whole; zero before the first.
	Memory(ctx context.Context, id RegisterID) (gate.Memory, error)
	// Files are those of the base, as the last pass saw them; zero before it.
	Files(ctx context.Context, id RegisterID) (register.Files, error)
	// Records returns all records, by key, each read together with its acts that
	// have no outcome, its version and its card's link.
	Records(ctx context.Context, id RegisterID) ([]gate.Record, error)
	// Record returns one; its Version is zero if there is none.
	Record(ctx context.Context, id RegisterID, key gate.Key) (gate.Record, error)
	// History returns all of one RFC's events, or the register's if key is empty.
	History(ctx context.Context, id RegisterID, key gate.Key) ([]gate.Event, error)

	// Appended reports whether an act with this token is in the log.
	Appended(ctx context.Context, id RegisterID, token string) (bool, error)
	// Append commits an act durably, raises its record's version, and wakes the
	// register. Version zero creates an empty record. The error is ErrStale if the
	// record is no longer at that version, or if the token is in the log.
	Append(ctx context.Context, id RegisterID, version int64, token string, act gate.Event) (seq int64, err error)
	// Wake asks the leader, wherever it runs, for a pass.
	Wake(ctx context.Context, id RegisterID) error

	// Lead waits until this replica is the one that runs the passes. It calls wake,
	// which never blocks, after each Append and Wake on any replica.
	Lead(ctx context.Context, wake func(RegisterID)) (Leader, error)
}

// ErrStale says that an act was judged on a record that has since changed.
var ErrStale = errors.New("the record has changed")

// ErrUnreadable says that stored data is damaged, or holds something that only a
// newer release knows. Reading it again will not help.
var ErrUnreadable = errors.New("the register's stored data cannot be read")

// Leader is the database as only the leader may use it. Once another replica
// leads, every write fails.
type Leader interface {
	// Ended returns a channel that is closed once this replica may have lost the lead.
	Ended() <-chan struct{}
	// Resign lets another replica lead.
	Resign()

	// Commit records a pass's findings in one transaction.
	Commit(ctx context.Context, id RegisterID, findings Findings) error

	Postings(ctx context.Context, id RegisterID) ([]Posting, error)
	SavePosting(ctx context.Context, id RegisterID, posting Posting) error

	// Outbox returns the notices that are still to be sent, oldest first.
	Outbox(ctx context.Context, id RegisterID) ([]QueuedNotice, error)
	MarkTried(ctx context.Context, id RegisterID, notice string, at time.Time) error
	// MarkSent drops a notice's content and keeps its id.
	MarkSent(ctx context.Context, id RegisterID, notice string) error
}

// Findings is what a pass commits.
type Findings struct {
	Memory *gate.Memory    // nil if unchanged
	Files  *register.Files // nil if unchanged
	// Records are created or replaced, and their versions raised, whatever acts
	// have been appended meanwhile.
	Records []gate.Record
	// Outcomes are appended. Each ends the act that is its Target.
	Outcomes []gate.Event
	// Notices join the outbox, except those whose id is known.
	Notices []gate.Notice
	// OtherBot replaces the stored sighting, which doctor reports; nil leaves that.
	OtherBot *Sighting
}

// Posting is what is known of one record's card.
type Posting struct {
	Key      gate.Key
	Message  MessageID // empty until the card is known to be posted
	Link     string
	Revision string    // a fingerprint of the card as last sent; empty if that is unsure
	Tried    time.Time // set before posting, so that a lost answer leads to a search
}

// QueuedNotice is a notice in the outbox.
type QueuedNotice struct {
	Notice gate.Notice
	Tried  time.Time // zero if no attempt was made
}
