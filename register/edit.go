package register

import "time"

// Edit is one change to the files, made by [Apply]. The text in an edit is
// Markdown, and stays text: it cannot open, end or hide an entry or a section.
type Edit interface{ apply(*editor) error }

// Stamp says who ruled, and when. At is already in the register's time zone.
type Stamp struct {
	By string
	At time.Time
}

// At makes an edit of the proposal in one file, whatever Number the edit gives. It
// is the way to name a file that has no number, or shares it. With no Path it is the edit.
type At struct {
	Path string
	Edit Edit
}

// Raise adds an open RFC, placed by its number. In a folder it starts a file from the
// template, which has no number until it is promoted if Number is 0.
type Raise struct {
	Number  RFCNumber
	Wording Wording
	At      time.Time
	Serves  string
	Thread  string // the id of a thread file to create or to point from, or ""
	Source  string // the URL that it was raised from, or ""
}

// Revise rewords an open or parked RFC. Parts that are unchanged keep their bytes.
type Revise struct {
	Number  RFCNumber
	Wording Wording
}

// Promote marks an open or parked RFC as promoted and writes its ADR, placed
// by its number.
type Promote struct {
	Number      RFCNumber
	ADR         ADRNumber
	Stamp       Stamp
	Options     []string // the letters chosen
	Draft       Draft
	Link        string // the URL of the discussion, or ""
	Supersedes  []ADRNumber
	Amends      []ADRNumber
	Formalizes  string // the id of a fact in memory/continuity.md, or ""
	CloseThread bool

	// As is the number for a proposal's own file. With 0, one that lacks a number, or is
	// unmerged and shares it, takes the next free one. Where that file is the record, ADR
	// is not used, and the draft gives only the approver's title, wording and notes.
	As RFCNumber
	// SupersedesFiles and AmendsFiles name ADRs in a folder by their paths.
	SupersedesFiles, AmendsFiles []string
}

// Withdraw ends an open or parked RFC, for a reason or in favour of another.
type Withdraw struct {
	Number      RFCNumber
	Stamp       Stamp
	Reason      string
	InFavourOf  RFCNumber
	CloseThread bool
}

// Park defers an open RFC.
type Park struct {
	Number RFCNumber
	Stamp  Stamp
	Reason string
	Until  string // YYYY-MM-DD, or ""
}

// Reactivate opens a parked RFC again.
type Reactivate struct {
	Number RFCNumber
	Stamp  Stamp
}

// Settle records a round of answers in an RFC that stays undecided.
type Settle struct {
	Number  RFCNumber
	Stamp   Stamp
	Options []string
	Notes   string
}

// Hold records that an open RFC is approved, and what its promotion waits
// for. It replaces the same approver's earlier hold, and joins those of others.
type Hold struct {
	Number RFCNumber
	Stamp  Stamp
	Reason string
}

// Amend adds a dated note to a promoted RFC, and to those of its ADRs that
// the ledger has.
type Amend struct {
	Number RFCNumber
	Stamp  Stamp
	Note   string
}

// Renumber gives an RFC a free number, moves it to its place, and updates what
// points at it.
type Renumber struct {
	From, To RFCNumber
	Line     int // which of two entries with one number; 0 is the first in the file
}

// RenumberADR does for an ADR what [Renumber] does for an RFC.
type RenumberADR struct {
	From, To ADRNumber
	Line     int
	Path     string // which of two files with one number, in a folder; "" is the first
}
