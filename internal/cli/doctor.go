package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/bot"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
)

func (a *app) doctorCommand() *cobra.Command {
	var (
		source        config.Source
		asJSON, trial bool
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Try the bot's set-up",
		Long: `Try all that serve needs, given the same flags and environment: the database,
the tokens and their scopes, the channel, the approvers, the repository, its
files and its branch rules. Each failure names its fix. Warnings exit with 0.

It changes nothing, unless you add --trial. Then it also makes each kind of write
once, in the channel and on a scratch branch, reads it back and takes it back.
The trial asks for every scope and permission of the manifests.`,
		Example: `  rfcgate doctor --repo example/shop --channel '#design' --approver @architects
  rfcgate doctor --trial --config /etc/rfcgate/rfcgate.yaml`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := a.loadSettings(source)
			if err != nil {
				return err
			}
			var trials []diagnosis.Writes
			if trial {
				trials = bot.Trials(settings)
			}
			return a.doctor(cmd.Context(), settings, trials, asJSON)
		},
	}
	settingsFlags(cmd, &source)
	cmd.Flags().BoolVar(&trial, "trial", false, "also write to Slack and GitHub, and take it back")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func (a *app) doctor(ctx context.Context, settings *config.Config, trials []diagnosis.Writes, asJSON bool) error {
	a.announce(trials)
	all := bot.Diagnose(ctx, settings)
	if err := ctx.Err(); err != nil {
		return err
	}
	p := a.printer()
	var heading string
	show := func(kind string, findings []diagnosis.Finding) {
		if !asJSON {
			heading = printFindings(p, heading, kind, findings)
			_ = p.flush() // the last flush reports an error again
		}
	}
	show("Register", all)
	for _, trial := range trials {
		// Nothing is printed until it has cleaned up: a write to a closed pipe ends the process.
		var findings []diagnosis.Finding
		trial.Perform(ctx, func(f diagnosis.Finding) { findings = append(findings, f) })
		show("Trial of", findings)
		all = append(all, findings...)
	}

	tally := map[diagnosis.Grade]int{}
	for _, f := range all {
		tally[f.Grade]++
	}
	var err error
	switch {
	case asJSON:
		err = a.printJSON(all)
	case ctx.Err() == nil: // the tally of an interrupted trial would read as a pass
		p.printf("\n%s, %s.\n", count(tally[diagnosis.Failed], "failure"), count(tally[diagnosis.Warned], "warning"))
		err = p.flush()
	}
	if err = cmp.Or(err, ctx.Err()); err == nil && tally[diagnosis.Failed] > 0 {
		return errReported
	}
	return err
}

// announce says what the trials will do, on standard error so that JSON stays whole.
func (a *app) announce(trials []diagnosis.Writes) {
	if len(trials) == 0 {
		return
	}
	plan := "after the usual checks, the trial will do this:\n"
	for _, trial := range trials {
		plan += "  - " + trial.Plan + "\n"
	}
	a.notef("%sCtrl-C stops it and cleans up. A second Ctrl-C stops it at once.\n", plan)
}

// printFindings heads each register's findings with kind and its name, unless that
// is the heading above them already. It returns the last heading.
func printFindings(p *printer, above, kind string, findings []diagnosis.Finding) string {
	colours := map[diagnosis.Grade]colour{diagnosis.Passed: green, diagnosis.Warned: yellow, diagnosis.Failed: red}
	for _, f := range findings {
		if heading := kind + " " + f.Register; f.Register != "" && heading != above {
			above = heading
			p.printf("\n")
			p.paint(bold, heading+"\n")
		}
		p.paint(colours[f.Grade], string(f.Grade))
		p.printf("  %s: %s\n", f.Subject, f.Detail)
		if f.Fix != "" {
			p.printf("      Fix: %s\n", f.Fix)
		}
	}
	return above
}
