package config

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// draft is a register while it is being read.
type draft struct {
	Register
	repo   repository
	at     place
	places map[string]place // of the keys that were given a value, good or bad
	faulty bool             // a value was refused, so what depends on it is not checked
}

func (l *loader) newRegister(at place) *draft {
	d := &draft{at: at, places: map[string]place{}, Register: Register{
		Timezone:     time.UTC,
		Quorum:       1,
		SelfApproval: true,
		RemindAfter:  3 * day,
		Check:        true,
		PullRequests: PullRequests{BranchPrefix: "rfcgate/", Title: "{summary}"},
	}}
	l.registers = append(l.registers, d)
	return d
}

func (l *loader) readRegisters(node *yaml.Node, at place) {
	for i, item := range items(node) {
		d := l.newRegister(place{l.file, item.Line, fmt.Sprintf("%s[%d]", at.name, i)})
		known := l.registerKeys(d)
		for key, set := range known {
			known[key] = func(node *yaml.Node, at place) {
				before := len(l.found)
				set(node, at)
				refused := len(l.found) > before
				if len(items(node)) > 0 || refused {
					d.places[key] = at
				}
				d.faulty = d.faulty || refused
			}
		}
		for _, key := range l.mapping(item, d.at.name, known) {
			d.places[key], d.faulty = d.at, true
		}
	}
}

func (l *loader) registerKeys(d *draft) keys {
	return keys{
		"repo": scalar(l, &d.repo, parseRepo),
		"name": scalar(l, &d.Name, parseName),
		"channel": func(node *yaml.Node, at place) {
			if name := l.swallowed(at.line); isNull(node) && name != "" {
				l.add(at, "YAML takes %s for a comment; put it in quotes: channel: %q", name, name)
			}
			scalar(l, &d.Channel, parseChannel)(node, at)
		},
		"approvers":     list(l, &d.Approvers, splitApprovers, parseApprover),
		"base":          scalar(l, &d.Base, parseBranch),
		"dir":           scalar(l, &d.Dir, parseDir),
		"proposals":     scalar(l, &d.Proposals, parseProposals),
		"numbering":     scalar(l, &d.NumberByPull, parseNumbering),
		"ledger":        scalar(l, &d.Ledger, parseRepoPath),
		"timezone":      scalar(l, &d.Timezone, parseZone),
		"quorum":        scalar(l, &d.Quorum, atLeast(1)),
		"areas":         func(node *yaml.Node, at place) { d.Areas = l.areas(node, at) },
		"self_approval": scalar(l, &d.SelfApproval, parseBool),
		"wait":          scalar(l, &d.Wait, parseDuration),
		"remind_after":  scalar(l, &d.RemindAfter, parseDuration),
		"people":        func(node *yaml.Node, at place) { d.People = l.people(node, at) },
		"notify":        scalar(l, &d.Notify, parseGroup),
		"check":         scalar(l, &d.Check, parseBool),
		"auto_merge":    list(l, &d.AutoMerge, words, parseAct),

		"bypass_reviews": scalar(l, &d.BypassReviews, parseBool),
		"github_reviews": scalar(l, &d.GitHubReviews, parseBool),

		"pull_requests": l.section(l.pullRequestKeys(&d.PullRequests)),
	}
}

func (l *loader) pullRequestKeys(p *PullRequests) keys {
	return keys{
		"author_branch": scalar(l, &p.AuthorBranch, parseOptionalBool),
		"labels":        list(l, &p.Labels, whole, parseLabel),
		"reviewers":     list(l, &p.Reviewers, words, parseReviewer),
		"branch_prefix": scalar(l, &p.BranchPrefix, parseBranchPrefix),
		"title":         scalar(l, &p.Title, parseTitlePattern),
		"report": scalar(l, &p.Report, func(text string) (*bool, error) {
			on, err := parseBool(text)
			return &on, err
		}),
		"decisions": scalar(l, &p.Decisions, func(text string) (*bool, error) {
			on, err := parseBool(text)
			return &on, err
		}),
		"trailers": unquotedLines(list(l, &p.Trailers, whole, parseTrailer)),
	}
}

