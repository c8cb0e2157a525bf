package cli

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/checkout"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/site"
	"github.com/rfcgate/rfcgate/register"
)

type siteOptions struct {
	where               checkout.Where
	out, title, repoURL string
}

func (a *app) siteCommand() *cobra.Command {
	var options siteOptions
	cmd := &cobra.Command{
		Use:   "site --out DIR",
		Short: "Write a static web site of the decisions and proposals",
		Long: `Write a site with what is in force and what is open, search, and a page for each
entry. It needs no server or network: open DIR/index.html, or publish DIR anywhere.
Only files that an earlier run wrote are replaced or removed.`,
		Example: `  rfcgate site --out _site
  rfcgate site -C ~/src/shop --out /tmp/decisions --title "The shop"`,
		Args: arguments(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.out == "" {
				return usagef("--out is missing; name the folder to write the site to")
			}
			if u := options.repoURL; u != "" && !strings.HasPrefix(u, "https://") && !strings.HasPrefix(u, "http://") {
				return usagef("--repo-url takes a web address, such as https://github.com/example/shop")
			}
			return a.writeSite(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.out, "out", "", "the `DIR` to write the site to")
	flags.StringVar(&options.title, "title", "", "the site's `NAME` (default: the repository's)")
	flags.StringVar(&options.repoURL, "repo-url", "", "the repository's web `ADDRESS`, for links to its files (default: origin, if on GitHub)")
	_ = cmd.MarkFlagDirname("out")
	whereFlags(cmd, &options.where)
	return cmd
}

func (a *app) writeSite(ctx context.Context, options siteOptions) error {
	r, err := a.readCheckout(ctx, options.where)
	if err == nil && r.absent() != nil && !givesLayout(options.where) {
		if options.where.Proposals = r.checkout.FindProposals(); options.where.Proposals != "" {
			a.notef("reading the proposals in %s; rfcgate init --proposals %[1]s records that for every command", options.where.Proposals)
			r, err = a.readCheckout(ctx, options.where)
		}
	}
	if err == nil {
		err = r.absent()
	}
	if err != nil {
		return err
	}
	top, err := os.OpenRoot(r.checkout.Top())
	if err != nil {
		return err
	}
	defer top.Close()
	source := site.Source{Title: filepath.Base(top.Name()), Register: r.Register, Files: r.files, Repository: top.FS(), Root: r.checkout.FromTop(".")}
	if web := strings.TrimRight(cmp.Or(options.repoURL, r.checkout.WebURL(ctx)), "/"); web != "" {
		source.Title, source.FileURL = path.Base(web), web+"/blob/HEAD/"
	}
	source.Title = cmp.Or(options.title, source.Title)
	built, err := site.Build(source)
	if err != nil {
		return err
	}
	out := under(options.where.From, options.out)
	if err := built.Write(out); err != nil {
		return err
	}
	for _, w := range built.Warnings {
		a.notef("%s:%d: %s", r.checkout.Display(w.Path), w.Line, w.Message)
	}
	p := a.printer()
	p.printf("Wrote %d pages. Open %s\n", built.Pages, filepath.Join(out, "index.html"))
	return p.flush()
}

// buildSite makes the site of the sandbox's repository.
func (options sandboxOptions) buildSite(repository fs.FS) (map[string][]byte, error) {
	files, err := register.LoadLayout(repository, options.layout)
	if err != nil {
		return nil, err
	}
	r, err := register.Parse(files)
	if err != nil {
		return nil, err
	}
	built, err := site.Build(site.Source{Title: sandbox.RepoName, Register: r, Files: files, Repository: repository})
	return built.Files, err
}
