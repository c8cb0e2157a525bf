package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

const maxBody = 32 << 20

// control serves the routes of docs/sandbox.md.
func (s *Sandbox) control() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /control/state", s.serveState)
	mux.HandleFunc("GET /control/pull/{number}", s.serveDiff)
	mux.HandleFunc("GET /control/file", s.serveFile)
	for name, handler := range map[string]http.HandlerFunc{
		"command":  route(fakeslack.Status, s.Slack.Command),
		"click":    route(fakeslack.Status, s.Slack.Click),
		"submit":   route(fakeslack.Status, s.Slack.Submit),
		"shortcut": route(fakeslack.Status, s.Slack.Shortcut),
		"cancel":   asUser(s.Slack.Cancel),
		"home":     asUser(s.Slack.OpenHome),
		"say":      route(fakeslack.Status, s.say),
		"pull":     route(fakegithub.Status, s.openPull),
		"merge":    route(fakegithub.Status, s.merge),
		"review":   route(fakegithub.Status, s.review),
		"dismiss":  route(fakegithub.Status, s.dismiss),
		"close":    onPull(s.Repo.ClosePull),
		"reopen":   onPull(s.Repo.ReopenPull),
		"edit":     route(fakegithub.Status, s.edit),
		"fault":    route(func(error) int { return http.StatusBadRequest }, s.fault),
	} {
		mux.HandleFunc("POST /control/"+name, handler)
	}
	return mux
}

// route serves an act that takes and gives JSON.
func route[In, Out any](status func(error) int, act func(context.Context, In) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err == nil {
			err = json.Unmarshal(body, &in)
		}
		if err != nil {
			fail(w, http.StatusBadRequest, fmt.Errorf("the body is not this route's JSON: %w", err))
		} else if out, err := act(r.Context(), in); err != nil {
			fail(w, status(err), err)
		} else {
			reply(w, http.StatusOK, out)
		}
	}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the caller may have gone
}

func fail(w http.ResponseWriter, status int, err error) {
	reply(w, status, struct {
		Error string `json:"error"`
	}{err.Error()})
}

type (
	someone struct {
		User string `json:"user"`
	}
	numbered struct {
		Number int `json:"number"`
	}
	committed struct {
		SHA string `json:"sha"`
	}
	posted struct {
		TS string `json:"ts"`
	}
	mergeRequest struct {
		numbered
		Method string `json:"method"`
	}
	reviewRequest struct {
		numbered
		fakegithub.Review
	}
	dismissRequest struct {
		numbered
		someone
		reviewed
	}
	reviewed struct {
		ID int64 `json:"id"`
	}
	editRequest struct {
		someone
		Path    string `json:"path"`
		Content string `json:"content"`
		Branch  string `json:"branch"`
		Message string `json:"message"`
		// Files are more contents by path, and Delete the paths to remove.
		Files  map[string]string `json:"files"`
		Delete []string          `json:"delete"`
	}
	faultRequest struct {
		Service string `json:"service"`
		Status  int    `json:"status"`
	}
)

func asUser(act func(context.Context, string) (fakeslack.Result, error)) http.HandlerFunc {
	return route(fakeslack.Status, func(ctx context.Context, in someone) (fakeslack.Result, error) { return act(ctx, in.User) })
}

func onPull(act func(number int) error) http.HandlerFunc {
	return route(fakegithub.Status, func(_ context.Context, in numbered) (numbered, error) { return in, act(in.Number) })
}

func (s *Sandbox) say(_ context.Context, in fakeslack.Say) (posted, error) {
	ts, err := s.Slack.Say(in)
	return posted{ts}, err
}

func (s *Sandbox) openPull(_ context.Context, in fakegithub.NewPull) (numbered, error) {
	number, err := s.Repo.OpenPull(in)
	return numbered{number}, err
}

func (s *Sandbox) merge(_ context.Context, in mergeRequest) (committed, error) {
	sha, err := s.Repo.Merge(in.Number, in.Method)
	return committed{sha}, err
}

func (s *Sandbox) review(_ context.Context, in reviewRequest) (reviewed, error) {
	id, err := s.Repo.SubmitReview(in.Number, in.Review)
	return reviewed{id}, err
}

func (s *Sandbox) dismiss(_ context.Context, in dismissRequest) (reviewed, error) {
	return in.reviewed, s.Repo.DismissReview(in.Number, in.ID, in.User)
}

func (s *Sandbox) edit(_ context.Context, in editRequest) (committed, error) {
	files := map[string]string{}
	if maps.Copy(files, in.Files); in.Path != "" || len(files)+len(in.Delete) == 0 {
		files[in.Path] = in.Content // an empty path is refused
	}
	sha, err := s.Repo.Commit(fakegithub.Change{Branch: in.Branch, Files: files, Delete: in.Delete, Message: in.Message, By: in.User})
	return committed{sha}, err
}

func (s *Sandbox) fault(_ context.Context, in faultRequest) (faultRequest, error) {
	return in, s.SetFault(in.Service, in.Status)
}

func (s *Sandbox) serveState(w http.ResponseWriter, r *http.Request) {
	if r.URL.Query().Get("calls") == "0" {
		reply(w, http.StatusOK, s.visible())
	} else {
		reply(w, http.StatusOK, s.State())
	}
}

func (s *Sandbox) serveDiff(w http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number")) // there is no pull request 0
	diff, err := s.Repo.Diff(number)
	if err != nil {
		fail(w, fakegithub.Status(err), err)
		return
	}
	reply(w, http.StatusOK, struct {
		Diff string `json:"diff"`
	}{diff})
}

func (s *Sandbox) serveFile(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Query().Get("path")
	switch content, err := s.Repo.File(r.URL.Query().Get("ref"), path); {
	case errors.Is(err, fs.ErrNotExist):
		fail(w, http.StatusNotFound, err)
	case err != nil:
		fail(w, fakegithub.Status(err), err)
	default:
		reply(w, http.StatusOK, struct {
			Path    string `json:"path"`
			Content string `json:"content"`
		}{path, content})
	}
}
