package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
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
  rfcgate demo --repo ~/src/shop --dir design`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := a.logger("text", level)
			if err != nil {
				return err
			}
			options.Register = sandbox.ReviewSettings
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
	dir, ledger string
}

func sandboxFlags(cmd *cobra.Command, options *sandboxOptions) {
	flags := cmd.Flags()
	flags.StringVar(&options.Repo, "repo", "", "work on a copy of the files in `DIR` (default: a small sample)")
	flags.StringVar(&options.dir, "dir", "", "the `FOLDER` of RFC.md in the repository (default: docs/arch-decisions)")
	flags.StringVar(&options.ledger, "ledger", "", "the `PATH` of ADR.md, or of a folder of ADR files, in the repository (default: found)")
	flags.StringVar(&options.State, "state", "", "keep the repository, settings and database in this new `DIR` (default: discard them)")
	flags.IntVar(&options.Port, "port", 0, "the `PORT` on 127.0.0.1 (default: any free one)")
	_ = cmd.MarkFlagDirname("repo")
	_ = cmd.MarkFlagDirname("state")
}

// withSandbox keeps the stand-ins running until use returns, which may be after
// ctx ends: a bot needs them while it finishes its work.
func (a *app) withSandbox(ctx context.Context, options sandboxOptions, use func(*sandbox.Sandbox) error) (err error) {
	for _, setting := range [][2]string{{"dir", options.dir}, {"ledger", options.ledger}} {
		name, value := setting[0], filepath.ToSlash(setting[1])
		if !fs.ValidPath(path.Clean(value)) {
			return usagef("--%s takes a path from the repository's root, such as docs/design", name)
		}
		if value != "" {
			options.Register += fmt.Sprintf("%s: %q\n", name, path.Clean(value))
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
	if options.Repo != "" {
		a.noteMissingRegister(options)
	}
	return use(box)
}

// noteMissingRegister explains an empty channel. That is no error: the first raise starts a register.
func (a *app) noteMissingRegister(options sandboxOptions) {
	root := os.DirFS(options.Repo)
	files, err := register.Load(root, filepath.ToSlash(options.dir), filepath.ToSlash(options.ledger))
	if _, found := files.Content[files.Register]; found || err != nil {
		return // the bot reports files that it cannot read
	}
	if folder := register.FindProposals(root); folder != "" && options.dir == "" {
		a.notef("%s has no %s, but %s has one file for each entry. To try that folder, run rfcgate init --proposals %[3]s there first.", options.Repo, files.Register, folder)
		return
	}
	var elsewhere []string
	for _, depth := range []string{"", "*/", "*/*/", "*/*/*/"} {
		matches, _ := fs.Glob(root, depth+"RFC.md") // the pattern is well formed
		for _, match := range matches {
			elsewhere = append(elsewhere, "--dir "+path.Dir(match))
		}
	}
	advice := "If the register is elsewhere, name its folder with --dir; or type /rfc raise to start one."
	if len(elsewhere) > 0 {
		advice = "To use an RFC.md that it does have, add " + strings.Join(elsewhere[:min(len(elsewhere), 5)], " or ")
	}
	a.notef("%s has no %s, so the channel starts with no cards. %s", options.Repo, files.Register, advice)
}
