package gate

import (
	"sync"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/register"
)

// applyAlone applies an act that keeps the state to a register of one entry.
func applyAlone(text string, act Event, at target) (register.RFC, error) {
	key := fingerprint.Of(text, string(act.Kind), fingerprint.JSON(rules[act.Kind].edit(act, at)))
	if entry, known := replayed.get(key); known {
		return entry, nil
	}
	const path = "RFC.md"
	files := register.Files{Register: path, Ledger: "ADR.md", Content: map[string][]byte{}}
	if text != "" {
		files.Content[path] = []byte(text + "\n")
	}
	_, contents, err := apply(files, act, at)
	if err != nil {
		return register.RFC{}, err
	}
	entry, _ := contents.RFC(at.number)
	replayed.put(key, entry)
	return entry, nil
}

// replayed spares applyAlone its work, and changes no result. Every click, card
// and pass replays an RFC's unmerged edits, and there may be dozens.
var replayed memo

// memoBytes bounds the text in each half of a memo.
const memoBytes = 1 << 20

// memo keeps the entries that were used last.
type memo struct {
	mu          sync.Mutex
	recent, old map[string]register.RFC
	bytes       int
}

func (m *memo) get(key string) (register.RFC, bool) {
	m.mu.Lock()
	entry, recent := m.recent[key]
	older, old := m.old[key]
	m.mu.Unlock()
	if old && !recent {
		m.put(key, older)
		return older, true
	}
	return entry, recent
}

func (m *memo) put(key string, entry register.RFC) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.recent == nil || m.bytes > memoBytes {
		m.old, m.recent, m.bytes = m.recent, map[string]register.RFC{}, 0
	}
	m.recent[key] = entry
	m.bytes += max(len(entry.Text), 1024) // a short entry weighs more than its text
}
