package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

var errPooler = errors.New("the connection goes through a pooler in transaction or statement mode, where the leader's lock " +
	"and LISTEN silently do not work; connect to PostgreSQL directly, or set the pooler to session mode (for PgBouncer, pool_mode = session)")

// poolerRounds allows for a busy pooler that picks the right server by chance.
const poolerRounds = 3

// requireSessions returns errPooler unless a connection keeps one server session
// to itself. It leaves no setting or lock behind, as a shared session would keep
// those for its next client.
func requireSessions(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return unreachable(err)
		}
		defer hangUp(conn)
		conns[i] = conn
	}
	for range poolerRounds {
		if err := trySharing(ctx, conns[0], conns[1]); err != nil {
			return err
		}
	}
	return nil
}

// trySharing has a second connection hold a transaction open between two queries
// of the first. A pooler that shares sessions then gives the first one's session
// to the second, or another session to the first.
func trySharing(ctx context.Context, first, second *pgx.Conn) error {
	before, err := serverProcess(ctx, first)
	if err != nil {
		return err
	}
	if _, err := serverProcess(ctx, second); err != nil {
		return err
	}
	tx, err := second.Begin(ctx)
	if err != nil {
		// It has just run a statement, so it is the transaction that is refused.
		return fmt.Errorf("a transaction was refused (%w): %w", err, errPooler)
	}
	defer func() { _ = tx.Rollback(ctx) }()
	held, err := serverProcess(ctx, second)
	if err != nil {
		return err
	}
	if held == before {
		return errPooler
	}
	after, err := serverProcess(ctx, first)
	if err == nil && after != before {
		return errPooler
	}
	return err
}

func serverProcess(ctx context.Context, conn *pgx.Conn) (pid int64, err error) {
	// A prepared statement would belong to one session.
	if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid); err != nil {
		return 0, unreachable(err)
	}
	return pid, nil
}
