package cli

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/register"
)

// wordingFlags are the parts of an RFC that its author writes.
type wordingFlags struct {
	title             string
	proposal, options longText
	appliesTo         []string
}

func (f *wordingFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.title, "title", "", "the RFC's `TITLE`")
	f.proposal.add(cmd, "proposal", "what is proposed and why, in Markdown")
	f.options.add(cmd, "options", `the choices, as "(a) ... (b) ..."`)
	cmd.Flags().StringArrayVar(&f.appliesTo, "applies-to", nil, "a path, glob or area that it governs; repeat for each `PATTERN`")
}

// patterns returns the value of register.Wording.AppliesTo. A flag is one pattern, or a list with commas.
func (f *wordingFlags) patterns() string {
	var all []string
	for _, given := range f.appliesTo {
		if given = strings.TrimSpace(given); strings.ContainsAny(given, ",\n") {
			all = append(all, given)
		} else if given != "" && given != register.NoPatterns {
			all = append(all, register.JoinPatterns([]string{given}))
		}
	}
	return strings.Join(all, ", ")
}

// letteringWarning tells the author of a slip in the letters of the options that they gave.
func (f *wordingFlags) letteringWarning() string {
	rfc, _ := register.ParseRFC("## RFC-0001\n**Status:** Open\n\n" + f.proposal.value + "\n\n**Options.**\n" + f.options.value)
	if slip := rfc.Advice(nil).LetteringSlip; slip != "" {
		return slip + " Letter them (a), (b), (c) in order, with rfcgate revise --options."
	}
	return ""
}

type raiseFlags struct {
	editFlags
	wording              wordingFlags
	serves, thread, link string
	newThread            bool
}

func (a *app) raiseCommand() *cobra.Command {
	var f raiseFlags
	cmd := &cobra.Command{
		Use:        "raise --title TITLE --proposal TEXT",
		SuggestFor: []string{"new", "add", "create", "propose"},
		Short:      "Add an RFC",
		Long: `Add an open RFC with the next free number, and print just its id. In a folder of
proposals, start a file from the template; it is numbered when it is promoted.`,
		Example: `  rfcgate raise --title "Keep carts in Redis" --proposal "A deploy empties them."
  rfcgate raise --title "Keep carts in Redis" --proposal-file carts.md \
    --options "(a) Redis. **Recommended.** (b) The orders database."`,
		Args:              arguments(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return a.raise(cmd, &f) },
	}
	f.wording.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.serves, "serves", "", "`ID` of the vision that it serves")
	flags.StringVar(&f.thread, "thread", "", "`ID` of a thread file to create or to point from")
	flags.BoolVar(&f.newThread, "new-thread", false, "create a thread file named after the title")
	flags.StringVar(&f.link, "link", "", "`URL` of where the question came up")
	cmd.MarkFlagsMutuallyExclusive("thread", "new-thread")
	f.add(cmd, "by")
	return cmd
}

func (a *app) raise(cmd *cobra.Command, f *raiseFlags) error {
	w := &f.wording
	if strings.TrimSpace(w.title) == "" {
		return usagef("--title is missing or empty; an RFC needs a title and a proposal")
	}
	at, err := f.moment()
	if err != nil {
		return err
	}
	c, err := a.findCheckout(f.where)
	if err != nil {
		return err
	}
	if err := a.readTexts(cmd, f.where.From, &w.proposal, &w.options); err != nil {
		return err
	}
	if err := w.proposal.required("say what is proposed, and why"); err != nil {
		return err
	}
	err = a.edit(cmd.Context(), c, &f.editFlags, func(r reading) (plan, error) {
		// Beside a folder of ADRs an RFC.md is no rival: that folder is its ledger.
		if folder := unadoptedFolder(c, f.where, r.files); folder != "" && folder != r.files.Ledger {
			return plan{}, fmt.Errorf("%s has one file for each proposal; to propose there, first run rfcgate init --proposals %[1]s, "+
				"or to start an RFC.md beside it, rfcgate init --dir %s", folder, path.Dir(r.files.Register))
		}
		raise := register.Raise{
			Number:  r.NextRFC(),
			Wording: register.Wording{Title: w.title, Proposal: w.proposal.value, Options: w.options.value, AppliesTo: w.patterns()},
			At:      at, Serves: f.serves, Thread: f.thread, Source: f.link,
		}
		if f.newThread && !r.Uses().Memory {
			return plan{}, errors.New("this repository keeps no thread files; leave out --new-thread, or add memory/open-threads/.gitkeep")
		} else if f.newThread {
			raise.Thread = register.ThreadID(w.title, raise.Number)
		}
		if r.files.Folder && f.newThread {
			return plan{}, errors.New("a proposal's file has no number for a thread to point at until it is promoted; leave out --new-thread")
		} else if r.files.Folder {
			raise.Number = 0
		}
		return plan{raise, raise.Number.String(), register.RFC.ID}, nil
	})
	return a.warnUnless(err, w.letteringWarning())
}
