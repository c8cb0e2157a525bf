package gate

import (
	"strings"
	"time"
)

// Policy is one register's rules. It comes from the bot's configuration, out of
// any pull request's reach.
type Policy struct {
	// Approvers are people: groups are already expanded.
	Approvers []UserID
	// Unsure is set while a group's members cannot be looked up. Approvers then
	// holds only those who are known, and nobody is taken to have left.
	Unsure       bool
	Quorum       int
	Areas        []Area
	SelfApproval bool
	Wait         time.Duration
	RemindAfter  time.Duration     // zero sends no reminders
	People       map[string]UserID // by lower-case GitHub login
	Notify       string            // the group that new cards mention
	Zone         *time.Location
	Check        bool
	AutoMerge    []Kind
	BranchPrefix string
	// AuthorBranch adds the acts on an RFC in a person's pull request to their branch.
	// AuthorBranchInFolders does so only for a proposal with a file of its own.
	AuthorBranch, AuthorBranchInFolders bool
	// NumberByPull gives a proposal's file the number of its pull request, if that is free.
	NumberByPull bool

	// GitHubReviews makes a review by one of People an act.
	GitHubReviews bool
	// BypassReviews lets AutoMerge pass a required review, for an approver's ruling.
	BypassReviews bool
	Report        Reporting
	// Advise names, on a pull request, the decisions that apply to its files.
	Advise Reporting
}

func (p Policy) addsToAuthor(r Record) bool {
	return p.AuthorBranch || p.AuthorBranchInFolders && r.File.exists()
}

// Area is a part of the repository whose decisions have approvers of their own.
// Its last three fields are as a Policy's.
type Area struct {
	Name      string
	Paths     []string
	Approvers []UserID
	Unsure    bool
	Quorum    int
}

// author returns the person behind a GitHub login.
func (p Policy) author(login string) Person {
	return Person{ID: p.People[strings.ToLower(login)], Name: login}
}

// day spells a moment's date in the register's time zone.
func (p Policy) day(at time.Time) string {
	return at.In(p.Zone).Format(time.DateOnly)
}

// moment spells a time to the minute, in the register's time zone.
func (p Policy) moment(at time.Time) string {
	return at.In(p.Zone).Format("2006-01-02 15:04 MST")
}
