package ghsync

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// pull is GitHub's record of a pull request.
type pull struct {
	Number   gate.PullNumber `json:"number"`
	NodeID   string          `json:"node_id"`
	State    string          `json:"state"`
	Draft    bool            `json:"draft"`
	User     account         `json:"user"`
	Head     pullEnd         `json:"head"`
	Base     pullEnd         `json:"base"`
	Updated  time.Time       `json:"updated_at"`
	MergedAt time.Time       `json:"merged_at"`
	MergeSHA gate.SHA        `json:"merge_commit_sha"`
	// MergeState is left out of lists.
	MergeState string `json:"mergeable_state"`
}

func (p pull) merged() bool { return !p.MergedAt.IsZero() }

type pullEnd struct {
	Branch string   `json:"ref"`
	SHA    gate.SHA `json:"sha"`
	Repo   struct {
		ID int64 `json:"id"`
	} `json:"repo"`
}

// pullMemory is what is remembered of pull requests.
type pullMemory struct {
	open     api.List[pull]
	anyOpen  bool
	byBranch map[string]*api.List[pull]
	byNumber map[gate.PullNumber]*lookup
	absent   map[gate.PullNumber]bool // asking again would not be a 304
	results  map[gate.PullNumber]result
	// latest holds the newest record of the pull requests that the bot has read or
	// written, to stand in for a read that lags behind it.
	latest map[gate.PullNumber]sightedPull
}

type sightedPull struct {
	pull
	at time.Time
}

// newest takes in a record from GitHub, and returns it, unless an earlier one shows
// that it lags: it is unmerged after a merge, or open from before a closing.
func (m *pullMemory) newest(p pull) (_ pull, lags bool) {
	known := m.latest[p.Number].pull
	lags = known.merged() && !p.merged() || known.State == "closed" && p.State == "open" && p.Updated.Before(known.Updated)
	if lags {
		p = known
	}
	m.latest[p.Number] = sightedPull{p, time.Now()}
	return p, lags
}

// lookup is a pull request that is read on its own.
type lookup struct {
	poll api.Poll[pull]
	pull pull // zero if GitHub has none
}

func (m *pullMemory) remember(reported map[gate.PullNumber]pull) {
	maps.DeleteFunc(m.latest, func(_ gate.PullNumber, p sightedPull) bool { return time.Since(p.at) > longLag })
	maps.DeleteFunc(m.results, func(number gate.PullNumber, _ result) bool { return reported[number].Number == 0 })
}

// lookedUp returns those of these pull requests that were read on their own.
func (m *pullMemory) lookedUp(numbers []gate.PullNumber) []pull {
	var pulls []pull
	for _, number := range numbers {
		if known := m.byNumber[number]; known != nil {
			pulls = append(pulls, known.pull)
		}
	}
	return pulls
}

func (r *Repository) pullURL(number gate.PullNumber) string {
	return r.session.Path("/pulls/" + strconv.Itoa(int(number)))
}

func (r *Repository) branchPullsURL(branch, state string) string {
	owner, _ := r.session.Names()
	return r.session.Path("/pulls?" + url.Values{"head": {owner + ":" + branch}, "state": {state}}.Encode())
}

// openPulls lists the oldest first, so that a new one changes only the last page.
func (r *Repository) openPulls(ctx context.Context) ([]pull, error) {
	query := url.Values{"state": {"open"}, "base": {r.baseName()}, "sort": {"created"}, "direction": {"asc"}}
	open, err := r.pulls.open.Get(ctx, r.session, r.session.Path("/pulls?"+query.Encode()))
	return open, r.session.Explain(err, "list pull requests", api.ReadPulls)
}

// branchPulls lists the pull requests, in any state, of some of this repository's branches.
func (r *Repository) branchPulls(ctx context.Context, branches []string) ([]pull, error) {
	r.pulls.byBranch = retain(r.pulls.byBranch, branches)
	branches = slices.Sorted(maps.Keys(r.pulls.byBranch))
	lists := make([][]pull, len(branches))
	err := each(branches, func(branch string) (err error) {
		lists[slices.Index(branches, branch)], err = r.pulls.byBranch[branch].Get(ctx, r.session, r.branchPullsURL(branch, "all"))
		return err
	})
	return slices.DeleteFunc(slices.Concat(lists...), r.fromFork), r.session.Explain(err, "list pull requests", api.ReadPulls)
}

