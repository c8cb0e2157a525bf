package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rfcgate/rfcgate/internal/scope"
)

// Area is a part of the repository whose decisions have approvers of their own.
type Area struct {
	Name      string   // unique in its register, in lower case
	Paths     []string // paths and globs from the repository's root; may be empty
	Approvers []string // as Register.Approvers
	Quorum    int
}

// AllApprovers lists the register's approvers and its areas', perhaps with repeats.
func (r Register) AllApprovers() []string {
	all := slices.Clone(r.Approvers)
	for _, area := range r.Areas {
		all = append(all, area.Approvers...)
	}
	return all
}

func (l *loader) areaKeys(a *Area) keys {
	return keys{
		"name":      scalar(l, &a.Name, parseAreaName),
		"paths":     list(l, &a.Paths, splitPatterns, parsePattern),
		"approvers": list(l, &a.Approvers, splitApprovers, parseApprover),
		"quorum":    scalar(l, &a.Quorum, atLeast(1)),
	}
}

func (l *loader) areas(node *yaml.Node, at place) []Area {
	var areas []Area
	for i, item := range items(node) {
		area, at, before := Area{Quorum: 1}, place{l.file, item.Line, fmt.Sprintf("%s[%d]", at.name, i)}, len(l.found)
		if l.mapping(item, at.name, l.areaKeys(&area)); len(l.found) > before {
			continue
		}
		if area.Name == "" {
			l.add(at.child("name"), `is missing; give the word by which "Applies to" names the area, such as billing`)
		} else if slices.ContainsFunc(areas, func(other Area) bool { return other.Name == area.Name }) {
			l.add(at.child("name"), "another area is called %s too; join the two, or set another name", area.Name)
		}
		if len(area.Approvers) == 0 {
			l.add(at.child("approvers"), `is missing; give who rules on %s: member ids, email addresses or a "@group"`, cmp.Or(area.Name, "this area"))
		}
		l.checkQuorum(at.child("quorum"), area.Quorum, area.Approvers)
		areas = append(areas, area)
	}
	return areas
}

func parseAreaName(text string) (string, error) {
	name, err := parseName(text)
	if err != nil {
		return "", fmt.Errorf("%q is not one word; use letters, digits, dots, dashes and underscores, as in billing", text)
	}
	return name, nil
}

// splitPatterns cuts at commas, unless they may belong to a glob's braces.
func splitPatterns(text string) []string {
	if strings.Contains(text, "{") {
		return whole(text)
	}
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func parsePattern(text string) (string, error) {
	if pattern := strings.TrimSpace(text); scope.Valid(pattern) && !hasControl(pattern) {
		return pattern, nil
	}
	return "", fmt.Errorf(`%q cannot be a pattern; give a path from the repository's root, or a glob such as "billing/**"`, text)
}
