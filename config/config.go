// Package config reads the bot's settings from a YAML file, the environment and
// flags, and checks them. It calls no service.
// The settings are described in docs/configuration.md.
package config

import "time"

// Source says where settings come from. Flags win over the file.
type Source struct {
	// File is the settings file. When empty, ./rfcgate.yaml or .yml is read if it exists.
	File string
	// Getenv reads the environment. Nil is an empty environment.
	Getenv func(string) string

	// Repo, Dir, Channel and Approvers are the flags that describe a single register.
	Repo, Dir, Channel string
	Approvers          []string
	// Proposals is the flag of that name, given in place of Dir.
	Proposals string
	// Database and Listen are the flags of those names.
	Database, Listen string
}

// Config is a valid set of settings, with every default filled in.
type Config struct {
	File      string // the file that was read, if any
	Database  Database
	Poll      time.Duration
	Listen    string // host:port, or empty for no listener
	Slack     Slack
	GitHub    GitHub
	Registers []Register // at least one
}

// Transport is the way that Slack reaches the bot.
type Transport string

// The transports.
const (
	Socket Transport = "socket"
	HTTP   Transport = "http"
)

// Slack holds the settings for the one Slack workspace.
type Slack struct {
	Transport     Transport
	APIURL        string // ends in a slash
	BotToken      Secret
	AppToken      Secret // set for Socket
	SigningSecret Secret // set for HTTP
}

// GitHub holds the settings for the one GitHub host.
// Either Token is set, or AppID and AppPrivateKey are.
type GitHub struct {
	APIURL          string // the REST root; ends in a slash
	CAFile          string // a file of PEM certificates to trust as well, if any
	WritesPerMinute int    // zero is no limit
	WritesPerHour   int    // zero is no limit
	Token           Secret
	AppID           int64
	AppPrivateKey   Secret // an RSA key in PEM
	WebhookSecret   Secret // optional
}

// Register is one folder of one repository, with its channel and its rules.
type Register struct {
	Name    string // unique among the registers, in lower case
	Repo    string // owner/name, in lower case
	Channel string // a channel id, or #name
	// Approvers are user ids (U…, W…), user group ids (S…), @handles of groups
	// and email addresses, without repeats.
	Approvers    []string
	Base         string // empty for the repository's default branch
	Dir          string // slash path from the repository's root; "." is the root
	Ledger       string // likewise; empty when it is to be found
	Timezone     *time.Location
	Quorum       int
	Areas        []Area
	SelfApproval bool
	Wait         time.Duration
	RemindAfter  time.Duration     // zero sends no reminders
	People       map[string]string // Slack user ids by lower-case GitHub login
	Notify       string            // a user group's id or @handle, if any
	Check        bool
	AutoMerge    []string // kinds of act, such as "raise"
	PullRequests PullRequests

	// Proposals is a folder with one file for each proposal. If it is set, Dir is too, and the same.
	Proposals string
	// DirIsDefault says that no folder was named, so the repository's layout file may name another.
	DirIsDefault bool
	// NumberByPull gives a proposal's file the number of its pull request.
	NumberByPull bool
	// GitHubReviews makes a review by one of People their ruling or objection.
	GitHubReviews bool
	// BypassReviews lets AutoMerge use a ruleset's bypass, for a ruling.
	BypassReviews bool
}

// PullRequests says how the bot's pull requests look, and what it does on people's.
type PullRequests struct {
	Labels       []string
	Reviewers    []string // logins, and teams as org/team
	BranchPrefix string
	Title        string   // a pattern with {summary}, {act}, {id} and {title}
	Trailers     []string // whole lines
	// AuthorBranch says whether rulings are added to the author's own branch. If it
	// is nil, they are where each proposal has a file of its own.
	AuthorBranch *bool
	// Report says whether people's pull requests get the report. With nil, those of a private repository do, if Check is set.
	Report *bool
	// Decisions says whether a pull request is told of the decisions on its files. With nil, those of a private repository are.
	Decisions *bool
}
