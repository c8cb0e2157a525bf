package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// PostgreSQL's text holds neither NUL nor invalid UTF-8, so nothing from outside
// reaches a column except through encode or label.

// encode keeps NUL, and turns each byte of invalid UTF-8 in a string into U+FFFD.
// Files are bytes, and are kept exactly.
func encode[T any](value T) (string, error) {
	body, err := json.Marshal(value)
	return string(body), err
}

// decode refuses a field that it does not know. That is a newer release's, and this
// one would misjudge the value without it, and drop it by storing the value again.
func decode[T any](body []byte) (T, error) {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&value); {
	case err == nil:
		return value, nil
	case json.Unmarshal(body, new(T)) == nil:
		return value, fromNewerRelease(fmt.Sprintf("a stored %T: %v", value, err))
	default:
		return value, fmt.Errorf("%w: a stored %T is damaged (%w); restore a backup", reconcile.ErrUnreadable, value, err)
	}
}

func fromNewerRelease(what string) error {
	return fmt.Errorf("%w: a newer release of rfcgate wrote it (%s), and it is left as it is; run that release", reconcile.ErrUnreadable, what)
}

// label escapes a name that is searched for. Different names stay different.
func label[S ~string](name S) string {
	quoted := strconv.Quote(string(name))
	return quoted[1 : len(quoted)-1]
}

func unlabel(stored string) string {
	if name, err := strconv.Unquote(`"` + stored + `"`); err == nil {
		return name
	}
	return stored
}

func nanos(at time.Time) int64 {
	if at.IsZero() {
		return 0
	}
	return at.UnixNano()
}

func moment(nanos int64) time.Time {
	if nanos == 0 {
		return time.Time{}
	}
	return time.Unix(0, nanos).UTC()
}

// storedEvent fixes the stored names of gate.Event's fields. The two convert
// into each other, so a field that is added there must be added here.
type storedEvent struct {
	Seq    int64           `json:"-"`
	Key    gate.Key        `json:"key"`
	Kind   gate.Kind       `json:"kind"`
	By     gate.Person     `json:"by,omitzero"`
	At     time.Time       `json:"at,omitzero"`
	Seen   register.Digest `json:"seen,omitempty"`
	Where  gate.PullNumber `json:"where,omitempty"`
	Target int64           `json:"target,omitempty"`
	Args   gate.Args       `json:"args,omitzero"`
}

func encodeEvent(event gate.Event) (string, error) {
	event.At = event.At.UTC()
	return encode(storedEvent(event))
}

// decodeAct refuses a kind that it does not know, which the rules would end as out of date.
func decodeAct(seq int64, body []byte) (gate.Event, error) {
	act, err := decode[storedEvent](body)
	if err == nil && !act.Kind.Known() {
		err = fromNewerRelease(fmt.Sprintf("an act of the kind %q", act.Kind))
	}
	act.Seq = seq
	return gate.Event(act), err
}

// storedPosting does the same for reconcile.Posting.
type storedPosting struct {
	Key      gate.Key            `json:"key"`
	Message  reconcile.MessageID `json:"message,omitempty"`
	Link     string              `json:"link,omitempty"`
	Revision string              `json:"revision,omitempty"`
	Tried    time.Time           `json:"tried,omitzero"`
}
