package handlers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// approversWithin keeps a stalled Slack from holding up an act or a pass. The
// look-up goes on, for the next to use.
const approversWithin = time.Second

// channel is reconcile.Channel for one register.
type channel struct {
	app      *App
	id       reconcile.RegisterID
	register config.Register

	// unknown holds, by area, what was last logged about approvers who are nobody.
	unknown sync.Map

	mu   sync.Mutex
	scan *scan
}

// scan is a search for cards that a limit interrupted. Without it, a history too
// long for one minute's calls would never be read to its end.
type scan struct {
	page  webapi.Page
	found []reconcile.FoundCard
}

func (c *channel) Approvers(ctx context.Context, area string) ([]gate.UserID, error) {
	ctx, cancel := context.WithTimeout(ctx, approversWithin)
	defer cancel()
	names := c.register.Approvers
	if i := slices.IndexFunc(c.register.Areas, func(a config.Area) bool { return a.Name == area }); i >= 0 {
		names = c.register.Areas[i].Approvers
	}
	roll, err := c.app.directory.Expand(ctx, names)
	if unknown := errors.Join(roll.Unknown...); unknown != nil {
		if last, _ := c.unknown.Swap(area, unknown.Error()); last != unknown.Error() {
			c.app.log.Warn("an approver is unknown to Slack", "register", c.register.Name, "error", unknown)
		}
	}
	ids := make([]gate.UserID, len(roll.People))
	for i, who := range roll.People {
		ids[i] = who.ID
	}
	return ids, err
}

func (c *channel) Person(ctx context.Context, id gate.UserID) (gate.Person, error) {
	ctx, cancel := context.WithTimeout(ctx, approversWithin)
	defer cancel()
	who, err := c.app.directory.Person(ctx, string(id))
	who.Outsider = who.Outsider || who.ID == ""
	return who, err
}

func post(channel string, m screen.Message) webapi.Post {
	return webapi.Post{Channel: channel, Text: m.Text, Blocks: m.Blocks}
}

func (c *channel) card(card gate.Card, revision string) webapi.Post {
	origin := c.app.origin(c)
	p := post(c.register.Channel, screen.Card(screen.Subject{Card: card, Register: c.id, Origin: origin}))
	p.Label = webapi.Label{Register: string(c.id), Key: string(card.Key), State: string(card.State), Revision: revision, Origin: origin, RFC: card.Name()}
	return p
}

// gone turns Slack's words for a missing thing into the port's.
func gone(err error, codes ...string) error {
	if webapi.Refused(err, codes...) {
		return reconcile.ErrGone
	}
	return err
}

// restAfter returns how long Slack asked the bot to wait, if that is what err says.
func restAfter(err error) time.Duration {
	if failure, ok := errors.AsType[*reconcile.Failure](err); ok {
		return failure.RetryAfter
	}
	return 0
}

func (c *channel) PostCard(ctx context.Context, card gate.Card, revision string) (reconcile.MessageID, error) {
	c.swapScan(nil) // it would miss this card
	ts, err := c.app.api.Post(ctx, c.card(card, revision))
	return reconcile.MessageID(ts), err
}

func (c *channel) UpdateCard(ctx context.Context, id reconcile.MessageID, card gate.Card, revision string) error {
	err := c.app.api.Update(ctx, string(id), c.card(card, revision))
	return gone(err, "message_not_found", "cant_update_message", "edit_window_closed")
}

func (c *channel) DeleteCard(ctx context.Context, id reconcile.MessageID) error {
	c.swapScan(nil) // it may hold this card
	if err := c.app.api.Delete(ctx, c.register.Channel, string(id)); !webapi.Refused(err, "message_not_found") {
		return err
	}
	return nil
}

func (c *channel) Permalink(ctx context.Context, id reconcile.MessageID) (string, error) {
	link, err := c.app.api.Permalink(ctx, c.register.Channel, string(id))
	return link, gone(err, "message_not_found")
}

func (c *channel) swapScan(next *scan) (last *scan) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last, c.scan = c.scan, next
	return last
}

