package webapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/slack-go/slack"
)

// maxPage is the largest page that Slack lets a caller ask for.
const maxPage = 999

// Page asks for part of a channel's history, or of one thread.
type Page struct {
	Channel, Thread string
	Since           time.Time
	Cursor          string
	Limit           int
}

// Messages returns one page, and the cursor of the next if there is one.
func (c *Client) Messages(ctx context.Context, p Page) (messages []Message, next string, err error) {
	method := "conversations.history"
	form := url.Values{"channel": {p.Channel}, "include_all_metadata": {"true"}, "limit": {strconv.Itoa(cmp.Or(p.Limit, maxPage))}}
	if p.Thread != "" {
		method = "conversations.replies"
		form.Set("ts", p.Thread)
	}
	if !p.Since.IsZero() {
		form.Set("oldest", strconv.FormatInt(p.Since.Unix(), 10))
	}
	if p.Cursor != "" {
		form.Set("cursor", p.Cursor)
	}
	var answer history
	err = c.do(call{method, "read the channel", p.Channel}, func() error { return c.readHistory(ctx, method, form, &answer) })
	return answer.Messages, answer.Paging.Next, err
}

// EachMessage reads to the end. It moves the page's cursor as it goes, so that a
// second call goes on where a failure stopped the first.
func (c *Client) EachMessage(ctx context.Context, page *Page, each func(Message)) error {
	for {
		messages, next, err := c.Messages(ctx, *page)
		if err != nil {
			return err
		}
		for _, m := range messages {
			each(m)
		}
		if page.Cursor = next; next == "" {
			return nil
		}
	}
}

type history struct {
	OK       bool      `json:"ok"`
	Error    string    `json:"error"`
	Needed   string    `json:"needed"`
	Messages []Message `json:"messages"`
	Paging   struct {
		Next string `json:"next_cursor"`
	} `json:"response_metadata"`
}

// readHistory goes around slack-go, which fails a whole page when anyone's
// message in it has a control that it does not know.
func (c *Client) readHistory(ctx context.Context, method string, form url.Values, answer *history) error {
	header := http.Header{"Authorization": {"Bearer " + c.token}, "Content-Type": {"application/x-www-form-urlencoded"}}
	body, err := c.post(ctx, c.url+method, header, form.Encode())
	if err != nil {
		return err
	}
	if err := json.Unmarshal(body, answer); err != nil {
		return err
	}
	if !answer.OK {
		return slack.SlackErrorResponse{Err: cmp.Or(answer.Error, "internal_error"), Needed: answer.Needed}
	}
	return nil
}
