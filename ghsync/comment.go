package ghsync

import (
	"context"
	"fmt"
	"strings"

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
	owner, name := r.session.Names()
	switch {
	case own.Body == body, own.ID == 0 && say.Empty():
	case own.ID == 0:
		_, _, err = r.session.Issues.CreateComment(ctx, owner, name, int(number), &github.IssueComment{Body: &body})
	default:
		_, _, err = r.session.Issues.EditComment(ctx, owner, name, own.ID, &github.IssueComment{Body: &body})
	}
	if api.Says(err, "is locked") {
		return nil // someone asked for quiet, and the status still tells
	}
	return r.session.Explain(err, "comment on pull request "+number.String(), api.WritePulls)
}

// ownComment is zero if there is none. Anyone can copy the marker, so the author counts too.
func (r *Repository) ownComment(ctx context.Context, number gate.PullNumber) (comment, error) {
	comments, err := api.All[comment](ctx, r.session, r.session.Path(fmt.Sprintf("/issues/%d/comments", number)))
	if err != nil {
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
