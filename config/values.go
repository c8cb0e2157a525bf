package config

import (
	"errors"
	"fmt"
	"math"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // the bot's image and Windows have no zone files

	"github.com/rfcgate/rfcgate/internal/pattern"
)

const day = 24 * time.Hour

// tidy trims a value, and the quotes that an env file or a word processor left on it.
func tidy(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		inner, opens := strings.CutPrefix(text, quotes[0])
		inner, closes := strings.CutSuffix(inner, quotes[1])
		if opens && closes && !strings.Contains(inner, quotes[1]) {
			return strings.TrimSpace(inner)
		}
	}
	return text
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither true nor false; write one of those", text)
}

func parseOptionalBool(text string) (*bool, error) {
	value, err := parseBool(text)
	return &value, err
}

func atLeast(least int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least {
			return 0, fmt.Errorf("%q will not do; write a whole number from %d up, in digits alone", text, least)
		}
		return n, nil
	}
}

var (
	durationPart  = pattern.Lazy(`^(\d+(?:\.\d+)?) *([a-zA-Z]+) *`)
	durationUnits = map[time.Duration][]string{
		time.Millisecond: {"ms"},
		time.Second:      {"s", "sec", "secs", "second", "seconds"},
		time.Minute:      {"m", "min", "mins", "minute", "minutes"},
		time.Hour:        {"h", "hr", "hrs", "hour", "hours"},
		day:              {"d", "day", "days"},
		7 * day:          {"w", "week", "weeks"},
	}
)

func parseDuration(text string) (time.Duration, error) {
	if slices.Contains([]string{"0", "off", "never", "false"}, strings.ToLower(text)) {
		return 0, nil
	}
	var total float64
	for rest := text; rest != ""; {
		part := durationPart().FindStringSubmatch(rest)
		if part == nil || durationUnit(part[2]) == 0 {
			return 0, fmt.Errorf("%q is not a length of time; write a number and its unit, such as 90s, 15m, 12h, 3d or 1w", text)
		}
		count, _ := strconv.ParseFloat(part[1], 64)
		total += count * float64(durationUnit(part[2]))
		rest = rest[len(part[0]):]
	}
	if total >= math.MaxInt64 {
		return 0, fmt.Errorf("%q is too long; write a shorter time", text)
	}
	return time.Duration(total), nil
}

// durationUnit returns zero for an unknown unit, and for M, which may be months.
func durationUnit(name string) time.Duration {
	for unit, names := range durationUnits {
		if name != "M" && slices.Contains(names, strings.ToLower(name)) {
			return unit
		}
	}
	return 0
}

func parsePoll(text string) (time.Duration, error) {
	poll, err := parseDuration(text)
	if err == nil && poll < 10*time.Millisecond {
		err = errors.New("polling cannot be turned off, since it makes up for lost webhooks; write a longer time, such as 10m")
	}
	return poll, err
}

var zoneWord = pattern.Lazy(`[a-z]+`)

func parseZone(text string) (*time.Location, error) {
	name := strings.ReplaceAll(text, " ", "_")
	titled := zoneWord().ReplaceAllStringFunc(strings.ToLower(name), func(word string) string {
		return strings.ToUpper(word[:1]) + word[1:]
	})
	// "Local" would date rulings by wherever the bot happens to run.
	if titled != "Local" {
		for _, spelling := range []string{name, titled, strings.ToUpper(name)} {
			if zone, err := time.LoadLocation(spelling); err == nil {
				return zone, nil
			}
		}
	}
	return nil, fmt.Errorf("%q is not a time zone; write an IANA name, such as Europe/Berlin or UTC", text)
}

func parseListen(text string) (string, error) {
	if _, err := strconv.ParseUint(text, 10, 16); err == nil {
		return "", fmt.Errorf("%[1]s is only a port; write 127.0.0.1:%[1]s for this machine alone, or :%[1]s for every interface", text)
	}
	_, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil || strings.ContainsAny(text, "/ ") {
		return "", fmt.Errorf("%q is not an address; write host:port, such as 127.0.0.1:8080", text)
	}
	return text, nil
}

// parseAPI reads an API's root. The path that it returns has no final slash.
func parseAPI(text, example string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, fmt.Errorf("this is not the root of an API; write a URL with no password or query, such as %s", example)
	}
	u.Host, u.Path = strings.ToLower(u.Host), strings.TrimRight(u.Path, "/")
	return u, nil
}

var namePattern = pattern.Lazy(`^[a-z0-9._-]{1,100}$`)

func parseName(text string) (string, error) {
	if name := strings.ToLower(text); namePattern().MatchString(name) {
		return name, nil
	}
	return "", fmt.Errorf("%q cannot be typed as one word after /rfc; use letters, digits, dots, dashes and underscores", text)
}

// acts are the kinds of act that end in a pull request.
var acts = []string{"raise", "revise", "approve", "withdraw", "settle", "hold", "park", "reactivate", "amend", "deprecate"}

func parseAct(text string) (string, error) {
	switch act := strings.ToLower(text); {
	case slices.Contains(acts, act):
		return act, nil
	case act == "false" || act == "none" || act == "off":
		return "", nil
	}
	return "", fmt.Errorf("%q is not a kind of act; list some of %s", text, strings.Join(acts, ", "))
}
