// Package webapi makes the bot's calls to Slack, and remembers who is who. It
// never repeats a call that may have worked, and never waits out a limit.
// Every error is a *reconcile.Failure that is fit to show, and holds no secret.
package webapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"
)

// Client is one app's access to the Web API.
type Client struct {
	slack      *slack.Client
	http       *http.Client
	url, token string

	mu    sync.Mutex
	quiet map[string]time.Time // until when each limited method is left alone
}

// New returns a client. apiURL ends in a slash.
func New(apiURL, botToken, appToken string) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 16
	client := &http.Client{
		Transport: transport,
		Timeout:   15 * time.Second,
		// The token travels in the body, which a redirect would carry elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Client{
		slack: slack.New(botToken, slack.OptionAPIURL(apiURL), slack.OptionAppLevelToken(appToken), slack.OptionHTTPClient(client)),
		http:  client, url: apiURL, token: botToken, quiet: map[string]time.Time{},
	}
}

// call is one use of a method.
type call struct {
	method string
	doing  string // completes "Slack refused to …"
	about  string // the channel, person or group
}

// do makes a call, unless Slack has asked for a rest from its method.
func (c *Client) do(what call, send func() error) error {
	limit := what.method
	if limit == "chat.postMessage" {
		limit += what.about // it is limited by channel
	}
	c.mu.Lock()
	wait := time.Until(c.quiet[limit])
	c.mu.Unlock()
	if wait > 0 {
		return limited(wait)
	}
	err := send()
	if err == nil {
		return nil
	}
	failure := explain(what, err)
	if failure.RetryAfter > 0 {
		c.mu.Lock()
		c.quiet[limit] = time.Now().Add(failure.RetryAfter)
		c.mu.Unlock()
	}
	return failure
}

// post makes a request without slack-go, and fails as that would.
func (c *Client) post(ctx context.Context, address string, header http.Header, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil && response.StatusCode == http.StatusTooManyRequests {
		return nil, &slack.RateLimitedError{RetryAfter: time.Duration(seconds) * time.Second}
	}
	if response.StatusCode != http.StatusOK {
		return nil, slack.StatusCodeError{Code: response.StatusCode}
	}
	return io.ReadAll(response.Body)
}

// answered catches the refusal with no reason that slack-go takes for success.
func answered(result string, err error) error {
	if err == nil && result == "" {
		return slack.SlackErrorResponse{Err: "internal_error"}
	}
	return err
}

// Post is a message to send.
type Post struct {
	Channel   string // or a person, for a direct message
	Thread    string
	Broadcast bool
	Text      string
	Blocks    []slack.Block
	Label     Label
}

// send makes a call with the post's options. The label stands in a block too, so
// a post whose metadata is refused goes again without it.
func (p Post) send(call func(...slack.MsgOption) error) error {
	if p.Label == (Label{}) {
		return call(p.options()...)
	}
	p.Blocks = p.Label.onto(p.Blocks)
	err := call(append(p.options(), slack.MsgOptionMetadata(p.Label.metadata()))...)
	if refusal, ok := errors.AsType[slack.SlackErrorResponse](err); ok && strings.Contains(refusal.Err, "metadata") {
		return call(p.options()...)
	}
	return err
}

func (p Post) options() []slack.MsgOption {
	options := []slack.MsgOption{
		slack.MsgOptionText(p.Text, false), slack.MsgOptionBlocks(p.Blocks...),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl(),
	}
	if p.Thread != "" {
		options = append(options, slack.MsgOptionTS(p.Thread))
	}
	if p.Thread != "" && p.Broadcast {
		options = append(options, slack.MsgOptionBroadcast())
	}
	return options
}

// Post sends a message, and returns its ts.
func (c *Client) Post(ctx context.Context, p Post) (ts string, err error) {
	err = c.do(call{"chat.postMessage", "post a message", p.Channel}, func() error {
		return p.send(func(options ...slack.MsgOption) (err error) {
			_, ts, err = c.slack.PostMessageContext(ctx, p.Channel, options...)
			return answered(ts, err)
		})
	})
	return ts, err
}

// Update replaces a message.
func (c *Client) Update(ctx context.Context, ts string, p Post) error {
	return c.do(call{"chat.update", "update a card", p.Channel}, func() error {
		return p.send(func(options ...slack.MsgOption) error {
			_, ts, _, err := c.slack.UpdateMessageContext(ctx, p.Channel, ts, append(options, slack.MsgOptionParse(false))...)
			return answered(ts, err)
		})
	})
}

