package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// memoryFlags matter only in a repository that keeps the memory convention.
var memoryFlags = []string{"serves", "thread", "new-thread", "close-thread", "formalizes"}

// addMemoryHelp gives the convention a help topic, and its flags a heading of
// their own in each command's help.
func addMemoryHelp(root *cobra.Command) {
	root.AddCommand(&cobra.Command{
		Use:   "memory",
		Short: "Threads, facts and Serves, for a repository with a memory/ folder",
		Long: `Some repositories keep their agents' working memory under memory/. There, edits
also keep these files in step. Other repositories need none of this.

Threads, in memory/open-threads/thread-ID.md, track work:
  rfcgate raise --thread ID ...          point from that thread file, or create it
  rfcgate raise --new-thread ...         create one named after the title
  rfcgate promote --close-thread ...     tick its box; withdraw takes this too

Facts are listed in memory/continuity.md:
  rfcgate promote --formalizes ID ...    tag that fact with the new ADR

The vision is memory/vision.md:
  rfcgate raise --serves ID ...          name the vision that an RFC serves

docs/memory.md in the manual has an example.`,
	})
	usage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		group := &pflag.FlagSet{}
		for _, name := range memoryFlags {
			if flag := cmd.Flags().Lookup(name); flag != nil {
				group.AddFlag(new(*flag))
				flag.Hidden = true // only here, so that a shell still completes it
			}
		}
		err := usage(cmd)
		if err == nil && group.HasFlags() {
			_, err = fmt.Fprintf(cmd.OutOrStderr(), "\nFlags for a memory/ folder (see rfcgate help memory):\n%s", group.FlagUsages())
		}
		return err
	})
}