// unquotedLines takes "Name: value" without its quotes, which YAML reads as a mapping.
func unquotedLines(set setter) setter {
	return func(node *yaml.Node, at place) {
		lines := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range items(node) {
			if kv := item.Content; item.Kind == yaml.MappingNode && len(kv) == 2 && kv[1].Kind == yaml.ScalarNode {
				item = &yaml.Node{Kind: yaml.ScalarNode, Line: item.Line, Value: kv[0].Value + ": " + kv[1].Value}
			}
			lines.Content = append(lines.Content, item)
		}
		set(lines, at)
	}
}

func (l *loader) people(node *yaml.Node, at place) map[string]string {
	if isNull(node) {
		return nil
	}
	people := map[string]string{}
	for _, p := range l.pairs(node, at.name) {
		at := place{l.file, p.key.Line, at.name}.child(p.key.Value)
		var login, user string
		if !assign(l, at, p.key.Value, &login, parseLogin) {
			continue
		}
		if _, twice := people[login]; twice {
			l.add(at, "this login is listed twice, since letter case does not count; keep one")
		}
		if isNull(p.value) {
			l.add(at, "has no value; give the person's Slack member id, such as U0123456789")
		}
		scalar(l, &user, parseUser)(p.value, at)
		people[login] = user
	}
	return people
}

// registerFromFlags makes the one register, or changes the file's only one.
func (l *loader) registerFromFlags() {
	s := l.source
	if s.Repo == "" && s.Dir == "" && s.Proposals == "" && s.Channel == "" && len(s.Approvers) == 0 {
		return
	}
	if len(l.registers) > 1 {
		l.add(place{name: "--repo, --dir, --channel, --approver"}, "these describe one register, and %s has %d; edit the file instead", l.file, len(l.registers))
		return
	}
	if len(l.registers) == 0 {
		l.newRegister(place{})
	}
	d, before := l.registers[0], len(l.found)
	given(l, "--repo", s.Repo, &d.repo, parseRepo)
	if s.Dir != "" || s.Proposals != "" {
		d.Dir, d.Proposals, d.places["proposals"] = "", "", place{name: "--proposals"}
	}
	given(l, "--dir", s.Dir, &d.Dir, parseDir)
	given(l, "--proposals", s.Proposals, &d.Proposals, parseProposals)
	given(l, "--channel", s.Channel, &d.Channel, parseChannel)
	approvers := splitApprovers(strings.Join(s.Approvers, ","))
	if len(approvers) > 0 {
		d.Approvers = nil
		l.appendAll(place{name: "--approver"}, approvers, &d.Approvers, parseApprover)
	}
	for key, set := range map[string]bool{"repo": s.Repo != "", "channel": s.Channel != "", "approvers": len(approvers) > 0} {
		if set {
			d.places[key] = place{name: flagFor(key)}
		}
	}
	d.faulty = d.faulty || len(l.found) > before
}

func flagFor(key string) string { return "--" + strings.TrimSuffix(key, "s") }

func (l *loader) finishRegisters() []Register {
	if len(l.registers) == 0 {
		l.add(place{file: l.file, name: "registers"}, "none is set; pass --repo, --channel and --approver, or list them under registers in %s", cmp.Or(l.file, defaultFile))
	}
	var registers []Register
	for i, d := range l.registers {
		d.Repo = d.repo.name
		l.settleFolder(d)
		if d.Name == "" && d.Repo != "" {
			d.Name = path.Base(d.Repo)
		}
		l.checkRequired(d)
		if !d.faulty && d.Repo != "" {
			l.checkReviews(d)
			l.checkQuorum(d.places["quorum"], d.Quorum, d.Approvers)
			l.checkDistinct(d, l.registers[:i])
		}
		registers = append(registers, d.Register)
	}
	return registers
}

