package ghsync

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

const (
	repositoryTrial  diagnosis.Trial = "GitHub repository"
	permissionsTrial diagnosis.Trial = "GitHub permissions"
	baseTrial        diagnosis.Trial = "GitHub base"
	filesTrial       diagnosis.Trial = "GitHub files"
	rulesTrial       diagnosis.Trial = "GitHub branch rules"
	checkTrial       diagnosis.Trial = "GitHub required check"
	reviewersTrial   diagnosis.Trial = "GitHub reviewers"
	labelsTrial      diagnosis.Trial = "GitHub labels"
	mergeTrial       diagnosis.Trial = "GitHub auto_merge"
)

// Diagnose tries the credential, the repository, the base, the files and the
// branch rules, and changes nothing. It stops at a failure that hides the rest.
func (r *Repository) Diagnose(ctx context.Context) []diagnosis.Finding {
	findings := r.diagnose(ctx)
	for i := range findings {
		findings[i].Register = r.settings.Name
	}
	return findings
}

func (r *Repository) diagnose(ctx context.Context) []diagnosis.Finding {
	info, err := r.fetchInfo(ctx)
	if err != nil {
		return []diagnosis.Finding{failed(repositoryTrial, err)}
	}
	r.adopt(info)
	findings := append([]diagnosis.Finding{r.diagnoseRepository()}, r.diagnosePermissions(ctx)...)
	head, err := r.baseHead(ctx)
	switch {
	case err != nil:
		return append(findings, failed(baseTrial, err))
	case head == "":
		return append(findings, baseTrial.Fail(info.FullName+" has no commit.", "Push a first commit, such as a README."))
	}
	findings = append(findings, baseTrial.Pass(fmt.Sprintf("%s is at %.7s.", r.baseName(), head)))
	if _, err := r.advance(ctx, gate.Watch{}, head); err != nil {
		findings = append(findings, failed(filesTrial, err))
	} else if fault := r.baseFault(); fault.Cause != "" {
		findings = append(findings, filesTrial.Fail(fault.Cause, fault.Fix))
	} else {
		findings = append(findings, diagnoseFiles(r.base.files, r.base.commit.FS(ctx, nil)))
	}
	return slices.Concat(findings, r.diagnoseRules(ctx), r.diagnoseLabelsAndReviewers(ctx))
}

func failed(trial diagnosis.Trial, err error) diagnosis.Finding {
	return trial.FailedCall(err, "github.api_url")
}

func (r *Repository) diagnoseRepository() diagnosis.Finding {
	switch name := r.info.FullName; {
	case r.info.Archived:
		return repositoryTrial.Fail(name+" is archived.", "Unarchive the repository.")
	case !strings.EqualFold(name, r.settings.Repo):
		return repositoryTrial.Warn(fmt.Sprintf("%s is now called %s.", r.settings.Repo, name), "Put the new name in the settings.")
	default:
		return repositoryTrial.Pass(r.info.URL + " is reachable.")
	}
}

func (r *Repository) diagnosePermissions(ctx context.Context) []diagnosis.Finding {
	if !r.session.IsApp() {
		return []diagnosis.Finding{r.diagnoseToken(ctx)}
	}
	granted, err := r.session.Permissions(ctx)
	if err != nil {
		return []diagnosis.Finding{failed(permissionsTrial, r.session.Explain(err, "show the App's installation", api.ReadMetadata))}
	}
	var findings []diagnosis.Finding
	for _, p := range permissions {
		if level := granted[p.name]; level == p.level || level == "write" || p.name == "statuses" && !r.settings.Check {
			continue
		}
		report := permissionsTrial.Fail
		if p.optional {
			report = permissionsTrial.Warn
		}
		findings = append(findings, report(fmt.Sprintf("The App lacks %s.", p.need), r.session.Grant(p.need)))
	}
	if findings == nil {
		return []diagnosis.Finding{permissionsTrial.Pass("The App has all that it needs.")}
	}
	return findings
}

// diagnoseToken tries what reading can show. GitHub lists a classic token's
// scopes on every answer, but never a fine-grained token's permissions.
func (r *Repository) diagnoseToken(ctx context.Context) diagnosis.Finding {
	if push := r.info.Permissions.Push; push != nil && !*push {
		return permissionsTrial.Fail("The token's user may not push.", "Give that user the Write role on "+r.info.FullName+".")
	}
	answer, err := r.session.Get(ctx, r.session.Path("/pulls?per_page=1"), nil)
	if err != nil {
		return failed(permissionsTrial, r.session.Explain(err, "list pull requests", api.WritePulls))
	}
	if listed := answer.Header.Get("X-OAuth-Scopes"); listed != "" {
		scopes := strings.Fields(strings.ReplaceAll(listed, ",", " "))
		// With only the second, a private repository would not have been found.
		if !slices.Contains(scopes, "repo") && !slices.Contains(scopes, "public_repo") {
			return permissionsTrial.Fail("The token's scopes allow no writing.", "Give the token the scope repo.")
		}
		return permissionsTrial.Pass("The token and its user may write.")
	}
	if r.settings.Check {
		_, err := r.session.Get(ctx, r.session.Path("/commits/"+api.Escape(r.baseName())+"/status"), nil)
		if api.Status(err) == http.StatusForbidden {
			return failed(permissionsTrial, r.session.Explain(err, "show a commit's statuses", api.WriteStatuses))
		}
	}
	return permissionsTrial.Pass("The token can read. GitHub does not say whether it may write to Contents, Pull requests and Commit statuses, as it must.")
}

func diagnoseFiles(files register.Files, root fs.FS) diagnosis.Finding {
	parsed, err := register.Parse(files)
	if err != nil {
		return filesTrial.Fail(err.Error(), "Fix that file on the base branch.")
	}
	findings := parsed.Lint()
	if i := slices.IndexFunc(findings, func(f register.Finding) bool { return f.Rule == "unreadable-file" }); i >= 0 {
		return filesTrial.Warn(findings[i].Path+": "+findings[i].Message+".", "Run rfcgate lint in a checkout to see every finding.")
	}
	if _, ok := files.Content[files.Register]; !ok && !files.Folder {
		if folder := register.FindProposals(root); folder != "" {
			return filesTrial.Warn("There is no "+files.Register+", but "+folder+" has one file for each entry.",
				"To propose and decide there, run rfcgate init --proposals "+folder+" and merge the file that it writes. Otherwise the first RFC will create "+files.Register+".")
		}
		return filesTrial.Warn("There is no "+files.Register+"; the first RFC will create it.", "If the register is in another folder, name that with --dir, or dir in the settings.")
	}
	for _, finding := range findings {
		if finding.Severity == register.Error {
			return filesTrial.Warn(fmt.Sprintf("%s:%d: %s.", finding.Path, finding.Line, finding.Message), "Run rfcgate lint in a checkout to see every finding.")
		}
	}
	if files.Ledger == files.Register {
		return filesTrial.Pass(fmt.Sprintf("Proposals: %d in %s, of which %d are decisions.", len(parsed.RFCs), files.Register, len(parsed.ADRs)))
	}
	return filesTrial.Pass(fmt.Sprintf("RFCs: %d in %s. ADRs: %d in %s.", len(parsed.RFCs), files.Register, len(parsed.ADRs), files.Ledger))
}
