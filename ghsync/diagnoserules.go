package ghsync

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
)

func (r *Repository) diagnoseRules(ctx context.Context) []diagnosis.Finding {
	onBase, err := r.rulesFor(ctx, r.baseName())
	if err != nil {
		return []diagnosis.Finding{failed(rulesTrial, err)}
	}
	onOwn, err := r.rulesFor(ctx, r.sampleBranch())
	if err != nil {
		return []diagnosis.Finding{failed(rulesTrial, err)}
	}
	classic, err := r.classicProtection(ctx)
	if err != nil {
		return []diagnosis.Finding{failed(rulesTrial, err)}
	}
	findings := append(r.obstacles(onBase, onOwn), r.diagnoseCheck(onBase, classic))
	if len(r.settings.AutoMerge) > 0 {
		findings = append(findings, r.diagnoseAutoMerge(onBase, classic))
	}
	return findings
}

// sampleBranch and sampleAct have the form of the bot's own, to try patterns on.
func (r *Repository) sampleBranch() string {
	return r.settings.PullRequests.BranchPrefix + "rfc-0001-raise-0a1b2c"
}

var sampleAct = gate.Description{
	Summary: "Raise RFC-0001: Keep carts in Redis", Act: gate.Raise, Number: 1, Title: "Keep carts in Redis",
	What:     []message.Line{{{Text: "Raises RFC-0001."}}},
	Trailers: []gate.Trailer{{Name: "Rfcgate-Act", Value: "raise"}},
}

// obstacles only warns, because GitHub does not say who may bypass a rule.
func (r *Repository) obstacles(onBase, onOwn rules) []diagnosis.Finding {
	var findings []diagnosis.Finding
	warn := func(applies bool, detail, fix string) {
		if finding := rulesTrial.Warn(detail, fix); applies && !slices.Contains(findings, finding) {
			findings = append(findings, finding)
		}
	}
	exempt := fmt.Sprintf("Exempt %s* from that rule, or let the bot bypass it.", r.settings.PullRequests.BranchPrefix)
	warn(onOwn.has("creation"), "A rule restricts who may create the bot's branches.", exempt)
	warn(onOwn.has("non_fast_forward") || onOwn.has("update") || onOwn.has("pull_request"),
		"A rule forbids rewriting the bot's branches, so each repair opens a fresh pull request.", exempt)
	both := slices.Concat(onOwn, onBase)
	warn(both.has("required_signatures") && !r.session.IsApp(),
		"A rule requires signed commits, and GitHub does not sign a token's.", "Run the bot as a GitHub App.")
	warn(both.has("required_signatures") && r.session.IsApp() && r.session.OnServer(),
		"A rule requires signed commits, and Enterprise Server signs an App's only with web commit signing on.",
		"Run rfcgate doctor --trial, which shows whether it is. A site administrator can turn it on.")
	for i, rule := range both {
		switch p := rule.Parameters.textRule; rule.Type {
		case "branch_name_pattern":
			warn(i < len(onOwn) && !p.allows(r.sampleBranch()),
				fmt.Sprintf("A branch's name must %s, and the bot's are like %s.", p, r.sampleBranch()),
				"Set pull_requests.branch_prefix to fit, or let the bot bypass that rule.")
		case "commit_message_pattern":
			warn(!p.allows(r.style.Message(sampleAct)),
				fmt.Sprintf("A commit's message must %s, and the bot's start like %q.", p, r.style.Title(sampleAct)),
				"Set pull_requests.title or pull_requests.trailers to fit, or let the bot bypass that rule.")
		case "commit_author_email_pattern", "committer_email_pattern":
			warn(true, fmt.Sprintf("A commit's email address must %s, and GitHub chooses the bot's.", p),
				"Allow the address that rfcgate doctor --trial shows, or let the bot bypass that rule.")
		}
	}
	if findings == nil {
		return []diagnosis.Finding{rulesTrial.Pass("No ruleset stands in the bot's way.")}
	}
	return findings
}

// diagnoseAutoMerge goes by what GitHub calls blocked, which it does even for those
// who may bypass the rule.
func (r *Repository) diagnoseAutoMerge(onBase rules, classic protection) diagnosis.Finding {
	switch base := r.baseName(); {
	case len(r.mergeMethods(onBase)) == 0:
		return mergeTrial.Warn("The settings and rules leave the bot no way to merge.", "Allow squash merging, or empty auto_merge.")
	case onBase.has("update"):
		return mergeTrial.Warn("A rule restricts updates of "+base+", so the bot merges nothing, even if it may bypass that rule.",
			"Turn off Restrict updates for "+base+", or empty auto_merge.")
	case classic.Enabled:
		return mergeTrial.Warn(base+" has classic protection, which the bot cannot read. If that restricts who may push, the bot merges nothing.",
			"Make sure that it does not, or replace it with a ruleset.")
	case onBase.requireReviews():
		return mergeTrial.Pass("The bot merges once the required reviews are given, even if it may bypass them.")
	}
	return mergeTrial.Pass("No rule keeps the bot from merging.")
}

func (r *Repository) diagnoseCheck(onBase rules, classic protection) diagnosis.Finding {
	required := onBase.requiredChecks()
	for _, name := range classic.Required.Contexts {
		required = append(required, requiredCheck{Context: name, App: unknownSource})
	}
	required = slices.DeleteFunc(required, func(c requiredCheck) bool { return !strings.EqualFold(c.Context, r.check) })
	foreign := slices.ContainsFunc(required, func(c requiredCheck) bool { return c.App > 0 && c.App != r.session.AppID() })
	where := r.check + " is required on " + r.baseName()
	switch {
	case !r.settings.Check && len(required) == 0:
		return checkTrial.Pass("The check is off.")
	case !r.settings.Check:
		return checkTrial.Fail(where+" but the check is off, so nothing can merge.", "Set check to true, or stop requiring it.")
	case len(required) == 0:
		return checkTrial.Warn(fmt.Sprintf("%s is not required on %s, so a pull request can merge without its ruling.", r.check, r.baseName()),
			fmt.Sprintf("Require the status %s in a ruleset at %s/settings/rules.", r.check, r.info.URL))
	case foreign:
		return checkTrial.Fail(where+" from another App, so the bot's status does not count.", "Make the bot the check's source in that rule.")
	case r.session.IsApp() && !slices.ContainsFunc(required, func(c requiredCheck) bool { return c.App != anySource }):
		return checkTrial.Warn(where+" from any source, so anyone who may push can post it.", fmt.Sprintf(
			"Make the App the check's source in that rule. If GitHub's page does not offer it, set the check's integration_id to %d through the rulesets API.", r.session.AppID()))
	}
	return checkTrial.Pass(where + ".")
}

// A required check's App, where it is none.
const (
	anySource     = 0
	unknownSource = -1
)

// protection is as much of classic branch protection as shows without administration:read.
type protection struct {
	Enabled  bool `json:"enabled"`
	Required struct {
		Contexts []string `json:"contexts"`
	} `json:"required_status_checks"`
}

func (r *Repository) classicProtection(ctx context.Context) (protection, error) {
	var branch struct {
		Protection protection `json:"protection"`
	}
	_, err := r.session.Get(ctx, r.session.Path("/branches/"+api.Escape(r.baseName())), &branch)
	return branch.Protection, r.session.Explain(err, "show the base branch", api.ReadContents)
}
