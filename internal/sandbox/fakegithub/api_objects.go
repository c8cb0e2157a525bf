package fakegithub

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

const (
	maxBlobWrite   = 40 << 20
	maxTreeEntries = 100_000
	maxTreeBytes   = 7 << 20
	rawType        = "application/vnd.github.raw"
)

// wrapped is base64 in lines, as GitHub sends it.
func wrapped(content []byte) string {
	var b strings.Builder
	for chunk := range slices.Chunk(content, 45) {
		b.WriteString(base64.StdEncoding.EncodeToString(chunk) + "\n")
	}
	return b.String()
}

func getBlob(req *request) (any, error) {
	r, sha := req.repo, req.params["file_sha"]
	content, err := r.git.Blob(sha)
	switch {
	case r.empty():
		return nil, errEmpty
	case !git.IsID(sha):
		return nil, unprocessable("The sha parameter must be exactly 40 characters and contain only [0-9a-f].")
	case err != nil:
		return nil, errNotFound
	case req.accepts("raw"):
		return media{rawType, content}, nil
	}
	return object{
		"sha": sha, "node_id": nodeID("B", sha), "url": r.apiURL("/git/blobs/" + sha),
		"size": len(content), "encoding": "base64", "content": wrapped(content),
	}, nil
}

func createBlob(req *request) (any, error) {
	var in struct{ Content, Encoding string }
	err := req.decode(&in, "content")
	content := []byte(in.Content)
	switch {
	case err != nil:
		return nil, err
	case req.repo.empty():
		return nil, errEmpty
	case in.Encoding == "base64":
		if content, err = base64.StdEncoding.DecodeString(in.Content); err != nil {
			return nil, unprocessable("content is not valid Base64")
		}
	case in.Encoding != "" && in.Encoding != "utf-8":
		return nil, unprocessable("encoding must be utf-8 or base64")
	}
	if len(content) > maxBlobWrite {
		return nil, unprocessable("Sorry, your input was too large to process.")
	}
	sha, err := req.repo.git.WriteBlob(content)
	return object{"sha": sha, "url": req.repo.apiURL("/git/blobs/" + sha)}, err
}

// tree finds a tree by its id, by a commit, or as REF:PATH.
func (r *Repo) tree(name string) string {
	if kind, _ := r.git.Stat(name); kind == "tree" {
		return name
	}
	ref, path, _ := strings.Cut(name, ":")
	if c, err := r.resolve(ref); err == nil && ref != "" {
		if e := r.git.Find(c.Tree, path); e.Mode == git.Dir {
			return e.ID
		}
	}
	return ""
}

func getTree(req *request) (any, error) {
	sha := req.repo.tree(req.params["tree_sha"])
	switch {
	case req.repo.empty():
		return nil, errEmpty
	case sha == "" || sha == git.EmptyTree:
		return nil, errNotFound
	}
	return req.repo.treeJSON(sha, req.URL.Query().Has("recursive"))
}

func (r *Repo) treeJSON(sha string, recursive bool) (object, error) {
	list := r.git.Tree
	if recursive {
		list = r.git.Walk
	}
	entries, err := list(sha)
	var listed []any
	for size := 0; len(listed) < min(len(entries), maxTreeEntries) && size < maxTreeBytes; {
		entry := encode(r.entryJSON(entries[len(listed)]))
		listed, size = append(listed, entry), size+len(entry)
	}
	return object{"sha": sha, "url": r.apiURL("/git/trees/" + sha), "truncated": len(listed) < len(entries), "tree": listed}, err
}

func (r *Repo) entryJSON(e git.Entry) object {
	out := object{"path": e.Name, "mode": e.Mode, "type": e.Kind(), "sha": e.ID}
	if e.Kind() != "commit" {
		out["url"] = r.apiURL("/git/" + e.Kind() + "s/" + e.ID)
	}
	if e.Kind() == "blob" {
		_, out["size"] = r.git.Stat(e.ID)
	}
	return out
}

type treeEntry struct {
	Path, Mode, Type string
	SHA              json.RawMessage
	Content          *string
}

