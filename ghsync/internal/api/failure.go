package api

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"

	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// Status returns the HTTP status with which GitHub refused a call; zero if it did not.
func Status(err error) int {
	if refusal, ok := errors.AsType[*graphQLError](err); ok {
		return refusal.status()
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}

// Says reports whether GitHub's refusal holds any of these lower-case phrases.
func Says(err error, phrases ...string) bool {
	said := strings.ToLower(message(err))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

// TooMuch reports whether a read may have failed for the size of what it asked for.
func TooMuch(err error) bool {
	status := Status(err)
	return status == http.StatusUnprocessableEntity || status >= http.StatusInternalServerError ||
		errors.Is(err, errTooLarge) || errors.Is(err, context.DeadlineExceeded)
}

// message returns GitHub's own words, on one line.
func message(err error) string {
	var parts []string
	if refusal, ok := errors.AsType[*graphQLError](err); ok {
		parts = append(parts, refusal.Message)
	} else if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		parts = append(parts, refusal.Message)
		for _, detail := range refusal.Errors {
			if detail.Message == "" {
				detail.Message = detail.Field + " " + detail.Code
			}
			parts = append(parts, "("+detail.Message+")")
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// Need is the access that a call takes, as GitHub's settings pages spell it.
type Need string

// The kinds of access.
const (
	ReadContents  Need = "read access to Contents"
	WriteContents Need = "write access to Contents"
	ReadPulls     Need = "read access to Pull requests"
	WritePulls    Need = "write access to Pull requests"
	ReadStatuses  Need = "read access to Commit statuses"
	WriteStatuses Need = "write access to Commit statuses"
	ReadChecks    Need = "read access to Checks"
	ReadMetadata  Need = "read access to Metadata"
	ReadMembers   Need = "read access to Members, among the organisation permissions"
)

// Explain turns a call's error into a *reconcile.Failure. action completes
// "GitHub refused to". Nil, a cancellation and a Failure come back as they are.
func (s *Session) Explain(err error, action string, need Need) error {
	if known, ok := errors.AsType[*reconcile.Failure](err); ok {
		return known
	}
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	status := Status(err)
	if status == 0 {
		return unreachable(err, action)
	}
	said := message(err)
	if said == "" {
		said = http.StatusText(status)
	}
	said = strings.TrimSuffix(fmt.Sprintf("%.300s", said), ".")
	f := &reconcile.Failure{Cause: fmt.Sprintf("GitHub refused to %s: %s.", action, said), Narrow: true}
	switch {
	case status >= http.StatusInternalServerError:
		f.Cause, f.Narrow = fmt.Sprintf("GitHub failed to %s (HTTP %d).", action, status), false
		if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
			f.RetryAfter, _ = retryAfter(refusal.Response.Header, time.Now())
		}
	case status == http.StatusUnauthorized:
		f.Cause, f.Fix, f.Narrow = "GitHub does not accept the credential.", s.renewal(), false
	case Says(err, "archived"):
		f.Fix = "Unarchive the repository."
	case Says(err, "suspended"):
		f.Fix = "Have an owner of the organisation lift the suspension."
	case Says(err, "saml"):
		f.Fix = "Authorise the token for the organisation's single sign-on."
	case Says(err, "ip allow list"):
		f.Fix = "Add this machine's address to the organisation's IP allow list."
	case Says(err, "rule violation", "protected branch", "protected ref"):
		f.Fix = "Change that rule, let the bot bypass it, or meet it with the pull_requests settings."
	case status == http.StatusForbidden:
		f.Fix = s.Grant(need)
	}
	return f
}

// ExplainWrite is Explain for a write to something that is known to exist. There a
// 404 is how GitHub refuses a credential that may only read.
func (s *Session) ExplainWrite(err error, action string, need Need) error {
	if Status(err) == http.StatusNotFound {
		return &reconcile.Failure{Cause: fmt.Sprintf("GitHub refused to %s.", action), Fix: s.Grant(need), Narrow: true}
	}
	return s.Explain(err, action, need)
}

// Grant says how to give the credential some access.
func (s *Session) Grant(need Need) string {
	if s.IsApp() {
		return fmt.Sprintf("Give the GitHub App %s, and accept the change in its installation on %s.", need, s.Repo())
	}
	return fmt.Sprintf("Give the token %s on %s.", need, s.Repo())
}

func (s *Session) renewal() string {
	if s.IsApp() {
		return "Check that the GitHub App is still installed."
	}
	return "Put a valid token in GITHUB_TOKEN, and start the bot again."
}

func unreachable(err error, action string) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failure("GitHub's certificate is not trusted.", "Check github.api_url, and name a private CA's certificate in github.ca_file.")
	}
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return failure("The answer did not come from GitHub's API.", "Check github.api_url, and any proxy on the way.")
	}
	if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		return failure(fmt.Sprintf("GitHub took too long to %s.", action), "")
	}
	if call, ok := errors.AsType[*url.Error](err); ok {
		err = call.Err
	}
	// A socket's ports differ each time, and would make one outage read as many.
	if socket, ok := errors.AsType[*net.OpError](err); ok {
		err = socket.Err
	}
	return failure(fmt.Sprintf("GitHub could not be reached to %s: %v.", action, err), "")
}

func failure(cause, fix string) error { return &reconcile.Failure{Cause: cause, Fix: fix} }
