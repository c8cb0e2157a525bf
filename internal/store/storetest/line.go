package storetest

import (
	"net"
	"net/url"
	"sync"
	"testing"
)

// Line carries one replica's connections to PostgreSQL, and can fail as a network does.
type Line struct {
	// URL reaches the database through the line.
	URL string

	mu          sync.Mutex
	cut, silent bool
	conns       []net.Conn
}

// NewLine returns a line to a URL from Postgres. It ends with the test.
func NewLine(t testing.TB, database string) *Line {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil || address.Port() == "" {
		t.Fatal("RFCGATE_TEST_POSTGRES must name a host and a port")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := address.Host
	address.Host = listener.Addr().String()
	l := &Line{URL: address.String()}
	t.Cleanup(func() {
		_ = listener.Close()
		l.Cut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			l.connect(client, server)
		}
	}()
	return l
}

func (l *Line) connect(client net.Conn, address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		_ = client.Close()
		return
	}
	l.conns = append(l.conns, client, server)
	go l.carry(client, server)
	go l.carry(server, client)
}

func (l *Line) carry(from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		l.mu.Lock()
		silent := l.silent
		l.mu.Unlock()
		if silent {
			return
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			_ = to.Close()
			return
		}
	}
}

// Cut closes every connection, and refuses new ones.
func (l *Line) Cut() { l.reset(true) }

// Silence loses all traffic, and tells neither end.
func (l *Line) Silence() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silent = true
}

// Reconnect lets new connections work again. The old ones are closed.
func (l *Line) Reconnect() { l.reset(false) }

func (l *Line) reset(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.conns, l.cut, l.silent = nil, cut, false
}
