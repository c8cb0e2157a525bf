// Package checkout is the register's files on disk, for the terminal commands:
// it finds them, reads them, and writes an edit so that neither a crash nor a
// second run can lose any of it. What an edit is, it leaves to package register;
// it knows nothing of Slack, GitHub or the database.
package checkout

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/rfcgate/rfcgate/register"
)

// Checkout is one register in a git work tree or a plain folder.
type Checkout struct {
	// Notify, if set, is told what the user should know though it is no error.
	Notify func(message string)

	cwd    string // that paths are shown from
	root   string // that the paths of register.Files start from
	top    string // of the git work tree, or root without git
	gitDir string // empty without git
	dir    string // the register's folder, from root
	name   string // the register's file name
	ledger string // from root; empty when it is to be found
	// proposals is the folder of that name that was given, from root.
	proposals string
	// recorded is set where the layout file says where the register is, and dir does not.
	recorded bool
}

// Read returns the files as they stand between edits.
func (c *Checkout) Read(ctx context.Context) (register.Files, error) {
	interrupted := exists(c.journalPath())
	unlock, err := c.lock(ctx, interrupted)
	switch {
	case err == nil:
		defer unlock()
		if interrupted {
			c.notifyError(c.finishInterrupted())
		}
	case ctx.Err() != nil:
		return register.Files{}, err
	default:
		c.notifyError(err) // reading does no harm, so it goes on without the lock
	}
	return c.loadWorking(ctx)
}

// Edit writes what change makes of the files, all of it or none. Other runs of
// the program wait meanwhile. If something else, such as an editor, saves one of
// the files first, change is called again on the new text.
func (c *Checkout) Edit(ctx context.Context, change func(register.Files) (register.Files, error)) error {
	unlock, err := c.lock(ctx, true)
	if err != nil {
		return err
	}
	defer unlock()
	if err := c.finishInterrupted(); err != nil {
		return err
	}
	for range 3 {
		if err = c.editOnce(ctx, change); !errors.Is(err, errChanged) {
			break
		}
	}
	return err
}

func (c *Checkout) editOnce(ctx context.Context, change func(register.Files) (register.Files, error)) error {
	before, err := c.loadWorking(ctx)
	if err != nil {
		return err
	}
	after, err := change(before)
	if err != nil {
		return err
	}
	// From here on an interrupt is too late: stopping would be worse than finishing.
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.commit(c.plan(before, after))
}

// load reads the files from the disk or from a commit.
func (c *Checkout) load(root fs.FS) (register.Files, error) {
	files, err := register.LoadLayout(root, c.layoutIn(root))
	if err != nil || c.name == registerName || files.Folder {
		return files, err
	}
	delete(files.Content, files.Register)
	files.Register = path.Join(c.dir, c.name)
	data, err := fs.ReadFile(root, files.Register)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	files.Content[files.Register] = data
	return files, err
}

// Display returns a path of register.Files as the user would type it.
func (c *Checkout) Display(name string) string {
	full := c.onDisk(name)
	if within(c.cwd, full) || within(c.top, c.cwd) {
		return relative(c.cwd, full)
	}
	return full
}

// FromTop returns a path of register.Files as git and GitHub know it.
func (c *Checkout) FromTop(name string) string { return relative(c.top, c.onDisk(name)) }

// InGit reports whether the files lie in a git work tree.
func (c *Checkout) InGit() bool { return c.gitDir != "" }

func (c *Checkout) onDisk(name string) string {
	return filepath.Join(c.root, filepath.FromSlash(name))
}

func (c *Checkout) notify(message string) {
	if c.Notify != nil {
		c.Notify(message)
	}
}

func (c *Checkout) notifyError(err error) {
	if err != nil {
		c.notify(err.Error())
	}
}
