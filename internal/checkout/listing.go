package checkout

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// InRepository returns the slash path from the repository's root to a file, which
// need not exist. That of a folder ends in a slash.
func (c *Checkout) InRepository(name string) (string, error) {
	full, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if !within(c.top, full) {
		full = resolved(full)
	}
	switch {
	case !within(c.top, full):
		return "", fmt.Errorf("%s is outside the repository %s; give a path within it, or name the repository with -C", name, c.top)
	case isDir(full):
		return relative(c.top, full) + "/", nil
	}
	return relative(c.top, full), nil
}

// Paths lists the files below some folders, from the repository's root. It leaves
// out those that git ignores.
func (c *Checkout) Paths(ctx context.Context, folders ...string) (names []string, err error) {
	if c.InGit() {
		args := append([]string{"--literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, folders...)
		// Without git itself, the disk will do.
		if out, err := c.gitCommand(ctx, args...).Output(); err == nil {
			return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), nil
		}
	}
	for _, folder := range folders {
		err = fs.WalkDir(os.DirFS(c.top), filepath.ToSlash(filepath.Clean(folder)), func(name string, entry fs.DirEntry, unread error) error {
			if unread == nil && entry.IsDir() && entry.Name() == ".git" {
				return fs.SkipDir
			} else if unread == nil && !entry.IsDir() {
				names = append(names, name)
			}
			return ctx.Err()
		})
	}
	return names, err
}
