package gate

import (
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/register"
)

// Branch is one of the bot's branches. It serves one pull request.
type Branch struct {
	Name string     `json:"name"`
	Pull PullNumber `json:"pull,omitempty"`
	// Head is the push that the branch is known to have reached; empty before the first.
	Head SHA `json:"head,omitempty"`
	// Pushes are recorded before the branch is moved, oldest first. Those after
	// Head may or may not have arrived; those before it explain a lagging read.
	Pushes []Push `json:"pushes,omitempty"`
	// Described is a fingerprint of the pull request's title and body.
	Described string    `json:"described,omitempty"`
	Readiness Readiness `json:"readiness,omitempty"`
	// Sent is when the bot last had Head merged, or put in the merge queue.
	Sent time.Time `json:"sent,omitzero"`
	// Closed is set once the bot has closed the pull request.
	Closed bool `json:"closed,omitempty"`
	// Landed are the acts that landed while the pull request still read as open.
	Landed []int64 `json:"spent,omitempty"`
	// Ended is when it was closed, or its acts landed. GitHub may show that only later.
	Ended time.Time `json:"ended,omitzero"`
}

// Push is one commit of the bot's.
type Push struct {
	Head   SHA                `json:"head"`
	Parent SHA                `json:"parent,omitempty"`
	At     time.Time          `json:"at"`
	Number register.RFCNumber `json:"number"`
	ADR    register.ADRNumber `json:"adr,omitempty"`
	// As is the number that it gives a proposal's file, and Path is where it leaves that.
	As    register.RFCNumber `json:"as,omitempty"`
	Path  string             `json:"path,omitempty"`
	Edits []Applied          `json:"edits"`
	// Link is the card's at the time, for acts that were made before there was a card.
	Link string `json:"link,omitempty"`
}

// Applied is one edit in a push, with the evidence by which to know that it landed.
type Applied struct {
	Kind Kind    `json:"kind"`
	Acts []int64 `json:"acts"` // several, for the approvals of a quorum
	// On is the ADR that it edits, if it does not edit the RFC.
	On ADRRef `json:"on,omitzero"`
	// Evidence stands for the part of the entry that the edit wrote.
	Evidence string `json:"mark"`
	// Digest is the entry's after the edit.
	Digest register.Digest `json:"digest"`
	// Written is the digest of the ADR that a promotion wrote.
	Written register.Digest `json:"written,omitempty"`
}

// pushesKept bounds Branch.Pushes on either side of its head.
const pushesKept = 4

func (b Branch) exists() bool { return b.Name != "" }

func (b Branch) index(head SHA) int {
	return slices.IndexFunc(b.Pushes, func(p Push) bool { return p.Head == head })
}

// current returns the push at the branch's head; zero before the first.
func (b Branch) current() Push {
	if i := b.index(b.Head); i >= 0 {
		return b.Pushes[i]
	}
	return Push{}
}

// with returns the branch with one more push on record.
func (b Branch) with(push Push) Branch {
	if b.index(push.Head) > b.index(b.Head) {
		return b
	}
	// A commit with the same content and time as an earlier one has its id too.
	b.Pushes = slices.DeleteFunc(slices.Clone(b.Pushes), func(p Push) bool { return p.Head == push.Head })
	b.Pushes = append(b.Pushes, push)
	at := b.index(b.Head)
	b.Pushes = slices.Concat(
		b.Pushes[max(0, at+1-pushesKept):at+1],
		b.Pushes[max(at+1, len(b.Pushes)-pushesKept):])
	return b
}

func (p Push) acts() []int64 {
	var acts []int64
	for _, edit := range p.Edits {
		acts = append(acts, edit.Acts...)
	}
	return acts
}

// sameActs reports whether two pushes carry the same acts under the same numbers.
func (p Push) sameActs(other Push) bool {
	return p.Number == other.Number && p.ADR == other.ADR && p.As == other.As && slices.Equal(p.acts(), other.acts())
}

// entryIn finds the entry that the push edits, in files that may hold the push.
func (p Push) entryIn(contents *register.Register) (register.RFC, bool) {
	return findEntry(contents, p.Path, p.Number)
}

func (r Record) branches() []Branch {
	if !r.Branch.exists() {
		return r.Closing
	}
	return append(slices.Clip(r.Closing), r.Branch)
}

// The methods below record how a Write went.

// Pushing records the intent to move the branch to head.
func (r Record) Pushing(w Write, head SHA) Record {
	if !r.Branch.exists() {
		r.Branch.Name = w.Branch
		r.Branches++
	}
	w.Push.Head = head
	r.Branch = r.Branch.with(w.Push)
	return r
}

// Pushed records that the branch is at head.
func (r Record) Pushed(head SHA) Record {
	r.Branch.Head, r.Branch.Readiness, r.Branch.Sent = head, ReadinessUnknown, time.Time{}
	return r
}

// Sent records that GitHub has merged the pull request, or queued it.
func (r Record) Sent(now time.Time) Record {
	r.Branch.Sent = now
	return r
}

// Described records that the pull request exists, and says what w describes.
func (r Record) Described(w Write, pull PullNumber) Record {
	r.Branch.Pull = pull
	r.Branch.Described = fingerprint.JSON(w.Description)
	return r
}

// Abandoned gives up the branch. Any acts that are left start another.
func (r Record) Abandoned() Record {
	if r.Branch.exists() {
		r.Closing, r.Branch = r.branches(), Branch{}
	}
	return r
}

// Closed records that an abandoned branch's pull request is closed.
func (r Record) Closed(w Write, now time.Time) Record {
	r.Closing = slices.Clone(r.Closing)
	for i := range r.Closing {
		if r.Closing[i].Name == w.Branch {
			r.Closing[i].Closed, r.Closing[i].Ended = true, now
		}
	}
	return r
}
