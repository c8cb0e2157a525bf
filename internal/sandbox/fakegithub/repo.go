package fakegithub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// Repo is one private repository. Its methods are what people do there. They act
// as an administrator who bypasses the rules, unless they say otherwise.
//
// Where a method takes a branch, "LOGIN:BRANCH" is a branch in that user's fork.
// Where it takes a ref, that is a branch or a commit's id.
type Repo struct {
	server  *Server
	git     *git.Repo
	id      int64
	name    string
	former  []string // earlier names
	created time.Time

	defaultBranch string
	settings      Settings
	rules         []Rules

	view
	replica replica

	forks    map[string]*git.Commit // by LOGIN:BRANCH
	verified map[*git.Commit]bool
	labels   []string
	checks   map[string][]checkRun // by commit
	queue    []*queued
	rendered rendered
}

// Settings are a repository's. The zero value is what a new one has.
type Settings struct {
	NoMergeCommits, NoSquash, NoRebase bool
	AutoMerge                          bool
	DeleteBranchOnMerge                bool
	Public                             bool
	Archived                           bool
	Hidden                             bool // neither the App nor Token has access
	NoDrafts                           bool // as in a private repository on some plans

	// Nobody has confirmed what GitHub does in these cases. Each field gives the less kind answer.
	RefusesForce      bool // updateRefs refuses every update that sets force
	QueueReadsBlocked bool // a pull request that could join the merge queue reads "blocked"
	PinNeedsCheckRun  bool // a check that is pinned to the App is not met by its status
	UnsignedApps      bool // an App's commits are not signed, as perhaps on Enterprise Server
}

// AddRepo creates an empty repository called OWNER/NAME, whose default branch is
// main. Its bare git repository is made at dir.
func (s *Server) AddRepo(name, dir string) (*Repo, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.Count(name, "/") != 1 || s.repoNamed(name) != nil {
		return nil, unprocessable("%q is taken, or is not OWNER/NAME", name)
	}
	bare, err := git.Init(dir, "main")
	if err != nil {
		return nil, err
	}
	r := &Repo{
		server: s, git: bare, id: s.nextID(), name: name, created: s.now(), defaultBranch: "main",
		view:  view{branches: map[string]*git.Commit{}, statuses: map[string][]CommitStatus{}},
		forks: map[string]*git.Commit{}, verified: map[*git.Commit]bool{}, checks: map[string][]checkRun{},
	}
	s.repos = append(s.repos, r)
	return r, nil
}

func (s *Server) repoNamed(name string) *Repo {
	return find(s.repos, func(r *Repo) bool { return strings.EqualFold(r.name, name) })
}

func find[T any](list []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i]
	}
	return nil
}

// lock takes the server's lock and catches up with what git has pushed.
func (r *Repo) lock() (unlock func()) {
	r.server.mu.Lock()
	r.sync()
	return r.server.mu.Unlock
}

// change runs something that may write, and then whatever follows from it.
func (r *Repo) change(do func() error) error {
	was, serial := r.clone(), r.server.serial
	err := do()
	r.advance()
	if r.server.serial != serial {
		r.replica.record(was, r.server.opts.Now())
	}
	return err
}

// act is change for a person.
func (r *Repo) act(do func() error) error {
	defer r.lock()()
	return r.change(do)
}

// sync notices the branches that git has moved.
func (r *Repo) sync() {
	onDisk := r.git.Branches()
	if onDisk == nil || maps.Equal(onDisk, r.branches) {
		return
	}
	_ = r.change(func() error {
		was := r.branches
		r.branches = onDisk
		names := maps.Clone(was)
		maps.Copy(names, onDisk)
		for _, name := range slices.Sorted(maps.Keys(names)) {
			if was[name] != onDisk[name] {
				r.moved(name, was[name], onDisk[name], Maintainer)
			}
		}
		return nil
	})
}

func (r *Repo) owner() string {
	owner, _, _ := strings.Cut(r.name, "/")
	return owner
}

// Name is OWNER/NAME.
func (r *Repo) Name() string {
	defer r.lock()()
	return r.name
}

// Dir is the bare repository, for git clone and git push.
func (r *Repo) Dir() string { return r.git.Dir() }

// DefaultBranch is the default branch's name.
func (r *Repo) DefaultBranch() string {
	defer r.lock()()
	return r.defaultBranch
}

// Configure replaces the repository's settings.
func (r *Repo) Configure(settings Settings) {
	defer r.lock()()
	r.settings, r.rendered = settings, rendered{}
}

// Rename gives the repository another OWNER/NAME. The old one redirects.
func (r *Repo) Rename(name string) {
	defer r.lock()()
	r.former, r.name, r.rendered = append(r.former, r.name), name, rendered{}
}

// branch returns a branch's commit, or nil.
func (r *Repo) branch(name string) *git.Commit {
	if strings.Contains(name, ":") {
		return r.forks[name]
	}
	return r.branches[name]
}

// resolve finds a commit by a branch, a ref or an id. Empty is the default branch.
func (r *Repo) resolve(ref string) (*git.Commit, error) {
	if ref == "HEAD" {
		ref = ""
	}
	short := strings.TrimPrefix(ref, "refs/")
	if c := cmp.Or(r.branch(cmp.Or(ref, r.defaultBranch)), r.ref(short)); c != nil {
		return c, nil
	}
	if c, err := r.git.Commit(ref); err == nil {
		return c, nil
	}
	return nil, refuse(404, "No commit found for the ref %s", ref)
}

// ref finds "heads/BRANCH" or "pull/N/head".
func (r *Repo) ref(name string) *git.Commit {
	if branch, ok := strings.CutPrefix(name, "heads/"); ok {
		return r.branches[branch]
	}
	if p := find(r.pulls, func(p *pull) bool { return name == fmt.Sprintf("pull/%d/head", p.number) }); p != nil {
		return p.head
	}
	return nil
}

// setBranch moves, creates or (with nil) deletes a branch, whatever the rules say.
func (r *Repo) setBranch(name string, to *git.Commit, by string) error {
	from, holder := r.branch(name), r.forks
	if from == to {
		return nil
	}
	if !strings.Contains(name, ":") {
		if err := r.git.SetRef("refs/heads/"+name, from.SHA(), to.SHA()); err != nil {
			return unprocessable("Reference update failed: %v", err)
		}
		holder = r.branches
	}
	if holder[name] = to; to == nil {
		delete(holder, name)
	}
	r.moved(name, from, to, by)
	return nil
}

// moved does what GitHub does after a push.
func (r *Repo) moved(branch string, from, to *git.Commit, by string) {
	r.server.nextID()
	if !strings.Contains(branch, ":") {
		r.noteActivity(branch, from, to, by)
		r.emitPush(branch, from, to, by)
	}
	for _, p := range r.pulls {
		if p.open() && (p.branch == branch || p.base == branch) {
			if p.base == branch && to != nil && len(p.reviews) > 0 && git.MergeBase(from, p.head) != git.MergeBase(to, p.head) {
				r.dismissStale(p, to, by)
			}
			r.follow(p, by)
		}
	}
	if branch == r.defaultBranch && from != nil {
		for _, c := range to.Since(from) {
			r.closeMentioned(c.Message, by)
		}
	}
}
