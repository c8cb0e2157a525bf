package sandbox_test

import (
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/sandbox"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, opts sandbox.Options) *sandbox.Sandbox {
	t.Helper()
	opts.State = t.TempDir()
	box, err := sandbox.Start(t.Context(), opts)
	must(t, err)
	t.Cleanup(box.Close)
	return box
}

// send returns the status and the body. Headers are names and values in turn.
func send(t *testing.T, box *sandbox.Sandbox, method, path, body string, headers ...string) (int, string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, box.URL+path, strings.NewReader(body))
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultTransport.RoundTrip(req)
	must(t, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	must(t, err)
	return resp.StatusCode, string(answer) + resp.Header.Get("Location")
}

func TestOtherWebSitesAreKeptOut(t *testing.T) {
	t.Parallel()
	box := start(t, sandbox.Options{})
	for _, c := range []struct {
		want    int
		headers []string
	}{
		{200, nil},
		{200, []string{"Host", "localhost"}},
		{200, []string{"Origin", box.URL, "Sec-Fetch-Site", "same-origin"}},
		{403, []string{"Origin", "https://example.com"}},
		{403, []string{"Origin", "null"}},
		{403, []string{"Host", "rebound.example.com"}},
		{403, []string{"Sec-Fetch-Site", "same-site"}},
		{403, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
	} {
		if got, _ := send(t, box, "POST", "/control/fault", `{"service": "slack"}`, c.headers...); got != c.want {
			t.Errorf("with %q: got %d, want %d", c.headers, got, c.want)
		}
	}
	if got, _ := send(t, box, "GET", "/", "", "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"); got != 200 {
		t.Errorf("following a link to the page: got %d", got)
	}
}

func TestThePagesRoutesEditAndShowTheRepository(t *testing.T) {
	t.Parallel()
	box := start(t, sandbox.Options{Files: map[string][]byte{"a": []byte("old\n")}})
	for _, step := range []struct {
		call, body string
		status     int
		words      string
	}{
		{"POST /control/edit", `{"user": "member", "branch": "work", "path": "a", "content": "new\n"}`, 200, `"sha"`},
		{"POST /control/edit", `{"path": "../a"}`, 422, "git cannot hold"},
		{"GET /control/file?path=a", "", 200, `"old\n"`},
		{"GET /control/file?path=a&ref=work", "", 200, `"new\n"`},
		{"GET /control/file?path=b", "", 404, "does not exist"},
		{"POST /control/pull", `{"branch": "work"}`, 200, `"number":1`},
		{"GET /control/pull/1", "", 200, `-old\n+new`},
		{"GET /control/pull/2", "", 404, "no pull request 2"},
		{"POST /control/close", `{"number": 1}`, 200, ""},
		{"POST /control/merge", `{"number": 1}`, 405, "not mergeable"},
		{"POST /control/reopen", `{"number": 1}`, 200, ""},
		{"GET /control/state?calls=0", "", 200, `"state":"open"`},
		{"POST /control/say", `{"user": "member", "text": "Hello"}`, 200, `"ts"`},
		{"POST /control/merge", "number=1", 400, "not this route's JSON"},
		{"GET /github/example/shop/pull/1", "", 302, "/#pull=1"},
	} {
		method, path, _ := strings.Cut(step.call, " ")
		if status, answer := send(t, box, method, path, step.body); status != step.status || !strings.Contains(answer, step.words) {
			t.Errorf("%s %s: got %d %s, want %d %s", step.call, step.body, status, answer, step.status, step.words)
		}
	}
}

func TestAStartThatCannotWorkSaysWhatToDo(t *testing.T) {
	t.Parallel()
	box := start(t, sandbox.Options{})
	_, port, _ := strings.Cut(strings.TrimPrefix(box.URL, "http://"), ":")
	taken, _ := strconv.Atoi(port)
	for words, opts := range map[string]sandbox.Options{
		"name a new or empty folder":  {State: filepath.Dir(box.Config)},
		"name a checkout or a folder": {State: t.TempDir(), Repo: box.Config},
		"choose another port":         {State: t.TempDir(), Port: taken},
	} {
		if _, err := sandbox.Start(t.Context(), opts); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestAReviewIsTakenOnlyWhereGitHubWouldTakeIt(t *testing.T) {
	t.Parallel()
	box := start(t, sandbox.Options{Files: map[string][]byte{"a": []byte("old\n")}})
	send(t, box, "POST", "/control/edit", `{"path": "a", "content": "new", "branch": "work"}`)
	send(t, box, "POST", "/control/pull", `{"branch": "work", "user": "author"}`)
	for body, want := range map[string]int{
		`{"number": 1, "user": "approver", "state": "APPROVED"}`:                      200,
		`{"number": 1, "user": "member", "state": "CHANGES_REQUESTED", "body": "No"}`: 200,
		`{"number": 1, "user": "author", "state": "COMMENTED", "body": "Why?"}`:       200,
		`{"number": 1, "user": "author", "state": "APPROVED"}`:                        422,
		`{"number": 1, "user": "author", "state": "CHANGES_REQUESTED", "body": "No"}`: 422,
		`{"number": 1, "user": "member", "state": "COMMENTED"}`:                       422,
		`{"number": 1, "user": "member", "state": "DISMISSED"}`:                       422,
		`{"number": 1, "user": "member", "state": "APPROVED", "commit": "abc"}`:       422,
		`{"number": 2, "user": "member", "state": "APPROVED"}`:                        404,
	} {
		if got, answer := send(t, box, "POST", "/control/review", body); got != want {
			t.Errorf("%s: got %d %s, want %d", body, got, answer, want)
		}
	}
	if reviews := box.Repo.Pulls()[0].Reviews; len(reviews) != 3 {
		t.Errorf("the pull request has %v", reviews)
	}
}
