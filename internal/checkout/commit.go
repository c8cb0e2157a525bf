package checkout

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

var errChanged = errors.New("another program keeps changing it; try again when that has stopped")

// write is one file's part in an edit. Nil text is a file that does not exist.
type write struct {
	Path   string `json:"path"` // from the top
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

// plan orders an edit's writes so that every moment between them is harmless:
// an ADR exists before anything points at it, and a renamed file before its old
// name goes.
func (c *Checkout) plan(before, after register.Files) []write {
	rank := func(name string) int {
		switch _, kept := after.Content[name]; {
		case !kept:
			return 3
		case name == after.Ledger || strings.HasPrefix(name, after.Ledger+"/"):
			return 0
		case name == after.Register:
			return 1
		}
		return 2
	}
	names := after.Changed(before)
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	var writes []write
	for _, name := range names {
		writes = append(writes, write{c.FromTop(name), content(before, name), content(after, name)})
	}
	return writes
}

// content is nil only for a file that does not exist.
func content(files register.Files, name string) []byte {
	data, ok := files.Content[name]
	if ok && data == nil {
		return []byte{}
	}
	return data
}

// commit makes the writes. One file needs only a rename; several need the journal.
func (c *Checkout) commit(writes []write) error {
	if i := slices.IndexFunc(writes, c.escapes); i >= 0 {
		return fmt.Errorf("nothing was changed: %s leads to %s, which is not among the repository's files; remove the link, or edit the file where it is", writes[i].Path, resolved(c.target(writes[i])))
	}
	journal := len(writes) > 1
	if journal {
		if err := c.writeJournal(writes); err != nil {
			return err
		}
	}
	if err := c.prepare(writes); err != nil {
		c.abandon(writes)
		return fmt.Errorf("nothing was changed: %w", err)
	}
	for i, w := range writes {
		err := c.publish(w, journal)
		if err != nil && i == 0 {
			c.abandon(writes)
			return fmt.Errorf("nothing was changed: %w", err)
		} else if err != nil {
			return fmt.Errorf("%w; fix that, and the next rfcgate command finishes this edit", err)
		}
	}
	if journal {
		return os.Remove(c.journalPath())
	}
	return nil
}

// escapes reports a write that a link takes out of the work tree or into git's
// own folder. Links come with a clone, from anyone.
func (c *Checkout) escapes(w write) bool {
	file := resolved(c.target(w))
	return c.InGit() && (!within(c.top, file) || within(filepath.Join(c.top, ".git"), file))
}

// prepare does everything that is likely to fail, and changes none of the files.
func (c *Checkout) prepare(writes []write) error {
	for _, w := range writes {
		if w.After == nil {
			continue
		}
		if err := stage(c.target(w), w.After); err != nil {
			return fmt.Errorf("cannot write %s: %w", w.Path, cause(err))
		}
	}
	for _, w := range writes {
		if !c.holds(w, w.Before) {
			return fmt.Errorf("%s: %w", w.Path, errChanged)
		}
	}
	return nil
}

// publish puts one staged file in its place. Durable keeps the order of the
// writes through a power cut.
func (c *Checkout) publish(w write, durable bool) (err error) {
	file := c.target(w)
	if w.After == nil {
		err = os.Remove(join(c.top, w.Path))
	} else {
		err = os.Rename(stagedName(file), file)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", w.Path, cause(err))
	}
	if durable {
		syncFolder(filepath.Dir(file))
	}
	return nil
}

func (c *Checkout) abandon(writes []write) {
	for _, w := range writes {
		unstage(c.target(w))
	}
	_ = os.Remove(c.journalPath())
}

func (c *Checkout) target(w write) string { return target(join(c.top, w.Path)) }

// holds reports whether a write's file has exactly this text now.
func (c *Checkout) holds(w write, text []byte) bool {
	now, err := os.ReadFile(c.target(w))
	if text == nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return err == nil && bytes.Equal(now, text)
}
