package fakegithub

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// CommitStatus is one status on a commit.
type CommitStatus struct {
	Context     string `json:"context"`
	State       string `json:"state"`
	Description string `json:"description"`
	TargetURL   string `json:"target_url"`
	By          string `json:"by"` // a login

	id int64
	at time.Time
}

// checkRun is a check by some other App, such as a CI service.
type checkRun struct {
	id               int64
	name, conclusion string
	at               time.Time
}

func (c checkRun) state() string {
	switch c.conclusion {
	case "":
		return "pending"
	case "success", "neutral", "skipped":
		return "success"
	}
	return "failure"
}

// SetStatus posts a status on a ref's commit.
func (r *Repo) SetStatus(ref string, status CommitStatus) error {
	return r.act(func() error {
		c, err := r.resolve(ref)
		if err != nil {
			return err
		}
		status.By = cmp.Or(status.By, Maintainer)
		_, err = r.addStatus(c.ID, status)
		return err
	})
}

// SetCheck reports a check run on a ref's commit. With no conclusion it is in progress.
func (r *Repo) SetCheck(ref, name, conclusion string) error {
	return r.act(func() error {
		c, err := r.resolve(ref)
		if err == nil {
			others := slices.DeleteFunc(r.checks[c.ID], func(run checkRun) bool { return run.name == name })
			run := checkRun{r.server.nextID(), name, conclusion, r.server.now()}
			r.checks[c.ID] = append(others, run)
			r.emitCheck(c.ID, run)
		}
		return err
	})
}

// Statuses lists every status that was posted on a ref's commit, oldest first.
func (r *Repo) Statuses(ref string) []CommitStatus {
	defer r.lock()()
	c, _ := r.resolve(ref)
	return slices.Clone(r.statuses[c.SHA()])
}

func (r *Repo) addStatus(sha string, s CommitStatus) (CommitStatus, error) {
	s.Context = cmp.Or(s.Context, "default")
	same := 0
	for _, earlier := range r.statuses[sha] {
		if strings.EqualFold(earlier.Context, s.Context) {
			same++
		}
	}
	target, err := url.Parse(s.TargetURL)
	switch {
	case !slices.Contains([]string{"error", "failure", "pending", "success"}, s.State):
		return s, custom("Status", "state is not included in the list")
	case utf8.RuneCountInString(s.Description) > 140:
		return s, custom("Status", "description is too long (maximum is 140 characters)")
	case strings.ContainsFunc(s.Description+s.Context, func(r rune) bool { return r > 0xFFFF }):
		return s, custom("Status", "description doesn't accept 4-byte Unicode")
	case s.TargetURL != "" && (err != nil || (target.Scheme != "http" && target.Scheme != "https")):
		return s, custom("Status", "target_url must use http(s) scheme")
	case same >= 1000:
		full := custom("Status", "This SHA and context has reached the maximum number of statuses.")
		full.bare = true
		return s, full
	}
	s.id, s.at = r.server.nextID(), r.server.now()
	r.statuses[sha] = append(r.statuses[sha], s)
	r.emitStatus(sha, s)
	return s, nil
}

// latest lists the status that counts for each context.
func (r *Repo) latest(sha string) []CommitStatus {
	latest := []CommitStatus{}
	for _, s := range r.statuses[sha] {
		latest = append(slices.DeleteFunc(latest, func(old CommitStatus) bool { return strings.EqualFold(old.Context, s.Context) }), s)
	}
	return latest
}

// checkState is "" for a name that was never reported. Where a status and a check
// run share it, both must pass.
func (r *Repo) checkState(sha, name string, fromApp bool) string {
	state := ""
	for _, s := range r.latest(sha) {
		if strings.EqualFold(s.Context, name) && (!fromApp || s.By == AppLogin && !r.settings.PinNeedsCheckRun) {
			state = s.State
		}
	}
	for _, run := range r.checks[sha] {
		if run.name == name && !fromApp && (state == "" || state == "success") {
			state = run.state()
		}
	}
	return state
}
