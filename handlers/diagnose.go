package handlers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/gate"
)

const (
	botTokenTrial  diagnosis.Trial = "Slack bot token"
	appTokenTrial  diagnosis.Trial = "Slack app token"
	socketTrial    diagnosis.Trial = "Slack socket"
	scopesTrial    diagnosis.Trial = "Slack scopes"
	channelTrial   diagnosis.Trial = "Slack channel"
	approversTrial diagnosis.Trial = "Approvers"
	peopleTrial    diagnosis.Trial = "People"
	notifyTrial    diagnosis.Trial = "Group to notify"
)

// Diagnose tries the tokens, the scopes, and each register's channel and
// approvers. It changes nothing.
func (a *App) Diagnose(ctx context.Context) []diagnosis.Finding {
	self, err := a.directory.Self(ctx)
	if err != nil {
		return append([]diagnosis.Finding{failed(botTokenTrial, err)}, a.diagnoseSocket(ctx)...)
	}
	all := []diagnosis.Finding{botTokenTrial.Pass(fmt.Sprintf("It is @%s in the workspace %s.", self.Name, self.Team))}
	all = append(append(all, a.diagnoseSocket(ctx)...), diagnoseScopes(self.Scopes, a.config.Registers))
	for _, r := range a.config.Registers {
		channel := []diagnosis.Finding{a.diagnoseChannel(ctx, r)}
		for _, finding := range slices.Concat(channel, a.diagnoseApprovers(ctx, r), a.diagnosePeople(ctx, r), a.diagnoseNotify(ctx, r)) {
			finding.Register = r.Name
			all = append(all, finding)
		}
	}
	return all
}

const fixForLimit = "Try again in a minute. If it lasts, use an app of your own that is not distributed: Slack lets others read a channel once a minute."

func failed(trial diagnosis.Trial, err error) diagnosis.Finding {
	if restAfter(err) > 0 {
		return trial.Fail("Slack asked the bot to slow down.", fixForLimit)
	}
	return trial.FailedCall(err, "slack.api_url")
}

// diagnoseSocket opens no socket, which would take clicks from a running bot. It
// only knocks at the socket's host, since a firewall may allow the API's alone.
func (a *App) diagnoseSocket(ctx context.Context) []diagnosis.Finding {
	if a.config.Slack.Transport == config.HTTP {
		return nil
	}
	address, err := a.api.SocketURL(ctx)
	if err != nil {
		return []diagnosis.Finding{failed(appTokenTrial, err)}
	}
	token := appTokenTrial.Pass("It may open Socket Mode connections.")
	socket, err := url.Parse(address) // all but its host is a secret
	if err != nil {
		return []diagnosis.Finding{token, failed(socketTrial, errors.New("the socket's address cannot be read"))}
	}
	if err := knock(ctx, strings.Replace(socket.Scheme, "ws", "http", 1)+"://"+socket.Host); err != nil {
		return []diagnosis.Finding{token, socketTrial.Fail(fmt.Sprintf("%s cannot be reached (%v).", socket.Host, err),
			"Let WebSocket connections to that host through the firewall and the proxy.")}
	}
	return []diagnosis.Finding{token, socketTrial.Pass(socket.Host + " is reachable.")}
}

