package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// rule is all that sets one kind of act apart.
type rule struct {
	did, noun string // "approved", "approval"
	// effect tells its edit in a pull request; %s is the RFC.
	effect string
	// ruling acts are for approvers alone.
	ruling bool
	// quorate acts need the quorum of a decision.
	quorate bool
	// from lists the states in which it can be asked for.
	from []register.State
	// to is the state that it leads to, if it decides one.
	to register.State
	// text is the field that holds Args.Text, and missing is what to say if that
	// is empty and may not be.
	text    Field
	missing string
	// edit is its change to the files; nil if it makes none.
	edit func(Event, target) register.Edit
	// evidence picks out the part of the entry that the edit writes. An act on an
	// ADR is known by that ADR's whole text instead.
	evidence func(register.RFC) string
}

var (
	whenOpen      = []register.State{register.Open}
	whenUndecided = []register.State{register.Open, register.Parked}
)

// offered is the order in which a card lists acts.
var offered = []Kind{Approve, Reactivate, Withdraw, Revise, Settle, Hold, Object, Park, Amend, Deprecate}

var rules = map[Kind]rule{
	Raise: {did: "raised", noun: "proposal", evidence: proposalEvidence,
		effect: "Adds %s to the register, as an open proposal.",
		edit: func(act Event, t target) register.Edit {
			return register.Raise{Number: t.number, Wording: act.Args.Wording, At: act.At.In(t.zone),
				Serves: act.Args.Serves, Thread: act.Args.Thread, Source: act.Args.Source}
		}},
	Revise: {did: "revised", noun: "revision", from: whenUndecided, evidence: proposalEvidence,
		effect: "Revises the proposal of %s.",
		edit: func(act Event, t target) register.Edit {
			return register.Revise{Number: t.number, Wording: act.Args.Wording}
		}},
	Approve: {did: "approved", noun: "approval", ruling: true, quorate: true, from: whenOpen, to: register.Promoted,
		text: FieldNotes, evidence: rulingEvidence,
		edit: func(act Event, t target) register.Edit {
			return register.Promote{Number: t.number, ADR: t.adr, As: t.as, Stamp: t.stamp(act),
				Options: act.Args.Options, Draft: act.Args.Draft, Link: act.Args.Link,
				Supersedes: act.Args.Supersedes, Amends: act.Args.Amends,
				Formalizes: act.Args.Formalizes, CloseThread: act.Args.CloseThread}
		}},
	Withdraw: {did: "withdrew", noun: "withdrawal", ruling: true, from: whenUndecided, to: register.Withdrawn,
		effect: "Marks %s withdrawn, with the reason.",
		text:   FieldReason, missing: "Say why it is withdrawn; the register keeps the reason.", evidence: rulingEvidence,
		edit: func(act Event, t target) register.Edit {
			return register.Withdraw{Number: t.number, Stamp: t.stamp(act), Reason: act.Args.Text,
				InFavourOf: act.Args.InFavourOf, CloseThread: act.Args.CloseThread}
		}},
	Park: {did: "parked", noun: "parking", ruling: true, from: whenOpen, to: register.Parked,
		effect: "Marks %s parked, with the reason.",
		text:   FieldReason, missing: "Say why it is parked, and what would bring it back.", evidence: rulingEvidence,
		edit: func(act Event, t target) register.Edit {
			return register.Park{Number: t.number, Stamp: t.stamp(act), Reason: act.Args.Text, Until: act.Args.Until}
		}},
	Reactivate: {did: "reactivated", noun: "reactivation", ruling: true,
		effect: "Opens %s again.",
		from:   []register.State{register.Parked}, to: register.Open, evidence: rulingEvidence,
		edit: func(act Event, t target) register.Edit {
			return register.Reactivate{Number: t.number, Stamp: t.stamp(act)}
		}},
	Settle: {did: "settled part of", noun: "settlement", ruling: true, from: whenOpen,
		effect: "Records what is settled of %s, which stays open.",
		text:   FieldNotes, missing: "Say what is settled.", evidence: proposalEvidence,
		edit: func(act Event, t target) register.Edit {
			return register.Settle{Number: t.number, Stamp: t.stamp(act), Options: act.Args.Options, Notes: act.Args.Text}
		}},
	Hold: {did: "approved and held", noun: "hold", ruling: true, from: whenOpen,
		effect: "Records that %s is approved, with its promotion held. It stays open.",
		text:   FieldReason, missing: "Say what the promotion waits for.", evidence: register.RFC.Hold,
		edit: func(act Event, t target) register.Edit {
			return register.Hold{Number: t.number, Stamp: t.stamp(act), Reason: act.Args.Text}
		}},
	Amend: {did: "amended", noun: "amendment", ruling: true, from: []register.State{register.Promoted},
		effect: "Adds a dated note to %s and its ADR.",
		text:   FieldNotes, missing: "Say what has changed since the decision.", evidence: register.RFC.Resolution,
		edit: func(act Event, t target) register.Edit {
			if on := act.Args.On; on.exists() {
				return register.AmendADR{ADR: on.Number, Path: on.Path, Stamp: t.stamp(act), Note: act.Args.Text}
			}
			return register.Amend{Number: t.number, Stamp: t.stamp(act), Note: act.Args.Text}
		}},
	Deprecate: {did: "deprecated", noun: "deprecation", ruling: true, quorate: true,
		effect: "Marks %s deprecated, with the reason. It is then no longer in force.",
		text:   FieldReason, missing: "Say why it no longer holds; the ledger keeps the reason.",
		edit: func(act Event, t target) register.Edit {
			return register.Deprecate{ADR: act.Args.On.Number, Path: act.Args.On.Path, Stamp: t.stamp(act), Reason: act.Args.Text}
		}},
	Object: {did: "objected to", noun: "objection", from: whenOpen,
		text: FieldReason, missing: "Name your concern, so that the author can answer it."},
	Resolve: {did: "resolved", noun: "resolution"},
	Undo:    {did: "took back", noun: "undo"},
	Confirm: {did: "confirmed a change to", noun: "confirmation", ruling: true},
	Invite:  {did: "asked for a card for", noun: "invitation", ruling: true},
}

