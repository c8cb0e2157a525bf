package check

import (
	"fmt"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/register"
)

func TestEachPersonIsAuthorOfTheirOwnChangesOnly(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{Files: history(t, 6)})
	s.Card("RFC-0006", "open")
	commit := func(by string, files map[string]string) {
		_, err := s.Repo.Commit(fakegithub.Change{Branch: "batch", By: by, Files: files})
		s.Must(err)
	}
	reword := func(by, from, to string) { commit(by, replaced(t, s.files("batch"), rig.RFCFile, from, to)) }
	reword("login-a", "Rule 3 applies", "Rule 3 seldom applies")
	reword("login-b", "Rule 4 applies", "Rule 4 seldom applies")
	commit("login-c", edited(t, s.files("batch"), raising(7, "Cache prices")))
	reword("login-d", "— Cache prices", "— Keep prices at hand")
	commit("login-e", edited(t, s.files("batch"), register.Renumber{From: 7, To: 9}))
	s.Must(s.Repo.SetBranch("main", "batch"))

	third := s.Card("RFC-0003", "open", "seldom", "login-a")
	s.Lacks(third.Words(), "login-b", "login-c")
	s.Reply(third, "changed on main by login-a.")
	s.Lacks(s.Card("RFC-0004", "open", "seldom", "login-b").Words(), "login-a", "login-c")
	s.Lacks(s.Card("RFC-0009", "open", "login-c", "login-d").Words(), "login-a", "login-b", "login-e")
}

func TestTheCardSaysWhenAPersonsPullRequestHasAConflict(t *testing.T) {
	t.Parallel()
	s := start(t, rig.Options{})
	pull := s.propose("promote", promotion(3, 2))
	s.confirm(pull)
	s.apply("", promotion(4, 2))
	s.Card("RFC-0003", "waiting", fmt.Sprint("#", pull), "has a conflict", "merge main in")
	s.Must(s.Repo.ClosePull(pull))
	s.Lacks(s.Card("RFC-0003", "open").Words(), "conflict")
}
