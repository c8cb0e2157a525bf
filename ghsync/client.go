// Package ghsync is everything that rfcgate says to GitHub and hears from it:
// snapshots, commits, pull requests, statuses and webhooks. It decides nothing,
// and knows neither Slack nor the database.
package ghsync

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/ghsync/internal/gitfs"
)

const (
	checkName = "rfc-gate"
	// cacheSize bounds the git objects kept besides those that a snapshot holds.
	cacheSize = 32 << 20
)

// Client is one credential on one GitHub host. Its repositories share a budget
// for writes. It is safe for concurrent use.
type Client struct {
	service *api.Service
	objects *gitfs.Cache
	secret  config.Secret
	turns   *semaphore.Weighted // of first reads

	mu           sync.Mutex
	repositories []*Repository
}

// New returns a client. It makes no call. Unless wrap is nil, every request goes
// through the transport that it returns, which may count or time them.
func New(settings config.GitHub, wrap func(http.RoundTripper) http.RoundTripper) (*Client, error) {
	transport, err := newTransport(settings.CAFile)
	if err != nil {
		return nil, err
	}
	if wrap != nil {
		transport = wrap(transport)
	}
	service, err := api.New(api.Options{
		URL: settings.APIURL, Transport: transport,
		Token: settings.Token.Reveal(), AppID: settings.AppID, AppKey: []byte(settings.AppPrivateKey.Reveal()),
		PerMinute: settings.WritesPerMinute, PerHour: settings.WritesPerHour,
	})
	if err != nil {
		return nil, err
	}
	return &Client{service: service, objects: gitfs.NewCache(cacheSize), secret: settings.WebhookSecret, turns: semaphore.NewWeighted(firstReads)}, nil
}

// Repository returns a register's place on GitHub. It makes no call. Ask once for
// each register, in the order of the settings: the first in a repository posts the
// status rfc-gate, and any other there posts rfc-gate/NAME.
func (c *Client) Repository(settings config.Register) *Repository {
	c.mu.Lock()
	defer c.mu.Unlock()
	check := checkName
	if slices.ContainsFunc(c.repositories, func(other *Repository) bool {
		return other.settings.Check && strings.EqualFold(other.settings.Repo, settings.Repo)
	}) {
		check += "/" + settings.Name
	}
	r := newRepository(c, settings, check)
	c.repositories = append(c.repositories, r)
	return r
}

// newTransport obeys the environment's proxy settings, and trusts a private CA
// besides the system's.
func newTransport(caFile string) (http.RoundTripper, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// The default of two would have each burst of reads open new connections.
	transport.MaxIdleConnsPerHost = api.MaxInFlight
	if caFile == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("github.ca_file cannot be read: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("github.ca_file %s holds no certificate; give the CA's certificate in PEM form", caFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}
