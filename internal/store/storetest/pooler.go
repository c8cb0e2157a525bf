package storetest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/testenv"
)

// PgBouncer starts the real pooler in front of a database from Postgres, with a
// pool_mode and any more lines of its settings. It returns the URL through it.
func PgBouncer(t testing.TB, database, mode string, settings ...string) string {
	t.Helper()
	program := testenv.Program(t, "pgbouncer")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	server, err := url.Parse(database)
	must(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(err)
	address := listener.Addr().(*net.TCPAddr)
	must(listener.Close())

	password, _ := server.User.Password()
	if os.Geteuid() == 0 {
		settings = append(settings, "user = nobody") // it refuses to run as root
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(os.WriteFile(file, fmt.Appendf(nil, `[databases]
pooled = host=%s port=%s dbname=%s user=%s password=%s connect_query='SET search_path = %s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = %s
server_reset_query = SELECT pg_advisory_unlock_all(); UNLISTEN *; DEALLOCATE ALL; RESET idle_session_timeout
%s
`, server.Hostname(), server.Port(), server.Path[1:], server.User.Username(), password, server.Query().Get("search_path"),
		address.Port, mode, strings.Join(settings, "\n")), 0o600))

	var log strings.Builder
	cmd := exec.Command(program, file)
	cmd.Stderr = &log
	must(cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	t.Cleanup(func() { _ = cmd.Process.Kill(); <-ended })
	for {
		if conn, err := net.Dial("tcp", address.String()); err == nil {
			must(conn.Close())
			return "postgres://rfcgate@" + address.String() + "/pooled?sslmode=disable"
		}
		select {
		case <-ended:
			t.Fatalf("pgbouncer ended:\n%s", &log)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
