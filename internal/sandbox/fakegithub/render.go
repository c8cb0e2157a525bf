package fakegithub

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"net/url"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// rendered keeps JSON that is costly to make. It is dropped when the repository's
// name or settings change.
type rendered struct {
	repos   map[string]encoded    // by the fork's owner
	pulls   map[int]renderedPull  // by number
	patches map[git.Change]string // a diff takes longer than all else in an answer
}

type renderedPull struct {
	revision int64
	json     encoded
}

// remember returns what a map holds for a key, making that and the map if need be.
func remember[K comparable, V any](cache *map[K]V, key K, build func() V) V {
	if *cache == nil {
		*cache = map[K]V{}
	}
	value, known := (*cache)[key]
	if !known {
		value = build()
		(*cache)[key] = value
	}
	return value
}

var epoch = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

func nodeID(kind string, id any) string {
	return kind + "_" + base64.RawURLEncoding.EncodeToString(fmt.Append(nil, id))
}

func userID(login string) int64 {
	return int64(crc32.ChecksumIEEE([]byte(strings.ToLower(login))) >> 2)
}

func escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

func (r *Repo) apiURL(path string) string {
	return r.server.APIURL() + "repos/" + r.name + escape(path)
}

// addURLs sets NAME_url for each word, which is NAME or NAME=PATH.
func (o object) addURLs(root, words string) object {
	for word := range strings.FieldsSeq(words) {
		name, path, _ := strings.Cut(word, "=")
		o[name+"_url"] = root + "/" + cmp.Or(path, name)
	}
	return o
}

func (s *Server) userFields(login string) object {
	kind, self := "User", s.APIURL()+"users/"+url.PathEscape(login)
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return object{
		"login": login, "id": userID(login), "node_id": nodeID("U", login), "type": kind, "site_admin": false, "gravatar_id": "",
		"url": self, "html_url": s.opts.BaseURL + "/" + url.PathEscape(login),
	}.addURLs(self, "avatar events followers following gists organizations=orgs received_events repos starred subscriptions")
}

func (s *Server) userJSON(login string) any {
	if login == "" {
		return nil
	}
	return remember(&s.users, login, func() encoded { return encode(s.userFields(login)) })
}

func (s *Server) profileJSON(login string) object {
	return s.userFields(login).with(object{
		"name": login, "bio": nil, "blog": nil, "company": nil, "email": nil, "hireable": nil, "location": nil,
		"followers": 0, "following": 0, "public_gists": 0, "public_repos": 0, "created_at": epoch, "updated_at": epoch,
	})
}

// repoJSON is the repository, or a user's fork of it.
func (r *Repo) repoJSON(fork string) object {
	_, short, _ := strings.Cut(r.name, "/")
	owner, id := cmp.Or(fork, r.owner()), r.id
	if fork != "" {
		id += userID(fork)
	}
	name := owner + "/" + short
	self, page := r.server.APIURL()+"repos/"+name, r.server.opts.BaseURL+"/"+name
	return object{
		"id": id, "node_id": nodeID("R", id), "name": short, "full_name": name, "owner": r.server.userJSON(owner),
		"private": !r.settings.Public, "visibility": map[bool]string{true: "public", false: "private"}[r.settings.Public], "fork": fork != "", "archived": r.settings.Archived, "disabled": false,
		"default_branch": r.defaultBranch, "url": self, "html_url": page, "clone_url": page + ".git", "git_url": page + ".git",
		"ssh_url": page + ".git", "svn_url": page, "mirror_url": nil, "description": nil, "homepage": nil, "language": nil, "license": nil,
		"created_at": r.created, "updated_at": r.created, "pushed_at": r.created, "size": 0, "topics": none,
		"forks": 0, "forks_count": 0, "open_issues": 0, "open_issues_count": 0, "stargazers_count": 0, "watchers": 0, "watchers_count": 0,
		"has_discussions": false, "has_downloads": true, "has_issues": true, "has_pages": false, "has_projects": false, "has_wiki": false,
	}.addURLs(self, `archive=tarball assignees blobs=git/blobs branches collaborators comments commits compare contents contributors
		deployments downloads events forks git_commits=git/commits git_refs=git/refs git_tags=git/tags hooks issue_comment=issues/comments
		issue_events=issues/events issues keys labels languages merges milestones notifications pulls releases stargazers statuses
		subscribers subscription tags teams trees=git/trees`)
}

