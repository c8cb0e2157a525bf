package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// recheckTimeout bounds the search for an act whose commit went unanswered.
const recheckTimeout = 300 * time.Millisecond

// Append implements reconcile.Store. An empty token equals no other.
func (s *Store) Append(ctx context.Context, id reconcile.RegisterID, version int64, token string, act gate.Event) (int64, error) {
	body, err := encodeEvent(act)
	if err != nil {
		return 0, err
	}
	key := label(act.Key)
	var seq int64
	err = s.write(ctx, id, func(ctx context.Context, tx *sql.Tx) (err error) {
		if seq, err = reserve(ctx, tx, id, 1); err != nil {
			return err
		}
		if err := raiseVersion(ctx, tx, id, key, version); err != nil {
			return err
		}
		err = orStale(changed(ctx, tx, `INSERT INTO events (register, seq, rfc, token, body) VALUES ($1, $2, $3, NULLIF($4, ''), $5)
			ON CONFLICT (register, token) DO NOTHING`, id, seq, key, label(token), body))
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO unsettled (register, rfc, seq, since) VALUES ($1, $2, $3, $4)`, id, key, seq, nanos(act.At))
		return err
	})
	if err == nil {
		return seq, nil
	}
	if seq != 0 && !errors.Is(err, reconcile.ErrStale) {
		// A connection can break between a commit and its answer. The person is
		// about to be told that nothing was recorded, so make sure of it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recheckTimeout)
		defer cancel()
		if found, _ := s.seqOf(ctx, id, token); found == seq {
			return seq, nil
		}
	}
	return 0, err
}

func raiseVersion(ctx context.Context, tx *sql.Tx, id reconcile.RegisterID, key string, from int64) error {
	if from == 0 {
		return orStale(changed(ctx, tx, `INSERT INTO records (register, rfc, version, body) VALUES ($1, $2, 1, '{}')
			ON CONFLICT (register, rfc) DO NOTHING`, id, key))
	}
	return orStale(changed(ctx, tx, `UPDATE records SET version = version + 1 WHERE register = $1 AND rfc = $2 AND version = $3`, id, key, from))
}

func orStale(changed bool, err error) error {
	if err == nil && !changed {
		return reconcile.ErrStale
	}
	return err
}
