package register

import (
	"cmp"
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// folder is a folder with one file for each entry: a ledger, or the proposals.
type folder struct {
	path     string
	kind     entryKind
	dated    bool     // its files are named by date, and not numbered
	entries  []*entry // newest first
	template *entry   // or nil
	lost     []lostEntry
	findings []Finding // of the files that cannot be read
}

// folderFile is a file of a folder, before it is read.
type folderFile struct {
	path string
	fileName
}

// filesIn returns the documents of one of the folders, by path.
func (f Files) filesIn(dir string) []folderFile {
	var found []folderFile
	// Beside RFC.md, a file with no number is likelier a note than a decision.
	besideRegister := !f.Folder && path.Dir(f.Register) == dir
	for name := range f.Content {
		rest, within := below(dir, name)
		if name == path.Join(path.Dir(dir), sharedTemplate) && f.Folder && dir == f.Register {
			rest, within = sharedTemplate, true
		}
		if !within || name == f.Register || name == f.Ledger || f.ownedByOther(dir, name) {
			continue
		}
		if file := readFileName(rest); file.role >= fileTemplate && (!besideRegister || file.role == fileTemplate || file.isRecord() && path.Dir(rest) == ".") {
			found = append(found, folderFile{name, file})
		}
	}
	slices.SortFunc(found, func(a, b folderFile) int { return cmp.Compare(a.path, b.path) })
	return found
}

// ownedByOther reports whether a file below a folder is in another of the layout's.
func (f Files) ownedByOther(dir, name string) bool {
	return slices.ContainsFunc([]string{f.Register, f.Ledger, "memory"}, func(other string) bool {
		_, nested := below(dir, other)
		_, within := below(other, name)
		return nested && within && other != dir
	})
}

// below returns a path from a folder, if it lies within that.
func below(dir, name string) (string, bool) {
	if dir == "." {
		return name, true
	}
	if len(name) > len(dir) && name[len(dir)] == '/' && strings.HasPrefix(name, dir) {
		return name[len(dir)+1:], true
	}
	return "", false
}

// readFolder reads one of the folders, and takes from an earlier reading whatever has
// not changed. A file that cannot be read is a finding, and its number stays taken.
func readFolder(files Files, dir string, earlier *folder) *folder {
	found := files.filesIn(dir)
	f := &folder{path: dir, kind: kindADR}
	place := filePlace{isProposal: files.Folder && dir == files.Register}
	if place.isProposal {
		f.kind, place.isRecord = kindIn(files, found), files.Ledger == dir
	}
	zeros, lead := 0, 0 // lead is how many more files are dated than numbered
	for _, file := range found {
		if lead += min(len(file.date), 1) - min(file.number, 1); file.isZero() && file.role != fileTemplate {
			zeros++
		}
	}
	f.dated, place.kind = lead > 0, f.kind
	var known map[string]*entry
	if earlier != nil {
		known = make(map[string]*entry, len(earlier.entries))
		for _, e := range earlier.entries {
			known[e.doc.path] = e
		}
	}
	read, errs := make([]*entry, len(found)), make([]error, len(found))
	inParallel(len(found), func(i int) {
		file, place := found[i], place
		place.onlyZero, place.unmerged = file.isZero() && zeros == 1, slices.Contains(files.Unmerged, file.path)
		content := files.Content[file.path]
		if e := known[file.path]; e != nil && e.file.filePlace == place && e.doc.holds(content) {
			read[i] = e
		} else if file.role != fileForeign {
			if read[i], errs[i] = parseFile(file.path, content, fileHead{filePlace: place, name: file.fileName, statuses: files.Statuses}); errs[i] == nil {
				read[i].checkFile()
			}
		}
	})
	for i, file := range found {
		f.add(file, read[i], errs[i])
	}
	rank := func(e *entry) int {
		if e.file.awaitsNumber() {
			return maxNumber + 1
		}
		return e.number
	}
	slices.SortStableFunc(f.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(b.file.name.date, a.file.name.date))
	})
	return f
}

