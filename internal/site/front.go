package site

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// state is the part of the front page that lists an entry. The stylesheet and the script use these words.
type state string

const (
	open     state = "open"
	inForce  state = "in-force"
	parked   state = "parked"
	retired  state = "retired"
	declined state = "withdrawn"
	promoted state = "promoted"
	unknown  state = "other"
)

// section is the entries in one state.
type section struct {
	State   state
	Heading string
	Current bool // shown before any filter is chosen
	Entries []*entry
}

// sections returns those that hold an entry.
func sections(entries []*entry) []section {
	all := []section{
		{State: open, Heading: "Open", Current: true},
		{State: inForce, Heading: "In force", Current: true},
		{State: parked, Heading: "Parked"},
		{State: retired, Heading: "No longer in force"},
		{State: declined, Heading: "Not adopted"},
		{State: promoted, Heading: "Promoted proposals"},
		{State: unknown, Heading: "Other status"},
	}
	for _, e := range entries {
		i := slices.IndexFunc(all, func(s section) bool { return s.State == e.State })
		all[i].Entries = append(all[i].Entries, e)
	}
	return slices.DeleteFunc(all, func(s section) bool { return s.Entries == nil })
}

// areas returns the choices of the filter by area.
func areas(entries []*entry) []string {
	names := map[string]bool{}
	for _, e := range entries {
		for _, name := range e.Areas {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// containers are folders whose name says nothing of what they hold.
var containers = []string{"app", "apps", "cmd", "crates", "internal", "lib", "libs", "modules", "packages", "pkg", "services", "src"}

// areaOf returns the area that a pattern of "Applies to" is filed under: its first
// folder that has a telling name, or else the pattern itself.
func areaOf(pattern string) string {
	parts := strings.FieldsFunc(strings.TrimPrefix(pattern, "./"), func(r rune) bool { return r == '/' })
	n := 0
	for n < len(parts) && !strings.ContainsAny(parts[n], "*?[{") && (n == 0 || slices.Contains(containers, parts[n-1])) {
		n++
	}
	if n == 0 {
		return pattern
	}
	return strings.Join(parts[:n], "/")
}

// AreasJSON is for the script, which filters the rows.
func (e *entry) AreasJSON() string {
	data, _ := json.Marshal(e.Areas) // strings cannot fail
	return string(data)
}
