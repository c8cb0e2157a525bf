package register

import "fmt"

// Severity says whether a finding fails a check.
type Severity string

// An Error fails a check; a Warning does not.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is something wrong at one line of a file.
type Finding struct {
	Path     string
	Line     int
	Rule     string
	Severity Severity
	Message  string
	Fix      string
	Entry    string // "RFC-0012", "ADR-0003" or ""
}

// refusal returns the finding as the reason not to make an edit.
func (f Finding) refusal() error { return &FileError{f.Path, f.Line, f.Message + "; " + f.Fix} }

// The rules whose findings come from the parser.
const (
	ruleMissingStatus   = "missing-status"
	ruleUnknownStatus   = "unknown-status"
	ruleDuplicateStatus = "duplicate-status"
	ruleStatusComment   = "status-comment"
	ruleAmbiguousDate   = "ambiguous-date"
	ruleUnreadableDate  = "unreadable-date"
	ruleHeadingLevel    = "heading-level"
	ruleLostHeading     = "lost-heading"
	ruleUnclosedBlock   = "unclosed-block"
	ruleUnreadableFile  = "unreadable-file"
)

// FileError says why a file, or the entry that an edit names, cannot be
// read or edited, and what to do about it.
type FileError struct {
	Path    string
	Line    int // 0 when no one line is at fault
	Message string
}

func (e *FileError) Error() string {
	switch {
	case e.Path == "":
		return e.Message
	case e.Line == 0:
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
}
