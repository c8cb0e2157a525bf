package gate

import (
	"cmp"
	"time"

	"github.com/rfcgate/rfcgate/register"
)

// This file holds every write to Record.Home and Record.Ruled. The package's
// comment has the tables of both.

// Home says where a record's text lives.
type Home string

// The homes. A raise has the zero value, as the store starts its record empty.
const (
	homeRaised  Home = ""
	homeBase    Home = "base"
	homePull    Home = "pull"
	homeDropped Home = "dropped"
	homeLedger  Home = "ledger"
)

// existingRecord is for an RFC that was on the base before the bot knew the
// register. Its state needs no ruling.
func existingRecord(entry register.RFC, file ProposalFile, now time.Time) Record {
	return Record{Home: homeBase, Number: entry.Number, File: file, Text: entry.Text, Ruled: entry.State, Changed: now, Moved: now}
}

// arrivingRecord is for an RFC that someone has just written in git. Whatever
// state it claims, it is open until there is a ruling.
func arrivingRecord(entry register.RFC, file ProposalFile, now time.Time) Record {
	return Record{Number: entry.Number, File: file, Text: entry.Text, Ruled: register.Open, HasCard: true, SeenArriving: true, Changed: now, Moved: now}
}

// ledgerRecord is for an ADR that no RFC points at.
func ledgerRecord(now time.Time) Record {
	return Record{Home: homeLedger, SeenArriving: true, Moved: now}
}

// existingLedgerRecord is for such an ADR that is on the base. It has no card until someone acts on it.
func existingLedgerRecord(adr register.ADR, now time.Time) Record {
	return Record{Home: homeLedger, Ruled: register.Promoted, LoneADR: LoneADR{adr.Number, adr.Title}, Moved: now}
}

func (r *Record) moveToBase() {
	if r.File.exists() {
		r.From = cmp.Or(r.From, r.Where, r.Branch.Pull)
	}
	r.Home, r.Where, r.Fault, r.Foreign = homeBase, 0, "", false
}

func (r *Record) moveToPull(pull PullNumber) {
	if r.Where != pull {
		r.Added = nil // any copy of those lines in this pull request is a person's work
	}
	r.Home, r.Where = homePull, pull
}

// drop notes that the text is nowhere any more. last is the pull request that
// held it, or zero for the base.
func (r *Record) drop(last PullNumber, now time.Time) {
	r.Home, r.Where, r.Moved = homeDropped, last, now
}

// acceptState notes that a state has its ruling, or needs none.
func (r *Record) acceptState(state register.State) { r.Ruled = state }

// seeState notes the state that the base shows, once this pass's rulings have landed.
func (r *Record) seeState(state register.State) {
	switch {
	case state == r.Ruled || state == register.Unknown:
	case r.Ruled == register.Unknown && state == register.Open:
		r.Ruled = register.Open
	default:
		r.Ruled = ""
	}
}

// seeInLedger notes whether the base has the ADR of a ledger record.
func (r *Record) seeInLedger(there bool) {
	r.Ruled = ""
	if there {
		r.Ruled = register.Promoted
	}
}

// inLedger reports whether this is a ledger record whose ADR is on the base.
func (r Record) inLedger() bool { return r.Home == homeLedger && r.Ruled == register.Promoted }
