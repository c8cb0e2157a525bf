package sandbox

import (
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// State is everything that both stand-ins hold. Lists are oldest first, and never nil.
type State struct {
	fakeslack.State
	Users  []string          `json:"users"` // whom the page offers to play
	Repo   Repository        `json:"repo"`
	Pulls  []fakegithub.Pull `json:"pulls"`
	Calls  []Call            `json:"calls"`
	Faults Faults            `json:"faults"`
}

// Repository is where the default branch stands.
type Repository struct {
	Name   string `json:"name"`
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// FirstFile is the one that the page opens on.
	FirstFile string `json:"first_file"`
}

// State returns a snapshot.
func (s *Sandbox) State() State {
	state := s.visible()
	state.Calls = s.Calls()
	return state
}

// visible is State without the calls. Slack is read first, so that whatever a
// card speaks of is among the pull requests.
func (s *Sandbox) visible() State {
	return State{
		State: s.Slack.State(),
		Users: []string{"author", "member", "approver", "approver2"},
		Pulls: s.Repo.Pulls(),
		Repo:  Repository{s.Repo.Name(), s.Repo.DefaultBranch(), s.Repo.Head(""), s.firstFile},
		Calls: []Call{}, Faults: s.traffic.failing(),
	}
}