// read passes on the labels of this register's messages, and moves the page's
// cursor as it goes.
func (c *channel) read(ctx context.Context, page *webapi.Page, each func(ts string, label webapi.Short)) error {
	self, err := c.app.directory.Self(ctx)
	if err != nil {
		return err
	}
	return c.app.api.EachMessage(ctx, page, func(m webapi.Message) {
		label, dropped := m.Label(self)
		if dropped {
			c.app.warnOnce("Slack dropped a message's metadata; the bot knows its messages by their block ids")
		}
		if label.Register == string(c.id) {
			each(m.TS, label)
		}
	})
}

func (c *channel) FindCards(ctx context.Context, since time.Time) ([]reconcile.FoundCard, error) {
	s := c.swapScan(nil)
	if s == nil || !s.page.Since.Equal(since) {
		s = &scan{page: webapi.Page{Channel: c.register.Channel, Since: since}}
	}
	origin := webapi.Digest(c.app.origin(c))
	err := c.read(ctx, &s.page, func(ts string, label webapi.Short) {
		if label.Origin != origin {
			label.Revision = "" // a register has joined or left the channel, so the card is out of date
		}
		if label.Key != "" {
			s.found = append(s.found, reconcile.FoundCard{ID: reconcile.MessageID(ts), Key: gate.Key(label.Key), RFC: label.RFC, Revision: label.Revision})
		}
	})
	if restAfter(err) > 0 {
		c.swapScan(s)
	}
	if err != nil {
		return nil, err
	}
	slices.Reverse(s.found)
	return s.found, nil
}

func (c *channel) FindNotice(ctx context.Context, thread reconcile.MessageID, id string, since time.Time) (found bool, err error) {
	page := webapi.Page{Channel: c.register.Channel, Thread: string(thread), Since: since}
	err = c.read(ctx, &page, func(_ string, label webapi.Short) { found = found || label.Notice == webapi.Digest(id) })
	if found || webapi.Refused(err, "thread_not_found") {
		return found, nil
	}
	if threadsClosed(page.Thread, err) {
		c.app.warnOnce("Slack does not let the bot read threads, so a reply whose answer was lost may be posted twice")
		return false, nil
	}
	return false, err
}

// threadsClosed reports whether Slack refused to show a thread because a bot asked.
// Its page on conversations.replies both lists scopes for bots and says that it will.
func threadsClosed(thread string, err error) bool {
	return thread != "" && webapi.Refused(err, "not_allowed_token_type", "no_permission")
}

func (c *channel) PostNotice(ctx context.Context, thread reconcile.MessageID, notice gate.Notice) error {
	if notice.To != "" {
		return c.tell(ctx, thread, notice)
	}
	if thread == "" {
		notice = c.introduce(notice)
	} else if _, err := c.Permalink(ctx, thread); err != nil {
		return err // Slack would post a reply to a missing message in the channel
	}
	p := post(c.register.Channel, screen.Notice(c.id, notice, ""))
	p.Thread, p.Broadcast = string(thread), notice.Broadcast
	p.Label = webapi.Label{Register: string(c.id), Notice: notice.ID}
	_, err := c.app.api.Post(ctx, p)
	return gone(err, "thread_not_found", "cannot_reply_to_message")
}

// introduce says which register a notice outside any thread is about.
func (c *channel) introduce(notice gate.Notice) gate.Notice {
	if origin := c.app.origin(c); origin != "" {
		notice.Lines = slices.Concat([]message.Line{{{Text: origin}}}, notice.Lines)
	}
	return notice
}

// tell sends a direct message, which unlike an ephemeral one waits to be read.
func (c *channel) tell(ctx context.Context, card reconcile.MessageID, notice gate.Notice) error {
	var link string
	if card != "" {
		link, _ = c.Permalink(ctx, card) // the notice is worth sending without it
	}
	message := screen.Notice(c.id, c.introduce(notice), link)
	_, err := c.app.api.Post(ctx, post(string(notice.To), message))
	if webapi.Refused(err, "messages_tab_disabled", "restricted_action", "channel_not_found") {
		err = c.app.api.Whisper(ctx, string(notice.To), post(c.register.Channel, message))
	}
	return gone(err, "user_not_found", "user_disabled", "user_not_in_channel", "cannot_dm_bot")
}
