package api

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-github/v62/github"
)

// Session calls GitHub about one repository. It is safe for concurrent use.
type Session struct {
	*github.Client
	service *Service
	repo    atomic.Pointer[string]

	mu      sync.Mutex
	account *account // nil until an App's installation is found
}

// Session returns a session for the repository owner/name.
func (s *Service) Session(repo string) *Session {
	session := &Session{service: s, account: s.personal}
	session.Client = s.client(roundTripper(session.roundTrip))
	session.Rename(repo)
	return session
}

// Rename follows the repository to its new owner/name.
func (s *Session) Rename(repo string) { s.repo.Store(&repo) }

// Repo returns owner/name.
func (s *Session) Repo() string { return *s.repo.Load() }

// Names returns the owner and the name.
func (s *Session) Names() (owner, name string) {
	owner, name, _ = strings.Cut(s.Repo(), "/")
	return owner, name
}

// Path returns the URL of something in the repository. The suffix is escaped already.
func (s *Session) Path(suffix string) string { return "repos/" + Escape(s.Repo()) + suffix }

// IsApp reports whether the credential is a GitHub App's.
func (s *Session) IsApp() bool { return s.service.app != nil }

// OnServer reports whether the host is an Enterprise Server.
func (s *Session) OnServer() bool { return strings.HasSuffix(s.service.host.rest.Path, "/api/v3/") }

// AppID is zero for a token.
func (s *Session) AppID() int64 {
	if !s.IsApp() {
		return 0
	}
	return s.service.app.id
}

// Reserve sets aside the session's next writes, or fails if the budget lacks them.
func (s *Session) Reserve(writes int, repair bool) error {
	return s.service.budget.reserve(s, writes, repair, time.Now())
}

// Release gives back what is left of a reservation.
func (s *Session) Release() { s.service.budget.release(s) }

// Login returns the name under which GitHub shows what the credential does.
func (s *Session) Login(ctx context.Context) (string, error) {
	service := s.service
	service.mu.Lock()
	login := service.login
	service.mu.Unlock()
	if login != "" {
		return login, nil
	}
	var self struct{ Login, Slug string }
	var err error
	if service.app != nil {
		err = service.app.call(ctx, http.MethodGet, "app", &self)
		self.Login = self.Slug + "[bot]"
	} else if _, err = s.Get(ctx, "user", &self); Says(err, "not accessible by integration") {
		self.Login, err = "github-actions[bot]", nil // a workflow's token has no user
	}
	if err != nil {
		return "", err
	}
	service.mu.Lock()
	defer service.mu.Unlock()
	service.login = self.Login
	return self.Login, nil
}

// Permissions returns what the App's installation may do. A token's are nil: GitHub does not tell.
func (s *Session) Permissions(ctx context.Context) (Permissions, error) {
	if s.service.app == nil {
		return nil, nil
	}
	found, err := s.service.app.find(ctx, s.Repo())
	return found.Permissions, err
}

// credential returns the account that reaches the repository, and its token.
func (s *Session) credential(ctx context.Context) (*account, string, error) {
	app := s.service.app
	if app == nil {
		return s.account, s.account.token, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		known := s.account != nil
		if !known {
			found, err := app.find(ctx, s.Repo())
			if err != nil {
				return nil, "", err
			}
			s.account = app.account(found.ID)
		}
		token, err := app.token(ctx, s.account)
		if Status(err) != http.StatusNotFound {
			return s.account, token, err
		}
		// The App was uninstalled, and may have been installed again under a new id.
		if s.account = nil; !known {
			return nil, "", notInstalled(s.Repo())
		}
	}
}

// Lost says that the repository could not be found. It may have moved to another
// installation of the App, so the next call looks for that. It reports whether
// there is such a thing to look for.
func (s *Session) Lost() bool {
	if s.service.app != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.account = nil
	}
	return s.IsApp()
}
