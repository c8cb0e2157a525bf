package ghsync

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
)

// addLabelsAndReviewers leaves alone each kind of which the pull request has some
// already, since people may have chosen among them.
func (r *Repository) addLabelsAndReviewers(ctx context.Context, p writtenPull) error {
	owner, name := r.session.Names()
	labels := r.settings.PullRequests.Labels
	if !slices.ContainsFunc(p.Labels, func(l struct{ Name string }) bool { return containsFold(labels, l.Name) }) {
		err := r.addEach(labels, "label a pull request", labelFix, func(some []string) error {
			_, _, err := r.session.Issues.AddLabelsToIssue(ctx, owner, name, int(p.Number), some)
			return err
		})
		if err != nil {
			return err
		}
	}
	people, teams, err := r.missingReviewers(ctx, p)
	if err != nil {
		return err
	}
	request := func(of github.ReviewersRequest) error {
		_, _, err := r.session.PullRequests.RequestReviewers(ctx, owner, name, int(p.Number), of)
		return err
	}
	err = r.addEach(people, "request a review", personFix, func(some []string) error { return request(github.ReviewersRequest{Reviewers: some}) })
	if err != nil {
		return err
	}
	return r.addEach(teams, "request a review", r.teamFix, func(some []string) error { return request(github.ReviewersRequest{TeamReviewers: some}) })
}

// addEach adds items one by one if GitHub refuses them together, as it does for a
// single bad one. A refused item is only logged: it must not hold up a ruling.
func (r *Repository) addEach(items []string, action string, fix func(item string) string, add func([]string) error) error {
	if len(items) == 0 {
		return nil
	}
	err := add(items)
	failure := r.session.Explain(err, action, api.WritePulls)
	if status := api.Status(err); status != http.StatusUnprocessableEntity && status != http.StatusForbidden {
		return failure
	}
	if len(items) == 1 {
		r.warnOnce("GitHub refused to "+action+". "+fix(items[0]), err)
		return nil
	}
	for _, item := range items {
		if err := r.addEach([]string{item}, action, fix, add); err != nil {
			return err
		}
	}
	return nil
}

// missingReviewers returns logins and teams' slugs; none once anyone has reviewed.
func (r *Repository) missingReviewers(ctx context.Context, p writtenPull) (people, teams []string, _ error) {
	for _, reviewer := range r.settings.PullRequests.Reviewers {
		if _, slug, isTeam := strings.Cut(reviewer, "/"); isTeam {
			teams = append(teams, slug)
		} else if !strings.EqualFold(reviewer, p.User.Login) { // nobody reviews their own
			people = append(people, reviewer)
		}
	}
	if slices.ContainsFunc(p.People, func(a account) bool { return containsFold(people, a.Login) }) {
		people = nil
	}
	if slices.ContainsFunc(p.Teams, func(t struct{ Slug string }) bool { return containsFold(teams, t.Slug) }) {
		teams = nil
	}
	if len(people)+len(teams) == 0 {
		return nil, nil, nil
	}
	var reviews []struct{}
	_, err := r.session.Get(ctx, r.pullURL(p.Number)+"/reviews?per_page=1", &reviews)
	if len(reviews) > 0 || err != nil && api.Status(err) != http.StatusNotFound {
		return nil, nil, r.session.Explain(err, "list reviews", api.ReadPulls)
	}
	return people, teams, nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func labelFix(label string) string {
	return fmt.Sprintf("Create the label %s in the repository, or take it out of pull_requests.labels.", label)
}

func personFix(login string) string {
	return fmt.Sprintf("Give %s access, or take them out of pull_requests.reviewers.", login)
}

func (r *Repository) teamFix(slug string) string {
	return fmt.Sprintf("%s Check too that the team %s exists, and has access to the repository.", r.session.Grant(api.ReadMembers), slug)
}

// diagnoseLabelsAndReviewers reports those that GitHub would refuse.
func (r *Repository) diagnoseLabelsAndReviewers(ctx context.Context) []diagnosis.Finding {
	var findings []diagnosis.Finding
	expect := func(path string, otherwise diagnosis.Finding) {
		_, err := r.session.Get(ctx, path, nil)
		if status := api.Status(err); status == http.StatusNotFound || status == http.StatusForbidden {
			findings = append(findings, otherwise)
		}
	}
	for _, label := range r.settings.PullRequests.Labels {
		expect(r.session.Path("/labels/"+url.PathEscape(label)),
			labelsTrial.Warn("There is no label "+label+", and creating one takes write access to Issues.", labelFix(label)))
	}
	owner, _ := r.session.Names()
	for _, reviewer := range r.settings.PullRequests.Reviewers {
		if _, slug, isTeam := strings.Cut(reviewer, "/"); isTeam {
			expect("orgs/"+api.Escape(owner+"/teams/"+slug)+"/members?per_page=1",
				reviewersTrial.Warn("The bot cannot see the team "+owner+"/"+slug+", so it cannot request its review.", r.teamFix(slug)))
		} else {
			expect(r.session.Path("/collaborators/"+api.Escape(reviewer)),
				reviewersTrial.Warn(reviewer+" is no collaborator, so GitHub will refuse to request their review.", personFix(reviewer)))
		}
	}
	return findings
}
