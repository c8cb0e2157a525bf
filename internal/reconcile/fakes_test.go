package reconcile_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

var errTimeout = &reconcile.Failure{Cause: "The service did not answer."}

// mishap stands between the bot and one call. effect carries the call out.
type mishap func(ctx context.Context, effect func() error) error

func answerLost(_ context.Context, effect func() error) error { _ = effect(); return errTimeout }
func callLost(context.Context, func() error) error            { return errTimeout }

// service is what the fakes share: a lock on their state, and planned mishaps.
type service struct {
	mu      sync.Mutex
	mishaps map[string]mishap
}

// always makes every call of a method meet a mishap, until that is set to nil.
func (s *service) always(method string, m mishap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mishaps == nil {
		s.mishaps = map[string]mishap{}
	}
	s.mishaps[method] = m
}

// once makes the next call of a method meet a mishap.
func (s *service) once(method string, m mishap) {
	s.always(method, func(ctx context.Context, effect func() error) error {
		s.always(method, nil)
		return m(ctx, effect)
	})
}

func (s *service) call(ctx context.Context, method string, change func() error) error {
	effect := func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		return change()
	}
	s.mu.Lock()
	m := s.mishaps[method]
	s.mu.Unlock()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case m != nil:
		return m(ctx, effect)
	}
	return effect()
}

// repository is a base that never moves, with branches and pull requests.
type repository struct {
	reconcile.Repository // for the methods that no case reaches
	service
	id       int64
	base     register.Files
	changes  map[gate.SHA]*gate.Change // by commit
	branches map[string]gate.SHA
	pulls    []gate.Pull
	statuses map[gate.SHA][]gate.Status // oldest first
}

const baseHead gate.SHA = "base"

func newRepository(rfcs string) *repository {
	base := register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: map[string][]byte{"RFC.md": []byte(rfcs)}}
	return &repository{id: 1, base: base, changes: map[gate.SHA]*gate.Change{}, branches: map[string]gate.SHA{}, statuses: map[gate.SHA][]gate.Status{}}
}

func (r *repository) AwaitTurn(ctx context.Context) (func(), error) {
	return func() {}, r.call(ctx, "AwaitTurn", func() error { return nil })
}

func (r *repository) Read(ctx context.Context, watch gate.Watch) (s gate.Snapshot, err error) {
	err = r.call(ctx, "Read", func() error {
		s = gate.Snapshot{Repo: gate.Repo{ID: r.id, Name: "example/shop", Base: "main"}, Head: baseHead, Files: r.base, Branches: map[string]gate.SHA{}}
		for _, name := range watch.Branches {
			if head, exists := r.branches[name]; exists {
				s.Branches[name] = head
			}
		}
		for _, pull := range r.pulls {
			if pull.State == gate.PullOpen || slices.Contains(slices.Concat(watch.Own, watch.Pulls), pull.Number) {
				s.Pulls = append(s.Pulls, r.described(pull))
			}
		}
		return nil
	})
	return s, err
}

func (r *repository) described(pull gate.Pull) gate.Pull {
	if pull.State == gate.PullOpen {
		pull.Head = r.branches[pull.Branch]
		pull.Change, pull.Readiness = r.changes[pull.Head], gate.Ready
	}
	if all := r.statuses[pull.Head]; len(all) > 0 {
		pull.Status = all[len(all)-1]
	}
	return pull
}

// Commit gives each commit an id of its own, as its time would.
func (r *repository) Commit(ctx context.Context, commit gate.Commit, _ gate.Description) (head gate.SHA, err error) {
	err = r.call(ctx, "Commit", func() error {
		after := r.base
		after.Content = maps.Clone(after.Content)
		for _, file := range commit.Files {
			after.Content[file.Path] = file.Content
		}
		head = gate.SHA(fmt.Sprint("commit", len(r.changes)))
		r.changes[head] = &gate.Change{MergeBase: commit.Parent, Before: r.base, After: after}
		return nil
	})
	return head, err
}

func (r *repository) SetBranch(ctx context.Context, branch string, from, to gate.SHA) error {
	return r.call(ctx, "SetBranch", func() error {
		if at := r.branches[branch]; at != from && at != to {
			return reconcile.ErrMoved
		}
		if r.branches[branch] = to; to == "" {
			delete(r.branches, branch)
		}
		return nil
	})
}

func (r *repository) AddToBranch(ctx context.Context, branch string, from, to gate.SHA) error {
	return r.SetBranch(ctx, branch, from, to)
}

func (r *repository) OpenPull(ctx context.Context, branch string, _ gate.Description) (number gate.PullNumber, err error) {
	err = r.call(ctx, "OpenPull", func() error {
		i := slices.IndexFunc(r.pulls, func(p gate.Pull) bool { return p.Branch == branch && p.State == gate.PullOpen })
		if i < 0 {
			i = len(r.pulls)
			r.pulls = append(r.pulls, gate.Pull{Number: gate.PullNumber(i + 1), State: gate.PullOpen, Branch: branch})
		}
		number = r.pulls[i].Number
		return nil
	})
	return number, err
}

func (r *repository) end(ctx context.Context, method string, number gate.PullNumber, state gate.PullState) error {
	return r.call(ctx, method, func() error {
		if pull := &r.pulls[number-1]; pull.State == gate.PullOpen {
			pull.State, pull.Head = state, r.branches[pull.Branch]
			pull.Result = r.changes[pull.Head].After
		}
		return nil
	})
}

