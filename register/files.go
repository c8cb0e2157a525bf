package register

import (
	"bytes"
	"errors"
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
	// Register is the path of RFC.md, present in Content or not; or, with Folder,
	// that of the folder of proposals.
	Register string `json:"register"`
	// Ledger is the path of ADR.md, which ends in .md, or of a folder of ADR files.
	// It equals Register where an accepted proposal is its own record.
	Ledger string `json:"ledger"`
	// Content holds the register, the documents of the folders, .adr-dir, the layout
	// file and the files under memory/. Sets of files share these bytes: do not write to them.
	Content map[string][]byte `json:"content"`

	// Folder is set where each proposal has a file of its own.
	Folder bool `json:"folder,omitempty"`
	// Statuses gives the states of a team's own status words, in lower case.
	Statuses map[string]State `json:"statuses,omitempty"`
	// Unmerged lists the proposals' files that the base lacks. One with no status is
	// open until it is approved, and any can be ruled on until it records a ruling.
	Unmerged []string `json:"unmerged,omitempty"`
}

const (
	defaultDir     = "docs/arch-decisions"
	adrDirPath     = ".adr-dir"
	visionPath     = "memory/vision.md"
	continuityPath = "memory/continuity.md"
	threadsDir     = "memory/open-threads"
	sharedTemplate = "0000-template.md" // which may stand beside a folder of proposals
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
	if f.Folder {
		f.Register = path.Clean(f.Register)
	}
	if f.Ledger == "" && f.Folder {
		f.Ledger = f.Register
	} else if f.Ledger == "" {
		f.Ledger = path.Join(path.Dir(f.Register), "ADR.md")
	}
	f.Ledger = path.Clean(f.Ledger)
	return f
}

// Only returns a folder's layout and template with one proposal and no other, which is
// all that reading it takes, or an edit that keeps its number. With no name it has none.
func (f Files) Only(name, text string) Files {
	content := map[string][]byte{}
	for _, file := range f.filesIn(f.Register) {
		if file.role == fileTemplate {
			content[file.path] = f.Content[file.path]
		}
	}
	if name != "" {
		content[name] = []byte(text + "\n")
	}
	f.Content = content
	return f
}

func (f Files) ledgerIsFolder() bool { return !isMarkdownPath(f.Ledger) }

func isMarkdownPath(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// Load gathers the files from a repository's root. An empty dir is
// docs/arch-decisions. An empty ledger is ADR.md in dir if that exists, else
// the folder of ADR files that the repository has, else an ADR.md yet to be
// written. Missing files are no error.
func Load(root fs.FS, dir, ledger string) (Files, error) {
	l := loader{root: root, content: map[string][]byte{}}
	return l.load(Layout{Dir: dir, Ledger: ledger})
}

func (l *loader) load(layout Layout) (Files, error) {
	if err := layout.check(); err != nil {
		return Files{}, err
	}
	dir := layout.home()
	files := Files{Register: path.Join(dir, "RFC.md"), Content: l.content, Folder: layout.Proposals != ""}
	for word, state := range layout.Statuses {
		if files.Statuses == nil {
			files.Statuses = map[string]State{}
		}
		files.Statuses[statusKey(word)] = state
	}
	if files.Folder {
		files.Register, files.Ledger = dir, dir
		l.readEntries(dir)
		l.read(path.Join(path.Dir(dir), sharedTemplate))
		l.read(adrDirPath)
	} else {
		l.read(files.Register)
	}
	switch ledger := path.Clean(layout.Ledger); {
	case layout.Ledger == "" && !files.Folder:
		files.Ledger = l.findLedger(dir)
	case layout.Ledger == "", ledger == files.Ledger:
	case isMarkdownPath(ledger):
		files.Ledger = ledger
		l.read(ledger)
	default:
		files.Ledger = ledger
		l.readEntries(ledger)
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

// items lists a folder, and reports whether it exists.
func (l *loader) items(dir string) ([]fs.DirEntry, bool) {
	if l.err != nil {
		return nil, false
	}
	items, err := fs.ReadDir(l.root, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		if info, statErr := fs.Stat(l.root, dir); statErr == nil && !info.IsDir() {
			return nil, false
		}
	}
	return items, l.exists(err)
}

// readFolder reads the wanted files, and reports whether the folder exists.
func (l *loader) readFolder(dir string, wanted func(name string) bool) bool {
	items, exists := l.items(dir)
	for _, item := range items {
		if !item.IsDir() && wanted(item.Name()) {
			l.read(path.Join(dir, item.Name()))
		}
	}
	return exists
}

// list returns the documents in a folder and its subfolders, by their paths from it.
// At the root, subfolders hold the rest of the repository.
func (l *loader) list(dir string, depth int) (names []string, exists bool) {
	const deepest = 4
	items, exists := l.items(dir)
	for _, item := range items {
		switch name := item.Name(); {
		case name[0] == '.':
		case !item.IsDir():
			if documentRole(path.Ext(name)) != fileIgnored {
				names = append(names, name)
			}
		case depth < deepest && dir != "." && name != "node_modules":
			inner, _ := l.list(path.Join(dir, name), depth+1)
			for _, file := range inner {
				names = append(names, name+"/"+file)
			}
		}
	}
	return names, exists
}

// readEntries reads every document of a folder of entries.
func (l *loader) readEntries(dir string) {
	names, _ := l.list(dir, 0)
	l.readAll(dir, names)
}

func (l *loader) readAll(dir string, names []string) {
	for _, name := range names {
		l.read(path.Join(dir, name))
	}
}

// adrDir returns the folder that adr-tools was told of, or "".
func (l *loader) adrDir() string {
	if !l.read(adrDirPath) {
		return ""
	}
	named := strings.TrimSpace(strings.TrimPrefix(string(l.content[adrDirPath]), byteOrderMark))
	folder := path.Clean(named)
	if named == "" || !fs.ValidPath(folder) || strings.Contains(folder, "\n") {
		l.err = &FileError{adrDirPath, 1, "this names no folder inside the repository; write a path from its root, such as doc/adr"}
		return ""
	}
	return folder
}

func (l *loader) findLedger(dir string) string {
	file := path.Join(dir, "ADR.md")
	if l.read(file) {
		return file
	}
	if folder := l.adrDir(); folder != "" {
		l.readEntries(folder)
		return folder
	}
	found := file
	for _, folder := range append([]string{dir}, usualLedgerFolders...) {
		names, exists := l.list(folder, 0)
		// Beside the register, a dated file or one in a subfolder is likelier a note.
		if slices.ContainsFunc(names, func(name string) bool {
			f := readFileName(name)
			return f.isRecord() && (folder != dir || f.date == "" && path.Dir(name) == ".")
		}) {
			l.readAll(folder, names)
			return folder
		}
		if exists && found == file && folder != dir && strings.Contains(folder, "/") {
			found = folder // used only if no later folder has ADRs; an empty adr/ at the root may be for code
		}
	}
	if found != file {
		l.readEntries(found)
	}
	return found
}