// awaitsNumber reports whether a file has neither a number nor a date. Among ADRs,
// a single 0000 on the base is a number: MADR starts with it.
func (h *fileHead) awaitsNumber() bool {
	return h.name.number == 0 && h.name.date == "" && (!h.onlyZero || h.kind == kindRFC || h.unmerged || h.state == Open)
}

// inParallel calls do for each index below n. A panic reaches the caller, who may recover.
func inParallel(n int, do func(i int)) {
	const leastEach = 64
	panics := make([]any, min(runtime.GOMAXPROCS(0), n/leastEach+1))
	var workers sync.WaitGroup
	for w := range panics {
		workers.Go(func() {
			defer func() { panics[w] = recover() }()
			for i := w; i < n; i += len(panics) {
				do(i)
			}
		})
	}
	workers.Wait()
	for _, p := range panics {
		if p != nil {
			panic(p)
		}
	}
}

// add takes in a file that was read, or notes why it was not.
func (f *folder) add(file folderFile, e *entry, err error) {
	lose := func(line int, severity Severity, message, fix string) {
		id := file.stem
		if file.number > 0 {
			id = f.kind.id(file.number)
		}
		if severity == Warning {
			message = id + " " + message + ", so only its number is read"
		}
		why := Finding{file.path, max(line, 1), ruleUnreadableFile, severity, message, fix, id}
		f.findings, f.lost = append(f.findings, why), append(f.lost, lostEntry{file.number, why})
	}
	switch fileErr, failed := errors.AsType[*FileError](err); {
	case file.role == fileForeign && documentRole(file.ext) == fileEntry:
		lose(1, Warning, "has a folder of its own", "move it to "+path.Dir(file.path)+".md")
	case file.role == fileForeign:
		lose(1, Warning, "is not Markdown", "convert it to Markdown")
	case file.role == fileTemplate:
		// Of several, the one with the shortest name is the usual one.
		if !failed && (f.template == nil || len(file.stem) < len(f.template.file.name.stem)) {
			f.template = e
		}
	case failed:
		message, fix, _ := strings.Cut(fileErr.Message, "; ")
		lose(fileErr.Line, Error, message, fix)
	default:
		f.entries = append(f.entries, e)
	}
}

// allFindings returns what reading the files showed, by path.
func (f *folder) allFindings() []Finding {
	all := slices.Clone(f.findings)
	for _, e := range f.entries {
		all = append(all, e.doc.findings...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.Path, b.Path) })
	return all
}

var (
	rfcFolder = pattern.Lazy(`(?i)rfc|proposal`)
	adrFolder = pattern.Lazy(`(?i)(^|[^a-z])adrs?([^a-z]|$)|decision`)
	adrTitle  = pattern.Lazy(`(?m)^#+ +\[?(\w+-)?ADR\b|^## Decision Outcome`)
)

// kindIn says what a folder of proposals calls them: by its path, else by its files.
func kindIn(files Files, found []folderFile) entryKind {
	for _, name := range slices.Backward(strings.Split(files.Register, "/")) {
		if rfcFolder().MatchString(name) {
			return kindRFC
		} else if adrFolder().MatchString(name) {
			return kindADR
		}
	}
	const sample = 20
	adrs := 0
	found = found[:min(len(found), sample)]
	for _, file := range found {
		if adrFolder().MatchString(file.prefix) || adrTitle().Match(files.Content[file.path]) {
			adrs++
		}
	}
	if 2*adrs > len(found) || files.Content[adrDirPath] != nil && path.Clean(strings.TrimSpace(string(files.Content[adrDirPath]))) == files.Register {
		return kindADR
	}
	return kindRFC
}

// Naming says how a register's entries are named.
type Naming struct {
	// Prefix opens a proposal's id: "RFC", or "ADR" in a folder of ADRs.
	Prefix string
	// ByDate and LedgerByDate are set for a folder whose files have dates for numbers.
	ByDate, LedgerByDate bool
}

// Naming reports how the entries are named.
func (r *Register) Naming() Naming {
	naming := Naming{Prefix: string(kindRFC), LedgerByDate: r.ledger != nil && r.ledger.dated}
	if r.proposals != nil {
		naming.Prefix, naming.ByDate = string(r.proposals.kind), r.proposals.dated
	}
	return naming
}
