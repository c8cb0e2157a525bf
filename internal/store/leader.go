package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

var errNotLeader = errors.New("this replica is no longer the leader")

// leader is the database for as long as this replica leads. The engine's lock
// decides who should lead. Each new leader raises the stored epoch, so that the
// last one's writes fail even before it notices that it lost the lock.
type leader struct {
	store   *Store
	epoch   int64
	writing *semaphore.Weighted
	resign  context.CancelFunc
	ended   chan struct{}
}

// Lead implements reconcile.Store. The context bounds the wait, not the lead itself,
// so that a pass can still commit while the bot drains.
func (s *Store) Lead(ctx context.Context, wake func(reconcile.RegisterID)) (reconcile.Leader, error) {
	hold, err := s.engine.elect(ctx, wake)
	if err != nil {
		return nil, err
	}
	term, resign := context.WithCancel(context.WithoutCancel(ctx))
	l := &leader{store: s, writing: semaphore.NewWeighted(leaderWrites), resign: resign, ended: make(chan struct{})}
	go func() {
		defer close(l.ended)
		hold(term)
	}()
	err = s.write(ctx, "", func(ctx context.Context, tx *sql.Tx) error {
		var version int64
		err := tx.QueryRowContext(ctx, `UPDATE leadership SET epoch = epoch + 1 RETURNING epoch, (`+selectVersion+`)`).Scan(&l.epoch, &version)
		return cmp.Or(err, judgeVersion(version))
	})
	if err != nil {
		l.Resign()
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leader = l
	return l, nil
}

// Leading reports whether this replica runs the passes, as far as it knows.
func (s *Store) Leading() bool {
	l := s.latestLeader()
	return l != nil && l.leads()
}

func (s *Store) latestLeader() *leader {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.leader
}

func (l *leader) Ended() <-chan struct{} { return l.ended }

func (l *leader) Resign() {
	l.resign()
	<-l.ended
}

func (l *leader) leads() bool {
	select {
	case <-l.ended:
		return false
	default:
		return true
	}
}

// write commits a change before the next leader's term begins, or not at all.
func (l *leader) write(ctx context.Context, do change) error {
	if err := l.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.writing.Release(1)
	if !l.leads() {
		return errNotLeader
	}
	return l.store.write(ctx, "", func(ctx context.Context, tx *sql.Tx) error {
		var epoch, version int64
		err := tx.QueryRowContext(ctx, `SELECT epoch, (`+selectVersion+`) FROM leadership`+l.store.engine.shareLock()).Scan(&epoch, &version)
		if err != nil {
			return err
		}
		// Records that a newer release wrote would lose the fields that this one does not know.
		if epoch != l.epoch || judgeVersion(version) != nil {
			l.resign()
			return errNotLeader
		}
		return do(ctx, tx)
	})
}

func (l *leader) exec(ctx context.Context, query string, args ...any) error {
	return l.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	})
}

func (l *leader) Postings(ctx context.Context, id reconcile.RegisterID) ([]reconcile.Posting, error) {
	return inBulk(ctx, l.store.Reader, func() ([]reconcile.Posting, error) { return l.postings(ctx, id) })
}

func (l *leader) postings(ctx context.Context, id reconcile.RegisterID) ([]reconcile.Posting, error) {
	return collect(ctx, l.store.db, func(rows *sql.Rows) (reconcile.Posting, error) {
		var body []byte
		if err := rows.Scan(&body); err != nil {
			return reconcile.Posting{}, err
		}
		posting, err := decode[storedPosting](body)
		return reconcile.Posting(posting), err
	}, `SELECT body FROM postings WHERE register = $1 ORDER BY rfc`, id)
}

func (l *leader) SavePosting(ctx context.Context, id reconcile.RegisterID, posting reconcile.Posting) error {
	posting.Tried = posting.Tried.UTC()
	body, err := encode(storedPosting(posting))
	if err != nil {
		return err
	}
	return l.exec(ctx, `INSERT INTO postings (register, rfc, body) VALUES ($1, $2, $3)
		ON CONFLICT (register, rfc) DO UPDATE SET body = excluded.body`, id, label(posting.Key), body)
}

func (l *leader) Outbox(ctx context.Context, id reconcile.RegisterID) ([]reconcile.QueuedNotice, error) {
	return inBulk(ctx, l.store.Reader, func() ([]reconcile.QueuedNotice, error) { return l.outbox(ctx, id) })
}

func (l *leader) outbox(ctx context.Context, id reconcile.RegisterID) ([]reconcile.QueuedNotice, error) {
	return collect(ctx, l.store.db, func(rows *sql.Rows) (reconcile.QueuedNotice, error) {
		var tried int64
		var body []byte
		if err := rows.Scan(&tried, &body); err != nil {
			return reconcile.QueuedNotice{}, err
		}
		notice, err := decode[gate.Notice](body)
		return reconcile.QueuedNotice{Notice: notice, Tried: moment(tried)}, err
	}, `SELECT tried, body FROM notices WHERE register = $1 AND body IS NOT NULL ORDER BY seq`, id)
}

func (l *leader) MarkTried(ctx context.Context, id reconcile.RegisterID, notice string, at time.Time) error {
	return l.exec(ctx, `UPDATE notices SET tried = $1 WHERE register = $2 AND id = $3`, nanos(at), id, label(notice))
}

func (l *leader) MarkSent(ctx context.Context, id reconcile.RegisterID, notice string) error {
	return l.exec(ctx, `UPDATE notices SET body = NULL WHERE register = $1 AND id = $2`, id, label(notice))
}
