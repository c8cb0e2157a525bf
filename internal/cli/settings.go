package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rfcgate/rfcgate/config"
)

// databaseFlags adds the flags that lead to the bot's database.
func databaseFlags(cmd *cobra.Command, source *config.Source) {
	flags := cmd.Flags()
	flags.StringVar(&source.File, "config", "", "the settings `FILE` (default: rfcgate.yaml, if there is one)")
	flags.StringVar(&source.Database, "database", "", "an SQLite `FILE` or a postgres:// URL (default: rfcgate.db)")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml")
}

// settingsFlags adds those, and the flags that stand in for a settings file.
func settingsFlags(cmd *cobra.Command, source *config.Source) {
	databaseFlags(cmd, source)
	flags := cmd.Flags()
	flags.StringVar(&source.Repo, "repo", "", "the `REPOSITORY`: owner/name, or its URL")
	flags.StringVar(&source.Dir, "dir", "", "the `FOLDER` of RFC.md in the repository (default: docs/arch-decisions)")
	flags.StringVar(&source.Proposals, "proposals", "", "the `FOLDER` with one file for each proposal, in place of RFC.md")
	flags.StringVar(&source.Channel, "channel", "", "the Slack `CHANNEL`: an id, or '#name'")
	flags.StringArrayVar(&source.Approvers, "approver", nil, "`WHO` may rule: an id, @group or email address; repeat it for more")
	flags.StringVar(&source.Listen, "listen", "", "the `HOST:PORT` for health, metrics, webhooks and Slack over HTTP")
	for _, name := range []string{"repo", "dir", "proposals", "channel", "approver", "listen"} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions)
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "approvers" { // as the file spells it
			name = "approver"
		}
		return pflag.NormalizedName(name)
	})
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if lacking, ok := errors.AsType[*pflag.ValueRequiredError](err); ok && lacking.GetSpecifiedName() == "channel" {
			return errors.New("--channel has no value; a shell takes #name for a comment, so write '#name'")
		}
		return err
	})
}

func (a *app) loadSettings(source config.Source) (*config.Config, error) {
	source.Getenv = a.getenv
	settings, err := config.Load(source)
	if err = listProblems(err); err != nil && a.getenv("SLACK_BOT_TOKEN")+a.getenv("SLACK_BOT_TOKEN_FILE") == "" {
		err = fmt.Errorf("%w\nRun 'rfcgate manifest' to create the apps that give these tokens, or 'rfcgate demo' to try the bot without them", err)
	}
	return settings, err
}

// findDatabase returns the database that serve would use.
func (a *app) findDatabase(source config.Source) (config.Database, error) {
	source.Getenv = a.getenv
	database, err := config.LoadDatabase(source)
	return database, listProblems(err)
}

// listProblems puts several problems under a heading.
func listProblems(err error) error {
	several, ok := err.(interface{ Unwrap() []error })
	if !ok || len(several.Unwrap()) < 2 {
		return err
	}
	return fmt.Errorf("the settings have %d problems:\n  %s", len(several.Unwrap()), strings.ReplaceAll(err.Error(), "\n", "\n  "))
}
