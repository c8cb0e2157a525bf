package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

var lintFormats = []string{"text", "json", "github"}

type lintFlags struct {
	where               checkout.Where
	base, format        string
	fix, dryRun, asJSON bool
}

func (a *app) lintCommand() *cobra.Command {
	var f lintFlags
	cmd := &cobra.Command{
		Use:   "lint [PATH]",
		Short: "Check the register and the ledger",
		Long: `Check the register, the ledger and the thread files. PATH is a repository's root,
the register's folder or its file. Errors give exit status 1; warnings do not.`,
		Example: `  rfcgate lint
  rfcgate lint --fix
  rfcgate lint --base origin/main --format github`,
		Args: arguments("[PATH]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			c, err := a.findCheckout(withPath(f.where, args))
			if err != nil {
				return err
			}
			return a.lint(cmd.Context(), c, f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.base, "base", "", "also find what was deleted, rewritten or needs a ruling since the branch left `REF`")
	flags.BoolVar(&f.fix, "fix", false, "fix what is mechanical, then report the rest")
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --fix: print the diff and write nothing")
	flags.StringVar(&f.format, "format", "text", "`FORMAT` of the findings: text, json or github")
	flags.BoolVar(&f.asJSON, "json", false, "the same as --format json")
	completeWords(cmd, "format", lintFormats)
	whereFlags(cmd, &f.where)
	return cmd
}

func (f *lintFlags) check(cmd *cobra.Command) error {
	f.format = strings.ToLower(f.format)
	switch {
	case !slices.Contains(lintFormats, f.format):
		return usagef("%q is not a format; choose from %s", f.format, strings.Join(lintFormats, ", "))
	case f.asJSON && cmd.Flags().Changed("format") && f.format != "json":
		return usagef("--json and --format %s disagree; give one", f.format)
	case cmd.Flags().Changed("base") && f.base == "":
		return usagef("--base is empty; name a branch or a commit")
	case f.asJSON:
		f.format = "json"
	}
	if f.dryRun && (!f.fix || f.format != "text") {
		return usagef("--dry-run shows what --fix would change; give it with --fix, in the text format")
	}
	return nil
}

func (a *app) lint(ctx context.Context, c *checkout.Checkout, f lintFlags) error {
	findings, err := a.findings(ctx, c, f)
	// An unfit file is a finding too, so that it reaches JSON and annotations.
	if unfit, ok := errors.AsType[*register.FileError](err); ok {
		message, fix, _ := strings.Cut(unfit.Message, "; ")
		findings = []register.Finding{{Path: unfit.Path, Line: unfit.Line, Rule: "unreadable-file", Severity: register.Error, Message: message, Fix: fix}}
	} else if err != nil {
		return err
	}
	if err := a.printFindings(c, findings, f.format); err != nil {
		return err
	}
	if countErrors(findings) > 0 {
		return errReported
	}
	return nil
}

func (a *app) findings(ctx context.Context, c *checkout.Checkout, f lintFlags) ([]register.Finding, error) {
	compare, err := a.lintBase(ctx, c, f.base)
	if err != nil {
		return nil, err
	}
	if f.fix {
		if err := a.fix(ctx, c, f.dryRun); err != nil {
			return nil, err
		}
	}
	files, err := c.Read(ctx)
	if err != nil {
		return nil, err
	}
	r, err := parseFiles(c, files)
	if err != nil {
		return nil, err
	}
	unmatched, err := query.UnmatchedPatterns(r.Register, func() ([]string, error) { return c.Paths(ctx, ".") })
	if err != nil {
		return nil, err
	}
	findings := append(r.Lint(), unmatched...)
	if compare != nil {
		if files, err = c.WithOtherFiles(files); err != nil {
			return nil, err
		}
		now, err := register.Parse(files)
		if err != nil {
			return nil, err
		}
		findings = append(findings, compare(now)...)
	}
	if len(findings) == 0 {
		return nil, r.absent()
	}
	return findings, nil
}

// lintBase returns what compares the working files with ref's, or nil.
func (a *app) lintBase(ctx context.Context, c *checkout.Checkout, ref string) (func(*register.Register) []register.Finding, error) {
	if ref == "" {
		return nil, nil
	}
	files, err := c.Base(ctx, ref)
	if _, unfit := errors.AsType[*register.FileError](err); unfit {
		a.notef("not compared with %s, whose files cannot be read: %v", ref, err)
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	base, err := register.Parse(files)
	if unfit, ok := errors.AsType[*register.FileError](err); ok {
		a.notef("checked as a repair of %s, whose files cannot be read: %v", ref, err)
		return func(now *register.Register) []register.Finding {
			return review.RepairFindings(files, now.Files(), unfit.Path)
		}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("--base: %w", err)
	}
	if (reading{base, c, files}).absent() != nil {
		a.notef("not compared with %s, which has no %s", ref, c.FromTop(files.Register))
	}
	return func(now *register.Register) []register.Finding { return review.Findings(base, now) }, nil
}

func (a *app) fix(ctx context.Context, c *checkout.Checkout, dryRun bool) error {
	made, err := makeChange(ctx, c, dryRun, register.Fix)
	if err != nil {
		return err
	}
	if dryRun {
		return a.printDiff(made)
	}
	for _, name := range made.paths() {
		a.notef("fixed %s", c.Display(name))
	}
	return nil
}
