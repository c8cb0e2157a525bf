package ghsync

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
)

// rule is one rule of a ruleset. go-github's own type fails on kinds that it does not know.
type rule struct {
	Type       string `json:"type"`
	Parameters struct {
		Methods  []string        `json:"allowed_merge_methods"`
		Checks   []requiredCheck `json:"required_status_checks"`
		Reviews  int             `json:"required_approving_review_count"`
		UpToDate bool            `json:"strict_required_status_checks_policy"`
		textRule
	} `json:"parameters"`
}

// textRule is what a rule demands of a branch's name, a message or an address.
type textRule struct {
	Operator string `json:"operator"`
	Pattern  string `json:"pattern"`
	Negate   bool   `json:"negate"`
}

// allows is false too for a pattern that it cannot read.
func (p textRule) allows(text string) bool {
	var matches bool
	switch p.Operator {
	case "starts_with":
		matches = strings.HasPrefix(text, p.Pattern)
	case "ends_with":
		matches = strings.HasSuffix(text, p.Pattern)
	case "contains":
		matches = strings.Contains(text, p.Pattern)
	case "regex":
		re, err := regexp.Compile(p.Pattern) // GitHub's syntax is RE2 too
		if err != nil {
			return false
		}
		matches = re.MatchString(text)
	default:
		return false
	}
	return matches != p.Negate
}

// String completes "must".
func (p textRule) String() string {
	verb := cmp.Or(map[string]string{"starts_with": "start with", "ends_with": "end with", "contains": "contain"}[p.Operator], "match")
	if p.Negate {
		verb = "not " + verb
	}
	return verb + " " + p.Pattern
}

type requiredCheck struct {
	Context string `json:"context"`
	App     int64  `json:"integration_id"`
}

type rules []rule

// rulesFor lists the rules on a branch, which need not exist. Classic branch
// protection is not among them, and a plan without rulesets has none.
func (r *Repository) rulesFor(ctx context.Context, branch string) (rules, error) {
	found, err := api.All[rule](ctx, r.session, r.rulesURL(branch))
	if status := api.Status(err); status == http.StatusForbidden || status == http.StatusNotFound {
		return nil, nil
	}
	return found, r.session.Explain(err, "list a branch's rules", api.ReadMetadata)
}

func (r *Repository) rulesURL(branch string) string {
	return r.session.Path("/rules/branches/" + api.Escape(branch))
}

func (rs rules) requiredChecks() []requiredCheck {
	var required []requiredCheck
	for _, r := range rs {
		required = append(required, r.Parameters.Checks...)
	}
	return required
}

func (rs rules) requireReviews() bool {
	return slices.ContainsFunc(rs, func(r rule) bool { return r.Parameters.Reviews > 0 })
}

func (rs rules) has(kind string) bool {
	return slices.ContainsFunc(rs, func(r rule) bool { return r.Type == kind })
}

func (rs rules) allowMethod(method string) bool {
	return !slices.ContainsFunc(rs, func(r rule) bool {
		return r.Type == "required_linear_history" && method == "merge" ||
			len(r.Parameters.Methods) > 0 && !slices.Contains(r.Parameters.Methods, method)
	})
}
