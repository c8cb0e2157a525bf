package cli

import (
	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/internal/store"
)

func (a *app) backupCommand() *cobra.Command {
	var source config.Source
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the SQLite database, even while the bot runs",
		Long: `Copy the SQLite database to a new FILE, as it is at one moment. The bot may be
running. To restore a copy, stop the bot, remove the database with its -wal and
-shm files, and put the copy in its place. The bot then asks again for each ruling
that has not landed. For PostgreSQL, use pg_dump, and see rfcgate restored --help.`,
		Example: `  rfcgate backup before-upgrade.db
  rfcgate backup --config /etc/rfcgate/rfcgate.yaml "rfcgate-$(date +%F).db"`,
		Args: arguments("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			database, err := a.findDatabase(source)
			if err != nil {
				return err
			}
			if err := store.Backup(cmd.Context(), database.Reveal(), args[0]); err != nil {
				return err
			}
			a.notef("copied %s to %s", database, args[0])
			return nil
		},
	}
	databaseFlags(cmd, &source)
	return cmd
}

func (a *app) restoredCommand() *cobra.Command {
	var source config.Source
	cmd := &cobra.Command{
		Use:   "restored",
		Short: "Mark the database as restored from an earlier copy",
		Long: `A copy cannot know which of its rulings were undone after it was made. Run this
after restoring one and before starting the bot, which then asks again for each
ruling that has not landed. A copy from rfcgate backup has this mark already.`,
		Example: `  rfcgate restored --config /etc/rfcgate/rfcgate.yaml`,
		Args:    arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			database, err := a.findDatabase(source)
			if err != nil {
				return err
			}
			if err := store.MarkRestored(cmd.Context(), database.Reveal()); err != nil {
				return err
			}
			a.notef("marked %s; the bot will ask again for each ruling that has not landed", database)
			return nil
		},
	}
	databaseFlags(cmd, &source)
	return cmd
}
