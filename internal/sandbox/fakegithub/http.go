package fakegithub

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

const maxRequest = 60 << 20

// answer is a response that has not been sent yet.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, isAPI := strings.CutPrefix(r.URL.Path, "/github/api/v3")
	if r.URL.Path == "/github/api/graphql" {
		path = graphQLPath
	} else if !isAPI || path == graphQLPath {
		servePage(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
	if err != nil {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return
	}
	req := &request{Request: r, server: s, path: path, body: body, header: http.Header{}}
	req.concurrent = int(s.serving.Add(1))
	defer s.serving.Add(-1)
	req.route, req.params = match(r.Method, path)
	call := Call{Method: r.Method, Path: path, Query: r.URL.RawQuery, Route: req.route.pattern, Params: req.params, Body: body}
	call.OnlyQueries = path == graphQLPath && !req.writes()
	fault := s.faultFor(call)
	s.sleep(fault.Delay) // a caller that gives up does not take its request back
	var a answer
	if (fault.Status == 0 && !fault.Drop) || fault.Acts {
		req.stale = fault.Stale
		a = s.answer(req)
	}
	if fault.Drop {
		s.record(call)
		panic(http.ErrAbortHandler)
	}
	if fault.Status != 0 {
		a = fault.answer()
	}
	call.Status, call.Answer, call.AnswerType = a.status, a.body, a.header.Get("Content-Type")
	s.record(call)
	for name, values := range a.header {
		w.Header()[name] = values
	}
	w.Header().Set("Date", s.now().Format(http.TimeFormat))
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // the caller may have gone
}

var webPage = regexp.MustCompile(`^/github/[^/]+/[^/]+/(?:(pull)/(\d+)|(blob|edit)/(.+))`)

// servePage leads from GitHub's web pages to the demo page.
func servePage(w http.ResponseWriter, r *http.Request) {
	switch m := webPage.FindStringSubmatch(r.URL.Path); {
	case strings.HasPrefix(r.URL.Path, "/github/api/"):
		http.NotFound(w, r)
	case m == nil:
		http.Redirect(w, r, "/", http.StatusFound)
	default:
		http.Redirect(w, r, "/#"+cmp.Or(m[1], "blob")+"="+url.QueryEscape(m[2]+m[4]), http.StatusFound)
	}
}

func (s *Server) sleep(d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-s.stopped.Done():
		}
	}
}

func (f Fault) answer() answer {
	r := refuse(f.Status, "%s", cmp.Or(f.Message, http.StatusText(f.Status)))
	if f.Message == "" && (f.Status == http.StatusForbidden || f.Status == http.StatusTooManyRequests) {
		r = secondaryLimit(f.Status)
	}
	header := http.Header{}
	setRetryAfter(header, f.RetryAfter)
	return refused(header, r)
}

const jsonType = "application/json; charset=utf-8"

func refused(header http.Header, err error) answer {
	r := refuse(http.StatusInternalServerError, "%v", err)
	errors.As(err, &r)
	header.Set("Content-Type", jsonType)
	return answer{r.status, header, encode(r.body())}
}

// answer checks who calls and how often, and then acts.
func (s *Server) answer(req *request) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	switch version := req.Header.Get("X-Github-Api-Version"); {
	case req.UserAgent() == "":
		err = refuse(http.StatusForbidden, "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.")
	case version != "" && version != "2022-11-28":
		err = refuse(http.StatusBadRequest, "The version you specified in the X-GitHub-API-Version request header is not supported.")
	default:
		req.who, err = s.authenticate(req.Header.Get("Authorization"))
	}
	if err != nil {
		return refused(req.header, err)
	}
	if req.who.jwt {
		return req.act()
	}
	resource, now := "core", s.opts.Now()
	if req.path == graphQLPath {
		resource = "graphql"
	}
	quota := s.quota(req.who, resource, now)
	defer func() { quota.describe(req.header, resource) }()
	if quota.spent() {
		return req.overQuota()
	}
	if most := s.limits.Concurrent; most > 0 && req.concurrent > most {
		return refused(req.header, secondaryLimit(http.StatusForbidden))
	}
	if wait := s.throttle(req.who, req.writes(), now); wait > 0 {
		setRetryAfter(req.header, wait)
		return refused(req.header, secondaryLimit(http.StatusForbidden))
	}
	a := req.act()
	if a.status != http.StatusNotModified {
		quota.used++
	}
	return a
}

