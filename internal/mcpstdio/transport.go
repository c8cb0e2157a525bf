// Package mcpstdio carries MCP over a pair of streams, a message to a line. It
// stands in for the SDK's own transport, which ends the session at the first
// malformed line, and drops the answers still due when the input ends. It knows
// nothing of the tools.
package mcpstdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// MaxMessage is the most bytes in a message. The largest entry fits, however it is escaped.
const MaxMessage = 8 << 20

// Transport serves one session. It closes neither stream.
type Transport struct {
	In  io.Reader
	Out io.Writer
}

// Connect starts reading.
func (t Transport) Connect(context.Context) (mcp.Connection, error) {
	c := &connection{out: t.Out, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}), due: map[jsonrpc.ID]bool{}}
	go c.receive(bufio.NewReaderSize(t.In, 64<<10))
	return c, nil
}

type connection struct {
	incoming chan jsonrpc.Message
	ended    error // why incoming was closed

	closed    chan struct{}
	closeOnce sync.Once

	mu         sync.Mutex // guards out and due
	out        io.Writer
	due        map[jsonrpc.ID]bool // the calls not yet answered, and whether the input's end waits for each
	unanswered sync.WaitGroup      // counts those that it waits for
}

// receive passes on the well-formed messages, and answers the others itself.
func (c *connection) receive(in *bufio.Reader) {
	defer close(c.incoming)
	for c.ended == nil {
		var line []byte
		line, c.ended = readLine(in)
		if line = bytes.TrimPrefix(line, []byte("\ufeff")); len(line) <= MaxMessage && len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		message, refusal := decode(line)
		if refusal == nil {
			refusal = c.expectAnswer(message)
		}
		if refusal != nil {
			if err := c.refuse(refusal); err != nil {
				c.ended = err
			}
			continue
		}
		select {
		case c.incoming <- message:
		case <-c.closed:
			c.ended = io.EOF
			return
		}
	}
	c.unanswered.Wait()
}

// edge is how much of each end of an oversized line is searched for its id.
const edge = 256

// readLine returns the next line. Of one over MaxMessage it drops the middle, and
// what it returns is still over.
func readLine(in *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := in.ReadSlice('\n')
		if line = append(line, part...); len(line) > MaxMessage+2*edge {
			line = append(line[:MaxMessage+edge], line[len(line)-edge:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// refusal answers a line that is no message. The SDK's type would leave out an
// unknown id, where JSON-RPC wants null.
type refusal struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   jsonrpc.Error   `json:"error"`
}

func refused(id json.RawMessage, code int64, message string) *refusal {
	return &refusal{"2.0", id, jsonrpc.Error{Code: code, Message: message}}
}

func decode(line []byte) (jsonrpc.Message, *refusal) {
	switch {
	case len(line) > MaxMessage:
		return nil, refused(idAtAnEnd(line), jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over %d MB; shorten the text, and link to the rest", MaxMessage>>20))
	case !json.Valid(line):
		return nil, refused(nil, jsonrpc.CodeParseError, "the line is not JSON; send each message as one JSON object on one line")
	case !utf8.Valid(line):
		return nil, refused(idOf(line), jsonrpc.CodeParseError, "the line is not UTF-8; send it as UTF-8")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if reply, ok := message.(*jsonrpc.Response); err != nil || ok && reply.Result == nil && reply.Error == nil {
		return nil, refused(idOf(line), jsonrpc.CodeInvalidRequest, `that is not a request; send one object to a line, with "jsonrpc": "2.0", an "id" and a "method"`)
	}
	return message, nil
}

// idOf returns the id of some JSON, if it has one that is a string or a number.
func idOf(line []byte) json.RawMessage {
	var message struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(line, &message) != nil || bytes.IndexAny(message.ID, `"-0123456789`) != 0 || !utf8.Valid(message.ID) {
		return nil
	}
	return message.ID
}

// idAtAnEnd finds an id before or after an oversized message's parameters, so
// that the client need not wait out its call.
func idAtAnEnd(line []byte) json.RawMessage {
	const id = `"id"\s*:\s*(0|-?[1-9]\d*|"[\w.:-]*")\s*`
	if found := regexp.MustCompile(`^\s*\{[^{]*?` + id + `,`).FindSubmatch(line[:edge]); found != nil {
		return found[1]
	}
	if found := regexp.MustCompile(id + `(?:,[^{}]*)?\}\s*$`).FindSubmatch(line[len(line)-edge:]); found != nil {
		return found[1]
	}
	return nil
}

// expectAnswer notes a call. A subscription is not waited for, as only the session's end answers it.
func (c *connection) expectAnswer(message jsonrpc.Message) *refusal {
	call, ok := message.(*jsonrpc.Request)
	if !ok || !call.IsCall() {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, used := c.due[call.ID]; used {
		return refused(nil, jsonrpc.CodeInvalidRequest, "a call with that id is still running; give each call its own id")
	}
	c.due[call.ID] = call.Method != "subscriptions/listen"
	if c.due[call.ID] {
		c.unanswered.Add(1)
	}
	return nil
}

func (c *connection) refuse(r *refusal) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err = c.out.Write(append(data, '\n'))
	return err
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.incoming:
		if !ok {
			return nil, c.ended
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer, ok := message.(*jsonrpc.Response); ok {
		if c.due[answer.ID] {
			defer c.unanswered.Done()
		}
		delete(c.due, answer.ID)
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err == nil {
		_, err = c.out.Write(append(data, '\n'))
	}
	return err
}

func (c *connection) Close() error {
	c.closeOnce.Do(func() { close(c.closed) })
	return nil
}

func (c *connection) SessionID() string { return "" }
