package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/register"
)

// editFlags are the flags of every command that edits an entry.
type editFlags struct {
	where          checkout.Where
	dryRun, asJSON bool
	by, date       string
}

// add adds them to a command. Scripts may pass --by and --date to every edit, so
// those that a command has no use for are named in unused, and only hidden.
func (f *editFlags) add(cmd *cobra.Command, unused ...string) {
	flags := cmd.Flags()
	flags.StringVar(&f.by, "by", "", "`NAME` of who rules (default: git's user.name)")
	flags.StringVar(&f.date, "date", "", "the day to record, as `YYYY-MM-DD` (default: today)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the diff and write nothing")
	flags.BoolVar(&f.asJSON, "json", false, "print the outcome as a JSON object")
	for _, name := range unused {
		_ = flags.MarkHidden(name)
	}
	whereFlags(cmd, &f.where)
	flags.SortFlags = false
}

func (f *editFlags) moment() (time.Time, error) {
	if f.date == "" {
		return time.Now(), nil
	}
	return dateFlag("--date", f.date)
}

// dateFlag returns a day's start in UTC, where no ledger's way of writing it moves it to another.
func dateFlag(name, value string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(value))
	if err != nil {
		return day, usagef("%s: %q is not a date; write it as YYYY-MM-DD", name, value)
	}
	return day, nil
}

// stamp says who rules, and when.
func (f *editFlags) stamp(ctx context.Context, c *checkout.Checkout) (register.Stamp, error) {
	at, err := f.moment()
	if err != nil {
		return register.Stamp{}, err
	}
	by := strings.TrimSpace(f.by)
	if by == "" {
		by = c.UserName(ctx)
	}
	if by == "" {
		return register.Stamp{}, usagef("a ruling records who made it, and git has no user.name here; pass --by NAME")
	}
	return register.Stamp{By: by, At: at}, nil
}

// plan is an edit, with the id of its entry.
type plan struct {
	edit register.Edit
	id   string
	// tell returns the line to print once it is written, given the RFC as it then is.
	tell func(register.RFC) string
}

func saying(line string) func(register.RFC) string { return func(register.RFC) string { return line } }

// planner decides on an edit, given the files as they are under the lock.
// It may be called more than once.
type planner func(r reading) (plan, error)

// edit carries out one edit of a checkout, and reports it.
func (a *app) edit(ctx context.Context, c *checkout.Checkout, f *editFlags, decide planner) error {
	var p plan
	made, err := makeChange(ctx, c, f.dryRun, func(files register.Files) (register.Files, error) {
		r, err := parseFiles(c, files)
		if err == nil {
			p, err = decide(r)
		}
		if err != nil {
			return files, err
		}
		return r.Apply(p.edit)
	})
	if err != nil {
		return located(c, err)
	}
	rfc, err := made.subject(p.id)
	switch {
	case err != nil:
		return err
	case f.asJSON:
		return a.printOutcome(made, p, rfc, f.dryRun)
	case len(made.paths()) == 0:
		a.notef("nothing to change: %s already reads so", p.id)
		return nil
	case f.dryRun:
		return a.printDiff(made)
	}
	_, err = fmt.Fprintln(a.stdout, printable(p.tell(rfc)))
	return err
}

// outcome is an edit's --json. Programs depend on it: only add to it.
type outcome struct {
	ID      string   `json:"id"`
	Status  string   `json:"status"` // after the edit
	ADR     string   `json:"adr"`
	Changed []string `json:"changed"`
	Diff    string   `json:"diff,omitempty"` // of a dry run
}

// subject returns the RFC that an edit was of, as it reads afterwards, or the zero RFC
// for an edit of the ledger. In a folder, the edit may have given it another name.
func (c change) subject(id string) (register.RFC, error) {
	after, err := register.Parse(c.after)
	if err != nil {
		return register.RFC{}, err
	}
	for _, rfc := range after.RFCs {
		if _, existed := c.before.Content[rfc.Path]; rfc.Path != "" && !existed {
			return rfc, nil
		}
	}
	found, changed := after.Find(id), c.paths()
	if len(found) == 0 {
		return register.RFC{}, nil
	}
	return found[max(slices.IndexFunc(found, func(rfc register.RFC) bool { return slices.Contains(changed, rfc.Path) }), 0)], nil
}

func (a *app) printOutcome(made change, p plan, rfc register.RFC, dryRun bool) error {
	out := outcome{ID: p.id, Changed: []string{}}
	if rfc.Text != "" {
		out.ID, out.Status, out.ADR = rfc.ID(), string(rfc.State), append(rfc.ADRIDs(), "")[0]
	}
	switch p.edit.(type) {
	case register.Deprecate, register.AmendADR:
		after, err := register.Parse(made.after)
		if err != nil {
			return err
		}
		for _, adr := range after.FindADR(p.id) {
			out.Status = adr.Phrase
		}
	}
	for _, name := range made.paths() {
		out.Changed = append(out.Changed, made.checkout.Display(name))
	}
	if dryRun {
		out.Diff = made.diff()
	}
	return a.printJSON(out)
}
