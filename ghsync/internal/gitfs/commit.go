// Package gitfs shows a commit on GitHub as a file system. It reads trees and
// blobs, which have none of the Contents API's limits and follow no link, and it
// knows nothing of what the files mean.
package gitfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/register"
)

// Git's modes.
const (
	modeFile      = "100644"
	modeDir       = "040000"
	modeSymlink   = "120000"
	modeSubmodule = "160000"
)

type entry struct {
	Name string `json:"path"`
	Mode string `json:"mode"`
	SHA  string `json:"sha"`
	Size int64  `json:"size"`
}

// Commit is one commit's files. It holds on to every object that it has read.
type Commit struct {
	sha     string
	session *api.Session
	cache   *Cache

	mu      sync.Mutex
	objects map[string]*object
}

// Commit returns a commit. It makes no call.
func (c *Cache) Commit(session *api.Session, sha string) *Commit {
	return &Commit{sha: sha, session: session, cache: c, objects: map[string]*object{}}
}

// Holding stands in, as the like of FS, for a commit that has these files. Each is
// known by the id of its content, so one that is outdated is never used.
func Holding(files map[string][]byte) *Commit {
	c := &Commit{objects: make(map[string]*object, len(files))}
	for _, content := range files {
		sha := blobID(content)
		c.objects[sha] = &object{sha: sha, content: content}
	}
	return c
}

func (c *Commit) held(sha string) *object {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.objects[sha]
}

// reader reads a commit within one context.
type reader struct {
	ctx    context.Context
	commit *Commit
	like   *Commit // may be nil; has objects that need not be fetched again
}

// atHand returns nil for an object that would have to be fetched.
func (r reader) atHand(sha string) *object {
	if o := cmp.Or(r.commit.held(sha), r.like.held(sha)); o != nil {
		return o
	}
	return r.commit.cache.get(sha)
}

func (r reader) object(sha string, fetch func() (*object, error)) (*object, error) {
	o := r.atHand(sha)
	if o == nil {
		var err error
		if o, err = r.commit.cache.load(r.commit.session.Repo(), sha, fetch); err != nil {
			return nil, r.commit.session.Explain(err, "read the repository's files", api.ReadContents)
		}
	}
	r.commit.mu.Lock()
	defer r.commit.mu.Unlock()
	r.commit.objects[sha] = o
	return o, nil
}

func (r reader) root() (entry, error) {
	if r.commit.sha == "" {
		return entry{Name: ".", Mode: modeDir}, nil
	}
	session := r.commit.session
	o, err := r.object(r.commit.sha, func() (*object, error) {
		var commit struct{ Tree struct{ SHA string } }
		_, err := session.Get(r.ctx, session.Path("/git/commits/"+r.commit.sha), &commit)
		if err == nil && commit.Tree.SHA == "" {
			err = errors.New("a commit came without its tree")
		}
		return &object{tree: commit.Tree.SHA}, err
	})
	if err != nil {
		return entry{}, err
	}
	return entry{Name: ".", Mode: modeDir, SHA: o.tree}, nil
}

// emptyTree is the id of the tree with no entries, which GitHub does not serve.
const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

type treeListing struct {
	Tree      []entry
	Truncated bool
}

func newTree(entries []entry) *object {
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.Name, b.Name) })
	return &object{entries: entries}
}

func (r reader) tree(sha string) ([]entry, error) {
	if sha == "" || sha == emptyTree {
		return nil, nil
	}
	session := r.commit.session
	o, err := r.object(sha, func() (*object, error) {
		var tree treeListing
		_, err := session.Get(r.ctx, session.Path("/git/trees/"+sha), &tree)
		if err == nil && tree.Truncated {
			err = errors.New("a folder has more files than GitHub lists")
		}
		return newTree(tree.Tree), err
	})
	if err != nil {
		return nil, err
	}
	return o.entries, nil
}

func (r reader) blob(sha string) ([]byte, error) {
	session := r.commit.session
	o, err := r.object(sha, func() (*object, error) {
		owner, name := session.Names()
		content, _, err := session.Git.GetBlobRaw(r.ctx, owner, name, sha)
		return &object{content: append(make([]byte, 0, len(content)), content...)}, err
	})
	if err != nil {
		return nil, err
	}
	return o.content, nil
}

// Unfit is something that stands where a plain file or folder was looked for.
type Unfit struct {
	Path string
	SHA  string
	What string // such as "a symbolic link"
}

func (u Unfit) Error() string { return fmt.Sprintf("%s is %s", u.Path, u.What) }

// errBelowFile says that a path leads through a file.
var errBelowFile = fmt.Errorf("%w: a file stands in place of a folder", fs.ErrNotExist)

// find walks to a path. The error is an Unfit if a link or a submodule is on the way.
func (r reader) find(name string) (entry, error) {
	at, err := r.root()
	if err != nil || name == "." {
		return at, err
	}
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if !at.IsDir() {
			return entry{}, errBelowFile
		}
		entries, err := r.tree(at.SHA)
		if err != nil {
			return entry{}, err
		}
		index, ok := slices.BinarySearchFunc(entries, part, func(e entry, name string) int { return strings.Compare(e.Name, name) })
		if !ok {
			return entry{}, fs.ErrNotExist
		}
		switch at = entries[index]; at.Mode {
		case modeSymlink:
			return entry{}, Unfit{strings.Join(parts[:i+1], "/"), at.SHA, "a symbolic link"}
		case modeSubmodule:
			return entry{}, Unfit{strings.Join(parts[:i+1], "/"), at.SHA, "a submodule"}
		}
	}
	return at, nil
}

// Tree returns the id of the commit's tree.
func (c *Commit) Tree(ctx context.Context) (string, error) {
	root, err := reader{ctx: ctx, commit: c}.root()
	return root.SHA, err
}

// ID returns the id of what stands at a path; empty if nothing does.
func (c *Commit) ID(ctx context.Context, name string) (string, error) {
	found, err := reader{ctx: ctx, commit: c}.find(name)
	if unfit, ok := errors.AsType[Unfit](err); ok {
		return unfit.SHA, nil
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return found.SHA, err
}

// Mode returns the mode with which to write a file: the one that it has, if it
// exists. The error is an Unfit if writing would replace anything but a plain file.
func (c *Commit) Mode(ctx context.Context, name string) (string, error) {
	r := reader{ctx: ctx, commit: c}
	found, err := r.find(name)
	switch {
	case errors.Is(err, errBelowFile):
		return "", Unfit{Path: name, What: "below a file, where a folder should be"}
	case errors.Is(err, fs.ErrNotExist):
		return modeFile, nil
	case err != nil:
		return "", err
	}
	_, err = r.content(name, found)
	return found.Mode, err
}

// maxFile is the size of the largest file that is read.
const maxFile = register.MaxFileSize

const lfsPointer = "version https://git-lfs.github.com/spec/"

func (r reader) content(name string, file entry) ([]byte, error) {
	switch {
	case file.IsDir():
		return nil, Unfit{name, file.SHA, "a folder"}
	case file.Size > maxFile:
		return nil, Unfit{name, file.SHA, fmt.Sprintf("larger than %d MB", maxFile>>20)}
	}
	content, err := r.blob(file.SHA)
	if len(content) >= len(lfsPointer) && string(content[:len(lfsPointer)]) == lfsPointer {
		return nil, Unfit{name, file.SHA, "kept in Git LFS"}
	}
	return content, err
}

// IsDir reports whether the entry is a folder.
func (e entry) IsDir() bool { return e.Mode == modeDir }
