package review

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/fingerprint"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// This file guards what the register's files hold besides their entries.

var (
	documentName = pattern.Lazy(`(?i)\.(md|markdown|mdx|adoc|asciidoc|rst|txt|org)$`)
	indexName    = pattern.Lazy(`(?i)^_?(readme|index|toc|summary|contributing|agents|claude)([._-][a-z]{2})?\.\w+$`)
	templateName = pattern.Lazy(`(?i)(^|/)([\dnx]+[-_])?((adr|madr|rfc|decision)[-_]|_)?template(s/|[-_.][^/]*$)`)
	recordName   = pattern.Lazy(`(?i)^(adr[-_ ]?)?\d`)
	// recordFolder matches "0003-kafka" and "adr-3", but neither "2026" nor "01-backend".
	recordFolder = pattern.Lazy(`(?i)(^|/)((adr|rfc)[-_ ]?\d|(\d{3,}|x{3,}|n{3,})[-_ .\d]*[-_ ]\pL|0\d{2,}/)`)
)

// isIndex reports whether a file lists others. In a folder that is named as a decision
// is, a README is that decision.
func isIndex(place string) bool {
	folder, name := path.Split(place)
	return indexName().MatchString(name) && !recordFolder().MatchString(folder)
}

// IsDocument reports whether a file's name is that of a text for people to read.
func IsDocument(name string) bool { return documentName().MatchString(name) }

// InLedgerFolder reports whether a path is guarded because it lies in the ledger's
// folder. Where that is the repository's root, only its documents are.
func InLedgerFolder(files register.Files, name string) bool {
	if files.Ledger == "." {
		return path.Dir(name) == "." && IsDocument(name)
	}
	hidden := strings.HasPrefix(path.Base(name), ".") && !IsDocument(name)
	return strings.HasPrefix(name, files.Ledger+"/") && !hidden
}

// WithOtherFiles adds the files in the ledger's folder that register.Load leaves out.
func WithOtherFiles(root fs.FS, files register.Files) (register.Files, error) {
	if files.Ledger == "" || strings.EqualFold(path.Ext(files.Ledger), ".md") {
		return files, nil
	}
	files.Content = maps.Collect(maps.All(files.Content))
	err := fs.WalkDir(root, files.Ledger, func(name string, item fs.DirEntry, err error) error {
		_, loaded := files.Content[name]
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err == nil && item.IsDir() && files.Ledger == "." && name != ".":
			return fs.SkipDir
		case err == nil && !item.IsDir() && !loaded && InLedgerFolder(files, name):
			var id BlobID
			if info, err := item.Info(); err == nil {
				id, _ = info.Sys().(BlobID)
			}
			files.Content[name], err = ReadOther(root, name, id)
		}
		return err
	})
	return files, err
}

// BlobID is git's id of a file. A file system that knows it gives it as [fs.FileInfo.Sys].
type BlobID string

// notShown opens the line that stands for a file's bytes.
const notShown = "(not shown; its id is "

// ReadOther returns a document's content, and for any other file a line that stands
// for its bytes, so that pictures are neither fetched nor stored. id may be empty.
func ReadOther(root fs.FS, name string, id BlobID) ([]byte, error) {
	if IsDocument(name) || id == "" {
		content, err := fs.ReadFile(root, name)
		switch {
		case err == nil && IsDocument(name):
			return content, nil
		case id == "": // on a disk, where a link may lead to a folder or to nothing
			id = BlobID(fmt.Sprintf("%x", sha256.Sum256(content)))
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		}
	}
	return []byte(notShown + id + ")\n"), nil
}

// Guarded reports whether a change to one of the register's files can need a ruling.
func Guarded(files register.Files, name string) bool {
	return !strings.HasPrefix(name, "memory/") || name == files.Register || name == files.Ledger || InLedgerFolder(files, name)
}

// loose is the guarded text of one file that belongs to no entry.
type loose struct {
	path, text string
	// mark stands for the text and for the file's place, even if the ledger moves.
	mark string
}

