package gate

import (
	"strconv"

	"github.com/rfcgate/rfcgate/register"
)

// SHA is a commit's id.
type SHA string

// PullNumber is a pull request's number.
type PullNumber int

func (n PullNumber) String() string { return "#" + strconv.Itoa(int(n)) }

// Watch says what a snapshot must report besides the base and the open pull
// requests into it.
type Watch struct {
	// Head is the base as last believed, in Repo. A snapshot of that same branch
	// descends from it, unless a force-push is confirmed.
	Head SHA
	Repo Repo
	// Files are the base's as last stored. Those that have not changed need not be fetched.
	Files register.Files
	// Pulls are reported in any state. A number that is no pull request is left out.
	Pulls []PullNumber
	// Own are the bot's open pull requests. They are reported in any state, with Readiness.
	Own []PullNumber
	// Awaited are people's pull requests. Those that are open are reported with Readiness.
	Awaited []PullNumber
	// Branches are the bot's, for which it knows of no pull request yet. Their
	// heads are reported, and their pull requests in any state.
	Branches []string
	// Reviewed are the pull requests whose reviews made acts that have yet to land.
	Reviewed []PullNumber
	// Judged are the ids of the reviews whose commits need no reading.
	Judged []int64
	// Sought are paths to look for on the base.
	Sought []string
	// Thorough asks to read again what is otherwise remembered, such as statuses.
	Thorough bool
}

// Snapshot is the repository at one moment. Nobody changes its slices or maps.
type Snapshot struct {
	Repo  Repo
	Head  SHA // empty while the repository has no commit
	Files register.Files
	// Private is set unless everyone can read the repository.
	Private bool
	// Unreadable says why Files is incomplete, if it is: one is a symbolic link, say.
	Unreadable Fault
	// Authors are the logins of the people who changed the register's file since
	// Watch.Head. Where that cannot be told, they are all who wrote a commit.
	Authors []string
	// Commits tells their changes apart. It is empty where one person made them all,
	// and where there are too many to read.
	Commits []BaseCommit
	// Pulls ascend by number.
	Pulls []Pull
	// Branches holds the heads of those of Watch.Branches that exist.
	Branches map[string]SHA
	// Absent are those of Watch.Sought that the base lacks.
	Absent []string
	// Queue lists the commits that the merge queue is testing.
	Queue []QueueCommit
}

// BaseCommit is what one commit, which the base has taken in, did to the register's files.
type BaseCommit struct {
	Author        string // login; empty for the bot, and for one that GitHub does not know
	Before, After register.Files
}

// Repo identifies the repository, and says how to link into it.
type Repo struct {
	ID   int64  `json:"id"`
	Name string `json:"name"` // owner/name, as it is called now
	Base string `json:"base"`
	// A file's escaped path, or a pull request's number, completes these URLs.
	ViewURL string `json:"view_url"`
	EditURL string `json:"edit_url"`
	PullURL string `json:"pull_url"`
}

// PullState is where a pull request stands.
type PullState string

// The states of a pull request.
const (
	PullOpen   PullState = "open"
	PullClosed PullState = "closed" // also one that now aims at another base
	// PullMerged is reported only with a Snapshot.Head that holds the merge.
	PullMerged PullState = "merged"
)

// Pull is a pull request into the base.
type Pull struct {
	Number PullNumber
	State  PullState
	Author string // login
	Branch string
	Head   SHA
	Draft  bool
	Fork   bool
	// OtherBase is the branch that it aims at now, if that is not the base.
	OtherBase string
	// Dropped marks a closed one that was merged, and then force-pushed off the base.
	Dropped bool
	// Change is what an open pull request does to the register's files; nil if
	// it touches none of them. Equal heads and merge bases give the same pointer.
	Change *Change
	// Result is the files at a merged pull request's merge commit.
	Result register.Files
	// Status is the check's status on an open pull request's head; zero if none.
	Status Status
	// Readiness is known for Watch.Own. For Watch.Awaited, only whether it is Conflicted.
	Readiness Readiness
	// OnlyReview is set, with Policy.BypassReviews, on one of Watch.Own whose checks have
	// all passed, which lacks only a ruleset's review, and on which nobody requests changes.
	OnlyReview bool
	// Paths are the files that an open pull request changes, and MorePaths says that GitHub lists only some.
	Paths     []string
	MorePaths bool
	// Reviews, oldest first, are read with Policy.GitHubReviews, if it has a Change or has merged.
	Reviews []PullReview
}

// Change is a pull request's effect, measured from its merge base.
type Change struct {
	MergeBase     SHA
	Before, After register.Files
	// Elsewhere is set when other files change too.
	Elsewhere bool
	// Renamed is set when the base has renamed a file that it changes. Before and After have the new name.
	Renamed bool
	// Repairs is set when Before is incomplete, as a [Snapshot] can be, and After is not.
	Repairs bool
	// Unreadable says why the head's files could not be read, if they could not: too
	// large, say, or a symbolic link where a file was.
	Unreadable string
}

// Readiness says what a pull request's merge waits for.
type Readiness string

// The kinds of readiness.
const (
	ReadinessUnknown Readiness = "" // still being computed
	Ready            Readiness = "ready"
	Conflicted       Readiness = "conflicted"
	Behind           Readiness = "behind" // the rules want it up to date with the base
	NeedsReview      Readiness = "review"
	ChecksRunning    Readiness = "running"
	ChecksFailing    Readiness = "failing"
	Queued           Readiness = "queued"
	Restricted       Readiness = "restricted" // only those who bypass the base's rules can merge
	// MayQueue is blocked, perhaps by nothing but the merge queue. Only trying to join tells.
	MayQueue Readiness = "may-queue"
	// Dequeued is in no snapshot: it is Ready or MayQueue, after Queued.
	Dequeued Readiness = "dequeued"
)

// mayGo reports whether to try merging, or joining the merge queue.
func (r Readiness) mayGo() bool { return r == Ready || r == MayQueue }

// QueueCommit is a commit that the merge queue tests on behalf of a pull request.
type QueueCommit struct {
	Pull   PullNumber
	Head   SHA
	Change *Change // from Snapshot.Head; nil if it touches none of the register's files
	Status Status
}

// Verdict is the check's colour.
type Verdict string

// The verdicts.
const (
	Success Verdict = "success"
	Pending Verdict = "pending"
	Failure Verdict = "failure"
)

// Status is the check on one commit. Reason has at most 140 characters, none
// outside the Basic Multilingual Plane, so it reads back as it was written.
type Status struct {
	Verdict Verdict
	Reason  string
	URL     string
}
