package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

const connectTimeout = 5 * time.Second

// sessionSettings make the server drop a replica that vanishes or freezes in
// mid-transaction, whose locks would hold up acts and the next leader. They also
// keep commits durable where the server's default is not.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '3s';
	SET default_transaction_isolation = 'read committed';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// postgresEngine serves any number of replicas.
type postgresEngine struct {
	db     *sql.DB
	config *pgx.ConnConfig
	// scope is a hash of the schema's name. Advisory locks and notifications span a
	// database, and deployments in its other schemas must not share ours.
	scope int32
}

// The advisory locks. Each is paired with the scope.
const (
	migrationLock int32 = 0x72666300 + iota // "rfc"
	leaderLock
)

func openPostgres(ctx context.Context, url string) (*Store, error) {
	e, err := connectPostgres(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := e.migrate(ctx); err != nil {
		return nil, errors.Join(err, e.db.Close())
	}
	return &Store{Reader: newReader(e.db), engine: e}, nil
}

// readPostgres keeps nothing in a session, so it works behind any pooler.
func readPostgres(ctx context.Context, url string) (*sql.DB, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	db := stdlib.OpenDB(*config)
	if err := db.PingContext(ctx); err != nil {
		return nil, errors.Join(unreachable(err), db.Close())
	}
	return db, nil
}

func unreachable(err error) error {
	return fmt.Errorf("cannot reach PostgreSQL (%w); check that it is running, and the host, user, password and database in the URL", err)
}

func connectPostgres(ctx context.Context, url string) (*postgresEngine, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	if err := requireSessions(ctx, config); err != nil {
		return nil, err
	}
	prepare := func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	// Trying each pooled connection before use costs a round trip, and saves the
	// clicks that would otherwise find the dead ones after a failover.
	always := func(context.Context, stdlib.ShouldPingParams) bool { return true }
	db := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(prepare), stdlib.OptionShouldPing(always))
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	var schema sql.NullString
	if err := db.QueryRowContext(ctx, `SELECT current_schema()`).Scan(&schema); err != nil {
		_ = db.Close()
		return nil, unreachable(err)
	}
	hash := fnv.New32a()
	hash.Write([]byte(schema.String))
	return &postgresEngine{db: db, config: config, scope: int32(hash.Sum32() >> 1)}, nil
}

// parseURL never quotes the URL or the parser. It refuses a password with bare
// punctuation, part of which would be taken for a host or a database and shown.
func parseURL(url string) (*pgx.ConnConfig, error) {
	_, rest, _ := strings.Cut(url, "://")
	user := rest[:max(strings.LastIndex(rest, "@"), 0)]
	config, err := pgx.ParseConfig(url)
	if err != nil || strings.ContainsAny(user, "@/?#") {
		return nil, errors.New("the PostgreSQL URL cannot be used; write it as postgres://USER:PASSWORD@HOST:5432/NAME?sslmode=verify-full, " +
			"percent-encode punctuation in the password (@ is %40, / is %2F), and check that any certificate file it names can be read")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "rfcgate"
	}
	return config, nil
}

// migrate lets replicas that start together take turns.
func (e *postgresEngine) migrate(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, e.config)
	if err != nil {
		return err
	}
	defer hangUp(conn)
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1, $2)`, migrationLock, e.scope); err != nil {
		return err
	}
	return migrate(ctx, e.db, goose.DialectPostgres)
}

func (e *postgresEngine) write(ctx context.Context, woken reconcile.RegisterID, do change) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return transact(ctx, e.db, func(ctx context.Context, tx *sql.Tx) error {
		if err := do(ctx, tx); err != nil || woken == "" {
			return err
		}
		_, err := tx.ExecContext(ctx, notify, e.channel(), woken) // delivered with the commit
		return err
	})
}

const notify = `SELECT pg_notify($1, $2)`

func (e *postgresEngine) wake(ctx context.Context, id reconcile.RegisterID) error {
	_, err := e.db.ExecContext(ctx, notify, e.channel(), id)
	return err
}

func (e *postgresEngine) channel() string { return fmt.Sprintf("rfcgate_%x", e.scope) }

func (e *postgresEngine) shareLock() string { return ` FOR SHARE` }

// close has nothing to do: the pool is the Reader's.
func (e *postgresEngine) close() error { return nil }