// knock succeeds on any answer.
func knock(ctx context.Context, origin string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

const addScopes = "Add what it lacks under OAuth & Permissions in the app's settings, then reinstall the app."

// lacking lists the scopes that count and are not granted, each with its use.
func lacking(granted []string, counts func(scope) bool) string {
	var lacks []string
	for _, s := range scopes {
		if counts(s) && !slices.Contains(granted, s.name) {
			lacks = append(lacks, s.name+" (to "+s.use+")")
		}
	}
	return strings.Join(lacks, ", ")
}

func diagnoseScopes(granted []string, registers []config.Register) diagnosis.Finding {
	if lacks := lacking(granted, func(s scope) bool { return s.neededByAny(registers) }); lacks != "" {
		return scopesTrial.Fail("The app lacks "+lacks+".", addScopes)
	}
	return scopesTrial.Pass("The app has " + strings.Join(granted, ", ") + ".")
}

func (a *App) diagnoseChannel(ctx context.Context, r config.Register) diagnosis.Finding {
	r, err := a.Resolve(ctx, config.Register{Channel: r.Channel})
	if err != nil {
		return failed(channelTrial, err)
	}
	// Without the scope to describe the channel, reading it still shows membership.
	about, err := a.api.Channel(ctx, r.Channel)
	name := "#" + about.Name
	if err != nil {
		name = r.Channel
	}
	if about.Archived {
		return channelTrial.Fail(name+" is archived.", "Unarchive it, or set another channel.")
	}
	if _, _, err := a.api.Messages(ctx, webapi.Page{Channel: r.Channel, Limit: 1}); err != nil {
		finding := failed(channelTrial, err)
		finding.Detail = strings.ReplaceAll(finding.Detail, r.Channel, name)
		return finding
	}
	return channelTrial.Pass("The bot is in " + name + ".")
}

func (a *App) diagnoseApprovers(ctx context.Context, r config.Register) []diagnosis.Finding {
	people, all := a.diagnoseArea(ctx, approversTrial, config.Area{Approvers: r.Approvers, Quorum: r.Quorum})
	for _, area := range r.Areas {
		more, findings := a.diagnoseArea(ctx, approversTrial+diagnosis.Trial(" of "+area.Name), area)
		more = slices.DeleteFunc(more, func(who gate.Person) bool { return slices.Contains(people, who) })
		people, all = append(people, more...), append(all, findings...)
	}
	return append(all, diagnoseUnmapped(r, people)...)
}

// diagnoseArea also returns those who can rule, if they are enough.
func (a *App) diagnoseArea(ctx context.Context, trial diagnosis.Trial, area config.Area) ([]gate.Person, []diagnosis.Finding) {
	roll, err := a.directory.Expand(ctx, area.Approvers)
	if err != nil {
		return nil, []diagnosis.Finding{failed(trial, err)}
	}
	var all []diagnosis.Finding
	for _, unknown := range roll.Unknown {
		all = append(all, failed(trial, unknown))
	}
	if len(roll.Barred) > 0 {
		all = append(all, trial.Warn("Guests, bots, outsiders and deactivated accounts never rule: "+strings.Join(roll.Barred, ", ")+".",
			"Take them off the approvers, or make them full members."))
	}
	switch can := len(roll.People); {
	case can < area.Quorum && len(roll.Unknown) > 0: // that is the cause, and it is told
		return nil, all
	case can == 0:
		return nil, append(all, trial.Fail("Nobody can rule.", "Name a full member of the workspace, or a group that has one."))
	case can < area.Quorum:
		return nil, append(all, trial.Fail(fmt.Sprintf("The quorum is %d, and %d can rule.", area.Quorum, can), "Add approvers, or lower the quorum."))
	}
	var names []string
	for _, who := range roll.People {
		names = append(names, who.Name)
	}
	return roll.People, append(all, trial.Pass(fmt.Sprintf("%d can rule: %s.", len(names), strings.Join(names, ", "))))
}

// diagnoseUnmapped names the approvers whom the bot would not know on GitHub, where that matters.
func diagnoseUnmapped(r config.Register, approvers []gate.Person) []diagnosis.Finding {
	mapped := slices.Collect(maps.Values(r.People))
	var unmapped []gate.Person
	var names []string
	for _, who := range approvers {
		if !slices.Contains(mapped, string(who.ID)) {
			unmapped, names = append(unmapped, who), append(names, who.Name)
		}
	}
	if len(unmapped) == 0 {
		return nil
	}
	var all []diagnosis.Finding
	lacks, fix := ", but people has no GitHub login for "+strings.Join(names, ", ")+". ", fmt.Sprintf("Add each approver to people, as in people: {GITHUB_LOGIN: %s}.", unmapped[0].ID)
	if !r.SelfApproval {
		all = append(all, peopleTrial.Warn("self_approval is off"+lacks+"As the author of an RFC written in git they would be unknown, and could approve it.", fix))
	}
	if r.GitHubReviews {
		all = append(all, peopleTrial.Warn("github_reviews is on"+lacks+"Their reviews would be ignored without a word.", fix))
	}
	return all
}

func (a *App) diagnosePeople(ctx context.Context, r config.Register) []diagnosis.Finding {
	var all []diagnosis.Finding
	for _, login := range slices.Sorted(maps.Keys(r.People)) {
		if who, err := a.directory.Person(ctx, r.People[login]); err == nil && who.ID == "" {
			all = append(all, peopleTrial.Warn(fmt.Sprintf("Nobody in the workspace is %s, so the GitHub login %s stands for nobody.", r.People[login], login),
				"Copy the member id from the person's profile."))
		}
	}
	return all
}

func (a *App) diagnoseNotify(ctx context.Context, r config.Register) []diagnosis.Finding {
	if _, err := a.Resolve(ctx, config.Register{Notify: r.Notify}); err != nil {
		return []diagnosis.Finding{failed(notifyTrial, err)}
	}
	return nil
}
