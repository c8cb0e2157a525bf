package gitfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/rfcgate/rfcgate/internal/review"
)

// maxTotal bounds what one FS reads, however many files there are.
const maxTotal = 3 * maxFile

// FS serves fs.ReadFile, fs.ReadDir and fs.Stat to one goroutine. What ReadFile
// returns is shared with the cache, and must not be changed.
type FS struct {
	// Asked lists every path that was looked for.
	Asked []string
	// Unfit lists what was treated as missing because it is no plain file or folder.
	Unfit []Unfit

	reader reader
	total  int64
	listed map[string]*listing
}

type listing struct {
	sha         string
	entries     []entry
	reads       int // of its files and its subfolders'
	listedAhead bool
}

// FS opens the commit. Objects that like holds are not fetched again; it may be nil.
func (c *Commit) FS(ctx context.Context, like *Commit) *FS {
	return &FS{reader: reader{ctx, c, like}, listed: map[string]*listing{}}
}

// Open is there to satisfy fs.FS.
func (f *FS) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: errors.ErrUnsupported}
}

// Stat describes a file or folder.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, f.fail("stat", name, err)
	}
	return info{found}, nil
}

// ReadDir lists a folder. A link is listed as a file, so that whoever would
// read it tries to, and it is named in Unfit.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.find(name)
	if err == nil && !found.IsDir() {
		err = Unfit{name, found.SHA, "a file, where a folder should be"}
	}
	var entries []entry
	if err == nil {
		f.listAhead(f.listed[path.Dir(name)])
		entries, err = f.reader.tree(found.SHA)
	}
	if err != nil {
		return nil, f.fail("readdir", name, err)
	}
	f.listed[name] = &listing{sha: found.SHA, entries: entries}
	list := make([]fs.DirEntry, len(entries))
	for i, e := range entries {
		list[i] = fs.FileInfoToDirEntry(info{e})
	}
	return list, nil
}

// ReadFile returns a file's content.
func (f *FS) ReadFile(name string) ([]byte, error) {
	found, err := f.find(name)
	if err == nil && found.Size <= maxFile {
		if f.total += found.Size; f.total > maxTotal {
			err = Unfit{name, found.SHA, fmt.Sprintf("past the %d MB that are read in all", maxTotal>>20)}
		}
	}
	if err == nil {
		err = f.readAhead(name, found)
	}
	var content []byte
	if err == nil {
		content, err = f.reader.content(name, found)
	}
	if err != nil {
		return nil, f.fail("read", name, err)
	}
	return content, nil
}

func (f *FS) find(name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, fs.ErrInvalid
	}
	f.Asked = append(f.Asked, name)
	return f.reader.find(name)
}

func (f *FS) fail(op, name string, err error) error {
	if unfit, ok := errors.AsType[Unfit](err); ok {
		if !slices.Contains(f.Unfit, unfit) {
			f.Unfit = append(f.Unfit, unfit)
		}
		err = fs.ErrNotExist
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

type info struct{ entry entry }

func (i info) Name() string       { return i.entry.Name }
func (i info) Size() int64        { return i.entry.Size }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.entry.IsDir() }
func (i info) Sys() any           { return review.BlobID(i.entry.SHA) }

func (i info) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}
