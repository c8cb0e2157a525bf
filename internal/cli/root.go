// Package cli holds the commands, their output, and the wiring of the other
// packages. It holds no rule about the files or about who may rule.
package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
)

// app is the process, as the commands see it.
type app struct {
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer
	getenv func(string) string
}

// Main runs one command line, without the program's name, and returns the exit
// status. Cancelling ctx asks the command to stop.
func Main(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer, getenv func(string) string) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, getenv: getenv}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	addBuiltIns(root)
	ran := false
	noteRun(root, &ran)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !ran {
		err = usageError{err}
	}
	return a.exit(cmd, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rfcgate",
		Short: "A design-review gate: RFCs and ADRs in git, rulings in Slack",
		Long: `rfcgate runs a team's design review. Proposals live in RFC.md and decisions in
ADR.md; approvers rule in Slack, and each ruling arrives as a pull request.

Exit status: 0 success, 1 a lint error or a refusal, 2 wrong usage.`,
		Example: `  rfcgate demo
  rfcgate init
  rfcgate raise --title "Keep carts in Redis" --proposal "A deploy empties them."
  rfcgate list --status open`,
		Version:       programVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("rfcgate {{.Version}}\n")

	addGroup(root, "Run the bot:", a.demoCommand(), a.serveCommand(), a.sandboxCommand(), a.auditCommand(), a.backupCommand(), a.restoredCommand())
	addGroup(root, "Read a checkout:", a.listCommand(), a.showCommand(), a.searchCommand(), a.forCommand(), a.lintCommand(), a.siteCommand())
	addGroup(root, "Edit a checkout:", a.raiseCommand(), a.reviseCommand(), a.renumberCommand())
	addGroup(root, "Record a ruling in a checkout:", a.promoteCommand(), a.withdrawCommand(), a.parkCommand(),
		a.reactivateCommand(), a.settleCommand(), a.holdCommand(), a.amendCommand(), a.deprecateCommand())
	addGroup(root, "Set up:", a.initCommand(), a.manifestCommand(), a.doctorCommand(), a.mergeDriverCommand(), a.mcpCommand())
	addMemoryHelp(root)
	return root
}

// addGroup adds commands under one heading of the help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
		root.AddCommand(cmd)
	}
}

// addBuiltIns adds cobra's help and completion, which by themselves answer an
// unknown topic or shell with status 0.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = cobra.ArbitraryArgs
	completion.Example = "  source <(rfcgate completion bash)\n  rfcgate completion zsh --help"
	completion.RunE = func(*cobra.Command, []string) error {
		return usagef("name a shell: bash, zsh, fish or powershell")
	}
}

// noteRun sets ran when any command's own code starts. An error before that is
// cobra's, about the command line.
func noteRun(cmd *cobra.Command, ran *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*ran = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		noteRun(child, ran)
	}
}