func (r *Repo) encodedRepo(fork string) encoded {
	return remember(&r.rendered.repos, fork, func() encoded { return encode(r.repoJSON(fork)) })
}

func personJSON(p git.Person) object { return object{"name": p.Name, "email": p.Email, "date": p.When} }

// message is as GitHub shows it: without the final line ends.
func message(c *git.Commit) string { return strings.TrimRight(c.Message, "\n") }

func (r *Repo) commitDetails(c *git.Commit) object {
	reason := "unsigned"
	if r.verified[c] {
		reason = "valid"
	}
	return object{
		"url": r.apiURL("/git/commits/" + c.ID), "message": message(c), "author": personJSON(c.Author), "committer": personJSON(c.Committer),
		"tree":         object{"sha": c.Tree, "url": r.apiURL("/git/trees/" + c.Tree)},
		"verification": object{"verified": r.verified[c], "reason": reason, "signature": nil, "payload": nil, "verified_at": nil},
	}
}

func (r *Repo) gitCommitJSON(c *git.Commit) object {
	return r.commitLink(c).with(r.commitDetails(c)).with(object{"node_id": nodeID("C", c.ID), "parents": each(c.Parents, r.commitLink)})
}

// commitJSON ties a commit to users by its addresses, which anyone can claim.
func (r *Repo) commitJSON(c *git.Commit) object {
	user := func(p git.Person) any {
		if login, ok := strings.CutSuffix(p.Email, noreply); ok {
			return r.server.userJSON(login)
		}
		return nil
	}
	return r.commitLink(c).with(object{
		"node_id": nodeID("C", c.ID), "comments_url": r.apiURL("/commits/" + c.ID + "/comments"), "parents": each(c.Parents, r.commitLink),
		"commit": r.commitDetails(c).with(object{"comment_count": 0}), "author": user(c.Author), "committer": user(c.Committer),
	})
}

// maxPatch is the size past which a file's diff is left out.
const maxPatch = 500 << 10

func (r *Repo) patch(c git.Change) (patch string, additions, deletions int) {
	patch = remember(&r.rendered.patches, c, func() string { return r.git.Patch(c) })
	return patch, strings.Count(patch, "\n+"), strings.Count(patch, "\n-")
}

func (r *Repo) filesJSON(head *git.Commit, changes []git.Change) []any {
	return each(changes, func(c git.Change) object {
		patch, additions, deletions := r.patch(c)
		at := escape("/" + head.ID + "/" + c.Path())
		out := object{
			"filename": c.Path(), "sha": cmp.Or(c.New.ID, c.Old.ID), "status": changeStatus(c),
			"additions": additions, "deletions": deletions, "changes": additions + deletions,
			"blob_url": r.webURL() + "/blob" + at, "raw_url": r.webURL() + "/raw" + at, "contents_url": r.apiURL("/contents/"+c.Path()) + "?ref=" + head.ID,
		}
		if patch != "" && len(patch) <= maxPatch {
			out["patch"] = patch
		}
		if out["status"] == "renamed" {
			out["previous_filename"] = c.Old.Name
		}
		return out
	})
}

func changeStatus(c git.Change) string {
	switch {
	case c.Old.ID == "":
		return "added"
	case c.New.ID == "":
		return "removed"
	case c.Old.Name != c.New.Name:
		return "renamed"
	}
	return "modified"
}
