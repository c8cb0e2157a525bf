package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/register"
)

func (a *app) initCommand() *cobra.Command {
	var (
		where  checkout.Where
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Start a register, or adopt a folder of proposals",
		Long: `Write whichever of RFC.md and ADR.md is missing, and say how to set up the merge
driver. A repository that already keeps a file for each RFC or ADR gets no RFC.md
unasked: adopt that folder with --proposals, or keep it as the ledger with --dir.

--proposals, --dir and --ledger are recorded in ` + register.LayoutFile + `, so that
no other command needs them.`,
		Example: `  rfcgate init
  rfcgate init --proposals docs/decisions
  rfcgate init --dir docs/rfcs --ledger docs/adr`,
		Args: arguments("[PATH]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.findCheckout(withPath(where, args))
			if err != nil {
				return err
			}
			return a.initFiles(cmd.Context(), c, where, dryRun)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the diff and write nothing")
	whereFlags(cmd, &where)
	return cmd
}

// initFiles writes the missing files and, if the user gave one, the layout.
func (a *app) initFiles(ctx context.Context, c *checkout.Checkout, where checkout.Where, dryRun bool) error {
	var offer string // a folder that could be the register
	made, err := makeChange(ctx, c, dryRun, func(files register.Files) (register.Files, error) {
		if offer = unadoptedFolder(c, where, files); offer != "" {
			return files, nil
		}
		files, err := register.Init(files)
		if err != nil || !givesLayout(where) {
			return files, err
		}
		layout := register.Layout{Dir: path.Dir(files.Register), Ledger: c.Given().Ledger}
		if files.Folder {
			layout.Dir, layout.Proposals = "", files.Register
		}
		return register.RecordLayout(files, layout)
	})
	if err != nil {
		return located(c, err)
	}
	after, p := made.after, a.printer()
	if offer != "" {
		return offerFolder(p, c, after, offer)
	}
	if dryRun {
		return a.printDiff(made)
	}
	for _, name := range slices.Compact([]string{after.Register, after.Ledger}) {
		if slices.Contains(made.paths(), name) {
			p.printf("Created %s\n", c.Display(name))
		} else {
			p.printf("Using %s\n", c.Display(name))
		}
	}
	if slices.Contains(made.paths(), register.LayoutFile) {
		p.printf("Recorded that in %s; commit it\n", c.Display(register.LayoutFile))
	}
	if after.Folder {
		return a.describeFolder(p, c, after)
	}
	p.printf("\nTo let git merge entry by entry, add to .gitattributes at the repository's root:\n\n")
	for _, name := range []string{after.Register, after.Ledger} {
		if _, isFile := after.Content[name]; isFile {
			p.printf("    %s merge=rfcgate\n", attributePattern(c.FromTop(name)))
		}
	}
	p.printf("\nand run once in each clone:\n\n    %s\n", mergeDriverSetup)
	return p.flush()
}

// offerFolder says how to adopt a folder that init has found, and left alone.
func offerFolder(p *printer, c *checkout.Checkout, files register.Files, folder string) error {
	purpose := "To start an RFC.md all the same"
	if folder == files.Ledger {
		p.printf("Using %s\n\n", c.Display(folder))
		purpose = "To propose in an RFC.md, and write only the decisions there"
	}
	p.printf("%s has one file for each entry, so no RFC.md was started beside it.\n\n", c.Display(folder))
	p.printf("To propose and decide in that folder, run:\n\n    rfcgate init --proposals %s\n\n", c.Display(folder))
	p.printf("%s, run:\n\n    rfcgate init --dir %s\n", purpose, c.Display(path.Dir(files.Register)))
	return p.flush()
}

// describeFolder says how a folder of proposals reads, and what to do next.
func (a *app) describeFolder(p *printer, c *checkout.Checkout, files register.Files) error {
	r, err := parseFiles(c, files)
	if err != nil {
		return located(c, err)
	}
	tally := map[string]int{}
	for _, rfc := range r.RFCs {
		tally[string(rfc.State)]++
	}
	states := ""
	for _, state := range stateNames {
		if tally[state] > 0 {
			states += fmt.Sprintf(", %d %s", tally[state], state)
		}
	}
	p.printf("\nIt has %s%s.\n", count(len(r.RFCs), "proposal"), strings.Replace(states, ",", ":", 1))
	p.printf("See them with rfcgate list, and start one with rfcgate raise.\n")
	defer a.noteDoubts(r, func(string) bool { return true })
	if other := c.FindProposals(); len(r.RFCs) == 0 && other != "" && other != files.Register && other != files.Ledger {
		defer a.notef("%s has one file for each entry; if you meant that folder, put it in place of %s in %s", other, files.Register, c.Display(register.LayoutFile))
	}
	return p.flush()
}

// attributePattern spells a path so that .gitattributes matches that file alone.
func attributePattern(name string) string {
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
	if strings.ContainsAny(pattern, " \t\"") {
		return strconv.Quote(pattern)
	}
	return pattern
}
