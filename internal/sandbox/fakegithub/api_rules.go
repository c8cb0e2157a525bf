package fakegithub

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
)

func (r *Repo) classic(branch string) (Rules, bool) {
	sets := r.rulesets(branch)
	if i := slices.IndexFunc(sets, func(set Rules) bool { return set.Classic }); i >= 0 {
		return sets[i], true
	}
	return Rules{}, false
}

func (set Rules) checksJSON() object {
	level := "off"
	if len(set.RequiredChecks) > 0 {
		level = "non_admins"
	}
	return object{
		"enforcement_level": level, "contexts": append([]string{}, set.RequiredChecks...),
		"checks": each(set.RequiredChecks, func(name string) object {
			if set.ChecksFromApp {
				return object{"context": name, "app_id": AppID}
			}
			return object{"context": name, "app_id": nil}
		}),
	}
}

func getProtection(req *request) (any, error) {
	set, protected := req.repo.classic(req.params["branch"])
	if !protected {
		return nil, refuse(http.StatusNotFound, "Branch not protected")
	}
	out := object{
		"required_linear_history": object{"enabled": set.LinearHistory},
		"required_signatures":     object{"enabled": set.SignedCommits, "url": req.server.APIURL() + req.path[1:] + "/required_signatures"},
		"allow_force_pushes":      object{"enabled": !set.NoForcePush},
		"allow_deletions":         object{"enabled": !set.NoDeletion},
	}
	if len(set.RequiredChecks) > 0 {
		out["required_status_checks"] = set.checksJSON().with(object{"strict": set.UpToDate})
	}
	if set.needsPull() {
		out["required_pull_request_reviews"] = object{
			"dismiss_stale_reviews": set.DismissStale, "require_code_owner_reviews": false, "required_approving_review_count": set.Reviews,
		}
	}
	return out, nil
}

// getRules leaves classic protection out, as GitHub does.
func getRules(req *request) (any, error) {
	r, branch := req.repo, req.params["branch"]
	var rules []any
	for i, set := range r.rulesets(branch) {
		for _, rule := range set.rulesJSON(r.queueMethod(branch)) {
			if !set.Classic {
				rules = append(rules, rule.with(object{"ruleset_source_type": "Repository", "ruleset_source": r.name, "ruleset_id": i + 1}))
			}
		}
	}
	return paged(req, rules), nil
}

func (set Rules) rulesJSON(queueMethod string) []object {
	var rules []object
	add := func(applies bool, kind string, parameters object) {
		if applies && parameters == nil {
			rules = append(rules, object{"type": kind})
		} else if applies {
			rules = append(rules, object{"type": kind, "parameters": parameters})
		}
	}
	add(set.NoCreation, "creation", nil)
	add(set.NoDeletion, "deletion", nil)
	add(set.NoForcePush, "non_fast_forward", nil)
	add(set.LinearHistory, "required_linear_history", nil)
	add(set.SignedCommits, "required_signatures", nil)
	methods := set.MergeMethods
	if len(methods) == 0 {
		methods = []string{MergeCommit, Squash, Rebase}
	}
	add(set.needsPull(), "pull_request", object{
		"required_approving_review_count": set.Reviews, "dismiss_stale_reviews_on_push": set.DismissStale, "allowed_merge_methods": methods,
		"require_code_owner_review": false, "require_last_push_approval": false, "required_review_thread_resolution": false,
	})
	add(len(set.RequiredChecks) > 0, "required_status_checks", object{
		"strict_required_status_checks_policy": set.UpToDate,
		"required_status_checks": each(set.RequiredChecks, func(name string) object {
			if set.ChecksFromApp {
				return object{"context": name, "integration_id": AppID}
			}
			return object{"context": name}
		}),
	})
	add(set.MergeQueue, "merge_queue", object{
		"merge_method": strings.ToUpper(queueMethod), "grouping_strategy": "ALLGREEN", "check_response_timeout_minutes": 60,
		"max_entries_to_build": 5, "max_entries_to_merge": 5, "min_entries_to_merge": 1, "min_entries_to_merge_wait_minutes": 0,
	})
	add(set.NoUpdate, "update", nil)
	pattern := func(kind string, re *regexp.Regexp) {
		if re != nil {
			add(true, kind, object{"operator": "regex", "pattern": re.String()})
		}
	}
	pattern("commit_message_pattern", set.MessagePattern)
	pattern("commit_author_email_pattern", set.EmailPattern)
	pattern("branch_name_pattern", set.NamePattern)
	return rules
}
