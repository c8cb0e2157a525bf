package checkout

import (
	"context"
	"net/url"
	"strings"
)

// Top returns the folder of the git work tree, or without git that of the project.
func (c *Checkout) Top() string { return c.top }

// WebURL returns the address of the repository on GitHub, by its remote origin, or "".
func (c *Checkout) WebURL(ctx context.Context) string {
	if !c.InGit() {
		return ""
	}
	remote, _ := c.git(ctx, "config", "remote.origin.url")
	return webURL(remote)
}

// webURL leaves out any user name or token that the remote's address holds.
func webURL(remote string) string {
	if !strings.Contains(remote, "://") { // git@host:owner/name
		remote = "ssh://" + strings.Replace(remote, ":", "/", 1)
	}
	u, err := url.Parse(remote)
	if err != nil || !strings.HasPrefix(u.Hostname(), "github.") && !strings.HasSuffix(u.Hostname(), ".ghe.com") {
		return ""
	}
	if u.Scheme != "https" {
		u.Host = u.Hostname()
	}
	return "https://" + u.Host + strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), ".git")
}
