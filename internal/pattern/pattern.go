// Package pattern compiles regular expressions on first use. Compiling them
// all at start-up would take longer than most commands do.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression. It is safe for
// concurrent use, and panics if the expression is not valid.
func Lazy(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
