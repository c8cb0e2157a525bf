package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// Reader is a database that is open for reading. It never waits for a writer.
type Reader struct {
	db   *sql.DB
	bulk *semaphore.Weighted
	// intact returns ErrFileChanged once a running bot has lost its SQLite file.
	intact func() error
}

func newReader(db *sql.DB) *Reader {
	return &Reader{db: db, bulk: semaphore.NewWeighted(bulkReads), intact: func() error { return nil }}
}

// ErrNotCreated says that the bot has never started on this database.
var ErrNotCreated = errors.New("the database has not been created yet")

// OpenReader opens a database, which the bot may be using, and changes nothing.
// The error may be ErrNotCreated or ErrNewer. An older database can be read, since
// migrations have so far only added tables.
func OpenReader(ctx context.Context, database string) (*Reader, error) {
	open := readSQLite
	if IsPostgres(database) {
		open = readPostgres
	}
	db, err := open(ctx, database)
	if err != nil {
		return nil, err
	}
	if err := checkSchema(ctx, db, dialectOf(database)); err != nil && !errors.Is(err, ErrOlder) {
		return nil, errors.Join(err, db.Close())
	}
	return newReader(db), nil
}

// Close closes the database.
func (r *Reader) Close() error { return r.db.Close() }

// checkVersion returns ErrOlder or ErrNewer unless the tables are this release's.
func (r *Reader) checkVersion(ctx context.Context) error {
	var version int64
	if err := r.db.QueryRowContext(ctx, selectVersion).Scan(&version); err != nil {
		return err
	}
	return judgeVersion(version)
}

// The names of a register's documents.
const (
	memoryDocument   = "memory"
	filesDocument    = "files"
	otherBotDocument = "other bot"
	restoredDocument = "restored"
)

// Memory implements reconcile.Store.
func (r *Reader) Memory(ctx context.Context, id reconcile.RegisterID) (gate.Memory, error) {
	return document[gate.Memory](ctx, r.db, id, memoryDocument)
}

// Files implements reconcile.Store.
func (r *Reader) Files(ctx context.Context, id reconcile.RegisterID) (register.Files, error) {
	return document[register.Files](ctx, r.db, id, filesDocument)
}

func document[T any](ctx context.Context, db *sql.DB, id reconcile.RegisterID, name string) (none T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var body []byte
	err := db.QueryRowContext(ctx, `SELECT body FROM documents WHERE register = $1 AND name = $2`, id, name).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return none, nil
	}
	if err != nil {
		return none, err
	}
	return decode[T](body)
}

// selectRecords gives a row for each unsettled act, or one for a record with
// none. Being one statement, it sees each version with exactly its acts.
const selectRecords = `
	SELECT r.rfc, r.version, r.body, p.body, u.seq,
		(SELECT e.body FROM events e WHERE e.register = u.register AND e.seq = u.seq)
	FROM records r
	LEFT JOIN postings p ON p.register = r.register AND p.rfc = r.rfc
	LEFT JOIN unsettled u ON u.register = r.register AND u.rfc = r.rfc
	WHERE r.register = $1`

// Records implements reconcile.Store.
func (r *Reader) Records(ctx context.Context, id reconcile.RegisterID) ([]gate.Record, error) {
	return inBulk(ctx, r, func() ([]gate.Record, error) { return r.records(ctx, selectRecords, id) })
}

// Record implements reconcile.Store.
func (r *Reader) Record(ctx context.Context, id reconcile.RegisterID, key gate.Key) (gate.Record, error) {
	records, err := r.records(ctx, selectRecords+` AND r.rfc = $2`, id, label(key))
	if len(records) == 0 {
		return gate.Record{Key: key}, err
	}
	return records[0], nil
}

