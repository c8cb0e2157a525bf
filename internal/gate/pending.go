package gate

import (
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// PendingConfirm is a change made by hand that needs a ruling. It may span several
// RFCs and ADRs. Each of their records holds a copy, and the confirmations are
// acts on one of them, its Owner.
type PendingConfirm struct {
	Pull PullNumber `json:"pull,omitempty"` // zero for a change on the base
	// Marks stand for the entries as the change leaves them, whatever their
	// numbers. ChangeDigest stands for the marks: a confirmation is tied to it.
	Marks        []string        `json:"marks"`
	ChangeDigest register.Digest `json:"seal"`
	// Exact stands for the text that Marks leave out. The first release stored none.
	Exact []string `json:"exact,omitempty"`
	Owner Key      `json:"lead"`
	// After is the owner's newest unlanded ruling, for the other records' buttons.
	After int64 `json:"after,omitempty"`

	// Summary is a predicate, such as "promotes RFC-0012 to ADR-0007".
	Summary string       `json:"summary"`
	Quote   string       `json:"quote,omitempty"`
	Diff    message.Diff `json:"diff,omitzero"`
	// Facts and Warnings are review.Shown's, and Named are its Approvers.
	Facts    []string `json:"facts,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Named    []string `json:"named,omitempty"`
	// RuledText is its text when an approver last ruled on it, if it has changed since.
	RuledText string `json:"ruled_text,omitempty"`
	// To is the state that it gives this record's RFC, if it changes that.
	To register.State `json:"to,omitempty"`
	// Promotes is set where it makes or changes a decision, so that the policy's
	// quorum and self-approval apply.
	Promotes bool `json:"promotes,omitempty"`
	// Scopes are review.Group's, and say which areas must agree.
	Scopes [][]string `json:"scopes,omitempty"`
	// Rewords is set where it changes a proposal too, so the wait starts at Since.
	Rewords bool `json:"rewords,omitempty"`
	// Merged is set where its pull request merged unconfirmed, and no RFC's state
	// shows that. It stays for as long as the base holds the change.
	Merged bool `json:"merged,omitempty"`
	// Fault is the first thing that fails its pull request's check whatever is ruled.
	Fault string `json:"fault,omitempty"`
	// Holds is set where the change is a hold.
	Holds   bool      `json:"holds,omitempty"`
	Authors []Person  `json:"authors,omitempty"`
	Since   time.Time `json:"since"`

	Confirmed []Person `json:"confirmed,omitempty"`
	// Waits completes "It waits for …" while Confirmed is not yet enough.
	Waits string `json:"waits,omitempty"`
}

// ruled reports whether the change has all the confirmations that it needs.
func (a PendingConfirm) ruled() bool { return len(a.Confirmed) > 0 && a.Waits == "" }

func (a PendingConfirm) is(where PullNumber, digest register.Digest) bool {
	return a.Pull == where && a.ChangeDigest == digest
}

// about returns the confirmations that are about this change.
func (a PendingConfirm) about(confirmations []Event) []Event {
	return slices.DeleteFunc(slices.Clone(confirmations), func(act Event) bool { return !a.is(act.Where, act.Seen) })
}

// text is what a confirmation was shown, beside the RFC itself.
func (a PendingConfirm) text() string {
	text := message.AddParagraph(a.Diff.After, a.Quote)
	for _, fact := range a.Facts {
		text = message.AddParagraph(text, fact)
	}
	return text
}

// diffFrom compares the change with an earlier text of it, if there is one.
func (a PendingConfirm) diffFrom(earlier string) message.Diff {
	if earlier == "" || earlier == a.text() {
		return message.Diff{}
	}
	return message.Diff{Before: earlier, After: a.text()}
}

// ref is what the change's buttons carry. after is the newest ruling that they know of.
func (a PendingConfirm) ref(after int64) Ref {
	return Ref{Key: a.Owner, Seen: a.ChangeDigest, Where: a.Pull, After: after}
}

// otherName warns if the ruling's line names someone who is not among those who
// confirmed. A name in a file proves nothing, but readers will believe it.
func (a PendingConfirm) otherName(p Policy, confirmed []Person) string {
	hasConfirmed := func(name string) bool {
		return slices.ContainsFunc(confirmed, func(who Person) bool { return strings.EqualFold(name, who.Name) || who.is(p.author(name)) })
	}
	for _, name := range a.Named {
		// A quorum's line lists its names, and they may confirm in any order.
		listed := strings.Split(strings.ReplaceAll(name, " and ", ", "), ", ")
		missing := slices.DeleteFunc(slices.Clone(listed), hasConfirmed)
		switch {
		case len(confirmed) == 0:
			return "The ruling's line names " + name + ". It stays as it is, even if someone else confirms."
		case hasConfirmed(name), len(missing) == 0, strings.EqualFold(name, names(confirmed)):
		case len(listed)-len(missing) == len(confirmed) && !p.forChange(a).enough(confirmed): // the rest may yet confirm
		default:
			return "The ruling's line names " + name + ", but it was confirmed by " + names(confirmed) + "."
		}
	}
	return ""
}

func (r Record) findPending(where PullNumber, digest register.Digest) (PendingConfirm, bool) {
	i := slices.IndexFunc(r.Pending, func(a PendingConfirm) bool { return a.is(where, digest) })
	if i < 0 {
		return PendingConfirm{}, false
	}
	return r.Pending[i], true
}

// allMarks stands for the entries to the letter.
func (a PendingConfirm) allMarks() []string { return slices.Concat(a.Marks, a.Exact) }

// pendingOn finds what is pending for a group of a pull request's changes.
func (r Record) pendingOn(pull PullNumber, group review.Group) (PendingConfirm, bool) {
	i := slices.IndexFunc(r.Pending, func(a PendingConfirm) bool {
		return a.Pull == pull && slices.Equal(a.Marks, group.Marks) && group.Matches(a.Exact)
	})
	if i < 0 {
		return PendingConfirm{}, false
	}
	return r.Pending[i], true
}

// tie keeps a change's digest for as long as its text stands. Where the text has
// changed and the marks have not, it gives a new one, so that confirmations lapse.
func (r Record) tie(pending PendingConfirm, group review.Group) PendingConfirm {
	if old, found := r.pendingOn(pending.Pull, group); found {
		if pending.ChangeDigest = old.ChangeDigest; len(old.Exact) > 0 {
			pending.Exact = old.Exact
		}
		return pending
	}
	sameMarks := func(old PendingConfirm) bool {
		return old.Pull == pending.Pull && slices.Equal(old.Marks, pending.Marks)
	}
	if slices.ContainsFunc(r.Pending, sameMarks) || r.TakenOver.Pull == pending.Pull && !group.Matches(r.TakenOver.Exact) {
		pending.ChangeDigest = register.Digest(fingerprint.Of(pending.allMarks()...))
	}
	return pending
}

// pendingFor puts a group of changes into words for the card.
func pendingFor(group review.Group) PendingConfirm {
	pending := PendingConfirm{Marks: group.Marks, Exact: group.Exact(), ChangeDigest: group.Digest(), Summary: group.Summary(),
		Promotes: group.Promotes(), Rewords: group.Rewords(), Scopes: group.Scopes()}
	shown := group.Shown()
	pending.Quote, pending.Diff = shown.Quote, shown.Diff
	pending.Facts, pending.Warnings, pending.Named = shown.Facts, shown.Warnings, shown.Approvers
	return pending
}

// pendingState is for a state that reached the base without a ruling.
func pendingState(base *review.Version, entry register.RFC) PendingConfirm {
	pending := pendingFor(review.AsItStands(base, entry))
	pending.To = entry.State
	return pending
}

// pendingHold is for a hold that no approver wrote through the bot.
func pendingHold(entry register.RFC) PendingConfirm {
	mark := review.HoldMark(entry)
	pending := PendingConfirm{Marks: []string{mark}, ChangeDigest: register.Digest(mark), Holds: true, Summary: "holds " + entry.ID()}
	if patterns := entry.AppliesTo(); len(patterns) > 0 {
		pending.Scopes = [][]string{patterns}
	}
	return pending
}
