package checkout

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

const (
	defaultDir   = "docs/arch-decisions"
	registerName = "RFC.md"
	ledgerName   = "ADR.md"
)

// Where is what the user said about the place of the files. All of it is optional.
type Where struct {
	// From is the folder to work from, in place of the current one.
	From string
	// Path is a repository's root, the register's folder or the register's file.
	// Without it, the search starts at From and goes up.
	Path string
	// Dir, Proposals and Ledger are the settings of those names. They are taken from From
	// where that names something, and otherwise from the root.
	Dir, Proposals, Ledger string
}

// Find locates a register, or the place for one.
func Find(where Where) (*Checkout, error) {
	cwd, err := existing("", cmp.Or(where.From, "."))
	if err != nil {
		return nil, err
	}
	if !isDir(cwd) {
		return nil, fmt.Errorf("%s is a file; -C takes a folder", where.From)
	}
	start, err := existing(cwd, where.Path)
	if err != nil {
		return nil, err
	}
	c := &Checkout{cwd: cwd, dir: defaultDir, name: registerName}
	switch {
	case !isDir(start):
		c.atFile(start)
	case where.Dir != "" && where.Proposals != "":
		err = errors.New("--dir and --proposals each name a register; give one")
	case where.Proposals != "":
		c.root = cmp.Or(workTree(start), start)
		if c.proposals, err = c.include(c.named(start, where.Proposals)); err == nil && exists(c.onDisk(c.proposals)) && !isDir(c.onDisk(c.proposals)) {
			err = fmt.Errorf("%s is a file; --proposals takes the folder that holds one file for each proposal", where.Proposals)
		}
	case where.Dir != "":
		c.root = cmp.Or(workTree(start), start)
		err = c.setDir(c.named(start, where.Dir))
	default:
		err = c.search(start, where.Path == "")
	}
	if err == nil && where.Ledger != "" {
		c.ledger, err = c.include(c.named(cwd, where.Ledger))
	}
	if err != nil {
		return nil, err
	}
	c.top = cmp.Or(workTree(c.root), c.root)
	c.gitDir = gitDir(c.top)
	return c, nil
}

// existing makes a path absolute. Links to folders are resolved, so that going
// up from one reaches the repository that it lies in.
func existing(from, name string) (string, error) {
	full, err := filepath.Abs(join(from, name))
	if err == nil {
		_, err = os.Stat(full)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s does not exist; check the path", name)
	case err != nil:
		return "", err
	case isDir(full):
		return filepath.EvalSymlinks(full)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(full))
	return filepath.Join(folder, filepath.Base(full)), err
}

// search looks for the register at start and, if it may climb, above it.
func (c *Checkout) search(start string, climb bool) error {
	top := workTree(start)
	for folder := start; ; folder = filepath.Dir(folder) {
		if exists(filepath.Join(folder, register.LayoutFile)) {
			c.root, c.recorded = folder, true
			return nil
		}
		if hasFiles(filepath.Join(folder, defaultDir)) {
			c.root = folder
			return nil
		}
		// Above a plain folder, a stray RFC.md is likelier someone else's.
		if hasFiles(folder) && (folder == start || top != "") || strings.HasSuffix(filepath.ToSlash(folder), "/"+defaultDir) {
			c.atFolder(folder)
			return nil
		}
		if !climb || folder == top || folder == filepath.Dir(folder) {
			break
		}
	}
	if top != "" && exists(filepath.Join(top, register.LayoutFile)) {
		c.root, c.dir = top, relative(top, start) // which picks one of its layouts
		return nil
	}
	c.root = start
	if top != "" && (climb || start == top) {
		c.root = top
		return c.searchBelow()
	}
	return nil
}

// searchBelow finds a register that a repository keeps in a folder of its own
// choosing, so that an edit does not start a second one.
func (c *Checkout) searchBelow() error {
	var found []string
	for _, pattern := range []string{"*/", "*/*/"} {
		matches, _ := fs.Glob(os.DirFS(c.root), pattern+registerName)
		for _, match := range matches {
			if first, _, _ := strings.Cut(match, "/"); first != "node_modules" && first != "vendor" && first != "testdata" {
				found = append(found, path.Dir(match))
			}
		}
	}
	if len(found) > 1 {
		return fmt.Errorf("there are registers in %s; choose one with --dir", strings.Join(found, " and "))
	}
	if len(found) == 1 {
		c.dir = found[0]
	}
	return nil
}

// atFile takes a file for the register, whatever it is called, unless it is the ledger.
func (c *Checkout) atFile(file string) {
	c.atFolder(filepath.Dir(file))
	if name := filepath.Base(file); strings.EqualFold(name, ledgerName) {
		c.ledger = path.Join(c.dir, name)
	} else {
		c.name = name
	}
}

// atFolder works out the root from the register's folder.
func (c *Checkout) atFolder(folder string) {
	parent := filepath.Dir(folder)
	switch top := workTree(folder); {
	case strings.HasSuffix(filepath.ToSlash(folder), "/"+defaultDir) && top != folder && top != parent:
		c.root = filepath.Dir(parent)
	case top != "":
		c.root = top
	case filepath.Base(folder) == "docs":
		c.root = parent
	case filepath.Base(parent) == "docs":
		c.root = filepath.Dir(parent)
	default:
		c.root = folder
	}
	c.dir = relative(c.root, folder)
}

func (c *Checkout) setDir(full string) (err error) {
	if filepath.Base(full) == registerName {
		full = filepath.Dir(full)
	}
	c.dir, err = c.include(full)
	return err
}

// named returns the place that the value of --dir or --ledger stands for.
func (c *Checkout) named(from, name string) string {
	full := join(from, name)
	if !exists(full) && !strings.HasPrefix(name, ".") {
		full = join(c.root, name)
	}
	// The root has its links resolved, so a path that reaches it through one must too.
	if !within(c.root, full) {
		return filepath.Join(resolved(filepath.Dir(full)), filepath.Base(full))
	}
	return full
}

// include returns a place's path from the root, which it moves up if need be,
// though never out of a git work tree.
func (c *Checkout) include(full string) (string, error) {
	top, folder := workTree(c.root), c.onDisk(c.dir)
	for !within(c.root, full) {
		if c.root == top || c.root == filepath.Dir(c.root) {
			return "", fmt.Errorf("%s is outside the repository at %s; give a path within it", full, c.root)
		}
		c.root = filepath.Dir(c.root)
		c.dir = relative(c.root, folder)
	}
	return relative(c.root, full), nil
}

func hasFiles(folder string) bool {
	return exists(filepath.Join(folder, registerName)) || exists(filepath.Join(folder, ledgerName))
}