func (r *Repository) fromFork(p pull) bool { return p.Head.Repo.ID != r.info.ID }

// refreshLookups reads the bot's own pull requests, the awaited ones that were open
// last time, and the watched ones that were not.
func (r *Repository) refreshLookups(ctx context.Context, watch gate.Watch) error {
	numbers := slices.Clone(watch.Own)
	for _, number := range watch.Pulls {
		if known := r.pulls.byNumber[number]; known != nil && known.pull.State == "closed" {
			numbers = append(numbers, number)
		}
	}
	for _, number := range watch.Awaited {
		if known := r.pulls.byNumber[number]; known != nil && known.pull.State == "open" {
			numbers = append(numbers, number)
		}
	}
	r.pulls.byNumber = retain(r.pulls.byNumber, numbers)
	return r.lookUp(ctx, slices.Collect(maps.Keys(r.pulls.byNumber)))
}

func (r *Repository) lookUp(ctx context.Context, numbers []gate.PullNumber) error {
	return each(numbers, func(number gate.PullNumber) (err error) {
		known := r.pulls.byNumber[number]
		if known.pull, err = known.poll.Get(ctx, r.session, r.pullURL(number)); api.Status(err) == http.StatusNotFound {
			return nil
		}
		return r.session.Explain(err, "show a pull request", api.ReadPulls)
	})
}

// gather returns every pull request that a snapshot must report.
func (r *Repository) gather(ctx context.Context, watch gate.Watch, seen sighting) (map[gate.PullNumber]pull, error) {
	found := map[gate.PullNumber]pull{}
	for _, p := range slices.Concat(seen.open, seen.ofOurs) {
		found[p.Number] = p
	}
	var missing []gate.PullNumber
	for _, number := range watch.Pulls {
		if _, listed := found[number]; !listed && r.pulls.byNumber[number] == nil && !r.pulls.absent[number] {
			r.pulls.byNumber[number] = &lookup{}
			missing = append(missing, number)
		}
	}
	for _, number := range watch.Awaited { // a list does not tell of conflicts
		if found[number].State == "open" && r.pulls.byNumber[number] == nil {
			r.pulls.byNumber[number] = &lookup{}
			missing = append(missing, number)
		}
	}
	if err := r.lookUp(ctx, missing); err != nil {
		return nil, err
	}
	for number, known := range r.pulls.byNumber {
		if known.pull.Number != 0 {
			found[number] = known.pull
		}
	}
	for number, p := range found {
		delete(r.pulls.absent, number)
		var lags bool
		if found[number], lags = r.pulls.newest(p); lags && r.pulls.byNumber[number] == nil && !slices.Contains(watch.Pulls, number) {
			delete(found, number)
		}
	}
	for number := range r.pulls.byNumber {
		switch last, known := r.pulls.latest[number]; {
		case found[number].Number != 0:
		case known:
			found[number] = last.pull
		case slices.Contains(watch.Own, number) && !r.isOtherThan(watch.Repo) && !r.doubts.stands("there is no "+number.String(), longLag):
			return nil, errLagging
		default:
			r.pulls.absent[number] = true
		}
	}
	return found, nil
}

// report describes a pull request, all but its change, status and readiness.
func (r *Repository) report(ctx context.Context, p pull, branches map[string]gate.SHA) (gate.Pull, error) {
	report := gate.Pull{
		Number: p.Number, State: gate.PullClosed, Author: p.User.Login,
		Branch: p.Head.Branch, Head: p.Head.SHA, Draft: p.Draft, Fork: r.fromFork(p),
	}
	if p.Base.Branch != r.baseName() {
		report.OtherBase = p.Base.Branch
	}
	switch {
	case p.merged():
		merge, err := r.mergeResult(ctx, p)
		if err != nil {
			return gate.Pull{}, err
		}
		if merge.held {
			report.State, report.Result = gate.PullMerged, merge.files
		}
		report.Dropped = !merge.held && report.OtherBase == ""
	case p.State == "open" && report.OtherBase == "":
		report.State = gate.PullOpen
		if head := branches[p.Head.Branch]; head != "" && !report.Fork {
			report.Head = head // a pull request's own record can trail a push
		}
	}
	return report, nil
}