// settleFolder fills in Dir. Where a repository has several registers, the default
// counts as named, or its layout file could lead two of them to one folder.
func (l *loader) settleFolder(d *draft) {
	if d.Dir != "" && d.Proposals != "" {
		l.add(d.places["proposals"], "takes the place of dir; keep dir for an RFC.md, or proposals for a folder with one file for each")
		d.faulty = true
	}
	shared := slices.ContainsFunc(l.registers, func(e *draft) bool { return e != d && e.repo.name == d.repo.name && e.Base == d.Base })
	d.DirIsDefault = d.Dir == "" && d.Proposals == "" && !shared
	d.Dir = cmp.Or(d.Proposals, d.Dir, defaultDir)
}

func (l *loader) checkRequired(d *draft) {
	for _, required := range []struct{ key, fix string }{
		{"repo", "give the repository as owner/name, or its URL"},
		{"channel", `give the Slack channel's id, or its name as "#name"`},
		{"approvers", `give who may rule: member ids, email addresses or a "@group"`},
	} {
		if _, ok := d.places[required.key]; ok {
			continue
		}
		at := d.at.child(required.key)
		if d.at.file == "" {
			at.name = flagFor(required.key)
		}
		l.add(at, "is missing; %s", required.fix)
	}
}

// checkQuorum refuses a quorum that can never be met. A group's size is not known here.
func (l *loader) checkQuorum(at place, quorum int, approvers []string) {
	if n := len(approvers); n > 0 && quorum > n && !slices.ContainsFunc(approvers, isGroup) {
		l.add(at, "%d approvals can never come from %d; lower it, or add approvers", quorum, n)
	}
}

// checkReviews refuses a setting that could never take effect.
func (l *loader) checkReviews(d *draft) {
	if d.GitHubReviews && len(d.People) == 0 {
		l.add(d.places["github_reviews"], "no review can count while people is empty; give each approver's GitHub login and Slack member id, as people: {login: U0123456789}")
	}
	if d.BypassReviews && !slices.ContainsFunc(d.AutoMerge, func(act string) bool { return act != "raise" && act != "revise" }) {
		l.add(d.places["bypass_reviews"], "it serves only rulings that the bot merges; list one, as auto_merge: [approve]")
	}
}

func (l *loader) checkDistinct(d *draft, earlier []*draft) {
	for _, e := range earlier {
		sameBranch := e.Repo == d.Repo && e.Base == d.Base
		switch {
		case e.faulty:
			continue
		case sameBranch && e.Dir == d.Dir:
			l.add(d.at, "%s in %s is already the register on line %d; remove one, or set another dir", d.Dir, d.Repo, e.at.line)
		case sameBranch && d.Ledger != "" && e.Ledger == d.Ledger:
			l.add(d.places["ledger"], "the register on line %d writes to %s too, so their ADR numbers would collide; give each its own ledger", e.at.line, d.Ledger)
		case e.Name == d.Name:
			l.add(cmp.Or(d.places["name"], d.at.child("name")), "the register on line %d is called %s too; set another name", e.at.line, d.Name)
		case d.repo.api != "" && e.repo.api != "" && d.repo.api != e.repo.api:
			l.add(d.places["repo"], "the register on line %d is on another GitHub host; run one bot for each host", e.at.line)
		default:
			continue
		}
		return
	}
}

// impliedAPI returns the REST root of the host that a repository's URL named.
func (l *loader) impliedAPI() string {
	for _, d := range l.registers {
		if d.repo.api != "" {
			return d.repo.api
		}
	}
	return ""
}

const defaultDir = "docs/arch-decisions"

// NamedDir returns the folder of RFC.md if one was named, and else "".
func (r Register) NamedDir() string {
	if r.Proposals != "" || r.DirIsDefault && r.Dir == defaultDir {
		return ""
	}
	return r.Dir
}
