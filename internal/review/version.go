package review

import (
	"sync"

	"github.com/rfcgate/rfcgate/register"
)

// Version is the files at one commit, parsed, and linted at most once.
type Version struct {
	*register.Register
	findings func() []register.Finding
}

// NewVersion wraps parsed files.
func NewVersion(contents *register.Register) *Version {
	return &Version{contents, sync.OnceValue(contents.Lint)}
}