// Delete removes a message.
func (c *Client) Delete(ctx context.Context, channel, ts string) error {
	return c.do(call{"chat.delete", "delete a card", channel}, func() error {
		_, ts, err := c.slack.DeleteMessageContext(ctx, channel, ts)
		return answered(ts, err)
	})
}

// Whisper shows a message in a channel to one person.
func (c *Client) Whisper(ctx context.Context, user string, p Post) error {
	return c.do(call{"chat.postEphemeral", "answer in private", p.Channel}, func() error {
		return answered(c.slack.PostEphemeralContext(ctx, p.Channel, user, p.options()...))
	})
}

// Respond answers a command or a click in private, leaving what was clicked alone.
func (c *Client) Respond(ctx context.Context, responseURL string, p Post) error {
	return c.do(call{method: "response_url", doing: "answer in private"}, func() error {
		// slack-go's own function for this takes a refusal with HTTP 200 for success.
		message, err := json.Marshal(slack.WebhookMessage{
			Text: p.Text, Blocks: &slack.Blocks{BlockSet: p.Blocks}, ResponseType: slack.ResponseTypeEphemeral, ReplaceOriginal: false,
		})
		if err != nil {
			return err
		}
		body, err := c.post(ctx, responseURL, http.Header{"Content-Type": {"application/json"}}, string(message))
		var answer struct{ Error string }
		if err == nil && json.Unmarshal(body, &answer) == nil && answer.Error != "" { // success may be the bare word "ok"
			return slack.SlackErrorResponse{Err: answer.Error}
		}
		return err
	})
}

// Permalink returns the link to a message.
func (c *Client) Permalink(ctx context.Context, channel, ts string) (link string, err error) {
	err = c.do(call{"chat.getPermalink", "link to a card", channel}, func() (err error) {
		link, err = c.slack.GetPermalinkContext(ctx, &slack.PermalinkParameters{Channel: channel, Ts: ts})
		return answered(link, err)
	})
	return link, err
}

// OpenView opens a form.
func (c *Client) OpenView(ctx context.Context, trigger string, view slack.ModalViewRequest) error {
	return c.do(call{method: "views.open", doing: "open the form"}, func() error {
		return viewed(c.slack.OpenViewContext(ctx, trigger, view))
	})
}

// UpdateView draws an open form again.
func (c *Client) UpdateView(ctx context.Context, id string, view slack.ModalViewRequest) error {
	err := c.do(call{method: "views.update", doing: "update the form"}, func() error {
		return viewed(c.slack.UpdateViewContext(ctx, view, "", "", id))
	})
	if Refused(err, "not_found") {
		return nil // the person has closed or submitted it meanwhile
	}
	return err
}

// PublishHome sets a person's Home tab.
func (c *Client) PublishHome(ctx context.Context, user string, view slack.HomeTabViewRequest) error {
	return c.do(call{method: "views.publish", doing: "show the Home tab"}, func() error {
		return viewed(c.slack.PublishViewContext(ctx, slack.PublishViewContextRequest{UserID: user, View: view}))
	})
}

func viewed(response *slack.ViewResponse, err error) error {
	return answered(cmp.Or(response, &slack.ViewResponse{}).ID, err)
}

const openSocket = "apps.connections.open"

// SocketURL returns the address of a new Socket Mode connection. It is a secret.
func (c *Client) SocketURL(ctx context.Context) (address string, err error) {
	err = c.do(call{method: openSocket, doing: "open a Socket Mode connection"}, func() (err error) {
		_, address, err = c.slack.StartSocketModeContext(ctx)
		return answered(address, err)
	})
	return address, err
}

// About describes a channel.
type About struct {
	Name              string
	Private, Archived bool
}

// Channel describes a channel.
func (c *Client) Channel(ctx context.Context, id string) (about About, err error) {
	err = c.do(call{"conversations.info", "describe a channel", id}, func() error {
		channel, err := c.slack.GetConversationInfoContext(ctx, &slack.GetConversationInfoInput{ChannelID: id})
		if err == nil {
			about = About{Name: channel.Name, Private: channel.IsPrivate, Archived: channel.IsArchived}
		}
		return err
	})
	return about, err
}
