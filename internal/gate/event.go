package gate

import (
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Key names one RFC for life, within its register. Its number can change.
// A key holds at most 40 characters of [a-z0-9-].
type Key string

// Kind says what an event is. The values are stored, and stand in buttons.
type Kind string

// Acts: what a person can ask for. The table in acts.go gives their rules.
const (
	Raise      Kind = "raise"
	Revise     Kind = "revise"
	Approve    Kind = "approve"
	Withdraw   Kind = "withdraw"
	Settle     Kind = "settle"
	Hold       Kind = "hold"
	Park       Kind = "park"
	Reactivate Kind = "reactivate"
	Amend      Kind = "amend"
	Deprecate  Kind = "deprecate"
	Object     Kind = "object"
	Resolve    Kind = "resolve"
	Undo       Kind = "undo"
	Confirm    Kind = "confirm"
	// Invite gives a card to a fork's pull request, Ref.Where.
	Invite Kind = "invite"
)

// Outcomes: facts that a pass records. Each ends its Target, once and for good.
const (
	Landed     Kind = "landed"
	Lapsed     Kind = "lapsed"
	Cancelled  Kind = "cancelled"
	Superseded Kind = "superseded"
)

// Ends reports whether the kind is an outcome and not an act.
func (k Kind) Ends() bool {
	return k == Landed || k == Lapsed || k == Cancelled || k == Superseded
}

// Event is one line of the append-only log: an act, or an act's outcome.
type Event struct {
	Seq    int64           `json:"Seq"` // given by the store; ascends within a register
	Key    Key             `json:"Key"`
	Kind   Kind            `json:"Kind"`
	By     Person          `json:"By"` // zero on an outcome
	At     time.Time       `json:"At"`
	Seen   register.Digest `json:"Seen"`   // of the text that the person acted on
	Where  PullNumber      `json:"Where"`  // where that text lives; zero for the base or the bot's own pull request
	Target int64           `json:"Target"` // the act that this event ends, undoes or resolves
	Args   Args            `json:"Args"`
}

// Args are an event's particulars. They are stored as JSON: add fields, and
// never rename one or change its meaning.
type Args struct {
	// Raise and Revise.
	Wording register.Wording `json:"wording,omitzero"`
	// Raise: the optional fields, and the URL of the message it was raised from.
	Serves string `json:"serves,omitempty"`
	Thread string `json:"thread,omitempty"`
	Source string `json:"source,omitempty"`

	// Approve and Settle: the letters of the chosen options.
	Options []string `json:"options,omitempty"`
	// Text is the notes of Approve and Settle, the reason of Withdraw, Park, Hold and
	// Deprecate, the note of Amend, the concern of Object, or an outcome's reason.
	Text string `json:"text,omitempty"`

	// Approve. An empty Title or Decision keeps the drafted one.
	Title      string               `json:"title,omitempty"`
	Decision   string               `json:"decision,omitempty"`
	Supersedes []register.ADRNumber `json:"supersedes,omitempty"`
	Amends     []register.ADRNumber `json:"amends,omitempty"`
	Formalizes string               `json:"formalizes,omitempty"`
	// Approve and Withdraw: tick the thread file's box.
	CloseThread bool `json:"close_thread,omitempty"`
	// Withdraw: the RFC that this one is folded into.
	InFavourOf register.RFCNumber `json:"in_favour_of,omitempty"`
	// Park: the day, as YYYY-MM-DD, on which to ask again.
	Until string `json:"until,omitempty"`

	// The rest is filled in by this package, never by a form.

	// Draft is an approval's ADR, fixed at the ruling.
	Draft register.Draft `json:"draft,omitzero"`
	// Affects holds the "Applies to" of each ADR that an approval supersedes or amends.
	Affects [][]string `json:"affects,omitempty"`
	// On is set on an act that is on an ADR, and not on an RFC.
	On ADRRef `json:"on,omitzero"`
	// Link leads to the discussion: the card.
	Link string `json:"link,omitempty"`
	// Number is the RFC's number at the time.
	Number register.RFCNumber `json:"number,omitempty"`
	// ID is its name at the time, if it has a file of its own.
	ID string `json:"id,omitempty"`
	// File is the one that a raise starts in a folder of proposals. Shown is its text.
	File ProposalFile `json:"file,omitzero"`
	// Shown is the text that a ruling was made on, kept for auditors.
	Shown string `json:"shown,omitempty"`
	// Pull is the pull request in which an act landed.
	Pull PullNumber `json:"pull,omitempty"`
	// Review is set on an act that was made on GitHub.
	Review ReviewRef `json:"review,omitzero"`
}

// Ref says what was on a person's screen when they acted. A button or a form
// carries it there and back, so nothing in it is trusted: it can only make
// Decide refuse.
type Ref struct {
	Key   Key             `json:"Key"`
	Seen  register.Digest `json:"Seen"`
	After int64           `json:"After"` // the newest unlanded ruling that the screen showed
	Where PullNumber      `json:"Where"` // Confirm: the pull request of the change
	// Rulings counts the unlanded ones that the screen showed, so that a second
	// click on Undo is known for one.
	Rulings int `json:"Rulings"`
}

// Request is an act that a person asks for, before it is judged.
type Request struct {
	Kind   Kind
	Ref    Ref   // zero for Raise
	Target int64 // Resolve: the objection; zero for the only one that the person could mean
	By     Person
	Args   Args
	// Token is unique to one click or one open form, so that a request which is
	// delivered twice is recorded once.
	Token string
	// Review is set where a review asks for the act.
	Review ReviewRef
}

// Field names the part of a Request that a refusal is about.
type Field string

// The fields. The values are the ids of the forms' inputs.
const (
	FieldTitle       Field = "title"
	FieldProposal    Field = "proposal"
	FieldOptions     Field = "options"
	FieldAppliesTo   Field = "applies_to"
	FieldThread      Field = "thread"
	FieldOption      Field = "option"
	FieldNotes       Field = "notes"  // Args.Text of Approve, Settle and Amend
	FieldReason      Field = "reason" // Args.Text of Withdraw, Park, Hold, Deprecate and Object
	FieldDecision    Field = "decision"
	FieldSupersedes  Field = "supersedes"
	FieldAmends      Field = "amends"
	FieldFormalizes  Field = "formalizes"
	FieldInFavourOf  Field = "in_favour_of"
	FieldUntil       Field = "until"
	FieldCloseThread Field = "close_thread"
)

// Refusal says why an act changes nothing, and what to do instead.
type Refusal struct {
	Reason string       // plain text
	Field  Field        // set when the person can fix it in the form
	Quote  string       // someone's Markdown that stands in the way, such as an objection
	Diff   message.Diff // what changed since they looked, where that is the cause and is known
}

func (r *Refusal) Error() string { return r.Reason }
