package ghsync

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/ghsync/internal/gitfs"
	"github.com/rfcgate/rfcgate/ghsync/internal/text"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Repository is one register's folder on one base branch. It implements
// reconcile.Repository, whose contracts hold; calls to it must not overlap.
type Repository struct {
	settings config.Register
	check    string // the status's name
	style    text.Style
	session  *api.Session
	objects  *gitfs.Cache
	log      *slog.Logger
	client   *Client
	id       atomic.Int64 // GitHub's; webhooks read it
	// idle holds the commits whose other checks mean nothing to the bot; webhooks read it.
	idle atomic.Pointer[map[gate.SHA]bool]

	// The rest spares calls, and can all be read again.
	info      repoInfo
	infoPoll  api.Poll[repoInfo]
	basePoll  api.Poll[ref]
	base      *version      // as last reported
	stored    *gitfs.Commit // Watch.Files, until there is a base
	branches  branchMemory
	pulls     pullMemory
	changes   map[gate.SHA]*inspection // by a pull request's head
	reviewed  map[gate.SHA]*inspection // by an earlier commit that was approved
	reviews   map[gate.PullNumber]*reviewMemory
	trials    map[gate.SHA]*gate.Change
	checks    map[gate.SHA]*checks // by the head of one of the bot's pull requests
	baseRules optionalList[rule]   // read while there are checks
	warned    map[string]bool
	statuses  statusMemory
	commented map[gate.PullNumber]sentComment // lately
	doubts    doubts                          // a Read that succeeds clears them
	sweeping  bool                            // a thorough Read failed part of the way, and the next carries on
}

var _ reconcile.Repository = (*Repository)(nil)

func newRepository(c *Client, settings config.Register, check string) *Repository {
	return &Repository{
		settings: settings, check: check,
		style:   text.Style{Pattern: settings.PullRequests.Title, Trailers: settings.PullRequests.Trailers},
		session: c.service.Session(settings.Repo), objects: c.objects, client: c,
		changes: map[gate.SHA]*inspection{}, checks: map[gate.SHA]*checks{}, doubts: doubts{},
		branches: branchMemory{moves: map[string]move{}, refusals: doubts{}},
		pulls:    pullMemory{absent: map[gate.PullNumber]bool{}, results: map[gate.PullNumber]result{}, latest: map[gate.PullNumber]sightedPull{}},
		log:      slog.With("register", settings.Name), warned: map[string]bool{}, commented: map[gate.PullNumber]sentComment{},
	}
}

// warnOnce logs what the bot works around. The cause may be nil.
func (r *Repository) warnOnce(warning string, cause error) {
	if !r.warned[warning] {
		r.warned[warning] = true
		r.log.Warn(warning, "error", cause)
	}
}

// repoInfo is GitHub's record of a repository.
type repoInfo struct {
	ID            int64  `json:"id"`
	NodeID        string `json:"node_id"`
	FullName      string `json:"full_name"`
	URL           string `json:"html_url"`
	DefaultBranch string `json:"default_branch"`
	Private       bool   `json:"private"`
	Archived      bool   `json:"archived"`
	Permissions   struct {
		Push *bool `json:"push"`
	} `json:"permissions"`
	// These are left out for a credential that may not see them.
	AllowSquash *bool `json:"allow_squash_merge"`
	AllowMerge  *bool `json:"allow_merge_commit"`
	AllowRebase *bool `json:"allow_rebase_merge"`
}

func (r *Repository) fetchInfo(ctx context.Context) (repoInfo, error) {
	info, err := r.infoPoll.Get(ctx, r.session, r.session.Path(""))
	if api.Status(err) == http.StatusNotFound && r.session.Lost() {
		info, err = r.infoPoll.Get(ctx, r.session, r.session.Path(""))
	}
	switch {
	case api.Status(err) == http.StatusNotFound:
		return info, &reconcile.Failure{
			Cause: fmt.Sprintf("GitHub shows no repository %s to this credential.", r.session.Repo()),
			Fix:   "Check the repository's name and github.api_url. " + r.session.Grant(api.WriteContents),
		}
	case err == nil && (info.ID == 0 || info.FullName == ""):
		return info, &reconcile.Failure{Cause: "The answer did not come from GitHub's API.", Fix: "Check github.api_url, and any proxy on the way."}
	}
	return info, r.session.Explain(err, "show the repository", api.ReadMetadata)
}

// adopt follows the repository through a change of its name or its default branch.
func (r *Repository) adopt(info repoInfo) {
	r.info = info
	r.id.Store(info.ID)
	r.session.Rename(info.FullName)
}

// identify makes sure that the repository's record has been read once.
func (r *Repository) identify(ctx context.Context) error {
	if r.info.ID != 0 {
		return nil
	}
	info, err := r.fetchInfo(ctx)
	if err == nil {
		r.adopt(info)
	}
	return err
}

func (r *Repository) baseName() string {
	if r.settings.Base != "" {
		return r.settings.Base
	}
	return r.info.DefaultBranch
}

func (r *Repository) describe() gate.Repo {
	base := api.Escape(r.baseName())
	return gate.Repo{
		ID: r.info.ID, Name: r.info.FullName, Base: r.baseName(),
		ViewURL: r.info.URL + "/blob/" + base + "/",
		EditURL: r.info.URL + "/edit/" + base + "/",
		PullURL: r.info.URL + "/pull/",
	}
}
