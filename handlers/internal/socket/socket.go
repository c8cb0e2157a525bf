// Package socket keeps a Socket Mode connection open. When Slack asks for a new
// one, the old is read until Slack closes it, so no click falls into a gap; that
// is why slack-go's client is not used. It knows nothing of what payloads mean.
package socket

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// MaxAck is the largest payload that an acknowledgement may carry. Slack drops a
// frame of 20 KiB.
const MaxAck = 19 << 10

const (
	silence      = 30 * time.Second // Slack pings more often than this
	writeWithin  = 3 * time.Second
	lingerFor    = 3 * time.Second
	maxFrame     = 4 << 20
	firstBackoff = 100 * time.Millisecond
	lastBackoff  = 5 * time.Second
)

// Client is one app's end of Socket Mode.
type Client struct {
	// Address asks Slack where to connect.
	Address func(context.Context) (string, error)
	// Handle returns the payload of the acknowledgement, which may be empty.
	// After an error, none is sent.
	Handle func(payload []byte) ([]byte, error)
	Log    *slog.Logger

	open atomic.Int32
}

// Connected reports whether a connection is open.
func (c *Client) Connected() bool { return c.open.Load() > 0 }

// Run connects, again and again, until ctx ends. It returns once all that it
// received is acknowledged.
func (c *Client) Run(ctx context.Context) {
	var connections sync.WaitGroup
	defer connections.Wait()
	var backoff time.Duration
	var told string
	for rest(ctx, backoff) {
		began := time.Now()
		conn, err := c.dial(ctx)
		if err == nil {
			told = ""
			spent := make(chan struct{})
			connections.Go(func() { c.serve(ctx, conn, sync.OnceFunc(func() { close(spent) })) })
			<-spent
		} else if ctx.Err() == nil && err.Error() != told {
			told = err.Error()
			c.Log.Warn("cannot connect to Slack; trying again", "error", err)
		}
		if backoff = min(max(2*backoff, firstBackoff), lastBackoff); err == nil && time.Since(began) > lastBackoff {
			backoff = 0
		}
	}
}

// rest waits for between half of d and d, and reports whether to go on.
func rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d/2 + rand.N(d/2+1)):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (c *Client) dial(ctx context.Context) (*websocket.Conn, error) {
	address, err := c.Address(ctx)
	if err != nil {
		return nil, err
	}
	usual := http.DefaultTransport.(*http.Transport) // the same proxy and keep-alives as every other call
	dialer := websocket.Dialer{Proxy: usual.Proxy, NetDialContext: usual.DialContext, HandshakeTimeout: 10 * time.Second}
	dialer.WriteBufferSize = MaxAck + 1<<10 // a longer message goes in fragments, which Slack drops
	conn, response, err := dialer.DialContext(ctx, address, nil)
	if response != nil {
		response.Body.Close()
	}
	if quoting := (*url.Error)(nil); errors.As(err, &quoting) {
		err = quoting.Err // the address is a secret
	}
	if err != nil {
		return nil, fmt.Errorf("opening the socket: %w", err)
	}
	conn.SetReadLimit(maxFrame)
	return conn, nil
}

// envelope is a frame in either direction.
type envelope struct {
	Type    string          `json:"type,omitempty"`
	Reason  string          `json:"reason,omitempty"`
	ID      string          `json:"envelope_id"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

// serve reads one connection to its end. It calls replace as soon as another is
// needed.
func (c *Client) serve(ctx context.Context, conn *websocket.Conn, replace func()) {
	var handlers sync.WaitGroup
	var writing sync.Mutex
	defer conn.Close()
	defer handlers.Wait()
	defer replace()
	c.open.Add(1)
	defer c.open.Add(-1)

	// Shutting down ends the reading alone, so that acknowledgements still go out.
	var inHand atomic.Int32
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	defer stopReading()
	defer context.AfterFunc(ctx, func() { linger(reading, &inHand); stopReading() })()
	interrupt := func() { _ = conn.NetConn().SetReadDeadline(time.Now()) }
	defer context.AfterFunc(reading, interrupt)()
	alive := func() {
		if _ = conn.SetReadDeadline(time.Now().Add(silence)); reading.Err() != nil {
			interrupt()
		}
	}
	pong := conn.PingHandler()
	conn.SetPingHandler(func(data string) error {
		alive()
		return pong(data)
	})
	for {
		alive()
		var in envelope
		_, frame, err := conn.ReadMessage()
		switch {
		case err != nil:
			c.Log.Debug("a connection to Slack ended", "error", err)
			return
		case json.Unmarshal(frame, &in) != nil:
			c.Log.Warn("Slack sent a frame that cannot be read")
		case in.Type == "hello":
			c.Log.Info("connected to Slack")
		case in.Type == "disconnect":
			c.Log.Info("Slack asked for a new connection", "reason", in.Reason)
			replace()
		case in.ID != "":
			inHand.Add(1)
			handlers.Go(func() {
				defer inHand.Add(-1)
				if err := c.acknowledge(conn, &writing, in); err != nil {
					c.Log.Warn("could not acknowledge Slack", "error", err)
				}
			})
		}
	}
}

// linger waits for a moment with nothing in hand. Slack sends clicks to a
// connection until it closes, and does not send them again, so one that must
// stay open for an acknowledgement goes on reading too.
func linger(ctx context.Context, inHand *atomic.Int32) {
	ctx, cancel := context.WithTimeout(ctx, lingerFor)
	defer cancel()
	for inHand.Load() > 0 && rest(ctx, 2*time.Millisecond) {
	}
}

func (c *Client) acknowledge(conn *websocket.Conn, writing *sync.Mutex, in envelope) error {
	payload, err := c.Handle(in.Payload)
	if err != nil {
		return err
	}
	writing.Lock()
	defer writing.Unlock()
	if err := conn.SetWriteDeadline(time.Now().Add(writeWithin)); err != nil {
		return err
	}
	return conn.WriteJSON(envelope{ID: in.ID, Payload: payload})
}
