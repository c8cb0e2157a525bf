package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// ensureIdentity gives a database its identity, unless it has one.
func (s *Store) ensureIdentity(ctx context.Context) error {
	return s.write(ctx, "", func(ctx context.Context, tx *sql.Tx) error {
		if err := excludeOtherStarts(ctx, tx); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO identity (id, created) SELECT CAST($1 AS TEXT), CAST($2 AS BIGINT) WHERE NOT EXISTS (SELECT 1 FROM identity)`,
			strings.ToLower(rand.Text()[:8]), nanos(time.Now()))
		return err
	})
}

// excludeOtherStarts locks one row, so that replicas that start together take turns.
func excludeOtherStarts(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE leadership SET epoch = epoch`)
	return err
}

// Identity implements reconcile.Store.
func (r *Reader) Identity(ctx context.Context) (identity reconcile.Identity, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var created int64
	err = r.db.QueryRowContext(ctx, `SELECT id, created FROM identity`).Scan(&identity.ID, &created)
	identity.Created = moment(created)
	return identity, err
}

// OtherBot returns the last sign that another bot serves the register; zero if there was none.
func (r *Reader) OtherBot(ctx context.Context, id reconcile.RegisterID) (reconcile.Sighting, error) {
	return document[reconcile.Sighting](ctx, r.db, id, otherBotDocument)
}