func (r *repository) ClosePull(ctx context.Context, pull gate.PullNumber) error {
	return r.end(ctx, "ClosePull", pull, gate.PullClosed)
}

func (r *repository) MergePull(ctx context.Context, pull gate.PullNumber, _ gate.SHA) error {
	return r.end(ctx, "MergePull", pull, gate.PullMerged)
}

func (r *repository) SetStatus(ctx context.Context, head gate.SHA, status gate.Status) error {
	return r.call(ctx, "SetStatus", func() error {
		r.statuses[head] = append(r.statuses[head], status)
		return nil
	})
}

func (r *repository) DescribePull(context.Context, gate.PullNumber, gate.Description) error {
	return nil
}

func (r *repository) WriteComment(context.Context, gate.PullNumber, gate.Comment) error { return nil }

// openUnrelated opens a person's pull request that touches none of the register's files.
func (r *repository) openUnrelated(branch string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.branches[branch] = gate.SHA(branch)
	r.pulls = append(r.pulls, gate.Pull{Number: gate.PullNumber(len(r.pulls) + 1), State: gate.PullOpen, Branch: branch})
}

// summary gives each pull request's state, with its check if it is open.
func (r *repository) summary() (pulls []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, pull := range r.pulls {
		if pull.State == gate.PullOpen {
			pulls = append(pulls, "open "+string(r.described(pull).Status.Verdict))
		} else {
			pulls = append(pulls, string(pull.State))
		}
	}
	return pulls
}

// channel is a list of messages.
type channel struct {
	reconcile.Channel // for the methods that no case reaches
	service
	posts []*post
}

type post struct {
	id, thread reconcile.MessageID
	at         time.Time
	deleted    bool
	card       gate.Card
	revision   string
	notice     gate.Notice
	// under is the state that its thread's card showed when a notice was posted.
	under gate.CardState
}

func (c *channel) add(p post) reconcile.MessageID {
	p.id, p.at = reconcile.MessageID(fmt.Sprint("m", len(c.posts))), time.Now()
	c.posts = append(c.posts, &p)
	return p.id
}

// on changes a message, if it is there.
func (c *channel) on(id reconcile.MessageID, change func(*post)) error {
	i := slices.IndexFunc(c.posts, func(p *post) bool { return p.id == id && !p.deleted })
	if i < 0 {
		return reconcile.ErrGone
	}
	change(c.posts[i])
	return nil
}

func (c *channel) Person(_ context.Context, id gate.UserID) (gate.Person, error) {
	return gate.Person{ID: id, Name: string(id)}, nil
}

func (c *channel) Approvers(context.Context, string) ([]gate.UserID, error) {
	return []gate.UserID{approver.ID, approver2.ID}, nil
}

func (c *channel) PostCard(ctx context.Context, card gate.Card, revision string) (reconcile.MessageID, error) {
	var id reconcile.MessageID
	if err := c.call(ctx, "PostCard", func() error { id = c.add(post{card: card, revision: revision}); return nil }); err != nil {
		return "", err
	}
	return id, nil
}

func (c *channel) UpdateCard(ctx context.Context, id reconcile.MessageID, card gate.Card, revision string) error {
	return c.call(ctx, "UpdateCard", func() error { return c.on(id, func(p *post) { p.card, p.revision = card, revision }) })
}

func (c *channel) DeleteCard(ctx context.Context, id reconcile.MessageID) error {
	return c.call(ctx, "DeleteCard", func() error { _ = c.on(id, func(p *post) { p.deleted = true }); return nil })
}

func (c *channel) Permalink(ctx context.Context, id reconcile.MessageID) (string, error) {
	if err := c.call(ctx, "Permalink", func() error { return c.on(id, func(*post) {}) }); err != nil {
		return "", err
	}
	return "https://slack.example/" + string(id), nil
}

func (c *channel) FindCards(_ context.Context, since time.Time) (found []reconcile.FoundCard, _ error) {
	for _, p := range c.where(func(p post) bool { return p.card.Key != "" && !p.at.Before(since) }) {
		found = append(found, reconcile.FoundCard{ID: p.id, Key: p.card.Key, RFC: p.card.Number.String(), Revision: p.revision})
	}
	return found, nil
}

func (c *channel) PostNotice(ctx context.Context, thread reconcile.MessageID, notice gate.Notice) error {
	return c.call(ctx, "PostNotice", func() error {
		if thread == "" {
			c.add(post{notice: notice})
			return nil
		}
		return c.on(thread, func(card *post) { c.add(post{thread: thread, notice: notice, under: card.card.State}) })
	})
}

func (c *channel) FindNotice(_ context.Context, thread reconcile.MessageID, id string, since time.Time) (bool, error) {
	return len(c.where(func(p post) bool { return p.thread == thread && p.notice.ID == id && !p.at.Before(since) })) > 0, nil
}

func (c *channel) where(fits func(post) bool) (posts []post) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range c.posts {
		if !p.deleted && fits(*p) {
			posts = append(posts, *p)
		}
	}
	return posts
}

func (c *channel) cards() []post { return c.where(func(p post) bool { return p.card.Key != "" }) }

func (c *channel) replies() []post { return c.where(func(p post) bool { return p.thread != "" }) }
