package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

func withComment(handle func(*request, *Comment) (any, error)) func(*request) (any, error) {
	return func(req *request) (any, error) {
		c := find(req.repo.comments, func(c *Comment) bool { return fmt.Sprint(c.ID) == req.params["comment_id"] })
		if c == nil {
			return nil, errNotFound
		}
		return handle(req, c)
	}
}

func (r *Repo) commentJSON(c Comment) object {
	return object{
		"id": c.ID, "node_id": nodeID("IC", c.ID), "body": c.Body, "user": r.server.userJSON(c.By), "created_at": c.created, "updated_at": c.updated,
		"url": r.apiURL(fmt.Sprint("/issues/comments/", c.ID)), "issue_url": r.apiURL(fmt.Sprint("/issues/", c.pull)),
		"html_url": fmt.Sprintf("%s#issuecomment-%d", r.pullPage(c.pull), c.ID),
	}
}

func listComments(req *request, p *pull) (any, error) {
	return each(paged(req, req.repo.commentsOn(p)), req.repo.commentJSON), nil
}

func createComment(req *request, p *pull) (any, error) {
	var in struct{ Body string }
	if err := req.decode(&in, "body"); err != nil {
		return nil, err
	}
	c, err := req.repo.addComment(p, req.who.login, in.Body)
	if err != nil {
		return nil, err
	}
	return req.repo.commentJSON(*c), nil
}

// updateComment lets a writer edit anyone's comment, as GitHub does.
func updateComment(req *request, c *Comment) (any, error) {
	var in struct{ Body string }
	if err := req.decode(&in, "body"); err != nil {
		return nil, err
	}
	if err := checkComment(in.Body); err != nil {
		return nil, err
	}
	c.Body, c.updated, c.Edits = in.Body, req.server.now(), c.Edits+1
	req.repo.touch(req.repo.pulls[c.pull-1], "", req.who.login)
	return req.repo.commentJSON(*c), nil
}

func deleteComment(req *request, c *Comment) (any, error) {
	req.repo.comments = slices.DeleteFunc(req.repo.comments, func(other *Comment) bool { return other == c })
	return nil, nil
}

// AddLabels creates labels. A new repository has none.
func (r *Repo) AddLabels(names ...string) {
	defer r.lock()()
	r.labels = union(r.labels, names)
}

func getLabel(req *request) (any, error) {
	i := slices.IndexFunc(req.repo.labels, func(name string) bool { return strings.EqualFold(name, req.params["name"]) })
	if i < 0 {
		return nil, errNotFound
	}
	return req.repo.labelJSON(req.repo.labels[i]), nil
}

// addLabels takes a list, bare or in an object. Creating a label that is new takes issues:write.
func addLabels(req *request, p *pull) (any, error) {
	var in struct{ Labels []string }
	if json.Unmarshal(req.body, &in.Labels) != nil {
		if err := req.decode(&in, "labels"); err != nil {
			return nil, err
		}
	}
	if len(in.Labels) == 0 {
		return nil, unprocessable("Invalid request.\n\nAt least 1 item is required; only 0 were supplied.")
	}
	for _, name := range in.Labels {
		if name == "" || utf8.RuneCountInString(name) > 50 {
			return nil, invalid("Label", "name", "invalid")
		}
	}
	all := union(req.repo.labels, in.Labels)
	if len(all) > len(req.repo.labels) && req.who.may("issues:write") != nil {
		return nil, refuse(http.StatusForbidden, "You do not have permission to create labels on this repository.")
	}
	req.repo.labels, p.labels = all, union(p.labels, in.Labels)
	req.repo.touch(p, "labeled", req.who.login)
	return each(p.labels, req.repo.labelJSON), nil
}
