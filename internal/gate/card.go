package gate

import (
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// CardState is the one word that a card's metadata gives for its RFC.
type CardState string

// The states of a card.
const (
	CardOpen      CardState = "open"
	CardWaiting   CardState = "waiting" // a ruling awaits its merge
	CardHeld      CardState = "held"
	CardParked    CardState = "parked"
	CardPromoted  CardState = "promoted"
	CardWithdrawn CardState = "withdrawn"
	CardDropped   CardState = "dropped" // it never reached the base, or left it
)

// Ended reports whether the RFC is decided or gone.
func (s CardState) Ended() bool { return s == CardPromoted || s == CardWithdrawn || s == CardDropped }

// Card is all that people are shown of one RFC. Equal cards render alike.
// Its JSON is hashed to tell when the posted card needs an update, so the tags
// stay and a new field is omitted when empty.
type Card struct {
	Key Key `json:"Key"`
	// Number is zero on the card of an ADR that no RFC points at, and of a file that has none.
	Number register.RFCNumber `json:"Number"`
	Title  string             `json:"Title"`
	// File is set where the proposal has a file of its own.
	File ProposalFile `json:"File,omitzero"`
	// Text is the entry, with unlanded revisions applied. It is empty where there is no RFC.
	Text    string               `json:"Text"`
	State   CardState            `json:"State"`
	ADRs    []register.ADRNumber `json:"ADRs"`
	Authors []Person             `json:"Authors"`
	// URL shows the entry where it lives, and EditURL opens its file in the
	// host's editor. Either may be empty.
	URL     string `json:"URL"`
	EditURL string `json:"EditURL"`
	// RootURL and FileURL show the base's root and the entry's file there, from
	// which its relative links start. They are left out of the revision, so that
	// cards which were posted without them are not all updated.
	RootURL string `json:"-"`
	FileURL string `json:"-"`
	// Status says where the RFC stands and whose turn it is, chief line first.
	Status []message.Line `json:"Status"`
	// Revisions are those that wait in people's pull requests. Only search uses them.
	Revisions []Revision `json:"-"`
	// Standing is for lists; Status says it too.
	Standing Standing `json:"-"`
	// Decisions are its ADRs on the base, for forms.
	Decisions []Decision `json:"-"`
	// Unlisted is set on an ADR that has no RFC, until something happens to it.
	Unlisted bool `json:"-"`
	// Related names earlier decisions on much the same question; often empty.
	Related message.Line `json:"Related"`
	// Notify is a group to mention.
	Notify string `json:"Notify"`

	// Acts are those that fit the state, for a person with the right to them.
	// Confirm is offered by Confirms, and Resolve by Objections.
	Acts []Kind `json:"Acts"`
	Ref  Ref    `json:"Ref"`
	// OneClick is set when Approve needs no form and asks for Choice as it is.
	// Otherwise Choice gives the form's first values. While a deprecation lacks
	// its quorum, Choice names the ADR and has the reasons so far.
	OneClick bool `json:"OneClick"`
	Choice   Args `json:"Choice"`
	// SinceHold is all that changed since a held RFC was approved, if anything.
	SinceHold  message.Diff  `json:"SinceHold"`
	Objections []Event       `json:"Objections"`
	Confirms   []CardConfirm `json:"Asks"`

	// Turn lists those whom the RFC waits for, and Moved is when it last changed
	// state or text.
	Turn  []UserID  `json:"Turn"`
	Moved time.Time `json:"Moved"`
	// Tally is "billing ✓, security waiting", while an area is missing. It is for lists.
	Tally string `json:"-"`
}

// Entry returns the RFC that the card shows, if it shows one.
func (c Card) Entry() (register.RFC, bool) { return c.File.parse(c.Text) }

// Name returns what the RFC is called. It is empty where there is no RFC.
func (c Card) Name() string {
	if c.File.exists() || c.Number == 0 {
		return c.File.ID
	}
	return c.Number.String()
}

// Live reports whether the card still invites a ruling or awaits a merge.
func (c Card) Live() bool { return len(c.Confirms) > 0 || !c.State.Ended() }

// CardConfirm asks for a ruling on a change that was made by hand. It shows all
// that a confirmation covers, in the order of its fields; any but Line may be empty.
type CardConfirm struct {
	// Ref serves Confirm. Where it names a pull request, it serves Request changes
	// too, which is the act Object.
	Ref  Ref          `json:"Ref"`
	Line message.Line `json:"Line"`
	// Quote is the Markdown that is new, such as an ADR with its Decision first.
	Quote string `json:"Quote"`
	// Diff shows what is reworded.
	Diff message.Diff `json:"Diff"`
	// Facts give the ruling's line and the title of each ADR that is pointed at.
	Facts    []string `json:"Facts,omitempty"`
	Warnings []string `json:"Warnings,omitempty"`
	// SinceRuled is what changed since an approver last confirmed or approved it.
	SinceRuled message.Diff `json:"SinceRuled,omitzero"`
}

// Revision stands for all that the posted card shows.
func (c Card) Revision() string {
	c.Turn, c.Moved = nil, time.Time{} // only Home and reminders use these
	// Acts on an ADR do not count, so that the cards of old decisions are not all updated to offer them.
	c.Acts = slices.DeleteFunc(slices.Clone(c.Acts), c.onADR)
	if len(c.Acts) == 0 {
		c.Acts = nil
	}
	return fingerprint.JSON(c)
}
