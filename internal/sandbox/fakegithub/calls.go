package fakegithub

import (
	"net/http"
	"slices"
	"time"
)

// Call is one API request.
type Call struct {
	Method string
	// Path is below the REST root, such as "/repos/example/shop/pulls", or "/graphql".
	Path  string
	Query string
	// Route is the operation, such as "POST /repos/{owner}/{repo}/git/trees".
	Route string
	// Status is the answer's: 0 before there is one, and for a dropped connection.
	Status int
	// OnlyQueries marks a GraphQL request that is posted, but only reads.
	OnlyQueries bool

	// The rest is set for hooks; the log does not keep it.
	Params     map[string]string // the route's, by name
	Body       []byte
	Answer     []byte
	AnswerType string
}

// Write reports whether the call can change something.
func (c Call) Write() bool {
	return c.Method != http.MethodGet && c.Method != http.MethodHead && !c.OnlyQueries
}

// Fault disturbs a call. The zero Fault lets it through.
type Fault struct {
	Delay      time.Duration // wait this long first
	Status     int           // answer with this status; 403 and 429 read as a secondary rate limit
	Message    string        // with Status, say this instead
	RetryAfter time.Duration // with Status, send this Retry-After
	Drop       bool          // close the connection without an answer
	Acts       bool          // the call takes effect all the same: only its answer is lost
	Stale      bool          // a read sees refs, pull requests and statuses as before their last change
}

// Intercept installs a hook like Options.Before, which it precedes. Nil removes it.
func (s *Server) Intercept(hook func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = hook
}

// Calls returns the API calls so far, oldest first.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// TakeCalls returns the calls since it was last used, and forgets them.
func (s *Server) TakeCalls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return calls
}

// maxCalls keeps a demo that polls for days from growing without end.
const maxCalls = 200_000

func (s *Server) record(call Call) {
	if s.opts.After != nil {
		s.opts.After(call)
	}
	call.Params, call.Body, call.Answer, call.AnswerType = nil, nil, nil, ""
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.calls) >= maxCalls {
		s.calls = slices.Delete(s.calls, 0, maxCalls/2)
	}
	s.calls = append(s.calls, call)
}

func (s *Server) faultFor(call Call) Fault {
	s.mu.Lock()
	intercept := s.intercept
	s.mu.Unlock()
	for _, hook := range []func(Call) Fault{intercept, s.opts.Before} {
		if hook != nil {
			if fault := hook(call); fault != (Fault{}) {
				return fault
			}
		}
	}
	return Fault{}
}
