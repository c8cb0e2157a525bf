package gate

import (
	"time"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/patch"
	"github.com/rfcgate/rfcgate/register"
)

// Plan is what one look at the repository calls for. The first five fields are
// committed together; only then are the writes made.
type Plan struct {
	Memory   Memory
	Files    *register.Files // the base, if it changed
	Records  []Record        // those that changed
	Outcomes []Event
	Notices  []Notice

	Checks []Check // those that differ from what GitHub shows, red ones first
	Writes []Write // most urgent first
	// Wake is when to look again though nothing happens; zero for never.
	Wake time.Time
}

// Check is a status to post, a comment to set, or both.
type Check struct {
	Head   SHA // empty if the status is right already
	Status Status
	// Pull is set where its one comment should change to Comment.
	Pull    PullNumber
	Comment Comment
}

// Step is the kind of a Write.
type Step string

// The steps in the life of one of the bot's pull requests.
const (
	StepPush     Step = "push"     // build Commit, put it on Branch, and open a pull request if Pull is zero
	StepOpen     Step = "open"     // the commit is there; open its pull request
	StepDescribe Step = "describe" // bring Pull's title and body up to date
	StepMerge    Step = "merge"    // merge Pull, if its head is still Lease and no other has merged since the plan
	StepClose    Step = "close"    // close Pull, if there is one, and delete Branch
	// StepAdd builds Commit on Lease, and moves a person's Branch on to it, never by force.
	StepAdd Step = "add"
)

// Write is one step for one RFC's pull request.
type Write struct {
	Step   Step
	Key    Key
	Branch string
	Pull   PullNumber
	// Lease is the head that was read; empty for a new branch.
	Lease       SHA
	Commit      Commit
	Description Description
	// Push is what to record, with its head, before the branch is moved. It has
	// a head already if an earlier attempt built this very commit.
	Push Push
	// Patch is recorded with the Push of a StepAdd.
	Patch patch.Patch
}

// Commit is one commit on the base, or on an author's branch.
type Commit struct {
	Parent SHA
	Files  []File
	// Repair marks a rebuild that carries no new act. Repairs may take only half
	// of the budget for writes.
	Repair bool
}

// File is a path's new content.
type File struct {
	Path    string
	Content []byte
	Deleted bool
}

// commitOf returns the commit that turns one version of the files into another.
func commitOf(parent SHA, before, after register.Files) Commit {
	commit := Commit{Parent: parent}
	for _, path := range after.Changed(before) {
		content, kept := after.Content[path]
		commit.Files = append(commit.Files, File{Path: path, Content: content, Deleted: !kept})
	}
	return commit
}

// Description is the matter of a commit message, and of a pull request's title
// and body. Any of it may hold users' text. Its JSON is hashed to tell when a pull
// request needs new words, so the tags stay and a new field is omitted when empty.
type Description struct {
	Summary string             `json:"Summary"` // one line, such as "Promote RFC-0012 to ADR-0007: Keep carts in Redis"
	Act     Kind               `json:"Act"`     // the last act
	Number  register.RFCNumber `json:"Number"`
	ID      string             `json:"ID,omitempty"` // its name, if it has a file of its own
	Title   string             `json:"Title"`        // the RFC's
	What    []message.Line     `json:"What"`
	Why     string             `json:"Why"` // Markdown; may be empty
	Who     []message.Line     `json:"Who"`
	CardURL string             `json:"CardURL"` // empty while there is no card
	// Trailers record the acts for auditors. They prove nothing.
	Trailers []Trailer `json:"Trailers"`
}

// Trailer is a line at the foot of a commit message.
type Trailer struct {
	Name  string `json:"Name"`
	Value string `json:"Value"`
}

// Greeting is the id of the notice that counts the RFCs left without a card at
// first contact.
const Greeting = "greeting"

// Notice is a message other than a card. It is stored as JSON until it is sent.
type Notice struct {
	// ID is unique within the register for ever: a notice is sent once.
	ID string `json:"id"`
	// Key puts it in that RFC's card thread; with none it goes to the channel.
	Key Key `json:"key,omitempty"`
	// To makes it private to that person.
	To UserID `json:"to,omitempty"`
	// Broadcast shows a reply in the channel too.
	Broadcast bool           `json:"broadcast,omitempty"`
	Lines     []message.Line `json:"lines"`
	// Diff follows the lines, word by word. Quote is Markdown that follows it.
	Diff  message.Diff `json:"diff,omitzero"`
	Quote string       `json:"quote,omitempty"`
	// Confirm, if it has a Key, ends the notice with the buttons of a CardConfirm.
	Confirm Ref `json:"confirm,omitzero"`
}
