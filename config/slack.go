package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

var (
	// An id is told from a name in capitals, such as SRE, by a digit or by its length.
	slackID = pattern.Lazy(`^[A-Z](?:[A-Z0-9]{8,}|[A-Z]*[0-9][A-Z0-9]*)$`)
	// In lower case, or after @ or #, it takes both the length and a leading digit.
	plainSlackID = pattern.Lazy(`(?i)^[a-z][0-9][a-z0-9]{7,}$`)
	// An id as Slack's "Copy link" and its message markup give it.
	wrappedSlackID = pattern.Lazy(`^(?:<(?:[@#]|!subteam\^)(\w+)(?:\|[^>]*)?>|https://[\w.-]+/(?:archives|team|client/\w+)/(\w+)(?:[/?].*)?)$`)
	slackName      = pattern.Lazy(`^[\p{L}\p{M}\p{N}._-]{1,80}$`)
	emailAddress   = pattern.Lazy(`^[^@\s<>]+@[^@\s<>]+\.[^@\s<>]+$`)
)

// asID returns the Slack id in text, if it has one that starts with one of kinds.
func asID(text, kinds string) (string, bool) {
	if match := wrappedSlackID().FindStringSubmatch(text); match != nil {
		text = match[1] + match[2]
	}
	if bare := strings.TrimLeft(text, "@#"); plainSlackID().MatchString(bare) && (bare == text || bare == strings.ToUpper(bare)) {
		text = strings.ToUpper(bare)
	}
	return text, slackID().MatchString(text) && strings.Contains(kinds, text[:1])
}

func parseChannel(text string) (string, error) {
	if id, ok := asID(text, "CG"); ok {
		return id, nil
	}
	if id, ok := asID(text, "UWSDT"); ok && strings.ContainsAny(id, "0123456789") {
		return "", fmt.Errorf("%s is not a channel's id, which starts with C; copy it from the foot of the channel's details", id)
	}
	if name := strings.TrimPrefix(text, "#"); slackName().MatchString(name) && variableForValue(name) == "" {
		return "#" + strings.ToLower(name), nil
	}
	return "", fmt.Errorf(`%q is not a channel; write its id, such as C0123456789, or its name as "#name"`, text)
}

// namedAddress is an address as a mail program copies it, after its owner's name.
var namedAddress = pattern.Lazy(`("[^"]*"|[^,;<>"\n]*) *<([\w.+'-]+@[\w.-]+)>`)

// splitApprovers cuts a list into words, leaving out the names before addresses.
func splitApprovers(text string) []string {
	return words(namedAddress().ReplaceAllStringFunc(text, func(match string) string {
		parts := namedAddress().FindStringSubmatch(match)
		others := slices.DeleteFunc(words(parts[1]), func(word string) bool {
			_, err := parseApprover(word)
			return err != nil || !strings.ContainsAny(word, "@0123456789") || strings.Contains(word, `"`)
		})
		return " " + strings.Join(append(others, parts[2]), " ")
	}))
}

func parseApprover(text string) (string, error) {
	if id, ok := asID(text, "UWS"); ok {
		return id, nil
	}
	if group, err := parseGroup(text); err == nil {
		return group, nil
	}
	if address := strings.TrimPrefix(text, "mailto:"); emailAddress().MatchString(address) {
		return strings.ToLower(address), nil
	}
	return "", fmt.Errorf(`%q names no approver; write a member id (U0123456789), an email address, a group's id (S0123456789) or "@group"`, text)
}

func parseGroup(text string) (string, error) {
	if id, ok := asID(text, "S"); ok {
		return id, nil
	}
	handle, ok := strings.CutPrefix(strings.ToLower(text), "@")
	if ok && slackName().MatchString(handle) && handle != "here" && handle != "channel" && handle != "everyone" {
		return "@" + handle, nil
	}
	return "", fmt.Errorf(`%q is not a user group; write its id, such as S0123456789, or "@group"`, text)
}

func isGroup(approver string) bool { return approver[0] == 'S' || approver[0] == '@' }

func parseUser(text string) (string, error) {
	if id, ok := asID(text, "UW"); ok {
		return id, nil
	}
	return "", fmt.Errorf("%q is not a Slack member id, such as U0123456789; copy it from the person's profile", text)
}

func parseTransport(text string) (Transport, error) {
	if transport := Transport(strings.ToLower(text)); transport == Socket || transport == HTTP {
		return transport, nil
	}
	return "", fmt.Errorf("%q is not a transport; write socket or http", text)
}

func parseSlackAPI(text string) (string, error) {
	u, err := parseAPI(text, defaultSlackAPI)
	if err != nil {
		return "", err
	}
	if u.Path == "" {
		u.Path = "/api"
	}
	return u.String() + "/", nil
}