func proposalEvidence(entry register.RFC) string { return string(entry.Digest()) }

// stopAfterDetail matches the full stop between a ruling's date or RFC and its reason.
// Evidence is stored, and has the comma that the first release wrote there.
var stopAfterDetail = pattern.Lazy(`(\): (?:until [\d-]{10}|in favour of RFC-\d+))\. `)

func rulingEvidence(entry register.RFC) string {
	return string(entry.State) + " " + message.IDs(entry.ADRs) + " " + stopAfterDetail().ReplaceAllString(entry.Ruling(), "$1, ")
}

// ForAnyone reports whether the act needs no standing: anyone in the channel may make it.
func (k Kind) ForAnyone() bool { return k == Raise || k == Revise || k == Object }

// Known reports whether this release has rules for the act.
func (k Kind) Known() bool { return rules[k].noun != "" }

// StartsRecord reports whether the act is about no RFC that the bot knows yet.
func (k Kind) StartsRecord() bool { return k == Raise || k == Invite }

func (k Kind) ruling() bool  { return rules[k].ruling }
func (k Kind) decides() bool { return rules[k].to != "" }
func (k Kind) quorate() bool { return rules[k].quorate }

func (act Event) isRuling() bool { return act.Kind.ruling() }

func (k Kind) fits(state register.State) bool { return slices.Contains(rules[k].from, state) }

func (k Kind) evidence(entry register.RFC) string {
	return fingerprint.Of(message.Squeeze(rules[k].evidence(entry)))
}

// actClause tells an act in one clause: "approver approved RFC-0012 with option (a)".
// An act on an ADR names that, whatever the subject.
func actClause(act Event, subject string) string {
	if act.requestsChanges() {
		return act.By.Name + " requested changes to " + subject + " in pull request " + act.Where.String()
	}
	text := act.By.Name + " " + rules[act.Kind].did + " " + cmp.Or(act.Args.On.ID, subject)
	if len(act.Args.Options) > 0 {
		text += " with " + optionWords(act.Args.Options)
	}
	if act.Args.InFavourOf != 0 {
		text += " in favour of " + act.Args.InFavourOf.String()
	}
	if act.Args.Until != "" {
		text += " (until " + act.Args.Until + ")"
	}
	return text
}

// Extras tells, in whole sentences, what an approval asks for besides its
// options, its notes and its wording of the decision. It is often empty.
func (a Args) Extras() string {
	var said []string
	add := func(words, value string) {
		if value != "" {
			said = append(said, message.Sentence(words+value))
		}
	}
	add("It supersedes ", message.IDs(a.Supersedes))
	add("It amends ", message.IDs(a.Amends))
	add("It formalizes ", a.Formalizes)
	if a.CloseThread {
		add("It closes ", "the thread file")
	}
	add("The ADR is titled: ", a.Title)
	return strings.Join(said, " ")
}

// reversalLine tells an undo or a resolution: "approver took back their approval".
// owner names the target's maker, if that is someone else.
func reversalLine(act, target Event, owner message.Line) message.Line {
	if target.By.is(act.By) {
		owner = message.Say("their")
	} else {
		owner = owner.Say("'s")
	}
	return message.Say(act.By.Name + " " + rules[act.Kind].did + " ").Then(owner).Say(" " + rules[target.Kind].noun + ".")
}

// actName names an act by its maker: "approver's approval".
func actName(act Event) string { return act.By.Name + "'s " + rules[act.Kind].noun }

func ofKind(acts []Event, kind Kind) []Event {
	return slices.DeleteFunc(slices.Clone(acts), func(act Event) bool { return act.Kind != kind })
}
