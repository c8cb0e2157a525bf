package store

import (
	"context"
	"database/sql"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// row is something to store under a name. It is encoded before its transaction
// begins, because acts wait while that is open.
type row struct{ name, body string }

// Commit passes over an outcome whose target is settled: the first one stands.
func (l *leader) Commit(ctx context.Context, id reconcile.RegisterID, findings reconcile.Findings) error {
	documents, err := documentRows(findings)
	if err != nil {
		return err
	}
	records, err := rowsOf(findings.Records, func(r gate.Record) string { return label(r.Key) })
	if err != nil {
		return err
	}
	notices, err := rowsOf(findings.Notices, func(n gate.Notice) string { return label(n.ID) })
	if err != nil {
		return err
	}
	return l.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		seq, err := reserve(ctx, tx, id, len(findings.Outcomes)+len(notices))
		if err != nil {
			return err
		}
		err = saveRows(ctx, tx, id, documents, `INSERT INTO documents (register, name, body) VALUES ($1, $2, $3)
			ON CONFLICT (register, name) DO UPDATE SET body = excluded.body`)
		if err != nil {
			return err
		}
		err = saveRows(ctx, tx, id, records, `INSERT INTO records (register, rfc, version, body) VALUES ($1, $2, 1, $3)
			ON CONFLICT (register, rfc) DO UPDATE SET version = records.version + 1, body = excluded.body`)
		if err != nil {
			return err
		}
		for _, outcome := range findings.Outcomes {
			if err := settle(ctx, tx, id, seq, outcome); err != nil {
				return err
			}
			seq++
		}
		for _, notice := range notices {
			_, err := tx.ExecContext(ctx, `INSERT INTO notices (register, id, seq, body) VALUES ($1, $2, $3, $4)
				ON CONFLICT (register, id) DO NOTHING`, id, notice.name, seq, notice.body)
			if err != nil {
				return err
			}
			seq++
		}
		return nil
	})
}

func documentRows(findings reconcile.Findings) (rows []row, err error) {
	for _, document := range []struct {
		name    string
		value   any
		changed bool
	}{
		{memoryDocument, findings.Memory, findings.Memory != nil},
		{filesDocument, findings.Files, findings.Files != nil},
		{otherBotDocument, findings.OtherBot, findings.OtherBot != nil},
	} {
		if document.changed {
			body, err := encode(document.value)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row{document.name, body})
		}
	}
	return rows, nil
}

func rowsOf[T any](values []T, name func(T) string) ([]row, error) {
	rows := make([]row, len(values))
	for i, value := range values {
		body, err := encode(value)
		if err != nil {
			return nil, err
		}
		rows[i] = row{name(value), body}
	}
	return rows, nil
}

func saveRows(ctx context.Context, tx *sql.Tx, id reconcile.RegisterID, rows []row, upsert string) error {
	for _, row := range rows {
		if _, err := tx.ExecContext(ctx, upsert, id, row.name, row.body); err != nil {
			return err
		}
	}
	return nil
}

func settle(ctx context.Context, tx *sql.Tx, id reconcile.RegisterID, seq int64, outcome gate.Event) error {
	key := label(outcome.Key)
	open, err := changed(ctx, tx, `DELETE FROM unsettled WHERE register = $1 AND rfc = $2 AND seq = $3`, id, key, outcome.Target)
	if err != nil || !open {
		return err
	}
	body, err := encodeEvent(outcome)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO events (register, seq, rfc, body) VALUES ($1, $2, $3, $4)`, id, seq, key, body); err != nil {
		return err
	}
	// An act that was judged while the target stood must be judged again.
	_, err = tx.ExecContext(ctx, `UPDATE records SET version = version + 1 WHERE register = $1 AND rfc = $2`, id, key)
	return err
}
