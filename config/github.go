package config

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// repository is a repository as someone named it.
type repository struct {
	name string // owner/name
	api  string // the REST root of its host, if a host was named
}

var (
	repoName    = pattern.Lazy(`^[a-z0-9][a-z0-9_-]*/[a-z0-9._-]*[a-z0-9_-][a-z0-9._-]*$`)
	scpRemote   = pattern.Lazy(`^(?:[\w.-]+@)?([\w.-]+):/?([^/\d][^:]*|\d[^/:]*/[^/:]+)$`)
	loginName   = pattern.Lazy(`^[a-z0-9][a-z0-9_-]*(\[bot\])?$`)
	teamName    = pattern.Lazy(`^[a-z0-9][a-z0-9_-]*/[a-z0-9._-]+$`)
	badRef      = pattern.Lazy(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[/-]|[/.]$|^@$`)
	placeholder = pattern.Lazy(`\{[^{}]*\}|[{}]`)
	trailerLine = pattern.Lazy(`^[A-Za-z0-9][A-Za-z0-9-]*: \S`)
)

// parseRepo reads owner/name, a clone URL, or the URL of any of a repository's pages.
func parseRepo(text string) (repository, error) {
	repo := repository{name: strings.Trim(strings.ToLower(text), "/")}
	if match := scpRemote().FindStringSubmatch(repo.name); match != nil {
		repo.name = "ssh://" + match[1] + "/" + match[2]
	} else if first, _, _ := strings.Cut(repo.name, "/"); strings.Contains(strings.Trim(first, "."), ".") {
		repo.name = "https://" + repo.name
	}
	if u, err := url.Parse(repo.name); err == nil && u.Host != "" {
		if _, has := u.User.Password(); has {
			return repository{}, errors.New("this URL holds a password; leave it out, and set GITHUB_TOKEN")
		}
		if u.Scheme != "http" && u.Scheme != "https" {
			u.Scheme, u.Host = "https", u.Hostname()
			if strings.HasPrefix(u.Host, "github.com-") { // the usual SSH alias for a second account
				u.Host = "github.com"
			}
		}
		if slices.Contains([]string{"gitlab.com", "bitbucket.org", "codeberg.org", "dev.azure.com"}, u.Host) {
			return repository{}, fmt.Errorf("%s is not GitHub, which the bot needs; name a repository there", u.Host)
		}
		parts := strings.Split(strings.Trim(u.Path, "/"), "/")
		repo = repository{strings.Join(parts[:min(2, len(parts))], "/"), apiRoot(u.Scheme, u.Host)}
	}
	repo.name = strings.TrimSuffix(repo.name, ".git")
	if !repoName().MatchString(repo.name) {
		return repository{}, fmt.Errorf("%q is not a repository; write owner/name, or its URL", text)
	}
	return repo, nil
}

// apiRoot returns the REST root that belongs to a GitHub host.
func apiRoot(scheme, host string) string {
	switch {
	case host == "github.com" || strings.HasSuffix(host, ".github.com"):
		return defaultGitHubAPI
	case strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + strings.TrimPrefix(host, "api.") + "/"
	}
	return scheme + "://" + host + "/api/v3/"
}

func parseGitHubAPI(text string) (string, error) {
	u, err := parseAPI(text, "https://HOST/api/v3/")
	if err != nil {
		return "", err
	}
	if u.Path == "" || u.Path == "/api" || u.Path == "/api/v3" {
		return apiRoot(u.Scheme, u.Host), nil
	}
	return u.String() + "/", nil
}

func parseBranch(text string) (string, error) {
	branch := strings.TrimPrefix(text, "refs/heads/")
	if branch == "" || badRef().MatchString(branch) {
		return "", fmt.Errorf("git allows no branch called %q; write a branch's name, such as main", text)
	}
	return branch, nil
}

func parseBranchPrefix(text string) (string, error) {
	if badRef().MatchString(text+"x") || strings.HasPrefix(text, "refs/") {
		return "", fmt.Errorf("%q cannot start a branch's name; use letters, digits, dashes and single slashes, as in rfcgate/", text)
	}
	return text, nil
}

func parseRepoPath(text string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
	inGit := slices.Contains(strings.Split(strings.ToLower(clean), "/"), ".git")
	if !fs.ValidPath(clean) || inGit || strings.HasPrefix(clean, "~") || strings.Contains(clean, ":/") || hasControl(clean) {
		return "", fmt.Errorf("%q is not among the repository's files; write a path from its root, such as docs/arch-decisions", text)
	}
	return clean, nil
}

// parseDir also takes the register's own path for its folder.
func parseDir(text string) (string, error) {
	dir, err := parseRepoPath(text)
	switch {
	case path.Base(dir) == "RFC.md":
		return path.Dir(dir), nil
	case strings.EqualFold(path.Ext(dir), ".md"):
		return "", fmt.Errorf("%q is a file; write the folder that holds RFC.md", text)
	}
	return dir, err
}

func parseProposals(text string) (string, error) {
	folder, err := parseRepoPath(text)
	if strings.EqualFold(path.Ext(folder), ".md") {
		return "", fmt.Errorf("%q is a file; write the folder that has one file for each proposal", text)
	}
	return folder, err
}

// parseNumbering reports whether a proposal takes its pull request's number.
func parseNumbering(text string) (bool, error) {
	if text != "next" && text != "pull_request" {
		return false, fmt.Errorf("%q is no way of numbering; write next or pull_request", text)
	}
	return text == "pull_request", nil
}

func parseLogin(text string) (string, error) {
	if login := strings.ToLower(strings.TrimPrefix(text, "@")); loginName().MatchString(login) {
		return login, nil
	}
	return "", fmt.Errorf("%q is not a GitHub login; write the name from the address of the person's profile", text)
}

func parseReviewer(text string) (string, error) {
	if name := strings.ToLower(strings.TrimPrefix(text, "@")); loginName().MatchString(name) || teamName().MatchString(name) {
		return name, nil
	}
	return "", fmt.Errorf("%q is not a reviewer; write a GitHub login, or a team as org/team", text)
}

func parseLabel(text string) (string, error) {
	if utf8.RuneCountInString(text) > 50 || hasControl(text) {
		return "", fmt.Errorf("%q cannot be a label; write one line of at most 50 characters", text)
	}
	return text, nil
}

func parseTitlePattern(text string) (string, error) {
	const fix = "use {summary}, {act}, {id} and {title}"
	used := placeholder().FindAllString(text, -1)
	for _, name := range used {
		if !slices.Contains([]string{"{summary}", "{act}", "{id}", "{title}"}, name) {
			return "", fmt.Errorf("%q is not a placeholder; %s", name, fix)
		}
	}
	if len(used) == 0 {
		return "", fmt.Errorf("every pull request would have the same title; %s", fix)
	}
	if hasControl(text) {
		return "", errors.New("a title is one line; remove the line break or tab")
	}
	return text, nil
}

func parseTrailer(text string) (string, error) {
	if !trailerLine().MatchString(text) || hasControl(text) {
		return "", fmt.Errorf(`%q is not a trailer; write one line such as "Signed-off-by: Bot <bot@example.com>"`, text)
	}
	return text, nil
}

func hasControl(text string) bool { return strings.ContainsFunc(text, unicode.IsControl) }
