package ghsync

import (
	"slices"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Whoever may bypass a ruleset passes all its rules, not only the one about reviews.
// So the bot holds itself to the rest, and does not bypass where it cannot.

// keptRules are those that a pull request of the bot's meets, or that onlyReview checks.
var keptRules = []string{
	"pull_request", "required_status_checks", "creation", "deletion", "non_fast_forward", "required_linear_history", "copilot_code_review",
}

// onlyReview reports whether a ruleset's demand for reviews is all that blocks a pull
// request whose checks, as far as they show, have passed.
func (r *Repository) onlyReview(p gate.Pull) bool {
	c, onBase := r.checks[p.Head], rules(r.baseRules.items)
	if !r.settings.BypassReviews || p.Readiness != gate.NeedsReview || p.Draft || p.Change == nil || !onBase.has("pull_request") {
		return false
	}
	if c.runs.denied || c.statuses.denied {
		r.warnOnce("bypass_reviews is not used, because the bot cannot see every check. Run it as a GitHub App that may read checks.", nil)
		return false
	}
	for _, rule := range onBase {
		switch {
		case rule.Parameters.UpToDate && p.Change.MergeBase != r.base.sha:
			return false
		case !slices.Contains(keptRules, rule.Type) && (rule.Type != "required_signatures" || !r.session.IsApp()):
			r.warnOnce("bypass_reviews is not used, because it might also bypass the base's rule "+rule.Type+".", nil)
			return false
		}
	}
	return true
}

var errNoBypass = &reconcile.Failure{
	Cause:  "GitHub did not let the bot merge without a review.",
	Fix:    "Add the bot to the bypass list of the ruleset that requires reviews, or turn bypass_reviews off.",
	Narrow: true,
}
