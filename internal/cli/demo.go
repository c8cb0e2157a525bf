package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/bot"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/register"
)

func (a *app) demoCommand() *cobra.Command {
	var (
		options sandboxOptions
		level   string
	)
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the bot in a browser, with stand-ins for Slack and GitHub",
		Long: `Run the real bot against stand-ins for Slack and GitHub, and print the address
of a page on which you play the people. It needs git, and no account or network.`,
		Example: `  rfcgate demo
  rfcgate demo --repo ~/src/shop
  rfcgate demo --repo ~/src/shop --dir design
  rfcgate demo --repo ~/src/rfcs --proposals text`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := a.logger("text", level)
			if err != nil {
				return err
			}
			options.Register = sandbox.ReviewSettings
			options.tryFolder = true
			return a.withSandbox(cmd.Context(), options, func(box *sandbox.Sandbox) error {
				// The bot sees none of the user's environment, so no real token or database.
				settings, err := config.Load(config.Source{File: box.Config, Getenv: box.Getenv})
				if err != nil {
					return err
				}
				ended := make(chan error, 1)
				go func() { ended <- bot.Run(cmd.Context(), settings, log) }()
				for box.Slack.Sockets() == 0 {
					select {
					case err := <-ended:
						return err
					case <-time.After(10 * time.Millisecond):
					}
				}
				a.invite(box.URL)
				return <-ended
			})
		},
	}
	sandboxFlags(cmd, &options)
	cmd.Flags().StringVar(&level, "log-level", "warn", "the least `LEVEL` of the bot's log to show")
	return cmd
}

func (a *app) invite(url string) {
	p := a.printer()
	p.printf("The demo is at ")
	p.paint(bold, url)
	p.printf("\nSlack and GitHub are stand-ins, and nothing leaves this machine. Stop it with Ctrl-C.\n")
	_ = p.flush() // the demo runs whether or not anyone reads this
}

func (a *app) sandboxCommand() *cobra.Command {
	var options sandboxOptions
	cmd := &cobra.Command{
		Use:   "sandbox",
		Short: "Run the stand-ins for Slack and GitHub, to rehearse a set-up",
		Long: `Run the stand-ins alone, until interrupted. One line of JSON gives their address,
the repository's path, and the settings file and environment for serve or doctor.`,
		Example: `  rfcgate sandbox --repo . --state /tmp/rehearsal`,
		Args:    arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withSandbox(cmd.Context(), options, func(box *sandbox.Sandbox) error {
				if err := json.NewEncoder(a.stdout).Encode(box.Info); err != nil {
					return err
				}
				<-cmd.Context().Done()
				return nil
			})
		},
	}
	sandboxFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.App, "app", false, "give the bot a GitHub App's credentials in place of a token")
	return cmd
}

// sandboxOptions adds the settings that say where the repository keeps its register.
type sandboxOptions struct {
	sandbox.Options
	layout register.Layout
	// tryFolder uses a folder of proposals that is found, which is otherwise only offered.
	tryFolder bool
}

func sandboxFlags(cmd *cobra.Command, options *sandboxOptions) {
	flags := cmd.Flags()
	flags.StringVar(&options.Repo, "repo", "", "work on a copy of the files in `DIR` (default: a small sample)")
	flags.StringVar(&options.layout.Dir, "dir", "", "the `FOLDER` of RFC.md in the repository (default: docs/arch-decisions)")
	flags.StringVar(&options.layout.Proposals, "proposals", "", "the `FOLDER` with one file for each proposal, in place of RFC.md")
	flags.StringVar(&options.layout.Ledger, "ledger", "", "the `PATH` of ADR.md, or of a folder of ADR files, in the repository (default: found)")
	flags.StringVar(&options.State, "state", "", "keep the repository, settings and database in this new `DIR` (default: discard them)")
	flags.IntVar(&options.Port, "port", 0, "the `PORT` on 127.0.0.1 (default: any free one)")
	cmd.MarkFlagsMutuallyExclusive("dir", "proposals")
	_ = cmd.MarkFlagDirname("repo")
	_ = cmd.MarkFlagDirname("state")
}

// withSandbox keeps the stand-ins running until use returns, which may be after
// ctx ends: a bot needs them while it finishes its work.
func (a *app) withSandbox(ctx context.Context, options sandboxOptions, use func(*sandbox.Sandbox) error) (err error) {
	layout := &options.layout
	settings := []struct {
		name  string
		value *string
	}{{"dir", &layout.Dir}, {"proposals", &layout.Proposals}, {"ledger", &layout.Ledger}}
	for _, s := range settings {
		if *s.value = filepath.ToSlash(*s.value); !fs.ValidPath(path.Clean(*s.value)) {
			return usagef("--%s takes a path from the repository's root, such as docs/design", s.name)
		}
	}
	found := ""
	if options.Repo != "" {
		found = options.survey()
	}
	for _, s := range settings {
		if *s.value != "" {
			options.Register += fmt.Sprintf("%s: %q\n", s.name, path.Clean(*s.value))
		}
	}
	if options.State == "" {
		if options.State, err = os.MkdirTemp("", "rfcgate-sandbox-"); err != nil {
			return err
		}
		defer os.RemoveAll(options.State)
	}
	options.Site = options.buildSite
	box, err := sandbox.Start(context.WithoutCancel(ctx), options.Options)
	if err != nil {
		return err
	}
	defer box.Close()
	if found != "" {
		a.notef("%s", found)
	}
	return use(box)
}
