package fakeslack

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	maxSockets   = 10
	maxAck       = 20 << 10
	pingInterval = 5 * time.Second
	// closeAfter is how long a socket lasts once it has been told to go.
	closeAfter = 10 * time.Second
)

type socket struct {
	conn    *websocket.Conn
	writing sync.Mutex
}

// pending is an envelope that awaits its acknowledgement.
type pending struct {
	envelope
	done chan error
}

var upgrader = websocket.Upgrader{CheckOrigin: func(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || origin == "https://api.slack.com"
}}

func (k *socket) send(message body) error {
	k.writing.Lock()
	defer k.writing.Unlock()
	if err := k.conn.SetWriteDeadline(time.Now().Add(pingInterval)); err != nil {
		return err
	}
	return k.conn.WriteJSON(message)
}

func (s *Server) openConnection(url.Values) (body, *Refusal) {
	ticket := rand.Text()
	s.tickets[ticket] = true
	return body{"url": "ws" + strings.TrimPrefix(s.opts.BaseURL, "http") + "/socket/" + ticket}, nil
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	valid := s.tickets[r.PathValue("ticket")]
	delete(s.tickets, r.PathValue("ticket"))
	s.mu.Unlock()
	if !valid {
		http.Error(w, "this address was used already; call apps.connections.open again", http.StatusUnauthorized)
		return
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	k := &socket{conn: conn}
	defer s.drop(k)
	if !s.greet(k) {
		return
	}
	go s.ping(k)
	for {
		switch f, err := readFrame(conn.NetConn()); {
		case err != nil || f.opcode == websocket.CloseMessage:
			return
		case f.opcode == websocket.PingMessage:
			_ = conn.WriteControl(websocket.PongMessage, f.payload, time.Now().Add(pingInterval)) // the next read fails too
		case f.opcode == websocket.TextMessage:
			s.readAck(f)
		}
	}
}

// greet admits a socket under the lock, so that hello is its first frame.
func (s *Server) greet(k *socket) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.sockets) == maxSockets {
		_ = k.send(body{"type": "disconnect", "reason": "too_many_websockets"}) // it is closed next anyway
		return false
	}
	s.sockets = append(s.sockets, k)
	return k.send(body{"type": "hello", "num_connections": len(s.sockets), "connection_info": body{"app_id": AppID}}) == nil
}

func (s *Server) ping(k *socket) {
	for s.sleep(pingInterval) {
		if k.conn.WriteControl(websocket.PingMessage, []byte("ping"), time.Now().Add(pingInterval)) != nil {
			break
		}
	}
	s.drop(k)
}

func (s *Server) drop(k *socket) {
	s.mu.Lock()
	s.sockets = slices.DeleteFunc(s.sockets, func(open *socket) bool { return open == k })
	s.mu.Unlock()
	k.conn.Close()
}

func (s *Server) readAck(f frame) {
	var ack struct {
		EnvelopeID string          `json:"envelope_id"`
		Payload    json.RawMessage `json:"payload"`
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case !f.final:
		s.record("ack", refuse("ack_fragmented"))
	case len(f.payload) >= maxAck:
		s.record("ack", refuse("ack_too_large"))
	case json.Unmarshal(f.payload, &ack) != nil:
		s.record("ack", refuse("invalid_json"))
	case s.pending[ack.EnvelopeID] != nil:
		p := s.pending[ack.EnvelopeID]
		delete(s.pending, ack.EnvelopeID)
		p.done <- s.acknowledged(p.envelope, ack.Payload)
	}
}

// sendOnSocket gives the envelope to one of the sockets, each in its turn.
func (s *Server) sendOnSocket(ctx context.Context, e envelope, payload json.RawMessage) error {
	id, p := rand.Text(), &pending{e, make(chan error, 1)}
	s.mu.Lock()
	if len(s.sockets) == 0 {
		s.mu.Unlock()
		return ErrNotConnected
	}
	k := s.sockets[0]
	s.sockets = append(s.sockets[1:], k)
	s.pending[id] = p
	s.mu.Unlock()

	message := body{"envelope_id": id, "type": e.kind, "payload": payload, "accepts_response_payload": e.onAck != nil}
	if e.kind == kindEvent {
		message["retry_attempt"] = e.retry
	}
	err := ErrNotConnected
	if k.send(message) == nil {
		err = ErrNoAck
		select {
		case err := <-p.done:
			return err
		case <-ctx.Done():
		case <-s.closed:
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pending[id] == nil { // acknowledged at the last moment
		return <-p.done
	}
	delete(s.pending, id)
	return err
}

func (s *Server) openSockets() []*socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sockets)
}

// Sockets counts the open Socket Mode connections.
func (s *Server) Sockets() int { return len(s.openSockets()) }

// DropSockets cuts every socket without a word, as a network fault does.
func (s *Server) DropSockets() {
	for _, k := range s.openSockets() {
		s.drop(k)
	}
}

// RefreshSocket tells one socket to reconnect, as Slack does every few hours.
// The reason is "warning", "refresh_requested" or "link_disabled". The socket
// gets envelopes until it closes, which is in ten seconds at the latest.
func (s *Server) RefreshSocket(reason string) {
	if sockets := s.openSockets(); len(sockets) > 0 {
		s.dismiss(sockets[0], reason)
	}
}

// RefreshSockets is RefreshSocket for all of them at once.
func (s *Server) RefreshSockets(reason string) {
	for _, k := range s.openSockets() {
		s.dismiss(k, reason)
	}
}

func (s *Server) dismiss(k *socket, reason string) {
	_ = k.send(body{"type": "disconnect", "reason": reason}) // a broken socket is going anyway
	go func() {
		s.sleep(closeAfter)
		s.drop(k)
	}()
}
