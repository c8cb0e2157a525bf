package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/register"
)

// whereFlags adds the flags that every checkout command has.
func whereFlags(cmd *cobra.Command, where *checkout.Where) {
	flags := cmd.Flags()
	flags.StringVarP(&where.From, "directory", "C", "", "run as if started in `DIR`")
	flags.StringVar(&where.Dir, "dir", "", "the `FOLDER` of RFC.md (default: found, or docs/arch-decisions)")
	flags.StringVar(&where.Proposals, "proposals", "", "the `FOLDER` with one file for each proposal, in place of RFC.md (default: as init recorded)")
	flags.StringVar(&where.Ledger, "ledger", "", "`PATH` of ADR.md or of a folder of ADR files (default: found)")
	_ = cmd.MarkFlagDirname("directory")
	_ = cmd.MarkFlagDirname("dir")
	_ = cmd.MarkFlagDirname("proposals")
}

// withPath adds a command's optional PATH argument.
func withPath(where checkout.Where, args []string) checkout.Where {
	if len(args) > 0 {
		where.Path = args[0]
	}
	return where
}

// under takes a file's relative name from the folder of -C, as git does.
func under(from, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(from, name)
}

func (a *app) findCheckout(where checkout.Where) (*checkout.Checkout, error) {
	c, err := checkout.Find(where)
	if err == nil {
		c.Notify = func(message string) { a.notef("%s", message) }
	}
	return c, err
}

// reading is a checkout's files at one moment, parsed.
type reading struct {
	*register.Register
	checkout *checkout.Checkout
	files    register.Files
}

func (a *app) readCheckout(ctx context.Context, where checkout.Where) (reading, error) {
	c, err := a.findCheckout(where)
	if err != nil {
		return reading{}, err
	}
	files, err := c.Read(ctx)
	if err != nil {
		return reading{}, located(c, err)
	}
	r, err := parseFiles(c, files)
	return r, located(c, err)
}

func parseFiles(c *checkout.Checkout, files register.Files) (reading, error) {
	parsed, err := register.Parse(files)
	return reading{parsed, c, files}, err
}

// located gives a file's error the path that the user would type.
func located(c *checkout.Checkout, err error) error {
	if unfit, ok := errors.AsType[*register.FileError](err); ok && unfit.Path != "" {
		shown := *unfit
		shown.Path = c.Display(unfit.Path)
		return &shown
	}
	return err
}

// registerPath is the register's file as the user would type it.
func (r reading) registerPath() string { return r.checkout.Display(r.files.Register) }

// absent returns an error if there is neither a register nor a ledger.
func (r reading) absent() error {
	_, hasRegister := r.files.Content[r.files.Register]
	_, hasLedger := r.files.Content[r.files.Ledger]
	if hasRegister || hasLedger || r.files.Folder || len(r.ADRs) > 0 || len(r.unreadFiles()) > 0 {
		return nil
	}
	if folder := r.checkout.FindProposals(); folder != "" {
		return fmt.Errorf("there is no %s; to use the proposals in %s, run rfcgate init --proposals %[2]s", r.registerPath(), r.checkout.Display(folder))
	}
	return fmt.Errorf("there is no %s; start one with rfcgate init, or say where yours is with -C or --dir", r.registerPath())
}

func givesLayout(where checkout.Where) bool { return where.Dir+where.Proposals+where.Ledger != "" }

// unadoptedFolder returns a folder with one file for each entry, if the repository has
// one, has no register, and nobody has said where that should be.
func unadoptedFolder(c *checkout.Checkout, where checkout.Where, files register.Files) string {
	_, started := files.Content[files.Register]
	_, recorded := files.Content[register.LayoutFile]
	if started || recorded || files.Folder || givesLayout(where) {
		return ""
	}
	return c.FindProposals()
}

// unreadFiles returns the findings on the files of a folder that cannot be read.
func (r reading) unreadFiles() []register.Finding {
	return slices.DeleteFunc(r.Lint(), func(f register.Finding) bool { return f.Rule != "unreadable-file" })
}

// rfc returns the entry that an id names, which must exist. Of two with one
// number in RFC.md it returns the first, since an edit then says what to do.
func (r reading) rfc(id string) (register.RFC, error) {
	found := r.Find(id)
	if len(found) > 1 && r.files.Folder {
		return register.RFC{}, fmt.Errorf("%d files go by %s; name one of them:%s", len(found), id, describeClaims(r.rfcClaims(found)))
	}
	if len(found) > 0 {
		return found[0], nil
	}
	if number, err := rfcArgument(id); err == nil && !r.files.Folder {
		id = number.String()
	} else if !r.files.Folder {
		return register.RFC{}, err
	}
	return register.RFC{}, cmp.Or(r.absent(), r.unread(id), fmt.Errorf("%s has no %s; rfcgate list shows what it has", r.registerPath(), id))
}

func (r reading) adr(id string) (register.ADR, error) {
	if found := r.FindADR(id); len(found) > 0 {
		return found[0], nil
	}
	number, err := adrArgument(id)
	if err != nil {
		return register.ADR{}, err
	}
	return register.ADR{}, cmp.Or(r.unread(number.String()),
		fmt.Errorf("%s has no %s; check the number, or name the ledger with --ledger", r.checkout.Display(r.files.Ledger), number))
}

// unread returns the error that keeps an entry from being read, if there is one.
func (r reading) unread(id string) error {
	for _, f := range r.Lint() {
		if (f.Severity == register.Error || f.Rule == "unreadable-file") && (f.Entry == id || strings.HasPrefix(f.Message, id+" ")) {
			return fmt.Errorf("%s:%d: %s; %s", r.checkout.Display(f.Path), f.Line, f.Message, f.Fix)
		}
	}
	return nil
}
