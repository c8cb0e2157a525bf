// Package api makes calls to GitHub: it authenticates them, keeps them within
// GitHub's limits, makes reads conditional, and turns errors into words. It knows
// nothing of registers.
package api

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v62/github"
	"golang.org/x/sync/semaphore"
)

const (
	// GitHub cuts a request at 10 s. The rest is for large bodies on slow links.
	requestTimeout = 30 * time.Second
	// MaxInFlight stays below the 100 requests at once that GitHub allows.
	MaxInFlight = 64
)

// Options say where GitHub is and who calls it.
type Options struct {
	URL                string
	Token              string
	AppID              int64
	AppKey             []byte
	Transport          http.RoundTripper
	PerMinute, PerHour int
}

// Service is one credential on one GitHub host. It is safe for concurrent use.
type Service struct {
	host      Host
	transport http.RoundTripper
	budget    *budget
	pace      *pace
	inFlight  *semaphore.Weighted
	writing   *semaphore.Weighted // writes are serial

	personal *account // nil for an App
	app      *app     // nil for a token

	mu    sync.Mutex
	login string
}

// New checks the options. It makes no call.
func New(o Options) (*Service, error) {
	host, err := ParseHost(o.URL)
	if err != nil {
		return nil, err
	}
	budget, err := newBudget(o.PerMinute, o.PerHour)
	if err != nil {
		return nil, err
	}
	s := &Service{
		host: host, transport: o.Transport, budget: budget, pace: newPace(o.PerMinute),
		inFlight: semaphore.NewWeighted(MaxInFlight), writing: semaphore.NewWeighted(1),
	}
	token := strings.TrimSpace(o.Token)
	switch {
	case o.AppID != 0 || len(o.AppKey) > 0:
		s.app, err = newApp(s, o.AppID, o.AppKey)
	case token == "":
		err = errors.New("there is no GitHub credential; set GITHUB_TOKEN, or GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY")
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		err = errors.New("GITHUB_TOKEN holds a space or another character that no token has; copy it again")
	default:
		s.personal = &account{token: token}
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Service) client(transport http.RoundTripper) *github.Client {
	client := github.NewClient(&http.Client{Transport: transport, CheckRedirect: checkRedirect})
	client.BaseURL = s.host.rest
	client.UserAgent = "rfcgate"
	return client
}

// checkRedirect follows a renamed repository. It refuses what would carry the
// token to another host, or turn a write into a read that seems to succeed.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case next.URL.Scheme != first.URL.Scheme || !strings.EqualFold(next.URL.Host, first.URL.Host):
		return failure(fmt.Sprintf("GitHub redirected a request to %s://%s, where the credential may not go.", next.URL.Scheme, next.URL.Host),
			"Check github.api_url.")
	case next.Method != first.Method || len(via) > 5:
		return failure("GitHub redirected a request in a way that cannot be followed.", "")
	}
	return nil
}

// Host holds the addresses of github.com or of an Enterprise Server.
type Host struct {
	rest    *url.URL
	graphQL string
	// Web is the root of the pages that people see, with no final slash.
	Web string
}

// ParseHost takes the REST root, or a bare host. Empty means github.com.
func ParseHost(address string) (Host, error) {
	if address == "" {
		address = "https://api.github.com/"
	}
	u, err := url.Parse(address)
	// The address is not quoted back, since it may hold a password.
	if err != nil || u.Host == "" || u.User != nil || u.RawQuery != "" || (u.Scheme != "https" && u.Scheme != "http") {
		return Host{}, errors.New("github.api_url is not a plain web address; write it as https://HOST/api/v3/")
	}
	name, path := strings.ToLower(u.Host), strings.TrimRight(u.Path, "/")
	if path == "" && !strings.HasPrefix(name, "api.") {
		if name == "github.com" || strings.HasSuffix(name, ".ghe.com") {
			name = "api." + name
		} else {
			path = "/api/v3"
		}
	}
	origin := u.Scheme + "://" + name
	host := Host{rest: &url.URL{Scheme: u.Scheme, Host: name, Path: path + "/"}}
	if prefix, ok := strings.CutSuffix(path, "/api/v3"); ok {
		host.graphQL, host.Web = origin+prefix+"/api/graphql", origin+prefix
	} else {
		host.graphQL, host.Web = origin+path+"/graphql", u.Scheme+"://"+strings.TrimPrefix(name, "api.")
	}
	return host, nil
}

// Escape makes a slash-separated name, such as a branch's, fit for a URL's path.
func Escape(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return strings.Join(parts, "/")
}
