package site

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The manifest lists what was written to a folder, each file with its SHA-256.
const (
	manifestFile   = ".rfcgate-site"
	manifestHeader = "# Written by rfcgate site, which replaces or removes only these files, and only while they are unchanged.\n"
)

// written is a line of the manifest.
type written struct{ sum, name string }

func record(name string, content []byte) written {
	return written{fmt.Sprintf("%x", sha256.Sum256(content)), name}
}

// Write puts the site in a folder, and removes the pages of an earlier one that it
// no longer has. If a file that it did not write is in the way, it changes nothing.
func (s Site) Write(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return fmt.Errorf("%w; name another folder with --out", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	out := output{root: root, earlier: map[written]bool{}, listed: map[string]bool{}}
	if err := out.readManifest(); err != nil {
		return err
	}
	now, changed := map[written]bool{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		now[record(name, s.Files[name])] = true
		old, err := out.own(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(old, s.Files[name]) {
			changed = append(changed, name)
		}
	}
	// Until the end the manifest lists both sites, so that a run which is cut short can be repeated.
	both := maps.Clone(now)
	maps.Copy(both, out.earlier)
	if err := out.writeManifest(both); err != nil {
		return err
	}
	for _, name := range changed {
		if err := out.replace(name, s.Files[name]); err != nil {
			return err
		}
	}
	for name := range out.listed {
		if s.Files[name] != nil {
			continue
		}
		if _, err := out.own(name); err == nil {
			if err := root.Remove(name); err != nil {
				return out.failed(name, err)
			}
		}
	}
	return out.writeManifest(now)
}

// output is the folder of a site.
type output struct {
	root    *os.Root
	earlier map[written]bool
	listed  map[string]bool // the names in earlier
}

func (o output) inTheWay(name string) error {
	return fmt.Errorf("%s is in the way: rfcgate site did not write it, or it has been changed since; move it, or name another folder with --out",
		filepath.Join(o.root.Name(), name))
}

func (o output) failed(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w; put that right, or name another folder with --out", filepath.Join(o.root.Name(), name), err)
}

// read returns a plain file. A link, to it or to its folder, is in the way.
func (o output) read(name string) ([]byte, error) {
	if folder := path.Dir(name); folder != "." {
		if info, err := o.root.Lstat(folder); err == nil && !info.IsDir() {
			return nil, o.inTheWay(folder)
		}
	}
	info, err := o.root.Lstat(name)
	if err != nil {
		return nil, o.failed(name, err)
	}
	if !info.Mode().IsRegular() {
		return nil, o.inTheWay(name)
	}
	return o.root.ReadFile(name)
}

// own returns a file that an earlier run wrote, or created and had no time to fill.
func (o output) own(name string) ([]byte, error) {
	content, err := o.read(name)
	if err == nil && !o.earlier[record(name, content)] && (len(content) > 0 || !o.listed[name]) {
		return nil, o.inTheWay(name)
	}
	return content, err
}

func (o output) readManifest() error {
	content, err := o.read(manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	lines, ours := strings.CutPrefix(string(content), manifestHeader)
	if !ours {
		return o.inTheWay(manifestFile)
	}
	for line := range strings.Lines(lines) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		o.earlier[written{sum, name}], o.listed[name] = true, true
	}
	return nil
}

func (o output) writeManifest(files map[written]bool) error {
	const staged = manifestFile + ".new"
	lines := make([]string, 0, len(files))
	for file := range files {
		lines = append(lines, file.sum+"  "+file.name+"\n")
	}
	slices.Sort(lines)
	if left, err := o.read(staged); err == nil && len(left) > 0 && !bytes.HasPrefix(left, []byte(manifestHeader)) {
		return o.inTheWay(staged)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := o.replace(staged, []byte(manifestHeader+strings.Join(lines, ""))); err != nil {
		return err
	}
	return o.root.Rename(staged, manifestFile)
}

// replace leaves no part of a file behind, which the next run would take for someone else's.
func (o output) replace(name string, content []byte) error {
	_ = o.root.Remove(name) // so that a hard link to it keeps its content
	err := o.root.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = o.root.WriteFile(name, content, 0o666)
	}
	if err != nil {
		_ = o.root.Remove(name)
		return o.failed(name, err)
	}
	return nil
}
