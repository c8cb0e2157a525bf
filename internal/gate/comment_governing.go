package gate

import (
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/internal/scope"
	"github.com/rfcgate/rfcgate/register"
)

// governor is a decision in force, or an open RFC, that says what it applies to.
type governor struct {
	name     message.Line
	patterns []string
	note     string // such as "amended by ADR-0009"
	open     bool
	// home is the pull request that it lives in, which need not be told of it.
	home PullNumber
}

// governing lists the entries to hold pull requests' files against. It only advises.
func (p *pass) governing() []governor {
	if !p.Policy.Advise.in(p.Snapshot) || !slices.ContainsFunc(p.Snapshot.Pulls, func(pull Pull) bool { return len(pull.Paths) > 0 }) {
		return nil
	}
	repo := p.Memory.Repo
	var found []governor
	var ledger *query.Ledger
	for _, adr := range p.base.ADRs {
		patterns := adr.AppliesTo()
		if len(patterns) == 0 {
			continue
		}
		if ledger == nil {
			ledger = query.NewLedger(p.base)
		}
		url := repo.ViewURL + escapePath(adr.Path)
		if strings.HasPrefix(adr.Text, "## ") { // one of many in its file
			url += anchor(adr.Text)
		}
		if standing := ledger.Of(adr); standing.InForce {
			found = append(found, governor{name: message.Link(adr.ID()+": "+adr.Title, url), patterns: patterns, note: standing.Note})
		}
	}
	for _, r := range p.records {
		if r.Home == homeDropped || r.Home == homeBase && r.Ruled != register.Open || !r.Showable() {
			continue
		}
		v := view{policy: p.Policy, repo: repo, record: *r, standing: r.standing(p.Policy)}
		if v.known && v.entry.State == register.Open && len(v.entry.AppliesTo()) > 0 {
			url, _ := v.urls(p.Memory)
			g := governor{name: message.Link(r.name()+": "+v.entry.Title, url), patterns: v.entry.AppliesTo(), open: true}
			if r.Home == homePull {
				g.home = r.Where
			}
			found = append(found, g)
		}
	}
	slices.SortStableFunc(found, func(a, b governor) int { return strings.Compare(a.name.String(), b.name.String()) })
	return found
}

// applying names the patterns that match and not the files, so most pushes leave the comment as it is.
func (p Policy) applying(governing []governor, pull Pull) (inForce, proposed []message.Line) {
	if len(governing) == 0 {
		return nil, nil
	}
	paths := scope.NewPaths(pull.Paths...)
	covers := func(pattern string) bool {
		return paths.Covered(pattern) || slices.ContainsFunc(p.Areas, func(area Area) bool {
			return scope.Names(pattern, area.Name) && slices.ContainsFunc(area.Paths, paths.Covered)
		})
	}
	for _, g := range governing {
		matched := slices.DeleteFunc(slices.Clone(g.patterns), func(pattern string) bool { return !covers(pattern) })
		if len(matched) == 0 || g.home == pull.Number {
			continue
		}
		line := g.name.Say(", on " + message.And(matched))
		if g.note != "" {
			line = line.Say(" (" + g.note + ")")
		}
		if g.open {
			proposed = append(proposed, line)
		} else {
			inForce = append(inForce, line)
		}
	}
	return inForce, proposed
}
