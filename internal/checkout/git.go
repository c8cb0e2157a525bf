package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"strings"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// git runs git at the top of the work tree, and returns its output, trimmed.
func (c *Checkout) git(ctx context.Context, args ...string) (string, error) {
	out, err := c.gitCommand(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("git: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(out)), err
}

func (c *Checkout) gitCommand(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = c.top
	return cmd
}

// UserName returns git's user.name, or "".
func (c *Checkout) UserName(ctx context.Context) string {
	name, _ := c.git(ctx, "config", "user.name")
	return name
}

// Base returns the files as they were where HEAD parted from ref. Against ref's
// tip, a branch would seem to delete whatever ref has gained since.
func (c *Checkout) Base(ctx context.Context, ref string) (register.Files, error) {
	commit, err := c.resolve(ctx, ref)
	if err != nil {
		return register.Files{}, err
	}
	heads := []string{"merge-base", commit, "HEAD"}
	if merging, err := c.resolve(ctx, "MERGE_HEAD"); err == nil {
		heads = append(heads, merging)
	}
	fork, err := c.git(ctx, heads...)
	if err != nil {
		c.notify("HEAD shares no history with " + ref + " in this clone, so its tip is the base; a shallow clone needs git fetch --unshallow")
		fork = commit
	}
	return c.atCommit(ctx, fork, review.WithOtherFiles)
}

// WithOtherFiles adds the rest of the ledger's folder to the working files, as [Checkout.Base] does to its own.
func (c *Checkout) WithOtherFiles(files register.Files) (register.Files, error) {
	return review.WithOtherFiles(newDisk(c.root), files)
}

// Published returns the files of the branch that others build on: the default
// branch if there is one, or else HEAD. Where git cannot tell, there are none.
func (c *Checkout) Published(ctx context.Context) register.Files {
	commit := c.publishedCommit(ctx)
	if commit == "" {
		return register.Files{}
	}
	files, _ := c.atCommit(ctx, commit, nil)
	return files
}

func (c *Checkout) publishedCommit(ctx context.Context) string {
	for _, ref := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "HEAD"} {
		if commit, err := c.resolve(ctx, ref); err == nil {
			return commit
		}
	}
	return ""
}

// resolve returns the id of the commit that ref names.
func (c *Checkout) resolve(ctx context.Context, ref string) (string, error) {
	if !c.InGit() {
		return "", fmt.Errorf("%s is not in a git repository, so there is no %s to compare with", c.root, ref)
	}
	commit, err := c.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if _, silent := errors.AsType[*exec.ExitError](err); silent {
		return "", fmt.Errorf("git knows no commit called %q; check the name, or fetch it first", ref)
	}
	return commit, err
}

// atCommit loads a commit's files, and whatever extend, which may be nil, adds to them.
func (c *Checkout) atCommit(ctx context.Context, commit string, extend func(fs.FS, register.Files) (register.Files, error)) (register.Files, error) {
	tree, err := openTree(c.gitCommand(ctx, "cat-file", "--batch", "--follow-symlinks"), commit, c.FromTop("."))
	if err != nil {
		return register.Files{}, err
	}
	defer tree.close()
	files, err := c.load(tree)
	if err != nil || extend == nil {
		return files, err
	}
	return extend(tree, files)
}

// MergeLines merges three files line by line into ours, as git does without a
// merge driver, and reports whether that went without a conflict.
func MergeLines(ctx context.Context, ancestor, ours, theirs string) (clean bool, err error) {
	out, err := exec.CommandContext(ctx, "git", "merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", ours, ancestor, theirs).CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		// Statuses up to 127 count the conflicts.
		if code := exit.ExitCode(); code > 0 && code < 128 {
			return false, nil
		}
		return false, fmt.Errorf("git merge-file: %s", strings.TrimSpace(string(out)))
	}
	return err == nil, err
}
