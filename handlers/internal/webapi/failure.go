package webapi

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

// fault is a Failure that keeps Slack's word for it.
type fault struct {
	*reconcile.Failure
	code string
}

func (f *fault) Unwrap() error { return f.Failure }

// Refused reports whether Slack answered with one of these error codes.
func Refused(err error, codes ...string) bool {
	var f *fault
	return errors.As(err, &f) && slices.Contains(codes, f.code)
}

func limited(wait time.Duration) *fault {
	return &fault{Failure: &reconcile.Failure{Cause: "Slack asked the bot to slow down.", RetryAfter: wait, Narrow: true}}
}

func outage(format string, args ...any) *fault {
	return &fault{Failure: &reconcile.Failure{Cause: fmt.Sprintf(format, args...)}}
}

// unstatedWait is the rest after a limit that came with no Retry-After.
const unstatedWait = 5 * time.Second

// slackCode matches the errors that Slack itself gives, such as not_in_channel.
var slackCode = pattern.Lazy(`^\w{0,64}$`)

func explain(what call, err error) *fault {
	var (
		limit   *slack.RateLimitedError
		status  slack.StatusCodeError
		refusal slack.SlackErrorResponse
		request *url.Error
		network net.Error
	)
	switch {
	case errors.As(err, &limit):
		return limited(max(limit.RetryAfter, time.Second))
	case errors.As(err, &status) && status.Code == http.StatusTooManyRequests:
		return limited(unstatedWait)
	case errors.As(err, &status):
		return outage("Slack answered with HTTP %d when asked to %s.", status.Code, what.doing)
	case errors.As(err, &refusal) && !slackCode().MatchString(refusal.Err):
		// Something on the way answered, and its words may echo the token.
		return outage("The answer did not come from Slack when it was asked to %s; check slack.api_url, and any proxy on the way.", what.doing)
	case errors.As(err, &refusal):
		f := refused(what, refusal)
		f.code = refusal.Err
		return f
	case errors.As(err, &network) && network.Timeout():
		return outage("Slack did not answer in time when asked to %s.", what.doing)
	case errors.As(err, &request):
		// Its own words quote the URL, and a response URL is a secret.
		return outage("Slack could not be reached to %s (%v).", what.doing, request.Err)
	}
	return outage("Slack's answer could not be read when it was asked to %s.", what.doing)
}

func refused(what call, refusal slack.SlackErrorResponse) *fault {
	lasting := func(narrow bool, cause, fix string) *fault {
		return &fault{Failure: &reconcile.Failure{Cause: cause, Fix: fix, Narrow: narrow}}
	}
	plainly := fmt.Sprintf("Slack refused to %s (%s).", what.doing, refusal.Err)
	switch refusal.Err {
	case "ratelimited", "rate_limited":
		return limited(unstatedWait)
	case "internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org", "org_login_required":
		return outage("Slack failed to %s (%s).", what.doing, refusal.Err)
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		if what.method == openSocket {
			return lasting(false, "Slack refused the app token ("+refusal.Err+").",
				"Set SLACK_APP_TOKEN to an app-level token (xapp-…) with connections:write, from Basic Information in the app's settings.")
		}
		return lasting(false, "Slack refused the bot token ("+refusal.Err+").",
			"Install the app, and set SLACK_BOT_TOKEN to the token (xoxb-…) under OAuth & Permissions in its settings.")
	case "missing_scope":
		if what.method == openSocket {
			return lasting(false, "The app token lacks connections:write.",
				"Generate one with that scope under Basic Information in the app's settings, and set SLACK_APP_TOKEN to it.")
		}
		return lasting(true, fmt.Sprintf("The Slack app lacks %s, which it needs to %s.", cmp.Or(refusal.Needed, "a scope"), what.doing),
			"Add the scope under OAuth & Permissions in the app's settings, then reinstall the app.")
	case "not_in_channel":
		return lasting(false, "The bot is not in the channel "+what.about+".", "Type /invite @rfcgate in that channel.")
	case "channel_not_found":
		return lasting(false, "The bot can see no channel "+what.about+".",
			"Check the register's channel setting. If the channel is private, type /invite @rfcgate there.")
	case "is_archived", "is_inactive":
		return lasting(false, "The channel "+what.about+" is archived.", "Unarchive it, or set another channel.")
	case "restricted_action", "restricted_action_read_only_channel":
		return lasting(false, plainly, "Let the bot post in "+what.about+", under the channel's posting permissions.")
	case "restricted_action_thread_only_channel", "restricted_action_non_threadable_channel":
		return lasting(true, plainly, "Use a channel that allows both messages and threads.")
	case "ekm_access_denied":
		return lasting(true, plainly, "Ask the organisation's admins, who have suspended posting there.")
	case "accesslimited":
		return lasting(false, plainly, "Ask the workspace's admins to allow calls from this machine's network.")
	case "not_enabled", "messages_tab_disabled":
		return lasting(true, plainly, "Turn on the Home and Messages tabs under App Home in the app's settings.")
	case "plan_upgrade_required", "paid_teams_only":
		return lasting(true, "User groups need a paid Slack plan.", "List the approvers one by one.")
	case "invalid_blocks", "invalid_arguments", "msg_too_long", "msg_blocks_too_long", "view_too_large":
		return lasting(true, plainly, "That is a fault in rfcgate; please report it.")
	}
	return lasting(true, plainly, "")
}
