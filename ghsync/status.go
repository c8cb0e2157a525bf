package ghsync

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// commitStatus is GitHub's record of a status, in a list or in a webhook.
type commitStatus struct {
	Context string `json:"context"`
	State   string `json:"state"`
	Reason  string `json:"description"`
	URL     string `json:"target_url"`
}

// status keeps a state that the bot never posts, such as "error", so that it differs from any verdict.
func (s commitStatus) status() gate.Status {
	return gate.Status{Verdict: gate.Verdict(s.State), Reason: s.Reason, URL: s.URL}
}

// statusMemory remembers the check's status on each commit, so that it is read
// once. It is safe for concurrent use, since webhooks reach it.
type statusMemory struct {
	mu     sync.Mutex
	byHead map[gate.SHA]*knownStatus
}

type knownStatus struct {
	list    api.List[commitStatus]
	status  gate.Status
	trusted bool
	posted  gate.Status // by the bot, last
	at      time.Time
}

func (m *statusMemory) update(head gate.SHA, change func(*knownStatus)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byHead == nil {
		m.byHead = map[gate.SHA]*knownStatus{}
	}
	if m.byHead[head] == nil {
		m.byHead[head] = &knownStatus{}
	}
	change(m.byHead[head])
}

func (m *statusMemory) doubtAll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, known := range m.byHead {
		known.trusted = false
	}
}

// contradicts reports whether GitHub told of a status other than the one that is
// remembered, which will then be read again.
func (m *statusMemory) contradicts(head gate.SHA, told gate.Status) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	known := m.byHead[head]
	if known == nil || known.status == told {
		return false
	}
	known.trusted = false
	return true
}

// keep forgets all commits but these, and returns the lists to read for those in doubt.
func (m *statusMemory) keep(heads []gate.SHA) map[gate.SHA]*api.List[commitStatus] {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.byHead = retain(m.byHead, heads)
	unknown := map[gate.SHA]*api.List[commitStatus]{}
	for head, known := range m.byHead {
		if !known.trusted {
			unknown[head] = &known.list
		}
	}
	return unknown
}

func (m *statusMemory) all() map[gate.SHA]gate.Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	statuses := make(map[gate.SHA]gate.Status, len(m.byHead))
	for head, known := range m.byHead {
		statuses[head] = known.status
	}
	return statuses
}

// statusesURL lists the latest status of each name on a commit.
func (r *Repository) statusesURL(head gate.SHA) string {
	return r.session.Path("/commits/" + string(head) + "/status")
}

// readStatuses returns the check's status on each of these commits.
func (r *Repository) readStatuses(ctx context.Context, heads []gate.SHA) (map[gate.SHA]gate.Status, error) {
	if !r.settings.Check {
		return nil, nil
	}
	unknown := r.statuses.keep(heads)
	err := each(slices.Collect(maps.Keys(unknown)), func(head gate.SHA) error {
		statuses, err := unknown[head].Get(ctx, r.session, r.statusesURL(head))
		// A commit that is not to be seen yet has no status, and holds up no other.
		unseen := api.Status(err) == http.StatusNotFound || api.Status(err) == http.StatusUnprocessableEntity
		if err != nil && !unseen {
			return r.session.Explain(err, "show a commit's statuses", api.ReadStatuses)
		}
		var own gate.Status
		if i := slices.IndexFunc(statuses, r.isOwn); i >= 0 {
			own = statuses[i].status()
		}
		r.statuses.update(head, func(known *knownStatus) {
			mayLag := own != known.posted && time.Since(known.at) < longLag
			known.status, known.trusted = own, !unseen && !mayLag
		})
		return nil
	})
	return r.statuses.all(), err
}

func (r *Repository) isOwn(s commitStatus) bool { return strings.EqualFold(s.Context, r.check) }

// SetStatus posts the check's status on a commit.
func (r *Repository) SetStatus(ctx context.Context, head gate.SHA, status gate.Status) error {
	r.session.Release()
	post := &github.RepoStatus{Context: &r.check, State: new(string(status.Verdict)), Description: &status.Reason}
	if status.URL != "" {
		post.TargetURL = &status.URL
	}
	// Noted first, so that its webhook is known for an echo; trusted only once it is answered.
	r.statuses.update(head, func(known *knownStatus) { known.status, known.trusted = status, false })
	owner, name := r.session.Names()
	if _, _, err := r.session.Repositories.CreateStatus(ctx, owner, name, string(head), post); err != nil {
		return r.session.ExplainWrite(err, "post a status", api.WriteStatuses)
	}
	r.statuses.update(head, func(known *knownStatus) { known.trusted, known.posted, known.at = true, status, time.Now() })
	return nil
}
