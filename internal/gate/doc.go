// Package gate holds the rules. It is pure: time is an argument, and it knows
// no Slack, GitHub or SQL type. It answers three questions:
//
//   - [Decide]: may this person make this act? (decide*.go, authority.go)
//   - [Next]: given the acts and the repository, what must be stored, written
//     and said? (pass*.go)
//   - [Record.Card]: what are people shown? (card*.go)
//
// All three start from a record's standing, which is its text with its unlanded
// acts replayed on it (standing.go). What sets one kind of act apart is its row
// in the table of acts.go. docs/architecture.md has the glossary.
//
// # The phases of a pass
//
// Next runs these in order. Each needs what the ones above it have settled.
//
// People come first, so that nothing lands which they have taken back:
//
//   - announce replies in the card threads to acts that are new. It precedes
//     all outcomes, so a thread reads in the order in which things happened.
//   - applyUndos ends the acts that were undone or resolved. A merge that beat
//     an undo is then reported as unruled, and not taken for the ruling.
//   - endTakenBackReviews does the same for reviews that were dismissed or reversed.
//
// Then the repository, if it and the base's files can be read (readBase). What
// the bot can explain comes first, so that all else counts as made by hand:
//
//   - takeInvitations settles which forks' pull requests the rest will look at.
//   - followBranches lands the acts in the bot's own merged pull requests, and
//     notices those that a person closed or took over.
//   - followAuthorBranches does so for what the bot added to people's branches,
//     and hides its unlanded rulings from the phases below (pass_author.go).
//   - landConfirmations lands the confirmed changes of people's pull requests.
//   - trackBase gives each entry on the base a record. A state that no landing
//     has accounted for was changed by hand.
//   - trackPulls gives a record to each RFC that only an open pull request has.
//     It follows trackBase, so an RFC that has just merged is not taken for dropped.
//   - findPending lists, on those records, the changes that need Confirm.
//   - trackDecisions gives each ADR on the base to a record, its RFC's or its own.
//     It follows findPending, which notes the lone ADRs that have just merged.
//   - noteConflicts marks those of their pull requests that git cannot merge.
//
// Then the acts that remain are held against the texts as they now are. This
// works without the repository, so an undo or a raise is answered in an outage:
//
//   - noteAreas finds the decisions whose areas a promotion needs too.
//   - endStaleActs ends those whose text, state or approver has changed.
//   - countConfirmations counts the rest against the quorum.
//   - assignNumbers numbers the raises and the promotions that are now due.
//
// Last comes what follows from all that:
//
//   - noteUnwritten finds the refusals that a proposal's file has no status to show.
//   - planWrites says what to do to the bot's pull requests and to authors' branches.
//   - planChecks sets the status of each pull request. It follows planWrites, which
//     decides which pull requests are abandoned, and whose lines still stand.
//   - rememberReviews notes which reviews are judged, and whose text the records hold.
//   - planComments words each pull request's one comment, from all of the above.
//   - tellFaults says why acts wait, including the faults that planWrites met.
//   - remind prompts whoever has kept an RFC waiting.
//
// # The states of a record
//
// Record.Home says where the record's text lives. Only record_state.go sets it.
//
//	Home     The text is                    Next
//	raised   in a raise that has not        base, once the bot's pull request merges
//	         landed                         pull, if a person takes that over
//	                                        dropped, if they close it
//	pull     only in a person's open        base, once that merges
//	         pull request, Record.Where     dropped, if it closes or loses the entry
//	base     on the base branch             dropped, if the entry is deleted
//	dropped  nowhere                        pull or base, if the entry comes back
//	ledger   an ADR that no RFC points at   never changes
//
// Record.Ruled says whether the base's state has a ruling behind it. Only
// record_state.go sets it.
//
//	Home    Ruled              Means                          The card
//	base    the entry's state  a ruling gave it, or it was    shows the state
//	                           there before the bot
//	base    empty              someone changed the state by   asks for Confirm
//	                           hand; changing it back does
//	                           not clear that
//	base    another state      the status line cannot be      says so; rulings wait
//	                           read, and this was the last
//	others  open               no ruling has landed yet       shows it as open
//	ledger  promoted           the ADR is on the base         says "In the ledger"
//	ledger  empty              it is only in a pull request   asks for Confirm
package gate
