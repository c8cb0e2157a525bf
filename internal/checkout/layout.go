package checkout

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rfcgate/rfcgate/register"
)

// Given returns the parts of the layout that the user gave or that the search found.
func (c *Checkout) Given() register.Layout {
	given := register.Layout{Proposals: c.proposals, Ledger: c.ledger}
	if c.proposals == "" && !c.recorded {
		given.Dir = c.dir
	}
	return given
}

// layoutIn is Given, with the working layout for a commit from before the layout file.
func (c *Checkout) layoutIn(root fs.FS) register.Layout {
	given := c.Given()
	if _, err := fs.Stat(root, register.LayoutFile); err == nil || !exists(c.onDisk(register.LayoutFile)) {
		return given
	}
	files, err := register.LoadLayout(newDisk(c.root), given)
	if err != nil {
		return given
	}
	if files.Folder {
		return register.Layout{Proposals: files.Register, Ledger: files.Ledger, Statuses: files.Statuses}
	}
	return register.Layout{Dir: path.Dir(files.Register), Ledger: files.Ledger}
}

// FindProposals returns a folder that seems to hold one file for each proposal, or "".
func (c *Checkout) FindProposals() string { return register.FindProposals(newDisk(c.root)) }

// loadWorking reads the files from the disk, and tells which proposals are new.
func (c *Checkout) loadWorking(ctx context.Context) (register.Files, error) {
	files, err := c.load(newDisk(c.root))
	if err == nil && files.Folder {
		files.Unmerged = c.unmerged(ctx, files)
		slices.Sort(files.Unmerged)
	}
	return files, err
}

var placeholderName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(^|[-_/])(000+|xxx+)[-_][^/]*$`) })

// unmerged returns the proposals that the published branch lacks. Where that has none
// to go by, it returns those that wait for their number.
func (c *Checkout) unmerged(ctx context.Context, files register.Files) (names []string) {
	published := map[string]bool{}
	if commit := c.publishedCommit(ctx); commit != "" {
		listing, _ := c.git(ctx, "ls-tree", "-r", "-z", "--full-tree", "--name-only", commit, "--", c.FromTop(files.Register))
		for name := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
			published[name] = true
		}
	}
	for name := range files.Content {
		inFolder := files.Register == "." || strings.HasPrefix(name, files.Register+"/")
		if inFolder && !published[c.FromTop(name)] && (len(published) > 0 || placeholderName().MatchString(name)) {
			names = append(names, name)
		}
	}
	if len(published) > 0 || len(names) == 0 {
		return names
	}
	r, err := register.Parse(files)
	if err != nil {
		return names
	}
	first := r.Find("0") // MADR's first decision has that number
	return slices.DeleteFunc(names, func(name string) bool { return len(first) > 0 && first[0].Path == name })
}
