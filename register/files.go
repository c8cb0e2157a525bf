package register

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"
)

// Files is everything that an edit may read or write, by slash path from the
// repository root.
type Files struct {
	// Register is the path of RFC.md, present in Content or not.
	Register string `json:"register"`
	// Ledger is the path of ADR.md, which ends in .md, or of a folder of ADR files.
	Ledger string `json:"ledger"`
	// Content holds the register, the ledger's files, .adr-dir and the files
	// under memory/. Sets of files share these bytes: do not write to them.
	Content map[string][]byte `json:"content"`
}

const (
	defaultDir     = "docs/arch-decisions"
	adrDirPath     = ".adr-dir"
	visionPath     = "memory/vision.md"
	continuityPath = "memory/continuity.md"
	threadsDir     = "memory/open-threads"
)

// usualLedgerFolders are tried in order when there is no ADR.md and no .adr-dir.
var usualLedgerFolders = []string{
	"doc/adr", "docs/adr", "docs/decisions", "docs/adrs", "doc/architecture/decisions", "docs/architecture/decisions",
	"doc/decisions", "docs/ADR", "docs/architecture/adr", "adr",
}

// Changed returns the sorted paths that were added, changed or removed.
func (f Files) Changed(since Files) []string {
	var paths []string
	for name, content := range f.Content {
		if old, ok := since.Content[name]; !ok || !bytes.Equal(old, content) {
			paths = append(paths, name)
		}
	}
	for name := range since.Content {
		if _, ok := f.Content[name]; !ok {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

// clone returns a copy whose map may be changed, with default paths filled in.
func (f Files) clone() Files {
	content := make(map[string][]byte, len(f.Content)+2)
	maps.Copy(content, f.Content)
	f.Content = content
	if f.Register == "" {
		f.Register = defaultDir + "/RFC.md"
	}
	if f.Ledger == "" {
		f.Ledger = path.Join(path.Dir(f.Register), "ADR.md")
	}
	return f
}

func (f Files) ledgerIsFolder() bool { return !isMarkdownPath(f.Ledger) }

func isMarkdownPath(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// Load gathers the files from a repository's root. An empty dir is
// docs/arch-decisions. An empty ledger is ADR.md in dir if that exists, else
// the folder of ADR files that the repository has, else an ADR.md yet to be
// written. Missing files are no error.
func Load(root fs.FS, dir, ledger string) (Files, error) {
	if dir == "" {
		dir = defaultDir
	}
	for _, name := range []string{dir, ledger} {
		if !fs.ValidPath(path.Clean(name)) {
			return Files{}, fmt.Errorf("%s is outside the repository; give a path from its root, such as %s", name, defaultDir)
		}
	}
	l := loader{root: root, content: map[string][]byte{}}
	files := Files{Register: path.Join(dir, "RFC.md"), Content: l.content}
	l.read(files.Register)
	if ledger == "" {
		files.Ledger = l.findLedger(path.Clean(dir))
	} else if files.Ledger = path.Clean(ledger); files.ledgerIsFolder() {
		l.readFolder(files.Ledger, isADRFile)
	} else {
		l.read(files.Ledger)
	}
	if l.readFolder("memory", func(name string) bool { return name == "vision.md" || name == "continuity.md" }) {
		// A .gitkeep shows that threads are kept while there is none.
		l.readFolder(threadsDir, func(name string) bool { return isMarkdownPath(name) || name == ".gitkeep" })
	}
	if l.err != nil {
		return Files{}, l.err
	}
	return files, nil
}

// loader reads files until one fails, and keeps that error.
type loader struct {
	root    fs.FS
	content map[string][]byte
	err     error
}

func (l *loader) exists(err error) bool {
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		l.err = err
	}
	return err == nil
}

func (l *loader) read(name string) bool {
	if l.err != nil {
		return false
	}
	content, err := fs.ReadFile(l.root, name)
	if l.exists(err) {
		l.content[name] = content
	}
	return err == nil
}

// readFolder reads the wanted files, and reports whether the folder exists.
func (l *loader) readFolder(dir string, wanted func(name string) bool) bool {
	if l.err != nil {
		return false
	}
	items, err := fs.ReadDir(l.root, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if info, statErr := fs.Stat(l.root, dir); statErr == nil && !info.IsDir() {
			return false
		}
	}
	for _, item := range items {
		if !item.IsDir() && wanted(item.Name()) {
			l.read(path.Join(dir, item.Name()))
		}
	}
	return l.exists(err)
}

func (l *loader) findLedger(dir string) string {
	file := path.Join(dir, "ADR.md")
	if l.read(file) {
		return file
	}
	if l.read(adrDirPath) {
		named := strings.TrimSpace(strings.TrimPrefix(string(l.content[adrDirPath]), byteOrderMark))
		folder := path.Clean(named)
		if named == "" || !fs.ValidPath(folder) || strings.Contains(folder, "\n") {
			l.err = &FileError{adrDirPath, 1, "this names no folder inside the repository; write a path from its root, such as doc/adr"}
		}
		l.readFolder(folder, isADRFile)
		return folder
	}
	found := file
	for _, folder := range append([]string{dir}, usualLedgerFolders...) {
		had := len(l.content)
		exists := l.readFolder(folder, func(name string) bool {
			n, ok := adrFileNumber(name)
			return ok && (n >= 0 || folder != dir) // in the register's own folder, a file named by date is likely a note, not an ADR
		})
		if len(l.content) > had {
			return folder
		}
		if exists && found == file && folder != dir && strings.Contains(folder, "/") {
			found = folder // used only if no later folder has ADRs; an empty adr/ at the root may be for code
		}
	}
	return found
}
