package config

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

const hidden = "[secret]"

// Secret is a token or a key. No formatting, logging or encoding shows it.
type Secret struct {
	// A pointer, because fmt prints the unexported fields of other structs
	// without calling their methods.
	value *string
}

func secret(value string) Secret {
	if value == "" {
		return Secret{}
	}
	return Secret{&value}
}

// Reveal returns the secret itself, or "" when it is not set.
func (s Secret) Reveal() string {
	if s.value == nil {
		return ""
	}
	return *s.value
}

// Format prints a stand-in, whatever the verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, hidden) }

// MarshalText encodes a stand-in.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }

// Database is the path of a SQLite file, or a postgres:// URL.
type Database struct{ location Secret }

// Reveal returns the path, or the whole URL with its password.
func (d Database) Reveal() string { return d.location.Reveal() }

// String returns the path, or the URL without its user and its query.
func (d Database) String() string {
	if u, err := url.Parse(d.Reveal()); err == nil && strings.Contains(d.Reveal(), "://") {
		return u.Scheme + "://" + u.Host + u.Path
	}
	return d.Reveal()
}

// keywordDSN is PostgreSQL's other form, which would be taken for a file's name.
var keywordDSN = pattern.Lazy(`(^|\s)(host|dbname|user|password)=`)

func parseDatabase(text string, resolve func(path string) string) (Database, error) {
	scheme, rest, isURL := strings.Cut(text, "://")
	if !isURL && !keywordDSN().MatchString(text) && text != ":memory:" && text != "" {
		return Database{secret(resolve(text))}, nil
	}
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" {
		return Database{}, errors.New("this is no database that the bot can use; write a SQLite file's path, or a postgres:// URL")
	}
	if _, err := url.Parse(text); err != nil {
		return Database{}, errors.New("this URL is malformed; percent-encode any / ? # or % in its password")
	}
	return Database{secret(scheme + "://" + rest)}, nil
}

// parsePublicDatabase reads a database from where others can see it: the file or a flag.
func parsePublicDatabase(text string, resolve func(path string) string) (Database, error) {
	database, err := parseDatabase(text, resolve)
	if u, urlErr := url.Parse(text); err == nil && urlErr == nil {
		if _, has := u.User.Password(); has || u.Query().Has("password") {
			return Database{}, errors.New("this URL holds a password; put it in RFCGATE_DATABASE, or in the file that RFCGATE_DATABASE_FILE names")
		}
	}
	return database, err
}

// shapes are the secrets that can be told by their look.
var shapes = []struct {
	variable, what string
	pattern        func() *regexp.Regexp
}{
	{"SLACK_BOT_TOKEN", "a Slack bot token", pattern.Lazy(`\b(xoxe\.)?xoxb-[\w-]+`)},
	{"SLACK_BOT_TOKEN", "a Slack user token", pattern.Lazy(`\b(xoxe\.)?xox[acdeprs]-[\w-]+`)},
	{"SLACK_APP_TOKEN", "a Slack app-level token", pattern.Lazy(`\bxapp-\d[\w-]+`)},
	{"GITHUB_TOKEN", "a GitHub token", pattern.Lazy(`\b(gh[pousr]_|github_pat_)\w{8,}`)},
	{"GITHUB_APP_PRIVATE_KEY", "a private key", pattern.Lazy(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*`)},
}

// recognise says what kind of secret text holds, and the variable for that kind.
func recognise(text string) (what, variable string) {
	for _, shape := range shapes {
		if shape.pattern().MatchString(text) {
			return shape.what, shape.variable
		}
	}
	return "", ""
}

func variableForValue(text string) string {
	_, variable := recognise(text)
	return variable
}

// variableForKey returns the variable that holds what a key, such as
// slack.bot_token, tries to set.
func variableForKey(key string) string {
	key = strings.ToLower(strings.NewReplacer("_", "", "-", "", ".", "").Replace(key))
	for _, rule := range [][2]string{
		{"apptoken", "SLACK_APP_TOKEN"},
		{"signing", "SLACK_SIGNING_SECRET"},
		{"webhooksecret", "GITHUB_WEBHOOK_SECRET"},
		{"privatekey", "GITHUB_APP_PRIVATE_KEY"},
		{"appid", "GITHUB_APP_ID"},
		{"bottoken", "SLACK_BOT_TOKEN"},
		{"slacktoken", "SLACK_BOT_TOKEN"},
		{"token", "GITHUB_TOKEN"},
		{"password", "RFCGATE_DATABASE"},
	} {
		if strings.Contains(key, rule[0]) {
			return rule[1]
		}
	}
	return ""
}

func (l *loader) refuseSecret(at place, variable string) {
	l.add(at, "credentials are not kept in this file; remove it, and set %[1]s or %[1]s_FILE in the environment", variable)
}

// urlUser also matches in a URL that was cleaned as a path, or whose password holds a slash.
var urlUser = pattern.Lazy(`(://?)(?:[^/\s@]*|[^/\s:@]*:\S*)@`)

// redact hides any secret that was typed in the wrong place and quoted in a message.
func redact(message string) string {
	for _, shape := range shapes {
		message = shape.pattern().ReplaceAllString(message, hidden)
	}
	return urlUser().ReplaceAllString(message, "$1")
}
