// Package sandbox runs the stand-ins for Slack and GitHub and the demo page on one
// loopback port, and writes the settings with which a bot reaches them. People are
// played through the /control routes, or in Go through the stand-ins themselves.
//
// It imports nothing of the product, so that it cannot share its mistakes.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/sandbox/page"
)

// RepoName is what the sandbox's repository is called.
const RepoName = "example/shop"

// Options configure a sandbox. Only State is required.
type Options struct {
	// State is the folder for the repository, the settings and the bot's
	// database. It is created if need be, and must not hold an earlier sandbox's.
	State string
	// Repo is a checkout or a plain folder to copy, and Files are contents by
	// path to add. With no Repo and nil Files, the sample is used.
	Repo  string
	Files map[string][]byte
	// FirstFile is the one that the page opens on, if not the usual RFC.md.
	FirstFile string
	// Port is picked if zero.
	Port int

	// App gives the bot a GitHub App's credentials in place of a token.
	App bool
	// Listen is the bot's listen setting, which the next two need.
	Listen string
	// HTTP has Slack post to the bot in place of Socket Mode; Webhooks has GitHub do so.
	HTTP, Webhooks bool
	// Poll is 500 ms if zero.
	Poll time.Duration
	// Register holds more of the register's settings, as YAML that is not
	// indented, such as "quorum: 2". They replace the sandbox's own.
	Register string
	// Site makes the files to serve under /site/ from those of the default branch.
	Site func(repository fs.FS) (map[string][]byte, error)

	// The stand-ins' options. Start sets BaseURL.
	Slack  fakeslack.Options
	GitHub fakegithub.Options
}

// Info is how to reach a sandbox. Its JSON is what the sandbox command prints.
type Info struct {
	URL    string `json:"url"`
	Config string `json:"config"` // the bot's settings file
	Git    string `json:"git"`    // the bare repository
	// Env is for the bot. Its empty values hide real settings that it would inherit.
	Env map[string]string `json:"env"`
}

// Sandbox is a running pair of stand-ins.
type Sandbox struct {
	Info
	Slack  *fakeslack.Server
	GitHub *fakegithub.Server
	Repo   *fakegithub.Repo

	firstFile string
	traffic   traffic
	server    *http.Server
	closing   sync.Once
}

// Start serves until ctx ends or Close is called.
func Start(ctx context.Context, opts Options) (*Sandbox, error) {
	if (opts.HTTP || opts.Webhooks) && opts.Listen == "" {
		return nil, errors.New("HTTP and Webhooks need the address that the bot will listen on")
	}
	first, err := firstCommit(ctx, opts)
	if err != nil {
		return nil, err
	}
	state, err := prepareState(opts.State)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", opts.Port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port", err)
	}
	s := &Sandbox{firstFile: cmp.Or(opts.FirstFile, "docs/arch-decisions/RFC.md"), Info: Info{
		URL: "http://" + listener.Addr().String(), Config: filepath.Join(state, configFile), Git: filepath.Join(state, gitFolder),
	}}
	opts.Slack.BaseURL, opts.GitHub.BaseURL = s.URL, s.URL
	s.Slack, s.GitHub = fakeslack.New(s.traffic.watchSlack(opts.Slack)), fakegithub.New(s.traffic.watchGitHub(opts.GitHub))
	if s.Repo, err = s.GitHub.AddRepo(RepoName, s.Git); err == nil {
		_, err = s.Repo.Commit(first)
	}
	if err = cmp.Or(err, s.configure(opts)); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	s.server = &http.Server{Handler: s.handler(opts), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.server.Serve(listener) }() // it ends only with Close
	context.AfterFunc(ctx, s.Close)
	return s, nil
}

// Close stops serving. The state folder stays.
func (s *Sandbox) Close() {
	s.closing.Do(func() {
		_ = s.server.Close()
		s.Slack.Close()
		s.GitHub.Close()
	})
}

const (
	configFile   = "rfcgate.yaml"
	databaseFile = "rfcgate.db"
	gitFolder    = "repo.git"
)

// prepareState refuses to overwrite anything, or to hand the bot a database that
// remembers messages and pull requests which are gone.
func prepareState(dir string) (string, error) {
	if dir == "" {
		return "", errors.New("the sandbox needs a folder for its state")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for _, name := range []string{configFile, databaseFile, gitFolder} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return "", fmt.Errorf("%s holds %s already, and a sandbox always starts afresh; name a new or empty folder", dir, name)
		}
	}
	return dir, os.MkdirAll(dir, 0o755)
}

func (s *Sandbox) handler(opts Options) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/slack/", s.Slack)
	mux.Handle("/github/", s.GitHub)
	mux.Handle("/control/", s.control())
	if opts.Site != nil {
		mux.Handle("/site/", http.StripPrefix("/site/", &siteServer{repo: s.Repo, build: opts.Site}))
	}
	mux.Handle("/", page.Handler())
	return guard(mux)
}

// guard keeps other web sites out: by the headers that a browser adds to their
// requests, and by the Host that one would have after rebinding its name.
func guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, _, err := net.SplitHostPort(r.Host)
		if err != nil {
			host = r.Host
		}
		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
		switch {
		case host != "localhost" && !net.ParseIP(host).IsLoopback(),
			origin != "" && origin != "http://"+r.Host,
			(site == "cross-site" || site == "same-site") && !followsLink:
			fail(w, http.StatusForbidden, errors.New("the sandbox answers only its own page and programs on this machine"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
