package ghsync

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/ghsync/internal/text"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
)

type comment struct {
	ID   int64   `json:"id"`
	Body string  `json:"body"`
	User account `json:"user"`
}

type sentComment struct {
	comment
	at time.Time
}

// SetComment is WriteComment for findings alone.
func (r *Repository) SetComment(ctx context.Context, number gate.PullNumber, findings []message.Line) error {
	return r.WriteComment(ctx, number, gate.Comment{Findings: findings})
}

// WriteComment makes the bot's one comment on a pull request say this. With nothing
// to say it creates none, and says in an existing one that all is well.
func (r *Repository) WriteComment(ctx context.Context, number gate.PullNumber, say gate.Comment) error {
	if len(say.Findings)+len(say.Report) == 0 && !say.Empty() {
		// Advice may be due on hundreds of pull requests, so it shares the repairs' half of the budget.
		if err := r.session.Reserve(1, true); err != nil {
			return err
		}
		defer r.session.Release()
	}
	own, err := r.ownComment(ctx, number)
	if err != nil {
		return r.session.Explain(err, "list comments", api.ReadPulls)
	}
	body := text.Comment(r.check, say)
	if own.Body == body {
		return nil
	}
	if own.ID != 0 {
		err = r.sendComment(ctx, number, http.MethodPatch, r.commentURL(own.ID), body)
	}
	if own.ID == 0 || api.Status(err) == http.StatusNotFound { // someone has deleted it
		if delete(r.commented, number); say.Empty() {
			return nil
		}
		err = r.sendComment(ctx, number, http.MethodPost, r.commentsURL(number), body)
	}
	if api.Says(err, "is locked") {
		return nil // someone asked for quiet, and the status still tells
	}
	return r.session.Explain(err, "comment on pull request "+number.String(), api.WritePulls)
}

func (r *Repository) commentsURL(number gate.PullNumber) string {
	return r.session.Path(fmt.Sprintf("/issues/%d/comments", number))
}

func (r *Repository) commentURL(id int64) string {
	return r.session.Path(fmt.Sprintf("/issues/comments/%d", id))
}

// sendComment keeps the answer, which later reads may lag behind.
func (r *Repository) sendComment(ctx context.Context, number gate.PullNumber, method, url, body string) error {
	sent, err := api.Send[comment](ctx, r.session, method, url, github.IssueComment{Body: &body})
	if err == nil {
		r.commented[number] = sentComment{sent, time.Now()}
	}
	return err
}

// ownComment is zero if there is none. Where the list differs from what the bot has
// just written, it may lag or someone may have deleted the comment, so the body is left empty.
func (r *Repository) ownComment(ctx context.Context, number gate.PullNumber) (comment, error) {
	listed, err := r.listedComment(ctx, number)
	maps.DeleteFunc(r.commented, func(_ gate.PullNumber, sent sentComment) bool { return time.Since(sent.at) > longLag })
	if sent, recent := r.commented[number]; recent && sent.comment != listed {
		return comment{ID: sent.ID}, err
	}
	return listed, err
}

// listedComment is the bot's comment as GitHub lists it. Anyone can copy the marker, so the author counts too.
func (r *Repository) listedComment(ctx context.Context, number gate.PullNumber) (comment, error) {
	comments, err := api.All[comment](ctx, r.session, r.commentsURL(number))
	if err != nil && api.Status(err) != http.StatusNotFound { // a pull request that has just been opened
		return comment{}, err
	}
	for _, c := range comments {
		if strings.HasPrefix(c.Body, text.Marker(r.check)) {
			if login, err := r.session.Login(ctx); err != nil || strings.EqualFold(c.User.Login, login) {
				return c, err
			}
		}
	}
	return comment{}, nil
}
