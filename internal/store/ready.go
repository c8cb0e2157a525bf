package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"time"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// ErrUnwritable says that the database answers, and refuses to store anything.
var ErrUnwritable = errors.New("the database cannot be written")

const (
	// trialEvery bounds the writes that probes can cause; anyone may send one.
	trialEvery = time.Second
	// A small write can fit where an act did not, so the trial that follows a failed
	// write is larger than an act.
	smallTrial, largeTrial = 16, 64 << 10
)

// Ready reports whether an act could be recorded now, which it learns by writing.
// The error is ErrNewer, ErrFileChanged or ErrUnwritable where that is the cause.
func (s *Store) Ready(ctx context.Context) error {
	if err := s.intact(); err != nil {
		return err
	}
	if err := s.checkVersion(ctx); err != nil {
		return err
	}
	if err := s.trying.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.trying.Release(1)
	size := smallTrial
	if s.writeFailed.Swap(false) {
		size = largeTrial
	} else if time.Since(s.tried) < trialEvery {
		return nil
	}
	filler := make([]byte, size)
	_, _ = rand.Read(filler) // so that it can be neither compressed nor skipped as unchanged
	s.tried = time.Now()
	err := s.write(ctx, "", func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE trial_write SET filler = $1`, hex.EncodeToString(filler))
		return err
	})
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	return nil
}

// write is the engine's, and notes a failure for Ready.
func (s *Store) write(ctx context.Context, woken reconcile.RegisterID, do change) error {
	err := s.engine.write(ctx, woken, do)
	if err != nil && !errors.Is(err, reconcile.ErrStale) {
		s.writeFailed.Store(true)
	}
	return err
}