func (req *request) overQuota() answer {
	message := fmt.Sprintf("API rate limit exceeded for %s.", req.who.login)
	if req.path == graphQLPath {
		return req.send(http.StatusOK, object{"errors": []any{object{"type": "RATE_LIMITED", "message": message}}})
	}
	return refused(req.header, &refusal{status: http.StatusForbidden, message: message, topic: "/overview/rate-limits-for-the-rest-api"})
}

func (req *request) act() answer {
	if err := req.admit(); err != nil {
		return refused(req.header, err)
	}
	var result any
	var err error
	run := func() error {
		result, err = req.route.handle(req)
		return err
	}
	switch r := req.repo; {
	case r == nil:
		_ = run()
	case req.writes():
		_ = r.change(run)
	default:
		if old := r.replica.viewFor(req, req.server.opts.Now()); old != nil {
			present := r.view
			r.view = *old
			defer func() { r.view = present }()
		}
		_ = run()
	}
	if err != nil {
		return refused(req.header, err)
	}
	return req.send(req.route.status, result)
}

// admit finds the repository, and checks that the caller may do this there.
func (req *request) admit() error {
	switch need := req.route.need; {
	case req.route.handle == nil:
		return errNotFound
	case need == needJWT && !req.who.jwt:
		return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
	case need != needJWT && req.who.jwt:
		return refuse(http.StatusUnauthorized, "Bad credentials")
	case need == "" && req.who.login == "":
		return refuse(http.StatusUnauthorized, "Requires authentication")
	case req.params["repo"] == "":
		return nil
	}
	r, renamed := req.server.locate(req.params["owner"], req.params["repo"])
	if !req.who.sees(r) {
		return errNotFound
	}
	if renamed {
		return req.redirect(r)
	}
	if err := req.who.may(req.route.need); err != nil && !req.who.jwt {
		return err
	}
	if req.writes() && r.settings.Archived {
		return errArchived
	}
	req.repo = r
	r.sync()
	return nil
}

var errArchived = refuse(http.StatusForbidden, "Repository was archived so is read-only.")

// locate finds a repository by its name or an earlier one; with no owner, by its id.
func (s *Server) locate(owner, name string) (r *Repo, renamed bool) {
	if owner == "" {
		return find(s.repos, func(r *Repo) bool { return fmt.Sprint(r.id) == name }), false
	}
	name = owner + "/" + name
	if r = s.repoNamed(name); r != nil {
		return r, false
	}
	return find(s.repos, func(r *Repo) bool {
		return slices.ContainsFunc(r.former, func(former string) bool { return strings.EqualFold(former, name) })
	}), true
}

func (req *request) redirect(r *Repo) error {
	rest := strings.Split(req.path, "/")[4:]
	to := url.URL{Path: strings.Join(append([]string{"repositories", fmt.Sprint(r.id)}, rest...), "/"), RawQuery: req.URL.RawQuery}
	req.header.Set("Location", req.server.APIURL()+to.String())
	if req.writes() {
		return refuse(http.StatusTemporaryRedirect, "Moved Permanently")
	}
	return refuse(http.StatusMovedPermanently, "Moved Permanently")
}

// media is an answer that is not JSON.
type media struct {
	kind string
	body []byte
}

var etagSeed = maphash.MakeSeed()

func (req *request) send(status int, result any) answer {
	if status == http.StatusNoContent {
		return answer{status: status, header: req.header}
	}
	m, raw := result.(media)
	if !raw {
		// Most answers end as a 304, so they are written into one buffer, under the server's lock.
		req.server.scratch = appendJSON(req.server.scratch[:0], result)
		m = media{jsonType, req.server.scratch}
	}
	if req.Method == http.MethodGet {
		// A tag covers the body alone, and holds for one token.
		tag := cmp.Or(req.etag, fmt.Sprintf(`W/"%016x%016x"`, maphash.Bytes(etagSeed, m.body), maphash.String(etagSeed, req.who.token)))
		req.header.Set("Etag", tag)
		if strings.TrimPrefix(req.Header.Get("If-None-Match"), "W/") == strings.TrimPrefix(tag, "W/") {
			req.header.Del("Link")
			return answer{status: http.StatusNotModified, header: req.header}
		}
	}
	req.header.Set("Content-Type", m.kind)
	req.header.Set("Content-Length", fmt.Sprint(len(m.body)))
	return answer{cmp.Or(req.status, status), req.header, slices.Clone(m.body)}
}
