package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
)

// Repository is one register's folder on one base branch. Calls for one
// register never overlap. No read or write is retried or waits out a limit: it
// returns a *Failure, and a later pass reads back before it writes again.
type Repository interface {
	// AwaitTurn waits until a Read would take no calls that an act needs.
	// The caller leaves when that Read is over.
	AwaitTurn(ctx context.Context) (leave func(), _ error)
	Read(ctx context.Context, watch gate.Watch) (gate.Snapshot, error)
	// Commit stores a commit that no branch points at yet.
	Commit(ctx context.Context, commit gate.Commit, about gate.Description) (gate.SHA, error)
	// SetBranch moves a branch, provided that it is at from. An empty from creates
	// it, and an empty to deletes it. Finding it at to already is success.
	// The error is ErrMoved or ErrNoForce where those are the cause.
	SetBranch(ctx context.Context, branch string, from, to gate.SHA) error
	// AddToBranch is SetBranch for a person's branch and a child of from. It never forces.
	AddToBranch(ctx context.Context, branch string, from, to gate.SHA) error
	// OpenPull opens the branch's pull request, or finds the one that is open.
	OpenPull(ctx context.Context, branch string, about gate.Description) (gate.PullNumber, error)
	DescribePull(ctx context.Context, pull gate.PullNumber, about gate.Description) error
	// ClosePull succeeds too if the pull request is closed or merged already.
	ClosePull(ctx context.Context, pull gate.PullNumber) error
	// MergePull merges by a method that the repository allows, or joins the merge
	// queue. The error is ErrMoved if head is stale or it cannot merge just now.
	MergePull(ctx context.Context, pull gate.PullNumber, head gate.SHA) error
	SetStatus(ctx context.Context, head gate.SHA, status gate.Status) error
	// WriteComment makes the bot's one comment on a pull request say this. With nothing
	// to say it creates none, and says in an existing one that all is well.
	WriteComment(ctx context.Context, pull gate.PullNumber, comment gate.Comment) error
}

// MessageID names a message in a register's channel.
type MessageID string

// Channel is one register's place in Slack. Like Repository, it never retries.
type Channel interface {
	// Approvers expands the configured people and groups. It answers from memory
	// where it can, as acts wait on it. With an error it returns those it knows.
	// An empty area stands for the register itself.
	Approvers(ctx context.Context, area string) ([]gate.UserID, error)
	// Person looks someone up. One whom the service does not know is an Outsider.
	Person(ctx context.Context, id gate.UserID) (gate.Person, error)
	// PostCard and UpdateCard keep revision with the message, for FindCards.
	PostCard(ctx context.Context, card gate.Card, revision string) (MessageID, error)
	// UpdateCard returns ErrGone if the message was deleted or can no longer be edited.
	UpdateCard(ctx context.Context, id MessageID, card gate.Card, revision string) error
	// FindCards lists, oldest first, the cards that this bot posted for this
	// register since a moment, or ever if that is zero.
	FindCards(ctx context.Context, since time.Time) ([]FoundCard, error)
	// DeleteCard succeeds too if the message is gone.
	DeleteCard(ctx context.Context, id MessageID) error
	Permalink(ctx context.Context, id MessageID) (string, error)
	// PostNotice posts in a card's thread, or in the channel if thread is empty.
	// It returns ErrGone if the thread, or the person to tell, is not there.
	PostNotice(ctx context.Context, thread MessageID, notice gate.Notice) error
	// FindNotice reports whether a notice that is not private has been posted.
	FindNotice(ctx context.Context, thread MessageID, id string, since time.Time) (bool, error)
}

// FoundCard is a card as the channel holds it.
type FoundCard struct {
	ID       MessageID
	Key      gate.Key
	RFC      string // such as "RFC-0012"; empty on the card of an ADR with no RFC
	Revision string
}

// Answers that are expected in normal work, so nobody is told of them.
var (
	ErrMoved   = errors.New("it changed since it was read")
	ErrNoForce = errors.New("the repository's rules forbid rewriting this branch")
	ErrGone    = errors.New("the message is gone")
)

// Failure is a call to a service that went wrong. Its words are shown to
// people and logged, so they hold no secret.
type Failure struct {
	// Cause is a sentence, such as "GitHub refused to create a branch."
	Cause string
	// Fix is a sentence that says what a person must do. It is empty when
	// waiting is enough: an outage, a time-out, a limit.
	Fix string
	// RetryAfter is how long to make no call, by the service's word or our own rate limit.
	RetryAfter time.Duration
	// Narrow is set when only this kind of call is affected, so others may go on:
	// a missing permission, say, or that repairs have used their share of the rate limit.
	Narrow bool
}

func (f *Failure) Error() string {
	if f.Fix == "" {
		return f.Cause
	}
	return f.Cause + " " + f.Fix
}
