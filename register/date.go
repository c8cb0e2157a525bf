package register

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

var (
	yearFirstDate  = pattern.Lazy(`^(\d{4})(?:[-/.‐‑–年] ?(\d{1,2})[-/.‐‑–月] ?(\d{1,2})|(\d\d)(\d\d))(?:\D|$)`)
	yearLastDate   = pattern.Lazy(`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4})(?:\D|$)`)
	dayFirstDate   = pattern.Lazy(`(?i)^(?:[a-z]+,? )?(\d{1,2})(?:st|nd|rd|th|\.)?[ -](?:of )?([a-z]{3,9})\.?,?[ -](\d{4})`)
	monthFirstDate = pattern.Lazy(`(?i)^(?:[a-z]+,? )?([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?,? (\d{4})`)
)

// readDate returns a date as YYYY-MM-DD, or "". It is ambiguous when day and
// month could be either way round.
func readDate(value string) (date string, ambiguous bool) {
	value = strings.TrimLeft(strings.ReplaceAll(plainSpaces(value), "\u202f", " "), "`*_\"'")
	if n := len(time.DateOnly); len(value) == n || len(value) > n && (value[n] < '0' || value[n] > '9') {
		if _, err := time.Parse(time.DateOnly, value[:n]); err == nil {
			return value[:n], false
		}
	}
	if m := yearFirstDate().FindStringSubmatch(value); m != nil {
		return calendarDate(m[1], m[2]+m[4], m[3]+m[5]), false
	}
	if m := dayFirstDate().FindStringSubmatch(value); m != nil {
		return calendarDate(m[3], m[2], m[1]), false
	}
	if m := monthFirstDate().FindStringSubmatch(value); m != nil {
		return calendarDate(m[3], m[1], m[2]), false
	}
	if m := yearLastDate().FindStringSubmatch(value); m != nil {
		one, other := calendarDate(m[3], m[1], m[2]), calendarDate(m[3], m[2], m[1])
		if one != "" && other != "" && one != other {
			return "", true
		}
		return max(one, other), false
	}
	return "", false
}

// calendarDate takes the month as a number or an English name.
func calendarDate(year, month, day string) string {
	m, _ := strconv.Atoi(month)
	for name := time.January; name <= time.December; name++ {
		if hasPrefixFold(name.String(), month) {
			m = int(name)
		}
	}
	d, _ := strconv.Atoi(day)
	date := fmt.Sprintf("%s-%02d-%02d", year, m, d)
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return ""
	}
	return date
}

// date reads the first of the named fields, and notes what is wrong with it.
func (e *entry) date(names ...string) string {
	f, _ := e.field(names...)
	if isNothing(f.value) {
		return ""
	}
	date, ambiguous := readDate(f.value)
	const fix = "write the date as YYYY-MM-DD"
	if ambiguous {
		e.note(f.valueAt.start, ruleAmbiguousDate, Warning, fmt.Sprintf("the date %s of %s could be day first or month first", f.value, e.id()), fix)
	} else if date == "" {
		e.note(f.valueAt.start, ruleUnreadableDate, Warning, fmt.Sprintf("%q in %s is not a date", f.value, e.id()), fix)
	}
	return date
}
