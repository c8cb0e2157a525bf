package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/rfcgate/rfcgate/register"
)

// survey finds the register in the repository to be copied, and says what is worth
// saying of it. A missing one is no error: the first raise starts it.
func (options *sandboxOptions) survey() string {
	root := os.DirFS(options.Repo)
	files, err := register.LoadLayout(root, options.layout)
	if err != nil {
		return "" // the bot reports files that it cannot read
	}
	if options.FirstFile = files.Register; files.Folder {
		return options.describeFolder(files)
	}
	if _, found := files.Content[files.Register]; found {
		return ""
	}
	var elsewhere []string
	for _, depth := range []string{"", "*/", "*/*/", "*/*/*/"} {
		matches, _ := fs.Glob(root, depth+"RFC.md") // the pattern is well formed
		for _, match := range matches {
			elsewhere = append(elsewhere, "--dir "+path.Dir(match))
		}
	}
	_, recorded := files.Content[register.LayoutFile]
	folder := register.FindProposals(root)
	if folder != "" && options.tryFolder && options.layout.Dir+options.layout.Ledger == "" && !recorded && len(elsewhere) == 0 {
		options.layout.Proposals = folder
		return fmt.Sprintf("%s To adopt the folder, run rfcgate init --proposals %s in the repository.", options.survey(), folder)
	}
	var advice []string
	if folder != "" {
		advice = append(advice, fmt.Sprintf("To use %s, which has one file for each entry, add --proposals %[1]s.", folder))
	}
	if len(elsewhere) > 0 {
		advice = append(advice, "To use an RFC.md that it does have, add "+strings.Join(elsewhere[:min(len(elsewhere), 5)], " or "))
	}
	if advice == nil {
		advice = []string{"If the register is elsewhere, name its folder with --dir or --proposals; or type /rfc raise to start one."}
	}
	return fmt.Sprintf("%s has no %s, so the channel starts with no cards. %s", options.Repo, files.Register, strings.Join(advice, " "))
}

// describeFolder counts a folder's proposals, and makes the page open on the last.
func (options *sandboxOptions) describeFolder(files register.Files) string {
	contents, err := register.Parse(files)
	if err != nil {
		return ""
	}
	options.FirstFile = path.Join(files.Register, "0000-my-proposal.md")
	undecided := 0
	for _, rfc := range contents.RFCs {
		if options.FirstFile = rfc.Path; rfc.State == register.Open || rfc.State == register.Parked {
			undecided++
		}
	}
	said := fmt.Sprintf("%s has one file for each proposal: %d in all, %d undecided.", files.Register, len(contents.RFCs), undecided)
	var unread []string
	for _, finding := range contents.Lint() {
		if finding.Rule == "unreadable-file" || finding.Rule == "unknown-status" {
			unread = append(unread, finding.Path)
		}
	}
	if len(unread) > 0 {
		said += fmt.Sprintf(" %d cannot be read in full, such as %s; rfcgate lint says why.", len(unread), unread[0])
	}
	return said
}
