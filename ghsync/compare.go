package ghsync

import (
	"context"
	"net/http"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/gate"
)

// maxCompared is how many files GitHub lists in a comparison.
const maxCompared = 300

// comparison is what one commit has that another lacks. It is zero if they share
// no history, or if GitHub does not know one of them.
type comparison struct {
	Status    string `json:"status"`
	MergeBase struct {
		SHA gate.SHA `json:"sha"`
	} `json:"merge_base_commit"`
	Total   int            `json:"total_commits"`
	Commits []listedCommit `json:"commits"`
	Files   []struct {
		Name     string `json:"filename"`
		Previous string `json:"previous_filename"`
		Status   string `json:"status"`
	} `json:"files"`
	// brief is set where GitHub could list neither the commits nor the files.
	brief bool
}

type listedCommit struct {
	SHA     gate.SHA `json:"sha"`
	Author  account  `json:"author"`
	Parents []struct {
		SHA gate.SHA `json:"sha"`
	} `json:"parents"`
}

type account struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// compare tells what to has that from lacks. Everything descends from an empty from.
func (r *Repository) compare(ctx context.Context, from, to gate.SHA) (comparison, error) {
	switch {
	case from == to || from == "":
		return comparison{Status: "identical"}, nil
	case to == "":
		return comparison{}, nil
	}
	url := r.compareURL(from, to)
	var found comparison
	_, err := r.session.Get(ctx, url, &found)
	if api.TooMuch(err) {
		found, err = r.compareBriefly(ctx, url)
	}
	if api.Status(err) == http.StatusNotFound {
		return comparison{}, nil
	}
	return found, r.session.Explain(err, "compare two commits", api.ReadContents)
}

func (r *Repository) compareURL(from, to gate.SHA) string {
	return r.session.Path("/compare/" + string(from) + "..." + string(to))
}

// compareBriefly does without the diff, which GitHub may give up on and puts on
// the first page alone. It then asks for the whole again, lest that was an outage.
func (r *Repository) compareBriefly(ctx context.Context, url string) (comparison, error) {
	var brief, whole comparison
	if _, err := r.session.Get(ctx, url+"?per_page=1&page=2", &brief); err != nil {
		return comparison{}, err
	}
	if _, err := r.session.Get(ctx, url, &whole); !api.TooMuch(err) {
		return whole, err
	}
	return comparison{Status: brief.Status, MergeBase: brief.MergeBase, Total: brief.Total, brief: true}, nil
}

func (c comparison) descends() bool { return c.Status == "ahead" || c.Status == "identical" }

// commits returns those that are listed, and whether that is all of them.
func (c comparison) commits() (listed []gate.SHA, all bool) {
	for _, commit := range c.Commits {
		listed = append(listed, commit.SHA)
	}
	return listed, len(listed) >= c.Total
}

// paths returns those that changed, a renamed file's two included, and whether that is all of them.
func (c comparison) paths() (listed []string, all bool) {
	for _, file := range c.Files {
		listed = append(listed, file.Name)
		if file.Previous != "" {
			listed = append(listed, file.Previous)
		}
	}
	return listed, !c.brief && len(c.Files) < maxCompared
}

// added returns the listed paths that are new.
func (c comparison) added() (listed []string) {
	for _, file := range c.Files {
		if file.Status == "added" {
			listed = append(listed, file.Name)
		}
	}
	return listed
}
