package fakegithub

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Comment is a comment on a pull request.
type Comment struct {
	ID    int64  `json:"id"`
	By    string `json:"user"`
	Body  string `json:"body"`
	Edits int    `json:"edits"`

	pull             int
	created, updated time.Time
}

// AddComment comments on a pull request as a user.
func (r *Repo) AddComment(number int, login, body string) error {
	return r.actOn(number, func(p *pull) error {
		_, err := r.addComment(p, login, body)
		return err
	})
}

// DeleteComment deletes anyone's comment.
func (r *Repo) DeleteComment(id int64) {
	defer r.lock()()
	r.comments = slices.DeleteFunc(r.comments, func(c *Comment) bool { return c.ID == id })
}

func (r *Repo) addComment(p *pull, login, body string) (*Comment, error) {
	if err := checkComment(body); err != nil {
		return nil, err
	}
	c := &Comment{ID: r.server.nextID(), By: login, Body: body, pull: p.number, created: r.server.now(), updated: r.server.now()}
	r.comments = append(r.comments, c)
	r.touch(p, "", login)
	return c, nil
}

func checkComment(body string) error {
	switch {
	case strings.TrimSpace(body) == "":
		return custom("IssueComment", "Body cannot be blank")
	case utf8.RuneCountInString(body) > maxBody:
		return custom("IssueComment", "Body is too long (maximum is %d characters)", maxBody)
	}
	return nil
}

func (r *Repo) commentsOn(p *pull) []Comment {
	comments := []Comment{}
	for _, c := range r.comments {
		if c.pull == p.number {
			comments = append(comments, *c)
		}
	}
	return comments
}