func createTree(req *request) (any, error) {
	r := req.repo
	var in struct {
		Base string `json:"base_tree"`
		Tree []treeEntry
	}
	err := req.decode(&in, "tree")
	base := git.EmptyTree
	if in.Base != "" {
		base = r.tree(in.Base)
	}
	switch {
	case err != nil:
		return nil, err
	case r.empty():
		return nil, errEmpty
	case base == "":
		return nil, unprocessable("base_tree is not a valid tree oid")
	case len(in.Tree) == 0:
		return nil, unprocessable("Invalid tree info")
	}
	edits := make([]git.Entry, len(in.Tree))
	for i, entry := range in.Tree {
		if edits[i], err = r.treeEdit(base, entry); err != nil {
			return nil, err
		}
	}
	sha, err := r.git.Edit(base, edits)
	if err != nil {
		return nil, err
	}
	return r.treeJSON(sha, false)
}

func (r *Repo) treeEdit(base string, in treeEntry) (e git.Entry, err error) {
	e = git.Entry{Name: in.Path, Mode: in.Mode}
	switch {
	case !git.ValidPath(in.Path):
		return e, unprocessable("tree.path contains a malformed path component")
	case !slices.Contains([]string{git.File, git.Executable, git.Dir, git.Symlink, git.Submodule}, in.Mode):
		return e, unprocessable("Must supply a valid tree.mode")
	case in.Type != "" && in.Type != e.Kind():
		return e, unprocessable("Must supply a valid tree.type")
	case (in.SHA == nil) == (in.Content == nil), in.Content != nil && e.Kind() != "blob":
		return e, unprocessable("Must supply either tree.sha or tree.content. Request will be rejected if both are present.")
	case in.Content != nil:
		e.ID, err = r.git.WriteBlob([]byte(*in.Content))
		return e, err
	case string(in.SHA) == "null":
		if r.git.Find(base, in.Path).ID == "" {
			return e, unprocessable("GitRPC::BadObjectState")
		}
		return e, nil
	}
	e.ID = strings.Trim(string(in.SHA), `"`)
	if kind, _ := r.git.Stat(e.ID); !git.IsID(e.ID) || (kind != e.Kind() && e.Mode != git.Submodule) {
		return e, unprocessable("tree.sha %s is not a valid %s", e.ID, e.Kind())
	}
	return e, nil
}

func getGitCommit(req *request) (any, error) {
	c, err := req.repo.git.Commit(req.params["commit_sha"])
	if req.repo.empty() {
		return nil, errEmpty
	} else if err != nil {
		return nil, errNotFound
	}
	return req.repo.gitCommitJSON(c), nil
}

type signature struct {
	Name, Email string
	Date        time.Time
}

// or fills in a person who may have been left out.
func (s *signature) or(fallback git.Person) (git.Person, error) {
	switch {
	case s == nil:
		return fallback, nil
	case s.Name == "" || s.Email == "":
		return fallback, unprocessable("Invalid request.\n\n\"email\", \"name\" weren't supplied.")
	case s.Date.IsZero():
		return git.Person{Name: s.Name, Email: s.Email, When: fallback.When}, nil
	}
	return git.Person{Name: s.Name, Email: s.Email, When: s.Date}, nil
}

type newCommit struct {
	Message, Tree, Signature string
	Parents                  []string
	Author, Committer        *signature
}

func createCommit(req *request) (any, error) {
	var in newCommit
	if err := req.decode(&in, "message", "tree"); err != nil {
		return nil, err
	}
	if req.repo.empty() {
		return nil, errEmpty
	}
	c, err := req.repo.commitAs(req.who, in)
	if err != nil {
		return nil, err
	}
	return req.repo.gitCommitJSON(c), nil
}

// commitAs signs a commit only for an App that names nobody.
func (r *Repo) commitAs(who caller, in newCommit) (*git.Commit, error) {
	if kind, _ := r.git.Stat(in.Tree); kind != "tree" {
		return nil, unprocessable("Tree SHA does not exist")
	}
	var parents []*git.Commit
	for _, sha := range in.Parents {
		parent, err := r.git.Commit(sha)
		if err != nil {
			return nil, unprocessable("Parent SHA does not exist or is not a commit object")
		}
		parents = append(parents, parent)
	}
	if who.isApp() && !r.settings.UnsignedApps && in.Author == nil && in.Committer == nil && in.Signature == "" {
		return r.webCommit(in.Tree, in.Message, who.login, parents...)
	}
	author, err1 := in.Author.or(r.person(who.login))
	committer, err2 := in.Committer.or(author)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	return r.git.WriteCommit(git.Commit{Tree: in.Tree, Parents: parents, Author: author, Committer: committer, Message: in.Message})
}
