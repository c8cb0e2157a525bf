package fakegithub

import "fmt"

// RestorePulls gives a repository that has no pull requests those that Pulls
// returned in another, with their statuses and comments. Push their commits and
// branches first. Forks, reviews and the merge queue are not restored.
func (r *Repo) RestorePulls(pulls []Pull) error {
	return r.act(func() error {
		for _, was := range pulls {
			if err := r.restore(was); err != nil {
				return fmt.Errorf("pull request %d: %w", was.Number, err)
			}
		}
		return nil
	})
}

func (r *Repo) restore(was Pull) (err error) {
	if next := len(r.pulls) + 1; was.Number != next {
		return unprocessable("the next number is %d", next)
	}
	p := &pull{
		id: r.server.nextID(), number: was.Number, title: was.Title, body: was.Body, user: was.User, branch: was.Branch, base: was.Base,
		draft: was.Draft, labels: was.Labels, reviewers: was.Reviewers, mergedBy: was.MergedBy, created: r.server.now(), baseAt: r.branches[was.Base],
	}
	if p.head, err = r.git.Commit(was.Head); err != nil {
		return err
	}
	if was.State != "open" {
		p.closed = r.server.now()
	}
	if was.Merge != "" {
		if p.merge, err = r.git.Commit(was.Merge); err != nil {
			return err
		}
		p.baseAt = p.merge.Parent()
	}
	r.pulls = append(r.pulls, p)
	r.touch(p, "", p.user)
	for _, status := range was.Checks {
		if _, err := r.addStatus(was.Head, status); err != nil {
			return err
		}
	}
	for _, comment := range was.Comments {
		if _, err := r.addComment(p, comment.By, comment.Body); err != nil {
			return err
		}
	}
	return nil
}
