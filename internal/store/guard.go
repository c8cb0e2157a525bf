package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// ErrFileChanged says that the SQLite file is no longer the one that was opened.
var ErrFileChanged = errors.New("the database file was deleted, moved or replaced while the bot ran, so the bot records nothing more; " +
	"put the right file in place and restart the bot")

// fileGuard notices when the database is taken from under the running bot. SQLite
// does not: it goes on committing to a deleted file, which the next start cannot see.
type fileGuard struct {
	db *sql.DB // the writing connection
	// opened holds the database, its write-ahead log and the log's index, by path.
	opened map[string]fs.FileInfo
	log    string
	// file is the database. It stays open until SQLite has closed it, because
	// closing any descriptor of a file drops the process's locks on it.
	file *os.File
	// stamps are the values that the header's user_version may have. Each start
	// writes a random one, which shows when a copy is written over the same file.
	stamps []int32

	mu      sync.Mutex
	changed bool
}

const userVersionOffset = 60 // in SQLite's file header

func guardFile(ctx context.Context, path string, db *sql.DB) (*fileGuard, error) {
	stamp := 1 + rand.Int32N(1<<30)
	if _, err := db.ExecContext(ctx, fmt.Sprintf(`PRAGMA user_version = %d; PRAGMA wal_checkpoint(PASSIVE)`, stamp)); err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	g := &fileGuard{db: db, opened: map[string]fs.FileInfo{}, log: target + "-wal"}
	for _, name := range []string{path, g.log, target + "-shm"} {
		if g.opened[name], err = os.Stat(name); err != nil {
			return nil, err
		}
	}
	if g.file, err = os.Open(path); err != nil {
		return nil, err
	}
	// While another program reads, the new stamp stays in the log and the file keeps the old.
	g.stamps = []int32{stamp, g.stampOnDisk()}
	return g, nil
}

func (g *fileGuard) stampOnDisk() int32 {
	var field [4]byte
	if _, err := g.file.ReadAt(field[:], userVersionOffset); err != nil {
		return -1 // the file has been emptied
	}
	return int32(binary.BigEndian.Uint32(field[:]))
}

// check returns ErrFileChanged from the first change on. It then empties the
// write-ahead log, which the next start would apply to whatever file is in the
// database's place, and so corrupt it. It must not be called in a transaction.
func (g *fileGuard) check() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case g.changed:
	case !slices.Contains(g.stamps, g.stampOnDisk()):
		if !g.replaced(g.log) {
			_ = os.Truncate(g.log, 0)
		}
	case g.anyReplaced():
		// The open file is still ours, under whatever name, so the log's commits go into it.
		_, _ = g.db.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	default:
		return nil
	}
	g.changed = true
	return ErrFileChanged
}

func (g *fileGuard) anyReplaced() bool {
	for name := range g.opened {
		if g.replaced(name) {
			return true
		}
	}
	return false
}

func (g *fileGuard) replaced(name string) bool {
	now, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(now, g.opened[name])
}