func (r *Reader) records(ctx context.Context, query string, args ...any) ([]gate.Record, error) {
	rows, err := collect(ctx, r.db, scanRecordRow, query, args...)
	if err != nil {
		return nil, err
	}
	// Sorted here, since the order of text in SQL depends on the server's locale.
	slices.SortFunc(rows, func(a, b recordRow) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.seq.Int64, b.seq.Int64))
	})
	records := make([]gate.Record, 0, len(rows))
	for i, row := range rows {
		if i == 0 || row.key != rows[i-1].key {
			record, err := row.record()
			if err != nil {
				return nil, err
			}
			records = append(records, record)
		}
		if row.seq.Valid {
			act, err := decodeAct(row.seq.Int64, row.act)
			if err != nil {
				return nil, err
			}
			last := &records[len(records)-1]
			last.Acts = append(last.Acts, act)
		}
	}
	return records, nil
}

type recordRow struct {
	key                string
	version            int64
	body, posting, act []byte
	seq                sql.NullInt64
}

func scanRecordRow(rows *sql.Rows) (row recordRow, err error) {
	err = rows.Scan(&row.key, &row.version, &row.body, &row.posting, &row.seq, &row.act)
	return row, err
}

func (row recordRow) record() (gate.Record, error) {
	record, err := decode[gate.Record](row.body)
	record.Key, record.Version = gate.Key(unlabel(row.key)), row.version
	if err != nil || row.posting == nil {
		return record, err
	}
	posting, err := decode[storedPosting](row.posting)
	record.Link = posting.Link
	return record, err
}

// History implements reconcile.Store. Events come oldest first.
func (r *Reader) History(ctx context.Context, id reconcile.RegisterID, key gate.Key) ([]gate.Event, error) {
	if key == "" {
		return collect(ctx, r.db, scanEvent, `SELECT seq, body FROM events WHERE register = $1 ORDER BY seq`, id)
	}
	return collect(ctx, r.db, scanEvent, `SELECT seq, body FROM events WHERE register = $1 AND rfc = $2 ORDER BY seq`, id, label(key))
}

func scanEvent(rows *sql.Rows) (gate.Event, error) {
	var seq int64
	var body []byte
	if err := rows.Scan(&seq, &body); err != nil {
		return gate.Event{}, err
	}
	// History is only shown, so what a newer release added to it can be left out.
	var event storedEvent
	err := json.Unmarshal(body, &event)
	event.Seq = seq
	return gate.Event(event), err
}

// Appended implements reconcile.Store.
func (r *Reader) Appended(ctx context.Context, id reconcile.RegisterID, token string) (bool, error) {
	seq, err := r.seqOf(ctx, id, token)
	return seq != 0, err
}

// seqOf returns zero if no act has the token.
func (r *Reader) seqOf(ctx context.Context, id reconcile.RegisterID, token string) (seq int64, err error) {
	err = r.db.QueryRowContext(ctx, `SELECT seq FROM events WHERE register = $1 AND token = $2`, id, label(token)).Scan(&seq)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return seq, err
}

// Backlog is the work that a register has yet to finish.
type Backlog struct {
	Register reconcile.RegisterID
	Acts     int       // that are unsettled
	Oldest   time.Time // when the oldest of them was made; zero if there is none
	Notices  int       // that are unsent
}

// Backlogs returns every register's.
func (r *Reader) Backlogs(ctx context.Context) ([]Backlog, error) {
	return collect(ctx, r.db, func(rows *sql.Rows) (b Backlog, err error) {
		var oldest sql.NullInt64
		err = rows.Scan(&b.Register, &b.Acts, &oldest, &b.Notices)
		b.Oldest = moment(oldest.Int64)
		return b, err
	}, `SELECT id,
		(SELECT COUNT(*) FROM unsettled WHERE register = r.id),
		(SELECT MIN(since) FROM unsettled WHERE register = r.id),
		(SELECT COUNT(*) FROM notices WHERE register = r.id AND body IS NOT NULL)
		FROM registers r ORDER BY id`)
}
