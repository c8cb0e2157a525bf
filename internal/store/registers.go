package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Enrolled is a register that the database knows, configured or no longer.
type Enrolled struct {
	ID       reconcile.RegisterID
	Name     string // empty if another register has since taken its name
	Location string
}

// Registers returns all that were ever enrolled.
func (r *Reader) Registers(ctx context.Context) ([]Enrolled, error) {
	return collect(ctx, r.db, func(rows *sql.Rows) (e Enrolled, err error) {
		err = rows.Scan(&e.ID, &e.Name, &e.Location)
		e.Name, e.Location = unlabel(e.Name), unlabel(e.Location)
		return e, err
	}, `SELECT id, name, location FROM registers ORDER BY name, id`)
}

// Enrol returns the id of the register that was known at this location, or else by
// this name, so that changing either loses nothing. A new id is a hash of the
// location, so that a new database gives the same one.
func (s *Store) Enrol(ctx context.Context, name, location string) (id reconcile.RegisterID, err error) {
	name, location = label(name), label(location)
	err = s.write(ctx, "", func(ctx context.Context, tx *sql.Tx) error {
		if err := excludeOtherStarts(ctx, tx); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx, `SELECT id FROM registers WHERE location = $1 OR (name = $2 AND name <> '')
			ORDER BY location = $1 DESC LIMIT 1`, location, name).Scan(&id)
		if errors.Is(err, sql.ErrNoRows) {
			id, err = insertRegister(ctx, tx, location)
		}
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE registers SET name = '' WHERE name = $1 AND id <> $2`, name, id); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE registers SET name = $1, location = $2 WHERE id = $3`, name, location, id)
		return err
	})
	return id, err
}

// FirstID returns the id that a new database gives the register at a location.
func FirstID(location string) reconcile.RegisterID {
	return idOf(sha256.Sum256([]byte(label(location))))
}

func idOf(sum [sha256.Size]byte) reconcile.RegisterID {
	return reconcile.RegisterID(hex.EncodeToString(sum[:4]))
}

// insertRegister hashes again while the id is taken, as it is when a register
// has moved away from this location.
func insertRegister(ctx context.Context, tx *sql.Tx, location string) (reconcile.RegisterID, error) {
	for sum := sha256.Sum256([]byte(location)); ; sum = sha256.Sum256(sum[:]) {
		id := idOf(sum)
		inserted, err := changed(ctx, tx, `INSERT INTO registers (id, name, location) VALUES ($1, '', $2)
			ON CONFLICT (id) DO NOTHING`, id, location)
		if inserted || err != nil {
			return id, err
		}
	}
}

// reserve takes n places in a register's order of events and notices, and
// returns the first. It locks the register until the commit, so every change
// to records begins with it, and no two can deadlock.
func reserve(ctx context.Context, tx *sql.Tx, id reconcile.RegisterID, n int) (first int64, err error) {
	var last int64
	err = tx.QueryRowContext(ctx, `UPDATE registers SET last_seq = last_seq + $1 WHERE id = $2 RETURNING last_seq`, n, id).Scan(&last)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, errors.New("the database does not know the register " + string(id) + "; restart the bot to enrol it")
	}
	return last - int64(n) + 1, err
}