// looseTexts returns the guarded text outside entries, by each file's place.
func looseTexts(contents *register.Register) map[string]loose {
	files := contents.Files()
	inEntries := entryLines(contents)
	found := map[string]loose{}
	for name, content := range files.Content {
		if !Guarded(files, name) || name == ".adr-dir" {
			continue
		}
		place, text, key := strings.TrimPrefix(name, files.Ledger+"/"), string(content), ""
		shared := name == files.Register || name == files.Ledger
		if shared {
			place = fmt.Sprint("/", name == files.Ledger)
		}
		switch template := templateName().MatchString(place); {
		case !shared && inEntries[name] != nil:
			continue
		case shared, (template || isIndex(place)) && IsDocument(name) && utf8.ValidString(text):
			if text = entryLikeText(outside(text, inEntries[name]), template); text == "" {
				continue
			}
			key = register.Unwrapped(text)
		default:
			key = fmt.Sprintf("%x", sha256.Sum256(content))
		}
		found[place] = loose{name, text, fingerprint.Of("file", place, key)}
	}
	return found
}

// lines is a run of lines in a file, from 1.
type lines struct{ first, count int }

// entryLines returns where the entries lie, by path.
func entryLines(contents *register.Register) map[string][]lines {
	found := map[string][]lines{}
	for _, entry := range contents.RFCs {
		name := fileOf(contents, entry)
		found[name] = append(found[name], lines{entry.Line, strings.Count(entry.Text, "\n") + 1})
	}
	for _, adr := range contents.ADRs {
		found[adr.Path] = append(found[adr.Path], lines{adr.Line, strings.Count(adr.Text, "\n") + 1})
	}
	return found
}

func fileOf(contents *register.Register, entry register.RFC) string {
	return cmp.Or(entry.Path, contents.Files().Register)
}

// outside returns a text without some runs of lines, which ascend, and without
// the rules that part them.
func outside(text string, runs []lines) string {
	var b strings.Builder
	n := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if n++; len(runs) > 0 && n >= runs[0].first+runs[0].count {
			runs = runs[1:]
		}
		if line = strings.TrimRight(line, "\r\n"); (len(runs) == 0 || n < runs[0].first) && line != "---" {
			b.WriteString(line + "\n")
		}
	}
	return b.String()
}

// FileChange is a change to guarded text that belongs to no entry.
type FileChange struct {
	Path          string
	Before, After string
	// Verb is "adds", "changes" or "deletes".
	Verb string
}

// fileGroup gathers every such change under one ruling. It has no Files if there is none.
func (c comparison) fileGroup() Group {
	before, after := looseTexts(c.before), looseTexts(c.after)
	var g Group
	for _, place := range slices.Sorted(maps.Keys(after)) {
		if was, is := before[place], after[place]; was.mark != is.mark {
			change := FileChange{is.path, was.text, is.text, "changes"}
			if _, existed := c.before.Files().Content[is.path]; !existed && was.path == "" {
				change.Verb = "adds"
			}
			if change.Verb == "adds" && c.after.Files().Folder && !IsDocument(is.path) && InLedgerFolder(c.after.Files(), is.path) {
				continue // a proposal brings its pictures
			}
			g.Files, g.Marks = append(g.Files, change), append(g.Marks, is.mark)
		}
	}
	for _, place := range slices.Sorted(maps.Keys(before)) {
		if was := before[place]; after[place].path == "" {
			change := FileChange{was.path, was.text, "", "deletes"}
			if _, stays := c.after.Files().Content[was.path]; stays {
				change.Verb = "changes"
			}
			g.Files, g.Marks = append(g.Files, change), append(g.Marks, absent+was.mark)
		}
	}
	slices.Sort(g.Marks)
	return g
}

// deletedRecords lists the deleted files that are named as ADRs are. One that may
// have been renamed or converted is left to the ruling.
func (c comparison) deletedRecords(changes []FileChange) []string {
	if slices.ContainsFunc(changes, func(f FileChange) bool { return f.Verb == "adds" }) ||
		slices.ContainsFunc(c.adrs, func(pair register.Pair) bool { return pair.Before < 0 }) {
		return nil
	}
	var paths []string
	for _, f := range changes {
		if f.Verb == "deletes" && IsDocument(f.Path) && recordName().MatchString(path.Base(f.Path)) && !templateName().MatchString(f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
